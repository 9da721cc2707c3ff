"""Word lists, which are text files in a folder named data. Each is read when it is asked for."""

import os
from functools import cache


def word_rows(name: str, beside: str = __file__) -> list[list[str]]:
    """The words on each line of data/NAME.txt. A line that starts with # is a comment.

    A package with lists of its own passes one of its modules' `__file__` as `beside`.
    """
    # importlib.resources would add its import time to every search.
    with open(os.path.join(os.path.dirname(beside), "data", f"{name}.txt"), encoding="utf-8") as file:
        return [words for line in file if not line.startswith("#") and (words := line.split())]


@cache
def word_list(name: str, beside: str = __file__) -> frozenset[str]:
    """Every word of the list."""
    return frozenset(word for row in word_rows(name, beside) for word in row)


def word_pattern(name: str, beside: str = __file__) -> str:
    """A pattern for any phrase of the list, in which a plus stands for a space."""
    return "|".join(phrase.replace("+", " ") for row in word_rows(name, beside) for phrase in row)
