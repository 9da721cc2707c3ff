"""The assertions of a sentence or a field: each value with its facet and the words around it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from lint.contradictions.cues.circumstances import holds, is_lasting, scope_of, tense_of
from lint.contradictions.cues.definitions import definitions_in
from lint.contradictions.cues.facets import UNCUED
from lint.contradictions.cues.figures import figures_in
from lint.contradictions.cues.found import Found
from lint.contradictions.cues.holders import holders_in
from lint.contradictions.cues.sentence import Sentence, Stretch
from lint.contradictions.cues.topics import Topic, topic_of
from lint.contradictions.english import lexicon
from lint.contradictions.english.common import CATEGORIES
from lint.contradictions.english.vocabulary import name_stems, word_of, words_in
from lint.contradictions.grammar.parsing import spelled_out
from lint.contradictions.grammar.parts import Assertion, concepts_of
from lint.contradictions.grammar.phrases import Mention, mentions_among
from lint.contradictions.grammar.tokens import Token, tokens_of, word_token
from lint.contradictions.model import Attribute, Words
from lint.contradictions.values.units import unit_of

_MOST_VALUES = 10  # a sentence with more is a row of data
_LONG = 10  # tokens
_MOST_NEARBY = 4
_EARLIEST = ("first", "original", "early", "late")  # they do not make a birth or an opening another one


@lru_cache(maxsize=2_000)
def cued_assertions(text: str, key: str = "") -> list[Assertion]:
    key, text = spelled_out(key, text)
    keys = _key_tokens(key)
    tokens = keys + tokens_of(text)
    if sum(token.kind == "value" for token in tokens) > _MOST_VALUES:
        return []
    sentence = Sentence(tokens, len(keys))
    found = (*figures_in(sentence), *holders_in(sentence), *definitions_in(sentence))
    distinct = {(one.at, one.facet): one for one in found}
    return [_assertion(sentence, one) for one in distinct.values() if holds(sentence, one)]


def _key_tokens(key: str) -> list[Token]:
    """The capital of "Term:" makes no name, and "Nights:" only gives the unit."""
    tokens = (t for t in tokens_of(key, is_title=True) if t.kind != "mark" and not unit_of(t.text))
    return [word_token(t.text) if t.kind == "name" and not t.is_sure else t for t in tokens]


def _assertion(sentence: Sentence, found: Found) -> Assertion:
    topic = topic_of(sentence, found)
    return Assertion(
        value=found.value,
        attribute=_attribute(sentence, found, topic),
        mentions=tuple(_mentions(sentence, found, topic)),
        words=frozenset(stem for t in sentence.tokens if t.kind != "small" for stem in name_stems(t.text)),
        negated=False,
        tense=tense_of(sentence, found),
        scope=scope_of(sentence, found),
        has_subject=True,
        pronoun=topic.pronoun,
        nearby=_nearby(sentence, found),
    )


def _attribute(sentence: Sentence, found: Found, topic: Topic) -> Attribute:
    """Its `details` are all the words of the sentence, each after its kind: "name", "word" or "narrowing"."""
    tokens, used = sentence.tokens, {found.at, *found.cues}
    stretches = set(map(sentence.around, used))
    near = {index for part in stretches for index in part.indexes} - used
    strict = {
        *topic.subject,
        *found.narrowing,
        *(i for i in near if tokens[i].word.among(lexicon.QUALIFIERS)),
    }
    verbs = {index for part in stretches if (index := _main_verb(sentence, part)) is not None} - used - strict
    idle = {index for index in near | strict if _is_a_kind(sentence, index)}.difference(found.narrowing)
    if is_lasting(found):
        idle.update(index for index in near | strict if tokens[index].lower in _EARLIEST)

    def said(indexes: Iterable[int]) -> Words:
        return concepts_of(tokens[index] for index in indexes)

    details = {f"{'name' if t.is_sure else 'word'} {concept}" for t in tokens for concept in t.concepts}
    details.update(f"narrowing {concept}" for concept in said(found.narrowing))
    core = said((near - verbs | strict) - idle)
    return Attribute(
        core, said(strict - idle), said(verbs), frozenset(details), found.label.lower(), found.facet
    )


def _is_a_kind(sentence: Sentence, index: int) -> bool:
    """The words that "the Larkspur database" and "the poet Ann Lee" add to a name, unlike "Ann's car"."""
    token, before, after = sentence.tokens[index], sentence.word_at(index - 1), sentence.at(index + 1)
    if before == "'s" or (sentence.word_at(index + 1) in ("for", "of") and before != "the"):
        return False
    is_title = token.kind == "word" and before == "the" and after is not None and after.is_sure
    return token.word.among(CATEGORIES) or (is_title and not token.word.among(lexicon.QUALIFIERS))


def _main_verb(sentence: Sentence, stretch: Stretch) -> int | None:
    start = sentence.verb_of(stretch)
    if start is None:
        return None
    index = next((at for at in range(start, stretch.end) if sentence.tokens[at].kind != "small"), start)
    return index if index == start or sentence.tokens[index].word.ending in ("past", "ing") else None


def _mentions(sentence: Sentence, found: Found, topic: Topic) -> Iterator[Mention]:
    for mention in mentions_among([sentence.tokens[index] for index in topic.subject]):
        yield mention._replace(is_subject=True, in_key=sentence.key_length > 0)
    for index in sorted(topic.objects, key=lambda index: abs(index - found.at)):
        yield mentions_among(sentence.tokens[index : index + 5])[0]


def _nearby(sentence: Sentence, found: Found) -> tuple[str, ...]:
    """In a long sentence the subject is hard to tell, so any name may tie it to another."""
    if (
        len(sentence.tokens) < _LONG
        or sentence.key_length
        or found.facet == UNCUED
        or found.value.kind == "name"
    ):
        return ()
    names = sorted((abs(at - found.at), t.text) for at, t in enumerate(sentence.tokens) if t.kind == "name")
    words = (word for _, name in names for word in words_in(name) if len(word) > 3 and word.isalpha())
    return tuple(dict.fromkeys(word for word in words if not word_of(word).is_common))[:_MOST_NEARBY]
