"""The one table of environment variables that are other spellings of a setting.

A variable wins over `vault-kit.toml`. Where a setting is named after a table of that file, `Config` applies
it; the rest belong to this device, and their users call `environment_setting`.
"""

import os
from collections.abc import Callable
from typing import Any

from indexer.errors import VaultError
from vault_kit.settings.conversion import nearest

_FLAGS = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(("false", "0", "no", "off"), False)


def _one_of(*choices: str) -> Callable[[str], str]:
    def choose(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(nearest(text, choices))
        return text.lower()

    return choose


def _flag(text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise ValueError("use true or false")
    return _FLAGS[text.lower()]


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("use a whole number")
    return int(text)


def _path(text: str) -> str:
    return os.path.expanduser(text)


def _paths(text: str) -> list[str]:
    return [_path(part.strip()) for part in text.split(os.pathsep) if part.strip()]


def _workspace(text: str) -> str | None:
    """OPENCLAW_CONFIG_PATH names a file for OpenClaw itself, but some tools put the workspace there."""
    return _path(text) if os.path.isdir(os.path.join(_path(text), "memory")) else None


def _file(text: str) -> str | None:
    return None if os.path.isdir(_path(text)) else _path(text)


# The first row of a setting whose variable is set wins, so an agent's own variable comes first.
SETTING_VARIABLES: tuple[tuple[str, str, Callable[[str], object]], ...] = (
    ("OBSIDIAN_VAULT_PATH", "vault", _path),
    ("MEMORY_ROUTER_MAX_LINES", "caps.router_lines", _count),
    ("MEMORY_TOPIC_MAX_ENTRIES", "caps.topic_facts", _count),
    ("MEMORY_SYNC_LANGUAGE", "memory.language", _one_of("en", "zh")),
    ("DREAM_SCHEDULE", "schedule.dream", str),
    ("GIT_PUSH_ENABLED", "git.push", _flag),
    ("MEMORY_SYNC_CLEANUP_MODE", "git.cleanup", _one_of("trash", "delete")),
    ("MEMORY_SYNC_DEVICE_ID", "device.id", str),
    ("MEMORY_SYNC_CONTRIBUTE_ENABLED", "device.contribute", _flag),
    ("MEMORY_SYNC_PUBLISH_ENABLED", "device.publish", _flag),
    ("MEMORY_SYNC_REVIEW_MODE", "device.reviewer", _one_of("agent", "rules")),
    ("MEMORY_SYNC_PROJECT_ROOTS", "device.project_roots", _paths),
    ("MEMORY_SYNC_AGENT_KNOWLEDGE_FILES", "device.knowledge_files", _paths),
    ("CLAUDE_CONFIG_DIR", "claude.home", _path),
    ("CLAUDE_HOME", "claude.home", _path),
    ("CODEX_HOME", "codex.home", _path),
    ("GEMINI_CLI_HOME", "gemini.user_home", _path),
    ("HERMES_HOME", "hermes.home", _path),
    ("HERMES_HOME", "hermes.database", lambda text: os.path.join(_path(text), "state.db")),
    ("HERMES_STATE_DB", "hermes.database", _path),
    ("OPENCLAW_HOME", "openclaw.user_home", _path),
    ("OPENCLAW_STATE_DIR", "openclaw.home", _path),
    ("OPENCLAW_PROFILE", "openclaw.profile", str),
    ("OPENCLAW_CONFIG_PATH", "openclaw.config", _file),
    ("OPENCLAW_WORKSPACE_DIR", "openclaw.workspace", _path),
    ("OPENCLAW_WORKSPACE", "openclaw.workspace", _path),
    ("OPENCLAW_CONFIG_PATH", "openclaw.workspace", _workspace),
    ("OPENCODE_DB", "opencode.database", _path),
    ("XDG_DATA_HOME", "opencode.data_parent", _path),
    ("XDG_CONFIG_HOME", "opencode.config_parent", _path),
)


def environment_setting(setting: str) -> Any:
    """The value that the environment gives `setting`, or None. An empty variable counts as unset."""
    for variable, name, parse in SETTING_VARIABLES:
        if name == setting and (text := os.environ.get(variable, "").strip()):
            try:
                value = parse(text)
            except ValueError as error:
                raise VaultError(f"the variable {variable} cannot be {text!r}; {error}") from None
            if value is not None:
                return value
    return None


def environment_overrides(table: str) -> dict[str, Any]:
    """The keys of one table that the environment sets."""
    prefix = f"{table}."
    values = {
        name.removeprefix(prefix): environment_setting(name)
        for _, name, _ in SETTING_VARIABLES
        if name.startswith(prefix)
    }
    return {key: value for key, value in values.items() if value is not None}
