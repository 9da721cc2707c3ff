"""What memory gives the wiki: the lasting lines of each topic and of each recent digest."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from indexer.language import end_of_period, parse_date
from indexer.markdown import page_names
from indexer.paths import is_markdown, name_of
from vault_kit.changes import inline
from vault_kit.memory.forgetting.outdated import Outdated, retire
from vault_kit.memory.intake.filters import sift
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.memory.wording.evidence import Evidence, statements
from vault_kit.memory.wording.routes import signal_of
from vault_kit.wiki import Material

if TYPE_CHECKING:
    from vault_kit.review import Run

DIGEST_DAYS = 7
_PASSING = 31  # days; a fact that lasts no longer is not for the wiki


def wiki_material(run: "Run") -> list[Material]:
    if not run.vault.config.paths.memory:
        return []
    retire(run)
    store = Store.of(run.vault, run.changeset)
    return [*_topics(store), *_digests(store)]


def reviewed_material(run: "Run") -> list[Material]:
    """What a sync offers the wiki. `rules` cannot tell what belongs there, so it is offered nothing."""
    if run.reviewer.name != "rules":
        return [material._replace(is_offered=True) for material in wiki_material(run)]
    if run.vault.config.paths.memory:
        retire(run)
    return []


def _topics(store: Store) -> Iterator[Material]:
    disputed = [older for _, older in store.conflicts()]
    for path in sorted(store.topics):
        facts = [f for f in store.files[path] if store.is_live(f) and _lasts(f) and f not in disputed]
        if facts:
            text = "".join(f"- {inline(fact.text)}\n" for fact in facts)
            yield Material(name_of(path), text, path=path, type="memory")


def _lasts(fact: Memory) -> bool:
    end = end_of_period(fact.updated, fact.get("lifetime"))
    return end is None or (end - fact.updated).days > _PASSING


def _digests(store: Store) -> Iterator[Material]:
    folder, outdated = store.config.paths.digests, Outdated(store)
    for path in filter(is_markdown, store.changes.files(folder) if folder else ()):
        day = parse_date(name_of(path)) or parse_date(store.changes.properties(path).get("created"))
        if day is None or (store.today - day).days > DIGEST_DAYS:
            continue
        said = statements(read_quietly(store.changes, path))
        said = [text for text in said if not (text.startswith("~~") or outdated.holds(text))]
        lasting = [text for text in said if signal_of(text) != "todo" and _is_news(store, text)]
        if lasting:
            properties = store.changes.properties(path)
            names = page_names([properties.get("sources"), properties.get("source")])
            origin = next((store.vault.graph.resolve(name, path) or name for name in names), "")
            text = "".join(f"- {inline(line)}\n" for line in lasting)
            yield Material(name_of(path), text, path=path, type="memory", origin=origin)


def _is_news(store: Store, text: str) -> bool:
    return sift(Evidence(text, speaker="assistant"), store.settings).passes
