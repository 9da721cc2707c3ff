import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from indexer.store import cache_folder
from tests.support import json_in_process, snapshot, vk, vk_in_process, write_files
from vault_kit.memory.retrieval.recall import triggers
from vault_kit.memory.wording.evidence import Evidence
from vault_kit.review.tokens import estimate


def crowd(mind, count):
    note = (
        "---\nmemory_type: semantic\nsummary: Lathe {0} takes a belt of its own\ncreated: 2026-01-01\n---\n"
    )
    mind.write({f"memory/semantic/n{n}.md": note.format(n) for n in range(count)})


def test_the_brief_has_every_part_in_100_lines(mind):
    crowd(mind, 300)
    mind.write({"memory/SEED.md": "# Seed\nI keep bees.\n", "wiki/index.md": "- [[n1]] — a page (concept)\n"})
    mind.add("We chose SQLite for the queue", project="heron", sources=("memory/SEED.md",))
    mind.add("We chose Redis for mail", project="ibis")
    mind.note("heron", task="Load test")
    mind.note("ibis", task="Write docs")
    mind.capture("Try the kettle")
    brief = mind.brief(project="heron")
    assert len(brief.text.split("\n")) <= 100 and brief.omitted > 200
    assert all(
        part in brief.text
        for part in ("I keep bees", "Load test", "in the wiki: 1", "kettle", "`vk memory dream`")
    )
    assert (
        "## Memories\n- We chose SQLite for the queue (decision, heron, 2026-03-16; from [[SEED]])"
        in brief.text
    )
    assert "Write docs" not in brief.text and "Redis" not in brief.text
    assert mind.brief(full=True).shown == 302
    assert not any(part in mind.brief(lasting=True).text for part in ("Load test", "kettle", "dream"))
    for budget in (1, 40, 200, 700, 2000):
        assert estimate(mind.brief(budget=budget).text) <= budget


def test_a_brief_that_reads_only_the_best_notes_agrees_with_a_full_one(mind):
    crowd(mind, 450)
    note = "---\nsummary: Vat {0} is lined\nproject: p{1}\ncreated: 2026-02-{2:02}\n---\n"
    mind.write({f"memory/semantic/v{n}.md": note.format(n, n % 3, n % 28 + 1) for n in range(60)})
    for edit in ({}, {"memory/semantic/n0.md": note.format("Zero", 1, 28)}):
        mind.write(edit)
        short, full = (mind.brief(project="p1", full=full) for full in (False, True))
        lines = [line for line in short.text.split("\n") if "[[" in line]
        assert lines == [line for line in full.text.split("\n") if line in lines]
        assert short.text.count("Vat") == full.text.count("Vat")
        assert short.shown + short.omitted == 470 and ("Vat Zero" in short.text) == bool(edit)


def test_relevance_comes_first_then_stage_and_age(mind):
    mind.add("Shipped the Heron importer", type="episodic")
    mind.wait(300)
    mind.add("Shipped the Heron exporter", type="episodic")
    mind.sync(Evidence("Shipped the Heron reporter", curated=True, type="episodic"))
    assert [result.text.split()[-1] for result in mind.recall("heron")] == [
        "exporter",
        "importer",
        "reporter",
    ]
    assert mind.recall("heron reporter")[0].text.endswith("reporter")


def test_trigger_words_prompt_a_look_up_and_match_nothing(mind):
    mind.add("The memory of the previous server was small")
    mind.add("我们决定用鸽子送信")
    assert triggers(mind.vault, "Do you remember? 上次 was memorable") == ["remember", "上次"]
    assert not mind.recall("remember the previous memory")
    assert mind.hit("还记得上次的鸽子送信吗")


def test_what_was_never_distilled_is_still_recalled(mind):
    mind.sync(Evidence("My sister keeps alpacas in Devon", speaker="assistant"))
    assert [(r.type, r.text) for r in mind.recall("alpacas")] == [
        ("evidence", "My sister keeps alpacas in Devon")
    ]
    assert not mind.hit("alpacas Devon")


def test_reading_commands_leave_the_vault_as_it_was(mind):
    mind.add("We chose SQLite for the Heron queue")
    before = snapshot(mind.root)
    checked = json_in_process(mind.root, "memory", "recall", "--check", "what about Heron last time?")
    assert checked["triggers"] == ["last time"] and checked["results"][0]["matched"] == ["Heron"]
    vk_in_process(mind.root, "memory", "recall", "walrus", expect=1)
    diagnosis = json_in_process(mind.root, "memory", "diagnose", "We chose Redis for the Heron queue")
    assert (diagnosis["filter"]["layer"], diagnosis["add"]["action"], diagnosis["stage"]) == (
        "always keep",
        "superseded",
        "S4",
    )
    assert json_in_process(mind.root, "memory", "audit")["counts"] == {"stale-memory-page": 5}
    assert json_in_process(mind.root, "status", "--today", "2026-03-18")["memory"]["newest_age_days"] == 2
    vk_in_process(mind.root, "memory", "dream", "--dry-run")
    assert snapshot(mind.root) == before


@pytest.mark.parametrize(
    ("settings", "note", "title"),
    [
        ("", "Bees swarm in May.", "Memory index"),
        ("", "蜜蜂在五月分群。", "记忆索引"),
        ('[memory]\nlanguage = "zh"', "Bees.", "记忆索引"),
    ],
)
def test_generated_pages_follow_the_language_and_change_only_with_the_notes(make_mind, settings, note, title):
    mind = make_mind(settings=settings)
    mind.write({"Bees.md": note, "memory/CHANGES.md": "# My own log\n"})
    mind.add("We chose SQLite for the queue")
    assert mind.counts(mind.sync())["rewritten"] == 5
    assert f"# {title}\n" in mind.read("memory/INDEX.md") and mind.read("memory/CHANGES.md").startswith(
        "# My own log\n"
    )
    mind.wait(50)
    assert "rewritten" not in mind.counts(mind.sync())


def test_audit_names_file_and_line(mind):
    mind.write(
        {
            "MEMORY.md": "# Memory\n- Ann likes mustard\n- You must sign commits\n",
            "AGENTS.md": "# Rules\n\n- Never open port 22.\n- The proxy is at 10.0.0.7.\n",
            "memory/topics/infra.md": "- Old [2025-01-01:6m]\n- Fine [2026-03-01:6m]\n"
            "- Bare port 81\n- Odd [2026-03-01:soon]\n"
            "- Lasting [2020-01-01]\n- I prefer tea\n",
            "memory/procedural/a.md": "---\nsummary: s\ntags: [t]\n"
            "related: [b.md, c.md]\nskill_ref: gone\n---\n",
            "memory/procedural/b.md": "Text.\n",
        }
    )
    assert sorted(f for f in mind.faults("memory") if f[0] != "stale-memory-page") == [
        ("broken-memory-reference", "memory/procedural/a.md", 4),
        ("broken-memory-reference", "memory/procedural/a.md", 5),
        ("expired-memory", "memory/topics/infra.md", 1),
        ("fact-in-policy", "AGENTS.md", 4),
        ("missing-lifetime", "memory/topics/infra.md", 3),
        ("missing-lifetime", "memory/topics/infra.md", 4),
        ("rule-in-router", "MEMORY.md", 3),
        ("undescribed-memory", "memory/procedural/b.md", 1),
        ("undescribed-memory", "memory/procedural/b.md", 1),
    ]


def test_the_saved_ranking_follows_edits_and_deletions(mind):
    def note(text, status="active"):
        return f"---\nsummary: {text}\nstatus: {status}\n---\n"

    mind.write({f"memory/semantic/n{n}.md": note(f"Hive {n} hums") for n in range(40)})
    assert mind.brief().shown == 40
    (mind.root / "memory/semantic/n1.md").unlink()
    mind.write(
        {"memory/semantic/n2.md": note("Hive 2 hums", "superseded"), "memory/semantic/new.md": note("New")}
    )
    brief = mind.brief()
    assert (brief.shown, brief.omitted) == (39, 0) and brief.text == mind.brief(full=True).text


@pytest.mark.parametrize(
    "hidden",
    [
        "%%\n- The walrus port is 9\n%%",
        "%% - The walrus port is 9 %%",
        "- %% The walrus port is 9 %%",
        "<!--\n- The walrus port is 9\n-->",
    ],
)
def test_a_comment_is_no_memory(mind, hidden):
    files = ("memory/topics/infra.md", "MEMORY.md", mind.store.config.paths.inbox, "SESSION-STATE.md")
    mind.write(dict.fromkeys(files, f"## Key Context\n\n- The otter port is 8\n{hidden}\n"))
    shown = mind.brief().text
    assert "otter" in shown and "walrus" not in shown


def test_code_is_no_memory(mind):
    mind.write({"memory/topics/infra.md": "````md\n```\n- The walrus port is 9\n````\n- The port is 8\n"})
    assert mind.live() == ["The port is 8"]


def test_the_brief_has_escapes_only_as_markdown(make_vault):
    seed = "# Seed\n\n- Search with `grep 'a\\.b'`, for \\$5 \\[or less\\].\n"
    root = make_vault({"vault-kit.toml": 'layout = "default"\n', "memory/SEED.md": seed})
    assert "- Search with `grep 'a\\.b'`, for $5 [or less]." in vk_in_process(root, "memory", "brief").stdout
    assert seed.split("\n")[2] in vk_in_process(root, "memory", "brief", "--format", "markdown").stdout


def test_the_next_process_ranks_from_the_cache_and_sees_what_has_changed(make_vault):
    note = "---\nmemory_type: semantic\ncreated: 2026-01-{:02}\n---\n{}\n".format
    files = {f"memory/semantic/n{n}.md": note(1, f"Hive {n} stands in row {n}.") for n in range(40)}
    files |= {"Forms/a.md": note(3, "Wax melts early."), ".obsidian/templates.json": '{"folder": "Forms"}'}
    root = make_vault({"vault-kit.toml": 'layout = "default"\n', **files})

    def brief():
        said = vk(root, "--today", "2026-01-05", "memory", "brief").stdout
        with closing(sqlite3.connect(next(Path(cache_folder(str(root))).glob("derived*")))) as db:
            return said, db.execute("SELECT rowid, key FROM facts WHERE kind LIKE 'memory-cards%'").fetchall()

    first, saved = brief()
    assert "Hive 7 " in first and "Wax" not in first and len(saved) == 1
    assert brief() == (first, saved)
    (root / "memory/semantic/n7.md").unlink()
    write_files(root, {"memory/semantic/new.md": note(4, "Smoke calms."), ".obsidian/templates.json": "{}"})
    said, kept = brief()
    assert "Hive 7 " not in said and "Smoke calms" in said and "Wax" in said and kept == saved
