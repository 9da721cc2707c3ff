"""`dream`: the weekly consolidation, as one run. Nothing is deleted, and no link is broken."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from indexer.edit import RemoveProperty
from indexer.errors import VaultError
from indexer.markdown import parse_note
from indexer.paths import is_inside, link_key, name_of
from vault_kit.changes import inline
from vault_kit.memory.intake.sync import sync_phases
from vault_kit.memory.records import notes, pages, places, topics
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.memory.upkeep import hot_tier, reminders
from vault_kit.memory.wording.evidence import Source
from vault_kit.review import Phase
from vault_kit.settings import require_publisher
from vault_kit.wiki import dream_phases as wiki_dream_phases

if TYPE_CHECKING:
    from vault_kit.review import Run


def dream_phases(sources: Sequence[Source] = ()) -> list[Phase]:
    """The sync routes the week's journals, and any earlier one that it has not yet read."""
    require_publisher("memory dream")
    return [
        *sync_phases(sources),
        Phase("wiki", _tend_wiki),  # before any note moves
        Phase("retention", retain),
        Phase("episodes", summarise_episodes),
        Phase("topics", split_topics),
        Phase("hot tier", hot_tier.prune),
        Phase("tags", check_tags),
        Phase("pages", _close),
    ]


def _tend_wiki(run: "Run") -> None:
    if run.vault.config.paths.wiki:
        run.phases(wiki_dream_phases())


def _close(run: "Run") -> None:
    reminders.record_run(run.vault, run.changeset, "dream")
    run.last("pages", pages.refresh)


def retain(run: "Run") -> None:
    """Write each memory's stage, archive what has expired, and bring back what was used since."""
    store = Store.of(run.vault, run.changeset)
    shelf = _Shelf(run, store)
    memories = [memory for memory in store.all() if memory.form != "queued"]
    expired = [m for m in memories if m.is_current and store.is_expired(m)]
    said = {memory.id for memory in store.current()}
    revived = [m for m in memories if store.is_revived(m) and m.id not in said and not store.is_expired(m)]
    leaving = {memory.path for memory in expired}
    for memory in memories:
        if memory.form == "note" and memory.harvested and memory.is_current and memory.path not in leaving:
            _restage(run, store, memory)
    for memory in expired:
        if memory.form == "note":
            shelf.put(memory, "expired")
    for memory in revived:
        if memory.form == "note":
            shelf.restore(memory)
    # Facts come back first: that only adds lines to the files that the others leave.
    topics.move(store, facts := [memory for memory in revived if memory.form == "fact"])
    run.count("restored", len(facts))
    facts = [memory for memory in expired if memory.form == "fact" and store.can_change(memory)]
    struck = [
        fact
        for path in (*store.topics, store.config.paths.router)
        if path not in store.private
        for fact in store.files.get(path, ())
        if fact.status == "superseded" and store.can_change(fact) and not fact.get("block")
    ]
    topics.archive(store, facts + struck)
    run.count("expired", len(facts))
    run.count("facts archived as superseded", len(struck))


def _restage(run: "Run", store: Store, memory: Memory) -> None:
    stage = store.standing(memory).stage
    if stage != memory.stage and not store.is_edited(memory):
        notes.change(store, memory, {"stage": f"S{stage}", "start_stage": f"S{memory.start_stage}"})
        run.count("promoted" if stage > memory.stage else "demoted")
        if stage < memory.stage:
            run.note(f"demoted {memory.path}: only a noisy word had kept it alive")


def summarise_episodes(run: "Run") -> None:
    """List each old episode under its week and month, and archive it unless it still earns its place."""
    store = Store.of(run.vault, run.changeset)
    shelf, folder = _Shelf(run, store), store.config.require("summaries")
    last = store.today - datetime.timedelta(days=store.settings.episode_days)
    old = [m for m in store.all() if m.form == "note" and m.type == "episodic" and m.created < last]
    listed: dict[str, set[str]] = {}
    lines: dict[str, list[str]] = defaultdict(list)
    for episode in sorted(old, key=lambda memory: (memory.created, memory.path)):
        year, week, _ = episode.created.isocalendar()
        weekly, monthly = (
            f"{folder}/{span} episodes.md" for span in (f"{year}-W{week:02}", f"{episode.created:%Y-%m}")
        )
        for path in (weekly, monthly):
            if path not in listed:
                links = parse_note(path, read_quietly(run.changeset, path)).links
                listed[path] = {link_key(link.path) for link in links}
        if link_key(episode.path) not in listed[weekly] and places.is_linkable(episode.path):
            line = f"- {episode.created} {places.source_link(notes.short(store, episode))}"
            told = "" if episode.is_told_by_name else f" — {inline(episode.text, 300)}"
            lines[weekly].append(line + told)
            lines[monthly].append(f"{line} (in {places.source_link(weekly)})")
            run.count("summarised")
        is_lesson = episode.harvested and (episode.lesson or episode.stage > 1)
        stays = is_lesson or episode.lifetime or episode.is_binding or store.standing(episode).uses
        if episode.is_current and not (stays or store.is_edited(episode)):
            shelf.put(episode, "archived")
    for path, added in lines.items():
        run.changeset.append(path, "\n".join(added), header=f"# {name_of(path)}\n\n")


def split_topics(run: "Run") -> None:
    store = Store.of(run.vault, run.changeset)
    cap = store.config.caps.topic_facts
    for path in sorted(store.topics.keys() - store.private) if cap else ():
        facts = [fact for fact in store.files[path] if fact.is_current]
        movable = [fact for fact in facts if not fact.get("block")]
        if len(facts) > cap and movable and store.can_change(facts[0]):
            topics.move(store, leaving := movable[cap - len(facts) :])
            run.count("split")
            run.note(f"{path} kept {len(facts) - len(leaving)} facts, and {len(leaving)} moved on")


def check_tags(run: "Run") -> None:
    """Only reports: which spelling is right is the person's choice."""
    current = [m for m in Store.of(run.vault, run.changeset).current() if m.form == "note"]
    run.count("memories without tags", sum(not memory.tags for memory in current))
    spellings = defaultdict(list)
    for tag in Counter(tag.lower() for memory in current for tag in memory.tags):
        spellings[re.sub(r"[_-]|s$", "", tag)].append(tag)
    for variants in spellings.values():
        if len(variants) > 1:
            run.count("tags with several spellings")
            run.note(f"one tag, spelled {' and '.join(sorted(variants))}")


class _Shelf:
    """A note moves to the archive only if every link survives that; otherwise it is marked in place."""

    def __init__(self, run: "Run", store: Store) -> None:
        self._run, self._store = run, store
        self._by_path: set[str] | None = None

    def put(self, memory: Memory, what: str) -> None:
        store = self._store
        try:
            notes.change(store, memory, {"status": "archived", "archived": store.today})
        except VaultError as error:
            self._run.skip(memory.path, str(error))
            return
        self._move(memory, store.config.require("archive"))
        self._run.count(what)

    def restore(self, memory: Memory) -> None:
        store = self._store
        if store.can_change(memory):
            if is_inside(memory.path, store.config.paths.archive):
                memory = self._move(memory, notes.home(store.config, memory.type, memory.kind))
            notes.change(store, memory, {"status": "active"}, RemoveProperty("archived"))
            self._run.count("restored")

    def _move(self, memory: Memory, folder: str) -> Memory:
        store = self._store
        target = f"{folder}/{memory.path.rpartition('/')[2]}"
        in_zone = store.config.zone(memory.path) == store.config.zone(target) == "machine"
        if in_zone and not store.changes.exists(target) and self._links_survive(memory):
            store.move(memory.path, target)
            return store.files[target][0]
        return memory

    def _links_survive(self, memory: Memory) -> bool:
        store = self._store
        if self._by_path is None:
            links = [link for links in store.vault.catalog.links().values() for link in links]
            stated = [name for other in store.all() for name in other.sources]
            self._by_path = {
                link_key(name) for name in (*(link.path for link in links), *stated) if "/" in name
            }
        own = store.vault.catalog.links([memory.path]).get(memory.path, ())
        return (
            link_key(memory.path) not in self._by_path
            and "/" not in notes.short(store, memory)
            and not any(link.path.startswith(("./", "../")) for link in own)
        )
