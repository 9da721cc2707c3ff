"""What is written reads well to the vault's owner, and costs an agent few tokens."""

import pytest

from tests.support import vk_in_process
from vault_kit.memory.captures.actions import read_actions
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.records.model import NewMemory
from vault_kit.memory.records.notes import title_from
from vault_kit.memory.upkeep.audit import audit
from vault_kit.memory.wording.evidence import Evidence, statements
from vault_kit.memory.wording.routes import route


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Keep WAL on for the queue. It is faster.", "Keep WAL on for the queue"),
        (
            "We decided to use SQLite for the heron queue because Redis was one more thing to run",
            "We decided to use SQLite for the heron queue",
        ),
        (
            "The nightly backup of the staging database is copied to the bucket in the second region",
            "The nightly backup of the staging database is copied to the bucket",
        ),
        ("蜂" * 100, "蜂" * 69),
    ],
)
def test_a_title_ends_where_a_phrase_does(text, title):
    assert title_from(text) == title


def test_a_note_says_its_text_once(mind):
    plain, titled = mind.add("We chose SQLite"), mind.add("We chose uv for builds", title="Build tool")
    assert mind.read(plain.path).endswith("---\nWe chose SQLite\n")
    assert mind.read(titled.path).endswith("---\n# Build tool\n\nWe chose uv for builds\n")


def test_the_brief_says_nothing_twice(mind):
    mind.add("We chose SQLite for the queue.")
    mind.add("The staging database listens on port 5433")
    mind.note("heron", decisions="Keep WAL on", actions="Write the migration")
    mind.sync()
    for _ in range(2):
        mind.capture("Try uv")
    text = mind.brief().text
    assert text.endswith("## Inbox (2)\n- Try uv")
    assert [text.count(words) for words in ("chose SQLite", "5433", "WAL", "the migration")] == [1, 1, 1, 1]
    mind.in_state(WorkState.flush, clear=True)
    assert "Keep WAL on (decision, heron, 2026-03-16; from [[2026-03-16 journal]])" in mind.brief().text


def test_a_cause_is_kept_with_its_fix(mind):
    said = "The hang was caused by a timeout of zero. I fixed it by setting busy_timeout."
    mind.sync(*(Evidence(text, speaker="user") for text in statements(f"{said} All tests passed.")))
    assert mind.live() == [said]


def test_a_birthday_does_not_expire(mind):
    mind.add("Anna's birthday is 3 March")
    mind.wait(400)
    assert mind.live() == ["Anna's birthday is 3 March"]


def test_a_line_is_done_without_naming_its_project(mind):
    mind.note("heron", blockers="Waiting for Tom's review", actions="Review the plan")
    mind.note(actions="Review the budget")
    mind.in_state(WorkState.update, {}, done=["Tom's review", "review the"])
    assert mind.state() == "- Action (heron): Review the plan"
    assert "- Done (heron): Waiting for Tom's review" in mind.read("memory/2026-03-16 journal.md")


def test_add_takes_a_kind_as_capture_does(mind):
    printed = vk_in_process(mind.root, "memory", "add", "SQLite for the queue", "--type", "decision").stdout
    assert printed.startswith("Added: memory/semantic/SQLite for the queue.md\n")
    assert mind.memory("SQLite").kind == "decision"


def test_a_recalled_line_has_no_half_of_its_markup(mind):
    mind.write({"memory/2026-03-16 journal.md": "- **Build:** ran `make` for the Quokka\n"})
    assert [found.text for found in mind.recall("quokka")] == ["Build: ran `make` for the Quokka"]


def test_the_audit_names_a_memory_whose_properties_cannot_be_read(mind):
    broken = "---\nstatus: superseded\nsummary: a: b\n---\nOld.\n"
    mind.write({"memory/semantic/old.md": broken, "Human/mine.md": broken})
    errors = [finding.path for finding in audit(mind.fresh) if finding.severity == "error"]
    assert errors == ["memory/semantic/old.md"]


def test_pasted_lines_are_read_as_typed_ones(mind):
    assert statements("- Keep WAL on\n-\u00a0Port\u00a081") == ["Keep WAL on", "Port 81"]
    mind.write({"SESSION-STATE.md": "## Blockers\n- Tom's\u00a0review\x1b\n"})
    assert mind.state() == "- Blocker: Tom's review"
    mind.write({"Machine/Actions.md": "- [ ] Call Ann\n".replace(" ", "\u00a0")})
    assert [(action.text, action.done) for action in read_actions(mind.vault)] == [("Call Ann", False)]


def test_the_brief_asks_for_a_sync_once_a_day_has_gone_unread(mind):
    mind.note(decisions="Keep WAL on")
    mind.in_state(WorkState.flush)
    assert mind.brief().notices == []
    mind.wait(1)
    (notice,) = mind.brief().notices
    assert "since 2026-03-16" in notice and "`vk memory sync`" in notice
    mind.sync()
    assert mind.brief().notices == []


def test_a_chinese_word_within_a_keyword_is_a_use(mind):
    mind.add("我们决定用 PostgreSQL 存订单，因为需要事务")
    assert mind.recall("我们决定") and not mind.hit("我们决定")
    assert mind.hit("订单放在哪里")


def test_routing_a_text_says_where_its_pieces_went(mind):
    text = "The shed roof leaks again.\nTODO buy a tarp\n"
    printed = vk_in_process(mind.root, "capture", "--file", "-", stdin=text).stdout.splitlines()
    assert printed[:3] == [
        "pieces: 1 linked, 1 actioned",
        "  Machine/Captures/The shed roof leaks again.md",
        "  Machine/Actions.md",
    ]


@pytest.mark.parametrize(
    ("lifetime", "said"),
    [("", "6 months"), ("1y", "1 year"), ("10d", "10 days"), ("2 weeks", "2 weeks"), ("none", "for good")],
)
def test_a_lifetime_is_reported_in_words(lifetime, said):
    new = NewMemory("The gateway listens on port 8080", lifetime=lifetime)
    assert route(new).why == f"it is a fact, and lasts {said}"
