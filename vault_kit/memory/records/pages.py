"""Generated pages: built from the notes alone, so that they change only when a memory does."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING

from indexer.edit import read_block
from indexer.markdown import is_address
from indexer.paths import folder_of, is_inside, is_markdown, link_key, name_of
from vault_kit.changes import Changeset, cell, inline
from vault_kit.memory.records import places
from vault_kit.memory.records.model import PERMANENT, TYPES, Memory
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.settings import is_contributor

if TYPE_CHECKING:
    from vault_kit.review import Run
    from vault_kit.snapshot import Snapshot

BLOCK = "memory"
RECENT = 50  # changes listed
CORE = 50  # core memories in the directory
_CHINESE = {
    "Memory index": "记忆索引", "Memory changes": "记忆变更", "Memories by stage": "各阶段的记忆",
    "Memory dashboard": "记忆看板", "Memory directory": "记忆目录", "Topics": "主题", "Episodic": "情景记忆",
    "Semantic": "语义记忆", "Procedural": "程序记忆", "Start here": "从这里开始", "Core memories": "核心记忆",
    "Memory pages": "记忆页面", "Personal knowledge": "个人知识",
    "Notes by stage": "笔记按阶段", "By type": "按类型",
    "By status": "按状态", "By agent": "按来源代理", "memories": "记忆数", "facts": "事实", "added": "新增",
    "updated": "更新", "superseded": "已取代", "archived": "已归档", "source": "来源",
    "Every current memory, by type.": "按类型列出当前的全部记忆。",
    "Recent changes, newest first.": "记忆的最近变更，从新到旧。",
    "Each memory note and its source, from the most lasting to the least.":
        "每条记忆及其来源，按保留期从长到短排列。",
    "How much is remembered, and in what state.": "记忆的数量与状态。",
    "Where to start reading what agents remember.": "阅读代理记忆的入口。",
    "vault-kit rebuilds this page: edit the notes instead.": "本页由 vault-kit 自动生成，请修改笔记本身。",
}  # fmt: skip


def refresh(run: "Run") -> None:
    store = Store.of(run.vault, run.changeset)
    if store.config.paths.memory_index:
        run.withhold(store.files, store.config.paths.memory_index)
    run.count("rewritten", write_pages(store))


def write_pages(store: Store) -> int:
    """Where the person keeps a page of that name, only a marked block of it is written."""
    changed = stale_pages(store)
    for path, text in changed.items():
        if store.changes.can_generate(path):
            store.changes.write_generated(path, text, "memory-page")
        else:
            store.changes.write_block(path, BLOCK, text)
    return len(changed)


def stale_pages(store: Store) -> dict[str, str]:
    """Each page that does not say what it should, with the text that it should have."""
    stale = {}
    for path, text in _Pages(store).all().items():
        present = read_quietly(store.changes, path)
        is_current = (
            present.endswith(f"\n{text}") or (read_block(present, BLOCK) or "").strip() == text.strip()
        )
        if not is_current and (present or store.files):
            stale[path] = text
    return stale if any(store.files.values()) or any(map(store.changes.exists, stale)) else {}


def language(store: Store) -> str:
    """As set, or else that of the person's own notes."""
    if store.settings.language != "auto":
        return store.settings.language
    config, catalog = store.config, store.vault.catalog
    own = (
        path for path in catalog.note_paths() if config.zone(path) == "human" and not config.is_fixture(path)
    )
    sample = " ".join(f"{info.title} {info.summary}" for info in catalog.infos(islice(own, 300)).values())
    sample = sample or " ".join(memory.text for memory in sorted(store.current(), key=lambda m: m.path)[:300])
    han, kana = len(re.findall("[\u4e00-\u9fff]", sample)), len(re.findall("[\u3040-\u30ff]", sample))
    return "zh" if han > len(re.findall(r"[A-Za-z]+", sample)) + 5 * kana else "en"


class _Pages:
    def __init__(self, store: Store) -> None:
        self._store, self._paths = store, store.config.paths
        self._words = _CHINESE if language(store) == "zh" else {}
        self._files = store.changes.files()
        self._names = Counter(map(link_key, self._files))
        board = self._paths.dashboard
        self._own = [
            (self._paths.memory_index, "Memory index", "Every current memory, by type.", self._index),
            (self._paths.memory_changes, "Memory changes", "Recent changes, newest first.", self._changes),
            (board and f"{board}/Memory Index.md", "Memories by stage",
             "Each memory note and its source, from the most lasting to the least.", self._stages),
            (board and f"{board}/Memory Dashboard.md", "Memory dashboard",
             "How much is remembered, and in what state.", self._dashboard),
            (board and f"{board}/Memory Directory.md", "Memory directory",
             "Where to start reading what agents remember.", self._directory),
        ]  # fmt: skip

    def all(self) -> dict[str, str]:
        notice = self._say("vault-kit rebuilds this page: edit the notes instead.")
        texts = {}
        for path, title, about, lines in self._own:
            if path:
                self._choose_for(path)
                head = [f"# {self._say(title)}", "", f"{self._say(about)} {notice}"]
                texts[path] = "\n".join([*head, *lines()]) + "\n"
        return texts

    def _choose_for(self, page: str) -> None:
        """A page tells of nothing more private than itself, since even a memory's name says much."""
        store = self._store
        self._page = page
        shown = sorted(store.files.keys() - store.vault.privacy.withheld(store.files, page))
        self._memories = [memory for path in shown for memory in store.files[path] if memory.form != "queued"]
        self._notes = [memory for memory in self._memories if memory.form == "note" and memory.is_current]
        self._topics = [path for path in shown if path in store.topics]

    def _index(self) -> Iterator[str]:
        counts = Counter(memory.path for memory in self._memories if memory.is_current)
        topics = [f"- {self._link(path)} — {self._say('facts')}: {counts[path]}" for path in self._topics]
        yield from self._section("Topics", topics)
        for name in dict.fromkeys([*TYPES, *(memory.type for memory in self._notes)]):
            yield from self._section(
                name.capitalize(), [self._line(m) for m in self._notes if m.type == name]
            )

    def _changes(self) -> Iterator[str]:
        dated = [
            (m.get("archived") or str(m.updated), m)
            for m in self._memories
            if m.form == "note" or m.get("stamp")
        ]
        latest = sorted(dated, key=lambda pair: pair[0], reverse=True)[:RECENT]
        for day, group in groupby(latest, key=lambda pair: pair[0]):
            yield from self._section(day, [f"{self._line(m)} ({self._say(_event(m))})" for _, m in group])

    def _stages(self) -> Iterator[str]:
        for stage in range(PERMANENT, 0, -1):
            lines = [f"- {self._link(m.path)}{self._source(m)}" for m in self._notes if m.stage == stage]
            yield from self._section(f"S{stage}", lines)

    def _dashboard(self) -> Iterator[str]:
        current = [memory for memory in self._memories if memory.is_current]
        for title, values in (
            ("Notes by stage", [f"S{memory.stage}" for memory in self._notes]),
            ("By type", [memory.type for memory in current]),
            ("By status", [memory.status_word for memory in self._memories]),
            ("By agent", [memory.agent for memory in current if memory.agent]),
        ):
            rows = [f"| {cell(value)} | {count} |" for value, count in sorted(Counter(values).items())]
            yield from self._section(title, rows and [f"| | {self._say('memories')} |", "|---|--:|", *rows])

    def _directory(self) -> Iterator[str]:
        paths, exists = self._paths, self._store.changes.exists
        briefs = [path for path in self._files if paths.context and folder_of(path) == paths.context]
        profile = [f"{paths.dashboard}/{name}.md" for name in ("User Profile", "Agent Skills")]
        starts = [path for path in (paths.seed, paths.router, *briefs, *profile) if path and exists(path)]
        core = sorted((m for m in self._notes if m.stage == PERMANENT), key=lambda m: m.updated, reverse=True)
        own = [path for path, *_ in self._own[:-1] if path]
        known = [p for p in self._files if paths.agent_knowledge and is_inside(p, paths.agent_knowledge)]
        withheld = self._store.vault.privacy.withheld(known, self._page)
        yield from self._section("Start here", [f"- {places.source_link(path)}" for path in starts])
        yield from self._section("Core memories", [self._line(memory) for memory in core[:CORE]])
        yield from self._section(
            "Memory pages", [f"- {places.source_link(p)}" for p in (*own, *self._topics)]
        )
        yield from self._section(
            "Personal knowledge",
            [f"- {places.source_link(p)}" for p in known if is_markdown(p) and p not in withheld],
        )

    def _section(self, title: str, lines: list[str]) -> list[str]:
        return ["", f"## {inline(self._say(title))}", "", *lines] if lines else []

    def _line(self, memory: Memory) -> str:
        told = "" if memory.is_told_by_name else f" — {inline(memory.text, 120)}"
        return f"- {self._link(memory.path)}{told}"

    def _source(self, memory: Memory) -> str:
        known = (name for name in memory.sources if is_address(name) or self._names[link_key(name)])
        return next((f" ({self._say('source')}: {places.source_link(name)})" for name in known), "")

    def _link(self, path: str) -> str:
        return places.source_link(name_of(path) if self._names[link_key(path)] == 1 else path)

    def _say(self, words: str) -> str:
        return self._words.get(words, words)


def _event(memory: Memory) -> str:
    if not memory.is_current:
        return memory.status_word
    return "added" if memory.created == memory.updated else "updated"


def follow_new_pages(vault: "Snapshot", changeset: Changeset) -> None:
    """The directory lists the profile and the context files, so it is written again when one is new."""
    has_new = any(not (vault.root / path).exists() for path in changeset.changed_paths())
    if has_new and vault.config.paths.memory and not is_contributor():
        vault.refresh()
        write_pages(Store.of(vault, changeset))
