import json
import random

import pytest

from indexer.errors import VaultError
from tests.support import snapshot, vk_in_process
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.changes.undo_history import undo
from vault_kit.service.edits import merge, move, rename_heading, rename_property, rename_tag, trash
from vault_kit.snapshot.snapshot import Snapshot


def done(root, operation, *names):
    """Apply it, and give the warnings."""
    with Snapshot(root) as vault:
        vault.refresh()
        changes = Changeset(root, "test")
        operation(vault, changes, *names)
        return apply_to(vault, changes, allow=["**"]).warnings


def check(make_vault, files, operation, *names):
    """A file is its text, or its texts before and after. Undo must give back every byte."""
    pairs = {path: text if isinstance(text, tuple) else (text, text) for path, text in files.items()}
    root = make_vault({path: old.encode() for path, (old, _) in pairs.items() if old is not None})
    before = snapshot(root)
    warnings = done(root, operation, *names)
    after = {path: (root / path).read_bytes().decode() for path in pairs if (root / path).exists()}
    assert after == {path: new for path, (_, new) in pairs.items() if new is not None}
    undo(root)
    assert snapshot(root) == before
    return warnings


def both(text, old, new):
    """`@` stands where the name must change."""
    return text.replace("@", old), text.replace("@", new)


def fence(language, text):
    return f"```{language}\n{text}\n```\n"


KEPT = [
    "plain 🐝 words  ",
    "",
    "\ttabbed",
    "<!-- #bee [[Hive#Roof]] -->",
    "`#bee` `[[Hive#Roof]]` `[size:: 1]`",
]
KEPT += ["```\n#bee [[Hive#Roof]]\nsize:: 1\n```", "https://a.example/#bee #beekeeper a#bee", "$$\n#bee\n$$"]
KEPT += ["[[Other#Roof]] [[Other#bee]] sizes:: 2", "the size of the Roof"]
CHANGING = {
    "tag": ["#@", "- [ ] a #@/queen, b", "> **#@**", "| a |\n|---|\n| #@ |", "%% #@ %%", "## On #@"],
    "property": ["@:: 1", "**@**:: 2", "- a [@:: 3] (@:: 4)", "- [ ] do\n  it [@:: 5]", "> @:: 6"],
    "heading": [
        "[[Hive#@]]",
        "![[Hive#Top#@|Roof]]",
        "[a](Hive.md#@)",
        '[a](<Hive.md#@> "t")',
        "%% [[Hive#@]] %%",
    ],
}
CHANGING["heading"] += ["| a |\n|---|\n| [[Hive#@\\|b]] |"]
FRONT = {
    "tag": ["tags: [a, @] # bee", "tags:\n  - '#@/x'\n  - \"@\"\nbee: bee", "Tags: a, @", "tags: #@"],
    "property": ["@: 1.10 # size", "a: size\n'@':\n  - size: 1", '"@": |\n  size: x', "{a: 1, @: 2}"],
    "heading": ['up: "[[Hive#@]]"', "up:\n  - '[[Hive#@|a]]' # Roof"],
}


@pytest.mark.parametrize(
    ("kind", "operation", "old", "new"),
    [
        ("tag", rename_tag, "bee", "apis/Né"),
        ("property", rename_property, "size", "Größe"),
        ("heading", rename_heading, "Roof", "Lid"),
    ],
)
def test_only_the_name_changes_however_the_note_is_saved(make_vault, kind, operation, old, new):
    chance = random.Random(kind)
    files = {
        "Hive.md": both("# Top\n## @\n", "Roof", new if kind == "heading" else "Roof"),
        "Other.md": "# Roof\n",
    }
    for number in range(60):
        parts = chance.choices(KEPT + CHANGING[kind], k=chance.randrange(1, 9))
        text = chance.choice(["", f"---\n{chance.choice(FRONT[kind])}\n---\n"]) + "\n\n".join(parts)
        text = (text + chance.choice(["", "\n"])).replace("\n", chance.choice(["\n", "\r\n"]))
        files[f"{number}.md"] = both(chance.choice(["", "\ufeff"]) + text, old, new)
    check(make_vault, files, operation, f"Hive#{old}" if kind == "heading" else old, new)


def test_a_tag_merges_into_another_and_queries_follow(make_vault):
    queries = fence("dataview", 'LIST FROM #@/q OR -#@ WHERE contains(file.tags, "#@")')
    queries += fence("tasks", "tags include #@") + fence("query", 'tag:#@ -tag:@/q "tag:bee" bee')
    files = {
        "a.md": ("---\ntags: [Bee, apis, x]\n---\n#BEE/Queen", "---\ntags: [apis, x]\n---\n#apis/Queen"),
        "b.md": ("## On #bee\n", "## On #apis\n"),
        "c.md": ("[[b#On bee]]", "[[b#On apis]]"),
        "q.md": both(queries, "bee", "apis"),
        "js.md": fence("dataviewjs", 'dv.pages("#bee")') + fence("tasks", "tags include be"),
        "b.base": both("filters: file.hasTag('x', \"@\")\n", "bee", "apis"),
        "c.canvas": both(json.dumps({"nodes": [{"type": "text", "text": "é\n#@ `#bee`"}]}), "bee", "apis"),
        ".obsidian/graph.json": both('{"colorGroups": [{"query": "tag:#@  "}]}', "bee", "apis"),
    }
    assert check(make_vault, files, rename_tag, "#bee", "apis") == [
        "js.md:2 'bee' in JavaScript stays as it is; check it by hand",
        "js.md:5 'be' in a query no longer matches #apis; check it by hand",
    ]


def test_a_tag_that_yaml_would_misread_gets_quotes(make_vault):
    check(make_vault, {"a.md": both("---\ntags:\n  - @\n---\n", "bee", '"true"')}, rename_tag, "bee", "true")


def test_a_property_is_spelled_as_each_language_needs(make_vault):
    base = "filters: '{} > 1 && note{} && file.hasProperty(\"{}\")'\nviews:\n  - order: [{}]\n"
    files = {
        "a.md": ("---\nDue: 1\n---\n", "---\nAnn's day: 1\n---\n"),
        "b.md": ("---\ndue: [1]\nAnn's day: 2\n---\n", "---\nAnn's day:\n  - 2\n  - 1\n---\n"),
        "q.md": both(fence("dataview", "TABLE @ WHERE this.@") + "`= this.@`", "due", "anns-day"),
        "s.md": both(fence("query", "[@:1]"), "due", "Ann's day"),
        "b.base": (
            base.format("due", ".due", "due", "due"),
            base.format("note[\"Ann''s day\"]", "[\"Ann''s day\"]", "Ann''s day", "Ann's day"),
        ),
        ".obsidian/types.json": both('{"types": {"@": "number", "a": "due"}}', "due", "Ann's day"),
    }
    assert check(make_vault, files, rename_property, "due", "Ann's day") == []


def test_a_value_is_not_redacted_for_its_new_name(make_vault):
    files = {"a.md": both("---\n@: x7Kq2mVb9Lp4Zr8T\n---\n", "code", "api_key")}
    files["q.md"] = both(fence("dataview", 'TABLE @ AS "Code"'), "code", "api_key")
    assert check(make_vault, files, rename_property, "code", "api_key") == []


def test_links_to_a_heading_follow_from_cards_bookmarks_and_headings(make_vault):
    card = {"nodes": [{"subpath": "#@", "type": "file", "file": "Hive.md"}, {"subpath": "#Roof"}]}
    files = {
        "Hive.md": ("# A\n## Roof ##\n### Tin\n[[#roof]]\n", "# A\n## Lid: top ##\n### Tin\n[[#Lid top]]\n"),
        "a.md": both("[[Hive#@#Tin]] [[Hive#Tin]]\n# See [[Hive#@]]\n", "Roof", "Lid top"),
        "b.md": both("[[a#See Hive @]]", "Roof", "Lid top"),
        "m.md": both("[a](Hive.md#@)", "Roof", "Lid%20top"),
        "c.canvas": both(json.dumps(card), "Roof", "Lid top"),
        ".obsidian/bookmarks.json": both('{"path": "Hive.md",\n "subpath": "#@"}', "Roof", "Lid top"),
    }
    check(make_vault, files, rename_heading, "Hive#Roof", "Lid: top")


def test_a_heading_that_takes_the_words_of_a_later_one_leaves_it_its_links(make_vault):
    files = {
        "H.md": both("# A\n## @\n# B\n## Y\n", "X", "Y"),
        "a.md": ("[[H#X]] [[H#Y]]", "[[H#Y]] [[H#B#Y]]"),
    }
    check(make_vault, files, rename_heading, "H#X", "Y")


def test_queries_and_settings_follow_a_folder(make_vault):
    text = fence("dataview", 'LIST FROM "@" OR "@/a" WHERE file.folder = "@"') + fence(
        "tasks", "path includes @"
    )
    files = {
        "Journal/a.md": ("x", None),
        "My log/a.md": (None, "x"),
        "q.md": both(text + "> ```dataview\n> LIST\n> FROM [[@/a]]\n> ```\n", "Journal", "My log"),
        "s.md": both(fence("query", "path:@"), "Journal", '"My log"'),
        "o.md": fence("dataview", 'LIST FROM "Journals"'),
        "t.md": both("---\nTQ_extra_instructions: |-\n  folder includes @\n---\n", "Journal", "My log"),
        "b.base": both('filters: file.inFolder("@")', "Journal", "My log"),
        ".obsidian/app.json": both('{"attachmentFolderPath": "@/img", "a": "Journal"}', "Journal", "My log"),
        ".obsidian/daily-notes.json": both('{\r\n"folder": "@/", "template": "@/a"}', "Journal", "My log"),
    }
    assert check(make_vault, files, move, "Journal", "My log") == []


def test_queries_settings_and_headings_follow_a_note(make_vault):
    files = {
        "Books.md": ("x", None),
        "q.md": both(fence("dataview", 'LIST FROM [[@]] OR "@"') + "# On [[@]]\n", "Books", "Ann's"),
        "a.md": both("[[q#On @]]", "Books", "Ann's"),
        "js.md": '`$= dv.page("Books")`',
        "b.base": both("filters: '!a.contains(link(\"@\"))'", "Books", "Ann''s"),
        ".obsidian/daily-notes.json": both('{"template": "@"}', "Books", "Ann's"),
    }
    [warning] = check(make_vault, files, move, "Books", "Ann's")
    assert warning.startswith("js.md:1 'Books' in JavaScript")


def test_a_merge_keeps_text_properties_and_links(make_vault):
    old = "---\ntags: [b]\nv: 1.10 # mine\nstatus: old\n---\n"
    old += "[[./Pic]] a[^1] ^id\n## Notes\n[[#Notes]]\n\n[^1]: x\n"
    secret = "\n<private>DB_PASSWORD=hunter2hunter2</private>\n"
    into = "\ufeff---\ntags: [a]\nstatus: new\n---\n## Notes\nb[^1] ^id\n\n[^1]: y"
    merged = (
        "\ufeff---\ntags: [a, b]\nstatus: new\nv: 1.10 # mine\naliases:\n  - Old\n---\n"
        "## Notes\nb[^1] ^id\n\n[^1]: y\n\n# Properties of Old\n\n- status: old\n\n"
        "# Old\n\n[[./d/Pic]] a[^1-2] ^id-2\n## Notes (Old)\n[[#Notes (Old)]]\n\n[^1-2]: x\n"
    )
    files = {
        "d/Old.md": (old + secret, None),
        "d/Pic.md": "",
        "New.md": (into.replace("\n", "\r\n"), (merged + secret).replace("\n", "\r\n")),
        "a.md": (
            "[[Old|o]] [[Old#Notes]] ![[Old#^id]] [[New#^id]] [[New#Notes]]",
            "[[New|o]] [[New#Notes (Old)]] ![[New#^id-2]] [[New#^id]] [[New#Notes]]",
        ),
        "q.md": both(fence("dataview", "LIST FROM [[@]]"), "Old", "New"),
    }
    warnings = "\n".join(check(make_vault, files, merge, "Old", "New"))
    assert all(clash in warnings for clash in ("'^id'", "'[^1]'", "'Notes'", "status: old"))


def test_the_trash_names_what_breaks(make_vault):
    files = {
        "a/Hive.md": ("[[p.png]]", None),
        "b/c/Hive.md": "",
        "p.png": ("x", None),
        "n.md": "[[Hive]]\n![[p.png]]\n" + fence("dataview", 'LIST FROM "a"'),
    }
    assert check(make_vault, files, trash, ["a", "a/Hive", "p.png"]) == [
        "n.md:1 [[Hive]] will reach b/c/Hive.md",
        "n.md:2 ![[p.png]] will break",
        "n.md:4 'a' in a query names what goes to the trash; check it by hand",
    ]


EVIDENCE = {"vault-kit.toml": 'layout = "default"\n', "wiki/raw/e.md": "---\nk: 1\n---\n#bee [[a#H]]\n"}


@pytest.mark.parametrize(
    "step",
    [(rename_tag, "bee", "b"), (rename_property, "k", "j"), (rename_heading, "a#H", "I"), (merge, "a", "b")],
)
def test_evidence_stays_and_is_named(make_vault, step):
    root = make_vault({**EVIDENCE, "a.md": "---\nk: 2\n---\n# H\n#bee\n", "b.md": "b\n"})
    [warning] = done(root, *step)
    assert warning.startswith("wiki/raw/e.md:") and "is evidence" in warning
    assert (root / "wiki/raw/e.md").read_text() == EVIDENCE["wiki/raw/e.md"]


def test_refusals_name_the_cause_and_write_nothing(make_vault):
    files = {
        **EVIDENCE,
        ".obsidian/app.json": '{"userIgnoreFilters": ["Secret/"]}',
        "Secret/s.md": "mine",
        "a.md": "---\nx: 1\ny: 2\n---\n# A\n## N\n# B\n## N\nz:: 1\n",
        "open.md": "```\ncode",
        "bad.md": "---\na: [\n---\n",
    }
    root = make_vault(files)
    before = snapshot(root)
    for reason, *step in [
        ("Excluded files and a.md is not", merge, "s", "a"),
        ("evidence", merge, "e", "a"),
        ("evidence", merge, "a", "e"),
        ("itself", merge, "a", "a"),
        ("only whole notes", merge, "a#A", "open"),
        ("open code block", merge, "a", "open"),
        ("not valid YAML", merge, "bad", "a"),
        ("did you mean 'bee'", rename_tag, "bees", "b"),
        ("cannot be a tag", rename_tag, "bee", "a b"),
        ("different values in a.md", rename_property, "x", "y"),
        ("inline field", rename_property, "z", "a.b"),
        ("A#N\n.*B#N", rename_heading, "a#N", "M"),
        ("its headings are: A, N", rename_heading, "a#Z", "M"),
        ("there is no note", trash, ["a", "nothing"]),
    ]:
        with pytest.raises(VaultError, match=reason):
            done(root, *step)
    assert snapshot(root) == before


def test_a_rename_asks_before_it_changes_a_note(make_vault):
    root = make_vault({"a.md": "#Linux #linux"})
    assert "--allow" in vk_in_process(root, "rename", "tag", "Linux", "linux", expect=2).stderr
    report = vk_in_process(root, "rename", "tag", "Linux", "linux", "--allow", "a.md", "--json")
    assert json.loads(report.stdout)["uses"] == 1 and (root / "a.md").read_text() == "#linux #linux"
