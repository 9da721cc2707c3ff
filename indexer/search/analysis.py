"""Text to terms. Notes, queries and highlights all pass through here, so they always agree.

Tantivy is given finished terms. Its own tokenizers split neither identifiers nor Chinese, and a vault repeats
its words so often that remembering each one's terms is faster than stemming them all.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import filterfalse, pairwise
from typing import NamedTuple

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from indexer.language import BASE_FORMS, STOP_WORDS, Memo, base_form, classes, fold, word_list

LONGEST_WORD = 128  # holds a SHA-512; the rest of a longer word is not indexed
_SEPARATORS = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) not in "_'+#\n")
_KEPT_DOT = b"\1"  # stands for a dot between digits while the other dots become spaces
_TO_SPACES = bytes.maketrans(_SEPARATORS + _KEPT_DOT, b" " * len(_SEPARATORS) + b".")
_ALL_TO_SPACES = bytes(c if chr(c).isalnum() else 32 for c in range(256))
_ALL_TO_X, _TOO_LONG = b"x" * 32 + b" " + b"x" * 223, b"x" * (LONGEST_WORD + 1)
_DOT_IN_NUMBER = re.compile(rb"\.(?<=[0-9]\.)(?=[0-9])")
GRAM = 4  # characters, the marks for a word's start and end among them
_VOWEL_LETTERS = dict.fromkeys(map(ord, "اويةىءוי"))
_SYLLABIC = "\u1100"  # unspaced scripts before this one spell with letters, so pairs say too little
# Words in these scripts take their own stemmer, whichever language the setting names.
_SCRIPT_STEMMERS = (
    ("\u0370", "\u03ff", "greek"),
    ("\u0400", "\u04ff", "russian"),
    ("\u0600", "\u06ff", "arabic"),
)
# The languages whose stop words Tantivy knows. Its English list lacks the question words.
_STOP_LISTS = (
    "danish", "dutch", "finnish", "french", "german", "hungarian",
    "italian", "norwegian", "portuguese", "russian", "spanish", "swedish",
)  # fmt: skip
_ENGLISH = frozenset(word.encode() for word in STOP_WORDS if len(word) > 2)  # "in" is in many languages
_ENGLISH_SHARE = 0.08  # English prose has about 0.25 of these, and other languages under 0.01
_FOREIGN_SHARE = 0.12
_SAMPLE = 120  # words


class Word(NamedTuple):
    """One word of a text, or one run of an unspaced script."""

    text: str  # folded
    term: str  # what it is indexed under; "" for a run
    parts: tuple[str, ...] = ()  # the terms of an identifier's parts, or a run's characters

    @property
    def pairs(self) -> list[str]:
        """A run's overlapping pairs of characters, which stand in for its words."""
        return [first + second for first, second in pairwise(self.parts)]

    @property
    def sought(self) -> Sequence[str]:
        """The terms that stand for it in a query."""
        return [self.term] if self.term else self.pairs or self.parts

    def terms(self) -> list[str]:
        return [*self.parts, self.term] if self.term else [*self.parts, *self.pairs]


def blank_separators(text: str) -> bytes:
    """The text with a space for each ASCII character that parts words, but with its lines."""
    data = text.encode("utf-8", "replace").replace(_KEPT_DOT, b" ")
    return (_DOT_IN_NUMBER.sub(_KEPT_DOT, data) if "." in text else data).translate(_TO_SPACES)


def chunks(text: str) -> list[bytes]:
    """The text cut at ASCII spaces and punctuation: nearly always one word each, and quick to make."""
    return blank_separators(text).split()


def is_foreign(pieces: list[bytes]) -> bool:
    """Whether a text has few English stop words, and many accented words or stop words of other languages.

    Lists, formulas and clipped English have none of these, and count as English.
    """
    sample = b" ".join(pieces[:: len(pieces) // _SAMPLE + 1]).lower().split()
    if sum(map(_ENGLISH.__contains__, sample)) >= _ENGLISH_SHARE * len(sample):
        return False
    return sum(map(_FOREIGN_WORDS.__getitem__, sample)) >= _FOREIGN_SHARE * len(sample)


def _is_foreign_word(lowered: bytes) -> bool:
    word = lowered.decode()
    if not (word[1:] and word.isalpha()) or word in STOP_WORDS:
        return False
    return not (word.isascii() and _stop_filter(*_STOP_LISTS).analyze(word))


_FOREIGN_WORDS = Memo(_is_foreign_word)


def foreign_stop_words(text: str) -> set[str]:
    """The stop words of a question, folded, in the language that has most of them."""
    from indexer.language import split_words

    words = " ".join(split_words(unicodedata.normalize("NFC", text).lower()))
    every = set(words.split())
    most = max((every.difference(_stop_filter(language).analyze(words)) for language in _STOP_LISTS), key=len)
    asking = every.intersection(word_list("foreign_question_words"))
    return set(map(fold, asking | most if len(most) > 1 else asking))


class Analyzer:
    def __init__(self, stemmer: str) -> None:
        self._language = stemmer
        self._terms = Memo(self._terms_of)
        self._stems = Memo(self._stem_of)
        self._spellings = Memo(_spellings_of)
        self._grams = Memo(self._grams_of)
        self.labels: Memo[str, str] = Memo(lambda text: self.joined(chunks(text)))  # headings and tags repeat

    def words(self, text: str) -> list[Word]:
        return [word for chunk in chunks(text) for word in self._words_of(chunk.decode())]

    def terms(self, text: str) -> list[str]:
        return self.joined(chunks(text)).split()

    def joined(self, pieces: list[bytes]) -> str:
        """The terms of some chunks, with spaces between, as they are indexed."""
        return " ".join(map(self._terms.__getitem__, pieces))

    def grams(self, pieces: Iterable[bytes]) -> str:
        """Each word as overlapping runs of characters, which its other forms and its compounds share."""
        return " ".join(map(self._grams.__getitem__, pieces))

    def having(self, pieces: list[bytes], terms: Set[str]) -> list[bytes]:
        """The distinct chunks that give any of the terms. Stemming is dear, so only likely ones are tried."""
        known = self._terms
        starts = tuple({term[: 1 + (len(term) > 3)].encode() for term in terms})
        return [
            chunk
            for chunk in set(pieces)
            if (chunk in known or _may_start(chunk, starts))
            and ((own := known[chunk]) in terms or (" " in own and not terms.isdisjoint(own.split())))
        ]

    def spellings(self, pieces: list[bytes]) -> str:
        """The folded words of some chunks, unstemmed, for typos, prefixes and substrings."""
        distinct, odd = set(pieces), []
        if not (plain := b" ".join(distinct)).isascii():
            odd = list(filterfalse(bytes.isascii, distinct))  # few, and only these need more than lowering
            plain = b" ".join(distinct.difference(odd))
        plain = plain.translate(_ALL_TO_SPACES).lower()
        if _TOO_LONG in plain.translate(_ALL_TO_X):
            plain = b" ".join(word[:LONGEST_WORD] for word in plain.split())
        return " ".join([plain.decode(), *map(self._spellings.__getitem__, odd)])

    def is_stop_word(self, word: Word) -> bool:
        language = self._language_of(word.text)
        if language in _STOP_LISTS:
            return not _stop_filter(language).analyze(word.text)
        return language in ("english", "none") and word.text in STOP_WORDS

    def stem(self, folded: str) -> str:
        return self._stems[folded]

    def _stem_of(self, folded: str) -> str:
        folded = folded[:LONGEST_WORD]
        if self._language == "none" or not folded.isalpha():
            return folded
        folded = base_form(folded) if self._language == "english" else folded
        return "".join(_stemmer(self._language_of(folded)).analyze(folded)) or folded

    def _language_of(self, word: str) -> str:
        if word.isascii():
            return self._language
        return next((name for low, high, name in _SCRIPT_STEMMERS if low <= word[0] <= high), self._language)

    def _terms_of(self, chunk: bytes) -> str:
        has_no_humps = chunk[1:].islower() or chunk.islower() or chunk.isupper() or chunk.isdigit()
        if has_no_humps and chunk.isalnum():
            return self._stems[chunk.decode().lower()]
        if (letters := chunk.replace(b"_", b"")).isalnum():  # an identifier, the commonest of the rest
            term = self._stems[letters.decode().lower()]
            parts = [self._stems[p.lower()] for p in _identifier_parts(chunk.decode().strip("_")) if p]
            return term if parts == [term] else " ".join([*parts, term])
        note, _, heading = chunk.partition(b"#")
        if note.isalnum() and heading.isalpha():  # as in a link
            return f"{self._terms[note]} {self._terms[heading]}"
        return " ".join([term for word in self._words_of(chunk.decode()) for term in word.terms()])

    def _grams_of(self, chunk: bytes) -> str:
        written = chunk.decode()
        if chunk.isalpha():
            return " ".join(grams_in(f"_{written[:LONGEST_WORD].lower()}_"))
        grams: list[str] = []
        accented = unicodedata.normalize("NFC", written.lower())
        for word in self._words_of(written):
            if not word.term:
                grams += grams_in(word.text) if word.text < _SYLLABIC else ()
            elif not word.text[0].isdigit():
                grams += grams_in(f"_{word.text[:LONGEST_WORD]}_")
                if "\u0590" <= word.text < "\u0780":  # Hebrew and Arabic inflect inside a root of consonants
                    grams += grams_in(f"_{word.text[:LONGEST_WORD]}_", GRAM - 1)
                    grams.append(f"~{word.term.translate(_VOWEL_LETTERS)}")
                # Accents are optional, but in Vietnamese they tell most words apart.
                if accented != word.text and accented.isalpha() and len(accented) == len(word.text):
                    grams.append(f"={accented[:LONGEST_WORD]}")
        return " ".join(grams)

    def _words_of(self, chunk: str) -> Iterator[Word]:
        if not chunk.isascii():
            chunk = chunk.translate(_DIGITS)
        if "." not in chunk:
            yield from self._undotted_words(chunk)
            return
        for at, piece in enumerate(re.split(r"(?<![A-Za-z0-9])([A-Za-z]*+[0-9]++(?:\.[0-9]++)++)", chunk)):
            yield from [self._version(piece.lower())] if at % 2 else self._undotted_words(piece)

    def _version(self, text: str) -> Word:
        """`v5.8.1` is the term 5.8.1, and is also found by 5.8, by v5 and by each number."""
        text = text[:LONGEST_WORD]
        number = text.lstrip("abcdefghijklmnopqrstuvwxyz") or text
        name, numbers = text.removesuffix(number), number.split(".")
        named = [self.stem(name)] if name[1:] else []
        named += [name + numbers[0]] if name else []
        series = [".".join(numbers[:end]) for end in range(2, min(len(numbers), 4))]
        return Word(text, number, (*named, *series, *filter(None, numbers)))

    def _undotted_words(self, chunk: str) -> Iterator[Word]:
        for kind, text in _runs(chunk):
            if kind == "w":
                yield from self._spaced_words(text)
            elif folded := fold(text):
                yield Word(folded, folded) if kind == "e" else Word(folded, "", _characters(folded))

    def _spaced_words(self, text: str) -> Iterator[Word]:
        for spelling in _split_at_symbols(text):
            if not (folded := fold(spelling).replace(" ", "")):
                continue
            pieces = [
                self.stem(part) for piece in _identifier_parts(spelling) for part in fold(piece).split()
            ]
            term = self.stem(folded.replace("_", ""))
            if term:
                yield Word(folded, term, () if pieces == [term] else tuple(pieces))


def _may_start(chunk: bytes, starts: tuple[bytes, ...]) -> bool:
    """Whether one of a chunk's terms can start in one of these ways."""
    lowered = chunk.lower()
    if not chunk.isascii() or lowered.decode() in BASE_FORMS:
        return True
    if chunk.isalpha() and chunk[1:].islower():
        return lowered.startswith(starts)
    return any(map(lowered.replace(b"_", b"").__contains__, starts))


def grams_in(text: str, size: int = GRAM) -> list[str]:
    return [text[at : at + size] for at in range(len(text) - size + 1)]


def _ascii_digit(code: int) -> str:
    return str(unicodedata.decimal(chr(code), chr(code)))


_DIGITS = Memo(_ascii_digit)


@cache
def analyzer(stemmer: str) -> Analyzer:
    """The process's one analyzer for a language, so that its memory of words is shared."""
    return Analyzer(stemmer)


@cache
def _stemmer(language: str) -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer(language)).build()


@cache
def _stop_filter(*languages: str) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.whitespace())
    for language in languages:
        builder = builder.filter(Filter.stopword(language))
    return builder.build()


def _runs(chunk: str) -> list[tuple[str, str]]:
    """The stretches of one class of character, each with that class."""
    kinds = classes(chunk)
    if kinds and not kinds.strip("w"):
        return [("w", chunk)]
    return [(m[0][0], chunk[m.start() : m.end()]) for m in re.finditer("w+|[um]+|e", kinds)]


def _characters(run: str) -> tuple[str, ...]:
    """A run's letters, each with its marks."""
    return tuple(run[m.start() : m.end()] for m in re.finditer("[^ ]m*", classes(run)))


def _split_at_symbols(text: str) -> list[str]:
    """Keep "don't", "C++" and "F#" whole, drop "'s", and cut at other apostrophes, pluses and hashes."""
    text = text.removesuffix("'s") if text[-3:-2].isalnum() else text
    if text.replace("_", "").isalnum():
        return [text.strip("_")]
    text = re.sub(r"(?i)(?<=n)'(?=t\b)|(?<=\w)'s\b", "", text.replace("’", "'"))
    words = re.findall(r"(?<!\w)[A-Za-z](?:\+\+|#)(?![A-Za-z])|[^'+#]+", text)
    return [word.strip("_") for word in words]


def _identifier_parts(word: str) -> list[str]:
    """`parse_HTMLPage` gives parse, HTML and Page. The plural of an acronym, as in "PDFs", stays whole."""
    if len(word) > 64:
        return []  # encoded data, not a name
    parts = word.rstrip("+#").split("_")
    if word[1:].islower() or word.isupper():
        return parts
    return [piece for part in parts for piece in _humps(part)]


def _humps(word: str) -> list[str]:
    cuts = [
        i
        for i in range(1, len(word))
        if word[i].isupper()
        and (word[i - 1].islower() or (word[i + 1 : i + 2].islower() and word[i + 1 :] != "s"))
    ]
    return [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]


def _spellings_of(chunk: bytes) -> str:
    return " ".join(spellings_in(fold(chunk.decode())))


def spellings_in(folded: str) -> list[str]:
    """The unbroken stretches of letters and digits in folded text; of an unspaced script, each character."""
    if folded.isascii():
        return [word[:LONGEST_WORD] for word in folded.encode().translate(_ALL_TO_SPACES).decode().split()]
    found: list[str] = []
    for kind, run in _runs(folded):
        found += [word[:LONGEST_WORD] for word in re.findall(r"[^_'+#]+", run)] if kind == "w" else run
    return found
