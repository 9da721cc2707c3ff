"""Reading the inbox, whether `vk capture` or a person wrote its lines."""

import datetime
import re
from typing import NamedTuple

from indexer.language import parse_date
from indexer.markdown import line_parts, visible_lines, without_comments
from vault_kit.changes import one_line, unescape
from vault_kit.memory.records.facts import extent
from vault_kit.memory.records.model import identity

_LINE = r"(?:\[?(\d{4}-\d\d-\d\d)(?:[ T][\d:]+Z?)?\]?:?\s+)?(?:\(([\w-]+)\)\s+)?(.*)"


class Captured(NamedTuple):
    id: str
    text: str
    date: datetime.date | None
    type: str
    tags: tuple[str, ...]
    line: int
    end: int  # the last line of what is indented below it


def read_inbox(text: str) -> list[Captured]:
    lines, found = without_comments(text).split("\n"), list[Captured]()
    for line in visible_lines(text):
        if line.heading_level or line.kind == "code":
            continue
        number, match = line.number, re.fullmatch(_LINE, line_parts(line.text.strip()).text)
        if match and (not found or number > found[-1].end):
            end = extent(lines, number)
            written = " ".join([match[3], *(more.strip() for more in lines[number:end])])
            trailing = re.search(r"(?:\s#[\w/-]+){1,50}$", written[-2000:])
            words = one_line(unescape(written.removesuffix(trailing[0]) if trailing else written))
            tags = tuple(trailing[0].replace("#", "").split()) if trailing else ()
            if any(map(str.isalnum, words)):
                found.append(
                    Captured(identity(words), words, parse_date(match[1]), match[2] or "", tags, number, end)
                )
    return found
