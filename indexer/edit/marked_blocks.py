"""Read and fill the blocks that vault-kit owns within a person's file. `markers` has their spelling."""

import re
from collections.abc import Iterator

from indexer.edit.edits import EditError
from indexer.edit.line_ends import as_lines, carry_over, line_break_needed, line_end_of, split_lines
from indexer.errors import UnreadableError
from indexer.files import readable
from indexer.markdown import Marker, marked_stretches


def read_block(text: str, name: str) -> str | None:
    """The lines between the block's markers, or None when the text has no such block."""
    lines = split_lines(readable(text))
    found = _find_block(lines, name)
    return "".join(lines[found[0] + 1 : found[1]]) if found else None


def outside_blocks(text: str) -> list[str]:
    """The lines that are not between a pair of vault-kit's markers."""
    lines = split_lines(text)
    for begin, end in reversed(list(marked_stretches(_markers(lines)))):
        del lines[begin + 1 : end]
    return lines


def with_block(text: str, name: str, content: str) -> str:
    """`text` with the block filled, or added at its end."""
    lines = split_lines(readable(text))
    body = as_lines(content, "\n")
    if any(Marker.read(line) for line in split_lines(body)):
        body = body.replace("<!-- vault-kit:", "&lt;!-- vault-kit:")
    if found := _find_block(lines, name):
        if (begin := Marker.read(lines[found[0]])) and begin.is_newer:
            raise EditError(f"its '{name}' block was written by a newer vault-kit. Upgrade to change it")
        return carry_over(text, "".join([*lines[: found[0] + 1], body, *lines[found[1] :]]))
    gap = "\n" if lines and lines[-1].strip() else ""
    block = f"{_missing_fence(text)}{gap}{Marker('begin', name)}\n{body}{Marker('end', name)}\n"
    return text + line_break_needed(text) + as_lines(block, line_end_of(text))


def _missing_fence(text: str) -> str:
    """The line that closes a code fence which runs to the end of the text, and would swallow what follows.

    Closing it changes nothing that a reader sees. Where open HTML ends is for its writer to say.
    """
    if not any(opener in text for opener in ("```", "~~~", "<")):
        return ""
    from indexer.markdown import parse_note  # most blocks are added without the parser

    try:
        note = parse_note("", f"{text}\n\nafter")
    except UnreadableError as error:
        raise EditError(str(error)) from None
    last = note.blocks[-1]
    if last.kind == "html":
        raise EditError(f"the HTML or comment that opens on line {last.line} is never closed; close it first")
    fence = re.match(r" *(`+|~+)", note.lines()[last.line - 1])
    return f"{fence[1]}\n" if fence and last.kind == "code" else ""


def _find_block(lines: list[str], name: str) -> tuple[int, int] | None:
    markers = [(index, marker.edge) for index, marker in _markers(lines) if marker.name == name]
    if not markers:
        return None
    if [kind for _, kind in markers] != ["begin", "end"]:
        raise EditError(
            f"the markers of its '{name}' block (line {markers[0][0] + 1}) are not one begin and one end; "
            "repair or delete them"
        )
    return markers[0][0], markers[1][0]


def _markers(lines: list[str]) -> Iterator[tuple[int, Marker]]:
    """The marker lines, leaving out those that a closed code fence shows as an example."""
    fence, inside = "", False
    fenced: list[tuple[int, Marker]] = []
    for index, line in enumerate(lines):
        if "<!--" in line and not line.startswith(("    ", "\t")) and (marker := Marker.read(line)):
            if fence:
                fenced.append((index, marker))
            else:
                inside = marker.edge == "begin"
                yield index, marker
        elif not inside and (match := re.match(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)(.*)", line)):
            if not fence:
                fence = match[1]
            elif match[1].startswith(fence) and not match[2].strip():
                fence, fenced = "", []
    yield from fenced
