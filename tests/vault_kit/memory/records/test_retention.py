import datetime
import json

import pytest

from tests.support import snapshot
from vault_kit.changes.undo_history import undo
from vault_kit.memory.records import retention
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.retention import standing
from vault_kit.memory.wording.evidence import Evidence

DAY = datetime.date(2026, 1, 31)
HARVESTED = Evidence("Quokka sits behind a proxy", curated=True)


def memory(form, day=DAY, **properties):
    return Memory("id", form, "a.md", 1, "", "", "semantic", "active", day, day, properties)


@pytest.mark.parametrize(
    ("uses", "stage", "empty", "full"),
    [(0, 1, 10, 3), (1, 2, 15, 7), (2, 2, 15, 7), (3, 3, 30, 14), (5, 3, 30, 14)],
)
def test_stages_and_their_lifetimes(uses, stage, empty, full):
    found = [standing(memory("note", stage="S1", harvested=True), [DAY] * uses, DAY, fill) for fill in (0, 3)]
    assert [(s.stage, (s.expires - DAY).days) for s in found] == [(stage, empty), (stage, full)]


@pytest.mark.parametrize(
    ("day", "lifetime", "end"),
    [
        ("2026-01-31", "1m", "2026-02-28"),
        ("2027-11-30", "3m", "2028-02-29"),
        ("2026-08-31", "6m", "2027-02-28"),
    ],
)
def test_month_ends(day, lifetime, end):
    fact = memory("fact", datetime.date.fromisoformat(day), lifetime=lifetime)
    assert str(standing(fact, [], DAY, 0).expires) == end


def test_use_promotes_once_a_day_and_only_by_a_strong_keyword(mind):
    mind.sync(HARVESTED)
    assert mind.recall("proxy")[0].stage == "S1" and not mind.hit("remember the proxy")
    stages = []
    for _ in range(6):
        assert len(mind.hit("quokka")) == 1 and not mind.hit("quokka")
        stages.append(mind.recall("quokka")[0].stage)
        mind.wait(1)
    assert stages == ["S2", "S2", "S3", "S3", "S3", "S4"]
    mind.wait(1000)
    mind.dream()
    assert mind.memory("Quokka").stage == 4 and mind.live() == [HARVESTED.text]


def test_24_hours_are_hours_whatever_the_zone_or_the_device(mind):
    moments = {
        "tokyo": "2026-03-17T08:00:00+09:00",
        "lima": "2026-03-16T19:00:00-05:00",
        "oslo": "2026-03-17T23:00:00Z",
    }
    for device, at in moments.items():
        record = {"v": 1, "at": at, "memory": "m", "day": at[:10]}
        mind.write({f"Machine/State/hits/{device}.jsonl": json.dumps(record) + "\n"})
    assert [str(day) for day in retention.Hits(mind.vault).uses("m")] == ["2026-03-17", "2026-03-17"]


def test_what_expires_is_archived_found_and_restored_by_use(mind):
    mind.sync(HARVESTED)
    mind.add("The Wombat server is slow for now")
    mind.write({"Mine.md": f"[[{HARVESTED.text}]]"})
    mind.wait(10)
    assert len(mind.live()) == 2
    mind.wait(30)
    before = snapshot(mind.root)
    assert mind.counts(mind.dream())["expired"] == 2 and not mind.live()
    assert mind.memory("Quokka").path.startswith("memory/archive/") and not mind.faults("broken-link")
    undo(mind.root)
    assert snapshot(mind.root) == before
    mind.dream()
    assert len(mind.hit("quokka proxy") + mind.hit("wombat server")) == 2 and len(mind.live()) == 2
    assert mind.counts(mind.dream())["restored"] == 2
    assert {m.path.split("/")[1] for m in mind.store.all()} == {"semantic", "topics"}


def test_a_note_that_is_linked_by_path_is_archived_in_place(mind):
    mind.sync(HARVESTED)
    path = mind.memory("Quokka").path
    mind.write({"Mine.md": f"[[{path}]]"})
    mind.wait(30)
    mind.dream()
    assert (mind.memory("Quokka").path, mind.memory("Quokka").status) == (path, "archived")


def test_what_a_person_wrote_or_edited_never_expires(mind):
    mind.sync(HARVESTED)
    mind.add("The Wombat server is slow for now")
    note, topic = mind.memory("Quokka").path, "memory/topics/infra.md"
    mind.write({note: mind.read(note) + "Mine now.\n", topic: mind.read(topic).replace("slow", "very slow")})
    mind.write({"memory/episodic/Trip.md": "---\nstage: S1\ncreated: 2020-01-01\n---\nWent north.\n"})
    mind.wait(400)
    mind.dream()
    assert len(mind.live()) == 3


def test_a_memory_kept_alive_by_one_noisy_word_is_demoted(mind):
    things = ["caching", "billing", "imports", "fonts", "search", "backups", "logging", "themes", "exports"]
    mind.sync(Evidence("Acme ships on Mondays", curated=True))
    for _ in range(3):
        mind.hit("acme")
        mind.wait(1)
    mind.dream()
    assert mind.memory("Mondays").stage == 3
    for thing in things:
        mind.add(f"{thing} belongs to Acme", type="episodic")
    mind.hit("acme", limit=20)
    assert mind.counts(mind.dream())["demoted"] == 1
    assert mind.memory("Mondays").stage == 1


def test_old_episodes_are_summarised_once(mind):
    mind.today = datetime.date(2026, 12, 31)
    mind.add("Shipped the importer today")
    mind.wait(7)
    assert "summarised" not in mind.counts(mind.dream())
    mind.wait(1)
    mind.dream()
    for span in ("2026-W53", "2026-12"):
        assert "[[2026-12-31 Shipped the importer today]]" in mind.read(
            f"memory/summaries/{span} episodes.md"
        )
    assert not mind.live() and not mind.faults("broken-link") and not mind.dream().applied.changed


def test_a_dream_splits_topics_and_prunes_the_router(mind):
    facts = [f"- Host h{n} is up [2026-03-01:6m]" for n in range(120)]
    lines = [
        "- NEVER lose this",
        "- [Gone](memory/topics/gone.md) — dead",
        *(f"- Desk {n} is free" for n in range(20)),
    ]
    mind.write({"memory/topics/infra.md": "\n".join(facts), "MEMORY.md": "# Memory\n" + "\n".join(lines)})
    assert len(mind.faults("memory-over-budget")) == 2
    before = mind.live()
    mind.dream()
    assert mind.live() == before and "gone.md" in mind.read("memory/archive/Router archive.md")
    assert mind.faults("memory-over-budget", "broken-link", "rule-in-router") == [
        ("rule-in-router", "MEMORY.md", 2)
    ]


def test_a_damaged_record_of_uses_is_named(mind):
    mind.add("Quokka signs every release")
    assert mind.hit("quokka") and not mind.faults("damaged-hits")
    (ledger,) = mind.root.glob("Machine/State/hits/*.jsonl")
    ledger.write_text(ledger.read_text().replace("}\n", "},\n") + '{"v": 1, "at": "20')
    (finding,) = mind.api.lint(select=["damaged-hits"])
    assert finding.message.endswith(f"{ledger.name} has 1 line that cannot be read, from line 1")
