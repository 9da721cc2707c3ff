"""Comments and code are not what a person says, wherever memory comes upon them."""

import pytest

from tests.support import json_in_process, vk_in_process, write_files

UNSAID = "%%\nWe need to sell the zebra.\n%%\n\n```\nTODO: sell the zebra\n```\n\n<!-- Sell the zebra. -->\n"


@pytest.fixture
def root(make_vault):
    return make_vault({"vault-kit.toml": 'layout = "default"\n'})


def test_recall_gives_none_from_a_journal(root):
    write_files(root, {"memory/2026-01-05 journal.md": f"{UNSAID}\n- Fed the zebra. %% It bit me. %%\n"})
    found = json_in_process(root, "memory", "recall", "zebra")
    assert "Fed the zebra." in str(found) and "sell" not in str(found).lower() and "bit me" not in str(found)


def test_learn_leaves_them_in_the_seed(root):
    write_files(
        root, {"memory/SEED.md": f"# Seed\n\n## Where you left off\n\n<!-- top -->\nAt the gate.\n{UNSAID}"}
    )
    for summary in ("Mended the gate.", "Painted the gate."):
        vk_in_process(root, "memory", "learn", summary, "--next", "Oil it", "--reviewer", "rules")
    assert (root / "memory/SEED.md").read_text().endswith(f"Next: Oil it\n\n<!-- top -->\n{UNSAID}")
    (journal,) = root.glob("memory/* journal.md")
    assert "At the gate." in journal.read_text() and "zebra" not in journal.read_text()


def test_a_captured_file_makes_no_task_of_them(root, tmp_path):
    write_files(tmp_path, {"dump.md": f"I need to mend the gate.\n\n{UNSAID}"})
    vk_in_process(root, "capture", "--file", tmp_path / "dump.md", "--reviewer", "rules")
    tasks = (root / "Machine/Actions.md").read_text()
    assert "the gate" in tasks and "zebra" not in tasks
