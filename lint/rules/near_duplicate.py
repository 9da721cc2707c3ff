from collections.abc import Iterator

from lint.context import Context
from lint.findings import Fault, Place
from lint.likeness import near_duplicates
from lint.rule import rule


@rule("near-duplicate", "links", "warning")
def near_duplicate(context: Context) -> Iterator[Fault]:
    """Two notes have more than 80% of their text in common.

    Edits reach one copy and not the other. Merge them, or supersede one. Overlap is the share of each note's
    word pairs that the other has too; properties and comments do not count. Very short notes, daily notes,
    templates, archives, superseded notes, pairs of stubs, the pages that summarise a source and notes that
    share only a much-used template are left alone.
    """
    reported = set()
    for first, second, overlap in sorted(near_duplicates(context), key=lambda pair: (-pair.overlap, pair)):
        both = [context.infos[path].properties for path in (first, second)]
        if any(each.get("superseded_by") or each.get("type") == "source-summary" for each in both):
            continue
        if all(each.get("status") == "stub" for each in both):
            continue
        path, other = (second, first) if context.is_wanted(second) else (first, second)
        if path not in reported:
            reported.add(path)
            share = (
                "the same text as" if overlap == 1 else f"{int(overlap * 100)}% of its text in common with"
            )
            yield Fault(path, 1, 1, f"it has {share} {other}", (Place(other),), cause=other)
