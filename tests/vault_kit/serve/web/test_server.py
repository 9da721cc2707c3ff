"""The routes and their guards, over real sockets on loopback."""

import multiprocessing
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from indexer.errors import VaultError
from tests.browsing import serving
from tests.support import REPOSITORY, snapshot, vk, vk_json, wait_until, write_files
from vault_kit.serve.web import searchers
from vault_kit.serve.web.access import Access
from vault_kit.serve.web.server import listen
from vault_kit.snapshot.snapshot import Snapshot

TOKEN = "a-token-for-tests-only"
NOTES = {
    "Queens.md": "---\nup: '[[Hive]]'\n---\nMarked blue. [[Gone]] #bees",
    "Hives/Hive.md": "See [[Queens]] and ![[map.svg]].",
    "Board.canvas": '{"nodes": [{"type": "file", "file": "Queens.md"}, {"type": "text", "text": "Plan"}]}',
    "100% #1.md": "Odd name.",
    "map.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "page.html": "<script>x()</script>",
    ".obsidian/app.json": '{"word": "quince"}',
    ".trash/Old.md": "quince",
}


@contextmanager
def followed(site):
    """Wait until the site has taken in what the block changes."""
    version = site.get("/api/status").json()["version"]
    yield
    wait_until(lambda: site.get("/api/status").json()["version"] != version)


def test_pages_and_api(make_vault):
    root = make_vault(NOTES)
    before = snapshot(root)
    with serving(root) as site:
        for address, text in {
            "/": "Queens", "/folder/": "Board.canvas", "/folder/Hives": "/note/Hives/Hive.md",
            "/tags": "#bees",
            "/search?q=blue": "<mark>blue</mark>", "/lint": "Gone", "/lint?rule=broken-link": "Queens.md:4",
            "/graph": "Hives/Hive.md", "/note/Queens.md": "Linked from 2 notes",
            "/note/hive": "/file/map.svg",
            "/note/Board.canvas": "Marked blue", "/note/map.svg": "Linked from 1 note",
            "/note/100%25%20%231.md": "Odd name.", "/api/note/Queens": "<p id=", "/api/tags": '"bees"',
        }.items():  # fmt: skip
            answer = site.get(address, follow_redirects=True)
            assert (answer.status_code, text in answer.text) == (200, True), address
            assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert site.get("/api/search?q=blue").json() == vk_json(root, "search", "blue")
        by_name = vk_json(root, "search", "blue queens", "--sort", "name")
        assert site.get("/api/search?q=blue queens&sort=name").json() == by_name
        assert site.get("/api/links/Queens").json() == vk_json(root, "links", "Queens")
        assert site.get("/api/graph").json() == vk_json(root, "graph", "export")
        assert site.get("/api/lint").json()["counts"]["broken-link"] == 1
        assert "sandbox" in site.get("/file/map.svg").headers["content-security-policy"]
        assert site.get("/file/page.html").headers["content-type"] == "application/octet-stream"
    assert snapshot(root) == before


def test_bad_requests_get_a_reason(make_vault):
    with serving(make_vault(NOTES)) as site:
        for address, status in {
            "/api/search?q=a&limit=0": 400, "/api/search?q=a&limit=x": 400,
            f"/api/search?q={'a' * 2001}": 400, "/api/search?q=a&sort=size": 400,
            "/api/note/Nothing": 404, "/api/note/": 404, "/api/note/map.svg": 400, "/api/nothing": 404,
            "/api/links/%00": 404, "/api/links/%ff": 404,
        }.items():  # fmt: skip
            answer = site.get(address)
            assert (answer.status_code, list(answer.json())) == (status, ["error"]), address
        assert {site.request(verb, "/note/Queens.md").status_code for verb in ("POST", "PUT", "DELETE")} == {
            405
        }
        for address in ("/search?q=<b>", "/note/<b>", "/folder/<b>"):
            assert "<b>" not in site.get(address).text
        assert site.get("/api/search").json()["results"] == []


@pytest.mark.skipif(os.name == "nt", reason="makes symbolic links")
def test_nothing_outside_the_vault_or_in_a_dot_folder_is_served(make_vault, tmp_path):
    outside = write_files(
        tmp_path / "outside", {"Far.md": "quince [[Queens]] [[quince]] #quince", "x.png": "quince"}
    )
    root = make_vault({**NOTES, "Embeds.md": "![[Far]] ![[Near]] ![[Binned]] ![[../outside/Far]]"})
    (root / "Linked").symlink_to(outside)
    (root / "Near.md").symlink_to(outside / "Far.md")
    (root / "Binned.md").symlink_to(root / ".trash/Old.md")
    (root / "Same.md").symlink_to(root / "Queens.md")
    names = ["Linked/Far.md", "Linked/x.png", "Near.md", "Binned.md", ".obsidian/app.json", ".trash/Old.md"]
    names += [
        "%2e%2e/outside/Far.md",
        "..%2foutside%2fFar.md",
        "..%5coutside%5cFar.md",
        str(outside / "Far.md"),
    ]
    with serving(root) as site:
        for route in ("file", "note", "folder", "static", "api/note", "api/links"):
            assert {site.get(f"/{route}/{name}").status_code for name in names} == {404}, route
        for address in (
            "",
            "tags",
            "lint",
            "graph",
            "note/Embeds.md",
            "note/Queens.md",
            "api/graph",
            "api/lint",
        ):
            assert "quince" not in site.get(f"/{address}").text, address
        for query in ("quince", "quinc", "/quin.e/", "tag:quince", "Far"):
            found = site.get("/api/search", params={"q": query}).json()
            assert {hit["path"] for hit in found["results"]} <= {"Embeds.md"}
            # The vault's own attachment is read in the background, and may still wait.
            assert all(notice.startswith("1 attachment still unread") for notice in found["notices"])
        assert site.get("/file/Same.md").status_code == 200
        (root / "map.svg").unlink()
        (root / "map.svg").symlink_to(outside / "x.png")
        assert site.get("/file/map.svg").status_code == 404


def test_the_host_header_is_checked(make_vault):
    with serving(make_vault(NOTES)) as site:
        hosts = (
            "localhost:1",
            "[::1]:1",
            "127.0.0.1",
            "other.example",
            "localhost.example",
            "a@localhost",
            "",
        )
        assert [site.get("/", headers={"Host": host}).status_code for host in hosts] == [200] * 3 + [400] * 4


def test_which_names_a_shared_site_answers_to():
    access = Access("0.0.0.0", TOKEN, ("Notes.example",))
    names = ("192.0.2.7:8327", "notes.example:443", "other.example")
    assert [access.answers_to(name) for name in names] == [True, True, False]


@pytest.mark.parametrize(
    "settings",
    [{"host": "0.0.0.0"}, {"host": ""}, {"host": "::"}, {"names": ("a.example",)}, {"token": "short"}],
)
def test_sharing_needs_a_real_token(settings):
    with pytest.raises(VaultError, match="VK_SERVE_TOKEN"):
        Access(**settings)


def test_the_token(make_vault):
    with serving(make_vault(NOTES, "Orchard"), token=TOKEN) as site:
        for address in (
            "/",
            "/api/status",
            "/file/map.svg",
            "/graph",
            "/?token=wrong",
            "/?token=é",
            "/nothing",
        ):
            answer = site.get(address)
            assert answer.status_code == 401 and "Orchard" not in answer.text
        assert site.get("/api/status", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
        answer = site.get(f"/search?q=blue&token={TOKEN}")
        assert answer.headers["location"] == "/search?q=blue"
        assert "HttpOnly" in answer.headers["set-cookie"] and TOKEN not in answer.headers["set-cookie"]
        assert site.get("/file/map.svg").status_code == 200


def test_twenty_clients_during_edits(make_vault):
    root = make_vault(NOTES)
    with serving(root) as site, ThreadPoolExecutor(20) as clients:

        def visit(number):
            (root / f"New {number % 5}.md").write_text(f"blue {number} [[Queens]]")
            addresses = (f"/api/search?q=blue {number}", "/note/Queens.md", "/", "/api/graph")
            return site.get(addresses[number % 4]).status_code

        assert set(clients.map(visit, range(200))) == {200}


def test_workers_follow_edits_and_may_die(make_vault, monkeypatch):
    monkeypatch.setattr(searchers, "WORTH_WORKERS", 1)
    root, others = make_vault(NOTES), set(multiprocessing.active_children())
    with serving(root) as site:
        workers = set(multiprocessing.active_children()) - others
        assert workers and site.get("/api/search?q=blue").json()["total"] == 1
        with followed(site):
            (root / ".new").write_text("blue")
            (root / ".new").rename(root / "Sky.md")
        assert site.get("/api/search?q=blue").json()["total"] == 2
        workers.pop().kill()
        assert [site.get("/api/search?q=blue").json()["total"] for _ in range(3)] == [2] * 3


def test_a_folder_that_the_settings_exclude_is_no_longer_served(make_vault):
    root = make_vault(NOTES)
    with serving(root) as site:
        assert site.get("/file/Hives/Hive.md").status_code == 200
        with followed(site):
            (root / ".new").write_text('exclude = ["Hives"]')
            (root / ".new").rename(root / "vault-kit.toml")
        assert site.get("/file/Hives/Hive.md").status_code == 404


def test_a_damaged_cache_is_rebuilt(make_vault):
    root = make_vault(NOTES | {"Long.md": "Bees fly. " * 200_000})
    with serving(root) as site:
        for file in Path(Snapshot(root).cache.folder).rglob("*.sqlite*"):
            file.write_bytes(b"x" * file.stat().st_size)
        assert site.get("/api/links/Long").status_code in (200, 503)
        assert site.get("/api/note/Long").status_code in (200, 503)
        assert "Bees fly." in site.get("/api/note/Long").text


def test_lists_are_in_obsidians_order_and_a_conflict_shows_both_places(make_vault):
    files = {
        "Week 10.md": "Port: 1883",
        "Week 2.md": "[[Week 10]] listens on port 8883.",
    }
    root = make_vault(files | {"Bee shed/a.md": "", "Bee/a.md": ""})
    os.utime(root / "Week 2.md", (0, 2**33))
    with serving(root) as site:
        names = re.findall(r"<strong.*?>(.*?)<", site.get("/folder/").text)
        assert names == ["Bee", "Bee shed", "Week 2", "Week 10"]
        conflict = site.get("/lint?rule=contradiction").text
        assert "Week 2.md:1" in conflict and "Week 10.md:1" in conflict


def test_the_command(make_vault):
    root = make_vault(NOTES)
    command = [sys.executable, "-m", "vault_kit", "serve", "--vault", str(root), "--port", "0", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=REPOSITORY) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert httpx.get(f"{address}api/status", trust_env=False, timeout=60).json()["files"] == 6
        finally:
            process.terminate()
    with listen("127.0.0.1", 0) as taken:
        assert "--port" in vk(root, "serve", "--port", taken.getsockname()[1], expect=2).stderr


def test_the_outline_keeps_what_a_heading_starts_with(make_vault):
    root = make_vault({"Steps.md": "## 1. Light **it**\n## 2) Wait\n## - 5 degrees\n"})
    with serving(root) as site:
        page = site.get("/note/Steps.md").text
    assert re.findall(r'class="level-2"[^>]*>([^<]*)', page) == ["1. Light it", "2) Wait", "- 5 degrees"]
