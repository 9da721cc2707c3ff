"""The grammar of a Bases expression."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from graph.queries.bases.trees import Expression, Kind
from graph.queries.errors import QueryFailure
from graph.queries.limits import check_depth

_GRAMMAR = r"""
?either: both | either OR both -> binary
?both: equality | both AND equality -> binary
?equality: order | equality EQUALS order -> binary
?order: sum | order COMPARES sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product TIMES signed -> binary
?signed: atom | (NOT | MINUS) signed -> unary
?atom: NUMBER -> number | STRING -> string | REGEX -> regex | NAME -> name | "(" either ")"
    | OPEN items "]" -> array | atom OPEN either "]" -> index | atom "." NAME -> member
    | NAME "(" items ")" -> call | atom "." NAME "(" items ")" -> method
items: (either ("," either)*)?
OR: "||"
AND: "&&"
EQUALS: /[=!]=/
COMPARES: /[<>]=?/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/%]/
NOT: "!"
OPEN: "["
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/s
REGEX: /\/(\\.|\[(\\.|[^\]\\])*\]|[^\/\\\[])+\/[a-z]*/
NAME: /[^\s!-#%-@\[-^`{-~“”„‘’][^\s!-#%-\/:-@\[-^`{-~“”„]*/
%ignore /\s+/
"""
_WORDS = {"true": True, "false": False, "null": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


def _node(kind: Kind, token: Token, value: Any, *parts: Expression) -> Expression:
    start, depth = token.start_pos or 0, 1 + max((part.depth for part in parts), default=0)
    check_depth(depth, start)
    return Expression(kind, value, parts, start, start + len(token), depth)


def _unescaped(match: re.Match[str]) -> str:
    sign = match[1]
    if len(sign) > 1:
        return bytes.fromhex(sign.replace("\\", "").replace("u", "")).decode("utf-16-be", "replace")
    return _ESCAPES.get(sign, sign)


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def items(self, *items: Expression) -> tuple[Expression, ...]:
        return items

    def number(self, token: Token) -> Expression:
        return _node("literal", token, float(token))

    def string(self, token: Token) -> Expression:
        escape = r"(?s)\\(u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*|.)"
        return _node("literal", token, re.sub(escape, _unescaped, token[1:-1]))

    def regex(self, token: Token) -> Expression:
        return _node("regex", token, tuple(token[1:].rsplit("/", 1)))

    def name(self, token: Token) -> Expression:
        return _node("literal", token, _WORDS[token]) if token in _WORDS else _node("name", token, str(token))

    def array(self, token: Token, items: tuple[Expression, ...]) -> Expression:
        return _node("array", token, None, *items)

    def index(self, subject: Expression, token: Token, key: Expression) -> Expression:
        return _node("index", token, None, subject, key)

    def member(self, subject: Expression, token: Token) -> Expression:
        return _node("member", token, str(token), subject)

    def call(self, token: Token, items: tuple[Expression, ...]) -> Expression:
        return _node("call", token, str(token), *items)

    def method(self, subject: Expression, token: Token, items: tuple[Expression, ...]) -> Expression:
        return _node("method", token, str(token), subject, *items)

    def unary(self, token: Token, operand: Expression) -> Expression:
        return _node("unary", token, str(token), operand)

    def binary(self, left: Expression, token: Token, right: Expression) -> Expression:
        return _node("binary", token, str(token), left, right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="either", parser="lalr", transformer=_Builder())


def parse(text: str) -> Expression:
    try:
        tree: Any = _parser().parse(text)
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        if token is not None and token.type == "$END":
            raise QueryFailure("the expression ends too soon", len(text.rstrip())) from None
        at = error.pos_in_stream or 0
        found = str(token or text[at])[:30]
        advice = {"=": "; compare with ==", "and": "; write &&", "or": "; write ||"}.get(found.lower(), "")
        advice = "; use straight quotes" if found in "“”„‘’" else advice
        if text[at] in "\"'" and token is None:
            raise QueryFailure("the quote is not closed", at) from None
        raise QueryFailure(f"'{found}' cannot stand here{advice}", at) from None
    node: Expression = tree
    return node
