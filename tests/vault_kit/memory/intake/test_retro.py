import datetime
import json

import pytest

from indexer.errors import NewerFormatError
from indexer.markdown.parser import parse_note
from tests.support import vk_in_process
from vault_kit.memory.captures.actions import due_in, read_actions
from vault_kit.memory.intake.braindumps import marked_blocks, pieces
from vault_kit.review import agent_reviewer
from vault_kit.settings.device import device_id
from vault_kit.settings.tables import MemorySettings

DAYS = {
    "Daily/2026-03-02.md": "# Monday\nPrivate.\n\n## Braindump\n"
    "The [[Greenhouse]] heater keeps tripping. It was cold again. "
    "Also, a board game about tides could be fun.\n"
    "- I need to call the electrician by Friday, urgent\n\n## Other\nNot this.\n",
    "Daily/2026-03-04.md": "> [!braindump]\n> Greenhouse heater tripped twice overnight\n",
    "Greenhouse.md": "Mine.",
}


def ledger(mind):
    return [
        json.loads(line)
        for path in mind.root.glob("Machine/State/retro/*.jsonl")
        for line in path.read_text().splitlines()
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## 🧠 Brain dump\nBees swarm early\n### Sub\nTides\n## End\nno", ["Bees swarm early", "Tides"]),
        ("no\n\n> [!braindump]- Title\n> - one\n> - two\n\nno", ["one", "two"]),
        ("no\n\n- Hive moved #braindump\n  - to the shed\n- no", ["Hive moved; to the shed"]),
        ("no\n\n#braindump\n\nFirst\n\nSecond\n# End\nno", ["First", "Second"]),
        ("```\n## Braindump\nno #braindump\n```\n`#braindump` no #braindumpster", []),
        (
            "#braindump weeds vs. mulch again. need to order seed",
            ["weeds vs. mulch again.", "need to order seed"],
        ),
        ("---\ntags: day, braindump\n---\n# Monday\nBees\n***\n• Tides", ["Bees", "Tides"]),
        ("no %% #braindump %%\n\n## Later #braindump/home\nTides", ["Tides"]),
        ("#braindump Cold.\u00a0I\u00a0need\u00a0to go", ["Cold.", "I need to go"]),
        ("## Braindump\n温室太冷了。另外，想做一个桌游。", ["温室太冷了。", "另外，想做一个桌游。"]),
    ],
)
def test_marked_blocks(text, expected):
    blocks = marked_blocks(parse_note("a.md", text), ["braindump"])
    assert [piece.text for block in blocks for piece in pieces(block, MemorySettings())] == expected


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("tomorrow", "2026-02-01"),
        ("on Saturday", "2026-02-07"),
        ("明天", "2026-02-01"),
        ("Monday's mail", "None"),
    ],
)
def test_due_dates_count_from_the_note(text, day):
    assert str(due_in(text, datetime.date(2026, 1, 31))) == day


def test_pieces_become_a_thread_a_note_and_an_action(mind):
    mind.write(DAYS)
    mind.retro()
    assert [(r["capture_id"], r["raw_status"]) for r in ledger(mind)] == [
        ("2026-03-02-01", "threaded"),
        ("2026-03-02-02", "linked"),
        ("2026-03-02-03", "actioned"),
        ("2026-03-04-01", "threaded"),
    ]
    (action,) = read_actions(mind.vault)
    assert action[1:6] == (
        "Call the electrician by Friday, urgent",
        datetime.date(2026, 3, 6),
        1,
        False,
        "Daily/2026-03-02",
    )
    assert "[[Greenhouse]]" in mind.read(ledger(mind)[0]["routed_to"])
    assert all(mind.read(path) == text for path, text in DAYS.items()) and not mind.faults("broken-link")
    (checkpoint,) = mind.root.glob("Machine/State/retro/*.json")
    assert json.loads(checkpoint.read_text())["last_processed"] == "2026-03-04T23:59:59Z"
    assert not mind.retro().applied.changed


def test_a_concern_that_returns_in_a_later_run_grows_one_thread(mind):
    for day, text in enumerate(["Shed roof leaks", "Shed roof dripping again", "Tarp over the shed roof"], 1):
        mind.write({f"2026-03-0{day}.md": f"{text} #braindump\n"})
        mind.retro()
    (thread,) = mind.root.glob("Machine/Threads/*.md")
    assert [line[:12] for line in thread.read_text().split("\n") if line.startswith("- ")] == [
        f"- 2026-03-0{n}" for n in (1, 2, 3)
    ]


def test_a_pending_review_is_resumed(mind):
    mind.write(DAYS)
    (info,) = mind.retro("agent").pending
    assert mind.retro("agent").pending == [info] and not ledger(mind)
    decisions = [
        {"candidate_id": c.id, "route": "note"}
        for c in agent_reviewer.prepare(mind.vault, info.id).candidates
    ]
    agent_reviewer.answer(mind.vault, info.id, {"decisions": decisions}).finish()
    assert not mind.retro("agent").pending and len(ledger(mind)) == 4


def test_capture_routes_a_file_once(mind, tmp_path):
    file = tmp_path / "mess.txt"
    file.write_bytes("Café tables wobble badly.\r\nTODO: buy felt pads\r\n".encode("utf-16"))
    for _ in range(2):
        vk_in_process(mind.root, "capture", "--file", file)
    assert [record["raw_status"] for record in ledger(mind)] == ["linked", "actioned"]
    assert "Café tables" in mind.read(ledger(mind)[0]["source"]) and not mind.faults("broken-link")
    assert "cannot read" in vk_in_process(mind.root, "capture", "--file", "missing.txt", expect=2).stderr


def test_a_newer_checkpoint_is_not_overwritten(mind):
    mind.write({f"Machine/State/retro/{device_id()}.json": '{"v": 2}'})
    with pytest.raises(NewerFormatError):
        mind.retro()
