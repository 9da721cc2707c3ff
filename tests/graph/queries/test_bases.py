import json
import random

import pytest
import yaml

from graph.queries.bases import engine
from graph.queries.bases.functions import GLOBALS, METHOD_NAMES
from graph.queries.errors import QueryFailure
from graph.queries.results import text_of

VAULT = {
    "Hives/Hive 2.md": '---\nFrames: 10\nsite: "[[Orchard]]"\nseen: 2026-03-01\ncode: 2026-01-01\nok: true\n'
    "---\n#bee/hive",
    "Hives/Hive 10.md": '---\nframes: 4\nsite: ["[[Orchard|the orchard]]"]\nseen: 2026-03-09T08:30\n---\n',
    "Hives/nuc.md": '---\nsite: "[[Roof]]"\nweight: "12.5"\nkeepers: Ann\n---\n![[hive.png]]',
    "Orchard.md": "---\ntags: place\n---\n[[nuc]]",
    "hive.png": b"",
    ".obsidian/types.json": json.dumps(
        {"types": {"code": "text", "weight": "number", "keepers": "multitext"}}
    ),
}
ATOMS = """0 (-1.5) 1e308 (0/0) (1/0) "" "1d" "2026-01-01" "é" null true [] [1,"a",[null]] /a/g
file this note tags now() date("0001-01-01") date("9999-12-31") duration("1M")
link("nuc") link("x") icon("a")"""
HIVES = 'filters: file.inFolder("Hives")\n'


@pytest.fixture
def source(source_of):
    return source_of(VAULT, "Orchard.md")


def table(text, source, view=""):
    return [[text_of(cell) for cell in row] for row in engine.run(text, source, view).rows]


def test_expressions(source):
    source = source.asked_from("Hives/Hive 2.md")
    for expression, expected in {
        "1 + 2 * 3 - 8 / 4 % 3": "5",
        "true || false && false": "true",
        "1 / 0": "Infinity",
        "-7 % 3": "-1",
        "0.00001 + 0": "0.00001",
        "(-2.5).round() + (2.3333).round(2)": "0.33000000000000007",
        "(2.5).toFixed(0) + (1.005).toFixed(2)": "31.00",
        'frames + " frames" + missing': "10 frames",
        "missing + 1": "null",
        "missing < 1 || missing >= 1 || missing.contains(1)": "false",
        "missing.isEmpty() && list(missing).isEmpty()": "true",
        'seen.isType("date") && code.isType("string")': "true",
        'seen < "2026-03-02" && seen == date("2026-03-01")': "true",
        'date("2024-01-31") + "1M"': "2024-02-29",
        'date("2024-12-01") + "1M" + "4h" + "3m"': "2025-01-01T04:03:00",
        'today() + duration("1 day") * 2': "2026-03-13",
        '(date("2026-01-15") - date("2026-01-01")).weeks': "2",
        'duration("2w")': "14 days",
        'duration("1M").days + duration("18M").years': "31.5",
        "seen.relative()": "10 days ago",
        'seen.format("dddd [the] Do")': "Sunday the 1st",
        r'"John Smith".replace(/(\w+) (\w+)/, "$2, $1")': "Smith, John",
        '"a:b:c".replace(":", "") + "a/b".split(/[/]/)[1]': "abcb",
        '"Hello".contains("hELL")': "true",
        '["a10", "B", "a2"].sort()': "a2, a10, B",
        "[[1, 2], [3]].map(value.reduce(acc + value * index, 0))": "2, 0",
        '[1, "a", 3].filter(value.isType("number")).mean()': "2",
        "file.properties.keys().slice(0, 2)": "Frames, site",
        'site.asFile().tags.contains("place") && site.linksTo("nuc")': "true",
        'file("nuc").properties.weight + file("nuc").properties.keepers.length': "13.5",
        'file.hasTag("x", "#BEE") && !file.hasTag("be")': "true",
        "this.frames == note['frames'] && this == file": "true",
    }.items():
        assert engine.evaluate(expression, source).text == expected, expression


def test_filters(source):
    for filters, expected in {
        "file.ext != 'md'": ["hive.png"],
        "list(site).contains(this)": ["Hive 2", "Hive 10"],
        "file.hasLink(this.file)": ["Hive 2", "Hive 10"],
        "file.links.contains(this.file)": ["Hive 2", "Hive 10"],
        "file.links.contains(link('Roof'))": ["nuc"],
        "this.file.hasLink(file)": ["nuc"],
        "file.hasLink('Roof')": ["nuc"],
        "{not: [file.inFolder('hives'), file.hasTag('place')]}": ["hive.png"],
        "{or: [frames > 5, {and: [weight, site]}]}": ["Hive 2", "nuc"],
        "{and: [{or: []}, seen > now() - '1w']}": ["Hive 10"],
    }.items():
        assert table(f"filters: {filters}", source) == [[name] for name in expected], filters


def test_a_view_sorts_limits_groups_and_sums(source):
    text = HIVES + (
        "formulas: {twice: frames * 2}\nproperties: {formula.twice: {displayName: Sides}}\n"
        "summaries: {Listed: 'values.filter(value).join(\"+\")'}\n"
        "views:\n- {name: Up, order: [file.name, formula.twice], sort: [{property: frames}]}\n"
        "- {name: Down, sort: [{column: note.frames, direction: DESC}], limit: 2}\n"
        "- {name: Sites, groupBy: {property: site, direction: DESC},\n"
        "   summaries: {frames: Sum, seen: Range, ok: Checked, site: Unique, formula.twice: Listed}}\n"
    )
    assert engine.run(text, source).columns == ["file name", "Sides"]
    assert table(text, source) == [["Hive 10", "8"], ["Hive 2", "20"], ["nuc", ""]]
    assert table(text, source, "down") == [["Hive 2"], ["Hive 10"]]
    result = engine.run(text, source, "Sites")
    assert sorted((len(group.rows), group.summaries[0][2]) for group in result.groups) == [(1, 0), (2, 14)]
    assert [text_of(value) for *_, value in result.summaries] == ["14", "8 days", "1", "2", "20+8"]


def test_a_base_is_parsed_once(source, monkeypatch):
    text = "filters: '/^H/.matches(file.name) && [10, null].contains(frames)'"
    assert table(text, source) == [["Hive 2"]]
    monkeypatch.delattr("graph.queries.bases.syntax.parse")
    assert table(text, source) == [["Hive 2"]]


def test_a_cell_that_fails_says_so(source):
    rows = table(HIVES + "formulas: {n: site.length.lower()}\nviews: [{order: [formula.n]}]", source)
    assert rows[0] == ['Error: Cannot find function "lower" on type Number']


def test_failures_have_their_place(source):
    for text, kind, at in [
        ("filters: 'a = 1'", "syntax", "= 1"),
        ('filters: "\\"a\\" == b c"', "syntax", 'c"'),
        ("filters: file.hasTag(“a”)", "syntax", "“a"),
        ("filters: !a.isEmpty()", "syntax", "!a"),
        ("filters: {xor: [a]}", "syntax", "xor"),
        ("views: [{limit: few}]", "syntax", "few"),
        ("views: table", "syntax", "views"),
        ("filters: false && a.nope()", "failed", "nope"),
        ("filters: file.nmae", "failed", "nmae"),
        ("filters: frames.lower()", "failed", "lower"),
        ("formulas: {a: formula.b, b: 1 + formula.a}\nfilters: formula.a", "failed", "a}\nfilters"),
        ("views: [{summaries: {a: Mode}}]", "failed", "Mode"),
        ("filters: '\"a\".repeat(1e12)'", "limit", '"a"'),
        ("filters: '" + "!" * 200 + "a'", "limit", "!"),
        ('filters: \'"x".repeat(99).split("").reduce([acc, acc], 1)\'', "limit", '"x"'),
    ]:
        with pytest.raises(QueryFailure) as caught:
            engine.run(text, source)
        assert (caught.value.kind, text[caught.value.offset :][: len(at)]) == (kind, at), text


def test_names_keep_their_place_in_every_style_of_yaml():
    pieces = {
        'file.inFolder("Café/Bees/")': [("folder", "Café/Bees")],
        "file.hasTag('#a/b', \"🐝\")": [("tag", "a/b"), ("tag", "🐝")],
        'list(site).contains(link("[[Orchard#Top|x]]"))': [("property", "site"), ("note", "Orchard")],
        'note["größe"].map(value + this.step)': [("property", "größe"), ("property", "step")],
        'file.folder == "Hives"': [("folder", "Hives")],
        'formula.x + file.name + "a\\"b: #c"': [],
    }
    chance = random.Random(1)
    for _ in range(150):
        chosen = chance.choices(list(pieces), k=chance.randint(1, 5))
        base = {"filters": {"and": [chance.choice([" && ", "\n  || "]).join(chosen)]}}
        style, width = chance.choice([None, "'", '"', "|", ">"]), chance.randint(20, 90)
        text = yaml.safe_dump(base, default_style=style, width=width, allow_unicode=True)
        spans = engine.names(text)
        assert [(span.kind, span.name) for span in spans] == [name for one in chosen for name in pieces[one]]
        for span in spans:
            spelled = text[span.start : span.end]
            assert spelled == span.name or yaml.safe_load(f'"{spelled}"') == span.name, text


def test_any_expression_gives_a_value_or_a_placed_failure(source):
    chance, methods = random.Random(2), sorted(METHOD_NAMES | {"map", "filter", "reduce"})
    atoms = ATOMS.split()

    def made(depth):
        if not depth:
            return chance.choice(atoms)
        one, some = f"({made(depth - 1)})", ", ".join(made(depth - 1) for _ in range(chance.randrange(3)))
        sign = chance.choice(["+", "-", "*", "/", "%", "<", "==", "&&"])
        forms = [f"{one}.{chance.choice(methods)}({some})", f"{chance.choice(sorted(GLOBALS))}({some})"]
        return chance.choice([*forms, f"{one} {sign} {made(depth - 1)}", f"{one}[{made(0)}]", f"{one}.days"])

    gave = 0
    for _ in range(4000):
        expression = made(chance.randint(1, 2))
        try:
            gave += isinstance(engine.evaluate(expression, source).text, str)
        except QueryFailure as failure:
            assert failure.kind != "syntax" and failure.offset < len(expression), expression
    assert gave > 500


@pytest.mark.parametrize("name", ["Screenshot at 9.41\u202fAM.png", "Cafe\u0301.png"])
def test_a_file_has_its_size_however_the_disk_spells_its_name(source_of, name):
    assert table("views: [{order: [file.size]}]", source_of({name: b"12345"})) == [["5"]]
