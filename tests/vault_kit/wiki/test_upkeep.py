import queue
import subprocess
import sys
import threading

import pytest

from indexer.errors import VaultError
from tests.support import REPOSITORY, json_in_process, vk_in_process
from tests.vault_kit.wiki.bench import FIELD_REPORT, HERON, Bench, notes_of, patch
from vault_kit.changes.changeset import Changeset
from vault_kit.changes.door import apply_to
from vault_kit.review import agent_reviewer
from vault_kit.review.run import Run
from vault_kit.wiki.publication import publish_queue
from vault_kit.wiki.supersession import supersede

PAGE = "wiki/concepts/Heron.md"
KEEPS, PORT = "Heron keeps every reading for 30 days by default.", "Heron listens on port 5432."
MOVED = "# Audit\n\nHeron listens on port 3306. The audit took a whole afternoon in the shed.\n"
TIERED = {
    "knowledge/patterns/_Patterns MOC.md": "Patterns are habits that held up twice.\n\n- [[Retry]]\n",
    "knowledge/patterns/Retry.md": "Retry with a pause that doubles each time.",
    "knowledge/patterns/Cache.md": "---\nagent-use: high\n---\nCache each answer by its input.",
    "knowledge/patterns/Old.md": "---\nstatus: archived\n---\nPoll the server once every second.",
    "projects/Gateway.md": "---\nstatus: building\n---\nThe gateway is a relay for hive readings.",
    "projects/Pond.md": "---\nstatus: archived\n---\nThe pond project is a thing of the past.",
    "dev/Editor.md": "The editor formats every file when it is saved.",
}


def page(title, body, **more):
    lines = {"title": title, "type": "concept", "confidence": "medium", **more}
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in lines.items()) + f"---\n{body}"


def test_sync_compiles_clusters_projects_and_supporting_folders(tmp_path):
    wiki = Bench(tmp_path, 'layout = "tiered"\n')
    wiki.write(TIERED)
    outcome = wiki.sync()
    assert [phase.name for phase in outcome.phases] == [
        "structure", "clusters", "projects", "supporting", "memory", "raw", "overview", "index", "log",
        "publish queue",
    ]  # fmt: skip
    patterns = wiki.read("wiki/concepts/Patterns.md")
    assert patterns.index("held up twice") < patterns.index("## Cache") < patterns.index("## Retry")
    assert "Poll" not in patterns and "formats every file" in wiki.read("wiki/concepts/Dev.md")
    assert [path.name for path in (wiki.root / "wiki/entities").iterdir()] == ["Gateway (entity).md"]
    assert "## Projects\n\n- [[Gateway (entity)]] — The gateway is a relay" in wiki.read("wiki/overview.md")
    assert all(wiki.read(path) == text for path, text in TIERED.items())
    assert {rule for rule, path in wiki.findings() if path.startswith("wiki/")} == set()
    assert not wiki.sync().applied.changed and not wiki.sync(full=True).applied.changed

    wiki.write({"knowledge/patterns/Retry.md": "Retry three times and then tell a person."})
    assert ("source-changed", "wiki/concepts/Patterns.md") in wiki.findings()
    assert wiki.sync().phases[1].counts["compiled"] == 1
    patterns = wiki.read("wiki/concepts/Patterns.md")
    assert "tell a person" in patterns and "doubles" not in patterns


def test_settings_are_read_as_people_type_them_and_a_wrong_folder_is_named(tmp_path):
    typed = "[wiki]\nprojects = './Work/'\nactive = ['Building']\nsupporting = ['{human}\\Dev', 'Typo']"
    wiki = Bench(tmp_path, f'layout = "default"\n{typed}\n')
    wiki.write({"Work/Gateway.md": TIERED["projects/Gateway.md"], "Human/Dev/a.md": TIERED["dev/Editor.md"]})
    assert "names the folder 'Typo', which has no notes" in notes_of(wiki.sync())
    assert "relay" in wiki.read("wiki/entities/Gateway (entity).md")
    assert "formats every file" in wiki.read("wiki/concepts/Dev.md")


def test_an_empty_wikis_sync_says_how_to_start(wiki):
    vk_in_process(wiki.root, "init")
    first, idle = vk_in_process(wiki.root, "wiki", "sync").stdout.splitlines()
    assert "`vk wiki ingest SOURCE`" in first and idle.startswith("Nothing new in: clusters, projects")


def test_a_reviewer_keeps_a_cluster_to_its_pages(tmp_path):
    wiki = Bench(tmp_path, 'layout = "default"\n[wiki.clusters]\nTech = ["Storage", "Network"]\n')
    wiki.write({"Tech/db.md": HERON})
    assert wiki.sync("agent").pending
    with pytest.raises(VaultError, match=r"pages\[0\].title: this note may only go to: Storage, Network"):
        wiki.answer(pages=[patch(PORT)])
    wiki.answer(pages=[patch(PORT, title="Network")])
    assert PORT in wiki.read("wiki/concepts/Network.md") and not wiki.sync("agent").pending


def test_a_pack_follows_its_note(tmp_path):
    wiki = Bench(tmp_path, 'layout = "default"\n[wiki.clusters]\nTech = []\n')
    wiki.write({"Tech/db.md": HERON})
    wiki.sync("agent")
    wiki.edit("Tech/db.md", "5432", "3306")
    wiki.sync("agent")
    assert len(wiki.waiting()) == 1 and "3306" in wiki.pack().candidates[0].text


def test_sync_takes_in_what_was_dropped_into_raw_and_changes_none_of_it(wiki):
    dropped = {
        "wiki/raw/web-clips/heron-clip.md": HERON,
        "wiki/raw/documents/field.txt": FIELD_REPORT,
        "wiki/raw/documents/again.md": HERON,
        "wiki/raw/done.md": "<!-- processed: 2026-01-01 -->\nOld news.",
    }
    wiki.write(dropped)
    wiki.sync()
    assert all(wiki.read(path) == text for path, text in dropped.items())
    assert len(list((wiki.root / "wiki/sources").iterdir())) == 2 and wiki.findings() == []
    assert not wiki.sync().applied.changed


def test_watch_ingests_a_dropped_file(wiki, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY))
    command = [sys.executable, "-m", "vault_kit", "--vault", str(wiki.root), "wiki", "sync", "--watch"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        lines = queue.Queue()
        threading.Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()
        try:
            while "Watching" not in lines.get(timeout=90):
                pass
            wiki.write({"wiki/raw/documents/clip.md": HERON})
            while "1 compiled" not in lines.get(timeout=90):
                pass
        finally:
            process.kill()
    assert KEEPS in wiki.read("wiki/sources/Heron (summary).md")


def test_dream_recompiles_a_changed_source(wiki):
    wiki.write({"db.md": HERON})
    wiki.judged("db", patch(KEEPS, PORT))
    assert wiki.findings("source-changed", "ungrounded-claim") == []
    wiki.edit("db.md", "30 days", "60 days")
    assert {("ungrounded-claim", PAGE), ("source-changed", PAGE)} <= set(wiki.findings())
    wiki.dream()
    text = wiki.read(PAGE)
    assert "60 days" in wiki.read("wiki/sources/Heron (summary).md")
    assert "30 days" not in text and text.count(PORT) == 1 and "Conflicts" not in text
    assert wiki.findings() == [] and not wiki.dream().applied.changed


def test_a_conflict_is_flagged_on_arrival_and_a_dream_gives_it_a_page(wiki):
    written = {"heading": "Use", "text": f"It is small. {{{{a small database}}}} {PORT} {{{{{PORT}}}}}"}
    wiki.judged(wiki.source("heron.md", HERON), patch(sections=[written]))
    outcome = wiki.ingest(wiki.source("audit.md", MOVED))
    assert "conflict in wiki/concepts/Heron.md" in notes_of(outcome)
    assert wiki.read(PAGE).count("source disagrees") == 1 and wiki.properties(PAGE)["confidence"] == "low"
    wiki.dream()
    (written,) = (wiki.root / "wiki/concepts").glob("Contradiction*")
    text = written.read_text(encoding="utf-8")
    assert "port 5432.” ([[Heron (2026-05-01)#Network" in text and "port 3306.” ([[Audit (2026-05-01)" in text
    assert f"## Conflicts\n\n- Sources have disagreed: see [[{written.stem}]]." in wiki.read(PAGE)
    assert wiki.properties(PAGE)["confidence"] == "low" and not wiki.dream().applied.changed
    wiki.edit(written, "type: contradiction", "type: contradiction\nstatus: resolved")
    wiki.dream()
    assert wiki.properties(PAGE)["confidence"] == "medium"


def test_a_reviewer_flags_a_conflict_and_another_dismisses_it(wiki):
    wiki.judged(wiki.source("heron.md", HERON), patch(KEEPS))
    claim = {"quote": "Heron survived two power cuts", "contradicts": KEEPS}
    wiki.judged(wiki.source("field.md", FIELD_REPORT), patch(claim))
    assert wiki.properties(PAGE)["confidence"] == "low" and wiki.dream("agent").pending
    wiki.answer(conflict=False, reason="One is about retention, the other about power.")
    assert "Conflicts" not in wiki.read(PAGE) and wiki.properties(PAGE)["confidence"] == "medium"
    assert not wiki.dream("agent").pending


def test_dream_merges_near_duplicates_and_loses_no_text(wiki):
    shared = HERON + FIELD_REPORT.partition("\n")[2]
    wiki.write(
        {
            "wiki/concepts/Heron.md": page(
                "Heron", shared + "\nIt has a command line and a small web page.\n"
            ),
            "wiki/concepts/HeronDB.md": page("HeronDB", shared + "\n- Named after a bird.\n", tags="[db]"),
        }
    )
    wiki.dream()
    assert "Named after a bird." in wiki.read(PAGE) and wiki.read(PAGE).count(PORT) == 1
    assert wiki.read("wiki/concepts/HeronDB.md").endswith("---\n\nMerged into [[Heron]].\n")
    assert (
        wiki.properties(PAGE)["tags"] == ["db"]
        and wiki.findings("near-duplicate", "broken-supersession") == []
    )
    wiki.judged(wiki.source("audit.md", MOVED), patch("The audit took a whole afternoon", title="HeronDB"))
    assert "afternoon" in wiki.read(PAGE)


def test_a_page_that_copies_its_source_is_found(wiki):
    text = "".join(f"Hive {n} stood by gate {n * 7} in week {n + 1}. " for n in range(40))
    cited = {"sources": '["[[long]]"]'}
    wiki.write(
        {
            "long.md": text,
            PAGE: page("Heron", text, **cited),
            "wiki/concepts/b.md": page("b", text[:300], **cited),
        }
    )
    assert wiki.findings("mirrors-source") == [("mirrors-source", PAGE)]


def test_supersede_marks_both_pages_and_refuses_a_circle(wiki):
    old, new = "wiki/concepts/v1.md", "wiki/concepts/v2.md"
    wiki.write({old: page("v1", "Old."), new: page("v2", "New."), "mine.md": "Mine."})
    vk_in_process(wiki.root, "wiki", "supersede", "v1", "v2")
    assert (wiki.properties(old)["superseded_by"], wiki.properties(old)["confidence"]) == ("[[v2]]", "low")
    assert wiki.properties(new)["supersedes"] == ["[[v1]]"] and wiki.properties(new)["confidence"] == "medium"
    assert "Old. (concept, superseded)" in wiki.read("wiki/index.md")
    assert "update | [[v1]] | superseded by [[v2]]\n" in wiki.read("wiki/log.md")
    for pair, message in {
        (new, old): "already",
        (new, new): "itself",
        ("mine.md", new): "not a page",
    }.items():
        with pytest.raises(VaultError, match=message):
            supersede(Run(wiki.vault, "x", "rules"), *pair)


def test_the_publish_queue_goes_by_a_local_hash(wiki):
    fresh = {"confidence": "high", "last_confirmed": "2026-04-01"}
    wiki.write({PAGE: page("Heron", "Text.", **fresh), "wiki/concepts/b.md": page("b", "Text.")})

    def queued():
        vault = wiki.vault
        vault.refresh()
        return publish_queue(vault)

    (waiting,) = queued()
    changeset = Changeset(wiki.root, "send")
    waiting.mark_published(wiki.vault, changeset, "abc", "https://example.org/abc")
    apply_to(wiki.vault, changeset)
    assert queued() == []
    wiki.edit(PAGE, "Text.", "More text.")
    assert [(p.path, p.notion_id) for p in queued()] == [(PAGE, "abc")]
    status = json_in_process(wiki.root, "--today", wiki.today, "status")["wiki"]
    assert (status["types"], status["publish_queue"], status["stale"]) == ({"concept": 2}, [PAGE], [])
    wiki.today = "2026-07-01"
    assert queued() == []


def test_the_log_is_appended_to_and_filtered(wiki):
    wiki.ingest(wiki.source("heron.md", HERON))
    vk_in_process(
        wiki.root, "--today", "2026-06-01", "wiki", "log", "decision", "A | [[B]]", "why", "--agent", "codex"
    )
    entries = json_in_process(wiki.root, "wiki", "log", "--since", "2026-05-02", "--agent", "codex")[
        "entries"
    ]
    assert [(e["kind"], e["subject"], e["detail"]) for e in entries] == [
        ("decision", r"A | \[\[B\]\]", "why")
    ]
    vk_in_process(wiki.root, "wiki", "log", "--kind", "ingest", "--agent", "codex", expect=1)
    assert "decision" in vk_in_process(wiki.root, "wiki", "log", "decison", "x", expect=2).stderr


def test_stubs_that_quote_the_same_sentences_are_not_merged(wiki):
    wiki.write({f"wiki/entities/{name}.md": page(name, HERON + FIELD_REPORT, status="stub") for name in "ab"})
    wiki.dream()
    assert "superseded_by" not in wiki.properties("wiki/entities/a.md") | wiki.properties(
        "wiki/entities/b.md"
    )


@pytest.mark.parametrize("status", ["[active]", '"[[Active]]"', "\n  - Active"])
def test_a_projects_status_is_read_as_obsidians_editor_writes_it(wiki, status):
    wiki.write(
        {"Gateway.md": f"---\ntype: [project]\nstatus: {status}\n---\nThe gateway is a relay for readings."}
    )
    wiki.sync()
    assert "is a relay" in wiki.read("wiki/entities/Gateway (entity).md")


def test_a_pack_from_a_newer_release_is_named(wiki):
    wiki.ingest(wiki.source("heron.md", HERON), reviewer="agent")
    (pack,) = wiki.root.glob(".vault-kit/*/review/*.json")
    wiki.edit(pack, '"version": 1', '"version": 2')
    assert f"{pack.name} was written by a newer" in vk_in_process(wiki.root, "review", "list").stderr
    assert "by a newer" in vk_in_process(wiki.root, "review", "prepare", expect=2).stderr


def test_a_dream_gives_a_confirmed_pair_its_page_without_asking_again(wiki):
    scrapped, crossed = (
        "The Skerrow ferry was scrapped in 1962.",
        "Pupils crossed on the Skerrow ferry until 1974.",
    )
    said = {"wiki/concepts/Boat.md": scrapped, "wiki/concepts/Aboard.md": crossed}
    wiki.write({path: page(path[14:-3], words) for path, words in said.items()})
    assert wiki.dream("agent").pending
    vk_in_process(wiki.root, "contradictions", "Boat", "--reviewer", "agent", expect=3)
    pack = agent_reviewer.prepare(wiki.vault, wiki.waiting()[-1].id)
    first, second = ({"path": path, "quote": words} for path, words in said.items())
    conflicts = [{"subject": "The end of the ferry", "first": first, "second": second}]
    decisions = [{"candidate_id": pack.candidates[0].id, "conflicts": conflicts}]
    agent_reviewer.answer(wiki.vault, pack.id, {"decisions": decisions}).finish()
    assert "wrote wiki/" in notes_of(wiki.dream("agent")) and not wiki.waiting()


def in_conflict(wiki):
    """Two notes disagree, and two pages quote each of them in other lengths."""
    wiki.write({"Notes/Design.md": f"{PORT} It is small.", "Notes/Audit.md": MOVED})
    short, whole = {"quote": "listens on port 5432", "text": PORT}, {"quote": PORT}
    wiki.judged(str(wiki.root / "Notes/Design.md"), patch(short), takeaways=[whole])
    disputing = {"quote": "listens on port 3306", "text": "Heron listens on port 3306.", "contradicts": PORT}
    wiki.judged(str(wiki.root / "Notes/Audit.md"), patch(disputing), takeaways=[{"quote": MOVED[9:36]}])
    wiki.dream("agent")
    wiki.answer(conflict=True, subject="the port")
    return [file.relative_to(wiki.root).as_posix() for file in wiki.root.glob("wiki/*/Contradiction*")]


def test_one_conflict_gets_one_page_which_is_settled_when_a_source_is_corrected(wiki):
    (page,) = in_conflict(wiki)
    wiki.edit("Notes/Audit.md", "3306", "5432")
    wiki.dream()
    assert wiki.properties(page)["status"] == "superseded" and "3306" not in wiki.read(page)
    assert "disagree" not in wiki.read(PAGE) and wiki.findings("ungrounded-claim") == []


def test_a_source_that_was_moved_by_hand_is_still_followed(wiki):
    wiki.write({"Notes/Design.md": HERON})
    wiki.ingest(str(wiki.root / "Notes/Design.md"))
    (wiki.root / "Notes/Design.md").unlink()
    wiki.write({"Old/Design.md": HERON.replace("30 days", "60 days")})
    wiki.dream()
    assert "60 days" in wiki.read("wiki/sources/Heron (summary).md")
    assert wiki.read("wiki/sources.md").count("Design]]") == 1 and "[[Old/Design]]" in wiki.read(
        "wiki/sources.md"
    )


def test_a_saved_answer_loses_only_the_sentence_that_its_source_lost(wiki):
    said = "Crane copies snapshots to tape every Sunday. A restore takes 4 hours."
    wiki.write(
        {"Notes/Crane.md": said, "Notes/Rota.md": "Ann changes the tape for Crane snapshots on Monday."}
    )
    vk_in_process(wiki.root, "ask", "When do Crane snapshots go to tape?", "--save", "--reviewer", "rules")
    (page,) = wiki.root.glob("wiki/*/When*")
    assert "4 hours" in wiki.read(page)
    wiki.edit("Notes/Crane.md", "4 hours", "9 hours")
    wiki.dream()
    assert "every Sunday" in wiki.read(page) and "4 hours" not in wiki.read(page)


def test_what_is_struck_out_is_never_quoted(wiki):
    wiki.write({"Notes/Fees.md": "The beekeeping course costs ~~90~~ 60 euros for a member."})
    wiki.ingest(str(wiki.root / "Notes/Fees.md"), reviewer="agent")
    assert "costs 60 euros" in wiki.read("wiki/sources/Fees (summary).md")
    wiki.ingest(str(wiki.root / "Notes/Fees.md"))
    answer = json_in_process(wiki.root, "ask", "How much does the beekeeping course cost?")["answer"]
    assert "costs 60 euros" in answer and "90 " not in answer + wiki.read("wiki/sources/Fees (summary).md")
    assert wiki.findings("wiki") == []


def test_another_note_with_a_deleted_sources_name_is_not_taken_for_it(wiki):
    wiki.write({"Work/Notes.md": HERON})
    wiki.ingest(str(wiki.root / "Work/Notes.md"))
    (wiki.root / "Work/Notes.md").unlink()
    wiki.write({"Diary/Notes.md": "My neighbour is a kind person who thinks that I should keep goats."})
    wiki.dream()
    assert not any("goats" in wiki.read(page) for page in wiki.root.glob("wiki/**/*.md"))
