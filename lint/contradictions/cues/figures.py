"""Dates, times, amounts and codes, each with the cue that is nearest to it."""

from collections.abc import Iterator

from lint.contradictions.cues.counts import count_at, ordinal_of
from lint.contradictions.cues.facets import UNCUED
from lint.contradictions.cues.found import Found
from lint.contradictions.cues.nearest import nearest_cue
from lint.contradictions.cues.sentence import Sentence
from lint.contradictions.english import lexicon
from lint.contradictions.model import Value
from lint.contradictions.values.units import ANY_CURRENCY, PERIODS

_PARTIAL = lexicon.word_set("another further additional other remaining last next each per than extra top")
_LIFE = range(19, 111)  # years
_LONGEST_BRACKET = 14  # tokens


def figures_in(sentence: Sentence) -> Iterator[Found]:
    for index in range(sentence.key_length, len(sentence.tokens)):
        token = sentence.tokens[index]
        value = token.value or ordinal_of(token) or _nothing(sentence, index)
        if value is None or value.family == "url":
            continue
        if life := _life(sentence, index, value):
            yield from life
        elif not _is_beside_the_point(sentence, index, value) and (found := _figure(sentence, index, value)):
            yield found


def _nothing(sentence: Sentence, index: int) -> Value | None:
    """What "is free" costs."""
    if sentence.word_at(index) != "free" or sentence.word_at(index + 1) in ("on", "to", "of", "at"):
        return None
    is_said = sentence.word_at(index - 1) in lexicon.COPULAS or index == sentence.key_length > 0
    return Value("amount", sentence.tokens[index].text, ANY_CURRENCY) if is_said else None


def _life(sentence: Sentence, index: int, value: Value) -> list[Found]:
    """The "(1777–1838)" after a name."""
    if sentence.word_at(index + 1) != ")":
        return []
    before = range(index, max(index - _LONGEST_BRACKET, 0), -1)
    opening = next((at for at in before if sentence.word_at(at) == "("), 0)
    if not opening or sentence.tokens[opening - 1].kind != "name" or sentence.word_at(opening + 1) == "r":
        return []
    first = sentence.tokens[index - 2].value
    if value.kind == "amount" and not value.unit and 999 < value.low < value.high < 2100:
        ends = [Value("date", f"{year:.0f}", forms=(f"{year:.0f}-?-?",)) for year in (value.low, value.high)]
    elif first and first.kind == value.kind == "date" and sentence.word_at(index - 1) in lexicon.DASHES:
        ends = [first, value]
    else:
        return []
    born, died = (end.forms[0][:4] for end in ends)
    if not (born + died).isdecimal() or int(died) - int(born) not in _LIFE:
        return []
    return [Found(end, index, facet, facet) for end, facet in zip(ends, ("birth", "death"), strict=True)]


def _is_beside_the_point(sentence: Sentence, index: int, value: Value) -> bool:
    if value.kind == "weekday":  # beside a time or a sum, it says when that holds
        return any(token.value and token.value.kind != "weekday" for token in sentence.tokens)
    if value.kind == "date":
        return _is_a_bound(sentence, index) or sentence.word_at(index - 1) == "'s"  # "Ann's 1999 album"
    return value.kind == "amount" and (
        _is_a_part(sentence, index, value) or _is_an_aside(sentence, index, value)
    )


def _is_a_bound(sentence: Sentence, index: int) -> bool:
    first, second, before, after = (sentence.word_at(index + step) for step in (-3, -2, -1, 1))
    return (
        before in ("before", "after", "between", "since", *lexicon.DASHES)
        or (first, second, before) == ("the", "end", "of")
        or after in lexicon.DASHES
        or (before == "by" and sentence.tense_of(sentence.around(index)) == "past")
        or (before, after) == ("from", "to")
        or (second, before) == ("as", "of")
        or (first, before) == ("between", "and")
    )


def _is_a_part(sentence: Sentence, index: int, value: Value) -> bool:
    """As are "another 5", "from £9", "2 or 3" and "one of them"."""
    second, before, after = (sentence.word_at(index + step) for step in (-2, -1, 1))
    if value.family == "money" and (before == "from" or second in ("start", "starts")):
        return True
    if value.family == "number" and (value.text.lower() == "one" or after == "out" or before == "first"):
        return True
    beside = (
        sentence.at(index + 2 * side) for side in (-1, 1) if sentence.word_at(index + side) in ("or", "and")
    )
    return before in _PARTIAL or any(token and token.value for token in beside)


def _is_an_aside(sentence: Sentence, index: int, value: Value) -> bool:
    """A conversion, a delay, one of many that are supported, or what a change began with."""
    stretch, before, after = sentence.around(index), sentence.word_at(index - 1), sentence.word_at(index + 1)
    words = [token.word for token in sentence.of(stretch)]
    return (
        (stretch.is_aside and any(token.value for token in sentence.tokens[index - 2 : index - 1]))
        or (
            value.unit == "duration"
            and (before == "in" or (after in ("before", "after", "later") and before != "for"))
        )
        or any(word.stem == "support" for word in words)
        or (before in ("from", "by") and any(word.among(lexicon.CHANGES) for word in words))
    )


def _figure(sentence: Sentence, index: int, value: Value) -> Found | None:
    if value.kind == "amount" and not value.per and value.unit != "duration":
        words = (token.lower for token in sentence.of(sentence.around(index)))
        value = value._replace(per=next((PERIODS[word] for word in words if word in PERIODS), 0))
    if value.family == "number":
        return count_at(sentence, index, value)
    narrowing = sentence.complement_of(index)
    if facet := _told_by_wording(sentence, index, value):
        return Found(value, index, facet, facet, (), narrowing)
    if cue := nearest_cue(sentence, index, value.family):
        narrowing += sentence.modifiers_of(cue.at)
        narrowing += sentence.object_of(cue.at) if value.kind == "date" else ()
        return Found(value, index, cue.facet, sentence.tokens[cue.at].text, (cue.at,), narrowing)
    is_condition = index in sentence.opening() and sentence.word_at(0) in (
        "in",
        "for",
        "on",
    )  # "In a 20 cm tin"
    return None if is_condition else Found(value, index, UNCUED, "", (), narrowing)


def _told_by_wording(sentence: Sentence, index: int, value: Value) -> str:
    before, text = sentence.word_at(index - 1), value.text.lower()
    if value.unit == "duration":
        recurs = before == "every" or text.startswith(("every", "once", "twice")) or " times " in text
        return "interval" if recurs else ""
    if value.kind in ("date", "time") and before in ("until", "till", "to", "by"):
        earlier = sentence.tokens[:index]
        is_new = any(t.lower in lexicon.NEGATIONS or t.word.among(lexicon.CHANGES) for t in earlier)
        return "" if is_new else "end"
    return ""
