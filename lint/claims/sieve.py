"""Quick tests of raw Markdown, which spare cutting and parsing what cannot pair."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby

from indexer.language import is_negation, rough_sentences, split_words
from indexer.markdown import Note
from lint.claims import lexicon
from lint.claims.grammar.parser import is_value_word
from lint.claims.grammar.predicates import NO, denied_by
from lint.claims.grammar.tokens import word_token
from lint.claims.matcher import needed_by
from lint.claims.model import Claim
from lint.claims.vocabulary import concepts, word_of, words_in

LONGEST = 130  # characters that a short statement shows
_DENSE = 600  # characters; a longer paragraph is for a reviewer
_HIDDEN = re.compile(r"\[\[[^\[\]|]*+\||\]\([^()]*+\)|[\[\]*]")
_DENYING = NO | {"longer", "non"}  # beside the negations
_IMPLICIT = lexicon.ATTRIBUTES.union(lexicon.SINGLE, *lexicon.COVERS.values())
_OPENED = {  # the ideas of the phrases that each word opens
    word: [lexicon.PHRASES[phrase] for phrase in phrases]
    for word, phrases in groupby(sorted(lexicon.PHRASES), lambda phrase: phrase[0])
}


def short_pieces(markdown: str) -> Iterator[str]:
    """The lines, and the cells and rough sentences of long lines, that may be short statements."""
    for line in markdown.split("\n"):
        if len(line) > _DENSE and not line.startswith("|"):
            continue
        for piece in rough_sentences(line.replace("| ", ". ")) if len(line) > LONGEST else [line]:
            if len(piece) <= LONGEST or ("[" in piece and len(_HIDDEN.sub("", piece)) <= LONGEST):
                yield piece


def answering(claims: list[Claim], page: Note) -> Callable[[str], bool]:
    """A test that passes the texts of the page in which a statement may dispute one of these claims.

    It must have a value, or deny what is affirmed, and the concepts that the claim needs, but for one that
    its wording may only imply.
    """
    given = concepts(words_in(" ".join((page.path, *(heading.text for heading in page.headings)))))
    needs = {(_sign_against(claim), needed_by(claim) - given) for claim in claims}

    def test(piece: str) -> bool:
        found = frozenset[str]().union(*map(_signs, split_words(piece, joined_by="'’-", whole_runs=True)))
        lacking = (needed - found for sign, needed in needs if not sign or sign in found)
        return any(len(words) <= 1 and all(map(_may_be_unseen, words)) for words in lacking)

    return lambda markdown: any(map(test, short_pieces(markdown)))


def _may_be_unseen(concept: str) -> bool:
    """Whether a statement may have the concept with no plain word for it: "listens on" implies a port."""
    return concept in _IMPLICIT or not concept.isalpha()


def _sign_against(claim: Claim) -> str:
    if claim.value.kind in ("name", "code") or claim.negated:
        return ""
    return "<denial>" if claim.value.kind == "truth" else "<value>"


@lru_cache(maxsize=100_000)
def _signs(word: str) -> tuple[str, ...]:
    """Its concept, its opposite's and those of its phrases, and whether it is a denial or a value."""
    if word.isdecimal():
        return ("<value>",)
    lower, denied = word.lower(), denied_by(word_token(word))
    is_denial = denied or lower in _DENYING or is_negation(lower)
    marks = ("<denial>" if is_denial else "", "<value>" if is_value_word(word) else "")
    ideas = (idea for lemma in word_of(lower).lemmas for idea in _OPENED.get(lemma, ()))
    doer = f"{lower[:-1]}r" if lower.endswith("ed") else ""
    parts = () if word.isalnum() else split_words(word, whole_runs=True)  # of "read-only" and "Ann's"
    inner = (sign for part in parts if part != word for sign in _signs(part))
    return *concepts((lower, denied, doer, *ideas)), *marks, *inner
