import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from indexer.markdown.parser import parse_note
from tests.support import snapshot, vk_in_process, write_files
from vault_kit import Vault
from vault_kit.checks.conflicts.excerpts import excerpts_of
from vault_kit.review import pending

SCRAPPED = "The Skerrow ferry, with its single open deck, was scrapped in 1962."
CROSSED = "Pupils crossed on the single open deck of the Skerrow ferry until 1974."
NOTES = {
    "Boat.md": f"# Boat\n\nIt was painted red. {SCRAPPED}\n",
    "Annals.md": f"{CROSSED}\n",
    "Bread.md": "Sourdough needs a long, cold rise.\n",
}
MODEL = """
import json, pathlib, re, sys
prompt, calls = sys.stdin.read(), pathlib.Path(sys.argv[1])
calls.write_text(calls.read_text() + "x")
if len(calls.read_text()) > int(sys.argv[2]):
    sys.exit("out of credit")
ids = re.findall(r'"id": "(\\w+-\\d+)"', prompt)
print(json.dumps({"decisions": [{"candidate_id": id, "conflicts": []} for id in ids]}))
"""


def conflict(first=("Boat.md", "scrapped in 1962"), second=("Annals.md", CROSSED)):
    sides = [{"path": path, "quote": quote} for path, quote in (first, second)]
    return {"subject": "The end of the ferry", "first": sides[0], "second": sides[1]}


def ask(root, *args, expect=3, reviewer="agent"):
    result = vk_in_process(root, "contradictions", *args, "--reviewer", reviewer, "--json", expect=expect)
    return json.loads(result.stdout)


def sheets(root):
    return [candidate["text"] for pack in pending.stored(root) for candidate in pack["candidates"]]


def answer(root, *conflicts, expect=0):
    pack = pending.stored(root)[0]
    decisions = [{"candidate_id": c["id"], "conflicts": conflicts} for c in pack["candidates"]]
    given = json.dumps({"decisions": decisions})
    return vk_in_process(root, "review", "apply", pack["id"], "-", stdin=given, expect=expect)


def found(root, *paths, rule="contradiction"):
    return Vault(root).lint(paths, select=[rule])


def configure(text):
    from vault_kit.settings.device import config_folder

    write_files(config_folder(), {"config.toml": f"[reviewer]\n{text}\n"})


@pytest.fixture
def judged(make_vault):
    root = make_vault(NOTES)
    ask(root, "Boat")
    answer(root, conflict())
    return root


def test_a_confirmed_pair_is_reported_from_either_note_and_not_judged_again(judged):
    [finding] = found(judged)
    assert finding.quoted == [("Boat.md", 3, SCRAPPED), ("Annals.md", 1, CROSSED)]
    assert finding.message.startswith("The end of the ferry: judged by agent")
    assert [f.path for f in found(judged, "Annals")] == ["Annals.md"] and not found(judged, "Bread")
    again = ask(judged, "Boat", expect=0)
    assert again["pending"] == [] and [f["id"] for f in again["findings"]] == [finding.id]
    ask(judged, "Annals")
    assert SCRAPPED not in sheets(judged)[0]
    ledgers = "".join(path.read_text() for path in judged.rglob("*.jsonl"))
    assert "deck" not in ledgers and '"v": 1' in ledgers


def test_a_verdict_lasts_as_long_as_its_words(judged):
    [before] = found(judged)
    rewrapped = SCRAPPED.replace(" with", "\nwith").replace("1962", "**1962**")
    write_files(judged, {"Places/Boat.md": f"# Boat\n\nNew words.\n\n{rewrapped} It is dry.\n"})
    (judged / "Boat.md").unlink()
    (judged / "Annals.md").rename(judged / "Aboard.md")
    [after] = found(judged)
    assert (after.id, after.path, after.line) == (before.id, "Places/Boat.md", 5)
    write_files(judged, {"Aboard.md": CROSSED.replace("crossed", "never crossed")})
    assert found(judged) == []


def test_a_confirmed_pair_can_be_dismissed_or_undone(judged):
    vk_in_process(judged, "lint", "--dismiss", found(judged)[0].id)
    assert found(judged) == []
    vk_in_process(judged, "undo")
    assert found(judged)


def test_new_words_on_either_side_make_a_page_due(judged):
    write_files(judged, {"Annals.md": CROSSED.replace("1974", "1975")})
    ask(judged, "Boat", "--changed", expect=0)
    ask(judged, "Boat")
    assert "1975" in sheets(judged)[0]
    answer(judged)
    ask(judged, "Boat", expect=0)
    write_files(judged, {"Boat.md": NOTES["Boat.md"] + "\nIt has a well.\n"})
    ask(judged, "Boat", "--changed")


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (conflict(("Boat.md", "scrapped in 1963")), "word for word"),
        (conflict(("Annals.md", SCRAPPED)), "it is in Boat.md"),
        (conflict(("Boat.md", SCRAPPED), ("Boat.md", SCRAPPED)), "say the same"),
        (conflict(("Annals.md", "Pupils crossed")), "neither side"),
    ],
)
def test_quotes_are_checked(make_vault, wrong, said):
    root = make_vault(NOTES)
    ask(root, "Boat")
    assert said in answer(root, wrong, expect=2).stderr
    assert sorted(snapshot(root)) == sorted(NOTES) and pending.waiting(root)


def test_words_that_changed_while_the_pack_waited_are_not_confirmed(make_vault):
    root = make_vault(NOTES)
    ask(root, "Boat")
    write_files(root, {"Boat.md": SCRAPPED.replace("1962", "1982")})
    assert "have changed" in answer(root, conflict()).stdout
    assert found(root) == []
    ask(root, "Boat", "--changed")


def test_rules_judge_nothing(make_vault):
    root = make_vault(NOTES)
    assert "nothing was judged" in vk_in_process(root, "contradictions").stdout
    first = ask(root, "Boat")["pending"]
    assert ask(root, "Boat")["pending"] == first
    vk_in_process(root, "review", "apply", "--reviewer", "rules")
    assert ask(root, "Boat")["pending"] == first


def test_a_pair_that_was_found_fine_is_no_longer_possible(make_vault):
    root = make_vault(NOTES)
    assert found(root, rule="possible-contradiction")
    ask(root, "Boat")
    answer(root)
    assert found(root, rule="possible-contradiction") == []


def test_private_text_stays_out_of_packs(make_vault):
    token = "ghp_" + "aB3dE6gH9jK2" * 3
    private = {
        ".gitignore": "Annals.md\n",
        "Boat.md": f"{SCRAPPED} %% a thought %%\n\nThe token is {token}\n",
    }
    root = make_vault(NOTES | private)
    subprocess.run(["git", "init", "-q", root], check=True)
    ask(root)
    assert not any(words in sheet for sheet in sheets(root) for words in ("Pupils", "thought", token))
    while pending.waiting(root):
        answer(root)
    ask(root, expect=0)
    assert "ignored by git" in vk_in_process(root, "contradictions", "Annals", "--reviewer", "agent").stdout


def test_a_long_page_is_split_to_fit_and_its_far_ends_still_meet(make_vault):
    draw = random.Random(1)
    words = ["".join(draw.choices("bcdfglmnprst", k=6)) for _ in range(900)]
    filler = "\n\n".join(" ".join(draw.choices(words, k=20)).capitalize() + "." for _ in range(120))
    row = "| Skerrow ferry scrapped | 1962 |"
    root = make_vault({"Long.md": f"| Event | Year |\n|---|---|\n{row}\n\n{filler}\n\n{CROSSED}\n"})
    configure("pack_tokens = 3000")
    cost = ask(root)["cost"]
    packs = pending.waiting(root)
    assert len(packs) == cost["packs"] > 3 and max(pack.tokens for pack in packs) <= 3000
    assert sum(pack.tokens for pack in packs) <= cost["tokens"]
    assert row in sheets(root)[0] and CROSSED in sheets(root)[0]
    answer(root, conflict(("Long.md", row), ("Long.md", CROSSED)))
    assert ask(root)["pending"] == [pack.id for pack in pending.waiting(root)]
    assert found(root)[0].quote == "Skerrow ferry scrapped | 1962"


def test_a_model_run_shows_its_cost_and_goes_on_where_it_stopped(make_vault, tmp_path):
    root = make_vault(NOTES)
    write_files(tmp_path, {"model.py": MODEL, "calls": ""})
    calls = tmp_path / "calls"

    def credit(answers):
        calls.write_text("")
        command = [sys.executable, os.fspath(tmp_path / "model.py"), os.fspath(calls), str(answers)]
        configure(f"command = {json.dumps(command)}")

    credit(1)
    assert ask(root, "--dry-run", reviewer="llm", expect=0)["cost"]["pages"] == 3 and not calls.read_text()
    stopped = vk_in_process(root, "contradictions", expect=3)
    assert "3 pages to judge" in stopped.stderr and "Page 2 of 3" in stopped.stderr
    credit(9)
    assert ask(root, reviewer="llm", expect=0)["cost"]["pages"] == 2
    assert calls.read_text() == "xx" and not pending.waiting(root)


def test_a_damaged_verdict_is_passed_over(judged):
    [ledger] = Path(judged, "vault-kit state/verdicts").iterdir()
    ledger.write_text('{"v": 1, "sides": [{"path": 3}, []]}\n{"v": 1}\n' + ledger.read_text())
    assert len(found(judged)) == 1


def test_excerpts_keep_every_word_of_the_prose_on_its_line():
    draw = random.Random(7)
    starts, ends = ["", "- ", "  - ", "1. ", "> ", "## ", "Key: "], [" ", ". Then ", ".\n", "\n", "\n\n"]
    for _ in range(200):
        text = "".join(draw.choice(starts) + f"W{n}x" + draw.choice(ends) for n in range(draw.randrange(90)))
        statements = [s for excerpt in excerpts_of(parse_note("A.md", text)) for s in excerpt.statements]
        words = [word for word in text.replace(".", " ").split() if word[0] == "W"]
        said = [[w for w in s.written.replace(".", " ").split() if w[0] == "W"] for s in statements]
        assert [word for own in said for word in own] == words
        assert all(s.written.split()[0] in text.split("\n")[s.line - 1] for s in statements)


def test_the_palette_does_not_quote_a_side_that_has_become_private(judged):
    from vault_kit.palette.actions import ACTIONS

    def shown(note):
        return (judged / ACTIONS["contradictions"].run(Vault(judged).snapshot, note)).read_text(
            encoding="utf-8"
        )

    assert "Pupils" in shown("Boat.md")
    write_files(judged, {".gitignore": "Annals.md\n"})
    subprocess.run(["git", "init", "-q", judged], check=True)
    assert "Pupils" not in shown("Boat.md") + shown("Annals.md")


def test_excerpts_leave_out_the_wikis_citations_but_not_a_persons_footnotes():
    text = (
        "It is red.[^1] It sank.[^2][^mine]\n\n- “It had one deck.” ([[Annals#Boats|Annals]]) ^vk-q4d5e6f\n\n"
        "[^1]: “painted red” [[Annals]] <!-- vk-s7a8b9c -->\n[^2]: [[Log]], direct <!-- vk-m0a8b9c -->\n"
        "[^mine]: Or so they say.\n"
    )
    said = [tuple(s) for excerpt in excerpts_of(parse_note("Boat.md", text)) for s in excerpt.statements]
    assert said == [
        (1, "It is red."),
        (1, "It sank.[^mine]"),
        (3, "- “It had one deck.”"),
        (7, "[^mine]: Or so they say."),
    ]
