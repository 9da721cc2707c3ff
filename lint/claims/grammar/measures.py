"""Assertions of an amount, a date, a time, a version or an address."""

from collections.abc import Iterator

from indexer.language import ANY_CURRENCY, ORDINALS, PERIODS, Value
from lint.claims import lexicon
from lint.claims.grammar.parts import WHEN, Assertion, Parts, concepts_of, tokens_in
from lint.claims.grammar.phrases import Phrase, tense_of
from lint.claims.grammar.tokens import Token
from lint.claims.vocabulary import concepts, implied_by

_UNTIL = ("until", "till", "through", "by", "before")


def measures_in(parts: Parts) -> Iterator[Assertion]:
    period = next((PERIODS[token.lower] for token in parts.clause.tokens if token.lower in PERIODS), 0.0)
    counted = [p for p in parts.subject if p.values and p.values[0].kind == "amount" and not p.preposition]
    has_rate = False
    for phrase in (*counted, *parts.rest):
        for index, token in enumerate(phrase.tokens):
            value = token.value or _rank(parts, token)
            if value is None or _is_beside_the_point(parts, phrase, value):
                continue
            if has_rate and value.text.startswith(("a ", "an ", "every")):
                continue  # the "a day" of "25 mg of it a day"
            has_rate |= bool(value.per)
            if value.kind == "amount" and not value.per and value.unit != "duration":
                value = value._replace(per=period)
            yield _measure(parts, phrase, index, value)
    adverb = next((t for t in (*parts.clause.verb, *parts.clause.rest[-1:]) if t.lower in PERIODS), None)
    if adverb and not any(value.kind == "amount" for value in parts.values):
        every = Value("amount", adverb.text, "duration", low=period, high=period, scale=period)
        core = tokens_in((*parts.subject, *parts.rest[:1]))
        yield parts.assertion(every, core, parts.rest[1:], also=["interval"])


def _rank(parts: Parts, token: Token) -> Value | None:
    """As in "the third largest", "on the 4th floor"."""
    if token.text[-2:] in ("st", "nd", "rd", "th") or token.lower in ORDINALS:
        number = token.text[:-2] if token.text[:-2].isdecimal() else str(ORDINALS.get(token.lower, ""))
        if 0 < len(number) < 6 and (
            parts.clause.has(lexicon.COPULAS) or parts.clause.is_field or parts.action == "location"
        ):
            return Value("amount", token.text, "", (number,), float(number), float(number))
    return None


def _is_beside_the_point(parts: Parts, phrase: Phrase, value: Value) -> bool:
    if parts.verb_is(lexicon.CHANGES) and phrase.preposition in ("from", "by"):
        return True
    if value.kind in WHEN:
        is_deadline = phrase.preposition == "before" and value.kind == "date" and not parts.clause.subject
        if phrase.preposition in ("before", "after", "between", "for") and not is_deadline:
            return not parts.verb_is({"schedule", "set", "book", "plan"})
        is_season = value.forms[0].endswith("?") and any(other.kind == "time" for other in parts.values)
        dates_an_amount = not parts.action and any(
            other.kind == "amount" and other.unit != "duration" for other in parts.values
        )
        return is_season or dates_an_amount or _may_recur(parts)
    if (
        value.family == "money"
        and parts.verb is None
        and parts.clause.has({"has", "have"})
        and len(phrase.tokens) == 1
    ):
        return True  # what it holds, not what it costs
    is_episode = parts.pronoun in ("i", "we") and tense_of(parts.clause) == "event"
    if parts.pronoun == "i" and parts.verb is None and parts.clause.has({"am"}) and len(parts.rest) > 1:
        return True  # how far along I am
    if is_episode and value.family != "money":
        return True
    is_some = value.text.lower() == "one" or any(token.lower == "of" for token in phrase.tokens[1:3])
    if is_some and value.family == "number" and any(phrase is part for part in parts.subject):
        return True  # "7 seats of the plan" are not all of them
    is_one_of_many = parts.verb_is({"support"}) and phrase.tokens[-1].value is value
    return is_one_of_many and value.family == "number"


def _may_recur(parts: Parts) -> bool:
    """Here "ran on Monday" and "has a meeting on the 4th" leave room for another day."""
    if parts.is_indefinite or parts.action in lexicon.ONCE:
        return parts.is_indefinite
    is_indefinite = parts.object is not None and parts.object.tokens[0].lower in ("a", "an", "another")
    is_active_past = (
        tense_of(parts.clause) != "present"
        and parts.verb is not None
        and not parts.clause.has(lexicon.COPULAS)
    )
    return is_indefinite or is_active_past


def _measure(parts: Parts, phrase: Phrase, index: int, value: Value) -> Assertion:
    label = phrase.tokens[index - 1] if index else None
    if (
        value.family == "number"
        and value.forms
        and parts.clause.is_field
        and lexicon.SUMS & concepts_of(parts.clause.subject[-1:])
    ):
        value = value._replace(unit=ANY_CURRENCY, forms=())
    if label and label.kind == "name" and value.family == "number" and "." in "".join(value.forms):
        value = value._replace(kind="version")  # Python 3.10 is not 3.1
    core = tokens_in(part for part in parts.subject if part is not phrase)
    if (
        label
        and (label.kind == "name" or label.lower in lexicon.SCOPES)
        and value.forms
        and parts.clause.is_field
    ):
        core = [token for token in core if token.kind == "name"]  # "os: Ubuntu 22.04" is Ubuntu's version
    after = phrase.tokens[index + 1 :]
    others, loose = parts.besides(phrase), [parts.verb] if parts.verb else []
    if value.family == "money" and after and after[0].lower in ("a", "an"):  # "£12 a session"
        others, after = [*others, Phrase("per", after)], []
    is_equated = parts.verb is None and parts.clause.has(lexicon.COPULAS) and not value.per
    if is_equated and after and concepts_of(token for token in (*core, *after[:-1]) if not token.target):
        loose.append(after.pop())  # it only says what is counted: "the quorum is seven members"
    core += phrase.tokens[:index] + after
    if value.family == "number":  # what is counted matters even if the subject's name has it too
        loose += [token for token in after if not token.target]
    if others and others[0] is parts.object and not others[0].values:
        core += others.pop(0).tokens
    if value.per:
        others = [other for other in others if other.preposition != "per"]
    also, implied = _understood(parts, phrase, label, value, concepts_of(core))
    also |= {token.word.stem for token in after[1:] if token.word.ending == "ing"}  # "4 people working"
    if value.unit == "data" and parts.verb_is({"use", "take"}):
        also |= concepts(["usage"])  # a share of what there is
    if value.per and value.family == "number":
        value = value._replace(bound="")
    found = parts.assertion(value, core, others, loose=loose, implied=implied, also=also)
    return found._replace(negated=False) if phrase.preposition in ("until", "till") else found


def _understood(
    parts: Parts, phrase: Phrase, label: Token | None, value: Value, said: frozenset[str]
) -> tuple[set[str], set[str]]:
    """The concepts that the wording adds to the attribute, and those that the value makes needless."""
    also, implied = {str(value.bound)} - {""}, {"require", *implied_by(value.family)}
    if value.per:
        implied.add("price")  # "rate"
    if value.kind in WHEN:
        implied.add("location")  # from "is held at 9"
        ends = phrase.preposition in _UNTIL or (
            phrase.preposition == "to" and not parts.verb_is(lexicon.CHANGES)
        )
        if ends and not parts.negated:
            also.add("end")
            implied.update(("start", "open", "delivery" if phrase.preposition == "by" else ""))
        elif phrase.preposition in ("from", "since") and value.kind == "date":
            also.add("start")
    elif value.unit == "duration":
        if parts.verb_is({"leave"}):
            implied.add("start")
        if (
            (label and label.lower == "every")
            or value.text.lower().startswith(("every", "once", "twice"))
            or " times " in value.text
        ):
            also.add("interval")
    elif value.family == "number":
        if label and label.lower in lexicon.SCOPES:  # "macOS 14"
            also.add(label.lower)
        if value.kind == "version" or "." in "".join(value.forms):
            implied.add("launch")  # "current release"
        if value.per:
            implied.update(("ratelimit", "max", "price", "allow"))
        elif parts.verb_is({"listen"}):
            also.add("port")
        elif parts.action == "location" and "staff" in said:  # "9,000 people live there"
            also.add("population")
            implied.update(("location", "staff"))
    return also, implied
