"""The vault's conflicts, kept up to date. While no note changes, nothing that reads English is imported."""

import contextlib
import marshal
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.markdown import Note
from lint.claims.model import Conflict, Side
from lint.claims.speakers import may_speak, superseded_paths
from lint.context import Context

if TYPE_CHECKING:
    from lint.claims.pairs import VaultPairs

FORMAT = 21  # raise it with any change to what a note's claims are, or to which of them conflict
_KIND, _KEY = f"conflicts-{FORMAT}", "all"
_FEW = 20  # notes; for more, reading the whole vault is as quick as finding who names them


def conflicts_in(context: Context) -> list[Conflict]:
    """The conflicts of the notes that are wanted, and perhaps others."""
    digests = context.catalog.digests()
    wanted = set(filter(context.is_wanted, digests))
    if len(wanted) > _FEW or all(path in wanted or context.is_hidden(path) for path in digests):
        return _current(context, _kept(context, digests))
    pairs = _pairs(context)
    found = pairs.touching(wanted)
    # A dispute is whole only with all that is said of its page.
    if pages := {conflict.second.path for conflict in found} - wanted:
        found += pairs.touching(pages)
    return _current(context, found)


def conflicts_with(context: Context, note: Note) -> list[Conflict]:
    """The conflicts of a note that need not be in the vault; its side is the first of each."""
    return _current(context, _pairs(context).with_note(note))


def _pairs(context: Context) -> "VaultPairs":
    from lint.claims.pairs import VaultPairs

    return VaultPairs(context)


def _current(context: Context, conflicts: list[Conflict]) -> list[Conflict]:
    gone = superseded_paths(context) if conflicts else set()
    return sorted({c for c in conflicts if gone.isdisjoint((c.first.path, c.second.path))})


def _kept(context: Context, digests: dict[str, str]) -> list[Conflict]:
    """Every conflict: those of the last run, with the notes that changed compared again."""
    stamps = {
        path: (digest, may_speak(context, path), context.roles.is_daily(path))
        for path, digest in digests.items()
        if not context.is_hidden(path)
    }
    stored = context.derived.get_many(_KIND, [_KEY]).get(_KEY)
    if not stored:
        _remove_old_tables(context.derived.folder)
    old_stamps, old_keys, rows = marshal.loads(stored) if stored else ({}, {}, [])
    found = [Conflict(what, Side(*first), Side(*second)) for what, first, second in rows]
    changed = {path for path, _ in old_stamps.items() ^ stamps.items()}
    if not changed:
        return found
    pairs = _pairs(context)
    if len(changed) <= _FEW:
        changed |= pairs.naming_any_of(old_keys, changed)
    if len(changed) <= _FEW:
        found = [c for c in found if changed.isdisjoint((c.first.path, c.second.path))]
        found += pairs.touching(changed & stamps.keys())
    else:
        found = pairs.everywhere()
    rows = [(what, tuple(first), tuple(second)) for what, first, second in found]
    context.derived.put_many(_KIND, {_KEY: marshal.dumps((stamps, pairs.keys, rows))})
    return found


def _remove_old_tables(folder: str) -> None:
    """An earlier version kept every claim, with words that the vault may since have lost or made private."""
    with contextlib.suppress(OSError):
        for file in Path(folder).glob("claims-v*.sqlite"):
            file.unlink()
