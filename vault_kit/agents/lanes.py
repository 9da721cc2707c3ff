"""Where agents' material lies in the vault, and which device may write there."""

from collections.abc import Iterator
from typing import Literal, get_args

from vault_kit.changes.changeset import Changeset
from vault_kit.device import device_id
from vault_kit.layouts.config import Config
from vault_kit.roles import is_contributor

Lane = Literal[
    "conversations", "conversation-summaries", "handoffs", "daily", "evidence", "memories", "captures",
    "sources",
]  # fmt: skip
SHARED = "shared"  # stands for the agent, where a file is no one agent's


def lane(config: Config, agent: str, name: Lane) -> str:
    """This device's folder in one of an agent's lanes."""
    return f"{config.require('sources')}/{agent}/{name}/{device_id()}"


def knowledge(config: Config, agent: str) -> str:
    """This device's folder for an agent's rule and profile files."""
    return f"{config.require('agent_knowledge')}/{agent}/{device_id()}"


def page(config: Config, shared: str, agent: str = SHARED, name: str = "") -> str:
    """Where this device puts a generated page. Only the publisher writes the one that all share."""
    return f"{knowledge(config, agent)}/{name or shared.rpartition('/')[2]}" if is_contributor() else shared


def notes_in(config: Config, changeset: Changeset, agent: str, name: Lane) -> Iterator[str]:
    """Every device's notes in one of an agent's lanes."""
    if config.paths.sources:
        files = changeset.files(f"{config.paths.sources}/{agent}/{name}")
        yield from (path for path in files if path.endswith(".md"))


def owner_of(config: Config, path: str) -> str | None:
    """The device whose partition holds the file; None for a file that all devices share."""
    paths = config.paths
    if len(names := _below(paths.sources, path)) > 3 and names[1] in get_args(Lane):
        return names[2]
    if len(names := _below(paths.agent_knowledge, path)) > 2:
        return names[1]
    if len(names := _below(paths.state, path)) == 2 and path.endswith(".jsonl"):
        return names[1].removesuffix(".jsonl")
    return None


def is_copy(config: Config, path: str) -> bool:
    """Whether the file lies in a lane of copies that may be cleaned up."""
    names = _below(config.paths.sources, path)
    return len(names) > 3 and names[0] != "vault-kit" and names[1] in ("daily", "evidence")


def link(path: str, label: str = "") -> str:
    """A link by the whole path, since each device may have a file of this name."""
    target = path.removesuffix(".md")
    return f"[[{target}|{label}]]" if label else f"[[{target}]]"


def _below(folder: str, path: str) -> list[str]:
    is_inside = folder and path.lower().startswith(f"{folder.lower()}/")
    return path[len(folder) + 1 :].split("/") if is_inside else []
