"""The marks within one line, for code that reads or writes a page line by line."""

import re

BULLET = r"(?:[-*+]|\d{1,9}[.)])"
LIST_MARKER = f"{BULLET} "
HEADING_MARKS = r"(#{1,6})(?:[ \t]++|\Z)"
CALLOUT = r"[ \t>]*+\[!([\w-]+)\]"
# As Obsidian tells it from two prices: no space inside either dollar sign, and no digit after the second.
MATHS = r"\$\$|\$(?=\S)[^$]++(?<=\S)\$(?!\d)"
FOOTNOTE_MARKER = r"(?<!\\)\[\^(\w+)\]"
# How the wiki cites a claim: in a footnote, or by a link and a block id. docs/wiki.md has both.
_CITING_FOOTNOTE = r"(?m)^\[\^(\d+)\]: .* <!-- vk-[a-z][0-9a-f]{6} -->[ \t]*$"
_CITING_END = r"(?m)(?: \(\[\[[^\[\]\n]+\]\]\))? \^vk-[a-z][0-9a-f]{6}[ \t]*$"


def table_cells(row: str) -> list[str]:
    """Each as it is written, without its padding. An escaped pipe parts none."""
    row = re.sub(r"^\||(?<!\\)\|$", "", row.strip())
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row)]


def split_block_id(line: str) -> tuple[str, str]:
    """The line without its block id, and that id with the space before it, or ""."""
    found = re.search(r"\s\^[A-Za-z0-9-]+\s*$", line) if "^" in line else None
    return (line[: found.start()], found[0].rstrip()) if found else (line, "")


def without_citations(text: str) -> str:
    """A page without the wiki's citations. A person's footnotes and every line stay."""
    if "vk-" not in text:
        return text
    labels = set(re.findall(_CITING_FOOTNOTE, text))
    text = re.sub(_CITING_END, "", re.sub(_CITING_FOOTNOTE, "", text))
    return re.sub(FOOTNOTE_MARKER, lambda marker: "" if marker[1] in labels else marker[0], text)


def link_definitions(text: str) -> list[tuple[str, str]]:
    """The label and the destination of each `[label]: destination`."""
    return re.findall(r"(?m)^ {0,3}\[([^\[\]^][^\[\]]*)\]:[ \t]*(\S+)", text)
