"""Results as a note with links to click. It has one stable path, and is left out of search and the graph."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from vault_kit.changes import Applied, Changeset, ReportCommand, apply_to, inline
from vault_kit.search import SearchResults
from vault_kit.snapshot import Snapshot
from vault_kit.views import uri_link

_NAMES = {ReportCommand.RESULTS: "vault-kit results", ReportCommand.PALETTE_LINT: "vault-kit lint report"}
MOST_HITS = 25
_NOTICE_SECONDS = 0.8  # the plugin can only open a file once Obsidian has noticed it


def show(
    vault: Snapshot,
    lines: Callable[[Snapshot], Iterable[str]],
    report: ReportCommand = ReportCommand.RESULTS,
    about: str = "",
) -> str:
    """Write the note, and return what makes the plugin open it.

    `lines` is given the vault without more private notes, but for the one it is `about`.
    """
    from vault_kit.snapshot import shared_with

    vault.refresh()
    changeset = Changeset(vault.root, report.value)
    folder, name = vault.config.paths.reports, _NAMES[report]
    paths = (f"{folder}/{name}{f' {n}' * bool(n)}.md".lstrip("/") for n in range(100))
    path = next(path for path in paths if changeset.can_generate(path))  # the person may have kept one
    shared = shared_with(vault, path, but=vault.find(about) if about else "")
    changeset.write_generated(path, "\n".join([*lines(shared.vault), *shared.remark()]) + "\n", "results")
    return opened(apply_to(vault, changeset), path)


def opened(applied: Applied, path: str) -> str:
    if any(change.action == "created" for change in applied.files):
        time.sleep(_NOTICE_SECONDS)
    return path


def hit_lines(vault: Snapshot, title: str, found: SearchResults) -> Iterator[str]:

    yield f"# {title}\n"
    yield from (f"{inline(notice)}\n" for notice in found.notices)
    yield from found.markdown(partial(uri_link, vault))
    if not found.results:
        yield "No note matches."
    if found.total > len(found.results):
        yield f"\nThe best {len(found.results)} of {found.total:,}."
