"""What each link must say after files have moved, to reach the file that it reaches now."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping

from graph.resolver import Resolver
from indexer.markdown import Link
from indexer.paths import folder_of, is_markdown, without_md


class Relinker:
    def __init__(
        self, paths: Iterable[str], moved: Mapping[str, str], nested: Mapping[str, str] | None = None
    ) -> None:
        """`paths` are the vault's files before the move; `moved` maps old paths to new or merged ones.

        `nested` maps the folders that are vaults of their own in the same way. A link in one of those means
        what it means there and, only if it reaches nothing there, what it means in the vault around it.
        """
        paths, nested = list(paths), nested or {}
        self._moved = moved
        self._chosen: dict[tuple[str, str, str], str | None] = {}
        self._before = _resolvers(paths, nested.keys())
        self._after = _resolvers(list(dict.fromkeys(map(self.place_of, paths))), nested.values())

    def place_of(self, path: str) -> str:
        return self._moved.get(path, path)

    def reaches(self, link: Link, path: str, source: str) -> bool:
        """Whether, written with `path`, the link will reach what it does now, if it reaches anything.

        Here and below, `source` is the note's path before the move.
        """
        if (found := self._found(link, source)) is None:
            return True
        top, home, target = self._to_be(source, *found)
        return self._after[top].resolve(path, home) == target

    def leaves_its_vault(self, link: Link, source: str) -> bool:
        """Whether the link works within a nested vault, and its file is about to leave that."""
        found = self._found(link, source)
        if not (found and found[0]):
            return False
        home = self.place_of(source)
        return self._to_be(source, *found)[0] != next(top for top in self._after if home.startswith(top))

    def new_path(self, link: Link, source: str) -> str | None:
        """The path to write, in the link's own style. None if it can stay, or if no spelling would work."""
        if (key := (link.path, link.syntax, source)) not in self._chosen:
            self._chosen[key] = self._choose(link, source)
        return self._chosen[key]

    def _found(self, link: Link, source: str) -> tuple[str, str] | None:
        """The innermost vault in which the link reaches a file, and that file."""
        for top, resolver in self._before.items():
            if source.startswith(top) and (target := resolver.resolve(link.path, source.removeprefix(top))):
                return top, top + target
        return None

    def _to_be(self, source: str, old_top: str, old_target: str) -> tuple[str, str, str]:
        """The vault that the link is to work in, and the paths of the note and its target within that."""
        home, target = self.place_of(source), self.place_of(old_target)
        is_for_outer = not old_top and any(top and source.startswith(top) for top in self._before)
        shared = (top for top in self._after if home.startswith(top) and target.startswith(top))
        top = "" if is_for_outer else next(shared)
        return top, home.removeprefix(top), target.removeprefix(top)

    def _choose(self, link: Link, source: str) -> str | None:
        if not link.path or (found := self._found(link, source)) is None:
            return None
        (old_top, old_target), (top, home, target) = found, self._to_be(source, *found)
        old_home, old_target = source.removeprefix(old_top), old_target.removeprefix(old_top)
        is_relative, after = _is_relative(link, old_home, old_target), self._after[top]
        # Obsidian forgives a wrong relative path if the name is still found. Other programs do not.
        still_right = not is_relative or _leads_to(link.path, home, target)
        if link.syntax == "card":  # Obsidian opens a card by its exact path
            still_right = old_target == target
        if still_right and after.resolve(link.path, home) == target:
            return None
        spellings = self._spellings(link, home, target, is_relative, len(after.namesakes(target)) == 1)
        return next((s for s in spellings if link.can_spell(s) and after.resolve(s, home) == target), None)

    def _spellings(
        self, link: Link, home: str, target: str, is_relative: bool, is_unique: bool
    ) -> Iterator[str]:
        """The link's own style first, then any other."""
        name = target.rpartition("/")[2]
        relative = posixpath.relpath(f"/{target}", f"/{folder_of(home)}")
        dotted = relative if relative.startswith("../") else f"./{relative}"
        if link.syntax == "card":
            preferred = [target]
        elif is_relative:
            preferred = (
                [dotted] if link.path.startswith("./") or link.syntax != "markdown" else [relative, dotted]
            )
        elif link.path.startswith("/"):
            preferred = [f"/{target}"]
        else:
            preferred = [name] if "/" not in link.path and is_unique else []
        names = target.split("/")
        endings = ["/".join(names[start:]) for start in range(len(names))]
        keeps_suffix = link.syntax == "card" or is_markdown(link.path)
        for spelling in [*preferred, *endings, dotted]:
            yield from (spelling,) if keeps_suffix else (without_md(spelling), spelling)


def _resolvers(paths: list[str], nested: Iterable[str]) -> dict[str, Resolver]:
    """One for each vault, under the prefix of its paths; the innermost first."""
    tops = [*sorted((f"{folder}/" for folder in nested), key=len, reverse=True), ""]
    return {top: Resolver(path.removeprefix(top) for path in paths if path.startswith(top)) for top in tops}


def _is_relative(link: Link, source: str, target: str) -> bool:
    if link.path.startswith(("./", "../")):
        return True
    # Markdown's own way, without the dot. From the root it cannot be told from a full path.
    could_be = link.syntax == "markdown" and "/" in link.path.lstrip("/") and bool(folder_of(source))
    return could_be and _leads_to(link.path, source, target)


def _leads_to(path: str, source: str, target: str) -> bool:
    reached = posixpath.normpath(f"{folder_of(source) or '.'}/{path}").lower()
    return target.lower() in (reached, f"{reached}.md")
