"""Helpers for tests: real folders, and the real program."""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("VAULT_KIT_SHARED", REPOSITORY.parent / "shared"))


def write_files(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def snapshot(root):
    """Every file's bytes, leaving out the undo journal."""
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".vault-kit/")}


def unpack(name, folder):
    archive = SHARED / "data" / f"{name}.tar.gz"
    if not archive.exists():
        pytest.skip(f"needs shared/data/{name}.tar.gz")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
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
        timeout=180,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert expect is None or result.returncode == expect, (
        f"{result.returncode}\n{result.stdout}{result.stderr}"
    )
    return result


def vk_json(root, *args, **options):
    return json.loads(vk(root, *args, "--json", **options).stdout)
