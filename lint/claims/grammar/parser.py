"""A statement's assertions. They depend on its text alone, so a line that a template repeats is read once."""

import re
from functools import lru_cache
from itertools import takewhile

from indexer.language import (
    CURRENCIES,
    NUMBERS,
    PERIODS,
    find_values,
    is_negation,
    split_words,
    unit_of,
)
from lint.claims import lexicon
from lint.claims.grammar.clauses import ParsedClause, clauses_of, field_clauses, find_verb, is_hedged
from lint.claims.grammar.measures import measures_in
from lint.claims.grammar.parts import WHEN, Assertion, Parts
from lint.claims.grammar.phrases import is_over
from lint.claims.grammar.predicates import NO, YES, predicates_in
from lint.claims.grammar.roles import names_in
from lint.claims.grammar.tokens import Token, tokens_of
from lint.claims.statements import unmarked
from lint.claims.vocabulary import word_of

_KEPT = 2_000
_MOST_VALUES = 8  # a clause with more is a row of data
# Past these lengths, in words, only a cue makes a text worth parsing. Most prose has none.
_SHORT_SENTENCE, _SHORT_VALUE = 13, 4
_LONGEST_VALUE = 8  # a field with more is a description, or a sentence
_UNIT_IN_KEY = re.compile(r"(.*?\w)(?: in)? \(?([^\s()]+)\)?")
_QUESTION_KEYS = {"when": "date", "where": "location", "how long": "duration", "how much": "price"}
_ROLE_PHRASE = re.compile(
    r"\b(?:works? (?:at|for|as)|lives? (?:in|at)|reports to|belongs to"
    r"|(?:held|kept|stored) (?:in|at)|run by|(?<=['’])s(?: \w+){1,3} is|is (?!I\b)[A-Z]\w*)\b"
)
_VALUES = frozenset().union(NUMBERS, PERIODS, ("hour", "week", "month", "year"))
_VALUE_PARTS = frozenset(phrase[-1] for phrase, idea in lexicon.PHRASES.items() if idea in lexicon.STATES)
_CUES = frozenset().union(lexicon.STATES, lexicon.CHOICES, lexicon.OPPOSITES)


@lru_cache(maxsize=64)
def _words_of(text: str) -> list[str]:
    """The 's of "Ann's" is a word, and "isn't" is one."""
    return split_words(re.sub(r"['’](?!t\b)", " ", unmarked(text)), joined_by="'’", whole_runs=True)


@lru_cache(maxsize=_KEPT)
def sentence_assertions(text: str) -> list[Assertion]:
    if text.rstrip("\"”') ").endswith(("?", "？", ":")):
        return []
    clauses = clauses_of(tokens_of(text))
    return [found for clause in clauses for found in _assertions_of(clause)]


@lru_cache(maxsize=_KEPT)
def field_assertions(key: str, text: str, is_property: bool) -> list[Assertion] | None:
    """None if the value is a sentence of its own."""
    key, text = _spelled_out(key, text)
    words = _words_of(text)
    if "?" in text or text.count(" ") >= (_LONGEST_VALUE if any(map(_is_cue, words)) else _SHORT_VALUE):
        is_sentence = not (
            is_property or lexicon.AUXILIARIES.isdisjoint(words) or is_hedged(title_tokens(key))
        )
        return None if is_sentence else []
    keys = title_tokens(key)
    if is_hedged(keys) or (len(keys) > 1 and keys[-1].lower in lexicon.REPORTING):
        return []
    is_short = text.count(" ") < 2 and text.lower() not in YES | NO and not text.startswith("http")
    if len(keys) == 1 and keys[0].word.among(lexicon.MANY) and is_short and not any(map(_is_cue, words)):
        return []
    tokens = tokens_of(text)
    if is_property and " " not in text and "-" in text and len(tokens) > 1:
        tokens = [Token("name", text, is_sure=True)]  # an identifier, whatever its parts mean
    verb = find_verb(tokens) if len(tokens) > 2 and not is_property else None
    if verb is not None and not any(token.value for token in tokens[: verb + 1]):
        return None
    if any(token.lower in lexicon.COPULAS for token in keys[1:]):
        return sentence_assertions(f"{key}: {text}")
    return [found for clause in field_clauses(keys, tokens) for found in _assertions_of(clause)]


def _assertions_of(clause: ParsedClause) -> list[Assertion]:
    """For each value in the clause, the attribute that has that value."""
    if sum(token.kind == "value" for token in clause.tokens) > _MOST_VALUES or is_over(clause):
        return []
    parts = Parts(clause)
    if parts.verb and parts.rest and parts.rest[0].preposition == "that":
        return []  # what someone checks, boasts or fears
    found = [] if clause.is_listed else [*measures_in(parts), *names_in(parts)]
    if clause.has({"will", "shall"}):  # a plan, unless it only says when
        return [one for one in found if one.value.kind in WHEN and not parts.verb_is(lexicon.CHANGES)]
    if all(value.kind in ("date", "weekday") for value in parts.values):
        found += predicates_in(parts)
    return found


@lru_cache(maxsize=_KEPT)
def is_worth_parsing(text: str) -> bool:
    """With no value and no role in it, a sentence only says that something holds, and must be very short."""
    words = _words_of(text)
    if any(map(_is_value, words)) or _ROLE_PHRASE.search(text):
        return len(words) > 1
    return 1 < len(words) <= _SHORT_SENTENCE and any(_is_cue(word) or _may_be_finite(word) for word in words)


def _spelled_out(key: str, text: str) -> tuple[str, str]:
    """`Weight (kg): 4` is a weight of 4 kg, and `When` is a date."""
    key = re.sub(r"(?<=\w) free$", "-free", key.replace("_", " "))
    if re.fullmatch(r"\d+m", text) and word_of(key.lower().rpartition(" ")[2]).among(lexicon.TIMED):
        return key, f"{text[:-1]} minutes"
    if text.replace(".", "").replace(",", "").isdecimal():
        if key.lower() == "age":
            return key, f"{text} years"
        noun = key.partition(" per ")[0]
        if unit_of(noun) and noun.endswith("s") and len(noun) > 3:  # "Calories", "Nights"
            return key, f"{text} {noun}"
        name, unit = match.groups() if (match := _UNIT_IN_KEY.fullmatch(key)) else ("", "")
        is_plain = "(" in key or (
            len(unit) > 1 and unit.lower() not in ("day", "week", "month", "year", "min")
        )
        if unit.lower() in CURRENCIES or (unit_of(unit) and is_plain):
            return name, f"{text} {unit}"
    return _QUESTION_KEYS.get(key.lower(), key), text


def subject_of(text: str) -> list[Token]:
    """A sentence's first subject, which a later "it" may mean."""
    tokens = tokens_of(text)
    hedged = list(takewhile(lambda token: not is_hedged([token]), tokens))
    return next((clause.subject for clause in clauses_of(tokens)), hedged[: find_verb(hedged)])


@lru_cache(maxsize=_KEPT)
def title_tokens(text: str) -> list[Token]:
    return tokens_of(text, is_title=True)


@lru_cache(maxsize=_KEPT)
def day_in(text: str) -> str:
    """The day that a title names, if any."""
    dates = (value.forms[0] for _, _, value in find_values(unmarked(text)) if value.kind == "date")
    return next((date for date in dates if not date.endswith("?")), "")


@lru_cache(maxsize=100_000)
def is_value_word(text: str) -> bool:
    """Whether a word may be or open a value that is no name."""
    lower = text.lower()
    is_listed = lower in lexicon.STATES or lower in lexicon.CHOICES
    return is_listed or lower in _VALUE_PARTS or unit_of(lower) is not None or _is_value(text)


@lru_cache(maxsize=100_000)
def _is_value(text: str) -> bool:
    return text.lower() in _VALUES or any(map(str.isdecimal, text)) or any(find_values(text))


@lru_cache(maxsize=100_000)
def _is_cue(text: str) -> bool:
    """Whether a word may bring a value, a denial, a status or a role."""
    concept = word_of(text.lower()).concept
    is_role = concept in lexicon.SINGLE and concept != "language"
    return is_role or text.lower() in _CUES or is_negation(text) or _is_value(text)


@lru_cache(maxsize=100_000)
def _may_be_finite(text: str) -> bool:
    word = word_of(text.lower())
    is_inflected = word.ending == "past" or (word.ending == "s" and (word.is_verb or not word.is_common))
    return is_inflected or text in lexicon.AUXILIARIES or text.lower() in ("i", "we", "open")
