"""A note's claims: each assertion, with each thing that it may be about."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from indexer.model import Note
from indexer.paths import folder_of, name_of
from lint.contradictions import lexicon
from lint.contradictions.assertions import assertions_of
from lint.contradictions.clauses import clauses_of, field_clauses, find_verb
from lint.contradictions.common import CATEGORIES, PLAIN_HEADINGS
from lint.contradictions.model import Claim, Standing, Words
from lint.contradictions.parts import Assertion
from lint.contradictions.phrases import Mention, mentions_among
from lint.contradictions.reading import Statement, statements_of, unmarked
from lint.contradictions.tokens import Token, tokens_of
from lint.contradictions.units import NUMBERS, PERIODS
from lint.contradictions.values import find_values
from lint.contradictions.vocabulary import (
    CATEGORY_STEMS,
    concepts,
    is_specific,
    name_stems,
    scopes_in,
    word_of,
    words_in,
)

# The name of the one note that a link's target (second argument: true) or a phrase means, or "".
Naming = Callable[[str, bool], str]
_SHORT_SENTENCE, _SHORT_VALUE = 12, 5  # words
_CUE_WORDS = re.compile(r"[^\W\d_]+(?:['’]t)?|\d")
_CUES = frozenset().union(
    lexicon.NEGATIONS,
    lexicon.STATES,
    lexicon.CHOICES,
    lexicon.OPPOSITES,
    NUMBERS,
    PERIODS,
    ("cannot", "hour", "week", "month", "year"),
)
_MOST_READINGS = 3
_JOURNAL = re.compile(r"(?i)\b(?:journal|daily|diary|log|minutes|standups?|episodic|session)s?\b")
_REFERRING = ("it", "he", "she", "they")


class Subject(NamedTuple):
    label: str
    standing: Standing
    said: str = ""  # the words of the clause that stand for it
    tail: tuple[str, ...] = ()
    narrowed: Words = frozenset()  # by the headings between it and the statement
    topic: Words = frozenset()
    is_local: bool = False  # notes on parallel subjects may each have their own
    frame: str = ""  # the heading or key that names it: in one folder, notes that share it follow a template


class Keyed(NamedTuple):
    claim: Claim
    keys: frozenset[str]  # two claims can conflict only if they share one


def claims_of(note: Note, naming: Naming, *, is_daily: bool = False) -> list[Keyed]:
    reader = _Reader(note, naming, is_daily)
    return _without_series([keyed for statement in statements_of(note) for keyed in reader.read(statement)])


def _is_worth_parsing(text: str, short: int) -> bool:
    """Most prose is long and holds no value, denial or role. Passing it by halves the first run."""
    return text.count(" ") < short or any(map(_is_cue, _CUE_WORDS.findall(unmarked(text))))


@lru_cache(maxsize=200_000)
def _is_cue(text: str) -> bool:
    lower = text.lower()
    word = word_of(lower)
    return (
        lower in _CUES
        or lower.endswith(("n't", "n’t", "day", "days"))
        or (word.concept in lexicon.SINGLE and word.concept != "language")
        or any(find_values(text))
    )


@lru_cache(maxsize=50_000)
def _sentence(text: str) -> list[Assertion]:
    if text.rstrip("\"”') ").endswith(("?", "？", ":")) or not _is_worth_parsing(text, _SHORT_SENTENCE):
        return []
    return [found for clause in clauses_of(tokens_of(text)) for found in assertions_of(clause)]


@lru_cache(maxsize=50_000)
def _field(key: str, text: str, is_property: bool) -> list[Assertion] | None:
    """None if the value is a sentence of its own."""
    if not _is_worth_parsing(text, _SHORT_VALUE):
        return []
    tokens = tokens_of(text)
    verb = find_verb(tokens)
    if "?" in text:
        return []
    if (
        is_property
        and " " not in text
        and "-" in text
        and not any(token.value or token.lower in lexicon.STATES for token in tokens)
    ):
        tokens, verb = [Token("name", text, is_sure=True)], None
    if (
        verb is not None
        and len(tokens) > 2
        and not is_property
        and not any(t.value for t in tokens[: verb + 1])
    ):
        return None
    keys = tokens_of(key, is_title=True)
    if (verb := find_verb(keys)) and keys[verb].lower in lexicon.AUXILIARIES:
        return _sentence(f"{key}: {text}")
    return [found for clause in field_clauses(keys, tokens) for found in assertions_of(clause)]


@lru_cache(maxsize=50_000)
def _title(text: str) -> list[Token]:
    return tokens_of(text, is_title=True)


@lru_cache(maxsize=50_000)
def _date_in(text: str) -> str:
    dates = (value for _, _, value in find_values(unmarked(text)) if value.kind == "date")
    return next((date.forms[0] for date in dates if not date.forms[0].endswith("?")), "")


class _Reader:
    def __init__(self, note: Note, naming: Naming, is_daily: bool) -> None:
        self._note, self._naming = note, naming
        self._name = naming(note.path, True) or name_of(note.path)
        self._own_words = frozenset(
            stem for name in (self._name, note.title, *note.aliases) for stem in name_stems(name)
        )
        self._setting = scopes_in(note.path)
        kind = f"{folder_of(note.path)} {note.properties.get('type', '')} {note.properties.get('memory_type', '')} {' '.join(note.tags)}"
        is_entry = (
            is_daily
            or _date_in(name_of(note.path))
            or (
                note.properties.get("date")
                and _JOURNAL.search(kind.replace("meeting", "log").replace("Meeting", "log"))
            )
        )
        self._entry, self._is_daily = note.path if is_entry else "", is_daily
        kin = {
            word_of(word).stem
            for word in words_in(f"{self._name} {kind}")
            if word_of(word).among(CATEGORIES | {"people", "person", "client"})
        }
        head = words_in(self._name)[1:][-1:]
        self._kin = frozenset(
            kin.union(
                word
                for word in head
                if word.isalpha() and len(word) > 2 and not word_of(word).among(PLAIN_HEADINGS)
            )
        )
        self._contexts: dict[tuple[str, ...], list[Subject]] = {}
        self._last: tuple[int, list[Subject]] = (0, [])  # the paragraph's latest subject, for "it"

    def read(self, statement: Statement) -> Iterator[Keyed]:
        above, assertions = statement.above, None
        if statement.row:
            above += (statement.row[0],)
        if statement.form != "sentence":
            assertions = _field(statement.key, statement.text, statement.form == "property")
            above += (statement.key,) if assertions is None or _date_in(statement.key) else ()
        for assertion in _sentence(statement.text) if assertions is None else assertions:
            for subject in self._subjects(assertion, statement, above):
                if keyed := self._claim(statement, assertion, subject, above):
                    yield keyed

    def _subjects(self, assertion: Assertion, statement: Statement, above: tuple[str, ...]) -> list[Subject]:
        if assertion.pronoun in _REFERRING and self._last[0] == statement.block and self._last[1]:
            return self._last[1]
        found: list[Subject] = []
        is_own = is_other = False
        for mention in assertion.mentions:
            readings = self._readings(mention)
            if readings and readings[0].standing == "own":
                is_own = True
                found += [
                    s._replace(said=readings[0].said) for s in self._context(above) if s.standing == "own"
                ]
                continue
            found += (
                [subject._replace(frame=mention.text) for subject in readings] if mention.in_key else readings
            )
            if mention.is_subject and any(s.standing == "named" for s in readings) and not is_other:
                is_other = bool(mention.target) or (
                    not mention.in_key
                    and (mention.is_sure or not mention.tail or readings[0].said != mention.text)
                )
                self._last = (
                    statement.block,
                    [s._replace(said="") for s in readings[:1] if not s.tail or s.said != mention.text],
                )
        found.sort(key=lambda subject: subject.standing == "guessed")
        if is_own:
            self._last = (0, [])
            return [subject for subject in found if subject.standing != "guessed"][:_MOST_READINGS]
        return found[:_MOST_READINGS] + ([] if is_other else self._context(above))

    def _readings(self, mention: Mention) -> list[Subject]:
        if mention.target:
            note, _, part = mention.target.partition(" > ")
            name = self._naming(note, True) or name_of(note)
            return [
                Subject(
                    f"{name} {part}".strip(),
                    "own" if name == self._name and not part else "named",
                    mention.text,
                    mention.tail,
                )
            ]
        found = []
        for length in range(len(mention.tail), -1, -1):
            phrase = " ".join((mention.text, *mention.tail[:length]))
            if (length or mention.is_name) and (name := self._naming(phrase, False)):
                found.append(
                    Subject(name, "own" if name == self._name else "named", phrase, mention.tail[length:])
                )
                if not length or name == self._name:
                    return found
                break
        if mention.is_name and self._is_short_name(mention.text):
            return [Subject(self._name, "own", mention.text)]
        if mention.is_name and (mention.is_sure or not mention.text.endswith("s") or mention.tail):
            found.append(
                Subject(
                    mention.text, "named", mention.text, mention.tail, is_local=not is_specific(mention.text)
                )
            )
        elif not found and not (mention.in_key or mention.is_object) and _may_be_a_thing(mention):
            found.append(Subject(mention.text, "guessed", mention.text, mention.tail, is_local=True))
        return found

    def _is_short_name(self, text: str) -> bool:
        """ "Sam" in the note on Sam Whitlock, but not "Trailmark" in "Trailmark notes"."""
        words = self._name.split()
        is_proper = len(words) in (2, 3) and all(
            word[0].isupper() and not word_of(word.lower()).is_common for word in words[1:]
        )
        return is_proper and self._own_words.issuperset(name_stems(text))

    def _context(self, above: tuple[str, ...]) -> list[Subject]:
        """The note, and the things that its name and its headings name."""
        if above not in self._contexts:
            titles = [text for text in above if not self._own_words.issuperset(name_stems(unmarked(text)))]
            found = [] if self._is_daily else [_under(Subject(self._name, "own"), titles)]
            if not self._is_daily:
                found += [
                    _under(subject, titles)
                    for subject in self._named_by(self._name)
                    if subject.label != self._name
                ]
            for index, text in enumerate(titles):
                found += [_under(subject, titles[index + 1 :]) for subject in self._named_by(text)]
            self._contexts[above] = found[:1] + found[1:][-_MOST_READINGS:]
        return self._contexts[above]

    def _named_by(self, title: str) -> list[Subject]:
        tokens = _title(title)
        plain = unmarked(title)
        if len(tokens) > 8 or not any(token.is_content for token in tokens):
            return []
        is_link = any(token.target for token in tokens)
        if (
            not is_link
            and (is_specific(plain) or " " in plain)
            and (name := self._naming(plain, False))
            and name != self._name
        ):
            return [Subject(name, "named", is_local=True, frame=plain)]
        for mention in mentions_among(tokens):
            if mention.is_name or (
                mention.tail
                and is_specific(mention.text)
                and title is not self._name
                and plain.startswith(mention.text)
            ):
                for subject in self._readings(mention)[:1]:
                    if subject.standing == "own":
                        break
                    before, _, after = plain.partition(subject.said or subject.label)
                    standing = (
                        subject.standing if mention.is_sure or subject.said != mention.text else "guessed"
                    )
                    return [
                        subject._replace(
                            standing=standing,
                            said="",
                            narrowed=_topic(after),
                            topic=_topic(before),
                            is_local=True,
                            frame=plain,
                        )
                    ]
        return []

    def _claim(
        self, statement: Statement, assertion: Assertion, subject: Subject, above: tuple[str, ...]
    ) -> Keyed | None:
        stems = name_stems(subject.label)
        if not stems:
            return None
        naming = concepts(words_in(f"{subject.label} {subject.said}"))
        spoken = (
            concepts(words_in(subject.said or subject.label))
            if subject.standing != "guessed" or subject.said
            else frozenset()
        )
        attribute = assertion.attribute
        kept = lexicon.ATTRIBUTES if not subject.said else frozenset()
        attribute = attribute._replace(
            core=(attribute.core - (spoken - kept)) | subject.narrowed,
            verbs=attribute.verbs - spoken if assertion.value.kind == "truth" else attribute.verbs,
            details=frozenset(d for d in attribute.details if d.partition(" ")[2] not in naming),
        )
        headings = [
            unmarked(text)
            for text in (*above, *(cell for cell in statement.row[1:] if cell.lower() in lexicon.SCOPES))
        ]
        dates = [date for text in (*above, *statement.row[:1]) if (date := _date_in(text))]
        value = assertion.value
        if value.kind == "name":
            name = self._naming(value.unit or value.text, bool(value.unit))
            value = value._replace(unit="", forms=name_stems(name) if name else value.forms)
        claim = Claim(
            self._note.path, statement.line, statement.quote, statement.form, statement.section,
            stems, subject.label, subject.standing, bool(subject.said), naming,
            assertion.words.union(stems, *map(name_stems, subject.tail)),
            attribute, subject.topic, value, assertion.negated, assertion.tense,
            assertion.scope.union(*(_scopes(text) for text in headings if text != self._name)), self._setting,
            dates[-1] if dates else self._entry, self._kin_of(subject, statement),
        )  # fmt: skip
        return Keyed(claim, _keys(claim, subject))

    def _kin_of(self, subject: Subject, statement: Statement) -> Words:
        if (
            statement.row
            and subject.standing == "named"
            and subject.frame == unmarked(statement.row[0])
            and is_specific(subject.label)
        ):
            return frozenset()
        kin = self._kin if subject.is_local else frozenset()
        return kin | {f"{folder_of(self._note.path)}/{subject.frame}"} if subject.frame else kin


def _may_be_a_thing(mention: Mention) -> bool:
    """ "The coffee machine" may be one thing in the whole vault; "the start date" is many."""
    words = [word_of(word.lower()) for word in (mention.text, *mention.tail)]
    nouns = [word for word in words if word.concept or word.among(CATEGORIES)]
    while nouns and nouns[-1].concept in lexicon.ATTRIBUTES and not nouns[-1].among(CATEGORIES):
        nouns.pop()
    is_rare = not words[0].is_common and (mention.is_subject or bool(mention.tail))
    return is_rare or mention.is_personal or (len(nouns) > 1 and words[0] in nouns)


_scopes = lru_cache(maxsize=50_000)(scopes_in)


def _topic(text: str) -> Words:
    return concepts(
        w for w in words_in(text) if not word_of(w).among(PLAIN_HEADINGS) and w not in lexicon.SCOPES
    )


def _under(subject: Subject, titles: list[str]) -> Subject:
    """A heading that names something narrows the subject; any other only hints at the attribute."""
    narrowed, topic = set(subject.narrowed), set(subject.topic)
    for title in titles:
        tokens = _title(title)
        names_something = any(
            token.kind == "name" or (token.value and token.value.kind != "date") for token in tokens
        )
        if not _date_in(title):
            (narrowed if names_something or (title is titles[-1] and len(tokens) > 5) else topic).update(
                _topic(unmarked(title))
            )
    return subject._replace(narrowed=frozenset(narrowed), topic=frozenset(topic))


def _keys(claim: Claim, subject: Subject) -> frozenset[str]:
    """A subject's first and last telling words. A lone word also stands with each that follows it."""
    words = [stem for stem in claim.subject if stem not in CATEGORY_STEMS] or list(claim.subject)
    tail = [
        stem
        for word in subject.tail
        for stem in name_stems(word)
        if stem not in CATEGORY_STEMS or subject.standing == "guessed"
    ]
    anchors = {f"{words[0]} {last}" for last in (*words[1:][-1:], *tail)}
    if len(words) == 1 and (
        subject.standing != "guessed"
        or CATEGORY_STEMS.issuperset(tail)
        or is_specific(subject.label)
        or concepts(subject.tail) <= lexicon.ATTRIBUTES
    ):
        anchors.add(words[0])
    family = claim.value.family
    said = claim.attribute.core | claim.attribute.verbs
    facets = said if family == "truth" else [""]
    return frozenset(f"{anchor}|{family}|{facet}" for anchor in anchors for facet in facets)


def _without_series(claims: list[Keyed]) -> list[Keyed]:
    """Where one section gives an attribute several values, it is a list, a log or a procedure."""

    def slot(claim: Claim) -> tuple[object, ...]:
        return (
            claim.section,
            claim.form,
            claim.subject,
            claim.attribute[:3],
            claim.topic,
            claim.scope,
            claim.entry,
            claim.value.family,
        )

    values = defaultdict(set)
    for claim, _ in claims:
        if claim.value.kind != "truth" and not claim.negated and claim.tense != "past":
            values[slot(claim)].add(claim.value.text)
    return [keyed for keyed in claims if len(values.get(slot(keyed.claim), ())) < 2]
