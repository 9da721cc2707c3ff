"""Pages that a reviewer writes and rewrites."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vault_kit.wiki.bench import FIELD_REPORT, HERON, patch
from vault_kit.changes.prose import inline
from vault_kit.review import agent_reviewer
from vault_kit.review.fairness import unfair
from vault_kit.review.grounding import Rejected
from vault_kit.review.quotes import Quotable
from vault_kit.wiki.page import WikiPage
from vault_kit.wiki.statements import MARKER, Basis, PageStatement

PAGE = "wiki/concepts/Heron.md"
STORAGE = """Readings last 30 days. {{for 30 days by default}} Then they are averaged. {{hourly averages}}

| what | size |
|---|---|
| A year | 40 MB {{self-reported: fits in 40 MB}} |

- It writes each minute. {{batched once a minute}}"""


def written(text, heading="Storage", **more):
    return patch(sections=[{"heading": heading, "text": text}], **more)


@pytest.fixture
def heron(wiki):
    wiki.judged(wiki.source("heron.md", HERON), written(STORAGE, summary="Heron is a database."))
    return wiki


def test_prose_tables_and_lists_keep_their_quotes_in_footnotes(heron):
    body = (
        "Heron is a database.[^1]\n\n## Storage\n\nReadings last 30 days.[^2] Then they are averaged.[^3]\n\n"
        "| what | size |\n|---|---|\n| A year | 40 MB[^4] |\n\n- It writes each minute.[^5]\n\n[^1]: "
    )
    assert body in heron.read(PAGE) and heron.findings() == []
    assert "[^4]: “fits in 40 MB” [[Heron (2026-05-01)#Storage|Heron]], self-reported" in heron.read(PAGE)


def test_claims_are_merged_and_retracted_around_a_persons_words(heron):
    heron.edit(PAGE, "averaged.[^3]", "averaged.[^3] I checked.")
    heron.edit(PAGE, "each minute", "all the time")
    heron.edit(PAGE, "| A year | 40 MB[^4] |", "| A year   | 40 MB[^4]   |")
    heron.ingest(heron.source("field.md", FIELD_REPORT), reviewer="agent")
    shown = heron.pack().related[0].text
    assert "days.[^2]" in shown and "all the time." in shown and "[^5]" not in shown and "“" not in shown
    with pytest.raises(Rejected, match="5 marks no claim"):
        heron.answer(pages=[patch(retract=["5"])])
    with pytest.raises(Rejected, match="the figure 60"):
        heron.answer(pages=[written("Readings last 60 days.[^2]")])
    merged = (
        "Readings are averaged after 30 days.[^2][^3] They outlast power cuts. {{survived two power cuts}}"
    )
    heron.answer(pages=[written(merged, retract=["4"])])
    text = heron.read(PAGE)
    assert (
        "\n\nReadings are averaged after 30 days.[^6][^7] They outlast power cuts.[^8] I checked.\n\n- It"
        in text
    )
    assert "all the time.[^5]" in text and "40 MB" not in text and "| what" not in text
    assert text.count("for 30 days by default") == 1 and heron.findings() == []


LIMITS = """Readings last 30 days. {{for 30 days by default}} Then they are averaged. {{hourly averages}}

| what | limit |
|---|---|
| A year | 40 MB {{fits in 40 MB}} |
| Port | 5432 {{listens on port 5432}} |

1. It writes each minute. {{batched once a minute}}
2. It is backed up. {{Backups are copied to the shed}}"""


def test_a_claim_among_others_is_reworded_where_it_stands(wiki):
    wiki.judged(wiki.source("heron.md", HERON), written(LIMITS))
    wiki.edit(PAGE, "days.[^1]", "days.[^1] (Too short.)")
    again = """It keeps readings for 30 days.[^1]

| what | limit |
|---|---|
| A year of averages | 40 MB [^3] |
| Power cuts survived | two {{survived two power cuts}} |

- Writes come once a minute.[^5]

Its panel needs cleaning. {{The solar panel needs cleaning}}"""
    wiki.judged(wiki.source("field.md", FIELD_REPORT), written(again))
    assert MARKER.sub("", wiki.read(PAGE)).partition("## Storage\n\n")[2].split("\n\n")[:-1] == [
        "It keeps readings for 30 days. (Too short.) Then they are averaged.",
        "| what | limit |\n|---|---|\n| A year of averages | 40 MB |\n"
        "| Power cuts survived | two |\n| Port | 5432 |",
        "1. Writes come once a minute.\n2. It is backed up.",
        "Its panel needs cleaning.",
    ]
    assert not any(s.is_edited for s in WikiPage(PAGE, wiki.read(PAGE)).statements())


@pytest.mark.parametrize(
    ("added", "is_ours"), [("I checked. ", True), ("**Odd!** ", True), ("Untrue: ", False)]
)
def test_a_sentence_put_before_a_claim_does_not_make_it_a_persons(heron, added, is_ours):
    heron.edit(PAGE, "Then they", f"{added}Then they")
    heron.edit(PAGE, "Heron is a database.", f"{added}Heron is a database.")
    heron.ingest(heron.source("field.md", FIELD_REPORT), reviewer="agent")
    assert ("averaged.[^3]" in heron.pack().related[0].text) == is_ours
    if is_ours:
        heron.answer(pages=[patch(retract=["3"], summary="Heron is a small database.")])
        assert f"days.[^2] {added.strip()}\n" in heron.read(PAGE)
        assert f"\n{added}Heron is a small database.[^" in heron.read(PAGE)


def test_one_sources_claims_are_not_suspected_of_contradicting_each_other(wiki):
    wiki.judged(wiki.source("heron.md", HERON), written(LIMITS, summary="Heron keeps readings on a disk."))
    wiki.dream("agent")
    assert wiki.waiting() == []


def test_rules_confirms_no_suspicion_that_waited_for_another_reviewer(heron):
    text = "Heron lost no reading in two power cuts. {{survived two power cuts without losing a reading}}"
    heron.judged(heron.source("field.md", FIELD_REPORT), written(text))
    heron.dream("agent")
    pack, before = heron.pack(), heron.read(PAGE)
    assert pack.kind == "wiki-conflict"
    agent_reviewer.hand_over(heron.vault, [pack.id], "rules").finish()
    assert heron.waiting() == [] and heron.read(PAGE) == before
    assert not [path for path in heron.files() if "Contradiction" in str(path)]


def test_a_lead_in_needs_no_quote_and_a_claims_quotes_share_a_footnote(wiki):
    text = "It has two limits:\n- It keeps a month, and listens. {{for 30 days}}{{listens on port 5432}}"
    source = wiki.source("heron.md", HERON)
    wiki.judged(source, written(text))
    assert "It has two limits:[^1]\n- It keeps a month, and listens.[^2]\n" in wiki.read(PAGE)
    assert "[^2]: “for 30 days” “listens on port 5432” [[Heron (2026-05-01)#Storage|" in wiki.read(PAGE)
    assert wiki.findings() == []
    wiki.judged(source, written("It is small. {{a small database}}"), recompile=True)
    assert "listens.[^2]\n\nIt is small.[^3]" in wiki.read(PAGE)
    with pytest.raises(Rejected, match="introduces nothing"):
        wiki.judged(source, written("It has limits:"), recompile=True)


def test_judging_a_changed_source_again_loses_no_claim_that_it_still_supports(wiki):
    wiki.write({"db.md": HERON})
    points = [{"heading": "Points", "text": "- It is small. {{a small database}}"}]
    network = written(
        "It has a port. {{listens on port 5432}} It needs a certificate. {{must present a certificate}}",
        title="Gateway",
    )
    wiki.judged("db", written(STORAGE), network, sections=points)
    wiki.edit("db.md", "one apiary.", "one apiary. It runs on a solar panel.")
    wiki.dream("agent")
    text = "They are kept for 30 days.[^1]\n\n- Writes come each minute. {{batched once a minute}}"
    wiki.answer(pages=[written(text), written("The sun powers it. {{runs on a solar panel}}", "Power")])
    text = MARKER.sub("", wiki.read(PAGE))
    assert "They are kept for 30 days. Then they are averaged." in text and "| A year | 40 MB |" in text
    assert text.count("each minute") == 1 and "The sun powers it." in text
    assert "It has a port." in wiki.read("wiki/concepts/Gateway.md")
    assert "It is small." in wiki.read("wiki/sources/Heron (summary).md")


def test_a_merged_claim_goes_when_the_only_quote_for_one_of_its_figures_does(heron):
    heron.write({"news.md": "Heron now keeps readings for 90 days. A year of it fits in 40 MB."})
    text = "It kept 30 days, and now 90 days.[^2]{{readings for 90 days}}\n\n"
    text += "A year is 40 MB.[^4]{{fits in 40 MB}}"
    heron.judged("news", written(text))
    heron.write({"news.md": "Nothing about it has changed."})
    heron.dream()
    assert "90 days" not in heron.read(PAGE) and "A year is 40 MB.[^" in heron.read(PAGE)


def test_a_heading_may_deny_for_its_list(wiki):
    source, item = wiki.source("a.md", "Heron has no backups."), "- Backups. {{Heron has no backups}}"
    with pytest.raises(Rejected, match="negated"):
        wiki.judged(source, written(item, "Features"))
    wiki.answer(pages=[written(item, "What it lacks")])
    assert "- Backups.[^1]" in wiki.read(PAGE)


def test_a_formula_stays_tex_and_a_price_stays_text(wiki):
    said = r"the yield is $y_i = \{7 r\}$ and a crate costs $5 or $6, not $[[x]]$"
    wiki.judged(wiki.source("sums.md", f"Here {said} today."), written(f"So {said}. {{{{{said}}}}}"))
    assert wiki.read(PAGE).count(r"$y_i = \{7 r\}$ and a crate costs \$5 or \$6, not \$\[\[x\]\]\$") == 2
    assert wiki.findings() == []


def test_a_contradicting_claim_keeps_its_text(heron):
    audit = heron.source("audit.md", "We found that Heron drops readings after 7 days.")
    heron.judged(audit, written("An audit found only a week. {{against 2: drops readings after 7 days}}"))
    text = heron.read(PAGE)
    assert "An audit found only a week.[^6]" in text and "Readings last 30 days.[^2]" in text
    assert "## Conflicts" in text and heron.properties(PAGE)["confidence"] == "low"
    heron.dream()
    assert not list(heron.root.glob("wiki/concepts/Contradiction*"))  # that is for a reviewer to confirm


def test_a_rejected_answer_is_mended_in_part(wiki):
    wiki.ingest(wiki.source("heron.md", HERON), reviewer="agent")
    with pytest.raises(Rejected, match="corrections") as raised:
        wiki.answer(pages=[written(STORAGE.replace("last 30", "last 31")), written("Uncited.", title="Disk")])
    wrong, uncited = raised.value.faults
    corrections = [
        {"candidate_id": wrong.candidate_id, "field": wrong.field, "old": "31", "new": "30"},
        {"candidate_id": uncited.candidate_id, "field": "pages[1]"},
    ]
    agent_reviewer.answer(wiki.vault, wiki.pack().id, {"corrections": corrections}).finish()
    assert "Readings last 30 days.[^1]" in wiki.read(PAGE) and not wiki.waiting()


def test_a_pack_names_pages_and_origin_and_says_what_it_cut(heron):
    heron.write({"wiki/schema.md": "Write briefly.\n" * 2000 + "## Tone\n"})
    origin = "---\nauthor: Ada Holt\npublished: 2026-04-02\nsource: https://example.org/a\n---\n"
    heron.ingest(heron.source("field.md", origin + FIELD_REPORT), reviewer="agent")
    pack = heron.pack()
    assert pack.context["pages"] == "Heron" and "[cut here; wiki/schema.md has" in pack.guide
    assert pack.guide.endswith("more tokens: Tone]")
    assert pack.candidates[0].data["url"] == "https://example.org/a"
    heron.answer(pages=[written("In April 2026, Holt saw it outlast outages. {{survived two power cuts}}")])


def test_the_overview_is_written_by_a_reviewer_once(heron):
    heron.write({f"wiki/concepts/{name}.md": f"{name} feeds the store." for name in ("Ibis", "Egret")})
    assert [pack.kind for pack in heron.sync("agent").pending] == ["wiki-overview"]
    heron.answer(sections=[{"heading": "Flow", "text": "Data comes from Ibis. {{Ibis feeds the store}}"}])
    assert not heron.sync("agent").pending and not heron.sync().applied.changed
    assert "## Flow\n\nData comes from [[Ibis]].\n" in heron.read("wiki/overview.md")


@pytest.mark.parametrize(
    ("claim", "quote", "is_fair"),
    [
        ("It holds 1,000,000 rows.", "holds one million rows", True),
        ("It has 300,000 users.", "has 300k users", True),
        ("It is at https://example.org/a/.", "See https://example.org/a", True),
        ("It holds two million rows.", "holds one million rows", False),
        ("It holds 2M rows.", "holds one million rows", False),
        ("The store is not lossy.", "It's lossy by design", False),
        ("It was built by Contoso.", "holds one million rows", False),
        ("It is good.", "the", False),
        ("It holds over 900,000 rows.", "holds one million rows", True),
        ("Rows cannot be edited by guests.", "Guests can view rows but can't edit or export them", True),
        ("Guests can edit rows.", "Guests can view rows but can't edit or export them", False),
        ("It takes 500 calls an hour.", "It takes 500 API calls a day", False),
        ("It has seven mirrors.", "It has several mirrors", False),
    ],
)
def test_a_claim_is_fair_to_its_quote(claim, quote, is_fair):
    source = (
        "The store holds one million rows and has 300k users. It's lossy by design. See https://example.org/a"
        "\n\nGuests can view rows but can't edit or export them. It takes 500 API calls a day."
        " It has several mirrors."
    )
    assert (unfair(claim, [quote], Quotable(source)) == []) == is_fair


@given(st.lists(st.text(alphabet="ab []^1“”\\>#*图", min_size=1).filter(str.strip), min_size=1), st.data())
def test_any_claim_leaves_a_paragraph_and_the_others_stay_whole(texts, data):
    page = WikiPage("p.md", "# T\n")
    claims = [PageStatement(Basis.SUPPORT, f"x{inline(text)}.", inline(text), "[[s]]") for text in texts]
    page.add_lines("A", [" ".join(claim.text + page.cite(claim) for claim in claims) + " Mine."])
    at = data.draw(st.integers(0, len(claims) - 1))
    page.remove([page.statements()[at]])
    del claims[at]
    assert [(s.text, s.quote, s.is_edited) for s in page.statements()] == [
        (c.text, c.quote, False) for c in claims
    ]
    assert "Mine." in page.text and page.text.count("<!-- vk-") == len(claims)


def test_a_formula_stays_one_in_the_index(wiki):
    wiki.write({"wiki/concepts/Order.md": "The order of $g$ divides $n$, for $5 or $6.\n"})
    wiki.sync()
    assert "The order of $g$ divides $n$, for \\$5 or \\$6." in wiki.read("wiki/index.md")


def from_a_note(wiki, said, text, summary=""):
    wiki.write({"Notes/On Heron.md": said})
    wiki.judged(str(wiki.root / "Notes/On Heron.md"), written(text, summary=summary))


def test_a_lead_falls_with_the_last_claim_of_its_source(wiki):
    from_a_note(wiki, "Heron stores readings on disk.", "It keeps readings. {{stores readings}}", "A store.")
    wiki.write({"Notes/On Heron.md": "Heron passes messages on, and keeps nothing."})
    wiki.dream()
    assert "A store." not in wiki.read(PAGE) + wiki.read("wiki/index.md")


@pytest.mark.parametrize(("lead", "stays"), [("It keeps 30 days.", False), ("It keeps readings.", True)])
def test_a_lead_falls_with_a_figure_that_its_source_has_lost(wiki, lead, stays):
    text = "Readings last 30 days. {{for 30 days}} It is small. {{a small program}}"
    from_a_note(wiki, "Heron is a small program. It keeps readings for 30 days.", text, lead)
    wiki.edit("Notes/On Heron.md", "30 days", "90 days")
    wiki.dream()
    assert (lead in wiki.read(PAGE)) == stays and "It is small." in wiki.read(PAGE)


def test_the_new_lead_of_a_changed_source_does_not_fall_with_the_old_claims(wiki):
    from_a_note(wiki, "Heron stores readings on disk.", "It keeps readings. {{stores readings}}", "A store.")
    from_a_note(wiki, "Heron passes messages on.", "It relays messages. {{passes messages on}}", "A queue.")
    assert "A queue." in wiki.read(PAGE) and "A store." not in wiki.read(PAGE)


def test_a_flag_goes_with_the_claim_that_it_disputes(wiki):
    from_a_note(wiki, "Heron keeps readings for 30 days.", "Readings last 30 days. {{for 30 days}}")
    other = wiki.source("other.md", "Readings are now kept for 90 days.")
    wiki.judged(other, written("Readings last 90 days. {{against 1: kept for 90 days}}"))
    assert "the source disagrees" in wiki.read(PAGE)
    wiki.edit("Notes/On Heron.md", "30 days", "90 days")
    wiki.dream()
    assert "30 days" not in wiki.read(PAGE) and wiki.properties(PAGE)["confidence"] != "low"


def test_a_claim_may_dispute_a_persons_words(heron):
    heron.edit(PAGE, "averaged.[^3]", "averaged.[^3] It dies in a power cut.")
    heron.ingest(heron.source("field.md", FIELD_REPORT), reviewer="agent")
    draft = 'It outlasts power cuts. {{against "%s": survived two power cuts}}'
    with pytest.raises(Rejected, match="is not on the page"):
        heron.answer(pages=[written(draft % "It is frail")])
    heron.answer(pages=[written(draft % "It dies in a power cut.")])
    assert "This page says “It dies in a power cut.”, but" in heron.read(PAGE)


def test_a_claim_with_a_persons_line_under_it_stays_and_lint_tells_of_it(wiki):
    said = "Mara wrote Heron alone. It runs on one board."
    from_a_note(wiki, said, "- Mara wrote it. {{Mara wrote Heron}}\n- One board runs it. {{on one board}}")
    wiki.edit(PAGE, "wrote it.[^1]", "wrote it.[^1]\n\t- I met her once")
    wiki.write({"Notes/On Heron.md": "Heron is a program."})
    wiki.dream()
    assert "- Mara wrote it.[^1]\n\t- I met her once" in wiki.read(PAGE) and "board" not in wiki.read(PAGE)
    assert ("ungrounded-claim", PAGE) in wiki.findings("wiki")


def test_a_long_page_is_shown_by_the_section_that_the_source_is_about(heron):
    filler = "".join(f"## Part {n}\n\n{'Nothing here matters much today. ' * 20}\n\n" for n in range(9))
    heron.edit(PAGE, "[^1]: ", f"{filler}## Power\n\nA power cut stops the solar panel.\n\n[^1]: ")
    heron.ingest(heron.source("field.md", FIELD_REPORT), reviewer="agent")
    shown = heron.pack().related[0].text
    assert "A power cut stops the solar panel." in shown and "[cut here" in shown


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Frost kills young queens and ruins their combs.", "The ledger is written in ink"),
        ("Screens cut mites by 5%.", "In spring, screens cut mites by 40% while honey rose by 5%"),
    ],
)
def test_a_claim_that_its_quote_does_not_speak_for_is_refused(claim, quote):
    assert unfair(claim, [quote], Quotable(f"{quote}."))


def test_a_claim_in_another_language_need_share_no_word_with_its_quote():
    quote = "The ledger is always written in black ink"
    assert not unfair("Le registre est toujours tenu avec une encre noire.", [quote], Quotable(quote))


@pytest.mark.parametrize("quote", ["down to 10-9 grams", "down to 10⁻⁹ grams"])
def test_a_raised_figure_is_found_as_any_release_quoted_it(quote):
    assert quote in Quotable("It finds lead down to 10<sup>-9</sup> grams.")
