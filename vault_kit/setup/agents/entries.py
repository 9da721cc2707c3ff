"""What vault-kit adds to an agent's files: hooks, an MCP server, a block of rules and a skill."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from indexer.edit import SetBlock, apply_edits, read_block
from indexer.markdown import Marker
from vault_kit.agents import Hook, Hooks, Mcp
from vault_kit.settings import SETTING_VARIABLES, MemorySettings
from vault_kit.setup.agents.documents import Key, SettingsDocument, SettingsError, split_ending
from vault_kit.setup.template_loader import render
from vault_kit.snapshot import Snapshot
from vault_kit.system import for_powershell, vk_arguments

SERVER = "vault-kit"
# Our handlers carry no mark, since agents refuse unknown keys. Their command line tells them.
_OURS = r"""(?:vk|vault[-_]kit)(?:\.exe)?['"]? '?hook'? '?[a-z-]+'? '?--agent'? '?[\w-]+'? '?--vault'? """
_VARIABLES = (
    "VK_CONFIG_DIR",
    "VK_CACHE_DIR",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    *(name for name, _, _ in SETTING_VARIABLES if name.startswith("MEMORY_")),
)


def add_hooks(document: SettingsDocument, hooks: Hooks, agent: str, root: Path) -> None:
    """A handler that is there keeps its place, matcher and time-out: the person may have tuned them."""
    for hook in hooks.events:
        command = _hook_command(hooks, hook, agent, root)
        if ours := list(_our_handlers(document, hook.event)):
            document.put((*ours[0], "command"), command)
        else:
            last = len(document.get(("hooks", hook.event), list) or ())
            document.put(("hooks", hook.event, last), hooks.dialect.entry(hook, command))


def remove_hooks(document: SettingsDocument) -> None:
    for event, groups in list((document.get(("hooks",), dict) or {}).items()):
        for handler in reversed(list(_our_handlers(document, event)) if isinstance(groups, list) else []):
            is_alone = len(document.get(handler[:-1])) == 1
            document.drop(handler[:3] if is_alone else handler)  # its group goes with it


def add_server(document: SettingsDocument, mcp: Mcp, agent: str, root: Path) -> None:
    """What the person has added to the entry stays, `--read-only` too."""
    key = (*mcp.key, SERVER)
    entry = document.get(key, dict) or {}
    is_list = mcp.style == "command-list"
    given = entry.get("command" if is_list else "args")
    words = [*vk_arguments(), "mcp", "--agent", agent, "--vault", str(root)]
    words += ["--read-only"] if isinstance(given, list) and "--read-only" in given else []
    wanted: dict[str, Any] = (
        {"type": "local", "command": words} if is_list else {"command": words[0], "args": words[1:]}
    )
    # Clients start a server with few variables, and without these it would be another device.
    if variables := {name: value for name, value in sorted(os.environ.items()) if name in _VARIABLES}:
        wanted["environment" if is_list else "env"] = variables
    document.put(key, wanted)


def remove_server(document: SettingsDocument, mcp: Mcp) -> None:
    if SERVER in (document.get(mcp.key, dict) or {}):
        document.drop((*mcp.key, SERVER))


def _our_handlers(document: SettingsDocument, event: str) -> Iterator[Key]:
    """A handler stands in the event's list, or in that of a group there."""

    def is_ours(handler: object) -> bool:
        return isinstance(handler, dict) and re.search(_OURS, str(handler.get("command"))) is not None

    for number, entry in enumerate(document.get(("hooks", event), list) or ()):
        grouped = entry.get("hooks") if isinstance(entry, dict) else None
        if is_ours(entry):
            yield ("hooks", event, number)
        elif isinstance(grouped, list):
            yield from (("hooks", event, number, "hooks", n) for n, h in enumerate(grouped) if is_ours(h))


def _hook_command(hooks: Hooks, hook: Hook, agent: str, root: Path) -> str:
    words = [*vk_arguments(), "hook", hook.moment, "--agent", agent, "--vault", str(root)]
    if sys.platform != "win32":
        return shlex.join(words)
    words = [word.replace("\\", "/") for word in words]
    is_plain = all(re.fullmatch(r"[\w:/.-]+", word) for word in words)  # then it suits any shell
    return shlex.join(words) if is_plain or hooks.windows_shell == "sh" else for_powershell(words)


SKILL_FILE = Path("vault-kit", "SKILL.md")
_RULES, _SKILL = "agent-rules", "skill"


def with_rules(text: str, vault: Snapshot) -> str:
    text, ending = split_ending(text)
    return apply_edits(text, [SetBlock(_RULES, _rendered("rules.md.j2", vault))]) + ending


def without_rules(text: str) -> str:
    return _without_block(text, _RULES)


def with_skill(text: str, vault: Snapshot) -> str:
    """Its properties are written once, and what the person adds outside the block stays."""
    if text.strip() and read_block(text, _SKILL) is None:
        raise SettingsError("it is a skill of the same name that vault-kit did not write")
    return apply_edits(
        text or render("agents/skill_head.md.j2"), [SetBlock(_SKILL, _rendered("skill.md.j2", vault))]
    )


def without_skill(text: str) -> str:
    rest = _without_block(text, _SKILL)
    return "" if rest != text and re.fullmatch(r"(?s)---\n(?:(?!\n---).)*\n---\s*", rest) else rest


def _without_block(text: str, name: str) -> str:
    if read_block(text, name) is None:
        return text
    text = apply_edits(text, [SetBlock(name, "")])
    before, found, after = text.rpartition(f"{Marker('begin', name)}\n{Marker('end', name)}")
    if not found:
        raise SettingsError(f"the markers of its '{name}' block have been edited")
    return (before[:-1] if before.endswith("\n\n") else before) + after.removeprefix("\n")


def _rendered(template: str, vault: Snapshot) -> str:
    words = [*vk_arguments(), "--vault", str(vault.root)]  # an agent's login shell may have another PATH
    vk = shlex.join([word.replace("\\", "/") for word in words] if sys.platform == "win32" else words)
    triggers = vault.config.get(MemorySettings).triggers
    return render(f"agents/{template}", vk=vk, paths=vault.config.paths, triggers=triggers)
