"""Set what a note's own page claims against what is claimed of it elsewhere.

Only what can pair is parsed: first the short statements that name another note, then those statements of
that note's page which could dispute them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product

from indexer.markdown import Note
from indexer.paths import name_of
from lint.claims.matcher import difference, relation
from lint.claims.model import Claim, Conflict, Side
from lint.claims.names import NoteNames, keys_of, mentioning
from lint.claims.reader import ClaimReader
from lint.claims.sieve import answering, short_pieces
from lint.claims.speakers import is_retired, speaking_paths
from lint.claims.statements import properties_of, statements_of
from lint.claims.vocabulary import name_stems
from lint.context import Context

_MOST_CLAIMS = 300  # on one note and kind of value, from each side


class VaultPairs:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._paths = speaking_paths(context)
        self.keys = {path: keys_of(info) for path, info in context.infos.items()}
        # A source that has a page's name does not make that name ambiguous.
        own = {path for path in self._paths if context.infos[path].properties.get("type") != "source-summary"}
        taken = {key for path in own for key in self.keys[path]}
        names = {p: [key for key in keys if p in own or key not in taken] for p, keys in self.keys.items()}
        self._names = NoteNames(names, context.graph.resolve)

    def everywhere(self) -> list[Conflict]:
        notes = self._notes(self._paths)
        return self._around(self._context.observer.track(notes, len(self._paths), "Reading claims"))

    def touching(self, paths: set[str]) -> list[Conflict]:
        """The conflicts that have a side in one of these notes."""
        if not (paths := paths & self._paths):
            return []
        names_one = mentioning(key for path in paths for key in self.keys[path])

        def is_about_one(path: str, text: str) -> bool:
            lines = filter(names_one, text.split("\n")) if names_one(text) else ()
            return any(not paths.isdisjoint(self._names.in_raw(line, path)) for line in lines)

        texts = self._context.catalog.texts(self._paths - paths)
        others = self._notes(path for path, text in texts if is_about_one(path, text))
        remarks = [claim for note in others for claim in self._remarks(note, paths, names_one)]
        return self._around(self._notes(paths)) + self._against_pages(remarks)

    def with_note(self, note: Note) -> list[Conflict]:
        """Those of a note that need not be in the vault."""
        return [] if is_retired(note) else self._against_pages(self._remarks(note, self._paths))

    def naming_any_of(self, old_keys: dict[str, list[str]], changed: set[str]) -> set[str]:
        """The notes that may hold a name which came or went with these changes."""
        keys = {key for path in changed for key in {*old_keys.get(path, ())} ^ {*self.keys.get(path, ())}}
        has_one = mentioning(keys)
        return {
            path for path, text in self._context.catalog.texts(self._paths if keys else ()) if has_one(text)
        }

    def _notes(self, paths: Iterable[str]) -> Iterator[Note]:
        notes = self._context.catalog.notes(sorted(self._paths.intersection(paths)), links=False)
        return (note for note in notes if not is_retired(note))

    def _reader(self, note: Note) -> ClaimReader:
        return ClaimReader(note, self._names, is_daily=self._context.roles.is_daily(note.path))

    def _around(self, notes: Iterable[Note]) -> list[Conflict]:
        """Those within each of these notes, and between it and the pages that it speaks of."""
        found: list[Conflict] = []
        remarks: list[Claim] = []
        for note in notes:
            found += self._within(note)
            remarks += self._remarks(note, self._paths)
        return found + self._against_pages(remarks)

    def _remarks(self, note: Note, subjects: set[str], only_if: Callable[[str], bool] = bool) -> list[Claim]:
        """What the note claims of these others. Its properties speak of itself alone."""

        def is_subject(path: str) -> bool:
            return path != note.path and path in subjects

        def names_one(markdown: str) -> bool:
            return only_if(markdown) and any(map(is_subject, self._names.in_raw(markdown, note.path)))

        if str(note.properties.get("status")).lower() == "deprecated":  # the page, or what it describes
            return []
        return self._reader(note).claims(statements_of(note._replace(properties={}), names_one), is_subject)

    def _against_pages(self, remarks: list[Claim]) -> list[Conflict]:
        by_page = defaultdict(list)
        for claim in remarks:
            by_page[claim.subject].append(claim)
        found: list[Conflict] = []
        for page in self._notes(by_page):
            may_answer = answering(by_page[page.path], page)
            statements = (s for s in statements_of(page, may_answer) if s.row or may_answer(s.quote))
            found += _conflicts(by_page[page.path], self._reader(page).claims(statements, page.path.__eq__))
        return found

    def _within(self, note: Note) -> Iterator[Conflict]:
        """Between a property and a statement of the body that repeats its key."""
        properties = list(properties_of(note))
        repeats = mentioning(" ".join(name_stems(found.key)) for found in properties)
        if properties and repeats(note.body()):
            body = statements_of(
                note._replace(properties={}), lambda raw: any(map(repeats, short_pieces(raw)))
            )
            reader, is_own = self._reader(note), note.path.__eq__
            if said := reader.claims((found for found in body if repeats(found.quote)), is_own):
                yield from _conflicts(said, reader.claims(properties, is_own))


def _conflicts(remarks: list[Claim], own: list[Claim]) -> Iterator[Conflict]:
    for family in sorted({claim.value.family for claim in remarks}):
        sides = ([c for c in claims if c.value.family == family][:_MOST_CLAIMS] for claims in (remarks, own))
        for a, b in product(*sides):
            if a.quote != b.quote and relation(a, b) == "conflict":
                what = ", ".join(filter(None, (name_of(b.subject), difference(a, b))))
                yield Conflict(what, _side(a), _side(b))


def _side(claim: Claim) -> Side:
    return Side(claim.path, claim.line, claim.quote, claim.stated, claim.entry)
