"""Bare numbers: each is named by the word before it, counts the noun after it, or has a cue further off."""

from lint.contradictions.cues.facets import CUES, LABELS, facet_in
from lint.contradictions.cues.found import Found
from lint.contradictions.cues.nearest import nearest_cue
from lint.contradictions.cues.sentence import Sentence
from lint.contradictions.english import lexicon
from lint.contradictions.grammar.tokens import Token, word_token
from lint.contradictions.model import Value
from lint.contradictions.values.units import ORDINALS, YEAR

_PEOPLE = lexicon.word_set("people person")  # the verb tells who they are: "employs", "seats"
_PLURALS = lexicon.word_set("people children men women staff dead wounded injured crew feet teeth")
_RANK = "rank"


def ordinal_of(token: Token) -> Value | None:
    """From the third on, since "first" and "second" have other uses."""
    text = token.text.lower()
    if text[-2:] not in ("st", "nd", "rd", "th"):
        return None
    number = text[:-2] if text[:-2].isdecimal() and len(text) < 7 else str(ORDINALS.get(text, ""))
    if not number or text in ("first", "second"):
        return None
    return Value("amount", token.text, "", (number,), float(number), float(number), bound=_RANK)


def count_at(sentence: Sentence, index: int, value: Value) -> Found | None:
    if value.bound == _RANK:
        return _ranked(sentence, index, value._replace(bound=""))
    value = value._replace(bound="") if value.per else value
    counted = _counted(sentence, index)
    found = _labelled(sentence, index, value, counted) or _cued(sentence, index, value, counted)
    return found._replace(value=_as_years(value)) if found and found.facet == "age" else found


def _named_by(sentence: Sentence, noun: int, index: int, value: Value, narrowing: tuple[int, ...]) -> Found:
    token = sentence.tokens[noun]
    word = word_token(token.text).word
    facet = facet_in(CUES["number"], word) or " ".join(token.concepts) or word.stem
    return Found(value, index, facet, token.text, (noun,), narrowing)


def _ranked(sentence: Sentence, index: int, value: Value) -> Found | None:
    if not sentence.words_from(index + 1):
        return None
    found = _named_by(sentence, index + 1, index, value, sentence.complement_of(index + 1))
    return found if found.facet == "floor" else found._replace(facet=f"{found.facet} {_RANK}")


def _counted(sentence: Sentence, index: int) -> int | None:
    run = sentence.words_from(index + 1)
    words = ((at, sentence.tokens[at].word) for at in run)
    plural = next((at for at, word in words if word.ending == "s" or word.among(_PLURALS)), None)
    return run[0] if plural is None and sentence.is_attributive(index) else plural


def _labelled(sentence: Sentence, index: int, value: Value, counted: int | None) -> Found | None:
    """As in "platform 7" and "Python 3.9"."""
    if index <= sentence.key_length:
        return None
    label = sentence.tokens[index - 1]
    is_product = label.kind == "name" and " " not in label.text and sentence.word_at(index - 2) != ","
    if label.text.lower() not in LABELS and not (is_product and counted is None):
        return None
    if is_product and "." in "".join(value.forms):
        value = value._replace(kind="version")  # 3.10 is not 3.1
    return _named_by(sentence, index - 1, index, value, sentence.modifiers_of(index - 1))


def _cued(sentence: Sentence, index: int, value: Value, counted: int | None) -> Found | None:
    if sentence.word_at(index - 1) in ("makes", "yields"):
        return Found(value, index, "serving", "yield", (index - 1, *sentence.words_from(index + 1)))
    is_vague = counted is None or index == sentence.key_length or sentence.tokens[counted].word.among(_PEOPLE)
    if is_vague and (cue := nearest_cue(sentence, index, "number", other_than=counted)):
        found = _named_by(sentence, cue.at, index, value, sentence.modifiers_of(cue.at))
        return found if counted is None else found._replace(cues=(cue.at, counted))
    if counted is not None:
        doing = [counted + 1] if sentence.word_at(counted + 1).endswith("ing") else []  # "4 people working"
        narrowing = (*range(index + 1, counted), *sentence.complement_of(counted), *doing)
        return _named_by(sentence, counted, index, value, narrowing)
    noun = _naming_noun(sentence, index)
    return None if noun is None else _named_by(sentence, noun, index, value, sentence.modifiers_of(noun))


def _naming_noun(sentence: Sentence, index: int) -> int | None:
    """The "quorum" of "a quorum of 5", "the quorum for the board is 5" and "Quorum: 5"."""
    phrase = [index - 2] if index > 1 else []
    if sentence.word_at(index - 1) != "of":
        phrase = list(sentence.subject_of(sentence.around(index)))
        ends = (n for n, at in enumerate(phrase) if n and sentence.word_at(at) in lexicon.PREPOSITIONS)
        phrase = phrase[: next(ends, None)]
    tokens = sentence.tokens
    return next((at for at in reversed(phrase) if tokens[at].concepts and not tokens[at].is_sure), None)


def _as_years(value: Value) -> Value:
    low, high, slack = (number * YEAR for number in (value.low, value.high, value.slack))
    return value._replace(unit="duration", forms=(), low=low, high=high, slack=slack, scale=YEAR)
