import random
from datetime import datetime

import pytest

from graph.queries.dataview import engine
from graph.queries.dataview.functions import FUNCTIONS
from graph.queries.errors import QueryFailure
from graph.queries.results import json_of, text_of
from tests.support import write_files
from vault_kit import Vault

FILES = {
    "Books/Dune.md": "---\nrating: 5\nRead On: 2024-03-01\ntags: [book/sf]\n---\n"
    "by:: [[Herbert]]\ntook:: 3 days\n",
    "Books/Emma.md": "#book\n\n- rating:: 3\n\n**Shelves**:: 1, 2\n\n[[Dune]] [[Nowhere]]\n",
    "Herbert.md": "born:: 1920-10-08\n",
    "2024-05-06.md": "mood:: good\n# Plan\n- [x] shop\n"
    "\t- [ ] milk 📅 2024-05-07\n\t- oats\n- [>] call [who:: Al]\n",
    "loans.csv": "Book Title,days\nDune,12\nEmma,\n",
}


def source_of(root, now=datetime(2024, 5, 8, 12)):
    vault = Vault(root)
    vault.snapshot.refresh()
    source = vault.snapshot.row_source()
    source.now = now
    return source


@pytest.fixture
def source(tmp_path):
    write_files(tmp_path / "vault", FILES)
    return source_of(tmp_path / "vault").asked_from("Books/Dune.md")


QUERIES = {
    'TABLE rating, read-on FROM "Books" SORT rating': ["Emma|3|", "Dune|5|2024-03-01"],
    "LIST FROM #book AND -#book/sf": ["Emma"],
    "LIST FROM [[]] OR [[Nowhere]]": ["Emma"],
    "LIST born.year FROM outgoing([[Dune]])": ["Herbert|1920"],
    'LIST WITHOUT ID by.born + took FROM "Books/Dune"': ["1920-10-11"],
    "LIST shelves WHERE shelves FLATTEN shelves": ["Emma|1", "Emma|2"],
    "TABLE length(rows) GROUP BY file.folder": ["|2", "Books|2"],
    'LIST FROM "Books" LIMIT 1 SORT rating': ["Dune"],
    "LIST WHERE rating < this.rating AND rating // null is less than any number": ["Emma"],
    "LIST rating + 1": ["Dune|6", "Emma|4"],
    "TASK WHERE due AND due < date(today)": ["milk 📅 2024-05-07"],
    'TASK WHERE mood = "good" AND checked AND !fullyCompleted AND meta(section).subpath = "Plan"': [
        "shop",
        "call [who:: Al]",
    ],
    "LIST WHERE who": [],
    "CALENDAR file.day": ["2024-05-06|2024-05-06"],
    'TABLE WITHOUT ID book-title, days FROM csv("loans.csv")': ["Dune|12", "Emma|"],
}


def test_queries(source):
    for query, expected in QUERIES.items():
        assert ["|".join(map(text_of, row)) for row in engine.run(query, source).rows] == expected, query


def test_a_task_shows_the_items_under_it_once(source):
    rows = engine.run("TASK", source).rows
    assert [(task.line, [child.text for child in task.children]) for (task,) in rows] == [
        (3, ["oats"]),
        (4, []),
        (6, []),
    ]


def test_a_hidden_note_is_no_row_and_has_no_fields(tmp_path):
    write_files(tmp_path / "vault", FILES)
    source = source_of(tmp_path / "vault")
    source = type(source)(
        source.root, source._file_of, source._graph, source.derived, source.now, hidden={"Herbert.md"}
    )
    assert json_of(engine.run("LIST WITHOUT ID by.born WHERE by OR born", source).rows) == [[None]]
    assert engine.run('LIST FROM "Herbert" OR outgoing([[Dune]])', source).rows == []


FAILURES = [
    ("SELECT x", "syntax", "SELECT"),
    ("TABLE a b", "syntax", "b"),
    ("LIST WHERE a == 1", "syntax", "= 1"),
    ("LIST WHERE a FROM #b", "syntax", "FROM"),
    ('LIST FROM "Books', "syntax", '"Books'),
    ("LIST 1 + nosuch(2)", "failed", "nosuch"),
    ("CALENDAR rating", "failed", "rating"),
    ('LIST FROM csv("https://example.com/a.csv")', "unsupported", "csv"),
    ("LIST " + "(" * 200 + "1" + ")" * 200, "limit", "("),
    ("LIST " + "!" * 5000 + "1", "limit", "!"),
    ('LIST "a" * 99999999999', "limit", '"a"'),
    ("LIST ((f) => (f)(f))((f) => (f)(f))", "limit", ""),
    ('LIST FLATTEN split("a" * 1000, "") AS a FLATTEN split("a" * 600000, "")', "limit", "split"),
]


def test_a_failure_has_its_kind_and_place(source):
    for query, kind, place in FAILURES:
        with pytest.raises(QueryFailure) as caught:
            engine.run(query, source.asked_from(""))
        assert (caught.value.kind, query[caught.value.offset :].startswith(place)) == (kind, True), query[:50]


def test_names_have_their_spans():
    query = """TABLE Due, x, row["a b"], map(L, (v) => v.y), [[Note#Part|label]].size, file.name
        FROM "Books/" AND -#old OR outgoing([[Hub]])
        FLATTEN parts AS x FLATTEN file.lists AS L WHERE this.z"""
    spans = engine.names(query)
    assert all(query[span.start : span.end] == span.name for span in spans)
    assert [f"{'-' * span.excluded}{span.kind} {span.name}" for span in spans] == [
        *("property Due", "property a b", "note Note", "property size", "folder Books", "-tag old"),
        *("note Hub", "property parts", "property z"),
    ]


VALUES = [
    *("null", "true", "0", "-2.5", "3", "(1/0)", "(0/0)", '""', '"a😀"', '"yyyy"', '"("', "[]", "[1, null]"),
    *('["b", [2] ]', "{a: 1}", "date(9999-12-31)", "date(0001-01)", "date(2024-03-15T08:00:00Z)"),
    *("dur(1.5 months)", "[[Dune]]", "this", "this.file", "((x) => x)", 'elink("a")'),
]


def test_any_call_gives_a_value_or_a_placed_failure(source):
    chance = random.Random(20)
    calls = [
        f"{name}({', '.join(chance.choices(VALUES, k=n))})" for name in FUNCTIONS for n in (1, 2, 2, 3) * 8
    ]
    sums = [f" {chance.choice('+-*/%<=')} ".join(chance.choices(VALUES, k=2)) for _ in range(1000)]
    pieces = [*VALUES, *'()[]{},.:!-"#', " ", " AS ", " FROM ", " SORT ", " GROUP BY ", "=>", "a"]
    noise = ["".join(chance.choices(pieces, k=5)) for _ in range(1000)]
    for text in calls + sums + noise:
        query = f'TABLE {text} FROM "Herbert"'
        try:
            json_of(engine.run(query, source.asked_from("Books/Dune.md")).rows)
        except QueryFailure as failure:
            assert 0 <= failure.offset <= len(query), text


def test_a_date_survives_its_format_and_its_distance(source):
    chance = random.Random(3)
    for _ in range(100):
        a, b = (
            f"date({chance.randint(1990, 2040)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}T12:30)"
            for _ in "ab"
        )
        form = chance.choice(['"d MMMM yyyy h:mm a"', '"kkkk-WW-c HH:mm"', '"yyyy ooo T"', '"ff"', '"x"'])
        assert engine.evaluate(f"date(dateformat({a}, {form}), {form}) = {a}", source).value is True
        assert engine.evaluate(f"({a} - {b}).days + ({b} - {a}).days", source).value == 0
