"""The coding agents on this device, and how far their conversations are archived."""

from vault_kit.agents import lanes
from vault_kit.agents.known import all_agents
from vault_kit.agents.privacy import portable
from vault_kit.roles import is_contributor
from vault_kit.status import Section
from vault_kit.vault import Vault


def section(vault: Vault) -> Section | None:
    config = vault.config
    agents = [agent for agent in all_agents() if agent.is_installed()]
    if not config.paths.sources or not agents:
        return None
    role = "contributor" if is_contributor() else "publisher"
    data, rows = [], {"Role": role}
    for agent in agents:
        folder = vault.root / lanes.lane(config, agent.name, "conversations")
        last = max((day.name for day in folder.glob("[0-9]*")), default=None)
        home = portable(str(agent.home()))
        data.append({"name": agent.name, "home": home, "archived_to": last})
        rows[agent.title] = f"{home}, " + (f"archived up to {last}" if last else "nothing archived")
    return Section(60, {"role": role, "agents": data}, rows, [])
