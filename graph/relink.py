"""What each link must say after files have moved, to reach the file that it reaches now."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from graph.resolve import Resolver
from indexer.link_edit import can_spell
from indexer.model import Link
from indexer.paths import folder_of, is_markdown, without_md


class Relinker:
    def __init__(self, paths: Iterable[str], moved: Mapping[str, str]) -> None:
        """`paths` are the vault's files before the move; `moved` maps old paths to new ones."""
        paths = list(paths)
        self._moved = moved
        self._chosen: dict[tuple[str, str, str], str | None] = {}
        self.before = Resolver(paths)
        self.after = Resolver(map(self.place_of, paths))
        self._names = Counter(self.place_of(path).rpartition("/")[2].lower() for path in paths)

    def place_of(self, path: str) -> str:
        return self._moved.get(path, path)

    def target(self, link: Link, source: str) -> str | None:
        """Where the file that the link reaches will be. `source` is the note's path before the move."""
        target = self.before.resolve(link.path, source)
        return target and self.place_of(target)

    def new_path(self, link: Link, source: str) -> str | None:
        """The path to write, in the link's own style. None if it can stay, or if no spelling would work."""
        if (key := (link.path, link.syntax, source)) not in self._chosen:
            self._chosen[key] = self._choose(link, source)
        return self._chosen[key]

    def _choose(self, link: Link, source: str) -> str | None:
        target, home = self.target(link, source), self.place_of(source)
        if target is None or not link.path:
            return None
        is_relative = _is_relative(link, source, self.before.resolve(link.path, source) or "")
        # Obsidian forgives a wrong relative path if the name is still found. Other programs do not.
        still_right = not is_relative or _leads_to(link.path, home, target)
        if link.syntax == "card":  # Obsidian opens a card by its exact path
            still_right = self.before.resolve(link.path, source) == target
        if still_right and self.after.resolve(link.path, home) == target:
            return None
        spellings = self._spellings(link, home, target, is_relative)
        return next(
            (s for s in spellings if can_spell(link, s) and self.after.resolve(s, home) == target), None
        )

    def _spellings(self, link: Link, home: str, target: str, is_relative: bool) -> Iterator[str]:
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
            is_unique = self._names[name.lower()] == 1
            preferred = [name] if "/" not in link.path and is_unique else []
        names = target.split("/")
        endings = ["/".join(names[start:]) for start in range(len(names))]
        keeps_suffix = link.syntax == "card" or is_markdown(link.path)
        for spelling in [*preferred, *endings, dotted]:
            yield from (spelling,) if keeps_suffix else (without_md(spelling), spelling)


def _is_relative(link: Link, source: str, target: str) -> bool:
    if link.path.startswith(("./", "../")):
        return True
    # Markdown's own way, without the dot. From the root it cannot be told from a full path.
    could_be = link.syntax == "markdown" and "/" in link.path.lstrip("/") and bool(folder_of(source))
    return could_be and _leads_to(link.path, source, target)


def _leads_to(path: str, source: str, target: str) -> bool:
    reached = posixpath.normpath(f"{folder_of(source) or '.'}/{path}").lower()
    return target.lower() in (reached, f"{reached}.md")
