import pytest

from indexer.errors import VaultError
from vault_kit.memory.captures.actions import read_actions
from vault_kit.memory.captures.inbox import read_inbox
from vault_kit.memory.intake.lessons import FinishedWork, learn
from vault_kit.review import agent_reviewer


def test_saving_nothing_is_a_success(mind):
    assert not mind.learn().applied.changed


def test_the_inbox_is_drained_with_an_outcome_for_each_line(mind):
    for text in (
        "ok thanks",
        "The build server is on port 7000",
        "Turns out Heron ignores ctime",
        "Met Bo today",
    ):
        mind.capture(text)
    mind.learn("Moved the queue to SQLite.", dead_ends=["Redis needs a server"], title="Queue move")
    assert not read_inbox(mind.read("memory/pending.md"))
    outcomes = [
        line.split("→ ")[1].split(":")[0]
        for line in mind.read("memory/archive/Inbox archive.md").split("\n")
        if "→" in line
    ]
    assert outcomes == ["dropped", "promoted", "promoted", "promoted"]
    episode = mind.read("memory/episodic/2026-03-16 Queue move.md")
    assert "Met Bo today" in episode and "## Dead Ends\n\n- Redis needs a server" in episode
    assert sorted((m.form, m.type) for m in mind.store.live()) == [
        ("fact", "semantic"),
        ("note", "episodic"),
        ("note", "semantic"),
    ]
    assert not mind.faults("broken-link")


def test_a_captured_to_do_becomes_an_action(mind):
    for text in ("buy milk", "TODO: renew the lease tomorrow", "You must sign commits"):
        mind.capture(text)
    mind.wait(3)
    mind.learn()
    found = [(action.text, str(action.due)) for action in read_actions(mind.vault)]
    assert found == [("Buy milk", "None"), ("Renew the lease tomorrow", "2026-03-17")]


def test_one_weak_incident_stays_episodic_and_tentative(mind):
    mind.learn("Turns out the proxy might drop long uploads.")
    assert [(m.type, m.status) for m in mind.store.live()] == [("episodic", "tentative")]


def test_a_page_is_updated_in_place_with_its_version_and_why(mind):
    mind.learn("To release Heron, wait 10 minutes after tagging.")
    mind.wait(1)
    mind.learn("To release Heron, wait 20 minutes after tagging.")
    (page,) = [memory for memory in mind.store.all() if memory.type == "procedural"]
    assert (page.properties["version"], page.stage, len(page.sources)) == (
        2,
        4,
        2,
    ) and "20 minutes" in page.text
    assert "version 2, since 10 -> 20. It said: To release Heron, wait 10" in mind.read(page.path)


def test_an_agent_updates_a_page_and_a_late_capture_stays(mind):
    page = mind.add("Heron stores its queue in one file", type="semantic").path
    mind.capture("The Heron queue is now sharded")
    (info,) = mind.learn(reviewer="agent").pending
    mind.capture("A later thought")
    pack = agent_reviewer.prepare(mind.vault, info.id)
    assert [note.path for note in pack.related] == [page]
    decision = {"candidate_id": pack.candidates[0].id, "keep": True, "update": page, "why": "it grew"}
    agent_reviewer.answer(mind.vault, info.id, {"decisions": [decision]}).finish()
    assert mind.live() == ["The Heron queue is now sharded"]
    assert [item.text for item in read_inbox(mind.read("memory/pending.md"))] == ["A later thought"]


def test_only_where_you_left_off_is_rewritten(mind):
    mind.write({"memory/SEED.md": "# Seed\nMine.\n\n## Where you left off\nold\n\n## After\nAlso mine.\n"})
    mind.learn(next_steps=["Load test"], project="heron")
    mind.learn(next_steps=["Write docs"], project="ibis")
    mind.learn(next_steps=["Ship"], project="heron")
    section = "- (heron) 2026-03-16 Next: Ship\n- (ibis) 2026-03-16 Next: Write docs"
    assert (
        mind.read("memory/SEED.md")
        == f"# Seed\nMine.\n\n## Where you left off\n\n{section}\n\n## After\nAlso mine.\n"
    )


def test_a_reused_procedure_is_proposed_and_promoted(mind):
    outcome = mind.learn("To publish, tag and push each release.")
    assert mind.counts(outcome)["proposed"] == 1 and "--promote" in mind.brief().text
    mind.run(lambda run: learn(run, FinishedWork(), ""))
    (page,) = [memory for memory in mind.store.all() if memory.type == "procedural"]
    assert page.get("skill_ref") == ".agents/skills/to-publish-tag-and-push-each-release/SKILL.md"
    assert mind.read(page.get("skill_ref")).startswith(
        "---\nname: to-publish-tag-and-push-each-release\ndescription: "
    )
    assert "--promote" not in mind.brief().text and not mind.faults("memory")
    with pytest.raises(VaultError, match="never overwritten"):
        mind.run(lambda run: learn(run, FinishedWork(), page.id))


def test_learning_the_same_again_writes_nothing(mind):
    mind.capture("Met Bo today")
    work = {"dead_ends": ["Redis lost messages"], "next_steps": ["Load test"]}
    mind.note(task="Move the queue")
    mind.learn("Moved the queue.", **work)
    assert not mind.learn("Moved the queue.", **work).applied.changed
    assert not mind.learn().applied.changed
    assert "Next: Load test" in mind.read("memory/SEED.md")


def test_what_a_person_left_off_at_goes_to_the_journal(mind):
    mind.write({"memory/SEED.md": "# Seed\n\n## Where you left off\nHalfway through the tax return\n"})
    mind.learn(next_steps=["Ship"])
    assert "- Context: Halfway through the tax return\n" in mind.read("memory/2026-03-16 journal.md")


def test_an_open_task_is_not_added_twice_and_a_rule_is_no_task(mind):
    for text in ("buy milk", "Buy milk.", "Ask before deleting files"):
        mind.capture(text)
        mind.learn()
    assert [action.text for action in read_actions(mind.vault)] == ["Buy milk"]
    assert "Ask before deleting files" in mind.read("memory/Proposed rules.md")


def test_code_in_the_inbox_stays_whole(mind):
    mind.write({"memory/pending.md": "```sh\nmake deploy\n```\n- buy milk\n"})
    mind.learn()
    assert mind.read("memory/pending.md") == "```sh\nmake deploy\n```\n"


def test_a_dot_names_the_project_here(mind, tmp_path, monkeypatch):
    (tmp_path / "heron/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "heron")
    mind.learn("We decided to keep the queue in SQLite.", project=".")
    assert {memory.project for memory in mind.store.all()} == {"heron"}
