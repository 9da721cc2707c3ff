"""How often `vk ask`, offline, cites the right note, and how often it admits that there is none.

VAULT is the vault that --questions names. benchmarks/data/help_README.md describes the questions.
"""

import argparse
import json
import os
import tempfile
from collections import defaultdict
from pathlib import Path

from vault_kit.search.queries import get_judge
from vault_kit.service.wiki import ask
from vault_kit.snapshot.snapshot import Snapshot

DATA = Path(__file__).parent / "data"


def measure(vault: Snapshot, questions: str, split: str, verbose: bool) -> dict[str, list[bool]]:
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for case in map(json.loads, (DATA / f"{questions}_ask.jsonl").read_text(encoding="utf-8").splitlines()):
        if case["split"] != split:
            continue
        cited = [citation.path for citation in ask(vault, case["question"]).citations]
        if case["answerable"]:
            is_right = any(path in case["relevant"] for path in cited)
            outcomes["answerable: a right note is cited"].append(is_right)
            outcomes["answerable: it is cited first"].append(any(p in case["relevant"] for p in cited[:1]))
        else:
            is_right = not cited
            outcomes["unanswerable: not found"].append(is_right)
            outcomes[f"unanswerable, {case['kind']}: not found"].append(is_right)
        if verbose and not is_right:
            print(f"wrong: {case['question']} -> {cited}")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", metavar="VAULT", type=Path)
    parser.add_argument("--questions", choices=("help", "llm-wiki", "lectures"), default="help")
    parser.add_argument("--split", choices=("tune", "test"), default="test")
    parser.add_argument("--verbose", action="store_true", help="list the questions that went wrong")
    parser.add_argument("--models", action="store_true", help="download the models, and judge with them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["VK_CACHE_DIR"] = cache
        with Snapshot(options.vault) as vault:
            if options.models:
                get_judge(vault.observer)
            outcomes = measure(vault, options.questions, options.split, options.verbose)
    for name, results in outcomes.items():
        print(f"{name}: {sum(results)}/{len(results)} ({sum(results) / len(results):.0%})")


if __name__ == "__main__":
    main()
