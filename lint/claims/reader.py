"""A note's claims: each assertion of a short statement, with the note that it is about."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from indexer.language import Value
from indexer.markdown import MATHS, Note
from indexer.paths import folder_of, name_of
from lint.claims import lexicon
from lint.claims.grammar.parser import (
    day_in,
    field_assertions,
    is_worth_parsing,
    sentence_assertions,
    subject_of,
    title_tokens,
)
from lint.claims.grammar.parts import Assertion
from lint.claims.model import Attribute, Claim, Words
from lint.claims.names import NoteNames, targets_in
from lint.claims.sieve import LONGEST
from lint.claims.statements import NoteStatement, is_short_title, unmarked
from lint.claims.vocabulary import (
    CATEGORY_CONCEPTS,
    CATEGORY_STEMS,
    concepts,
    implied_by,
    name_stems,
    scopes_in,
    word_of,
    words_in,
)

_LONGEST_TITLE = 5  # tokens; a longer line above a list is a sentence that leads into it


class Subject(NamedTuple):
    path: str
    said: str = ""  # the words of the clause that stand for it
    narrowed: Words = frozenset()  # by the headings and the row between it and the statement
    topic: Words = frozenset()  # the other headings, which only hint at the attribute


class Subjects:
    """For the statements of one note, whose links have paths as their targets."""

    def __init__(self, note: Note) -> None:
        self._path = note.path
        names = (name_of(note.path), note.title, *note.aliases)
        self._own_words = frozenset(stem for name in names for stem in name_stems(name))

    def of(self, assertion: Assertion, statement: NoteStatement) -> list[Subject]:
        context = self._context(statement)
        if assertion.pronoun and statement.before and (tokens := subject_of(statement.before)):
            if tokens[-1].target:
                return [context._replace(path=tokens[-1].target)]
            stems = {stem for token in tokens if token.is_content for stem in name_stems(token.text)}
            return [context] if stems <= self._own_words | CATEGORY_STEMS else []
        row = _topic(unmarked(statement.row[0])) if statement.row else frozenset()
        named = [
            context._replace(said=mention.text)
            if mention.target == context.path
            else Subject(mention.target, mention.text, row)
            for mention in assertion.mentions
        ]
        is_settled = any(m.is_subject or m.target == context.path for m in assertion.mentions)
        return named if is_settled else [*named, context]

    def _context(self, statement: NoteStatement) -> Subject:
        """The note that the nearest title names, or else the page, narrowed by the titles below that."""
        path, narrowed, topic = self._path, set[str](), set[str]()
        for title in statement.above:
            if day_in(title) or self._own_words.issuperset(name_stems(unmarked(title))):
                continue
            tokens = title_tokens(title)
            links = [token for token in tokens if token.target]
            if len(links) == 1 and len(tokens) <= _LONGEST_TITLE:
                path, topic = links[0].target, set()
                narrowed = set(_topic(" ".join(token.text for token in tokens if not token.target)))
            else:
                is_row = statement.row[:1] == (title,)
                (narrowed if is_row or _narrows(title) else topic).update(_topic(unmarked(title)))
        return Subject(path, "", frozenset(narrowed), frozenset(topic))


@lru_cache(maxsize=2_000)
def _topic(text: str) -> Words:
    words = (word for word in words_in(text) if word not in lexicon.SCOPES)
    return concepts(word for word in words if not word_of(word).among(lexicon.PLAIN_HEADINGS))


def _narrows(title: str) -> bool:
    """Whether what stands under it is said of the thing that it names, and not of the whole note."""
    tokens = title_tokens(title)
    return len(tokens) > _LONGEST_TITLE or any(
        token.kind == "name" or (token.value and token.value.kind != "date") for token in tokens
    )


_MOST_WORDS = 20  # a longer statement is for a reviewer
_MATHS = re.compile(MATHS)
_JOURNAL = re.compile(rf"(?i)\b(?:{lexicon.any_phrase('journal_types')})s?\b")
_PERIODIC = re.compile(r"(?<!\d)\d{4}-(?:W\d\d|Q[1-4]|[01]\d$)")
_scopes_in = lru_cache(maxsize=2_000)(scopes_in)


class ClaimReader:
    """Reads the statements of one note."""

    def __init__(self, note: Note, names: NoteNames, *, is_daily: bool = False) -> None:
        self._note, self._names, self._is_daily = note, names, is_daily

    def claims(self, statements: Iterable[NoteStatement], about: Callable[[str], bool]) -> list[Claim]:
        """What these statements claim of the notes that `about` accepts."""
        found: list[Claim] = []
        for statement in map(self._linked, filter(_is_readable, statements)):
            titles = (title for title in statement.above if is_short_title(unmarked(title)))
            named = targets_in("".join((statement.text, statement.key, statement.before, *titles)))
            if any(map(about, (self._note.path, *named))):
                found += (claim for claim in self._read(statement) if about(claim.subject))
        return _without_overtaken(_without_series(found))

    def _read(self, statement: NoteStatement) -> Iterator[Claim]:
        assertions = None
        if statement.form != "sentence":
            assertions = field_assertions(statement.key, statement.text, statement.form == "property")
            if assertions is None or day_in(statement.key):
                statement = statement._replace(above=(*statement.above, statement.key))
        for assertion in sentence_assertions(statement.text) if assertions is None else assertions:
            if assertion.tense == "past" and " now " in statement.text:
                continue  # the sentence itself says that this has changed
            for subject in self._subjects.of(assertion, statement):
                yield self._claim(statement, assertion, subject)

    def _linked(self, statement: NoteStatement) -> NoteStatement:
        """With every note that it names as a link to that note's path, and its row as one more title."""
        names, path = self._names, self._note.path
        key, row = statement.key, statement.row
        if len(row) == 2 and not concepts(words_in(key)):  # a column named "Value"
            key, row = row[0], ()
        head = tuple(names.in_title(cell, path) for cell in row[:1])
        return statement._replace(
            text=names.in_prose(statement.text, path),
            before=names.in_prose(statement.before, path),
            key=key if statement.form == "property" else names.in_title(key, path),
            row=head + row[1:],
            above=tuple(names.in_title(title, path) for title in statement.above) + head,
        )

    def _claim(self, statement: NoteStatement, assertion: Assertion, subject: Subject) -> Claim:
        names = name_of(subject.path), name_of(self._note.path)
        naming = concepts(words_in(f"{names[0]} {subject.said}"))
        titles = [text for text in map(unmarked, statement.above) if text not in names]
        cells = [cell for cell in statement.row[1:] if cell.lower() in lexicon.SCOPES]
        days = [day for text in statement.above if (day := day_in(text))]
        return Claim(
            path=self._note.path,
            line=statement.line,
            quote=statement.quote,
            form=statement.form,
            section=statement.section,
            subject=subject.path,
            naming=naming,
            attribute=_attribute(assertion, subject, naming),
            topic=subject.topic,
            value=_by_its_note(assertion.value),
            negated=assertion.negated,
            tense=assertion.tense,
            scope=assertion.scope.union(*map(_scopes_in, (*titles, *cells))) - _scopes_in(names[0]),
            setting=self._setting,
            entry=days[-1] if days else self._entry,
        )

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._note)

    @cached_property
    def _setting(self) -> Words:
        values = (
            str(value) for key, value in self._note.properties.items() if key.lower() in lexicon.CIRCUMSTANCES
        )
        return scopes_in(" ".join((self._note.path, *values, *self._note.tags)))

    @cached_property
    def _entry(self) -> str:
        note, name = self._note, name_of(self._note.path)
        types = (str(note.properties.get(key, "")) for key in ("type", "memory_type"))
        kind = " ".join((folder_of(note.path), *types, *note.tags))
        is_logged = "date" in note.properties and _JOURNAL.search(kind)
        return note.path if self._is_daily or is_logged or day_in(name) or _PERIODIC.search(name) else ""


def _is_readable(statement: NoteStatement) -> bool:
    """Short, with no maths, and with something that may be a value."""
    return (
        statement.text.count(" ") < _MOST_WORDS
        and len(statement.key) + len(unmarked(statement.text)) <= LONGEST
        and not _MATHS.search(statement.quote)
        and (statement.form != "sentence" or is_worth_parsing(statement.text))
    )


def _by_its_note(value: Value) -> Value:
    """A name that is a note's alias is that note's name."""
    is_linked = value.kind == "name" and value.unit
    return (
        value._replace(unit="", forms=name_stems(name_of(value.unit)) or value.forms) if is_linked else value
    )


def _attribute(assertion: Assertion, subject: Subject, naming: Words) -> Attribute:
    """The assertion's attribute, less the words that name the subject."""
    core, strict, verbs, details, label = assertion.attribute
    # In the note "Heron launch", the key "launch" is still an attribute.
    spoken = concepts(words_in(subject.said)) if subject.said else naming - lexicon.ATTRIBUTES
    narrowed = subject.narrowed - implied_by(assertion.value.family)
    if assertion.value.kind == "truth":
        is_bare_switch = assertion.value.unit == "switch" and core | verbs <= spoken  # "the flag is off"
        verbs = frozenset({"enabl"}) if is_bare_switch else verbs - spoken
    return Attribute(
        core - spoken | narrowed,
        strict - spoken | narrowed - CATEGORY_CONCEPTS,
        verbs,
        frozenset(detail for detail in details if detail.partition(" ")[2] not in naming),
        label,
    )


def _without_series(claims: list[Claim]) -> list[Claim]:
    """Where one section gives an attribute several values, it is a list, a log or a procedure."""

    def slot(claim: Claim) -> tuple[object, ...]:
        place = (claim.section, claim.form, claim.topic, claim.scope, claim.entry, claim.tense)
        return *place, claim.subject, claim.attribute[:4], claim.value.family

    values = defaultdict(set)
    for claim in claims:
        if claim.value.kind != "truth" and not claim.negated and claim.tense != "past":
            values[slot(claim)].add(claim.value.text)
    return [claim for claim in claims if len(values.get(slot(claim), ())) < 2]


def _without_overtaken(claims: list[Claim]) -> list[Claim]:
    """Of a note's dated entries on one attribute, only the last still speaks."""

    def slot(claim: Claim) -> tuple[object, ...]:
        return claim.subject, claim.attribute.core, claim.value.family

    latest = {slot(claim): claim.entry for claim in sorted(claims, key=lambda claim: claim.entry)}
    return [claim for claim in claims if claim.entry in ("", latest[slot(claim)])]
