"""The pack that asks which statements of a page contradict each other, or those of other notes."""

from typing import Annotated

from msgspec import Meta, Struct

from vault_kit.changes import one_line
from vault_kit.checks import Compared, Excerpt, ExcerptStatement, excerpts_of, record_conflict
from vault_kit.contradictions.sheets import read_sheet
from vault_kit.review import Candidate, Decision, Grounding, Kind, Pack, Quotable, Run
from vault_kit.settings import Config

INSTRUCTIONS = """
Each candidate holds a page, or a part of one, under "=== PAGE". Under "=== ELSEWHERE" follow excerpts that
may bear on it, from other notes and from the rest of the page. Each excerpt starts with its line number.
List each pair of statements that cannot both be true, of which at least one stands under PAGE. Both may:
check the page's tables and summaries against its own prose. A pair conflicts only if both sides speak of
the same thing, at the same time and under the same conditions. A figure given as current that another note
has overtaken is a conflict. These are not: a change over time that the text dates, rounding, an opinion, a
plan, an example, different products or versions, and a disagreement that the text itself points out. Most
pages have none: then give an empty list. Quote each side from one excerpt, without its line number. Pick no
winner.
"""


class Quotation(Struct, forbid_unknown_fields=True):
    path: Annotated[str, Meta(description="The note, as named after PAGE or ELSEWHERE.")]
    quote: Annotated[str, Meta(max_length=1500, description="The sentence or row, word for word.")]


class QuotedConflict(Struct, forbid_unknown_fields=True):
    subject: Annotated[str, Meta(max_length=120, description="What they disagree about, in a few words.")]
    first: Quotation
    second: Quotation


class Judged(Decision, kw_only=True, forbid_unknown_fields=True):
    conflicts: Annotated[list[QuotedConflict], Meta(max_length=50)]


class PageKind(Kind[Judged]):
    name = "contradictions-page"
    decision = Judged
    instructions = INSTRUCTIONS

    def sources(self, candidate: Candidate) -> list[str]:
        return sorted({path for _, path, _ in read_sheet(candidate.text)})

    def targets(self, config: Config) -> list[str]:
        """None, so that no private note is judged."""
        return []

    def check(self, ground: Grounding, decision: Judged) -> None:
        sheet = [(is_part, path, Quotable(text)) for is_part, path, text in read_sheet(ground.candidate.text)]
        for number, conflict in enumerate(decision.conflicts):
            field = f"conflicts[{number}]"
            ground.prose(f"{field}.subject", conflict.subject)
            places = []
            for name, side in (("first", conflict.first), ("second", conflict.second)):
                holding = [(is_part, path) for is_part, path, text in sheet if side.quote in text]
                places.append([is_part for is_part, path in holding if path == side.path])
                if not places[-1]:
                    hint = (
                        f"it is in {holding[0][1]}" if holding else "copy it word for word, from one excerpt"
                    )
                    said = (
                        f'"{one_line(side.quote, 80)}" is not in the evidence from {one_line(side.path, 200)}'
                    )
                    ground.reject(f"{field}.{name}.quote", f"{said}; {hint}")
            one, other = conflict.first.quote, conflict.second.quote
            if one in Quotable(other) and other in Quotable(one):
                ground.reject(field, "both sides say the same; quote the words that differ")
            elif all(places) and not any(map(any, places)):
                ground.reject(field, "neither side stands under PAGE; leave it to the review of its own page")

    def rules(self, run: Run, pack: Pack) -> list[Judged]:
        return [Judged(candidate_id=candidate.id, conflicts=[]) for candidate in pack.candidates]

    def apply(self, run: Run, pack: Pack, judged: list[tuple[Candidate, Judged]]) -> None:
        for candidate, decision in judged:
            if run.reviewer.name == "rules":  # so nothing is recorded, and the page stays due
                run.skip(candidate.path, "only an agent or a model can judge contradictions")
                continue
            part, others = _standing(run, candidate)
            run.shared(compared_in).add(run.changeset, part, others)
            run.count("parts judged")
            for conflict in decision.conflicts:
                _record(run, conflict, [*part, *others])


def compared_in(run: Run) -> Compared:
    return Compared(run.vault)


def _standing(run: Run, candidate: Candidate) -> tuple[list[Excerpt], list[Excerpt]]:
    """The sheet's excerpts that the notes still have: those of its part, and the others."""
    shown = list(read_sheet(candidate.text))
    notes = run.vault.catalog.notes({path for _, path, _ in shown}, links=False)
    now = {(e.path, e.text): e for note in notes for e in reversed(excerpts_of(note))}
    kept = [(is_part, now[path, text]) for is_part, path, text in shown if (path, text) in now]
    return [e for is_part, e in kept if is_part], [e for is_part, e in kept if not is_part]


def _record(run: Run, conflict: QuotedConflict, excerpts: list[Excerpt]) -> None:
    sides = [(side.path, _quoted(side, excerpts)) for side in (conflict.first, conflict.second)]
    if not all(said for _, said in sides):
        run.skip(f"“{conflict.subject}”", "its words have changed since the pack was made")
        return
    record_conflict(run.vault, run.changeset, sides, one_line(conflict.subject))
    run.count("conflicts confirmed")
    run.note(f"{conflict.subject}: " + " against ".join(f"{path}:{said[0].line}" for path, said in sides))


def _quoted(side: Quotation, excerpts: list[Excerpt]) -> tuple[ExcerptStatement, ...]:
    """The fewest whole statements that hold the quote, so that a verdict is the same however it was cut."""
    holding = [e.statements for e in excerpts if e.path == side.path and side.quote in Quotable(e.text)]
    runs = (
        said[start : start + length]
        for length in range(1, max(map(len, holding), default=0) + 1)
        for said in holding
        for start in range(len(said) - length + 1)
    )
    return next((run for run in runs if side.quote in Quotable(" ".join(s.written for s in run))), ())


KIND = PageKind()
