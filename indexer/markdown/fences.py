"""Where a block of maths (`$$`) or a comment block (`%%`) ends, for the index and the rendered page alike."""

import re
from typing import Any

from indexer.markdown.inline import REST_OF_MATH
from indexer.markdown.line_syntax import BULLET

_SIGN = re.compile(r"\\.|`++|~~~++|\$\$?|%%")
_MARKERS = re.compile(rf"(?:[ \t>]|{BULLET}[ \t])*+")
_BREAK = re.compile(r"\n[ \t>]*+\n")
_CODE_FENCE = re.compile(r"\n[ \t>]*+(?:```|~~~)")
_ENDS_PARAGRAPH = re.compile(r"[ \t]*+(?:\Z|\n[ \t>]*+(?:\n|\Z))")


def last_line(state: Any, mark: str, line: int, end: int) -> int | None:
    """The line that closes the block which `mark` opens on `line`; `end` if none does; None if it opens none.

    `state` is markdown-it's. If it reads the end of a longer text, `env` has that `text` and an `offset`.
    """

    def text_of(number: int) -> str:
        return str(state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]])

    first, env = text_of(line), state.env
    if not first.startswith(mark) or mark in first[2:] or state.is_code_block(line):
        return None
    if env.get("closers", (None,))[0] is not state.src:
        env["closers"] = (state.src, _closers(env.get("text", state.src)))
    if env.get("offset", 0) + state.bMarks[line] + state.tShift[line] in env["closers"][1]:
        return None
    return next((number for number in range(line + 1, end) if mark in text_of(number)), end)


def _closers(text: str) -> set[int]:
    """The offsets of the marks that close one which stands after text on an earlier line.

    The first may be a stray ("it costs $$"), so past a blank line only one that ends a paragraph closes it.
    """
    found: set[int] = set()
    unclosed: set[tuple[str, int]] = set()  # what has no closer before a place is not searched for twice
    position, line_end, content = 0, -1, 0
    while match := _SIGN.search(text, position):
        sign, at, position = match[0], match.start(), match.end()
        if at > line_end:
            line_end = end if (end := text.find("\n", at)) >= 0 else len(text)
            markers = _MARKERS.match(text, text.rfind("\n", 0, at) + 1)
            content = markers.end() if markers else at
        if sign == "$":
            math = REST_OF_MATH.match(text, position, line_end)
            position = math.end() if math else position
            continue
        is_mark = sign in ("$$", "%%")
        is_fence = at == content and len(sign) > 2
        limit = len(text) if is_mark or is_fence else line_end
        if not (is_mark or is_fence or sign[0] == "`") or (sign, limit) in unclosed:
            continue
        if (closer := text.find(sign, position, limit)) < 0:
            unclosed.add((sign, limit))
            continue
        if is_mark and at != content and closer > line_end:
            is_far = _BREAK.search(text, at, closer) and not _ENDS_PARAGRAPH.match(text, closer + 2)
            if is_far or _CODE_FENCE.search(text, at, closer):
                continue
            found.add(closer)
        position = closer + len(sign)
    return found
