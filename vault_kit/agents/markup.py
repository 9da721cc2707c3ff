"""What was said in a chat, as Markdown in which nothing becomes a link, a tag or a query."""

import re

from vault_kit.changes import fenced, one_line, text_block

_FENCE = re.compile(r"(?m)^( *)(`{3,})([\w+#-]*)[ \t]*$")
# A code span in which nothing needed an escape. Dataview runs one that starts with "=".
_HARMLESS_CODE = re.compile(r"\\`([^`\\\n= ][^`\\\n]*)\\`")
# Plugins run the blocks of other languages, such as `dataviewjs`.
_HIGHLIGHTED = re.compile(
    "bash|c|cpp|csharp|css|diff|go|html|java|javascript|js|json|kotlin|py|python|ruby|rust|sh|shell|sql"
    "|swift|toml|tsx?|typescript|xml|yaml"
)


def as_markdown(text: str, *, headings: bool = False) -> str:
    """Closed code fences stay code, and with `headings` those stay too. All else is escaped."""
    parts, position, opening = [], 0, None
    for fence in _FENCE.finditer(text) if "```" in text else ():
        if opening is None:
            opening = fence
        elif not fence[3] and len(fence[2]) >= len(opening[2]) and len(fence[1]) < len(opening[1]) + 4:
            language = opening[3] if _HIGHLIGHTED.fullmatch(opening[3]) else ""
            code = text[opening.end() + 1 : fence.start()]
            if indent := len(opening[1]):  # from a list item; at the margin, it is code whatever came before
                code = re.sub(rf"(?m)^ {{1,{indent}}}", "", code)
            parts.append(_escaped(text[position : opening.start()], headings))
            parts.append(fenced(code, language))
            position, opening = fence.end(), None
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
