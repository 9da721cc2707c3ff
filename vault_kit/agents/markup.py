"""What was said in a chat, as Markdown in which nothing becomes a link, a tag or a query."""

import re

from indexer.markdown import closed_fences
from vault_kit.changes import fenced, one_line, text_block

# A code span in which nothing needed an escape. Dataview runs one that starts with "=".
_HARMLESS_CODE = re.compile(r"\\`([^`\\\n= ][^`\\\n]*)\\`")
# Plugins run the blocks of other languages, such as `dataviewjs`.
_HIGHLIGHTED = re.compile(
    "bash|c|cpp|csharp|css|diff|go|html|java|javascript|js|json|kotlin|py|python|ruby|rust|sh|shell|sql"
    "|swift|toml|tsx?|typescript|xml|yaml"
)


def as_markdown(text: str, *, headings: bool = False) -> str:
    """Closed code fences stay code, and with `headings` those stay too. All else is escaped."""
    parts, position = [], 0
    for fence in closed_fences(text):
        language = fence.language if _HIGHLIGHTED.fullmatch(fence.language) else ""
        parts += [_escaped(text[position : fence.start], headings), fenced(fence.code, language)]
        position = fence.end
    parts.append(_escaped(text[position:], headings))
    return "\n\n".join(part for part in parts if part.strip())


def as_property(text: str, limit: int = 80) -> str:
    """One line for a property or a link's label, where a backslash escapes nothing."""
    return one_line(re.sub(r"[\[\]|`<>]|%%", " ", text[: limit * 8]), limit)


def _escaped(text: str, headings: bool) -> str:
    text = text_block(text)
    if "`" in text:
        text = "`".join(_HARMLESS_CODE.split(text))
    return re.sub(r"(?m)^\\(?=#{1,6} \S)", "", text) if headings else text
