"""Hits as a Markdown list, ready to paste into a note."""

import re
from collections.abc import Callable, Iterable, Iterator

from vault_kit.changes import inline
from vault_kit.search.results import Hit

_MARK = "\ue000"  # stands for "==" while the snippet is escaped


def hit_markdown(link: Callable[[str, str], str], hits: Iterable[Hit]) -> Iterator[str]:
    """A link to each hit's section, then its snippet, which adds no link or tag of its own."""
    for hit in hits:
        marked = hit.marked(lambda match: f"{_MARK}{match}{_MARK}")
        snippet = re.sub(f"=(?=[={_MARK}])|(?<=[={_MARK}])=", r"\\=", inline(marked)).replace(_MARK, "==")
        yield f"- {link(hit.path, hit.heading)}" + (f" — {snippet}" if snippet else "")
        if hit.explanation:
            yield from (f"    - {inline(line)}" for line in hit.explanation.lines(hit.score))
