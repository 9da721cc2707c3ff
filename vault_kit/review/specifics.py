"""The parts of a sentence that a model is likely to invent, and that code can look for in the evidence."""

import re
from collections.abc import Iterator

from vault_kit.review.quotes import Quotable, comparable

_URL = r"\b(?:[a-z][a-z0-9+]{1,15}://|www\.)[^\s<>\"'`)\]]+"
_SUFFIXES = "md|py|js|ts|tsx|jsx|json|jsonl|toml|ya?ml|txt|sh|rs|go|java|css|html|pdf|csv|sql|ini|cfg|env|log"
_PATH = (
    r"(?<![\w/\\])(?:(?:~|\.{1,2})?/|[A-Za-z]:\\)[\w.@-]+(?:[/\\][\w.@-]+)*"
    rf"|(?<![\w./\\-])[\w.@-]++(?:[/\\][\w.@-]++){{2,}}|(?<![\w./\\-])[\w./\\-]+\.(?:{_SUFFIXES})\b"
)
# A word of letters and digits (a hash, a ticket, v2), or a mail address.
_ID = (
    r"(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.]+|\b[A-Z][A-Z]+-\d+\b|\b[A-Za-z_]+\d\w*|\b\d+[a-f]+\d[0-9a-f]{3,}\b"
)
_FIGURE = r"\d+(?:[.,]\d+)*"
_SPECIFIC = re.compile(f"(?P<URL>{_URL})|(?P<path>{_PATH})|(?P<id>{_ID})|(?P<figure>{_FIGURE})", re.ASCII)
_MEASURE = re.compile(
    rf"(?<![\d.,])({_FIGURE})[ -]?"
    r"(?:(?P<size>[kmgtp]i?b)|(?P<time>(?:milli)?second|minute|hour|day|week|month|year)s?)\b"
)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"

# What counts as a claim is narrow, and what counts as its support is wide: only invention is refused.
_SUCCESS = r"success(?:es|ful|fully)?|succeed(?:s|ed|ing)?"  # but no successor
_CLAIMS = {
    "success": rf"\b(?:{_SUCCESS}|passed|tests? (?:now )?pass(?:es)?|worked|now works|(?<!\ba )fixed"
    r"|(?:re)?solved)\b|成功|已修复|已解决",
    "failure": r"\b(?:fail(?:s|ed|ing|ures?)?|unsuccessful\w*|crashed|broke)\b|失败|崩溃",
}
_SUPPORT = {
    "success": rf"\b(?:{_SUCCESS}|pass(?:ed|es|ing)?|work(?:ed|s|ing)?|fix(?:ed|es)?|(?:re)?solve[ds]?"
    r"|done|green|ok|completed?|recovered)\b|成功|修复|解决|通过|完成|恢复|[✅✓✔]",
    "failure": r"\b(?:fail\w*|unsuccessful\w*|crash\w*|br(?:oke|eak)\w*|errors?|exception|timed? ?out|denied"
    r"|refused|cannot|unable|dead ends?)\b|失败|崩溃|报错|错误|无法|[❌✗]",
}
_NEGATED = re.compile(r"(?:\b(?:not|never|no|without|\w+nt(?<![aeiu]nt)|arent|werent|cant|havent)"
                      r"(?: \w+)? |[没未不]有?能?)$")  # fmt: skip
_OPPOSITE = {"success": "failure", "failure": "success"}


def unsupported(text: str, evidence: Quotable) -> Iterator[str]:
    """What `text` states and the evidence lacks, such as "the figure 12"."""
    if not text or text.removesuffix("…") in evidence:
        return
    for found in _SPECIFIC.finditer(text):
        kind, value = found.lastgroup, found[0].rstrip(".,;:!?")
        if not (_has_figure(evidence.written, value) if kind == "figure" else _has(evidence, value)):
            yield f"the {kind} {value}"
    if measures := _measures(comparable(text)):
        known = _measures(evidence.written)
        for (figure, family), units in measures.items():
            for unit in sorted(units - known.get((figure, family), units)):
                yield f"the figure {figure} {unit.upper() if family == 'size' else unit + 's'}"
    claimed = _outcomes(comparable(text), _CLAIMS)
    for outcome in sorted(claimed.keys() - _outcomes(evidence.written, _SUPPORT).keys()):
        yield f'a claim of {outcome} ("{claimed[outcome]}")'


def _has(evidence: Quotable, value: str) -> bool:
    return (
        re.search(rf"(?<![a-z0-9]){re.escape(comparable(value))}(?![a-z0-9])", evidence.written) is not None
    )


def _has_figure(evidence: str, figure: str) -> bool:
    if _plain(figure) in {_plain(found) for found in re.findall(_FIGURE, evidence)}:
        return True
    words = _NUMBER_WORDS.split()
    if not (figure.isdecimal() and len(figure) < 3 and int(figure) < len(words)):
        return False
    return re.search(rf"\b{words[int(figure)]}\b", evidence) is not None


def _measures(text: str) -> dict[tuple[str, str], set[str]]:
    """The units that each figure has, by what they measure: 40 GB is not the evidence's 40 MB."""
    measures: dict[tuple[str, str], set[str]] = {}
    for found in _MEASURE.finditer(text):
        family = str(found.lastgroup)
        measures.setdefault((_plain(found[1]), family), set()).add(found[family].replace("ib", "b"))
    return measures


def _plain(figure: str) -> str:
    """1,200 and 1200 are one figure, and so are 05 and 5."""
    return re.sub(r",(?=\d{3}\b)|^0+(?=\d)", "", figure)


def _outcomes(text: str, patterns: dict[str, str]) -> dict[str, str]:
    """Each outcome that the text states, with the first words that do."""
    outcomes: dict[str, str] = {}
    for outcome, pattern in patterns.items():
        for found in re.finditer(pattern, text):
            if negation := _NEGATED.search(text[max(found.start() - 30, 0) : found.start()]):
                outcomes.setdefault(_OPPOSITE[outcome], negation[0] + found[0])
            else:
                outcomes.setdefault(outcome, found[0])
    return outcomes
