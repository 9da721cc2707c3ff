"""Phrases as read, half-typed names, other languages, what is left out, snippets and order."""

import base64
import json
import os
import random

import pytest

from indexer.errors import VaultError
from tests.support import vk_in_process
from vault_kit import Vault

# Enough notes for the index to narrow a filter, as it does in a real vault.
FILLER = {f"other/{n}.md": f"Nothing much, number {n}." for n in range(35)}
DRAWING = (
    "---\nexcalidraw-plugin: parsed\n---\n==⚠  Switch to EXCALIDRAW VIEW ⚠==\n# Excalidraw Data\n\n"
    '## Text Elements\nPump ^aB3dE5fG\n\n%%\n## Drawing\n```json\n{"fill":"transparent"}\n```\n%%\n'
)
BOARD = '## Doing\n- [ ] Wax\n\n%% kanban:settings\n```\n{"list-collapse":[false]}\n```\n%%'


@pytest.fixture
def vault_of(make_vault):
    return lambda files: Vault(make_vault({**FILLER, **files}))


def paths(vault, query, **options):
    return [hit.path for hit in vault.search(query, **options).results]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_a_phrase_matches_the_text_as_it_is_read(vault_of):
    found = {
        "bold.md": "First.\nA **huge** saving.",
        "link.md": "First.\nA [[huge]] saving.",
        "alias.md": "First.\nA huge [[Thrift|saving]].",
        "web.md": "First.\nA [huge](https://example.org/a) saving.",
        "quote.md": "First.\n> a huge\n> saving",
        "inside.md": "First.\nA huge [[sav]]ing.",
    }
    vault = vault_of({**found, "list.md": "- huge\n- saving", "apart.md": "**huge**\n\nsaving"})
    hits = vault.search('"huge saving"').results
    assert {hit.path: (hit.line, marked(hit)) for hit in hits} == dict.fromkeys(found, (2, ["huge saving"]))
    assert set(paths(vault, 'huge -"huge saving"')) == {"list.md", "apart.md"}


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("先打开[[蜂箱]]再检查", "打开蜂箱再"),
        ("先打开[[Hive|蜂箱]]再检查", "打开蜂箱再"),
        ("เปิด[รังผึ้ง](https://example.org)ก่อน", "เปิดรังผึ้ง"),
        ("It was a “huge saving” for us.", "a huge saving for"),
        ("The keepers’ meeting.", "keepers meeting"),
    ],
)
def test_a_phrase_runs_into_a_link_or_a_quotation(vault_of, text, phrase):
    vault = vault_of({"a.md": text})
    assert paths(vault, f'"{phrase}"') == paths(vault, f'line:"{phrase}"') == ["a.md"]


def test_words_in_the_order_of_a_name_put_that_note_first(vault_of):
    vault = vault_of({"Bees Week 2 - Day 3.md": "Notes.", "Bees Week 3 - Day 2.md": "Notes."})
    assert paths(vault, "bees week 3")[0] == "Bees Week 3 - Day 2.md"


def test_a_note_with_no_text_shows_its_properties(vault_of):
    vault = vault_of({"Film.md": '---\ncover: https://example.org/a\nby: ["[[Ann]]", Bo]\nyear: 1982\n---\n'})
    assert vault.search("Film").results[0].snippet == "by: Ann, Bo · year: 1982"


def test_a_drawing_with_no_text_does_not_show_its_plugins_properties(vault_of):
    vault = vault_of({"Sketch.md": "---\nexcalidraw-plugin: parsed\n---\n"})
    assert vault.search("Sketch").results[0].snippet == ""


def test_a_notice_leads_to_an_attachment_with_the_name(vault_of):
    vault = vault_of({"logo-small.png": "", "a.md": "A small png."})
    assert vault.search("logo").notices[-1].endswith('file:"logo"')
    assert vault.search("logo-small.png").notices[-1].endswith('file:"logo-small.png"')
    assert vault.search("small").notices == []


@pytest.mark.parametrize("name", ["Meeting 2019-05-06", "talk-2019-05-06-notes", "Call on May 6, 2019"])
def test_a_date_anywhere_in_the_name_is_the_day_of_creation(vault_of, name):
    vault = vault_of({f"{name}.md": "Wax.", "Ticket 12190506.md": "Wax."})
    assert paths(vault, "created:<2020") == paths(vault, "May 2019", require_all=True) == [f"{name}.md"]


def test_a_half_typed_name_comes_first(vault_of):
    vault = vault_of(
        {
            "Browser Exploitation.md": "Heaps.",
            "Browser Exploitation Reading List.md": "Books.",
            "Virtualization.md": "Guests.",
            "Machines.md": "---\naliases: [Hypervisor types]\n---\nTwo.",
            "notes.md": "Run virt and exp, then raise your brows.",
        }
    )
    assert paths(vault, "brows exp")[:2] == [
        "Browser Exploitation.md",
        "Browser Exploitation Reading List.md",
    ]
    assert paths(vault, "exp brows")[0] == "Browser Exploitation.md"
    assert paths(vault, "virt") == ["Virtualization.md", "notes.md"]
    assert paths(vault, "hyp ty")[0] == "Machines.md"
    assert paths(vault, "virt", within=lambda path: path == "notes.md") == ["notes.md"]


def test_a_common_word_is_not_taken_for_the_start_of_a_name(vault_of):
    vault = vault_of(
        {"Catalogue.md": "Seeds.", "a.md": "The cat sleeps.", "b.md": "Feed the cat and the dog."}
    )
    assert paths(vault, "cat")[0] == "a.md"
    assert "Catalogue.md" in paths(vault, "cat")


@pytest.mark.parametrize(
    ("text", "query", "word"),
    [
        ("Die Krankenversicherung zahlt nicht.", "Versicherung", "Krankenversicherung"),
        ("Er liegt seit gestern im Krankenhaus.", "Haus", "Krankenhaus"),
        ("The Krankenversicherung has not paid for this.", "Versicherung", "Krankenversicherung"),
        ("Kitaplarımızdan üçünü öğrenciye verdik.", "kitaplar", "Kitaplarımızdan"),
        ("הלכתי לספרייה אתמול", "ספרייה", "לספרייה"),
        ("ישבנו בבית הישן", "בית", "בבית"),
        ("ذهبت وبالمكتبة قرأت", "مكتبة", "وبالمكتبة"),
        ("ولد عام ١٩٨٤ هنا", "1984", "١٩٨٤"),
        ("Born in 1984, they say.", "१९८४", "1984"),
        ("Upgraded to v5.8.1 overnight.", "5.8", "v5.8.1"),
    ],
)
def test_a_word_is_found_in_other_forms(vault_of, text, query, word):
    hit = vault_of({"a.md": f"# 0\n\n## 00\n{text}"}).search(query).results[0]
    assert (hit.path, hit.line, marked(hit)) == ("a.md", 4, [word])


def test_a_compound_comes_after_the_word_itself(vault_of):
    vault = vault_of({"a.md": "Die Krankenversicherung zahlt.", "b.md": "Die Versicherung zahlt."})
    assert (
        paths(vault, "Versicherung")
        == paths(vault, "Versicherung zahlt", require_all=True)
        == ["b.md", "a.md"]
    )


def test_english_words_are_not_found_inside_others(vault_of):
    assert paths(vault_of({"a.md": "archive, tape", "b.md": "hive, wax"}), "hive") == ["b.md"]


def test_a_version_is_one_word(vault_of):
    vault = vault_of({"a.md": "Upgraded to v5.8.1 overnight.", "b.md": "Rooms 5, 8 and 1 are free."})
    assert paths(vault, "5.8.1")[0] == paths(vault, "v5.8.1")[0] == "a.md"


def test_only_what_a_person_wrote_is_searched(vault_of):
    image = base64.b64encode(random.Random(1).randbytes(3000)).decode()
    vault = vault_of(
        {
            "d.md": DRAWING,
            "k.md": BOARD,
            "i.md": f"Queen ![cell](data:image/png;base64,+secret+{image}) marked",
        }
    )
    for query in ("transparent", "aB3dE5fG", "switch", "collapse", "secret"):
        assert paths(vault, query) == paths(vault, f'"{query}"') == paths(vault, f"line:{query}") == []
    shown = [vault.search(query).results[0].snippet for query in ("pump", "wax", "queen")]
    assert shown == ["Pump", "Wax", "Queen marked"]


@pytest.mark.parametrize(
    ("text", "snippet"),
    [
        ("| a | b |\n|---|---|\n| __Wax__: | soft<br>warm |", "Wax: · soft warm"),
        ("Wax melts at $T_{m} * 2$ for $5.", "Wax melts at T_{m} * 2 for $5."),
        ("Embed wax with `![[a.png]]` here.", "Embed wax with ![[a.png]] here."),
        ("```js\nwax(`a_${b}_`) == 2\n```", "wax(`a_${b}_`) == 2"),
        ("See [the shop](https://wax.example).", "See the shop (https://wax.example)."),
        ("![[Wax.png|200]]", "Wax.png"),
        ("Wax flows:\n\n```mermaid\ngraph LR\nA-->B\n```\n\nSlowly.", "Wax flows: Slowly."),
        ("> # Wax\n> ~~~ dataview\n> LIST\n> ~~~", "Wax"),
        ("```mermaid\nWax-->Comb\nComb-->Honey\n```", "Wax-->Comb Comb-->Honey"),
        ("To melt wax:\n```sh\nheat 64\n```", "To melt wax: heat 64"),
        ("# Wax\n## Uses\n![[a.png]]\n\nCandles.\n## Price\nLow.", "Wax — Uses — Candles."),
        ("- #### Wax melts", "Wax melts"),
        ("## Wax\n## Honey\nSweet.", "Wax"),
        ("Wax\n```ad-note\ntitle: Uses\ncollapse: open\nCandles.\n```", "Wax Uses Candles."),
        ("Wax %% open\nclosed %%", "Wax open closed"),
        ("Bees&nbsp;wax &amp; `&lt;` a&copy=1", "Bees wax & &lt; a&copy=1"),
    ],
)
def test_a_snippet_has_no_broken_markup(vault_of, text, snippet):
    assert vault_of({"a.md": text}).search("wax").results[0].snippet == snippet


def test_a_question_about_a_name_shows_the_start_of_that_note(vault_of):
    vault = vault_of({"royal-jelly.md": "The food of queens.\n\n## Shops\nRoyal jelly is sold in jars."})
    assert vault.search("what is royal jelly").results[0].snippet == "The food of queens."
    assert vault.search("where is royal jelly sold").results[0].heading == "Shops"


def test_a_misspelt_name_finds_its_note_first(vault_of):
    files = {f"Propolis and royal jelly {n}.md": "Propolis, royal jelly. " * 5 for n in range(40)}
    vault = vault_of(files | {"Propolis.md": "A resin.", "royal-jelly.md": "Food."})
    assert paths(vault, "Propollis")[0] == "Propolis.md"
    assert paths(vault, "royal jely")[0] == "royal-jelly.md"
    assert "Propolis.md" not in paths(vault, "propollis", within=lambda path: path != "Propolis.md")


def test_created_and_sort(make_vault):
    root = make_vault(
        {
            "n10.md": "---\ncreated: 2021-03-04 10:00\n---\nwax wax wax",
            "n2.md": "wax and more",
            "2019-05-06.md": "Some wax was left over.",
        }
    )
    for name, year in (("n10.md", 2022), ("n2.md", 2020), ("2019-05-06.md", 2023)):
        os.utime(root / name, ((year - 1969.5) * 31_557_600,) * 2)
    vault = Vault(root)
    assert paths(vault, "created:2021-03") == ["n10.md"]
    assert paths(vault, "created:<2021") == ["2019-05-06.md", "n2.md"]
    assert "try created:2025-03" in vault.search("created:soon").notices[0]
    assert paths(vault, "wax", sort="created") == ["n10.md", "n2.md", "2019-05-06.md"]
    assert paths(vault, "path:md", sort="name") == ["2019-05-06.md", "n2.md", "n10.md"]
    found = json.loads(vk_in_process(root, "search", "wax", "--sort", "modified", "-n", "1", "--json").stdout)
    assert (found["total"], found["results"][0]["snippet"]) == (3, "Some wax was left over.")
    with pytest.raises(VaultError, match="no order 'size'"):
        vault.search("wax", sort="size")


def test_an_unknown_operator_gets_a_notice(vault_of):
    vault = vault_of({"a.md": "tags, status, done, wax, std, map, note, https, example.org"})
    assert vault.search("tags:wax").notices[0].endswith("Did you mean tag:?")
    assert vault.search("wax -status:done").notices[0].endswith("write [status:done]")
    assert vault.search("wax NOT map").notices == ["NOT is not an operator. To leave a word out, write -word"]
    for query in ("std::map", "note: wax", "WAX AND MAP", "https://example.org"):
        assert vault.search(query).notices == []
    assert vault.search("tags:wax", plain=True).notices == []


def test_a_line_of_tags_is_shown_only_to_someone_who_looks_for_it(vault_of):
    vault = vault_of(
        {
            "Sums.md": "#maths #spring\n\n```ad-note\ncolor: red\nA series may converge.\n```\n",
            "Limits.md": "Date: 3 May\n#maths #spring\n\n# Limits\nThey tend somewhere.\n",
            "Tests.md": "Tags: #maths, #spring\n\nEach series.\n\n#maths\n",
        }
    )
    found = {hit.path: hit.snippet for hit in vault.similar("Sums").results}
    assert found == {"Limits.md": "They tend somewhere.", "Tests.md": "Each series."}
    assert vault.search("Sums").results[0].snippet == "A series may converge."
    assert all("#maths" in hit.snippet for hit in vault.search("maths").results)


def test_the_more_of_a_name_the_words_are_the_higher_its_note(vault_of):
    vault = vault_of(
        {
            "ada-lovelace.md": "Lovelace wrote a program.",
            "what-lovelace-said-to-babbage-last-spring.md": "## Lovelace says\nLovelace wrote to Babbage.",
            "brood-box.md": "Where the queen lays: the brood box.",
            "Painting a brood box green last spring.md": "## A brood box\nThe brood box is green.",
        }
    )
    assert paths(vault, "lovelace")[0] == "ada-lovelace.md"
    assert paths(vault, "what is a brood box")[0] == "brood-box.md"
    for query in ("lovelace", "what is a brood box"):
        short, long = (hit.explanation.parts for hit in vault.search(query, explain=True).results)
        assert short["words of the name"] > 2 * long["words of the name"] > 0


def test_an_identifier_does_not_count_as_its_words_and_again_as_their_compound(vault_of):
    vault = vault_of(
        {"a.md": "Chart: start to queen_cell, end", "b.md": "A queen cell: each queen cell hangs."}
    )
    assert paths(vault, "queen cell") == ["b.md", "a.md"]


def test_a_snippet_shows_no_underline_and_no_brackets_of_an_embed(vault_of):
    vault = vault_of({"a.md": "Smoker\n---\nLight it.", "b.md": "![[frame.png | centre]]"})
    assert vault.search("smoker").results[0].snippet == "Smoker — Light it."
    assert vault.search("centre").results[0].snippet == "frame.png centre"


def test_a_short_word_is_not_taken_for_another_with_a_different_first_letter(vault_of):
    vault = vault_of({"a.md": "A wounded queen, and a zettelkasten."})
    assert paths(vault, "founded") == [] and paths(vault, "xettelkasten") == ["a.md"]
