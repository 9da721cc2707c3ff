"""Each real client: how it is pointed at the scripted model, and how it spells a turn and its tools."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.clients.model import SUBREPLY, SUBTASK, SUMMARY, Model, Step, call
from tests.support import write_files


class Request(NamedTuple):
    whole: str
    last: str  # its last message, which after a call is the tool's result


class Client:
    """A home folder, a project and a vault, all new, and one client that works in them."""

    name = program = ""
    summarises = "\0"  # words by which its request for a summary is known, if that has tools
    finds_tools = ()  # the steps before an MCP tool can be called

    def __init__(self, folder):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this with `make clients`"
        self.home, self.project, self.vault = (folder / name for name in ("home", "heron", "My vault"))
        self.model = Model(folder / "requests.jsonl")
        self.model.aside = self.aside
        (program,) = Path(os.environ["CLIENTS"]).glob(f"node_modules/{self.program}")
        for made in (self.home / "bin", self.home / "tmp", self.project):
            made.mkdir(parents=True)
        (self.home / "bin" / self.name).symlink_to(program)
        self.env = {"HOME": str(self.home), "TMPDIR": str(self.home / "tmp"), "LANG": "C.UTF-8"}
        self.env |= {"PATH": f"{self.home / 'bin'}:{os.environ['PATH']}", **self.configure()}
        self.run("git", "init", "-q")

    def run(self, *words):
        done = subprocess.run(
            words, cwd=self.project, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True,
            timeout=300,
        )  # fmt: skip
        assert done.returncode == 0, f"{words}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def vk(self, *words):
        return self.run(Path(sys.executable).with_name("vk"), "--vault", self.vault, *words)

    def turn(self, prompt, *steps, options=()):
        """What the model was sent before each step. Only a person's prompt has the word "Please"."""
        self.model.script, self.model.seen = [Step(s) if isinstance(s, str) else s for s in steps], []
        self.run(self.name, *self.command(prompt, options))
        assert len(self.model.seen) == len(steps), f"see {self.model.log}"
        return [Request(json.dumps(seen), json.dumps(self.history(seen)[-1])) for seen in self.model.seen]

    def history(self, request):
        messages = request.get("messages") or request.get("input") or request["contents"]
        return [message for message in messages if message.get("role") not in ("system", "developer")]

    def aside(self, request):
        whole = json.dumps(request)
        if '"tools"' not in whole or self.summarises in json.dumps(self.history(request)[-1]):
            return Step(SUMMARY)
        return (
            Step(SUBREPLY) if SUBTASK in whole and "Please" not in json.dumps(self.history(request)) else None
        )


class Claude(Client):
    name, program = "claude", "@anthropic-ai/claude-code-linux-*64/claude"
    resume, summarises = ("-c",), "detailed summary"
    finds_tools = (call("ToolSearch", {"query": "select:mcp__vault-kit__search,mcp__vault-kit__state"}),)
    delegates = (call("Agent", {"description": "Count", "prompt": SUBTASK, "run_in_background": False}),)

    def configure(self):
        off = [f"DISABLE_{name}" for name in ("AUTOUPDATER", "TELEMETRY", "ERROR_REPORTING")]
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            **dict.fromkeys(off, "1"),
        }

    def command(self, prompt, options):
        allowed = ["--allowedTools", "mcp__vault-kit Write Bash Agent", "--permission-mode", "acceptEdits"]
        return ["-p", prompt, *allowed, "--add-dir", self.vault, *options]

    def fork(self, id):
        return "--resume", id, "--fork-session"

    def mcp(self, tool, **arguments):
        return call(f"mcp__vault-kit__{tool}", arguments)

    def shell(self, line):
        return call("Bash", {"command": line})

    def write(self, file):
        return call("Write", {"file_path": str(file), "content": "x"})


class Codex(Client):
    name, program = "codex", ".bin/codex"
    resume, summarises = ("resume", "--last"), "CONTEXT CHECKPOINT COMPACTION"
    delegates = (
        call("collaboration.spawn_agent", {"task_name": "count", "message": SUBTASK, "fork_turns": "none"}),
        call("collaboration.wait_agent", {}),
    )

    def configure(self):
        settings = f"""
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
"""
        write_files(self.home, {".codex/config.toml": settings})
        return {"SCRIPTED_KEY": "dummy"}

    def command(self, prompt, options):
        return ["exec", "--dangerously-bypass-hook-trust", *options, prompt]

    def fork(self, id):
        return "fork", id

    def mcp(self, tool, **arguments):
        return self._script(f"mcp__vault_kit__{tool}", arguments)

    def shell(self, line):
        return self._script("exec_command", {"cmd": line, "yield_time_ms": 30_000})

    def write(self, file):
        return self._script("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+x\n*** End Patch")

    def _script(self, tool, arguments):
        return call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")


class Gemini(Client):
    name, program = "gemini", ".bin/gemini"
    resume = ("-r", "latest")
    delegates = (call("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK}),)

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write_files(self.home, {".gemini/settings.json": json.dumps(settings)})
        return {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_TELEMETRY_ENABLED": "false",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def command(self, prompt, options):
        usual = ["-m", "gemini-2.5-pro", "--yolo", "--include-directories", self.vault]
        return [*usual, "-p", prompt, *options]

    def mcp(self, tool, **arguments):
        return call(f"mcp_vault-kit_{tool}", arguments)

    def shell(self, line):
        return call("run_shell_command", {"command": line})

    def write(self, file):
        return call("write_file", {"file_path": str(file), "content": "x"})

    def aside(self, request):
        found = super().aside(request)
        return call("complete_task", {"result": {"response": SUBREPLY}}) if found == Step(SUBREPLY) else found


class OpenCode(Client):
    name, program = "opencode", "opencode-linux-*64/bin/opencode"
    resume = ("--continue",)
    delegates = (call("task", {"description": "Count", "prompt": SUBTASK, "subagent_type": "general"}),)

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"},
            "models": {"m": {"limit": {"context": 200_000, "output": 8000}}},
        }
        settings = {"provider": {"scripted": provider}, "model": "scripted/m"}
        write_files(self.home, {".config/opencode/opencode.json": json.dumps(settings)})
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
        return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "1" for name in off}}

    def command(self, prompt, options):
        return ["run", prompt, *options]

    def fork(self, id):
        return "--session", id, "--fork"

    def mcp(self, tool, **arguments):
        return call(f"vault-kit_{tool}", arguments)

    def shell(self, line):
        return call("bash", {"command": line, "description": "Run it"})
