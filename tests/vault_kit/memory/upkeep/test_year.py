"""Whole lives of a vault: each preset, and a year of daily use."""

import random

import pytest

from tests.support import vk_in_process
from tests.vault_kit.writing import writing
from vault_kit.memory.captures.capture import capture
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.records import addition
from vault_kit.memory.records.model import NewMemory
from vault_kit.memory.wording.evidence import Evidence
from vault_kit.review.tokens import estimate
from vault_kit.settings.built_in import layout_names


@pytest.mark.parametrize("layout", layout_names())
def test_each_preset_works_end_to_end(make_mind, layout):
    mind = make_mind(layout)
    vk_in_process(mind.root, "init")
    mind.write({"Human/2026-03-15.md": "## Braindump\nThe shed roof leaks.\nTODO buy a tarp\n"})
    mind.add("The API listens on port 8080")
    mind.add("We chose SQLite for the Heron queue")
    mind.add("We chose Redis for the Heron queue")
    mind.capture("To release, tag and push")
    mind.note("heron", task="Load test", decisions="Keep WAL on")
    mind.sync(Evidence("No, the Quokka flag is called --fast", speaker="user"))
    mind.learn("Moved the queue.", dead_ends=["Files were too slow"])
    mind.retro()
    assert mind.hit("quokka flag") and "Keep WAL on" in mind.brief().text
    mind.wait(12)
    mind.dream()
    assert mind.live() == [
        "Keep WAL on",
        "No, the Quokka flag is called --fast",
        "The API listens on port 8080",
        "To release, tag and push",
        "We chose Redis for the Heron queue",
    ]
    assert [f for f in mind.api.lint() if f.severity != "info"] == []
    expected = {
        "tiered": ["knowledge/decisions/Keep WAL on.md", "logs/journals/2026-03-16.md"],
        "cards": ["Memories/memory_001.md", "Memories/memory_004.md"],
        "bank": ["memory/archive/2026_03_16_moved-the-queue.md", "memory/2026-03-16.md"],
    }
    assert all((mind.root / path).exists() for path in expected.get(layout, ["vault-kit.toml"]))


def test_a_year_of_daily_use(mind):
    chance = random.Random(8)
    names, used = [], "Quokka signs every release"

    def name():
        names.append(
            "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(5)).title()
        )
        return names[-1]

    mind.sync(Evidence(used, curated=True), Evidence("The Wombat shed is green", curated=True))
    for day in range(365):
        project = f"project{day // 15}"
        with writing(mind.vault, "day") as changes:
            lines = {
                "task": [f"Work on {name()}"],
                "context": [f"Looked through {name()}, " + "at length " * 30 + "?"],
            }
            WorkState(mind.vault, changes).update(
                lines | ({"decisions": [f"{name()} goes"]} if day % 4 == 0 else {}),
                project,
            )
            if day % 6 == 0:
                capture(mind.vault, changes, f"Met {name()} today")
            if day % 15 == 0:
                addition.add(mind.fresh, changes, NewMemory(f"{name()} hosts {name()}", project=project))
        if day < 60 and day % 9 == 0:
            assert mind.hit("who signs Quokka")
        if day % 56 == 55:
            mind.learn()
        if day % 28 == 27:
            mind.dream()
        router = mind.read("MEMORY.md")
        assert (
            estimate(router) + estimate(mind.read("SESSION-STATE.md")) <= 2400
            and len(router.splitlines()) <= 15
        )
        mind.wait(1)
    mind.dream()
    everything = mind.everything()
    assert [word for word in names if word not in everything] == []
    assert not mind.faults("broken-link", "memory")
    assert used in mind.live() and mind.memory("Wombat").status == "archived"
    assert len(mind.live()) < 130 and len(mind.brief().text.split("\n")) <= 100
