"""`vk setup agents`: every file's change is worked out before the first is written."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from indexer.edit import EditError, carry_over
from indexer.errors import UnreadableError, VaultError
from indexer.files import decode, readable
from vault_kit.agents import Agent, all_agents
from vault_kit.setup.agents import entries
from vault_kit.setup.agents.documents import SettingsDocument, SettingsError
from vault_kit.setup.agents.json_document import Json5SettingsDocument, JsonSettingsDocument
from vault_kit.setup.agents.toml_document import TomlSettingsDocument
from vault_kit.setup.agents.yaml_document import YamlSettingsDocument
from vault_kit.snapshot import Snapshot
from vault_kit.system import discard, read_or_none, write_atomically

_FORMATS: dict[str, Callable[[str], SettingsDocument]] = {
    "json": JsonSettingsDocument,
    "json5": Json5SettingsDocument,
    "toml": TomlSettingsDocument,
    "yaml": YamlSettingsDocument,
}


class FileStep(NamedTuple):
    agent: Agent
    part: Literal["hooks", "MCP server", "rules", "skill"]
    file: Path
    edit: Callable[[str], str]  # of text with LF line ends; empty means no file


class SettingsChange(NamedTuple):
    file: Path
    before: bytes | None
    after: bytes | None
    steps: list[FileStep]  # those that changed something


def install_steps(vault: Snapshot, agents: Sequence[Agent], *, mcp: bool) -> Iterator[FileStep]:
    for agent in agents:
        wiring, owner = agent.wiring(), {"agent": agent.name, "root": vault.root}
        if hooks := wiring.hooks:
            edit = _in_settings(hooks.format, entries.add_hooks, hooks=hooks, **owner)
            yield FileStep(agent, "hooks", hooks.file, edit)
        if mcp:
            edit = _in_settings(wiring.mcp.format, entries.add_server, mcp=wiring.mcp, **owner)
            yield FileStep(agent, "MCP server", wiring.mcp.file, edit)
        if wiring.instructions:
            yield FileStep(agent, "rules", wiring.instructions, partial(entries.with_rules, vault=vault))
        if wiring.skills:
            file = wiring.skills / entries.SKILL_FILE
            yield FileStep(agent, "skill", file, partial(entries.with_skill, vault=vault))


def removal_steps(agents: Sequence[Agent]) -> Iterator[FileStep]:
    """A file that several agents read stays as it is while one of the others is still connected."""
    others = [agent.wiring() for agent in all_agents() if agent not in agents and _is_connected(agent)]
    shared = {path.resolve() for wiring in others for path in (wiring.instructions, wiring.skills) if path}
    for agent in agents:
        wiring = agent.wiring()
        if hooks := wiring.hooks:
            yield FileStep(agent, "hooks", hooks.file, _in_settings(hooks.format, entries.remove_hooks))
        edit = _in_settings(wiring.mcp.format, entries.remove_server, mcp=wiring.mcp)
        yield FileStep(agent, "MCP server", wiring.mcp.file, edit)
        # Which of its files of rules an agent reads can have changed since the block was added.
        for file in dict.fromkeys([wiring.instructions, *agent.rule_files()]):
            if file and file.resolve() not in shared:
                yield FileStep(agent, "rules", file, entries.without_rules)
        if wiring.skills and wiring.skills.resolve() not in shared:
            yield FileStep(agent, "skill", wiring.skills / entries.SKILL_FILE, entries.without_skill)


def file_changes(steps: Sequence[FileStep]) -> list[SettingsChange]:
    by_file: dict[Path, list[FileStep]] = {}
    for step in steps:
        by_file.setdefault(step.file.resolve(), []).append(step)
    changes = (_change(own) for own in by_file.values())
    return [change for change in changes if change.after != change.before]


def write_files(changes: Sequence[SettingsChange]) -> None:
    """A running agent rewrites its own settings, so each change is worked out again just before its write."""
    for change in (_change(planned.steps) for planned in changes):
        if change.after is None:
            discard(change.file)
            if change.file.name == entries.SKILL_FILE.name:
                with suppress(OSError):  # the person has put more in it
                    change.file.parent.rmdir()
        elif change.after != change.before:
            write_atomically(change.file, change.after)


def _change(steps: list[FileStep]) -> SettingsChange:
    file = steps[0].file
    before = read_or_none(file)
    try:
        decoded = decode(before or b"").announced(file)
        text, effective = readable(decoded.text), list[FileStep]()
        for step in steps:
            if (edited := step.edit(text)) != text:
                text, effective = edited, [*effective, step]
        if not effective:
            return SettingsChange(file, before, before, [])
        if before is not None and not os.access(file, os.W_OK):
            raise SettingsError("it is read-only")
        if decoded.text[-1:] not in ("", "\n", "\r"):
            text = text.removesuffix("\n")
        is_gone = text.strip() in ("", "{}") and not file.is_symlink()
        after = None if is_gone else decoded.edited(carry_over(decoded.text, text))
    except (SettingsError, EditError, UnreadableError, UnicodeEncodeError) as error:
        is_encoding = isinstance(error, UnreadableError | UnicodeError)
        reason = f"{error}; save it as UTF-8" if is_encoding else error
        raise VaultError(
            f"{file} was left alone, and nothing was written: {reason}. Repair it, or name only the other "
            "agents, as in: vk setup agents AGENT"
        ) from None
    return SettingsChange(file, before, after, effective)


def _in_settings(format: str, change: Callable[..., None], **arguments: object) -> Callable[[str], str]:
    def edit(text: str) -> str:
        document = _FORMATS[format](text)
        change(document, **arguments)
        return document.text

    return edit


def _is_connected(agent: Agent) -> bool:
    wiring = agent.wiring()
    files = [wiring.mcp.file, *([wiring.hooks.file] if wiring.hooks else [])]
    with suppress(OSError, UnreadableError):
        texts = [decode(read_or_none(file) or b"").text for file in files]
        return any("--agent" in text and "--vault" in text for text in texts)
    return False
