"""How an agent is connected to vault-kit, as data. Each agent's module fills these in.

The modules of this package install what the data describes.
"""

from pathlib import Path
from typing import Literal, NamedTuple

Moment = Literal["start", "prompt", "before-tool", "subagent", "stop", "before-compact", "end"]


class Hook(NamedTuple):
    moment: Moment
    event: str  # the agent's own name for it
    matcher: str = ""
    seconds: int = 10  # the time-out to ask for
    adds_context: bool = False  # whether the agent reads `hookSpecificOutput.additionalContext`


class Hooks(NamedTuple):
    """Shell hooks in a JSON file: {"hooks": {EVENT: [{"matcher", "hooks": [{"type", "command", …}]}]}}."""

    file: Path
    events: tuple[Hook, ...]
    timeout_unit: Literal["seconds", "milliseconds"] = "seconds"
    context_chars: int = 10_000  # the most that one hook may add
    can_ask: bool = False  # whether a hook can put a tool call to the person, besides denying it
    notice: str = ""  # what the person must do before the hooks run
    format: Literal["json", "json5"] = "json"
    verdict: Literal["permissionDecision", "decision"] = "permissionDecision"  # the field that stops a tool
    windows_shell: Literal["sh", "powershell"] = "powershell"
    # Where no start event follows a compaction: the text by which its transcript shows that one took place.
    compaction_mark: str = ""


class Mcp(NamedTuple):
    file: Path
    format: Literal["json", "json5", "toml", "yaml"]
    key: tuple[str, ...]  # the way to the table of servers
    # {"command": "x", "args": […]}, or {"type": "local", "command": ["x", …], "enabled": true}
    style: Literal["command-args", "command-list"] = "command-args"


class Wiring(NamedTuple):
    hooks: Hooks | None  # None where the agent has no shell hooks that we can use
    mcp: Mcp
    instructions: Path | None  # the file of rules that the agent reads in every project
    skills: Path | None  # where a skill is installed for it
