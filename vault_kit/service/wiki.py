"""The wiki: questions, sources, its index and log, and its upkeep.

An operation that returns its run leaves the caller to finish it.
"""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from indexer.errors import VaultError
from vault_kit.changes import Changeset, inline, one_line
from vault_kit.service.turns import Write, require_own_memory, written

if TYPE_CHECKING:
    from vault_kit.changes import Applied
    from vault_kit.memory import Outdated
    from vault_kit.review import Run
    from vault_kit.snapshot import Snapshot
    from vault_kit.wiki import CitedAnswer, Index, Ingested, LogEntry


def ask(vault: Snapshot, question: str, reviewer: str | None = "rules") -> CitedAnswer:
    """Only reads, and refreshes by itself. Any reviewer but `llm` gives passages."""
    from vault_kit.wiki import answer_question

    return answer_question(vault, question, reviewer, _outdated_test(vault))


def ask_and_save(vault: Snapshot, question: str, reviewer: str | None) -> tuple[Run, CitedAnswer]:
    """File the answer as a page of the wiki, or a miss as a stub."""
    from vault_kit.review import Run
    from vault_kit.settings import require_publisher
    from vault_kit.wiki import save_answer

    require_publisher("ask --save")
    run = Run(vault, "ask", reviewer)
    return run, save_answer(run, question, _outdated_test(vault))


def _outdated_test(vault: Snapshot) -> Callable[[str], bool]:
    """Memory is read at the first text, so an answer from the person's own notes does not pay for it."""

    @cache
    def outdated() -> Outdated:
        from vault_kit.memory import Outdated

        return Outdated.of(vault)

    return lambda text: bool(outdated()) and outdated().holds(text)


def ingest_sources(
    vault: Snapshot,
    sources: Sequence[str | BinaryIO],
    reviewer: str | None = None,
    *,
    trusted: bool = False,
    encoding: str = "",
    from_memory: bool = False,
    recompile: bool = False,
    title: str = "",
    emphasis: str = "",
    ask_emphasis: Callable[[str, list[str], list[str]], str] | None = None,
) -> tuple[Run, list[Ingested]]:
    """File and compile sources. Unless `trusted`, each is a public web address or lies in the vault.

    For a single source, `ask_emphasis` is shown its title, its takeaways and the pages that it would touch.
    """
    from vault_kit.devices import ingest_or_queue
    from vault_kit.review import Run
    from vault_kit.wiki import compiled_by_rules, load_sources, load_stream, preview_source

    vault.config.require("wiki")
    require_own_memory(vault)
    run, materials = Run(vault, "wiki ingest", reviewer), []
    for source in sources:
        if isinstance(source, str):
            materials += load_sources(vault, source, trusted=trusted, encoding=encoding)
        else:
            materials.append(load_stream(vault, source, encoding))
    if from_memory:
        from vault_kit.memory import wiki_material

        materials += wiki_material(run)
    elif not sources:
        materials = compiled_by_rules(run)
    if not materials:
        run.note("memory has no lasting fact or recent digest" if from_memory else "rules compiled no source")
    if title:
        if len(materials) != 1:
            raise VaultError("--title needs exactly one source.")
        materials = [materials[0]._replace(title=one_line(title, 120))]
    if ask_emphasis and len(materials) == 1 and not (emphasis or recompile):
        takeaways, pages = preview_source(vault, materials[0])
        emphasis = ask_emphasis(materials[0].title, takeaways, pages) if takeaways else ""
    return run, ingest_or_queue(run, materials, emphasis=emphasis, recompile=recompile)


class WrittenIndex(NamedTuple):
    path: str
    generated: Index | None  # None for one that is kept by hand
    added: int  # lines, to one that is kept by hand
    applied: Applied


def write_wiki_index(
    vault: Snapshot,
    folder: str | None = None,
    limit: int | None = None,
    *,
    rank: bool = False,
    write: Write | None = None,
) -> WrittenIndex:
    """An index that is kept by hand only gains the pages that it lacks or, with `rank`, is put in order."""
    from vault_kit.wiki import build_index, is_hand_kept, mend_index

    changes = Changeset(vault.root, "wiki index")
    if folder is None and limit is None and is_hand_kept(vault, changes):
        added = mend_index(vault, changes, rank=rank)
        return WrittenIndex(vault.config.paths.wiki_index, None, added, written(vault, changes, write))
    index = build_index(vault, folder, limit)
    index.write(vault, changes)
    return WrittenIndex(index.path, index, 0, written(vault, changes, write))


def read_wiki_log(
    vault: Snapshot,
    kinds: tuple[str, ...],
    agent: str,
    first: datetime.date | None,
    last: datetime.date | None,
) -> list[LogEntry] | None:
    """None while the log is empty."""
    from vault_kit.wiki import select_entries

    text = Changeset(vault.root, "").read(vault.config.require("wiki_log"))
    return select_entries(text, kinds, agent, first, last) if text else None


def add_to_wiki_log(vault: Snapshot, kind: str, subject: str, detail: str, agent: str, write: Write) -> None:
    from vault_kit.settings import require_publisher
    from vault_kit.wiki import LogEntry, add_to_log

    require_publisher("wiki log")
    vault.config.require("wiki_log")
    changes = Changeset(vault.root, "wiki log", author=agent)
    entry = LogEntry(vault.today, kind, inline(subject), inline(detail), inline(agent))
    add_to_log(vault.config, changes, entry)
    write(changes)


def sync_wiki(vault: Snapshot, reviewer: str | None, *, full: bool = False) -> Run:
    from vault_kit.memory import reviewed_material
    from vault_kit.wiki import sync_phases

    run = _publisher_run(vault, "wiki sync", reviewer)
    run.phases(sync_phases(full, reviewed_material))
    return run


def raw_arrivals(vault: Snapshot, reviewer: str | None) -> Iterator[None]:
    """Yields whenever raw/ has changed. What no waiting can mend is refused at once."""
    from vault_kit.review import choose_reviewer
    from vault_kit.wiki import watch_raw

    _require_wiki(vault, "wiki sync")
    choose_reviewer(reviewer)
    return watch_raw(vault)


def dream_wiki(vault: Snapshot, reviewer: str | None) -> Run:
    from vault_kit.wiki import dream_phases

    run = _publisher_run(vault, "wiki dream", reviewer)
    run.phases(dream_phases())
    return run


def supersede_page(vault: Snapshot, old: str, new: str, write: Write) -> None:
    from vault_kit.wiki import supersede

    run = _publisher_run(vault, "wiki supersede", "rules")
    run.changeset.author = ""  # nothing is judged, so neither history nor the log names a reviewer
    supersede(run, vault.find(old), vault.find(new))
    run.finish(write=write)


def _publisher_run(vault: Snapshot, command: str, reviewer: str | None) -> Run:
    from vault_kit.review import Run

    _require_wiki(vault, command)
    return Run(vault, command, reviewer)


def _require_wiki(vault: Snapshot, command: str) -> None:
    from vault_kit.settings import require_publisher

    vault.config.require("wiki")
    require_publisher(command)
