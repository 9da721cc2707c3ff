"""Load and check `vault-kit.toml`. A vault without one has default settings and no layout."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, Literal, TypeVar

from indexer.errors import VaultError
from indexer.paths import glob_matcher
from indexer.text import decode, readable
from vault_kit.layouts.checking import SettingError, convert, nearest
from vault_kit.layouts.tables.paths import PathsSettings
from vault_kit.layouts.tables.zones import ZonesSettings

CONFIG_NAME = "vault-kit.toml"
CONFIG_VERSION = 1
Zone = Literal["human", "machine", "evidence"]
_HERE = os.path.dirname(__file__)
_TOP_KEYS = ("version", "layout", "exclude")
T = TypeVar("T")


class Config:
    """The checked settings of one vault."""

    def __init__(self, values: dict[str, Any] | None = None) -> None:
        values = values or {}
        if convert(values.get("version", CONFIG_VERSION), int, ("version",)) > CONFIG_VERSION:
            raise SettingError(("version",), "is newer than this vault-kit can read; upgrade vault-kit")
        self.layout: str | None = _layout_name(values)
        values = _merge(_preset(self.layout), values) if self.layout else values
        self.exclude: tuple[str, ...] = convert(values.get("exclude", []), tuple[str, ...], ("exclude",))
        self._tables: dict[type, Any] = {}
        for name in values:
            if name not in _TOP_KEYS:
                kind = _table_type(name)
                self._tables[kind] = convert(values[name], kind, (name,))

    @classmethod
    def load(cls, root: str | os.PathLike[str]) -> "Config":
        try:
            with open(os.path.join(root, CONFIG_NAME), "rb") as file:
                text = readable(decode(file.read()).text)
        except FileNotFoundError:
            return cls()
        except (OSError, VaultError) as error:
            raise VaultError(f"cannot read {CONFIG_NAME}: {error}") from None
        import tomllib

        try:
            return cls(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise VaultError(f"{CONFIG_NAME} is not valid TOML: {error}") from None
        except SettingError as error:
            where = f"{CONFIG_NAME}:{_line_of(error.key, text)}"
            raise VaultError(f"{where}: '{'.'.join(error.key)}' {error}") from None

    def get(self, table: type[T]) -> T:
        """One table of settings, such as `config.get(SearchSettings)`."""
        if table not in self._tables:
            self._tables[table] = table()
        settings: T = self._tables[table]
        return settings

    @property
    def paths(self) -> PathsSettings:
        return self.get(PathsSettings)

    def require(self, role: str) -> str:
        """The path that plays `role`, for a command that cannot work without it."""
        path: str = getattr(self.paths, role)
        if path:
            return path
        if self.layout is None:
            raise VaultError("this command needs a layout, and the vault has none. Run `vk init` first.")
        raise VaultError(f"the '{self.layout}' layout has no {role}. Set paths.{role} in {CONFIG_NAME}.")

    def zone(self, path: str) -> Zone:
        return next((zone for zone, covers in self._zones if covers(path)), "human")

    @cached_property
    def _zones(self) -> list[tuple[Zone, Callable[[str], bool]]]:
        zones = self.get(ZonesSettings)
        return [
            ("human", glob_matcher(zones.human)),
            ("evidence", glob_matcher(zones.evidence)),
            ("machine", glob_matcher(zones.machine)),
        ]


def layout_names() -> list[str]:
    return _names_in("presets", ".toml")


def _names_in(folder: str, suffix: str) -> list[str]:
    files = os.listdir(os.path.join(_HERE, folder))
    return sorted(f.removesuffix(suffix) for f in files if f.endswith(suffix) and not f.startswith("_"))


def _layout_name(values: dict[str, Any]) -> str | None:
    name: str | None = values.get("layout")
    if name is not None and name not in layout_names():
        raise SettingError(("layout",), f"cannot be {name!r}; {nearest(name, layout_names())}")
    return name


def _preset(name: str) -> dict[str, Any]:
    """A preset states only what differs from the default one."""
    import tomllib

    with open(os.path.join(_HERE, "presets", f"{name}.toml"), "rb") as file:
        values = tomllib.load(file)
    return values if name == "default" else _merge(_preset("default"), values)


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both_tables else value
    return merged


def _table_type(name: str) -> type:
    tables = _names_in("tables", ".py")
    if name not in tables:
        raise SettingError((name,), f"is not a setting; {nearest(name, [*_TOP_KEYS, *tables])}")
    kind: type = getattr(import_module(f"vault_kit.layouts.tables.{name}"), f"{name.capitalize()}Settings")
    return kind


def _line_of(key: tuple[str, ...], text: str) -> int:
    """The line on which the last part of `key` follows the parts before it."""
    position = 0
    for part in key:
        written = re.compile(rf"^[^#\n]*?(?<![\w-])({re.escape(part)})[\"']?\s*[=.\]]", re.MULTILINE)
        if match := written.search(text, text.rfind("\n", 0, position) + 1):
            position = match.start(1)
    return text.count("\n", 0, position) + 1
