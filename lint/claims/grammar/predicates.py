"""Assertions with no value but the predicate itself: a status, or something that holds or does not."""

from indexer.language import Value
from lint.claims import lexicon
from lint.claims.grammar.parts import Assertion, Parts, concepts_of, tokens_in
from lint.claims.grammar.phrases import Phrase, phrases_of
from lint.claims.grammar.tokens import Token
from lint.claims.vocabulary import concepts

YES, NO = frozenset({"yes", "true", "on", "y"}), frozenset({"no", "false", "none", "n"})
_POLAR = frozenset().union(YES, NO, lexicon.OPPOSITES.values(), lexicon.DENIABLE, ("mandatory", "compulsory"))
_LONGEST = 6  # concepts; nobody denies a longer clause word for word


def predicates_in(parts: Parts) -> list[Assertion]:
    predicate = _predicate(parts)
    found = (predicate and _state(parts, predicate)) or _truth(parts, predicate)
    return [found] if found else []


def denied_by(token: Token) -> str:
    """The word that this one denies: "paid" for "unpaid"."""
    for lemma in token.word.lemmas:
        if lemma in lexicon.OPPOSITES:
            return lexicon.OPPOSITES[lemma]
    if token.lower.startswith("non-"):
        return token.lower[4:]
    plain = (
        token.lower[2:]
        if token.lower.startswith("un") and not token.lower.startswith(("under", "uni"))
        else ""
    )
    return plain if plain in lexicon.DENIABLE or plain.endswith(("ed", "able", "ible")) else ""


def _predicate(parts: Parts) -> Token | None:
    """The word that says how the subject is: the "paid" of "is paid", "Status: paid" or "has it paid"."""
    if (
        parts.verb
        and parts.object
        and parts.verb.lower.startswith("un")
        and not parts.clause.has(lexicon.COPULAS)
    ):
        return None  # "unlinked mentions"
    if (
        parts.object
        and len(parts.object.tokens) == 1
        and (parts.clause.has(lexicon.COPULAS) or (parts.verb and parts.verb.word.ending == "past"))
        and denied_by(parts.object.tokens[0])
    ):
        return parts.object.tokens[0]
    if parts.verb and parts.action and (parts.verb.word.ending == "past" or denied_by(parts.verb)):
        return parts.verb
    if parts.object is None:
        last = parts.clause.rest[-1] if parts.clause.rest else parts.verb
        return last if last and (last.lower in ("on", "off") or last is parts.verb) else None
    words = [token for token in parts.object.tokens if token.is_content]
    return words[-1] if words and not parts.action else None


def _state(parts: Parts, predicate: Token) -> Assertion | None:
    state = lexicon.STATES.get(predicate.lower or predicate.text.lower())
    if not state or parts.clause.is_listed or not (parts.clause.subject or parts.clause.is_field):
        return None
    objects = [parts.object] if parts.object else []
    value = Value("state", predicate.text, state[0], (state[1],))
    if predicate is parts.verb and objects and not parts.clause.has(lexicon.COPULAS):
        return _state_of_object(parts, objects[0], value)
    core = [token for token in tokens_in((*parts.subject, *objects)) if token is not predicate]
    implied = concepts(["progress", "decision", "outcome"])
    return parts.assertion(value, core, parts.rest[len(objects) :], loose=(), implied=implied)


def _state_of_object(parts: Parts, thing: Phrase, state: Value) -> Assertion | None:
    """Reads "the board approved X" as "X was approved by the board", and not as the board's own state."""
    if not any(token.target for token in thing.tokens):
        return None
    found = parts.assertion(
        state, thing.tokens, [Phrase("by", parts.clause.subject), *parts.rest[1:]], loose=()
    )
    return found._replace(mentions=tuple(m._replace(is_subject=True) for m in found.mentions if m.is_object))


def _is_firm(parts: Parts, predicate: Token | None) -> bool:
    """Not a command, a description in a field, or a clause that leans on what came before."""
    clause = parts.clause
    if (
        clause.is_conditional
        or (parts.pronoun == "you" and parts.action != "require")
        or (clause.subject and clause.subject[0].lower == "some")
    ):
        return False
    if clause.is_field:
        last = clause.rest[-1]
        is_polar = last.lower in _POLAR or last.word.ending == "past" or bool(denied_by(last))
        return is_polar and len(clause.rest) <= 1 + parts.negated
    if parts.negated and any(
        token.lower in lexicon.VAGUE
        for token in (*clause.verb, *(parts.object.tokens if parts.object else ()))
    ):
        return False
    if clause.subject or (parts.negated and not clause.has({"do", "never"})):
        return True
    return (
        any(
            word and word.word.ending in ("s", "past")
            for word in (parts.verb, predicate if not parts.verb else None)
        )
        or parts.action == "open"
    )


def _truth(parts: Parts, predicate: Token | None) -> Assertion | None:
    clause = parts.clause
    if not _is_firm(parts, predicate):
        return None
    denied = denied_by(predicate) if predicate else ""
    said = [
        t
        for t in (*clause.verb, *clause.rest)
        if not (denied and t is predicate) and t.lower not in NO | {"yes", "true"}
    ]
    phrases = phrases_of(said)
    objects = concepts_of(tokens_in(phrase for phrase in phrases if not phrase.preposition)) | concepts(
        [denied] if denied != "true" else []
    )
    details = {
        f"{p.preposition} {concept}" for p in phrases if p.preposition for concept in concepts_of(p.tokens)
    }
    if (
        not (objects or details or clause.is_field)
        or not 0 < len(concepts_of(clause.subject) | objects) + len(details) <= _LONGEST
    ):
        return None
    first = clause.rest[0].lower if clause.rest else ""
    manner = (
        "switch"
        if "enabl" in objects or (first in ("on", "off") and len(clause.rest) == 1)
        else "ability"
        if "support" in objects
        else ""
    )
    is_description = parts.verb is None and first in ("a", "an") and clause.has(lexicon.COPULAS)
    text = " ".join(token.text for token in (*clause.verb, *clause.rest)).replace(" 's", "'s")
    value = Value("truth", text, manner, ("description",) if is_description and not denied else ())
    found = parts.assertion(value, tokens_in(parts.subject), loose=())
    attribute = found.attribute._replace(
        core=found.attribute.core - lexicon.PRESENCE,
        verbs=objects - lexicon.PRESENCE or objects & {"avail"},
        details=found.attribute.details | details,
    )
    says_no = parts.negated or (clause.is_field and first in NO)
    mentions = tuple(mention for mention in found.mentions if not mention.is_object)
    return found._replace(
        attribute=attribute, mentions=mentions, negated=says_no != bool(denied and first != "false")
    )
