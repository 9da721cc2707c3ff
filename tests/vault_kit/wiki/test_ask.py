import pytest

from indexer.errors import VaultError
from tests.support import REPOSITORY, json_in_process, snapshot, vk_in_process
from tests.vault_kit.wiki.bench import FIELD_REPORT, HERON, notes_of, patch
from vault_kit.review.run import Run
from vault_kit.service.wiki import ask, ask_and_save
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.wiki.packs.conflict import settle

BACKUPS = {
    "Human/Shed.md": "The shed keeps the nightly backups on a disk under the bench.",
    "wiki/concepts/Backups.md": "---\ntype: concept\n---\n"
    "## Place\nNightly backups are also kept at the town library.",
}
QUESTION = "Where are the nightly backups kept?"
FILED = "wiki/concepts/Where are the nightly backups kept.md"


def saved(wiki, question, reviewer="rules"):
    run, _ = ask_and_save(wiki.vault, question, reviewer)
    return run.finish()


@pytest.mark.parametrize(
    ("question", "path"),
    [
        ("How do I make thick syrup?", "Guides/Feeding.md"),
        ("What color is a queen marked?", "Guides/Queens.md"),
        ("Where is the gateway located?", "Sensors/Gateway.md"),
        ("How do I unseal a HashiCorp Vault server?", None),
        ("Who was the first queen of Spain?", None),
        ("?!", None),
    ],
)
def test_a_vault_without_a_layout_answers_or_admits_a_miss(question, path):
    answer = ask(Snapshot(REPOSITORY / "sample_vault"), question)
    assert path in [citation.path for citation in answer.citations] if path else not answer.found


def test_the_command_keeps_zones_apart_and_only_reads(wiki):
    wiki.write(BACKUPS)
    before = snapshot(wiki.root)
    answer = json_in_process(wiki.root, "ask", QUESTION)
    first = answer["citations"][0]
    assert (first["path"], first["heading"], first["line"], first["zone"]) == (
        "wiki/concepts/Backups.md", "Place", 5, "machine",
    )  # fmt: skip
    assert "town library. [[Backups#Place]]" in answer["answer"]
    text = vk_in_process(wiki.root, "ask", "-", stdin=QUESTION).stdout
    assert (
        text.index("machine-written") < text.index("library") < text.index("your own") < text.index("bench")
    )
    assert (
        vk_in_process(wiki.root, "ask", "Why is the sky blue?", expect=1).stdout
        == "Not found in this vault.\n"
    )
    assert snapshot(wiki.root) == before and not (wiki.root / ".vault-kit").exists()


def test_superseded_and_stale_pages_sink_and_are_marked(wiki):
    said = "---\n{}\n---\nThe nightly backups are kept in the {}."
    wiki.write(
        {
            "wiki/concepts/a.md": said.format('superseded_by: "[[c]]"', "attic"),
            "wiki/concepts/b.md": said.format("last_confirmed: 2025-01-01", "barn"),
            "wiki/concepts/c.md": said.format("last_confirmed: 2026-04-01", "cellar"),
        }
    )
    answer = ask(wiki.vault, QUESTION)
    assert [citation.marks for citation in answer.citations] == [(), ("stale",), ("superseded",)]
    assert "[[a]] (superseded)" in answer.answer


def test_a_compiled_page_is_quoted_without_its_citations(wiki):
    wiki.ingest(wiki.source("heron.md", HERON), wiki.source("field.md", FIELD_REPORT))
    first = ask(wiki.vault, "Which port does Heron listen on?").citations[0]
    assert (
        first.zone == "machine"
        and first.quote in wiki.read(first.path)
        and first.text.startswith("Heron listens on port 5432.")
    )


def test_a_miss_is_filed_as_a_stub_that_a_later_answer_fills(wiki):
    saved(wiki, QUESTION)
    assert (wiki.properties(FILED)["status"], wiki.properties(FILED)["confidence"]) == ("stub", "low")
    assert "gap-identified" in wiki.read("wiki/log.md") and not ask(wiki.vault, QUESTION).found
    assert not saved(wiki, QUESTION).applied.changed
    wiki.write(BACKUPS)
    saved(wiki, QUESTION)
    page = wiki.properties(FILED)
    assert (page["type"], page["confidence"], page.get("status")) == ("synthesis", "medium", None)
    assert page["sources"] == ["[[Backups]]", "[[Shed]]"] and "no answer" not in wiki.read(FILED)
    assert "query-filed" in wiki.read("wiki/log.md") and not saved(wiki, QUESTION).applied.changed
    assert wiki.findings("wiki") == [("no-sources", "wiki/concepts/Backups.md")]


def test_an_answer_from_one_page_is_not_filed(wiki):
    wiki.write({"Shed.md": BACKUPS["Human/Shed.md"]})
    outcome = saved(wiki, QUESTION)
    assert not outcome.applied.changed and "one page has the whole answer" in notes_of(outcome)


def test_an_agents_own_prose_is_checked_and_filed(wiki):
    wiki.write(BACKUPS)
    vk_in_process(wiki.root, "ask", QUESTION, "--save", "--reviewer", "agent", expect=3)
    library = {"passage": 1, "quote": "kept at the town library", "text": "One copy is in the library."}
    shed = {"passage": 2, "quote": "on a disk under the bench", "text": "Another is in the shed."}
    for wrong in ({"passage": 1}, {"passage": 9}, {"text": "It holds 12 copies."}):
        with pytest.raises(VaultError, match=r"points\[1\]"):
            wiki.answer(found=True, points=[library, shed | wrong])
    wiki.answer(found=True, points=[library, shed], title="Backup places", type="comparison")
    path = "wiki/comparisons/Backup places.md"
    assert "Another is in the shed." in wiki.read(path) and wiki.properties(path)["confidence"] == "medium"


@pytest.mark.parametrize("question", [" ", "why " * 500])
def test_a_question_has_limits(wiki, question):
    with pytest.raises(VaultError, match="question"):
        ask(wiki.vault, question)


def test_the_rules_for_agents_answer_only_what_they_are_about(wiki):
    vk_in_process(wiki.root, "init")
    assert not ask(wiki.vault, "How long are readings kept?").found
    assert ask(wiki.vault, "What does the Librarian audit?").citations[0].path == "AGENTS.md"


def test_a_claim_is_quoted_and_filed_without_its_unrelated_neighbours(wiki):
    wiki.judged(
        wiki.source("heron.md", HERON), patch("Heron listens on port 5432.", "A full year of averages fits")
    )
    wiki.write({"Human/Firewall.md": "The firewall opens a port for Heron.\n\nWe repaint the shed in May."})
    assert ask(wiki.vault, "which port does Heron use").citations[0].text == "Heron listens on port 5432."
    saved(wiki, "which port does Heron use")
    page = wiki.read("wiki/concepts/Which port does Heron use.md")
    assert "— Heron listens on port 5432. (synthesis)" in wiki.read("wiki/index.md")
    assert "firewall opens" in page and "repaint" not in page and "averages" not in page


FILLER = {f"Diary/{day}.md": f"We walked to the lake on day {day}." for day in range(1, 20)}


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("Her Ph.D came from the Bee Institute.", "Where did she get her PhD?"),
        ("Her PhD came from the Bee Institute.", "Where did she get her Ph.D.?"),
        ("He holds an M.Sc. from Leeds.", "Who has an MSc?"),
        ("The licence is MIT.", "How is it licensed?"),
        ("It is licensed under MIT.", "What is the licence?"),
        ("The centre is in Leeds.", "Where is the center?"),
        ("The decision was to sell.", "What did we decide?"),
    ],
)
def test_word_forms_and_abbreviations_meet(make_vault, said, question):
    answer = ask(Snapshot(make_vault({**FILLER, "Note.md": said})), question)
    assert [citation.text for citation in answer.citations] == [said]


@pytest.mark.parametrize(
    "notes",
    [
        {"Egret.md": "Egret has 900 stars on the forge.\n\nIt is older than most. People also try Heron 2."},
        {"Heron 2.md": "A database.\n\n## Related\n- [[Egret]] has 900 stars."},
        {"Heron 1.md": "Heron 1 has 900 stars."},
    ],
)
def test_one_products_figure_is_not_given_for_anothers(make_vault, notes):
    vault = Snapshot(make_vault({**FILLER, **notes}))
    assert not ask(vault, "How many stars does Heron 2 have?").found
    (vault.root / "Review.md").write_text("Heron 2 has 40 stars.")
    assert [c.path for c in ask(vault, "How many stars does Heron 2 have?").citations] == ["Review.md"]


@pytest.mark.parametrize("is_settled", [False, True])
def test_both_sides_of_a_recorded_conflict_are_shown(wiki, is_settled):
    said, other = (
        "Heron keeps every reading for 30 days by default.",
        "Nothing outlives its first week there.",
    )
    wiki.judged(wiki.source("heron.md", HERON), patch(said))
    wiki.judged(
        wiki.source("audit.md", f"# Audit\n\nWe ran Heron.\n\n{other}"),
        patch({"quote": other, "contradicts": said}),
    )
    if is_settled:
        run = Run(wiki.vault, "wiki dream", "agent")
        settle(run)
        run.finish()
        wiki.answer(conflict=True)
    citations = ask(wiki.vault, "How long does Heron keep every reading?").citations
    disputed = " ".join(citation.text for citation in citations if "disputed" in citation.marks)
    assert said in disputed and other in disputed
    assert not any(c.marks for c in ask(wiki.vault, "Which port does Heron listen on?").citations)


def test_a_contradiction_callout_comes_with_what_it_disputes(make_vault):
    note = (
        "Heron listens on port 5432.\n\n"
        + "It is small. " * 40
        + "\n\n> [!contradiction]\n> Ann says 5432; Bo says 6000."
    )
    answer = ask(Snapshot(make_vault({"Heron.md": note})), "Which port does Heron listen on?")
    assert "Bo says 6000. [[Heron]] (disputed)" in answer.answer


@pytest.mark.parametrize(("said", "asked"), [("RMS", "root mean square"), ("root mean square", "RMS")])
def test_initials_stand_for_what_the_vault_says_they_do(make_vault, said, asked):
    vault = Snapshot(make_vault({**FILLER, "Mains.md": f"Its {said} is 230 volts."}))
    assert not ask(vault, f"What is the {asked}?").found
    (vault.root / "Terms.md").write_text("We use the root mean square (RMS).")
    assert "Mains.md" in [c.path for c in ask(vault, f"What is the {asked} of the mains?").citations]


BOOK = '---\nauthor:\n  - "[[Ann Reed]]"\npages: 528\nshelf:\n---\n'


def test_a_property_answers_in_a_note_without_text(make_vault):
    vault = Snapshot(make_vault({**FILLER, "Out of Season.md": BOOK}))
    (cited,) = ask(vault, "Who is the author of Out of Season?").citations
    assert (cited.line, cited.text, cited.quote) == (2, "author: Ann Reed", 'author:\n  - "[[Ann Reed]]"')
    assert [c.text for c in ask(vault, "Which one has 528 pages?").citations] == ["pages: 528"]


def test_a_miss_points_at_the_note_that_it_names_and_at_the_models(make_vault):
    root = make_vault({**FILLER, "Out of Season.md": BOOK})
    said = vk_in_process(root, "ask", "Who translated Out of Season?", expect=1).stderr
    assert "Out of Season.md" in said and "--get-models" in said


def test_a_row_is_read_with_its_columns(make_vault):
    table = "| Hive | Frames | Queen |\n|---|---|---|\n| Alder | 11 | [[Bea\\|B]] |\n"
    (cited,) = ask(Snapshot(make_vault({**FILLER, "Yard.md": table})), "How many frames has Alder?").citations
    assert (cited.line, cited.text) == (3, "Hive: Alder; Frames: 11; Queen: B") and cited.quote in table


def test_a_persons_footnote_is_quoted_without_its_label(wiki):
    wiki.write({"Human/Kiln.md": "It is hot.[^1]\n\n[^1]: My own test of the glaze firing.\n"})
    first = json_in_process(wiki.root, "ask", "Was there a test of the glaze firing?")["citations"][0]
    assert first["text"] == "My own test of the glaze firing."
