"""Qoder. It publishes no transcript format, so it takes part through hooks, handoffs and context."""

from pathlib import Path

from vault_kit.agents.agent import Agent
from vault_kit.agents.wiring import Hook, Hooks, Mcp, Wiring

_HOOKS = (
    Hook("start", "SessionStart", adds_context=True),
    Hook("prompt", "UserPromptSubmit", adds_context=True),
    Hook("before-tool", "PreToolUse", "Write|Edit|Bash"),
    Hook("subagent", "SubagentStop"),
    Hook("stop", "Stop"),
    Hook("before-compact", "PreCompact"),
    Hook("end", "SessionEnd"),
)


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
        settings = home / "settings.json"
        hooks = Hooks(settings, _HOOKS, windows_shell="sh")
        return Wiring(hooks, Mcp(settings, "json", ("mcpServers",)), home / "AGENTS.md", home / "skills")

    def rule_files(self) -> list[Path]:
        return [self.home() / "AGENTS.md"]


agent = Qoder()
