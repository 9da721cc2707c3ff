"""Assertions of one name, code or choice: who owns a thing, where it is, what it runs on."""

import re
from collections.abc import Iterator

from indexer.language import Value
from lint.claims import lexicon
from lint.claims.grammar.parts import Assertion, Parts, concepts_of, tokens_in
from lint.claims.grammar.phrases import Phrase, phrases_of
from lint.claims.grammar.predicates import NO, YES, denied_by
from lint.claims.grammar.tokens import Token
from lint.claims.vocabulary import concepts, word_of, words_in

_NO_VALUE = YES | NO | lexicon.NO_VALUES
_MANY = lexicon.MANY - {"default"}
_LICENCE_VERSION = re.compile(r"[-v]\d(?:\.\d)?(?:-\w+)*$")
_PLACED = ("location", "birth", "death")
_LONGEST_NAME = 4  # tokens of a field's value; more is a description


def names_in(parts: Parts) -> Iterator[Assertion]:
    subject = tokens_in(parts.subject)
    for phrase in parts.rest:
        yield from _choices_and_codes(parts, subject, phrase)
    if parts.clause.is_field:
        yield from _field_text(parts, subject)
    elif parts.rest and parts.clause.verb and not parts.is_indefinite:
        for phrase in parts.rest[:3]:
            yield from _name_after_verb(parts, subject, phrase)
        yield from _name_before_verb(parts)
        yield from _as_a_field(parts, subject)


def _choices_and_codes(parts: Parts, subject: list[Token], phrase: Phrase) -> Iterator[Assertion]:
    for index, token in enumerate(phrase.tokens):
        choice = lexicon.CHOICES.get(_LICENCE_VERSION.sub("", token.text.lower()))
        if choice and _is_choice(parts, phrase, token, choice[0]):
            value = Value("state", token.text, choice[0], (choice[1],))
            implied = concepts((*choice[0].split("-"), "prefer", "indentation", "backend", "store", "data"))
            beside = [t for t in phrase.tokens if t is not token and t.lower not in lexicon.SHADES]
            yield parts.assertion(value, [*subject, *beside], parts.besides(phrase), implied=implied)
        elif (
            index
            and token is phrase.tokens[-1]
            and is_code(token)
            and concepts_of(phrase.tokens[:index][-2:])
        ):
            yield parts.assertion(
                name_value([token]), [*subject, *phrase.tokens[:index]], parts.besides(phrase)
            )


def _is_choice(parts: Parts, phrase: Phrase, token: Token, family: str) -> bool:
    if parts.verb_is(lexicon.MANY - {"use"}):
        return False
    if family in ("priority", "licence", "difficulty"):  # their words have other meanings too
        return concepts([family]) <= concepts_of(parts.clause.tokens)
    if family in ("colour", "indent", "fuel"):
        *before, last = (other for other in phrase.tokens if other.is_content)
        return last is token and all(other.lower in lexicon.SHADES for other in before)
    return True


def is_code(token: Token) -> bool:
    return (
        token.kind == "name"
        and " " not in token.text
        and any(map(str.isdigit, token.text))
        and not token.target
    )


def name_value(tokens: list[Token], *, is_open: bool = False) -> Value:
    """Until the claim is made, `unit` holds a link's target."""
    text = " ".join(token.text for token in tokens)
    if len(tokens) == 1 and is_code(tokens[0]):
        return Value("code", text, forms=(text.lower(),))
    words = (lexicon.CHOICES[word][1] if word in lexicon.CHOICES else word for word in words_in(text))
    stems = [word_of(lexicon.NICKNAMES.get(word, word)).stem for word in words if word not in lexicon.TITLES]
    return Value("name", text, tokens[0].target, tuple(stems) or (text,), is_open=is_open)


def _field_text(parts: Parts, key: list[Token]) -> Iterator[Assertion]:
    tokens, words = (
        parts.clause.rest,
        [word_of(t.text.lower()) for t in key if t.is_content and not t.is_sure],
    )
    if (
        not words
        or parts.clause.front
        or not all(t.is_content or t.lower in ("the", "a", "an", "of") for t in tokens)
    ):
        return
    is_many = words[-1].concept not in lexicon.SINGLE and (
        words[-1].ending == "s" or (len(words) == 1 and words[0].among(_MANY))
    )
    is_wordy = len(tokens) > (_LONGEST_NAME if all(token.kind != "word" for token in tokens) else 2)
    first = tokens[0].text.lower()
    if not (is_many or is_wordy or first in _NO_VALUE or first in lexicon.STATES or denied_by(tokens[0])):
        yield parts.assertion(name_value(tokens), key)


def _name_after_verb(parts: Parts, subject: list[Token], phrase: Phrase) -> Iterator[Assertion]:
    """As in "… is owned by Ann", "… lives in Leeds", "its treasurer is Ann"."""
    content = [token for token in phrase.tokens if token.is_content]
    is_first = phrase is parts.rest[0]
    role = _role(parts, phrase)
    if not content or len(content) > 2 or any(token.lower == "'s" for token in phrase.tokens):
        return
    if content[0].kind != "name":  # "is at the library", "is run by the data team", "the colour is teal"
        is_described = (
            phrase.preposition in ("at", "by") and phrase.tokens[0].lower == "the"
        ) or role == "role"
        is_stated = (
            is_first
            and not parts.verb
            and not phrase.preposition
            and _head(parts.clause.subject) in lexicon.SINGLE
        )
        if phrase.values or not ((role and is_described) or (is_stated and len(content) == 1)):
            return
    value, others = name_value(content if content[0].kind == "word" else content[:1]), parts.besides(phrase)
    if role and parts.object and not is_first and parts.pronoun:  # "we keep the backups in Dublin"
        yield parts.assertion(value, parts.object.tokens, others[1:], loose=(), also=[role])
    elif role:
        others += [Phrase("in", content[1:])] if content[0].kind == "name" else []  # "the Willow room"
        yield parts.assertion(value, subject, others, loose=(), also=[role])
    elif is_first and not parts.action and len(content) == 2 and content[1].lower in lexicon.GROUPINGS:
        yield parts.assertion(value, [*subject, content[1]], others)
    elif parts.verb is None and is_first and not phrase.preposition:
        if parts.clause.has(lexicon.COPULAS) and _has_one_value(parts.clause.subject):
            yield parts.assertion(value, subject, others)
    elif (
        parts.object
        and phrase.preposition in ("in", "at", "as")
        and _head(parts.object.tokens) in lexicon.SINGLE
    ):
        # "has its base in Leeds"
        yield parts.assertion(value, [*subject, *parts.object.tokens], others[1:], loose=())
    elif is_first and others and others[0].preposition == "as" and _has_one_value(others[0].tokens):
        # "uses Stripe as its gateway"
        yield parts.assertion(value, [*subject, *others[0].tokens], others[1:])


def _as_a_field(parts: Parts, subject: list[Token]) -> Iterator[Assertion]:
    """A sentence that may restate a field: "its breed is spaniel", "it is mentored by Ann"."""
    phrase = parts.rest[0]
    content = [token for token in phrase.tokens if token.is_content]
    if not 0 < len(content) <= 2 or phrase.values or parts.negated or denied_by(content[-1]):
        return
    value = name_value(content, is_open=True)
    is_bare = not (phrase.preposition or phrase.tokens[0].lower in lexicon.DETERMINERS or parts.rest[1:])
    if parts.verb and parts.action:
        is_named = content[0].kind == "name" and phrase.preposition in ("by", "with", "at")
        if is_named or (_points_forward(parts.verb) and parts.action in lexicon.SINGLE):
            yield parts.assertion(value, [*subject, parts.verb], parts.rest[1:], loose=())
        if is_named and phrase.preposition == "by" and parts.verb.lower.endswith("ed"):
            doer = concepts([f"{parts.verb.lower[:-1]}r"])  # what is funded by someone has a funder
            yield parts.assertion(value, subject, parts.rest[1:], loose=(), also=doer)
    elif is_bare and parts.clause.has(lexicon.COPULAS) and _head(parts.clause.subject):
        yield parts.assertion(value, subject)


def _role(parts: Parts, phrase: Phrase) -> str:
    """The attribute that the verb and the preposition give the name after them."""
    is_first, action = phrase is parts.rest[0], parts.action
    if phrase.preposition in ("in", "at"):
        stays = (
            parts.clause.has(lexicon.COPULAS) and not parts.clause.is_conditional
            if parts.verb is None
            else parts.verb_is({"hold", "happen", "host"})
        )
        is_put = (
            parts.pronoun in ("i", "we")
            and parts.object is not None
            and parts.verb_is({"keep", "store", "host"})
        )
        if (
            action in _PLACED
            or is_put
            or (stays and (is_first or parts.verb) and parts.pronoun not in ("i", "we", "you"))
        ):
            return action if action in _PLACED else "location"
    if action in lexicon.SINGLE and parts.verb:
        follows_verb = is_first and (
            _points_forward(parts.verb) if not phrase.preposition else action == "licence"
        )
        return action if phrase.preposition == "by" or follows_verb else ""
    return ""


def _points_forward(verb: Token) -> bool:
    """Here "reports to" and "lives in" took their preposition with them."""
    return " " in verb.text and verb.text.lower().split()[-1] not in ("up", "charge")


def _head_token(tokens: list[Token]) -> Token | None:
    """The "manager" of "the site manager of X" and of "X's manager"."""
    words = tokens_in([phrase for phrase in phrases_of(tokens) if not phrase.preposition][:1])
    words = words[: next((index for index, token in enumerate(words) if token.lower == "of"), len(words))]
    if len(words) > 1 and not words[-1].word.concept and words[-2].kind == "word":
        words = words[:-1]
    return words[-1] if words and words[-1].kind == "word" and words[-1].word.ending != "s" else None


def _head(tokens: list[Token]) -> str:
    return head.word.concept if (head := _head_token(tokens)) else ""


def _has_one_value(tokens: list[Token]) -> bool:
    """Here "the manager of X" has one; "a member of X" has many."""
    head = _head_token(tokens)
    if head is None or not head.word.concept or tokens[0].lower in ("a", "an", "another"):
        return False
    return head.word.concept in lexicon.SINGLE or not head.word.among(lexicon.MANY - {"contact"})


def _name_before_verb(parts: Parts) -> Iterator[Assertion]:
    """As in "Ann owns …", "Ann is the treasurer of …"."""
    clause = parts.clause
    if len(clause.subject) != 1 or clause.subject[0].kind != "name" or parts.object is None:
        return
    value, objects = name_value(clause.subject), parts.object.tokens
    if parts.verb is None and clause.has(lexicon.COPULAS):
        is_definite = objects[0].lower in ("the", "our", "my") or any(
            token.lower == "'s" for token in objects
        )
        if objects[0].word.concept == "lead" or (
            _has_one_value(objects) and (is_definite or _head(objects) in lexicon.SINGLE)
        ):
            yield parts.assertion(
                value, tokens_in(phrase for phrase in parts.rest[:2] if not phrase.values), parts.rest[2:]
            )
    elif parts.verb and not _points_forward(parts.verb):
        role = "lead" if parts.verb_is({"run"}) and " " in value.text else parts.action
        if role in lexicon.AGENT_VERBS:
            yield parts.assertion(value, objects, parts.rest[1:], loose=(), also=[role])
