"""English stop words, and the forms of a word that the Snowball stemmer does not join."""

import re

from indexer.language.word_lists import word_list, word_rows

STOP_WORDS = word_list("stop_words")
BASE_FORMS = {form: base for base, *forms in word_rows("irregular_forms") for form in forms}

_BRITISH = r"(?<=\w{3}[dglmnrt])is(?=(?:e|ed|es|ers?|ing|ations?|able)$)|(?<=\w{3}l)ys(?=(?:e|ed|ers?|ing)$)"
_ENDINGS = ("e", "ed", "es", "er", "ers", "ing", "ation", "ations", "able")  # spares compiling the pattern
_OUR = r"\b(arm|behavi|col|endeav|fav|flav|harb|hon|hum|lab|neighb|od|rum|vap)our"


def base_form(word: str) -> str:
    """The regular form and the American spelling of a folded word."""
    if word in BASE_FORMS:
        return BASE_FORMS[word]
    if ("is" in word[4:-1] and word.rpartition("is")[2] in _ENDINGS) or "lys" in word:
        word = re.sub(_BRITISH, lambda ending: f"{ending[0][0]}z", word)
    return re.sub(_OUR, r"\1or", word) if "our" in word[2:] else word


def singular(name: str) -> str:
    """A stem that a word and its plural share: box and boxes, note and notes, city and cities."""
    word = re.split(r"[\W_]", name)[-1] if name.endswith(("s", "e")) else ""
    if len(word) < 4 or word in word_list("not_plurals"):
        return name
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        name = name[:-1]
    if name.endswith("ie"):
        return f"{name[:-2]}y"
    return name[:-1] if name.endswith(("xe", "che", "she", "sse")) else name
