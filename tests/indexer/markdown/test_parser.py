import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import UnreadableError
from indexer.markdown import limits
from indexer.markdown.blocks import parsed_leaves
from indexer.markdown.parser import parse_note
from indexer.markdown.simple_blocks import leaves


def parse(text):
    return parse_note("dir/Note.md", text)


def test_a_note_gives_its_facts_with_their_places():
    note = parse(
        '---\ntitle: Bees\nup: "[[Top]]"\n---\n# One #head\n\n🐝 [[A#B|c]] ^Id-1\n\n'
        "- [x] done #a/b\n- [ ] open\n"
        "\nTwo\n---\n"
    )
    assert (note.title, note.body_line, note.property_lines) == ("Bees", 5, {"title": 2, "up": 3})
    assert [(k.raw, k.kind, k.line, k.column) for k in note.links] == [
        ("[[Top]]", "property", 3, 6),
        ("[[A#B|c]]", "link", 7, 3),
    ]
    assert note.links[1][1:4] == ("A", "B", "c")
    assert note.headings == [(1, "One #head", 5), (2, "Two", 12)]
    assert note.tasks == [("x", "done #a/b", 9), (" ", "open", 10)]
    assert (note.tags, note.block_ids) == (["head", "a/b"], {"id-1": 7})
    assert [(s.heading, s.trail, s.line) for s in note.sections()] == [
        ("One #head", (), 5),
        ("Two", ("One #head",), 12),
    ]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("#a, #b. (#c) d#e #1984 #y1984 #蜂蜜 #🐝", ["a", "b", "y1984", "蜂蜜", "🐝"]),
        ("`#a` $#b$ <!-- #c --> \\#d https://x.org/#e [[x #f]] [t](u#g)", []),
        ("```\n#a\n```\n\n$$\n#b\n$$\n\n%%\n#c\n%%\n\n    #d", []),
        ("**#a** %% #b %% #A", ["a", "b"]),
        ("|#a|b|\n|-|-|\n|c|#d|", ["a", "d"]),
        ('text <span style="color: #fff">x</span>', []),
    ],
)
def test_tags(text, tags):
    assert parse(text).tags == tags


@pytest.mark.parametrize(
    ("text", "raws"),
    [
        ("[[__init__ notes]]", ["[[__init__ notes]]"]),
        ("[desk](mailto: x@example.org)", []),
        ("`[[ -d backup ]]`\n\n~~~\n[[ -d backup ]]\n~~~", []),
        ("[![alt](p.png)](a.md)", ["[![alt](p.png)](a.md)", "![alt](p.png)"]),
        ("[t](a(1).md) [bad](a%zz.md) ![kept](a%zz.png)", ["[t](a(1).md)", "![kept](a%zz.png)"]),
        ("\\![[a]]", ["[[a]]"]),
        ("![see [t](a.md)](p.png)", ["![see [t](a.md)](p.png)", "[t](a.md)"]),
        ("[see [t](a.md)](b.md)", ["[t](a.md)"]),
        ("[a [b ![i](p.png)]](c.md)", ["[a [b ![i](p.png)]](c.md)", "![i](p.png)"]),
        ('x <a b="[t](a.md)" -->', ["[t](a.md)"]),
        ('x <a b="[t](a.md)">', []),
        ("[[]] [t]() [[a\nb]] [t][ref] \\[\\[a\\]\\]\n\n[ref]: a.md", []),
        ("[[a [[b]]", ["[[b]]"]),
        ("|a|b|\n|-|-|\n|[[c|d]]|", []),
        ("$5 for [[a]] and $y$", ["[[a]]"]),
        ("a ` b [[a]]", ["[[a]]"]),
        ("%% never closed\n\n[[a]]", ["[[a]]"]),
        ("- a\n\n\t\t\t- far [[a]]", ["[[a]]"]),
        ("[^1]: one\n\n    two [[a]]", ["[[a]]"]),
        ("".join(f"{'  ' * n}- x\n" for n in range(30)) + "\n[[a]]", ["[[a]]"]),
    ],
)
def test_links_are_neither_missed_nor_invented(text, raws):
    assert [link.raw for link in parse(text).links] == raws


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("---\nsummary: Stated here.\n---\nProse.", "Stated here."),
        ("# T\n\n%% hi %%\n\nSee **the** [[a|big hive]] at `noon`. Then more.", "See the big hive at noon."),
        ("**Summary**: A cohort shares quota.\n\nOther text here.", "A cohort shares quota."),
        ("[Edit](https://x.org) | [Copy](https://y.org)\n\n- only a list", "only a list"),
        ("Author: Ann\n\n^id\n\nThe first real sentence. The second.", "The first real sentence."),
        ("Author: **Ann**\n\n- item", "Author: Ann"),
        ("<!-- vault-kit:begin a v1 -->\n\nOurs, and long enough.\n\n<!-- vault-kit:end a -->\nMine", "Mine"),
        ("", ""),
    ],
)
def test_summary(text, summary):
    assert parse(text).summary == summary


@pytest.mark.parametrize(
    ("text", "commented"),
    [
        ("a %% one\n\n[[x]]\n\n- [[y]] %% [[z]]\n\n[[w]]", [True, True, False, False]),
        ("a %% one\n\ntwo %%\n\n[[x]] %% b %%", [False]),
        ("a %% never closed\n\n[[x]]", [False]),
        ("`%%`\n\n[[x]] %% b %%", [False]),
    ],
)
def test_a_comment_that_opens_within_a_line_runs_to_its_end(text, commented):
    assert [link.commented for link in parse(text).links] == commented


BEFORE = ["", "The area is ", "- so ", "1. `$$` and $a$$b$ give "]
INSIDE = ["r^2", "a\n- b", "a\n\nb", "\na\n"]


@pytest.mark.parametrize("mark", ["$$", "%%"])
def test_a_mark_opened_after_text_hides_nothing_past_its_end(mark):
    rng = random.Random(0)
    for _ in range(300):
        text, count = "", rng.randint(2, 4)
        for n in range(count):
            text += (
                f"{rng.choice(BEFORE)}{mark}\n{rng.choice(INSIDE)}\n{mark}\n\n## H{n}\n\n[[L{n}]] #t{n}\n\n"
            )
        note = parse(text)
        assert [(link.path, link.commented) for link in note.links] == [
            (f"L{n}", False) for n in range(count)
        ], text
        assert (len(note.tags), len(note.headings)) == (count, count), text


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("a $$\n[[no]]\n$$ [[A]]\n$$\n[[no]]\n$$", ["A"]),
        ("> a $$\n> [[no]]\n> $$\n> [[A]]\n> $$\n> [[no]]\n> $$", ["A"]),
        ("$$\n[[no]]\n$$ so [[A]] and $$\nb\n$$\n\n[[B]]\n\n$$\n[[no]]\n$$", ["A", "B"]),
        ("%%\n[[no]] %% [[A]]", ["A"]),
        ("It costs $$\n\n[[A]]\n\n$$\n[[no]]\n\n[[no]]\n$$\n\n[[B]]", ["A", "B"]),
        ("```\necho $$\n```\n$$\n\n[[no]]\n$$\n[[A]]", ["A"]),
    ],
)
def test_where_maths_and_comments_end(text, links):
    assert [link.path for link in parse(text).links] == links


def test_a_quote_holds_the_tags_and_ids_of_its_text():
    rng = random.Random(0)
    for _ in range(300):
        lines = rng.choices(["#a", "**#b**", "x #c", "x>#d", "<b>#e", "^f", "x>^g", "x"], k=4)
        mark = rng.choice([">", "> ", ">>", "> >"])
        plain, quoted = parse("\n".join(lines)), parse("\n".join(mark + line for line in lines))
        assert (quoted.tags, quoted.block_ids) == (plain.tags, plain.block_ids), (mark, lines)


SIMPLE_LINES = [
    "", "", "", " ", "text", "a | b", "-|-", "--|--", "| - |", "- a", "- a | b", "- - a", "- # a", "-",
    "* a", "1. a", "  - b", "  more", "    code", "# h", "# a | b", "#", "#tag", "===", "---", "**b** c",
    "** *", "`a`", "```", "> q", "<!--", "-->", "<!-- a -->", "<!-->", "%% a %%", "%%", "$$", "[^1]: n",
    "a $$", "- a %%",
    "[[a]]", "- [ ] t", "<span>", '<span a=">">b', "<a>x", "<div>",
    "-   a", "-     a", "+ a", "2. a", "* * *", "_a", "___", "---\n",
]  # fmt: skip
LIST_LINES = [
    indent + item
    for indent in ("", "", "", " ", "  ", "   ", "    ", "      ", "\t", "\t", " \t", "\t\t", "\t  ")
    for item in ("- a", "- a", "*   a | b", "1. a", "2. a", "10.  a", "01. a", "a", "- | -", "-\ta", "")
]


@pytest.mark.parametrize("lines", [SIMPLE_LINES, LIST_LINES, SIMPLE_LINES + LIST_LINES])
@pytest.mark.parametrize("seed", range(2))
def test_the_shortcut_agrees_with_the_block_parser(seed, lines):
    rng = random.Random(seed)
    for _ in range(3000):
        text = "\n".join(rng.choices(lines, k=rng.randint(1, 6)))
        assert leaves(text) == parsed_leaves(text), text


@settings(max_examples=400)
@given(st.text("[]()!#|\\`$%<>-^ \n\t:*a=\"'{}&", max_size=60), st.sampled_from(["", "---\n", "---\na: "]))
def test_any_text_parses_and_each_link_is_where_it_is_said_to_be(text, start):
    note = parse(start + text)
    lines = note.lines()
    for link in note.links:
        if link.kind != "property":
            assert "\n".join(lines[link.line - 1 :])[link.column - 1 :].startswith(link.raw)
    assert parse((start + text).replace("\n", "\r\n")) == note


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("> # a\nb\n" * 4000, "work limit"),
        (("|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 200 + "\n") * 50, "work limit"),
        (">" * 500 + " deep", "nests deeper"),
        ("\n" * (limits.NOTE_LINES + 1), "lines"),
    ],
    ids=["tangled", "empty cells", "deep", "long"],
)
def test_notes_past_a_limit_are_refused(text, reason):
    with pytest.raises(UnreadableError, match=reason):
        parse(text)


def test_a_canvas_gives_its_cards():
    nodes = [
        {"id": "1", "type": "text", "text": '# Plan\nSee "[[A]]" #tag\n```\n[[Not]]\n```'},
        {"id": "2", "type": "file", "file": "x/C#.md", "subpath": "#Part"},
        {"id": "3", "type": "group", "label": "Things", "background": "bg.png"},
        {"id": "4", "type": "link", "url": "https://example.org"},
    ]
    source = '{"nodes":[\n' + ",\n".join(map(json.dumps, nodes)) + "\n]}"
    note = parse_note("Map.canvas", source)
    assert [(k.path, k.subpath, k.line) for k in note.links] == [
        ("A", "", 2),
        ("x/C#.md", "Part", 3),
        ("bg.png", "", 4),
    ]
    assert source.split("\n")[1][note.links[0].column - 1 :].startswith("[[A]]")
    assert note.tags == ["tag"]
    assert "Plan" in note.lines()[1] and note.lines()[3] == "Things" and "nodes" not in note.text


@pytest.mark.parametrize("source", ["{", "[1]", '{"nodes": 3}', "[" * 100_000], ids=range(4))
def test_a_damaged_canvas_is_refused(source):
    with pytest.raises(UnreadableError):
        parse_note("Map.canvas", source)


def test_we_parse_as_obsidian_did(shared_data):
    dumps = list((shared_data("vaults/tasks-demo") / "tasks-demo.cache").glob("*.json"))
    assert len(dumps) > 80
    for dump in (json.loads(path.read_text(encoding="utf-8")) for path in dumps):
        note, theirs = parse_note(dump["filePath"], dump["fileContents"]), dump["cachedMetadata"]
        links = [link for key in ("links", "embeds", "frontmatterLinks") for link in theirs.get(key, [])]
        assert sorted(link.raw for link in note.links) == sorted(link["original"] for link in links)
        assert [heading.text for heading in note.headings] == [
            h["heading"] for h in theirs.get("headings", [])
        ]
        assert [task.status for task in note.tasks] == [
            i["task"] for i in theirs.get("listItems", []) if "task" in i
        ]
        assert note.properties == (theirs.get("frontmatter") or {})
        assert note.problems or {f"#{tag}" for tag in note.tags} == set(dump["getAllTags"])


def test_a_card_written_with_escapes_has_its_links_at_their_columns():
    source = '{"nodes": [{"type": "text", "text": "[[Caf\\u00e9]] [[Caf\\u00e9]]"}]}'
    links = parse_note("a.canvas", source).links
    assert [(link.path, link.column) for link in links] == [("Café", 38), ("Café", 52)]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("[[ a.md #B#C| d ]]", ("a.md", "B#C", "d", "link")),
        ("![[a.png\\|100x20]]", ("a.png", "", "100x20", "embed")),
        ("[[#^id]]", ("", "^id", "", "link")),
        ("[[a%20b\u00a0e\u0301]]", ("a%20b é", "", "", "link")),
        ("[t](a%20b%23c.md#D%20e)", ("a b%23c.md", "D e", "t", "link")),
        ('[](<a b.md> "title")', ("a b.md", "", "", "link")),
        ("[t](a\\_b&amp;c.md)", ("a_b&c.md", "", "t", "link")),
        ("[t](./a:b.md)", ("./a:b.md", "", "t", "link")),
    ],
)
def test_a_link_is_taken_apart_as_obsidian_does(text, parts):
    assert [link[1:5] for link in parse(text).links] == [parts]


def test_blocks_have_their_kinds_and_lines():
    text = "# h\ntext\nmore\n- item\n> quote\n\n|a|\n|-|\n|b|\n\n```\n```\n$$\n$$\n%%\n%%\n<div>\n\n    code"
    assert [tuple(block) for block in parse(text).blocks] == [
        ("heading", 1, 1, False), ("paragraph", 2, 3, False), ("item", 4, 4, False),
        ("paragraph", 5, 5, True),
        ("header", 7, 7, False), ("row", 9, 9, False), ("code", 11, 12, False), ("math", 13, 14, False),
        ("comment", 15, 16, False), ("html", 17, 17, False), ("code", 19, 19, False),
    ]  # fmt: skip


def test_headings_tasks_and_block_ids_in_their_odd_forms():
    note = parse("## a ##\n# C#\n#\n> # quoted\n\n1. [/] half\n- [x]\n- [ab] no\n- [[x]]^one\n\na^b\n\n^Two")
    assert note.headings == [(2, "a", 1), (1, "C#", 2), (1, "", 3)]
    assert note.tasks == [("/", "half", 6), ("x", "", 7)]
    assert note.block_ids == {"one": 9, "two": 13}


def test_images_within_images_do_not_multiply_the_text():
    text = "![" * 2000 + "](a.png)" * 2000
    assert 0 < sum(len(link.raw) for link in parse(text).links) < len(text)


def test_the_lines_in_cards_count_towards_the_limit():
    with pytest.raises(UnreadableError, match="lines"):
        parse_note(
            "a.canvas", json.dumps({"nodes": [{"type": "text", "text": "\n" * limits.NOTE_LINES + "\n"}]})
        )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "[[a]]" * 4),
        ("a.md", "[t](a)\n\n" * 4),
        ("a.canvas", json.dumps({"nodes": [{"type": "text", "text": "[[a]]"}] * 4})),
    ],
)
def test_links_have_a_limit(monkeypatch, name, text):
    monkeypatch.setattr(limits, "NOTE_LINKS", 4)
    assert len(parse_note(name, text).links) == 4
    monkeypatch.setattr(limits, "NOTE_LINKS", 3)
    with pytest.raises(UnreadableError, match="3 links"):
        parse_note(name, text)
