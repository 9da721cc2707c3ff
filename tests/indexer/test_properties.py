import pytest

from indexer.errors import UnreadableError
from indexer.parse import parse_note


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
        ("[a, {b: 1}]", ["a", {"b": 1}]),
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
