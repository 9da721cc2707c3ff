"""The queries that a note holds: fenced blocks, inline expressions and embedded bases."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from graph.queries.engines import Language
from indexer.markdown import Block, Note, code_blocks

# file: a text that stands alone, such as a `.base` file or what was typed.
Form = Literal["block", "inline", "embed", "file"]
_LANGUAGES: dict[str, Language] = {
    "dataview": "dataview",
    "dataviewjs": "dataview",
    "base": "bases",
    "tasks": "tasks",
}
_INLINE = r"\s*(\$?)=(?!=)\s*(?=\S)"
_CODE = r"\\.|(`++)(.+?)(?<!`)\1(?!`)|%%.*?%%"


class Query(NamedTuple):
    language: Language
    text: str  # for an embed, the link's path
    form: Form = "file"
    path: str = ""  # the file that holds it
    line: int = 1  # where it starts: at its fence, backtick or "!"
    column: int = 1
    end: int = 1  # a block's last line; for the others, the column after it
    margins: tuple[int, ...] = ()  # for each line of `text`, the characters before it in the file
    view: str = ""
    is_javascript: bool = False

    @classmethod
    def of_block(cls, code: str, name: str, path: str) -> "Query | None":
        """The query that a code block is, if the name after its fence says so."""
        language = _LANGUAGES.get(name)
        return cls(language, code, "block", path, is_javascript=name == "dataviewjs") if language else None

    @classmethod
    def of_inline(cls, code: str, path: str) -> "Query | None":
        """The query that inline code is, if it starts as one."""
        if sign := re.match(_INLINE, code):
            return cls("dataview", code[sign.end() :].rstrip(), "inline", path, is_javascript=bool(sign[1]))
        return None

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column in the file of an offset into `text`."""
        before = self.text[:offset].split("\n")
        margin = self.margins[len(before) - 1] if len(before) <= len(self.margins) else 0
        return self.line + (self.form == "block") + len(before) - 1, margin + len(before[-1]) + 1

    @property
    def may_be_plain_code(self) -> bool:
        """Inline code such as `=SUM(A1)` or `==` is seldom meant for Dataview."""
        return self.form == "inline" and not re.search(r"\bthis\.|\]\]\.|\bdv\.", self.text)


def may_hold_query(text: str) -> bool:
    """A quick test that spares reading most notes."""
    is_fenced = ("```" in text or "~~~" in text) and re.search(r"[`~]{3}[ \t]*(?:dataview|base|tasks)", text)
    return bool(is_fenced or "`=" in text or "`$=" in text or ".base" in text)


def queries_in(note: Note) -> list[Query]:
    """In file order. Those in comments, or quoted inside another fence, are none."""
    if not may_hold_query(note.text):
        return []
    lines = note.lines()
    found = [
        Query("bases", link.path, "embed", note.path, link.line, link.column, end, view=link.subpath)
        for link in note.links
        if link.kind == "embed" and link.path.lower().endswith(".base") and not link.commented
        for end in [link.column + len(link.raw)]
    ]
    for code in code_blocks(note):
        if query := Query.of_block(code.text, code.language, note.path):
            line, end = code.block.line, code.block.end
            found.append(query._replace(line=line, column=code.column, end=end, margins=code.margins))
    found += (query for block in note.blocks if block.is_prose for query in _inline(note.path, lines, block))
    return sorted(found, key=lambda query: (query.line, query.column))


def _inline(path: str, lines: list[str], block: Block) -> Iterator[Query]:
    for number, line in enumerate(lines[block.line - 1 : block.end], block.line):
        for code in re.finditer(_CODE, line) if "`" in line else ():
            if sign := re.match(_INLINE, code[2] or ""):
                text = code[2][sign.end() :].rstrip()
                text = text.replace("\\|", "|") if block.kind in ("header", "row") else text
                place = (path, number, code.start() + 1, code.end() + 1, (code.start(2) + sign.end(),))
                yield Query("dataview", text, "inline", *place, is_javascript=bool(sign[1]))
