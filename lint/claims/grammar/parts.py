"""One clause, prepared so that an assertion can be made of each of its values."""

from collections.abc import Iterable
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from indexer.language import PERIODS, Value
from lint.claims import lexicon
from lint.claims.grammar.clauses import ParsedClause
from lint.claims.grammar.phrases import (
    Mention,
    Phrase,
    mentions_in,
    phrases_of,
    scope_of,
    settle_numbers,
    tense_of,
)
from lint.claims.grammar.tokens import Token
from lint.claims.model import Attribute, Tense, Words
from lint.claims.vocabulary import CATEGORY_CONCEPTS

_DENYING = lexicon.NEGATIONS - lexicon.PREPOSITIONS  # "without" only starts a phrase
WHEN = ("date", "time", "weekday")
# These narrow what is said: a price "for children" is not the price.
_NARROWING = frozenset({"for", "without", "from", "during", "than", "between", "that"})


class Assertion(NamedTuple):
    value: Value
    attribute: Attribute
    mentions: tuple[Mention, ...]
    negated: bool
    tense: Tense
    scope: Words
    pronoun: str  # the subject, if it is one


def concepts_of(tokens: Iterable[Token]) -> Words:
    return frozenset(
        concept
        for token in tokens
        if token.lower not in lexicon.SCOPES and token.lower not in PERIODS
        for concept in token.concepts
    )


def billing_periods(value: Value, tokens: list[Token]) -> set[str]:
    """The condition of a rate such as "$9 a month, billed annually"."""
    periods = {PERIODS[token.lower] for token in tokens if token.lower in PERIODS} if value.per else set()
    return {f"condition:{period}" for period in periods - {value.per}}


def tokens_in(phrases: Iterable[Phrase]) -> list[Token]:
    return [token for phrase in phrases for token in phrase.tokens]


class Parts:
    def __init__(self, clause: ParsedClause) -> None:
        settle_numbers(clause)
        self.clause = clause
        self.verb = clause.main_verb
        self.action = self.verb.word.concept if self.verb else ""
        self.subject = phrases_of(clause.subject)
        self.rest = phrases_of(clause.rest)
        self.front = phrases_of(clause.front)
        self.values = [value for phrase in self.rest for value in phrase.values]
        self.negated = clause.has(lexicon.NEGATIONS) or any(
            part[0].lower in _DENYING for part in (clause.subject, clause.rest) if part
        )
        self.pronoun = next(
            (token.lower for token in clause.subject[:1] if token.lower in lexicon.PRONOUNS), ""
        )

    def verb_is(self, words: Words | set[str]) -> bool:
        return self.verb is not None and not words.isdisjoint(self.verb.word.lemmas)

    @property
    def object(self) -> Phrase | None:
        return self.rest[0] if self.rest and not self.rest[0].preposition else None

    @property
    def is_indefinite(self) -> bool:
        """Here "a video hosted by Ann" leaves room for another."""
        subject = self.clause.subject
        is_title = len(subject) == 2 and subject[1].text.count(" ") > 1  # "A Map of Small Rivers"
        return bool(subject) and subject[0].lower in ("a", "an", "another") and not is_title

    def besides(self, phrase: Phrase) -> list[Phrase]:
        return [other for other in self.rest if other is not phrase]

    @cached_property
    def _mentions(self) -> list[Mention]:
        return mentions_in(self.clause)

    def assertion(
        self,
        value: Value,
        core: Iterable[Token],
        others: Iterable[Phrase] = (),
        *,
        loose: Iterable[Token] | None = None,
        implied: Iterable[str] = (),
        also: Iterable[str] = (),
    ) -> Assertion:
        """`core` names the attribute outright, `also` is understood, and `implied` goes without saying.

        `others` are the remaining phrases. `loose` may be paraphrased; by default it is the verb.
        """
        named, details = list(core), set[str]()
        strict = [token for token in named if token.is_sure] + self._other_subject()
        loose = [self.verb] if loose is None and self.verb else list(loose or ())
        for phrase in (*self.front, *others):
            if phrase.values or (value.kind in WHEN and phrase.preposition in ("by", "with")):
                continue
            if _narrows(phrase, value) or any(phrase is part for part in self.front):
                strict += phrase.tokens
                named += phrase.tokens
            else:
                details.update(f"{phrase.preposition} {concept}" for concept in concepts_of(phrase.tokens))
        label = " ".join(
            token.text for token in (*named, *loose) if token.kind == "word" and token.word.concept
        )
        nouns = concepts_of(named).union(also).difference(implied)
        verbs = concepts_of(loose).difference(implied)
        attribute = Attribute(
            nouns,
            nouns
            & (
                concepts_of(strict) - CATEGORY_CONCEPTS
                | concepts_of((*self._possessed(), *self.clause.front))
            ),
            verbs,
            frozenset(details),
            label.lower(),
        )
        tense = tense_of(self.clause)
        if value.kind in WHEN and self.action in lexicon.ONCE:
            tense = "event"
        mentions = tuple(m for m in self._mentions if m.text != value.text or value.kind == "truth")
        return Assertion(
            value,
            attribute,
            mentions,
            self.negated,
            tense,
            self._scope(value),
            self.pronoun,
        )

    def _other_subject(self) -> list[Token]:
        """The words before the verb, where they open with a circumstance or the named thing is the object."""
        is_object = self.object is not None and any(token.target for token in self.object.tokens)
        opens = bool(self.subject) and bool(self.subject[0].preposition)
        return self.clause.subject if is_object or opens else []

    def _possessed(self) -> list[Token]:
        return list(dropwhile(lambda token: token.lower != "'s", self.clause.subject))

    def _scope(self, value: Value) -> Words:
        """A date, a day or a version beside another value says when that holds."""
        scope = set(scope_of(self.clause))
        scope |= billing_periods(value, self.clause.tokens)
        if tense_of(self.clause) == "event" and (
            value.kind in ("name", "state", "truth") or self.action in lexicon.ONCE
        ):
            return frozenset(name for name in scope if not name.startswith("season:"))
        for phrase in (*self.front, *self.subject, *self.rest):
            is_predicate = any(phrase is other for other in self.rest)
            for other in phrase.values:
                if other.text == value.text or phrase.preposition == "since":
                    continue
                if other.kind == "date" and not (
                    value.kind in WHEN and is_predicate and other.forms[0][-1] != "?"
                ):
                    scope.add(f"year:{other.forms[0].removesuffix('-?-?')}")
                elif other.kind == "weekday" and value.kind != "date":
                    scope.update(f"day:{day}" for day in other.forms)
                elif other.kind == "version" or (
                    other.kind == "amount" and _is_condition(phrase, other, is_predicate)
                ):
                    scope.add(f"condition:{other.text.lower()}")
        return frozenset(scope)


def _narrows(phrase: Phrase, value: Value) -> bool:
    """As do "with a voucher" for a price, and "in Spain" for a count."""
    if value.kind == "amount" and phrase.preposition == "in":
        return any(token.text.lower() in lexicon.TERRITORIES for token in phrase.tokens)
    return phrase.preposition in _NARROWING or (phrase.preposition == "with" and value.family == "money")


def _is_condition(phrase: Phrase, amount: Value, is_predicate: bool) -> bool:
    """As in "£9 for 2 people", "half a batch needs 100 g"."""
    return amount.low != amount.scale and (
        not is_predicate or (phrase.preposition == "for" and amount.unit != "duration")
    )
