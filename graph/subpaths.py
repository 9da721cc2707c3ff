"""Which heading or block the part of a link after `#` means."""

import re

from indexer.model import Heading, Note

_IGNORED_IN_HEADINGS = r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]"""
_BREAKS_A_LINK = r"[:#|^\\]|%%|\[\[|\]\]"


def fold_heading(text: str) -> str:
    """A heading as Obsidian compares it. Hyphens stay, so a slug does not match."""
    return " ".join(re.sub(_IGNORED_IN_HEADINGS, " ", text).split()).lower()


def heading_link_text(text: str) -> str:
    """A heading as it is written after `#` in a link."""
    return " ".join(re.sub(_BREAKS_A_LINK, " ", text).split()).rstrip("]")


def locate(note: Note, subpath: str) -> tuple[int, int] | None:
    """The first and last line of the section or block, or None if the note has no such place."""
    if subpath.startswith("^"):
        return _block_lines(note, subpath[1:].strip().lower())
    if subpath.startswith("[^"):
        lines = enumerate(note.lines(), 1)
        return next(((n, n) for n, line in lines if line.lower().startswith(f"{subpath.lower()}:")), None)
    last = note.text.count("\n") + 1
    parts = [fold_heading(part) for part in subpath.split("#") if part.strip()]
    if not parts:
        return note.body_line, last
    found = _find_heading(note.headings, parts)
    if found is None:
        return None
    following = (h.line - 1 for h in note.headings if h.line > found.line and h.level <= found.level)
    return found.line, next(following, last)


def _find_heading(headings: list[Heading], parts: list[str]) -> Heading | None:
    """Each part must match a later heading of a deeper level."""
    level, matched = 0, 0
    for heading in headings:
        if heading.level > level and fold_heading(heading.text) == parts[matched]:
            level, matched = heading.level, matched + 1
            if matched == len(parts):
                return heading
    return None


def _block_lines(note: Note, block_id: str) -> tuple[int, int] | None:
    line = note.block_ids.get(block_id)
    if line is None:
        return None
    index = next(i for i, block in enumerate(note.blocks) if block.line <= line <= block.end)
    alone = note.blocks[index].line == line and note.lines()[line - 1].strip().startswith("^")
    if alone and index:  # an id on a line of its own names the list, quote or table before it
        index -= 1
        while index and _continues(note, index):
            index -= 1
    return note.blocks[index].line, line


def _continues(note: Note, index: int) -> bool:
    before, block = note.blocks[index - 1], note.blocks[index]
    return block.kind == "row" or before.kind == block.kind == "item" or (before.quoted and block.quoted)
