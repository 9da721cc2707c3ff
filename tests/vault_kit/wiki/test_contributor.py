"""On a contributor, no command of the wiki touches a file that other devices share."""

import pytest

from tests.support import json_in_process
from tests.support import vk_in_process as vk
from tests.vault_kit.wiki.bench import FIELD_REPORT, HERON
from vault_kit.wiki.intake import preview_source
from vault_kit.wiki.loader import load_sources


@pytest.fixture
def contributor(wiki, monkeypatch):
    wiki.ingest(wiki.source("heron.md", HERON))
    monkeypatch.setenv("MEMORY_SYNC_PUBLISH_ENABLED", "false")
    return wiki


def test_ingest_queues_a_source_once_and_compiles_nothing(contributor):
    before, source = contributor.files(), contributor.source("field.md", FIELD_REPORT)
    (queued,) = json_in_process(contributor.root, "wiki", "ingest", source)["sources"]
    assert (queued["status"], queued["page"]) == ("queued", None)
    assert queued["source"].startswith("Sources/")
    assert "Heron survived two power cuts" in contributor.read(queued["source"])
    after = contributor.files()
    assert {path for path in after if after[path] != before.get(path)} == {queued["source"]}
    assert "it is queued already" in vk(contributor.root, "wiki", "ingest", source).stdout
    assert contributor.files() == after


@pytest.mark.parametrize(
    "command",
    [
        "wiki sync",
        "wiki dream",
        "wiki supersede Heron Heron",
        "ask Everest --save",
        "wiki ingest --recompile",
        "wiki index --limit 1",
        "wiki log decision Move",
        "new concept Pond",
        "new gotcha Pond",
        "send notion",
    ],
)
def test_what_would_change_the_pages_is_refused(contributor, command):
    before = contributor.files()
    assert "this device is a contributor" in vk(contributor.root, *command.split(), expect=2).stderr
    assert contributor.files() == before


def test_ask_still_answers(contributor):
    assert "5432" in json_in_process(contributor.root, "ask", "Which port does Heron listen on?")["answer"]


def test_a_pack_from_before_the_change_of_role_goes_on_waiting(wiki, monkeypatch):
    wiki.ingest(wiki.source("heron.md", HERON), reviewer="agent")
    monkeypatch.setenv("MEMORY_SYNC_PUBLISH_ENABLED", "false")
    before = wiki.files()
    assert "is a contributor" in vk(wiki.root, "review", "apply", "--reviewer", "rules", expect=2).stderr
    assert wiki.files() == before and len(wiki.waiting()) == 1


def test_the_persons_own_notes_can_be_made_and_indexed(contributor):
    assert vk(contributor.root, "new", "note", "Pond").stdout == "Human/Pond.md\n"
    vk(contributor.root, "wiki", "index", "--folder", "Human")
    assert "[[Pond]]" in contributor.read("Human/index.md")


def test_the_takeaways_can_be_shown_before_a_source_is_queued(contributor):
    (material,) = load_sources(contributor.vault, contributor.source("field.md", FIELD_REPORT), trusted=True)
    assert (
        "We moved three colonies to the north field in April."
        in preview_source(contributor.vault, material)[0]
    )
