"""Carry a new name into Bases, Dataview, Tasks and `query` blocks, and list where that cannot be done."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph.queries import (
    NameKind,
    NameSpan,
    Query,
    QueryFailure,
    may_hold_query,
    names_in,
    plain_key,
    queries_in,
)
from indexer.errors import UnreadableError
from indexer.files import line_starts
from indexer.markdown import Note, Places, code_blocks, name_pattern, parse_note
from indexer.paths import is_canvas, normalise
from vault_kit.refactor.rewriter import Rewriter, Span, is_base, line_at, spliced

_SEARCH_FENCE = r"[`~]{3}[ \t]*query(?!\S)"
_TASKS_DEFAULTS = "TQ_extra_instructions"  # a property whose lines Tasks adds to the note's queries
_VALUE = r"""(?:"(?P<quoted>[^"\n]++)"|(?P<bare>[^\s"()\[\]]++))"""
_SEARCH_TERM = (
    rf"""(?<![^\s(-])(?:(?P<operator>tag|path|file):[ \t]*\(?{_VALUE}|(?P<tag>#[^\s"()\[\]]++)"""
    r"""|\[(?!\[)"?(?P<property>[^\[\]:"\n]++)"?[:\]])|"[^"\n]*+\""""
)
# A field of a file, tested against text. The engines list only the names that must exist for a query to work.
_TESTED = (
    r"""(?:\bfile\.(?P<field>folder|path|name|basename)|\b(?P<tags>e?tags)|(?<=contains\()(?P<page>this))"""
    r"""(?:\s*[=!]?=\s*|\s*,\s*|\.(?:contains|startsWith)\()(["'])(?P<bare>[^"'\\\n]++)\4"""
)
_KINDS: dict[str, NameKind] = {"tag": "tag", "file": "note", "name": "note", "basename": "note"}
_STRING = (
    r"""(?P<title>(?i:\bas|name:)\s+)?"(?:[^"\\\n]|\\.)*+\""""
    r"""|(?<=[(,=] )'[^'\n]*+'|(?<=\()'[^'\n]*+'|\[\[.*?\]\]"""
)


class NameUse(NamedTuple):
    """A name in a query."""

    kind: NameKind
    name: str
    source: str  # the file that holds the query
    is_text: bool  # it is compared with the text of a path or tag, and is not looked up
    is_exact: bool = False  # letter case counts


class Renaming:
    """What queries must say in place of some names. This one rewrites nothing, and so lists every mention."""

    sign = "(?!)"  # a pattern for what marks such a name outside a string, as `#` does a tag

    def __init__(self, names: Sequence[str], hints: Sequence[str] = ()) -> None:
        self.names = names  # the old names, as a script might spell them
        self.hints = hints or names  # a query is affected only if it holds one, or if its file `is_moving`

    def is_moving(self, source: str) -> bool:
        return False

    def renamed(self, use: NameUse) -> str | None:
        """The new name, or None if this one can stay."""
        return None

    def doubt(self, use: NameUse) -> str:
        """How the use may not find what it did, even when renamed."""
        return ""


def follow_in_queries(rewriter: Rewriter, renaming: Renaming) -> None:
    # The longest word of a name is there however the rest is escaped.
    words = {max(re.findall(r"[^\W_]+", name.lower()), key=len, default="") for name in renaming.hints}

    def is_suspect(path: str, text: str) -> bool:
        holds = is_base(path) or may_hold_query(text) or ("query" in text and re.search(_SEARCH_FENCE, text))
        if not (holds or _TASKS_DEFAULTS in text):
            return False
        return renaming.is_moving(path) or any(map(normalise(text).lower().__contains__, words))

    suspects = [path for path, text in rewriter.vault.catalog.texts() if is_suspect(path, text)]
    for path, text in rewriter.texts([*suspects, *filter(is_base, rewriter.paths)]):
        if is_suspect(path, text):
            try:
                rewriter.replace(path, text, list(_QueryFile(rewriter, renaming, path, text).spans()))
            except UnreadableError:
                continue


def search_spans(search: str, renaming: Renaming, source: str = "") -> Iterator[tuple[NameUse, Span | None]]:
    """The names in one of Obsidian's searches, each with its edit if it needs one."""
    for term in re.finditer(_SEARCH_TERM, search):
        if group := next((name for name in ("quoted", "bare", "tag", "property") if term[name]), None):
            name, start = _trimmed(term, group)
            kind = _KINDS.get(term["operator"] or group, "property" if group == "property" else "folder")
            use = NameUse(kind, normalise(name), source, term["operator"] in ("path", "file"))
            new = renaming.renamed(use) if name else None
            if new is None or '"' in new:
                yield use, None
            elif group == "bare" and re.search(r"[\s()\[\]]", new):
                yield use, (*term.span(group), f'"{term[group].replace(name, new, 1)}"')
            else:
                yield use, (start, start + len(name), new)


def _trimmed(match: re.Match[str], group: str) -> tuple[str, int]:
    name = match[group].strip("#/ ")
    return name, match.start(group) + match[group].index(name)


class _QueryFile:
    def __init__(self, rewriter: Rewriter, renaming: Renaming, path: str, text: str) -> None:
        self._rewriter, self._renaming, self._path, self._text = rewriter, renaming, path, text
        self._starts = line_starts(text)

    def spans(self) -> Iterator[Span]:
        if is_base(self._path):
            yield from self._in_query(Query("bases", self._text, "file", self._path))
        elif is_canvas(self._path):
            for card in re.finditer(r"```(?:dataview|base|tasks|query).*?```", self._text):
                if found := name_pattern(self._renaming.names).search(card[0].replace("\\n", " ")):
                    self._leave(line_at(self._text, card.start()), "a query on a card", found[0])
        else:
            note = parse_note(self._path, self._text)
            yield from self._in_searches(note)
            for query in [*_tasks_defaults(note), *queries_in(note)]:
                yield from self._in_query(query) if query.form != "embed" else ()

    def _in_searches(self, note: Note) -> Iterator[Span]:
        lines = note.lines()
        for (_, first, last, _), language, *_ in code_blocks(note):
            if last > first and language == "query":
                at = self._starts[first]
                for use, span in search_spans("\n".join(lines[first:last]), self._renaming, self._path):
                    self._doubt(first, use)
                    yield from [(at + span[0], at + span[1], span[2])] if span else ()

    def _in_query(self, query: Query) -> Iterator[Span]:
        try:
            names = names_in(query)
        except QueryFailure:
            what = "JavaScript" if query.is_javascript else "a query that does not parse"
            if not query.may_be_plain_code or query.is_javascript:
                self._leave_mentions(query, what, query.text, is_parsed=False)
            return
        if query.may_be_plain_code:
            names = [name for name in names if name.kind == "note"]
        rest = query.text
        for name in [*names, *_tested_names(query, names)]:
            is_exact = query.language == "dataview"
            use = NameUse(name.kind, normalise(name.name), self._path, name.partial, is_exact)
            line = query.place(name.start)[0]
            self._doubt(line, use)
            rest = rest[: name.start] + "\0" * (name.end - name.start) + rest[name.end :]
            if (new := self._renaming.renamed(use)) not in (None, name.name):
                span = _respelled(query, name, new or "", is_listed=name in names)
                if placed := span and self._placed(query, span):
                    yield placed
                else:
                    self._leave(line, "a query that cannot hold the new name", name.name)
        if not query.may_be_plain_code:
            self._leave_mentions(query, "a query", rest, is_parsed=query.language != "tasks")

    def _placed(self, query: Query, span: Span) -> Span | None:
        start, end, new = span
        line, column = query.place(start)
        at = self._starts[line - 1] + column - 1
        if query.form == "inline" and not self._text.startswith(query.text[:end], at - start):
            at += query.text.count("|", 0, start)  # in a table each has a backslash
        return (at, at + end - start, new) if self._text.startswith(query.text[start:end], at) else None

    def _leave_mentions(self, query: Query, what: str, text: str, is_parsed: bool) -> None:
        """In a query that was understood, only a string or a field of something else can still mean it."""
        strings = [found.span() for found in re.finditer(_STRING, text) if not found["title"]]
        for found in name_pattern(self._renaming.names).finditer(text):
            in_string = any(start < found.start() < end for start, end in strings)
            is_signed = re.search(rf"(?:{self._renaming.sign})\Z", text[: found.start()][-20:])
            if in_string or is_signed or not (is_parsed or query.is_javascript):
                self._leave(query.place(found.start())[0], what, found[0])
                return

    def _leave(self, line: int, what: str, name: str) -> None:
        self._rewriter.warn(self._path, line, f"'{name}' in {what} stays as it is; check it by hand")

    def _doubt(self, line: int, use: NameUse) -> None:
        if doubt := self._renaming.doubt(use):
            self._rewriter.warn(self._path, line, f"'{use.name}' in a query {doubt}; check it by hand")


def _tasks_defaults(note: Note) -> Iterator[Query]:
    for scalar in Places(note).of_values() if _TASKS_DEFAULTS in note.properties else ():
        head, _, lines = note.text[scalar.start : scalar.end].partition("\n")
        if scalar.key == _TASKS_DEFAULTS and head.startswith("|"):
            yield Query("tasks", lines, "block", note.path, line_at(note.text, scalar.start))


def _tested_names(query: Query, listed: list[NameSpan]) -> Iterator[NameSpan]:
    taken = {name.start for name in listed}
    for test in re.finditer(_TESTED, query.text) if query.language != "tasks" else ():
        name, start = _trimmed(test, "bare")
        if name and start not in taken:
            kind = "property" if test["page"] else _KINDS.get(test["field"] or "tag", "folder")
            yield NameSpan(kind, name, start, start + len(name), partial=True)


def _respelled(query: Query, name: NameSpan, new: str, is_listed: bool) -> Span | None:
    """The first spelling with which the query still parses, and reads the new name in that place."""
    before = [(one.kind, one.name) for one in names_in(query)]
    for start, spelling, reads in _spellings(query, name, new):
        span = (start, name.end, spelling)
        try:
            after = names_in(query._replace(text=spliced(query.text, [span])))
        except QueryFailure:
            continue
        is_there = any(one.name == reads and start <= one.start < start + len(spelling) for one in after)
        if len(after) == len(before) and (is_there or not is_listed):
            return span
    return None


def _spellings(query: Query, name: NameSpan, new: str) -> Iterator[tuple[int, str, str]]:
    """Where each starts, its text, and the name that it gives."""
    literal = json.dumps(new, ensure_ascii=False)
    ways = [(name.start, way, new) for way in (new, literal[1:-1], new.replace("'", "\\'"))]
    if name.kind == "property":
        head = query.text[: name.start]
        if query.language == "dataview" and not head.endswith("frontmatter."):
            ways.append((name.start, plain_key(new), plain_key(new)))
        owner = "" if head.endswith(".") else "row" if query.language == "dataview" else "note"
        ways.append((name.start - (not owner), f"{owner}[{literal}]", new))
    for start, way, reads in ways:
        in_yaml = (way.replace("'", "''"), json.dumps(way, ensure_ascii=False)[1:-1])
        for spelling in dict.fromkeys([way, *(in_yaml if query.language == "bases" else ())]):
            yield start, spelling, reads
