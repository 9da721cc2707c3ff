"""What `vk memory sync` takes from agents."""

import json

import pytest

from tests.support import json_in_process, snapshot, vk_in_process, write_files
from tests.vault_kit.agents.logs import claude_chat, database, new_vault, scanned
from vault_kit import Vault
from vault_kit.agents.sync_phases import with_agents
from vault_kit.memory.intake.sync import sync_phases
from vault_kit.memory.records.store import Store
from vault_kit.review.run import Run
from vault_kit.settings.device import device_id, save_settings

KEY = "ghp_" + "a1B2" * 9
CLAUDE = {
    "projects/-work-hive/memory/MEMORY.md": "- [Smoker](smoker.md) — how to light it\n",
    "projects/-work-hive/memory/smoker.md": "---\nname: Smoker fuel\ndescription: Pine needles "
    f"burn coolest in the smoker\ntype: project\n---\n## Why\nSee [[nowhere]] #fuel. Token {KEY}\n",
    "plans/quiet-fox.md": "# Move the apiary\n\nCarry the Bramble hive to the orchard in April.\n",
    "compaction-state/latest.md": "- We decided to weigh the Willow hive with an HX711 scale.\n",
    "CLAUDE.md": "- Always answer in British English.\n",
}
JOURNAL = """# 2026-05-01
- Anna uses uv for installs on the laptop
- The gateway relays Zigbee frames to Mosquitto
- Grafana shows the brood temperature panel
- The Lime hive carries a Carniolan queen
- We decided to keep Syncthing for the photo folder.
```json
{"payload": "raw-body"}
```
<!-- openclaw:dreaming:light:start -->
- We decided on a generated line
<!-- openclaw:dreaming:light:end -->
"""


def synced(vault):
    run = Run(vault, "memory sync", "rules")
    run.phases(with_agents(sync_phases))
    outcome = run.finish()
    vault.refresh()
    return outcome


def stages(vault):
    store = Store(vault)
    return {memory.text.rstrip("."): store.standing(memory).stage for memory in store.live()}


def test_a_chats_decision_is_remembered_and_its_tool_output_is_not(vault, home):
    output = [{"type": "tool_result", "content": "We decided to drop the Redis cache."}]
    claude_chat(home, "s", "We decided to store [hive] readings in SQLite.", "Understood.", output)
    (chat,) = scanned(vault).conversations
    synced(vault)
    (memory,) = Store(vault).live()
    assert "store [hive] readings in SQLite" in memory.text and (memory.agent, memory.project) == (
        "claude",
        "hive",
    )
    assert chat.paths[0] in [
        link.target for link in Vault(vault.root, today=vault.today).links(memory.path).outgoing
    ]


@pytest.mark.parametrize("layout", ["default", "tiered", "bank", "agent-wiki", "human-machine", "cards"])
def test_claude_codes_memories_plans_state_and_rules(tmp_path, home, layout):
    vault = new_vault(tmp_path / "vault", layout=layout)
    before = snapshot(write_files(home / ".claude", CLAUDE))
    synced(vault)
    remembered = " ".join(stages(vault))
    assert all(words in remembered for words in ("Pine needles", "Bramble hive", "HX711"))
    assert "how to light" not in remembered
    files = snapshot(vault.root)
    rules = files[f"{vault.config.paths.agent_knowledge}/claude/{device_id()}/claude CLAUDE.md"].decode()
    assert "British English" in rules and "~/.claude/CLAUDE.md" in rules
    assert not any(KEY.encode() in data or str(home).encode() in data for data in files.values())
    assert [
        (f.rule, f.path)
        for f in Vault(vault.root, today=vault.today).lint()
        if f.severity == "error" or "/evidence/" in f.path
    ] == []
    if layout == "tiered":
        assert {"cc-Smoker fuel.md", "cc-plan-Move the apiary.md"} <= {path.split("/")[-1] for path in files}
    synced(vault)
    assert len(stages(vault)) == 3 and snapshot(home / ".claude") == before


def test_openclaws_memories_keep_their_stage_and_need_their_evidence(vault, home):
    workspace, place = home / ".openclaw/workspace", "memory/2026-05-01.md"
    entry = {"path": place, "startLine": 4, "endLine": 4, "recallCount": 1}
    entry["snippet"] = "Grafana shows the brood temperature panel"
    promoted = [
        f"- Anna uses uv for installs [score=0.850 recalls=3 avg=0.700 source={place}:2-2]",
        "- The mast is made of bamboo [score=0.9 recalls=3 avg=0.7 source=memory/gone.md:1-1]",
        "- A line of a private file [score=0.9 recalls=3 avg=0.7 source=../../private.txt:1-1]",
    ]
    truth = f"- The gateway relays Zigbee frames [confidence=0.72 evidence={place}:3-3]"
    files = {
        place: JOURNAL,
        "../../private.txt": "A line of a private file",
        "MEMORY.md": "\n".join(promoted),
        "memory/dreaming/rem/2026-05-02.md": f"### Possible Lasting Truths\n{truth}\n",
        "memory/topics/infra.md": "- The NAS answers on port 5001 [2026-04-16:6m]\n",
    }
    write_files(workspace, files)
    often = {
        **entry,
        "startLine": 5,
        "endLine": 5,
        "recallCount": 4,
        "snippet": "The Lime hive carries a Carniolan queen",
    }
    write_files(workspace, {"memory/.dreams/short-term-recall.json": json.dumps({"entries": {"a": often}})})
    row = {
        "namespace": "short-term-recall",
        "value_json": {"workspaceDir": str(workspace), "key": "k", "value": entry},
    }
    database(home / ".openclaw/state/openclaw.sqlite", plugin_state_entries=[row])
    synced(vault)
    found = stages(vault)
    assert found["Anna uses uv for installs"] == 4 and found["The gateway relays Zigbee frames"] == 3
    assert found[entry["snippet"]] == 2 and found[often["snippet"]] == 3
    remembered = " ".join(found)
    assert "Syncthing" in remembered and "port 5001" in remembered
    assert "bamboo" not in remembered and "private" not in remembered
    copies = "".join(path.read_text() for path in (vault.root / "Sources").rglob("*.md"))
    assert "> - Anna uses uv for installs on the laptop" in copies
    assert "raw-body" not in copies and "generated line" not in copies


@pytest.mark.parametrize("mode", ["trash", "delete"])
def test_only_the_publisher_clears_away_old_copies_that_nothing_cites(tmp_path, home, monkeypatch, mode):
    journals = {
        "2026-05-01.md": "- All good as usual.",
        "2026-05-02.md": "- We decided to keep Syncthing for photos.",
    }
    write_files(home / ".openclaw/workspace/memory", journals)
    vault = new_vault(tmp_path / "vault")
    monkeypatch.setenv("MEMORY_SYNC_CLEANUP_MODE", mode)

    def copies_after(day, role):
        save_settings({"role": role})
        synced(new_vault(vault.root, today=day))
        return len(list(vault.root.glob("Sources/openclaw/daily/*/*.md")))

    assert copies_after("2026-05-03", "publisher") == copies_after("2026-05-20", "publisher") == 2
    assert copies_after("2026-07-01", "contributor") == 2
    assert copies_after("2026-07-01", "publisher") == copies_after("2026-07-02", "publisher") == 1
    assert len(list(vault.root.glob(".vault-kit/**/openclaw journal*"))) == (mode == "trash")


def test_a_handoff_is_stored_printed_for_the_next_agent_and_remembered(vault, tmp_path):
    assert (
        "no handoff"
        in vk_in_process(vault.root, "agents", "handoff", "qoder", "--to", "claude", expect=1).stderr
    )
    text = f"# Scale firmware\r\n\r\nLong [[story]], {KEY}\r\n"
    text += "## Summary\r\nThe HX711 driver drifts in the café.\r\n"
    project = write_files(
        tmp_path / "scales", {"notes.md": text.encode("utf-16"), "README.md": "Weighs hives.\n"}
    )
    arguments = ("agents", "handoff", "qoder", "--file", project / "notes.md", "--project", project)
    stored = json_in_process(vault.root, *arguments)
    assert (stored["summary"], stored["project"]) == ("The HX711 driver drifts in the café.", "scales")
    note = (vault.root / stored["path"]).read_text(encoding="utf-8")
    assert "Long" in note and "Weighs hives." in note and KEY not in note
    assert (
        Vault(vault.root, today=vault.today).links(stored["path"]).outgoing == []
        and json_in_process(vault.root, *arguments)["files"] == []
    )
    briefing = vk_in_process(vault.root, "agents", "handoff", "qoder", "--to", "claude").stdout
    assert all(
        words in briefing for words in ("HX711 driver drifts", "vk memory recall", "~/.claude/CLAUDE.md")
    )
    vk_in_process(vault.root, "memory", "sync", "--reviewer", "rules")
    vault.refresh()
    assert list(stages(vault)) == ["The HX711 driver drifts in the café"]
    assert (
        "nothing to hand off"
        in vk_in_process(vault.root, "agents", "handoff", "codex", "--stdin", stdin="", expect=2).stderr
    )


@pytest.mark.parametrize(
    "path",
    [
        "Sources/codex/handoffs/laptop/2026-05-02/handoff.md",
        "Sources/codex/conversations/laptop/2026-05-02/chat.md",
        "Sources/vault-kit/sources/laptop/paper.md",
        "Sources/vault-kit/memories/laptop/memory.md",
    ],
)
def test_what_a_newer_release_left_is_not_misread(vault, path):
    write_files(vault.root, {path: "---\nformat: 2\nmemory_type: semantic\n---\nWe decided on SQLite.\n"})
    done = vk_in_process(vault.root, "memory", "sync", expect=None)
    assert f"{path} was written by a newer vault-kit" in done.stdout + done.stderr
    assert not (vault.root / "memory/semantic").exists() and not (vault.root / "wiki/sources").exists()


def test_an_agents_memory_is_escaped_once(vault, home):
    text = "---\nname: Scale\ndescription: The hive scale's part\n---\nIt costs $5, see [[Parts]].\n"
    write_files(home / ".claude", {"projects/bees/memory/scale.md": text})
    synced(vault)
    notes = [data.decode() for path, data in snapshot(vault.root).items() if path.endswith("/Scale.md")]
    assert len(notes) == 1 and r"It costs \$5, see \[\[Parts\]\]." in notes[0]
