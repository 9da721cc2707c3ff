"""The hot state of work in progress: noting lines, flushing them, and keeping within the budget.

A line leaves the file only by way of the journal, so nothing that was noted is lost.
"""

import datetime
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.language import normalised
from vault_kit.changes import Changeset, Ledger, inline, one_line, redact, unescape
from vault_kit.memory import journal
from vault_kit.memory.captures.occasions import Occasions, record_occasion
from vault_kit.memory.captures.state_file import SECTIONS, State, StateLine
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.projects import same_project
from vault_kit.review import estimate
from vault_kit.settings import device_id

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

LONGEST_LINE = 400  # characters; the journal gets the whole of a longer one
LONGEST = 20_000
IDLE = datetime.timedelta(days=30)
_FIRST_TO_GO = ("context", "decisions", "", "actions", "blockers", "task")


def update(
    vault: "Snapshot",
    changes: Changeset,
    values: Mapping[str, Sequence[str]],
    project: str = "",
    done: Sequence[str] = (),
) -> None:
    """Add lines to sections. A task replaces the project's last; `done` removes the lines it names."""
    project = one_line(project, 80)
    path = vault.config.require("session_state")
    state = State(changes.read(path))
    for words in done:
        _finish(vault, changes, state, project, words)
    for section, texts in values.items():
        if section not in SECTIONS:
            raise VaultError(f"the state has no section '{section}'. Use one of: {', '.join(SECTIONS)}.")
        lines = [line for text in texts if (line := _line(vault, changes, section, project, text))]
        if section == "task" and lines:
            replaced = [e for e in state.entries(project) if e.section == section and e.text not in lines]
            _retire(vault, changes, state, replaced)
        for line in lines:
            if all((entry.section, entry.text) != (section, line) for entry in state.entries(project)):
                state.add(section, project, line)
                record_occasion(vault, changes, unescape(line), project)
    _fit(vault, changes, state)
    changes.rewrite(path, state.text)


def flush(vault: "Snapshot", changes: Changeset, project: str | None = None, clear: bool = False) -> int:
    """Copy to today's journal the lines that no journal has yet, and return how many."""
    path = vault.config.require("session_state")
    state = State(changes.read(path))
    entries = state.entries(project)
    copied = _copy(vault, changes, state, entries, leaving=clear)
    if copied:
        journal.file_copy(vault, changes, journal.todays_path(vault))
    if clear and entries:
        state.remove(entries)
        changes.rewrite(path, state.text)
    return copied


def fit(vault: "Snapshot", changes: Changeset) -> int:
    """Bring a state that was edited by hand within the budget, and return how many lines left it."""
    path = vault.config.require("session_state")
    state = State(changes.read(path))
    if moved := _fit(vault, changes, state):
        changes.rewrite(path, state.text)
    return moved


def clear_idle(vault: "Snapshot", changes: Changeset) -> int:
    """Remove the lines of projects that have noted nothing for a month, and return how many."""
    held = State(changes.read(vault.config.require("session_state"))).entries()
    since, flushed = str(vault.today - IDLE), _flushed(vault, changes)
    active = {entry.project for entry in held if flushed.get(entry.id, since) >= since}
    return remove(vault, changes, {entry.id for entry in held if entry.project not in active})


def as_memories(vault: "Snapshot", changes: Changeset) -> list[Memory]:
    """The lines, for a reviewer to hold against what was said later. One written by hand has no known day."""
    if not (path := vault.config.paths.session_state):
        return []
    found, occasions = [], Occasions(vault, changes)
    for entry in State(changes.read(path)).entries():
        text, given = unescape(entry.text), {"project": entry.project, "state": entry.label}
        day = occasions.day_of(text, entry.project, vault.today) or datetime.date.min
        found.append(
            Memory(entry.id, "fact", path, entry.row, "", text, "semantic", "active", day, day, given)
        )
    return found


def remove(vault: "Snapshot", changes: Changeset, ids: Collection[str]) -> int:
    """Take lines out, by way of the journal, and return how many."""
    path = vault.config.require("session_state")
    state = State(changes.read(path))
    if leaving := [entry for entry in state.entries() if entry.id in ids]:
        _retire(vault, changes, state, leaving)
        changes.rewrite(path, state.text)
    return len(leaving)


def entries(vault: "Snapshot", project: str | None = None) -> list[StateLine]:
    """A project's lines with those of no project, or all."""
    text = Changeset(vault.root, "").read(vault.config.require("session_state"))
    return [
        e for e in State(text).entries() if not project or not e.project or same_project(e.project, project)
    ]


def render(vault: "Snapshot", project: str | None = None) -> str:
    return "\n".join(map(shown, entries(vault, project)))


def shown(entry: StateLine) -> str:
    return journal.line(entry.label, entry.project, entry.text)


def _line(vault: "Snapshot", changes: Changeset, section: str, project: str, text: str) -> str:
    if len(text) > LONGEST:
        raise VaultError(f"a line of the state holds at most {LONGEST:,} characters. Note only what matters.")
    text, secrets = redact(text)
    changes.redactions += secrets
    line = inline(text, LONGEST_LINE)
    if line != inline(text):
        journal.write(vault, changes, [(journal.LABELS[section], project, inline(text))])
    return line


def _finish(vault: "Snapshot", changes: Changeset, state: State, project: str, words: str) -> None:
    """Without a project, a line of none is meant, or failing that a line of any."""
    holding = [e for e in state.entries() if normalised(words) in normalised(unescape(e.text))]
    found = [e for e in holding if same_project(e.project, project)] or ([] if project else holding)
    found = [e for e in found if normalised(words) == normalised(unescape(e.text))] or found
    if len(found) != 1:
        problem = f"{len(found)} lines of the state hold" if found else "no line of the state holds"
        raise VaultError(
            f"{problem} '{words}'. `vk memory state` shows them; give words of just one, and its --project."
        )
    _retire(vault, changes, state, found)
    journal.write(vault, changes, [("Done", found[0].project, found[0].text)])


def _fit(vault: "Snapshot", changes: Changeset, state: State) -> int:
    """The oldest lines of the fullest project go first, so that one busy agent does not crowd out another."""
    budget = vault.config.caps.hot_tokens
    router = changes.read(vault.config.paths.router) if vault.config.paths.router else ""
    # An overgrown router must not leave the state without any room.
    room = max(budget - estimate(router or ""), budget // 4)
    moved: list[StateLine] = []
    while budget and (excess := estimate(state.text) - room) > 0 and (held := state.entries()):
        projects = [entry.project for entry in held]
        fullest = max(dict.fromkeys(projects), key=projects.count)
        leaving = []
        own = sorted((e for e in held if e.project == fullest), key=lambda e: _FIRST_TO_GO.index(e.section))
        for entry in own[: len(own) // 2 + 1]:
            if excess > 0:
                leaving.append(entry)
                excess -= estimate(entry.text) + 1
        state.remove(leaving)
        moved += leaving
    if moved:
        _copy(vault, changes, state, moved, leaving=True)
    return len(moved)


def _retire(vault: "Snapshot", changes: Changeset, state: State, leaving: list[StateLine]) -> None:
    if leaving:
        _copy(vault, changes, state, leaving, leaving=True)
        state.remove(leaving)


def _copy(
    vault: "Snapshot", changes: Changeset, state: State, chosen: list[StateLine], *, leaving: bool
) -> int:
    flushed = set(_flushed(vault, changes))
    fresh = [entry for entry in chosen if entry.id not in flushed]
    journal.write(vault, changes, [(entry.label, entry.project, entry.text) for entry in fresh])
    ids = {entry.id for entry in chosen}
    present = {entry.id for entry in state.entries()}
    wanted = (flushed & present) - ids if leaving else (flushed & present) | ids
    if wanted != flushed:
        record = {"day": vault.today, "in": sorted(wanted - flushed), "out": sorted(flushed - wanted)}
        Ledger(vault.root, vault.config, "flushed").add(changes, record)
    return len(fresh)


def _flushed(vault: "Snapshot", changes: Changeset) -> dict[str, str]:
    """The lines of this device's state that are in a journal already, each with the day that it got there."""
    device, flushed = device_id(), dict[str, str]()
    for record in Ledger(vault.root, vault.config, "flushed").read(changes):
        if record.get("device") == device:
            flushed.update(dict.fromkeys(record.get("in") or (), str(record.get("day"))))
            for id in record.get("out") or ():
                flushed.pop(id, None)
    return flushed
