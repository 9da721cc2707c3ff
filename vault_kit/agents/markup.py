"""What was said in a chat, as Markdown in which nothing becomes a link, a tag or a query."""

import re

from vault_kit.changes import prose

_FENCE = re.compile(r"(?m)^(`{3,})([\w+#-]*)[ \t]*$")
# Plugins run the blocks of other languages, such as `dataviewjs`.
_HIGHLIGHTED = re.compile(
    "bash|c|cpp|csharp|css|diff|go|html|java|javascript|js|json|kotlin|python|ruby|rust|sh|shell|sql|swift"
    "|toml|tsx?|typescript|xml|yaml"
)


def as_markdown(text: str, *, headings: bool = False) -> str:
    """Closed code fences stay code, and with `headings` those stay too. All else is escaped."""
    escaped = _with_headings if headings else prose.block
    parts, position, opening = [], 0, None
    for fence in _FENCE.finditer(text) if "```" in text else ():
        if opening is None:
            opening = fence
        elif not fence[2] and len(fence[1]) >= len(opening[1]):
            language = opening[2] if _HIGHLIGHTED.fullmatch(opening[2]) else ""
            parts.append(escaped(text[position : opening.start()]))
            parts.append(prose.fenced(text[opening.end() + 1 : fence.start()], language))
            position, opening = fence.end(), None
    parts.append(escaped(text[position:]))
    return "\n\n".join(part for part in parts if part.strip())


def as_property(text: str, limit: int = 80) -> str:
    """One line for a property or a link's label, where a backslash escapes nothing."""
    return prose.one_line(re.sub(r"[\[\]|`<>]|%%", " ", text[: limit * 8]), limit)


def _with_headings(text: str) -> str:
    return re.sub(r"(?m)^\\(?=#{1,6} \S)", "", prose.block(text))
