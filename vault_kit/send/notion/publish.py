"""`vk send notion`: each trusted page arrives once, whatever is interrupted."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.messages import counted
from vault_kit.changes import Changeset
from vault_kit.send.caller import Sleep, StoppedError
from vault_kit.send.notion.databases import NotionDatabase, assumed, connected, id_in
from vault_kit.send.notion.page_requests import PageRequests
from vault_kit.send.notion.rich_text import Json
from vault_kit.send.notion.selection import PageResult, select, wiki_pages
from vault_kit.send.notion.workspace import Workspace
from vault_kit.send.outbox import Outbox
from vault_kit.settings import NotionSettings, require_publisher
from vault_kit.wiki import LogEntry, log_in_passing

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_DUE = ("created", "updated")
_DELETED = "it was deleted in Notion, or is no longer shared. Remove its notion-id to publish it again."


def preview(vault: "Snapshot", notes: Collection[str] = (), *, again: bool = False) -> list[PageResult]:
    """What `publish` would send. It asks Notion nothing."""
    vault.config.require("wiki")
    routes = vault.config.get(NotionSettings).routes()
    run = _Run(vault, notes, connected(vault) or routes, again)
    new = [result.path for result in run.results if result.status == "created"]
    urls = run.urls | {path: f"https://www.notion.so/new-page-{n}" for n, path in enumerate(new, 1)}
    for result in run.due():
        with run.trying(result):
            page = run.pages[result.path]
            draft = PageRequests(vault, page, assumed(result.database, routes[result.database]))
            result.requests = draft.requests(id_in(page.notion_id), urls)
    return run.results


def publish(
    vault: "Snapshot",
    write: Callable[[Changeset], object],
    notes: Collection[str] = (),
    *,
    again: bool = False,
    sleep: Sleep = time.sleep,
) -> list[PageResult]:
    """Send what is due, then give `write` the properties and the log's line, also after an interruption."""
    vault.config.require("wiki")
    require_publisher("send notion")
    routes = vault.config.get(NotionSettings).routes()
    if not (ids := {name: id for name, id in connected(vault).items() if name in routes}):
        raise VaultError(
            "this vault has no Notion database on this device. "
            f"Run `vk send notion --connect {next(iter(routes))}=LINK`; --dry-run needs none."
        )
    workspace = Workspace(vault.observer, sleep)
    with closing(workspace.caller.http), Outbox(vault.root, "notion").held():
        databases = {name: workspace.database(name, routes[name], id) for name, id in ids.items()}
        run = _Run(vault, notes, ids, again)
        sending = _Sending(run, workspace, databases)
        try:
            sending.send()
        finally:
            if sending.whole:
                write(sending.write_back())
    return run.results


class _Run:
    def __init__(
        self, vault: "Snapshot", notes: Collection[str], databases: Collection[str], again: bool
    ) -> None:
        vault.refresh()
        self.vault, self.again = vault, again
        self.outbox = Outbox(vault.root, "notion")
        self.records = self.outbox.read()
        self.results, self.pages = select(vault, notes, databases)
        infos = wiki_pages(vault)
        self.urls = {path: str(info.properties.get("notion-url") or "") for path, info in infos.items()}
        self.owned = {id_in(str(info.properties.get("notion-id"))) for info in infos.values()} - {""}
        # An update that was cut short left half a page in Notion, even if the note has been changed back.
        whole = {record.get("id"): record.get("whole") for record in self.records.values()}
        for result in (result for result in self.results if result.status == "unchanged"):
            if again or not whole.get(id_in(self.pages[result.path].notion_id), True):
                result.status = "updated"

    def due(self) -> list[PageResult]:
        return [result for result in self.results if result.status in _DUE]

    @contextmanager
    def trying(self, result: PageResult) -> Iterator[None]:
        """Record an error as this page's failure, and go on with the others."""
        try:
            yield
        except StoppedError:
            raise
        except VaultError as error:
            result.status, result.reason = "failed", str(error)


class _Sending:
    def __init__(self, run: _Run, workspace: Workspace, databases: dict[str, NotionDatabase]) -> None:
        self._run, self._workspace, self._databases = run, workspace, databases
        self._drafts: dict[str, PageRequests] = {}
        self._ids: dict[str, str] = {}
        self._new: set[str] = set()  # created in this run, so that they hold nothing but the notice
        self.whole: list[PageResult] = []

    def send(self) -> None:
        run = self._run
        try:
            self._notice_deletions()
            if due := run.due():
                run.vault.observer.waiting(f"Sending {counted(len(due), 'page')} to Notion")
            for step, label in ((self._place, "Creating"), (self._fill, "Filling")):
                for result in run.vault.observer.track(due := run.due(), len(due), label):
                    with run.trying(result):
                        step(result)
        except StoppedError as error:
            if not (unsent := [result for result in run.due() if result not in self.whole]):
                raise
            for result in unsent:
                result.status, result.reason = "failed", str(error)

    def write_back(self) -> Changeset:
        vault = self._run.vault
        changeset = Changeset(vault.root, "send notion")
        for result in self.whole:
            with self._run.trying(result):
                page = self._run.pages[result.path]
                page.mark_published(vault, changeset, self._ids[result.path], result.url)
        counts = Counter[str](r.status for r in self._run.results if r.status == "failed" or r in self.whole)
        subject = ", ".join(f"{counts[status]} {status}" for status in (*_DUE, "failed") if status in counts)
        links = " ".join(vault.wikilink(result.path) for result in self.whole[:10])
        more = f" and {len(self.whole) - 10} more" if len(self.whole) > 10 else ""
        log_in_passing(vault.config, changeset, LogEntry(vault.today, "sync-notion", subject, links + more))
        return changeset

    def _notice_deletions(self) -> None:
        for name, database in self._databases.items():
            unchanged = [r for r in self._run.results if r.status == "unchanged" and r.database == name]
            by_id = {id_in(self._run.pages[result.path].notion_id): result for result in unchanged}
            try:
                missing = self._workspace.missing(database, set(by_id))
            except StoppedError:
                raise
            except VaultError as error:
                self._run.vault.observer.warn(f"could not look for deleted pages in '{name}': {error}")
                continue
            for id in missing:
                self._deleted(by_id[id])

    def _deleted(self, result: PageResult) -> None:
        result.status, result.reason = "deleted", _DELETED
        self._run.urls.pop(result.path, None)

    def _place(self, result: PageResult) -> None:
        """Find the page in Notion, or create it."""
        run, path = self._run, result.path
        page = run.pages[path]
        draft = self._drafts[path] = PageRequests(run.vault, page, self._databases[result.database])
        if not page.notion_id:
            found = self._earlier(draft) or self._create(draft)
        elif not (found := self._workspace.page(id_in(page.notion_id)) or {}):
            self._deleted(result)
            return
        # A note can say any id, and the token may reach far more than these databases.
        if id_in(found["parent"].get("data_source_id", "")) != id_in(draft.database.source):
            raise VaultError(
                f"its Notion page is not in the database '{result.database}'. Move it there, or delete it."
            )
        self._ids[path] = found["id"]
        result.url = run.urls[path] = found["url"]

    def _earlier(self, draft: PageRequests) -> Json | None:
        """The page that an earlier run created without writing its id back."""
        run = self._run
        for key, record in run.records.items():
            is_renamed = record.get("digest") == draft.digest and key not in run.urls
            if key != draft.page.path and not is_renamed:
                continue
            if record.get("id") in self._claimed():  # by a note that had this path before it moved
                continue
            if found := self._recorded(draft, record):
                return found
        found = self._workspace.find(draft.database, draft.title, draft.mark)  # another device's, perhaps
        return found if found and id_in(found["id"]) not in self._claimed() else None

    def _recorded(self, draft: PageRequests, record: Json) -> Json | None:
        if record.get("id"):
            return self._workspace.page(record["id"])
        title, mark = record.get("title", ""), record.get("mark", draft.mark)
        return self._workspace.caller.look_back(lambda: self._workspace.find(draft.database, title, mark))

    def _claimed(self) -> set[str]:
        return {id_in(id) for id in self._ids.values()} | self._run.owned

    def _create(self, draft: PageRequests) -> Json:
        path, outbox = draft.page.path, self._run.outbox
        outbox.note(path, id="", title=draft.title, mark=draft.mark, digest=draft.digest)
        page = self._workspace.create(
            draft.creation(), lambda: self._workspace.find(draft.database, draft.title, draft.mark)
        )
        outbox.note(path, id=id_in(page["id"]), whole=False)
        self._new.add(path)
        return page

    def _fill(self, result: PageResult) -> None:
        path, outbox = result.path, self._run.outbox
        draft, id = self._drafts[path], self._ids[path]
        if path in self._new:
            self._workspace.fill(id, draft.body(self._run.urls, None))
        elif not self._has_arrived(draft, id):
            outbox.note(path, id=id_in(id), digest=draft.digest, whole=False)
            kept = self._workspace.reset(id, draft.properties)
            self._workspace.fill(id, draft.body(self._run.urls, kept))
        outbox.note(path, whole=True, hash=draft.page.hash)
        self.whole.append(result)

    def _has_arrived(self, draft: PageRequests, id: str) -> bool:
        """Whether an earlier run sent this very content, and only failed to say so in the note."""
        record = self._run.records.get(draft.page.path, {})
        is_same = (record.get("id"), record.get("hash")) == (id_in(id), draft.page.hash)
        return is_same and bool(record.get("whole")) and not self._run.again
