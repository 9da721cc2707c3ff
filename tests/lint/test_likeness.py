import random

import pytest

from indexer.markdown.parser import parse_note
from lint.suggestions import suggest
from vault_kit.checks.runner import context_of
from vault_kit.vault import Vault

QUERY = "```dataview\nTABLE rating, author, genre, pages, started, finished\nFROM #books AND #shelf\n"
QUERY += "WHERE rating > 3 AND author AND genre AND pages AND started AND finished\nSORT rating DESC\n```\n"
HIVE = "varroa mites treatment oxalic brood winter"


def words(seed, count=60):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(5000)}" for _ in range(count))


def copies(root):
    return [(f.path, f.severity) for f in Vault(root).lint(select=["near-duplicate"])]


def suggested(root, kind):
    vault = Vault(root)
    vault.refresh()
    return [s for s in suggest(context_of(vault.snapshot)) if s.kind == kind]


@pytest.mark.parametrize(
    "machinery",
    [
        QUERY,
        '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%',
        "%% a remark %% <!-- another -->",
        "$$\nx = y\n$$\n\n$a + b$",
        "**status**:: done\n- due:: today\n\n[rating:: 4] (by:: [[Ann]])",
        "`= this.file.name` `$= dv.current()` <% tp.date.now() %> {{title}}",
        "![[picture.png]] ![alt](a.png) https://example.com/page",
        "<!-- vault-kit:begin index v1 -->\n\n- [[Listed]]\n\n<!-- vault-kit:end index -->",
    ],
)
def test_prose_is_what_a_note_says(machinery):
    prose = (
        parse_note("a.md", f"---\nkey: value\n---\n# Bees\n\n{machinery}\n\nThey cost $5 or $6.")
    ).prose()
    assert prose.split() == ["#", "Bees", "They", "cost", "$5", "or", "$6."]


def test_a_shared_query_makes_notes_neither_copies_nor_alike_nor_similar(make_vault):
    root = make_vault({"a.md": f"Novels\n\n{QUERY * 2}", "b.md": f"Poetry\n\n{QUERY * 2}"})
    assert copies(root) == suggested(root, "link-notes") == Vault(root).similar("a").results == []


def test_a_copy_is_found_under_another_query_but_not_over_another_program(make_vault):
    files = {"a.md": words(1), "b.md": f"{words(1)}\n\n{QUERY}"}
    files |= {f"{name}.md": f"{words(2, 20)}\n\n```\n{words(name, 200)}\n```" for name in "cd"}
    assert copies(make_vault(files)) == [("b.md", "warning")]


def test_what_a_template_wrote_does_not_count(make_vault):
    files = {"Templates/Book.md": words(1), "a.md": f"{words(1)}\n\nGood", "b.md": f"{words(1)}\n\nBad"}
    files |= {f"{name}.md": f"---\nyear: {n}\n---\n{words(2)}" for n, name in enumerate("cdefg")}
    assert copies(make_vault(files)) == []


def test_two_things_described_alike_are_only_info(make_vault):
    files = {"Oak.md": f"# Oak\n{words(1)}", "Elm.md": f"# Elm\n{words(1)}"}
    files |= {"Plan.md": f"# Plan\n{words(2)}", "Plan 1.md": f"# Plan\n{words(2)}"}
    files |= {"Lab 1.md": words(3), "Lab 2.md": f"{words(3)} more"}
    assert copies(make_vault(files)) == [("Lab 2.md", "info"), ("Oak.md", "info"), ("Plan.md", "warning")]


def test_one_note_is_compared_with_the_whole_vault(make_vault):
    vault = Vault(make_vault({"a.md": words(1), "b.md": f"{words(1)} more", "c.md": words(2)}))
    assert [f.related[0].path for f in vault.lint(["a"], select=["near-duplicate"])] == ["b.md"]


@pytest.mark.parametrize(("names", "found"), [(("Mites", "Winter"), 1), (("Week 1", "Week 2"), 0)])
def test_notes_of_one_series_need_no_introduction(make_vault, names, found):
    texts = (f"{HIVE}, and again {' or '.join(HIVE.split())}", " by ".join(HIVE.split()[::-1] * 2))
    root = make_vault({f"{name}.md": text for name, text in zip(names, texts, strict=True)})
    assert len(suggested(root, "link-notes")) == found


def test_a_count_is_no_source_and_a_named_tag_is_no_question(make_vault):
    root = make_vault(
        {"a.md": "---\nsources: 3\n---\nI use #idea, #question and #goal.\n\nWhy? #question Ask."}
    )
    assert suggested(root, "single-source") == []
    assert [s.message for s in suggested(root, "open-question")] == ["Why?"]


def test_similar_reads_the_links_in_properties_and_offers_no_template(make_vault):
    film = '---\ngenre: "[[Western]]"\n---\n'
    root = make_vault({"Shane.md": film, "Rango.md": film, "Templates/Film.md": film})
    assert [hit.path for hit in Vault(root).similar("Shane").results] == ["Rango.md"]
