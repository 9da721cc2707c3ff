"""Whether a claim is fair to its quote, as far as code can show.

Figures are held against the quote's paragraph, names against the whole source, and denials, opposites and
the places of names and figures against the quote's sentences. Those three know only English. Lint's comparer
says whether a claim gives the quote's subject a value that the quote lacks.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from indexer.language import (
    MONTHS,
    STOP_WORDS,
    find_values,
    fold,
    is_negated,
    singular,
    split_sentences,
    split_words,
    word_list,
)
from indexer.markdown import plain_text
from lint.claims import compare_statements
from vault_kit.review.comparisons import misattributed
from vault_kit.review.polarity import stems_of, turned, words_of
from vault_kit.review.quotes import Quotable, comparable
from vault_kit.review.specifics import agrees, lacking, respelled, unsupported, values_in
from vault_kit.review.substitution import substituted

_NAME = re.compile(r"(?<![\w./@#-])[A-Z][A-Za-z]+(?![\w/]|\.\w)")
_NAMES = r"[A-Z]\w+(?: [A-Z]\w+)*"
_TOO_FEW = 10  # words to tell a language by
_MOST_COUNTED = 12
_SAYS_MUCH = 5  # words that carry meaning
_SAME_START = 4  # letters that make "Norwegian" a form of "Norway"


def unfair(
    text: str, quotes: Sequence[str], source: Quotable, also: str = "", held: str = "", under: str = ""
) -> list[str]:
    """Why `text` cannot rest on the quotes. `also` is known of the source, and `held` is other evidence."""
    if absent := [quote for quote in quotes if quote not in source]:
        return [f'"{quote[:80]}" is not in the evidence; copy it word for word' for quote in absent]
    if not text or any(comparable(text) == comparable(quote) for quote in quotes):
        return [f'the quote "{quote}" says too little' for quote in quotes if not stems_of(quote)]
    if thin := [quote for quote in quotes if len(stems_of(quote)) < 2 and not values_in(quote)]:
        return [f'the quote "{quote}" says too little; quote the words that show it' for quote in thin]
    text = plain_text(text)
    paragraphs = "\n\n".join([*(_around(quote, source) for quote in quotes), held])
    whole = Quotable(f"{source.text}\n\n{also}\n\n{held}")
    reasons = [f"{what} is not in the evidence" for what in unsupported(text, whole, is_prose=True)]
    if not reasons and (quotes or held):
        far = (what for what in lacking(text, Quotable(f"{paragraphs}\n\n{also}")) if _is_measure(what))
        reasons += [f"{what} is not near its quote; add a quote that has it" for what in far]
    sentences = " ".join([*(_sentences(quote, paragraphs) for quote in quotes), held])
    if not reasons:
        reasons += _other_value(text, sentences)
    if _is_english(whole.text) and (text.isascii() or _is_english(text)):
        reasons += [f"the name {name} is not in the evidence" for name in _new_names(text, sentences, whole)]
        reasons += [
            *_unrelated(text, paragraphs),
            *turned(text, sentences, under),
            *_swapped(text, sentences),
            *substituted(text, sentences),
            *misattributed(text, sentences),
            *_miscounted(text, sentences, paragraphs),
        ]
    return list(dict.fromkeys(reasons))


def _unrelated(text: str, paragraphs: str) -> Iterator[str]:
    """A long claim shares something with where it comes from, unless it is a translation."""
    stems, is_english = set(stems_of(text)), any(word[2:] and word in STOP_WORDS for word in words_of(text))
    is_apart = paragraphs.strip() and stems.isdisjoint(stems_of(paragraphs)) and not values_in(text)
    if is_english and len(stems) >= _SAYS_MUCH and is_apart:
        yield "no word is that of its quote's paragraph; quote the words that show it"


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


@lru_cache(maxsize=4)
def _is_english(text: str) -> bool:
    words = words_of(text[:5000])
    return sum(word in STOP_WORDS for word in words) * 9 > len(words) - _TOO_FEW


def _other_value(text: str, sentences: str) -> Iterator[str]:
    """A count or a weekday in words may be the reviewer's own, unless the quote gives another."""
    given = values_in(sentences)
    own = [value.text for value in values_in(text) if not any(agrees(value, other) for other in given)]
    if not own or is_negated(text) or is_negated(sentences):
        return
    verdict = compare_statements(text, sentences)
    if not any(value in verdict.difference for value in own):
        return  # the comparer takes the figures of two parties for two figures of one
    # Quotes that give two values, as those of a change do, bear out either.
    if verdict.relation == "conflict" != compare_statements(sentences, sentences).relation:
        yield f"the quote says otherwise ({verdict.difference})"


def _miscounted(text: str, sentences: str, paragraphs: str) -> Iterator[str]:
    """A reviewer may count what its quote lists, but not give a number to what the quote leaves open."""
    for _, end, value in find_values(text := respelled(text)):
        is_count = value.kind == "amount" and not value.unit and 1 < value.low == value.high
        if (
            not is_count
            or re.search(r"\d", value.text)
            or any(agrees(value, v) for v in values_in(paragraphs))
        ):
            continue
        counted = re.match(r"(?: (?!of\b)[\w-]+){0,2}? (\w+s|men|women|people|children)\b", text[end:])
        is_ratio = re.match(r" times (?:the|as|more|\w+er)\b", text[end:])  # which it may work out
        is_given = re.search(r"\b(?:twice|times)\b", sentences)
        if not counted or counted[1] in STOP_WORDS or (is_ratio and not is_given):
            continue
        listed = 1 + len(re.findall(r", (?:and |or )?| and | or |; ", sentences))
        is_listed = (
            listed >= value.low or len(re.findall(r"(?m)^\s*(?:[-*+|]|\d+\.) ", paragraphs)) >= value.low
        )
        if not is_listed and (
            f" {counted[1]}" in sentences or counted[1] == "times" or value.low > _MOST_COUNTED
        ):
            yield f"the figure {value.text} is not in the evidence"


def _new_names(text: str, sentences: str, source: Quotable) -> Iterator[str]:
    known = set(split_words(fold(source.text)))
    known |= {word[:_SAME_START] for word in known}
    capitalised = " ".join(_NAME.findall(source.text))
    initials = "".join(word[0] for word in capitalised.split())
    initials += " " + "".join(word[0] for word in words_of(sentences) if word not in STOP_WORDS).upper()
    months = {form[-5:-3] for value in values_in(source.text) if value.kind == "date" for form in value.forms}
    known |= {month.lower() for number, month in enumerate(MONTHS, 1) if f"{number:02}" in months}
    known |= word_list("common_capitals", __file__)
    values = (range(start, end) for start, end, v in find_values(text) if v.kind in ("date", "amount"))
    runs = (run for run in re.finditer(_NAMES, text) if " " in run[0])
    spelled_out = (
        range(*r.span())
        for r in runs
        if re.sub(r"[^A-Z]", "", r[0].removeprefix("The ")) in capitalised.split()
    )
    in_values = {at for span in (*values, *spelled_out) for at in span}
    for found in (found for found in _NAME.finditer(text) if found.start() not in in_values):
        name, word = found[0], fold(found[0])
        if word in STOP_WORDS or word.removesuffix("s") in known or word in known:
            continue
        if name.isupper() and name in initials:
            continue
        if name.istitle() and word[:_SAME_START] in known:
            continue
        opens = not re.search(r"[\w,'’](?: [(\"“]?|-)$", text[: found.start()])
        if not opens or not name.istitle() or _stands_for_a_name(word, text[found.end() :], sentences):
            yield name


def _stands_for_a_name(word: str, rest: str, sentences: str) -> bool:
    """A first word has a capital anyway. It is a name if a name has its place in the quote."""
    if singular(word) in map(singular, word_list("nouns")) or word.endswith(("ing", "ly")):
        return False
    if re.match(r"['’]s ", rest):
        return not word.endswith(("day", "en", "one", "ple"))  # today's, children's
    if re.search(r"\w{4}(?:ist|ian|[eo]r|[ae]nt|tion|ics?|al)$", word):  # a role or a quality, as a rule
        return False
    if part := re.match(r" [A-Z][a-z]+\b", rest):
        before = re.search(rf"\b([A-Z]\w+){part[0]}", sentences)
        return before is not None and fold(before[1]) not in STOP_WORDS
    if re.match(r" (?:an?|the|of|in|on|to|for) ", rest):  # it may be a verb or a noun
        return False
    subject = _subject_of(" ".join(rest.split()[:2]), sentences)
    return bool(subject) and not subject.endswith(("s", "ing", "ly")) and not word.endswith("s")


def _subject_of(words: str, sentences: str) -> str:
    """The name that opens a sentence and goes on with these words."""
    found = (
        re.search(rf"(?:^|[.;:] )(?:The )?({_NAMES}) {re.escape(words)}(?!\w)", sentences) if words else None
    )
    return found[1] if found and fold(found[1]) not in STOP_WORDS else ""


def _swapped(text: str, sentences: str) -> Iterator[str]:
    """Names have changed places around the same words: who bought whom."""
    for first, second in combinations(re.finditer(rf"\b(?!The ){_NAMES}", text), 2):
        between = text[first.end() : second.start()]
        is_directed = stems_of(between) or between == " to "
        is_turned = f"{second[0]}{between}{first[0]}" in sentences
        if is_directed and is_turned and f"{first[0]}{between}{second[0]}" not in sentences:
            yield f"the quote has {first[0]} and {second[0]} the other way round"
