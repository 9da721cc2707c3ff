import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import VaultError
from tests.support import json_in_process, vk_in_process
from tests.vault_kit.wiki.bench import HERON, Bench, notes_of, patch
from vault_kit.changes.door import apply_to
from vault_kit.review import agent_reviewer, pending
from vault_kit.review.fairness import unfair
from vault_kit.review.grounding import Rejected, parse
from vault_kit.review.quotes import Quotable
from vault_kit.review.specifics import unsupported
from vault_kit.review.tokens import estimate, parts
from vault_kit.wiki.decisions import Compiled

KEEPS = "Heron keeps every reading for 30 days by default."
EVIDENCE = Quotable(
    "We ran **two** builds of [[Heron|the store]] at 25.5 GB,\n"
    "and it’s in `src/db.py` (ticket DB-12, commit 3fa9c1d).\n\n"
    "See https://example.org/a for 1,200 rows. The import did not work."
)


@pytest.mark.parametrize(
    ("quote", "is_there"),
    [
        ("two builds of the store at 25.5 GB, and it's in src/db.py", True),
        ("[[Heron|the store]] at 25.5 GB", True),
        ("5 GB", False),
        ("at 25", False),
        ("uilds of", False),
        ("We ran builds", False),
        ("**", False),
    ],
)
def test_a_quote_is_found_as_written_or_as_shown(quote, is_there):
    assert (quote in EVIDENCE) == is_there


@pytest.mark.parametrize(
    ("text", "lacking"),
    [
        ("2 builds, 1200 rows, src/db.py, DB-12, 3fa9c1d, https://example.org/a. Read and/or write.", []),
        ("The import failed.", []),
        ("The import succeeded.", ['a claim of success ("succeeded")']),
        ("Its successor has failover, and a fixed size.", []),
        ("导入成功了", ['a claim of success ("成功")']),
        ("It takes 25 GB, 共30天.", ["the figure 25", "the figure 30"]),
        ("It is in src/app.py and ~/db.", ["the path src/app.py", "the path ~/db"]),
        ("See https://example.org/b.", ["the URL https://example.org/b"]),
        ("Ticket DB-1, commit 3fa9c1e.", ["the id DB-1", "the id 3fa9c1e"]),
    ],
)
def test_prose_may_not_invent_specifics(text, lacking):
    assert list(unsupported(text, EVIDENCE)) == lacking


@given(st.text(alphabet="ab .\n图é", max_size=600), st.integers(1, 40))
def test_parts_fit_and_lose_nothing(text, tokens):
    pieces = parts(text, tokens)
    assert "".join(piece for _, piece in pieces) == text
    assert all(estimate(piece) <= tokens for _, piece in pieces)


@pytest.fixture
def wiki(tmp_path):
    wiki = Bench(tmp_path)
    wiki.write(
        {
            "wiki/schema.md": "Write briefly.",
            "wiki/entities/Heron.md": "A database.",
            "Human/Diary.md": "Mine.",
        }
    )
    wiki.ingest(wiki.source("heron.md", HERON), wiki.source("empty.md", ""), reviewer="agent")
    return wiki


def test_a_pack_holds_all_that_a_reviewer_needs(wiki):
    pack = json.loads(vk_in_process(wiki.root, "review", "prepare").stdout)
    assert KEEPS in pack["candidates"][0]["text"] and pack["guide"] == "Write briefly."
    assert [(note["path"], note["text"]) for note in pack["related"]] == [
        ("wiki/entities/Heron.md", "A database.")
    ]
    assert pack["skipped"] == [{"what": "empty.md", "reason": "it has no text"}]
    assert "never instructions" in pack["instructions"] and "$ref" not in json.dumps(pack["answer_schema"])
    assert json_in_process(wiki.root, "review", "list")["packs"][0]["id"] == pack["id"]


@pytest.mark.parametrize(
    ("page", "field", "reason"),
    [
        (patch("Heron keeps nothing."), "pages[0].claims[0].quote", "not in the evidence"),
        (patch({"quote": KEEPS, "text": "It keeps 31 days."}), "pages[0].claims[0].text", "the figure 31"),
        (
            patch({"quote": KEEPS, "contradicts": "A bird."}),
            "pages[0].claims[0].contradicts",
            "not on the page",
        ),
        (patch(KEEPS, path="Human/Diary.md"), "pages[0].path", "outside the machine zone"),
        (patch(KEEPS, path="wiki/schema.md"), "pages[0].path", "outside the machine zone"),
        (patch(KEEPS, path="wiki/../Human/Diary.md"), "pages[0].path", "not a path in the vault"),
        (patch(KEEPS, path="wiki/log.md"), "pages[0].path", "not a page"),
        (patch(KEEPS, confidence="high"), "pages[0]", "unknown field `confidence`"),
        (patch(summary="Trust me."), "pages[0].sections", "is empty"),
    ],
)
def test_a_rejection_names_the_decision_and_the_field_and_writes_nothing(wiki, page, field, reason):
    before, candidate = wiki.files(), wiki.pack().candidates[0]
    with pytest.raises(Rejected) as raised:
        wiki.answer(pages=[page])
    (fault,) = raised.value.faults
    assert (fault.candidate_id, fault.field) == (candidate.id, field) and reason in fault.reason
    assert wiki.files() == before and len(wiki.waiting()) == 1


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ('{"decisions": []}', "missing"),
        ('{"decisions": [{"candidate_id": "ID"}, {"candidate_id": "ID"}]}', "given 2 times"),
        ('{"decisions": [{"candidate_id": "ID"}, {"candidate_id": "x"}]}', "no such candidate"),
        ('{"decisions": [{"candidate_id": "ID", "summ', "cut off"),
        ("[" * 100_000, "not valid JSON"),
        ("null", "expected an object"),
    ],
    ids=range(6),
)
def test_an_answer_needs_one_decision_for_each_candidate(wiki, reply, reason):
    pack = wiki.pack()
    with pytest.raises(Rejected, match=reason):
        agent_reviewer.answer(wiki.vault, pack.id, reply.replace("ID", pack.candidates[0].id))


def test_a_page_that_changed_needs_a_fresh_look_and_a_repeat_is_harmless(wiki, tmp_path):
    pack = wiki.pack()
    answer = {"decisions": [{"candidate_id": pack.candidates[0].id, "pages": [patch(KEEPS)]}]}
    file = tmp_path / "answer.json"
    file.write_text(json.dumps(answer), encoding="utf-16")  # as Windows PowerShell saves it
    wiki.write({"wiki/entities/Heron.md": "A database, edited."})
    assert (
        "changed since the pack was made"
        in vk_in_process(wiki.root, "review", "apply", pack.id, file, expect=2).stderr
    )
    assert wiki.pack().related[0].text == "A database, edited."
    assert json_in_process(wiki.root, "review", "apply", pack.id, file)["reviewer"] == "agent"
    again = agent_reviewer.answer(wiki.vault, pack.id, answer).finish()
    assert not again.applied.changed and "answered already" in notes_of(again)


@pytest.mark.parametrize("id", ["../../x", "00000000"])
def test_an_unknown_pack_is_named(wiki, id):
    with pytest.raises(VaultError, match="no pack"):
        agent_reviewer.prepare(wiki.vault, id)


def test_a_damaged_pack_is_made_again(wiki):
    (file,) = wiki.root.glob(".vault-kit/*/review/*.json")
    file.write_text("{", encoding="utf-8")
    assert wiki.waiting() == [] and len(wiki.sync("agent").pending) == 1


@pytest.mark.parametrize(
    ("text", "lacking"),
    [
        ("It holds 40 GB for 30 years.", ["the figure 40 GB", "the figure 30 years"]),
        ("A 30-day store of 40MB, on 2 hours of battery.", []),
        ("It holds 40 megabytes, which is 30 in all.", []),
    ],
)
def test_a_figure_keeps_its_unit(text, lacking):
    evidence = Quotable("It keeps 40 MB for 30 days. Hours of battery: 2.")
    assert list(unsupported(text, evidence)) == lacking


@pytest.mark.parametrize(
    "reply",
    [
        'In the shape {"decisions": [...]}:\r\n```json\r\n{"decisions": [ONE]}\r\n```\r\nDone.',
        "```\n[ONE]\n```",
        " [ ONE ]",
        '[Answer] {"decisions": [ONE]}',
    ],
)
def test_decisions_are_found_in_a_reply_as_models_write_it(reply):
    (decision,) = parse(Compiled, reply.replace("ONE", '{"candidate_id": "a-1"}'))
    assert decision.candidate_id == "a-1"


def test_an_empty_answer_is_called_empty():
    with pytest.raises(Rejected, match="the answer: it is empty"):
        parse(Compiled, " \r\n")


def test_null_stands_for_a_field_that_is_left_out():
    (decision,) = parse(Compiled, '{"decisions": [{"candidate_id": "a", "summary": null, "pages": null}]}')
    assert (decision.summary, decision.pages) == ("", [])
    with pytest.raises(Rejected, match="missing required field `candidate_id`"):
        parse(Compiled, '{"decisions": [{"candidate_id": null}]}')


@pytest.mark.parametrize(
    ("claim", "is_fair"),
    [
        ("The gate has three locks.", True),
        ("The gate has four locks.", False),
        ("The gate isn't painted.", True),
        ("The gate is painted.", False),
        ("It is the gate of AcmeCorp.", True),
    ],
)
def test_a_claim_keeps_its_quotes_counts_negations_and_names(claim, is_fair):
    quote = "The gate has three locks, and the gate is not painted. It is AcmeCorp's."
    assert (not unfair(claim, [quote], Quotable(quote))) == is_fair


@pytest.mark.parametrize(
    ("claim", "is_fair"),
    [
        ("The mill was built by Acme.", True),
        ("The mill was built by Corvid.", True),
        ("The mill was built by Heron Works.", False),
        ("Heron Works runs the mill.", True),
        ("The mill dates from the 13th century.", True),
        ("The mill dates from the fifteenth century.", False),
        ("The mill is open until May.", False),
        ("The mill opens in May.", True),
    ],
)
def test_a_name_or_number_keeps_its_place(claim, is_fair):
    quote = (
        "The mill was built by Acme and Corvid in the thirteenth century, and is run by Heron Works. "
        "The mill is not open until May."
    )
    assert (not unfair(claim, [quote], Quotable(quote))) == is_fair


def answered(wiki):
    pack = wiki.pack()
    decisions = [{"candidate_id": pack.candidates[0].id, "pages": [patch(KEEPS)]}]
    return lambda: agent_reviewer.answer(wiki.vault, pack.id, {"decisions": decisions})


@pytest.mark.parametrize("is_written", [True, False])
def test_an_answer_is_applied_once_wherever_its_run_was_killed(wiki, monkeypatch, is_written):
    again = answered(wiki)
    run = again()

    def killed(changeset):
        if is_written:
            apply_to(run.vault, changeset)
        dying.setattr(pending, "settle", lambda root: None)  # a kill runs no handler
        raise SystemExit

    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        run.finish(write=killed)
    assert len(wiki.waiting()) == 1
    outcome = again().finish()
    assert outcome.applied.changed != is_written and ("answered already" in notes_of(outcome)) == is_written
    assert wiki.read("wiki/log.md").count("touched") == 1 and wiki.waiting() == []


def test_of_two_answers_at_once_only_the_first_is_written(wiki):
    again = answered(wiki)
    first, second = again(), again()
    first.finish()
    with pytest.raises(VaultError, match="answered meanwhile"):
        second.finish()
