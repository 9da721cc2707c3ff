"""How many contradictions lint finds, how many false ones it reports, and how long it takes.

python benchmarks/contradictions.py DATA [--split test] [--sets everyday,consistent,wikipedia,…]

DATA holds labelled.tar.gz and vaults/. Only `--split tune` lists the cases that fail.
docs/contradictions.md has the results.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from lint.contradictions.statements import compare_statements
from lint.findings import Finding
from vault_kit import Vault, contradictions

CASES = Path(__file__).parent / "data" / "conflicts"


class Bench:
    def __init__(self, data: Path, work: Path, split: str, *, among_help: bool = True) -> None:
        self.data, self.work, self.split, self.among_help = data, work, split, among_help

    def unpack(self, archive: str, inside: str = "") -> Path:
        folder = self.work / Path(archive).name
        if not folder.exists():
            with tarfile.open(self.data / f"{archive}.tar.gz") as tar:
                tar.extractall(self.work, filter="data")
        return folder / inside

    def labelled(self, name: str) -> list[dict]:
        return rows(self.unpack("labelled", name) / "pairs.jsonl")

    def half(self, cases: list[dict]) -> list[dict]:
        return {"tune": cases[::2], "test": cases[1::2], "all": cases}[self.split]

    def files(self, pattern: str) -> list[Path]:
        return sorted(CASES.glob(f"{'*' if self.split == 'all' else self.split}/{pattern}"))

    def planted(self, name: str, notes: Iterable[tuple[str, str]]) -> Vault:
        """A copy of the English help, with these notes added."""
        root = self.work / "planted" / name
        if self.among_help:
            shutil.copytree(self.unpack("vaults/help", "en"), root)
        for path, text in notes:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, "utf-8")
        return Vault(root)

    def report(self, label: str, cases: list[dict], passed: list[bool]) -> None:
        print(f"{label}: {sum(passed)} of {len(cases)} ({sum(passed) / len(cases):.0%})")
        if self.split == "tune":
            print("  failed:", *(case["id"] for case, ok in zip(cases, passed, strict=True) if not ok))


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def notes_of(findings: list[Finding]) -> list[set[str]]:
    return [{place.path for place in finding.quoted} for finding in findings]


def everyday(bench: Bench) -> None:
    """A conflict needs just one finding that joins its notes; a near miss, none that touches them."""
    for file in bench.files("*.jsonl"):
        name, cases = f"{file.parent.name}/{file.stem}", rows(file)
        vault = bench.planted(name, (note for case in cases for note in case["notes"].items()))
        found = notes_of(vault.lint(select=["contradiction"]))
        conflicts = [case for case in cases if case["label"] == "conflict"]
        near = [case for case in cases if case["label"] != "conflict"]
        hits = [sum(len(paths & case["notes"].keys()) > 1 for paths in found) == 1 for case in conflicts]
        quiet = [all(paths.isdisjoint(case["notes"]) for paths in found) for case in near]
        bench.report(f"{name}: conflicts found", conflicts, hits)
        bench.report(f"{name}: near misses left alone", near, quiet)


def consistent_vaults(bench: Bench) -> dict[str, Vault]:
    files = bench.files("consistent-*.json")
    return {
        file.stem: bench.planted(file.stem, json.loads(file.read_text("utf-8")).items()) for file in files
    }


def consistent(bench: Bench) -> None:
    """Vaults that are dense with facts and never disagree, so that every finding is false."""
    for name, vault in consistent_vaults(bench).items():
        print(f"{name}: {len(vault.lint(select=['contradiction']))} false findings")


def excerpts(bench: Bench) -> list[dict]:
    """WikiContradict as cases, each passage in a note whose name says nothing of its subject."""
    return [
        {
            "id": pair["id"],
            "label": "conflict",
            "notes": {f"Reading/Excerpt {pair['id']}{s}.md": pair[s] for s in "ab"},
        }
        for pair in bench.labelled("wikicontradict")
    ]


def opposes(finding: Finding, first: str, second: str) -> bool:
    """Whether it quotes both notes, and in different words."""
    quotes = [{place.quote for place in finding.quoted if place.path == path} for path in (first, second)]
    return all(quotes) and len(quotes[0] | quotes[1]) > 1


def wikipedia(bench: Bench) -> None:
    """All pairs are planted, whichever half is counted."""
    everything = excerpts(bench)
    vault = bench.planted("wikipedia", (note for case in everything for note in case["notes"].items()))
    cases = bench.half(everything)
    are_copies = [len(set(case["notes"].values())) == 1 for case in cases]
    for rule in ("contradiction", "possible-contradiction"):
        found = vault.lint(select=[rule], limit=200)
        hits = [any(opposes(finding, *case["notes"]) for finding in found) for case in cases]
        bench.report(f"WikiContradict, as {rule}", cases, hits)
        copies = sum(hit and is_copy for hit, is_copy in zip(hits, are_copies, strict=True))
        print(f"  of the {sum(are_copies)} pairs whose two passages are the same text: {copies}")


def pairs(bench: Bench) -> None:
    """Each pair of sentences on its own, taken to share a subject."""
    for name in ("vitaminc", "fever_symmetric"):
        cases = bench.labelled(name)
        if name == "vitaminc" or bench.split == "all":
            cases = bench.half(cases)
        else:
            cases = [case for case in cases if (case["split"] == "test") == (bench.split == "test")]
        flagged = [case for case in cases if compare_statements(case["a"], case["b"]).relation == "conflict"]
        right, real = (sum(case["label"] == "contradiction" for case in group) for group in (flagged, cases))
        print(
            f"{name}: precision {right / max(len(flagged), 1):.2f} ({right} of {len(flagged)}), "
            f"recall {right / real:.2f} ({right} of {real})"
        )


def untouched(bench: Bench) -> None:
    """Prints every finding, to be read."""
    quoted = []
    for name, inside in (
        ("help", "en"),
        ("kueue-wiki", ""),
        ("hub", ""),
        ("kepano", ""),
        ("lodge", ""),
        ("tasks-demo", ""),
    ):
        findings = Vault(bench.unpack(f"vaults/{name}", inside)).lint(select=["contradiction"])
        print(f"{name}: {len(findings)} findings")
        for finding in findings:
            print(f"  {finding.message}", *(f"\n    {p.path}:{p.line} {p.quote}" for p in finding.quoted))
        quoted += notes_of(findings)
    cases = bench.labelled("look-alikes")
    apart = [not any(paths >= {case["note_a"], case["note_b"]} for paths in quoted) for case in cases]
    bench.report("look-alikes left alone in their vaults", cases, apart)
    alone = [compare_statements(case["a"], case["b"]).relation != "conflict" for case in cases]
    bench.report("look-alikes left alone as bare pairs", cases, alone)


def speed(bench: Bench) -> None:
    """The CPU time of whole commands on the hub, with its index built."""
    root = shutil.copytree(bench.unpack("vaults/hub"), bench.work / "timed")
    note = root / "05 - Concepts" / "Zettelkasten.md"

    def seconds(*arguments: str, edit: bool = False) -> float:
        if edit:
            note.write_text(note.read_text("utf-8") + "\nObsidian has 3 panes.\n", "utf-8")
        before = os.times()
        command = [sys.executable, "-m", "vault_kit", "--vault", str(root), *arguments]
        subprocess.run(command, capture_output=True, check=False)
        return sum(os.times()[2:4]) - sum(before[2:4])

    print(f"index: {seconds('index'):.1f} s; then the first lint: {seconds('lint'):.1f} s")
    for label, edit in (("warm lint", False), ("lint after one edit", True)):
        full = min(seconds("lint", edit=edit) for _ in range(5))
        without = min(seconds("lint", "--ignore", "contradiction", edit=edit) for _ in range(5))
        print(f"{label}: {full:.2f} s, or {without:.2f} s without the rule")
    vault = Vault(root)
    vault.refresh()
    start = time.process_time()
    contradictions.check_text(vault, "Dataview is developed by Ann Lee. Obsidian costs $5 a month.")
    print(f"checking one text: {time.process_time() - start:.2f} s")
    wide = ("lint", "--select", "possible-contradiction")
    print(f"possible-contradiction: {seconds(*wide):.1f} s, then {seconds(*wide):.1f} s")


def main() -> None:
    sets = {run.__name__: run for run in (everyday, consistent, wikipedia, pairs, untouched, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("tune", "test", "all"), default="test")
    parser.add_argument("--sets", default=",".join(sets))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        os.environ["VK_CACHE_DIR"] = os.path.join(work, "cache")
        for name in options.sets.split(","):
            sets[name](Bench(options.data, Path(work), options.split))


if __name__ == "__main__":
    main()
