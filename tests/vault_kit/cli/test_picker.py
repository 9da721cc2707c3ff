"""`vk search --interactive`, in a terminal."""

import os
import select
import subprocess
import sys

import pytest

from tests.support import vk_in_process

pty = pytest.importorskip("pty")

FILES = {
    "Varroa $(x).md": "Intro.\n\n# Mites\nUse oxalic acid.\n\n# Later\nFeed \x1b]0;title\x07 syrup.\n",
    "Wax.md": "Wax holds no oxalic residue, however long the combs have stood in the hive.\n",
}


def pick(root, *steps, **variables):
    """Each step waits for some text on the screen, and then types. Gives exit code, stdout and screen."""
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "vault_kit", "--vault", root, "search", "--interactive"]
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"} | variables
    shown = b""
    with subprocess.Popen(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, env=env) as vk:
        try:
            for awaited, keys in steps:
                while awaited.encode() not in shown:
                    assert select.select([screen], [], [], 60)[0], shown
                    shown += os.read(screen, 1 << 16)
                os.write(screen, keys.encode())
            return vk.wait(60), vk.stdout.read().decode(), shown
        finally:
            vk.kill()
            os.close(screen), os.close(terminal)


def test_results_follow_the_keys_and_the_chosen_link_is_printed(make_vault):
    code, out, shown = pick(make_vault(FILES), ("Type", "oxalic"), ("syrup", "\x1b[B"), ("combs", "\x0c"))
    assert (code, out) == (0, "[[Wax]]\n")
    assert b"\x1b]0;" not in shown


def test_the_editor_gets_the_file_and_the_line(make_vault, tmp_path):
    editor = tmp_path / "nano"
    editor.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.args"\n')
    editor.chmod(0o755)
    root = make_vault(FILES)
    assert pick(root, ("Type", "acid\x0f"), VISUAL="", EDITOR=f"{editor} -w")[0] == 0
    option, line, file = (tmp_path / "nano.args").read_text().splitlines()
    assert (option, file) == ("-w", str(root / "Varroa $(x).md")) and line in ("+3", "+4")


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for xdg-open")
def test_enter_opens_obsidian(make_vault, tmp_path):
    opener = tmp_path / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$1"\n')
    opener.chmod(0o755)
    code, out, _ = pick(make_vault(FILES), ("Type", "combs\r"), PATH=str(tmp_path))
    assert (code, out) == (0, "obsidian://open?vault=vault&file=Wax.md\n")


def test_an_attachment_is_not_edited_and_the_search_goes_on(make_vault):
    steps = ("Type", "file:.png\x0f"), ("Enter opens", "\x0c")
    assert pick(make_vault({**FILES, "comb.png": ""}), *steps)[:2] == (0, "[[comb.png]]\n")


def test_a_wrong_query_is_told_in_place_and_escape_leaves(make_vault):
    assert pick(make_vault(FILES), ("Type", "modified:x\r"), ("date", "\x1b"))[:2] == (130, "")


def test_it_needs_a_terminal(make_vault):
    assert "needs a terminal" in vk_in_process(make_vault(FILES), "search", "--interactive", expect=2).stderr
