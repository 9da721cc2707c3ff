"""A clause as phrases: who it names, when and where it holds, and what each preposition introduces."""

from typing import NamedTuple

from indexer.language import Value, unit_of
from lint.claims import lexicon
from lint.claims.grammar.clauses import ParsedClause
from lint.claims.grammar.tokens import Token
from lint.claims.model import Tense, Words
from lint.claims.vocabulary import scopes_named, words_in

_BEFORE_YEARS = frozenset(
    {"in", "since", "until", "till", "from", "by", "during", "to", "year", "before", "after"}
)
_DATED = lexicon.ONCE | {"year"}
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
    """A link that the clause may be about."""

    text: str
    target: str
    is_subject: bool  # it stands before the verb, or in the key
    is_object: bool  # it follows the verb with no preposition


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
    return [phrase for phrase in found if phrase.tokens and not _is_filler(phrase)]


def _is_filler(phrase: Phrase) -> bool:
    """The "entirely" of "funded entirely by the trust" is no object."""
    return not phrase.preposition and all(token.lower in lexicon.FILLERS for token in phrase.tokens)


def settle_numbers(clause: ParsedClause) -> None:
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
        elif is_bare and token.value and subject and (year := token.value.as_year()):
            token = token._replace(value=year)
        subject.append(token)
    clause.subject = subject


def _with_years(tokens: list[Token], *, is_dated: bool) -> list[Token]:
    found = list(tokens)
    for index, token in enumerate(tokens):
        if token.value and (year := token.value.as_year()):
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


def mentions_in(clause: ParsedClause) -> list[Mention]:
    """A field's value, and what follows a verb whose subject is left out, speak of the page they are on."""
    verb = clause.main_verb
    is_command = verb is not None and not verb.word.ending
    is_heading = not clause.verb and any(token.target for token in clause.rest[:2])  # "[[Kiln]] £9"
    is_open = not clause.is_field and (bool(clause.subject) or is_command or is_heading)
    return [
        Mention(
            token.text, token.target, part is clause.subject, part is clause.rest and not phrase.preposition
        )
        for part in (clause.subject, clause.front, clause.rest if is_open else [])
        for phrase in phrases_of(part)
        if part is clause.subject or phrase.preposition not in ("by", "with")
        for token in phrase.tokens
        if token.target
    ]


def scope_of(clause: ParsedClause) -> Words:
    words = [token.lower for token in clause.tokens if token.lower in lexicon.SCOPES]
    places = (phrase for phrase in phrases_of(clause.rest) if phrase.preposition in ("in", "on", "for"))
    words += [
        word for p in places for t in p.tokens if t.is_sure and not t.target for word in words_in(t.text)
    ]
    return scopes_named(words + ["usa" for token in clause.tokens if token.text == "US"])


def is_over(clause: ParsedClause) -> bool:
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


def tense_of(clause: ParsedClause) -> Tense:
    verb = clause.main_verb
    is_past = clause.has({"was", "were", "had", "did"})
    if verb and not clause.has(lexicon.AUXILIARIES):
        first = clause.rest[0] if clause.rest and " " not in verb.text else verb
        has_object = first.kind == "name" or first.lower == "the"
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
