import re
from collections.abc import Iterator
from urllib.parse import unquote

from indexer.model import Note
from indexer.paths import folder_of, link_key, normalise
from lint.context import Context
from lint.findings import Fault
from lint.rule import rule
from lint.wanted import ATTACHMENT


@rule("unused-attachment", "links", "info")
def unused_attachment(context: Context) -> Iterator[Fault]:
    """No note links to or embeds an image, recording or document.

    A file also counts as used when a property, an HTML tag or a code block names it, as covers, banners and
    plugins do. Raw sources and archives are left alone.
    """
    files = [path for path in context.catalog.paths() if path[-3:] != ".md" and re.search(ATTACHMENT, path)]
    unlinked = [path for path in files if context.is_wanted(path) and not context.graph.inbound[path]]
    if not unlinked:
        return
    linked = {edge.target for edges in context.graph.edges.values() for edge in edges}
    named = "\n".join(
        {text for texts in context.facts("file-names-1", _mentions, context.infos).values() for text in texts}
    )
    for path in unlinked:
        is_named = link_key(path) in named and re.search(rf"(?<![\w.-]){re.escape(link_key(path))}", named)
        if path not in linked and not is_named and not context.roles.is_archive(path):
            yield Fault(path, 1, 1, "no note uses this file", cause=f"{folder_of(path)}/")


def _mentions(note: Note) -> list[str]:
    """The text that leads up to each attachment's extension, outside web addresses."""
    text = note.text
    ends = re.finditer(ATTACHMENT.removesuffix(r"\Z") + r"\b", text)
    leads = (re.split(r"[\n\"<>|]", text[max(0, end.start() - 200) : end.end()])[-1] for end in ends)
    local = (lead for lead in leads if "://" not in lead.rpartition(" ")[2])
    return sorted({normalise(unquote(lead)).lower().rpartition("/")[2] for lead in local})
