"""The value of a Bases expression for one file."""

from collections.abc import Mapping
from typing import Any

from graph.queries.bases.document import Written, split_id
from graph.queries.bases.files import FIELDS, Files
from graph.queries.bases.functions import GLOBALS, METHOD_NAMES, Function, method_of, operate
from graph.queries.bases.trees import Expression
from graph.queries.bases.values import (
    BasesDuration,
    BasesLink,
    Date,
    File,
    Host,
    Mismatch,
    RegExp,
    Value,
    duration_field,
    is_true,
    text,
    type_of,
)
from graph.queries.errors import QueryFailure
from graph.queries.limits import check_depth, check_rows
from graph.queries.source import RowSource

LOOPS = {"filter": 1, "map": 1, "reduce": 2}  # with the arguments that each takes
Scope = Mapping[str, Value]


class _Failed(Exception):
    """A `Mismatch` with its offset in the expression."""


def member_name(node: Expression) -> str | None:
    """The `x` of `a.x` or `a["x"]`."""
    if node.kind == "index" and node.parts[1].kind == "literal" and isinstance(node.parts[1].value, str):
        return node.parts[1].value
    return node.value if node.kind == "member" else None


def is_name(node: Expression, name: str) -> bool:
    return node.kind == "name" and node.value == name


class Evaluator:
    def __init__(
        self,
        source: RowSource,
        formulas: Mapping[Written, Written],
        trees: dict[str, Expression] | None = None,
    ) -> None:
        self.files, self.path = Files(source), source.host
        self._source = source
        self._formulas: dict[str, Written] = dict(formulas.items())
        self._results: dict[tuple[str, str], Value] = {}
        self._trees = {} if trees is None else trees
        self._checked: set[str] = set()

    def check(self, expression: Written, trail: tuple[str, ...] = ()) -> None:
        """Refuse what no row could evaluate, in it and in the formulas that it uses."""
        expression.tree = self._trees[str(expression)] = self._trees.get(expression) or expression.tree
        for node in expression.tree.walk():
            name, problem = member_name(node), ""
            if node.kind == "call" and node.value != "if" and node.value not in GLOBALS:
                problem = f'Cannot find function "{node.value}"'
            elif node.kind == "call":
                if not GLOBALS.get(node.value, Function("AAa", bool)).accepts(len(node.parts)):
                    problem = f'"{node.value}" cannot take {len(node.parts)} arguments'
            elif node.kind == "method" and node.value not in METHOD_NAMES and node.value not in LOOPS:
                problem = f'Cannot find function "{node.value}"'
                if node.parts[0].kind == "literal":
                    problem += f" on type {type_of(node.parts[0].value)}"
            elif node.kind == "regex":
                self._source.budget.regex(node.value[0], node.value[1], expression.offset(node.start))
            elif is_name(node, "this") and not self._source.host:
                problem = "`this` means the note that holds the base; name one with --this"
            elif name is not None and node.parts[0].kind == "name":
                self.check_id(node.parts[0].value, name, expression.offset(node.start), trail)
            if problem:
                raise QueryFailure(problem, expression.offset(node.start), "failed")

    def check_id(self, kind: str, name: str, offset: int, trail: tuple[str, ...] = ()) -> None:
        if kind == "file" and name not in FIELDS:
            raise QueryFailure(f'Cannot find "{name}" on type File', offset, "failed")
        if kind == "formula" and name not in self._checked:
            if name not in self._formulas:
                raise QueryFailure(f'the base has no formula "{name}"', offset, "failed")
            if name in trail:
                raise QueryFailure(f'the formula "{name}" depends on itself', offset, "failed")
            check_depth(len(trail), offset)
            self.check(self._formulas[name], (*trail, name))
            self._checked.add(name)

    def value(self, expression: Written, path: str, scope: Scope | None = None) -> Value:
        """Raises a `failed` failure where the app gives an error value."""
        self.path = path
        self._source.budget.step()
        try:
            return self._value(expression.tree, scope or {})
        except _Failed as failed:
            raise QueryFailure(failed.args[0], expression.offset(failed.args[1]), "failed") from None
        except RecursionError:
            raise QueryFailure("the query is nested too deep", expression.start, "limit") from None
        except QueryFailure as failure:
            failure.offset = failure.offset or expression.offset(0)
            raise

    def column(self, property_id: str, path: str) -> Value:
        kind, name = split_id(property_id)
        self.path = path
        if kind == "formula":
            return self._formula(name)
        return self.files.field(path, name) if kind == "file" else self.files.property(path, name)

    def _formula(self, name: str) -> Value:
        if name not in self._formulas:
            raise Mismatch(f'the base has no formula "{name}"')
        if (key := (self.path, name)) not in self._results:
            self._results[key] = self.value(self._formulas[name], self.path)
            _size(self._results[key])
        return self._results[key]

    def _value(self, node: Expression, scope: Scope) -> Value:
        kind, value, parts = node[:3]
        if kind == "literal":
            return value
        try:
            match kind:
                case "name":
                    return scope[value] if value in scope else self._name(value)
                case "member":
                    return self._member(parts[0], value, scope)
                case "method" if value == "contains" and member_name(parts[0]) == "links" and len(parts) == 2:
                    return self._links_contain(parts[0].parts[0], parts[1], scope)
                case "method":
                    return self._method(self._value(parts[0], scope), value, parts[1:], scope)
                case "binary":
                    return self._binary(value, self._value(parts[0], scope), parts[1], scope)
                case "call" if value == "if":
                    branch = 1 if is_true(self._value(parts[0], scope)) else 2
                    return self._value(parts[branch], scope) if branch < len(parts) else None
                case "call":
                    return GLOBALS[value].call(self, (), [self._value(part, scope) for part in parts])
                case "unary":
                    operand = self._value(parts[0], scope)
                    return not is_true(operand) if value == "!" else operate("*", operand, -1.0)
                case "index":
                    return self._member(parts[0], self._value(parts[1], scope), scope)
                case "array":
                    return [self._value(part, scope) for part in parts]
            return RegExp(value[0], value[1], self._source.budget.regex(*value))
        except Mismatch as mismatch:
            raise _Failed(str(mismatch), node.start) from None
        except (OverflowError, ValueError, OSError, ZeroDivisionError):
            raise _Failed("a number or date is out of range", node.start) from None

    def _binary(self, sign: str, left: Value, right: Expression, scope: Scope) -> Value:
        if sign == "&&":
            return is_true(left) and is_true(self._value(right, scope))
        if sign == "||":
            return is_true(left) or is_true(self._value(right, scope))
        return operate(sign, left, self._value(right, scope))

    def _name(self, name: str) -> Value:
        if name == "file":
            return File(self.path) if self.path else None
        if name == "this":
            return Host(self._source.host)
        if name == "note":
            return self.files.field(self.path, "properties")
        return self.files.property(self.path, name)

    def _member(self, owner: Expression, key: Value, scope: Scope) -> Value:
        if is_name(owner, "formula"):
            return self._formula(text(key))
        if is_name(owner, "note"):
            return self.files.property(self.path, text(key))
        subject = self._value(owner, scope)
        if subject is None or key is None:
            return None
        if type(key) is float and isinstance(subject, list | str):
            return subject[int(key)] if key.is_integer() and -len(subject) <= key < len(subject) else None
        return self._field(subject, text(key))

    def _field(self, subject: Value, name: str) -> Value:
        match subject:
            case Host() if name != "file":
                if name == "note":
                    return self.files.field(subject.path, "properties")
                return self.files.property(subject.path, name)
            case File():
                return self.files.field(subject.path, name)
            case dict() if name in subject:
                return subject[name]
            case dict():
                return next(
                    (value for other, value in subject.items() if other.lower() == name.lower()), None
                )
            case str() | list() if name == "length":
                return float(len(subject))
            case BasesLink() if name == "length":
                return float(len(subject.target))
            case Date() if name in ("year", "month", "day", "hour", "minute", "second"):
                return float(getattr(subject.at, name))
            case Date() if name == "millisecond":
                return float(subject.at.microsecond // 1000)
            case BasesDuration() if (total := duration_field(subject, name)) is not None:
                return total
        raise Mismatch(f'Cannot find "{name}" on type {type_of(subject)}')

    def _method(self, subject: Value, name: str, arguments: tuple[Expression, ...], scope: Scope) -> Value:
        if name in LOOPS and isinstance(subject, list):
            if len(arguments) == LOOPS[name]:
                return self._loop(subject, name, arguments, scope)
        elif (function := method_of(subject, name)) is None:
            if subject is None:
                return None
            raise Mismatch(f'Cannot find function "{name}" on type {type_of(subject)}')
        elif function.accepts(len(arguments)):
            return function.call(self, (subject,), [self._value(part, scope) for part in arguments])
        raise Mismatch(f'"{name}" cannot take {len(arguments)} arguments')

    def _links_contain(self, owner: Expression, argument: Expression, scope: Scope) -> Value:
        """`file.links.contains(x)` is asked of the index, which spares loading every file's links."""
        if (
            is_name(owner, "file")
            and isinstance(sought := self._value(argument, scope), BasesLink | File)
            and sought.path
        ):
            return self.files.has_link(self.path, sought)
        return self._method(self._member(owner, "links", scope), "contains", (argument,), scope)

    def _loop(
        self, members: list[Value], name: str, arguments: tuple[Expression, ...], outer: Scope
    ) -> Value:
        scope: dict[str, Any] = dict(outer)
        if name == "reduce":
            scope["acc"] = self._value(arguments[1], outer)
        made, size = [], 0
        for index, member in enumerate(members):
            self._source.budget.step()
            scope["value"], scope["index"] = member, float(index)
            result = self._value(arguments[0], scope)
            if name == "reduce":
                scope["acc"] = result
                _size(result)
            elif name == "map":
                made.append(result)
                check_rows(size := size + _size(result))
            elif is_true(result):
                made.append(member)
        return scope["acc"] if name == "reduce" else made


def _size(value: Value, depth: int = 0) -> int:
    """The members of a computed value, at any depth. It is refused past the limits."""
    if not isinstance(value, list):
        return 1 + len(value) // 100 if isinstance(value, str) else 1
    check_depth(depth)
    size = 1
    for member in value:
        check_rows(size := size + _size(member, depth + 1))
    return size
