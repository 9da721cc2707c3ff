import json
import random

import pytest

from indexer.errors import VaultError
from lint.suggestions import suggest
from tests.support import json_in_process, snapshot, vk_in_process
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.checks.fixes import plan_fixes
from vault_kit.checks.runner import context_of, lint
from vault_kit.vault import Vault

FIXABLE = {
    "vault-kit.toml": 'layout = "default"',
    "wiki/concepts/hive.md": "\ufeff---\r\nconfidence: high # sure\r\nrelated: [queen, Diary]\r\n---\r\n"
    "# The Hive\r\n🐝 [[Her Majesty]] and [[Her Majesty#Eggs|eggs]], `[[Her Majesty]]`",
    "wiki/concepts/queen.md": "---\ntitle: Queen\ntype: concept\naliases: [Her Majesty]\n---\n## Eggs\n",
    "wiki/raw/talk.md": "[[Her Majesty]]",
    "Diary.md": "[[Her Majesty]]\n",
}


def fix(root, allow=()):
    with Vault(root) as vault:
        vault.refresh()
        changes = Changeset(root, "lint --fix")
        repairs = plan_fixes(vault.snapshot, changes, None, lint, allow)
        apply_to(vault.snapshot, changes, allow=allow)
    return repairs


def test_fixes_are_surgical_complete_and_one_undo(make_vault):
    root = make_vault(FIXABLE)
    before = snapshot(root)
    assert "+confidence: medium" in vk_in_process(root, "lint", "--fix", "--dry-run").stdout
    assert snapshot(root) == before
    result = json_in_process(root, "lint", "--fix")
    after = snapshot(root)
    assert after["wiki/concepts/hive.md"].decode() == (
        "\ufeff---\r\nconfidence: medium # sure\r\nrelated: [queen, Diary]\r\n"
        "title: The Hive\r\ntype: concept\r\n"
        "---\r\n# The Hive\r\n🐝 [[queen|Her Majesty]] and [[queen#Eggs|eggs]], `[[Her Majesty]]`"
    )
    assert Vault(root).show("queen").properties["related"] == ["[[hive]]"]
    assert [after[path] == before[path] for path in ("Diary.md", "wiki/raw/talk.md")] == [True, True]
    assert [suggested["path"] for suggested in result["suggested_fixes"]] == ["Diary.md", "Diary.md"]
    assert Vault(root).lint(select=["index-mismatch"]) == []
    assert fix(root).fixed == []
    vk_in_process(root, "undo")
    assert snapshot(root) == before


def test_the_persons_notes_are_fixed_only_where_allowed(make_vault):
    root = make_vault(
        {"a.md": "[[B]]", "x/b.md": "[[B2]]", "c.md": "---\naliases: [B2, C2]\n---\n", "d.md": "[[C2]]"}
    )
    assert [suggested.path for suggested in fix(root, ["x"]).suggested] == ["d.md"]
    assert ((root / "x/b.md").read_text(), (root / "d.md").read_text()) == ("[[c|B2]]", "[[C2]]")


def test_a_fix_writes_the_layouts_spelling_and_leaves_invalid_yaml(make_vault):
    files = {
        "people/a.md": "---\nrelated: [b.md, c.md]\n---\n",
        "people/b.md": "",
        "people/c.md": "---\na: b: c\n---\n",
    }
    root = make_vault({"vault-kit.toml": 'layout = "agent-wiki"', **files})
    fix(root)
    assert Vault(root).show("b").properties == {"title": "b", "type": "person", "related": ["a.md"]}
    assert (root / "people/c.md").read_text() == files["people/c.md"]


def test_severity_and_ignores_from_the_settings_and_the_note(make_vault):
    settings = '[lint.severity]\nlinks = "off"\nbroken-link = "error"\n[lint.ignore]\n"Old/*.md" = ["all"]'
    vault = Vault(
        make_vault(
            {
                "vault-kit.toml": settings,
                "a.md": "[[w]]",
                "Old/b.md": "[[x]]",
                "c.md": "---\nvk-lint-ignore: broken-link, orphan\n---\n[[y]]",
                "d.md": '---\nvk-lint-severity: ["broken-link: info"]\n---\n[[z]]',
            }
        )
    )
    assert [(f.path, f.severity) for f in vault.lint()] == [("a.md", "error"), ("d.md", "info")]
    assert [f.path for f in vault.lint(select=["orphan"])] == ["a.md", "d.md"]


def test_an_unknown_rule_in_the_settings_gets_its_line(make_vault):
    with pytest.raises(VaultError, match=r"vault-kit.toml:3: .*did you mean 'orphan'"):
        Vault(make_vault({"vault-kit.toml": '\n[lint.severity]\norphans = "off"'})).lint()


@pytest.mark.parametrize("place", ["vault/base.json", "base.json"])
def test_a_baseline_fails_only_on_new_findings(make_vault, tmp_path, place):
    root = make_vault({"a.md": "[[gone]]"})
    options = ("lint", "--baseline", tmp_path / place, "--fail-on", "info", "--select", "broken-link")
    assert "Recorded 1 finding" in vk_in_process(root, *options).stderr
    (root / "a.md").write_text("\n\n[[gone]] [[new]] [[gone]]")
    result = json_in_process(root, *options, expect=1)
    assert ([finding["column"] for finding in result["findings"]], result["baselined"]) == ([10, 18], 1)
    vk_in_process(root, *options, "--update-baseline")
    vk_in_process(root, *options)


def test_a_baseline_of_single_notes_covers_their_folder(make_vault, tmp_path):
    root = make_vault({f"Films/{n}.md": "Seen." for n in range(3)})
    options = ("lint", "--baseline", tmp_path / "base.json", "--fail-on", "info", "--select", "orphan")
    assert "Recorded 3 findings" in vk_in_process(root, *options).stderr
    for n in range(3, 9):
        (root / f"Films/{n}.md").write_text("Seen.")
    assert json_in_process(root, *options)["baselined"] == 1


def test_the_first_screen_fits_a_terminal_and_names_the_commands(make_vault):
    files = {f"n{n}.md": f"![[p{n}.png]] [[Wax]] [[n{(n + 1) % 30}#No]]" for n in range(30)}
    root = make_vault({**files, "bad.md": "---\na: b: c\n---"})
    lines = vk_in_process(root, "lint", expect=1).stdout.splitlines()
    assert len(lines) <= 24
    assert lines[0].startswith("bad.md:2")
    assert "An embed or attachment is missing: 30 warnings" in lines
    assert any(line.endswith("--select broken-heading") for line in lines)
    listed = vk_in_process(root, "lint", "--select", "broken-link,missing-page").stdout
    assert (listed.count(".png"), listed.count("'Wax'")) == (30, 1)


def test_a_baseline_never_replaces_another_file(make_vault):
    root = make_vault({"data.json": "[1]"})
    assert (
        "not a lint baseline"
        in vk_in_process(root, "lint", "--baseline", root / "data.json", "--update-baseline", expect=2).stderr
    )
    assert (root / "data.json").read_text() == "[1]"


def test_a_saved_report_links_to_notes_and_changes_no_finding(make_vault):
    root = make_vault({"a.md": "[[gone]] #x", "Lint reports/Lint report 2026-01-01.md": "Mine."})
    before = Vault(root).lint()
    path = json_in_process(root, "lint", "--report", "--today", "2026-01-02")["report"]
    assert path == "Lint reports/Lint report 2026-01-02.md"
    assert "&file=a.md), line 1" in (root / path).read_text(encoding="utf-8")
    assert json_in_process(root, "lint", "--report", "--today", "2026-01-01")["report"].endswith(
        "2026-01-01 1.md"
    )
    assert Vault(root).lint() == before
    assert "days old" not in vk_in_process(root, "status", "--today", "2026-02-01").stdout
    assert "31 days old" in vk_in_process(root, "status", "--today", "2026-02-02").stdout


def test_sarif_and_explain(make_vault):
    root = make_vault({"蜂 a.md": "x [[gone]]"})
    (run,) = json.loads(vk_in_process(root, "lint", "--format", "sarif", "--select", "broken-link").stdout)[
        "runs"
    ]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "broken-link"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%E8%9C%82%20a.md", "uriBaseId": "VAULT"},
        "region": {"startLine": 1, "startColumn": 3},
    }
    assert "Silent without a layout" in vk_in_process(None, "lint", "--explain", "stale").stdout


def test_growth_suggestions(make_vault):
    topic = "varroa mites treatment oxalic brood winter"
    vault = Vault(
        make_vault(
            {
                "a.md": f"[[Wax]] {topic}, and again {' or '.join(topic.split())}",
                "b.md": "[[Wax]] " + " by ".join(topic.split()[::-1] + sorted(topic.split())),
                "c.md": "---\nsources: [A book]\n---\n## Open questions\n- Why wax?\n- [x] Done?\n"
                "## Other\nHow?\n\n"
                "Is it cold? #question\n\n> [!question] Answered?\n> Yes.\n",
            }
        )
    )
    vault.refresh()
    assert [(s.kind, s.paths, s.line, s.mentions) for s in suggest(context_of(vault.snapshot))] == [
        ("create-page", ("a.md",), 1, 2),
        ("link-notes", ("a.md", "b.md"), 1, None),
        ("single-source", ("c.md",), 2, None),
        ("open-question", ("c.md",), 5, None),
        ("open-question", ("c.md",), 10, None),
    ]
    (vault.root / "a.md").write_text((vault.root / "a.md").read_text() + " [[b]]")
    vault.refresh()
    assert "link-notes" not in {s.kind for s in suggest(context_of(vault.snapshot))}


@pytest.mark.parametrize("layout", ["default", "agent-wiki", "tiered"])
def test_no_shape_of_value_breaks_a_rule_and_fixes_settle(make_vault, layout):
    chance = random.Random(layout)
    keys = ["title", "type", "sources", "related", "supersedes", "superseded_by", "updated", "last_confirmed"]
    keys += ["confidence", "staleness", "status", "tags", "memory_type", "vk-lint-ignore", "vk-lint-severity"]
    values = [
        "",
        "1",
        ".nan",
        "true",
        "[]",
        "{}",
        "[[n1]]",
        "[n2, null, 3]",
        "{a: [b]}",
        '"[[n3#x|y]]"',
        "high",
    ]
    values += [
        "[[[[]]]]",
        "9999-12-31",
        "0001-01-01",
        "9999 years",
        "concept",
        "[high]",
        "n4.md",
        '"../n5"',
        "'#'",
    ]
    folders = ["wiki/concepts", "concepts", "knowledge/patterns", "memory/episodic"]
    files = {
        f"{chance.choice(folders)}/n{number}.md": "---\n"
        + "".join(f"{key}: {chance.choice(values)}\n" for key in chance.sample(keys, 6))
        + "---\nText.\n"
        for number in range(80)
    }
    root = make_vault({"vault-kit.toml": f'layout = "{layout}"', **files})
    assert fix(root, ["**"]).fixed
    before = snapshot(root)
    fix(root, ["**"])
    assert snapshot(root) == before
    assert Vault(root).lint(select=["invalid-frontmatter"]) == []
    assert suggest(context_of(Vault(root).snapshot))


def test_updated_is_derived_from_a_written_date_only(make_vault):
    pages = {"wiki/concepts/a.md": "---\ncreated: 2020-03-04\n---\n", "wiki/concepts/b.md": ""}
    root = make_vault({"vault-kit.toml": 'layout = "default"', **pages})
    fix(root)
    assert [Vault(root).show(name).properties.get("updated") for name in "ab"] == ["2020-03-04", None]


def test_a_title_keeps_its_headings_number(make_vault):
    root = make_vault({"vault-kit.toml": 'layout = "default"', "wiki/concepts/a.md": "# 1. The *Hive*\n"})
    json_in_process(root, "lint", "--fix")
    assert Vault(root).show("a").properties["title"] == "1. The Hive"
