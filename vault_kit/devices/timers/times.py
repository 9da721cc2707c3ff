"""When a timer runs: a cron expression, or a few words."""

import datetime
import re
from typing import NamedTuple

from cronsim import CronSim, CronSimError

from indexer.errors import VaultError
from indexer.language import MONTHS, WEEKDAYS

CRON_DAYS = (WEEKDAYS[-1], *WEEKDAYS[:-1])  # as cron counts them, from Sunday
_WORDS = {"hourly": "0 * * * *", "daily": "0 3 * * *", "weekly": "0 3 * * 0", "monthly": "0 3 1 * *"}
_EXAMPLES = (
    'Write it as "Sunday 03:00", "daily 22:30", "hourly", "every 30 minutes", or as cron\'s "0 3 * * 0".'
)


class Times(NamedTuple):
    """Cron's five fields; an empty one means every value. With both kinds of day, either will do."""

    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    days: tuple[int, ...]
    months: tuple[int, ...]
    weekdays: tuple[int, ...]  # Sunday is 0

    @property
    def cron(self) -> str:
        return " ".join(",".join(map(str, field)) or "*" for field in self)

    @property
    def in_words(self) -> str:
        if self.days or self.months or len(self.minutes) != 1 or len(self.hours) > 1:
            return f"cron {self.cron}"
        days = ", ".join(CRON_DAYS[day] for day in self.weekdays)
        if self.hours:
            return f"{days or 'daily'} {self.hours[0]:02}:{self.minutes[0]:02}"
        return f"{days} hourly at :{self.minutes[0]:02}".strip()


def parse_times(text: str) -> Times:
    try:
        fields = _as_cron(" ".join(text.lower().split())).split()
        if len(fields) != 5:
            raise ValueError("it is neither a day with a time nor five cron fields")
        return _from_cron(fields)
    except (ValueError, CronSimError) as error:
        raise VaultError(f"cannot schedule '{text[:100]}': {str(error).lower()}. {_EXAMPLES}") from None


def times_in_words(text: str) -> str:
    """A cron expression in words, or as it is if it cannot be parsed."""
    try:
        return parse_times(text).in_words
    except VaultError:
        return text


def _as_cron(text: str) -> str:
    if text.removeprefix("@") in _WORDS:
        return _WORDS[text.removeprefix("@")]
    if every := re.fullmatch(r"every (\d{1,2})? ?(m|min|minutes?|h|hours?)", text):
        step, in_hours = int(every[1] or 1), every[2].startswith("h")
        if not step or (24 if in_hours else 60) % step:
            raise ValueError(f"{step} does not divide {'a day' if in_hours else 'an hour'} evenly")
        return f"0 */{step} * * *" if in_hours else f"*/{step} * * * *"
    if at := re.fullmatch(r"(?:every )?(?:([a-z,-]+) )?(?:at )?(\d{1,2})(?:[:.](\d\d))? ?([ap]m)?", text):
        days, hour, minute, half = at.groups()
        if half and not 1 <= int(hour) <= 12:
            raise ValueError(f"there is no {hour} {half}")
        if minute or half:
            hour = int(hour) % 12 + 12 * (half == "pm") if half else hour
            return f"{minute or 0} {hour} * * {'*' if days in (None, 'daily', 'day', 'at') else days}"
    return text


def _from_cron(fields: list[str]) -> Times:
    """cronsim knows names by three letters, and a range that ends on Sunday only with a 7."""
    names = "|".join((*WEEKDAYS, *MONTHS)).lower()
    fields = [re.sub(names, lambda name: name[0][:3], field) for field in fields]
    fields[4] = re.sub(r"(?<!sun)(?<!0)-(?:sun|0)\b", "-7", fields[4])
    cron = CronSim(" ".join(fields), datetime.datetime.min)
    weekdays = {day % 7 for day in cron.weekdays if isinstance(day, int)}
    if min(cron.days) < 1 or not all(isinstance(day, int) for day in cron.weekdays):
        raise ValueError("a last or nth day is not known to every scheduler")
    values = zip(fields, (cron.minutes, cron.hours, cron.days, cron.months, weekdays), strict=True)
    return Times(*(() if field in ("*", "*/1") else tuple(sorted(found)) for field, found in values))
