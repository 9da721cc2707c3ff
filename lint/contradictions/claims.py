"""A note's claims: each assertion, with each thing that it may be about."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from indexer.model import Note
from indexer.paths import folder_of, name_of
from lint.contradictions import lexicon
from lint.contradictions.common import CATEGORIES, PLAIN_HEADINGS
from lint.contradictions.model import Attribute, Claim, Value, Words
from lint.contradictions.parsing import day_in, field_assertions, sentence_assertions
from lint.contradictions.parts import Assertion
from lint.contradictions.reading import Statement, statements_of, unmarked
from lint.contradictions.subjects import Naming, Subject, Subjects
from lint.contradictions.vocabulary import (
    CATEGORY_CONCEPTS,
    CATEGORY_STEMS,
    concepts,
    is_specific,
    name_stems,
    scopes_in,
    word_of,
    words_in,
)

_JOURNAL = re.compile(r"(?i)\b(?:journal|daily|diary|log|meeting|minutes|standup|episodic|session)s?\b")
_CIRCUMSTANCES = ("env", "environment", "platform", "os", "region", "year", "period", "quarter", "season")
_KINDS = CATEGORIES | {"people", "person", "client"}
_scopes_in = lru_cache(maxsize=2_000)(scopes_in)


class Keyed(NamedTuple):
    claim: Claim
    keys: frozenset[str]  # two claims can conflict only if they share one


def claims_of(note: Note, naming: Naming, *, is_daily: bool = False) -> list[Keyed]:
    reader = _Reader(note, naming, is_daily)
    return _without_series([keyed for statement in statements_of(note) for keyed in reader.read(statement)])


class _Reader:
    def __init__(self, note: Note, naming: Naming, is_daily: bool) -> None:
        self._note, self._naming, self._is_daily = note, naming, is_daily
        self._subjects = Subjects(note, naming, is_daily=is_daily)
        self._paragraph: list[Statement] = []  # so far

    def read(self, statement: Statement) -> Iterator[Keyed]:
        if len(statement.row) == 2 and not concepts(words_in(statement.key)):  # a column named "Value"
            statement = statement._replace(key=statement.row[0], row=())
        above, assertions = statement.above + statement.row[:1], None
        if statement.form != "sentence":
            assertions = field_assertions(statement.key, statement.text, statement.form == "property")
            if assertions is None or (assertions and day_in(statement.key)):
                above += (statement.key,)
        statement = statement._replace(above=above) if above != statement.above else statement
        if self._paragraph and self._paragraph[0].block != statement.block:
            self._paragraph = []
        for assertion in sentence_assertions(statement.text) if assertions is None else assertions:
            for subject in self._subjects.of(assertion, statement, self._paragraph):
                if name_stems(subject.label):
                    claim = self._claim(statement, assertion, subject)
                    yield Keyed(claim, _keys(claim, subject))
        self._paragraph.append(statement)

    def _claim(self, statement: Statement, assertion: Assertion, subject: Subject) -> Claim:
        stems = name_stems(subject.label)
        naming = concepts(words_in(f"{subject.label} {subject.said}"))
        titles = [text for text in map(unmarked, statement.above) if text != self._subjects.name]
        cells = [cell for cell in statement.row[1:] if cell.lower() in lexicon.SCOPES]
        days = [day for text in statement.above if (day := day_in(text))]
        return Claim(
            path=self._note.path,
            line=statement.line,
            quote=statement.quote,
            form=statement.form,
            section=statement.section,
            subject=stems,
            subject_label=subject.label,
            standing=subject.standing,
            is_named=bool(subject.said),
            naming=naming,
            words=assertion.words.union(stems, *map(name_stems, subject.tail)),
            attribute=_attribute(assertion, subject, naming),
            topic=subject.topic,
            value=self._value(assertion.value),
            negated=assertion.negated,
            tense=assertion.tense,
            scope=assertion.scope.union(*map(_scopes_in, (*titles, *cells))),
            setting=self._setting,
            entry=days[-1] if days else self._entry,
            kin=self._kin_of(subject, statement),
        )

    def _value(self, value: Value) -> Value:
        """A name that is a note's alias is that note's name."""
        if value.kind != "name":
            return value
        name = self._naming(value.unit or value.text, bool(value.unit))
        return value._replace(unit="", forms=name_stems(name) if name else value.forms)

    @cached_property
    def _kind(self) -> str:
        types = (str(self._note.properties.get(key, "")) for key in ("type", "memory_type"))
        return " ".join((folder_of(self._note.path), *types, *self._note.tags))

    @cached_property
    def _setting(self) -> Words:
        values = (str(value) for key, value in self._note.properties.items() if key.lower() in _CIRCUMSTANCES)
        return scopes_in(" ".join((self._note.path, *values, *self._note.tags)))

    @cached_property
    def _entry(self) -> str:
        is_logged = "date" in self._note.properties and _JOURNAL.search(self._kind)
        return self._note.path if self._is_daily or is_logged or day_in(name_of(self._note.path)) else ""

    @cached_property
    def _kin(self) -> Words:
        """The kind of thing that the note is about: the "node" of "Alder node", the folder "Recipes"."""
        name = [word_of(word) for word in words_in(self._subjects.name) if word.isalpha() and len(word) > 1]
        is_a_thing = not all(word.is_common for word in name)
        filed = map(word_of, words_in(self._kind) if is_a_thing else ())
        kinds = [word for word in (*name, *filed) if word.among(_KINDS)]
        return frozenset(word.stem for word in (*kinds, *name[1:][-1:]) if not word.among(PLAIN_HEADINGS))

    def _kin_of(self, subject: Subject, statement: Statement) -> Words:
        if statement.row and subject.frame == unmarked(statement.row[0]) and is_specific(subject.label):
            return frozenset()  # a row's name is a thing of its own, whichever table lists it
        kin = set(self._kin.difference(name_stems(subject.label)) if subject.is_local else ())
        if subject.frame:
            kin.add(f"{folder_of(self._note.path)}/{subject.frame}")
        return frozenset(kin | {"/"} if subject.is_incidental else kin)


def _attribute(assertion: Assertion, subject: Subject, naming: Words) -> Attribute:
    """The assertion's attribute, less the words that name the subject."""
    core, strict, verbs, details, label = assertion.attribute
    # In the note "Heron launch", the key "launch" is still an attribute.
    spoken = concepts(words_in(subject.said)) if subject.said else naming - lexicon.ATTRIBUTES
    narrowed = subject.narrowed.difference(lexicon.IMPLIED.get(assertion.value.family, ()))
    return Attribute(
        core - spoken | narrowed,
        strict - spoken | narrowed - CATEGORY_CONCEPTS,
        verbs - spoken if assertion.value.kind == "truth" else verbs,
        frozenset(detail for detail in details if detail.partition(" ")[2] not in naming),
        label,
    )


def _keys(claim: Claim, subject: Subject) -> frozenset[str]:
    """A subject's first and last telling words; the first also with each word after the name."""
    is_guessed = subject.standing == "guessed"
    first, *others = [stem for stem in claim.subject if stem not in CATEGORY_STEMS] or claim.subject
    tail = [
        stem for word in subject.tail for stem in name_stems(word) if is_guessed or stem not in CATEGORY_STEMS
    ]
    anchors = {f"{first} {last}" for last in (*others[-1:], *tail)}
    tail_adds_nothing = CATEGORY_STEMS.issuperset(tail) or concepts(subject.tail) <= lexicon.ATTRIBUTES
    if not others and (not is_guessed or tail_adds_nothing or is_specific(subject.label)):
        anchors.add(first)
    family = claim.value.family
    facets = claim.attribute.core | claim.attribute.verbs if family == "truth" else [""]
    return frozenset(f"{anchor}|{family}|{facet}" for anchor in anchors for facet in facets)


def _without_series(claims: list[Keyed]) -> list[Keyed]:
    """Where one section gives an attribute several values, it is a list, a log or a procedure."""

    def slot(claim: Claim) -> tuple[object, ...]:
        place = (claim.section, claim.form, claim.topic, claim.scope, claim.entry)
        return *place, claim.subject, claim.attribute[:4], claim.value.family

    values = defaultdict(set)
    for claim, _ in claims:
        if claim.value.kind != "truth" and not claim.negated and claim.tense != "past":
            values[slot(claim)].add(claim.value.text)
    return [keyed for keyed in claims if len(values.get(slot(keyed.claim), ())) < 2]
