"""What a newcomer meets in the commands that read: empty results, unquoted names and odd notes."""

import subprocess
import threading

import pytest

from tests.support import PATIENCE
from tests.support import vk_in_process as vk
from vault_kit.system.installation import vk_arguments

FILES = {
    "Swarm control.md": '---\nnote: "\\e[2J"\n---\n#swarms wax \x1b[2J [[Feeding]]\tsyrup\n',
    "Feeding.md": "wax been\n```sh\nfeed now\n```\n",
}


@pytest.mark.parametrize(
    "command", ["search bees", "tags", "lint", "graph rank", "graph stats", "graph view", "graph export"]
)
def test_an_empty_vault_is_named(make_vault, command):
    root = make_vault({"p.txt": ""})
    assert f"{root} has no notes yet" in vk(root, *command.split(), expect=None).stderr


@pytest.mark.parametrize("command", ["show", "links", "similar"])
def test_a_name_needs_no_quotes_and_may_come_from_stdin(make_vault, command):
    root = make_vault(FILES)
    quoted = vk(root, command, "Swarm control").stdout
    assert vk(root, command, "Swarm", "control").stdout == quoted != ""
    assert vk(root, command, "-", stdin="Swarm control\n").stdout == quoted


@pytest.mark.parametrize("command", ["show Swarm control", "links Feeding", "search wax"])
def test_a_note_cannot_steer_the_terminal(make_vault, command):
    printed = vk(make_vault(FILES), *command.split()).stdout
    assert "[2J" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    ("query", "notice"),
    [
        ("tag:swarm", "no note passes tag:swarm; did you mean tag:swarms?"),
        ("wax path:Nope", "no note passes path:Nope"),
        ("wax [a:b OR c]", "no note passes [a:(b OR c)]"),
        ("wax -ax", 'no note passes -ax; to leave out only the whole word, write -"ax"'),
    ],
)
def test_an_empty_search_names_the_filter(make_vault, query, notice):
    assert notice in vk(make_vault(FILES), "search", query, expect=1).stderr.splitlines()


def test_a_snippet_leaves_out_the_fence(make_vault):
    assert "  feed now\n" in vk(make_vault(FILES), "search", "now").stdout


def test_a_rule_that_cannot_run_says_so(make_vault):
    root = make_vault(FILES)
    assert "no layout: stale. `vk init`" in vk(root, "lint", "--select", "stale,links").stderr
    assert vk(root, "lint").stderr == ""


def test_a_group_is_explained_whole(make_vault):
    assert "## possible-contradiction" in vk(make_vault({}), "lint", "--explain", "contradictions").stdout


def test_fix_is_not_offered_to_a_run_that_had_it(make_vault):
    root = make_vault({"a.md": "[[B]]", "c.md": "---\naliases: [B]\n---\n"})
    assert "1 can be fixed with --fix" in vk(root, "lint").stdout
    printed = vk(root, "lint", "--fix").stdout
    assert "--allow" in printed and "--fix" not in printed


def test_a_missing_note_says_what_is_known_of_it(make_vault):
    assert "has no notes yet" in vk(make_vault({}, "empty"), "show", "Wax", expect=2).stderr
    root = make_vault({"a.md": "[[Wax]]"})
    assert "linked in 1 note; search for links-to:[[Wax]]" in vk(root, "links", "Wax", expect=2).stderr
    assert "a.md" in vk(root, "search", "links-to:[[Wax]]").stdout


def test_a_graph_too_large_for_mermaid_gets_a_warning(make_vault):
    root = make_vault({f"{n}.md": " ".join(f"[[{m}]]" for m in range(24)) for n in range(24)})
    assert "up to 500 edges, and this has 552" in vk(root, "graph", "export", "--format", "mermaid").stderr
    assert vk(root, "graph", "export", "--format", "dot").stderr == ""


def test_a_watch_outlives_a_mistake_in_the_settings_and_takes_up_new_ones(make_vault):
    root = make_vault({"a.md": "", "Old/b.md": ""})
    command = [*vk_arguments(), "--vault", root, "index", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watch:
        stop = threading.Timer(PATIENCE, watch.kill)
        stop.start()
        try:
            assert any("Watching" in line for line in watch.stdout)
            (root / "vault-kit.toml").write_text("exclude = [")
            assert any(line.startswith("warning:") for line in watch.stdout)
            (root / "vault-kit.toml").write_text('exclude = ["Old"]')
            assert any(line.startswith("1 note indexed") for line in watch.stdout)
        finally:
            stop.cancel()
            watch.kill()


def test_a_damaged_baseline_is_refused_with_its_line(make_vault, tmp_path):
    (tmp_path / "base.json").write_text('{"findings": [\n<<<<<<< HEAD\n')
    refusal = vk(make_vault(FILES), "lint", "--baseline", tmp_path / "base.json", expect=2).stderr
    assert "line 2 is not valid JSON" in refusal


def test_damaged_obsidian_settings_are_named_once(make_vault):
    root = make_vault({**FILES, ".obsidian/app.json": '{"userIgnoreFilters": ['})
    assert vk(root, "search", "wax").stderr.count("app.json") == 1
