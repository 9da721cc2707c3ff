"""Helpers for tests: real folders, and the real program."""

import io
import json
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from unittest import mock

import pytest

from indexer.messages import Observer
from vault_kit import cli
from vault_kit.cli._session import Session

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("VAULT_KIT_SHARED", REPOSITORY.parent / "shared"))
SAMPLE = REPOSITORY / "sample_vault"
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
PATIENCE = 180  # seconds for anything that must happen: only a fault waits so long, however busy the machine


class Warnings(Observer):
    def __init__(self):
        self.messages = []

    def warn(self, message):
        self.messages.append(message)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def write_files(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def stand_in(home, name, script):
    """A shell script in `home`/bin, to be found in place of the program `name`."""
    (write_files(home / "bin", {name: f"#!/bin/sh\n{script}\n"}) / name).chmod(0o755)


def snapshot(root):
    """Every file's bytes, leaving out the undo journal."""
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".vault-kit/")}


def unpack(name, folder):
    archive = SHARED / "data" / f"{name}.tar.gz"
    if not archive.exists():
        pytest.skip(f"needs shared/data/{name}.tar.gz")
    with tarfile.open(archive) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
        tar.extractall(folder)
    return folder


def vk(root, *args, stdin=None, expect=0, env=None, cwd=None):
    """Run `vk` on the vault at `root` (None: let it find one) and check its exit code (None: any)."""
    command = [sys.executable, "-m", "vault_kit", *(["--vault", root] if root else []), *args]
    result = subprocess.run(
        [str(part) for part in command],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONPATH": str(REPOSITORY), "VK_DEBUG": "1", **(env or {})},
        cwd=cwd,
        timeout=PATIENCE,
    )
    return _checked(result, expect)


def vk_in_process(root, *args, stdin=None, expect=0, terminal=False):
    """As `vk`, without the cost of a process. With no `stdin`, reading it is an error."""
    words = [str(part) for part in (*(["--vault", root] if root else []), *args)]
    given = io.TextIOWrapper(io.BytesIO((stdin or "").encode()), encoding="utf-8")
    if stdin is None:
        given = mock.Mock(["isatty"], isatty=lambda: False)
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", "\n", write_through=True) for _ in range(2)
    )
    out.isatty = err.isatty = lambda: terminal
    with (
        mock.patch.multiple(sys, stdin=given, stdout=out, stderr=err),
        mock.patch.dict(os.environ, VK_DEBUG="1"),
    ):
        code = cli.run(words, session := Session())
    if "vault" in vars(session):  # as a process's end would: each open index keeps a thread that polls
        session.vault.close()
    printed = (stream.buffer.getvalue().decode() for stream in (out, err))
    return _checked(subprocess.CompletedProcess(words, code, *printed), expect)


def _checked(result, expect):
    assert "Traceback" not in result.stderr, result.stderr
    assert expect in (None, result.returncode), f"{result.returncode}\n{result.stdout}{result.stderr}"
    return result


def vk_json(root, *args, **options):
    return json.loads(vk(root, *args, "--json", **options).stdout)


def json_in_process(root, *args, **options):
    return json.loads(vk_in_process(root, *args, "--json", **options).stdout)
