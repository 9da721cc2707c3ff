import random
from itertools import pairwise

import pytest

from indexer.markdown.fields import list_items
from indexer.markdown.parser import parse_note


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Due Date**:: soon", [("Due Date", "soon", 1, "note")]),
        ("I [ate:: [[Pie]]] and (paid:: 3).", [("ate", "[[Pie]]", 1, "note"), ("paid", "3", 1, "note")]),
        ("> - mood:: 3", [("mood", "3", 1, "item")]),
        ("- [ ] whole:: no\n- [ ] go [by:: bus] 📅 2024-01-05", [("by", "bus", 2, "task")]),
        ("```\nstd::sort\n```", [("std", "sort", 2, "code")]),
        ("Call `std::sort` here", []),
    ],
)
def test_fields(text, expected):
    assert list(parse_note("a.md", text).fields) == expected


def test_items_know_their_parents_and_lines():
    text = "- a\n  more\n\t- [x] b\n-\n\ntext\n\n1. c\n\n```\n- code\n```\n* * *\n"
    found = [(i.line, i.text, i.status, i.parent, i.list_line) for i in list_items(parse_note("a.md", text))]
    assert found == [
        (1, "a\nmore", "", None, 1),
        (3, "b", "x", 1, 1),
        (4, "", "", None, 1),
        (8, "c", "", None, 8),
    ]


def test_any_text_gives_items_in_order_under_earlier_ones():
    pieces = ["- ", "\t", "  ", "> ", "\n", "\n", "1. ", "[ ] ", "a", "::", "[", "]", "(", ")", "```", "# "]
    chance = random.Random(1)
    for _ in range(500):
        note = parse_note("a.md", "".join(chance.choices(pieces, k=30)))
        items = list_items(note)
        assert all(a.end < b.line for a, b in pairwise(items))
        assert all(i.parent is None or i.list_line <= i.parent < i.line for i in items)


@pytest.mark.parametrize(("indent", "valid"), [("  ", True), (" \t", True), ("\t", False), ("", False)])
def test_lines_between_brackets_need_a_space(indent, valid):
    note = parse_note("a.md", f"---\nlist: [\n{indent}a,\n# why\n\n{indent}b\n]\n---\n")
    assert note.properties == ({"list": ["a", "b"]} if valid else {})
    assert [(problem.kind, problem.line) for problem in note.problems] == [("invalid-frontmatter", 3)] * (
        not valid
    )
