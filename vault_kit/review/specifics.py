"""What a reviewer's words state and its evidence lacks: paths, addresses, ids, figures and outcomes."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from indexer.language import (
    NUMBERS,
    ORDINALS,
    Value,
    compare_values,
    find_values,
    is_negation,
    word_pattern,
    word_rows,
)
from vault_kit.review.quotes import Quotable, comparable

_any = partial(word_pattern, beside=__file__)
_URL = r"\b(?:[a-z][a-z0-9+]{1,15}://|www\.)[^\s<>\"'`)\]]+"
_SUFFIXES = _any("file_suffixes")
_PATH = (
    r"(?<![\w/\\])(?:(?:~|\.{1,2})?/|[A-Za-z]:\\)[\w.@-]+(?:[/\\][\w.@-]+)*"
    rf"|(?<![\w./\\-])[\w.@-]++(?:[/\\][\w.@-]++){{2,}}|(?<![\w./\\-])[\w./\\-]+\.(?:{_SUFFIXES})\b"
)
# A word of letters and digits (a hash, a ticket, v2), or a mail address.
_ID = (
    r"(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.]+|\b[A-Z][A-Z]+-\d+\b|\b[A-Za-z_]+\d\w*|\b\d+[a-f]+\d[0-9a-f]{3,}\b"
)
_IN_FIGURES = dict(word_rows("in_figures", __file__))
_PARTS = {word: int(parts) for word, parts in word_rows("shares", __file__)}
_SHARE = re.compile(
    rf"(?ai)\b((?:{_any('share_bounds')}) )?"
    rf"(?:(a|one|two|three|four|nine)[ -]({'|'.join(_PARTS)})s?(?= of (?!an? )|[,.]| were| are)"
    r"|(?<!first )(?<!second )(?<!other )(?<!the )half(?= of (?!an? )))"
)
_SMALL = "|".join(list(NUMBERS)[1:11])
_ONE_IN = re.compile(rf"\b({_SMALL}) (?:in|out of) ({_SMALL})\b", re.IGNORECASE | re.ASCII)
_NUMBER = "|".join(NUMBERS)
_COMPOUND = re.compile(  # two hundred and forty
    rf"\b(?:a|(?:(?:{_NUMBER})-)?(?:{_NUMBER})) (?:hundred|thousand)(?: and)? (?:{_NUMBER})\b"
    rf"(?:(?: and)?[ -](?:{_NUMBER}|hundred|thousand)\b)*",
    re.IGNORECASE | re.ASCII,
)
_PERIODS = dict(word_rows("periods", __file__))
_PERIODIC = re.compile(rf"(\d(?: [a-z]+){{0,4}}) ({'|'.join(_PERIODS)})(?=[.,;]|$)")
_OFTEN = re.compile(rf"\b(?:(once|twice)|(\w+) times) (?:({'|'.join(_PERIODS)})|(?:a|per|each) (\w+))\b")
_RANKS = (*list(ORDINALS)[:4], "final")
_QUARTER = re.compile(rf"(?ai)\b(?:the )?({'|'.join(_RANKS)})[ -]quarter\b(?! of (?!\d))")
_FIGURE = r"\d+(?:[.,]\d+)*"
_SPECIFIC = re.compile(f"(?P<URL>{_URL})|(?P<path>{_PATH})|(?P<id>{_ID})|(?P<figure>{_FIGURE})", re.ASCII)

# What counts as a claim is narrow, and what counts as its support is wide: only invention is refused.
_UNSPACED = {(use, of): "|".join(words) for use, of, *words in word_rows("unspaced_outcomes", __file__)}
_CLAIMS = {
    "success": rf"\b(?:{_any('success')}|{_any('success_claims')}|(?<!\ba )fixed)\b"
    f"|{_UNSPACED['claim', 'success']}",
    "failure": rf"\b(?:{_any('failure_claims')}|unsuccessful\w*)\b|{_UNSPACED['claim', 'failure']}",
}
_SUPPORT = {
    "success": rf"\b(?:{_any('success')}|{_any('success_signs')})\b|{_UNSPACED['sign', 'success']}",
    "failure": rf"\b(?:(?:{_any('failure_starts')})\w*|{_any('failure_signs')})\b"
    f"|{_UNSPACED['sign', 'failure']}",
}
_NO_OUTCOME = r"\b(?:worked|passed|broke)(?= (?!all |every |(?:the |its )?tests?\b)\S)|\bfail\w* to\b"
_OPPOSITE = {"success": "failure", "failure": "success"}


def unsupported(text: str, evidence: Quotable, *, is_prose: bool = False) -> Iterator[str]:
    """What `text` states and the evidence lacks, such as "the figure 12".

    With `is_prose` it is about the world and not about a task, so "passed a law" is no outcome.
    """
    if not text or text.removesuffix("…") in evidence:
        return
    yield from lacking(text, evidence)
    claimed = _outcomes(re.sub(_NO_OUTCOME, "", comparable(text)) if is_prose else comparable(text), _CLAIMS)
    borne_out = _outcomes(evidence.written, _SUPPORT)
    for outcome in sorted(claimed.keys() - borne_out.keys()):
        if borne_out or not is_prose or outcome == "success":  # prose has too many words for a failure
            yield f'a claim of {outcome} ("{claimed[outcome]}")'


def lacking(text: str, evidence: Quotable) -> Iterator[str]:
    """The same without outcomes. A value counts by what it means: "1,000,000" is "one million"."""
    known, text = values_in(evidence.text), respelled(text)
    for start, end, value in list(find_values(text)):
        if value.kind == "code":
            continue
        is_count = value.kind == "amount" and not value.unit and value.low < 100
        is_written = _has(evidence, text[start:end]) and not _has_other_period(value, known)
        ends = (value._replace(low=end, high=end, text=str(end)) for end in (value.low, value.high))
        is_range = -math.inf < value.low < value.high < math.inf
        if is_written or all(
            any(agrees(one, other) for other in known) for one in (ends if is_range else [value])
        ):
            text = text[:start].ljust(end) + text[end:]
        elif re.fullmatch(r"(?i)(?:an?|every|each) \w+", value.text) and value.unit:
            continue  # "a year" is seldom a measurement
        elif (is_count and not re.search(r"\d", value.text)) or value.kind == "weekday":
            continue  # a reviewer may count for itself: "three reasons"
        elif _is_misread(value, known) or _has_other_period(value, known) or not re.search(r"\d", value.text):
            yield f"the figure {text[start:end]}"
            text = text[:start].ljust(end) + text[end:]
    figures = {_plain(found) for found in re.findall(_FIGURE, evidence.written)}
    figures |= {f"{end / value.scale:g}" for value in known if value.kind == "amount" for end in _ends(value)}
    if re.search(r"\d(?:st|nd|rd|th)\b", text):
        figures |= {row[0] for row in word_rows("numbers") if row[2:] and _has(evidence, row[2])}
    decades = re.findall(r"\b(\d0)s\b", evidence.written)
    figures |= {century + decade for decade in decades for century in ("19", "20")}
    for year in re.findall(r"\b[12]\d{3}(?=s?\b)", evidence.written):
        figures |= {f"{year[:3]}0", f"{year[:2]}00", f"{year[2]}0"} if re.search(r"\d0s\b", text) else set()
        figures |= {str(int(year[:2]) + 1)} if re.search(r"\d\w\w[ -]century", text) else set()
    for found in _SPECIFIC.finditer(text):
        kind, words = found.lastgroup, found[0].rstrip(".,;:!?/")
        if re.fullmatch("Q[1-4]|H[12]", words) and words in respelled(evidence.text):
            continue
        if not (_plain(words) in figures if kind == "figure" else _has(evidence, words)):
            yield f"the {kind} {words}"


@lru_cache(maxsize=16)
def values_in(text: str) -> Sequence[Value]:
    text = respelled(re.sub(r"[*`\\]", "", text), is_evidence=True)
    text = re.sub(
        rf"(?i)\b(?!half an? )(?:{'|'.join(_IN_FIGURES)})\b",
        lambda word: _IN_FIGURES.get(word[0].lower(), ""),
        text,
    )
    return [value for _, _, value in find_values(" ".join(text.split()))]


def respelled(text: str, *, is_evidence: bool = False) -> str:
    """With shares, quarters and rates as `find_values` reads them."""

    def share(found: re.Match[str]) -> str:
        parts = NUMBERS.get(found[2].lower(), 1) / _PARTS[found[3].lower()] if found[3] else 0.5
        return f"{found[1] or 'about '}{parts:.0%}"

    text = _COMPOUND.sub(_in_figures, _SHARE.sub(share, text))
    text = re.sub(
        r"(?i)\b(?:the )?(?:(first)|second) half(?= of [12]\d{3})", lambda m: "H1" if m[1] else "H2", text
    )
    text = re.sub(r"(?<=[kKMGT]B)/s\b", " per second", text)
    text = re.sub(r"(?<=\d)m(?= (?:\w{2,}[^\Ws]s|people)\b)", "M", text)
    text = re.sub(r"(?<![\w.])(?=\.\d)", "0", text)
    text = _OFTEN.sub(lambda m: f"{_IN_FIGURES.get(m[1], m[2])} times a {_PERIODS.get(m[3], m[4])}", text)
    text = _PERIODIC.sub(lambda found: f"{found[1]} a {_PERIODS[found[2]]}", text)
    text = (
        _ONE_IN.sub(lambda m: f"{m[0]} ({NUMBERS[m[1].lower()] / NUMBERS[m[2].lower()]:.0%})", text)
        if is_evidence
        else text
    )
    text = _QUARTER.sub(lambda found: f"Q{min(_RANKS.index(found[1].lower()) + 1, 4)}", text)
    text = re.sub(r"\b(?:(mile)|kilomet\w\w|km)s? (?:per|an) hour", lambda m: "mph" if m[1] else "km/h", text)
    return re.sub(r"(?<=\d )[A-Z]{2,}(?= [a-z]+ (?:an?|per|each|every) )", lambda m: m[0].lower(), text)


def _in_figures(found: re.Match[str]) -> str:
    total = part = 0
    for word in re.split("[ -]", found[0].lower()):
        if word == "thousand":
            total, part = part * 1000, 0
        else:
            part = part * 100 if word == "hundred" else part + NUMBERS.get(word, word == "a")
    return str(total + part)


def _has_other_period(value: Value, known: Sequence[Value]) -> bool:
    """90,000 a month, for 90,000 a year."""
    periods = [other.per for other in known if other.kind == "amount" and other.low == value.low]
    return bool(value.per and periods) and all(period not in (0, value.per) for period in periods)


def agrees(stated: Value, known: Value) -> bool:
    """Whether the evidence's value bears out the stated one, which may be rounder but not more exact."""
    if known.kind == "date":
        stated = stated.as_year() or stated
    if stated.kind != "amount" or known.kind != "amount":
        return compare_values(stated, known) == "agree"
    if {stated.bound, known.bound} == {"min", "max"}:
        return False
    if not (stated.unit and known.unit):  # "3.4 tonnes, down from 3.9"
        stated, known = _bare(stated), _bare(known)
    if not (stated.per and known.per):
        stated, known = stated._replace(per=0), known._replace(per=0)
    if stated.unit == known.unit and stated.per == known.per and _is_within(stated, known):
        return True
    ends = [known._replace(low=end, high=end, slack=0, text="", forms=()) for end in _ends(known)]
    mine = (stated._replace(low=end, high=end, forms=()) for end in _ends(stated))
    return all(any(compare_values(one, end, limits=True) == "agree" for end in ends) for one in mine)


def _is_within(limit: Value, known: Value) -> bool:
    """Whether it is "over 8,000" for 8,412, or "under an hour" for 47 minutes."""
    if limit.high == math.inf:
        return known.bound != "max" and math.nextafter(limit.low, 0) <= known.low < 2 * limit.low
    return limit.low == -math.inf and known.bound != "min" and limit.high / 2 < known.high <= limit.high


def _bare(amount: Value) -> Value:
    low, high, slack = (number / amount.scale for number in (amount.low, amount.high, amount.slack))
    return amount._replace(unit="", low=low, high=high, slack=slack, scale=1)


def _ends(amount: Value) -> list[float]:
    return list(filter(math.isfinite, (amount.low, amount.high)))


def _is_misread(value: Value, known: Sequence[Value]) -> bool:
    """Whether its digits, even if the evidence has them, mean something else there: 40 GB for 40 MB."""
    digits = re.findall(_FIGURE, value.text)
    if value.kind == "date":
        return any(other.kind == "date" for other in known)
    same = [other for other in known if other.kind == "amount" and re.findall(_FIGURE, other.text) == digits]
    is_scaled = value.kind == "amount" and not value.forms and not value.unit
    return is_scaled or (bool(same) and all(other.unit or not other.forms for other in same))


def _has(evidence: Quotable, value: str) -> bool:
    whole = rf"(?<![a-z0-9])(?<!\d[.,]){re.escape(comparable(value))}(?![a-z0-9]|[.,]\d)"
    return re.search(whole, evidence.written) is not None


def _plain(figure: str) -> str:
    """1,200 and 1200 are one figure, and so are 05 and 5."""
    return re.sub(r",(?=\d{3}\b)|^0+(?=\d)", "", figure)


def _outcomes(text: str, patterns: dict[str, str]) -> dict[str, str]:
    """Each outcome that the text states, with the first words that do."""
    outcomes: dict[str, str] = {}
    for outcome, pattern in patterns.items():
        for found in re.finditer(pattern, text):
            if negation := _negation_ending(text[max(found.start() - 30, 0) : found.start()]):
                outcomes.setdefault(_OPPOSITE[outcome], negation + found[0])
            else:
                outcomes.setdefault(outcome, found[0])
    return outcomes


def _negation_ending(text: str) -> str:
    """The end of the text from a negation on, if at most one word follows that: "not yet ", "没有"."""
    # 别 denies only in a command, and ends common words such as 识别.
    for ending in (r"\b(\w+) \w+ $", r"\b(\w+) $", r"([^\0-\x7f别有能])有?能?$"):
        if (found := re.search(ending, text)) and is_negation(found[1]):
            return found[0]
    return ""
