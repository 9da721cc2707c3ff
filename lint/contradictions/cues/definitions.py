"""Short values that any noun may introduce: "Breed: spaniel", "its client is Verity Rail", "in rack C2"."""

from collections.abc import Iterator

from lint.contradictions.cues.facets import PLACES, ROLES, facet_in
from lint.contradictions.cues.found import Found
from lint.contradictions.cues.sentence import OF, POSSESSIVES, Sentence
from lint.contradictions.english import lexicon
from lint.contradictions.english.vocabulary import word_of
from lint.contradictions.grammar.roles import NO_VALUE, is_code, name_value

_MANY = lexicon.MANY - {"client", "customer", "contact", "platform", "partner"}
_AFTER_JOBS = ("", "at", ",", "with", "here")


def definitions_in(sentence: Sentence) -> Iterator[Found]:
    found = [_field(sentence)]
    for index, token in enumerate(sentence.tokens[sentence.key_length :], sentence.key_length):
        if token.kind == "word":
            found.append(_defined(sentence, index))
        elif index and is_code(token) and sentence.word_at(index - 2) in lexicon.PREPOSITIONS:
            found.append(_valued(sentence, index - 1, range(index, index + 1)))
        if token.is_content and token.text.lower().rpartition(" ")[2] in lexicon.JOBS:
            found.append(_job(sentence, index))
    return filter(None, found)


def _field(sentence: Sentence) -> Found | None:
    if not sentence.key_length or not all(part.is_aside for part in sentence.stretches[1:]):
        return None
    return _valued(sentence, sentence.key_length - 1, _short_value(sentence, sentence.key_length))


def _defined(sentence: Sentence, noun: int) -> Found | None:
    token = sentence.tokens[noun]
    if token.lower == "material" and " " in token.text:  # "made of"
        return _valued(
            sentence, noun, _short_value(sentence, noun + 1 + (sentence.word_at(noun + 1) == "solid"))
        )
    verb = sentence.verb_of(sentence.around(noun))
    if verb is None or verb <= noun or sentence.word_at(verb) not in lexicon.COPULAS:
        return None
    before = sentence.word_at(noun - len(sentence.modifiers_of(noun)) - 1)
    is_possessed = before in POSSESSIVES and noun + 1 == verb
    is_governing = before in ("the", "our") and sentence.word_at(noun + 1) in OF
    return _valued(sentence, noun, _short_value(sentence, verb + 1)) if is_possessed or is_governing else None


def _job(sentence: Sentence, noun: int) -> Found | None:
    """As in "Ann is our data engineer" and "Ann works as a nurse"."""
    words = (*sentence.modifiers_of(noun), noun)
    cue = words[0] - 1 - (sentence.word_at(words[0] - 1) in ("a", "an", "our", "the"))
    if sentence.word_at(cue) not in ("is", "role") or sentence.word_at(noun + 1) not in _AFTER_JOBS:
        return None
    return Found(name_value(sentence.tokens[words[0] : noun + 1]), noun, "role", "role", (cue, *words))


def _short_value(sentence: Sentence, start: int) -> range:
    """A name or a word or two that end the stretch."""
    for skipped in (("called", "named"), ("the", "a", "an", "very")):
        start += sentence.word_at(start) in skipped
    end = sentence.around(start).end
    tokens = sentence.tokens[start:end]
    is_plain = all(token.is_content and not token.word.ending for token in tokens)
    if not 0 < len(tokens) <= 2 or not is_plain or sentence.word_at(end) in ("and", "or"):
        return range(0)
    text = " ".join(token.text.lower() for token in tokens)
    return (
        range(0)
        if text in NO_VALUE or text in lexicon.STATES or text in lexicon.CHOICES
        else range(start, end)
    )


def _valued(sentence: Sentence, noun: int, value: range) -> Found | None:
    """Words of one root name one attribute: "Auditor:" and "is audited by"."""
    while noun and not sentence.tokens[noun].concepts and sentence.tokens[noun - 1].is_content:
        noun -= 1  # "network name", "meeting point"
    token = sentence.tokens[noun]
    word = word_of(token.lower or token.text.lower())
    is_many = (word.ending == "s" and word.concept != "location") or (
        word.among(_MANY) and word.concept not in lexicon.SINGLE
    )
    facet = facet_in(ROLES, word) or facet_in(PLACES, word) or word.concept
    if not value or is_many or token.is_sure or not facet:
        return None
    name = name_value(sentence.tokens[value.start : value.stop])
    return Found(name, value[-1], facet, token.text, (noun, *value), sentence.modifiers_of(noun))
