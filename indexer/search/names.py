"""Notes that a query names, in full or half typed. They come before all that merely have its words."""

from collections.abc import Iterable
from functools import lru_cache

from indexer.language import fold
from indexer.paths import name_of, normalise, without_md
from indexer.search.analysis import chunks, spellings_in
from indexer.search.corpus import Corpus
from indexer.search.ranking import WEIGHTS, Scored
from indexer.search.terms import Terms, all_of, any_of

_LONGEST_NAME = 300
_MOST_WORDS = 6  # of a half-typed name
_FEWEST_LETTERS = 3
_COMPLETIONS = 60  # of each word, the commonest
_NAMES_READ = 300
_SHOWN = 3
_OUT_OF_ORDER = 0.5  # "week 3" means Week 3, Day 2 sooner than Week 2, Day 3
_REWARDED = 10  # notes; BM25 puts those with short names first


def named_by(corpus: Corpus, text: str) -> dict[str, int]:
    """The notes that `text` names, each with how closely: a file name is closer than a title or an alias."""
    if not 0 < len(text) <= _LONGEST_NAME:
        return {}
    text = normalise(text.strip())
    linked = text[2:-2].partition("|")[0].partition("#")[0] if text[:2] + text[-2:] == "[[]]" else text
    for name in dict.fromkeys(
        (text, without_md(linked), name_of(linked) if linked.endswith(".md") else text)
    ):
        if paths := [path for path in corpus.catalog.named(name) if path not in corpus.hidden]:
            return {path: _closeness(name_of(path), name) for path in paths}
    return {}


def attachments_named(corpus: Corpus, text: str) -> list[str]:
    """A notice of the files whose text is not searched and whose name holds `text`, if there are any."""
    wanted = fold(text)
    unsearched = corpus.files() - corpus.ids.keys() if 0 < len(text) <= _LONGEST_NAME else set()
    count = sum(wanted in fold(path.rpartition("/")[2]) for path in unsearched)
    files = "an attachment has" if count == 1 else f"{count:,} attachments have"
    return [f'{files} that in the name; search for file:"{text}"'] if count else []


def _closeness(file_name: str, name: str) -> int:
    return 4 if file_name == name else 3 if file_name.lower() == name.lower() else 2


def misspelt_names(corpus: Corpus, text: str, terms: Terms) -> dict[str, int]:
    """The notes that `text` names once its unknown words are corrected."""
    meant = {concept.text: concept.meant for concept in terms.concepts if concept.meant}
    if not meant:
        return {}
    words = [meant.get(word, word) for word in fold(text).split()]
    return {path: 1 for joint in " -" for path in named_by(corpus, joint.join(words))}


def nearly_named(text: str, candidates: list[Scored]) -> dict[str, int]:
    """Those whose file name is `text` but for accents and punctuation."""
    wanted = _bare(text) if len(text) <= _LONGEST_NAME else b""
    return {c.path: 1 for c in candidates if wanted and _bare(name_of(c.path)) == wanted}


@lru_cache(maxsize=4096)
def _bare(name: str) -> bytes:
    return b"".join(chunks(fold(name))).replace(b"_", b"").replace(b"'", b"")


def put_names_first(candidates: Iterable[Scored], named: dict[str, int]) -> None:
    """Lift the named notes above all others, whatever priors are applied later.

    This is apart from BM25 because a title boost strong enough to do it spoils the ranking of questions.
    """
    candidates = list(candidates)
    step = 3 * max([1.0, *(candidate.score for candidate in candidates)])
    for candidate in candidates:
        if candidate.path in named:
            candidate.parts["name"] = step * named[candidate.path]


def reward_names(corpus: Corpus, terms: Terms, candidates: list[Scored]) -> None:
    """Raise each note that has all the words in one name, by the share of that name which they make up.

    BM25 weighs a note's names as one text, so it cannot tell "Ada Lovelace" from a headline about her.
    """
    if len(terms.concepts) > _MOST_WORDS:
        return
    index, analyzer = corpus.index, corpus.index.analyzer
    sought = [term for concept in terms.concepts for term in concept.loosely[0]]
    notes = {candidate.note: candidate for candidate in candidates if candidate.note is not None}
    query = all_of([index.notes.among(notes), *(index.notes.term(term, "name") for term in sought)])
    found = [notes[note] for _, note in index.notes.best(query, _REWARDED).rows]
    if not found:
        return
    top = max(candidate.score for candidate in candidates)
    infos = corpus.catalog.infos(candidate.path for candidate in found)
    for candidate in found:
        info, shares = infos.get(candidate.path), []
        for name in {name_of(candidate.path), *((info.title, *info.aliases) if info else ())}:
            words = index.content_words(analyzer.words(name[:_LONGEST_NAME]))
            held = [term for word in words for term in word.sought]
            if set(sought).issubset(held):
                is_in_order = any(held[at : at + len(sought)] == sought for at in range(len(held)))
                shares.append(len(set(sought)) / len(set(held)) * (1 if is_in_order else _OUT_OF_ORDER))
        if shares:
            candidate.parts["words of the name"] = WEIGHTS.in_name * top * max(shares)


def half_named(corpus: Corpus, text: str) -> dict[str, bool]:
    """The notes whose name has a word that starts with each word of `text`, the best fit first.

    With each, whether it is the likely meaning: "cat" is not short for "catalogue" in a vault about cats.
    """
    typed = spellings_in(fold(text)) if len(text) <= _LONGEST_NAME else []
    if len(typed) > _MOST_WORDS or sum(map(len, typed)) < _FEWEST_LETTERS:
        return {}
    index, notes = corpus.index, corpus.index.notes
    completions = [dict(notes.searcher.terms_with_prefix("titles", w, limit=_COMPLETIONS)) for w in typed]
    if not all(completions) or all(found.keys() == {w} for w, found in zip(typed, completions, strict=True)):
        return {}
    query = all_of(any_of(notes.term(word, "titles") for word in found) for found in completions)
    paths = corpus.catalog.paths_of(note for _, note in notes.best(query, _NAMES_READ).rows)
    fits = sorted(
        (fit[0] + (name in info.aliases) / 2, *fit[1:], path)
        for path, info in corpus.catalog.infos(set(paths.values()) - corpus.hidden).items()
        for name in {name_of(path), info.title, *info.aliases}
        if (fit := _fit(typed, spellings_in(fold(name))))
    )
    if not fits or fits[0][3] == typed:  # the words are whole, and ranked as any others
        return {}
    found: dict[str, bool] = {}
    for *_, words, path in fits:
        if len(found) == _SHOWN or words == typed:
            break
        meant, said = map(index.analyzer.stem, (words[0], typed[0]))
        found.setdefault(path, len(typed) > 1 or notes.count(meant) >= notes.count(said))
    return found


def _fit(typed: list[str], name: list[str]) -> tuple[int, bool, int, list[str]] | None:
    """How far a name is from what was typed, and the words that complete it.

    First count the words left over, then another order, then the letters still to type.
    """
    places: list[int] = []
    for start in typed:
        free = [at for at, word in enumerate(name) if word.startswith(start) and at not in places]
        if not free:
            return None
        places.append(next((at for at in free if not places or at > places[-1]), free[0]))
    words = [name[at] for at in places]
    return len(name) - len(typed), places != list(range(len(typed))), sum(map(len, words)), words


def lift_half_named(candidates: list[Scored], half: dict[str, bool]) -> None:
    """Put the likely ones first, and the others just after the best note that has the word itself."""
    top = max((candidate.score for candidate in candidates), default=0) or 1.0
    order = list(half)
    for candidate in candidates:
        if candidate.path in half:
            share = (1.3 if half[candidate.path] else 0.8) - 0.1 * order.index(candidate.path)
            if share * top > candidate.score:
                candidate.parts["start of the name"] = share * top - candidate.score
