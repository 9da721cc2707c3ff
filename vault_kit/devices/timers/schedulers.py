"""The systems that start a job on time: cron, launchd and Task Scheduler."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from xml.sax.saxutils import escape

from indexer.errors import VaultError
from indexer.files import decode
from indexer.language import MONTHS
from vault_kit.devices.timers.jobs import timer_command
from vault_kit.devices.timers.times import CRON_DAYS, Times
from vault_kit.system import discard, read_or_none, without_console, write_atomically


class Timers(ABC):
    """Each job's timer is known by the stem of the job's file."""

    title: str

    @abstractmethod
    def installed(self, job: Path) -> str:
        """The timer's definition as it stands; empty if there is none."""

    @abstractmethod
    def definition(self, job: Path, times: Times) -> str: ...

    @abstractmethod
    def install(self, job: Path, definition: str) -> None: ...

    @abstractmethod
    def remove(self, job: Path) -> None: ...


def call(*command: str, stdin: bytes = b"", check: bool = True) -> subprocess.CompletedProcess[bytes]:
    """Run the system's own program, with its messages in English."""
    if (program := shutil.which(command[0])) is None:
        raise VaultError(f"`{command[0]}` is not on the PATH, so no timer can be set. Install it first.")
    try:
        done = subprocess.run(
            [program, *command[1:]],
            input=stdin,
            capture_output=True,
            env=os.environ | {"LC_ALL": "C"},
            timeout=120,
        )
    except subprocess.TimeoutExpired:
        raise VaultError(f"`{' '.join(command)}` did not answer. Run it by hand to see why.") from None
    if check and done.returncode:
        raise failure(done)
    return done


def failure(done: subprocess.CompletedProcess[bytes]) -> VaultError:
    said = (done.stderr or done.stdout).decode(errors="replace").strip() or f"exit {done.returncode}"
    return VaultError(f"`{Path(done.args[0]).name} {done.args[1]}` failed: {said}")


_NO_TABLE = (b"no crontab for", b"No such file or directory")  # the second is BusyBox's


class Cron(Timers):
    title = "cron"

    def installed(self, job: Path) -> str:
        return os.fsdecode(b"".join(line for line in _table() if _is_ours(line, job)))

    def definition(self, job: Path, times: Times) -> str:
        command = shlex.join(timer_command(job))
        if "\n" in command or "\\%" in command:
            raise VaultError(f"cron cannot spell the path in {command!r}. Set VK_CONFIG_DIR to a plain one.")
        # Cron takes % for a line break. Not every cron drops the backslash, so it stands outside the quotes.
        words = (r"\%".join(shlex.quote(part) for part in word.split("%")) for word in timer_command(job))
        return f"{times.cron} {' '.join(words)} # {job.stem}\n"

    def install(self, job: Path, definition: str) -> None:
        lines = _table()
        at = next((n for n, line in enumerate(lines) if _is_ours(line, job)), len(lines))
        kept = [line for line in lines if not _is_ours(line, job)]
        call("crontab", "-", stdin=b"".join([*kept[:at], os.fsencode(definition), *kept[at:]]))

    def remove(self, job: Path) -> None:
        self.install(job, "")


def _table() -> list[bytes]:
    """A table that cannot be read is not an empty one: writing over it would lose the user's lines."""
    if shutil.which("crontab") is None:
        raise VaultError("there is no `crontab` to set a timer with. Install the package cron, or cronie.")
    done = call("crontab", "-l", check=False)
    if done.returncode and not any(sign in done.stderr + done.stdout for sign in _NO_TABLE):
        raise failure(done)
    table = b"" if done.returncode else done.stdout
    return [line + b"\n" for line in table.removesuffix(b"\n").split(b"\n")] if table else []


def _is_ours(line: bytes, job: Path) -> bool:
    return line.rstrip().endswith(f" # {job.stem}".encode())


_MOST_INTERVALS = 2000


class Launchd(Timers):
    title = "launchd"

    def installed(self, job: Path) -> str:
        return (read_or_none(_plist(job)) or b"").decode(errors="replace")

    def definition(self, job: Path, times: Times) -> str:
        common = {"Minute": times.minutes, "Hour": times.hours, "Month": times.months}
        days = [{key: values} for key, values in (("Day", times.days), ("Weekday", times.weekdays)) if values]
        intervals = []
        for day in days or [{}]:
            fields = {key: values for key, values in (common | day).items() if values}
            intervals += [dict(zip(fields, values, strict=True)) for values in product(*fields.values())]
        if len(intervals) > _MOST_INTERVALS:
            raise VaultError(f"'{times.cron}' is too intricate for launchd. Choose simpler times.")
        agent = {"Label": job.stem, "ProgramArguments": timer_command(job), "ProcessType": "Background"}
        return plistlib.dumps({**agent, "StartCalendarInterval": intervals}).decode()

    def install(self, job: Path, definition: str) -> None:
        self.remove(job)
        write_atomically(_plist(job), definition.encode())
        try:
            call("launchctl", "bootstrap", _domain(), str(_plist(job)))
        except VaultError:
            discard(_plist(job))  # or the next run would take it for installed
            raise

    def remove(self, job: Path) -> None:
        call("launchctl", "bootout", f"{_domain()}/{job.stem}", check=False)  # it may not be loaded
        discard(_plist(job))


def _domain() -> str:
    if sys.platform == "win32":
        raise VaultError("Windows has no launchd. Leave out --scheduler.")
    return f"gui/{os.getuid()}"


def _plist(job: Path) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{job.stem}.plist"


_MOST_TRIGGERS = 48  # the system's own limit
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
{triggers}
  </Triggers>
  <Settings>
    <StartWhenAvailable>true</StartWhenAvailable>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
  </Settings>
  <Actions>
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Timers):
    title = "Task Scheduler"

    def installed(self, job: Path) -> str:
        """The system rewrites a task's XML, so the file that it was made from is kept and compared."""
        if call("schtasks", "/Query", "/TN", job.stem, check=False).returncode:
            return ""
        return decode(read_or_none(job.with_suffix(".xml")) or job.stem.encode()).text

    def definition(self, job: Path, times: Times) -> str:
        triggers = [
            f"    <CalendarTrigger>{start}{days}</CalendarTrigger>"
            for start in _starts(times)
            for days in _days(times)
        ]
        if len(triggers) > _MOST_TRIGGERS:
            raise VaultError(f"'{times.cron}' is too intricate for Task Scheduler. Choose simpler times.")
        program, *arguments = without_console(timer_command(job))
        return _TASK.format(
            triggers="\n".join(triggers),
            program=escape(subprocess.list2cmdline([program])),
            arguments=escape(subprocess.list2cmdline(arguments)),
        )

    def install(self, job: Path, definition: str) -> None:
        file = job.with_suffix(".xml")
        write_atomically(file, definition.encode("utf-16"))
        try:
            call("schtasks", "/Create", "/TN", job.stem, "/XML", str(file), "/F")
        except VaultError:
            discard(file)
            raise

    def remove(self, job: Path) -> None:
        call("schtasks", "/Delete", "/TN", job.stem, "/F")
        discard(job.with_suffix(".xml"))


def _starts(times: Times) -> Iterator[str]:
    """The times of a day: one that repeats where they are evenly spaced, or else each by itself."""
    minutes = [60 * h + m for h in times.hours or range(24) for m in times.minutes or range(60)]
    step = minutes[1] - minutes[0] if minutes[1:] else 0
    repeat = ""
    if step and minutes == list(range(minutes[0], minutes[-1] + 1, step)):
        span = f"<Interval>PT{step}M</Interval><Duration>PT{minutes[-1] - minutes[0] + 1}M</Duration>"
        repeat, minutes = f"<Repetition>{span}</Repetition>", minutes[:1]
    for minute in minutes:
        yield f"<StartBoundary>2020-01-01T{minute // 60:02}:{minute % 60:02}:00</StartBoundary>{repeat}"


def _days(times: Times) -> Iterator[str]:
    def tag(name: str, *inner: object) -> str:
        return f"<{name}>{''.join(map(str, inner))}</{name}>"

    months = tag("Months", *(f"<{MONTHS[month - 1]}/>" for month in times.months or range(1, 13)))
    weekdays = tag("DaysOfWeek", *(f"<{CRON_DAYS[day]}/>" for day in times.weekdays))
    if times.weekdays and times.months:
        weeks = tag("Weeks", *(tag("Week", week) for week in (1, 2, 3, 4, "Last")))
        yield tag("ScheduleByMonthDayOfWeek", weeks, weekdays, months)
    elif times.weekdays:
        yield tag("ScheduleByWeek", tag("WeeksInterval", 1), weekdays)
    if times.days or (times.months and not times.weekdays):
        days = tag("DaysOfMonth", *(tag("Day", day) for day in times.days or range(1, 32)))
        yield tag("ScheduleByMonth", days, months)
    elif not times.weekdays:
        yield tag("ScheduleByDay", tag("DaysInterval", 1))
