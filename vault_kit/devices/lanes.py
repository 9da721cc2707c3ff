"""Where agents' material lies in the vault, and which device may write there."""

from collections.abc import Iterator

from vault_kit.changes import Changeset
from vault_kit.memory import OWN_AGENT
from vault_kit.settings import Config, Lane, device_id, is_contributor

SHARED_AGENT = "shared"  # stands for the agent, where a file is no one agent's


def lane_folder(config: Config, agent: str, name: Lane) -> str:
    """This device's folder in one of an agent's lanes."""
    return f"{config.require('sources')}/{agent}/{name}/{device_id()}"


def knowledge_folder(config: Config, agent: str) -> str:
    """This device's folder for an agent's rule and profile files."""
    return f"{config.require('agent_knowledge')}/{agent}/{device_id()}"


def page_path(config: Config, shared: str, agent: str = SHARED_AGENT, name: str = "") -> str:
    """Where this device puts a generated page. Only the publisher writes the one that all share."""
    return (
        f"{knowledge_folder(config, agent)}/{name or shared.rpartition('/')[2]}"
        if is_contributor()
        else shared
    )


def lane_notes(config: Config, changeset: Changeset, agent: str, name: Lane) -> Iterator[str]:
    """Every device's notes in one of an agent's lanes."""
    if config.paths.sources:
        files = changeset.files(f"{config.paths.sources}/{agent}/{name}")
        yield from (path for path in files if path.endswith(".md"))


def is_agent_copy(config: Config, path: str) -> bool:
    """Whether the file lies in a lane of copies that may be cleaned up."""
    lane = config.lane_of(path)
    return lane is not None and lane[0] != OWN_AGENT and lane[1] in ("daily", "evidence")
