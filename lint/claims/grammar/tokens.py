"""A statement's text as words, names, values and punctuation."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from indexer.language import NUMBERS, PERIODS, Value, find_values, without_contractions, words_and_marks
from lint.claims import lexicon
from lint.claims.statements import CODE, END, LINK, SHOWN
from lint.claims.vocabulary import FUNCTION_WORDS, Lexeme, word_of, words_in

_MARKED = re.compile(f"{LINK}([^{SHOWN}]*){SHOWN}([^{END}]*){END}|{CODE}([^{END}]*){END}")
_QUOTATION = re.compile(
    r"[\"“„«](?:[^\"“”»\s]++\s){3,}+[^\"“”»]*+[\"”»]?|(?<!\w)['‘](?:[^'’\s]++\s){4,}+[^'’]*+['’](?!\w)"
)
_HYPHEN_OF_HOURS = re.compile(r"(?:(?<=:\d\d)|(?<=[ap]m))-(?=\d)")
_WHOLE_WORDS = frozenset().union(
    lexicon.OPPOSITES, lexicon.OPPOSITES.values(), lexicon.STATES, lexicon.SCOPES
)
_PHRASE_STARTS = frozenset(phrase[0] for phrase in lexicon.PHRASES)
_NONE = word_of("")


class Token(NamedTuple):
    kind: Literal["word", "small", "name", "value", "mark"]  # small: a function word
    text: str
    lower: str = ""  # for words, small words and marks
    word: Lexeme = _NONE
    value: Value | None = None
    target: str = ""  # a link's
    is_sure: bool = False  # a name for certain, and not just the first word of a sentence

    @property
    def concepts(self) -> list[str]:
        if self.kind == "name":
            return [concept for word in words_in(self.text) if (concept := word_of(word).concept)]
        return [self.word.concept] if self.word.concept else []

    @property
    def is_content(self) -> bool:
        return self.kind in ("word", "name")


@lru_cache(maxsize=50_000)
def word_token(text: str) -> Token:
    lower = text.lower()
    return Token("small" if lower in FUNCTION_WORDS else "word", text, lower, word_of(lower))


def tokens_of(text: str, *, is_title: bool = False) -> list[Token]:
    """In a title, such as a heading or a key, capitals alone make no name."""
    text = _QUOTATION.sub(" said ", text.replace("’", "'"))  # someone else's words are a hedge
    found: list[Token] = []
    position = 0
    for match in _MARKED.finditer(text):
        found += _plain(text[position : match.start()])
        if shown := (match[2] or match[3] or "").strip():
            found.append(_marked(shown, match[1] or ""))
        position = match.end()
    found += _plain(text[position:])
    return _with_phrases([token for token in _with_names(found, is_title) if not _is_manner(token)])


def _is_manner(token: Token) -> bool:
    """The "directly" of "reports directly to" adds nothing."""
    is_adverb = token.kind == "word" and token.lower.endswith("ly") and not token.word.concept
    return is_adverb and token.lower not in PERIODS and token.lower not in lexicon.HEDGES


def _marked(shown: str, target: str) -> Token:
    for start, end, value in find_values(shown):
        if (start, end) == (0, len(shown)) and (not target or value.kind == "date"):
            return Token("value", shown, value=value)
        break
    if shown.lower() in ("true", "false", "yes", "no"):
        return word_token(shown)
    return Token("name", shown, target=target, is_sure=True)


def _plain(text: str) -> Iterator[Token]:
    text = without_contractions(text)
    if not text or text.isspace():
        return
    if "-" in text:
        text = _HYPHEN_OF_HOURS.sub("–", text)
    position = 0
    for start, end, value in find_values(text):
        yield from _words(text[position:start])
        if value.kind == "name":
            yield Token("name", value.text, is_sure=True)
        else:
            yield Token("value", value.text, value=value)
        position = end + bool(text[end : end + 1] == "-" and text[end + 1 : end + 2].isalpha())
    yield from _words(text[position:])


def _words(text: str) -> Iterator[Token]:
    for piece in words_and_marks(text):
        if piece.isalpha() or piece == "'s" or piece.lower() in _WHOLE_WORDS:
            yield word_token(piece)
        elif not piece[0].isalnum():
            yield Token("mark", piece, piece)
        elif piece.lower() in ("e.g", "i.e", "2fa"):
            yield word_token(piece.replace(".", ""))
        elif piece.lower().removeprefix("non-").removesuffix("-free").isalpha():
            yield word_token(piece)
        elif piece.replace("-", "").isalpha():
            yield from map(word_token, piece.split("-"))
        else:  # an identifier: db-01, quill.example, NL204
            yield Token("name", piece, is_sure=True)


def _with_names(tokens: list[Token], is_title: bool) -> list[Token]:
    """Join each run of capitalised words into a name."""
    found: list[Token] = []
    index = 0
    while index < len(tokens):
        opens = index == 0 or tokens[index - 1].lower in (":", "—", "–", "-")
        end = _end_of_name(tokens, index, opens) if tokens[index].text[:1].isupper() else index
        run = tokens[index:end]
        if run and not (
            all(token.word.is_common for token in run) and (is_title or (opens and len(run) == 1))
        ):
            found.append(
                Token(
                    "name",
                    " ".join(t.text for t in run).replace(" 's", "'s"),
                    is_sure=len(run) > 1 or not opens or run[0].is_sure,
                )
            )
        else:
            found += run or [tokens[index]]
        index = max(end, index + 1)
    return found


def _end_of_name(tokens: list[Token], start: int, opens: bool) -> int:
    first = tokens[start]
    if first.kind not in ("word", "name") or first.target or first.lower in NUMBERS:
        return start
    if opens and (
        first.lower in lexicon.OPENERS or (first.word.is_verb and not first.word.among(lexicon.CATEGORIES))
    ):
        return start
    end = start + 1
    while end < len(tokens):
        token = tokens[end]
        is_glue = (
            token.text in lexicon.NAME_GLUE and end + 1 < len(tokens) and _continues_name(tokens[end + 1])
        )
        is_glue |= token.lower == "'s" and end + 1 < len(tokens) and _is_place(tokens[end + 1])
        if not (
            _continues_name(token)
            or (is_glue and not _is_term(tokens[end - 1]) and not (opens and first.word.is_common))
        ):
            break
        end += 1
    while end > start and _is_term(tokens[end - 1]) and (end == start + 1 or tokens[end - 1].text.isupper()):
        end -= 1
    return end


def _continues_name(token: Token) -> bool:
    is_letter = len(token.text) == 1 and token.text != "I"
    is_code = token.kind == "name" and token.text.isupper()  # the second half of a postcode
    return (token.text[:1].isupper() or is_code) and not token.target and (token.is_content or is_letter)


def _is_place(token: Token) -> bool:
    """The "Hall" of "St Orrin's Hall"."""
    return token.text.istitle() and token.kind == "word" and token.word.is_common


def _is_term(token: Token) -> bool:
    """RAM, CEO and Windows have capitals, but name an attribute or a circumstance."""
    is_attribute = token.word.concept in lexicon.ATTRIBUTES and token.text.isupper()
    return (
        (is_attribute and not token.word.among(lexicon.CATEGORIES))
        or token.lower in lexicon.SCOPES
        or token.lower in PERIODS
    )


def _with_phrases(tokens: list[Token]) -> list[Token]:
    found: list[Token] = []
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        if token.word.among(_PHRASE_STARTS):
            token, length = _phrase_at(tokens, index)
        found.append(token)
        index += length
    return found


def _phrase_at(tokens: list[Token], index: int) -> tuple[Token, int]:
    first = tokens[index]
    for length in (3, 2):
        run = tokens[index : index + length]
        for lemma in first.word.lemmas if len(run) == length else ():
            if idea := lexicon.PHRASES.get(
                (lemma, *(token.lower or token.text.lower() for token in run[1:]))
            ):
                token = word_token(idea)._replace(text=" ".join(token.text for token in run))
                if token.kind == "word" and (
                    first.word.ending == "past"
                    or (first.word.is_verb and (run[-1].kind == "small" or first.word.ending))
                ):
                    token = token._replace(word=token.word._replace(is_verb=True, ending=first.word.ending))
                return token, length
    return first, 1
