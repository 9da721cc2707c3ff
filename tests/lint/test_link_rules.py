import random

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
        ("[[Quene rearing]]", "did you mean [[Queen rearing]]?"),
        ("[[Queens rearing]]", "did you mean [[Queen rearing]]?"),
        ("[[Quéen rearing!]]", "did you mean [[Queen rearing]]?"),
        ("![[map.jpg]]", "did you mean [[map.png]]?"),
        ("![[issue-13]]", "'issue-13' does not exist"),
        ("[[paper.pdf]]", "'paper.pdf' does not exist"),
        ("[x](src/main.py)", "'src/main.py' does not exist"),
        ("[x](example.org/issue-12)", "put https:// in front"),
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
    ("link", "existing"),
    [
        ("Exoskeleton", "Endoskeleton.md"),
        ("Microeconomics", "Macroeconomics.md"),
        ("llama", "ollama.md"),
        ("Iran", "Iraq.md"),
        ("Henry VIII", "Henry VII.md"),
        ("issue-13", "issue-12.md"),
        ("v1-11", "v11-1.md"),
        ("C++", "C.md"),
        ("第一章的总结", "第二章的总结.md"),
        ("Album", "Album.jpg"),
        ("Node.js", "Deno.md"),
        ("Alkene", "Alkane.md"),
    ],
)
def test_another_name_is_a_note_not_written_yet(lint, link, existing):
    (finding,) = lint({"a.md": f"[[{link}]]", existing: "", "b.md": "An alkene."}, "broken-link")
    assert (finding.severity, finding.message) == ("info", f"'{link}' does not exist")


@pytest.mark.parametrize(
    "quote",
    [
        "Fix `[[Queen reering]]`.",
        "```\n[[queen reering|queens]]\n```",
        "---\nvk-generated: lint\n---\n'Queen reering' does not exist",
    ],
)
def test_a_note_that_quotes_a_mistyped_link_does_not_make_it_a_word(lint, quote):
    files = {"a.md": "[[Queen reering]]", "Queen rearing.md": "", "To do.md": quote}
    (finding,) = lint(files, "broken-link")
    assert finding.severity == "warning" and finding.message.endswith("did you mean [[Queen rearing]]?")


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


@pytest.mark.parametrize(
    ("text", "severity"),
    [("[[blur]]", "info"), ("[[Blur]]", "warning"), ("- [[blur]]\n- [[Dark]]", "warning")],
)
def test_an_ambiguous_link_is_a_warning_where_the_wrong_file_may_open(lint, text, severity):
    files = {"a.md": text, "Apps/blur.md": "", "Themes/Blur.md": "", "Themes/Dark.md": ""}
    assert [finding.severity for finding in lint(files, "ambiguous-link")] == [severity]


def test_notes_that_need_no_links(lint):
    files = {
        "Sketch.excalidraw.md": "",
        "Plan.md": "---\nexcalidraw-plugin: parsed\n---",
        "Board.canvas": "{}",
        "README.md": "",
        "Bees/Bees.md": "![[Bees.base]]",
        "Bees.base": "",
        "Queen.md": '---\nkind: "[[Bees]]"\n---',
        "Drone.md": '---\nUp: "[[Not written]]"\n---',
        "Worker.md": "parent:: [[Drone]]",
        "Tools/Claude.md": "",
    }
    for rule in ("orphan", "dead-end"):
        assert [finding.path for finding in lint(files, rule)] == ["Tools/Claude.md"]


def test_a_query_leads_on_behind_any_fence_but_not_as_an_example(lint):
    files = {"Due.md": "~~~ tasks\nnot done\n~~~\n", "Howto.md": "````md\n```tasks\nnot done\n```\n````\n"}
    assert [finding.path for finding in lint(files, "dead-end")] == ["Howto.md"]


@pytest.mark.parametrize("rule", ["orphan", "dead-end"])
def test_a_mostly_unlinked_folder_is_one_finding(make_vault, rule):
    films = {f"Films/{year}/{year}-{n}.md": "Seen." for year in ("old", "new") for n in range(6)}
    ring = {f"Notes/{n}.md": f"[[{(n + 1) % 5}]]" for n in range(5)}
    quiet = {"Films/new/quiet.md": "---\nvk-lint-ignore: true\n---"}
    vault = Vault(make_vault({**films, **ring, **quiet, "Notes/lost.md": "Alone."}))
    folder, note = vault.lint(select=[rule])
    assert (folder.path, folder.severity, note.path) == ("Films", "info", "Notes/lost.md")
    assert folder.message.startswith("12 notes")
    assert {place.path for place in folder.related} == set(films)
    assert [finding.severity for finding in vault.lint(["old-1"], select=[rule])] == ["info"]


def test_an_unlinked_subfolder_does_not_excuse_the_notes_beside_it(lint):
    films = {f"Notes/Films/{n}f.md": "Seen." for n in range(20)}
    ring = {f"Notes/{n}.md": f"[[{(n + 1) % 5}]]" for n in range(5)}
    findings = lint({**films, **ring, "Notes/lost.md": "Alone."}, "orphan")
    assert [(f.path, f.severity) for f in findings] == [("Notes/Films", "info"), ("Notes/lost.md", "warning")]


def test_empty_note(lint):
    files = {"a.md": " \n", "b.md": "", "c.md": "[[b]]", "d.md": "---\nx: 1\n---", "2026-01-02.md": ""}
    assert [(f.path, f.severity) for f in lint(files, "empty-note")] == [
        ("a.md", "warning"),
        ("b.md", "info"),
    ]


def test_one_way_link_follows_the_vaults_custom(make_vault):
    def related(**pairs):
        return {f"{name}.md": f"---\nrelated: [{other}]\n---" for name, other in pairs.items()}

    def found(files, name, select=()):
        findings = Vault(make_vault(files, name)).lint(select=select)
        return [(f.severity, f.fixable) for f in findings if f.rule == "one-way-link"]

    one_way = related(a="b", b="")
    assert found(one_way, "plain") == [("info", False)]
    assert found(one_way, "asked", ["one-way-link"]) == [("info", True)]
    assert found(one_way | related(c="d", d="c", e="f", f="e"), "mutual") == [("warning", True)]
    assert found(one_way | {"vault-kit.toml": 'layout = "default"'}, "layout") == [("warning", True)]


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


def test_one_note_gets_what_the_whole_vault_says_of_it(make_vault):
    chance = random.Random(1)
    names = [f"{folder}/n{number}" for folder in ("a", "bb") for number in range(7)]
    targets = [*names, "n1", "n2#No", "Wax", "wax", "Comb"]
    files = {
        f"{name}.md": " ".join(f"[[{target}]]" for target in chance.sample(targets, chance.randrange(4)))
        for name in names
    }
    root, select = make_vault(files), ["links", "files"]
    whole = [part for finding in Vault(root).lint(select=select) for part in finding.parts or [finding]]
    for path in files:
        own, alone = (
            {
                (f.rule, f.line, f.column, f.severity)
                for f in found
                if f.path == path and f.rule != "missing-page"
            }
            for found in (whole, Vault(root).lint([path], select=select))
        )
        assert alone == own


def test_an_unknown_rule_gets_the_nearest(make_vault):
    with pytest.raises(VaultError, match="did you mean 'orphan'"):
        Vault(make_vault({})).lint(select=["orphans"])
