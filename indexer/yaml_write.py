"""Values as YAML that Obsidian reads back as meant, in the style that it writes itself."""

import datetime
import json
import math
import re
from collections.abc import Mapping
from typing import Any

from indexer.edits import EditError
from indexer.text import readable

_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
_NEEDS_QUOTES = re.compile(rf"""^[\s\-?:,\[\]{{}}#&*!|>'"%@`]|\s$|:(?:\s|$)|\s#|{_UNPRINTABLE}""")
# Text that YAML 1.2 would take for another type, or that YAML 1.1, which other tools still use, would.
_ANOTHER_TYPE = re.compile(
    r"(?i)|~|=|<<|null|true|false|yes|no|on|off|[-+]?\.(?:inf|nan)|\.\.\..*"
    r"|[-+]?(?:0[xob][0-9a-f_]+|\.?[0-9][0-9_:]*(?:\.[0-9_]*)?(?:e[-+]?[0-9]+)?)"
)


def as_json_value(value: object) -> Any:
    """The value as it will be read back. Dates become the text that Obsidian's date types use."""
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(timespec="seconds")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): as_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json_value(item) for item in value]
    if isinstance(value, str):
        return readable(value)
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise EditError(f"{value!r} cannot be the value of a property")


def inline(value: Any, *, in_flow: bool = False, quote: str = "") -> str:
    """A JSON value on one line. `quote` is the mark that its neighbours use, and is kept where it can be."""
    if isinstance(value, list):
        items = ", ".join(inline(item, in_flow=True, quote=quote) for item in value)
        return f"[ {items} ]" if items.startswith("[") else f"[{items}]"  # [[x]] would be taken for a link
    if isinstance(value, dict):
        pairs = ([inline(part, in_flow=True, quote=quote) for part in pair] for pair in value.items())
        return f"{{{', '.join(map(': '.join, pairs))}}}"
    if not isinstance(value, str):
        return re.sub(r"^(-?\d)e", r"\1.0e", json.dumps(value))  # YAML 1.1 takes 1e-07 for text
    if quote == "'" and not re.search(_UNPRINTABLE, value):
        return "'" + value.replace("'", "''") + "'"
    unsafe = _NEEDS_QUOTES.search(value) or (in_flow and re.search(r"[,\[\]{}:?]", value))
    if quote or unsafe or _ANOTHER_TYPE.fullmatch(value):
        return re.sub(_UNPRINTABLE, lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))
    return value


def after_colon(value: Any, indent: str = "") -> str:
    """What follows `key:` for a key at this indent, without a final line end."""
    deeper = indent + "  "
    if value and isinstance(value, list):
        return "".join(f"\n{deeper}-{after_dash(item, deeper)}" for item in value)
    if value and isinstance(value, dict):
        return "".join(f"\n{entry(key, item, deeper)}" for key, item in value.items())
    return "" if value is None else f" {inline(value)}"


def after_dash(value: Any, indent: str, quote: str = "") -> str:
    """What follows the `-` of a list item at this indent."""
    if value and isinstance(value, dict):
        return " " + after_colon(value, indent).lstrip()
    return f" {inline(value, quote=quote)}"


def entry(key: str, value: Any, indent: str = "") -> str:
    return f"{indent}{inline(key)}:{after_colon(value, indent)}"
