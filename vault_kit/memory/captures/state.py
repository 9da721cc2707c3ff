"""The hot state of work in progress: noting lines, flushing them, and keeping within the budget.

A line leaves the file only by way of the journal, so nothing that was noted is lost.
"""

import datetime
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.language import normalised
from vault_kit.changes import Changeset, Ledger, inline, one_line, redact, unescape
from vault_kit.memory.captures import journal
from vault_kit.memory.captures.occasions import Occasions, record_occasion
from vault_kit.memory.captures.state_file import SECTIONS, StateFile, StateLine
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.projects import project_named, same_project
from vault_kit.review import estimate
from vault_kit.settings import device_id

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_LONGEST_LINE = 400  # characters; the journal gets the whole of a longer one
_LONGEST = 20_000
_IDLE = datetime.timedelta(days=30)
_FIRST_TO_GO = ("context", "decisions", "", "actions", "blockers", "task")


class WorkState:
    """The state as `changes` has it now, or as the vault has. A project may be given as "."."""

    def __init__(self, vault: "Snapshot", changes: Changeset | None = None) -> None:
        self._vault, self._changes = vault, changes or Changeset(vault.root, "")
        self._path = vault.config.require("session_state")
        self._file = StateFile(self._changes.read(self._path))

    def lines(self, project: str | None = None) -> list[StateLine]:
        """A project's lines with those of no project, or all."""
        project = project_named(project or "")
        held = self._file.lines()
        return [
            line for line in held if not (project and line.project) or same_project(line.project, project)
        ]

    def update(
        self, values: Mapping[str, Sequence[str]], project: str = "", done: Sequence[str] = ()
    ) -> None:
        """Add lines to sections. A task replaces the project's last; `done` removes the lines it names."""
        project, file = one_line(project_named(project), 80), self._file
        for words in done:
            self._finish(project, words)
        for section, given in values.items():
            if section not in SECTIONS:
                raise VaultError(f"the state has no section '{section}'. Use one of: {', '.join(SECTIONS)}.")
            texts = [short for text in given if (short := self._shortened(section, project, text))]
            if section == "task" and texts:
                self._retire(
                    [old for old in file.lines(project) if old.section == section and old.text not in texts]
                )
            for text in texts:
                if all((line.section, line.text) != (section, text) for line in file.lines(project)):
                    file.add(section, project, text)
                    record_occasion(self._vault, self._changes, unescape(text), project)
        self.fit()
        self._save()

    def flush(self, project: str | None = None, clear: bool = False) -> int:
        """Copy to today's journal the lines that no journal has yet, and return how many."""
        lines = self._file.lines(project and project_named(project))
        if copied := self._copy(lines, leaving=clear):
            journal.file_copy(self._vault, self._changes, journal.todays_path(self._vault))
        if clear and lines:
            self._file.remove(lines)
            self._save()
        return copied

    def remove(self, ids: Collection[str]) -> int:
        """Take lines out, by way of the journal, and return how many."""
        if leaving := [line for line in self._file.lines() if line.id in ids]:
            self._retire(leaving)
            self._save()
        return len(leaving)

    def clear_idle(self) -> int:
        """Remove the lines of projects that have noted nothing for a month, and return how many."""
        held, since, flushed = self._file.lines(), str(self._vault.today - _IDLE), self._flushed()
        active = {line.project for line in held if flushed.get(line.id, since) >= since}
        return self.remove({line.id for line in held if line.project not in active})

    def fit(self) -> int:
        """Bring the state within its budget, and return how many lines left it.

        The oldest lines of the fullest project go first, so that one busy agent does not crowd out another.
        """
        config, file = self._vault.config, self._file
        budget = config.caps.hot_tokens
        router = self._changes.read(config.paths.router) if config.paths.router else ""
        # An overgrown router must not leave the state without any room.
        room = max(budget - estimate(router or ""), budget // 4)
        moved: list[StateLine] = []
        while budget and (excess := estimate(file.text) - room) > 0 and (held := file.lines()):
            projects = [line.project for line in held]
            fullest = max(dict.fromkeys(projects), key=projects.count)
            own = [line for line in held if line.project == fullest]
            own.sort(key=lambda line: _FIRST_TO_GO.index(line.section))
            leaving = []
            for line in own[: len(own) // 2 + 1]:
                if excess > 0:
                    leaving.append(line)
                    excess -= estimate(line.text) + 1
            file.remove(leaving)
            moved += leaving
        if moved:
            self._copy(moved, leaving=True)
            self._save()
        return len(moved)

    def _save(self) -> None:
        self._changes.rewrite(self._path, self._file.text)

    def _shortened(self, section: str, project: str, text: str) -> str:
        if len(text) > _LONGEST:
            raise VaultError(
                f"a line of the state holds at most {_LONGEST:,} characters. Note only what matters."
            )
        text, secrets = redact(text)
        self._changes.redactions += secrets
        if (short := inline(text, _LONGEST_LINE)) != inline(text):
            journal.write(self._vault, self._changes, [(journal.LABELS[section], project, inline(text))])
        return short

    def _finish(self, project: str, words: str) -> None:
        """Without a project, a line of none is meant, or failing that a line of any."""
        holding = [e for e in self._file.lines() if normalised(words) in normalised(unescape(e.text))]
        found = [e for e in holding if same_project(e.project, project)] or ([] if project else holding)
        found = [e for e in found if normalised(words) == normalised(unescape(e.text))] or found
        if len(found) != 1:
            problem = f"{len(found)} lines of the state hold" if found else "no line of the state holds"
            advice = "`vk memory state` shows them; give words of just one, and its --project."
            raise VaultError(f"{problem} '{words}'. {advice}")
        self._retire(found)
        journal.write(self._vault, self._changes, [("Done", found[0].project, found[0].text)])

    def _retire(self, leaving: list[StateLine]) -> None:
        if leaving:
            self._copy(leaving, leaving=True)
            self._file.remove(leaving)

    def _copy(self, chosen: list[StateLine], *, leaving: bool) -> int:
        flushed = set(self._flushed())
        fresh = [line for line in chosen if line.id not in flushed]
        journal.write(self._vault, self._changes, [(line.label, line.project, line.text) for line in fresh])
        ids, staying = {line.id for line in chosen}, flushed & {line.id for line in self._file.lines()}
        if (wanted := staying - ids if leaving else staying | ids) != flushed:
            record = {
                "day": self._vault.today,
                "in": sorted(wanted - flushed),
                "out": sorted(flushed - wanted),
            }
            self._ledger().add(self._changes, record)
        return len(fresh)

    def _flushed(self) -> dict[str, str]:
        """The lines of this device's state that are in a journal already, each with the day it got there."""
        device, flushed = device_id(), dict[str, str]()
        for record in self._ledger().read(self._changes):
            if record.get("device") == device:
                flushed.update(dict.fromkeys(record.get("in") or (), str(record.get("day"))))
                for id in record.get("out") or ():
                    flushed.pop(id, None)
        return flushed

    def _ledger(self) -> Ledger:
        return Ledger(self._vault.root, self._vault.config, "flushed")


def state_memories(vault: "Snapshot", changes: Changeset) -> list[Memory]:
    """The lines, for a reviewer to hold against what was said later. One written by hand has no known day."""
    if not (path := vault.config.paths.session_state):
        return []
    found, occasions = [], Occasions(vault, changes)
    for line in WorkState(vault, changes).lines():
        text, given = unescape(line.text), {"project": line.project, "state": line.label}
        day = occasions.day_of(text, line.project, vault.today) or datetime.date.min
        found.append(Memory(line.id, "fact", path, line.row, "", text, "semantic", "active", day, day, given))
    return found
