"""Qoder. It publishes no transcript format, so it takes part through handoffs and context."""

from pathlib import Path

from vault_kit.agents.agent import Agent
from vault_kit.agents.wiring import Mcp, Wiring


class Qoder(Agent):
    name = "qoder"
    title = "Qoder"
    has_transcripts = False
    project_rules = ("AGENTS.md", "AGENTS.local.md")
    project_skills = (".qoder/skills",)

    def home(self) -> Path:
        return Path.home() / ".qoder"

    def wiring(self) -> Wiring:
        home = self.home()
        return Wiring(None, Mcp(home / "settings.json", "json", ("mcpServers",)), home / "AGENTS.md", None)

    def rule_files(self) -> list[Path]:
        return [self.home() / "AGENTS.md"]


agent = Qoder()
