"""Which words of a sentence a value is told of."""

from typing import NamedTuple

from lint.contradictions.cues.found import Found
from lint.contradictions.cues.sentence import Sentence, Stretch
from lint.contradictions.english import lexicon
from lint.contradictions.english.lexicon import word_set

_PRONOUNS = {"its": "it", "his": "he", "her": "she", "their": "they"} | {
    word: word for word in ("it", "he", "she", "they")
}
_ANYONE = word_set("i we you there anyone everyone someone nobody")
_ADVERBS = word_set("first later soon last often")
_DESCRIBING = {(copula, article) for copula in ("is", "was", "are", "were") for article in ("a", "an", "the")}
_RELATIVE = word_set("which who whose whom that")


class Topic(NamedTuple):
    subject: list[int]  # the noun phrase that the value is said of
    objects: list[int]  # other names near it, which it may be about as well
    pronoun: str = ""  # it stands for something in an earlier sentence


def topic_of(sentence: Sentence, found: Found) -> Topic:
    anchor = found.cues[0] if found.cues else found.at
    stretch = sentence.around(anchor)
    used = {found.at, *found.cues}
    subject = [index for index in _subject(sentence, stretch, used) if index not in used]
    beside = {*stretch.indexes, *sentence.around(found.at).indexes}
    objects = _names(sentence, sorted(beside - used - set(subject)))
    words = [sentence.word_at(index) for index in subject]
    if not any(sentence.tokens[index].is_content for index in subject) or not _ANYONE.isdisjoint(words):
        objects = objects or _names(sentence, sorted(set(range(len(sentence.tokens))) - used))
    pronoun = _PRONOUNS.get(words[0], "") if words else ""
    if pronoun and (earlier := _meant_by(sentence, subject[0], used)):
        return Topic(earlier + subject[1:], objects)
    return Topic(subject, objects, pronoun)


def _names(sentence: Sentence, indexes: list[int]) -> list[int]:
    return [
        index
        for index in indexes
        if sentence.tokens[index].kind == "name" and sentence.word_at(index - 1) != "by"
    ]


def _is_phrase(sentence: Sentence, indexes: list[int]) -> bool:
    tokens = (sentence.tokens[index] for index in indexes)
    return any(
        token.lower in lexicon.PRONOUNS
        or (token.is_content and token.concepts and token.lower not in _ADVERBS)
        for token in tokens
    )


def _subject(sentence: Sentence, stretch: Stretch, used: set[int]) -> list[int]:
    own = [index for index in sentence.subject_of(stretch) if index not in used]
    at = sentence.stretches.index(stretch)
    if stretch.joiner != "whose" and _is_phrase(sentence, own):
        return own
    if stretch.is_aside:
        return _before_brackets(sentence, at)
    first = sentence.tokens[stretch.start].word if stretch.indexes else None
    if first and first.is_verb and not first.ending and stretch.joiner in (",", ";", "so"):
        return []  # a command
    previous = sentence.stretches[at - 1]
    phrase = _last_phrase(sentence, previous) if at and not previous.is_aside else []
    if phrase and stretch.joiner in _RELATIVE and not _describes(sentence, previous):
        return phrase + own
    is_governed = bool(phrase) and sentence.word_at(phrase[0] - 1) in lexicon.PREPOSITIONS | lexicon.COPULAS
    if phrase and stretch.joiner == "," and sentence.is_name(phrase[-1]) and not is_governed:
        return phrase
    return _main_subject(sentence, at) + (own if stretch.joiner == "whose" else [])


def _describes(sentence: Sentence, stretch: Stretch) -> bool:
    """After "Ann is a painter", a "who" means Ann."""
    verb = sentence.verb_of(stretch)
    return verb is not None and (sentence.word_at(verb), sentence.word_at(verb + 1)) in _DESCRIBING


def _before_brackets(sentence: Sentence, at: int) -> list[int]:
    """The phrase that brackets follow, or the name before its honours: "Ann Lee, OBE (born 1950)"."""
    hosts = (part for part in sentence.stretches[at::-1] if not part.is_aside)
    for host in hosts:
        if not (host.joiner == "," and all(token.text.isupper() for token in sentence.of(host))):
            return _last_phrase(sentence, host)
    return []


def _main_subject(sentence: Sentence, at: int) -> list[int]:
    """That of the last clause before this stretch, else of the first after it."""
    outside = [part for part in sentence.stretches if not part.is_aside and part.joiner not in _RELATIVE]
    start = sentence.stretches[at].start
    # A subject may stand alone, with a comma between it and its verb.
    first = next((part for part in outside if part.start != start and not sentence.is_adjunct(part)), None)
    before, after = [p for p in outside if p.start < start], [p for p in outside if p.start > start]
    for part in (*reversed(before), *after):
        if _is_phrase(sentence, subject := list(sentence.subject_of(part))):
            return subject
        if part == first and sentence.verb_of(part) is None:
            return list(part.indexes)
    return []


def _last_phrase(sentence: Sentence, stretch: Stretch) -> list[int]:
    start = stretch.end
    while start > stretch.start and (
        sentence.tokens[start - 1].is_content or sentence.word_at(start - 1) == "'s"
    ):
        if start - 1 == sentence.verb_of(stretch):
            break
        start -= 1
    if sentence.word_at(start - 1) in _PRONOUNS:
        start -= 1
    return list(range(start, stretch.end))


def _meant_by(sentence: Sentence, pronoun: int, used: set[int]) -> list[int]:
    """A name in the same sentence: the first before the pronoun, or the subject after an opening phrase."""
    stretch = sentence.around(pronoun)
    names = _names(sentence, [index for index in range(stretch.start) if index not in used])
    subjects = [index for part in sentence.stretches for index in sentence.subject_of(part) if index in names]
    placed = [index for index in names if sentence.word_at(index - 1) not in ("in", "at", "of")]
    return (subjects or placed)[:1]
