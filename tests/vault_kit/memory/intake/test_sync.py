import pytest

from indexer.errors import VaultError
from tests.support import snapshot
from vault_kit.cli._reviews import report_lines
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.intake.filters import sift
from vault_kit.memory.wording.evidence import Evidence, statements
from vault_kit.review import agent_reviewer
from vault_kit.review.grounding import Rejected
from vault_kit.settings.tables import MemorySettings


@pytest.mark.parametrize(
    ("text", "passes", "reason"),
    [
        ("HEARTBEAT_OK nothing to do", False, "tool_noise"),
        ("vk memory sync kept 3 decisions and fixed 2", False, "housekeeping"),
        ("Fixed /tmp/pytest-of-ann/test_x0/a.md", False, "temporary_path"),
        ("Off the record, we decided to sell", False, "confidential"),
        ("All tests passed, 0 failed", False, "routine_status"),
        ("巡检完成，一切正常", False, "routine_status"),
        ("All tests passed because the clock was frozen", True, "valuable"),
        ("Health check failed on the proxy", True, "failure"),
        ("一切正常，但我们决定改用 uv", True, "decision"),
        ("No, the flag is called --fast", True, "correction"),
        ("TODO renew the certificate", True, "todo"),
        ("Restored the index from backup", True, "recovery"),
        ("Switched the build to uv", True, "change"),
    ],
)
def test_filters(text, passes, reason):
    sifted = sift(Evidence(text), MemorySettings())
    assert (sifted.passes, sifted.reason) == (passes, reason)


def test_filters_are_configurable(make_mind):
    settings = MemorySettings(always_drop=("salar(y|ies)",), always_keep=("heartbeat",))
    assert [sift(Evidence(t), settings).passes for t in ("We decided on salaries", "The heartbeat came")] == [
        False,
        True,
    ]
    assert sift(Evidence("All tests passed"), MemorySettings(builtin_filters=False)).passes
    with pytest.raises(VaultError, match="no pattern"):
        make_mind(settings='[memory]\nroutine = ["("]').sync()


def test_statements():
    text = "---\na: 1\n---\n# H\nWe chose **uv** for all the builds. It is fast. Ann leads the\nproject.\n"
    text += "\n```\ncode\n```\n- [ ] call \\[Bo\\]\n"
    assert statements(text) == [
        "We chose uv for all the builds. It is fast.",
        "Ann leads the project.",
        "TODO: call [Bo]",
    ]


def test_the_state_becomes_memories_once(mind):
    mind.note(
        "heron", task="Tidy up the tests", decisions="Keep WAL on", context="The queue holds 10 MB at most"
    )
    mind.note(context="All tests passed")
    counts = mind.counts(mind.sync())
    assert counts.items() >= {"from journals": 3, "added to semantic": 1, "added to topics": 1}.items()
    assert mind.live() == ["Keep WAL on", "The queue holds 10 MB at most"]
    assert "All tests passed" in mind.read("memory/2026-03-16 journal.md")
    assert "from [[2026-03-16 journal]]" in mind.brief(lasting=True).text
    assert not mind.sync().applied.changed


def test_only_a_real_reviewer_is_offered_lasting_facts_for_the_wiki(mind):
    mind.add("The Heron server keeps its backups in the cellar")
    mind.add("The Wombat server is slow for now")
    mind.sync()
    assert not list(mind.root.glob("wiki/*/*.md"))
    (info,) = [info for info in mind.sync(reviewer="agent").pending if info.kind == "wiki-ingest"]
    (offered,) = agent_reviewer.prepare(mind.vault, info.id).candidates
    assert "in the cellar" in offered.text and "Wombat" not in offered.text


def test_starting_stages(mind):
    mind.sync(
        Evidence("We decided to drop the old importer", speaker="user"),
        Evidence("No, the flag is called --fast", speaker="user"),
        Evidence("Never commit generated files", speaker="user"),
        Evidence("Do not run any other commands.", speaker="user"),
        Evidence("I must read the file first", speaker="assistant"),
        Evidence("Build failed: decided to abort", speaker="tool"),
        Evidence("Uses uv for installs", stage=3, curated=True),
    )
    notes = {m.text.split()[0]: m.stage for m in mind.store.live() if m.form == "note"}
    assert notes == {"We": 4, "No,": 4, "Uses": 3}
    assert "Never commit" in mind.read("memory/Proposed rules.md")
    mind.sync(Evidence("Uses uv for installs", stage=4, curated=True))
    assert mind.memory("Uses uv").stage == 4


def test_old_evidence_does_not_replace_a_newer_value(mind):
    mind.add("The API listens on port 9090")
    mind.sync(Evidence("The API listens on port 8080", mind.today.replace(month=1), curated=True))
    assert mind.live() == ["The API listens on port 9090"]


def test_a_curated_note_keeps_its_code_and_follows_its_source(make_mind):
    mind = make_mind("tiered")
    body = "# Build\nSee [[Nowhere]].\n\n```sh\n[[ -d x ]]\n```\n"
    said = Evidence("How the build works", curated=True, title="build", body=body, naming="claude_memory")
    mind.sync(said)
    mind.sync(said._replace(body=body + "\nUse ninja.\n"))
    text = mind.read(mind.memory("build works").path)
    assert mind.memory("build works").path.endswith("/cc-build.md")
    assert "\n[[ -d x ]]\n" in text and "Use ninja." in text and not mind.faults("broken-link")


def test_a_long_backlog_is_worked_off_newest_first(make_mind):
    mind = make_mind(settings="[memory]\nmax_candidates = 1")
    mind.write(
        {
            "memory/2026-03-01.md": "- We decided on tea\n",
            "memory/2026-03-02.md": "- We agreed to ship Friday\n",
        }
    )
    assert mind.counts(mind.sync())["files left for the next sync"] == 1
    assert mind.live() == ["We agreed to ship Friday"]
    mind.sync()
    assert len(mind.live()) == 2


def test_an_agent_keeps_merges_and_discards(mind):
    old = mind.add("We chose SQLite for the queue")
    texts = [
        "We decided Heron ships on Friday",
        "Friday it is, we agreed",
        "We agreed SQLite stays",
        "We chose lunch",
    ]
    (info,) = mind.sync(*(Evidence(text, speaker="user") for text in texts), reviewer="agent").pending
    assert f"vk review prepare {info.id}" in mind.brief().text
    first, second, third, fourth = (c.id for c in agent_reviewer.prepare(mind.vault, info.id).candidates)
    decisions = [
        {"candidate_id": second, "keep": True, "merge_with": first},
        {"candidate_id": first, "keep": True, "summary": "Heron ships on Friday at 5", "stage": "S4"},
        {"candidate_id": third, "keep": True, "merge_with": "nothing"},
        {"candidate_id": fourth, "keep": False},
    ]
    with pytest.raises(Rejected) as rejected:
        agent_reviewer.answer(mind.vault, info.id, {"decisions": decisions})
    assert [fault.field for fault in rejected.value.faults] == ["summary", "merge_with", "reason"]
    decisions[1]["summary"], decisions[2]["merge_with"], decisions[3]["reason"] = (
        "Heron ships on Friday",
        old.id,
        "too_transient",
    )
    agent_reviewer.answer(mind.vault, info.id, {"decisions": decisions}).finish()
    assert mind.live() == ["Heron ships on Friday", "We chose SQLite for the queue"]
    assert mind.memory("Heron").stage == 4 and mind.memory("SQLite").sources
    assert mind.recall("heron")[0].evidence == texts[0]
    assert not mind.sync(*(Evidence(text, speaker="user") for text in texts), reviewer="agent").pending


def test_a_contributor_queues_and_the_publisher_folds(mind, monkeypatch):
    mind.add("The API listens on port 8080")
    shared = snapshot(mind.root)
    with monkeypatch.context() as device:
        device.setenv("MEMORY_SYNC_DEVICE_ID", "laptop")
        device.setenv("MEMORY_SYNC_PUBLISH_ENABLED", "false")
        assert mind.add("The API listens on port 9090").action == "queued"
        mind.add("We chose [Quokka] for mail", project="heron", tags=("mail",))
        mind.capture("Try the new kettle")
        mind.note(decisions="Keep WAL on")
        mind.sync()
        assert mind.hit("quokka") and "Quokka" in mind.brief().text and mind.api.search("kettle").total == 1
        with pytest.raises(VaultError, match="contributor"):
            mind.dream()
        mind.in_state(WorkState.flush, clear=True)
    queued = {path: data for path, data in snapshot(mind.root).items() if shared.get(path) != data}
    assert all("/laptop/" in p or p.endswith("/laptop.jsonl") or p == "SESSION-STATE.md" for p in queued)
    mind.sync()
    assert mind.live() == ["Keep WAL on", "The API listens on port 9090", "We chose [Quokka] for mail"]
    assert mind.store.standing(mind.memory("Quokka")).uses == 1 and mind.memory("Quokka").tags == [
        "mail",
        "heron",
    ]
    assert mind.read("memory/pending.md").count("kettle") == 1
    assert snapshot(mind.root).items() >= queued.items() and not mind.sync().applied.changed


def test_a_statement_loses_its_bold_but_not_its_globs():
    text = "- **Decision:** lint src/**/*.py and a/**/b, cap at 2**10, pass **kwargs\n- 用**深色**主题\n"
    assert statements(text) == [
        "Decision: lint src/**/*.py and a/**/b, cap at 2**10, pass **kwargs",
        "用深色主题",
    ]


@pytest.mark.parametrize(
    "bare",
    [
        "My key is REDACTED",
        "The door code is REDACTED.",
        "Here's the Stripe token for staging: `REDACTED`",
        "OK, export OPENAI_API_KEY=REDACTED",
        "Use REDACTED as the password.",
        "REDACTED is the admin password of the router.",
        "我的密钥是 REDACTED。",
        "REDACTED",
    ],
)
def test_a_sentence_that_only_gave_a_secret_is_no_statement(bare):
    assert statements(f"We use uv. {bare}") == statements(f"- We use uv. {bare}") == ["We use uv."]
    assert sift(Evidence(bare), MemorySettings()).reason == "only_a_secret"


@pytest.mark.parametrize(
    "text",
    [
        "The database is at postgres://ann:REDACTED@db1:5432/hives",
        "We moved the queue to Redis, and its password is REDACTED",
        "The token REDACTED expires on 1 May.",
        "Never use the key REDACTED",
        "We decided on Postgres with password: REDACTED",
        "The API runs on port 8080 with token=REDACTED",
        "The deploy key is in the safe: REDACTED",
    ],
)
def test_what_is_said_beside_a_secret_stays(text):
    assert statements(text) == [text]


def test_a_secret_alone_is_not_added(mind):
    with pytest.raises(VaultError, match="nothing to remember but a secret"):
        mind.add("The door code is <private>4711</private>")


def test_a_report_gives_its_reasons_in_words(mind):
    mind.note(task="Tidy up the tests", context="All tests passed")
    outcome = mind.sync()
    text = "\n".join(report_lines(outcome, markdown=False))
    assert "1 discarded (not worth remembering)" in text
    assert "_" not in text
    assert "discarded as no_future_value" in mind.counts(outcome)
