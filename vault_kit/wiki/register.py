"""The register of raw sources: a table of source, type, added, processed, pages touched and hash.

People keep this table by hand too, so columns are found by their headers, and an update changes only the
cells that differ.
"""

import datetime
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from indexer.errors import UnreadableError
from indexer.files import decode, readable
from indexer.language import parse_date
from indexer.markdown import is_address, page_names, table_cells, visible_lines
from indexer.paths import without_md

if TYPE_CHECKING:
    from graph import Resolver
    from vault_kit.changes import Changeset
    from vault_kit.settings import Config

TABLE = "| source | type | added | processed | pages touched | hash |\n|---|---|---|---|---|---|\n"
HEADER = f"# Sources\n\nEvery raw source, and when it was compiled into pages.\n\n{TABLE}"
_COLUMNS = {
    "source": "source", "file": "source", "path": "source", "type": "type", "added": "added",
    "processed": "processed", "pages": "pages", "hash": "hash",
}  # fmt: skip
_WAITING = ("", "-", "—", "–", "no", "false", "pending", "not yet", "todo", "queued", "[ ]", "❌", "✗", "⏳")
_PROCESSED_MARKER = r"<!--\s*processed:\s*[^>\s][^>]{0,80}-->"


@dataclass(frozen=True)
class RegisterRow:
    source: str  # a vault path when written; when read, the link path as it stands, to be resolved
    type: str = ""
    added: datetime.date | None = None
    processed: datetime.date | bool = False  # True: marked as done, without a date
    pages: tuple[str, ...] = ()  # link paths
    hash: str = ""
    line: int = field(default=0, compare=False)


def source_hash(data: bytes) -> str:
    """The hash of a source's content. Line ends and encoding do not count, since git may change them."""
    return hashlib.sha256(_content(data)).hexdigest()[:16]


def hash_matches(recorded: str, data: bytes) -> bool:
    """Whether `data` is what was registered, by us or with sha256sum, sha1sum or md5sum."""
    digits = recorded.lower().rpartition(":")[2].rstrip(".…")
    if not re.fullmatch(r"[0-9a-f]{6,}", digits):
        return True  # nothing to compare with
    return any(
        hashlib.new(name, content, usedforsecurity=False).hexdigest().startswith(digits)
        for content in (_content(data), data)
        for name in ("sha256", "sha1", "md5")
    )


def _content(data: bytes) -> bytes:
    try:
        return data if data.startswith(b"%PDF") else readable(decode(data).text).encode()
    except UnreadableError:
        return data


def has_processed_marker(text: str) -> bool:
    return re.search(_PROCESSED_MARKER, text, re.IGNORECASE) is not None


def read_register(text: str) -> list[RegisterRow]:
    rows = (_read_row(number, columns, cells) for number, columns, cells in _rows(text.split("\n")))
    return [row for row in rows if row.source]


def with_sources(text: str | None, sources: Iterable[RegisterRow]) -> str:
    """The register's text with these rows. One that was read from it is updated in place."""
    lines = (text or HEADER).split("\n")
    if not any(_rows(lines)):
        lines = "\n".join(lines).rstrip("\n").split("\n") + f"\n{TABLE}".split("\n")
    rows = {number: (columns, cells) for number, columns, cells in _rows(lines)}
    known = {without_md(row.source): row for row in read_register("\n".join(lines))}
    by_line = {row.line: row for row in known.values()}
    last = max(rows)
    added: dict[str, str] = {}
    for source in sources:
        old = known.get(without_md(source.source)) or by_line.get(source.line)
        new = _cells(source)
        if old is None:
            added[source.source] = _line(new.get(column, "") for column in rows[last][0])
        elif (before := _cells(old)) != new:
            columns, cells = rows[old.line]
            pairs = zip(columns, cells, strict=True)
            lines[old.line - 1] = _line(cell if before.get(c) == new.get(c) else new[c] for c, cell in pairs)
    return "\n".join([*lines[:last], *added.values(), *(lines[last:] or [""])])


def register_as_processed(
    config: "Config",
    changes: "Changeset",
    cited: Mapping[str, Mapping[str, datetime.date]],
    raw: "Resolver",
    names: "Resolver",
) -> int:
    """Add the sources that it lacks, each given with its pages and their dates. Returns how many."""
    register = config.paths.wiki_sources
    text = changes.read(register)
    known = {raw.resolve(row.source, register) for row in read_register(text or "")}
    rows = [
        RegisterRow(
            source=path,
            type=config.raw_type(path) or "document",
            added=min(pages.values()),
            processed=max(pages.values()),
            pages=tuple(names.link_text(page, register) for page in pages),
            hash=source_hash(changes.read_bytes(path) or b""),
        )
        for path, pages in sorted(cited.items())
        if path not in known
    ]
    if rows:
        changes.rewrite(register, with_sources(text, rows))
    return len(rows)


def _rows(lines: list[str]) -> Iterator[tuple[int, list[str], list[str]]]:
    """(line, columns, cells) for each table that has a source column. Its delimiter row has empty cells."""
    columns: list[str] = []
    shown = {line.number for line in visible_lines("\n".join(lines)) if line.kind != "code"}
    for number, line in enumerate(lines, 1):
        if "|" not in line or number not in shown:
            columns = []
        elif columns:
            cells = table_cells(line)
            yield number, columns, (cells + [""] * len(columns))[: len(columns)]
        elif number > 1 and re.fullmatch(r"[\s|:]*-[\s|:-]*", line):
            named = [_column(header) for header in table_cells(lines[number - 2])]
            if "source" in named:
                columns = [name if name not in named[:i] else "" for i, name in enumerate(named)]
                yield number, columns, [""] * len(columns)


def _column(header: str) -> str:
    return next(
        (_COLUMNS[word] for word in re.findall(r"[a-z]+", header.lower())[::-1] if word in _COLUMNS), ""
    )


def _read_row(number: int, columns: list[str], cells: list[str]) -> RegisterRow:
    row = dict(zip(columns, cells, strict=True))
    source, processed, pages = row["source"], row.get("processed", ""), row.get("pages", "")
    literal = re.fullmatch(r"(`+) ?(.+?) ?\1", source)
    return RegisterRow(
        source=literal[2].replace("\\|", "|") if literal else next(iter(page_names(source)), ""),
        type=row.get("type", "").replace("\\|", "|"),
        added=parse_date(row.get("added")),
        processed=parse_date(processed) or processed.lower() not in _WAITING,
        pages=() if pages.isdecimal() else tuple(page_names(pages if "[" in pages else pages.split(","))),
        hash=row.get("hash", "").strip("`"),
        line=number,
    )


def _cells(source: RegisterRow) -> dict[str, str]:
    return {
        "source": _link(source.source),
        "type": " ".join(source.type.split()).replace("|", "\\|"),
        "added": str(source.added or ""),
        "processed": "yes" if source.processed is True else str(source.processed or ""),
        "pages": ", ".join(_link(page) for page in source.pages),
        "hash": source.hash,
    }


def _link(path: str) -> str:
    if is_address(path) or re.search(r"[\[\]#^|`]", path):
        escaped = path.replace("|", "\\|")
        return f"`` {escaped} ``" if "`" in path else f"`{escaped}`"
    return f"[[{without_md(path)}]]"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
