"""Keeping the hot tier within its caps. What leaves it goes to a topic, the journal or the archive."""

import datetime
from typing import TYPE_CHECKING

from indexer.markdown import parse_note
from vault_kit.changes import inline
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.records import router, topics
from vault_kit.memory.records.facts import is_pointer
from vault_kit.memory.records.store import Store
from vault_kit.memory.wording.routes import GENERAL
from vault_kit.review import estimate
from vault_kit.snapshot import memory_targets

if TYPE_CHECKING:
    from vault_kit.review import Run


def prune(run: "Run") -> None:
    store = Store.of(run.vault, run.changeset)
    path = store.config.paths.router
    if (
        path
        and store.config.zone(path) == "machine"
        and not run.withhold([path], *memory_targets(store.config))
    ):
        run.count("pointers removed as dead or repeated", _remove(store, _useless(store)))
        while _is_over(store) and _shed(run, store):
            pass
        if _is_over(store):
            run.note(
                f"{path} is still over its cap, with lines that only you can move: see `vk memory audit`"
            )
        unlisted = set(store.topics) - set(_pointers(store).values())
        for topic in sorted(unlisted, key=lambda topic: (_last_fact(store, topic), topic), reverse=True):
            if not _is_spent(store, topic):
                router.point_to(store, topic)
    if store.config.paths.session_state:
        run.count(
            "lines of idle projects cleared from the state", WorkState(run.vault, run.changeset).clear_idle()
        )
        run.count("lines moved from the state to the journal", WorkState(run.vault, run.changeset).fit())


def _text(store: Store) -> str:
    return store.changes.read(store.config.paths.router) or ""


def _is_over(store: Store) -> bool:
    caps, text = store.config.caps, _text(store)
    too_long = caps.router_lines and len(router.entries(text)) > caps.router_lines
    return bool(too_long or (caps.hot_tokens and estimate(text) > caps.hot_tokens * 3 // 4))


def _pointers(store: Store) -> dict[int, str | None]:
    """Each pointer's line, with the file that it reaches."""
    from graph import Resolver

    path, text = store.config.paths.router, _text(store)
    resolver, lines = Resolver(store.changes.files()), text.split("\n")
    links = reversed([link for link in parse_note(path, text).links if link.kind != "property"])
    return {
        link.line: resolver.resolve(link.path, path) for link in links if is_pointer(lines[link.line - 1])
    }


def _useless(store: Store) -> list[int]:
    lines, pointers = _text(store).split("\n"), _pointers(store)
    return [
        number
        for number, target in pointers.items()
        if target is None or _is_spent(store, target) or lines[number - 1] in lines[: number - 1]
    ]


def _is_spent(store: Store, path: str) -> bool:
    """Whether the file is a topic with nothing left in it."""
    return path in store.topics and not router.entries(store.changes.read(path) or "")


def _last_fact(store: Store, path: str) -> datetime.date:
    return max((memory.updated for memory in store.files.get(path, ())), default=datetime.date.min)


def _shed(run: "Run", store: Store) -> bool:
    """Take out one line: the last fact, else other prose, else the pointer to the quietest topic."""
    path = store.config.paths.router
    movable = {number for number, line in router.entries(_text(store)) if not router.is_rule(line)}
    movable -= {fact.line for fact in store.files.get(path, ()) if fact.get("block")}
    if facts := [fact for fact in store.files.get(path, ()) if fact.line in movable]:
        topics.move(store, facts[-1:], GENERAL)
        run.count("facts moved to a topic")
        return True
    pointers = _pointers(store)

    def liveliness(number: int) -> tuple[bool, datetime.date, int]:
        return number in pointers, _last_fact(store, pointers.get(number) or ""), -number

    run.count("lines archived", _remove(store, sorted(movable, key=liveliness)[:1]))
    return bool(movable)


def _remove(store: Store, numbers: list[int]) -> int:
    if numbers:
        path, lines = store.config.paths.router, _text(store).split("\n")
        kept = [f"- {store.today}: {inline(lines[number - 1].lstrip('-*+ '))}" for number in sorted(numbers)]
        archive = f"{store.config.require('archive')}/Router archive.md"
        store.changes.append(archive, "\n".join(kept), header="# Router archive\n\n")
        store.changes.rewrite(path, "\n".join(line for n, line in enumerate(lines, 1) if n not in numbers))
        store.reload(path)
    return len(numbers)
