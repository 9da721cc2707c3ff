"""A note's claims: each assertion, with each thing that it may be about."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from indexer.model import Note
from indexer.paths import folder_of, name_of
from lint.contradictions.cues.reading import cued_assertions
from lint.contradictions.cues.sifting import has_cue
from lint.contradictions.english import lexicon
from lint.contradictions.english.common import CATEGORIES, PLAIN_HEADINGS
from lint.contradictions.english.vocabulary import (
    CATEGORY_CONCEPTS,
    concepts,
    is_specific,
    name_stems,
    scopes_in,
    word_of,
    words_in,
)
from lint.contradictions.grammar.parsing import (
    day_in,
    field_assertions,
    is_worth_parsing,
    sentence_assertions,
)
from lint.contradictions.grammar.parts import Assertion
from lint.contradictions.keys import Keyed, keys_of
from lint.contradictions.model import Attribute, Claim, Value, Words
from lint.contradictions.names import Naming
from lint.contradictions.reading import Statement, statements_of, unmarked
from lint.contradictions.series import without_overtaken, without_series
from lint.contradictions.spotting import with_names_marked
from lint.contradictions.subjects import Subject, Subjects

_JOURNAL = re.compile(r"(?i)\b(?:journal|daily|diary|log|meeting|minutes|standup|episodic|session)s?\b")
_SHORT_VALUE = 5  # words
_PERIODIC = re.compile(r"(?<!\d)\d{4}-(?:W\d\d|Q[1-4]|[01]\d$)")
_CIRCUMSTANCES = ("env", "environment", "platform", "os", "region", "year", "period", "quarter", "season")
_KINDS = CATEGORIES | {"people", "person", "client"}
_scopes_in = lru_cache(maxsize=2_000)(scopes_in)


def claims_of(note: Note, naming: Naming, *, is_daily: bool = False) -> list[Keyed]:
    reader = _Reader(note, naming, is_daily)
    claims = [keyed for statement in statements_of(note) for keyed in reader.read(statement)]
    return without_overtaken(without_series(claims))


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
            assertions = _field_assertions(statement)
            if assertions is None or (assertions and day_in(statement.key)):
                above += (statement.key,)
        statement = statement._replace(above=above) if above != statement.above else statement
        if self._paragraph and self._paragraph[0].block != statement.block:
            self._paragraph = []
        for assertion in self._sentence_assertions(statement.text) if assertions is None else assertions:
            if assertion.tense == "past" and " now " in statement.text:
                continue  # "it was on the 8th, but is now on the 22nd"
            subjects = self._subjects.of(assertion, statement, self._paragraph)
            if not any(
                subject.standing == "own" and (subject.said or assertion.pronoun) for subject in subjects
            ):
                subjects = subjects + [Subject(word, "nearby") for word in assertion.nearby]
            for subject in subjects:
                if name_stems(subject.label):
                    claim = self._claim(statement, assertion, subject)
                    yield Keyed(claim, keys_of(claim, subject))
        self._paragraph.append(statement)

    def _sentence_assertions(self, text: str) -> list[Assertion]:
        if text.rstrip("\"”') ").endswith(("?", "？", ":")):
            return []
        is_plain, is_cued = is_worth_parsing(text), has_cue(text)
        text = with_names_marked(text, self._naming) if is_plain or is_cued else text
        return (sentence_assertions(text) if is_plain else []) + (cued_assertions(text) if is_cued else [])

    def _claim(self, statement: Statement, assertion: Assertion, subject: Subject) -> Claim:
        stems = name_stems(subject.label)
        naming = concepts(words_in(f"{subject.label} {subject.said}"))
        titles = [text for text in map(unmarked, statement.above) if text != self._subjects.name]
        cells = [cell for cell in statement.row[1:] if cell.lower() in lexicon.SCOPES]
        is_priced_here = assertion.value.family == "money" and statement.text.endswith(" here.")
        here = [f"place:{self._note.path}"] if is_priced_here else []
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
            is_local=subject.is_local,
            naming=naming,
            words=assertion.words.union(stems, *map(name_stems, subject.tail)),
            attribute=_attribute(assertion, subject, naming),
            topic=subject.topic,
            value=self._value(assertion.value),
            negated=assertion.negated,
            tense=assertion.tense,
            scope=assertion.scope.union(here, *map(_scopes_in, (*titles, *cells))),
            setting=self._setting,
            entry=days[-1] if days else self._entry,
            kin=self._kin_of(subject, statement),
        )

    def _value(self, value: Value) -> Value:
        """A name that is a note's alias is that note's name."""
        if value.kind != "name":
            return value
        name = self._naming(value.unit or value.text, bool(value.unit)) or name_of(value.unit)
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
        name = name_of(self._note.path)
        return (
            self._note.path if self._is_daily or is_logged or day_in(name) or _PERIODIC.search(name) else ""
        )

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


def _field_assertions(field: Statement) -> list[Assertion] | None:
    """None if the value is a sentence of its own."""
    found = field_assertions(field.key, field.text, field.form == "property")
    is_short = field.text.count(" ") < _SHORT_VALUE
    if found is None or day_in(field.key) or "?" in field.text or not (is_short or found):
        return found
    return found + cued_assertions(field.text, field.key)


def _attribute(assertion: Assertion, subject: Subject, naming: Words) -> Attribute:
    """The assertion's attribute, less the words that name the subject."""
    core, strict, verbs, details, label, facet = assertion.attribute
    # In the note "Heron launch", the key "launch" is still an attribute.
    spoken = concepts(words_in(subject.said)) if subject.said else naming - lexicon.ATTRIBUTES
    narrowed = subject.narrowed.difference(lexicon.IMPLIED.get(assertion.value.family, ()))
    if assertion.value.kind == "truth":
        is_bare_switch = assertion.value.unit == "switch" and core | verbs <= spoken  # "the flag is off"
        verbs = frozenset({"enabl"}) if is_bare_switch else verbs - spoken
    return Attribute(
        core - spoken | narrowed,
        strict - spoken | narrowed - CATEGORY_CONCEPTS,
        verbs,
        frozenset(detail for detail in details if detail.partition(" ")[2] not in naming),
        label,
        facet,
    )
