"""The two contradiction rules, on real folders."""

import json
import os
import random
from pathlib import Path

import pytest

from indexer.errors import VaultError
from tests.support import REPOSITORY, snapshot, vk_in_process, write_files
from vault_kit import Vault
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.checks.conflicts.pairs import check_text, dismiss

CASES = REPOSITORY / "benchmarks" / "data" / "conflicts" / "tune"
HERON = "---\nport: 5432\nupdated: 2026-01-05\n---\nThe shop's database.\n"
RUNBOOK = "---\nupdated: 2026-03-01\n---\nOpen the tunnel.\n[[Heron DB]] listens on port 3306.\n"
PAIR = {"Heron DB.md": HERON, "Runbook.md": RUNBOOK}
CLAIM = "[[Heron DB]] listens on port 3306.\n"


def found(root, rule="contradiction", **options):
    with Vault(root, today="2026-06-01") as vault:
        return vault.lint(select=[rule], **options)


def places(findings):
    return [[(place.path, place.line) for place in finding.quoted] for finding in findings]


def test_a_finding_quotes_both_sides_and_names_the_newer(make_vault):
    [finding] = found(make_vault(PAIR))
    assert finding.message == "Heron DB, port: 5432 or 3306 (newer: Runbook.md, 2026-03-01)"
    assert [tuple(place) for place in finding.quoted] == [
        ("Heron DB.md", 2, "port: 5432"),
        ("Runbook.md", 5, "Heron DB listens on port 3306."),
    ]


def test_a_files_time_makes_no_side_newer(make_vault):
    root = make_vault({"Heron DB.md": "port:: 5432", "Runbook.md": RUNBOOK})
    os.utime(root / "Heron DB.md", (0, 1e9))
    assert [finding.message for finding in found(root)] == ["Heron DB, port: 5432 or 3306"]


@pytest.mark.parametrize(
    "files",
    [
        {
            "Grafo.md": "Il valore di $x$ è $7 + 23 = 30$.",
            "B.md": "[[Grafo]]: il numero di archi è $2n - 3$.",
        },
        {"Grafo.md": "Price: $2n + 30$", "B.md": "[[Grafo]] costs $2n - 3$."},
        {"Acme.md": "---\nstatus: active\n---\n", "B.md": "Everyone is arguing; [[Acme]] shipped it."},
        {"Alder.md": "founded 2022, San Francisco", "Birch.md": "A San Francisco startup (founded 2024)."},
        {"A.md": "- 00:10 Intro\n- 02:30 Demo\n", "B.md": "- 00:10 Intro\n- 02:30 Demo\n"},
        {"Van.md": "", "A.md": "[[Van]] weighs 2 tonnes.", "B.md": "[[Van]] weighs 3 tonnes."},
        {"Python.md": "Version: 3.12", "Kiln.md": "Python version: 3.9\n\nRuns Python 3.9."},
    ],
)
def test_what_code_cannot_show_is_not_reported(make_vault, files):
    assert found(make_vault(files)) == []


def test_two_prices_in_a_sentence_are_not_maths(make_vault):
    files = {"Kiln.md": "Price: $4", "B.md": "[[Kiln]] costs $5, and its case costs $2."}
    assert places(found(make_vault(files))) == [[("B.md", 1), ("Kiln.md", 1)]]


def test_one_note_gets_the_finding_that_the_whole_vault_gets(make_vault):
    root = make_vault({**PAIR, "Guide.md": "The port of [[Heron DB]] is 3307.", "Other.md": "Nothing."})
    [whole] = found(root)
    for name in ("Guide", "Runbook", "Heron DB"):
        [narrow] = found(root, paths=[name])
        assert (narrow.id, set(narrow.quoted)) == (whole.id, set(whole.quoted))


def test_either_note_shows_the_finding(make_vault):
    root = make_vault({**PAIR, "Other.md": "Nothing."})
    assert [finding.path for finding in found(root, paths=["Runbook"])] == ["Runbook.md"]
    assert found(root, paths=["Other"]) == []


def test_one_fact_is_one_finding(make_vault):
    repeats = {f"Guide {number}.md": CLAIM for number in range(12)}
    assert [len(sides) for sides in places(found(make_vault({**PAIR, **repeats})))] == [14]


def test_a_note_can_contradict_its_own_properties(make_vault):
    root = make_vault({"Heron DB.md": f"{HERON}\nIt listens on port 3306.\n"})
    assert places(found(root)) == [[("Heron DB.md", 2), ("Heron DB.md", 7)]]


@pytest.mark.parametrize(
    "files",
    [
        {"Archive/Old.md": CLAIM},
        {"Templates/New.md": CLAIM},
        {"Old.md": f"---\nstatus: superseded\n---\n{CLAIM}"},
        {"Old.md": CLAIM, "New.md": "---\nsupersedes: Old.md\n---\n"},
        {"Old.md": f"---\ndeprecated: true\n---\n{CLAIM}"},
        {"Paper.md": f"---\ntype: source\n---\n{CLAIM}"},
        {"Paper.md": f"---\ntitle: [\ntype: source\n---\n{CLAIM}"},
        {"Known.md": f"---\ntype: contradiction\n---\n{CLAIM}"},
        {"Report.md": f"---\nvk-generated: lint-report\n---\n{CLAIM}"},
        {"Block.md": f"<!-- vault-kit:begin x v1 -->\n\n{CLAIM}\n<!-- vault-kit:end x -->\n"},
        {"Text.md": f"```\n{CLAIM}```\n\n> {CLAIM}\n- [ ] {CLAIM}\n%% {CLAIM} %%\n\n~~{CLAIM.strip()}~~\n"},
        {"Text.md": f"## Examples\n{CLAIM}"},
        {"Text.md": f"## Staging\n{CLAIM}"},
        {"Other/Heron DB.md": "port:: 1\n"},
    ],
)
def test_what_is_not_asserted_of_it_is_left_alone(make_vault, files):
    assert found(make_vault({"Heron DB.md": HERON, **files})) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings_and_line_ends_change_nothing(make_vault, encoding):
    files = {"Café.md": "Price: £4\n", "List.md": "Cheap.\n\n[[Café]] costs £5.\n"}
    saved = {path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()}
    assert found(make_vault(saved)) == found(make_vault(files, "clean")) != []


def test_an_alias_that_comes_and_goes_changes_other_notes(make_vault):
    root = make_vault({"Van.md": "Weight: 2 tonnes", "B.md": "Bertha weighs 3 tonnes."})
    assert found(root) == []
    write_files(root, {"Van.md": "---\naliases: [Bertha]\n---\nWeight: 2 tonnes"})
    assert places(found(root)) == [[("B.md", 1), ("Van.md", 4)]]
    write_files(root, {"Bertha.md": "A namesake."})
    assert found(root) == []


def test_updates_give_what_a_first_run_gives(make_vault, tmp_path, monkeypatch):
    texts = [HERON, CLAIM, "port:: 80", "Bertha listens on port 1.", "---\naliases: [Bertha]\n---\n", None]
    chance, root = random.Random(3), make_vault({})
    for step in range(14):
        path, text = chance.choice(["Heron DB.md", "A.md", "B.md", "x/Heron DB.md"]), chance.choice(texts)
        (root / path).unlink(missing_ok=True) if text is None else write_files(root, {path: text})
        monkeypatch.setenv("VK_CACHE_DIR", str(tmp_path / "kept"))
        updated = found(root)
        monkeypatch.setenv("VK_CACHE_DIR", str(tmp_path / f"fresh{step}"))
        assert updated == found(root)


def test_a_damaged_store_is_made_anew(make_vault):
    root = make_vault(PAIR)
    expected = found(root)
    [file] = Path(Vault(root).snapshot.cache.folder).glob("derived-*")
    for damage in (file.read_bytes().replace(b"3306", b"3307"), b"not a database" * 100):
        file.write_bytes(damage)
        assert found(root) == expected


def test_an_earlier_versions_claims_are_removed(make_vault):
    root = make_vault(PAIR)
    found(root, "broken-link")
    old = Path(Vault(root).snapshot.cache.folder) / "claims-v15.sqlite"
    old.write_text("private words")
    assert found(root) and not old.exists()


def test_a_dismissal_lasts_until_a_statement_changes(make_vault):
    root = make_vault(PAIR)
    [finding] = found(root)
    before = snapshot(root)
    vk_in_process(root, "lint", "--dismiss", finding.id, "--dry-run")
    assert snapshot(root) == before
    vk_in_process(root, "lint", "--dismiss", finding.id)
    assert found(root) == found(root, "possible-contradiction") == []
    (root / "Runbook.md").unlink()
    write_files(root, {"Ops/Moved.md": f"More text.\n\n{CLAIM}"})
    assert found(root) == []
    write_files(root, {"Ops/Moved.md": CLAIM.replace("3306", "3307")})
    assert len(found(root)) == 1


def test_dismissing_covers_every_side_and_refuses_unknown_ids(make_vault):
    root = make_vault({**PAIR, "Third.md": "The port of [[Heron DB]] is 3306."})
    [finding] = found(root)
    vault, changeset = Vault(root), Changeset(root, "test")
    with pytest.raises(VaultError, match="no finding has the id 'nope'"):
        dismiss(vault.snapshot, changeset, ["nope"])
    assert len(dismiss(vault.snapshot, changeset, [finding.id])) == 1
    assert dismiss(vault.snapshot, changeset, [finding.id]) == []
    apply_to(vault.snapshot, changeset)
    assert found(root) == []


def test_a_new_text_is_checked_without_being_kept(make_vault):
    vault = Vault(make_vault({"Heron DB.md": HERON}), today="2026-06-01")
    vault.refresh()
    [dispute] = check_text(vault.snapshot, f"Intro.\n\n{CLAIM}")
    assert [side[:2] for side in dispute.sides] == [("", 3), ("Heron DB.md", 2)]
    assert dispute.newer == dispute.sides[0]
    assert check_text(vault.snapshot, "port:: 1", "Heron DB.md") == []
    assert vault.lint(select="contradiction") == []


def test_possible_pairs_are_ranked_limited_and_can_be_dismissed(make_vault):
    root = make_vault(
        {
            **PAIR,
            "Boat.md": "The Skerrow ferry, with its single open deck, was scrapped in 1962.",
            "Annals.md": "Pupils crossed on the single open deck of the Skerrow ferry until 1974.",
            "Bread.md": "Sourdough needs a long, cold rise.",
        }
    )
    findings = found(root, "possible-contradiction")
    assert [sorted(path for path, _ in sides) for sides in places(findings)] == [
        list(PAIR),
        ["Annals.md", "Boat.md"],
    ]
    assert found(root, "possible-contradiction", limit=1) == findings[:1]
    assert "possible-contradiction" not in {finding.rule for finding in Vault(root).lint()}
    vk_in_process(root, "lint", "--dismiss", findings[1].id)
    assert found(root, "possible-contradiction") == findings[:1]


def test_the_sample_vault_has_its_two():
    assert [{path for path, _ in sides} for sides in places(found(REPOSITORY / "sample_vault"))] == [
        {"Club/Budget.md", "Club/Honey show.md"},
        {"Sensors/Adding a node.md", "Sensors/MQTT broker.md"},
    ]


def test_a_possible_pair_names_every_note_that_repeats_it(make_vault):
    scrapped = "The Skerrow ferry, with its single open deck, was scrapped in 1962."
    used = "Pupils crossed on the single open deck of the Skerrow ferry until 1974."
    root = make_vault({"A.md": scrapped, "B.md": used, "Copy.md": scrapped})
    [sides] = places(found(root, "possible-contradiction"))
    assert sorted(sides) == [("A.md", 1), ("B.md", 1), ("Copy.md", 1)]


def test_only_the_last_dated_entry_of_a_note_speaks(make_vault):
    log = "## 2024-06-01\nThistle's port is 50.\n\n## 2025-09-10\nThistle's port is 200.\n"
    assert found(make_vault({"Notes.md": log, "Thistle.md": "Port: 200"})) == []
    stale = make_vault({"Notes.md": log, "Thistle.md": "Port: 50"}, "stale")
    assert places(found(stale)) == [[("Notes.md", 5), ("Thistle.md", 1)]]


def test_a_note_is_known_by_its_name_in_small_letters(make_vault):
    files = {
        "Claims uploader.md": "max size:: 25 MB",
        "Help.md": "The max size for the claims uploader is 1 GB.",
    }
    assert places(found(make_vault(files))) == [[("Claims uploader.md", 1), ("Help.md", 1)]]


@pytest.mark.parametrize(("name", "most_false"), [("home", 0), ("team", 0)])
def test_a_vault_that_is_dense_with_compatible_facts_is_quiet(make_vault, name, most_false):
    findings = found(make_vault(json.loads((CASES / f"consistent-{name}.json").read_text("utf-8"))))
    assert len(findings) <= most_false, [finding.message for finding in findings]


@pytest.mark.parametrize(
    ("name", "most_missed", "most_false"), [("everyday-1", 16, 0), ("everyday-2", 30, 0)]
)
def test_the_cases_that_were_tuned_on_still_pass(make_vault, name, most_missed, most_false):
    lines = (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    root = make_vault({path: text for case in cases for path, text in case["notes"].items()})
    flagged = {path for sides in places(found(root)) for path, _ in sides}
    missed = [c["id"] for c in cases if c["label"] == "conflict" and not flagged >= c["notes"].keys()]
    false = [c["id"] for c in cases if c["label"] != "conflict" and flagged & c["notes"].keys()]
    assert len(missed) <= most_missed, missed
    assert len(false) <= most_false, false
