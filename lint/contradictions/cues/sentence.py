"""A sentence as the stretches between its commas, brackets and conjunctions."""

from functools import cached_property
from typing import NamedTuple

from lint.contradictions.cues.facets import LABELS
from lint.contradictions.english import lexicon
from lint.contradictions.english.lexicon import word_set
from lint.contradictions.grammar.clauses import find_verb, length_of_opening
from lint.contradictions.grammar.tokens import Token
from lint.contradictions.model import Tense
from lint.contradictions.values.finding import as_year

_BREAKS = lexicon.JOINERS | word_set(", ; : ( ) - – — or when whose whom that after before")
OF = ("of", "for", "on", "at", "in")
POSSESSIVES = ("'s", "whose", "its", "his", "her", "their")
_LONGEST_PHRASE = 4  # words
_FRESH_STARTS = (";", "but", "because")
_HEDGES = lexicon.HEDGES - word_set("when let try") | word_set("will shall legend check boast")
_ONE_OF_SEVERAL = word_set("also co again")
_BEFORE_NOUNS = lexicon.DETERMINERS | {"'s"}
_BEFORE_YEARS = word_set(
    "in on of since until till from by during to year before after between born died c ca"
)


class Stretch(NamedTuple):
    start: int
    end: int
    joiner: str
    is_aside: bool  # in brackets

    @property
    def indexes(self) -> range:
        return range(self.start, self.end)


class Sentence:
    def __init__(self, tokens: list[Token], key_length: int = 0) -> None:
        """A field is its key, of `key_length` tokens, and then its value."""
        self.tokens = _with_years(tokens if key_length else _with_numbered_names(tokens))
        self.key_length = key_length
        self.stretches = _stretches(self.tokens)

    def at(self, index: int) -> Token | None:
        return self.tokens[index] if 0 <= index < len(self.tokens) else None

    def word_at(self, index: int) -> str:
        return self.tokens[index].lower if 0 <= index < len(self.tokens) else ""

    def is_name(self, index: int) -> bool:
        return 0 <= index < len(self.tokens) and self.tokens[index].kind == "name"

    def of(self, stretch: Stretch) -> list[Token]:
        return self.tokens[stretch.start : stretch.end]

    def around(self, index: int) -> Stretch:
        return next((stretch for stretch in self.stretches if index < stretch.end), self.stretches[-1])

    def verb_of(self, stretch: Stretch) -> int | None:
        return self._verbs[stretch]

    @cached_property
    def _verbs(self) -> dict[Stretch, int | None]:
        found: dict[Stretch, int | None] = {}
        for stretch in self.stretches:
            start = max(stretch.start, self.key_length)
            verb = find_verb(self.tokens[start : stretch.end], has_subject=start > 0)
            found[stretch] = None if verb is None else start + verb
        return found

    def subject_of(self, stretch: Stretch) -> range:
        """Where the stretch's own subject stands, or the key."""
        if stretch.start < self.key_length:
            return range(self.key_length)
        verb = self.verb_of(stretch)
        if verb is None:
            return range(0)
        return range(stretch.start + length_of_opening(self.tokens[stretch.start : verb]), verb)

    def opening(self) -> range:
        """The phrase that opens the sentence with a preposition: "In summer", "As a starter"."""
        first, verb = self.stretches[0], self.verb_of(self.stretches[0])
        if self.key_length or self.word_at(0) not in lexicon.PREPOSITIONS:
            return range(0)
        return first.indexes if verb is None else range(length_of_opening(self.tokens[:verb]))

    def words_from(self, start: int) -> tuple[int, ...]:
        """The run of words and names that starts here."""
        end = start
        while end < start + _LONGEST_PHRASE and (token := self.at(end)) and token.is_content:
            end += 1
        return tuple(range(start, end))

    def modifiers_of(self, noun: int) -> tuple[int, ...]:
        """The "read" of "a read timeout"."""
        verb, start = self.verb_of(self.around(noun)), noun
        if noun != verb and self.tokens[noun].word.ending != "past":
            while start and self.tokens[start - 1].is_content and start - 1 != verb:
                start -= 1
        return tuple(range(start, noun))

    def complement_of(self, index: int) -> tuple[int, ...]:
        """The "oats" of "250 g of oats"."""
        return self.object_of(index + 1) if self.word_at(index + 1) in ("of", "for", "per", "without") else ()

    def object_of(self, index: int) -> tuple[int, ...]:
        """The "shop" of "opened a shop" and of "the opening of the shop"."""
        start = index + 1 + (self.word_at(index + 1) == "of")
        return self.words_from(start + (self.word_at(start) in lexicon.DETERMINERS))

    def is_attributive(self, index: int) -> bool:
        """As the 44 is in "a 44-storey tower"."""
        before = self.at(index - 1)
        back = 2 if before and before.kind == "word" else 1
        return self.word_at(index - back) in _BEFORE_NOUNS and bool(self.words_from(index + 1))

    def is_adjunct(self, stretch: Stretch) -> bool:
        """As "In 1904" or "Born in Graz", before the subject."""
        first = self.at(stretch.start)
        return (
            first is None
            or first.lower in lexicon.PREPOSITIONS
            or (first.kind == "word" and first.word.ending in ("past", "ing"))
        )

    def is_asserted(self, index: int) -> bool:
        """Not denied, nor in or after a condition, a doubt or a report."""
        stretch = self.around(index)
        words = [token.lower for token in self.tokens[stretch.start : index + 1]]
        if not lexicon.NEGATIONS.isdisjoint(words) and "until" not in words:
            return False
        is_conditional = self.word_at(stretch.end) in ("when", "while") and self.word_at(
            stretch.end + 1
        ).endswith("ing")
        if is_conditional or self.word_at(stretch.end - 1) == "too" or not _ONE_OF_SEVERAL.isdisjoint(words):
            return False
        hedged = False
        for other in self.stretches[: self.stretches.index(stretch) + 1]:
            hedged = any(map(self._hedges, other.indexes)) or (hedged and other.joiner not in _FRESH_STARTS)
        return not hedged

    def _hedges(self, index: int) -> bool:
        token, before = self.tokens[index], self.at(index - 1)
        if not token.word.among(_HEDGES):
            return False
        is_named = before is not None and before.kind == "name" and token.lower == "proposal"
        return not (is_named or (token.word.stem == "claim" and self.word_at(index - 1) in _BEFORE_NOUNS))

    def is_over(self, stretch: Stretch) -> bool:
        """Whether it says outright that it no longer holds."""
        if self.tense_of(stretch) == "past" and any(map(self._bounds, range(len(self.tokens)))):
            return True
        return any(map(self._looks_back, (*self.stretches[0].indexes, *stretch.indexes)))

    def _bounds(self, index: int) -> bool:
        return self.word_at(index) in ("until", "before", "last")

    def _looks_back(self, index: int) -> bool:
        word, before, after = (self.word_at(index + step) for step in (0, -1, 1))
        if word == "once":  # but not "once the VPN is up"
            return after not in lexicon.DETERMINERS and after not in lexicon.PRONOUNS
        return word in lexicon.FORMERLY or (word == "old" and before in _BEFORE_NOUNS)

    def tense_of(self, stretch: Stretch) -> Tense:
        """By the stretch's verb if that is finite, else by the nearest before it that is, else any."""
        at = self.stretches.index(stretch)
        for other in (*self.stretches[at::-1], *self.stretches[at + 1 :]):
            verb = self.verb_of(other)
            if verb is None:
                continue
            token = self.tokens[verb]
            if token.lower in lexicon.AUXILIARIES:
                return "past" if token.lower in ("was", "were", "had", "did") else "present"
            if token.lower == "cost" and verb and self.tokens[verb - 1].word.ending != "s":
                return "past"  # or it would be "costs"
            if token.word.ending != "past" or self.word_at(verb - 1) in ("get", "gets"):
                return "present"
            if self.subject_of(other) or other.joiner in ("which", "who"):
                return "past"
        return "present"


def _stretches(tokens: list[Token]) -> list[Stretch]:
    found, start, joiner, depth = [], 0, "", 0
    closes = any(token.lower == ")" for token in tokens)
    for index, token in enumerate(tokens):
        if token.lower in _BREAKS and (
            token.lower != "that" or (index and tokens[index - 1].lower not in lexicon.PREPOSITIONS)
        ):
            if start < index:
                found.append(Stretch(start, index, joiner, depth > 0))
            start, joiner = index + 1, token.lower
            depth = max(depth + (token.lower == "(" and closes) - (token.lower == ")"), 0)
    return [*found, Stretch(start, len(tokens), joiner, depth > 0)]


def _with_numbered_names(tokens: list[Token]) -> list[Token]:
    """Before the verb, "Phase 2" and "Stoat 1.0" are names."""
    for index in range(min(find_verb(tokens) or 0, len(tokens)) - 1, 0, -1):
        value, label = tokens[index].value, tokens[index - 1]
        if not (value and value.kind in ("amount", "version") and value.forms and label.is_content):
            continue
        if not (label.word.ending or label.lower in LABELS or (label.kind == "name" and as_year(value))):
            name = Token("name", f"{label.text} {tokens[index].text}", is_sure=True)
            tokens = [*tokens[: index - 1], name, *tokens[index + 1 :]]
    return tokens


def _with_years(tokens: list[Token]) -> list[Token]:
    """In prose, a bare number that could be a year is one, unless it counts or labels something."""
    found = list(tokens)
    for index, token in enumerate(tokens):
        if token.value and (year := as_year(token.value)):
            before = tokens[index - 1] if index else None
            after = tokens[index + 1] if index + 1 < len(tokens) else None
            counts = after is not None and after.kind == "word" and after.word.ending == "s"
            is_label = before is not None and before.is_content and before.lower not in _BEFORE_YEARS
            is_label = is_label and before is not None and before.word.ending != "past"
            is_label = is_label and not (after and after.kind == "word" and not after.word.ending)
            if not counts and not is_label:
                found[index] = token._replace(value=year)
    return found
