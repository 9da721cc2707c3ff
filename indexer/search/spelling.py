"""What a word that is in no note may have meant: a part of a longer one, or a typo."""

from string import ascii_lowercase

from indexer.search.index import TextIndex

_MOST_COMPLETIONS = 12
_MOST_CORRECTIONS = 3
_SHORTEST_TYPO = 4
_TWO_TYPOS_FROM = 8
_SHORTEST_PART = 6  # of a compound


def alternatives(index: TextIndex, word: str, shortest_prefix: int) -> list[str]:
    """Words of the vault to search for in place of `word`, the likeliest first."""
    longer = _vocabulary(index, word) if len(word) >= shortest_prefix else []
    completions = _commonest(index, longer, _MOST_COMPLETIONS)
    if len(word) < _SHORTEST_TYPO or not word.isalpha():
        return completions
    # A word that can be completed is more likely cut short than mistyped twice.
    slips = 2 if len(word) >= _TWO_TYPOS_FROM and not completions else 1
    corrections = _corrections(index, word, _vocabulary(index, word[0]), slips)
    if not corrections and not completions and len(word) > _SHORTEST_TYPO:
        corrections = _commonest(index, _first_letter_slips(word), 1)
    if not corrections and not completions and len(word) >= _SHORTEST_PART:
        completions = [other for other in _vocabulary(index, "") if word in other]
    return _commonest(index, list({*completions, *corrections}), _MOST_COMPLETIONS)


def _corrections(index: TextIndex, word: str, vocabulary: list[str], slips: int) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None)
    for distance in range(1, slips + 1):
        if found := _commonest(index, [other for other, d, _ in near if d == distance], _MOST_CORRECTIONS):
            return found
    return []


def _first_letter_slips(word: str) -> list[str]:
    """A short word with another first letter is as a rule another word, and no slip."""
    rests = (word, word[1:]) if len(word) >= _TWO_TYPOS_FROM else (word,)
    return [word[1:], word[1] + word[0] + word[2:], *(c + rest for c in ascii_lowercase for rest in rests)]


def _vocabulary(index: TextIndex, prefix: str) -> list[str]:
    return [word for word, _ in index.notes.searcher.terms_with_prefix("spellings", prefix)]


def _commonest(index: TextIndex, words: list[str], limit: int) -> list[str]:
    counted = sorted((-index.notes.count(word, "spellings"), word) for word in words)
    present = (word for count, word in counted if count and index.notes.count(index.analyzer.stem(word)))
    return [word for word, _ in zip(present, range(limit), strict=False)]
