"""A small vault in use, with its home folder and git remote, that can be put back as it was."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.stress._commands import Command
from benchmarks.stress._forked import forked_vk
from benchmarks.stress._freshness import stale_answers
from benchmarks.stress._lab import SAMPLE_VAULT, Lab, Run, snapshot
from indexer.errors import VaultError
from vault_kit.changes.door import recover
from vault_kit.changes.undo_history import history, undo
from vault_kit.service.proposals import propose
from vault_kit.settings.device import save_settings
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.system.atomic_files import ABANDONED_SECONDS

_BIRD = "# {0}\n\n{0} is a database for sensors. {0} listens on port {1}. It keeps data for 30 days.\n"
_CRONTAB = """#!/bin/sh
cd "$HOME"
if [ "$1" = -l ]; then cat crontab; else cat > crontab.new && mv crontab.new crontab; fi
"""
# Stands in for a model: it confirms the conflict in Shed.md.
_JUDGE = r"""
import json, re, sys
first, second = ({"path": "Shed.md", "quote": f"The shed door code is {code}."} for code in (4411, 9012))
conflicts = [{"subject": "The door code", "first": first, "second": second}]
ids = re.findall(r'"id": "(\w+-\d+)"', sys.stdin.read())
print(json.dumps({"decisions": [{"candidate_id": id, "conflicts": conflicts} for id in ids]}))
"""
_BIRDS = ("Heron", "Ibis", "Egret", "Plover")
_FILES = {
    "home/crontab": "0 1 * * * backup\n",
    "home/.gitconfig": "[user]\nname = Stress\nemail = stress@example.org\n[gc]\nauto = 0\n",
    "home/.claude/settings.json": '{\n  "model": "opus"\n}\n',
    "home/.claude/CLAUDE.md": "Answer briefly.\n",
    "home/.claude/skills/weigh/SKILL.md": "---\nname: weigh\ndescription: Read the hive scale.\n---\n",
    "home/.codex/config.toml": '# mine\nmodel = "o3"\n',
    "plain/Hive.md": "See [[Queen]].\n",
    "plain/Queen.md": "She lays eggs in the hive.\n",
    "sources/Meeting.txt": "We decided to buy a second extractor.\n\nTODO: call the vet about foulbrood.\n",
    "sources/graph.graphml": "<!-- vk-generated: an earlier export -->\n",
    **{f"sources/{name}.md": _BIRD.format(name, 5430 + n) for n, name in enumerate(_BIRDS)},
}  # fmt: skip
_TALK = [
    "Remember that we decided to weigh the hives every Monday.",
    "Noted: the hives are weighed on Mondays.",
]
_VARYING = rb"\d\d[:-]?\d\d(?::\d\d)?(?:\.\d+)?Z?(?![\d-])|[0-9a-f]{8,}"


class EndState(NamedTuple):
    code: int
    files: dict[str, bytes]  # without times and hashes


class World:
    def __init__(self, lab: Lab, folder: Path) -> None:
        self.lab, self.folder, self.vault = lab, folder, folder / "vault"
        self._values = {"world": str(folder)}
        self._expected: dict[Command, list[EndState]] = {}
        write_files(folder, _FILES)
        write_files(lab.work, {"bin/crontab": _CRONTAB})
        (lab.work / "bin/crontab").chmod(0o755)
        os.environ.update(HOME=str(folder / "home"), PATH=f"{lab.work / 'bin'}:{os.environ['PATH']}")
        shutil.copytree(SAMPLE_VAULT, self.vault)
        self._use_it()
        self._start, self._folders = snapshot(folder, without=()), _folders(folder)
        self.before = self.files()
        self._last_change = int(history(self.vault, 1)[0].entry.id)

    def arguments(self, command: Command) -> list[str]:
        return ["--vault", str(self.folder / command.vault), *map(self.filled, shlex.split(command.line))]

    def filled(self, text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda name: self._values[name[1]], text)

    def vk(self, command: Command) -> Run:
        return forked_vk(self.arguments(command), self.filled(command.stdin))

    def files(self) -> dict[str, bytes]:
        return snapshot(self.folder, without=(".vault-kit", ".git", "remote.git"))

    def restore(self) -> None:
        """Files that are as they were stay untouched, and the index lives on from round to round."""
        now = snapshot(self.folder, without=())
        for path in now.keys() - self._start.keys():
            (self.folder / path).unlink()
        for path in sorted(_folders(self.folder) - self._folders, reverse=True):
            path.rmdir()
        for path in sorted(self._folders):
            path.mkdir(exist_ok=True)
        write_files(self.folder, {p: data for p, data in self._start.items() if now.get(p) != data})
        for cursors in self.lab.cache.glob("*/*.json"):
            cursors.unlink()
        time.sleep(0.04)  # or the next scan would not trust the files' times
        self.vk(Command("index"))

    def expected(self, command: Command) -> list[EndState]:
        """What an undisturbed run gives, and a second one after it. Finding that out restores the world."""
        if command not in self._expected:
            self.restore()
            runs = [(run := self.vk(command), self.outcome(command, run)) for _ in range(2)]
            first, outcome = runs[0]
            self.lab.check(first.code in (0, 1) and not first.crashed, f"{command.line}: {first.err}")
            self.lab.check(outcome != self._unchanged(command), f"{command.line} had nothing to write")
            self._expected[command] = [outcome for _, outcome in runs]
            self.restore()
        return self._expected[command]

    def verify(self, command: Command, event: str) -> None:
        """After the command was cut short: it can be run again, to the same end, and all of it undone."""
        once, twice = self._expected[command]

        def check(holds: object, fault: str) -> bool:
            return self.lab.check(holds, f"vk {command.line}, {event}: {fault}")

        if not command.journalled:
            now, old = _masked(self.files()), _masked(self.before)
            torn = [p for p in old if now.get(p) not in (old[p], once.files.get(p))]
            check(not torn, f"neither old nor new: {torn}")
            for staged in self.folder.rglob(".vk-*.tmp"):
                os.utime(staged, (0, time.time() - ABANDONED_SECONDS))
        status = self.vk(Command("status", command.vault))
        check(status.code in (0, 1) and not status.crashed, f"vk status: {status.err}")
        again = self.vk(command)
        outcome = self.outcome(command, again)
        if check(again.code in (once.code, twice.code) and not again.crashed, f"the next run: {again.err}"):
            differing = min((_differing(outcome.files, e.files) for e in (once, twice)), key=len)
            check(not differing, f"the next run ended with other {differing}")
        check(not (stale := stale_answers(self.folder / command.vault)), f"stale: {stale}")
        if command.journalled:
            try:
                self.undo_all(command)
            except VaultError as error:
                check(False, str(error))
            check(not (left := _differing(self.files(), self.before)), f"undo left other {left}")

    def new_changes(self, command: Command) -> list[str]:
        """Their ids, newest first."""
        root = self.folder / command.vault
        last = self._last_change if root == self.vault else 0
        return [entry.id for entry, _ in history(root) if int(entry.id) > last]

    def undo_all(self, command: Command) -> None:
        recover(root := self.folder / command.vault)
        for id in self.new_changes(command):
            undo(root, id)

    def outcome(self, command: Command, run: Run) -> EndState:
        return EndState(run.code, _masked(self.files()) | self._repository(command))

    def _unchanged(self, command: Command) -> EndState:
        return EndState(0, _masked(self.before))

    def _repository(self, command: Command) -> dict[str, bytes]:
        if not command.line.startswith("git"):
            return {}
        asked = (
            "status --porcelain --branch",
            "fsck --no-dangling",
            "-C ../remote.git ls-tree -r --name-only main",
        )
        return {f"git {line}": self._git(line, check=False) for line in asked}

    def _git(self, line: str, check: bool = True) -> bytes:
        done = subprocess.run(["git", *shlex.split(line)], cwd=self.vault, capture_output=True, check=check)
        return done.stdout + done.stderr

    def _must(self, line: str) -> Run:
        run = self.vk(Command(line))
        if run.crashed or run.code == 2:
            raise RuntimeError(f"vk {line}: {run.err}")
        return run

    def _use_it(self) -> None:
        self._must("init --yes --role publisher")
        save_settings({"reviewer": {"use": "rules", "command": [sys.executable, "-IS", "-c", _JUDGE]}})
        self._must("wiki ingest {world}/sources/Heron.md {world}/sources/Ibis.md")
        self._share_it()
        self._must("wiki ingest {world}/sources/Egret.md --reviewer agent")
        self._values["pack"] = self._must("review list --json").json()["packs"][0]["id"]
        self._must("memory add 'The staging database listens on port 5433'")
        self._must("memory add 'Postgres needs pgbouncer in front of it' --type semantic")
        self._must("capture 'We decided to use uv for builds because it is faster'")
        self._must("memory state --task 'Paint the shed' --decision 'Buy the paint in town'")
        self._values["change"] = self._must("move Smoker Tools/Puffer --allow '**' --json").json()["id"]
        turns = [
            {"type": role, "sessionId": "s1", "uuid": f"u{n}", "parentUuid": f"u{n - 1}" if n else None}
            | {"timestamp": time.strftime("%Y-%m-%dT00:00:00Z"), "cwd": "/code/heron"}
            | {"message": {"role": role, "content": [{"type": "text", "text": text}]}}
            for n, (role, text) in enumerate(zip(("user", "assistant"), _TALK, strict=True))
        ]
        later = {
            "home/.claude/projects/p/s1.jsonl": "".join(f"{json.dumps(turn)}\n" for turn in turns),
            "vault/wiki/raw/documents/Stork.md": _BIRD.format("Stork", 7000),
            "vault/wiki/concepts/Nectar.md": "# Nectar\n\nWhat bees collect.\n",
            f"vault/Daily/{time.strftime('%Y-%m-%d')}.md": _FILES["sources/Meeting.txt"],
            "vault/Shed.md": "The shed door code is 4411.\n\nThe shed door code is 9012.\n",
        }
        write_files(self.folder, later)
        with Snapshot(str(self.vault), confined=True) as served:
            request = {"note": "Queens#Marking", "text": "Blue is next."}
            self._values["proposal"] = propose(served, "section", request, "claude")["id"]
        self._values["finding"] = self._must("lint --select contradiction --json").json()["findings"][0]["id"]

    def _share_it(self) -> None:
        """The remote gets one commit that this clone lacks."""
        for line in ("init --template= -b main", "init --template= -b main --bare ../remote.git", "add ."):
            self._git(line)
        self._git("commit -m Start")
        write_files(self.vault, {"Club/News.md": "From another device.\n", "Club/Budget.md": "Spent.\n"})
        for line in (
            "add .",
            "commit -m Elsewhere",
            "remote add origin ../remote.git",
            "push -u origin main",
        ):
            self._git(line)
        for line in (
            "reset --hard HEAD~",
            "update-ref refs/remotes/origin/main HEAD",
            "reflog expire --all --expire=now",
        ):
            self._git(line)
        for line in ("gc --prune=now", "-C ../remote.git gc"):
            self._git(line)


def write_files(root: Path, files: dict[str, str] | dict[str, bytes]) -> None:
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).unlink(missing_ok=True)  # git's files are read-only
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def _folders(root: Path) -> set[Path]:
    return {Path(folder) for folder, _, _ in os.walk(root)}


def _masked(files: dict[str, bytes]) -> dict[str, bytes]:
    """Files whose names differ only by a date, as daily notes do, are joined."""
    masked: dict[str, list[bytes]] = {}
    for path, data in files.items():
        masked.setdefault(re.sub(_VARYING, b"#", path.encode()).decode(), []).append(
            re.sub(_VARYING, b"#", data)
        )
    return {path: b"".join(sorted(contents)) for path, contents in masked.items()}


def _differing(one: dict[str, bytes], other: dict[str, bytes]) -> list[str]:
    return sorted({path for path, _ in one.items() ^ other.items()})
