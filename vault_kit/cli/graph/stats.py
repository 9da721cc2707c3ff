"""`vk graph stats`."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from indexer.messages import counted, printable
from indexer.paths import name_of
from vault_kit.cli._commands import vk_command
from vault_kit.cli._options import limit_option
from vault_kit.cli._session import Session
from vault_kit.cli.graph._selection import selects

if TYPE_CHECKING:
    from graph import Network, Stats

Rows = list[tuple[str, str]]  # a figure, and the notes that it is about


@vk_command("stats", reports=True, example="vk graph stats\nvk graph stats --folder Guides --limit 5")
@limit_option(10, "Show the first N of each list.")
@selects(extras=False)
def command(session: Session, selected: Callable[[], "Network"], limit: int) -> None:
    """Describe how the notes are linked: the most linked ones, those that join groups, and the groups."""
    from graph import stats_of

    found = stats_of(selected(), limit)
    session.report(found, lambda: _text(session, found), lambda: _markdown(session, found))


def _summary(found: "Stats") -> str:
    return (
        f"{counted(found.notes, 'note')} and {counted(found.links, 'link')}: "
        f"{counted(found.cluster_count, 'cluster')} in {counted(found.component_count, 'component')}, "
        f"and {counted(found.unlinked, 'note')} with no link."
    )


def _sections(found: "Stats", named: Callable[[str], str], listed: Callable[[str], str]) -> dict[str, Rows]:
    sections = {
        "Hubs: the most linked notes": [
            (f"{hub.inbound:,} in, {hub.outbound:,} out", named(hub.path)) for hub in found.hubs
        ],
        "Bridges: on the most shortest paths": [
            (f"{b.betweenness:.1%}, {b.clusters} clusters", named(b.path)) for b in found.bridges
        ],
        "Clusters, by their central notes": [
            (f"{cluster.size:,} notes", ", ".join(map(listed, cluster.central))) for cluster in found.clusters
        ],
        "Components: parts with no link between them": [
            (f"{part.size:,} notes", named(part.central)) for part in found.components
        ],
    }
    return {title: rows for title, rows in sections.items() if rows}


def _text(session: Session, found: "Stats") -> Iterator[str]:
    yield _summary(found)
    for title, rows in _sections(found, str, name_of).items():
        yield session.style(f"\n{title}", bold=True)
        width = max(len(figure) for figure, _ in rows)
        yield from (f"  {figure:>{width}}  {printable(notes)}" for figure, notes in rows)


def _markdown(session: Session, found: "Stats") -> Iterator[str]:
    yield _summary(found)
    for title, rows in _sections(found, session.snapshot.wikilink, session.snapshot.wikilink).items():
        yield f"\n## {title}\n"
        yield from (f"- {notes} ({figure})" for figure, notes in rows)
