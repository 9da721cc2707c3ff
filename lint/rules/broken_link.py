import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from graph import Edge
from indexer.edit import Replace
from indexer.files import ATTACHMENT_ENDING, IMAGE_ENDING
from indexer.markdown import Link
from indexer.paths import folder_of, is_markdown, link_key, name_of
from lint.context import Context
from lint.findings import UNWRITTEN, Fault, Fix, Place, Relink
from lint.rule import rule
from lint.spellings import Spellings

_OTHER_FILE = r"(?i)\.(?:base|canvas|excalidraw|csv)\Z"
_ADDRESS = r"(?i:www\.)|(?:[a-z][a-z\d-]*\.)+[a-z]{2,}/"


@rule("broken-link", "links", "warning")
def broken_link(context: Context) -> Iterator[Fault]:
    """A link or embed reaches no file.

    A missing embed or attachment is a warning. So is a near miss of a file that exists: its alias or title,
    which Obsidian does not resolve, its name under a wrong folder, or its name with other punctuation, a
    plural or one slip of the finger. A link to a note that is simply not written yet is information.

    Links in `%% comments %%` or raw sources, and links with a template's placeholder are not reported.
    `--fix` turns a link to an alias into `[[Note|Alias]]`, and mends a wrong folder or other
    punctuation where one file fits. A plural or a slip may be another note, so `--interactive` asks.
    """
    guesses = _Guesses(context)
    read = lru_cache(maxsize=1)(partial(_Source.read, context))  # the links come note by note
    for edge in context.written_links:
        if edge.target is None:
            link = edge.link
            hint, meant, by_alias = guesses.for_name(link.path, link.kind == "embed")
            obstacle = "" if by_alias else guesses.obstacle(edge)
            if meant or obstacle:
                theme = "A link uses an alias" if by_alias else "A link just misses what it means"
            else:
                theme = "An embed or attachment is missing" if _wants_a_file(link) else UNWRITTEN
            mend = _relinked(context, edge, meant) if meant and not (by_alias or obstacle) else None
            sure = mend if mend and guesses.is_sure(link, meant) else None
            yield Fault(
                edge.source,
                link.line,
                link.column,
                obstacle or f"'{link.path}' does not exist{hint}",
                related=(Place(meant),) if meant else (),
                fix=_through_alias(context, edge, meant, read) if by_alias else sure,
                offer=mend,
                cause=link.path.lower().removesuffix(".md"),
                severity="info" if theme == UNWRITTEN else None,
                theme=theme,
            )


def _wants_a_file(link: Link) -> bool:
    """Whether something should be there now. A pattern such as `*.jpg` only shows how a link is written."""
    if re.search(r"\*|<.*>", link.path):
        return False
    # A wikilink's dot is as often part of a name: [[Node.js]].
    has_extension = link.syntax == "markdown" and re.search(r"\.[A-Za-z]\w{0,4}\Z", link.path)
    is_file = re.search(ATTACHMENT_ENDING, link.path) or re.search(_OTHER_FILE, link.path)
    is_shown = link.kind == "embed" or link.syntax == "card"
    return bool(is_shown or is_file or (has_extension and not is_markdown(link.path)))


class _Guesses:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.for_name = cache(self._guess)

    def is_sure(self, link: Link, meant: str) -> bool:
        """Whether the link has the letters of that file's name, and of no other's."""
        name = name_of(link.path)
        if len(self._context.graph.resolver.namesakes(meant)) > 1 or link.path.lower() in self._aliases:
            return False
        if not (is_markdown(meant) or _wants_a_file(link)):  # a paper's title may be a note to write about it
            return False
        return self._names.is_sure(name) and self._files[self._names.nearest(name) or ""] == meant

    def obstacle(self, edge: Edge) -> str:
        """Why Obsidian cannot reach something that is there; "" if nothing is."""
        path, subpath = edge.link.path, edge.link.subpath
        resolve = self._context.graph.resolve
        if subpath and (whole := resolve(f"{path}#{subpath}", edge.source)):
            return f"a link cannot reach {whole}, since its name has a '#'; rename it"
        if re.match(_ADDRESS, path):
            return f"'{path}' is taken for a note; put https:// in front"
        # [[Projects]] may well be a note that is yet to be written about the folder.
        meant_as_path = edge.link.syntax == "markdown" or path.endswith("/")
        places = {posixpath.normpath(f"{start}/{path}").lstrip("/") for start in (folder_of(edge.source), "")}
        if meant_as_path and places & self._context.folders:
            return f"'{path}' is a folder, and Obsidian links only to files"
        if "." not in (name := path.rpartition("/")[2]) and name in self._bare_files:
            return f"'{path}' has no extension, so Obsidian looks for {name}.md, which does not exist"
        return ""

    @cached_property
    def _bare_files(self) -> set[str]:
        return {
            name for path in self._context.catalog.paths() if "." not in (name := path.rpartition("/")[2])
        }

    def _guess(self, linkpath: str, is_embed: bool) -> tuple[str, str, bool]:
        """A hint, the file that it names, and whether the link is that note's alias and no other's."""
        catalog, spell = self._context.catalog, self._context.graph.resolver.link_text
        if owners := self._aliases.get(linkpath.lower()):
            return f"; it is an alias of [[{spell(owners[0])}]]", owners[0], len(owners) == 1
        if re.match(_ADDRESS, linkpath):
            return "", "", False
        meant = min(catalog.files_named(link_key(linkpath)), default="")
        meant = meant or self._nearest(linkpath, is_embed) or min(catalog.named(linkpath), default="")
        is_unreachable = "." not in meant.rpartition("/")[2]
        if is_unreachable or (re.search(ATTACHMENT_ENDING, linkpath) and is_markdown(meant)):
            meant = ""
        return (f"; did you mean [[{spell(meant)}]]?" if meant else ""), meant, False

    def _nearest(self, linkpath: str, is_embed: bool) -> str:
        name, is_word = name_of(linkpath), partial(self._is_word, linkpath)
        if re.search(ATTACHMENT_ENDING, name):  # it may have been saved again in another format
            return self._files.get(self._names.nearest(name, is_word) or name.rpartition(".")[0], "")
        meant = self._files.get(self._names.nearest(name, is_word) or "", "")
        if not folder_of(meant).lower().endswith(folder_of(linkpath).lower().lstrip("./")):
            return ""  # another name in another folder is no near miss
        # [[Album]] is a note to write, even if Album.jpg is its cover.
        return meant if is_embed or not re.search(IMAGE_ENDING, meant) else ""

    def _is_word(self, linkpath: str, word: str) -> bool:
        """Whether a note uses it that is no saved report, and neither holds this link nor quotes it."""
        catalog, notes = self._context.catalog, self._context.text_index().notes
        using = catalog.paths_of(notes.notes_matching(notes.term(word, "spellings"))).values()
        linking = {source for source, _ in catalog.links_named(link_key(linkpath))}
        others = set(using) - linking - catalog.generated()
        quoted = rf"(?i)\[\[{re.escape(linkpath)}[\]|#\\]"
        return any(not re.search(quoted, self._context.text(path) or "") for path in others)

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
    def _names(self) -> Spellings:
        return Spellings(name for name in self._files if name)


def _relinked(context: Context, edge: Edge, target: str) -> Fix | None:
    link, name = edge.link, context.graph.resolver.link_text(target, edge.source)
    if link.syntax == "card":
        name = target
    elif link.syntax == "markdown" and is_markdown(target):
        name = f"{name.removesuffix('.md')}.md"
    fix = Fix(edge.source, f"point '{link.path}' at {name}", (), Relink(link.line, link.column, name))
    return fix if link.can_spell(name) else None


class _Source(NamedTuple):
    """What a fix needs to know of the note that holds a link."""

    lines: list[str]
    table_lines: set[int]

    @classmethod
    def read(cls, context: Context, path: str) -> "_Source | None":
        note = context.catalog.note(path)
        return note and cls(note.lines(), {b.line for b in note.blocks if b.kind in ("header", "row")})


def _through_alias(
    context: Context, edge: Edge, target: str, read: Callable[[str], _Source | None]
) -> Fix | None:
    """`[[Alias]]` becomes `[[Note|Alias]]`, as Obsidian's editor would have written it."""
    link = edge.link
    name = context.graph.resolver.link_text(target, edge.source)
    note = read(edge.source)
    unsafe = any(character in name for character in ("#|[]\"'" if link.key else "#|[]"))
    if note is None or unsafe or link.syntax != "wiki" or not is_markdown(edge.source):
        return None
    if not note.lines[link.line - 1].startswith(link.raw, link.column - 1):
        return None
    shown = link.display or ("" if link.kind == "embed" else link.path)
    bar = "\\|" if link.line in note.table_lines else "|"
    inside = name + (f"#{link.subpath}" if link.subpath else "") + (bar + shown if shown else "")
    new = f"{'!' * (link.kind == 'embed')}[[{inside}]]"
    return Fix(edge.source, f"write {new}", (Replace(link.line, link.column, link.raw, new),))
