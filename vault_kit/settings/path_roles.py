"""Paths as settings spell them, turned into checked vault paths."""

import re
from collections.abc import Mapping
from typing import Any

from indexer.paths import normalise
from vault_kit.settings.conversion import SettingError, nearest
from vault_kit.settings.tables import PathsSettings

ROOT = "."
_ILLEGAL = frozenset('<>:"|\0\n\r\t')
_WILD = frozenset("*?")
_PRIVATE = (".git", ".obsidian", ".vault-kit")
Key = tuple[str, ...]


def expand_roles(paths: PathsSettings, value: Any, key: Key, *, globs: bool = False) -> Any:
    """`value` with each text in it, such as "{wiki}/index.md", as a checked path.

    A path below a role that the layout lacks is empty, and is dropped from lists and mappings.
    """
    roles = {name: path for name, path in vars(paths).items() if isinstance(path, str)}
    if isinstance(value, str):
        return _path(roles, value, key, globs)
    if isinstance(value, tuple):
        return tuple(path for item in value if (path := _path(roles, item, key, globs)))
    return {name: path for name, item in value.items() if (path := _path(roles, item, (*key, name), globs))}


def _path(roles: Mapping[str, str], written: str, key: Key, globs: bool, seen: Key = ()) -> str:
    text = normalise(written.strip()).replace("\\", "/")
    if text.startswith("{") and (match := re.match(r"\{(\w+)\}(?=/|\Z)", text)):
        role = match[1]
        if role not in roles:
            raise SettingError(key, f"names the unknown role '{role}'; {nearest(role, roles)}")
        if role in seen:
            raise SettingError(key, "is defined by itself; give it a plain path")
        base = _path(roles, roles[role], ("paths", role), False, (*seen, role))
        text = base + text[match.end() :] if base else ""
    return _checked(text, key, globs) if text else ""


def _checked(text: str, key: Key, globs: bool) -> str:
    parts = [part for part in text.split("/") if part not in ("", ".")]
    # A glob may be anchored with "/", as in .gitignore.
    absolute = (text.startswith("/") and parts and not globs) or text.startswith("~/") or text[1:2] == ":"
    if absolute or ".." in parts:
        raise SettingError(key, f"cannot be {text!r}; give a path inside the vault, relative to its root")
    if bad := (_ILLEGAL if globs else _ILLEGAL | _WILD).intersection(text):
        raise SettingError(key, f"cannot hold {min(bad)!r}, which is not legal in a file name")
    if private := next((part for part in parts if part.lower() in _PRIVATE), None):
        raise SettingError(key, f"cannot be inside {private}; choose a visible folder")
    return "/".join(parts) or ROOT
