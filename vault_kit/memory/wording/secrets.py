"""Sentences that have nothing left to say once their secret has been removed."""

import re
from itertools import dropwhile

from indexer.language import BASE_FORMS, STOP_WORDS, is_negation, split_sentences, split_words, word_list
from vault_kit.changes import PLACEHOLDER
from vault_kit.memory.wording.vocabulary import CREDENTIAL, GENERIC

_LABEL_WORDS = 8  # "the API key for the staging server"; more than that is a statement of its own


def without_bare_secrets(text: str) -> str:
    """The text without the sentences that only handed over a secret, such as "My key is REDACTED"."""
    if PLACEHOLDER not in text:
        return text
    return " ".join(sentence for sentence in split_sentences(text, any_case=True) if not _is_bare(sentence))


def _is_bare(sentence: str) -> bool:
    if PLACEHOLDER not in sentence:
        return False
    rest = _words(re.sub(CREDENTIAL, " ", sentence.replace(PLACEHOLDER, " "), flags=re.IGNORECASE))
    if all((word in STOP_WORDS or word in GENERIC) and not is_negation(word) for word in rest):
        return True
    copulas = "|".join(word_list("copulas"))
    equals = rf"\s*(?:(?:\b(?:{copulas})\b|[是为])\s*[:：]?|[:：=])\s*"
    value = rf"[`\"'“]?{PLACEHOLDER}[`\"'”]?"
    named = re.fullmatch(rf"(.{{1,100}}?){equals}{value}\W*|{value}{equals}(.{{1,100}})", sentence)
    return named is not None and _is_label(named[1] or named[2])


def _is_label(text: str) -> bool:
    """Whether it only names a thing: after an opening such as "here is my", it is short and has no clause."""
    words = list(dropwhile(STOP_WORDS.__contains__, _words(text)))
    has_clause = re.search(r"\w+ \w+[,;] |[，；]|\b(?:I|[Ww]e) ", text) or any(map(_makes_a_clause, words))
    return len(words) <= _LABEL_WORDS and not has_clause


def _makes_a_clause(word: str) -> bool:
    """A joining word or an inflected verb. A verb's plain form may be part of a name: "deploy key"."""
    stems = {BASE_FORMS.get(word, word), *map(word.removesuffix, ("s", "d", "ed"))} - {word}
    return word in word_list("joiners") | word_list("copulas") or not stems.isdisjoint(word_list("verbs"))


def _words(text: str) -> list[str]:
    return split_words(re.sub(r"['’]s\b", "", text.lower()), joined_by="./-_'’", whole_runs=True)
