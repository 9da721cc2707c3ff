"""What belongs in the hot tier and the policy, and how large the tiers may grow."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from indexer.language import word_pattern
from indexer.messages import counted
from lint.findings import Fault
from lint.rule import rule
from vault_kit.checks import VaultContext
from vault_kit.memory.upkeep.audit import store_of
from vault_kit.review import estimate

if TYPE_CHECKING:
    from vault_kit.memory.records.store import Store

_FACT = (
    r"\[\d{4}-\d\d-\d\d:\s?\d+\w+\]|\b\d{1,3}(?:\.\d{1,3}){3}\b|(?i:\bport:? \d{2,5}\b)"
    r"|\b(?:is|are|runs?|uses?|at|on)\b.{0,40}(?:\bv\d[\d.-]*\d\b|\b\d+\.\d+\.\d+\b)"
)
_INSTRUCTION = rf"(?i)\b(?:{word_pattern('rule_words')}|only)\b|^\W*(?:use|run)\b"


@rule("rule-in-router", "memory", "warning", layout=True)
def rule_in_router(context: VaultContext) -> Iterator[Fault]:
    """MEMORY.md holds a rule: a line with NEVER, ALWAYS, "must" or "rule".

    MEMORY.md is for facts and pointers, and its old lines are moved out. Rules belong in AGENTS.md, which
    every agent obeys.
    """
    from vault_kit.memory.records import router

    paths = context.config.paths
    for number, line in router.entries(context.text(paths.router) or ""):
        if router.is_rule(line):
            yield Fault(paths.router, number, 1, f"this is a rule; move it to {paths.policy or 'the policy'}")


@rule("fact-in-policy", "memory", "warning", layout=True)
def fact_in_policy(context: VaultContext) -> Iterator[Fault]:
    """AGENTS.md states a fact that will change: an address, a port, a version or a line with a lifetime.

    Nothing in AGENTS.md expires, so the fact goes stale unseen. Store it with `vk memory add`.
    """
    for note in context.catalog.notes([context.config.paths.policy]):
        lines = note.lines()
        blocks = (block for block in note.blocks if block.kind in ("paragraph", "item", "row"))
        for number in (n for block in blocks for n in range(block.line, block.end + 1)):
            if re.search(_FACT, lines[number - 1]) and not re.search(_INSTRUCTION, lines[number - 1]):
                yield Fault(note.path, number, 1, "this is a fact; move it to a topic with `vk memory add`")


@rule("memory-over-budget", "memory", "warning", layout=True)
def memory_over_budget(context: VaultContext) -> Iterator[Fault]:
    """MEMORY.md, SESSION-STATE.md or a topic file has grown past its limit.

    `caps.router_lines` limits the entries of MEMORY.md, `caps.hot_tokens` the size of the first two files
    together, and `caps.topic_facts` the facts in a topic file. `vk memory dream` shortens and splits them.
    """
    from vault_kit.memory.records import router

    if (store := store_of(context)) is None:
        return
    paths, caps, advice = context.config.paths, context.config.caps, "; run `vk memory dream`"
    texts = {path: context.text(path) or "" for path in (paths.router, paths.session_state)}
    if 0 < caps.router_lines < len(entries := router.entries(texts[paths.router])):
        message = f"it has {len(entries)} lines, over the cap of {caps.router_lines}{advice}"
        yield Fault(paths.router, entries[caps.router_lines][0], 1, message)
    if 0 < caps.hot_tokens < (tokens := sum(map(estimate, texts.values()))):
        names = " and ".join(filter(None, texts))
        message = f"about {tokens:,} tokens are in {names}, over the cap of {caps.hot_tokens:,}{advice}"
        yield Fault(max(texts, key=lambda path: len(texts[path])), 1, 1, message)
    for path in store.topics:
        if 0 < caps.topic_facts < len(facts := [fact for fact in store.files[path] if fact.is_current]):
            message = f"it has {len(facts)} facts, over the cap of {caps.topic_facts}{advice}"
            yield Fault(path, facts[caps.topic_facts].line, 1, message)


@rule("stale-memory-page", "memory", "info", layout=True)
def stale_memory_page(context: VaultContext) -> Iterator[Fault]:
    """A generated memory page is missing, or no longer matches the notes.

    `vk memory sync` rebuilds it. Generated pages are not linted, so the finding is shown on MEMORY.md.
    """
    from vault_kit.memory.records.pages import stale_pages

    if store := store_of(context):
        for path in stale_pages(store):
            state = "out of date" if store.changes.exists(path) else "missing"
            yield _on_the_router(context, store, f"{path} is {state}; run `vk memory sync`", "pages")


@rule("damaged-hits", "memory", "warning", layout=True)
def damaged_hits(context: VaultContext) -> Iterator[Fault]:
    """The record of when memories were used has lines that cannot be read, so they may expire too soon.

    Each line is one JSON object. Repair it, or restore the file from git or a backup. The finding is shown on
    MEMORY.md.
    """
    from vault_kit.memory.records.retention import unreadable_lines

    if store := store_of(context):
        for path, numbers in unreadable_lines(context.vault, store.changes):
            message = (
                f"{path} has {counted(len(numbers), 'line')} that cannot be read, from line {numbers[0]}"
            )
            yield _on_the_router(context, store, message, path)


def _on_the_router(context: VaultContext, store: "Store", message: str, cause: str) -> Fault:
    """For a file that is not linted itself."""
    anchor = next((path for path in (context.config.paths.router, *store.files) if path in context.notes), "")
    return Fault(anchor, 1, 1, message, cause=cause)
