"""Fit the weights of `lint.contradictions.cues.evidence`, and print them.

python -m benchmarks.contradiction_weights DATA

Each pair of cued claims that could conflict is an example. A conflict needs only its best pair to count, and
every pair in a near miss or a consistent vault should stay quiet. It reads the tuning cases, the tuning
half of WikiContradict, and the Lodge and Tasks demo vaults, and so none of the sets that have a goal.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.contradictions import CASES, Bench, consistent_vaults, excerpts, rows
from lint.contradictions import matching
from lint.contradictions.cues.evidence import Signs, signs
from lint.contradictions.store import conflicts_in
from vault_kit import Vault
from vault_kit.linting import context_of

NEAR_MISS = 2.0  # a false finding costs this many missed ones
PARSED = 0.3  # a conflict that the grammar finds anyway
QUIET_VAULT = 150.0  # all the pairs of one vault together, at most
PENALTY = 1.5  # on the squares of the weights


class Example(NamedTuple):
    pairs: list[Signs]
    is_conflict: bool
    weight: float


def candidates(vault: Vault) -> Iterator[tuple[frozenset[str], frozenset[str], Signs]]:
    """The notes, the quotes and the signs of each pair that some weights would report; no signs if parsed."""
    vault.refresh()
    with patch.object(matching, "same_facet", lambda a, b: bool(signs(a, b))):
        for _, a, b in conflicts_in(context_of(vault)):
            found = signs(a, b) if a.attribute.facet else {}
            yield frozenset((a.path, b.path)), frozenset((a.quote, b.quote)), found


def of_cases(bench: Bench, name: str, cases: list[dict], weight: float = 1) -> Iterator[Example]:
    pairs = list(candidates(bench.planted(name, (n for case in cases for n in case["notes"].items()))))
    for case in cases:
        own = [found for paths, _, found in pairs if paths <= case["notes"].keys()]
        is_conflict = case["label"] == "conflict"
        if cued := list(filter(None, own)):
            yield Example(cued, is_conflict, (weight if all(own) else PARSED) if is_conflict else NEAR_MISS)


def of_quiet_vault(vault: Vault) -> Iterator[Example]:
    by_quotes = defaultdict(list)
    for _, quotes, found in candidates(vault):
        if found:
            by_quotes[quotes].append(found)
    for pairs in by_quotes.values():
        yield Example(pairs, False, min(NEAR_MISS, QUIET_VAULT / len(by_quotes)))


def fit(examples: list[Example]) -> Signs:
    """Newton's method, on each example's best pair so far."""
    names = sorted({name for example in examples for pair in example.pairs for name in pair})
    tables = [np.array([[pair.get(name, 0) for name in names] for pair in e.pairs], float) for e in examples]
    labels, costs = np.array([example[1:] for example in examples], float).T
    weights = np.zeros(len(names))
    for step in range(40):
        best = np.array(
            [table[np.argmax(table @ weights)] if step > 5 else table.mean(0) for table in tables]
        )
        chance = 1 / (1 + np.exp(-best @ weights))
        slope = best.T @ (costs * (chance - labels)) + PENALTY * weights
        curve = (best.T * (costs * chance * (1 - chance))) @ best + PENALTY * np.eye(len(names))
        weights -= np.linalg.solve(curve, slope)
    return {name: round(float(weight), 1) for name, weight in zip(names, weights, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as work:
        os.environ["VK_CACHE_DIR"] = os.path.join(work, "cache")
        bench = Bench(parser.parse_args().data, Path(work), "tune", among_help=False)
        examples = list(of_cases(bench, "wikipedia", bench.half(excerpts(bench)), weight=NEAR_MISS))
        for file in sorted(CASES.glob("tune/*.jsonl")):
            examples += of_cases(bench, file.stem, rows(file))
        public = (Vault(bench.unpack(f"vaults/{name}")) for name in ("lodge", "tasks-demo"))
        for vault in (*consistent_vaults(bench).values(), *public):
            examples += of_quiet_vault(vault)
    for name, weight in sorted(fit(examples).items(), key=lambda item: (-item[1], item[0])):
        print(f'    "{name}": {weight},')


if __name__ == "__main__":
    main()
