import re
from collections.abc import Iterator
from functools import cached_property

from graph.links import Edge
from indexer.edits import Replace
from indexer.paths import is_markdown, link_key, name_of
from lint.context import Context
from lint.findings import Fault, Fix, Place
from lint.nearest import Names
from lint.rule import rule
from lint.wanted import ATTACHMENT


@rule("broken-link", "links", "warning")
def broken_link(context: Context) -> Iterator[Fault]:
    """A link or embed reaches no file.

    Obsidian resolves links by file name only: not by alias, title or heading. The finding names the note
    whose alias was used, or the nearest existing name. A link to a note that is not written yet is ordinary,
    so this is a warning. Links in `%% comments %%` or raw sources, and links with a template's placeholder
    are not reported. `--fix` turns a link to an alias into `[[Note|Alias]]`.
    """
    guesses = _Guesses(context)
    for edge in context.written_links():
        if edge.target is None:
            link = edge.link
            hint, meant, by_alias = guesses.for_name(link.path)
            yield Fault(
                edge.source,
                link.line,
                link.column,
                f"'{link.path}' does not exist{hint}",
                related=(Place(meant),) if meant else (),
                fix=_through_alias(context, edge, meant) if by_alias else None,
                cause=link.path.lower().removesuffix(".md"),
            )


class _Guesses:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._made: dict[str, tuple[str, str, bool]] = {}

    def for_name(self, linkpath: str) -> tuple[str, str, bool]:
        """A hint, the file that it names, and whether the link is that note's alias and no other's."""
        if linkpath not in self._made:
            self._made[linkpath] = self._guess(linkpath)
        return self._made[linkpath]

    def _guess(self, linkpath: str) -> tuple[str, str, bool]:
        spell = self._context.graph.resolver.link_text
        if owners := self._aliases.get(linkpath.lower()):
            return f"; it is an alias of [[{spell(owners[0])}]]", owners[0], len(owners) == 1
        elsewhere = self._context.catalog.files_named(link_key(linkpath))
        nearest = None if elsewhere else self._names.nearest(name_of(linkpath))
        meant = min(elsewhere, default="") or (self._files[nearest] if nearest else "")
        meant = meant or min(self._context.catalog.named(linkpath), default="")
        if re.search(ATTACHMENT, linkpath) and is_markdown(meant):
            meant = ""
        return (f"; did you mean [[{spell(meant)}]]?" if meant else ""), meant, False

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        owners: dict[str, list[str]] = {}
        for path, info in self._context.infos.items():
            for alias in {alias.lower() for alias in info.aliases}:
                owners.setdefault(alias, []).append(path)
        return owners

    @cached_property
    def _files(self) -> dict[str, str]:
        """Each file by its name; an attachment also without its extension, which people forget."""
        paths = self._context.catalog.paths()
        bare = {name_of(path).rpartition(".")[0]: path for path in paths if not is_markdown(path)}
        return bare | {name_of(path): path for path in paths}

    @cached_property
    def _names(self) -> Names:
        return Names(name for name in self._files if name)


def _through_alias(context: Context, edge: Edge, target: str) -> Fix | None:
    """`[[Alias]]` becomes `[[Note|Alias]]`, as Obsidian's editor would have written it."""
    link = edge.link
    name = context.graph.resolver.link_text(target, edge.source)
    note = context.catalog.note(edge.source)
    unsafe = any(character in name for character in ("#|[]\"'" if link.key else "#|[]"))
    if note is None or unsafe or link.syntax != "wiki" or not is_markdown(edge.source):
        return None
    if not note.lines()[link.line - 1].startswith(link.raw, link.column - 1):
        return None
    in_table = any(block.line == link.line and block.kind in ("header", "row") for block in note.blocks)
    shown = link.display or ("" if link.kind == "embed" else link.path)
    inside = (
        name
        + (f"#{link.subpath}" if link.subpath else "")
        + (("\\|" if in_table else "|") + shown) * bool(shown)
    )
    new = f"{'!' * (link.kind == 'embed')}[[{inside}]]"
    return Fix(edge.source, f"write {new}", (Replace(link.line, link.column, link.raw, new),))
