"""Groups candidates into packs that fit a reviewer's token budget."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from indexer.files import digest_of
from vault_kit.changes import redact
from vault_kit.review.abridgement import abridged
from vault_kit.review.packs import (
    GROUND_RULES,
    Candidate,
    Kind,
    Pack,
    Related,
    Skipped,
    tokens_of,
)
from vault_kit.review.tokens import estimate

if TYPE_CHECKING:
    from vault_kit.review.run import Run


_MOST_SKIPPED = 20
_GUIDE_SHARE, _LEAST_GUIDE = 12, 500  # one part in so many of the budget, or so many tokens
_LEAST_SHOWN = 120  # tokens of a related note; less would tell a reviewer nothing


def pack_up(
    run: Run,
    kind: Kind[Any],
    candidates: Sequence[Candidate],
    skipped: Sequence[Skipped],
    context: Mapping[str, Any],
) -> Iterator[Pack]:
    """Each pack is made when it is asked for, so it shows what the answers before it changed."""
    budget = run.reviewer.pack_tokens
    shown = list(skipped[:_MOST_SKIPPED])
    if len(skipped) > len(shown):
        shown.append(Skipped(f"{len(skipped) - len(shown)} more", "left out of this list"))
    empty = Pack(
        id="",
        kind=kind.name,
        created="",
        instructions=f"{kind.instructions.strip()}\n\n{GROUND_RULES}",
        guide=_clean(kind.guide(run, max(budget // _GUIDE_SHARE, _LEAST_GUIDE))) if budget else "",
        context=dict(context),
        candidates=[],
        skipped=[Skipped(_clean(item.what[:120]), item.reason) for item in shown],
        answer_schema=kind.shown_schema(),
    )
    room = budget - tokens_of(empty)
    room -= min(room // 3, kind.related_tokens(room * 3 // 4, tokens_of(empty)))  # for related notes
    for group in _groups(candidates, room) if budget else [list(candidates)]:
        id = digest_of(" ".join([kind.name, *(f"{c.id} {c.text}" for c in group)]).encode())[:8]
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")
        pack = replace(empty, id=id, created=now, candidates=group)
        yield with_related(run, kind, pack) if budget else pack


def with_related(run: Run, kind: Kind[Any], pack: Pack) -> Pack:
    """The pack with its related notes as they are now, as many as fit."""
    pack = kind.briefed(run, pack)
    candidates = [replace(c, related=_shareable(run, kind, kind.related(run, c))) for c in pack.candidates]
    by_rank = zip_longest(*(candidate.related for candidate in candidates))
    paths = [path for path in dict.fromkeys(path for rank in by_rank for path in rank) if path]
    pack = replace(pack, candidates=candidates, related=[])
    size, evidence = tokens_of(replace(pack, rejected=[])), sum(estimate(c.text) for c in candidates)
    room = min(run.reviewer.pack_tokens - size, kind.related_tokens(evidence, size - evidence))
    for place, path in enumerate(paths):
        data = run.changeset.read_bytes(path)
        if data is None:
            continue
        note = Related(path, PurePosixPath(path).stem, "", digest_of(data))
        # The best ones are the likeliest to be rewritten, so each may take half of what is left.
        share = max(room // min(len(paths) - place, 2), 2 * _LEAST_SHOWN) - tokens_of(note)
        task = " ".join(candidate.text for candidate in candidates if path in candidate.related)
        note.text = abridged(path, _clean(kind.show(run, path)), share * 8 // 10, task)  # JSON adds escapes
        if (size := tokens_of(note) + 1) <= room:
            pack.related.append(note)
            room -= size
    pack.tokens = tokens_of(replace(pack, rejected=[]))
    return pack


def _shareable(run: Run, kind: Kind[Any], paths: list[str]) -> list[str]:
    """The paths that are not too private to show, since a reviewer may repeat them in its answer."""
    privacy = run.vault.privacy
    withheld = privacy.withheld(paths, *kind.targets(run.vault.config))
    withheld |= privacy.withheld(paths) if run.reviewer.is_remote else {}
    return [path for path in paths if path not in withheld]


def redacted(candidate: Candidate) -> Candidate:
    return replace(candidate, title=_clean(candidate.title), text=_clean(candidate.text))


def _groups(candidates: Iterable[Candidate], room: int) -> Iterator[list[Candidate]]:
    group: list[Candidate] = []
    used = 0
    for candidate in candidates:
        size = tokens_of(candidate)
        if group and used + size > room:
            yield group
            group, used = [], 0
        group.append(candidate)
        used += size
    yield group


def _clean(text: str) -> str:
    """A pack may leave the machine, so no secret goes into it."""
    return redact(text)[0]
