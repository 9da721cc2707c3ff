"""Commands beside a running `vk index --watch`."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from indexer.cache import cache
from tests.support import PATIENCE
from vault_kit import client
from vault_kit.cli import _server
from vault_kit.hooks import background
from vault_kit.service.resident import Resident
from vault_kit.snapshot import symlinks
from vault_kit.snapshot.snapshot import Snapshot

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="there are no Unix sockets")

FILES = {
    ".obsidian/app.json": "{}",
    "Bees/Varroa.md": "# Mites\nUse oxalic acid in the café. See [[Hive]].\n",
    "Hive.md": "#health A hive, and [[Varroa]].\n",
}
# It exits 99 where it would do the work itself, and is patient, so that a busy machine changes nothing.
ONLY_ASK = """
import sys
from vault_kit import client
client._READY_SECONDS = client._REPLY_SECONDS = 150
code = client.ask_watcher(sys.argv[1:])
assert not {"click", "indexer", "socket"} & sys.modules.keys()
sys.exit(99 if code is None else code)
"""
ASKED, ALONE, EITHER = ["-c", ONLY_ASK], ["-c", "from vault_kit.cli import main; main()"], ["-m", "vault_kit"]
PATIENT = ["-c", "from vault_kit.cli import _server, main; _server._PATIENCE = 150; main()"]
HOOK = ("hook", "subagent", "--agent", "claude")


def run(how, folder, *args, stdin="", stdout=subprocess.PIPE, **variables):
    done = subprocess.run(
        [sys.executable, *how, *args], cwd=folder, env=os.environ | variables, input=stdin.encode(),
        stdout=stdout, stderr=subprocess.PIPE, timeout=PATIENCE,
    )  # fmt: skip
    return done.returncode, (done.stdout or b"").decode(), done.stderr.decode()


def subagents():
    return sum(file.stat().st_size for file in Path(os.environ["VK_CACHE_DIR"]).rglob("*.subagents"))


@pytest.fixture
def root(make_vault, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("VK_CACHE_DIR", str(tmp_path_factory.mktemp("c")))  # an address must be short
    return make_vault(FILES)


@pytest.fixture
def watcher(root):
    command = [sys.executable, *PATIENT, "index", "--watch"]
    with subprocess.Popen(
        command,
        cwd=root,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores Ctrl-C
    ) as process:
        try:
            assert b"Watching" in process.stderr.readline()
            yield process
        finally:
            process.kill()


def test_the_answer_is_the_command_s_own(root, watcher):
    for args, more in [
        (("search", "oxalic", "-", "café"), {}),
        (("search", "-", "--json"), {"stdin": "hive"}),
        (("-q", "search", "zzzz"), {}),
        (("search", "--limit", "x"), {}),
        (("links", "./Varroa.md"), {}),
        (("query", "--expression", "date(today)"), {"VK_TODAY": "2020-02-03"}),
        (("--vault=..", "query", "LIST FROM #health"), {}),
        (("hook", "start"), {"stdin": "no JSON"}),
    ]:
        assert run(ASKED, root / "Bees", *args, **more) == run(ALONE, root / "Bees", *args, **more)
    assert "2020" not in run(ASKED, root, "query", "--expression", "date(today)")[1]


def test_colour_follows_the_caller_s_terminal(root, watcher):
    for variables, is_coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        screen, terminal = os.openpty()
        assert run(ASKED, root, "search", "oxalic", stdout=terminal, **variables)[0] == 0
        assert (b"\x1b[" in os.read(screen, 4096)) == is_coloured
        os.close(screen), os.close(terminal)


def test_what_was_just_written_is_found(root, watcher):
    for word in ("quince", "medlar", "damson"):
        (root / "New.md").write_text(word)
        assert json.loads(run(ASKED, root, "search", word, "--json")[1])["total"] == 1
    (root / "vault-kit.toml").write_text('exclude = ["New.md"]')
    assert run(ASKED, root, "search", "damson")[0] == 1
    (root / "vault-kit.toml").write_text("exclude = [")
    assert "not valid TOML" in run(EITHER, root, "search", "damson")[2]


def test_it_leaves_to_the_caller_what_is_not_its_own(root, watcher, make_vault):
    other = make_vault({"a.md": "oxalic"}, "other")
    assert run(ASKED, root, "search", "oxalic", "--vault", str(other))[0] == 99
    assert run(ASKED, root, "search", "oxalic", "--mode", "hybrid")[0] == 99
    assert run(ASKED, root, "search", "oxalic", TZ="Asia/Tokyo")[0] == 99
    assert run(ASKED, root, "tags")[0] == 99
    older = ["-c", f"import vault_kit; vault_kit.__version__ = '0'{ONLY_ASK}"]
    assert run(older, root, "search", "oxalic")[0] == 99


def test_only_the_owner_can_open_the_socket(root, watcher):
    folder = Path(client.watchers_folder())
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o700, 0o600]
    folder.chmod(0o755)
    assert run(ASKED, root, "search", "oxalic")[0] == 99


def test_a_stopped_or_dead_watcher_costs_no_answer_and_doubles_no_hook(root, watcher):
    assert run(ASKED, root, *HOOK, stdin="{}") == (0, "", "")
    watcher.send_signal(signal.SIGSTOP)
    assert run(EITHER, root, *HOOK, stdin="{}") == (0, "", "")
    watcher.send_signal(signal.SIGCONT)
    assert run(ASKED, root, "search", "oxalic")[0] == 0  # so it has been through the abandoned request
    assert subagents() == 2
    watcher.kill(), watcher.wait()
    assert "Varroa" in run(EITHER, root, "search", "-", stdin="oxalic")[1]


def test_a_hook_walks_the_vault_only_where_the_watcher_cannot_vouch_for_it(root, monkeypatch):
    (root / "vault-kit.toml").write_text('layout = "default"\n')
    resident, walks = Resident(Snapshot(root)), []
    for module, name in ((cache, "scan"), (symlinks, "exits_of")):
        walk = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, walk=walk: walks.append(walk) or walk(*given))
    monkeypatch.setattr(background, "start_vk", lambda *_: None)
    monkeypatch.chdir(root)

    def walks_of_a_hook():
        args = ["hook", "start", "--agent", "claude"]
        request = _server._Request("", args, str(root), dict(os.environ), 0o022, [False] * 3, b"{}")
        walks.clear()
        with resident.current(indexed=False):
            code, output = _server._run(request, resident)
        assert code == 0 and all(stream == 1 for stream, _ in output)
        return len(walks)

    with resident.current():
        if not resident.is_fresh():
            pytest.skip("this file system has no witness")
    assert walks_of_a_hook() == 0
    (root / "New.md").write_text("new")
    assert walks_of_a_hook() >= 2
    resident.close()


def test_ctrl_c_removes_the_socket(watcher):
    watcher.send_signal(signal.SIGINT)
    watcher.wait(PATIENCE)
    assert os.listdir(client.watchers_folder()) == []


@contextmanager
def watcher_that_dies_at_work():
    def take():
        with listener.accept()[0] as connection:
            client.receive(connection)
            connection.sendall(client.READY)
            connection.recv(1)

    os.makedirs(client.watchers_folder(), mode=0o700, exist_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{client.watchers_folder()}/dying")
        listener.listen()
        threading.Thread(target=take, daemon=True).start()
        yield
        os.unlink(address)


def test_a_search_that_was_begun_is_done_again_but_a_hook_is_not(root):
    with watcher_that_dies_at_work():
        assert run(ASKED, root, "search", "oxalic")[0] == 99
    with watcher_that_dies_at_work():
        code, _, told = run(ASKED, root, *HOOK, stdin="{}")
    assert code == 0 and "did not answer" in told
