"""What a note's code blocks hold, without their fences and margins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.markdown.line_syntax import BULLET
from indexer.markdown.model import Block, Note

_OPENING = rf"([ \t>]*(?:{BULLET}[ \t]+)?)(`{{3,}}|~{{3,}})[ \t]*(\S*)"


class Code(NamedTuple):
    block: Block
    language: str  # the word after the opening fence
    text: str
    column: int  # of the fence; 0 for an indented block
    margins: tuple[int, ...]  # for each line of `text`, the characters before it in the file


def code_blocks(note: Note) -> Iterator[Code]:
    lines, in_list = note.lines(), False
    for block in note.blocks:
        first = lines[block.line - 1]
        in_list = block.kind == "item" or (in_list and first[:1] in " \t>")
        if block.kind == "code":
            is_indented = first.lstrip(">").expandtabs(4).startswith("    " + " " * block.quoted)
            opening = re.match(_OPENING, first) if in_list or not is_indented else None
            yield _code(block, lines[block.line - 1 : block.end], opening)


def _code(block: Block, lines: list[str], opening: re.Match[str] | None) -> Code:
    if opening:
        before, fence, language = opening.groups()
        is_closed = lines[1:] and re.fullmatch(rf"[ \t>]*{fence}{fence[0]}*\s*", lines[-1])
        lines = lines[1:-1] if is_closed else lines[1:]
    else:
        marks = " \t>" if block.quoted else " \t"
        starts = (line.removesuffix(code) for line in lines if (code := line.lstrip(marks)))
        before, language = min(starts, key=len, default=""), ""
    indent = len(before.rpartition(">")[2])
    margin = re.compile(rf"(?:[ \t]*>){{0,{before.count('>')}}}[ \t]{{0,{indent}}}")
    texts = [margin.sub("", line, 1) for line in lines]
    margins = tuple(len(line) - len(text) for line, text in zip(lines, texts, strict=True))
    return Code(block, language, "\n".join(texts), len(before) + 1 if opening else 0, margins)
