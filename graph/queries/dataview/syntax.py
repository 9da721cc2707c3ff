"""A query's text in, its tree out."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from graph.queries.dataview.dates import NAMED_DATE, read_date
from graph.queries.dataview.durations import DURATION, NUMBER
from graph.queries.dataview.values import LINK, STRING, TAG, WORDS, unquoted
from graph.queries.errors import QueryFailure
from graph.queries.limits import MOST_CHARACTERS, check_depth
from graph.queries.results import ResultType
from indexer.markdown import EMOJI

_GRAMMAR = """
start: HEAD [columns] [_FROM source] clause* -> query
    | _INLINE expr -> same
columns: column (_COMMA column)* -> several
column: expr [_AS KEY]
clause: (WHERE | LIMIT) expr -> plain_clause
    | (GROUP | FLATTEN) column
    | SORT sorting (_COMMA sorting)*
sorting: expr [DIRECTION]
?source: origin | source LOGIC origin -> chain
?origin: ORIGIN -> atom | NOT origin -> negation | OPEN source CLOSE -> group
?expr: logic | PARAMETERS expr -> function
?logic: test | logic LOGIC test -> chain
?test: sum | test COMPARE sum -> chain
?sum: product | sum ADD product -> chain
?product: unary | product MULTIPLY unary -> chain
?unary: value | NOT unary -> negation
?value: ATOM -> atom
    | OPEN expr CLOSE -> group
    | LIST [exprs] END_LIST -> array
    | OBJECT [pairs] END_OBJECT -> record
    | value _DOT KEY -> member
    | value _INDEX expr END_LIST -> index
    | value _CALL [exprs] CLOSE -> call
exprs: expr (_COMMA expr)* -> several
pairs: KEY _COLON expr (_COMMA KEY _COLON expr)* -> several
%declare HEAD _FROM _INLINE _COMMA _AS KEY WHERE LIMIT GROUP FLATTEN SORT DIRECTION LOGIC ORIGIN NOT OPEN
%declare CLOSE PARAMETERS COMPARE ADD MULTIPLY ATOM LIST END_LIST OBJECT END_OBJECT _DOT _INDEX _CALL _COLON
"""
_NAME = r"[^\W\d_][\w-]*+"
_NAME_WITH_EMOJI = rf"(?:[^\W\d_]|[{EMOJI}])[\w{EMOJI}-]*+"
_CLAUSES = (
    r"(?i:(?P<_FROM>from)|(?P<WHERE>where)|(?P<LIMIT>limit)|(?P<GROUP>group\s+by)|(?P<FLATTEN>flatten))"
)
_CLOSERS = r"(?P<CLOSE>\))|(?P<END_LIST>\])|(?P<END_OBJECT>\})"
# What a stretch of text is depends on what may come next: `-1` is a number only where a value may start,
# and `sort` a clause only where one has ended. A token whose name is in lower case is a leaf of the tree.
_EXPECTED = {
    "value": rf"(?P<link>{LINK})|(?P<number>{NUMBER})|(?P<string>{STRING})|{_CLAUSES}(?![\w-])|{_CLOSERS}"
    rf"|(?P<date>date\(\s*(?:{NAMED_DATE}|\d{{4}}-\d\d(?:[\dTZ:.+-]|\[[\w+/-]+\])*+)\s*\))"
    rf"|(?P<duration>dur\(\s*{DURATION}\s*\))|(?P<PARAMETERS>\((?:\s*+NAMED\s*+,?)*+\s*+\)\s*+=>)"
    r"|(?P<name>NAMED)|(?P<NOT>!)|(?P<OPEN>\()|(?P<LIST>\[)|(?P<OBJECT>\{)",
    "operator": rf"(?:{_CLAUSES}|(?i:(?P<SORT>sort)|(?P<_AS>as)|(?P<DIRECTION>(?:asc|desc)(?:ending)?)))"
    r"(?![\w-])"
    rf"|(?P<LOGIC>[&|]|(?i:and|or)\b)|(?P<COMPARE>[<>!]=|[<>=])|(?P<ADD>[+-])|(?P<MULTIPLY>[*/%])|{_CLOSERS}"
    r"|(?P<_COMMA>,)|(?P<_COLON>:)|(?<!\s)(?:(?P<_DOT>\.)|(?P<_INDEX>\[)|(?P<_CALL>\())",
    "key": rf"(?P<KEY>NAMED|{STRING})|(?P<END_OBJECT>\}})",
    "source": rf"(?P<NOT>[!-])|(?P<OPEN>\()|(?P<tag>{TAG})|(?P<folder>{STRING})|(?P<incoming>{LINK})"
    rf"|(?P<outgoing>outgoing\(\s*{LINK}\s*\))|(?P<csv>csv\(\s*{STRING}\s*\))",
}
_WANTED = {
    "value": "a value",
    "operator": "an operator, a comma or a clause",
    "key": "a name",
    "source": 'a #tag, a "folder" or a [[link]]',
}
_ENDS_A_VALUE = ("ATOM", "ORIGIN", "KEY", "CLOSE", "END_LIST", "END_OBJECT", "DIRECTION")
_SPACE = re.compile(r"(?:\s++|//.*+)*+")
NodeKind = Literal[
    "number", "string", "key", "word", "date", "duration", "link", "name",
    "group", "not", "chain", "array", "object", "function", "index", "call",
    "tag", "folder", "incoming", "outgoing", "csv",
]  # fmt: skip
Keyword = Literal["WHERE", "LIMIT", "GROUP", "FLATTEN", "SORT"]


class SyntaxNode(NamedTuple):
    """Part of an expression or a source, at `text[start:end]`.

    `value` is a leaf's text, a function's parameters, or an object's keys. A `chain` is worked out from left
    to right, and its `value` holds the operator before each later part.
    """

    kind: NodeKind
    start: int
    end: int
    value: Any
    parts: list["SyntaxNode"]
    depth: int


class Column(NamedTuple):
    node: SyntaxNode
    name: str | None = None  # as given with AS
    descending: bool = False

    def title(self, text: str) -> str:
        lines = text[self.node.start : self.node.end].split("\n")
        return "".join(map(str.strip, lines)) if self.name is None else self.name


class Clause(NamedTuple):
    keyword: Keyword
    columns: list[Column]


class ParsedQuery(NamedTuple):
    type: ResultType
    with_id: bool
    columns: list[Column]
    source: SyntaxNode | None
    clauses: list[Clause]


def _node(kind: NodeKind, start: Any, end: Any, parts: list[SyntaxNode], value: Any = None) -> SyntaxNode:
    depth = 1 + max((part.depth for part in parts), default=0)
    check_depth(depth, start)
    return SyntaxNode(kind, start, end, value, parts, depth)


def _key(token: Token) -> str:
    return unquoted(token) if token[0] == '"' else str(token)


def _chain(left: SyntaxNode, sign: Token, right: SyntaxNode) -> SyntaxNode:
    operator = {"and": "&", "or": "|"}.get(sign.lower(), str(sign))
    if left.kind != "chain":
        return _node("chain", left.start, right.end, [left, right], [operator])
    left.parts.append(right)
    left.value.append(operator)
    return left._replace(end=right.end, depth=max(left.depth, right.depth + 1))


def _query(
    head: Token, columns: list[Column] | None, source: SyntaxNode | None, *clauses: Clause
) -> ParsedQuery:
    kind: Any = head.split()[0].lower()
    columns = columns or []
    if kind == "list" and (len(columns) > 1 or (columns and columns[0].name is not None)):
        raise QueryFailure("LIST shows one value, without a name; use TABLE", columns[-1].node.start)
    if kind == "calendar" and len(columns) != 1:
        raise QueryFailure("CALENDAR takes one date", head.end_pos or 0)
    return ParsedQuery(kind, len(head.split()) == 1, columns, source, list(clauses))


class _Builder:
    """What each rule of the grammar makes of its parts."""

    def __getattr__(self, rule: str) -> Any:
        if rule not in _RULES:
            raise AttributeError(rule)
        return lambda parts: _RULES[rule](*parts)


_RULES: dict[str, Any] = {
    "query": _query,
    "chain": _chain,
    "same": lambda node: node,
    "several": lambda *parts: list(parts),
    "column": lambda node, name: Column(node, name and _key(name)),
    "sorting": lambda node, way: Column(node, None, bool(way) and way[0] in "dD"),
    "clause": lambda word, *columns: Clause(word.type, list(columns)),
    "plain_clause": lambda word, node: Clause(word.type, [Column(node)]),
    "atom": lambda token: token.value,
    "negation": lambda sign, node: _node("not", sign.start_pos, node.end, [node]),
    "group": lambda a, node, z: _node("group", a.start_pos, z.end_pos, [node]),
    "function": lambda names, node: _node(
        "function", names.start_pos, node.end, [node], re.findall(r"[^\s(),=>]+", names)
    ),
    "array": lambda a, parts, z: _node("array", a.start_pos, z.end_pos, parts or []),
    "record": lambda a, pairs, z: _node(
        "object", a.start_pos, z.end_pos, (pairs or [])[1::2], [_key(key) for key in (pairs or [])[::2]]
    ),
    "member": lambda node, key: _node(
        "index", node.start, key.end_pos, [node, _node("key", key.start_pos, key.end_pos, [], _key(key))]
    ),
    "index": lambda node, key, z: _node("index", node.start, z.end_pos, [node, key]),
    "call": lambda node, parts, z: _node("call", node.start, z.end_pos, [node, *(parts or [])]),
}


class _Given(Lexer):
    """Hands the parser the tokens that `_tokens` makes."""

    def __init__(self, settings: object) -> None:
        pass

    def lex(self, tokens: Any) -> Any:  # type: ignore[override]
        return tokens


_parsers: list[Lark] = []


def load_parser(cache_folder: str = "") -> Lark:
    """The one parser. Building its tables costs as much as a search, so they are kept in the cache."""
    if not _parsers:
        kept = bool(cache_folder) and os.path.join(cache_folder, "dataview-grammar")
        _parsers.append(Lark(_GRAMMAR, parser="lalr", lexer=_Given, transformer=_Builder(), cache=kept))
    return _parsers[0]


def _tokens(text: str, inline: bool) -> Iterator[Token]:
    name = _NAME if text.isascii() else _NAME_WITH_EMOJI
    at, expected, in_source = 0, "value", False
    brackets: list[str] = []
    if inline:
        yield Token("_INLINE", "", 0)
    else:
        at = _after_space(text, 0)
        head = re.compile(r"(?i)(?:(?:table|list)(?:\s+without\s+id)?|task|calendar)\b").match(text, at)
        if not head:
            raise QueryFailure("a query starts with TABLE, LIST, TASK or CALENDAR", at)
        yield Token("HEAD", head[0], at, end_pos=head.end())
        at, expected = head.end(), "operator" if head[0].lower() == "task" else "value"
    previous = ""
    while (at := _after_space(text, at)) < len(text):
        match = re.compile(_EXPECTED[expected].replace("NAMED", name)).match(text, at)
        if not match or (previous == "_DOT" and text[at] == '"'):
            found = "a quote that is not closed" if text[at:].count('"') == 1 and text[at] == '"' else ""
            found = found or f"`{text[at : at + 30].split()[0]}`"
            hint = '. SORT cannot be the first clause: put FROM "" before it' if previous == "sort" else ""
            raise QueryFailure(f"expected {_WANTED[expected]}, found {found}{hint}", at)
        kind = match.lastgroup or ""
        token = Token(kind, match[0], at, end_pos=match.end())
        if kind.islower():
            token.type = "ORIGIN" if in_source else "ATOM"
            token.value = _leaf(kind, match[0], at)
        yield token
        if kind in ("OPEN", "LIST", "OBJECT", "_INDEX", "_CALL"):
            brackets.append(kind)
            check_depth(len(brackets), at)
        elif kind in ("CLOSE", "END_LIST", "END_OBJECT"):
            brackets.pop()
        in_source = kind == "_FROM" or (
            in_source and kind not in ("WHERE", "LIMIT", "GROUP", "FLATTEN", "SORT")
        )
        if token.type in _ENDS_A_VALUE:
            expected = "operator"
        elif kind in ("_DOT", "_AS", "OBJECT") or (kind == "_COMMA" and brackets[-1:] == ["OBJECT"]):
            expected = "key"
        else:
            expected = "source" if in_source else "value"
        at, previous = match.end(), match[0].lower() if kind == "name" else kind


def _after_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _leaf(kind: Any, text: str, at: int) -> SyntaxNode:
    value = text.partition("(")[2][:-1].strip() if kind in ("date", "duration", "outgoing", "csv") else text
    if kind == "date" and value[0].isdigit() and not read_date(value):
        raise QueryFailure(f"{value} is not a date", at, "failed")
    if kind in ("string", "folder", "csv"):
        value = unquoted(value)
    return _node("word" if kind == "name" and text in WORDS else kind, at, at + len(text), [], value)


@lru_cache(256)
def _parse(text: str, inline: bool) -> Any:
    if len(text) > MOST_CHARACTERS:
        raise QueryFailure(f"the query is longer than {MOST_CHARACTERS:,} characters", 0, "limit")
    parser = load_parser().parse_interactive("")
    try:
        for token in _tokens(text, inline):
            parser.feed_token(token)
        return parser.feed_token(Token("$END", "", len(text)))
    except UnexpectedToken as error:
        found = error.token
        if found.type == "$END":
            raise QueryFailure("the query ends too early", len(text.rstrip())) from None
        hint = ": there is one FROM, before the other clauses" if found.type == "_FROM" else ""
        raise QueryFailure(f"`{found}` cannot stand here{hint}", found.start_pos) from None


def parse_query(text: str) -> ParsedQuery:
    query: ParsedQuery = _parse(text, False)
    return query


def parse_expression(text: str) -> SyntaxNode:
    node: SyntaxNode = _parse(text, True)
    return node
