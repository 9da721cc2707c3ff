"""Faults in single memories."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from indexer.language import end_of_period
from indexer.markdown import is_address, page_names
from lint.context import has_placeholder
from lint.findings import Fault, Place
from lint.rule import rule
from vault_kit.checks import VaultContext
from vault_kit.memory.upkeep.audit import store_of

if TYPE_CHECKING:
    from vault_kit.memory.records.model import Memory

_NO_LIFETIME = ("", "none", "never", "permanent", "∞")


@rule("expired-memory", "memory", "warning", layout=True)
def expired_memory(context: VaultContext) -> Iterator[Fault]:
    """A fact, or a memory note drawn from a conversation, is past the day on which it expires.

    Confirm it with `vk memory add`, which renews it, or let `vk memory dream` archive it.
    """
    if (store := store_of(context)) is None:
        return
    for memory in filter(store.is_expired, store.current()):
        message = f"it expired after {store.standing(memory).expires}; run `vk memory dream`"
        yield Fault(memory.path, memory.line, 1, message, cause="expired")


@rule("missing-lifetime", "memory", "warning", layout=True)
def missing_lifetime(context: VaultContext) -> Iterator[Fault]:
    """A fact in a topic file has no readable date at its end, so nobody will know when it goes stale.

    End its line with `[2026-03-16:6m]` if it holds for six months from that day, or with `[2026-03-16]` if it
    holds for good. A preference or a decision needs none.
    """
    from vault_kit.memory.records.model import NewMemory
    from vault_kit.memory.wording.routes import route

    if (store := store_of(context)) is None:
        return
    for fact in (memory for memory in store.current() if memory.path in store.topics):
        lifetime = fact.get("lifetime")
        if lifetime.lower() not in _NO_LIFETIME and end_of_period(fact.updated, lifetime) is None:
            yield Fault(fact.path, fact.line, 1, f"'{lifetime}' is not a lifetime such as 6m")
        elif not fact.get("stamp") and (due := route(NewMemory(fact.text, topic=fact.get("topic"))).lifetime):
            yield Fault(fact.path, fact.line, 1, f"it has no lifetime; end it with [{context.today}:{due}]")


@rule("undescribed-memory", "memory", "info", layout=True)
def undescribed_memory(context: VaultContext) -> Iterator[Fault]:
    """A memory note has no `summary` or no tags.

    The summary is what agents see of it when a conversation starts, and its line in the list of memories.
    Without one, its first sentence stands in.
    """
    for memory in _notes(context):
        for key, present in (("summary", memory.get("summary")), ("tags", context.notes[memory.path].tags)):
            if not present:
                yield Fault(memory.path, context.line_of(memory.path, key), 1, f"it has no {key}", cause=key)


@rule("broken-memory-reference", "memory", "warning", layout=True)
def broken_memory_reference(context: VaultContext) -> Iterator[Fault]:
    """A memory's `related` or `skill_ref` names a note or a skill that does not exist.

    A wikilink in `related` is left to `broken-link`.
    """
    root, skills = context.vault.root, context.config.paths.skills
    for memory in _notes(context):
        path = memory.path
        if memory.properties.get("related"):
            linked = {edge.link.path for edge in context.graph.edges[path] if edge.link.key}
            for name, target in context.named(path, "related").items():
                if target is None and not (name in linked or is_address(name) or has_placeholder(name)):
                    yield Fault(
                        path, context.line_of(path, "related"), 1, f"'{name}' under 'related' does not exist"
                    )
        for name in page_names(memory.properties.get("skill_ref")):
            spellings = (root / name, root / f"{name}.md", root / skills / name, (root / path).parent / name)
            if not (is_address(name) or name.startswith("~") or any(map(os.path.exists, spellings))):
                yield Fault(path, context.line_of(path, "skill_ref"), 1, f"the skill '{name}' does not exist")


@rule("memory-conflict", "memory", "warning", layout=True)
def memory_conflict(context: VaultContext) -> Iterator[Fault]:
    """Two memories conflict, and the newer is still tentative.

    Settle it with `vk memory add TEXT --supersedes ID`, giving the text that holds and the id of the other.
    """
    from vault_kit.memory.upkeep.reminders import plain_conflicts

    store = store_of(context)
    for newer, older in plain_conflicts(store) if store else ():
        message = f"“{newer.text}” (id {newer.id}) conflicts with “{older.text}” (id {older.id})"
        yield Fault(newer.path, 1, 1, message, (Place(older.path, older.line),))


def _notes(context: VaultContext) -> "list[Memory]":
    store = store_of(context)
    return [m for m in store.current() if m.form == "note" and m.path in context.notes] if store else []
