"""A wiki that a person kept before vault-kit came."""

import pytest

from tests.support import vk, vk_json
from tests.vault_kit.wiki.bench import HERON, Bench, patch

INDEX = "# Index\n\n- [[eviction]] — making room\n- [[quota]] — limits\n"


@pytest.fixture
def wiki(tmp_path):
    wiki = Bench(tmp_path)
    (wiki.root / "vault-kit.toml").unlink()
    wiki.write(
        {
            "index.md": INDEX,
            "log.md": "# Log\n",
            "eviction.md": "# Eviction\n\nEviction stops a running job to free [[quota]].\n\n"
            "## Victims\n\nThe youngest job goes first. See [[priorities]].\n",
            "quota.md": "# Quota\n\nA quota is a limit.\n\n"
            "## How eviction works here\n\nWork that is lost to eviction is paid, and eviction is kept.\n",
        }
    )
    vk(wiki.root, "init", wiki.root, "--layout", "agent-wiki")
    return wiki


def test_dream_and_sync_lint_its_pages_and_leave_its_index_alone(wiki):
    before = wiki.files()
    assert wiki.dream().phases[0].counts["broken-link"] == 1
    wiki.sync()
    assert wiki.files() == before


def test_ingest_says_that_the_index_is_not_rebuilt(wiki):
    report = vk(wiki.root, "wiki", "ingest", wiki.source("heron.md", HERON), "--allow", "log.md").stdout
    assert "index.md is kept by hand" in report
    assert wiki.read("index.md") == INDEX


def test_how_a_thing_works_is_answered_from_its_own_page(wiki):
    first = vk_json(wiki.root, "ask", "How does eviction work?")["citations"][0]
    assert (first["path"], first["text"]) == ("eviction.md", "Eviction stops a running job to free quota.")


def test_pages_that_are_handed_over_are_patched(wiki):
    wiki.write({"vault-kit.toml": 'layout = "agent-wiki"\n[zones]\nmachine = ["*.md"]\n'})
    said = "Eviction is a way to free quota within 5 minutes."
    wiki.judged(wiki.source("talk.md", said), patch(said, title="Eviction"))
    assert said in wiki.read("eviction.md")
    assert "The youngest job goes first." in wiki.read("eviction.md")
