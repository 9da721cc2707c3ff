import random

import pytest

from benchmarks.stress.fuzz_properties import PIECES
from indexer.errors import UnreadableError
from indexer.markdown.parser import parse_note
from indexer.markdown.yaml_reader import _flat_document, _ValueBuilder


def parse(yaml, body="[[Body]]"):
    return parse_note("Note.md", f"---\n{yaml}\n---\n{body}")


def kinds(note):
    return [(problem.kind, problem.line) for problem in note.problems]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("no", "no"), ("14:30", "14:30"), ("2025-02-30", "2025-02-30"), ("2025-02-03", "2025-02-03"),
        ("{{date}}", "{{date}}"), ("<% tp.date.now() %>", "<% tp.date.now() %>"), ("0123", 123), ("1.5", 1.5),
        ("true", True), ("", None), ("'7'", "7"), ("!!int x", "x"), (".nan", ".nan"), ("9" * 30, "9" * 30),
        ("[a, {b: 1}]", ["a", {"b": 1}]), ("yes", "yes"), ("off", "off"), ("TRUE", True), ("~", None),
        ("0o17", 15), ("0x1F", 31), ("-1e3", -1000.0), ("1_000", "1_000"), ("1,5", "1,5"), ("!!str 7", "7"),
        ("!!timestamp x", "x"), ("!!bool x", "x"), ("!!float ''", ""), ("!!python/name:os.system x", "x"),
        ("|\n  a\n  b", "a\nb\n"), (">-\n  a\n  b", "a b"), ("a # b", "a"), ("a#b", "a#b"), ("\ta", "a"),
        ("a\u2028b\x85c", "a\u2028b\x85c"),
        ('"\\ud83d\\udc1d"', "🐝"), ("'\\ud83d\\udc1d'", "\\ud83d\\udc1d"),
    ],
)  # fmt: skip
def test_values_follow_yaml_1_2(written, value):
    note = parse(f"key: {written}")
    assert (note.properties, note.problems) == ({"key": value}, [])


def test_odd_titles_aliases_and_keys():
    assert parse("title: 2024").title == "2024"
    assert parse("title: 1.10").title == "1.10"
    assert parse("title: {{title}}").title == "Note"
    assert parse("aliases: no").aliases == ["no"]
    assert parse("Aliases: Finch, A.").aliases == ["Finch, A."]
    assert parse("content: x\nhandler: y\n1: z").properties == {"content": "x", "handler": "y", "1": "z"}
    assert parse('{"tags": ["a"]}').tags == ["a"]


@pytest.mark.parametrize(
    ("yaml", "field", "meant"),
    [
        ("tags: a, b", "tags", ["a", "b"]),
        ("tags: a b", "tags", ["a", "b"]),
        ("tags: #a #b", "tags", ["a", "b"]),
        ("tags:\n  - #a\n  - b", "tags", ["b", "a"]),
        ("tags:\n  - two words\n  - b", "tags", ["b"]),
        ("tag: a", "tags", ["a"]),
        ("alias: One, Two", "aliases", ["One", "Two"]),
        ("aliases: [1984, b]", "aliases", ["1984", "b"]),
        ("related: [[x]]", "properties", {"related": ["[[x]]"]}),
        ("sources:\n  - [[a, b]]\n  - c.md", "properties", {"sources": ["[[a, b]]", "c.md"]}),
    ],
)
def test_legacy_forms_are_read_as_meant_and_reported(yaml, field, meant):
    note = parse(yaml)
    assert getattr(note, field) == meant
    assert kinds(note) == [("legacy-property", 2)]


@pytest.mark.parametrize(
    "yaml", ["tags: [a, b]", "tags: a", "tags:\n- ", "tags: ['#a'] # why", "up: [[x]]", "alias:"]
)
def test_current_forms_are_not_reported(yaml):
    assert parse(yaml).problems == []


def test_an_unquoted_link_counts_only_under_the_page_keys():
    note = parse("up: [[A]]\nsuperseded_by: [[B]]", body="")
    assert [(link.raw, link.line, link.column) for link in note.links] == [("[[B]]", 3, 16)]


@pytest.mark.parametrize(
    ("yaml", "line"),
    [
        ("a: 1\ntitle: Bees: a guide", 3),
        ("a: 1\na: 2", 3),
        ("é: 1\naliases:\n- @me", 4),
        ("a: 1\nb: 'open\nc: 2", 3),
        ("a: *none", 2),
        ("a: 1\nb: \x07", 3),
    ],
)
def test_invalid_yaml_costs_only_the_properties(yaml, line):
    note = parse(f"{yaml}\ntags: [t]")
    assert (note.properties, note.tags, kinds(note)) == ({}, [], [("invalid-frontmatter", line)])
    assert [link.raw for link in note.links] == ["[[Body]]"]


@pytest.mark.parametrize(
    "text",
    [
        "---\nProse with [[A]].\n---\nmore",
        "---\n\n[[A]] and no closing rule",
        "---\n- [[A]] item: x: y\n---\n",
    ],
)
def test_a_leading_rule_is_only_a_rule(text):
    note = parse_note("Note.md", text)
    assert (note.body(), note.problems, [link.raw for link in note.links]) == (text, [], ["[[A]]"])


def test_the_closing_fence_may_be_the_last_line():
    note = parse_note("Note.md", "---\na: 1\n---")
    assert (note.properties, note.body()) == ({"a": 1}, "")


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "\n".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 10)
)


@pytest.mark.parametrize("yaml", [BOMB, "a: " + "[" * 900 + "]" * 900, "a: " + "x" * 2_000_000], ids=range(3))
def test_yaml_past_a_limit_is_refused(yaml):
    with pytest.raises(UnreadableError, match="limit"):
        parse(yaml)


def test_ordinary_anchors_work():
    assert parse("a: &x [1]\nb: *x").properties == {"a": [1], "b": [1]}


def nested(levels):
    return "a: " + "[" * (levels - 1) + "x" + "]" * (levels - 1)


def test_the_depth_limit_is_exact_and_counts_what_an_alias_brings():
    assert parse(nested(64)).properties
    for yaml in (nested(65), nested(5000), nested(64).replace(": ", ": &deep ") + "\nb: [*deep]"):
        with pytest.raises(UnreadableError, match="64 levels"):
            parse(yaml)


@pytest.mark.parametrize(
    ("yaml", "links"),
    [
        ('up: "[[A#B|c]]"', [("A", "up", 2, 6)]),
        ("🐝: '[t](a%20b.md)'", [("a b.md", "🐝", 2, 5)]),
        ('a:\n  b:\n    - "[[A]]"\n    - "[[B]]"', [("A", "a", 4, 8), ("B", "a", 5, 8)]),
        ('a: "[![i](b.png)](c.md)"', [("c.md", "a", 2, 5)]),
        ('a: "see [[A]]"\nb: "[[A]] [[B]]"\nc: "[t](https://x.org)"\n"[[K]]": 1', []),
    ],
)
def test_a_link_in_a_property_is_a_whole_value(yaml, links):
    assert [(k.path, k.key, k.line, k.column) for k in parse(yaml, body="").links] == links


@pytest.mark.parametrize(
    ("yaml", "advice"),
    [
        ("title: Bees: a guide", "holds ': ' in quotes"),
        ("by: @ann", "starts with @"),
        ("a: 1\njust words\nb: 2", "`name: value`"),
        ("a: 'open", "a quote is not closed"),
        ("up: [[a]], [[b]]", "as a list"),
        ("up: [[a]] and more", "starts with a link in quotes"),
        ("a: 1\na: 2", "'a' appears twice"),
    ],
)
def test_a_slip_is_explained(yaml, advice):
    (problem,) = parse(yaml).problems
    assert advice in problem.message


@pytest.mark.parametrize("text", ["---\n---\nBody", "---\n# a comment\n---\nBody", "---  \n\n--- \nBody"])
def test_empty_properties_are_no_part_of_the_body(text):
    note = parse_note("Note.md", text)
    assert (note.properties, note.problems, note.body()) == ({}, [], "Body")


def test_tags_count_once_whatever_their_case_and_place():
    assert parse("Tags: [Bee, '#hive/box', 2024, null, '{{tag}}']", "#bee #wax").tags == [
        "Bee",
        "hive/box",
        "wax",
    ]


def test_the_shortcut_for_flat_properties_agrees_with_the_yaml_parser():
    rng, taken = random.Random(0), 0
    starts = ["a:", "b: ", "c d:  ", "é-1: ", "7: ", "e : ", " f: ", "-", "- ", "- ", "  - ", "  -  ", ""]
    for _ in range(20_000):
        values = (
            rng.choices([*PIECES, *'xx""'], k=rng.choice([0, 0, 1, 2, 4])) for _ in range(rng.randint(1, 3))
        )
        source = "".join(f"{rng.choice(starts)}{''.join(value)}\n" for value in values)
        if flat := _flat_document(source):
            taken += 1
            assert repr(flat) == repr(_ValueBuilder(source).document()), source
    assert taken > 1000
