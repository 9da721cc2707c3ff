"""The rules that hold a page against the sources that it cites."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from indexer.files import digest_of
from indexer.markdown import empty_note
from lint.findings import Fault, Place
from lint.rule import rule
from vault_kit.checks import VaultContext
from vault_kit.wiki.rules.raw_sources import changed_files, register_rows

if TYPE_CHECKING:
    from vault_kit.wiki.evidence import SourceText

_CACHED = "wiki-grounding-2"
_COPIED = 0.8  # of the page's wording, found in the source
_COVERED = 0.6  # of the source's wording, found in the page
_LEAST_WORDS = 200  # a shorter source is fairly summarised by most of itself


@rule("ungrounded-claim", "wiki", "error", layout=True)
def ungrounded_claim(context: VaultContext) -> Iterator[Fault]:
    """A quote on a wiki page is no longer in the source that it cites.

    The claim may have lost its support. `vk wiki dream` recompiles the source and takes out such claims,
    unless a person has edited them. Case, spacing and emphasis do not count.
    """
    from vault_kit.wiki.statements import read_statements

    read, questions = _reader(context), []
    for path, text in context.catalog.texts(context.current_pages):
        for statement in read_statements(text):
            source = context.graph.resolve(statement.source, path) if statement.source else None
            if source and statement.quoted and source in context.infos:
                questions.append((path, statement.line, source, statement.quoted))
    keys = [f"{context.infos[source].digest} has {quote}" for _, _, source, quote in questions]
    answers = _answers(context, keys, lambda at: questions[at][3] in read(questions[at][2]))
    for (path, line, source, _), is_there in zip(questions, answers, strict=True):
        if not is_there:
            yield Fault(path, line, 1, f"its quote is not in {source}", (Place(source),), cause=source)


@rule("source-changed", "wiki", "warning", layout=True)
def source_changed(context: VaultContext) -> Iterator[Fault]:
    """A source has changed since this page was compiled from it.

    The page may be out of date. `vk wiki dream` recompiles it.
    """
    for source, row in register_rows(context):
        info = context.infos.get(source or "")
        if not (source and info and row.processed) or info.digest.startswith(row.hash):
            continue
        if not any(changed_files(context, [(source, row)])):
            continue
        listed = (context.graph.resolve(name, context.config.paths.wiki_sources) for name in row.pages)
        citing = (edge.source for edge in context.graph.backlinks(source))
        for page in dict.fromkeys([*listed, *citing]):
            if page in context.current_pages:
                message = f"{source} has changed since this page was compiled"
                yield Fault(
                    page, context.line_of(page, "sources"), 1, message, (Place(source),), cause=source
                )


@rule("mirrors-source", "wiki", "warning", layout=True)
def mirrors_source(context: VaultContext) -> Iterator[Fault]:
    """A wiki page merely copies one of its sources.

    Over 80% of the page is the source's wording, and it holds over 60% of the source. A page should say
    what matters and link the rest. Sources under 200 words are left alone.
    """
    read = _reader(context)
    pairs = [
        (path, source)
        for path in context.current_pages
        for source in context.named(path, "sources").values()
        if source and source != path and source in context.infos
    ]
    keys = [f"{context.infos[path].digest} copies {context.infos[source].digest}" for path, source in pairs]
    answers = _answers(context, keys, lambda at: _is_copy(*map(read, pairs[at])))
    for (path, source), is_copy in zip(pairs, answers, strict=True):
        if is_copy:
            yield Fault(path, 1, 1, f"it is mostly a copy of {source}", (Place(source),), cause=source)


def _is_copy(page: "SourceText", source: "SourceText") -> bool:
    shared, words = len(page.shingles & source.shingles), len(source.shingles)
    return words >= _LEAST_WORDS and shared > _COPIED * len(page.shingles) and shared > _COVERED * words


def _reader(context: VaultContext) -> Callable[[str], "SourceText"]:
    @lru_cache(maxsize=256)
    def read(path: str) -> "SourceText":
        from vault_kit.wiki.evidence import SourceText

        return SourceText(context.catalog.note(path) or empty_note(path))

    return read


def _answers(context: VaultContext, questions: list[str], answer: Callable[[int], bool]) -> list[bool]:
    """Kept in the cache under the notes' digests, so that a warm lint reads no source."""
    keys = [digest_of(question.encode()) for question in questions]
    known = context.derived.get_many(_CACHED, keys) if keys else {}
    learnt = {key: b"1" if answer(at) else b"0" for at, key in enumerate(keys) if key not in known}
    if learnt:
        context.derived.put_many(_CACHED, learnt)
    return [(known.get(key) or learnt[key]) == b"1" for key in keys]
