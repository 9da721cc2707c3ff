"""`vk setup agents`, on a home folder with every agent in it."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib

import click
import pytest
import yaml

from indexer.errors import VaultError
from tests.support import REPOSITORY, json_in_process, snapshot, vk, vk_in_process, write_files
from vault_kit import cli
from vault_kit.agents.known import agent_named, all_agents
from vault_kit.setup.agents import plan
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.system.installation import vk_arguments

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit.sh"}]}
KEY = "sk-ant-api03-" + "Zq8x" * 12
SETTINGS = {
    ".claude/settings.json": json.dumps(
        {"disableAllHooks": False, "hooks": {"PreToolUse": [THEIRS]}}, indent=4
    ),
    ".claude.json": f'{{\n  "numStartups": 3,\n  "primaryApiKey": "{KEY}"\n}}',
    ".claude/CLAUDE.md": "\ufeff# Mine\r\n\r\nBe brief.\r\n",
    ".codex/config.toml": '# mine\r\nmodel = "o"\r\n\r\n[features]\r\ncodex_hooks = false\r\n',
    ".codex/AGENTS.md": "Caf\xe9 rules\n\n\n".encode("utf-16"),
    ".gemini/settings.json": '{\n  // mine\n  "theme": "dark"\n}\n',
    ".hermes/config.yaml": "model: x  # mine",
    ".gemini/GEMINI.md": "No line end",
    ".openclaw/openclaw.json": "{\n  gateway: { port: 1 }, // mine\n}\n",
    ".config/opencode/opencode.jsonc": '{\n  "mcp": {\n    "a": { "type": "remote" }\n  }\n}\n',
    ".qoder/settings.json": '{"a": 1}',
}


@pytest.fixture
def root(make_vault, home, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(home / ".hermes"))
    write_files(home, SETTINGS)
    return make_vault({"vault-kit.toml": 'layout = "default"\n'}, "Ann's Notes & Co $HOME")


def install(root, *names):
    agents = [agent_named(name) for name in names] or all_agents()
    changes = plan.file_changes(list(plan.install_steps(Snapshot(root), agents, mcp=True)))
    plan.write_files(changes)
    return changes


def read(home, name):
    return json.loads((home / name).read_text(encoding="utf-8"))


def test_it_shows_installs_repeats_and_removes(root, home):
    before = snapshot(home)
    shown = vk_in_process(root, "setup", "agents", "--dry-run").stdout
    assert snapshot(home) == before and "hook start --agent codex" in shown and KEY not in shown
    assert "/hooks" in vk_in_process(root, "setup", "agents").stdout
    assert snapshot(home) != before
    assert json_in_process(root, "setup", "agents")["files"] == []
    vk(None, "setup", "agents", "--remove", cwd=home)
    assert snapshot(home) == before


def test_each_agent_gets_its_own_forms(root, home):
    install(root)
    claude = read(home, ".claude/settings.json")
    assert claude["disableAllHooks"] is False and claude["hooks"]["PreToolUse"][0] == THEIRS
    assert len(claude["hooks"]) == 7 and claude["hooks"]["Stop"][0]["hooks"][0]["timeout"] == 10
    assert read(home, ".claude.json")["mcpServers"]["vault-kit"]["args"][-2:] == ["--vault", str(root)]
    assert read(home, ".codex/hooks.json")["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    codex = tomllib.loads((home / ".codex/config.toml").read_text())
    assert codex["features"] == {"codex_hooks": False}
    assert codex["mcp_servers"]["vault-kit"]["env"]["VK_CONFIG_DIR"] == os.environ["VK_CONFIG_DIR"]
    gemini = json.loads((home / ".gemini/settings.json").read_text().replace("// mine", ""))
    assert gemini["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 10_000 and gemini["mcpServers"]
    hermes = yaml.safe_load((home / ".hermes/config.yaml").read_text())
    assert "mcp" in hermes["mcp_servers"]["vault-kit"]["args"]
    [guard] = hermes["hooks"]["pre_tool_call"]
    assert guard["matcher"] == "write_file|patch|terminal" and shlex.split(guard["command"])[-1] == str(root)
    assert read(home, ".qoder/settings.json")["hooks"].keys() == claude["hooks"].keys()
    assert read(home, ".config/opencode/opencode.jsonc")["mcp"]["vault-kit"]["type"] == "local"
    rules = (home / ".claude/CLAUDE.md").read_bytes()
    assert rules.count(b"\n") == rules.count(b"\r\n") and rules.count(b"vault-kit:begin") == 1
    assert b"vk memory state" in rules and b"vk memory recall" in rules
    skill = (home / ".agents/skills/vault-kit/SKILL.md").read_text()
    assert yaml.safe_load(skill.split("---")[1])["name"] == "vault-kit"
    assert re.findall("(?m)^## (.*)", skill) == ["Query", "Ingest", "Lint", "Memory", "Review"]


def test_codex_is_taught_a_full_path_and_briefed_in_a_fork(root, home, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(vk_arguments()[0]))
    install(root, "codex")
    assert os.path.isabs(
        re.search("stands for `'?([^`]*)", (home / ".agents/skills/vault-kit/SKILL.md").read_text("utf-8"))[1]
    )
    assert "fork" in read(home, ".codex/hooks.json")["hooks"]["SessionStart"][0]["matcher"].split("|")


def test_the_skill_and_the_rules_name_only_real_commands(root, home):
    install(root, "gemini")
    text = "".join(
        (home / n).read_text("utf-8") for n in (".gemini/GEMINI.md", ".agents/skills/vault-kit/SKILL.md")
    )
    for line in re.findall(r"`vk ([a-z][^`]*)`", text):
        command, words = cli.command, line.split()
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        assert {w for w in words if w.startswith("--")} <= {o for p in command.params for o in p.opts}, line


@pytest.mark.skipif(sys.platform == "win32", reason="runs sh")
def test_an_installed_hook_runs_with_a_bare_path(root, home):
    install(root, "claude")
    (root / "SESSION-STATE.md").write_text("## Current Task\n- Mend the hive\n")
    command = read(home, ".claude/settings.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    Snapshot(root).refresh()
    env = {**os.environ, "PATH": "/usr/bin:/bin", "PYTHONPATH": str(REPOSITORY)}
    done = subprocess.run(["sh", "-c", command], input=b"{}", env=env, cwd=home, capture_output=True)
    assert b"Mend the hive" in done.stdout


def test_another_vault_replaces_the_first_and_keeps_what_the_person_tuned(root, home, make_vault):
    install(root, "claude")
    settings, state = read(home, ".claude/settings.json"), read(home, ".claude.json")
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 99
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "say done"})
    state["mcpServers"]["vault-kit"]["args"].append("--read-only")
    write_files(home, {".claude/settings.json": json.dumps(settings), ".claude.json": json.dumps(state)})
    other = make_vault({"a.md": ""}, "other")
    install(other, "claude")
    [group] = read(home, ".claude/settings.json")["hooks"]["Stop"]
    assert group["hooks"][0]["timeout"] == 99 and "Ann" not in group["hooks"][0]["command"]
    assert read(home, ".claude.json")["mcpServers"]["vault-kit"]["args"][-2:] == [str(other), "--read-only"]
    assert "memory state" not in (home / ".claude/CLAUDE.md").read_text("utf-8")  # it has no layout
    plan.write_files(plan.file_changes(list(plan.removal_steps([agent_named("claude")]))))
    assert read(home, ".claude/settings.json")["hooks"]["Stop"] == [{"hooks": group["hooks"][1:]}]


def test_a_shared_skill_stays_until_its_last_agent_goes(root, home):
    install(root, "codex", "gemini")
    for name, stays in (("codex", True), ("gemini", False)):
        plan.write_files(plan.file_changes(list(plan.removal_steps([agent_named(name)]))))
        assert (home / ".agents/skills/vault-kit").exists() is stays


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".gemini/settings.json", "{broken"),
        (".claude/settings.json", '{"hooks": {"Stop": "x"}}'),
        (".codex/config.toml", b"\0\1\2\3\4\5\6"),
        (".hermes/SOUL.md", "<!-- vault-kit:begin agent-rules v1 -->\nmine\n"),
        (".claude/skills/vault-kit/SKILL.md", "my own skill"),
    ],
)
def test_one_bad_file_stops_every_write(root, home, name, text):
    before = snapshot(write_files(home, {name: text}))
    with pytest.raises(VaultError, match=re.escape(str(home / name))):
        install(root)
    assert snapshot(home) == before


def test_what_an_agent_saves_while_the_diff_is_read_is_kept(root, home):
    changes = plan.file_changes(list(plan.install_steps(Snapshot(root), [agent_named("claude")], mcp=True)))
    (home / ".claude.json").write_text('{"numStartups": 4}')
    plan.write_files(changes)
    assert read(home, ".claude.json").keys() == {"numStartups", "mcpServers"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links and modes")
def test_a_linked_file_stays_a_link_with_its_mode(root, home):
    real = (home / ".claude.json").rename(home / "dotfile")
    real.chmod(0o600)
    (home / ".claude.json").symlink_to(real)
    install(root, "claude")
    assert "mcpServers" in real.read_text() and real.stat().st_mode & 0o777 == 0o600


def test_without_any_agent_it_says_so(make_vault):
    assert "no agent" in vk_in_process(make_vault({"a.md": ""}), "setup", "agents", expect=2).stderr
