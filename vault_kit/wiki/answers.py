"""A question's answer: the best passages, or a model's prose with its citations checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from indexer.errors import VaultError
from indexer.language import name_key
from vault_kit.changes import inline, one_line
from vault_kit.wiki.confidence import Mark
from vault_kit.wiki.retrieval import NEARLY, PassageMatch, retrieve

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

MAX_QUESTION = 1000  # characters
NOT_FOUND = "Not found in this vault."
_CITED = 5
_LONGEST_QUOTE = 2000  # characters
_AS_WELL = 0.8  # of the best coverage, what a page of the wiki needs to come first
_RIVAL = 0.5  # of the best passage's rank, what another needs to be cited too
_WIKI_RIVAL = 0.4  # the same for a page of the wiki
_ZONES = {
    "machine": "From machine-written pages",
    "human": "From your own notes",
    "evidence": "From raw sources",
}


class Citation(NamedTuple):
    path: str
    heading: str
    line: int
    quote: str  # as it stands in the file; with an llm, the words that it quoted
    text: str  # the quote without its markup
    zone: str
    marks: tuple[Mark | Literal["disputed"], ...]
    link: str
    uri: str

    @property
    def marked_link(self) -> str:
        return self.link + (f" ({', '.join(self.marks)})" if self.marks else "")


class CitedAnswer(NamedTuple):
    question: str
    found: bool
    answer: str  # Markdown
    citations: list[Citation]
    reviewer: str  # "rules" for passages; else the model that wrote the prose
    closest: str = ""  # where nothing is found, the path of a note that the question names

    @property
    def has_prose(self) -> bool:
        """Whether `answer` says something that the citations do not."""
        return self.reviewer != "rules" or not self.found

    def by_zone(self) -> dict[str, list[Citation]]:
        """The citations under their zone's heading, the zone of the best one first."""
        groups: dict[str, list[Citation]] = {}
        for citation in self.citations:
            groups.setdefault(_ZONES[citation.zone], []).append(citation)
        return groups

    def markdown(self) -> Iterator[str]:
        """Line by line."""
        yield f"## {inline(self.question)}"
        if self.has_prose:
            yield f"\n{self.answer}"
        for heading, citations in self.by_zone().items():
            yield f"\n### {heading}"
            yield from (f"\n{citation.marked_link}\n> {inline(citation.text)}" for citation in citations)
        if self.reviewer != "rules":
            yield f"\nWritten by {inline(self.reviewer)}."


def answer_question(
    vault: Snapshot, question: str, reviewer: str | None, is_outdated: Callable[[str], bool]
) -> CitedAnswer:
    """Only reads. Any reviewer but `llm` gets passages: a calling agent writes its own prose from them."""
    from vault_kit.review import choose_reviewer

    question = checked(question)
    is_llm = choose_reviewer(reviewer).name == "llm"
    vault.refresh()
    matches = retrieve(vault, question, is_outdated)
    if not answering(matches) and vault.catch_up():
        matches = retrieve(vault, question, is_outdated)
    for notice in vault.unread_notice():
        vault.observer.warn(notice)
    if is_llm and matches:
        from vault_kit.wiki.packs.ask import prose_answer

        if answer := prose_answer(vault, question, matches):
            return answer
    return passages_answer(vault, question, matches)


def passages_answer(vault: Snapshot, question: str, matches: list[PassageMatch]) -> CitedAnswer:
    citations = [citation_of(vault, match) for match in answering(matches)]
    passages = (f"{inline(citation.text)} {citation.marked_link}" for citation in citations)
    if citations:
        return CitedAnswer(question, True, "\n\n".join(passages), citations, "rules")
    named = (m.passage.path for m in matches if f" {name_key(m.passage.title)} " in f" {name_key(question)} ")
    return CitedAnswer(question, False, NOT_FOUND, [], "rules", next(named, ""))


def checked(question: str) -> str:
    question = one_line(question[: 10 * MAX_QUESTION])
    if not question:
        raise VaultError('ask a question, as in: vk ask "How do I back up the vault?"')
    if len(question) > MAX_QUESTION:
        raise VaultError(f"the question is over the limit of {MAX_QUESTION:,} characters")
    return question


def answering(matches: list[PassageMatch]) -> list[PassageMatch]:
    """The few that make the answer, from different notes and without repeats; none if the vault lacks it."""
    most = max((match.coverage for match in matches), default=0)
    if most < 1:
        return []

    good = [match for match in matches if match.coverage >= NEARLY]
    rivals = [match for match in good if match.marks or match.rank >= _RIVAL * good[0].rank]
    rivals.sort(key=lambda match: "superseded" in match.marks)
    # A current page of the wiki comes first if it covers the question about as well as any note.
    current = (m for m in good if m.in_wiki and not m.marks and m.coverage >= 1)
    pages = [m for m in current if m is good[0] or m.coverage >= _AS_WELL * most]
    chosen: dict[str, PassageMatch] = {}
    for match in [page for page in pages[:1] if page.rank >= _WIKI_RIVAL * good[0].rank] + rivals:
        quotes = (other.quote for other in chosen.values())
        if not any(match.quote[:80] in quote or quote[:80] in match.quote for quote in quotes):
            chosen.setdefault(match.passage.path, match)
    return with_other_sides(list(chosen.values())[:_CITED], matches)


def with_other_sides(chosen: list[PassageMatch], matches: list[PassageMatch]) -> list[PassageMatch]:
    """Each followed by the sides of its recorded conflicts that are not shown yet."""
    shown: list[PassageMatch] = []
    for match in chosen:
        shown.append(match)
        for side in (other for other in matches if other.disputes & match.disputes and not other.coverage):
            if not any(side.quote in other.quote for other in (*chosen, *shown)):
                shown.append(side)
    return shown


def citation_of(vault: Snapshot, match: PassageMatch, quote: str = "") -> Citation:
    path, heading, zone = match.passage.path, match.passage.heading, match.passage.zone
    written, text = (quote or match.written)[:_LONGEST_QUOTE], (quote or match.quote)[:_LONGEST_QUOTE]
    link, uri = vault.wikilink(path, heading), vault.uri(path, heading)
    citation = Citation(path, heading, match.line, written, text, zone, match.marks, link, uri)
    return citation._replace(marks=(*match.marks, "disputed")) if match.disputes else citation
