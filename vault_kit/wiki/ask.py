"""A question's answer: the best passages, or a model's prose with its citations checked."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import VaultError
from vault_kit.changes.prose import inline, one_line
from vault_kit.wiki.retrieval import Finding, retrieve

if TYPE_CHECKING:
    from vault_kit.vault import Vault

MAX_QUESTION = 1000  # characters
NOT_FOUND = "Not found in this vault."
_CITED = 3
_NEARLY = 0.8  # of the coverage that an answer needs, what a passage needs to be cited beside one
_RIVAL = 0.5  # of the best passage's rank, what another needs to be cited too


class Citation(NamedTuple):
    path: str
    heading: str
    line: int
    quote: str
    zone: str
    marks: tuple[str, ...]  # "superseded", "stale"
    link: str
    uri: str


class Answer(NamedTuple):
    question: str
    found: bool
    answer: str  # Markdown
    citations: list[Citation]
    reviewer: str  # "rules" for passages; else the model that wrote the prose


def ask(vault: Vault, question: str, reviewer: str | None = "rules") -> Answer:
    """Only reads. Any reviewer but `llm` gets passages: a calling agent writes its own prose from them."""
    from vault_kit.review.reviewers import choose_reviewer

    question = checked(question)
    is_llm = choose_reviewer(reviewer).name == "llm"
    vault.refresh()
    findings = retrieve(vault, question)
    if is_llm and findings:
        from vault_kit.wiki.packs.ask import prose_answer

        if answer := prose_answer(vault, question, findings):
            return answer
    return passages_answer(vault, question, findings)


def passages_answer(vault: Vault, question: str, findings: list[Finding]) -> Answer:
    citations = [citation_of(vault, finding) for finding in answering(findings)]
    passages = (f"{inline(citation.quote)} {cited(citation)}" for citation in citations)
    return Answer(question, bool(citations), "\n\n".join(passages) or NOT_FOUND, citations, "rules")


def checked(question: str) -> str:
    question = one_line(question[: 10 * MAX_QUESTION])
    if not question:
        raise VaultError('ask a question, as in: vk ask "How do I back up the vault?"')
    if len(question) > MAX_QUESTION:
        raise VaultError(f"the question is over the limit of {MAX_QUESTION:,} characters")
    return question


def answering(findings: list[Finding]) -> list[Finding]:
    """The few that make the answer, from different notes and without repeats; none if the vault lacks it."""
    most = max((finding.coverage for finding in findings), default=0)
    if most < 1:
        return []

    def standing(finding: Finding) -> int:
        """A current page of the wiki comes first if it covers the question about as well as any note."""
        leads = finding.in_wiki and not finding.marks and finding.coverage >= max(1, _NEARLY * most)
        return 2 if "superseded" in finding.marks else 0 if leads else 1

    good = [finding for finding in findings if finding.coverage >= _NEARLY]
    rivals = [f for f in good if f.marks or standing(f) == 0 or f.rank >= _RIVAL * good[0].rank]
    chosen: dict[str, Finding] = {}
    for finding in sorted(rivals, key=standing):
        quotes = (other.quote for other in chosen.values())
        if not any(finding.quote[:80] in quote or quote[:80] in finding.quote for quote in quotes):
            chosen.setdefault(finding.passage.path, finding)
    few = list(chosen.values())[:_CITED]
    best = max(chosen.values(), key=lambda finding: finding.rank)
    # However many pages of the wiki lead, the best passage of all is never crowded out.
    return few if best in few or best.marks else [*few[:-1], best]


def citation_of(vault: Vault, finding: Finding, quote: str = "") -> Citation:
    path, heading, zone = finding.passage.path, finding.passage.heading, finding.passage.zone
    link, uri = vault.wikilink(path, heading), vault.uri(path, heading)
    return Citation(
        path, heading, finding.line, quote or finding.quote[:2000], zone, finding.marks, link, uri
    )


def cited(citation: Citation) -> str:
    return citation.link + (f" ({', '.join(citation.marks)})" if citation.marks else "")
