from collections.abc import Iterator

from graph import Edge, Outline, heading_link_text
from indexer.markdown import Link
from indexer.paths import is_markdown
from lint.context import Context
from lint.findings import Fault, Fix, Place, Relink
from lint.rule import rule
from lint.spellings import Spellings


@rule("broken-heading", "links", "warning")
def broken_heading(context: Context) -> Iterator[Fault]:
    """A link names a heading or block that its note does not have.

    The link still opens the note, but at the top, and an embed shows an error. Case and most punctuation
    are ignored, as in Obsidian; a slug such as `#my-heading` does not match "My heading". `--fix` mends that,
    and a plural or a slip, where just one heading fits.
    """
    by_target: dict[str, list[Edge]] = {}
    for edge in context.written_links:
        if edge.link.subpath and edge.target and is_markdown(edge.target):
            by_target.setdefault(edge.target, []).append(edge)
    for note in context.catalog.notes(by_target):
        # What was never read has no known headings, and a drawing's parts are its plugin's business.
        if (note.problems and not note.text) or note.path in context.unreadable or note.is_drawing:
            continue
        outline = Outline(note)
        if broken := [edge for edge in by_target[note.path] if outline.line_of(edge.link.subpath) is None]:
            names = [heading_link_text(heading.text) for heading in note.headings]
            headings = Spellings(names)
            for source, _, link in broken:
                message = _message(note.path, link.subpath, headings)
                cause = f"{note.path}#{link.subpath.lower()}"
                fix = _fix(source, link, outline, names)
                yield Fault(source, link.line, link.column, message, (Place(note.path),), fix, cause)


def _fix(source: str, link: Link, outline: Outline, names: list[str]) -> Fix | None:
    above, sign, last = link.subpath.rpartition("#")
    if link.subpath.startswith(("^", "[^")) or not (meant := Spellings(names).nearest(last)):
        return None
    new, others = above + sign + meant, list(names)
    others.remove(meant)
    if Spellings(others).nearest(last) or outline.line_of(new) is None:
        return None
    return Fix(
        source, f"point '#{link.subpath}' at '#{new}'", (), Relink(link.line, link.column, heading=new)
    )


def _message(path: str, subpath: str, headings: Spellings) -> str:
    if subpath.startswith("^"):
        return f"{path} has no block '{subpath}'"
    nearest = headings.nearest(subpath.rpartition("#")[2])
    return f"{path} has no heading '{subpath}'" + (f"; did you mean '{nearest}'?" if nearest else "")
