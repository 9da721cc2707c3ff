import json
import random
import re
import shutil
from functools import partial

import pytest

from indexer.errors import VaultError
from tests.support import json_in_process, snapshot, vk, vk_in_process, write_files
from tests.vault_kit.send.fake_notion import LEARNINGS, PATTERNS, check_blocks, words
from tests.vault_kit.send.loopback import TOKEN
from vault_kit import Vault
from vault_kit.changes.door import apply_to
from vault_kit.changes.undo_history import undo
from vault_kit.send.notion.blocks import blocks_of, plain_text
from vault_kit.send.notion.databases import connect
from vault_kit.send.notion.page_requests import appends
from vault_kit.send.notion.publish import preview, publish
from vault_kit.snapshot.snapshot import Snapshot

TODAY = "2026-05-10"
HIVE = "wiki/concepts/Hive.md"


def page(body="Bees.", **properties):
    stated = {"type": "concept", "confidence": "high", "last_confirmed": "2026-05-01"} | properties
    head = "".join(f"{key.replace('notion_', 'notion-')}: {value}\n" for key, value in stated.items())
    return f"---\n{head}---\n{body}\n"


class Wiki:
    def __init__(self, root, notion):
        self.root, self.notion = root, notion
        self.vault = Snapshot(root, today=TODAY)
        link = f"https://www.notion.so/team/Patterns-{PATTERNS}?v={'c' * 32}"
        connect(self.vault, {"patterns": link, "learnings": LEARNINGS}, dry_run=False)

    def publish(self, write=None, sleep=None, **options):
        self.results = publish(
            self.vault, write or partial(apply_to, self.vault), sleep=sleep or self.notion.sleep, **options
        )
        return {result.path.rpartition("/")[2][:-3]: result.status for result in self.results}

    def crash(self, when):
        """A run that dies before its first request after `when()`, and writes nothing back."""

        def sleep(seconds):
            self.notion.sleep(seconds)
            if when():
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            self.publish(write=lambda changeset: None, sleep=sleep)

    def replace(self, path, old, new):
        text = (self.root / path).read_bytes().decode()
        assert old in text
        (self.root / path).write_bytes(text.replace(old, new).encode())


@pytest.fixture
def wiki(make_vault, notion):
    def make(pages, config=""):
        files = {f"wiki/concepts/{name}.md": text for name, text in pages.items()}
        return Wiki(make_vault({"vault-kit.toml": f'layout = "default"\n{config}', **files}), notion)

    return make


def test_only_trusted_pages_go_and_each_skip_has_its_reason(wiki, notion):
    w = wiki({
        "Hive": page(domain="bees, wax", tags="[a, B, b]", created="2026-01-02", last_confirmed="2026-02-09"),
        "Lesson": page(type="source-summary"),
        "Old": page(last_confirmed="2026-02-08"),
        "Unsure": page(confidence="medium"),
        "Versus": page(type="comparison"),
    })  # fmt: skip
    w.publish()
    assert [(r.status, r.reason) for r in w.results] == [
        ("created", ""),
        ("created", ""),
        ("skipped", "it was last confirmed 91 days ago"),
        ("skipped", "its confidence is medium"),
        ("skipped", "no database takes the type 'comparison'"),
    ]
    hive = notion.page("Hive")
    assert hive["properties"] == {
        "Pattern Name": {"title": [{"text": {"content": "Hive"}}]},
        "Category": {"select": {"name": "bees wax"}},
        "Description": {"rich_text": [{"text": {"content": "Bees."}}]},
        "Projects Used": {"multi_select": [{"name": "a"}, {"name": "b"}]},
        "Date Discovered": {"date": {"start": "2026-01-02"}},
    }
    assert notion.page("Lesson")["parent"]["data_source_id"] == notion.sources[LEARNINGS]
    written = Vault(w.vault.root).show("Hive").properties
    assert [written[f"notion-{key}"] for key in ("id", "url", "synced")] == [hive["id"], hive["url"], TODAY]
    assert (
        f"## [{TODAY}] sync-notion | 2 created | [[Hive]] [[Lesson]]" in (w.root / "wiki/log.md").read_text()
    )


BODY = """\
# Top
##### Small
A **bold** [[Comb|comb]], [[Private]], [web](https://example.org/a b) `x` $e^x$ List<T> %%hidden%%<!-- too -->
key sk-ant-api03-{}

- one
  1. two
     - [x] three[^n]

> quoted
> - inside

> [!warning] Mind
> the sting

```py
[[Comb]] = 1
```

| a | b |
|---|---|
| [[Comb\\|c]] | 2 |

[^n]: A note.
""".format("aB3" * 30).replace("a b)", "a%20b)")


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_the_body_arrives_whole(wiki, notion, saved):
    wiki({"A": saved(page(BODY)), "Comb": page("[[A]]"), "Private": page(confidence="low")}).publish()
    assert notion.body("A") == [
        (0, "heading_1", "Top"),
        (0, "heading_3", "Small"),
        (0, "paragraph", "A bold comb, Private, web x e^x List<T>\nkey REDACTED"),
        (0, "bulleted_list_item", "one"),
        (1, "numbered_list_item", "two"),
        (2, "to_do", "three[1]"),
        (0, "quote", "quoted"),
        (1, "bulleted_list_item", "inside"),
        (0, "callout", "Mind"),
        (1, "paragraph", "the sting"),
        (0, "code", "[[Comb]] = 1"),
        (0, "table", ""),
        (1, "table_row", "a|b"),
        (1, "table_row", "c|2"),
        (0, "divider", ""),
        (0, "numbered_list_item", "A note."),
    ]
    items = notion.below(notion.page("A")["id"])[3]["paragraph"]["rich_text"]
    links = {words([i]): i["text"]["link"]["url"] for i in items if "link" in i.get("text", {})}
    assert links == {"comb": notion.page("Comb")["url"], "web": "https://example.org/a%20b"}
    assert {"text": {"content": "bold"}, "annotations": {"bold": True}} in items
    assert "aB3" not in str(notion.requests) and "hidden" not in str(notion.requests)


def test_long_wide_and_deep_bodies_keep_every_word_within_the_limits(wiki, notion):
    parts = {
        "paragraph": " ".join(["蜂🐝" * 50] * 800),  # one word of this size would be slow to index
        "code": "line\n" * 3000 + "end",
        "styles": " ".join(f"*w{n}*" for n in range(300)),
        "deep": "".join(f"{'  ' * n}- d{n}\n" for n in range(25)),
        "wide": "".join(f"1. i{n}\n" + "   - c\n" * 12 for n in range(130)),
        "table": "| h |\n|---|\n" + "".join(f"| r{n} |\n" for n in range(250)),
    }
    wiki({"Big": page("\n\n".join((parts | {"code": f"```\n{parts['code']}\n```"}).values()))}).publish()

    def of(type):
        return [(depth, text) for depth, kind, text in notion.body("Big") if kind == type]

    assert "".join(text for _, text in of("paragraph")) == parts["paragraph"] + parts["styles"].replace(
        "*", ""
    )
    assert of("code") == [(0, parts["code"])]
    assert of("bulleted_list_item") == [(n, f"d{n}") for n in range(25)] + [(1, "c")] * 12 * 130
    assert of("numbered_list_item") == [(0, f"i{n}") for n in range(130)]
    assert of("table_row") == [(1, "h")] + [(1, f"r{n}") for n in range(250)]


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("a %% private\n\nprivate %% b", "a  b"),
        ("a <!-- private\n\n```\nprivate\n```\n--> b", "a  b"),
        ("<div>\n%% private %%\na</div>", "a"),
        ("a\n%% private %%\nb `%%` \\%% ![[x.png|300]]\n\n```\n%%\n```", "a\nb %% %% x.png"),
    ],
)
def test_comments_stay_in_the_vault(markdown, shown):
    blocks = blocks_of(markdown, lambda link: "")
    assert plain_text(blocks) == shown and "private" not in str(blocks)


def test_a_comment_that_is_never_closed_holds_its_page_back(wiki, notion):
    w = wiki({"A": page("%%\nprivate"), "B": page()})
    assert w.publish() == {"A": "failed", "B": "created"} and "never closed" in w.results[0].reason


def test_any_markdown_makes_requests_that_notion_accepts():
    pieces = [*"\n$)w🐝", "\n\n", "- ", "  ", "1. ", "> ", "# ", "```", "**", "==", "$$", "<b>", "[^1]", ": "]
    pieces += ["| a | b |\n|-|-|\n", "[[x]]", "![[y.png]]", "[t](", "http://", "<div>", "[ ] ", "[!note]"]
    chance = random.Random(1)
    for _ in range(400):
        for append in appends(blocks_of("".join(chance.choices(pieces, k=30)), lambda link: "")):
            assert check_blocks(append.children) > 0


def test_a_change_is_made_in_place_and_no_change_costs_no_write(wiki, notion):
    w = wiki({"Hive": page("Old."), "Comb": page()})
    w.publish()
    files, writes = snapshot(w.root), len(notion.writes())
    assert w.publish() == {"Comb": "unchanged", "Hive": "unchanged"}
    assert (snapshot(w.root), len(notion.writes())) == (files, writes)
    w.replace(HIVE, "Old.", "New.")
    assert w.publish() == {"Comb": "unchanged", "Hive": "updated"}
    assert notion.body("Hive") == [(0, "paragraph", "New.")] and len(notion.pages) == 2


def test_an_update_keeps_the_subpages_that_people_added(wiki, notion):
    w = wiki({"Hive": page("Old.")})
    w.publish()
    id = notion.page("Hive")["id"]
    notion.append(id, [{"type": "child_page", "child_page": {"title": "Theirs"}}])
    notion.fail_once("DELETE", "", "drop")
    assert w.publish(again=True) == {"Hive": "updated"}
    assert [kind for _, kind, _ in notion.outline(id)] == ["child_page", "paragraph", "paragraph"]


def test_an_update_never_erases_what_people_typed(wiki, notion):
    w = wiki({"Hive": page("- Old.\n  - Nested.")})
    w.publish()
    hive = notion.page("Hive")
    (nested,) = notion.below(notion.below(hive["id"])[-1]["id"])
    hive["last_edited_by"] = nested["last_edited_by"] = {"object": "user", "id": "ann"}
    w.replace(HIVE, "Old.", "New.")
    writes = len(notion.writes())
    assert w.publish() == {"Hive": "failed"} and len(notion.writes()) == writes
    nested["in_trash"] = True
    assert w.publish() == {"Hive": "updated"}


def test_lost_confidence_and_deletion_are_reported_and_left_alone(wiki, notion):
    w = wiki({"Hive": page(), "Gone": page(), "Edited": page("Old.")})
    w.publish()
    w.replace(HIVE, "high", "low")
    w.replace("wiki/concepts/Edited.md", "Old.", "New.")
    notion.page("Gone")["in_trash"] = notion.page("Edited")["in_trash"] = True
    writes = len(notion.writes())
    assert w.publish() == {"Edited": "deleted", "Gone": "deleted", "Hive": "untrusted"}
    assert len(notion.writes()) == writes
    w.replace("wiki/concepts/Gone.md", "notion-id", "was")
    assert w.publish()["Gone"] == "created" and notion.body("Gone")


def test_the_schema_is_checked_before_any_write(wiki, notion):
    schema = notion.schemas[notion.sources[LEARNINGS]]
    schema |= {"Tags": "number", "Insights": schema.pop("Insight")}
    with pytest.raises(VaultError, match=r"did you mean 'Insights'.*'Tags' is number.*databases\.learnings"):
        wiki({"Hive": page()}).publish()
    assert notion.writes() == []
    config = '[notion.databases.learnings]\ntypes = ["concept"]\nbody = "Insights"\ntags = ""'
    wiki({}, config).publish()
    assert set(notion.page("Hive")["properties"]) == {"Learning", "Category", "Insights", "Date Learned"}


def test_100_pages_with_faults_arrive_exactly_once(wiki, notion):
    w = wiki({f"P{n}": page(f"Text {n} [[P{(n + 1) % 100}]]\n\n- a\n  - b\n    - c") for n in range(100)})
    chance, faults = random.Random(7), [429, 529, 409, 500, 503, "drop", "late 5xx"]
    notion.fault = lambda request: chance.choice(faults) if chance.random() < 0.15 else None
    w.crash(lambda: len(notion.pages) >= 30)
    w.crash(lambda: len(notion.blocks) > 250)
    assert set(w.publish().values()) == {"created"}
    assert len(notion.pages) == 100 and set(notion.faults) == set(faults) and len(notion.faults) > 100
    for n in range(100):
        assert [text for *_, text in notion.body(f"P{n}")] == [f"Text {n} P{(n + 1) % 100}", "a", "b", "c"]
        assert notion.page(f"P{n}")["id"] in (w.root / f"wiki/concepts/P{n}.md").read_text()
    writes = len(notion.writes())
    assert set(w.publish().values()) == {"unchanged"} and len(notion.writes()) == writes


@pytest.mark.parametrize("then", ["nothing", "retitled", "renamed"])
def test_a_crash_after_a_lost_reply_makes_no_duplicate(wiki, notion, then):
    w = wiki({"Hive": page()})
    notion.fail_once("POST", "/pages", "drop")
    w.crash(lambda: notion.pages)
    if then == "retitled":
        w.replace(HIVE, "type:", "title: Other\ntype:")
    elif then == "renamed":
        (w.root / HIVE).rename(w.root / "wiki/concepts/Other.md")
    w.publish()
    assert len(notion.pages) == 1
    assert notion.body("Hive" if then == "nothing" else "Other") == [(0, "paragraph", "Bees.")]


def test_an_undone_write_back_makes_no_duplicate_even_without_the_outbox(wiki, notion):
    w = wiki({"Hive": page()})
    w.publish()
    undo(w.root)
    shutil.rmtree(w.root / ".vault-kit")
    notion.sleep(60)
    assert w.publish() == {"Hive": "created"} and len(notion.pages) == 1


def test_a_half_made_update_is_finished_although_the_note_was_changed_back(wiki, notion):
    w = wiki({"Hive": page("Old.")})
    w.publish()
    w.replace(HIVE, "Old.", "New.")
    notion.fail_once("PATCH", "/children", 403)
    assert w.publish() == {"Hive": "failed"}
    w.replace(HIVE, "New.", "Old.")
    assert w.publish() == {"Hive": "updated"} and notion.body("Hive") == [(0, "paragraph", "Old.")]


def test_pages_that_are_not_ours_are_never_overwritten(wiki, notion):
    namesake = notion.create(
        notion.sources[PATTERNS], {"Pattern Name": {"title": [{"text": {"content": "Hive"}}]}}, []
    )
    notion.schemas["elsewhere"] = {}
    private = notion.create("elsewhere", {}, [])
    notion.sleep(60)
    copy = page(notion_id=namesake["id"], notion_synced="never")
    w = wiki(
        {
            "Hive": page(),
            "X": page(notion_id=private["id"]),
            "Y": page(notion_id="../users"),
            "Z": copy,
            "Z 1": copy,
        }
    )
    assert w.publish() == {"Hive": "created", "X": "failed", "Y": "failed", "Z": "failed", "Z 1": "failed"}
    assert notion.children[namesake["id"]] == notion.children[private["id"]] == []


def test_one_failure_stops_no_other_page_and_no_message_holds_the_token(wiki, notion, monkeypatch):
    w = wiki({"A": page(), "B": page()})
    notion.fail_once("POST", "/pages", 403)
    assert w.publish() == {"A": "failed", "B": "created"}
    assert w.results[0].reason == "Notion answered 403: injected for REDACTED"
    assert TOKEN.encode() not in b"".join(p.read_bytes() for p in w.root.rglob("*") if p.is_file())
    for token in ("wrong-token", "wrong\ntoken"):
        monkeypatch.setenv("NOTION_TOKEN", token)
        with pytest.raises(VaultError, match="token") as error:
            w.publish()
        assert "wrong" not in str(error.value)


def test_a_cloned_vault_cannot_choose_a_database(wiki, notion, tmp_path):
    clone = shutil.copytree(wiki({"Hive": page()}).root, tmp_path / "clone")
    with pytest.raises(VaultError, match="--connect"):
        publish(Snapshot(clone), print)
    (clone / "vault-kit.toml").write_text(f'[notion.databases.patterns]\nid = "{PATTERNS}"')
    with pytest.raises(VaultError, match="not a setting"):
        Snapshot(clone)
    assert notion.requests == []


def test_a_dry_run_shows_exactly_what_is_then_sent(wiki, notion):
    w = wiki({"A": page(BODY, domain="bees")})
    files = snapshot(w.root)
    (shown,) = preview(w.vault)
    assert notion.requests == [] and snapshot(w.root) == files and not (w.root / ".vault-kit").exists()
    w.publish()
    sent = json.dumps([[request.method, request.body] for request in notion.writes()])
    sent = re.sub(notion.sources[PATTERNS], "<data source of patterns>", sent)
    assert json.loads(sent) == [[request["method"], request["body"]] for request in shown.requests]


def test_the_command_from_dry_run_to_wiki_sync(make_vault, notion):
    root = make_vault({"vault-kit.toml": 'layout = "default"', HIVE: page("Old.")})
    today = ("--today", TODAY)
    dry = vk(root, *today, "send", "notion", "--dry-run", env={"NOTION_TOKEN": ""}).stdout
    assert "POST /v1/pages" in dry and '"content": "Old."' in dry and notion.requests == []
    assert dry.startswith("would create ") and dry.endswith("nothing sent: 1 to create.\n")
    vk_in_process(root, "send", "notion", "--connect", f"patterns={PATTERNS}")
    assert json_in_process(root, *today, "send", "notion")["counts"] == {"created": 1}
    (root / HIVE).write_text((root / HIVE).read_text().replace("Old.", "New."))
    assert f"Notion: updated {HIVE}" in vk_in_process(root, *today, "wiki", "sync").stderr
    assert notion.body("Hive") == [(0, "paragraph", "New.")]


def test_a_page_that_cannot_be_marked_as_sent_is_not_sent_over_and_over(wiki, notion):
    w = wiki({"Hive": page()}, '[zones]\nhuman = ["wiki"]\n')
    with pytest.raises(VaultError, match=f"--allow {HIVE}"):
        w.publish()
    writes = len(notion.writes())
    w.publish(write=lambda changeset: apply_to(w.vault, changeset, allow=[HIVE]))
    assert len(notion.writes()) == writes and w.publish() == {"Hive": "unchanged"}


def test_a_watching_sync_publishes_at_its_start_and_after_each_drop(wiki, notion, monkeypatch):
    w = wiki({"Hive": page()})

    def drops(vault):
        assert notion.page("Hive")
        write_files(w.root, {"wiki/raw/wax.md": "Wax melts at 64 degrees.", "wiki/concepts/Comb.md": page()})
        yield

    monkeypatch.setattr("vault_kit.wiki.watch_raw", drops)
    said = vk_in_process(w.root, "--today", TODAY, "wiki", "sync", "--watch")
    assert "raw: " in said.stdout and "Notion: created wiki/concepts/Comb.md" in said.stderr
    assert notion.page("Comb")


def test_the_title_is_not_repeated_as_the_first_heading(wiki):
    w = wiki({"Hive": page("# Hive\n\nBees.\n\n# Hive")})
    blocks = preview(w.vault)[0].requests[1]["body"]["children"]
    assert [block["type"] for block in blocks] == ["paragraph", "heading_1"]
