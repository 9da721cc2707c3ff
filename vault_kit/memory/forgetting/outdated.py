"""Superseded memories, wherever their words still stand: in digests, journals, chats and the wiki."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from indexer.language import normalised
from indexer.paths import is_markdown
from vault_kit.changes import Claims, Ledger, unescape
from vault_kit.memory.records.model import Memory, identity
from vault_kit.memory.records.store import Store, read_quietly

if TYPE_CHECKING:
    from vault_kit.review import Run
    from vault_kit.snapshot import Snapshot

_FEWEST = 2  # words; a single one may stand in any sentence


class Outdated:
    def __init__(self, store: Store) -> None:
        current = store.current()
        ids = {memory.id for memory in current}  # a value that changed back, or another project's
        gone = [m for m in store.all() if m.status == "superseded" and m.id not in ids]
        self._gone, self._current = _wordings(gone), _wordings(current if gone else ())
        # A reviewer's summary has other words than the evidence, whose hash the ledger keeps.
        records = Ledger(store.vault.root, store.config, "judged").read(store.changes) if gone else []
        became = {str(record.get("said")): record.get("memory") for record in records}
        gone_ids = {memory.id for memory in gone}
        self._said = {said for said, id in became.items() if id in gone_ids} - ids

    @classmethod
    def of(cls, vault: "Snapshot") -> "Outdated":
        return cls(Store(vault))

    def __bool__(self) -> bool:
        return bool(self._gone or self._said)

    def holds(self, text: str) -> bool:
        """Whether the text says what a superseded memory said, other than within a current one."""
        words = f" {normalised(text)} "
        if not (found := [wording for wording in self._gone if wording in words]):
            # A journal puts a label before the words.
            return bool(self._said) and not self._said.isdisjoint(
                map(identity, (text, text.partition(": ")[2]))
            )
        longer = [wording for wording in self._current if wording in words]
        return any(all(old not in wording for wording in longer) for old in found)


def retire(run: "Run") -> None:
    """Strike superseded lines out of the digests, and take them off the wiki pages that memory fed."""
    store = Store.of(run.vault, run.changeset)
    if not (outdated := Outdated(store)):
        return
    folder, claims = store.config.paths.digests, Claims(run.vault.root, store.config)
    for path in filter(is_markdown, run.changeset.files(folder) if folder else ()):
        before = read_quietly(run.changeset, path)
        text = re.sub(
            r"(?m)^- (?!~~)(.+)$",
            lambda line: f"- ~~{line[1]}~~" if outdated.holds(unescape(line[1])) else line[0],
            before,
        )
        if text != before and claims.holds(run.changeset.read_bytes(path)):
            run.changeset.rewrite(path, text)
            run.changeset.claim(path)
            run.count("digests corrected")
    if store.config.paths.wiki:
        from vault_kit.wiki import withdraw_memories

        withdraw_memories(run, outdated.holds)


def _wordings(memories: Iterable[Memory]) -> set[str]:
    texts = (normalised(text) for memory in memories for text in (memory.text, memory.get("quote")))
    return {f" {text} " for text in texts if len(text.split()) >= _FEWEST or not text.isascii()}
