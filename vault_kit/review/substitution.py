"""Whether a claim puts one name or number where its quote has another. In English.

The place of a name is the words beside it, as far as the first that carries meaning: "designed by …".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from indexer.language import STOP_WORDS, fold, word_rows
from vault_kit.review.polarity import stems_of

_NAME = r"[A-Z][\w-]*(?: [A-Z][\w-]*)*"
_TOKEN = re.compile(rf"({_NAME})|[\w'’-]+(?:[.,]\d+)*|[^\w\s]")
_ARTICLES = ("a", "an", "the")
_LIST_JOINTS = (",", "and", "or")
Place = tuple[str, ...]


class _Token(NamedTuple):
    kind: Literal["name", "number", "word", "small", "stop"]
    key: str
    text: str


def substituted(text: str, sentences: str) -> Iterator[str]:
    theirs, known, said = _places(sentences, is_quote=True), set(stems_of(sentences)), set(stems_of(text))
    for place, tokens in _places(text).items():
        for mine in tokens:
            others = [token for token in theirs.get(place, ()) if token.kind == mine.kind]
            words, rivals = set(mine.key.split()), {word for other in others for word in other.key.split()}
            # A name that the quote lacks may be the same thing's other name, and a claim that names both
            # parties may have turned its sentence round.
            is_spared = mine.kind == "name" and (not words <= known or rivals <= said)
            is_spared |= mine.text[0].isdigit()  # figures have a check of their own
            if words and rivals and words.isdisjoint(rivals) and not is_spared:
                yield f'the quote has "{others[0].text}" where this has "{mine.text}"'


def _places(text: str, *, is_quote: bool = False) -> dict[Place, list[_Token]]:
    """The names and numbers that stand in each place. A number's place is what it counts."""
    tokens, places, counted = list(_tokens(text)), defaultdict(list), ""
    for at, token in enumerate(tokens):
        if token.kind == "name":
            for side, beside in (("before", tokens[:at][::-1]), ("after", tokens[at + 1 :])):
                if words := _beside(beside):
                    places[side, *words].append(token)
        elif token.kind == "number":
            if tokens[at + 1 :] and tokens[at + 1].kind == "word":
                counted = tokens[at + 1].key
                places["after", counted].append(token)
            elif counted and is_quote:  # "three lifts, against five" may count lifts twice
                places["after", counted].append(token)
    return places


def _beside(tokens: list[_Token]) -> Place:
    """Two words or more, of which one carries meaning. The names of a list share their place."""
    while tokens[1:] and tokens[0].key in _LIST_JOINTS and tokens[1].kind in ("name", "stop"):
        tokens = tokens[2 if tokens[1].kind == "name" else 1 :]
    words = list(takewhile(lambda token: token.kind in ("word", "small"), tokens))
    length = next((max(2, count) for count, word in enumerate(words, 1) if word.kind == "word"), 0)
    return tuple(word.key for word in words[:length]) if length <= len(words) else ()


def _tokens(text: str) -> Iterator[_Token]:
    numbers = {word: row[0] for row in word_rows("numbers") for word in row[1:]}
    for found in _TOKEN.finditer(text):
        written = found[0]
        if found[1]:  # "In Osk" and "The Guild" open with a word that is no part of the name
            first, _, rest = written.partition(" ")
            if fold(first) in STOP_WORDS or fold(first) in numbers:
                yield from _tokens(fold(first))
                written = rest
            if written:
                yield _Token("name", " ".join(stems_of(written)), written)
        elif (word := fold(written)) in numbers or re.fullmatch(r"[1-9]\d?(?:st|nd|rd|th)?", word):
            yield _Token("number", numbers.get(word) or re.sub(r"\D", "", word), written)
        elif stems := stems_of(word):
            yield _Token("word", " ".join(stems), written)
        elif word not in _ARTICLES:
            yield _Token("small" if word.isalpha() and word not in _LIST_JOINTS else "stop", word, written)
