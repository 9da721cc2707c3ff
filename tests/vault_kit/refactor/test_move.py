import json
import os
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from indexer.errors import VaultError
from tests.support import json_in_process, snapshot, vk_in_process, write_files
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.changes.undo_history import undo
from vault_kit.refactor.link_warnings import captured_links
from vault_kit.refactor.move import plan_move
from vault_kit.refactor.named_paths import meant_paths
from vault_kit.snapshot.snapshot import Snapshot


def move(root, old, new, allow=("**",)):
    with Snapshot(root) as vault:
        vault.refresh()
        changeset = Changeset(root, "move")
        moved = plan_move(vault, changeset, dict([meant_paths(vault, old, new)]))
        apply_to(vault, changeset, allow=allow)
    return moved


def front(source):
    return f"---\n{source}\n---\n"


STYLES = [
    (
        "[[Hive]] ![[hive#Roof|the roof]] [[ Hive #^id]]",
        "[[Ann's Box]] ![[Ann's Box#Roof|the roof]] [[ Ann's Box #^id]]",
    ),
    ("[[a/Hive.md]] [[/a/Hive]] [[./Hive]]", "[[b c/Ann's Box.md]] [[/b c/Ann's Box]] [[../b c/Ann's Box]]"),
    ("| h |\n|---|\n| [[Hive\\|box]] |", "| h |\n|---|\n| [[Ann's Box\\|box]] |"),
    (
        '[Hive](Hive.md#A%20b "Hive") [x](<a/Hive.md>)',
        "[Hive](Ann's%20Box.md#A%20b \"Hive\") [x](<b c/Ann's Box.md>)",
    ),
    ("[![](Hive.md)](../a/Hive.md)", "[![](Ann's%20Box.md)](../b%20c/Ann's%20Box.md)"),
    (
        "🐝 `[[Hive]]` %% [[Hive]] %%\n```\n[[Hive]]\n```",
        "🐝 `[[Hive]]` %% [[Ann's Box]] %%\n```\n[[Hive]]\n```",
    ),
    (
        front("up: '[[Hive|h]]' # c\nx: [\"[[Hive]]\"]"),
        front("up: '[[Ann''s Box|h]]' # c\nx: [\"[[Ann's Box]]\"]"),
    ),
    (front("related: [[Hive]]\ntitle: Hive"), front("related: [[Ann's Box]]\ntitle: Hive")),
    (
        front("related: [Hive.md, Other]\nsources: Hive"),
        front("related: [Ann's Box.md, Other]\nsources: Ann's Box"),
    ),
]


@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_each_link_keeps_its_style(make_vault, line_end, encoding):
    def notes(side):
        return {
            f"a/{n}.md": pair[side].replace("\n", line_end).encode(encoding) for n, pair in enumerate(STYLES)
        }

    root = make_vault({"a/Hive.md": "[[#Roof]]", **notes(0)})
    move(root, "hive", "b c/Ann's Box")
    assert snapshot(root) == {"b c/Ann's Box.md": b"[[#Roof]]", **notes(1)}


def test_a_moved_notes_relative_links_follow_it(make_vault):
    root = make_vault(
        {"a/N.md": "![](img/p.png) [[./S]] [s](../a/S.md) [[S]] [[./gone]]", "a/S.md": "", "a/img/p.png": ""}
    )
    assert move(root, "a/N.md", "x/y/").links == 3
    expected = "![](../../a/img/p.png) [[../../a/S]] [s](../../a/S.md) [[S]] [[./gone]]"
    assert (root / "x/y/N.md").read_text() == expected


def test_links_that_the_new_name_would_capture_are_pinned(make_vault):
    root = make_vault({"far/Plan.md": "", "Draft.md": "", "n.md": "[[Plan]] [[Draft]]"})
    move(root, "Draft", "Plan")
    assert (root / "n.md").read_text() == "[[far/Plan]] [[Plan]]"


def test_canvas_cards_follow(make_vault):
    def canvas(path, name):
        nodes = [
            {"id": "1", "type": "file", "file": path, "subpath": "#Roof"},
            {"id": "2", "type": "text", "text": f'"é"\n[[{name}]] and `[[Hive]]`'},
        ]
        return json.dumps({"nodes": nodes}, indent="\t", ensure_ascii=False)

    root = make_vault({"Hive.md": "", "map.canvas": canvas("Hive.md", "Hive")})
    move(root, "Hive.md", "a/")
    assert (root / "map.canvas").read_text("utf-8") == canvas("a/Hive.md", "Hive")
    move(root, "Hive", "Büx")
    assert (root / "map.canvas").read_text("utf-8") == canvas("a/Büx.md", "Büx")


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("a/hive.md", "a/Hive.md", "a/Hive.md"),
        ("a", "A", "A/hive.md"),
        ("a", "b", "b/a/hive.md"),
        ("[[hive]]", "Dr. Finch", "a/Dr. Finch.md"),
        ("hive", "B", "b/hive.md"),
        ("hive", ".", "hive.md"),
        ("a/hive.md", "A/hive.md", "a/hive.md"),
    ],
)
def test_what_old_and_new_mean(make_vault, old, new, result):
    root = make_vault({"a/hive.md": "x", "b/p.png": ""})
    move(root, old, new)
    assert snapshot(root) == {result: b"x", "b/p.png": b""}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("a/x.md", "Y.md", "already exists"),
        ("a", "a/b", "into itself"),
        ("a/x.md", "C# notes", "cannot link"),
        ("a/x.md", "why?", "cannot hold"),
        ("a/x.md", "../out.md", "outside the vault"),
        ("a/x.md", ".trash/x.md", "cannot link"),
        ("nothing", "z", "no note"),
        ("a/x.md", "", "NEW is empty"),
    ],
)
def test_a_bad_move_changes_nothing(make_vault, old, new, message):
    root = make_vault({"a/x.md": "", "y.md": "[[x]]"})
    with pytest.raises(VaultError, match=message):
        move(root, old, new)
    assert snapshot(root) == {"a/x.md": b"", "y.md": b"[[x]]"}


def test_evidence_is_left_and_generated_links_need_no_permission(make_vault):
    block = "Mine\n\n<!-- vault-kit:begin index v1 -->\n- [[{}]]\n<!-- vault-kit:end index -->\n"
    files = {"wiki/a.md": "", "wiki/raw/r.md": "[[a]]", "index.md": block.format("a")}
    root = make_vault({"vault-kit.toml": 'layout = "default"', **files})
    assert "wiki/raw/r.md:1" in move(root, "a", "wiki/b", allow=()).warnings[0]
    assert ((root / "wiki/raw/r.md").read_text(), (root / "index.md").read_text()) == (
        "[[a]]",
        block.format("b"),
    )


def test_bookmarks_follow_a_move_and_its_undo(make_vault):
    marks = '{"items": [{"path": "%s"},\r\n {"path":"%s/n.md", "title": "x"}, {"path": "xy/n.md"}]}'
    root = make_vault({"x/n.md": "", ".obsidian/bookmarks.json": (marks % ("x", "x")).encode()})
    before = snapshot(root)
    move(root, "x", "é")
    assert (root / ".obsidian/bookmarks.json").read_bytes().decode() == marks % ("é", "é")
    undo(root)
    assert snapshot(root) == before


def test_a_move_sees_what_the_changeset_already_holds(make_vault):
    root = make_vault({"a.md": "", "b.md": "[[a]]"})
    with Snapshot(root) as vault:
        vault.refresh()
        changeset = Changeset(root, "dream")
        changeset.create("new.md", "[[a]] [[b]]")
        plan_move(vault, changeset, {"b.md": "c.md"})
        plan_move(vault, changeset, {"a.md": "d.md"})
        apply_to(vault, changeset, allow=["**"])
    assert snapshot(root) == {"d.md": b"", "c.md": b"[[d]]", "new.md": b"[[d]] [[c]]"}


def test_a_fixed_name_that_captures_links_is_warned_of(make_vault):
    root = make_vault({"far/index.md": "", "n.md": "[[index]]"})
    changeset = Changeset(root, "wiki index")
    changeset.write_block("index.md", "index", "x")
    with Snapshot(root) as vault:
        assert "takes 1 link from far/index.md, as at n.md:1" in captured_links(vault, changeset)[0]


FOLDER = st.sampled_from(["", "a/", "a/b/", "ba/", "é (x/"])
PATH = st.builds(str.__add__, FOLDER, st.sampled_from(["N.md", "M, 1%.md", "p.png", "p.png.md"]))


def spellings(path):
    name = path.rpartition("/")[2]
    return [path, name, f"./{name}", f"../{path}", f"/{path}", f"b/{name}"]


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.sets(PATH, min_size=2, max_size=7), st.data())
def test_the_graph_is_the_same_after_any_move(tmp_path_factory, paths, data):
    texts = [text for path in sorted(paths) for text in spellings(path)]
    properties = json.dumps({"up": [f"[[{text}]]" for text in texts]}, ensure_ascii=False)
    body = "\n".join(f"[[{t.removesuffix('.md')}#h|x]] ![](<{t.replace('%', '%25')}>)" for t in texts)
    root = write_files(tmp_path_factory.mktemp("vault"), dict.fromkeys(paths, front(properties) + body))

    def graph():
        with Snapshot(root) as vault:
            vault.refresh()
            return {source: [edge.target for edge in edges] for source, edges in vault.graph.edges.items()}

    files, before = snapshot(root), graph()
    old = data.draw(st.sampled_from(sorted(paths | {p.partition("/")[0] for p in paths})))
    new = data.draw(PATH.filter(lambda p: p not in paths and p[-3:] == old[-3:])) if old in paths else "z/b"
    moved = move(root, old, new).files
    after = graph()
    for source, targets in before.items():
        reached = zip(targets, after[moved.get(source, source)], strict=True)
        assert all(now == moved.get(then, then) for then, now in reached if then)
    undo(root)
    assert snapshot(root) == files


def test_move_history_and_undo_from_the_command_line(make_vault):
    files = {"a.md": b"", "n.md": b"[[a]]\n"}
    root = make_vault(files)
    assert "--allow a.md --allow b.md --allow n.md" in vk_in_process(root, "move", "a", "b", expect=2).stderr
    assert "-[[a]]\n+[[b]]\n" in vk_in_process(root, "move", "a", "b", "--dry-run").stdout
    assert sorted(os.listdir(root)) == ["a.md", "n.md"]
    result = json_in_process(root, "move", "a", "b", "--allow", "*.md")
    assert (result["id"], result["links"], result["files"][0]["source"]) == ("1", 1, "a.md")
    assert "Undid change 1 (vk move)" in vk_in_process(root, "undo").stdout
    assert snapshot(root) == files
    listed = json_in_process(root, "history")["changes"]
    assert [(entry["command"], entry["undone_by"]) for entry in listed] == [("undo 1", None), ("move", "2")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "name"), [(b"y\n", "b.md"), (b"\n", "a.md")])
def test_on_a_terminal_the_person_is_asked(make_vault, answer, name):
    import pty
    import subprocess

    from tests.support import REPOSITORY

    root = make_vault({"a.md": ""})
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    command = [sys.executable, "-m", "vault_kit", "--vault", root, "move", "a", "b"]
    subprocess.run(command, stdin=theirs, stderr=theirs, cwd=REPOSITORY, timeout=60)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"rename to b.md" in shown and list(snapshot(root)) == [name]


def test_a_partial_scan_refuses_the_move(make_vault, monkeypatch):
    root = make_vault({"a.md": "", "locked/n.md": "[[a]]"})
    monkeypatch.setattr("indexer.cache.cache.Cache.unreadable", {"locked": "Permission denied"})
    with pytest.raises(VaultError, match="cannot read locked"):
        move(root, "a", "b")


def test_what_only_looks_like_a_link_is_named_and_left(make_vault):
    text = (
        front('about: see [[Hive]] now\nup: "[[Hive]]"')
        + '[h]: Hive.md\n\n<a href="Hive.md">x</a> `<a href="Hive.md">`\n\n%%\n[[Hive]] [[Other]]\n%%\n'
        + "\n```\n[h]: Hive.md\n```\n"
    )
    invalid = front("related: [[Hive]], [[Other]]")
    root = make_vault({"Hive.md": "", "Other.md": "", "a.md": text, "b.md": invalid})
    places = [warning.split()[0] for warning in move(root, "Hive", "Box").warnings]
    assert sorted(places) == ["a.md:10", "a.md:2", "a.md:5", "a.md:7", "b.md:2"]
    assert (root / "a.md").read_text() == text.replace('up: "[[Hive]]"', 'up: "[[Box]]"')
    assert (root / "b.md").read_text() == invalid


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
def test_a_note_with_a_second_name_is_edited_once_and_its_symlink_never_breaks(make_vault):
    root = make_vault({"Hive.md": "", "d/AGENTS.md": "[[Hive]]"})
    (root / "d/CLAUDE.md").symlink_to("AGENTS.md")
    move(root, "Hive", "Box")
    move(root, "d", "e")
    assert (root / "e/CLAUDE.md").is_symlink()
    assert (root / "e/CLAUDE.md").read_text() == "[[Box]]"
    with pytest.raises(VaultError, match=r"e/CLAUDE\.md is a symbolic link to e/AGENTS\.md"):
        move(root, "AGENTS", "e/Rules")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_note_whose_name_is_not_utf8_keeps_its_links(make_vault):
    name = os.fsdecode(b"d/caf\xe9.md")
    root = make_vault({"Hive.md": "", name: "[[Hive]] [[../Hive]]"})
    before = snapshot(root)
    move(root, "Hive", "Box")
    assert (root / name).read_text() == "[[Box]] [[../Box]]"
    move(root, "d", "e/f")
    assert (root / "e/f" / name[2:]).read_text() == "[[Box]] [[../../Box]]"
    undo(root)
    undo(root)
    assert snapshot(root) == before


def test_dotted_paths_start_from_the_working_directory(make_vault, monkeypatch):
    root = make_vault({"a.md": "top", "n/a.md": "below", "o/c.md": ""})
    monkeypatch.chdir(root / "n")
    assert move(root, "./a.md", "./b").files == {"n/a.md": "n/b.md"}
    assert move(root, "./b.md", "../o/").files == {"n/b.md": "o/b.md"}
    assert move(root, "o/c.md", ".").files == {"o/c.md": "n/c.md"}


@pytest.mark.parametrize(
    ("old", "new", "meant"),
    [
        ("Hive", "Box", "a/Box.md"),
        ("[[Hive]]", "[[Box]]", "a/Box.md"),
        ("Hive", "hive", "a/hive.md"),
        ("a/Hive", "Box", "Box.md"),
        ("Hive", "Hive", "Hive.md"),
        ("Hive", ".", "Hive.md"),
        ("Hive", "b", "b/Hive.md"),
    ],
)
def test_two_bare_names_mean_a_rename_in_place(make_vault, old, new, meant):
    vault = Snapshot(make_vault({"a/Hive.md": "", "b/x.md": ""}))
    assert meant_paths(vault, old, new) == ("a/Hive.md", meant)


def test_a_mistyped_folder_is_offered(make_vault):
    with pytest.raises(VaultError, match="the folder Guides"):
        move(make_vault({"Guides/a.md": ""}), "Guidez", "x")


def test_an_undo_warns_of_links_that_were_written_to_the_new_name(make_vault):
    root = make_vault({"a/Hive.md": "", "b.md": "[[Hive]] [[Nowhere]]"})
    move(root, "Hive", "Box")
    (root / "later.md").write_text("\n[[Box]]")
    assert json_in_process(root, "undo")["warnings"] == [
        "later.md:2 [[Box]] was written after the move; that file is a/Hive.md again"
    ]


def test_history_and_undo_need_a_folder_but_no_valid_settings(make_vault, tmp_path):
    root = make_vault({"a.md": ""})
    move(root, "a", "b")
    (root / "vault-kit.toml").write_text("[")
    assert len(json_in_process(root, "history")["changes"]) == 1
    assert json_in_process(root, "undo")["files"][0]["path"] == "a.md"
    assert "is not a folder" in vk_in_process(tmp_path / "nope", "undo", expect=2).stderr


def test_a_binary_file_named_like_a_base_does_not_stop_a_move(make_vault):
    root = make_vault({"A.md": "[[B]]", "B.md": "", "merge.base": bytes(range(256))})
    assert "merge.base" in vk_in_process(root, "move", "B", "C", "--allow", "**").stderr
    assert (root / "A.md").read_text() == "[[C]]"
