"""How often both sides of a real conflict reach one pack, and what a page costs.

    python -m benchmarks.conflict_packs CONFLICTS VAULT [--pack-tokens N] [--pages N]

CONFLICTS holds `cases.json` and a folder of pages for each case. They are all planted in a copy of VAULT, and
the first side's page is packed. Then `--pages` pages of the vault itself, drawn with a seed, are packed.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from vault_kit.contradictions.packs.page import KIND
from vault_kit.contradictions.page_review import PageReview
from vault_kit.review.packer import pack_up
from vault_kit.review.packs import Pack
from vault_kit.review.quotes import Quotable
from vault_kit.review.run import Run
from vault_kit.snapshot.snapshot import Snapshot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conflicts", type=Path)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--pack-tokens", type=int, default=12_000)
    parser.add_argument("--pages", type=int, default=20)
    options = parser.parse_args()
    cases = json.loads((options.conflicts / "cases.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        root, config = Path(folder, "vault"), Path(folder, "config.toml")
        os.environ.update(VK_CACHE_DIR=f"{folder}/cache", VK_CONFIG_DIR=folder)
        config.write_text(f"[reviewer]\npack_tokens = {options.pack_tokens}\n", encoding="utf-8")
        shutil.copytree(options.vault, root)
        for case in cases:
            shutil.copytree(options.conflicts / case["folder"], root / "planted" / case["folder"])
        run = Run(Snapshot(root), "contradictions", "agent")
        judging = PageReview(run)

        def packs_of(path: str) -> list[Pack]:
            return list(pack_up(run, KIND, list(judging.candidates(path)), (), {}))

        held, pages = 0, []
        for case in cases:
            pages.append(packs := packs_of(f"planted/{case['folder']}/{case['sides'][0]['path']}"))
            sheets = [Quotable(candidate.text) for pack in packs for candidate in pack.candidates]
            both = any(all(side["quote"] in sheet for side in case["sides"]) for sheet in sheets)
            held += both
            tokens = sum(pack.tokens for pack in packs)
            print(f"{case['folder']:>3} {case['kind']:14} {'held' if both else 'MISSED':7}{tokens:7,} tokens")
        print(f"both sides in one pack: {held} of {len(cases)}; {_sizes(pages)}")
        own = sorted(path for path in judging.pages if not path.startswith("planted/"))
        if drawn := random.Random(0).sample(own, min(options.pages, len(own))):
            start = time.process_time()
            pages = [packs for path in drawn if (packs := packs_of(path))]
            seconds = (time.process_time() - start) / len(drawn)
            print(f"{len(drawn)} pages of the vault: {_sizes(pages)}; {seconds:.2f} CPU-seconds a page")


def _sizes(pages: list[list[Pack]]) -> str:
    median = statistics.median(sum(pack.tokens for pack in packs) for packs in pages)
    return f"median {median:,.0f} tokens a page, largest pack {max(p.tokens for ps in pages for p in ps):,}"


if __name__ == "__main__":
    main()
