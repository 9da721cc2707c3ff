"""A wiki that a person kept before vault-kit came."""

import pytest

from tests.support import vk_in_process as vk
from tests.support import vk_json
from tests.vault_kit.wiki.bench import Bench, patch

QUOTA = "# Quota\n\nA quota is a share of the cluster. Each quota is reviewed every 30 days by its team.\n"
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


def test_ingest_works_and_says_what_it_leaves_alone(wiki):
    before = wiki.files()
    report = vk(wiki.root, "wiki", "ingest", wiki.source("quota.md", QUOTA)).stdout
    assert "index.md is kept by hand" in report and "log.md is yours" in report
    assert "quota.md is yours, so concepts/quota-concept.md stands beside it. `vk init --yes`" in report
    assert before.items() <= wiki.files().items()


def test_how_a_thing_works_is_answered_from_its_own_page(wiki):
    first = vk_json(wiki.root, "ask", "How does eviction work?")["citations"][0]
    assert (first["path"], first["text"]) == ("eviction.md", "Eviction stops a running job to free quota.")


def test_pages_that_are_handed_over_are_patched(wiki):
    vk(wiki.root, "init", "--yes")
    yours = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "README.md", "system-prompt.md", "Diary/today.md"]
    assert {wiki.vault.config.zone(path) for path in yours} == {"human"}
    before = wiki.files()
    vk(wiki.root, "init", "--yes")
    assert wiki.files() == before
    said = "Eviction is a way to free quota within 5 minutes."
    wiki.judged(wiki.source("talk.md", said), patch(said, title="Eviction"))
    assert said in wiki.read("eviction.md")
    assert "The youngest job goes first." in wiki.read("eviction.md")


def test_a_name_written_as_one_word_patches_its_page(wiki):
    wiki.write({"cluster-queue.md": "# ClusterQueue\n\nA pool of quota.\n"})
    vk(wiki.root, "init", "--yes")
    said = "ClusterQueues are checked every 5 minutes."
    wiki.judged(wiki.source("talk.md", said), patch(said, title="ClusterQueues"))
    assert said in wiki.read("cluster-queue.md")
