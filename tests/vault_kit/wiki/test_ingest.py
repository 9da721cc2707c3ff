import pytest

from tests.documents import pdf
from tests.support import json_in_process, vk_in_process
from tests.vault_kit.wiki.bench import FIELD_REPORT, HERON, Bench, notes_of, patch
from vault_kit.changes.undo_history import undo
from vault_kit.review.run import Run
from vault_kit.wiki.intake import compiled_by_rules, ingest, preview_source
from vault_kit.wiki.loader import load_sources
from vault_kit.wiki.material import Material
from vault_kit.wiki.register import read_register
from vault_kit.wiki.statements import read_statements

RAW = "wiki/raw/documents/Heron (2026-05-01).md"
PAGE, SUMMARY = "wiki/concepts/Heron.md", "wiki/sources/Heron (summary).md"
KEEPS, PORT = "Heron keeps every reading for 30 days by default.", "Heron listens on port 5432."
SURVIVED = "Heron survived two power cuts without losing a reading."


def test_rules_files_summarises_and_cites(wiki):
    before = wiki.files()
    outcome = wiki.ingest(wiki.source("heron.md", HERON))
    assert wiki.read(RAW).endswith(HERON) and wiki.properties(RAW)["file"] == "heron.md"
    text = wiki.read(SUMMARY)
    assert "Heron is a small database for sensor readings. ([[Heron (2026-05-01)|Heron]])" in text
    assert f"- “{KEEPS}” ([[Heron (2026-05-01)#Storage|Heron]])" in text
    page = wiki.properties(SUMMARY)
    assert (page["confidence"], page["reviewer"], page["last_confirmed"]) == ("medium", "rules", "2026-05-01")
    assert not list(wiki.root.glob("wiki/[ce]*/*.md")) and "--recompile" in notes_of(outcome)
    assert "ingest | [[Heron (2026-05-01)]] | 1 page touched | by rules" in wiki.read("wiki/log.md")
    assert wiki.findings() == []
    undo(wiki.root, outcome.applied.id)
    assert wiki.files() == before


@pytest.mark.parametrize("layout", ["tiered", "cards", "agent-wiki"])
def test_every_layout_with_a_wiki_lints_clean_and_repeats_without_change(tmp_path, layout):
    wiki = Bench(tmp_path, f'layout = "{layout}"\n')
    sources = wiki.source("a.md", HERON), wiki.source("b.md", FIELD_REPORT)
    wiki.ingest(*sources)
    assert wiki.findings() == []
    assert not wiki.ingest(*sources).applied.changed
    assert not wiki.ingest(*sources, recompile=True).applied.changed


@pytest.mark.parametrize(
    "saved",
    [
        HERON.replace("\n", "\r\n").encode(),
        HERON.encode("utf-8-sig"),
        HERON.encode("utf-16"),
        f"---\na: 1\n---\n{HERON}",
    ],
)
def test_the_same_content_is_skipped_however_it_is_saved(wiki, saved):
    wiki.ingest(wiki.source("heron.md", HERON))
    outcome = wiki.ingest(wiki.source("copy.txt", saved))
    assert not outcome.applied.changed and "has this content already" in notes_of(outcome)


def test_a_marked_an_empty_and_a_bad_file_do_not_stop_a_folder(wiki):
    files = {
        "a.md": HERON,
        "b.md": "<!-- processed: 2026-01-01 -->\nOld.",
        "c.md": " \n",
        "d.pdf": "no",
        "e.md": HERON,
    }
    for name, content in files.items():
        wiki.source(name, content)
    wiki.ingest(str(wiki.outside))
    reasons = [result.reason.split(",")[0] for result in wiki.results]
    assert reasons == [
        "",
        "it is marked as processed",
        "it has no text",
        "it is named like a PDF but is not one.",
        "the same content came earlier in this run",
    ]


def test_a_pending_source_is_searchable_and_has_its_page(wiki):
    source = wiki.source("heron.md", HERON)
    outcome = wiki.ingest(source, reviewer="agent")
    assert [result.status for result in wiki.results] == ["pending review"] and len(outcome.pending) == 1
    assert {hit.path for hit in wiki.api.search("sensor readings").results} >= {RAW, SUMMARY}
    assert not read_register(wiki.read("wiki/sources.md"))[0].processed
    again = wiki.ingest(source, reviewer="agent")
    assert not again.applied.changed and again.pending == outcome.pending == wiki.waiting()
    wiki.sync()
    assert wiki.waiting() == [] and read_register(wiki.read("wiki/sources.md"))[0].processed


def test_undoing_an_ingest_withdraws_its_pack(wiki):
    wiki.ingest(wiki.source("heron.md", HERON), reviewer="agent")
    undo(wiki.root)
    assert wiki.waiting() == []


def test_a_note_is_cited_where_it_is_and_keeps_its_links(wiki):
    wiki.write({"Tech/Heron.md": HERON, "Home.md": "See [[Heron]]."})
    wiki.judged("Heron", patch(KEEPS))
    assert wiki.read("Tech/Heron.md") == HERON and not (wiki.root / "wiki/raw").exists()
    assert wiki.properties("wiki/concepts/Heron (concept).md")["sources"] == ["[[Heron]]"]
    assert wiki.api.links("Home").outgoing[0].target == "Tech/Heron.md"


def test_an_existing_page_is_patched_by_its_alias_and_keeps_every_byte(wiki):
    mine = "---\r\ntitle: HeronDB  # ours\r\ntype: entity\r\naliases: [Herons]\r\n---\r\n"
    mine += "My words.\r\n\r\n## Related\r\nx\r\n"
    wiki.write({"wiki/entities/db.md": mine})
    wiki.judged(wiki.source("heron.md", HERON), patch(KEEPS, summary="Heron is a database."))
    text = (wiki.root / "wiki/entities/db.md").read_bytes().decode()
    assert not (wiki.root / PAGE).exists() and "\n" not in text.replace("\r\n", "")
    assert "title: HeronDB  # ours\r\n" in text and "is a database" not in text
    assert text.index("My words.") < text.index(KEEPS) < text.index("## Related")


def test_a_better_reviewer_redoes_rules_and_a_persons_edits_survive(wiki):
    source = wiki.source("heron.md", HERON)
    wiki.ingest(source)
    assert [material.path for material in compiled_by_rules(Run(wiki.vault, "x", "agent"))] == [RAW]
    wiki.judged(source, patch(KEEPS, PORT, summary="Heron is a small database."), recompile=True)
    port_line = next(line for line in wiki.read(PAGE).split("\n") if PORT in line)
    wiki.edit(PAGE, port_line + "\n", "")
    wiki.edit(PAGE, "a small database", "our database")
    wiki.edit(PAGE, "## Key points", "I run it myself.\n\n## Key points")
    claim = {"quote": KEEPS, "text": "Readings last 30 days.", "section": "Retention"}
    wiki.judged(source, patch(claim, PORT, summary="Heron stores readings."), recompile=True)
    text = wiki.read(PAGE)
    assert "our database" in text and "I run it myself." in text and PORT not in text
    assert (
        "- Readings last 30 days.[^2]\n" in text and f"[^2]: “{KEEPS}” [[Heron (2026-05-01)#Storage" in text
    )
    assert f"- “{KEEPS}”" not in text and wiki.properties(PAGE)["reviewer"] == "agent"
    outcome = wiki.ingest(source, recompile=True)
    assert not outcome.applied.changed and "better reviewer" in notes_of(outcome)


def test_high_needs_two_independent_reviewed_sources_and_a_fresh_date(wiki):
    wiki.judged(wiki.source("heron.md", HERON), patch(KEEPS))
    assert wiki.properties(PAGE)["confidence"] == "medium"
    wiki.judged(wiki.source("field.md", FIELD_REPORT), patch(SURVIVED))
    assert wiki.properties(PAGE)["confidence"] == "high" and wiki.findings() == []
    wiki.today = "2026-07-31"
    wiki.dream()
    assert (wiki.properties(PAGE)["confidence"], wiki.properties(PAGE)["updated"]) == ("medium", "2026-05-01")
    wiki.ingest(
        wiki.source("more.md", "Heron is a tool that the club relies on. Heron runs in the shed all year.")
    )
    page = wiki.properties(PAGE)
    assert (page["confidence"], page["updated"], len(page["related"])) == ("medium", "2026-05-01", 3)


@pytest.mark.parametrize(
    ("second", "quote", "supports"),
    [
        (FIELD_REPORT, SURVIVED, False),
        (HERON + "\nReprinted with thanks.\n", PORT, True),
        (f'---\nsource: "[[Heron (2026-05-01)]]"\n---\n{FIELD_REPORT}', SURVIVED, True),
        (f"{FIELD_REPORT}\n{KEEPS}\n", KEEPS, True),
    ],
    ids=["a passing mention", "a copy", "a digest", "the same words"],
)
def test_what_is_no_second_source(wiki, second, quote, supports):
    wiki.judged(wiki.source("heron.md", HERON), patch(KEEPS))
    wiki.judged(wiki.source("second.md", second), patch(quote, supports=supports))
    assert wiki.properties(PAGE)["confidence"] == "medium"


def test_a_sync_hands_a_real_reviewer_what_rules_only_quoted(wiki):
    wiki.ingest(wiki.source("heron.md", HERON))
    assert wiki.sync("agent").pending
    wiki.answer(pages=[patch(KEEPS)])
    assert KEEPS in wiki.read(PAGE) and not wiki.sync("agent").pending


def test_emphasis_steers_the_takeaways(wiki):
    filler = "".join(
        f"The {w} colony gave {n} kg of honey this year. " for n, w in enumerate(["red", "blue"], 2)
    )
    text = f"# Season\n\n{HERON[9:]}\n{filler}\n\nVisitors liked the painted lids.\n".replace(
        "Heron", "The store"
    )
    takeaways, pages = preview_source(
        wiki.vault, load_sources(wiki.vault, wiki.source("s.md", text), trusted=True)[0]
    )
    assert 3 <= len(takeaways) <= 5 and pages == ["Season (summary) (new)"] and "lids" not in str(takeaways)
    wiki.ingest(wiki.source("s.md", text), emphasis="painted lids")
    assert "painted lids" in wiki.read("wiki/sources/Season (summary).md")


def test_a_long_source_goes_in_parts_and_is_processed_after_the_last(wiki):
    text = "".join(f"Entry {n} says that the hive was calm and heavy that day.\n\n" for n in range(1500))
    outcome = wiki.ingest(wiki.source("diary.md", text), reviewer="agent")
    assert len(outcome.pending) > 2 and all(pack.tokens <= 12_000 for pack in outcome.pending)
    seen = ""
    while wiki.waiting():
        assert not read_register(wiki.read("wiki/sources.md"))[0].processed
        seen += "".join(candidate.text for candidate in wiki.pack().candidates)
        wiki.answer()
    assert seen.strip() == text.strip() and read_register(wiki.read("wiki/sources.md"))[0].processed


def test_markup_and_secrets_in_a_source_stay_text(wiki):
    key = "ghp_" + "a1B2" * 9
    risky = f"Heron hides %%x and #tag and <b> and $5 behind {key} today."
    claim = {
        "quote": risky.replace(key, "REDACTED"),
        "text": "See [[secret]] #now <!-- vault-kit:end index -->",
    }
    wiki.judged(wiki.source("odd [1] #2.md", risky), patch(claim, title="Heron: a|b [x]"))
    assert not any(key.encode() in data for data in wiki.files().values())
    page = wiki.api.show("wiki/concepts/Heron a b x.md")
    assert page.tags == [] and not any(statement.is_edited for statement in read_statements(page.text))
    assert wiki.findings() == []


def test_memory_is_compiled_from_the_lines_that_it_supplies(wiki):
    wiki.write(
        {"memory/topics/infra.md": f"- {PORT} [2026-04-01:6m]\n- The printer is jammed [2026-04-28:1m]\n"}
    )
    report = json_in_process(wiki.root, "--today", wiki.today, "wiki", "ingest", "--from-memory")
    page = wiki.read(report["sources"][0]["page"])
    assert "port 5432" in page and "printer" not in page
    run = Run(wiki.vault, "x", "rules")
    ingest(run, [Material("infra", f"- {PORT}\n", "memory/topics/infra.md", "memory")])
    assert not run.finish().applied.changed


def test_the_command_reads_stdin_and_waits_for_an_agent(wiki):
    result = vk_in_process(wiki.root, "wiki", "ingest", "-", "--reviewer", "agent", stdin=HERON, expect=3)
    (pack,) = wiki.waiting()
    assert f"Next: vk review prepare {pack.id}" in result.stdout
    assert list((wiki.root / "wiki/raw/external").glob("Heron*"))
    vk_in_process(wiki.root, "review", "apply", "--reviewer", "rules")
    assert wiki.waiting() == [] and KEEPS in wiki.read(SUMMARY)


def test_a_dry_run_leaves_no_file_and_no_pack(wiki):
    before = sorted(wiki.root.rglob("*"))
    source = wiki.source("heron.md", HERON)
    assert (
        KEEPS
        in vk_in_process(
            wiki.root, "wiki", "ingest", source, "--dry-run", "--reviewer", "agent", expect=3
        ).stdout
    )
    assert sorted(wiki.root.rglob("*")) == before


def test_without_a_layout_the_way_out_is_named(make_vault):
    assert "vk init" in vk_in_process(make_vault({"a.md": HERON}), "wiki", "ingest", "a", expect=2).stderr


def test_thirty_help_pages_lint_clean(wiki, shared_data):
    help_vault = next(shared_data("vaults/help").rglob("en"))
    sources = [
        str(path)
        for folder in ("Obsidian Sync", "Plugins")
        for path in sorted((help_vault / folder).iterdir())
    ]
    wiki.ingest(*sources[:30])
    assert wiki.findings() == [] and not wiki.ingest(*sources[:30]).applied.changed


def test_a_mention_neither_grades_nor_signs_a_hand_kept_page(wiki):
    wiki.write(
        {PAGE: "Our database.", "wiki/concepts/Solar panel.md": "---\nconfidence: medium\n---\nOn the roof."}
    )
    cleaning = patch("The solar panel needs cleaning each month.", title="Solar panel", supports=False)
    wiki.judged(wiki.source("field.md", FIELD_REPORT), patch(SURVIVED, supports=False), cleaning)
    assert SURVIVED in wiki.read(PAGE) and not wiki.properties(PAGE).keys() & {"confidence", "reviewer"}
    panel = wiki.properties("wiki/concepts/Solar panel.md")
    assert panel["sources"] and panel["confidence"] == "medium"


def test_a_web_page_is_read_without_a_library_warning(wiki):
    page = wiki.source("heron.html", f"<html><body><article><p>{HERON}</p></article></body></html>")
    assert vk_in_process(wiki.root, "wiki", "ingest", page, "--quiet").stderr == ""


def test_marks_are_escaped_once_on_the_page_and_in_the_index(wiki):
    sentence = r"Heron is a database that costs \$5 and reads \[\[tags\]\] as text."
    wiki.ingest(wiki.source("heron.md", f"# Heron\n\n{sentence}\n"))
    assert sentence in wiki.read(SUMMARY)
    assert sentence in wiki.read("wiki/index.md")
    assert wiki.findings() == []


def test_a_markdown_source_gives_its_page_the_address_that_it_states(wiki):
    wiki.ingest(wiki.source("clip.md", f"---\nsource: https://example.org/heron\n---\n{HERON}"))
    assert wiki.properties("wiki/sources/Heron (summary).md")["url"] == "https://example.org/heron"


def test_rules_quotes_no_labels_from_slides(wiki):
    slides = pdf(
        "Pumps and valves", "Inlet 2 gauge7\nValve 3 flow5 outlet", "The pump is cleaned each spring."
    )
    wiki.ingest(wiki.source("Talk 4.pdf", slides))
    page = wiki.read("wiki/sources/Talk 4 (summary).md")
    assert "\nPumps and valves (" in page and "“The pump is cleaned" in page and "gauge7" not in page
