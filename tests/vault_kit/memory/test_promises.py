"""The newest statement wins, a guess never makes something lapse, and superseded stays superseded."""

import datetime
import json

import pytest

from tests.support import vk_in_process
from vault_kit.memory.wording.evidence import Evidence
from vault_kit.review import agent_reviewer
from vault_kit.review.grounding import Rejected

REVERSALS = ("I prefer spaces now, not tabs", "We moved off Heroku, everything runs on Fly.io")


def says(mind, *texts, project="", reviewer="rules", speaker="user"):
    said = (Evidence(text, mind.today, project=project, speaker=speaker) for text in texts)
    return mind.sync(*said, reviewer=reviewer)


def answer(mind, outcome, decide):
    """Answer the intake packs. `decide` gets a candidate's text, and the id of each text in the pack."""
    for info in (info for info in outcome.pending if info.kind == "memory-intake"):
        pack = agent_reviewer.prepare(mind.vault, info.id)
        ids = {c.text: c.id for c in pack.candidates} | {m["text"]: m["id"] for m in pack.context["memories"]}
        decisions = [{"candidate_id": c.id, "keep": True, **decide(c.text, ids)} for c in pack.candidates]
        agent_reviewer.answer(mind.vault, info.id, {"decisions": decisions}).finish()


def disputes(mind):
    return sorted((newer.text, older.text) for newer, older in mind.store.conflicts())


@pytest.fixture
def known(mind):
    mind.add("The user prefers tabs")
    mind.add("The app deploys to Heroku")
    mind.wait(1)
    return mind


def test_unjudged_reversals_stay_beside_what_they_reverse_until_a_reviewer_settles_them(known):
    says(known, *REVERSALS)
    known.wait(400)
    known.dream()
    olds = dict(zip(REVERSALS, ("The user prefers tabs", "The app deploys to Heroku"), strict=True))
    assert len(known.live()) == 4 and disputes(known) == sorted(olds.items())
    answer(known, known.sync(reviewer="agent"), lambda text, ids: {"supersedes": [ids[olds[text]]]})
    assert known.live() == sorted(REVERSALS) and not disputes(known)
    assert "[compare" not in known.everything()


def test_a_pack_shows_memories_that_share_no_word_and_the_correction_outlasts_them(known):
    outcome = says(known, "Everything ships through Fly these days", reviewer="agent")
    pack = agent_reviewer.prepare(known.vault, outcome.pending[0].id)
    assert [(m["date"], m["text"]) for m in pack.context["memories"] if "Heroku" in m["text"]] == [
        ("2026-03-16", "The app deploys to Heroku")
    ]
    answer(known, outcome, lambda _, ids: {"stage": "S1", "supersedes": ids["The app deploys to Heroku"]})
    known.wait(400)
    known.dream()
    assert known.live() == ["Everything ships through Fly these days", "The user prefers tabs"]


def test_a_reviewer_can_find_that_both_hold(mind):
    mind.add("The gateway listens on port 8080")
    mind.wait(1)
    mind.add("The gateway now has a health page")
    mind.wait(200)
    assert len(disputes(mind)) == 1 and len(mind.live()) == 2
    answer(mind, mind.sync(reviewer="agent"), lambda *_: {})
    assert not disputes(mind) and mind.live() == ["The gateway now has a health page"]
    assert "memory-intake" not in [info.kind for info in mind.sync(reviewer="agent").pending]


def test_one_candidate_supersedes_another_but_nothing_newer_or_of_another_project(mind):
    mind.add("Kiln builds with yarn", project="kiln")
    kiln = mind.memory("yarn").id
    days = {"Heron builds with npm": 10, "Bun does our builds": 12}
    said = [Evidence(t, datetime.date(2026, 3, d), project="heron", speaker="user") for t, d in days.items()]
    outcome = mind.sync(*said, reviewer="agent")
    with pytest.raises(Rejected, match="newer than this"):
        answer(
            mind, outcome, lambda t, ids: {"supersedes": [ids["Bun does our builds"]]} if "npm" in t else {}
        )
    with pytest.raises(Rejected, match="another project"):
        answer(mind, outcome, lambda t, _: {"supersedes": [kiln]} if "Bun" in t else {})
    answer(mind, outcome, lambda t, ids: {"supersedes": [ids["Heron builds with npm"]]} if "Bun" in t else {})
    assert mind.live() == ["Bun does our builds", "Kiln builds with yarn"]


WAYS = {
    "add": lambda mind, text: mind.add(text, project="heron"),
    "state": lambda mind, text: (mind.note("heron", context=text), mind.sync()),
    "capture": lambda mind, text: (mind.capture(text), mind.learn(project="heron")),
    "sync": lambda mind, text: says(mind, text, project="heron"),
}
FATES = {
    "Never run migrations by hand": ("heron", None),
    "I have coeliac disease": ("", None),
    "My editor is Helix": ("", None),
    "We decided to keep WAL on": ("heron", None),
    "Priya is the on-call lead": ("heron", None),
    "The admin page listens on port 8080": ("heron", datetime.date(2026, 6, 16)),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_sentence_fares_the_same_however_it_comes(mind, way):
    for text in FATES:
        WAYS[way](mind, text)
    store = mind.store
    assert {m.text: (m.project, store.standing(m).expires) for m in store.live()} == FATES
    assert len(store.live()) == len(FATES) and {m.origin for m in store.live()} == {"heron"}
    mind.wait(400)
    mind.dream()
    assert mind.live() == sorted(text for text, (_, end) in FATES.items() if not end)


def test_a_decision_of_the_state_and_a_guessed_event_stay(mind):
    mind.note(decisions="Never run migrations by hand")
    mind.add("Today I was diagnosed with asthma")
    mind.sync()
    mind.wait(400)
    mind.dream()
    assert mind.live() == ["Never run migrations by hand", "Today I was diagnosed with asthma"]


@pytest.mark.parametrize(
    ("speaker", "given", "stage"), [("user", "S4", 4), ("user", "S1", 1), ("assistant", "S4", 2)]
)
def test_a_reviewers_stage_is_honoured_for_the_persons_words(mind, speaker, given, stage):
    outcome = says(mind, "The Quokka server is on port 81", speaker=speaker, reviewer="agent")
    answer(mind, outcome, lambda *_: {"stage": given})
    assert mind.store.standing(mind.memory("Quokka")).stage == stage


def test_rules_keeps_no_idea_request_or_passing_remark(mind):
    says(
        mind,
        "Maybe we should use Redis for the queue",
        "We could move the database to Postgres",
        "What if the server ran on port 81?",
        "Fix the failing test in api.py",
        "No, that's wrong",
        "Let's use a dict here",
        "I'm getting an error from the server",
        "The build failed again",
        "I don't understand the output",
        "Nice, the dashboard loads now",
        "Line 42 has a typo",
        "Step 2: list the files in core/e2e",
    )
    mind.sync(Evidence("The new parser reads config.toml", speaker="user", in_long_turn=True))
    says(mind, "I decided to use Redis for the queue", speaker="assistant")
    mind.capture("Try uv for the release build")
    mind.learn()
    assert mind.live() == [] and "Try uv" in mind.read("Machine/Captures/Try uv for the release build.md")


def test_an_agents_stale_notes_do_not_bring_back_what_was_superseded(mind):
    for port in (8080, 9090):
        mind.add(f"The API listens on port {port}")
    mind.wait(1)
    mind.sync(Evidence("The API listens on port 8080", mind.today, curated=True))
    assert mind.live() == ["The API listens on port 9090"]
    mind.wait(1)
    says(mind, "The API listens on port 8080")
    assert mind.live() == ["The API listens on port 8080"]


def vk(mind, *arguments, **options):
    return vk_in_process(mind.root, *arguments, "--today", str(mind.today), **options).stdout


def wiki(mind):
    return "".join(path.read_text(encoding="utf-8") for path in mind.root.glob("wiki/*/*.md"))


def test_an_old_port_leaves_the_wiki_the_digest_and_answers(mind):
    old, digest = "The Heron API listens on port 8080", "memory/digests/2026-03-16 digest.md"

    def write_digest(_, changes):
        changes.create(digest, f"## Settled\n\n- {old}\n")
        changes.claim(digest)

    says(mind, old)
    mind.change(write_digest)
    vk(mind, "wiki", "ingest", "--from-memory")
    assert "8080" in wiki(mind)
    mind.wait(1)
    mind.add("The Heron API listens on port 9090")
    answered = vk(mind, "ask", "Which port does the Heron API listen on?")
    assert "9090" in answered and "8080" not in answered
    mind.dream()
    assert "8080" not in wiki(mind) and f"- ~~{old}~~" in mind.read(digest)
    vk(mind, "wiki", "ingest", "--from-memory")
    mind.dream()
    assert "9090" in wiki(mind) and "8080" not in wiki(mind) + mind.brief().text
    assert "contradiction" not in wiki(mind).lower()


def test_the_words_behind_a_superseded_summary_answer_nothing(mind):
    outcome = says(mind, "Our Quokka thing sits over at Heroku", reviewer="agent")
    answer(mind, outcome, lambda *_: {"summary": "Quokka is hosted on Heroku"})
    mind.add("Quokka is hosted on Fly", supersedes=mind.memory("Heroku").id)
    assert "Heroku" not in vk(mind, "ask", "Where is the Quokka thing hosted?")


def test_the_profile_puts_the_newer_first_and_drops_the_superseded(known):
    says(known, REVERSALS[0])
    vk(known, "agents", "profile")
    both = "I prefer spaces now, not tabs (2026-03-17); earlier: The user prefers tabs (2026-03-16)"
    assert both in known.read("Dashboard/User Profile.md")
    known.add(REVERSALS[0], supersedes=known.memory("prefers tabs").id)
    vk(known, "agents", "profile")
    assert "prefers tabs" not in known.read("Dashboard/User Profile.md")


@pytest.mark.parametrize(
    ("kind", "data", "context", "decision", "path"),
    [
        ("sync", {"speaker": "user"}, {}, {"keep": True}, "memory/topics/general.md"),
        (
            "learn",
            {"from": "summary"},
            {"title": "Bees", "project": "", "episode": "e"},
            {"keep": True, "dead_end": True},
            "memory/episodic/2026-03-16 Bees.md",
        ),
        ("retro", {"date": "2026-03-15"}, {"threads": []}, {"route": "action"}, "Machine/Actions.md"),
    ],
)
def test_a_pack_of_the_three_earlier_kinds_is_answered_as_it_was(mind, kind, data, context, decision, path):
    (info,) = says(mind, "Bees swarm in May", reviewer="agent").pending
    (file,) = mind.root.glob(".vault-kit/*/review/*.json")
    pack = json.loads(file.read_text()) | {"kind": f"memory-{kind}", "context": context}
    pack["candidates"][0]["data"] = data
    file.write_text(json.dumps(pack))
    (candidate,) = agent_reviewer.prepare(mind.vault, info.id).candidates
    decisions = [{"candidate_id": candidate.id, **decision}]
    agent_reviewer.answer(mind.vault, info.id, {"decisions": decisions}).finish()
    assert "Bees swarm in May" in mind.read(path) and not file.exists()


def test_a_line_of_the_state_is_as_old_as_the_day_it_was_noted(mind):
    mind.note("heron", context="The API listens on port 8080")
    mind.wait(1)
    mind.add("The API listens on port 9090", project="heron")
    mind.wait(1)
    mind.sync()
    assert mind.live() == ["The API listens on port 9090"]


def test_a_capture_keeps_its_project_whoever_empties_the_inbox(mind):
    mind.capture("The admin page listens on port 81", project="kiln")
    mind.learn(project="heron")
    assert mind.memory("admin page").project == "kiln"


def test_a_reversed_preference_is_reversed_in_every_project(known):
    says(known, "I've gone off tabs. Use spaces from now on.", project="heron")
    assert [(new.project, new.origin, old.text) for new, old in known.store.conflicts()] == [
        ("", "heron", "The user prefers tabs")
    ]


def test_a_projects_news_stays_its_own_though_it_shares_a_word_with_a_personal_fact(mind):
    mind.add("My afternoon off is Friday")
    mind.add("My cluster of errands is on Monday")
    mind.add("The cluster runs on Hetzner", project="heron")
    mind.wait(1)
    mind.add("We moved the cluster off Hetzner", project="heron")
    mind.add("I live in Rome")
    mind.add("Photos live in Wasabi", project="heron")
    assert mind.memory("off Hetzner").project == mind.memory("Wasabi").project == "heron"


@pytest.mark.parametrize(
    ("old", "new", "is_disputed"),
    [
        ("Invoices are generated by Xero.", "Our tool for invoices is Moneybird as of this month.", True),
        ("The app is built on Rails.", "We rebuilt the app on Phoenix.", True),
        ("The app is built on Rails.", "Dana reviews the app with Marek.", False),
    ],
)
def test_another_name_for_the_same_subject_is_shown_beside_the_older(mind, old, new, is_disputed):
    mind.add(old, project="heron")
    mind.wait(1)
    says(mind, new, project="heron")
    assert disputes(mind) == [(new, old)] * is_disputed


@pytest.mark.parametrize("is_synced", [False, True])
@pytest.mark.parametrize("section", ["task", "actions", "decisions"])
def test_a_reviewer_takes_a_reversed_line_out_of_the_state(mind, section, is_synced):
    old, new = "Move the queue to SQLite", "We decided that jobs stay in Redis"
    mind.note("heron", **{section: old, "blockers": "Waiting for the audit"})
    mind.note("kiln", **{section: old})
    if is_synced:
        mind.sync()
    mind.wait(1)
    (info,) = (p for p in says(mind, new, project="heron", reviewer="agent").pending if "memory" in p.kind)
    pack = agent_reviewer.prepare(mind.vault, info.id)
    shown = [{"id": c.id, "text": c.text} | c.data for c in pack.candidates] + pack.context["memories"]
    id = next(card["id"] for card in shown if (card["text"], card.get("project")) == (old, "heron"))
    decisions = [
        {"candidate_id": c.id, "keep": c.text == new or c.data.get("from") == "memory", "reason": "passing"}
        | {"supersedes": [id] * (c.text == new)}
        for c in pack.candidates
    ]
    agent_reviewer.answer(mind.vault, info.id, {"decisions": decisions}).finish()
    heron = mind.brief(project="heron").text
    assert new in heron and "audit" in heron and old not in heron
    assert old in mind.brief(project="kiln").text


def test_rules_compiles_nothing_that_a_sync_offered_to_another_reviewer(mind):
    mind.add("The Heron gateway is written in Elixir and runs on three machines in Frankfurt")

    def hand_on(pending):
        (info,) = (pack for pack in pending if pack.kind == "wiki-ingest")
        vk(mind, "review", "apply", info.id, "--reviewer", "rules")

    hand_on(mind.sync(reviewer="agent").pending)
    hand_on(mind.sync(reviewer="agent").pending)  # it is offered again
    assert "Elixir" not in wiki(mind)
    vk(mind, "wiki", "ingest", "--from-memory")
    assert "Elixir" in wiki(mind)


def test_recall_shows_what_may_have_reversed_a_fact_from_another_topic(mind):
    mind.add("Invoices go out through Postmark", topic="infra")
    mind.wait(1)
    mind.add("We switched from Postmark to Resend", topic="general")
    (found,) = mind.recall("invoices")
    assert [later.text for later in found.later] == ["We switched from Postmark to Resend"]
