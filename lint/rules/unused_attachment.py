import re
from collections.abc import Iterator
from urllib.parse import unquote

from indexer.files import ATTACHMENT_ENDING
from indexer.markdown import Note
from indexer.paths import folder_of, link_key, normalise
from lint.context import Context
from lint.findings import Fault, Fix, Trash
from lint.rule import rule

_EXTENSION = re.compile(ATTACHMENT_ENDING.removesuffix(r"\Z") + r"\b")


@rule("unused-attachment", "links", "info")
def unused_attachment(context: Context) -> Iterator[Fault]:
    """No note links to or embeds an image, recording or document.

    A file also counts as used when a property, an HTML tag or a code block names it, as covers, banners and
    plugins do. Raw sources and archives are left alone. `--fix` puts the file in the trash only with
    `--select unused-attachment`.
    """
    files = [
        path for path in context.catalog.paths() if path[-3:] != ".md" and re.search(ATTACHMENT_ENDING, path)
    ]
    unlinked = [path for path in files if context.is_wanted(path) and not context.inbound(path)]
    if not unlinked:
        return
    linked = {edge.target for edges in context.graph.edges.values() for edge in edges}
    mentions = context.facts("file-names-1", _mentions, context.infos, _EXTENSION.search).values()
    named = {name for text in set().union(*mentions) for name in _endings(text)}
    for path in unlinked:
        if path not in linked and link_key(path) not in named and not context.roles.is_archive(path):
            offer = Fix(path, "put it in the trash", (), Trash(path))
            fix = offer if "unused-attachment" in context.selected else None
            yield Fault(
                path, 1, 1, "no note uses this file", fix=fix, cause=f"{folder_of(path)}/", offer=offer
            )


def _endings(text: str) -> Iterator[str]:
    """Every name that the text could end in: a name may hold spaces, so it can start at any word."""
    return (text[start.start() :] for start in re.finditer(r"(?<![\w.-]).", text))


def _mentions(note: Note) -> list[str]:
    """The text that leads up to each attachment's extension, outside web addresses."""
    text = note.text
    ends = _EXTENSION.finditer(text)
    leads = (re.split(r"[\n\"<>|]", text[max(0, end.start() - 200) : end.end()])[-1] for end in ends)
    local = (lead for lead in leads if "://" not in lead.rpartition(" ")[2])
    return sorted({normalise(unquote(lead)).lower().rpartition("/")[2] for lead in local})
