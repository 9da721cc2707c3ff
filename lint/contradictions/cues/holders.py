"""Names as values: who holds a role in a thing, and where it is."""

from collections.abc import Iterator

from lint.contradictions.cues.facets import LABELS, PLACES, ROLES, facet_in
from lint.contradictions.cues.found import Found
from lint.contradictions.cues.sentence import OF, POSSESSIVES, Sentence
from lint.contradictions.english import lexicon
from lint.contradictions.grammar.roles import name_value

# What else than "by" brings in the holder.
_AGENTS = {"registrar": ("with", "through"), "insurer": ("with", "through"), "assignee": ("to",)}
_PLACE_NOUNS = ("address", "venue", "location", "hometown", "birthplace")
_IN_PHRASE = lexicon.DETERMINERS | {"'s"}
_BEFORE_VERBS = lexicon.FILLERS | {"who", ",", "is"}


def holders_in(sentence: Sentence) -> Iterator[Found]:
    for cue in range(sentence.key_length, len(sentence.tokens)):
        token = sentence.tokens[cue]
        for table, find in ((ROLES, _holder), (PLACES, _place)):
            facet = facet_in(table, token.word) if token.kind == "word" else ""
            name = find(sentence, cue, facet) if facet else None
            if name is not None and _stands_alone(sentence, name):
                is_labelled = table is PLACES and sentence.word_at(name + 1) in LABELS  # "the Willow room"
                facet, value = sentence.word_at(name + 1) if is_labelled else facet, sentence.tokens[name]
                modifiers = () if token.word.ending else sentence.modifiers_of(cue)[-1:]
                narrowing = tuple(at for at in modifiers if sentence.tokens[at].kind == "word")
                yield Found(name_value([value]), name, facet, token.text, (cue,), narrowing)


def _stands_alone(sentence: Sentence, name: int) -> bool:
    """Not as in "Ann's team" or "Ann and Tom"."""
    beside = (sentence.at(name + 2 * s) for s in (-1, 1) if sentence.word_at(name + s) in ("and", "or"))
    return sentence.word_at(name + 1) != "'s" and not any(token and token.kind == "name" for token in beside)


def _holder(sentence: Sentence, cue: int, role: str) -> int | None:
    token = sentence.tokens[cue]
    if token.text.endswith((" to", " by", " at", " for", " on", " with")):  # "reports to"
        return _name_after(sentence, cue + 1)
    if token.word.ending == "past":
        agents = ("by", *_AGENTS.get(role, ()))
        for at in range(cue + 1, min(sentence.around(cue).end, cue + 6)):
            if sentence.word_at(at) in agents:
                return _name_after(sentence, at + 1)
    return _name_beside(sentence, cue) if _is_noun(sentence, cue) else _doer(sentence, cue, role)


def _doer(sentence: Sentence, cue: int, role: str) -> int | None:
    """As in "Ann leads Lantern" and "Lantern, which Ann leads"."""
    ending = sentence.tokens[cue].word.ending
    if not ending or role in ("spouse", "employer", "role") or (role == "founder" and ending != "past"):
        return None
    if sentence.word_at(cue - 2) != "which" and _name_after(sentence, cue + 1, 1) is None:
        return None
    before = cue - 1
    while sentence.word_at(before) in _BEFORE_VERBS - ({"is"} if ending != "ing" else set()):
        before -= 1
    return before if sentence.is_name(before) else None


def _place(sentence: Sentence, cue: int, facet: str) -> int | None:
    token = sentence.tokens[cue]
    if token.text.endswith((" in", " at", " of")):  # "lives in"
        return _name_after(sentence, cue + 1, 1)
    for at in range(cue + 1, min(sentence.around(cue).end, cue + 9)):
        if sentence.word_at(at) in ("in", "at") and (name := _name_after(sentence, at + 1, 1)):
            return name
    return _name_beside(sentence, cue) if token.lower in _PLACE_NOUNS else None


def _is_noun(sentence: Sentence, cue: int) -> bool:
    """A singular noun, and not "a chair", of which there may be another."""
    word, before = sentence.tokens[cue].word, [sentence.word_at(cue - back) for back in (1, 2, 3)]
    if word.ending or "a" in before[:2] or "an" in before[:2]:
        return False
    is_definite = any(other in ("the", "our", "my", *POSSESSIVES) for other in before)
    return is_definite or not word.is_verb or sentence.word_at(cue + 1) in OF


def _name_after(sentence: Sentence, start: int, most: int = 3) -> int | None:
    """The name that comes next, after a few words that describe it."""
    for at, token in enumerate(sentence.tokens[start : start + most + 1], start):
        if token.kind == "name":
            return at
        if token.kind != "word" and token.lower not in lexicon.DETERMINERS | lexicon.FILLERS:
            break
    return None


def _name_beside(sentence: Sentence, cue: int) -> int | None:
    """As in "its chair, Ann", "the chair of X is Ann", "Ann is the chair of X" and "Ann, X's chair"."""
    if sentence.is_name(cue + 1):
        return cue + 1
    after = _past_phrase(sentence, cue + 2, 1) if sentence.word_at(cue + 1) in OF else cue + 1
    if sentence.word_at(after) in lexicon.COPULAS and (name := _name_after(sentence, after + 1, 1)):
        return name
    if sentence.word_at(after) == "," and (name := _name_after(sentence, after + 1, 2)):
        is_apposed = name + 1 == sentence.around(name).end and not sentence.is_name(name + 2)  # not a list
        if is_apposed:
            return name
    before = _past_phrase(sentence, cue - 1, -1)
    is_joined = sentence.word_at(before) in lexicon.COPULAS or sentence.word_at(before) == ","
    return before - 1 if is_joined and sentence.is_name(before - 1) else None


def _past_phrase(sentence: Sentence, index: int, step: int) -> int:
    while (token := sentence.at(index)) and (token.is_content or token.lower in _IN_PHRASE):
        index += step
    return index
