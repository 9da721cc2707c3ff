"""The pack that writes overview.md: what the wiki's pages say when they are read together."""

from indexer.files import digest_of
from vault_kit.review import Candidate, Decision, Grounding, Kind, Pack, Quotable, Run, cut
from vault_kit.wiki import citations
from vault_kit.wiki.decisions import DraftClaim, Sections, read_draft
from vault_kit.wiki.page import WikiPage, is_superseded, status_of
from vault_kit.wiki.sections import check_sections, shown_to_reviewer
from vault_kit.wiki.statements import MARKER
from vault_kit.wiki.workspace import Wiki, wiki_of

HEADER = "# Overview\n"
_LEAST_PAGES, _MOST_PAGES = 3, 25
_BETWEEN = "\n\n* * *\n\n"

INSTRUCTIONS = """
The candidate holds the start of the wiki's most linked pages. Write its overview, in one to four sections of
prose: the main themes, how they bear on each other, where sources disagree and what is still open. It is no
list of pages: the index is that. Name the pages, and follow each claim with the words that show it:
`Both keep a month. {{for 30 days}}{{30 days of logs}}`. Links are added.
"""


class Overview(Decision, kw_only=True, forbid_unknown_fields=True):
    sections: Sections


class OverviewKind(Kind[Overview]):
    name = "wiki-overview"
    decision = Overview
    instructions = INSTRUCTIONS
    is_shared = True
    is_correctable = True

    def sources(self, candidate: Candidate) -> list[str]:
        return list(candidate.data["pages"])

    def check(self, ground: Grounding, decision: Overview) -> None:
        check_sections(ground, "sections", decision.sections, {}, "")
        for number, section in enumerate(decision.sections):
            if any(line.header for line in read_draft(section.text).lines):
                ground.reject(f"sections[{number}].text", "write prose, not a table")

    def rules(self, run: Run, pack: Pack) -> list[Overview]:
        return [Overview(candidate_id=candidate.id, sections=[]) for candidate in pack.candidates]

    def apply(self, run: Run, pack: Pack, judged: list[tuple[Candidate, Overview]]) -> None:
        wiki = wiki_of(run)
        for candidate, decision in (pair for pair in judged if pair[1].sections):
            pages = dict(zip(candidate.data["pages"], candidate.text.split(_BETWEEN), strict=False))
            lines = []
            for section in decision.sections:
                lines += ["", f"## {citations.safe(section.heading.strip('# '))}", ""]
                for line in read_draft(section.text).lines:
                    text = ""
                    for claim in line.claims:
                        text += f"{_cited(wiki, claim, pages, text)} "
                    lines.append(line.start + text.rstrip())
            path = wiki.config.require("wiki_overview")
            run.changeset.write_block(path, "synthesis", "\n".join(lines).strip(), header=HEADER)
            wiki.records.mark_judged(candidate.data["state"], 1)
            run.count("rewritten")


def _cited(wiki: Wiki, claim: DraftClaim, pages: dict[str, str], before: str) -> str:
    """The claim, with links to the pages that it rests on, unless its paragraph has them `before` it."""
    resting = (path for path, text in pages.items() if any(s.quote in Quotable(text) for s in claim.supports))
    text = citations.linked(wiki, WikiPage("", ""), claim.text, before)
    there = {wiki.resolve(link.path) for link in WikiPage("", before + text).note().links}
    links = ", ".join(wiki.link(path) for path in resting if wiki.resolve(path) and path not in there)
    return text + (links and f" ({links})")


def _titled(title: str, text: str) -> str:
    return f"{title}\n\n" + text.removeprefix(f"# {title}\n").strip().replace("* * *", "")


def synthesise(run: Run) -> None:
    """Have a reviewer write the overview, if what it would read has changed and no source waits."""
    wiki = wiki_of(run)
    if run.reviewer.name == "rules" or run.waiting_paths():
        return
    current = (
        p for p, v in wiki.directory.properties.items() if not is_superseded(v) and status_of(v) != "stub"
    )
    pages = sorted(filter(wiki.directory.has_subject, current))
    if len(pages) < _LEAST_PAGES:
        return
    pages = sorted(pages, key=lambda path: -len(run.vault.graph.backlinks(path)))[:_MOST_PAGES]
    share = run.reviewer.pack_tokens // 2 // len(pages)
    texts = {path: cut(MARKER.sub("", shown_to_reviewer(wiki.open(path))), share) for path in sorted(pages)}
    text = _BETWEEN.join(_titled(wiki.title(p), t) for p, t in texts.items())
    state = digest_of(text.encode())[:10]
    if not wiki.records.judged(state):
        run.review(
            KIND, [Candidate("overview", "Overview", text, data={"pages": list(texts), "state": state})]
        )


KIND = OverviewKind()
