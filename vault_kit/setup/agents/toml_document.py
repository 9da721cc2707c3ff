"""TOML, which tomlkit writes back as it was."""

import tomllib
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from vault_kit.setup.agents.documents import MISSING, Key, SettingsDocument, SettingsError, split_ending


class TomlSettingsDocument(SettingsDocument):
    def _parse(self, text: str) -> object:
        return tomllib.loads(text)

    def _edited(self, key: Key, value: Any) -> str:
        if isinstance(value, dict) and self.get(key) is None and (text := self._appended(key, value)):
            return text
        try:
            document = tomlkit.parse(self.text)
            holder: Any = document
            for step in key[:-1]:
                holder = holder[step]
            if value is MISSING:
                return _without(document, holder, key[-1])
            holder[key[-1]] = _inline(value) if isinstance(holder, InlineTable) else value
            return tomlkit.dumps(document)
        except (TOMLKitError, ValueError) as error:
            raise SettingsError(f"it cannot be edited ({error})") from None

    def _appended(self, key: Key, table: Any) -> str:
        """A new table goes last, where it parts no comment from its own. Empty if TOML forbids it there."""
        for step in reversed(key):
            table = {step: table}
        head, ending = split_ending(self.text)
        gap = "" if not head else "\n" if head.endswith("\n") else "\n\n"
        text = f"{head}{gap}{tomlkit.dumps(table)}{ending}"
        try:
            tomllib.loads(text)
        except ValueError:
            return ""
        return text


def _without(document: tomlkit.TOMLDocument, holder: Any, name: str | int) -> str:
    """tomlkit counts the comments above the next table as part of this one. They stay."""
    before = tomlkit.dumps(document).split("\n")
    del holder[name]
    after = tomlkit.dumps(document).split("\n")
    lines, at = [], 0
    for line in before:
        is_kept = after[at : at + 1] == [line]
        at += is_kept
        if is_kept or line.lstrip().startswith("#"):
            lines.append(line)
    text = "\n".join(lines if at == len(after) else after)
    return split_ending(text)[0] + split_ending("\n".join(before))[1]


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table
