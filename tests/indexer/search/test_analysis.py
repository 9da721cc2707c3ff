import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.language.folding import fold
from indexer.search.analysis import analyzer, chunks

english = analyzer("english")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café", "cafe"),
        (unicodedata.normalize("NFD", "crème brûlée"), "creme brulee"),
        ("swarming", "swarms"),
        ("bought", "buying"),
        ("organise", "organization"),
        ("customised", "customize"),
        ("analysing", "analyze"),
        ("colours", "color"),
        ("precise", "precision"),
        ("children", "child"),
        ("Straße", "STRASSE"),
        ("Ann’s", "ann"),
        ("don’t", "dont"),
        ("ＡＢＣ", "abc"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("ёлка", "елки"),
        ("достопримечательностями", "достопримечательности"),
        ("الكِتَاب", "كتاب"),
        ("İstanbul", "istanbul"),
        ("co\u00adoperate", "cooperate"),
        ("Obsidian™", "obsidian"),
        ("__init__", "init"),
        (unicodedata.normalize("NFD", "도서관"), "도서관"),
    ],
)
def test_spellings_of_one_word_give_the_same_terms(one, other):
    assert english.terms(one) == english.terms(other) != []


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("hive_log", ["hive", "log", "hivelog"]),
        ("readHTMLFile", ["read", "html", "file", "readhtmlfil"]),
        ("PDFs", ["pdfs"]),
        ("C++ C# a+b #tag", ["c", "c++", "c", "c#", "a", "b", "tag"]),
        ("图书馆abc", ["图", "书", "馆", "图书", "书馆", "abc"]),
        ("हिन्दी", ["हिन्दी"]),
        ("bees🐝—wax", ["bee", "🐝", "wax"]),
    ],
)
def test_terms(text, terms):
    assert english.terms(text) == terms


def test_a_setting_picks_the_stemmer():
    assert analyzer("german").terms("Häuser") == analyzer("german").terms("Haus")
    assert analyzer("none").terms("running went") == ["running", "went"]


@given(st.text(st.sampled_from("aAbBsn't_+#1é\u0301’图书ที่й 🐝.-\n")) | st.text())
def test_a_query_gives_the_terms_that_were_indexed(text):
    assert [term for word in english.words(text) for term in word.terms()] == english.terms(text)
    assert fold(text).count("\n") == text.count("\n")
    assert all(spelling == fold(spelling) for spelling in english.spellings(chunks(text)).split())


def test_the_shortcuts_to_a_chunks_terms_agree_with_its_words():
    rng = random.Random(0)
    pieces = ["a", "s", "C", "PDF", "Running", "went", "7", "_", "_", "#", "+", "'", "é", "x" * 70]
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 5)))
        assert english.terms(text) == [term for word in english.words(text) for term in word.terms()], text
