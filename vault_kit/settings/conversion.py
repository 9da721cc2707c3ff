"""Turn TOML values into tables of settings, and name the key and line of whatever does not fit."""

import re
import types
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Union, dataclass_transform, get_args, get_origin, get_type_hints

from indexer.errors import VaultError

_WORDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}


class SettingError(ValueError):
    """A bad key or value. A table's `check` raises it with the name of its own field."""

    def __init__(self, key: tuple[str, ...], problem: str) -> None:
        super().__init__(problem)
        self.key = key


@dataclass_transform(kw_only_default=True, eq_default=False)
class Table:
    """Annotated fields with defaults. Every command defines them all, and as dataclasses that takes 10 ms."""

    def __init__(self, **values: object) -> None:
        vars(self).update({name: getattr(self, name) for name in type(self).__annotations__}, **values)
        self.check()

    def __repr__(self) -> str:
        """The same in every process, so it can key a cache."""
        return f"{type(self).__name__}({vars(self)})"

    def check(self) -> None:
        """Raise SettingError for a value that has the right type and still cannot be."""


def nearest(word: object, choices: Iterable[object]) -> str:
    """A hint that names the closest choice, or all of them."""
    from difflib import get_close_matches

    names = [str(choice) for choice in choices]
    close = get_close_matches(str(word).lower(), names, n=1, cutoff=0.5)
    return f"did you mean '{close[0]}'?" if close else f"use one of: {', '.join(names)}"


def convert(value: object, kind: Any, key: tuple[str, ...]) -> Any:
    """`value` as the type `kind`: a scalar, Literal, optional, tuple, mapping, Table or dataclass."""
    origin, args = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return convert(value, next(arg for arg in args if arg is not type(None)), key)
    if origin is Literal:
        if value not in args:
            raise SettingError(key, f"cannot be {value!r}; {nearest(value, args)}")
        return value
    if origin is tuple:
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list):
            raise SettingError(key, f'must be a list, such as ["a", "b"], not {value!r}')
        return tuple(convert(item, args[0], key) for item in items)
    if origin in (dict, Mapping):
        return {name: convert(item, args[1], (*key, name)) for name, item in _table(value, key).items()}
    if issubclass(kind, Table) or hasattr(kind, "__dataclass_fields__"):
        return _build(_table(value, key), kind, key)
    if type(value) is not kind and not (kind is float and type(value) is int):
        raise SettingError(key, f"must be {_WORDS[kind]}, not {value!r}")
    return float(value) if kind is float else value  # type: ignore[arg-type]


def _table(value: object, key: tuple[str, ...]) -> dict[str, object]:
    if not isinstance(value, dict):
        raise SettingError(key, f"must be a table, not {value!r}")
    return value


def _build(table: dict[str, object], kind: Any, key: tuple[str, ...]) -> object:
    hints = get_type_hints(kind) if table else {}
    for name in table:
        if name not in hints:
            raise SettingError((*key, name), f"is not a setting; {nearest(name, hints)}")
    values = {name: convert(item, hints[name], (*key, name)) for name, item in table.items()}
    try:
        return kind(**values)
    except SettingError as error:
        raise SettingError((*key, *error.key), str(error)) from None


def located(file: str, error: SettingError, text: str) -> VaultError:
    return VaultError(f"{file}:{_line_of(error.key, text)}: '{'.'.join(error.key)}' {error}")


def _line_of(key: tuple[str, ...], text: str) -> int:
    """The line on which the last part of `key` follows the parts before it."""
    position = 0
    for part in key:
        written = re.compile(rf"^[^#\n]*?(?<![\w-])({re.escape(part)})[\"']?\s*[=.\]]", re.MULTILINE)
        if match := written.search(text, text.rfind("\n", 0, position) + 1):
            position = match.start(1)
    return text.count("\n", 0, position) + 1


def toml_hint(error: str, text: str) -> str:
    """The usual slip behind a syntax error, where its line shows one."""
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    if re.search("[“”‘’]", line):
        return '; use straight quotes (")'
    if "twice" in error:
        return "; keep one such heading, and put all its settings under it"
    if line.startswith("```"):
        return "; remove the lines of backticks that came with the example"
    if "\\" in line:
        return "; write paths with /"
    if re.search(r"[^\x00-\x7f]|\w[ /]\w", re.sub(r'"[^"]*"', "", line.partition("=")[0])):
        return '; put a name with a space, a slash or an accent in quotes, as in "My notes" = …'
    if re.search(r"=\s*\[?\s*[^\W\d]", line):
        return '; put text in quotes, as in key = "text", and write true and false in lower case'
    return ""
