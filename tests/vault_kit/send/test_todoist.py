import random
import shutil
from datetime import date
from functools import partial
from unittest import mock

import pytest

from indexer.errors import VaultError
from indexer.messages import Observer
from tests.support import snapshot, vk_in_process, vk_json
from vault_kit.changes.door import apply_to
from vault_kit.changes.undo_history import undo
from vault_kit.send.todoist import additions
from vault_kit.send.todoist.tasks import task_from_text, tasks_from_actions, tasks_from_note
from vault_kit.send.todoist.updates import SentTask, TaskChange
from vault_kit.snapshot.snapshot import Snapshot

TODAY = date(2026, 5, 1)
NOTE = """\
- [ ] Order **frames** for [[Hive|the hive]] ⏫ 📅 2026-05-04 ^frames
- [x] Done already
- [-] Cancelled
  - [ ] Call Ann [due:: 2026-05-06] [priority:: highest]
- [ ] Feed 🔁 every week 📅 2026-05-01

```
- [ ] In code
```
"""


@pytest.fixture
def vault(make_vault):
    config = 'layout = "default"\n[todoist]\nproject = "bees"\nlabels = ["vault"]'
    return Snapshot(make_vault({"vault-kit.toml": config, "To do (May).md": NOTE}), today="2026-05-01")


@pytest.fixture
def send(vault, todoist):
    write = partial(apply_to, vault)

    def send(what, write=write, sleep=todoist.sleep, **options):
        vault.refresh()
        tasks = tasks_from_note(vault, what) if isinstance(what, str) else what
        return [result.status for result in additions.add_tasks(vault, tasks, write, sleep=sleep, **options)]

    return send


def test_a_notes_open_tasks_arrive_with_date_priority_project_and_link(send, todoist):
    assert send("To do (May)") == ["added"] * 3
    assert [(t["content"], t["due"]["date"], t["priority"]) for t in todoist.tasks.values()] == [
        ("Order frames for the hive", "2026-05-04", 3),
        ("Call Ann", "2026-05-06", 4),
        ("Feed", "2026-05-01", 1),
    ]
    task = todoist.tasks["6X1"]
    assert (task["project_id"], task["labels"]) == ("p7", ["vault"])
    assert "[To do (May)](obsidian://open?vault=vault&file=To%20do%20%28May%29.md)" in task["description"]


def test_nothing_is_sent_twice(send, vault, todoist):
    send("To do (May)")
    todoist.tasks.clear()
    undo(vault.root)
    assert send("To do (May)") == ["already sent"] * 3  # the outbox outlives an undo, and restores the ledger
    shutil.rmtree(vault.root / ".vault-kit")
    (vault.root / "To do (May).md").unlink()
    changed = NOTE.replace("Order", "Buy").replace("05-06", "05-07").replace("05-01", "05-08")
    (vault.root / "June.md").write_text(changed, encoding="utf-8")
    assert send("June") == ["already sent", "already sent", "added"]
    assert send("June", again=True) == ["added"] * 3


def test_a_retros_actions_link_to_their_source(send, vault, todoist):
    actions = vault.root / vault.config.paths.actions
    actions.parent.mkdir(parents=True, exist_ok=True)
    actions.write_text("- [ ] Pay ([[To do (May)]]) 🔺 📅 2026-05-04 ^a1\n- [x] Old ^a2\n", encoding="utf-8")
    vault.refresh()
    assert send(tasks_from_actions(vault)) == ["added"]
    assert send(vault.config.paths.actions) == ["already sent"]
    task = todoist.tasks["6X1"]
    assert (task["content"], task["priority"]) == ("Pay", 4) and "file=To%20do" in task["description"]


def test_faults_lose_and_double_no_task(send, todoist):
    chance, faults = random.Random(3), [429, 500, 503, "drop", "late 5xx"]
    todoist.fault = lambda request: chance.choice(faults) if chance.random() < 0.2 else None
    assert send([task_from_text(f"Task {n}", "", TODAY) for n in range(30)]) == ["added"] * 30
    assert [task["content"] for task in todoist.tasks.values()] == [f"Task {n}" for n in range(30)]
    assert set(todoist.faults) == set(faults)


@pytest.mark.parametrize("completed", [False, True])
def test_a_crash_after_a_lost_reply_makes_no_duplicate(send, todoist, completed):
    def dying(seconds):
        if todoist.tasks:
            raise KeyboardInterrupt

    todoist.fail_once("POST", "/tasks", "drop")
    with pytest.raises(KeyboardInterrupt):
        send([task_from_text("Feed", "", TODAY)], sleep=dying)
    if completed:
        todoist.close(todoist.tasks["6X1"])
    assert send([task_from_text("Feed", "", TODAY)]) == ["already sent"] and len(todoist.tasks) == 1


def test_long_text_is_kept_and_bad_input_sends_nothing(send, todoist):
    for text, due, project, message in [
        ("x" * 20_000, "", "", "can hold"),
        ("x", "2026-02-30", "", "not a date"),
        ("x", "", "Beez", "did you mean 'Bees'"),
    ]:
        with pytest.raises(VaultError, match=message):
            send([task_from_text(text, due, TODAY)._replace(due=due)], project=project)
    assert todoist.writes() == []
    send([task_from_text("🐝" * 300, "", TODAY)])
    assert todoist.tasks["6X1"]["description"].startswith("🐝" * 300)


def test_an_update_shows_the_difference_first_and_skips_none(todoist):
    todoist.add({"content": "Feed", "due_date": "2026-05-01"})
    shown = []

    def update(**options):
        link = "https://app.todoist.com/app/task/feed-6X1"
        task = SentTask(link, Observer(), sleep=todoist.sleep, **options)
        return task.update(
            TaskChange("Feed", "2026-05-02", 1, "Bees"), lambda x: shown.append((x, todoist.writes()))
        )

    lines = ["due: 2026-05-01 -> 2026-05-02", "priority: p4 -> p1", "project: Inbox -> Bees"]
    assert update(dry_run=True).requests[1]["body"] == {"project_id": "p7"}
    assert shown == [(line, []) for line in lines] and todoist.writes() == []
    shown.clear()
    assert (update().status, update().status) == ("updated", "unchanged")
    assert shown == [(line, []) for line in lines] and len(todoist.writes()) == 2


def test_a_dry_update_needs_no_token(vault, todoist, monkeypatch):
    monkeypatch.delenv("TODOIST_API_TOKEN")
    said = vk_in_process(vault.root, "send", "todoist", "--update", "6X1", "--priority", "p1", "--dry-run")
    assert '"priority": 4' in said.stdout and "With a token" in said.stderr and todoist.requests == []


def test_the_same_words_for_another_day_are_another_task(send, vault, todoist):
    rent = "- [{}] Pay rent 📅 2026-05-01\n- [/] Pay rent 📅 2026-06-01\n"
    (vault.root / "Rent.md").write_text(rent.format(" "), encoding="utf-8")
    assert send("Rent") == ["added", "added"]
    (vault.root / "Rent.md").write_text(rent.format("x") + "- [ ] Pay rent 📅 2026-07-01\n", encoding="utf-8")
    assert send("Rent") == ["already sent", "added"]
    days = [TODAY, TODAY, TODAY.replace(day=8)]
    assert [send([task_from_text("Feed", "tomorrow", day)])[0] for day in days] == [
        "added",
        "already sent",
        "added",
    ]
    assert [send([task_from_text("Weigh", "every friday", day)])[0] for day in days[1:]] == [
        "added",
        "already sent",
    ]


def test_a_long_wait_is_announced(send, vault, todoist):
    said = []
    vault.observer = mock.Mock(Observer, waiting=said.append, track=Observer().track)
    todoist.fail_once("POST", "/tasks", 429)
    assert send([task_from_text("Feed", "", TODAY)]) == ["added"] and said == ["Trying Todoist again in 75 s"]


def test_a_lost_reply_does_not_skip_a_date_of_a_recurring_task(todoist):
    task = todoist.add({"content": "Feed", "due_string": "every friday"})
    todoist.fail_once("POST", "/close", "drop")
    SentTask("6X1", Observer(), sleep=todoist.sleep).complete(confirm=print)
    assert task["due"]["date"] == "2026-05-15"


def test_the_command_adds_freely_but_ends_nothing_without_a_yes(vault, todoist):
    root, add = vault.root, ("send", "todoist", "Order frames", "--priority", "p1", "--due", "2026-05-04")
    files = snapshot(root)
    (shown,) = vk_json(root, *add, "--dry-run", env={"TODOIST_API_TOKEN": ""})["tasks"][0]["requests"]
    assert todoist.requests == [] and snapshot(root) == files
    assert "added Order frames (6X1)" in vk_in_process(root, *add).stdout
    assert [request.body for request in todoist.writes()] == [shown["body"] | {"project_id": "p7"}]
    assert todoist.tasks["6X1"]["priority"] == 4
    for verb in ("--complete", "--delete"):
        assert "--yes" in vk_in_process(root, "send", "todoist", verb, "6X1", stdin="y\n", expect=2).stderr
    assert len(todoist.writes()) == 1
    vk_in_process(root, "send", "todoist", "--delete", "6X1", "--yes")
    assert todoist.tasks == {}


@pytest.mark.parametrize("verb", ["add", "update", "complete", "delete"])
def test_a_dry_run_reports_nothing_as_done(vault, monkeypatch, verb):
    given = {"add": ["Feed"], "update": ["--update", "6X1", "Feed"]}.get(verb, [f"--{verb}", "6X1"])
    for name in ("TODOIST_API_TOKEN", "TODOIST_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    said = vk_in_process(vault.root, "send", "todoist", *given, "--dry-run").stdout
    assert said.startswith(f"would {verb} ") and said.endswith(f"Dry run, nothing sent: 1 to {verb}.\n")


def test_a_vault_without_a_layout_sends_each_task_once_too(make_vault, todoist):
    root = make_vault({"a.md": "- [ ] Feed"}, "plain")
    said = [vk_in_process(root, "send", "todoist", "--note", "a").stdout for _ in range(2)]
    assert said[0].startswith("added") and said[1].startswith("already sent") and len(todoist.tasks) == 1
