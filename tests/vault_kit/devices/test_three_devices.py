"""Three devices share one bare repository, with real git, in interleaved rounds."""

import datetime
import json
import os
import random

from tests.support import snapshot, vk, write_files
from tests.vault_kit.agents.logs import codex_chat, codex_exchange, scanned
from tests.vault_kit.devices.clones import Device, bare_repository, git, sync
from tests.vault_kit.writing import reinforce, writing
from vault_kit.agents.sync_phases import with_agents
from vault_kit.changes.ledger import Ledger
from vault_kit.memory.captures.capture import capture
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.intake.sync import sync_phases
from vault_kit.memory.records.addition import add
from vault_kit.memory.records.model import NewMemory
from vault_kit.memory.records.store import Store
from vault_kit.memory.retrieval.recall import recall
from vault_kit.review.run import Run

ROUNDS = int(os.environ.get("VAULT_KIT_ROUNDS", 15))  # 50 is the long form
KEY = "sk-ant-" + "Z9y8" * 10
DECISION = "We decided to store the hive readings in DuckDB instead of flat files."


class Work:
    """What was done on any device, to be looked for on all of them."""

    def __init__(self):
        self.random = random.Random(9)
        self.chats = {}
        self.said, self.captured, self.added = [], [], []
        self.hits = 0

    def words(self):
        return " ".join("".join(self.random.choices("bcdfghklmnprstvz", k=7)).title() for _ in range(3))

    def scan(self, device, vault):
        self.said.append(self.words())
        records = self.chats.setdefault((device.name, len(self.said) // 6), [])
        records += codex_exchange(f"Look at {self.said[-1]} with {KEY}", "Seen.", f"{vault.today}T12:00:00Z")
        codex_chat(device.home, f"{device.name}-{len(self.said) // 6}", *records)
        scanned(vault, "codex")

    def capture(self, device, vault):
        self.captured.append(self.words())
        with writing(vault, "capture") as changeset:
            capture(vault, changeset, f"{self.captured[-1]} token={KEY}")

    def add(self, device, vault):
        self.added.append(self.words())
        vault.refresh()
        with writing(vault, "memory add") as changeset:
            add(vault, changeset, NewMemory(f"We chose {self.added[-1]}", kind="decision"))
            WorkState(vault, changeset).update({"task": [f"Sort out {self.words()}"]})

    def hit(self, device, vault):
        vault.refresh()
        with writing(vault, "memory recall") as changeset:
            found = recall(vault, self.random.choice(self.added or ["nothing"]), limit=1)
            self.hits += len(reinforce(vault, changeset, found))


def memory_sync(vault):
    run = Run(vault, "memory sync", "rules")
    run.phases(with_agents(sync_phases))
    run.finish()


def test_many_rounds_lose_nothing_and_a_decision_crosses_agents_and_devices(tmp_path, monkeypatch):
    bare = bare_repository(tmp_path, lambda seed: vk(seed, "init"))
    roles = {"desk": "publisher", "laptop": "contributor", "travel": "contributor"}
    desk, laptop, travel = devices = [Device(bare, *named, monkeypatch) for named in roles.items()]
    work, day = Work(), datetime.date(2026, 5, 2)
    for device in devices:
        write_files(device.root, {f"Human/{device.name} draft.md": "Not to be committed.\n"})
    for number in range(ROUNDS):
        day += datetime.timedelta((number + 1) % (ROUNDS // 5) == 0)
        for device in work.random.sample(devices, 3):
            with device.use(day) as vault:
                work.random.choice([work.scan, work.capture, work.add, work.hit])(device, vault)
                if work.random.random() < 0.15:
                    memory_sync(vault)
                if work.random.random() < 0.6:  # the rest of the time it is offline, or does not push
                    sync(vault, push=work.random.random() < 0.8)

    codex_chat(laptop.home, "last", *codex_exchange(DECISION, "Understood.", f"{day}T12:00:00Z"))
    with laptop.use(day) as vault:
        (source,) = (chat.paths[0] for chat in scanned(vault).conversations if chat.id == "last")
    for device in (laptop, travel, desk):
        device.use(day)
        vk(device.root, "memory", "sync", "--git", "--today", day, env={"GIT_PUSH_ENABLED": "true"})
    sync(laptop.use(day))
    with travel.use(day):
        vk(travel.root, "git", "sync")
        session = json.dumps({"session_id": "s", "cwd": "/code/hive", "source": "startup"})
        started = vk(
            travel.root, "hook", "start", "--agent", "claude", stdin=session, env={"VK_TODAY": str(day)}
        )

    assert {git(device.root, "rev-parse", "HEAD") for device in devices} == {git(bare, "rev-parse", "main")}
    assert min(len(work.said), len(work.captured), len(work.added), work.hits) > ROUNDS * 0.3
    for device in devices:
        left = {
            line[3:].strip('"') for line in git(device.root, "status", "--porcelain", "-uall").splitlines()
        }
        assert left <= {"SESSION-STATE.md", f"Human/{device.name} draft.md"}
        files = {path: data.decode() for path, data in snapshot(device.root).items() if ".git/" not in path}
        archived = "".join(
            text for path, text in files.items() if "/conversations/" in path and ".md" in path
        )
        assert all(archived.count(f"\nLook at {words} with REDACTED\n") == 1 for words in work.said)
        assert all(files["memory/pending.md"].count(words) == 1 for words in work.captured)
        with device.use(day) as vault:
            vault.refresh()
            memories = [memory for memory in Store(vault).live() if memory.form != "queued"]
            assert all(sum(words in memory.text for memory in memories) == 1 for words in work.added)
            assert len(Ledger(vault.root, vault.config, "hits").read()) == work.hits
    history = git(bare, "log", "--patch", "main")
    assert KEY not in history and "<<<<<<<" not in history and "Not to be committed" not in history
    assert (
        len(git(bare, "log", "--oneline", "main", "--", "SESSION-STATE.md", ".vault-kit").splitlines()) <= 1
    )

    with travel.use(day) as vault:
        context = json.loads(started.stdout)["hookSpecificOutput"]["additionalContext"]
        (line,) = (line for line in context.splitlines() if DECISION.rstrip(".") in line)
        assert source in [vault.find(f"[[{link.partition(']]')[0]}]]") for link in line.split("[[")[1:]]
