"""Find the installed skills, and say what is wrong with each."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from indexer.files import digest_of
from indexer.markdown import split_note
from indexer.paths import normalise
from vault_kit.agents.agent import Agent, SkillFolder, SkillLevel
from vault_kit.agents.privacy import cleaned, portable
from vault_kit.agents.records import read_note, string, table
from vault_kit.changes import one_line
from vault_kit.settings import environment_setting

NAME_CHARS = 64
DESCRIPTION_CHARS = 1024
_SHORTEST_DESCRIPTION = 30  # bytes, so that it is fair to scripts that say more in a character
_DEPTH = 3  # some agents sort skills into folders


class Skill(NamedTuple):
    name: str
    summary: str
    level: SkillLevel
    hash: str
    valid: bool
    problems: list[str]  # what makes it invalid, or too weak to route by
    agents: list[str]
    file: str  # with ~ for the home folder
    category: str  # as its author gave it
    text: str


def installed(agents: Iterable[Agent], vault_root: Path) -> list[Skill]:
    """One entry for each skill, however many agents or links lead to it."""
    projects = [vault_root, *map(Path, environment_setting("device.project_roots") or ())]
    found: dict[tuple[str, str], Skill] = {}
    for agent in agents:
        folders = [SkillFolder(root / name, "project") for root in projects for name in agent.project_skills]
        for folder, level in [*folders, *agent.skill_folders()]:
            for file in _skill_files(folder, _DEPTH):
                skill = _read(file, folder, level, vault_root)
                users = found.setdefault((skill.name, skill.hash), skill).agents
                if agent.name not in users:
                    users.append(agent.name)
    return sorted(found.values(), key=lambda skill: (skill.name.lower(), skill.file))


def _skill_files(folder: Path, depth: int) -> Iterator[Path]:
    try:
        with os.scandir(folder) as entries:
            names = sorted(e.name for e in entries if not e.name.startswith(".") and e.name != "node_modules")
    except OSError:
        return
    for name in names:
        if os.path.isfile(folder / name / "SKILL.md"):
            yield folder / name / "SKILL.md"
        elif depth > 1:
            yield from _skill_files(folder / name, depth - 1)


def _read(file: Path, top: Path, level: SkillLevel, vault_root: Path) -> Skill:
    text = read_note(file)
    note = split_note(text)
    given = {key: string(note.properties.get(key)) or _line(text, key) for key in ("name", "description")}
    folder = normalise(file.parent.name)
    faults = list(_faults(given["name"], given["description"], folder, note.is_valid)) if text else []
    faults += [] if text else ["SKILL.md is empty or cannot be read"]
    opening = next((block for block in note.body.split("\n\n") if block.strip()[:1] not in ("", "#")), "")
    when = string(note.properties.get("when_to_use"))
    summary = one_line(cleaned(f"{given['description'] or opening} {when}"), DESCRIPTION_CHARS)
    weaknesses = {
        "its description is too short to route by": 0
        < len(given["description"].encode())
        < _SHORTEST_DESCRIPTION,
        "it has no instructions": bool(text) and not note.body.strip(),
    }
    metadata = table(note.properties.get("metadata"))
    category = string(note.properties.get("category") or metadata.get("category"))
    return Skill(
        one_line(cleaned(given["name"] or folder), 80),
        summary,
        level,
        digest_of(text.encode())[:12],
        not faults,
        faults + [weakness for weakness, holds in weaknesses.items() if holds],
        [],
        file.relative_to(vault_root).as_posix()
        if file.is_relative_to(vault_root)
        else portable(file.as_posix()),
        one_line(cleaned(category or "/".join(file.relative_to(top).parts[:-2])), 40),
        cleaned(text),
    )


def _line(text: str, key: str) -> str:
    """A property from YAML that is invalid, most often through a colon in the description."""
    top = text[4:].partition("\n---")[0] if text.startswith("---\n") else ""
    found = re.search(rf"(?m)^{key}:[ \t]*(.*)", top)
    return found[1].strip().strip("\"'") if found else ""


def _faults(name: str, description: str, folder: str, is_yaml: bool) -> Iterator[str]:
    if not is_yaml:
        yield "its properties are not valid YAML; put quotes around a value that holds a colon"
    if not name:
        yield "it has no name"
    elif not re.fullmatch("[a-z0-9]+(?:-[a-z0-9]+)*", name) or len(name) > NAME_CHARS:
        yield f"its name must be at most {NAME_CHARS} lower-case letters, digits and hyphens"
    elif name != folder:
        yield "its name differs from its folder's"
    if not description:
        yield "it has no description"
    elif len(description) > DESCRIPTION_CHARS:
        yield f"its description is over {DESCRIPTION_CHARS:,} characters"
