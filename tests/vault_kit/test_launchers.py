"""Arguments reach a program as they are, through the batch files that stand for programs on Windows."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from indexer.errors import VaultError
from tests.support import write_files
from vault_kit.system.launchers import command_for

windows = pytest.mark.skipif(sys.platform != "win32", reason="needs cmd.exe")
EVENT = {"summary": 'Tea "at 5" & cake | 50% of %PATH% ^ <b> (é)!', "where": "C:\\hall\\", "note": "a\nb"}
WORDS = ["-p", "", "Q&A (new).md", 'say "a & b"', "C:\\my notes\\", "x=1,2;3", "^!", "蜂"]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
HEAD = "@ECHO off\r\nSET dp0=%~dp0\r\n"
FOR_PROGRAM = HEAD + '"%dp0%\\node_modules\\tool\\cli.exe"   %*\r\n'
FOR_SCRIPT = HEAD + 'SET "_prog=node"\r\nendLocal & "%_prog%"  "%dp0%\\node_modules\\tool\\cli.js" %*\r\n'


def test_npms_launchers_are_passed_by(tmp_path):
    write_files(tmp_path, {"a.cmd": FOR_PROGRAM, "b.CMD": FOR_SCRIPT, "node.exe": ""})
    (node := tmp_path / "node.exe").chmod(0o755)
    tool, words = tmp_path / "node_modules" / "tool", [*WORDS, "100%\n" * 3000]
    assert command_for(str(tmp_path / "a.cmd"), words) == [str(tool / "cli.exe"), *words]
    assert command_for(str(tmp_path / "b.CMD"), words) == [str(node), str(tool / "cli.js"), *words]
    assert command_for("tool", words) == ["tool", *words]


@pytest.mark.parametrize("word", ["100%.md", "a\nb", "a" * 9000], ids=["percent", "line", "long"])
def test_what_another_batch_file_would_misread_is_refused(tmp_path, word):
    write_files(tmp_path, {"tool.bat": "@tool.exe %*"})
    with pytest.raises(VaultError, match=r"tool\.bat is a batch file"):
        command_for(str(tmp_path / "tool.bat"), [word])


@windows
@pytest.mark.parametrize("name", ["npm.cmd", "own.bat"])
def test_arguments_arrive_whole(tmp_path, monkeypatch, name):
    files = {"npm.cmd": FOR_SCRIPT, "own.bat": '@"%~dp0node.exe" "%~dp0node_modules\\tool\\cli.js" %*\r\n'}
    folder = write_files(tmp_path / "Ann Lee", {**files, "node_modules/tool/cli.js": ECHO})
    shutil.copy(sys._base_executable, folder / "node.exe")  # Python stands in for Node
    monkeypatch.setenv("PYTHONHOME", sys.base_prefix)
    monkeypatch.setenv("PATH", sys.base_prefix, prepend=os.pathsep)
    command = command_for(str(folder / name), [*WORDS, json.dumps(EVENT)])
    *words, event = json.loads(subprocess.run(command, input=b"", stdout=subprocess.PIPE, check=True).stdout)
    assert words == WORDS and json.loads(event) == EVENT
