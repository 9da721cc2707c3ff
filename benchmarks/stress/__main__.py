"""Run the stress trials, each in a throwaway home folder. Exits 1 if any finds a fault."""

import argparse
import importlib
import pkgutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

from benchmarks.stress._lab import Lab, Skipped


def trial_names() -> list[str]:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    return [module.name for module in modules if not module.name.startswith("_")]


def run_trial(name: str, options: argparse.Namespace) -> bool:
    print(f"\n== {name}", flush=True)
    started = time.monotonic()
    with (
        tempfile.TemporaryDirectory(prefix=f"vk-{name}-") as folder,
        Lab(Path(folder), options.data.resolve(), options.seed, options.scale) as lab,
    ):
        try:
            importlib.import_module(f"benchmarks.stress.{name}").run(lab)
        except Skipped as reason:
            print(f"skipped: {reason}")
        except Exception:
            lab.check(False, traceback.format_exc())
    print(f"{len(lab.faults)} faults in {time.monotonic() - started:.0f} s", flush=True)
    return not lab.faults


def main() -> None:
    names = trial_names()
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stress", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder that holds vaults/hub.tar.gz")
    parser.add_argument("--only", metavar="NAME,…", help=f"some of: {', '.join(names)}")
    parser.add_argument("--scale", type=float, default=1, help="0.1 runs a tenth of the rounds")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chosen = options.only.split(",") if options.only else names
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"no trial is named {', '.join(unknown)}; there are {', '.join(names)}")
    if failed := [name for name in chosen if not run_trial(name, options)]:
        sys.exit(f"\nFAILED: {', '.join(failed)}")


if __name__ == "__main__":
    main()
