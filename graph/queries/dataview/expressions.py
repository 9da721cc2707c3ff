"""An expression's tree, made into a function of a row."""

from collections.abc import Callable, Mapping

from graph.queries.dataview.dates import date_named
from graph.queries.dataview.durations import read_duration
from graph.queries.dataview.functions import call
from graph.queries.dataview.operators import Environment, member, operate
from graph.queries.dataview.syntax import SyntaxNode
from graph.queries.dataview.values import MISSING, WORDS, Layered, Value, is_true, read_link, type_of
from graph.queries.errors import QueryFailure

Row = Mapping[str, Value]
Compiled = Callable[[Row], Value]
_LITERALS: dict[str, Callable[[Environment, str], Value]] = {
    "number": lambda context, text: float(text),
    "string": lambda context, text: text,
    "key": lambda context, text: text,
    "word": lambda context, text: WORDS[text],
    "date": lambda context, text: date_named(text, context.source.now),
    "duration": lambda context, text: read_duration(text),
    "link": lambda context, text: read_link(text, context.resolve),
}


def compiled(node: SyntaxNode, context: Environment) -> Compiled:
    """Both sides of `and` and `or`, and all of a function's arguments, are always worked out."""
    if node.kind in _LITERALS:
        constant = _LITERALS[node.kind](context, node.value)
        return lambda row: constant
    if node.kind == "name":
        name = node.value
        if name == "this":
            return lambda row: context.this if (value := row.get(name, MISSING)) is MISSING else value
        return lambda row: row.get(name)
    parts = [compiled(part, context) for part in node.parts]
    match node.kind:
        case "group":
            return parts[0]
        case "not":
            return lambda row: not is_true(parts[0](row))
        case "array":
            return lambda row: [part(row) for part in parts]
        case "object":
            return lambda row: {key: part(row) for key, part in zip(node.value, parts, strict=True)}
        case "function":
            return lambda row: _function(node.value, parts[0], row, context)
        case "index":
            whole, key = parts
            if node.parts[0].kind == "name" and node.parts[0].value == "row":
                return _placed(
                    lambda row: member(context, Layered(row, {"this": context.this}), key(row)), node
                )
            return _placed(lambda row: member(context, whole(row), key(row)), node)
        case "call":
            head, *given = parts
            if node.parts[0].kind == "name":
                name = node.parts[0].value
                return _placed(lambda row: call(context, name, *[part(row) for part in given]), node)
            return _placed(lambda row: _called(context, head(row), [part(row) for part in given]), node)
    return _chain(node, parts, context)


def _chain(node: SyntaxNode, parts: list[Compiled], context: Environment) -> Compiled:
    steps = list(zip(node.value, parts[1:], strict=True))

    def chain(row: Row) -> Value:
        value = parts[0](row)
        for sign, part in steps:
            value = operate(context, sign, value, part(row))
        return value

    return _placed(chain, node)


def _placed(run: Compiled, node: SyntaxNode) -> Compiled:
    """Gives a failure the place of the innermost expression that it came from."""

    def placed(row: Row) -> Value:
        try:
            return run(row)
        except QueryFailure as failure:
            failure.offset = failure.offset or node.start
            raise
        except (ValueError, ArithmeticError, LookupError, OSError) as error:  # the last, for a far-off date
            raise QueryFailure(str(error), node.start, "failed") from None

    return placed


def _function(names: list[str], body: Compiled, row: Row, context: Environment) -> Value:
    def function(*values: Value) -> Value:
        context.budget.step()
        return body(Layered(dict(zip(names, values, strict=False)), row))

    return function


def _called(context: Environment, function: Value, values: list[Value]) -> Value:
    if type(function) is str:
        return call(context, function, *values)
    if not callable(function):
        raise ValueError(f"a value of the type {type_of(function)} cannot be called")
    return function(*values)
