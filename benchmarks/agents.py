"""Hooks, as whole processes, and the start and the searches of `vk mcp`, on the hub vault.

DATA is the folder that holds vaults/hub.tar.gz. The hub is given the default layout and 300 memories.
"""

import argparse
import json
import os
import random
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

import anyio
import psutil
from mcp import Client, StdioServerParameters
from speed import QUERIES

from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.records.addition import add
from vault_kit.memory.records.model import NewMemory
from vault_kit.service.turns import turn, written
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.system.installation import vk_arguments

MEMORIES = 300
LINKS = 201  # more symbolic links than are watched, which makes Linux scan as other systems do


def prepare(root: Path) -> Snapshot:
    (root / "vault-kit.toml").write_text('layout = "default"\n')
    vault = Snapshot(root, workers=True)
    vault.refresh()
    summaries = sorted({info.summary for info in vault.catalog.infos().values() if len(info.summary) > 40})
    with turn(vault, "memory add") as changes:
        for n, text in enumerate(random.Random(1).sample(summaries, MEMORIES)):
            add(vault, changes, NewMemory(text, kind="learning" if n % 2 else "", project=f"project{n % 7}"))
        written(vault, changes)
    vault.refresh()
    return vault


def note_state(vault: Snapshot) -> None:
    with turn(vault, "memory state") as changes:
        WorkState(vault, changes).update({"task": [f"Task {time.time()}"]}, "project1")
        written(vault, changes)


def remember(vault: Snapshot) -> None:
    with turn(vault, "memory add") as changes:
        add(
            vault,
            changes,
            NewMemory(f"Build {os.urandom(8).hex()} uses {os.urandom(8).hex()}", topic="infra"),
        )
        written(vault, changes)


def settle(vault: Snapshot) -> None:
    """Wait for what a hook has left running, so that it does not slow the next."""
    while any(str(vault.root) in (p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"])):
        time.sleep(0.05)
    time.sleep(0.05)
    vault.refresh()


def hooks(vault: Snapshot, rounds: int) -> None:
    edit = {"tool_name": "Bash", "tool_input": {"command": f"sed -i s/a/b/ '{vault.root}/README.md'"}}
    trials: list[tuple[str, str, dict[str, object], Callable[[Snapshot], None] | None]] = [
        ("start", "", {}, None),
        ("start", "after a new memory", {}, remember),
        ("start", "after compaction", {"source": "compact"}, None),
        ("prompt", "", {"prompt": "fix the build"}, None),
        ("prompt", "with a trigger word", {"prompt": "remember the plugin that syncs tasks?"}, None),
        ("before-tool", "", edit, None),
        ("subagent", "", {}, None),
        ("stop", "", {}, None),
        ("stop", "with a line to flush", {}, note_state),
        ("end", "", {}, None),
    ]
    print(f"{'hook, median of ' + str(rounds):40}{'wall':>8}{'CPU':>11}")
    for event, case, payload, before in trials:
        command = [*vk_arguments(), "hook", event, "--agent", "claude", "--vault", str(vault.root)]
        stdin = json.dumps({"cwd": "/code/project1", "session_id": "s", **payload}).encode()
        walls, cpus = [], []
        for _ in range(rounds):
            settle(vault)
            if before:
                before(vault)
                time.sleep(0.05)
            started, spent = time.perf_counter(), sum(os.times()[2:4])
            done = subprocess.run(command, input=stdin, capture_output=True)
            walls.append(time.perf_counter() - started)
            cpus.append(sum(os.times()[2:4]) - spent)
            if done.stderr:
                raise SystemExit(done.stderr.decode())
        print(
            f"  {event + ' ' + case:38}{median(walls) * 1e3:5.0f} ms{median(cpus) * 1e3:8.0f} ms", flush=True
        )
    settle(vault)


async def searches(root: Path, title: str, rounds: int) -> None:
    program, *words = [*vk_arguments(), "mcp", "--vault", str(root)]
    async with Client(StdioServerParameters(command=program, args=words, env=dict(os.environ))) as client:

        async def timed(query: str) -> tuple[float, int]:
            started = time.perf_counter()
            result = await client.call_tool("search", {"query": query})
            return (time.perf_counter() - started) * 1e3, json.loads(result.content[0].text)["total"]

        await timed(QUERIES[0])
        warm = [(await timed(query))[0] for query in QUERIES * rounds]
        edited = []
        for _ in range(rounds):
            (root / "Fresh.md").write_text(word := f"w{os.urandom(8).hex()}")
            milliseconds, total = await timed(f'"{word}"')
            if total != 1:
                raise SystemExit("a search missed the edit before it")
            edited.append(milliseconds)
    print(
        f"MCP search, {title}: median of {len(warm)} {median(warm):.1f} ms, "
        f"95th percentile {quantiles(warm, n=20)[-1]:.1f} ms; straight after an edit {median(edited):.0f} ms"
    )


def opening(root: Path, rounds: int) -> None:
    """From the start of `vk mcp`, with no cache, to each of the first answers."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "b", "version": "1"}}
    command, pipe = [*vk_arguments(), "mcp", "--vault", str(root)], subprocess.PIPE
    times: dict[str, list[tuple[float, float]]] = {"initialize": [], "tools/list": []}
    for _ in range(rounds):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
            started = time.perf_counter()
            server = psutil.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | {"VK_CACHE_DIR": cache})
            for number, method in enumerate(times):
                messages = [{"id": number, "method": method, "params": {} if number else hello}]
                for message in [{"method": "notifications/initialized"}] * number + messages:
                    server.stdin.write(f"{json.dumps({'jsonrpc': '2.0', **message})}\n".encode())
                server.stdin.flush()
                if "result" not in json.loads(server.stdout.readline()):
                    raise SystemExit(f"{method} failed")
                times[method].append((time.perf_counter() - started, sum(server.cpu_times()[:2])))
            server.kill()
            server.communicate()
    print(f"{'MCP with no cache, median of ' + str(rounds):40}{'wall':>8}{'CPU':>11}")
    for method, pairs in times.items():
        wall, cpu = map(median, zip(*pairs, strict=True))
        print(f"  {method:38}{wall * 1e3:5.0f} ms{cpu * 1e3:8.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        os.environ |= {"HOME": folder, "VK_CACHE_DIR": f"{work}/cache", "VK_CONFIG_DIR": f"{work}/config"}
        with tarfile.open(options.data / "vaults" / "hub.tar.gz") as archive:
            archive.extractall(work / "data", filter="data")
        [root] = (work / "data").iterdir()
        opening(root, options.rounds)
        with prepare(root) as vault:
            hooks(vault, options.rounds)
        anyio.run(searches, root, "as it runs here", options.rounds)
        for number in range(LINKS):
            (root / f"link{number}").symlink_to(root / "vault-kit.toml")
        anyio.run(searches, root, "scanning at each call", options.rounds)


if __name__ == "__main__":
    main()
