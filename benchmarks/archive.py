"""Time `vk agents scan` on generated logs: the first scan, a repeat, and a scan after one log has grown.

    python benchmarks/archive.py [--megabytes 1000] [--files 500] [--talk 0.05]

The logs are Claude Code's and Codex's, half each. `--talk` is the share of their bytes that the user and the
assistant said; the rest is tool output and the records' own fields. Needs Linux or macOS.
"""

import argparse
import datetime
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

WORDS = """the a of to and in is it that we hive queen frame sensor scale build test parser cache index
`config.toml` [draft] #todo src/main.py /home/ann/work def return value error line 42 should because"""
OUTPUT_CHARS = 4000  # the mean of a tool's result
CALLS = 5  # tool calls in an exchange


class Writer:
    def __init__(self, talk: float) -> None:
        self._random = random.Random(1)
        words = self._random.choices(WORDS.split(), k=400_000)
        self._prose = "".join(word + (".\n" if n % 14 == 13 else " ") for n, word in enumerate(words))
        self._talk_chars = int(talk / (1 - talk) * CALLS * (OUTPUT_CHARS + 900) / 2)
        self._time = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)

    def write(self, path: Path, size: int, agent: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            if agent == "codex":
                header = {"id": path.stem, "cwd": "/home/ann/work"}
                file.write(json.dumps({"type": "session_meta", "payload": header}) + "\n")
            while size > 0:
                for record in self._claude() if agent == "claude" else self._codex():
                    self._time += datetime.timedelta(seconds=20)
                    size -= file.write(json.dumps({"timestamp": self._time.isoformat(), **record}) + "\n")

    def _text(self, mean: int) -> str:
        start = self._random.randrange(len(self._prose) // 2)
        return self._prose[start : start + 10 + int(self._random.expovariate(1 / mean))]

    def _claude(self) -> Iterator[dict[str, object]]:
        def line(role: str, **block: object) -> dict[str, object]:
            uuid = f"{self._random.getrandbits(128):032x}"
            message = {"role": role, "content": [block], "usage": {"note": "x" * 200}}
            return {"type": role, "uuid": uuid, "cwd": "/home/ann/work", "message": message}

        yield line("user", type="text", text=self._text(self._talk_chars))
        for _ in range(CALLS):
            yield line("assistant", type="tool_use", name="Bash", input={"command": self._text(100)})
            yield line("user", type="tool_result", content=self._text(OUTPUT_CHARS))
        yield line("assistant", type="text", text=self._text(self._talk_chars))

    def _codex(self) -> Iterator[dict[str, object]]:
        def item(**payload: object) -> dict[str, object]:
            return {"type": "response_item", "payload": payload}

        yield item(type="message", role="user", content=[{"text": self._text(self._talk_chars)}])
        for _ in range(CALLS):
            yield item(type="function_call", name="shell", arguments=json.dumps({"cmd": self._text(100)}))
            yield item(type="function_call_output", output=self._text(OUTPUT_CHARS))
            yield {"type": "event_msg", "payload": {"type": "token_count", "info": "x" * 450}}
        yield item(type="message", role="assistant", content=[{"text": self._text(self._talk_chars)}])


def measure(label: str, home: Path) -> None:
    """The scan sees nothing of the user's own home folder or settings."""
    kept = {key: os.environ[key] for key in ("PATH", "PYTHONPYCACHEPREFIX") if key in os.environ}
    env = {**kept, "HOME": str(home), "PYTHONPATH": str(Path(__file__).resolve().parent.parent)}
    command = [sys.executable, "-m", "vault_kit", "--vault", str(home / "vault"), "agents", "scan", "--quiet"]
    start = time.perf_counter()
    process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"the {label} failed")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{label:<22}{wall:7.2f} s wall{usage.ru_utime + usage.ru_stime:7.2f} s CPU{peak:6.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--talk", type=float, default=0.05)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home, writer = Path(folder), Writer(options.talk)
        (home / "vault").mkdir()
        (home / "vault" / "vault-kit.toml").write_text('layout = "default"\n')
        for number in range(options.files):
            agent, place = (("claude", ".claude/projects/work"), ("codex", ".codex/sessions"))[number % 2]
            writer.write(home / place / f"{number}.jsonl", options.megabytes * 10**6 // options.files, agent)
        measure("first scan", home)
        measure("repeat", home)
        writer.write(home / ".claude/projects/code/0.jsonl", 1, "claude")
        measure("after one log grew", home)
        size = sum(path.stat().st_size for path in (home / "vault/Sources").rglob("*.*"))
        print(f"{options.megabytes:,} MB of logs became {size / 1e6:,.0f} MB in the vault")


if __name__ == "__main__":
    main()
