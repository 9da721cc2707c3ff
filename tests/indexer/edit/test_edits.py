import datetime
import pickle

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.edit.edits import (
    AddToList,
    EditError,
    RemoveFromList,
    RemoveProperty,
    Replace,
    SetBlock,
    SetProperty,
    apply_edits,
)
from indexer.edit.line_ends import as_lines, carry_over, line_break_needed, line_end_of
from indexer.edit.marked_blocks import read_block
from indexer.edit.properties import render_properties
from indexer.files.text import Positions, readable
from indexer.markdown.parser import parse_note
from indexer.markdown.properties import read_properties

BEGIN, END = "<!-- vault-kit:begin index v1 -->", "<!-- vault-kit:end index -->"
CASES = [
    (
        "z: 14:30 # start\nid: 0123\ntags: [a, b]",
        AddToList("tags", "c"),
        "z: 14:30 # start\nid: 0123\ntags: [a, b, c]",
    ),
    ("a: 1 # why\nb: 2", SetProperty("a", 5), "a: 5 # why\nb: 2"),
    ("a: 'x'", SetProperty("a", "it's"), "a: 'it''s'"),
    ('a:   "x"', SetProperty("a", "y"), 'a:   "y"'),
    ("e: 🐝🐝\na: x", SetProperty("a", "[[Hive]]"), 'e: 🐝🐝\na: "[[Hive]]"'),
    ("a: 1\n# end", SetProperty("title", "Bees: a #guide"), 'a: 1\ntitle: "Bees: a #guide"\n# end'),
    ("a:\nb: 1", SetProperty("a", datetime.date(2026, 1, 2)), "a: 2026-01-02\nb: 1"),
    ("a: # why\nb: 1", SetProperty("a", "no"), 'a: "no" # why\nb: 1'),
    ("a: # why\nb: 1", AddToList("a", "x"), "a: # why\n  - x\nb: 1"),
    ("a: 0123 # why", AddToList("a", "x"), "a: # why\n  - 0123\n  - x"),
    ("a:\n- x # one\n\n# about b\nb: 1", AddToList("a", "y"), "a:\n- x # one\n- y\n\n# about b\nb: 1"),
    ("a:\n    - 'x'", AddToList("a", "y"), "a:\n    - 'x'\n    - 'y'"),
    ("a: []", AddToList("a", "x, y"), 'a: ["x, y"]'),
    ("a: [x,y]", AddToList("a", "z"), "a: [x,y,z]"),
    ("a: [\n  x,\n  y\n]", AddToList("a", "z"), "a: [\n  x,\n  y,\n  z\n]"),
    ("Tags: [x]", AddToList("tags", "x"), "Tags: [x]"),
    ("a: [x, y, z]", RemoveFromList("a", "y"), "a: [x, z]"),
    ("a: [x]", RemoveFromList("a", "x"), "a: []"),
    ("a:\n  - x\nb: 1", RemoveFromList("a", "x"), "a: []\nb: 1"),
    ("a:\n  - x\n  - y # two\n  - z", SetProperty("a", ["y", "w"]), "a:\n  - y # two\n  - w"),
    ("a: |\n  x\n\n  y\n\nb: 1", SetProperty("a", "z"), "a: z\n\nb: 1"),
    ("a: |\n  x", SetProperty("b", True), "a: |\n  x\nb: true"),
    ("a: x", SetProperty("a", ["x"]), "a:\n  - x"),
    ("a: 1", SetProperty("a", [True]), "a:\n  - true"),
    ("aliases: []", SetProperty("aliases", [1]), "aliases: [1]"),
    ("a: 1", SetProperty("a", 1e-7), "a: 1.0e-07"),
    ("a: | # why\n  x", SetProperty("a", "y"), "a: y # why"),
    ("a:\n  - |+\n    x\n", SetProperty("b", 1), "a:\n  - |+\n    x\n\nb: 1"),
    ("a:\n  -\n    x\n  # kept\n  - y\n  - z", SetProperty("a", ["z"]), "a:\n  # kept\n  - z"),
    ("a: [v, w, x, y, z]", SetProperty("a", ["x"]), "a: [x]"),
    ("a: [1, true]", RemoveFromList("a", 1), "a: [true]"),
    ("'a': x\u2028y\nb: 1", SetProperty("b", 2), "'a': x\u2028y\nb: 2"),
    ('{"e": "\\ud83d\\udc1d", "a": 1}', SetProperty("a", [2]), '{"e": "\\ud83d\\udc1d", "a": [2]}'),
    ("related:", AddToList("related", [["x"]]), "related:\n  - [ [x] ]"),
    ("a: 1", SetProperty("a", True), "a: true"),
    ("a: 1\nb:\n  - x\n# c\nc: 2", RemoveProperty("b"), "a: 1\n# c\nc: 2"),
    ("  a: 1", SetProperty("b", ["x"]), "  a: 1\n  b:\n    - x"),
    ('{"a": 1}', SetProperty("b", "x"), '{"a": 1, "b": "x"}'),
    ('{"a": 1, "b": 2}', RemoveProperty("a"), '{"b": 2}'),
    ("created: {{date}}", SetProperty("b", 1), "created: {{date}}\nb: 1"),
    ("created: {{date}}", SetProperty("created", "2026-01-02"), "created: 2026-01-02"),
    ("related: [[x]]", AddToList("related", "[[y]]"), 'related:\n  - "[[x]]"\n  - "[[y]]"'),
    ("related: [[x]]", SetProperty("related", ["[[x]]"]), 'related:\n  - "[[x]]"'),
    (
        "# only a comment",
        SetProperty("a", [{"k": 1, "m": [2]}]),
        "# only a comment\na:\n  - k: 1\n    m:\n      - 2",
    ),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("before", "edit", "after"), CASES)
def test_a_property_edit_changes_only_its_value(before, edit, after, line_end):
    before, after = (f"---\n{source}\n---\nBody".replace("\n", line_end) for source in (before, after))
    assert apply_edits(before, [pickle.loads(pickle.dumps(edit))]) == after
    assert apply_edits(after, [edit]) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "---\na: 1\n---\n"),
        ("x\r\ny", "---\r\na: 1\r\n---\r\nx\r\ny"),
        ("---\n---", "---\na: 1\n---"),
        ("---\nJust prose\n---\n", "---\na: 1\n---\n---\nJust prose\n---\n"),
        ("---\r\nb: \udce9\n---\nx\r", "---\r\nb: \udce9\na: 1\r\n---\nx\r"),
    ],
)
def test_a_first_property(before, after):
    assert apply_edits(before, [SetProperty("a", 1)]) == after


@pytest.mark.parametrize("source", ["title: Bees: a guide", "a: 1\na: 2", "a: &x 1\nb: *x"])
def test_yaml_that_cannot_be_edited_safely_is_refused(source):
    with pytest.raises(EditError):
        apply_edits(f"---\n{source}\n---\n", [SetProperty("a", 3)])


TEXT = st.text("ab1:#-[]{},'\"\\ \t\n|>&*!%@.é🐝\x85\u2028", max_size=6) | st.sampled_from(
    ["no", "null", "14:30", "1e3", "0123", "---", "[[a|b]]", "0o7", "-1"]
)
SCALAR = TEXT | st.integers(-99, 99) | st.booleans() | st.none()
VALUE = (
    SCALAR | st.lists(SCALAR, max_size=4) | st.lists(st.dictionaries(TEXT, SCALAR, max_size=2), max_size=2)
)
WRITTEN = [
    "x",
    "'x' # c",
    "[x, 'y']",
    "\n- x\n- y # c",
    "\n  -\n  - 1",
    ">-\n  x\n  y",
    "",
    "\n  k: v",
    "x\n  y",
]


@settings(max_examples=400)
@given(st.sampled_from(WRITTEN), VALUE, st.sampled_from(["\n", "\r\n", "\r"]))
def test_any_value_reads_back_and_its_neighbours_keep_their_bytes(written, value, line_end):
    head, tail = (
        part.replace("\n", line_end) for part in ("---\n🐝: 0123 # a\nkey:", "\n# b\nz: no\n---\nBody")
    )
    result = apply_edits(f"{head} {written.replace(chr(10), line_end)}{tail}", [SetProperty("key", value)])
    assert result.startswith(head) and result.endswith(tail)
    assert read_properties(readable(result)).values["key"] == value


@given(st.dictionaries(TEXT, VALUE, min_size=1, max_size=3))
def test_new_properties_mean_the_same_in_both_versions_of_yaml(values):
    block = render_properties(values)
    assert read_properties(block).values == values == yaml.safe_load(block[4:-4])


@given(st.lists(st.sampled_from(["a", "🐝", "\n", "\r\n", "\udce9", " "]), max_size=12), st.data())
def test_a_replacement_changes_only_its_span(units, data):
    start, end = sorted(data.draw(st.integers(0, len(units))) for _ in range(2))
    head, old, tail = "".join(units[:start]), "".join(units[start:end]), "".join(units[end:])
    edit = Replace(*Positions(head + old + tail).at(len(head)), readable(old), "NEW")
    assert apply_edits(head + old + tail, [edit]) == head + "NEW" + tail


@given(*[st.lists(st.sampled_from(["a", "b", "\n", "\r\n", "\udce9"]), max_size=12).map("".join)] * 2)
def test_carrying_over_gives_the_wanted_text(text, wanted):
    assert readable(carry_over(text, readable(wanted))) == readable(wanted)
    assert carry_over(text, readable(text)) == text


def test_replacements_refer_to_the_text_before_them():
    edits = [
        SetProperty("a", 1),
        Replace(1, 9, "[[b]]", "[[B]]"),
        *[Replace(1, 3, "[[a]]", "[[Apiary]]")] * 2,
    ]
    assert apply_edits("🐝 [[a]] [[b]]", edits) == "---\na: 1\n---\n🐝 [[Apiary]] [[B]]"


@pytest.mark.parametrize(
    "edits",
    [
        [Replace(1, 1, "x", "y")],
        [Replace(9, 1, "", "y")],
        [Replace(1, 5, "def", "y")],
        [Replace(1, 1, "ab", ""), Replace(1, 2, "bc", "")],
    ],
)
def test_a_stale_or_overlapping_replacement_is_refused(edits):
    with pytest.raises(EditError, match="line"):
        apply_edits("abc\ndef", edits)


def test_added_lines_are_whole_and_take_the_files_line_ends():
    assert line_break_needed("a\r\nb") + as_lines("c\nd", "\r\n") == "\r\nc\r\nd\r\n"


@pytest.mark.parametrize(
    ("text", "closer"),
    [
        ("Mine\n````py\n```\ncode", "\n````\n"),
        ("~~~\r\ncode\r\n", "~~~\r\n"),
        ("```\ncode\n```\n", ""),
        ("- item\n  ```\n  ends with its list\n", ""),
        ("---\na: |\n  ```\n---\n", ""),
    ],
)
def test_a_block_never_lands_in_a_fence_that_was_left_open(text, closer):
    result = apply_edits(text, [SetBlock("index", "[[Hive]]")])
    assert result.startswith(text + closer + line_end_of(text) + BEGIN)
    assert [(link.path, link.generated) for link in parse_note("a.md", result).links] == [("Hive", True)]
    assert apply_edits(result, [SetBlock("index", "[[Hive]]")]) == result


@pytest.mark.parametrize("opener", ["<!-- draft", "<pre>"])
def test_a_block_is_refused_after_html_that_was_left_open(opener):
    with pytest.raises(EditError, match="line 2 is never closed"):
        apply_edits(f"Mine\n{opener}\n\ntext\n", [SetBlock("index", "x")])


def test_a_block_is_added_once_and_then_refilled():
    example = f"```\n{BEGIN}\n```\nMine"
    text = apply_edits(example, [SetBlock("index", "one")]) + "After"
    assert text == f"{example}\n\n{BEGIN}\none\n{END}\nAfter"
    assert apply_edits(text, [SetBlock("index", "two")]) == text.replace("one", "two")
    assert (
        read_block(apply_edits(text, [SetBlock("index", f"```\n{END}")]), "index") == f"```\n&lt;{END[1:]}\n"
    )


def test_a_long_list_loses_many_items_at_once():
    def note(numbers):
        return "---\na:\n" + "".join(f"  - '{n}' # {n}\n" for n in numbers) + "---\n"

    odd = range(1, 3000, 2)
    assert apply_edits(note(range(3000)), [SetProperty("a", list(map(str, odd)))]) == note(odd)


def test_a_block_of_a_newer_version_is_not_refilled():
    with pytest.raises(EditError, match="newer vault-kit"):
        apply_edits(f"{BEGIN.replace('v1', 'v2')}\n{END}\n", [SetBlock("index", "x")])


def test_a_block_without_its_end_is_refused():
    with pytest.raises(EditError, match="line 1"):
        apply_edits(f"{BEGIN}\nMine\n", [SetBlock("index", "x")])


@pytest.mark.parametrize("before", ["", "a:", "a: x # why", "a: [x]", "a:\n- 'x'", "a: [\n  x\n]"])
def test_additions_to_a_list_made_together_equal_those_made_one_by_one(before):
    edits = [
        AddToList("a", "y"),
        AddToList("a", "x"),
        AddToList("a", "y"),
        AddToList("b", 1),
        AddToList("a", "z"),
    ]
    text = one_by_one = f"---\n{before}\n---\nBody"
    for edit in edits:
        one_by_one = apply_edits(one_by_one, [edit])
    assert apply_edits(text, edits) == one_by_one
