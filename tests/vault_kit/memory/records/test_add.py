import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import VaultError
from tests.support import snapshot, vk_in_process, write_files
from tests.vault_kit.memory.conftest import START
from vault_kit.changes.prose import one_line
from vault_kit.memory.records.facts import fact_line, read_facts, struck_out
from vault_kit.memory.records.model import NewMemory
from vault_kit.memory.wording.routes import route


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The staging server listens on port 8443", ("fact", "infra", "6m")),
        ("Stripe API v2024-12", ("fact", "tools-creds", "6m")),
        ("The deploy token is kept in the team's 1Password", ("fact", "tools-creds", "")),
        ("Heron has three maintainers", ("fact", "heron", "")),
        ("The mirror server is slow at the moment", ("fact", "infra", "1m")),
        ("I prefer short commit messages", ("fact", "preferences", "")),
        ("测试服务器的端口是 8443", ("fact", "infra", "6m")),
        ("We decided to keep one repository", ("note", "semantic", "decision")),
        ("我们决定使用 SQLite", ("note", "semantic", "decision")),
        ("Turns out the cache ignores ctime", ("note", "semantic", "learning")),
        ("To rotate the key, run the script twice", ("note", "procedural", "")),
        ("Small batches work best for imports", ("note", "procedural", "pattern")),
        ("Shipped the importer today", ("note", "episodic", "")),
        ("NEVER force-push to main", ("rule", "procedural", "convention")),
        ("Always run the linter first", ("rule", "procedural", "convention")),
        ("提交前必须运行测试", ("rule", "procedural", "convention")),
        ("Use pnpm, not npm", ("rule", "procedural", "convention")),
        ("Avoid mocking the database in tests", ("rule", "procedural", "convention")),
        ("Make sure to run ruff first", ("rule", "procedural", "convention")),
        ("Ask before deleting files", ("rule", "procedural", "convention")),
        ("Reply in Chinese", ("rule", "procedural", "convention")),
        ("We never deploy on Fridays", ("rule", "procedural", "convention")),
        ("以后不要用 npm", ("rule", "procedural", "convention")),
        ("每次提交前先运行测试", ("rule", "procedural", "convention")),
        ("The office has a fixed IP", ("fact", "infra", "")),
        ("DNS is resolved by Pi-hole", ("fact", "infra", "")),
        ("The machine learning server has 4 GPUs", ("fact", "infra", "")),
        ("The decision service runs on port 7000", ("fact", "infra", "6m")),
        ("The todo app runs on port 3000", ("fact", "infra", "6m")),
        ("My name is Ana", ("fact", "preferences", "")),
        ("I am allergic to peanuts", ("fact", "preferences", "")),
        ("I don't like emojis", ("fact", "preferences", "")),
        ("用户对花生过敏", ("fact", "preferences", "")),
        ("The deadline is 30 April", ("fact", "general", "")),
        ("服务发现使用 Consul", ("fact", "general", "")),
        ("Project Ibis is written in Rust", ("fact", "Ibis", "")),
        ("The build fails if NODE_ENV is unset", ("note", "semantic", "gotcha")),
        ("The leak is fixed by closing the pool", ("note", "semantic", "learning")),
        ("Run make deploy to release", ("note", "procedural", "")),
        ("On 3 March we migrated the database", ("note", "episodic", "")),
        ("We are switching to pnpm", ("note", "semantic", "decision")),
    ],
)
def test_routing(text, expected):
    way = route(NewMemory(text), ["heron"])
    assert (
        way.form,
        *((way.topic, way.lifetime) if way.form == "fact" else (way.type, way.kind)),
    ) == expected


@given(st.text(min_size=1, max_size=60) | st.text("[]()~:-x 2026<>#`\\", min_size=1), st.booleans())
def test_a_fact_reads_back_as_it_was_written(text, sourced):
    text = f"a {text}"
    line = fact_line(text, START, "6m", ["[[a/b]]"] if sourced else [])
    for written, status in ((line, "active"), (struck_out(line, START), "superseded")):
        (fact,) = read_facts("t.md", written, "t", START.replace(year=2000))
        assert (fact.text, fact.status, fact.updated) == (one_line(text), status, START)
        assert (fact.get("lifetime"), fact.sources) == ("6m", ["a/b"] if sourced else [])


def test_a_fact_gets_its_line_and_the_router_a_pointer(mind):
    mind.add("Stripe API v2024-12")
    assert "- Stripe API v2024-12 [2026-03-16:6m]\n" in mind.read("memory/topics/tools-creds.md")
    assert "- [tools-creds](memory/topics/tools-creds.md) — " in mind.read("MEMORY.md")


def test_another_spelling_of_a_value_supersedes_nothing(mind):
    for first, again in (("Standup is at 14:30", "Standup is at 2:30 pm"), ("Fee: $12,500", "Fee: $12500")):
        assert [mind.add(text).action for text in (first, again)] == ["added", "skipped"]


def test_a_rule_is_only_proposed(mind):
    mind.write({"AGENTS.md": "# Rules\n\n- Always sign commits.\n", "MEMORY.md": "# Memory\n"})
    assert mind.add("NEVER force-push to main").action == "proposed"
    assert mind.add("Always sign commits").action == "skipped"
    assert "- [ ] NEVER force-push to main" in mind.read("memory/Proposed rules.md")
    assert "force-push" not in mind.read("AGENTS.md") + mind.read("MEMORY.md")


def test_a_repeat_and_a_counter_write_nothing(mind):
    mind.add("The suite has 412 tests")
    before = snapshot(mind.root)
    assert [mind.add(text).action for text in ("the suite has 412 tests.", "The suite has 415 tests")] == [
        "skipped"
    ] * 2
    assert snapshot(mind.root) == before


@pytest.mark.parametrize("choices", [{}, {"type": "semantic"}])
def test_a_close_one_updates_and_adds_its_source(mind, choices):
    mind.write({"a.md": "a", "b.md": "b"})
    mind.add("Backups run nightly on the NAS", sources=("a.md",), **choices)
    assert mind.add("Backups run nightly on the office NAS", sources=("b.md",), **choices).action == "updated"
    (memory,) = mind.store.live()
    assert (memory.text, memory.sources) == ("Backups run nightly on the office NAS", ["a", "b"])
    assert "nightly on the NAS" in mind.everything()


@pytest.mark.parametrize("choices", [{}, {"type": "semantic"}])
def test_a_changed_value_supersedes_and_can_change_back(mind, choices):
    for port in (8080, 9090, 8080):
        outcome = mind.add(f"The API listens on port {port}", **choices)
    assert outcome.action == "superseded"
    assert mind.live() == ["The API listens on port 8080"]
    assert [m.status for m in mind.store.all()].count("superseded") == 2
    assert mind.recall("API port")[0].status == "active"
    assert not mind.faults("broken-link")


def test_two_projects_keep_their_own_values(mind):
    mind.add("The API listens on port 8080", project="heron")
    assert mind.add("The API listens on port 9090", project="ibis").action == "added"


def test_a_conflict_keeps_both_until_it_is_settled(mind):
    old = mind.add("Telemetry is enabled in staging")
    outcome = mind.add("Telemetry is disabled in staging")
    assert outcome.action == "conflict" and f"--supersedes {old.id}" in outcome.reason
    assert len(mind.live()) == 2 and len(mind.faults("memory-conflict")) == 1
    mind.add("Telemetry is disabled in staging", supersedes=old.id)
    assert [(m.text, m.status) for m in mind.store.live()] == [("Telemetry is disabled in staging", "active")]
    assert not mind.faults("memory-conflict")


def test_the_persons_own_note_is_never_changed(make_mind):
    mind = make_mind("tiered")
    note = "---\ntype: learning\nsummary: The API listens on port 8080\n---\nMine.\n"
    mind.write({"knowledge/learnings/Port.md": note})
    assert mind.add("The API listens on port 9090").action == "conflict"
    assert mind.read("knowledge/learnings/Port.md") == note


def test_text_stays_text_and_secrets_stay_out(mind):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    for choices in ({}, {"type": "episodic", "title": "[[T]]"}):
        mind.add(
            f"See [[Nowhere]] #tag {choices and 'and more besides, much more'} <b> %% {secret}", **choices
        )
    assert secret not in mind.everything() and not any(secret in path for path in snapshot(mind.root))
    assert not mind.faults("broken-link") and "tag" not in [tag.tag for tag in mind.api.tags()]


def test_a_topic_never_takes_a_link_or_outgrows_its_cap(make_mind):
    mind = make_mind(settings="[caps]\ntopic_facts = 2")
    mind.write({"Projects/Heron.md": "mine"})
    paths = [
        mind.add(text, project="Heron").path for text in ("Ann leads it", "Due in spring", "Written in Go")
    ]
    assert paths == ["memory/topics/heron-facts.md"] * 2 + ["memory/topics/heron-2.md"]


@pytest.mark.parametrize(
    "encode", [lambda t: t.encode("utf-16"), lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_a_hand_written_topic_is_edited_in_its_own_encoding(mind, encode):
    text = "# Infra\n\n* The café server is on port 80 [2026-01-31:6m]\n  why: legacy\n\nProse.\n"
    mind.write({"memory/topics/infra.md": encode(text)})
    mind.add("The café server is on port 81")
    text = text.replace(
        "The café server is on port 80 [2026-01-31:6m]",
        "~~The café server is on port 80~~ [2026-01-31:6m] [superseded 2026-03-16]",
    )
    assert (mind.root / "memory/topics/infra.md").read_bytes() == encode(
        text + "- The café server is on port 81 [2026-03-16:6m]\n"
    )


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        (" … ", {}, "nothing to remember"),
        ("x" * 20_001, {}, "at most"),
        ("a fact", {"type": "odd"}, "episodic, semantic"),
        ("a fact", {"lifetime": "soon"}, "not a lifetime"),
        ("a fact", {"supersedes": "nope"}, "no memory 'nope'"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input(mind, text, choices, message):
    with pytest.raises(VaultError, match=message):
        mind.add(text, **choices)


def test_steps_on_several_lines_are_a_procedure(mind):
    path = mind.add("To ship:\n1. tag\n2. push").path
    assert path.startswith("memory/procedural/") and "1. tag\n2. push" in mind.read(path)


def test_a_conflict_is_settled_once(mind):
    old = mind.add("I prefer tabs over spaces")
    path = mind.add("I prefer spaces over tabs").path
    mind.add("I prefer spaces over tabs", supersedes=old.id)
    assert "[!warning]" not in mind.read(path)
    before = snapshot(mind.root)
    assert mind.add("I prefer spaces over tabs", supersedes=old.id).action == "skipped"
    assert snapshot(mind.root) == before
    with pytest.raises(VaultError, match="already superseded"):
        mind.add("I prefer both", supersedes=old.id)


def test_a_link_to_a_fact_outlives_its_lifetime_and_its_value(mind):
    facts = "- The NAS is on port 5000 [2026-03-01:1m] ^nas\n- The VPN needs a key [2026-03-01:1m] ^vpn\n"
    mind.write({"memory/topics/infra.md": facts, "Human/a.md": "[[infra#^nas]] [[infra#^vpn]]\n"})
    assert mind.add("The NAS is on port 6000", lifetime="none").action == "superseded"
    mind.wait(90)
    mind.dream()
    assert mind.read("memory/topics/infra.md").startswith(
        "- ~~The NAS is on port 5000~~ [2026-03-01:1m] [superseded 2026-03-16] ^nas\n- The VPN needs a key"
    )
    assert not mind.faults("broken-heading")


def test_a_note_whose_name_has_a_gap_for_its_apostrophe_is_still_known(tmp_path):
    root = write_files(tmp_path, {"vault-kit.toml": 'layout = "bank"'})
    add = ("memory", "add", "We decided to keep the maker's schedule", "--title", "Maker's Schedule")
    vk_in_process(root, *add)
    (made,) = root.rglob("makers-schedule.md")
    note = made.rename(made.with_stem("maker-s-schedule"))
    vk_in_process(root, *add)
    assert list(root.rglob("maker*")) == [note]


@pytest.mark.parametrize(
    ("written", "status", "shown"),
    [("Accepted", "other", "accepted"), ("draft", "tentative", "tentative"), ("3", "active", "active")],
)
def test_a_status_in_a_persons_own_words_is_shown(mind, written, status, shown):
    path = mind.add("We decided on cedar for the hives", kind="decision").path
    mind.write({path: f"---\nstatus: {written}\nkind: whim\n---\nWe decided on cedar for the hives.\n"})
    memory = mind.memory("cedar")
    assert (memory.status, memory.status_word, memory.kind, memory.is_current) == (status, shown, "", True)
