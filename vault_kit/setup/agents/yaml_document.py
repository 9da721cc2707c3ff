"""YAML, edited by the positions that PyYAML gives, since it cannot write comments back."""

import json
import re
from typing import Any

import yaml

from vault_kit.setup.agents.documents import MISSING, Key, SettingsDocument, SettingsError

_Pair = tuple[yaml.Node, yaml.Node]


class YamlSettingsDocument(SettingsDocument):
    def _parse(self, text: str) -> object:
        try:
            return yaml.safe_load(text)
        except (yaml.YAMLError, LookupError, AttributeError) as error:  # the last two come of a bad tag
            raise ValueError(str(error)) from None

    def _edited(self, key: Key, value: Any) -> str:
        for depth, step in enumerate(key):
            if isinstance(step, int):
                return self._in_list(key[:depth], step, key[depth + 1 :], value)
        text, pairs = self.text, self._pairs(key)
        holder = pairs[len(key) - 2][1] if key[1:] else yaml.compose(text, yaml.SafeLoader)
        if isinstance(holder, yaml.MappingNode) and holder.flow_style:
            return self._in_flow(key, value)
        if len(pairs) == len(key):
            name, old = pairs[-1]
            start, end = name.start_mark.index - name.start_mark.column, self._line_end(_end(old))
            lines = "" if value is MISSING else _block({key[-1]: value}, name.start_mark.column)
            return self._replaced(start, end, lines)
        if not isinstance(holder, yaml.MappingNode) or not key[1:]:
            return _ended(text) + _block({key[-1]: value}, 0)
        end, column = self._line_end(_end(holder)), holder.value[0][0].start_mark.column
        return _ended(text[:end]) + _block({key[-1]: value}, column) + text[end:]

    def _in_list(self, key: Key, index: int, inner: Key, value: Any) -> str:
        """An item is written again whole, and so is a list in brackets."""
        items, node = self.get(key), self._pairs(key)[-1][1]
        if inner:
            value = {**items[index], inner[0]: value}
        new = [] if value is MISSING else [value]
        if not isinstance(node, yaml.SequenceNode) or node.flow_style:
            return self._edited(key, [*items[:index], *new, *items[index + 1 :]])
        start = end = self._line_end(_end(node))
        if index < len(items):
            dash = self.text.rfind("-", 0, node.value[index].start_mark.index)
            start, end = self.text.rfind("\n", 0, dash) + 1, self._line_end(_end(node.value[index]))
        return self._replaced(start, end, _block(new, node.start_mark.column) if new else "")

    def _replaced(self, start: int, end: int, lines: str) -> str:
        """Other lines in place of these, whose comments stay."""
        remarks = re.findall(r"""(?m)^(?:[^"'#\n]*?( +#.*)|(#.*))$""", self.text[start:end])
        kept = "".join(f"{after_code or alone}\n" for after_code, alone in remarks)
        return _ended(self.text[:start]) + lines + kept + self.text[end:]

    def _in_flow(self, key: Key, value: Any) -> str:
        """A table in braces is written again whole, in the same style."""
        table = {**self.get(key[:-1]), key[-1]: value}
        table = {name: item for name, item in table.items() if item is not MISSING}
        node = self._pairs(key[:-1])[-1][1] if key[1:] else yaml.compose(self.text, yaml.SafeLoader)
        assert node is not None
        start, end = node.start_mark.index, node.end_mark.index
        if not node.value and key[1:]:
            return self._edited(key[:-1], table)
        if "#" in re.sub(r'"(?:[^"\\\n]|\\.)*"', "", self.text[start:end]):
            raise SettingsError("it has a table in braces with comments, which would be lost")
        return self.text[:start] + json.dumps(table, ensure_ascii=False, default=str) + self.text[end:]

    def _pairs(self, key: Key) -> list[_Pair]:
        """The name and the value at each step of `key`, as far as they exist."""
        node, pairs = yaml.compose(self.text, yaml.SafeLoader), list[_Pair]()
        for step in key:
            found = (
                [p for p in node.value if p[0].value == step] if isinstance(node, yaml.MappingNode) else []
            )
            if not found:
                break
            pairs.append(found[-1])
            node = found[-1][1]
            if node.start_mark.index < found[-1][0].start_mark.index:
                raise SettingsError(f"'{step}' is an alias of another setting")
        if len(pairs) < len(key) - 1:
            raise SettingsError(f"'{key[len(pairs)]}' is merged in from another setting")
        return pairs

    def _line_end(self, at: int) -> int:
        return self.text.find("\n", at - 1) + 1 or len(self.text)


def _end(node: yaml.Node) -> int:
    """A block's own end lies beyond the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        name, value = last if isinstance(last, tuple) else (node, last)
        is_alias = value.start_mark.index < name.start_mark.index or value is node
        return int(name.end_mark.index) if is_alias else _end(value)
    return int(node.end_mark.index)


def _block(value: object, column: int) -> str:
    lines = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=10_000)
    return "".join(" " * column + line for line in lines.splitlines(keepends=True))


def _ended(text: str) -> str:
    return text if text.endswith("\n") or not text else f"{text}\n"
