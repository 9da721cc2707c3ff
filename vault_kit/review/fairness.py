"""Whether a claim is fair to its quote, as far as code can show.

Figures are held against the quote's paragraph, names against the whole source, and denials, opposites and
the order of names against the quote's sentences. Those three know only English. Lint's comparer says whether
a claim gives the quote's subject another value.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from indexer.language import (
    STOP_WORDS,
    find_values,
    fold,
    is_negated,
    is_negation,
    split_sentences,
    split_words,
    word_list,
    word_rows,
)
from indexer.markdown import plain_text
from indexer.search import analyzer
from lint.claims import compare_statements
from vault_kit.review.quotes import Quotable, comparable
from vault_kit.review.specifics import lacking, unsupported, values_in

_CLAUSE_END = re.compile(
    r"[;:()—–]|[.,!?](?!\w)|\b(?:but|because|so|since|while|whereas|although|which|and)\b"
)
_NAME = re.compile(r"(?<![\w./@#-])[A-Z][A-Za-z]+(?![\w/]|\.\w)")
_DEGREES = ("more", "most", "less", "least")  # which a stemmer makes one
_TOO_FEW = 10  # words to tell a language by
_SAME_START = 4  # letters that make "Norwegian" a form of "Norway"


def unfair(text: str, quotes: Sequence[str], source: Quotable, also: str = "", held: str = "") -> list[str]:
    """Why `text` cannot rest on the quotes. `also` is known of the source, and `held` is other evidence."""
    if absent := [quote for quote in quotes if quote not in source]:
        return [f'"{quote[:80]}" is not in the evidence; copy it word for word' for quote in absent]
    if not text or any(comparable(text) == comparable(quote) for quote in quotes):
        return [f'the quote "{quote}" says too little' for quote in quotes if not _stems(quote)]
    if thin := [quote for quote in quotes if len(_stems(quote)) < 2 and not values_in(quote)]:
        return [f'the quote "{quote}" says too little; quote the words that show it' for quote in thin]
    text = plain_text(text)
    paragraphs = "\n\n".join([*(_around(quote, source) for quote in quotes), held])
    whole = Quotable(f"{source.text}\n\n{also}\n\n{held}")
    reasons = [f"{what} is not in the evidence" for what in unsupported(text, whole)]
    if not reasons and (quotes or held):
        far = (what for what in lacking(text, Quotable(f"{paragraphs}\n\n{also}")) if _is_measure(what))
        reasons += [f"{what} is not near its quote; add a quote that has it" for what in far]
    sentences = " ".join([*(_sentences(quote, paragraphs) for quote in quotes), held])
    if not reasons:
        reasons += _other_value(text, sentences)
    if _is_english(whole.text) and (text.isascii() or _is_english(text)):
        reasons += [f"the name {name} is not in the evidence" for name in _new_names(text, sentences, whole)]
        reasons += [*_turned(text, sentences), *_reversed(text, sentences), *_swapped(text, sentences)]
    return list(dict.fromkeys(reasons))


def _is_measure(what: str) -> bool:
    """A year or a version may be named once for a whole source."""
    return what.startswith("the figure") and not re.search(r" (?:\d{4}|\d+(?:\.\d+)+)$", what)


@lru_cache(maxsize=4)
def _paragraphs(text: str) -> list[Quotable]:
    return [Quotable(paragraph) for paragraph in re.split(r"\n[ \t>]*\n", text)]


def _around(quote: str, source: Quotable) -> str:
    return "\n\n".join(p.text for p in _paragraphs(source.text) if quote in p) or quote


def _sentences(quote: str, paragraphs: str) -> str:
    """The quote with the rest of its sentences, which may hold the "not" that it leaves out."""
    blocks = re.split(r"\n(?=\s*(?:[-*+|>#\n]|\d+\. ))", paragraphs)
    sentences = (sentence for block in blocks for sentence in split_sentences(plain_text(block)))
    return next((sentence for sentence in sentences if quote in Quotable(sentence)), plain_text(quote))


def _words(text: str) -> list[str]:
    return split_words(fold(text).replace("’", "'"), joined_by="'")


def _stem(word: str) -> str:
    if word in _DEGREES:
        return word
    return "".join(found.term for found in analyzer("english").words(word.removesuffix("'s"))) or word


def _stems(text: str) -> list[str]:
    return [_stem(word) for word in _words(text) if word not in STOP_WORDS and not is_negation(word)]


@lru_cache(maxsize=4)
def _is_english(text: str) -> bool:
    words = _words(text[:5000])
    return sum(word in STOP_WORDS for word in words) * 9 > len(words) - _TOO_FEW


def _other_value(text: str, sentences: str) -> Iterator[str]:
    """A count or a weekday in words may be the reviewer's own, unless the quote gives another."""
    if not values_in(text):
        return
    verdict = compare_statements(text, sentences)
    # Quotes that give two values, as those of a change do, bear out either.
    if verdict.relation == "conflict" != compare_statements(sentences, sentences).relation:
        yield f"the quote says otherwise ({verdict.difference})"


def _new_names(text: str, sentences: str, source: Quotable) -> Iterator[str]:
    known = set(split_words(fold(source.text)))
    known |= {word[:_SAME_START] for word in known}
    capitalised = " ".join(_NAME.findall(source.text))
    initials = "".join(word[0] for word in capitalised.split())
    dates = {at for start, end, v in find_values(text) if v.kind == "date" for at in range(start, end)}
    for found in (found for found in _NAME.finditer(text) if found.start() not in dates):
        name, word = found[0], fold(found[0])
        if word in STOP_WORDS or word.removesuffix("s") in known or word in known:
            continue
        if name.isupper() and name in initials:
            continue
        if name.istitle() and (word[:_SAME_START] in known or word in word_list("common_capitals", __file__)):
            continue
        opens = not re.search(r"[\w,'’](?: [(\"“]?|-)$", text[: found.start()])
        if not opens or not name.istitle() or _stands_for_a_name(text[found.end() :], sentences):
            yield name


def _stands_for_a_name(rest: str, sentences: str) -> bool:
    """A first word has a capital anyway. It is a name if a name has its place in the quote."""
    if re.match(r" [A-Z][a-z]+ [a-z]", rest) and not re.search(rf"(?<![a-z] ){rest.split()[0]}", sentences):
        return True
    following = re.escape(" ".join(rest.split()[:2]))
    before = re.search(rf"\b([A-Z]\w+) {following}", sentences) if following else None
    if before is None or re.match(r" (?:an?|the|of|in|on|to|for) ", rest):  # it may be a verb or a noun
        return False
    return fold(before[1]) not in STOP_WORDS and not before[1].endswith(("s", "ing", "ly"))


def _clauses(text: str) -> list[list[str]]:
    return [words for clause in _CLAUSE_END.split(text) if (words := _words(clause))]


def _turned(text: str, sentences: str) -> Iterator[str]:
    """A clause states or denies only words of the quote, whose closest clause does the reverse."""
    theirs = {clause: _words(clause) for clause in _CLAUSE_END.split(sentences)}
    if any(is_negation(words[-1]) for words in theirs.values() if words):
        return  # "but these are not" denies words of another clause
    for clause in _CLAUSE_END.split(text):
        words = _words(clause)
        denial = next((at for at, word in enumerate(words) if is_negation(word)), 0)
        stems, meant = set(_stems(clause)), set(_stems(" ".join(words[denial:])))
        shared = {other: len(stems.intersection(_stems(other))) for other in theirs}
        closest = [other for other in theirs if shared[other] == max(shared.values())]
        # A word such as "dropped" may carry the denial that the other side spells out.
        hedges = (_limiting() - stems) & {_stem(word) for other in closest for word in theirs[other]}
        is_alike = meant and meant <= set(_stems(sentences)) and not hedges
        if is_alike and all(is_negated(other) != is_negated(clause) for other in closest):
            yield f'only one of "{clause.strip()}" and its quote is negated'


@lru_cache(maxsize=1)
def _limiting() -> frozenset[str]:
    return frozenset(map(_stem, word_list("limiting", __file__)))


@lru_cache(maxsize=1)
def _opposites() -> list[tuple[set[str], set[str]]]:
    rows = (" ".join(row).partition(" / ") for row in word_rows("opposites", __file__))
    pairs = [({*map(_stem, one.split())}, {*map(_stem, other.split())}) for one, _, other in rows]
    return [*pairs, *((other, one) for one, other in pairs)]


def _opposed(mine: set[str], sentences: str) -> str:
    """A stem of `mine` whose opposite the sentences have, while neither has a word of the other's side."""
    theirs = set(map(_stem, _words(sentences)))
    for one, other in _opposites():
        if mine & one and theirs & other and not (mine & other or theirs & one):
            return min(mine & one)
    if theirs & _limiting():
        return ""
    prefixed = ((a, b) for a in mine - theirs for b in theirs - mine if min(len(a), len(b)) > 3)
    return next((a for a, b in prefixed if a in (f"un{b}", f"non{b}") or b in (f"un{a}", f"non{a}")), "")


def _reversed(text: str, sentences: str) -> Iterator[str]:
    """An opposite in the quote's own frame. With a denial, or the parties turned round, it may be fair."""
    words, theirs = _words(text), _stems(sentences)
    affirmed = (" ".join(clause) for clause in _clauses(sentences) if not any(map(is_negation, clause)))
    stem = _opposed(set(map(_stem, words)), " ".join(affirmed))
    if stem and not any(map(is_negation, words)):
        mine = list(dict.fromkeys(_stems(text)))
        places = [theirs.index(word) for word in mine if word in theirs]
        if places == sorted(places) and len(places) * 2 >= len(mine) - 1 > 0:
            yield f'the quote says the opposite of "{next(w for w in words if _stem(w) == stem)}"'


def _swapped(text: str, sentences: str) -> Iterator[str]:
    """Two names have changed places around the same words: who bought whom."""
    runs = re.finditer(r"\b[A-Z]\w+(?: [A-Z]\w+)*", text)
    for first, second in combinations(runs, 2):
        between = text[first.end() : second.start()]
        if _stems(between) and first[0] != second[0] and f"{second[0]}{between}{first[0]}" in sentences:
            yield f"the quote has {first[0]} and {second[0]} the other way round"
