"""The opening of `vk mcp`, which must not wait for the SDK or the index."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import REPOSITORY, write_files
from vault_kit.serve.mcp.greeter import HANDSHAKE_VERSIONS, STATELESS_VERSION, TOOLS_FILE
from vault_kit.serve.mcp.server import tools_json

LISTS = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")
SDK_ALONE = "from vault_kit.serve.mcp.server import *; make_server(Served('.'), read_only=False).run()"
CLIENT = {"name": "test", "version": "1"}


def opening(version):
    if version == STATELESS_VERSION:
        meta = {"protocolVersion": version, "clientCapabilities": {}, "clientInfo": CLIENT}
        params = {"_meta": {f"io.modelcontextprotocol/{key}": meta[key] for key in meta}}
        return [(method, params) for method in ("server/discover", *LISTS)]
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": CLIENT}
    return [("initialize", hello), ("notifications/initialized", {}), *((method, {}) for method in LISTS)]


@contextmanager
def talking(root, *words, path=""):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [str(path), str(REPOSITORY)]))}
    pipe, ids = subprocess.PIPE, iter(range(100))

    def ask(method, params):
        number = {} if method.startswith("notifications/") else {"id": next(ids)}
        message = {"jsonrpc": "2.0", "method": method, "params": params, **number}
        server.stdin.write(f"{json.dumps(message)}\n".encode())
        server.stdin.flush()
        return json.loads(server.stdout.readline()) if number else None

    with subprocess.Popen([sys.executable, *words], cwd=root, env=env, stdin=pipe, stdout=pipe) as server:
        try:
            yield ask
        finally:
            server.kill()


def test_the_stored_tools_are_the_server_s():
    assert Path(TOOLS_FILE).read_text() == tools_json(), "run `make docs`"


@pytest.mark.parametrize("version", [HANDSHAKE_VERSIONS[0], HANDSHAKE_VERSIONS[-1], STATELESS_VERSION])
def test_the_opening_is_the_sdk_s_own_and_needs_neither_it_nor_an_index(make_vault, tmp_path, version):
    root = make_vault({"Hive.md": "bees"})
    slow = write_files(tmp_path / "slow", {"mcp.py": "import time; time.sleep(600)"})
    with talking(root, "-m", "vault_kit", "mcp", "--vault", ".", path=slow) as ask:
        answers = [ask(*request) for request in opening(version)]
    assert not list(Path(os.environ["VK_CACHE_DIR"]).rglob("seal"))
    with talking(root, "-c", SDK_ALONE) as ask:
        assert answers == [ask(*request) for request in opening(version)]


@pytest.mark.parametrize("version", [HANDSHAKE_VERSIONS[-1], "2031-01-01"])
def test_the_sdk_takes_over_and_answers_nothing_twice(make_vault, version):
    root = make_vault({"B.md": "bees bees", "A.md": "Some words, and bees."})
    with talking(root, "-m", "vault_kit", "mcp", "--vault", ".") as ask:
        answers = [ask(*request) for request in opening(version)]
        found = ask("tools/call", {"name": "search", "arguments": {"query": "bees", "sort": "name"}})
    assert [answer["id"] for answer in [*answers, found] if answer] == list(range(6))
    hits = json.loads(found["result"]["content"][0]["text"])["results"]
    assert [hit["path"] for hit in hits] == ["A.md", "B.md"]
