"""A note without what programs keep in it: inline images, a drawing's shapes and a board's settings."""

import re

from indexer.markdown import Note

# Each pattern runs only if the text holds its sign. A cut keeps its line breaks.
_STORED = (
    (";base64,", r"data:[\w/+.=;-]{0,80};base64,[\w+/=%-]*+(?:\n[\w+/=]{40,}+)*+"),
    ("%% kanban:settings", r"(?m)^%% kanban:settings\n```.*\n(?:(?!```|%%).*\n)*+```\n%%"),
    (
        "\nexcalidraw-plugin:",
        r"(?m)^(?:%%\n)?#+ Drawing\n```(?:compressed-)?json\n(?:(?!```).*\n?)*+(?:```\n?)?(?:%%)?"
        r"|^==⚠.*|^#+ (?:Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles)$|^%%$"
        r"| \^[\w-]{8}$|^[0-9a-f]{40}: ",
    ),
)


def written_text(text: str) -> str:
    """What a person wrote, on the same lines."""
    for sign, pattern in _STORED:
        if sign in text:
            text = re.sub(pattern, lambda cut: "\n" * cut[0].count("\n"), text)
    return text


def as_written(note: Note) -> Note:
    """The note as search sees it."""
    if (text := written_text(note.text)) is note.text:
        return note
    lines = text.split("\n")
    return note._replace(
        text=text,
        headings=[heading for heading in note.headings if lines[heading.line - 1]],
        blocks=[block for block in note.blocks if any(lines[block.line - 1 : block.end])],
    )
