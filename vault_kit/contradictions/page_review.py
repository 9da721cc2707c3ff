"""`vk contradictions`: which pages are due, what they will cost, and their review, a page at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from indexer.files import digest_of
from indexer.messages import abridged, counted
from indexer.paths import is_markdown
from lint.findings import Finding
from vault_kit.checks import Excerpt, Neighbours, context_of, lint
from vault_kit.contradictions.packs.page import KIND, compared_in
from vault_kit.contradictions.sheets import fitting, most_tokens, parts_of, sheet_text
from vault_kit.review import Candidate, Run
from vault_kit.snapshot import Snapshot

NO_REVIEWER = "nothing was judged: that takes `--reviewer agent`, or a model, which `vk init` can set up"
AGENT_PAGES = 50  # in one run; every brief and status reads the packs that wait
_LABELS = 150  # tokens of a candidate beside its text
_CLOSE = 20  # of the neighbours of a part that has been judged, so many can make it due again


class Cost(NamedTuple):
    """Of the pages with words that no reviewer has read. The tokens are an upper estimate of the input."""

    pages: int
    packs: int
    tokens: int

    def __str__(self) -> str:
        size = f"{counted(self.packs, 'pack')}, up to {self.tokens:,} tokens"
        return f"{counted(self.pages, 'page')} to judge: {size}"


class PageReview:
    """The review of these notes and folders, or of all. With `changed`, of those with unread words only."""

    def __init__(self, run: Run, named: Iterable[str] = (), *, changed: bool = False) -> None:
        self._run, named = run, list(named)
        context = context_of(run.vault, named)
        withheld = run.vault.privacy.withheld(context.infos)
        self._neighbours = Neighbours(context, lambda path: path not in withheld)
        self._compared = run.shared(compared_in)
        self._frame = KIND.frame_tokens() + _LABELS
        self._room = run.reviewer.pack_tokens - self._frame
        asked = [path for path in context.notes if is_markdown(path)]
        self._costs = {path: self._cost(path) for path in asked if self._neighbours.speaks(path)}
        unread = [path for path, cost in self._costs.items() if cost.packs]
        self.pages = unread if changed else [*unread, *(p for p, c in self._costs.items() if not c.packs)]
        for path in filter(withheld.__contains__, asked if named else ()):
            run.skip(path, f"it is {withheld[path].reason}, so no reviewer is shown it")
        if named and (left := [p for p in asked if p not in self._costs and p not in withheld]):
            run.skip(abridged(left, 3), "templates, archives, sources, indexes and drawings are not judged")

    def cost(self, limit: int | None = None) -> Cost:
        costs = [cost for cost in self._costs.values() if cost.packs][:limit]
        return Cost(len(costs), sum(cost.packs for cost in costs), sum(cost.tokens for cost in costs))

    def review(self, limit: int | None = None, save: Callable[[], None] = lambda: None) -> None:
        """Have up to `limit` pages judged. `save` follows each, so that a run that is stopped loses none."""
        run, done, total = self._run, 0, self.cost(limit).pages
        asks_model = run.reviewer.name == "llm"
        pages = self.pages if asks_model else run.vault.observer.track(self.pages, len(self.pages), "Packing")
        for path in pages:
            if done == limit or run.is_model_down:
                break
            if candidates := list(self.candidates(path)):
                done += 1
                if asks_model:
                    run.vault.observer.waiting(f"Page {done:,} of {max(total, done):,}")
                run.review(KIND, candidates, whole_files=True)
                run.count("pages")
                save()
        if (left := self.cost().pages - done) > 0:
            run.note(f"{counted(left, 'more page')} to judge: run this again to go on")

    def candidates(self, path: str) -> Iterator[Candidate]:
        """A sheet for each part of the page that has unread words, or a close neighbour that is new."""
        compared, parts = self._compared, parts_of(self._neighbours.excerpts(path), self._room)
        for number, part in enumerate(parts, 1):
            pairs = self._neighbours.of(part)
            # Any edit in the vault stirs the far end of the ranking, which is no reason to ask again.
            close = set(fitting(part, pairs, self._room)[:_CLOSE])
            due = [
                pair
                for pair in pairs
                if (pair.theirs.excerpt in close or not compared.is_read(pair.ours.excerpt))
                and not compared.is_judged(pair.ours.excerpt.mark, pair.theirs.excerpt.mark)
            ]
            if due or self._is_unread(part):
                yield Candidate(
                    id=f"{digest_of(path.encode(errors='replace'))[:6]}-{number}",
                    title=path + (f", part {number} of {len(parts)}" if len(parts) > 1 else ""),
                    text=sheet_text(part, fitting(part, due, self._room)),
                    path=path,
                    line=part[0].line,
                )

    def _cost(self, path: str) -> Cost:
        parts = list(filter(self._is_unread, parts_of(self._neighbours.excerpts(path), self._room)))
        return Cost(1, len(parts), sum(most_tokens(part, self._room) + self._frame for part in parts))

    def _is_unread(self, part: list[Excerpt]) -> bool:
        return not all(map(self._compared.is_read, part))


def findings_in(vault: Snapshot, named: Iterable[str] = ()) -> list[Finding]:
    """The contradictions that code is sure of, and those that a reviewer has confirmed."""
    vault.refresh()
    return lint(vault, named, select=["contradiction"])
