"""`vk query`, `vk tasks`, `vk properties` and results in place."""

import csv
import json

import pytest

from tests.support import snapshot
from tests.support import vk_in_process as vk
from vault_kit import Vault
from vault_kit.palette.actions import ACTIONS
from vault_kit.snapshot.snapshot import Snapshot

TABLE = 'TABLE rating, remark FROM "Books" SORT file.name'
BASE = """filters: file.inFolder("Books")
views:
  - {type: table, name: All, order: [file.name]}
  - {type: table, name: Good, order: [file.name], filters: rating > 0}
"""
FILES = {
    ".obsidian/app.json": '{"userIgnoreFilters": ["Books/Secret"]}',
    "Books/Dune.md": "---\nrating: 5\nremark: '=1+1 | <b>x'\ntags: [scifi]\n---\n- [ ] Lend it\n",
    "Books/Emma.md": "---\nrating: -2\n---\nremark:: see [[Dune]]\n",
    "Books/Secret.md": "---\nrating: 9\n---\n- [ ] Hide it 📅 2026-06-01\n",
    "Books.base": BASE,
    "Shelf.md": f"> [!note]\n> ```dataview\n> {TABLE}\n> ```\n\n"
    "This is `= this.file.name`, not `=SUM(A1)`.\n# Good\n![[Books.base#Good]]\n"
    "```dataviewjs\ndv.list([])\n```\n",
    "Task list.md": "- [ ] Pay #bill 📅 2026-06-20 ⏫\n- [/] Call [due:: 2026-06-01]\n"
    "- [x] Done\n- [-] Dropped\n\n"
    "<private>\n\n- [ ] Unsaid 📅 2026-06-02\n\n</private>\n\n```tasks\ndone\n```\n",
}


@pytest.fixture
def root(make_vault):
    return make_vault(FILES)


def data(root, *words, **options):
    return json.loads(vk(root, *words, "--json", **options).stdout)


def test_a_table_in_every_format(root):
    before = snapshot(root)
    found = data(root, "query", TABLE)
    assert (found["type"], found["columns"]) == ("table", ["File", "rating", "remark"])
    assert [(row[0]["link"], row[1]) for row in found["rows"]] == [
        ("Books/Dune.md", 5),
        ("Books/Emma.md", -2),
    ]
    rows = list(csv.reader(vk(root, "query", TABLE, "--format", "csv").stdout.splitlines()))
    assert rows[1:] == [["Dune", "5", "'=1+1 | <b>x"], ["Emma", "-2", "see [[Dune]]"]]
    markdown = vk(root, "query", "-", "--format", "markdown", stdin=TABLE).stdout.splitlines()
    assert markdown[2] == r"| [[Dune]] | 5 | =1+1 \| \<b>x |"
    assert markdown[3] == "| [[Emma]] | -2 | see [[Dune]] |"
    assert vk(root, "query", TABLE).stdout.splitlines()[2] == "Dune  5       =1+1 | <b>x"
    assert snapshot(root) == before


def test_what_is_given_is_told_apart(root):
    assert len(data(root, "query", "Books.base")["rows"]) == 2
    assert len(data(root, "query", "Books.base", "--view", "Good")["rows"]) == 1
    assert len(data(root, "query", BASE)["rows"]) == 2
    assert len(data(root, "query", "Task list")["rows"]) == len(data(root, "query", "done")["rows"]) == 2
    assert [query["line"] for query in data(root, "query", "Shelf")["queries"]] == [2, 6, 8, 9]
    assert Vault(root).query("Shelf#Good").view == "Good"


def test_an_expression_has_a_host_and_a_clock(root):
    assert data(root, "query", "--expression", "this.rating + 1", "--this", "Dune") == {
        "value": 6,
        "text": "6",
    }
    now = data(root, "query", "--expression", "date(now)", "--today", "2026-06-15T12:30:00")
    assert now["value"] == {"date": "2026-06-15T12:30:00"}


def test_failures_name_their_place(root):
    vk(root, "query", "LIST FROM #none", expect=1)
    assert "line 2, column" in vk(root, "query", "LIST\nWHERE (", expect=2).stderr
    assert "--language" in vk(root, "query", "x = 1", expect=2).stderr
    assert "holds no" in vk(root, "query", "Dune", expect=1).stderr
    assert "--this" in vk(root, "query", "TABLE this.rating").stderr
    assert "Shelf.md:10:1: dataviewjs" in vk(root, "query", "Shelf").stderr
    assert "NOTE#HEADING" in vk(root, "query", "Shelf", "--format", "csv", expect=2).stderr


def test_results_stand_in_place(root):
    text = Vault(root).show("Shelf", render=True).text
    assert text.startswith(
        "> [!note]\n>\n> | File | rating | remark |\n> | --- | --- | --- |\n> | [[Dune]] |"
    )
    assert "This is Shelf, not `=SUM(A1)`." in text and "![[Books.base" not in text
    assert "dv.list([])\n```\n\n*Not run: " in text and "Secret" not in text
    assert "rating" not in vk(root, "show", "Shelf#Good", "--render").stdout


def test_tasks(root):
    def texts(*words):
        return [task["text"] for task in data(root, "tasks", "--today", "2026-06-15", *words)["tasks"]]

    assert texts() == ["Call", "Unsaid", "Pay #bill", "Lend it"]
    assert texts("--done") == ["Done", "Dropped"]
    assert texts("--due", "<today") == ["Call", "Unsaid"]
    assert texts("tag:bill") == texts("pay") == ["Pay #bill"]
    assert texts("tag:scifi") == texts("[rating:5]") == ["Lend it"]
    (task,) = Vault(root).tasks(due="2026-06-20")
    assert (task.path, task.line, task.priority, task.tags) == ("Task list.md", 1, "high", ["bill"])
    assert "names no dates" in vk(root, "tasks", "--due", "soon", expect=2).stderr


def test_tasks_due_copies_nothing_private_and_adds_no_task(root):
    written = (root / ACTIONS["tasks-due"].run(Snapshot(root, today="2026-06-15"), "")).read_text("utf-8")
    assert (
        written.index("Overdue")
        < written.index("- Call")
        < written.index("seven days")
        < written.index("Pay")
    )
    assert not any(text in written for text in ("Unsaid", "Hide it", "[ ]"))


def test_properties(root):
    counts = {entry["name"]: entry for entry in data(root, "properties")["properties"]}
    assert (counts["rating"]["type"], counts["rating"]["notes"]) == ("number", 2)
    assert (counts["remark"]["notes"], counts["remark"]["inline"], counts["tags"]["type"]) == (2, 1, "list")
    assert data(root, "properties", "Tags")["values"] == [{"value": "scifi", "notes": 1}]
    assert "did you mean" in vk(root, "properties", "ratng", expect=1).stderr


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ('TABLE autor FROM "novels"', "there is no folder 'novels'; did you mean 'Shelves/novels'?"),
        ('LIST FROM "Books" OR "novles"', "there is no folder 'novles'; did you mean 'Shelves/novels'?"),
        ('filters: file.inFolder("Boooks")', "there is no folder 'Boooks'; did you mean 'Books'?"),
        ("LIST FROM #scifii", "no note has the tag 'scifii'; did you mean 'scifi'?"),
        ('TABLE ratting FROM "Books"', "no note has the property 'ratting'; did you mean 'rating'?"),
        ("Wrong", "Wrong.md:1: there is no folder 'Films'"),
        ("Wrong.base", "there is no folder 'Films'"),
        ('LIST FROM "Books" WHERE rating > 99', ""),
        ('LIST FROM "Books/Dune"', ""),
        ('LIST FROM "Books" AND -"Archive"', ""),
    ],
)
def test_a_name_that_does_not_exist_gets_a_warning(make_vault, query, told):
    more = {
        "Shelves/novels/Kim.md": "A spy.",
        "Wrong.md": '```dataview\nLIST FROM "Films"\n```\n',
        "Wrong.base": 'filters: file.inFolder("Films")',
    }
    done = vk(make_vault(FILES | more), "query", query, "--json", expect=None)
    assert done.stderr.strip() == (told and f"warning: {told}")
    assert "rows" in json.loads(done.stdout)
