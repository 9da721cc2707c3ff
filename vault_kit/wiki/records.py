"""The wiki's ledger: which parts of a source were judged, and which statements were ever written."""

from functools import cached_property
from typing import Any

from indexer.files import digest_of
from indexer.language import name_key
from vault_kit.changes import Ledger
from vault_kit.review import Run
from vault_kit.wiki.page import WikiPage
from vault_kit.wiki.statements import Basis, PageStatement


class Records:
    """Everything is keyed by content, so nothing here goes stale when a file is moved."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._ledger = Ledger(run.vault.root, run.vault.config, "wiki")
        self._changes: dict[str, bool] = {}

    def judged(self, split: str) -> set[int]:
        """The judged parts of one way of splitting one long text."""
        return self._parts.setdefault(split, set())

    def mark_judged(self, split: str, part: int) -> None:
        if part not in self.judged(split):
            self.judged(split).add(part)
            self._ledger.add(self._run.changeset, {"split": split, "part": part})

    def was_written(self, page: WikiPage, statement: PageStatement) -> bool:
        """Whether the tool wrote it earlier. If the page lacks it now, a person removed it for good."""
        return not page.is_new and _key(page, statement) in self._written

    def mark(self, page: WikiPage, statement: PageStatement, *, written: bool) -> None:
        key = _key(page, statement)
        if (key in self._written) != written:
            (self._written.add if written else self._written.discard)(key)
            if self._changes.pop(key, None) is None:
                self._changes[key] = written

    def flush(self) -> None:
        if self._changes:
            written = [key for key, is_written in self._changes.items() if is_written]
            retired = [key for key, is_written in self._changes.items() if not is_written]
            self._ledger.add(self._run.changeset, {"written": written, "retired": retired})
            self._changes = {}

    @cached_property
    def _records(self) -> list[dict[str, Any]]:
        return self._ledger.read()

    @cached_property
    def _parts(self) -> dict[str, set[int]]:
        parts: dict[str, set[int]] = {}
        for record in self._records:
            if isinstance(record.get("part"), int):
                parts.setdefault(str(record.get("split")), set()).add(record["part"])
        return parts

    @cached_property
    def _written(self) -> set[str]:
        keys: set[str] = set()
        for record in self._records:
            keys.update(_strings(record.get("written")))
            keys.difference_update(_strings(record.get("retired")))
        return keys


def _strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _key(page: WikiPage, statement: PageStatement) -> str:
    said = statement.quoted or statement.words
    role = "lead" if statement.is_lead else "flag" if statement.basis is Basis.CONFLICT else "claim"
    return digest_of(f"{page.type} {name_key(page.title)} {role} {said}".encode())[:10]
