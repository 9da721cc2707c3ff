import pytest

from vault_kit import Vault, VaultError


@pytest.fixture
def lint(make_vault):
    return lambda files, rule: Vault(make_vault(files)).lint(select=[rule])


@pytest.mark.parametrize(
    ("link", "hint"),
    [
        ("[[Queen reering]]", "did you mean [[Queen rearing]]?"),
        ("[[queen-rearing]]", "did you mean [[Queen rearing]]?"),
        ("[[wrong/Queen rearing]]", "did you mean [[Queen rearing]]?"),
        ("[[Grafting]]", "it is an alias of [[Queen rearing]]"),
        ("![[map]]", "did you mean [[map.png]]?"),
        ("[[issue-13]]", "'issue-13' does not exist"),
    ],
)
def test_broken_link_says_what_was_meant(lint, link, hint):
    files = {
        "a.md": f"\nSee {link}",
        "x/Queen rearing.md": "---\naliases: [Grafting]\n---",
        "map.png": "",
        "issue-12.md": "",
    }
    (finding,) = lint(files, "broken-link")
    assert (finding.severity, finding.path, finding.line, finding.column) == ("warning", "a.md", 2, 5)
    assert finding.message.endswith(hint)


@pytest.mark.parametrize(
    "text",
    [
        "%% [[gone]] %%",
        "a %% one\n[[gone]] %%",
        "[[{{date}}]]",
        "[[<% tp.file.title %>]]",
        "`[[gone]]`",
        "[[A]]",
    ],
)
def test_broken_link_does_not_cry_wolf(lint, text):
    assert lint({"a.md": text}, "broken-link") == []


def test_broken_heading(lint):
    files = {
        "a.md": "[[b#my heading]] [[b#^id]] [[b#]] ![[d.pdf#page=2]] [[gone#x]]\n"
        "[[b#my-heading]]\n[[b#^no]]\n[[#Top]]",
        "b.md": "# My heading?\n\ntext ^ID",
        "d.pdf": "",
    }
    findings = lint(files, "broken-heading")
    assert [finding.line for finding in findings] == [2, 3, 4]
    assert "did you mean 'My heading?'" in findings[0].message


def test_ambiguous_link(lint):
    files = {"a.md": "[[Dup]]\n[[x/Dup]]", "x/Dup.md": "", "y/Dup.md": "", "y/beside.md": "[[Dup]]"}
    (finding,) = lint(files, "ambiguous-link")
    assert (finding.path, finding.line) == ("a.md", 1)
    assert [place.path for place in finding.related] == ["x/Dup.md", "y/Dup.md"]


def test_orphan(lint):
    exempt = [
        "2026-01-31.md",
        "Daily/x.md",
        "01 Templates/t.md",
        "z/Archive/old.md",
        "Forms/f.md",
        "Days/first.md",
    ]
    files = dict.fromkeys(exempt, "") | {
        "a.md": "[[b]] [[a]]",
        "b.md": "",
        "Archived ideas.md": "",
        ".obsidian/templates.json": '{"folder": "Forms"}',
        ".obsidian/daily-notes.json": '{"folder": "Days/"}',
    }
    assert [finding.path for finding in lint(files, "orphan")] == ["Archived ideas.md", "a.md"]


@pytest.mark.parametrize("back", ['"[[a]]"', "[[a]]", "a.md", "[a]"])
def test_one_way_link(lint, back):
    files = {
        "a.md": '---\nrelated:\n- "[[b]]"\n- "[[c]]"\n---',
        "b.md": f"---\nrelated: {back}\n---",
        "c.md": "[[a]]",
    }
    (finding,) = lint(files, "one-way-link")
    assert (finding.path, finding.line, finding.related[0].path, finding.fix.path) == (
        "a.md",
        4,
        "c.md",
        "c.md",
    )


def test_invalid_frontmatter_spares_templates(lint):
    files = {"a.md": "---\nx: 1\ny: a: b\n---", "Templates/t.md": "---\ntitle: {{title}} notes\n---"}
    assert [(f.path, f.line, f.severity) for f in lint(files, "invalid-frontmatter")] == [
        ("Templates/t.md", 2, "info"),
        ("a.md", 3, "error"),
    ]


def test_legacy_property(lint):
    files = {"a.md": "---\ntags: a, b\n---", "b.md": "---\ntags: [a, b]\n---"}
    assert [finding.path for finding in lint(files, "legacy-property")] == ["a.md"]


def test_paths_narrow_the_findings_but_not_the_graph(make_vault):
    vault = Vault(make_vault({"x/a.md": "[[gone]]", "b.md": "[[a]] [[lost]]"}))
    for scope in ("x", "x/a.md", "a"):
        assert [f.rule for f in vault.lint([scope], select=["broken-link", "orphan"])] == ["broken-link"]


def test_an_unknown_rule_gets_the_nearest(make_vault):
    with pytest.raises(VaultError, match="did you mean 'orphan'"):
        Vault(make_vault({})).lint(select=["orphans"])
