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
_CITED = 5
_LONGEST_QUOTE = 2000  # characters
_NEARLY = 0.6  # of the coverage that an answer needs, what a passage needs to be cited beside one
_AS_WELL = 0.8  # of the best coverage, what a page of the wiki needs to come first
_RIVAL = 0.5  # of the best passage's rank, what another needs to be cited too
_WIKI_RIVAL = 0.4  # the same for a page of the wiki


class Citation(NamedTuple):
    path: str
    heading: str
    line: int
    quote: str  # as it stands in the file; with an llm, the words that it quoted
    text: str  # the quote without its markup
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
    passages = (f"{inline(citation.text)} {cited(citation)}" for citation in citations)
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

    good = [finding for finding in findings if finding.coverage >= _NEARLY]
    rivals = [finding for finding in good if finding.marks or finding.rank >= _RIVAL * good[0].rank]
    rivals.sort(key=lambda finding: "superseded" in finding.marks)
    # A current page of the wiki comes first if it covers the question about as well as any note.
    current = (f for f in good if f.in_wiki and not f.marks and f.coverage >= 1)
    pages = [f for f in current if f is good[0] or f.coverage >= _AS_WELL * most]
    chosen: dict[str, Finding] = {}
    for finding in [page for page in pages[:1] if page.rank >= _WIKI_RIVAL * good[0].rank] + rivals:
        quotes = (other.quote for other in chosen.values())
        if not any(finding.quote[:80] in quote or quote[:80] in finding.quote for quote in quotes):
            chosen.setdefault(finding.passage.path, finding)
    return list(chosen.values())[:_CITED]


def citation_of(vault: Vault, finding: Finding, quote: str = "") -> Citation:
    path, heading, zone = finding.passage.path, finding.passage.heading, finding.passage.zone
    written, text = (quote or finding.written)[:_LONGEST_QUOTE], (quote or finding.quote)[:_LONGEST_QUOTE]
    link, uri = vault.wikilink(path, heading), vault.uri(path, heading)
    return Citation(path, heading, finding.line, written, text, zone, finding.marks, link, uri)


def cited(citation: Citation) -> str:
    return citation.link + (f" ({', '.join(citation.marks)})" if citation.marks else "")
