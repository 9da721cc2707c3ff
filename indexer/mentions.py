"""Where a note's name stands in another note's prose without being a link."""

import re
from collections.abc import Iterable, Iterator

from indexer.model import PROSE_KINDS, Note

_NOT_PROSE = (
    r"`[^`\n]*+`|\[\[[^\[\]\n]*+\]\]|\[[^\[\]\n]*+\]\([^()\n]*+\)|<[^<>\n]*+>|%%[^%\n]*+%%"
    r"|://\S++|(?<!\S)#[^\s#]++"
)
# Scripts that are written without spaces have no word boundaries to respect.
_UNSPACED = r"\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches any of the names as whole words, ignoring case."""
    letter = f"[^\\W{_UNSPACED}]"

    def bounded(name: str) -> str:
        before = f"(?<!{letter})" if re.match(letter, name[0]) else ""
        after = f"(?!{letter})" if re.match(letter, name[-1]) else ""
        return f"{before}{re.escape(name)}{after}"

    longest_first = sorted({name for name in names if name.strip()}, key=lambda name: (-len(name), name))
    return re.compile("|".join(map(bounded, longest_first)) or "(?!)", re.IGNORECASE)


def mentions(note: Note, pattern: re.Pattern[str]) -> Iterator[tuple[int, int, str]]:
    """The line, column and text of each match outside links, code, tags and addresses."""
    lines = note.lines()
    for block in note.blocks:
        for number in range(block.line, block.end + 1) if block.kind in PROSE_KINDS else ():
            if pattern.search(line := lines[number - 1]):
                prose = re.sub(_NOT_PROSE, lambda hidden: "\0" * len(hidden.group()), line)
                yield from ((number, match.start() + 1, match.group()) for match in pattern.finditer(prose))
