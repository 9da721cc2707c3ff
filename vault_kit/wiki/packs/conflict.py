"""The pack that settles whether two statements contradict each other, and writes the page if they do."""

from typing import Annotated

from msgspec import Meta

from vault_kit.changes import inline, one_line
from vault_kit.checks import context_of, record_dismissal
from vault_kit.review import Candidate, Decision, Grounding, Kind, Pack, Run
from vault_kit.wiki import citations
from vault_kit.wiki.conflicts import FLAGGED, POINTER, dispute_of, open_conflicts, sides_of
from vault_kit.wiki.decisions import Title, Words
from vault_kit.wiki.page import CONFLICTS, MENTIONS
from vault_kit.wiki.statements import Basis, PageStatement
from vault_kit.wiki.workspace import Wiki, wiki_of

INSTRUCTIONS = """
Each candidate quotes statements that may contradict each other. They do only if they speak of the same thing,
at the same time and under the same conditions, and cannot both be true. Different products, plans, platforms
or steps are no conflict. If they do, name the point in dispute as `subject`, and say in `reason` how they
differ. Pick no winner. If they do not, say why in `reason`: the pair is then not raised again.
"""


class Settled(Decision, kw_only=True, forbid_unknown_fields=True):
    conflict: bool
    subject: Annotated[Title, Meta(description="What they disagree about, in a few words.")] = ""
    reason: Words = ""


class ConflictKind(Kind[Settled]):
    name = "wiki-conflict"
    decision = Settled
    instructions = INSTRUCTIONS
    is_shared = True

    def sources(self, candidate: Candidate) -> list[str]:
        return [*candidate.data["sources"], *(side.path for side in dispute_of(candidate).sides)]

    def check(self, ground: Grounding, decision: Settled) -> None:
        ground.prose("subject", decision.subject)
        ground.prose("reason", decision.reason)

    def rules(self, run: Run, pack: Pack) -> list[Settled]:
        """Confirm every candidate. `apply` leaves open those that are not certain."""
        return [Settled(candidate_id=candidate.id, conflict=True) for candidate in pack.candidates]

    def apply(self, run: Run, pack: Pack, judged: list[tuple[Candidate, Settled]]) -> None:
        wiki = wiki_of(run)
        for candidate, decision in judged:
            if run.reviewer.name == "rules" and not candidate.data.get("certain"):
                run.skip(candidate.title, "only an agent or a model can judge a suspected conflict")
            elif decision.conflict:
                _write_page(wiki, candidate, decision)
            else:
                record_dismissal(run.vault, run.changeset, dispute_of(candidate), decision.reason)
                _take_flag_back(wiki, candidate, keep_claim=True)
                run.count("dismissed")
        wiki.flush()


def settle(run: Run) -> None:
    """Have the wiki's open conflicts judged. A pair that a reviewer has confirmed is not judged again."""
    wiki = wiki_of(run)
    verdicts = {dispute.id for dispute in context_of(run.vault).confirmed()}
    candidates = open_conflicts(wiki)
    if known := [candidate for candidate in candidates if candidate.id in verdicts]:
        pack = Pack(id="", kind=KIND.name, created="", instructions="", candidates=known, answer_schema={})
        run.accept(KIND, pack, list(zip(known, KIND.rules(run, pack), strict=True)))
    run.review(KIND, [candidate for candidate in candidates if candidate.id not in verdicts])


def _write_page(wiki: Wiki, candidate: Candidate, decision: Settled) -> None:
    sides = [(path, quote) for path, quote in sides_of(candidate) if wiki.resolve(path)]
    page = wiki.create(
        "contradiction", f"Contradiction on {one_line(decision.subject or candidate.title, 80)}"
    )
    page.set("conflict_id", candidate.id)
    page.set("reviewer", wiki.run.reviewer.label)
    basis = Basis.PASSING if wiki.run.reviewer.name == "rules" else Basis.MENTION
    opening = f"{decision.reason or 'These statements cannot both be true.'} Neither is taken to be right."
    citations.set_lead(wiki, page, PageStatement(basis, inline(opening), is_lead=True))
    citations.add(
        wiki, page, [("The sides", citations.claim(wiki, page, basis, path, quote)) for path, quote in sides]
    )
    for path, _ in sides:
        wiki.list_under(page, "sources", path)
    for path in [*candidate.related, *(path for path, _ in sides)]:
        if path in wiki.directory.properties:
            wiki.relate(page, wiki.open(path))
    _take_flag_back(wiki, candidate, keep_claim=False)
    pointer = PageStatement(Basis.PASSING, f"{POINTER}{wiki.link(page.path)}.")
    for path in filter(wiki.directory.has_subject, candidate.related):
        citations.add(wiki, wiki.open(path), [(CONFLICTS, pointer)])
    wiki.log("update", wiki.link(page.path), "contradiction recorded")
    wiki.run.note(f"wrote {page.path}")


def _take_flag_back(wiki: Wiki, candidate: Candidate, *, keep_claim: bool) -> None:
    """The flag is settled or has its own page now. It stays on record, so that it is never raised again."""
    for page in (wiki.open(path) for path in candidate.related if path in wiki.directory.properties):
        for flag in page.statements():
            source = wiki.source_of(page, flag)
            if source and candidate.id == FLAGGED + flag.hash and not flag.is_edited:
                page.remove([flag])
                if keep_claim:
                    claim = citations.claim(wiki, page, Basis.MENTION, source, flag.quoted)
                    citations.add(wiki, page, [(MENTIONS, claim)])
                elif not citations.cited_from(wiki, page, source):
                    wiki.unlist(page, "sources", source)
                break


KIND = ConflictKind()
