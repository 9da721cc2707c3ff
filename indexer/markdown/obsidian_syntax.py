"""Obsidian's additions to Markdown, as rules that make markdown-it tokens. `html` turns them into HTML."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.rules_inline import text as plain_text
from markdown_it.token import Token

from indexer.markdown.fences import last_line
from indexer.markdown.inline import REST_OF_MATH, TAG, WIKILINK, wikilink

_LINK_OR_EMBED = re.compile(f"!?{WIKILINK}")
_TAG = re.compile(f"#({TAG})")
_CALLOUT = re.compile(r"\[!([^\[\]|\n]+)(?:\|[^\]\n]*)?\]([+-]?)[ \t]*([^\n]*)\n?")
_TASK = re.compile(r"\[(.)\](?:[ \t]+|$)")
_BLOCK_ID = re.compile(r"(?:^|\s|(?<=\]))\^[A-Za-z0-9-]+$")
_FIELD = re.compile(r"[\[(]([^\[\]()\n`]{1,100}?)::")
_LONGEST_FIELD = 1000
_ADDRESS = re.compile(r"https?://[^\s<>，。）]*[^\s<>，。）.,;:!?'\")\]]")


def obsidian_syntax(parser: MarkdownIt) -> None:
    """A markdown-it plugin."""
    parser.block.ruler.before("fence", "obsidian_block", _block, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    for name, rule in (("tag", _tag), ("math", _math), ("comment", _comment), ("highlight", _highlight)):
        parser.inline.ruler.before("link", name, rule)
    parser.inline.ruler.after("link", "field", _field)
    parser.inline.ruler.at("text", _text)
    parser.inline.ruler.at("emphasis", partial(_beside_punctuation, emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", partial(_beside_punctuation, strikethrough.tokenize))
    parser.core.ruler.after("block", "obsidian_markers", _markers)
    parser.core.ruler.push("no_empty_lines", _drop_empty_lines)
    parser.core.ruler.push("bare_addresses", _bare_addresses)


def _block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Maths between `$$`, or a comment between `%%`, over several lines."""

    def text_of(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    mark = text_of(line)[:2]
    last = last_line(state, mark, line, end) if mark in ("$$", "%%") else None
    if last is None or last == end:
        return False
    if not silent:
        state.line = last + 1
        inside, _, rest = "\n".join(map(text_of, range(line, last + 1)))[2:].partition(mark)
        if mark == "$$":
            token = state.push("math_block", "", 0)
            token.content, token.map = inside.strip(), [line, last + 1]
        if rest.strip():
            state.push("paragraph_open", "p", 1).map = [last, last + 1]
            token = state.push("inline", "", 0)
            token.content, token.children = rest.strip(), []
            state.push("paragraph_close", "p", -1)
    return True


def _emit(state: StateInline, silent: bool, kind: str, content: str, end: int, markup: str = "") -> bool:
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.markup = content, markup
    state.pos = end
    return True


def _wikilink(state: StateInline, silent: bool) -> bool:
    match = _LINK_OR_EMBED.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        state.push("wikilink", "", 0).meta["link"] = wikilink(match[0])
    state.pos = match.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    match = _TAG.match(state.src, state.pos, state.posMax)
    if match is None or match[1].isdigit() or state.linkLevel:
        return False
    before = state.src[max(state.pos - 4, 0) : state.pos].rstrip("*_~=")
    return (not before or before[-1].isspace()) and _emit(state, silent, "tag", match[1], match.end())


def _closer(state: StateInline, mark: str) -> int:
    """Where the `mark` that stands here is closed, or -1."""
    opens = state.src.startswith(mark, state.pos)
    return state.src.find(mark, state.pos + len(mark), state.posMax) if opens else -1


def _math(state: StateInline, silent: bool) -> bool:
    if (end := _closer(state, "$$")) >= 0:
        return _emit(state, silent, "math_inline", state.src[state.pos + 2 : end], end + 2, "$$")
    if state.src.startswith("$$", state.pos, state.posMax):
        return _emit(state, silent, "text", "$$", state.pos + 2)
    match = state.src[state.pos] == "$" and REST_OF_MATH.match(state.src, state.pos + 1, state.posMax)
    return _emit(state, silent, "math_inline", match[0][:-1], match.end()) if match else False


def _comment(state: StateInline, silent: bool) -> bool:
    end = _closer(state, "%%")
    return end >= 0 and _emit(state, silent, "text", "", end + 2)


def _highlight(state: StateInline, silent: bool) -> bool:
    start, end = state.pos + 2, _closer(state, "==")
    if end <= start or state.src[start] in " =" or state.src[end - 1] == " ":
        return False
    if not silent:
        state.push("mark_open", "mark", 1)
        _read_inside(state, start, end)
        state.push("mark_close", "mark", -1)
    state.pos = end + 2
    return True


def _read_inside(state: StateInline, start: int, end: int) -> None:
    limit, state.pos, state.posMax = state.posMax, start, end
    state.md.inline.tokenize(state)
    state.posMax = limit


def _text(state: StateInline, silent: bool) -> bool:
    """markdown-it's plain text would run on past the round bracket that opens a field."""
    start, limit = state.pos, state.posMax
    if not plain_text(state, True):
        return False
    end, state.pos = min(state.pos, limit), start
    bracket = state.src.rfind("(", start, end)
    if bracket == start and _field(state, silent):
        return True
    state.pos = bracket if bracket > start and _FIELD.match(state.src, bracket, limit) else end
    state.pending += "" if silent else state.src[start : state.pos]
    return True


def _field(state: StateInline, silent: bool) -> bool:
    """Dataview's `[key:: value]`, and `(key:: value)`, which hides its key. Only a page shows them so."""
    head = _FIELD.match(state.src, state.pos, state.posMax)
    if head is None or silent or "linker" not in state.env:
        return False
    pair, depth = "[]" if head[0][0] == "[" else "()", 1
    if pair == "()" and state.src[head.end() : head.end() + 1].isalpha():
        return False  # as likely (std::vector) as a field
    for end in range(head.end(), min(state.posMax, head.end() + _LONGEST_FIELD)):
        depth += (state.src[end] == pair[0]) - (state.src[end] == pair[1])
        if not depth:
            state.push("field_open", "span", 1).attrSet("class", "field")
            if pair == "[]":
                state.push("field_key", "", 0).content = head[1].strip("*_ ")
            _read_inside(state, head.end(), end)
            state.push("field_close", "span", -1)
            state.pos = end + 1
            return True
    return False


def _beside_punctuation(rule: Callable[[StateInline, bool], bool], state: StateInline, silent: bool) -> bool:
    """Unlike CommonMark, Obsidian takes marks between a letter and punctuation: `打开**[[设置]]**`."""
    start, known = state.pos, len(state.delimiters)
    if not rule(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    is_loose = state.pos - start > 1 or "W" in map(east_asian_width, before + after)

    def is_letter(character: str) -> bool:
        """`snake_case` keeps its underscores, so those yield only to scripts that have no spaces."""
        return character.isalnum() and (state.src[start] != "_" or east_asian_width(character) == "W")

    for mark in state.delimiters[known:] if is_loose else ():
        mark.open |= is_letter(before) and not after.isspace()
        mark.close |= is_letter(after) and not before.isspace()
    return True


def _markers(state: StateCore) -> None:
    """Read what starts or ends a paragraph: a callout's head, a task's box and a block id."""
    tokens, quotes = state.tokens, []
    result: list[Token] = []
    for index, token in enumerate(tokens):
        result.append(token)
        if token.type == "blockquote_open":
            quotes.append(token)
            first = tokens[index + 1]
            if (
                first.type == "heading_open"
                and "#" not in first.markup
                and _CALLOUT.match(tokens[index + 2].content)
            ):
                first.type, tokens[index + 3].type = "paragraph_open", "paragraph_close"
                first.tag = tokens[index + 3].tag = "p"  # dashes below a callout's title make no heading
            if first.type == "paragraph_open":
                result += _callout(token, tokens[index + 2])
        elif token.type == "blockquote_close":
            token.tag = quotes.pop().tag
        elif token.type == "inline" and tokens[index - 1].type in ("heading_open", "td_open"):
            token.content = _BLOCK_ID.sub("", token.content) if _ends_line(tokens, index) else token.content
        elif token.type == "inline" and tokens[index - 1].type == "paragraph_open":
            token.content = _BLOCK_ID.sub("", token.content)
            if tokens[index - 2].type == "list_item_open" and (task := _TASK.match(token.content)):
                tokens[index - 2].attrSet("class", "task" if task[1] == " " else "task done")
                token.content = token.content[task.end() :]
                token.children = [Token("checkbox", "", 0, content=task[1])]
    state.tokens = result


def _ends_line(tokens: list[Token], index: int) -> bool:
    """Whether it is a heading's text, or a row's only text: an id below a table is read as a row."""
    if tokens[index - 1].type == "heading_open":
        return True
    is_first = tokens[index - 2].type == "tr_open"
    return is_first and not (tokens[index + 2].type == "td_open" and tokens[index + 3].content)


def _callout(quote: Token, first: Token) -> list[Token]:
    """Make the quote a callout if its first line says so, and return the tokens of its title."""
    head = _CALLOUT.match(first.content)
    if head is None:
        return []
    kind, fold, title = head[1].strip().lower(), head[2], head[3]
    first.content = first.content[head.end() :]
    quote.tag, tag = ("details", "summary") if fold else ("div", "div")
    quote.attrs |= {"class": "callout", "data-callout": kind} | ({"open": ""} if fold == "+" else {})
    return [
        Token("callout_title_open", tag, 1, attrs={"class": "callout-title"}),
        Token("inline", "", 0, content=title or kind.capitalize(), children=[]),
        Token("callout_title_close", tag, -1),
    ]


def _drop_empty_lines(state: StateCore) -> None:
    """A line that held only a comment leaves no gap."""
    for token in state.tokens:
        if token.children and "%%" in token.content:
            kept: list[Token] = []
            for child in token.children:
                starts_line = not kept or kept[-1].type == "softbreak"
                blank = child.type in ("text", "softbreak") and not child.content.strip()
                kept += [] if starts_line and blank else [child]
            token.children = kept


def _bare_addresses(state: StateCore) -> None:
    for token in state.tokens:
        if token.children and "://" in token.content:
            token.children = list(_with_addresses(token.children))


def _with_addresses(tokens: list[Token]) -> Iterator[Token]:
    linked = False
    for token in tokens:
        if token.tag == "a" or (token.type == "html_inline" and re.match(r"(?i)</?a\b", token.content)):
            linked = token.nesting >= 0 and not token.content.startswith("</")
        if linked or token.type != "text":
            yield token
            continue
        text, done = token.content, 0
        for match in _ADDRESS.finditer(text):
            end = match.end() + (
                match[0].count("(") > match[0].count(")") and text.startswith(")", match.end())
            )
            yield Token("text", "", 0, content=text[done : match.start()])
            yield Token("link_open", "a", 1, attrs={"href": text[match.start() : end]})
            yield Token("text", "", 0, content=text[match.start() : end])
            yield Token("link_close", "a", -1)
            done = end
        yield Token("text", "", 0, content=text[done:])
