"""`vk edit` and `vk daily`, on files as people save them."""

import datetime
import json
import random

import pytest

from graph.queries.task_changes import next_day, ticked
from tests.support import snapshot, vk_in_process

NOTE = (
    "---\ntags: [a]\n---\n# Hive\n\n## Log\n\n- one\n- two ^item\n\n"
    "## Roof\n\nTin. ^roof\n\n### Nails\n\n## End\n"
)


def edit(root, *words, **options):
    return vk_in_process(root, "edit", *words, "--allow", "**", "--today", "2026-06-15", **options)


@pytest.mark.parametrize(
    ("words", "old", "new"),
    [
        (("append", "Hive#Log", "- three"), "^item\n", "^item\n- three\n"),
        (("append", "Hive#Log", "Done."), "^item\n", "^item\n\nDone.\n"),
        (("append", "Hive#^roof", "Rusty."), "^roof\n", "^roof\n\nRusty.\n"),
        (("append", "Hive#Nails", "Ten."), "Nails\n", "Nails\nTen.\n"),
        (("append", "Hive", "Bye."), "End\n", "End\nBye.\n"),
        (("prepend", "Hive", "Hello."), "# Hive", "Hello.\n# Hive"),
        (("prepend", "Hive#Log", "- zero"), "- one", "- zero\n- one"),
        (("section", "Hive#Roof", "## Roof\n\nSlate."), "Tin. ^roof\n\n### Nails", "Slate."),
        (("section", "Hive#End", "Bye."), "End\n", "End\nBye.\n"),
        (("section", "Hive#^item", "deux"), "two", "deux"),
        (("section", "Hive#^roof", "```\nx\n```"), "Tin. ^roof", "```\nx\n```\n\n^roof"),
        (("replace", "Hive", "one\n- two", "both"), "one\n- two", "both"),
        (("set", "Hive", "n", "007"), "[a]\n", '[a]\nn: "007"\n'),
        (("set", "Hive", "up", "[[Home]]"), "[a]\n", '[a]\nup: "[[Home]]"\n'),
        (("set", "--where", "tag:a", "tags", "#b, c"), "[a]", "[b, c]"),
    ],
)
def test_an_edit_changes_only_its_place(make_vault, words, old, new):
    root = make_vault({"Hive.md": NOTE, "Other.md": "x\n"})
    edit(root, *words)
    assert snapshot(root) == snapshot(make_vault({"Hive.md": NOTE.replace(old, new), "Other.md": "x\n"}, "b"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("append", "Hive#Rof", "x"), "Log, Roof"),
        (("append", "Twice#Notes", "x"), "B#Notes"),
        (("section", "Hive#Log", "```\nopen"), "would stop being a heading"),
        (("append", "Open", "x"), "never closed"),
        (("replace", "Hive", "##", "#"), "--all"),
        (("replace", "Hive", "TIN.", "x"), "line 13 has 'Tin.'"),
        (("replace", "Hive", "[a]", "[a"), "YAML"),
        (("task", "Hive:8"), "is no task"),
    ],
)
def test_a_refusal_names_the_way_out(make_vault, words, message):
    root = make_vault({"Hive.md": NOTE, "Twice.md": "# A\n## Notes\n# B\n## Notes\n", "Open.md": "```\nx\n"})
    before = snapshot(root)
    assert message in edit(root, *words, expect=2).stderr
    assert snapshot(root) == before


def test_what_changes_nothing_or_breaks_a_link_says_so(make_vault):
    root = make_vault({"Hive.md": NOTE, "Other.md": "[[Hive#Nails]]\n"})
    assert "Nothing to change" in edit(root, "unset", "Hive", "colour").stdout
    assert "No note matches" in edit(root, "unset", "--where", "zzz", "tags", expect=1).stderr
    assert "Other.md:1 [[Hive#Nails]] will lose" in edit(root, "section", "Hive#Roof", "Slate.").stderr


@pytest.mark.parametrize("seed", range(6))
def test_every_other_byte_is_kept(make_vault, seed):
    choose = random.Random(seed).choice
    fillers = ["蜂蜜 🐝  ", "\t- deep", "", "| a |\n|---|", "```\n## Log\n```", "> quote", "e\u0301\u2028x"]
    parts = [
        "---\nkeep:   'me' # so\n---",
        "## Top",
        "",
        "## Log",
        "",
        "- [ ] feed",
        "",
        "## End",
        "",
        "",
        "z",
    ]
    text = "\n".join(part or f"\n{choose(fillers)}\n" for part in parts) + choose(["", "\n", "\n\n"])
    ends = choose([["\r\n"], ["\n"], ["\r\n", "\n"]])
    data = (choose(["", "\ufeff"]) + "".join(choose(ends) if c == "\n" else c for c in text)).encode()
    root, task = make_vault({"N.md": data}), text[: text.index("- [ ]")].count("\n") + 1
    for words in [
        *((verb, place, "NEW") for verb in ("append", "prepend") for place in ("N", "N#Log", "N#End")),
        ("replace", "N", "feed", "feed NEW"),
        ("set", "N", "NEW", "1"),
        ("task", f"N:{task}"),
        ("section", "N#Log", "NEW"),
    ]:
        edit(root, *words)
        after = (root / "N.md").read_bytes()
        (root / "N.md").write_bytes(data)
        assert after != data
        if len(ends) == 1:
            assert after.count(b"\n") == after.count(ends[0].encode()) and (b"\r" in after) == (b"\r" in data)
        if words[0] == "section":
            assert after.startswith(data[: data.rindex(b"## Log", 0, data.index(b"- [ ]"))][:40])
            assert after.endswith(data[data.index(b"## End") :])
        elif words[0] == "task":
            assert after == data.replace(b"[ ] feed", "[x] feed ✅ 2026-06-15".encode())
        else:  # one insertion
            head = next((n for n in range(len(data)) if data[n] != after[n]), len(data))
            assert after.endswith(data[head:]) and len(after) > len(data)
            assert words[:2] == ("append", "N") or after.endswith(b"\n") == data.endswith(b"\n")


@pytest.mark.parametrize(
    ("rule", "start", "expected"),
    [
        ("every 3 days", "2026-02-27", "2026-03-02"),
        ("every weekday", "2026-06-12", "2026-06-15"),
        ("every Sunday", "2026-06-14", "2026-06-21"),
        ("every week on Tuesday, Friday", "2026-06-16", "2026-06-19"),
        ("every 2 weeks on Monday", "2026-06-17", "2026-06-29"),
        ("every month", "2026-01-31", "2026-02-28"),
        ("every month on the 31st", "2026-01-31", "2026-03-31"),
        ("every month on the last", "2026-01-31", "2026-02-28"),
        ("every month on the 2nd last Friday", "2026-06-01", "2026-06-19"),
        ("every 6 months on the 2nd Wednesday", "2026-06-10", "2026-12-09"),
        ("every April and December on the 1st and 24th", "2026-04-24", "2026-12-01"),
        ("every year", "2028-02-29", "2029-02-28"),
        ("every February on the 30th", "2026-01-01", "None"),
        ("every blue moon", "2026-01-01", "None"),
    ],
)
def test_recurrence(rule, start, expected):
    assert str(next_day(rule, datetime.date.fromisoformat(start))) == expected


@pytest.mark.parametrize(
    ("line", "status", "settings", "expected"),
    [
        (
            "> 1. [ ] a 🆔 k 🔁 every week ⏳ 2026-05-30 📅 2026-06-01 ^b",
            "x",
            {},
            "> 1. [ ] a 🔁 every week ⏳ 2026-06-06 📅 2026-06-08\n"
            "> 1. [x] a 🆔 k 🔁 every week ⏳ 2026-05-30 📅 2026-06-01 ✅ 2026-06-15 ^b",
        ),
        (
            "- [ ] a 🔁 every day when done 🏁 delete 📅 2026-01-01",
            "x",
            {"setCreatedDate": True},
            "- [ ] a 🔁 every day when done 🏁 delete ➕ 2026-06-15 📅 2026-06-16",
        ),
        ("- [ ] a", "x", {"taskFormat": "dataview"}, "- [x] a  [completion:: 2026-06-15]"),
        ("- [ ] a", "x", {"globalFilter": "#task"}, "- [x] a"),
        ("- [x] a ✅ 2026-01-01", " ", {}, "- [ ] a"),
        ("- [x] a ✅ 2026-01-01", "x", {}, "- [x] a ✅ 2026-01-01"),
        ("- [ ] a 🔁 every day", "-", {}, "- [-] a 🔁 every day ❌ 2026-06-15"),
    ],
)
def test_ticking(line, status, settings, expected):
    assert "\n".join(ticked(line, status, datetime.date(2026, 6, 15), settings)) == expected


def test_daily_follows_the_vault_s_settings(make_vault):
    settings = {"folder": "Log/", "format": "YYYY/MMM D", "template": "T/Day"}
    root = make_vault(
        {".obsidian/daily-notes.json": json.dumps(settings), "T/Day.md": "# {{title}} {{date:dddd}}"}
    )
    vk_in_process(root, "daily", "--today", "2026-06-15", expect=1)
    for text in ("- one", "- two"):
        vk_in_process(root, "daily", text, "--today", "2026-06-15")
    assert (root / "Log/2026/Jun 15.md").read_text() == "# Jun 15 Monday\n- one\n- two\n"
    assert vk_in_process(root, "daily", "--today", "2026-06-15").stdout.endswith("- two\n")


def test_only_the_first_mention_in_prose_is_linked(make_vault):
    text = (
        "# Smoker\n`smoker` ``a ` smoker`` $smoker$ [smoker](https://x.org) #smoker x.org/smoker smokers\n"
        "*[[a/b c|a smoker]]*\n"
        "%% a\n\nsmoker %% smoker-like <b title='smoker'>\n\nA smoker, a Smoker, a rag. Twin.\n\n"
        "| a |\n|-|\n| mite |\n"
    )
    notes = {"Smoker.md": "Smoker", "Varroa.md": "---\naliases: [mite]\n---\n", "RAG.md": "", "a/Twin.md": ""}
    root = make_vault({"N.md": text, "b/Twin.md": "", **notes})
    edit(root, "link")
    expected = text.replace("A smoker", "A [[Smoker|smoker]]").replace("mite", "[[Varroa\\|mite]]")
    assert (root / "N.md").read_text() == expected
    assert "Nothing to change" in edit(root, "link").stdout


def test_an_everyday_word_is_linked_only_on_request(make_vault):
    root = make_vault({"Never.md": "", "run.md": "", **{f"{n}.md": "I never run far\n" for n in range(4)}})
    assert "Nothing to change" in edit(root, "link").stdout
    edit(root, "link", "0", "--to", "Never")
    assert (root / "0.md").read_text() == "I [[Never|never]] run far\n"


def test_a_word_is_not_linked_to_a_note_that_means_something_else_by_it(make_vault):
    notes = {
        "Home.md": "Start here.\n",
        "block.md": "A firm. Payments at Block are made by card.\n",
        "Garden.md": "The garden faces south.\n",
        "Hall.md": "---\naliases: [kitchen]\n---\n",
    }
    root = make_vault({"N.md": "Go home round the block, by garden and kitchen, to Block.\n", **notes})
    edit(root, "link")
    assert (root / "N.md").read_text() == (
        "Go home round the block, by [[Garden|garden]] and [[Hall|kitchen]], to [[block|Block]].\n"
    )
    edit(root, "link", "--to", "Home")
    assert "[[Home|home]]" in (root / "N.md").read_text()
