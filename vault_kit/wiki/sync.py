"""The phases of `vk wiki sync`, which compiles all that is new and rewrites overview.md."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from indexer.files import is_conflict_copy, is_image, kind_of
from indexer.messages import counted
from indexer.paths import is_inside
from vault_kit.review import Phase, Run
from vault_kit.settings import CONFIG_NAME, Config, WikiSettings
from vault_kit.snapshot import Snapshot
from vault_kit.system import changes_in
from vault_kit.wiki import citations
from vault_kit.wiki.clusters import (
    CLUSTER,
    active_projects,
    compile_clusters,
    compile_projects,
    compile_supporting,
)
from vault_kit.wiki.confidence import is_settled
from vault_kit.wiki.directory import SOURCE_PAGE
from vault_kit.wiki.intake import ORIGINAL, compiled_by_rules, ingest
from vault_kit.wiki.loader import load_tolerantly
from vault_kit.wiki.material import MEMORY, Material
from vault_kit.wiki.maths import with_maths
from vault_kit.wiki.packs.overview import HEADER, synthesise
from vault_kit.wiki.page import is_superseded, status_of, type_of
from vault_kit.wiki.publication import publish_queue
from vault_kit.wiki.register import has_processed_marker
from vault_kit.wiki.workspace import Wiki, wiki_of, write_back

_NO_SYNTHESIS = "`vk wiki sync --reviewer agent` (or llm) writes here what the pages say together."
_SETTLING = 0.5  # seconds
MemorySource = Callable[[Run], list[Material]]


def sync_phases(full: bool = False, memory: MemorySource | None = None) -> list[Phase]:
    """With `full`, notes that have not changed are judged again too."""
    return [
        Phase("structure", _check_structure),
        Phase("clusters", partial(compile_clusters, full=full)),
        Phase("projects", partial(compile_projects, full=full)),
        Phase("supporting", partial(compile_supporting, full=full)),
        Phase("memory", partial(_feed, memory=memory, full=full)),
        Phase("raw", _ingest_unprocessed),
        Phase("overview", write_overview),
        Phase("index", lambda run: run.now("index", write_back)),
        Phase("log", _log),
        Phase("publish queue", _count_queue),
    ]


def _ingest_unprocessed(run: Run) -> None:
    """What was dropped into raw/, and any source whose review never finished."""
    wiki = wiki_of(run)
    raw = wiki.config.paths.raw
    files = (
        path
        for path in run.vault.catalog.paths()
        if raw and is_inside(path, raw) and not is_conflict_copy(path)
    )
    dropped = [path for path in files if kind_of(path).extractor and path not in wiki.register]
    # An image that a note shows is no source of its own.
    dropped = [path for path in dropped if not (is_image(path) and run.vault.graph.backlinks(path))]
    rows = wiki.register.items()
    waiting = [p for p, row in rows if not row.processed and row.type not in (CLUSTER, MEMORY, ORIGINAL)]
    readable = (path for path in [*waiting, *dropped] if kind_of(path).extractor)
    materials = (load_tolerantly(run.vault, path) for path in readable if not run.vault.is_hidden(path))
    ingest(run, [material for material in materials if not has_processed_marker(material.text)])
    if run.reviewer.name != "rules":  # what `rules` only quoted has been waiting for this
        ingest(run, compiled_by_rules(run), recompile=True, quiet=True)


def watch_raw(vault: Snapshot) -> Iterator[None]:
    """Yield whenever the files in raw/ have changed and then stayed as they are for a moment."""
    raw = vault.root / vault.config.require("raw")
    watched = next(folder for folder in (raw, *raw.parents) if folder.is_dir())
    seen = None
    for _ in changes_in(watched):
        if (state := _state_of(raw)) != seen:
            time.sleep(_SETTLING)
            while state != (state := _state_of(raw)):  # a download or a copy is still going on
                time.sleep(_SETTLING)
            seen = state
            yield


def _state_of(folder: Path) -> dict[Path, tuple[int, int]]:
    state = {}
    for file in folder.rglob("*"):
        with suppress(OSError):
            state[file] = (file.stat().st_size, file.stat().st_mtime_ns)
    return state


def _check_structure(run: Run) -> None:
    """The index, the log and the register are made when first needed; the rest is for a person to mend."""
    wiki = wiki_of(run)
    schema = wiki.config.paths.wiki_schema
    if schema and not run.changeset.exists(schema):
        run.note(f"{schema} is missing; `vk init` writes it again")
    for path, problem in run.vault.catalog.problems():
        if wiki.config.is_wiki_page(path) and problem.is_damage:
            run.note(f"{path} cannot be patched until it is repaired: {problem.message}")
    preset = _folders(Config({"layout": wiki.config.layout}))  # which a vault need not have
    for folder in sorted(_folders(wiki.config) - preset):
        if not any(is_inside(path, folder) for path in wiki.infos):
            run.note(f"[wiki] in {CONFIG_NAME} names the folder '{folder}', which has no notes")
    run.count("pages", sum(map(wiki.config.is_wiki_page, wiki.infos)))
    run.count("sources", sum(row.type != ORIGINAL for row in wiki.register.values()))


def _folders(config: Config) -> set[str]:
    settings = config.get(WikiSettings)
    return {*settings.clusters, *settings.supporting, settings.projects} - {""}


def _feed(run: Run, memory: MemorySource | None, full: bool) -> None:
    ingest(run, memory(run) if memory else [], recompile=full, quiet=True)


def _log(run: Run) -> None:
    wiki = wiki_of(run)
    changed = run.changeset.changed_paths()
    if changed:
        pages = sum(map(wiki.config.is_wiki_page, changed))
        compiled = sum(report.counts.get("compiled", 0) for report in run.reports)
        wiki.log("sync", f"{counted(compiled, 'source')} compiled", f"{counted(pages, 'page')} touched")
        run.count("entries", wiki.config.paths.wiki_log in run.changeset.changed_paths())
    elif not any(map(wiki.config.is_wiki_page, wiki.infos)):
        with run.phase("structure"):
            raw = wiki.config.paths.raw
            run.note(f"the wiki is empty. Run `vk wiki ingest SOURCE`, or drop files into {raw}/.")


def _count_queue(run: Run) -> None:
    run.count("waiting", len(publish_queue(run.vault, run.changeset)))


def write_overview(run: Run) -> None:
    """A reviewer's synthesis, and below it what code can tell: what is going on, and what is open."""
    wiki = wiki_of(run)
    path = wiki.config.paths.wiki_overview
    if path and wiki.directory.properties:
        before = run.changeset.read(path)
        if before is None:  # so that the synthesis comes first
            run.changeset.write_block(path, "synthesis", _NO_SYNTHESIS, header=HEADER)
        run.changeset.write_block(path, "overview", "\n\n".join(_sections(wiki)), header=HEADER)
        wiki.notice([path])
        run.count("rewritten", run.changeset.read(path) != before)
        synthesise(run)


def _sections(wiki: Wiki) -> Iterator[str]:
    directory = wiki.directory
    pages = {
        path: values for path, values in sorted(directory.properties.items()) if not is_superseded(values)
    }
    of_notes = {directory.subjects.get(info.title) for info in active_projects(wiki)}
    of_type = {p for p in pages if type_of(pages[p]) == "project" and status_of(pages[p]) == "active"}
    projects = [path for path in pages if path in of_notes | of_type]
    stubs = [path for path in pages if status_of(pages[path]) == "stub"]
    disputes = [
        path for path in directory.of_type("contradiction") if not is_settled(directory.properties[path])
    ]
    summaries = len(directory.of_type(SOURCE_PAGE))
    yield f"Pages: {len(pages):,}. Summaries of sources: {summaries:,}. Stubs: {len(stubs):,}."
    groups = {
        "Projects": projects,
        "Open contradictions": disputes,
        "Open questions": [path for path in stubs if "question" in pages[path]],
    }
    for heading, paths in groups.items():
        if paths:
            yield "\n".join([f"## {heading}\n", *(_line(wiki, path) for path in paths)])


def _line(wiki: Wiki, path: str) -> str:
    return f"- {wiki.link(path)} — {with_maths(citations.summary_of(wiki.open(path)))}".removesuffix(" — ")
