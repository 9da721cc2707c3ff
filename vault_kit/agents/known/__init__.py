"""One module for each agent, found by its file name. Each defines `agent`; adding one needs nothing else."""

import os
from functools import cache
from importlib import import_module

from indexer.errors import VaultError
from vault_kit.agents.agent import Agent
from vault_kit.layouts.checking import nearest


@cache
def all_agents() -> tuple[Agent, ...]:
    entries = sorted(entry for entry in os.listdir(__path__[0]) if not entry.startswith(("_", ".")))
    return tuple(import_module(f"{__name__}.{entry.removesuffix('.py')}").agent for entry in entries)


def agent_named(name: str) -> Agent:
    for agent in all_agents():
        if name.strip().lower() in (agent.name, agent.title.lower(), *agent.aliases):
            return agent
    raise VaultError(f"'{name}' is not a known agent; {nearest(name, [a.name for a in all_agents()])}")


def chosen_agents(name: str) -> tuple[Agent, ...]:
    """What the argument AGENT|all means."""
    return all_agents() if name.lower() == "all" else (agent_named(name),)
