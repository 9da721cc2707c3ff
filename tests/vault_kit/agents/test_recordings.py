"""Published recordings of the real agents give the turn counts that are listed with them."""

import json
import shutil
import sqlite3
from contextlib import closing

from tests.vault_kit.agents.logs import new_vault, scanned

PLACES = {
    "claude": ".claude/projects/p/{}",
    "codex": ".codex/sessions/2026/05/23/rollout-{}",
    "gemini": ".gemini/tmp/p/chats/session-{}",
    "openclaw": ".openclaw/agents/main/sessions/{}",
    "hermes/minimal.sql": ".hermes/state.db",
    "hermes/export-tools.json": ".hermes/sessions/session_{}",
    "hermes/export-cleanup.json": ".hermes/sessions/session_{}",
    "opencode/v1/opencode.db": ".local/share/opencode/opencode.db",
    "opencode/storage/": ".local/share/opencode/storage",
}


def install(sample, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    if sample.suffix == ".sql":
        with closing(sqlite3.connect(target)) as connection:
            connection.executescript(sample.read_text())
    else:
        (shutil.copytree if sample.is_dir() else shutil.copyfile)(sample, target)


def test_every_sample_in_an_on_disk_format(shared_data, tmp_path, monkeypatch, time_zone):
    time_zone("UTC")
    counts_file = next(shared_data("transcripts").rglob("counts.json"))
    found, listed = {}, {}
    for number, (name, counts) in enumerate(json.loads(counts_file.read_text()).items()):
        agent, _, rest = name.partition("/")
        if place := PLACES.get(name) or PLACES.get(agent):
            home = tmp_path / f"home{number}"
            for variable in ("HOME", "USERPROFILE"):
                monkeypatch.setenv(variable, str(home))
            monkeypatch.setenv("HERMES_HOME", str(home / ".hermes"))
            install(counts_file.parent / name, home / place.format(rest))
            scan = scanned(new_vault(tmp_path / f"vault{number}"))
            chats = scan.conversations
            days = sorted({path.split("/")[-2] for chat in chats for path in chat.paths})
            found[name] = sum(c.user_turns for c in chats), sum(c.assistant_turns for c in chats), days[:1]
            listed[name] = counts["user"], counts["assistant"], counts["dates"][:1]
            assert "unknown record" not in scan.skipped, name
    assert found == listed
    assert len(found) == 40
