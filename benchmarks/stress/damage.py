"""Delete or corrupt each file of the cache: between runs, in the middle of one, and under a server."""

import json
import re
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from benchmarks.stress._forked import forked_vk
from benchmarks.stress._freshness import stale_answers
from benchmarks.stress._lab import Lab, Run, snapshot
from benchmarks.stress._strace import interrupted, points_of, require_strace
from vault_kit.system.installation import vk_arguments

HARMS = ("deleted", "emptied", "cut in half", "overwritten in part")
WHOLE = "the whole cache"
Search = Callable[[str], list[str]]


class Vandal:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.root = lab, lab.vault()
        self._edits = 0

    def kinds(self) -> dict[str, list[Path]]:
        """The cache's files by what they hold, such as `notes/.idx`."""
        kinds: dict[str, list[Path]] = defaultdict(list, {WHOLE: [self.lab.cache]})
        for file in sorted(path for path in self.lab.cache.rglob("*") if not path.is_symlink()):
            if file.is_file() and file.suffix != ".lock":
                index = f"{file.parent.name}/" if file.parent.name in ("notes", "passages") else ""
                kinds[index + re.sub(r"^[0-9a-f]{32}(\.\d+)?|^\.tmp.*", "", file.name)].append(file)
        return kinds

    def harm(self, kind: str = "", how: str = "") -> str:
        kinds, chance = self.kinds(), self.lab.random
        stores = [k for k in kinds if "/" not in k]  # or Tantivy's many files would take nearly all the harm
        kind = kind or chance.choice(chance.choice([stores, list(kinds)]))
        how = "deleted" if kind == WHOLE else how or chance.choice(HARMS)
        with suppress(FileNotFoundError, IndexError):  # a running update may have removed it
            file = chance.choice(kinds[kind])
            size = file.stat().st_size
            if kind == WHOLE:
                shutil.rmtree(file, ignore_errors=True)
            elif how == "deleted":
                file.unlink()
            else:
                with file.open("r+b") as stream:
                    if how == "overwritten in part":
                        stream.seek(chance.randint(0, size))
                        stream.write(chance.randbytes(max(size // 10, 8)))
                    else:
                        stream.truncate(size // 2 if how == "cut in half" else 0)
        return f"{kind} {how}"

    def edit(self) -> str:
        """Returns a word that only Home.md has, and has only now."""
        self._edits += 1
        word = "zq" + "".join(chr(ord("a") + int(digit)) * 3 for digit in f"{self._edits:04}")
        (self.root / "Home.md").write_text(f"The hive of {word}. See [[Queens]].\n")
        time.sleep(0.04)
        return word

    def vk(self, *arguments: str) -> Run:
        return forked_vk(["--vault", self.root, *arguments])

    def verify(self, event: str) -> None:
        before = snapshot(self.root)
        run = self.vk("lint")
        if self.lab.check(run.code in (0, 1) and not run.crashed, f"{event}: the next run: {run.err}"):
            stale = stale_answers(self.root, lint=True)
            if not self.lab.check(not stale and snapshot(self.root) == before, f"{event}: stale {stale}"):
                shutil.rmtree(self.lab.cache)

    def between_runs(self) -> None:
        self.vk("lint")
        self.edit()
        self.vk("lint")
        cases = [(kind, how) for kind in self.kinds() for how in (HARMS[:1] if kind == WHOLE else HARMS)]
        chosen = self.lab.random.sample(cases, min(self.lab.rounds(len(cases)), len(cases)))
        for kind, how in chosen:
            self.edit()
            self.vk("lint")
            self.verify(self.harm(kind, how))
        print(f"between runs: {len(chosen)} harms to {len({kind for kind, _ in chosen})} kinds of file")

    def during_runs(self) -> None:
        ends = Counter[str]()
        for arguments, is_cold in (
            (["search", "hive"], True),
            (["search", "hive"], False),
            (["lint"], False),
        ):
            line = [*vk_arguments(), "--vault", str(self.root), *arguments, "--json"]
            self._prepare(is_cold)
            points = [point for point in points_of(line)[1] if str(self.lab.cache) in point.line]
            for _ in range(self.lab.rounds(30)):
                self._prepare(is_cold)
                point, harms = self.lab.random.choice(points), []
                run, _ = interrupted(line, "", point, lambda _, harms=harms: harms.append(self.harm()))
                if harms:
                    event = f"vk {arguments[0]}, {harms[0]} after {point.line.strip()}"
                    ends[self._end_of(run, arguments, event)] += 1
                    self.verify(event)
        print(f"during a run: {ends.total()} harms; " + ", ".join(f"{n} {end}" for end, n in ends.items()))

    def _prepare(self, is_cold: bool) -> None:
        self.vk("lint")
        self.edit()
        if is_cold:
            shutil.rmtree(self.lab.cache)

    def _end_of(self, run: Run, arguments: list[str], event: str) -> str:
        if run.code == 2 and "cache" in run.err and not run.crashed:
            return "said to run it again"
        if run.code == -7:
            return "died of SIGBUS, as a file that they had mapped was cut"
        if run.code == -6 and "Rayon: detected unexpected panic" in run.err:
            return "were aborted by Tantivy, whose own thread read a damaged file"
        if self.lab.check(run.code in (0, 1) and not run.crashed, f"{event}: exit {run.code}, {run.err}"):
            given, right = (_without_scores(r.json()) for r in (run, self.vk(*arguments, "--json")))
            self.lab.check(given == right, f"{event}: a wrong answer")
        return "answered rightly"

    def under_server(self, name: str, search: Search) -> None:
        for _ in range(rounds := self.lab.rounds(30)):
            right, event = sorted(search("swarm")), self.harm()
            self.lab.check(right and sorted(search("swarm")) == right, f"{name}, {event}: a wrong answer")
            word, deadline = self.edit(), time.monotonic() + 60
            while (found := search(word)) != ["Home.md"] and time.monotonic() < deadline:
                time.sleep(0.2)  # the web server follows edits with a watcher
            self.lab.check(found == ["Home.md"], f"{name}, {event}: stale, {found}")
        print(f"under {name}: {rounds} harms, each followed by a search, an edit and a search")

    @contextmanager
    def _started(self, *arguments: str) -> Iterator["subprocess.Popen[str]"]:
        line = [*vk_arguments(), "--vault", self.root, *arguments]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*line, "--quiet"], **pipes) as server:
            try:
                yield server
            finally:
                server.kill()

    @contextmanager
    def web(self) -> Iterator[Search]:
        with self._started("serve", "--port", "0") as server:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line))
            )

            def search(words: str) -> list[str]:
                query = {"q": words, "limit": 50}
                reply = httpx.get(f"{address}/api/search", params=query, timeout=120, trust_env=False)
                return [hit["path"] for hit in reply.json()["results"]] if reply.is_success else [reply.text]

            yield search

    @contextmanager
    def mcp(self) -> Iterator[Search]:
        with self._started("mcp") as server:

            def call(method: str, **params: object) -> dict:
                request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
                print(json.dumps(request), file=server.stdin, flush=True)
                return json.loads(server.stdout.readline())["result"]

            def search(words: str) -> list[str]:
                reply = call("tools/call", name="search", arguments={"query": words, "limit": 50})
                text = reply["content"][0]["text"]
                return (
                    [text] if reply.get("isError") else [hit["path"] for hit in json.loads(text)["results"]]
                )

            client = {"name": "stress", "version": "1"}
            call("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin, flush=True)
            yield search


def _without_scores(answer: dict) -> object:
    return answer["total"] if "results" in answer else answer


def run(lab: Lab) -> None:
    vandal = Vandal(lab)
    vandal.between_runs()
    for name, server in (("vk mcp", vandal.mcp), ("vk serve", vandal.web)):
        with server() as search:
            vandal.under_server(name, search)
    require_strace()
    vandal.during_runs()
