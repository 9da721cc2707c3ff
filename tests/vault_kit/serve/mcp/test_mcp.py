"""The MCP server, through the SDK's own client."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import msgspec
import pytest
from anyio.from_thread import start_blocking_portal
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from tests.support import REPOSITORY, snapshot, write_files
from vault_kit.review.agent_reviewer import prepare
from vault_kit.review.packs import find_kind
from vault_kit.review.run import Run
from vault_kit.serve.mcp.messages import LONGEST, reply
from vault_kit.serve.mcp.served import Served
from vault_kit.serve.mcp.server import make_server
from vault_kit.service.witness import Witness
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.vault import Vault

FILES = {
    "vault-kit.toml": 'layout = "default"\n',
    "Human/Hive.md": "# Hive\n\n## Feeding\nFeed the bees sugar syrup in October. 蜂蜜\n"
    "\n## Tools\n[[Smoker]] [[Lost]]\n",
    "Human/Smoker.md": "A smoker calms a colony.\n",
}
READERS = {"search", "read", "query", "tasks", "links", "lint", "ask", "brief", "recall"}
links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


class Tools:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def listed(self):
        return self._portal.call(self._client.list_tools).tools

    def text(self, name, fails=False, **arguments):
        result = self._portal.call(self._client.call_tool, name, arguments)
        assert result.is_error is fails, result.content[0].text
        return result.content[0].text

    def __call__(self, name, **arguments):
        return json.loads(self.text(name, **arguments))

    def found(self, query):
        return [hit["path"] for hit in self("search", query=query)["results"]]


@contextmanager
def connected(server):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Tools(portal, client)


@pytest.fixture
def root(make_vault):
    return make_vault(FILES)


@pytest.fixture
def tools(root):
    served = Served(str(root))
    with connected(make_server(served, read_only=False, agent="codex")) as tools:
        yield tools
    served.close()


def test_a_read_only_process_on_stdio(root):
    words = ["-m", "vault_kit", "mcp", "--read-only", "--vault", str(root)]
    env = {**os.environ, "PYTHONPATH": str(REPOSITORY), "LC_ALL": "C", "PYTHONUTF8": "0"}
    before = snapshot(root)
    with connected(StdioServerParameters(command=sys.executable, args=words, env=env)) as tools:
        assert {tool.name for tool in tools.listed()} == READERS
        assert all(tool.annotations.read_only_hint for tool in tools.listed())
        assert tools.found("蜂蜜") == ["Human/Hive.md"]
        tools.text("capture", fails=True, text="x")
        tools.text("brief"), tools("recall", query="bees"), tools("lint"), tools("ask", question="bees?")
    assert snapshot(root) == before and not (root / ".vault-kit").exists()


def test_tools_are_described_and_none_takes_a_permission(tools):
    for tool in tools.listed():
        assert (
            tool.annotations.read_only_hint is (tool.name in READERS - {"recall"})
            and len(tool.description) > 60
        )
        assert not {"allow", "yes", "trusted", "reviewer"} & tool.input_schema["properties"].keys()


def test_schemas_keep_to_what_every_model_takes(tools):
    for tool in tools.listed():
        for name, argument in tool.input_schema["properties"].items():
            assert "type" in argument and "" not in argument.get("enum", ()), (tool.name, name)


@pytest.mark.parametrize("text", ["null", "[1]", '"syrup"', "12"])
def test_text_that_looks_like_json_stays_text(tools, text):
    assert tools("search", query=text)["query"] == text


def test_queries_and_tasks(root, tools):
    text = "- [ ] Feed 📅 2026-01-05\n\n```dataview\nLIST FROM [[Smoker]]\n```\n"
    write_files(root, {"Human/List.md": text})
    assert tools("read", note="List")["text"].endswith("\n- [[Hive]]\n")
    assert tools("read", note="List", raw=True)["text"] == text
    found = tools("query", query="LIST", limit=1)
    assert (found["total"], len(found["rows"])) == (3, 1)
    assert tools("tasks", due="2026-01")["tasks"][0]["due"] == "2026-01-05"
    assert "line 1, column" in tools.text("query", fails=True, query="LIST WHERE (")


def test_reading(tools):
    assert tools("search", query="syrup")["results"][0]["heading"] == "Feeding"
    section = tools("read", note="[[hive#Feeding]]")
    assert "syrup" in section["text"] and "Smoker" not in section["text"] and section["line"] == 3
    assert tools("read", note="Hive", heading="Feeding") == section
    assert [link["target"] for link in tools("links", note="Hive")["outgoing"]] == ["Human/Smoker.md", None]
    assert tools("links", note="Smoker")["backlinks"][0]["path"] == "Human/Hive.md"
    assert any("Lost" in finding["message"] for finding in tools("lint", paths=["Human"])["findings"])
    assert (
        tools("ask", question="When to feed the bees sugar syrup?")["citations"][0]["path"] == "Human/Hive.md"
    )


def test_every_tool_refuses_an_argument_that_it_lacks(root, tools):
    assert "decisions" in tools.text("state", fails=True, decision="Keep WAL on")
    assert not (root / "SESSION-STATE.md").exists()
    for tool in tools.listed():
        assert "no argument 'extra'" in tools.text(tool.name, fails=True, extra=1)


def test_forgetting_is_by_id_only(tools):
    id = tools("remember", text="The otter host listens on port 8200")["id"]
    assert "no memory" in tools.text("forget", fails=True, id="otter")
    assert tools("forget", id=id)["forgotten"] and not tools("recall", query="otter")["results"]


def test_errors_name_their_cause(tools):
    assert "Human/Hive.md" in tools.text("read", fails=True, note="Hiev")
    assert "Feeding" in tools.text("read", fails=True, note="Hive#Nope")
    assert "limit" in tools.text("search", fails=True, query="x", limit=10**9)
    assert "nonsense" in tools.text("lint", fails=True, select=["nonsense"])
    assert "pack_id" in tools.text("review", fails=True, decisions=[{}])


@pytest.mark.parametrize("is_watched", [True, False])
def test_the_very_next_search_sees_each_edit(root, tools, monkeypatch, is_watched):
    if not is_watched:
        monkeypatch.setattr(Witness, "_watch", lambda *_: False)
    assert tools.found("wasp") == []
    write_files(root, {"a/b/new.md": "wasp"})
    assert tools.found("wasp") == ["a/b/new.md"]
    for word in ("moth", "mite", "gnat"):
        write_files(root, {"a/b/new.md": word})
        assert tools.found(word) == ["a/b/new.md"]
    (root / "a").rename(root / "c")
    assert tools.found("gnat") == ["c/b/new.md"]
    write_files(root, {".obsidian/app.json": '{"userIgnoreFilters": ["c/"]}'})
    assert tools.found("gnat") == []
    write_files(root, {"vault-kit.toml": 'exclude = ["Human"]\n'})
    assert tools.found("syrup") == []
    write_files(root, {"vault-kit.toml": "broken ="})
    assert "vault-kit.toml" in tools.text("search", fails=True, query="syrup")
    (root / "vault-kit.toml").unlink()
    assert tools.found("syrup") == ["Human/Hive.md"]
    shutil.rmtree(Snapshot(root).cache.folder, ignore_errors=True)
    assert tools.found("syrup") == ["Human/Hive.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a witness")
def test_the_witness(root, home):
    witness = Witness(str(root))
    witness.begin()
    if not witness.is_watching:
        pytest.skip("the temporary folder is not on a local disk")
    (root / "Human/Hive.md").read_text("utf-8")
    assert witness.saw_nothing()
    with open(root / "Human/Hive.md", "ab", buffering=0) as file:
        file.write(b"more")
        assert not witness.saw_nothing() and not witness.saw_nothing()
    (root / "link.md").symlink_to(home / "step")
    (home / "step").symlink_to(root / "Human/Hive.md")
    witness.begin()
    assert witness.saw_nothing()
    (root / "link.md").write_text("through the link")
    assert not witness.saw_nothing()
    witness.begin()
    (home / "step").unlink()
    (home / "step").symlink_to(root / "Human/Smoker.md")
    assert not witness.saw_nothing()


def test_a_cache_that_is_damaged_under_the_server_is_rebuilt(root, tools):
    assert tools.found("syrup")
    for file in Path(Snapshot(root).cache.folder).rglob("*/*"):
        if file.is_file():
            file.write_bytes(b"x" * file.stat().st_size)
    assert tools.found("smoker calms")[0] == "Human/Smoker.md"


def test_a_long_note_comes_whole_in_bounded_pages(root, tools):
    text = "".join(f'## Part {n}\n"\\蜂 [[Hive]] {"word " * 9}\n' for n in range(1500))
    write_files(root, {"Long.md": text})
    pages, offset = [], 0
    while offset is not None:
        page = tools.text("read", note="Long", offset=offset)
        assert len(page) <= LONGEST
        pages.append(json.loads(page)["text"])
        offset = json.loads(page)["next_offset"]
    assert "".join(pages) == text
    found = tools("links", note="Hive", limit=5)
    assert len(found["backlinks"]) == 5 and found["totals"]["backlinks"] == 1500


@given(
    st.recursive(
        st.integers(0, 30_000).map(lambda n: '"' * n),
        lambda inner: st.lists(inner) | st.dictionaries(st.integers(0, 30_000).map(lambda n: "k" * n), inner),
        max_leaves=6,
    )
)
def test_any_reply_is_bounded(value):
    text = reply({"value": value})
    assert len(text) <= LONGEST and (json.loads(text)["value"] == value) != ("truncated" in json.loads(text))


def test_memory_goes_in_and_comes_out(root, tools):
    key = "ghp_" + "a1B2" * 9
    assert tools("capture", text=f"try uv {key}", tags=["build"])["redactions"] == 1
    kept = tools("remember", text="We chose SQLite for the queue", kind="decision", sources=["Hive"])
    assert kept["action"] == "added" and "SQLite" in (root / kept["path"]).read_text("utf-8")
    assert tools("remember", text="The printer is on the third floor")["path"].startswith("memory/topics/")
    assert tools("state", project="heron", task="Move the queue")["state"] == [
        "- Task (heron): Move the queue"
    ]
    assert tools("recall", query="queue SQLite")["results"][0]["source"] == "Human/Hive.md"
    brief = tools.text("brief", project="heron")
    assert all(words in brief for words in ("SQLite", "Move the queue", "try uv")) and key not in brief


def test_a_recall_is_a_use_unless_the_server_only_reads(root, tools):
    tools("remember", text="We chose SQLite for the queue", kind="decision")
    before, served = snapshot(root), Served(str(root))
    with connected(make_server(served, read_only=True)) as readers:
        assert readers("recall", query="SQLite")["results"] and snapshot(root) == before
    served.close()
    for _ in range(2):
        assert tools("recall", query="SQLite")["results"]
    [ledger] = root.glob("Machine/State/hits/*.jsonl")
    assert len(ledger.read_text().splitlines()) == 1


def test_a_source_is_ingested_and_reviewed(root, tools):
    assert tools("review") == {"pending": []}
    queued = tools("ingest", source="Human/Hive.md")
    pack = tools("review")
    assert pack["id"] in queued["next"] and queued["reviewer"] == "agent"
    before = snapshot(root)
    assert "rejected" in tools.text(
        "review", fails=True, pack_id=pack["id"], decisions=[{"candidate_id": "x"}]
    )
    assert snapshot(root) == before
    done = tools("review", pack_id=pack["id"], decisions=decisions_for(root, pack["id"]))
    assert done["next"] is None and list(root.glob("wiki/sources/*.md"))
    assert {Snapshot(root).config.zone(file["path"]) for file in done["files"]} == {"machine"}


def decisions_for(root, id):
    """What the offline reviewer would answer."""
    pack = prepare(Snapshot(root), id)
    return msgspec.to_builtins(find_kind(pack.kind).rules(Run(Snapshot(root), "", "rules"), pack))


@pytest.mark.parametrize("layout", ["default", "tiered", "cards", "bank", "agent-wiki", "human-machine"])
def test_a_fact_can_be_remembered_in_every_layout(root, tools, layout):
    write_files(root, {"vault-kit.toml": f'layout = "{layout}"\n'})
    if not Snapshot(root).config.paths.memory:
        assert "layout" in tools.text("remember", fails=True, text="The printer is upstairs")
    else:
        assert tools("remember", text="The printer is upstairs")["action"] == "added"


def test_nothing_is_written_in_the_human_zone(root, tools):
    before = snapshot(write_files(root, {"vault-kit.toml": 'layout = "tiered"\n'}))
    assert "human zone" in tools.text("remember", fails=True, text="We chose SQLite", kind="decision")
    assert snapshot(root) == before


@links
def test_nothing_outside_the_vault_is_read(root, tools, home):
    outside = write_files(home / "outside", {"Diary.md": "The zebra password. [[Hive]] [[Nowhere]]"})
    (root / "Linked").symlink_to(outside)
    (root / "Human/One.md").symlink_to(outside / "Diary.md")
    write_files(root, {".private/Dot.md": "zebra"})
    names = ["Diary", "One", str(outside / "Diary.md"), os.path.relpath(outside / "Diary.md", root)]
    for name in [*names, ".private/Dot.md", "Linked", (outside / "Diary.md").as_uri()]:
        tools.text("read", fails=True, note=name)
        tools.text("ingest", fails=True, source=name)
    assert tools.found("zebra") == [] and not tools("ask", question="The zebra password?")["found"]
    assert "zebra" not in tools.text("search", query="zebrra") + tools.text("ask", question="zebrra?")
    assert tools("links", note="Hive")["backlinks"] == [] and "Nowhere" not in tools.text("lint")
    (root / "MEMORY.md").symlink_to(outside / "Diary.md")
    assert "symbolic link" in tools.text("brief", fails=True)


def test_an_agent_judges_contradictions_without_a_layout(make_vault):
    notes = {
        "Boat.md": "The Skerrow ferry last sailed in 1962.",
        "Aboard.md": "Skerrow's ferry took pupils in 1974.",
    }
    served = Served(str(make_vault(notes)))
    with connected(make_server(served, read_only=False)) as tools:
        assert tools("contradictions", limit=0)["cost"]["pages"] == 2
        assert len(tools("contradictions", notes=["Boat"])["pending"]) == 1
        pack = tools("review")
        first, second = ({"path": path, "quote": quote} for path, quote in notes.items())
        conflicts = [{"subject": "Its age", "first": first, "second": second}]
        decision = {"candidate_id": pack["candidates"][0]["id"], "conflicts": conflicts}
        tools("review", pack_id=pack["id"], decisions=[decision])
        after = tools("contradictions", notes=["Boat"])
        assert after["pending"] == [] and after["findings"][0]["quote"] == notes["Boat.md"]
    served.close()


def test_a_query_warns_as_the_command_does(root, tools):
    told = "there is no folder 'Humman'; did you mean 'Human'?"
    write_files(root, {"Human/List.md": '```dataview\nLIST FROM "Humman"\n```\n'})
    assert tools("query", query='LIST FROM "Humman"')["notices"] == [told]
    assert tools("query", query="Human/List.md")["notices"] == [f"Human/List.md:1: {told}"]
    assert Vault(root).query('LIST FROM "Humman"').notices == (told,)
    assert "notices" not in tools("query", query='LIST FROM "Human"')
    assert tools("tasks", query="tags:wax")["notices"] == tools("search", query="tags:wax")["notices"] != []
    assert tools("query", query=f'LIST FROM "../{root.name}"')["notices"]


@pytest.mark.parametrize(
    "privacy",
    [
        {".gitignore": "Clinic/\n"},
        {".obsidian/app.json": '{"userIgnoreFilters": ["Clinic/"]}'},
        {"vault-kit.toml": 'exclude = ["Clinic"]\n'},
    ],
)
def test_a_warning_suggests_no_private_name(make_vault, privacy):
    note = "---\ndiagnosis: flu\n---\n#therapy\n\nprognosis:: good\n"
    root = make_vault(FILES | privacy | {"Clinic/Results.md": note})
    subprocess.run(["git", "init", "-q", root], check=True)
    queries = ['LIST FROM "Clinik"', "LIST FROM #therapi", "LIST FROM [[Resultts]]"]
    served = Served(str(root))
    with connected(make_server(served, read_only=True, agent="codex")) as tools:
        for query in [*queries, "TABLE diagnosys", "TABLE prognosys"]:
            (notice,) = tools("query", query=query)["notices"]
            assert "did you mean" not in notice
    served.close()
    if ".gitignore" in privacy:
        assert all("did you mean" in Vault(root).query(query).notices[0] for query in queries)
