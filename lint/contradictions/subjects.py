"""What a statement may be about: something it names, else its note, or something its headings name."""

from functools import cached_property
from typing import NamedTuple

from indexer.model import Note
from indexer.paths import name_of
from lint.contradictions.english import lexicon
from lint.contradictions.english.common import CATEGORIES, PLAIN_HEADINGS
from lint.contradictions.english.vocabulary import (
    CATEGORY_STEMS,
    concepts,
    is_specific,
    name_stems,
    word_of,
    words_in,
)
from lint.contradictions.grammar.parsing import day_in, subject_of, title_tokens
from lint.contradictions.grammar.parts import Assertion
from lint.contradictions.grammar.phrases import Mention, mentions_among
from lint.contradictions.model import Standing, Words
from lint.contradictions.names import Naming
from lint.contradictions.reading import Statement, unmarked
from lint.contradictions.values.units import ORDINALS

_MOST_READINGS = 3
_LONGEST_TITLE = 8  # tokens; a longer heading is a sentence
_FURTHEST_ANTECEDENT = 4  # sentences
_NOT_SURNAMES = PLAIN_HEADINGS.union(
    lexicon.SCOPES, lexicon.ATTRIBUTES, ("guide", "runbook", "sync", "review")
)
_REFERRING = ("it", "he", "she", "they")


class Subject(NamedTuple):
    label: str
    standing: Standing
    said: str = ""  # the words of the clause that stand for it
    tail: tuple[str, ...] = ()  # the rest of their noun phrase
    narrowed: Words = frozenset()  # by the headings between it and the statement
    topic: Words = frozenset()
    is_local: bool = False  # notes on parallel subjects may each have their own
    frame: str = ""  # the heading or key that names it: notes of one folder that share it follow a template
    is_incidental: bool = False  # the "Python" of "Runs Python 3.9", which any note may say of itself


class Subjects:
    def __init__(self, note: Note, naming: Naming, *, is_daily: bool) -> None:
        self._note, self._naming, self._is_daily = note, naming, is_daily
        self.name = naming(note.path, True) or name_of(note.path)
        self._contexts: dict[tuple[str, ...], list[Subject]] = {}

    def of(self, assertion: Assertion, statement: Statement, earlier: list[Statement]) -> list[Subject]:
        """`earlier` are the statements before it in its paragraph."""
        context = self._context(statement.above)
        if statement.form == "property":
            context = context[:1]
        if assertion.pronoun in _REFERRING and (meant := self._antecedent(earlier)) is not None:
            return meant
        found: list[Subject] = []
        is_elsewhere = False
        for mention in assertion.mentions:
            readings = self._readings(mention)
            if readings and readings[0].standing == "own":
                found += [own._replace(said=readings[0].said) for own in context[:1]]
                continue
            found += [_placed(subject, mention, assertion) for subject in readings]
            if readings and mention.is_subject and readings[0].standing == "named":
                is_certain = mention.is_sure or not mention.tail or readings[0].said != mention.text
                is_elsewhere |= bool(mention.target) or (is_certain and not mention.in_key)
        if statement.row:  # under a column's name, the row says which attribute
            label = _topic(unmarked(statement.row[0]))
            found = [subject._replace(narrowed=subject.narrowed | label) for subject in found]
            context = [
                own._replace(narrowed=own.narrowed | label) if own.standing == "own" else own
                for own in context
            ]
        named = [subject for subject in found if subject.standing != "guessed"]
        if any(subject.standing == "own" for subject in found):
            return named[:_MOST_READINGS]
        guessed = [subject for subject in found if subject.standing == "guessed"]
        return (named + guessed)[:_MOST_READINGS] + ([] if is_elsewhere else context)

    def _antecedent(self, earlier: list[Statement]) -> list[Subject] | None:
        """What "it" or "she" refers to; None for the note or its heading."""
        for statement in reversed(earlier[-_FURTHEST_ANTECEDENT:]):
            subject = subject_of(statement.text) if statement.form == "sentence" else []
            for mention in mentions_among(subject)[:1]:
                readings = self._readings(mention._replace(is_subject=True))
                if not readings or readings[0].standing == "own":
                    stems = {token.word.stem for token in subject if token.kind == "word"}
                    return None if readings or stems <= self._own_words | CATEGORY_STEMS else []
                rest = _topic(" ".join(word for word in readings[0].tail if word not in ORDINALS))
                return [readings[0]._replace(said="", narrowed=rest)]
        return None

    @cached_property
    def _own_words(self) -> Words:
        names = (self.name, self._note.title, *self._note.aliases)
        return frozenset(stem for name in names for stem in name_stems(name))

    def _note_named(self, name: str, said: str, tail: tuple[str, ...]) -> Subject:
        return Subject(name, "own" if name == self.name and not self._is_daily else "named", said, tail)

    def _readings(self, mention: Mention) -> list[Subject]:
        if mention.target:
            note, _, part = mention.target.partition(" > ")
            name = f"{self._naming(note, True) or name_of(note)} {part}".strip()
            return [self._note_named(name, mention.text, mention.tail)]
        found = self._longest_note_name(mention)
        if found and (found[0].said == mention.text or found[0].standing == "own"):
            return found
        if CATEGORY_STEMS.issuperset(name_stems(mention.text)) and mention.is_name:
            return found  # "the API"
        if mention.is_name and self._is_short_name(mention.text):
            return [self._note_named(self.name, mention.text, ())]
        if mention.is_name and (mention.is_sure or mention.tail or not mention.text.endswith("s")):
            is_local = not (mention.is_sure and is_specific(mention.text))
            return [*found, Subject(mention.text, "named", mention.text, mention.tail, is_local=is_local)]
        if not found and not (mention.in_key or mention.is_object) and _may_be_a_thing(mention):
            return [Subject(mention.text, "guessed", mention.text, mention.tail, is_local=True)]
        return found

    def _longest_note_name(self, mention: Mention) -> list[Subject]:
        word = word_of(mention.text.lower())
        may_stand_alone = mention.is_name or (
            mention.is_subject and not (mention.in_key or word.ending or word.concept in lexicon.ATTRIBUTES)
        )
        for length in range(len(mention.tail), -1 if may_stand_alone else 0, -1):
            phrase = " ".join((mention.text, *mention.tail[:length]))
            if name := self._naming(phrase, False):
                return [self._note_named(name, phrase, mention.tail[length:])]
        return []

    def _is_short_name(self, text: str) -> bool:
        """Such as "Sam" in the note on Sam Whitlock, but not "Trailmark" in "Trailmark notes"."""
        words = self.name.split()
        is_proper = all(
            word[0].isupper() and not word_of(word.lower()).among(_NOT_SURNAMES) for word in words[1:]
        )
        return (
            len(words) in (2, 3)
            and is_proper
            and is_specific(text)
            and self._own_words.issuperset(name_stems(text))
        )

    def _context(self, above: tuple[str, ...]) -> list[Subject]:
        """The note, then the things that its name and its headings name."""
        if above not in self._contexts:
            titles = [text for text in above if not self._own_words.issuperset(name_stems(unmarked(text)))]
            own = [] if self._is_daily else [_under(Subject(self.name, "own"), titles)]
            named = [_under(subject, titles) for subject in self._named_by_note]
            for index, text in enumerate(titles):
                named += [_under(subject, titles[index + 1 :]) for subject in self._named_by(text)]
            self._contexts[above] = own + named[-_MOST_READINGS:]
        return self._contexts[above]

    @cached_property
    def _named_by_note(self) -> list[Subject]:
        """The "Heron DB" of "Heron DB runbook"."""
        if self._is_daily or " " not in name_of(self._note.path):
            return []
        stems = name_stems(self.name)
        found = [subject for subject in self._named_by(self.name) if name_stems(subject.label) != stems]
        # In a name that is all capitals, such as a song's, no part stands out as a name.
        return (
            found
            if any(word.islower() and len(word) > 3 for word in self.name.split()) or " at " in self.name
            else []
        )

    def _named_by(self, title: str) -> list[Subject]:
        tokens, plain = title_tokens(title), unmarked(title)
        if len(tokens) > _LONGEST_TITLE:
            return []
        may_be_a_note = not any(token.target for token in tokens) and (" " in plain or is_specific(plain))
        if may_be_a_note and (name := self._naming(plain, False)) and name != self.name:
            return [Subject(name, "named", is_local=True, frame=plain)]
        for mention in mentions_among(tokens):
            readings = self._readings(mention) if mention.is_name else []
            if readings and readings[0].standing != "own":
                first = readings[0]
                before, _, after = plain.partition(first.said)
                standing = first.standing if mention.is_sure or first.said != mention.text else "guessed"
                return [
                    Subject(first.label, standing, "", first.tail, _topic(after), _topic(before), True, plain)
                ]
        return []


def _placed(subject: Subject, mention: Mention, assertion: Assertion) -> Subject:
    """Weaken a reading for where its name stands in the clause."""
    if mention.in_key:
        subject = subject._replace(frame=mention.text)
    if mention.target or subject.label != subject.said:
        return subject
    is_bare = assertion.attribute.core <= concepts(words_in(subject.said))
    is_labelled = (
        is_bare and assertion.value.family == "number" and (mention.in_key or not mention.is_subject)
    )
    is_incidental = is_labelled or not assertion.has_subject or (mention.in_key and not mention.is_sure)
    return subject._replace(is_incidental=is_incidental)


def _may_be_a_thing(mention: Mention) -> bool:
    """There may be one "coffee machine" in the whole vault, but there are many a "start date"."""
    words = [word_of(word.lower()) for word in (mention.text, *mention.tail)]
    nouns = [word for word in words if word.concept or word.among(CATEGORIES)]
    while nouns and nouns[-1].concept in lexicon.ATTRIBUTES and not nouns[-1].among(CATEGORIES):
        nouns.pop()
    is_rare = not words[0].is_common and (mention.is_subject or bool(mention.tail))
    return is_rare or mention.is_personal or (len(nouns) > 1 and words[0] in nouns)


def _topic(text: str) -> Words:
    words = (word for word in words_in(text) if word not in lexicon.SCOPES)
    return concepts(word for word in words if not word_of(word).among(PLAIN_HEADINGS))


def _under(subject: Subject, titles: list[str]) -> Subject:
    """A heading that names something narrows the subject; any other only hints at the attribute."""
    narrowed, topic = set(subject.narrowed), set(subject.topic)
    for title in titles:
        tokens = title_tokens(title)
        names = any(token.is_sure or (token.value and token.value.kind != "date") for token in tokens)
        if tokens and tokens[0].kind == "name" and not tokens[0].text.endswith("s"):
            names |= len(tokens) == 1 or tokens[1].is_content
        if not day_in(title):
            is_lead_in = title is titles[-1] and len(tokens) > _LONGEST_TITLE - 3
            (narrowed if names or is_lead_in else topic).update(_topic(unmarked(title)))
    return subject._replace(narrowed=frozenset(narrowed), topic=frozenset(topic))
