"""Coverage-guided fuzzing of structured input: libFuzzer mutates bytes, and `Dice` turns them into choices.

A fuzz trial defines `target(folder)`, which returns a function that builds one input from a `Dice` and
raises if the product gets it wrong. The quick tests call the same functions with seeded bytes.
"""

import importlib
import json
import os
import random
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from benchmarks.stress._lab import Lab

CPU_SECONDS = 600
_LONGEST = 200  # bytes of one input
T = TypeVar("T")


class Dice:
    """Choices read from bytes. When those run out, every choice is the first."""

    def __init__(self, data: bytes) -> None:
        self._bytes = iter(data)
        self.shown: list[object] = []  # what a report of a fault prints

    def below(self, count: int) -> int:
        number = next(self._bytes, 0)
        return (number if count <= 256 else number * 256 + next(self._bytes, 0)) % count

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def some(self, make: Callable[[], T], most: int) -> list[T]:
        return [make() for _ in range(self.below(most + 1))]

    def text(self, pieces: Sequence[str], most: int) -> str:
        return "".join(self.some(lambda: self.pick(pieces), most))

    def show(self, value: T) -> T:
        self.shown.append(value)
        return value


Check = Callable[[Dice], None]


def fuzz(lab: "Lab", module: str, folder: Path) -> None:
    """libFuzzer never returns, so it gets a process of its own."""
    from benchmarks.stress._lab import Skipped

    if not find_spec("atheris"):
        raise Skipped("needs atheris: pip install atheris")
    seconds = lab.rounds(CPU_SECONDS)
    command = [sys.executable, "-m", __name__, module, str(seconds), str(lab.seed), folder]
    environment = {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONHASHSEED": "0"}
    done = lab.run(command, env=environment, timeout=600 + 20 * seconds)
    if lab.check(done.code == 0, f"the fuzzer died:\n{done.err[-3000:]}"):
        result = done.json()
        print(f"{result['inputs']:,} inputs in {seconds} CPU-seconds, seed {lab.seed}")
        for fault in result["faults"]:
            lab.check(False, fault)


def _fault(check: Check, data: bytes) -> tuple[str, str] | None:
    """Where the check fails, and a report."""
    dice = Dice(data)
    try:
        check(dice)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
        return place, f"{place}: {str(error)[:600]!a}\n  input: {ascii(dice.shown)[:2000]}"
    return None


def _smallest_report(check: Check, data: bytes, place: str, report: str) -> str:
    """Drop or zero bytes for as long as the check fails in the same place."""
    deadline, before = time.process_time() + 3, b""
    while data != before:
        before = data
        for at in reversed(range(len(data))):
            head, lower = data[:at], bytes(max(byte - 1, 0) for byte in data[at : at + 1])
            for tried in (head, head + data[at + 1 :], *(head + b + data[at + 1 :] for b in (b"\0", lower))):
                if time.process_time() > deadline:
                    return report
                if tried != data and (fault := _fault(check, tried)) and fault[0] == place:
                    data, report = tried, fault[1]
                    break
    return report


def _first_inputs(seed: int) -> str:
    """A folder of random inputs. From none, libFuzzer is slow to reach long ones."""
    folder, chance = Path(tempfile.mkdtemp(dir=".")), random.Random(seed)
    for number in range(200):
        (folder / str(number)).write_bytes(chance.randbytes(_LONGEST))
    return str(folder)


def _main(module: str, seconds: str, seed: str, folder: str) -> None:
    import atheris

    faults: dict[str, str] = {}
    inputs = 0

    def try_one(data: bytes) -> None:
        nonlocal inputs
        inputs += 1
        if (fault := _fault(check, data)) and fault[0] not in faults:
            faults[fault[0]] = _smallest_report(check, data, *fault)
        if time.process_time() > deadline:
            print(json.dumps({"inputs": inputs, "faults": list(faults.values())}), flush=True)
            os._exit(0)

    with atheris.instrument_imports(include=["indexer", "graph", "vault_kit"], exclude=["vault_kit.cli"]):
        check = importlib.import_module(module).target(Path(folder))
        deadline = time.process_time() + float(seconds)
        options = [f"-seed={seed}", f"-max_len={_LONGEST}", "-len_control=0", "-timeout=120", "-verbosity=0"]
        atheris.Setup([module, *options, _first_inputs(int(seed))], try_one)
        atheris.Fuzz()


if __name__ == "__main__":
    _main(*sys.argv[1:])
