"""The block structure of a note, from markdown-it's block rules.

The rules are markdown-it's own. They are chosen by a line's first character instead of tried in turn, and
they leave places instead of tokens, which makes a cold index several times faster. `$$` and `%%` blocks
are Obsidian's additions.
"""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from indexer.errors import UnreadableError
from indexer.markdown import limits
from indexer.markdown.fences import last_line
from indexer.markdown.line_syntax import BULLET
from indexer.markdown.model import BlockKind
from indexer.markdown.simple_blocks import Leaf, add_simple_leaves

Rule = Callable[[StateBlock, int, int, bool], bool]
_UNDERLINE = re.compile(r"\n[ \t>]*+(?:=++|-++)[ \t]*+(?:\n|\Z)")
_LIST_ITEM = re.compile(rf"{BULLET}[ \t]")
_UNUSED_TOKEN = Token("", "", 0)


def parsed_leaves(text: str, offset: int = 0, first_line: int = 0, *, shortcut: bool = False) -> list[Leaf]:
    """The blocks of `text` from `offset` on, which is where `first_line` starts.

    With `shortcut`, the rules are spared the simple blocks that stand in no quote or list.
    Raises UnreadableError for a note that nests too deeply or would take too long.
    """
    state = _State(text, offset, first_line, shortcut)
    _PARSER.block.tokenize(state, 0, state.lineMax)
    return state.leaves


class _State(StateBlock):
    def __init__(self, text: str, offset: int, first_line: int, shortcut: bool) -> None:
        super().__init__(text[offset:], _PARSER, {"text": text, "offset": offset}, [])
        self.text, self.offset, self.first_line, self.shortcut = text, offset, first_line, shortcut
        self.leaves: list[Leaf] = []
        self.containers: list[Rule] = []
        self.has_underline = _UNDERLINE.search(self.src) is not None
        # Some short inputs make the rules look at every line once for each line.
        self.budget = 50_000 + 2 * self.lineMax
        self.lines_read = 0

    def push(self, ttype: str, tag: str, nesting: int) -> Token:
        return _UNUSED_TOKEN

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        return ""

    def text_of(self, line: int) -> str:
        return self.src[self.bMarks[line] + self.tShift[line] : self.eMarks[line]]

    def take_simple_blocks(self, line: int) -> bool:
        start = self.offset + self.bMarks[line]
        self.line = (
            add_simple_leaves(self.leaves, self.text, start, self.first_line + line)[1] - self.first_line
        )
        return self.line > line

    def advance(self, line: int) -> None:
        """Most of the budget is earned by getting on, so that a tangle in a long note is refused early."""
        self.budget += 20 * (line - self.lines_read)
        self.lines_read = line

    def spend(self, work: int = 1) -> None:
        self.budget -= work
        if self.budget < 0:
            raise UnreadableError("its quotes, lists or tables are too tangled to read within the work limit")

    def keep(self, kind: BlockKind, line: int, end_line: int) -> None:
        lines = (self.first_line + line, self.first_line + end_line)
        span = (self.offset + self.bMarks[line] + self.tShift[line], self.offset + self.eMarks[end_line - 1])
        quoted = rules_block.blockquote in self.containers
        self.leaves.append(Leaf(kind, *lines, *span, quoted, bool(self.containers)))


def _fenced_by(mark: str) -> Rule:
    """A block from a line that starts with `mark` to the next line that holds it."""

    def rule(state: Any, line: int, end: int, silent: bool) -> bool:
        last = last_line(state, mark, line, end)
        if last == end:
            state.spend(end - line)
        if last is None or last == end:
            return False
        state.line = state.line if silent else last + 1
        return True

    return rule


def _footnote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if not state.src.startswith("[^", state.bMarks[line] + state.tShift[line]):
        return False
    from mdit_py_plugins.footnote.index import footnote_def

    return footnote_def(state, line, end, silent)


_math, _comment = _fenced_by("$$"), _fenced_by("%%")
_BY_FIRST_CHARACTER: dict[str, tuple[Rule, ...]] = {
    **dict.fromkeys("`~", (rules_block.fence,)),
    **dict.fromkeys("-*", (rules_block.hr, rules_block.list_block)),
    **dict.fromkeys("+0123456789", (rules_block.list_block,)),
    "_": (rules_block.hr,),
    ">": (rules_block.blockquote,),
    "<": (rules_block.html_block,),
    "#": (rules_block.heading,),
    "$": (_math,),
    "%": (_comment,),
    "[": (_footnote,),
}
_CONTAINERS = (rules_block.list_block, rules_block.blockquote, _footnote)
_KINDS: dict[Rule, BlockKind] = {
    rules_block.fence: "code",
    rules_block.html_block: "html",
    rules_block.heading: "heading",
    _math: "math",
    _comment: "comment",
}


def _block(state: Any, line: int, end: int, silent: bool) -> bool:
    """Read the block that starts on `line`."""
    state.advance(line)
    if state.shortcut and not state.containers and state.take_simple_blocks(line):
        return True
    text = state.text_of(line)
    if "|" in text and rules_block.table(state, line, end, False):
        _keep_table(state, line)
    elif state.sCount[line] - state.blkIndent >= 4:
        if state.containers[-1:] == [rules_block.list_block] and _LIST_ITEM.match(text):
            state.line = line + 1  # people indent a sub-item further than CommonMark allows
            state.keep("item", line, state.line)
        else:
            rules_block.code(state, line, end, False)
            state.keep("code", line, state.line)
    elif not any(_apply(rule, state, line, end) for rule in _BY_FIRST_CHARACTER.get(text[0], ())):
        _paragraph(state, line, end)
    return True


def _keep_table(state: _State, line: int) -> None:
    state.advance(state.line)
    cells = state.text_of(line + 1).count("|") * (state.line - line)
    characters = state.eMarks[state.line - 1] - state.bMarks[line]
    state.spend(max(cells - characters, 0))  # the rule has filled in the cells that short rows lack
    state.keep("header", line, line + 1)
    for row in range(line + 2, state.line):
        state.keep("row", row, row + 1)


def _apply(rule: Rule, state: _State, line: int, end: int) -> bool:
    if rule in _CONTAINERS:
        if len(state.containers) > limits.MARKDOWN_DEPTH:
            raise UnreadableError(f"it nests deeper than the limit of {limits.MARKDOWN_DEPTH} levels")
        state.containers.append(rule)
        matched = rule(state, line, end, False)
        state.containers.pop()
        return matched
    matched = rule(state, line, end, False)
    if matched and rule in _KINDS:
        state.keep(_KINDS[rule], line, state.line)
    return matched


def _paragraph(state: _State, line: int, end: int) -> None:
    if line + 1 >= state.lineMax or state.isEmpty(line + 1):
        state.line = line + 1
    else:
        parent = state.parentType
        underlined = state.has_underline and rules_block.lheading(state, line, end, False)
        state.parentType = parent
        if underlined:
            state.keep("heading", line, state.line)
            return
        rules_block.paragraph(state, line, end, False)
    in_list = state.containers[-1:] == [rules_block.list_block]
    marker = in_list and state.src[state.bMarks[line] : state.bMarks[line] + state.tShift[line]].strip()
    state.keep("item" if marker else "paragraph", line, state.line)


def _interrupter(*, tables: bool, never: tuple[Rule, ...] = ()) -> Rule:
    """A rule that says whether the line ends the paragraph, quote or list before it."""

    def rule(state: Any, line: int, end: int, silent: bool) -> bool:
        state.spend()
        text = state.text_of(line)
        if tables and "|" in text and rules_block.table(state, line, end, True):
            return True
        candidates = _BY_FIRST_CHARACTER.get(text[:1], ())
        return any(start(state, line, end, True) for start in candidates if start not in never)

    return rule


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark")
    ruler = parser.block.ruler
    # `_block` always matches, so the rules after it are reached only as interrupters.
    ruler.before("table", "any_block", _block)
    ruler.push("ends_paragraph", _interrupter(tables=True), {"alt": ["paragraph"]})
    ruler.push("ends_quote", _interrupter(tables=False), {"alt": ["blockquote"]})
    ruler.push("ends_list", _interrupter(tables=False, never=(rules_block.list_block,)), {"alt": ["list"]})
    # The rules ask whether "code" is enabled before they treat an indent as code.
    ruler.enableOnly(["any_block", "code", "ends_paragraph", "ends_quote", "ends_list"])
    return parser


_PARSER = _parser()
