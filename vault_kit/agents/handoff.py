"""What one agent leaves for the next: a summary, kept with the context that it came from."""

import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from indexer.edit import render_properties
from indexer.errors import VaultError
from indexer.files import digest_of
from indexer.markdown import split_note, visible_lines
from vault_kit.agents.agent import Agent
from vault_kit.agents.markup import as_markdown, as_property
from vault_kit.agents.privacy import cleaned
from vault_kit.agents.records import read_note, string
from vault_kit.changes import Changeset, inline, one_line, unescape
from vault_kit.devices import GitError, Repository, lane_folder, lane_notes
from vault_kit.memory import SHARED_FORMAT, project_of, require_known
from vault_kit.snapshot import Snapshot, left_out, vault_path_of

HANDOFF_CHARS = 1_000_000
_SUMMARY_CHARS = 600
_SUMMARY, _CONTEXT = "## Summary", "## Original context"
_TELLING = ("HANDOFF.md", "TODO.md", "README.md")
_LISTED = 20  # changed files


class Handoff(NamedTuple):
    path: str
    agent: str
    project: str
    title: str
    summary: str
    context: str  # Markdown
    created: str


def store_handoff(
    vault: Snapshot, changeset: Changeset, agent: Agent, text: str, project: Path | None, to: Agent | None
) -> Handoff:
    """The same words on the same day are stored once."""
    if len(text) > HANDOFF_CHARS:
        raise VaultError(
            f"a handoff holds {HANDOFF_CHARS:,} characters at most. Use `vk wiki ingest` for more."
        )
    if project and not project.is_dir():
        raise VaultError(f"{project} is not a folder. Give --project the folder that the agent worked in.")
    said = cleaned(text).strip()
    state = cleaned(_state_of(project, _quotable(vault, changeset, agent, project))) if project else ""
    if not said and not state:
        raise VaultError("there is nothing to hand off. Give TEXT, --file, --stdin or --project DIR.")
    note = split_note(said or state)
    original = "\n\n".join(filter(None, (said, state)))
    name = f"{vault.today} {agent.name} handoff {digest_of(original.encode())[:8]}.md"
    path = f"{lane_folder(vault.config, agent.name, 'handoffs')}/{vault.today}/{name}"
    if not changeset.exists(path):
        summary = _summary(note.body) or one_line(original, _SUMMARY_CHARS)
        properties = {
            "title": as_property(note.heading or summary),
            "type": "handoff",
            "agent": agent.name,
            "to": to.name if to else "",
            "project": as_property(project_of(project)) if project else "",
            "date": vault.today,
            "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds"),
            "format": SHARED_FORMAT,
        }
        top = render_properties({key: value for key, value in properties.items() if value})
        body = f"{_SUMMARY}\n\n{inline(summary)}\n\n{_CONTEXT}\n\n{as_markdown(original)}\n"
        changeset.create(path, top + body)
    return read(changeset, path)


def read(changeset: Changeset, path: str) -> Handoff:
    """Also one that a person or another tool wrote, without our headings."""
    note = split_note(changeset.read(path) or "")
    require_known(path, note.properties)
    first, _, context = note.body.partition(f"\n{_CONTEXT}\n")
    summary = unescape(_summary(first))
    agent, project, title, created = (
        string(note.properties.get(key)) for key in ("agent", "project", "title", "created")
    )
    title = title or as_property(note.heading or summary)
    return Handoff(path, agent, project, title, summary, (context or first).strip(), created)


def latest_handoff(vault: Snapshot, changeset: Changeset, agent: Agent) -> Handoff | None:
    """An agent's newest handoff on any device."""
    paths = list(lane_notes(vault.config, changeset, agent.name, "handoffs"))
    days = {Path(path).parent.name for path in paths}
    tomorrow = str(vault.today + datetime.timedelta(1))  # it is that already in another time zone
    day = max((day for day in days if day <= tomorrow), default=min(days, default=""))
    found = [read(changeset, path) for path in paths if Path(path).parent.name == day]
    return max(found, key=lambda handoff: handoff.created, default=None)


def _summary(body: str) -> str:
    """The section that is called so, else the opening."""
    lines = [line for line in visible_lines(body) if line.kind != "code"]
    names = ("summary", "tl;dr", "摘要", "总结")
    for start, heading in enumerate(lines, 1):
        if heading.heading_level and heading.text.strip("# :").lower() in names:
            lines = list(takewhile(lambda line: not line.heading_level, lines[start:]))
            break
    words = " ".join(line.text for line in lines if not line.heading_level)
    return one_line(words[: 4 * _SUMMARY_CHARS], _SUMMARY_CHARS)


def _quotable(vault: Snapshot, changeset: Changeset, agent: Agent, project: Path) -> list[str]:
    """The project's files that tell of the work, but for private notes of the vault."""
    paths = {name: vault_path_of(vault.folder, str(project / name)) for name in _TELLING}
    notes = (path for name, path in paths.items() if path and (project / name).exists())
    withheld = vault.privacy.withheld(notes, f"{lane_folder(vault.config, agent.name, 'handoffs')}/")
    changeset.warnings += left_out(withheld)
    return [name for name, path in paths.items() if path not in withheld]


def _state_of(project: Path, quoted: list[str]) -> str:
    """Where the work stands, as far as the folder shows it."""
    name = project_of(project)
    parts = [f"Work on {name}, in {project.absolute()}."]
    try:
        repository = Repository(project)
        branch = repository.text("branch", "--show-current")
        commits = repository.text("log", "--no-show-signature", "-5", "--format=- %s (%h)", check=False)
        # A file monitor is a program that the repository's own settings name.
        changed = repository.text("-c", "core.fsmonitor=", "-c", "core.quotepath=off", "status", "--short")
    except GitError:
        branch = commits = changed = ""
    files = [f"- {line.strip()}" for line in changed.splitlines()]
    files[_LISTED:] = [f"- and {len(files) - _LISTED} more"] if files[_LISTED:] else []
    sections = {"Branch": branch, "Last commits": commits, "Not committed": "\n".join(files)}
    for file in quoted:
        sections[f"From {file}"] = read_note(project / file)[:4000].rpartition("\n")[0].strip()
    return "\n\n".join(parts + [f"{label}:\n{text}" for label, text in sections.items() if text])
