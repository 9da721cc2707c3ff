"""How many fair claims the review checks pass, and how many false ones they refuse.

benchmarks/data/claims.jsonl is model-labelled. The test half was written without sight of the checks, and
is not to be read or tuned on.
"""

import argparse
import json
from pathlib import Path

from vault_kit.review.fairness import unfair
from vault_kit.review.quotes import Quotable

CASES = Path(__file__).parent / "data" / "claims.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["tune", "test"], default="tune")
    parser.add_argument("--verbose", action="store_true", help="show each mistake")
    options = parser.parse_args()
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    for label, verb in (("fair", "passed"), ("false", "refused")):
        right = []
        for case in (case for case in cases if case["half"] == options.half):
            for claim in case[label]:
                reasons = unfair(claim, [case["quote"]], Quotable(case["quote"]))
                right.append(bool(reasons) == (label == "false"))
                if options.verbose and not right[-1]:
                    print(f"  {claim} | {case['quote']} | {reasons}")
        print(f"{label} claims {verb}: {sum(right)} of {len(right)}")


if __name__ == "__main__":
    main()
