"""Two statements set word against word, for what the grammar cannot read: Chinese, fragments, other verbs."""

import math
import re
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

from rapidfuzz import fuzz

from indexer.language import STOP_WORDS, classes, is_negated, is_negation, normalised, split_words, word_rows
from indexer.search import analyzer

if TYPE_CHECKING:
    from indexer.language import Value

NumberRole = Literal["counter", "label", "value"]
_CLOSE = 80  # percent alike
_BARE_USE = r"(?:\S+ ){1,2}(?:also )?uses? \S+"
_PERIOD = r"\b(?:for|in|of|fy) ?((?:19|20)\d\d|q[1-4])\b(?![-.:/])|((?:19|20)\d\d) ?年"
_DIRECTIONS = {"on", "off", "before", "after", "up", "down"}  # small words that still carry meaning


class Wording:
    """What the later of two statements keeps of the earlier one's words, and what it changes."""

    def __init__(self, old: str, new: str) -> None:
        if normalised(old) != normalised(new):
            new = _respelled(new, old)
        self._written = old, new
        self._old, self._new = normalised(old), normalised(new)
        self._before, self._after = _content(old), _content(new)
        self.gone = [word for stem, word in self._before.items() if stem not in self._after]
        self.come = [word for stem, word in self._after.items() if stem not in self._before]

    @property
    def difference(self) -> str:
        return f"{' '.join(self.gone)} -> {' '.join(self.come)}"

    @property
    def is_same(self) -> bool:
        """But for case, punctuation and the spelling of values."""
        bits = [re.findall(r"\d ?[kKMGT]([bB])", text) for text in self._written]  # 100 Mb is not 100 MB
        return _unspaced(self._old) == _unspaced(self._new) and (bits[0] == bits[1] or not all(bits))

    @property
    def is_close(self) -> bool:
        """Whether one only says a little more. One word in place of another may make another statement."""
        if not (self.gone or self.come):
            return not self._has_turned_parties
        return not (self.gone and self.come) and fuzz.ratio(*map(wording_of, self._written)) >= _CLOSE

    @property
    def _has_turned_parties(self) -> bool:
        """As "Anna owes Ben" and "Ben owes Anna": two words have changed places around others."""
        pairs = enumerate(zip(self._before, self._after, strict=True))
        moved = [at for at, (was, now) in pairs if was != now]
        return len(moved) == 2 and moved[1] - moved[0] > 1

    @property
    def narrows_subject(self) -> bool:
        """As "Ben's phone is 1" and "Ben's work phone is 2": one subject has a word more inside it."""
        subjects = [text.partition(" is ")[0].split() for text in (self._old, self._new) if " is " in text]
        if len(subjects) < 2:
            return False
        short, long = sorted(subjects, key=len)
        inner = (at for at in range(1, len(long) - 1) if long[at] in self.gone + self.come)
        is_other_value = self.gone and self.come
        return bool(is_other_value) and any(long[:at] + long[at + 1 :] == short for at in inner)

    @cached_property
    def one_denies(self) -> bool:
        return is_negated(self._written[0]) != is_negated(self._written[1])

    @property
    def is_reordered(self) -> bool:
        """As "tabs over spaces" and "spaces over tabs"."""
        is_shuffled = not (self.gone or self.come) and list(self._before) != list(self._after)
        return is_shuffled and all(re.search(_word("pivot"), text) for text in (self._old, self._new))

    @property
    def has_opposites(self) -> bool:
        return any({_stem(one), _stem(other)} in _opposites() for one in self.gone for other in self.come)

    @property
    def is_of_another_period(self) -> bool:
        """One year's figure does not replace another's."""
        old, new = re.findall(_PERIOD, self._old), re.findall(_PERIOD, self._new)
        return bool(old and new) and old != new and _has_digit(re.sub(_PERIOD, "", self._new))

    @property
    def number_roles(self) -> set[NumberRole]:
        """What the new numbers are, if nothing but numbers was replaced."""
        are_numbers = self.gone and all(map(_has_digit, self.gone + self.come))
        return {_role(self._new, number) for number in self.come} if are_numbers else set()

    @property
    def moved_number(self) -> str:
        """The difference, if the new text reports that the old one's only number has changed."""
        if not re.search(_word("move"), self._new) or any(map(is_negated, self._written)):
            return ""
        was, now = (re.findall(r"(?<!\S)v?\d[\d.]*(?!\S)", text) for text in (self._old, self._new))
        if len(was) != 1 or not now or now[:-1] not in ([], was) or now[-1:] == was:
            return ""
        before, after = (
            {stem for stem, word in words.items() if word not in (*was, *now, *_cues(kind))} - _DIRECTIONS
            for words, kind in ((self._before, "verb"), (self._after, "move"))
        )
        is_target = re.search(rf"\bto (?:\S+ )?{re.escape(now[-1])}", self._new)
        is_moved = before and before == after and is_target and _role(self._old, was[0]) == "value"
        return f"{was[0]} -> {now[-1]}" if is_moved else ""

    @property
    def both_can_hold(self) -> bool:
        """Who speaks French may speak German too."""
        texts, differing = (self._old, self._new), {*self.gone, *self.come}
        is_named = all(re.search(r"\b[A-Z]\w+ v?\d[\d.]*$", text) for text in self._written)  # "Python 3.11"
        if (any(map(_has_digit, differing)) and not is_named) or re.search(r"\b(?:now|instead)\b", self._new):
            return False
        if all(re.fullmatch(_BARE_USE, text) for text in texts):
            return not any(map(differing.issubset, _rows("rivals")))
        many = rf"\b(?:is|are|am) (?:an? \w+ (?:of|at|in)\b|{_word('is-many')})|{_word('many')}"
        ends = [re.split(many, text, maxsplit=1)[1:] for text in texts]
        return all(end and not differing.isdisjoint(end[0].split()) for end in ends)

    @property
    def has_another_subject(self) -> bool:
        before, _, after = normalised(re.sub("[:：=]", " is ", self._written[1])).partition(self.come[0])
        return not _has_verb(before) and (len(before.split()) < 2 or _has_verb(after))

    @property
    def has_another_setting(self) -> bool:
        """As "the default branch is master", and then "main"."""
        setting = rf"{_word('setting')} is (?:now )?\S+$"
        is_one_word = len(self.gone) == len(self.come) == 1
        return is_one_word and all(re.search(setting, text) for text in (self._old, self._new))

    def swaps_names(self, is_name: Callable[[str], bool]) -> bool:
        """Whether each has a name or a number that the other lacks."""

        def has_name(text: str, differing: list[str]) -> bool:
            names = {normalised(word) for word in split_words(text, joined_by="./-_") if is_name(word)}
            return any(word in names or not word.isascii() or _has_digit(word) for word in differing)

        return all(map(has_name, self._written, (self.gone, self.come)))

    @property
    def fills_one_place(self) -> bool:
        """Whether most words stay, and leave room for just one value where the others stand."""
        fewer, more = sorted((len(self.gone), len(self.come)))
        single = rf"(?i){_word('single')}|\b(?:uses?|chose) \S+ (?:for|as)\b|[:=：]"
        is_swap = fewer == 1 and len(self._after) - len(self.come) >= max(more, 2)
        return is_swap and all(re.search(single, text) for text in self._written)


@lru_cache(maxsize=50_000)
def wording_of(text: str) -> str:
    """Its words in alphabetical order, by which to find the statements that are worded alike."""
    return " ".join(sorted(_terms(text)))


def _unspaced(text: str) -> str:
    """One spelling for "python 3.12" and "python3.12", "v20" and "20", and a phone number's groups."""
    text = re.sub(r"\d+(?:[ -]\d+){2,}", lambda groups: groups[0].replace("-", " "), text)
    return re.sub(r"(?<=[a-z]) v?(?=\d)", "", text)


def _terms(text: str) -> list[str]:
    """A script without spaces is compared character by character."""
    found = []
    for term in normalised(text).split():
        is_unspaced = not term.isascii() and "u" in classes(term)
        found += split_words(term, joined_by=".:/'-") if is_unspaced else [term]
    return found


def _content(text: str) -> dict[str, str]:
    """Each stem that carries meaning, with its spelling."""
    kept = (t for t in _terms(text) if t in _DIRECTIONS or not (t in STOP_WORDS or is_negation(t)))
    return {_stem(word): word for word in kept if word not in _cues("filler")}


def _stem(word: str) -> str:
    return word if word in _DIRECTIONS else analyzer("english").stem(word.removesuffix("'s"))


def _respelled(new: str, old: str) -> str:
    """The new text with each value that the old one also has written as it is there."""
    if not _has_digit(old + new):
        return new
    from indexer.language import find_values

    known = [value for _, _, value in find_values(old)]
    for start, end, value in reversed(list(find_values(new))):
        if all(other.text != value.text for other in known):
            spelling = next((other.text for other in known if _is_equal(other, value)), new[start:end])
            new = new[:start] + spelling + new[end:]
    return new


def _is_equal(a: "Value", b: "Value") -> bool:
    """Stricter than agreement: "5.1 GB" agrees with "5 GB", and yet is news."""
    if (a.kind, a.unit, a.per, a.bound) != (b.kind, b.unit, b.per, b.bound):
        return False
    if a.kind == "amount":
        is_exact = re.search(r"\.|(?:^| )0\d", " ".join(a.forms + b.forms))  # 3.10 is not 3.1, nor 0451 451
        return not is_exact and math.isclose(a.low, b.low) and math.isclose(a.high, b.high)
    has_more = re.search(r"\dT\d|:\d\d:", f"{a.text} {b.text}")  # than its forms keep
    return a.kind in ("date", "time", "weekday") and a.forms == b.forms and not has_more


def _role(text: str, number: str) -> NumberRole:
    """Whether the number counts something, tells one thing from another, or is a value."""
    before, _, after = text.partition(number)
    if re.search(rf"(?:{'|'.join(_cues('value'))})\W*(?:\w+ ){{0,2}}$", before):
        return "value"
    counts = re.match(rf"\s?{_word('counted')}(?! per| a )", after) or re.search(
        rf"{_word('counter')}\s?(?:(?:is|now|at|of|was) )*$", before
    )
    if counts and number.isdigit() and not re.search(_word("rule"), before):
        return "counter"
    if re.search(rf"{_word('label')}\s?$", before):
        return "label"
    is_version = re.fullmatch(r"v\d.*|\d+\.[\d.]+", number)
    return "label" if not is_version and not _has_verb(before) and _has_verb(after) else "value"


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _has_verb(text: str) -> bool:
    return re.search(f"{_word('verb')}|[:=]", text) is not None


@cache
def _rows(name: str) -> list[list[str]]:
    return word_rows(name, __file__)


@cache
def _cues(kind: str) -> tuple[str, ...]:
    return tuple(cue.replace("+", " ") for name, *cues in _rows("wording") if name == kind for cue in cues)


@cache
def _word(kind: str) -> str:
    """A pattern for any cue of this kind. Chinese ones need no space around them."""
    spaced, unspaced = ([cue for cue in _cues(kind) if cue.isascii() == side] for side in (True, False))
    return "(?:" + "|".join((rf"(?<![a-z])(?:{'|'.join(spaced)})(?![a-z])", *unspaced)) + ")"


@cache
def _opposites() -> list[set[str]]:
    return [set(map(_stem, pair)) for pair in _rows("opposites") + _rows("contraries")]
