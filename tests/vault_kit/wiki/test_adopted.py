"""A wiki that a person kept before vault-kit came."""

import pytest

from tests.support import json_in_process, vk_in_process
from tests.vault_kit.wiki.bench import Bench, notes_of, patch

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
    vk_in_process(wiki.root, "init", wiki.root, "--layout", "agent-wiki")
    return wiki


def test_dream_and_sync_lint_its_pages_and_leave_its_index_alone(wiki):
    before = wiki.files()
    assert wiki.dream().phases[0].counts["broken-link"] == 1
    wiki.sync()
    assert wiki.files() == before


def test_ingest_works_and_says_what_it_leaves_alone(wiki):
    before = wiki.files()
    report = notes_of(
        wiki.judged(wiki.source("quota.md", QUOTA), patch("a share of the cluster", title="Quota"))
    )
    assert "index.md is kept by hand" in report and "log.md is yours" in report
    assert "quota.md is yours, so concepts/quota-concept.md stands beside it. `vk init --yes`" in report
    assert before.items() <= wiki.files().items()


def test_how_a_thing_works_is_answered_from_its_own_page(wiki):
    first = json_in_process(wiki.root, "ask", "How does eviction work?")["citations"][0]
    assert (first["path"], first["text"]) == ("eviction.md", "Eviction stops a running job to free quota.")


def test_pages_that_are_handed_over_are_patched(wiki):
    vk_in_process(wiki.root, "init", "--yes")
    yours = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "README.md", "system-prompt.md", "Diary/today.md"]
    assert {wiki.vault.config.zone(path) for path in yours} == {"human"}
    before = wiki.files()
    vk_in_process(wiki.root, "init", "--yes")
    assert wiki.files() == before
    said = "Eviction is a way to free quota within 5 minutes."
    wiki.judged(wiki.source("talk.md", said), patch(said, title="Eviction"))
    assert said in wiki.read("eviction.md")
    assert "The youngest job goes first." in wiki.read("eviction.md")


def test_a_name_written_as_one_word_patches_its_page(wiki):
    wiki.write({"cluster-queue.md": "# ClusterQueue\n\nA pool of quota.\n"})
    vk_in_process(wiki.root, "init", "--yes")
    said = "ClusterQueues are checked every 5 minutes."
    wiki.judged(wiki.source("talk.md", said), patch(said, title="ClusterQueues"))
    assert said in wiki.read("cluster-queue.md")


def kept_by_an_agent(tmp_path):
    wiki = Bench(tmp_path)
    (wiki.root / "vault-kit.toml").unlink()
    names = ["heron", "ibis", "egret"]
    tool = (
        "---\nname: {0}\ntype: tool\nlicence: MIT\nlast_updated: 2026-01-01\n---\n\n## What It Is\n\n{0}.\n"
    )
    source = "---\ntitle: {0}\ntype: source\ningested: 2026-01-01\n---\n\n## Summary\n\nOn [[ibis]].\n"
    wiki.write({f"kit/{name}.md": tool.format(name) for name in names})
    wiki.write({f"sources/on-{name}.md": source.format(name) for name in names})
    index = "# Index\n\n## Kit\n- [[heron]] — ours\n- [[ibis]] — theirs\n\n## Read\n- [[on-ibis]] — a talk\n"
    wiki.write({"index.md": index, "log.md": "2026-01-01 | ingest | x | pages touched: heron\n"})
    return wiki


def test_a_wiki_is_adopted_as_it_is(tmp_path):
    wiki = kept_by_an_agent(tmp_path)
    before = wiki.files()
    vk_in_process(wiki.root, "init", wiki.root)
    vk_in_process(wiki.root, "init", "--yes")
    assert "`kit`" in wiki.read("AGENTS.md")
    said = "Stork is a queue that feeds Heron."
    new = patch(said, title="Stork Queue", type="tool", summary="A queue.", properties=["licence: BSD"])
    wiki.judged(wiki.source("A Talk.md", said), patch(said), new, summary="On queues.")
    wiki.dream()
    for path, old in before.items():
        now = iter(wiki.files()[path].splitlines())
        assert all(line in now for line in old.splitlines()), path
    page = wiki.properties("kit/stork-queue.md")
    assert page.keys() == {"name", "type", "licence", "last_updated", "reviewer"}
    assert "---\n\n## What It Is\n\nA queue.[^1]" in wiki.read("kit/stork-queue.md")
    assert wiki.properties("sources/a-talk.md")["type"] == "source" and said in wiki.read("kit/heron.md")
    assert "- [[stork-queue]] — A queue.\n\n## Read" in wiki.read("index.md")
    assert wiki.read("log.md").splitlines()[-1].startswith("2026-05-01 | ")
    assert wiki.findings("schema", "wiki") == []


def test_a_page_that_a_source_only_names_is_not_listed_as_updated(tmp_path):
    wiki = kept_by_an_agent(tmp_path)
    sources = [path for path in wiki.files() if path.startswith("sources/")]
    wiki.write({path: wiki.read(path) + "\n## Pages Updated\n\n- [[ibis]]\n" for path in sources})
    vk_in_process(wiki.root, "init", wiki.root, "--yes")
    said = "Stork is a queue that feeds Heron."
    vk_in_process(wiki.root, "wiki", "ingest", "-", "--title", "Quoted", stdin=said)
    quoted = wiki.read("sources/quoted.md")
    assert "## Related\n\n- [[heron]]" in quoted and "Pages Updated" not in quoted
    said = "Heron keeps every reading for 30 days."
    wiki.judged(wiki.source("Judged.md", said), patch(said), summary="On readings.")
    assert "## Pages Updated\n\n- [[heron]]" in wiki.read("sources/judged.md")


def test_a_hand_kept_index_is_ranked_on_request(tmp_path):
    wiki = kept_by_an_agent(tmp_path)
    vk_in_process(wiki.root, "init", wiki.root, "--yes")
    before = wiki.read("index.md")
    vk_in_process(wiki.root, "wiki", "index")
    assert wiki.read("index.md") == before
    vk_in_process(wiki.root, "wiki", "index", "--rank")
    assert "## Kit\n- [[ibis]] — theirs\n- [[heron]] — ours\n" in wiki.read("index.md")
    assert sorted(wiki.read("index.md").split("\n")) == sorted(before.split("\n"))


@pytest.mark.parametrize("old_name", ["makers-schedule", "maker-s-schedule"])
def test_an_apostrophe_leaves_no_gap_in_a_name_and_a_page_with_the_gap_is_still_found(wiki, old_name):
    first, second = "A maker's schedule has long days.", "A maker's schedule has few meetings."
    wiki.judged(wiki.source("one.md", first), patch(first, title="Maker's Schedule"))
    (made,) = wiki.root.rglob("makers-schedule.md")
    page = made.rename(made.with_stem(old_name))
    wiki.judged(wiki.source("two.md", second), patch(second, title="Maker’s schedule"))
    assert list(wiki.root.rglob("maker*")) == [page] and "few meetings" in page.read_text(encoding="utf-8")


def test_a_superseded_page_is_marked_under_its_line_once(tmp_path):
    wiki = kept_by_an_agent(tmp_path)
    for args in (["init", wiki.root], ["init", "--yes"], ["wiki", "supersede", "heron", "ibis"]):
        vk_in_process(wiki.root, *args)
    marked = wiki.read("index.md")
    assert "- [[heron]] — ours\n  - superseded by [[ibis]]\n- [[ibis]] — theirs\n" in marked
    vk_in_process(wiki.root, "wiki", "index")
    assert wiki.read("index.md") == marked


def test_what_a_persons_page_does_not_take_is_named(tmp_path):
    wiki = kept_by_an_agent(tmp_path)
    vk_in_process(wiki.root, "init", wiki.root)
    vk_in_process(wiki.root, "init", "--yes")
    said = "Heron is a store of readings."
    report = wiki.judged(wiki.source("talk.md", said), patch(said, summary="A store.", tags=["store"]))
    assert "kit/heron.md is yours, so it gains only claims, and not the answer's summary, tags" in notes_of(
        report
    )


def test_a_sources_summary_keeps_its_field_in_a_wiki_whose_pages_have_fields(tmp_path):
    wiki = Bench(tmp_path)
    (wiki.root / "vault-kit.toml").unlink()
    page = "# {0}\n\n**Summary**: On {0}.\n\n**Sources**: a talk\n\n**Last updated**: 2026-01-01\n\n[[p0]]"
    wiki.write({f"p{n}.md": page.format(f"P{n}") for n in range(6)})
    wiki.write({"index.md": "# Index\n\n- [[p0]] — first\n", "log.md": "# Log\n"})
    vk_in_process(wiki.root, "init", wiki.root, "--layout", "agent-wiki")
    vk_in_process(wiki.root, "init", "--yes")
    wiki.judged(wiki.source("talk.md", QUOTA), summary="How quotas are shared.")
    assert "]] — How quotas are shared." in wiki.read("index.md")
    assert any(b"**Summary**: How quotas are shared." in data for data in wiki.files().values())


def test_a_folder_that_the_index_leaves_out_stays_out(tmp_path):
    wiki = kept_by_an_agent(tmp_path)
    wiki.write(
        {f"meta/report-{n}.md": "---\ntype: meta\n---\nAll is well with [[ibis]].\n" for n in range(10)}
    )
    for args in (["init", wiki.root], ["init", "--yes"], ["wiki", "index"]):
        vk_in_process(wiki.root, *args)
    assert wiki.vault.config.is_wiki_page("meta/report-1.md")
    assert "[[egret]]" in wiki.read("index.md") and "report" not in wiki.read("index.md")
