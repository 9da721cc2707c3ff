"""Fuzz the note parser: against markdown-it's full parse, against the raw text, and through rewriting."""

import json
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from benchmarks.stress._fuzzing import Check, Dice, fuzz
from benchmarks.stress._lab import Lab
from graph.subpaths import locate
from indexer.edit.edits import apply_edits
from indexer.edit.links import LinkEditor
from indexer.errors import UnreadableError
from indexer.files.text import readable
from indexer.markdown.blocks import parsed_leaves
from indexer.markdown.html import render
from indexer.markdown.inline import markdown_link
from indexer.markdown.mentions import lookalike_links
from indexer.markdown.model import Link, Note
from indexer.markdown.parser import parse_note
from indexer.markdown.plain import plain_text
from indexer.markdown.simple_blocks import leaves
from indexer.markdown.tokens import parse_tokens

ORACLE = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("reference")
ORACLE.normalizeLink = str

# What CommonMark and Obsidian read alike.
STARTS = ["", "", "", "> ", "- ", "* ", "+ ", "  ", "1. ", "2) ", "# ", "### ", "> - ", "- > ", "    ", "\t"]
LINES = [
    "", "", "```", "````", "~~~", "``` a", "---", "===", "***", "-", "<div>", "</div>", "<pre>", "</pre>",
    "<!--", "-->", "|a|b|\n|-|-|", "> ```", "  ```", ">",
]  # fmt: skip
WORDS = [
    "word", " ", " ", "[t](a.md)", "![i](b.png)", "[t](<c d.md>)", '[t](e.md "t")', "[t](f%20g.md#h)",
    "[t](h(1).md)", "[t](https://x.org)", "`", "``", "[", "]", "![", "](i.md)", "(", ")", "(j.md)", "\\",
    "\\[", "\\`", "!", "<b>", '<a b="', '">', "<", ">", "<!-- ", " -->", "<https://x.org/", "*", "_", "&amp;",
    '"', "'", "é", "🐝",
]  # fmt: skip
# And what only Obsidian has.
ALL_STARTS = [*STARTS, "- [ ] ", "- [x] ", "> [!note] ", "[^1]: ", "\t\t- ", "|", "up: ", "related: ", "-   "]
ALL_LINES = [*LINES, "$$", "%%", "-|-", "^id", "<!-- vault-kit:begin a v1 -->", "<!-- vault-kit:end a -->"]
ALL_WORDS = [
    *WORDS, "[[A]]", "![[B.png|9]]", "[[C#D|e]]", "[[F\\|g]]", "[[ H #^id]]", '"[[I]]"', "'[t](k.md)'", "[[",
    "]]", "|", "#", "#tag", "$", "$$", "%%", "%", "==", " ^id", "[^1]", ":", ",", "\t", "\0", "\x0c", "\x85",
    "\u2028", "\udce9", "<span>", "&#35;", "\u00a0",
]  # fmt: skip
HEADS = ["", "", "", "---\n", "---\nup: '[[J]]'\nrelated:\n  - [[K]]\n  - L\n---\n"]
JSON_PIECES = [
    '{"nodes":[', "]}", '{"type":"text","text":"', '{"type":"file","file":"', '"}', ",", '"', ":", "\n",
    "[[A]]", "\\n", "\\u005b", "\\ud83d", '\\"', '","text":"', '","subpath":"#', "1", "null", "{", "}", "[",
]  # fmt: skip
MOVED = {*"ACFHIJKL", "A.md", "B.png", "b.png", "c d.md", "f g.md", "h(1).md", *(f"{n}.md" for n in "aeik")}
NEW_PATHS = ["New", "dir/New name.md", "Né, 100% (v2).md", "a)b.md", "it's & co", "../蜂 🐝.png", "a&amp;b"]


def document(dice: Dice, starts: list[str], lines: list[str], words: list[str]) -> str:
    def line() -> str:
        return dice.pick(lines) if dice.below(4) == 3 else dice.pick(starts) + dice.text(words, 7)

    return "\n".join(dice.some(line, 9))


def check_against_markdown_it(dice: Dice) -> None:
    text = dice.show("start\n\n" + document(dice, STARTS, LINES, WORDS) + "\n")
    tokens = ORACLE.parse(text)
    if "[[" in text or _has_a_far_item(tokens):
        return
    note = parse_note("Note.md", text)
    headings = [(int(t.tag[1]), t.map[0] + 1) for t in tokens if t.type == "heading_open" and t.level == 0]
    assert [(heading.level, heading.line) for heading in note.headings] == headings
    code = [t.map[0] + 1 for t in tokens if t.type in ("fence", "code_block")]
    assert [block.line for block in note.blocks if block.kind == "code"] == code
    ours, theirs = sorted(link.path for link in note.links), sorted(_paths(tokens))
    assert ours == theirs, (ours, theirs)


def _has_a_far_item(tokens: list[Token]) -> bool:
    """A sub-item that is indented too far is code to CommonMark, and an item to us."""
    code = (line for token in tokens if token.type == "code_block" for line in token.content.split("\n"))
    return any(line.lstrip(" \t").startswith(("- ", "* ", "+ ", "1. ", "2) ")) for line in code)


def _paths(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("link_open", "image"):
            # The oracle has undone the escapes already.
            address = str(token.attrs.get("href") or token.attrs.get("src") or "").replace("\\", "\\\\")
            if link := markdown_link("!" * (token.type == "image"), "", address.replace("&", "\\&")):
                yield link.path
        yield from _paths(token.children or [])


def check_against_the_web_page(dice: Dice) -> None:
    """markdown-it with our rules for Obsidian's syntax shows the wikilinks that the graph has."""
    words = [*WORDS, *["[[A]]", "![[B]]", "[[C#D\\|e]]", "[[", "]]", "$", "$", "$$", "1", "#"] * 2]
    text = dice.show("start\n\n" + document(dice, STARTS, LINES, words) + "\n")
    tokens = parse_tokens(text, {})
    if _has_a_far_item(tokens):
        return
    shown = [link.path for link in _wikilinks(tokens)]
    found = [link.path for link in parse_note("Note.md", text).links if link.syntax == "wiki"]
    assert found == shown, (found, shown)


def _wikilinks(tokens: list[Token]) -> Iterator[Link]:
    for token in tokens:
        yield from [token.meta["link"]] if token.type == "wikilink" else _wikilinks(token.children or [])


def check_any_note(dice: Dice) -> None:
    text = dice.show(dice.pick(HEADS) + document(dice, ALL_STARTS, ALL_LINES, ALL_WORDS))
    note = parse_note("Note.md", text)
    assert leaves(note.text) == parsed_leaves(note.text), "the shortcut differs from the block parser"
    assert parse_note("Note.md", text.replace("\n", dice.pick(["\r\n", "\r"]))) == note
    lines = note.lines()
    for link in note.links:
        rest = "\n".join(lines[link.line - 1 :])[link.column - 1 :]
        assert link.kind == "property" or rest.startswith(link.raw), link
    assert all(1 <= block.line <= block.end <= len(lines) for block in note.blocks)
    assert all(locate(note, f"^{name}") for name in note.block_ids)
    assert note.sections() and "\n" not in note.summary + plain_text(note.text)
    assert all(link.line <= len(lines) for link in lookalike_links(note))
    assert "\0" not in render(note.body(), PlainLinker(), first_line=note.body_line)


def check_rewriting(dice: Dice) -> None:
    text = dice.pick(HEADS) + document(dice, ALL_STARTS, ALL_LINES, ALL_WORDS)
    name = dice.pick(["Note.md", "Note.md", "Map.canvas"])
    if name == "Map.canvas":
        nodes = [{"type": "text", "text": readable(text)}, {"type": "file", "file": "A.md"}]
        text = json.dumps({"nodes": nodes}, ensure_ascii=bool(dice.below(2)), indent=dice.pick([None, "\t"]))
    text, new = dice.show((text.replace("\n", dice.pick(["\n", "\r\n"])), dice.pick(NEW_PATHS)))
    before = parse_note(name, text)

    def choose(link: Link) -> str | None:
        return new if link.path in MOVED and link.can_spell(new) else None

    after = parse_note(name, dice.show(apply_edits(text, LinkEditor(name, readable(text)).retarget(choose))))
    wanted = [(choose(link) or link.path, link.subpath, link.kind) for link in before.links]
    if _is_markup_open(before):
        return
    assert [(link.path, link.subpath, link.kind) for link in after.links] == wanted
    assert (after.blocks, after.properties.keys()) == (before.blocks, before.properties.keys())


def _is_markup_open(note: Note) -> bool:
    """After `](` or `<`, a space or a quote in any later name decides whether a link or a tag goes on."""
    text = note.text
    for link in note.links:
        text = text.replace(link.raw, "") if link.path in MOVED else text
    return "](" in text or "<" in text


class PlainLinker:
    def link_attributes(self, link: Link) -> dict[str, str]:
        return {"href": link.path}

    def embed(self, link: Link) -> str:
        return ""

    def remote_image(self, address: str, description: str) -> str:
        return ""

    def tag_address(self, tag: str) -> str:
        return tag

    def html_media(self, tag: str, attributes: dict[str, str]) -> str:
        return ""

    def code_block(self, code: str, language: str) -> str:
        return code

    def code(self, code: str) -> str:
        return code

    def math(self, source: str, is_block: bool) -> str:
        return source


def check_any_canvas(dice: Dice) -> None:
    frame = dice.pick(['{"nodes":[%s]}', '{"nodes":[{"type":"text","text":"%s"}]}', "%s"])
    text = dice.show(frame.replace("%s", dice.text(JSON_PIECES, 12)))
    try:
        note = parse_note("Map.canvas", text)
    except UnreadableError:
        return
    assert note.text.encode().count(b"\n") == text.count("\n")
    edited = apply_edits(
        text, LinkEditor("Map.canvas", text).retarget(lambda link: "New" if link.path == "A" else None)
    )
    wanted = ["New" if link.path == "A" else link.path for link in note.links]
    assert [link.path for link in parse_note("Map.canvas", edited).links] == wanted


CHECKS = (
    check_against_markdown_it,
    check_against_the_web_page,
    check_any_note,
    check_rewriting,
    check_any_canvas,
)


def target(folder: Path) -> Check:
    return lambda dice: dice.pick(CHECKS)(dice)


def run(lab: Lab) -> None:
    fuzz(lab, __name__, lab.work)
