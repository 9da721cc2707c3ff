"""Notes that a sentence names without a link or capitals."""

import re
from collections.abc import Iterator

from lint.contradictions.english.vocabulary import FUNCTION_WORDS
from lint.contradictions.names import Naming
from lint.contradictions.reading import CODE, END, blanked

_LONGEST_NAME = 4  # words
_RUN = re.compile(r"(?<![\w'’.-])[\w-]++(?![.:,]\d)(?: [\w-]++(?![.:,]\d))++")


def with_names_marked(sentence: str, naming: Naming) -> str:
    """So that "the nightly reindex" or "the claims uploader" is read as one name, whatever its words mean."""
    for start, words in reversed(list(_phrases(blanked(sentence, "\0")))):
        for length in range(min(len(words), _LONGEST_NAME), 1, -1):
            name = " ".join(words[:length])
            if not name.istitle() and naming(name, False):
                sentence = f"{sentence[:start]}{CODE}{name}{END}{sentence[start + len(name) :]}"
                break
    return sentence


def _phrases(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each run of two or more words that are not small ones, and where it starts."""
    for run in _RUN.finditer(text):
        position, words = run.start(), list[str]()
        for word in (*run[0].split(" "), "the"):
            if word.lower() not in FUNCTION_WORDS:
                words.append(word)
                continue
            if len(words) > 1:
                yield position, words
            position, words = position + sum(map(len, words)) + len(words) + len(word) + 1, []
