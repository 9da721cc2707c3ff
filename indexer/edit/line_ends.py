"""Write text with LF line ends into a file that has its own, and keep every byte that need not change."""

import re
from collections.abc import Sequence

from indexer.files import readable


def as_lines(text: str, line_end: str) -> str:
    """`text` as whole lines with the given line end."""
    text = readable(text)
    return (text if text.endswith("\n") or not text else text + "\n").replace("\n", line_end)


def line_break_needed(text: str) -> str:
    """What must come after `text` before a new line can."""
    return line_end_of(text) if text and text[-1] not in "\r\n" else ""


def carry_over(text: str, wanted: str) -> str:
    """`text` changed to read as `wanted` (LF), where lines that stay keep their ends and unreadable bytes."""
    shown = readable(text)
    line_end = line_end_of(text)
    if shown.replace("\n", line_end) == text:
        return wanted.replace("\n", line_end)
    from difflib import SequenceMatcher

    raw, old, new = split_lines(text), split_lines(shown), split_lines(wanted)
    head, tail = _shared_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    parts = raw[:head]
    for kind, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal" or (kind == "replace" and j - i == m - k):
            pairs = zip(raw[head + i : head + j], new[k:m], strict=True)
            parts += [narrowed(line, changed, line_end) for line, changed in pairs]
        else:
            parts += [line.replace("\n", line_end) for line in new[k:m]]
    return "".join(parts + raw[len(raw) - tail :])


def split_lines(text: str) -> list[str]:
    """The lines with their ends. Unlike `str.splitlines`, only CR and LF end one."""
    return re.findall(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+", text)


def narrowed(raw: str, new: str, line_end: str) -> str:
    """`new`, with the start and end that it shares with `raw` taken from `raw`."""
    old = readable(raw)
    if old == new:
        return raw
    units = re.findall(r"\r\n|.", raw, re.DOTALL)
    head, tail = _shared_ends(old, new)
    middle = new[head : len(new) - tail].replace("\n", line_end)
    return "".join([*units[:head], middle, *units[len(units) - tail :]])


def _shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two have in common at their start and, after those, at their end."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    return head, next((n for n in range(most - head) if old[~n] != new[~n]), most - head)


def line_end_of(text: str) -> str:
    """The line end that the text uses first."""
    match = re.search(r"\r\n|\r|\n", text)
    return match.group() if match else "\n"


def appendix(text: str, lines: str, header: str = "") -> tuple[str, str]:
    """What to write after `text`: a missing line break, or an empty file's header; and then the lines."""
    line_end = line_end_of(text)
    return line_break_needed(text) if text else as_lines(header, line_end), as_lines(lines, line_end)
