import os
import subprocess
import sys

import pytest

from tests.support import REPOSITORY, json_in_process, snapshot, vk, vk_in_process, vk_json

FILES = {"Hive.md": "# Hive\n\n蜂蜜 [[Queen]] [[gone]] #bees", "Queen.md": "She lays eggs."}


def test_links_json_has_the_documented_shape(make_vault):
    root = make_vault(FILES)
    links = vk_json(None, "links", "-", "--vault", root, stdin="Hive\n")
    assert [(k["raw"], k["target"], k["line"], k["kind"]) for k in links["outgoing"]] == [
        ("[[Queen]]", "Queen.md", 3, "link"),
        ("[[gone]]", None, 3, "link"),
    ]
    assert vk_json(root, "links", "Queen")["backlinks"] == [
        {"path": "Hive.md", "line": 3, "context": "蜂蜜 [[Queen]] [[gone]] #bees"}
    ]


@pytest.mark.parametrize(
    "args", ["links Hive --mentions", "show Hive", "tags", "status", "graph rank", "lint", "index"]
)
def test_reading_commands_speak_every_format_and_change_nothing(make_vault, args):
    root = make_vault(FILES)
    for options in ([], ["--format", "markdown"]):
        result = vk(root, *args.split(), *options, env={"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"})
        assert result.stdout.strip() and not result.stderr and "\x1b" not in result.stdout
    assert isinstance(json_in_process(root, *args.split()), dict)
    assert sorted(os.listdir(root)) == sorted(FILES)
    assert snapshot(root) == {name: text.encode() for name, text in FILES.items()}


def test_exit_codes_and_messages(make_vault, tmp_path):
    root = make_vault(FILES)
    vk(root, "lint", "--fail-on", "warning", expect=1)
    assert "did you mean 'search'" in vk(root, "serch", expect=2).stderr
    assert "YYYY-MM-DD" in vk_in_process(root, "--today", "soon", "lint", expect=2).stderr
    assert "not a folder" in vk_in_process(tmp_path / "none", "tags", expect=2).stderr
    assert "--vault" in vk(None, "tags", cwd=tmp_path, expect=2).stderr


def test_a_closed_pipe_is_not_an_error(make_vault):
    root = make_vault({"a.md": "line\n" * 100_000})
    arguments = [sys.executable, "-m", "vault_kit", "--vault", root, "show", "a"]
    with subprocess.Popen(
        arguments, cwd=REPOSITORY, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_command_that_writes_outlives_its_reader(make_vault, home):
    """It prints its diff before it writes."""
    root = make_vault({"vault-kit.toml": 'layout = "default"'})
    (home / ".claude").mkdir()
    arguments = [sys.executable, "-m", "vault_kit", "--vault", root, "setup", "agents"]
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run(
        arguments, cwd=REPOSITORY, stdin=subprocess.DEVNULL, stdout=writer, stderr=writer, check=True
    )
    os.close(writer)
    assert (home / ".claude/settings.json").exists()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_is_a_failure(make_vault):
    arguments = [sys.executable, "-m", "vault_kit", "--vault", make_vault(FILES), "tags"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(arguments, cwd=REPOSITORY, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.startswith("vk: ") and done.stderr.count("\n") == 1


def test_endless_stdin_is_refused(make_vault):
    assert (
        "limit" in vk_in_process(make_vault(FILES), "search", "-", stdin="y\n" * 5_000_000, expect=2).stderr
    )


def test_an_unknown_command_gets_the_way_out():
    assert "`vk memory dream` or `vk wiki dream`?" in vk_in_process(None, "dream", expect=2).stderr
    assert vk_in_process(None, "help", expect=2).stderr == "vk: No such command 'help'. See `vk --help`.\n"
    assert vk_in_process(None, "graph", "path", expect=2).stderr.endswith("See `vk graph path --help`.\n")


def test_a_graph_py_in_the_working_directory_is_not_imported(make_vault):
    root = make_vault(FILES | dict.fromkeys(["graph.py", "lint.py", "indexer.py"], "raise SystemExit(7)"))
    assert "orphan" in vk(root, "lint", cwd=root).stdout


@pytest.mark.parametrize("args", [("search", "eggs"), ("links", "Queen"), ("capture", "Buy frames")])
def test_a_quick_command_on_an_unchanged_vault_imports_nothing_heavy(make_vault, args):
    root = make_vault(FILES)
    if "capture" in args:
        vk_in_process(root, "init")
    for path in root.iterdir():
        os.utime(path, (1, 1))
    vk(root, "index")
    imported = vk(root, *args, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    modules = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "click" in modules
    assert not modules & {"networkx", "markdown_it", "frontmatter", "yaml", "rich", "filelock", "numpy"}


def test_names_are_utf8_whatever_the_locale(make_vault):
    root = make_vault(
        {"vault-kit.toml": 'exclude = ["Privé"]', "Privé/a.md": "[[蜂]]", "b.md": "[[蜂]]", "蜂.md": ""}
    )
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    links = vk_json(root, "links", "蜂", env=ascii_only)
    assert (links["path"], [link["path"] for link in links["backlinks"]]) == ("蜂.md", ["b.md"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_closed_streams_are_no_error(make_vault):
    closing = ["sh", "-c", '"$@" <&- >&-', "sh"]
    line = [*closing, sys.executable, "-m", "vault_kit", "tags", "--vault", make_vault(FILES)]
    done = subprocess.run(line, capture_output=True, env={**os.environ, "PYTHONPATH": str(REPOSITORY)})
    assert (done.returncode, done.stderr) == (0, b"")
