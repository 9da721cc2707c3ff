import json
import subprocess
import sys

import click
import pytest

from tests.support import REPOSITORY, snapshot, vk, vk_in_process, vk_json
from vault_kit.cli import run as run_vk

FILES = {
    "Hive.md": "# Care\nFeed syrup #now, see `[[x]]` \x1b[31m.\n",
    "Draft.md": "syrup draft quick\n",
    "蜂蜜.md": "图书馆 café\n",
}


@pytest.fixture
def root(make_vault):
    return make_vault(FILES)


@pytest.fixture
def run(root, capsys):
    """The command line in this process: the exit code, stdout and stderr."""
    return lambda *args: (run_vk(["--vault", str(root), *args]), *capsys.readouterr())


def test_json_and_stdin_leave_the_vault_as_it_was(root):
    before = snapshot(root)
    found = vk_json(root, "search", "-", stdin="图书馆\r\n", env={"LC_ALL": "C"})
    assert (found["query"], found["total"]) == ("图书馆", 1)
    assert {"path", "title", "heading", "line", "score", "snippet", "zone", "uri"} <= found["results"][
        0
    ].keys()
    assert snapshot(root) == before


def test_text_and_markdown(run):
    code, out, _ = run("search", "feed")
    assert (code, out.splitlines()[0]) == (0, "Hive.md:2  Care")
    assert "obsidian://open?vault=vault&file=Hive.md%23Care" in out
    assert "\x1b" not in out
    assert run("search", "feed", "--format", "markdown")[1].startswith(
        r"- [[Hive#Care]] — ==Feed== syrup \#now"
    )
    assert "whole note" in run("search", "feed", "--explain")[1]
    assert "Draft.md:1" in run("similar", "Hive")[1]


def test_a_negated_word_is_not_an_option(run):
    for args in (["syrup", "-quick"], ["-draft syrup", "--limit", "5"], ["--limit=5", "--", "-q", "syrup"]):
        code, out, _ = run("search", *args)
        assert (code, "Hive.md" in out, "Draft.md" in out) == (0, True, False)
    assert run("search", "syrup", "-n1") == run("search", "syrup", "--limit", "1")
    assert "No such option" in run("search", "syrup", "--limt", "3")[2]
    assert "requires an argument" in run("search", "syrup", "--limit")[2]


def test_exit_codes_and_notices(run):
    assert run("search", "zzzzzz")[:2] == (1, "")
    assert run("search")[0] == run("search", " ")[0] == run("search", "--batch", "x")[0] == 2
    assert "searched for 'syrup'" in run("search", "syrop")[2]
    assert run("search", "syrop", "--quiet")[2] == ""


def test_no_refresh_trusts_the_cache(run, root):
    assert run("search", "syrup", "--no-refresh")[0] == 0
    (root / "New.md").write_text("propolis")
    assert run("search", "propolis", "--no-refresh")[0] == 1
    assert run("search", "propolis")[0] == 0


def test_open_launches_the_best_result(run, monkeypatch):
    opened = []
    monkeypatch.setattr(click, "launch", lambda uri: opened.append(uri) or 0)
    assert run("search", "feed", "--open")[0] == 0
    assert opened == ["obsidian://open?vault=vault&file=Hive.md%23Care"]


@pytest.mark.skipif(sys.platform != "linux", reason="hides the launcher that Linux uses")
def test_open_without_a_launcher_gives_the_address(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    code, _, err = run("search", "feed", "--open")
    assert code == 2
    assert "Open this address yourself: obsidian://open?vault=vault&file=Hive.md" in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_batch_answers_every_line(root, encoding):
    lines = f"café\r\n\r\n-syrup\r\n{'x' * 100_001}\r\nfeed".encode(encoding)
    command = [sys.executable, "-m", "vault_kit", "search", "--batch", "--vault", str(root)]
    output = subprocess.run(command, input=lines, capture_output=True, check=True, cwd=REPOSITORY).stdout
    answers = [json.loads(line) for line in output.splitlines()]
    assert [(a["query"][:6], a["total"]) for a in answers] == [
        ("café", 1), ("", 0), ("-syrup", 2), ("xxxxxx", 0), ("feed", 1),
    ]  # fmt: skip


def test_a_keyword_search_imports_nothing_heavy(root):
    vk_in_process(root, "search", "syrup")
    vk_in_process(root, "search", "syrup")
    imported = vk(root, "search", "feed syrup", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    names = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "tantivy" in names
    assert not names & {
        "numpy",
        "onnxruntime",
        "networkx",
        "markdown_it",
        "yaml",
        "rich",
        "rapidfuzz",
        "regex",
        "lark",
        "graph.queries",
    }


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("**6. Results**", "6. Results"),
        ("1. Cost $O(n_1*n_2)$", "1. Cost O(n_1*n_2)"),
        ("[[A|Wax]] `x`", "Wax x"),
    ],
)
def test_people_read_a_heading_without_its_markup(make_vault, written, shown):
    root = make_vault({"Note.md": f"## {written}\nSome syrup.\n"})
    assert vk_in_process(root, "search", "syrup").stdout.splitlines()[0] == f"Note.md:2  {shown}"
    assert (
        json.loads(vk_in_process(root, "search", "syrup", "--json").stdout)["results"][0]["heading"]
        == written
    )


def test_status_claims_no_more_health_than_it_has_checked(make_vault):
    root = make_vault({"A.md": "[[B]]", "C.txt": "Unread."})
    told = vk_in_process(root, "status").stdout
    assert (
        "Attention  1 broken link:" in told and "1 attachment still unread" in told and "Health" not in told
    )
    (root / "B.md").write_text("Now written.")
    vk_in_process(root, "index")
    assert "no broken links" in vk_in_process(root, "status").stdout


@pytest.mark.parametrize("layout", ["default", "bank"])
def test_status_counts_no_file_of_its_own_and_names_what_cannot_be_read(make_vault, layout):
    root = make_vault({"A.md": "Bees.", "Read.txt": "Wax.", "Empty.txt": "", "Bad.pdf": "Not one."})
    vk_in_process(root, "init", "--layout", layout)
    vk_in_process(root, "memory", "add", "We use oxalic acid in winter")
    vk_in_process(root, "index")
    status = json.loads(vk_in_process(root, "status", "--json").stdout)
    assert list(root.rglob("*.jsonl")) and status["attachments"] == 3
    assert status["unreadable_attachments"] == ["Bad.pdf"]
    assert "1 attachment cannot be read or searched: Bad.pdf" in "".join(status["notices"])
