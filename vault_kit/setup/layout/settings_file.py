"""The `vault-kit.toml` that `vk init` writes or adds to, and the reviewers that it can name there."""

import shutil
import subprocess
from typing import Any

import tomlkit

from indexer.errors import VaultError
from vault_kit.review import PROGRAMS
from vault_kit.settings import Config
from vault_kit.setup.template_loader import render

# Roles that hold only what the tool makes, and so can live anywhere.
_MOVABLE = {
    "sources": "Sources",
    "context": "Context",
    "dashboard": "Dashboard",
    "agent_knowledge": "Agent Knowledge",
}


class SettingsFile:
    """Changes keep the person's keys, comments and order."""

    def __init__(self, existing: str | None, layout: str) -> None:
        if existing is None:
            self.text = render("setup/config.toml.j2", layout=layout)
        else:
            self.text = existing if Config.parse(existing).layout else f'layout = "{layout}"\n{existing}'

    @property
    def config(self) -> Config:
        return Config.parse(self.text)

    def table(self, name: str) -> dict[str, Any]:
        """What the file itself says, without the preset."""
        return dict(tomlkit.parse(self.text).unwrap().get(name, {}))

    def set(self, table: str, key: str, value: object) -> None:
        document = tomlkit.parse(self.text)
        if table not in document:
            document[table] = {key: value}
        else:
            document[table][key] = value
        self.text = tomlkit.dumps(document)

    def suggest(self, table: str, key: str, value: object) -> None:
        """Set it, unless the file says something else."""
        if key not in self.table(table):
            self.set(table, key, value)

    def zone(self, name: str) -> list[str]:
        """What this file adds to a zone."""
        written = self.table("zones").get(name, [])
        return [written] if isinstance(written, str) else list(written)

    def add_to_zone(self, name: str, *places: str) -> None:
        self.set("zones", name, list(dict.fromkeys([*self.zone(name), *places])))

    def keep_human(self, path: str) -> str | None:
        """Leave a folder to the person. If its role can move out of the way, return where it went."""
        paths = self.config.paths
        for role, name in _MOVABLE.items():
            if getattr(paths, role) == path and paths.machine not in self.zone("human"):
                self.set("paths", role, f"{{machine}}/{name}")
                return f"{paths.machine}/{name}"
        self.add_to_zone("human", path)
        return None


def installed_reviewers() -> list[str]:
    return [name for name in PROGRAMS if shutil.which(name)]


def reviewer_settings(name: str, model: str | None) -> dict[str, str | None]:
    """The `[reviewer]` table of the device's settings."""
    if name in PROGRAMS and not shutil.which(name):
        raise VaultError(f"`{name}` is not on the PATH. Install it, or use --reviewer rules.")
    return {"use": name, "model": model or (_ollama_model() if name == "ollama" else None)}


def _ollama_model() -> str:
    """The newest local model that can write."""
    try:
        listing = subprocess.run(
            [shutil.which("ollama") or "ollama", "list"],
            stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace", timeout=10,
        ).stdout  # fmt: skip
    except (OSError, subprocess.TimeoutExpired):
        listing = ""
    for row in listing.splitlines()[1:]:
        name = row.partition(" ")[0].strip()
        if name and "embed" not in name and not name.endswith("cloud"):
            return name
    raise VaultError("Ollama lists no local model. Start it and pull one, or name one with --model.")
