import re
from collections.abc import Iterable, Iterator

from indexer.language import singular
from indexer.paths import folder_of, is_markdown, name_of
from lint.context import Context
from lint.findings import Fault, Place
from lint.rule import rule


@rule("naming-drift", "links", "warning")
def naming_drift(context: Context) -> Iterator[Fault]:
    """Two notes or tags differ only by separator or plural, or two notes by case.

    `Queen Bee` and `queen-bees` are one subject under two names, so links and searches find half of it. The
    finding is on the less used spelling. Notes in different folders or with different aliases, and a note
    and its plural, are often different things, so those are only information. The same name in two folders is
    not drift, and neither is the case of a tag, which Obsidian ignores.
    """
    yield from _of_names(context)
    yield from _of_tags(context)


def _of_names(context: Context) -> Iterator[Fault]:
    alike = _drifting((name_of(path), path) for path in context.infos if is_markdown(path))
    groups = ([path for paths in spellings.values() for path in paths] for spellings in alike)
    notes = (path for group in groups if any(map(context.is_wanted, group)) for path in group)
    for spellings in _drifting((name_of(path), path) for path in notes if context.is_tended(path)):
        usual = max(spellings, key=lambda name: sum(context.inbound(path) for path in spellings[name]))
        other = spellings.pop(usual)[0]
        for path in (path for paths in spellings.values() for path in paths):
            difference, is_beside = _difference(name_of(path), usual), folder_of(path) == folder_of(other)
            if is_beside or difference != "case":
                message = f"its name differs from {other} only by {difference}"
                is_alike = is_beside and difference != "plural" and not _named_apart(context, path, other)
                yield Fault(
                    path, 1, 1, message, (Place(other),), cause=other, severity=None if is_alike else "info"
                )


def _named_apart(context: Context, one: str, other: str) -> bool:
    """Whether each gives itself aliases, and they share none."""
    first, second = (set(context.infos[path].aliases) for path in (one, other))
    return bool(first and second) and first.isdisjoint(second)


def _of_tags(context: Context) -> Iterator[Fault]:
    tagged = ((tag, path) for path, info in context.infos.items() for tag in info.tags)
    for spellings in _drifting(tagged):
        live = {
            tag: [p for p in paths if not context.roles.is_archive(p)] for tag, paths in spellings.items()
        }
        usual = max(live, key=lambda tag: (len(live[tag]), tag.islower()))
        for tag in (tag for tag in live if tag.lower() != usual.lower()):
            message = f"#{tag} differs from #{usual} only by {_difference(tag, usual)}"
            for path in filter(context.is_wanted, live[tag]):
                yield Fault(
                    path, *_place(context, path, tag), message, (Place(live[usual][0]),), cause=f"#{tag}"
                )


def _drifting(uses: Iterable[tuple[str, str]]) -> list[dict[str, list[str]]]:
    """For each name that is spelled in several ways, the notes of each spelling."""
    by_spelling: dict[str, list[str]] = {}
    for name, path in uses:
        by_spelling.setdefault(name, []).append(path)
    by_stem: dict[str, dict[str, list[str]]] = {}
    for name, paths in by_spelling.items():
        by_stem.setdefault(_joined(singular(name.lower())), {})[name] = paths
    return [spellings for stem, spellings in by_stem.items() if stem and len(spellings) > 1]


def _joined(name: str) -> str:
    """Without separators, except between digits: 1-11 is not 11-1."""
    if name.isalnum():
        return name
    return re.sub(r"(?<!\d)[ _-]+|[ _-]+(?![\d _-])", "", name).replace("_", "-").replace(" ", "-")


def _difference(one: str, other: str) -> str:
    if one.lower() == other.lower():
        return "case"
    return "separator" if _joined(one.lower()) == _joined(other.lower()) else "plural"


def _place(context: Context, path: str, tag: str) -> tuple[int, int]:
    text = context.text(path) or ""
    inline = re.search(rf"(?<!\S)#{re.escape(tag)}(?![\w/-])", text)
    if not inline:
        return context.line_of(path, "tags"), 1
    return text.count("\n", 0, inline.start()) + 1, inline.start() - text.rfind("\n", 0, inline.start())
