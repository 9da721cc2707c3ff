"""Random renames, merges and moves in each public vault, all undone at the end.

After each, every link must reach its note and place, and every query must list its notes.
"""

import os
import random
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.stress._lab import Lab, snapshot
from benchmarks.stress.moves import random_move
from graph.queries.embedded import Query, may_hold_query, queries_in
from graph.queries.engines import engine_for
from graph.queries.errors import QueryFailure
from graph.queries.results import Result, json_of
from graph.queries.runner import answer, names_in
from graph.queries.source import RowSource
from graph.subpaths import Outline
from indexer.errors import VaultError
from indexer.paths import is_inside, is_markdown
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.changes.undo_history import undo
from vault_kit.service.edits import merge, move, rename_heading, rename_property, rename_tag
from vault_kit.snapshot.snapshot import Snapshot

VAULTS = (
    "kepano",
    "kueue-wiki",
    "dataview-example",
    "tasks-demo",
    "lodge",
    "lectures",
    "llm-wiki",
    "help",
    "hub",
)
MOST_SECONDS = 5
# Rows that these choose depend on a part of a path, on the order of names, or on a file's size or time.
_BY_PATH = r"(?i)folder|\bpath\b|name\b|\broot\b|from\b[^\n]*\"|file\.day|\bfile\.link\b"
_BY_TEXT = r"description includes \[\[|contains\(text,"  # a task's words, in which a name is rewritten
_UNSTEADY = r"(?i)\blimit\b|file\.(?:[mc]time|[mc]day|size)|random"


class Rows(NamedTuple):
    text: str
    paths: frozenset[str] | None  # None if the query fails
    cells: str


class State(NamedTuple):
    links: dict[str, list[tuple[str | None, bool]]]  # each link's file, and whether its heading is there
    queries: dict[tuple[str, int, str], Rows]  # by file, number in it and view
    named: list[tuple[str, str]]  # the kinds and names that queries use
    headings: list[str]  # those that are linked to, as NOTE#HEADING


def state_of(vault: Snapshot) -> State:
    vault.refresh()
    edges, state = vault.graph.edges, State({}, {}, [], [])
    anchored = {e.target for own in edges.values() for e in own if e.link.subpath and e.target}
    outlines = {note.path: Outline(note) for note in vault.catalog.notes(filter(is_markdown, anchored))}
    for source, own in edges.items():
        state.links[source] = []
        for _, target, link in own:
            is_there = bool(link.subpath and target in outlines and outlines[target].line_of(link.subpath))
            state.links[source].append((target, is_there))
            if is_there and link.subpath[0] not in "^[":
                state.headings.append(f"{target}#{link.subpath}")
    rows = vault.row_source()
    holders = [path for path, text in vault.catalog.texts() if may_hold_query(text) and is_markdown(path)]
    files = {note.path: queries_in(note) for note in vault.catalog.notes(holders)}
    for path in (path for path in vault.catalog.paths() if path.endswith(".base")):
        files[path] = [Query("bases", rows.read(path) or "", "file", path)]
    for path, queries in files.items():
        for number, query in enumerate(queries):
            names, views = parsed(Query(*query[:3], is_javascript=query.is_javascript))
            state.named.extend(names)
            for view in views:
                state.queries[path, number, view] = rows_of(query._replace(view=view), rows)
    return state


@cache
def parsed(query: Query) -> tuple[list[tuple[str, str]], list[str]]:
    """Its names and views. An embed has none, since its base is run for itself."""
    with suppress(QueryFailure):
        if query.form != "embed":
            names = [(name.kind, name.name) for name in names_in(query)]
            return names, (query.form == "file" and engine_for("bases").views(query.text)) or [""]
    return [], []


def rows_of(query: Query, source: RowSource) -> Rows:
    found, host = answer(query, source.asked_from(query.path)).outcome, source.info(query.path)
    text = f"{query.text}\n{host.properties.get('TQ_extra_instructions', '') if host else ''}"
    if isinstance(found, QueryFailure):
        return Rows(text, None, "")
    paths = frozenset(found.paths) if isinstance(found, Result) else None
    return Rows(text, paths, repr(json_of(getattr(found, "rows", found))))


def random_step(vault: Snapshot, state: State, chance: random.Random) -> tuple[Callable, str, str]:
    """Most often it changes something that a link or a query names."""

    def one(kind: str, others: list[str]) -> str:
        used = [name for its, name in state.named if its == kind]
        return chance.choice(used if used and chance.random() < 0.7 else others or ["none"])

    paths, number = vault.catalog.paths(), chance.randrange(10**6)
    linked = [target for own in state.links.values() for target, _ in own if target] or paths
    note = vault.graph.resolve(one("note", linked)) or chance.choice(linked)
    match chance.choice(["tag", "property", "heading", "merge", "move", "rename", "folder"]):
        case "tag":
            new = chance.choice([f"t{number}", f"Né/t-{number}"])
            return rename_tag, one("tag", sorted(vault.catalog.tags())), new
        case "property":
            keys = sorted({key for info in vault.catalog.infos().values() for key in info.properties})
            old = one("property", keys)
            old = "none" if old.lower() in ("tag", "tags", "alias", "aliases", "date", "day") else old
            return (
                rename_property,
                old,
                chance.choice([f"p{number}", f"My p{number}", f"p-{number}"]),
            )
        case "heading":
            new = chance.choice([f"H {number}", f"Why: é (v{number})?"])
            return rename_heading, chance.choice(state.headings or ["none"]), new
        case "merge":
            return merge, note, chance.choice(linked)
        case "rename":
            return (
                move,
                note,
                f"{os.path.dirname(note) or '.'}/Ann's {number}".removeprefix("./"),
            )
        case "folder":
            old = one("folder", [os.path.dirname(path) for path in paths])
            return move, old, f"{os.path.dirname(old)}/F {number}".lstrip("/")
    return move, *random_move(paths, linked * (50 // len(linked) + 1), chance)


def lost_links(before: State, after: State, moved: dict[str, str], merged: set[str]) -> list[str]:
    lost = []
    for source, own in before.links.items():
        wanted = [(moved.get(target, target), is_there) for target, is_there in own]
        now = after.links[moved.get(source, source)]
        if source in merged:  # its links are among others, and a list keeps each only once
            kept = {*now, *((target, False) for target, _ in now)}
            lost += [f"{source}: {link}" for link in wanted if link[0] and link not in kept]
        else:
            pairs = zip(wanted, now, strict=True)
            lost += [f"{source}: {a} is {b}" for a, b in pairs if a[0] and (a[0] != b[0] or a[1] > b[1])]
    return lost


def verdict(host: str, was: Rows, now: Rows, step: str, moved: dict[str, str], merged: set[str]) -> str:
    """Why the query's rows are as they are. "changed" is a fault."""
    expected = was.paths and frozenset(moved.get(path, path) for path in was.paths)
    if expected == now.paths and (step != "rename_property" or was.cells == now.cells):
        return "same"
    if expected is None or now.paths is None:
        return "changed" if expected != now.paths or not re.search(_UNSTEADY, was.text) else "order or time"
    differing = expected ^ now.paths
    if merged and (host in merged or differing <= merged or "link" in was.text or "[[" in was.text):
        return "merged"
    if (host in moved or differing <= set(moved.values())) and moved and re.search(_BY_PATH, was.text):
        return "part of a path"
    if re.search(_BY_TEXT, was.text):
        return "part of a line"
    return "order or time" if re.search(_UNSTEADY, was.text) else "changed"


def trial(lab: Lab, name: str, root: Path) -> None:
    files, steps, rows, links = snapshot(root), Counter[str](), Counter[str](), 0
    with Snapshot(root, workers=True, today="2026-06-15T12:00:00") as vault:
        before = state_of(vault)
        while steps.total() < lab.rounds(50):
            operation, old, new = random_step(vault, before, lab.random)
            step, changes, paths = operation.__name__, Changeset(root, "trial"), vault.catalog.paths()
            try:
                report = operation(vault, changes, old, new)
                if not apply_to(vault, changes, allow=["**"]).changed:
                    continue
            except VaultError as refusal:
                if not re.search("no note|there is no|only Markdown|itself|name a note|exists", str(refusal)):
                    print(f"  refused: {step} {old!r}: {refusal}")
                continue
            steps[step] += 1
            after, moved, merged = state_of(vault), {}, set()
            if step in ("move", "merge"):
                top, to = str(report["old"]), str(report["new"])
                moved = {path: to + path[len(top) :] for path in paths if is_inside(path, top)}
                merged = {top, to} if step == "merge" else set()
            told = f"{name}: {step} {old!r} {new!r}"
            lost = lost_links(before, after, moved, merged)
            lab.check(not lost, f"{told} lost links: {lost[:3]}")
            links += sum(bool(target) for own in before.links.values() for target, _ in own)
            for (host, number, view), was in before.queries.items():
                home = moved.get(host, host)
                now = after.queries.get((home, number, view), Rows("", None, ""))
                why = "merged" if host in merged else verdict(host, was, now, step, moved, merged)
                if why == "changed" and any(warning.startswith(f"{home}:") for warning in changes.warnings):
                    why = "warned of"
                rows[why] += 1
                lab.check(why != "changed", f"{told} changed the rows in {home} of: {was.text[:300]!r}")
            before = after
    for _ in range(steps.total()):
        undo(root)
    different = len(snapshot(root).items() ^ files.items())
    lab.check(not different, f"{name}: {different} files differ after the undo")
    print(f"{name}: {dict(steps)}; {links} links compared; queries: {dict(rows)}", flush=True)


def rename_commonest_tag(lab: Lab, root: Path) -> None:
    with Snapshot(root, workers=True) as vault:
        vault.refresh()
        tag, notes = Counter(t for info in vault.catalog.infos().values() for t in info.tags).most_common(1)[
            0
        ]
    done = lab.vk(root, "rename", "tag", tag, "renamed", "--allow", "**")
    print(f"#{tag}, in {notes} notes: {done.seconds:.1f} s, {done.cpu:.1f} s of CPU")
    lab.check(
        done.code == 0 and done.seconds <= MOST_SECONDS, f"renaming #{tag} was slow or failed: {done.err}"
    )
    undo(root)


def run(lab: Lab) -> None:
    for name in VAULTS:
        root = lab.vault(name)
        if name == "hub":
            rename_commonest_tag(lab, root)
        trial(lab, name, root)
