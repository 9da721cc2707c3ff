"""Ranking, names, languages, guesses and snippets."""

import pytest

from indexer.errors import VaultError
from tests.support import vk_in_process
from vault_kit import Vault
from vault_kit.search.queries import passages

FILLER = {f"other/{n}.md": f"Nothing much, number {n}." for n in range(8)}


@pytest.fixture
def vault_of(make_vault):
    return lambda files: Vault(make_vault({**FILLER, **files}))


def paths(vault, query, **options):
    return [hit.path for hit in vault.search(query, **options).results]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_a_hit_is_the_best_section_of_a_note(vault_of):
    text = "---\ntags: [bees]\n---\n# Care\nFeed them.\n\n"
    text += "## Mites\n\nCount weekly.\nUse **oxalic** [[Acids|acid]] now.\n"
    found = vault_of({"Hive care.md": text}).search("which acid is oxalic?")
    (hit,) = found.results
    assert (found.total, hit.title, hit.heading, hit.line, hit.zone) == (1, "Hive care", "Mites", 10, "human")
    assert (hit.snippet, marked(hit)) == ("Use oxalic acid now.", ["oxalic", "acid"])
    assert hit.uri == "obsidian://open?vault=vault&file=Hive%20care.md%23Mites"


def test_prose_is_shown_rather_than_an_alias_or_an_address(vault_of):
    top = "---\naliases:\n- Wax moth\n---\n![badge](https://example.org/wax)\n"
    vault = vault_of(
        {"a.md": f"{top}# Harm\nIt eats wax.", "b.md": "---\naliases: [Wax foundation]\n---\nSheets."}
    )
    shown = {hit.path: hit.snippet for hit in vault.search("wax").results}
    assert shown == {"a.md": "It eats wax.", "b.md": "aliases: [Wax foundation]"}


def test_words_are_optional_and_covering_more_ranks_higher(vault_of):
    vault = vault_of(
        {"a.md": "wax wax wax wax wax", "b.md": "wax and honey, among other things", "c.md": "honey"}
    )
    assert paths(vault, "wax honey")[0] == "b.md"
    assert vault.search("wax honey", limit=1).total == vault.search("wax honey", limit=0).total == 3
    assert paths(vault, "the wax honey", require_all=True) == ["b.md"]
    assert len(paths(vault, "wax honey", limit=10**12)) == 3


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: Smoker use\n---\nx y",
        "---\naliases: [smoker use]\n---\nx y",
        "# Smoker use\nx y",
        "#smoker use x y",
    ],
)
def test_titles_aliases_headings_and_tags_outweigh_prose(vault_of, text):
    assert paths(vault_of({"a.md": "smoker use x y", "b.md": text}), "smoker") == ["b.md", "a.md"]


def test_neighbouring_words_outrank_scattered_ones(vault_of):
    vault = vault_of(
        {"a.md": "brood one two three four five box", "b.md": "one two three four five brood box"}
    )
    assert paths(vault, "brood box") == ["b.md", "a.md"]


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("Queen", "queen"), ("Queen", "[[Queen]]"), ("Queen", "Queen.md"), ("Queen", "her majesty"),
        ("The Who", "the who"), ("[WIP] Plan -a", "[WIP] Plan -a"), ("Café notes", "cafe-notes"),
        ("$$", "$$"), ("Queen", "queen path:n/"), ("A OR B", "A OR B"),
    ],
)  # fmt: skip
def test_a_name_or_alias_comes_first(vault_of, name, query):
    rival = "# Queen plan\nqueen queen her majesty the who café notes $$ a b " * 3
    vault = vault_of(
        {
            f"n/{name}.md": "---\naliases: [Her Majesty]\n---\n%% x %%\n\n![[a.png]]\n# T\nUnrelated.",
            "n/Queen cafe notes.md": rival,
        }
    )
    found = vault.search(query)
    assert (found.results[0].path, found.results[0].snippet) == (f"n/{name}.md", "Unrelated.")
    assert found.total == len(found.results)
    assert [hit.score for hit in found.results] == sorted((hit.score for hit in found.results), reverse=True)


@pytest.mark.parametrize(
    ("text", "query", "shown"),
    [
        ("明天去图书馆还书", "图书馆", ["图书馆"]),
        ("明天去图书馆还书", "馆", ["馆"]),
        ("小红书的攻略", "小红书攻略提分", ["小红书", "攻略"]),
        ("内部リンクを作成する", "リンク", ["リンク"]),
        ("도서관에서 책을 읽다", "도서관을", ["도서관"]),
        ("ฉันไปห้องสมุดวันนี้", "ห้องสมุด", ["ห้องสมุด"]),
        ("Город с достопримечательностями", "достопримечательность", ["достопримечательностями"]),
        ("قرأت الكتاب", "كتاب", ["الكتاب"]),
        ("😀 un café—noir", "CAFE", ["café"]),
        ("call parse_hive_log now", "hive", ["parse_hive_log"]),
        ("call parseHiveLog now", "parse_hive_log", ["parseHiveLog"]),
        ("at " + "9f" * 20, "9f" * 20, ["9f" * 20]),
        ("I write C++ daily", "C++", ["C++"]),
        ("a -> b", "->", ["->"]),
        ("the frontmatter block", "front matter", ["frontmatter"]),
        ("see [this](https://example.org/varroa)", "varroa", ["varroa"]),
        ("---\ntitle: Bees: a guide\n---\nText", "guide", ["guide"]),
        ("x " * 5000 + "needle " + "y " * 5000, "needle", ["needle"]),
    ],
)
def test_found_and_highlighted(vault_of, text, query, shown):
    found = vault_of({"a.md": text}).search(query)
    assert [(hit.path, marked(hit)) for hit in found.results] == [("a.md", shown)]
    assert len(found.results[0].snippet) <= 202
    assert found.notices == []


def test_shared_characters_alone_are_no_match(vault_of):
    vault = vault_of({"a.md": "去图书馆", "b.md": "书很好，地图也好", "c.md": "图书很多"})
    assert paths(vault, "图书馆") == ["a.md", "c.md"]
    assert paths(vault, "图书馆", require_all=True) == ["a.md"]


@pytest.mark.parametrize("query", ["synchronisaton", "sycnhronisation", "synchro", "zynchronisation"])
def test_an_unknown_word_is_completed_or_corrected_and_says_so(vault_of, query):
    found = vault_of({"a.md": "About synchronisation."}).search(query)
    assert [marked(hit) for hit in found.results] == [["synchronisation"]]
    assert found.notices == [f"no note has '{query}'; searched for 'synchronisation'"]


def test_a_known_word_is_not_guessed_at_until_its_note_is_gone(vault_of):
    vault = vault_of({"a.md": "swarm", "b.md": "sward"})
    assert paths(vault, "swarm") == ["a.md"]
    (vault.root / "a.md").unlink()
    assert paths(vault, "swarm") == ["b.md"]


def test_a_date_is_found_as_words(vault_of):
    vault = vault_of(
        {"2023-05-08.md": "inspection", "2023-06-08.md": "inspection", "x.md": "---\ndate: 2024-05-01\n---\n"}
    )
    assert paths(vault, "inspection in May 2023")[0] == "2023-05-08.md"
    assert paths(vault, "May 2024")[0] == "x.md"


def test_the_stemmer_is_a_setting(vault_of):
    assert paths(vault_of({"vault-kit.toml": '[search]\nstemmer = "german"', "a.md": "Häusern"}), "Haus") == [
        "a.md"
    ]


def test_other_languages_drop_their_own_stop_words(vault_of):
    files = {
        "vault-kit.toml": '[search]\nstemmer = "french"',
        "a.md": "les ruches",
        "b.md": "les как",
        "c.md": "мёд",
    }
    assert sorted(paths(vault_of(files), "les ruche как мед")) == ["a.md", "c.md"]


def test_canvas_cards_are_searched_but_not_their_json(vault_of):
    card = '{"nodes": [\n{"id": "1", "type": "text", "text": "Plan\\nthe swarm", "x": 0, "y": 0}]}'
    vault = vault_of({"Map.canvas": card})
    assert [(hit.path, hit.line, marked(hit)) for hit in vault.search("swarm").results] == [
        ("Map.canvas", 2, ["swarm"])
    ]
    assert paths(vault, "nodes") == []


def test_hidden_notes_leave_results_and_total(vault_of):
    vault = vault_of({"Old/wax.md": "wax", "a.md": "wax", "r.md": "---\nvk-generated: report\n---\nwax"})
    assert vault.search("wax").total == vault.search("content:wax").total == 2
    (vault.root / ".obsidian").mkdir()
    (vault.root / ".obsidian/app.json").write_text('{"userIgnoreFilters": ["Old/"]}')
    for query in ("wax", "content:wax"):
        assert (paths(vault, query), vault.search(query).total) == (["a.md"], 1)


def test_evidence_and_superseded_notes_rank_lower_and_explain_says_so(vault_of):
    files = {"a/x.md": "---\nstatus: current\n---\nwax", "b.md": "---\nstatus: superseded\n---\nwax"}
    vault = vault_of({**files, "c.md": files["a/x.md"], "vault-kit.toml": '[zones]\nevidence = ["a"]'})
    hits = vault.search("wax", explain=True).results
    assert [(hit.path, list(hit.explanation.factors)) for hit in hits] == [
        ("c.md", []), ("a/x.md", ["evidence"]), ("b.md", ["superseded"]),
    ]  # fmt: skip
    why = hits[1].explanation
    assert hits[1].score == pytest.approx(sum(why.parts.values()) * why.factors["evidence"], abs=0.001)
    assert why.words == {"wax": why.parts["whole note"]}


def test_archived_chats_rank_below_notes_with_the_same_words(vault_of):
    chats = {f"Sources/codex/conversations/pc/{n}.md": "varroa " * 10 + "oxalic dose" for n in range(40)}
    vault = vault_of({**chats, "vault-kit.toml": 'layout = "default"', "Hive.md": "filler " * 200 + "varroa"})
    assert (paths(vault, "varroa")[0], vault.search("varroa").total) == ("Hive.md", 41)
    assert "Hive.md" not in paths(vault, "varroa oxalic dose")
    assert paths(vault, "17")[0].endswith("/17.md")


def test_within_narrows_results_and_total(vault_of):
    found = vault_of({"a/wax.md": "wax", "b/x.md": "wax"}).search(
        "wax", within=lambda path: path.startswith("b/")
    )
    assert (found.total, [hit.path for hit in found.results]) == (1, ["b/x.md"])


def test_a_huge_note_leaves_other_notes_their_sections(vault_of):
    vault = vault_of(
        {"big.md": "# wax\nwax\n" * 500, "a.md": "# One\nx\n# Two\nsome wax and much else besides"}
    )
    assert [hit.heading for hit in vault.search("wax").results] == ["wax", "Two"]


def test_a_long_note_is_shown_as_it_now_is(vault_of):
    vault = vault_of({})
    for word in ("pale", "dark"):
        (vault.root / "long.md").write_text(f"The wax is {word}.\n\n# Rest\n" + "filler\n" * 4000)
        assert [vault.search("wax").results[0].snippet for _ in range(2)] == [f"The wax is {word}."] * 2


def test_passages_are_verbatim_lines_and_terms_have_weights(vault_of):
    vault = vault_of(
        {"a.md": "---\nk: wax\n---\nWax melts.\n\n# Moths\nMoths eat *wax*.\n\n# Else\nNothing."}
    )
    vault.refresh()
    found = passages(vault.snapshot, "what eats wax?")
    assert [(p.heading, p.line, p.end, p.text) for p in found] == [
        ("Moths", 6, 7, "# Moths\nMoths eat *wax*."), ("", 4, 4, "Wax melts."),
    ]  # fmt: skip
    weights = vault.snapshot.text_index.term_weights("the unicorns, wax and nothing")
    assert sorted(weights, key=weights.get) == vault.snapshot.text_index.analyzer.terms("nothing wax unicorn")


def test_similar(vault_of):
    vault = vault_of(
        {"a.md": "varroa mites oxalic", "b.md": "oxalic kills varroa", "c.md": "mites", "p.png": ""}
    )
    assert [hit.path for hit in vault.similar("a").results] == ["b.md", "c.md"]
    with pytest.raises(VaultError, match="not a note"):
        vault.similar("p.png")


def test_a_generated_index_is_like_nothing(vault_of):
    vault = vault_of({"a.md": "Varroa mites weaken brood. [[b]]", "b.md": "Count varroa. [[a]]"})
    vk_in_process(vault.root, "wiki", "index")
    assert "index.md" in paths(vault, "mites")
    assert [hit.path for hit in vault.similar("a").results] == ["b.md"]


def test_an_empty_vault_and_bad_arguments(make_vault):
    vault = Vault(make_vault({}))
    assert [vault.search(query).total for query in ("wax", "", "-wax", "()", "\udcff")] == [0] * 5
    with pytest.raises(VaultError, match="limit"):
        vault.search("wax", limit=-1)
    with pytest.raises(VaultError, match="mode"):
        vault.search("wax", mode="vector")
