"""One run with a date in the future must not outlast its day."""

import json

from tests.vault_kit.memory.conftest import START
from vault_kit.changes.ledger import Ledger
from vault_kit.memory.records.retention import Hits
from vault_kit.memory.upkeep import reminders
from vault_kit.settings.device import device_id


def test_retro_goes_on_after_a_checkpoint_in_the_future(mind):
    checkpoint = f"Machine/State/retro/{device_id()}.json"
    mind.write({checkpoint: '{"v": 1, "last_processed": "2099-06-01T23:59:59Z"}'})
    mind.write({f"Daily/{START}.md": "## Braindump\nI need to call the plumber.\n"})
    mind.retro()
    assert "plumber" in mind.read("Machine/Actions.md") and str(START) in mind.read(checkpoint)


def test_a_later_day_is_no_last_run_and_no_use(mind):
    mind.add("Heron listens on port 5433")
    mind.sync()
    mind.wait(20_000)
    mind.sync()
    (used,) = mind.hit("Heron port")
    mind.today = START
    assert reminders.last_runs(mind.vault) == {"sync": START}
    assert Hits(mind.vault).uses(used) == []


def test_a_record_from_a_wrong_clock_gives_way_to_later_ones(mind):
    ledger = Ledger(mind.root, mind.vault.config, "verdicts")
    lines = [json.dumps({"at": f"{year}-01-01", "n": n}) + "\n" for n, year in enumerate([2099, 2025, 2026])]
    mind.write({ledger.path: "".join(lines[:2]), f"{ledger.folder}/other.jsonl": lines[2]})
    assert [record["n"] for record in ledger.read()] == [0, 1, 2]
