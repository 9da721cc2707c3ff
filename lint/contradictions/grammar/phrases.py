"""A clause as phrases: who it names, when and where it holds, and what each preposition introduces."""

from typing import NamedTuple

from lint.contradictions.english import lexicon
from lint.contradictions.english.vocabulary import scopes_named, words_in
from lint.contradictions.grammar.clauses import Clause
from lint.contradictions.grammar.tokens import Token
from lint.contradictions.model import Tense, Value, Words
from lint.contradictions.values.finding import as_year
from lint.contradictions.values.units import PERIODS, unit_of

_BEFORE_YEARS = frozenset(
    {"in", "since", "until", "till", "from", "by", "during", "to", "year", "before", "after"}
)
_DATED = frozenset(
    {"found", "birth", "death", "build", "launch", "year", "start", "end", "join", "open", "buy"}
)
_OPENERS = lexicon.PREPOSITIONS - {"of"} | {"since", "that"}
_EARLIER = frozenset({"last", "until", "before"})


class Phrase(NamedTuple):
    """The tokens after one preposition, or after none."""

    preposition: str
    tokens: list[Token]

    @property
    def values(self) -> list[Value]:
        return [token.value for token in self.tokens if token.value]


class Mention(NamedTuple):
    """Something that the clause may be about."""

    text: str
    target: str  # a link's
    is_name: bool  # else the first word of a noun phrase
    is_sure: bool
    tail: tuple[str, ...]  # the words that follow it in its noun phrase
    is_subject: bool = False  # it stands before the verb
    is_object: bool = False  # it follows the verb with no preposition
    is_personal: bool = False  # "my" or "our" stands before it
    in_key: bool = False  # a key names an attribute of its note, seldom a thing of its own


def phrases_of(tokens: list[Token]) -> list[Phrase]:
    """The word "of" starts no phrase, since "16 g of salt" and "a budget of $5" are each one thing."""
    if not tokens:
        return []
    found = [Phrase("", [])]
    for index, token in enumerate(tokens):
        if token.lower in _OPENERS:
            if token.lower != "per" or not (index + 1 < len(tokens) and unit_of(tokens[index + 1].lower)):
                found.append(Phrase(token.lower, []))
        elif token.value and found[-1].values:
            found.append(Phrase("", [token]))
        elif not (index and tokens[index - 1].lower in ("per", "/") and unit_of(token.lower)):
            found[-1].tokens.append(token)
    return [phrase for phrase in found if phrase.tokens]


def settle_numbers(clause: Clause) -> None:
    """Tell years, and the numbers that are part of a name ("Invoice 2291"), from amounts."""
    is_dated = clause.is_field and any(token.word.concept in _DATED for token in clause.subject)
    is_dated |= clause.main_verb is not None and clause.main_verb.word.concept in _DATED
    clause.front = _with_years(clause.front, is_dated=True)
    clause.rest = _with_years(clause.rest, is_dated=is_dated)
    subject: list[Token] = []
    for token in _with_years(clause.subject, is_dated=False):
        is_bare = (
            token.value is not None and token.value.kind in ("amount", "version") and bool(token.value.forms)
        )
        if is_bare and subject and subject[-1].is_content:
            name = subject.pop()
            token = Token(
                "name", f"{name.text} {token.text}", is_sure=name.kind == "name" or name.text[0].isupper()
            )
        elif is_bare and token.value and subject and (year := as_year(token.value)):
            token = token._replace(value=year)
        subject.append(token)
    clause.subject = subject


def _with_years(tokens: list[Token], *, is_dated: bool) -> list[Token]:
    found = list(tokens)
    for index, token in enumerate(tokens):
        if token.value and (year := as_year(token.value)):
            before = tokens[index - 1] if index else None
            counts = index + 1 < len(tokens) and tokens[index + 1].word.ending == "s"
            is_year = (
                before.lower in _BEFORE_YEARS - {"to"} or (is_dated and not before.is_content)
                if before
                else is_dated
            )
            if is_year and not counts:
                found[index] = token._replace(value=year)
    return found


def mentions_in(clause: Clause) -> list[Mention]:
    return [
        mention._replace(
            is_subject=part is clause.subject,
            is_object=part is clause.rest
            and not phrase.preposition
            and any(t.is_content for t in clause.subject),
            in_key=clause.is_field,
        )
        for part in (clause.subject, clause.front, clause.rest)
        for phrase in phrases_of(part)
        if phrase.preposition != "by" or not any(token.value for token in clause.rest)
        for mention in mentions_among(phrase.tokens)
    ]


def mentions_among(tokens: list[Token]) -> list[Mention]:
    found = []
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else None
        opens = before is None or not (_is_noun(before) or before.value or before.lower == "'s")
        if token.kind == "name" or (opens and _is_noun(token)):
            tail = []
            for following in tokens[index + 1 : index + 5]:
                if (
                    following.kind != "word"
                    and following.lower != "'s"
                    and (following.kind != "name" or following.target)
                ):
                    break
                tail += [following.text] if following.is_content else []
            is_personal = before is not None and before.lower in ("my", "our")
            mention = Mention(token.text, token.target, token.kind == "name", token.is_sure, tuple(tail))
            if token.kind == "name" or not (before and before.lower in ("his", "her", "its", "their")):
                found.append(mention._replace(is_personal=is_personal))
    return found


def _is_noun(token: Token) -> bool:
    return token.is_content and token.lower not in PERIODS


def scope_of(clause: Clause) -> Words:
    words = [token.lower for token in clause.tokens if token.lower in lexicon.SCOPES]
    places = (phrase for phrase in phrases_of(clause.rest) if phrase.preposition in ("in", "on", "for"))
    words += [
        word for p in places for t in p.tokens if t.is_sure and not t.target for word in words_in(t.text)
    ]
    return scopes_named(words + ["usa" for token in clause.tokens if token.text == "US"])


def is_over(clause: Clause) -> bool:
    """Whether the clause says outright that it no longer holds."""
    if any(token.lower in lexicon.FORMERLY for token in clause.tokens):
        return True
    opening = clause.front or clause.subject
    if opening and opening[0].lower in _EARLIER - {"last"}:
        return True
    is_past = tense_of(clause) == "past"
    return any(token.lower == "old" for token in clause.subject[:2]) or (
        is_past and any(token.lower in _EARLIER for token in clause.rest)
    )


def tense_of(clause: Clause) -> Tense:
    verb = clause.main_verb
    is_past = clause.has({"was", "were", "had", "did"})
    if verb and not clause.has(lexicon.AUXILIARIES):
        has_object = bool(clause.rest) and (clause.rest[0].kind == "name" or clause.rest[0].lower == "the")
        is_past = verb.word.ending == "past" and (bool(clause.subject) or has_object)
        is_past |= verb.lower == "cost" and bool(clause.subject) and clause.subject[-1].word.ending != "s"
    if not is_past:
        return "present"
    is_state = (
        verb is None
        or verb.lower == "went"
        or verb.word.concept in lexicon.STATIVE
        or verb.word.among(lexicon.STATIVE)
    )
    return "past" if is_state or clause.has({"did"}) else "event"
