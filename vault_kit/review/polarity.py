"""Whether a claim denies what its quote states, states what that denies, or says its opposite. In English."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from indexer.language import STOP_WORDS, fold, is_negation, split_words, word_list, word_pattern, word_rows
from indexer.search import analyzer

_CLAUSE_END = re.compile(
    rf"[;:()—–]|[.,!?](?!\w)|\b(?:{word_pattern('clause_openers', __file__)}|(?=without))\b"
)
_DEGREES = word_list("degrees", __file__)
_IMPLIED_NOT = re.compile(rf"\b(?:{word_pattern('implied_denials', __file__)})\b|\bnon-")
_NO_DENIAL = re.compile(rf"\b(?:{word_pattern('false_denials', __file__)})\b|\bno\. ")
_LACKING = re.compile(rf"\b(?:{word_pattern('lacking', __file__)})")
_ASPECTS = word_list("aspects", __file__)
_EXCEPTIONS = word_list("exceptions", __file__)
_CONDITIONS = _EXCEPTIONS | word_list("conditions", __file__)
_NARROWING = _EXCEPTIONS | word_list("narrowing", __file__)
_PAST = word_list("past", __file__)
_DENYING_PREFIX = re.compile(
    r"(?:un|non|dis)(\w{4,})|i[nmlr](\w{2,}(?:ble|al|ive|[ae]nt|ate|ect|ete|ar|id|ure))"
)


def words_of(text: str) -> list[str]:
    return split_words(fold(text).replace("’", "'"), joined_by="'")


def stems_of(text: str) -> list[str]:
    return _stems(words_of(text))


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    if word in _DEGREES:
        return word
    return "".join(found.term for found in analyzer("english").words(word.removesuffix("'s"))) or word


def _stems(words: list[str]) -> list[str]:
    return [_stem(word) for word in words if word not in STOP_WORDS and not is_negation(word)]


class _Clause(NamedTuple):
    text: str
    stated: list[str]  # its words before the denial, or all of them
    denial: str = ""
    denied: tuple[str, ...] = ()

    @property
    def stems(self) -> set[str]:
        return set(_stems([*self.stated, *self.denied]))

    @property
    def is_denied_twice(self) -> bool:
        return any(is_negation(word) and word != "nor" for word in self.denied)


def _clauses(text: str) -> list[_Clause]:
    clauses = []
    for clause in _CLAUSE_END.split(_IMPLIED_NOT.sub("not ", _NO_DENIAL.sub("", text))):
        words = [word for word in words_of(clause) if word not in _ASPECTS]
        at = next((at for at, word in enumerate(words) if is_negation(word)), None)
        if at is not None:
            clauses.append(_Clause(clause.strip(), words[:at], words[at], tuple(words[at + 1 :])))
        elif words:
            clauses.append(_Clause(clause.strip(), words))
    return clauses


def turned(text: str, sentences: str, under: str = "") -> Iterator[str]:
    """`under` is the claim's heading or lead-in, which may deny for it: "What it lacks"."""
    if any(clause.denial or _LACKING.search(clause.text) for clause in _clauses(under.lower())):
        return
    mine, theirs = _clauses(text), _clauses(sentences)
    for clause in mine:
        if _denies(clause, theirs) if clause.denial else _affirms(clause, mine, theirs):
            yield f'only one of "{clause.text}" and its quote is negated'
    if not any(clause.denial not in ("", "without") for clause in mine):
        yield from _reversed([word for clause in mine for word in clause.stated], theirs)


def _limits(words: list[str], others: set[str]) -> bool:
    """Whether a word that the other side lacks, such as "dropped" or "unsafe", may carry a denial."""
    own = (word for word in words if _stem(word) not in others)
    return any(_stem(word) in _limiting() or word.endswith("less") or _root(word) for word in own)


def _denies(mine: _Clause, theirs: list[_Clause]) -> bool:
    """It denies only words that one clause of the quote states."""
    denied, stems = set(_stems(list(mine.denied))), mine.stems
    if not denied or mine.is_denied_twice:
        return False
    if _NARROWING.intersection(mine.denied).difference(*(clause.stated for clause in theirs)):
        return False  # "not until spring" denies less than the quote states
    for other in (clause for clause in theirs if clause.denial):
        # "but these are not" denies words of another clause, unless it has a subject of its own
        also_denied = set(_stems(list(other.denied)))
        may_bear = other.stems & stems and (not also_denied or other.denial == "without")
        if may_bear or not other.stems or denied & also_denied:
            return False
    stating = [clause for clause in theirs if denied <= set(_stems(clause.stated))]
    if mine.denial == "without":
        return any("with" in clause.stated[-len(mine.denied) - 2 :] for clause in stating)
    subject = set(_stems(mine.stated))
    for clause in stating:
        rivals = (other for other in theirs if other is not clause and _limits(other.stated, stems))
        is_of_another = any(len(subject & other.stems) > len(subject & clause.stems) for other in rivals)
        # "Only admins can" says that others cannot, and not that admins cannot.
        words = clause.stated[clause.stated[0] == "only" and stems >= set(_stems(clause.stated[1:2])) :]
        words = [word for word in words if mine.denial != "never" or word not in _CONDITIONS]
        is_moved = {"from", "to"} <= set(words) and "longer" in mine.denied
        if not (_limits(words, stems) or is_of_another or is_moved):
            return True
    return False


def _affirms(mine: _Clause, whole: list[_Clause], theirs: list[_Clause]) -> bool:
    """It states what a clause of the quote denies, and nothing in it can carry that denial."""
    known = set().union(*(clause.stems for clause in theirs))
    for other in (clause for clause in theirs if clause.denial and not clause.is_denied_twice):
        rest = [clause for clause in theirs if clause is not other]
        excepted = set(_stems(list(dropwhile(lambda word: word not in _EXCEPTIONS, other.denied))))
        is_kept = not _EXCEPTIONS.isdisjoint(mine.stated)  # "until Friday" only drops the "not"
        is_carried = (
            _limits(mine.stated, known | set(map(_stem, other.denied)))
            or any(clause.denial and clause.stems & other.stems for clause in whole)
            # "not until Friday" is "after Friday", and "not without a key" is "with a key"
            or (excepted and not is_kept and (_CONDITIONS.intersection(mine.stated) or excepted & mine.stems))
            or any((c.denial == "without" or "unlike" in c.stated) and c.stems & mine.stems for c in rest)
            or any(mine.stems <= set(_stems(clause.stated)) for clause in rest)
        )
        if not is_carried and _repeats(mine, other, known):
            return True
    return False


def _repeats(mine: _Clause, other: _Clause, known: set[str]) -> bool:
    """Whether it has the denied words: all with their subject, or the first and none of another clause."""
    stems, words = mine.stems, other.denied
    if words[:1] == ("longer",):  # what is no longer so, was
        words = words[1:] if set(words[1:2]) <= set(mine.stated) and _PAST.isdisjoint(mine.stated) else ()
    for number, choice in enumerate(re.split(r" n?or ", " ".join(words))):
        denied = stems_of(choice)
        if not denied or not stems.issuperset(denied[: 1 if other.denial == "no" else 2]):
            continue
        lead = list(takewhile(denied[0].__ne__, _stems(mine.stated)))
        if len(lead) > 1 and lead[-1] not in known and "able" not in mine.stated:
            continue  # a verb of its own may say "not": "it breaks compatibility"
        if stems.issuperset([*_stems(other.stated), *denied]):
            return other.denial != "without" or stems <= known
        is_close = stems <= known or (other.stated and len(stems.intersection(denied)) > 1)
        if is_close and not number and stems & known <= other.stems:
            return True
    return False


@lru_cache(maxsize=1)
def _limiting() -> frozenset[str]:
    return frozenset(map(_stem, word_list("limiting", __file__)))


@lru_cache(maxsize=1)
def _opposites() -> list[tuple[set[str], set[str]]]:
    rows = (" ".join(row).partition(" / ") for row in word_rows("opposites", __file__))
    pairs = [({*map(_stem, one.split())}, {*map(_stem, other.split())}) for one, _, other in rows]
    return [*pairs, *((other, one) for one, other in pairs)]


def _root(word: str) -> str:
    """The stem of "safe" for "unsafe"; "" for a word without such a prefix."""
    found = _DENYING_PREFIX.fullmatch(word)
    return _stem(found[1] or found[2]) if found else ""


def _opposed(words: list[str], stated: list[str]) -> str:
    """A word whose opposite the quote states, while neither has a word of the other's side."""
    mine, theirs = set(map(_stem, words)), set(map(_stem, stated))
    for one, other in _opposites():
        if mine & one and theirs & other and not (mine & other or theirs & one):
            return next(word for word in words if _stem(word) in one)
    if (theirs ^ mine) & _limiting():
        return ""
    roots = {_root(word) for word in stated if _stem(word) not in mine}
    own = (word for word in words if _stem(word) not in theirs)
    return next((word for word in own if _stem(word) in roots or _root(word) in theirs - mine), "")


def _reversed(words: list[str], clauses: list[_Clause]) -> Iterator[str]:
    """An opposite in the quote's own frame. With the parties turned round, it may be fair."""
    stated = [word for clause in clauses if clause.denial in ("", "without") for word in clause.stated]
    if _EXCEPTIONS.intersection(stated) <= {"before"} and (word := _opposed(words, stated)):
        mine, theirs = list(dict.fromkeys(_stems(words))), _stems(stated)
        places = [theirs.index(stem) for stem in mine if stem in theirs]
        if places == sorted(places) and len(places) * 2 >= len(mine) - 1 > 0:
            yield f'the quote says the opposite of "{word}"'
