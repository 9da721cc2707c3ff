"""`vk ask --save`: an answer becomes a page, and a miss becomes a stub that records the gap."""

import re
from collections.abc import Callable

from indexer.language import name_key
from vault_kit.changes import inline, one_line, redact
from vault_kit.review import Candidate, Run
from vault_kit.snapshot import shared_with, wiki_targets
from vault_kit.wiki import citations
from vault_kit.wiki.answers import CitedAnswer, answering, checked, passages_answer
from vault_kit.wiki.packs.ask import KIND, Answered, answer_from, candidate_of, shown_to_reviewer
from vault_kit.wiki.page import WikiPage
from vault_kit.wiki.retrieval import retrieve
from vault_kit.wiki.statements import Basis, PageStatement
from vault_kit.wiki.workspace import Wiki, is_linkable, wiki_of

_SECTION = "Answer"
_GAP = "The vault had no answer to this question. Ingest a source on it, and ask again."
_COMPARES = re.compile(r"(?i)\b(?:vs\.?|versus|compar\w+|differ\w*|better than)\b|区别|对比")


class _Decided(dict[str, Answered]):
    """This run's decisions by candidate, so that the caller is shown the answer that was filed."""

    def __init__(self, run: Run) -> None:
        super().__init__()


def save_answer(run: Run, question: str, is_outdated: Callable[[str], bool]) -> CitedAnswer:
    """Answer the question, and have the reviewer's answer filed."""
    wiki, question = wiki_of(run), checked(question)
    own, targets = list(filter(None, [_page_of(wiki, question)])), wiki_targets(wiki.config)
    matches = retrieve(run.vault, question, is_outdated, leave_out=own)
    if run.vault.privacy.withheld((match.passage.path for match in matches), *targets):
        is_answered = bool(run.withhold((match.passage.path for match in answering(matches)), *targets))
        shared = retrieve(shared_with(run.vault, *targets).vault, question, is_outdated, leave_out=own)
        if is_answered and not answering(shared):  # a stub would say that the vault has no answer
            run.note("not filed: only private notes have the answer")
            return passages_answer(run.vault, question, matches)
        matches = shared
    matches = [match for match in matches if is_linkable(match.passage.path)]
    shown = shown_to_reviewer(run, matches)
    candidate = candidate_of(question, shown, answering(matches))
    if shown:
        run.review(KIND, [candidate])
    else:
        file_answer(run, candidate, Answered(candidate_id=candidate.id, found=False))
    decision = run.shared(_Decided).get(candidate.id)
    if decision and run.reviewer.name == "llm":
        return answer_from(run, question, shown, decision)
    return passages_answer(run.vault, question, matches)


def file_answer(run: Run, candidate: Candidate, decision: Answered) -> None:
    run.shared(_Decided)[candidate.id] = decision
    wiki, question = wiki_of(run), candidate.title
    paths = [candidate.data["passages"][point.passage - 1]["path"] for point in decision.points]
    # A passage is made of plain sentences, so a quote that spans two blocks may not be in its note.
    points = [
        (path, p) for path, p in zip(paths, decision.points, strict=True) if p.quote in wiki.evidence(path)
    ]
    sources = list(dict.fromkeys(path for path, _ in points))
    known = _page_of(wiki, question)
    if decision.found and len(sources) < 2:
        run.note(f"not filed: one page has the whole answer ({next(iter(sources or paths))})")
        return
    if known and not decision.found:
        run.note(f"{known} has this question already")
        return
    type = decision.type or ("comparison" if _COMPARES.search(question) else "synthesis")
    title = one_line(decision.title or _as_title(question), 120)
    page = wiki.open(known) if known else wiki.create(type, title)
    page.set("question", question)
    basis = Basis.EXTRACT if run.reviewer.name == "rules" else Basis.SUPPORT
    _fill(wiki, page, [citations.claim(wiki, page, basis, path, p.quote, p.text) for path, p in points])
    for path in sources:
        wiki.list_under(page, "sources", path)
        if path in wiki.directory.properties:
            wiki.relate(page, wiki.open(path))
    if page.changed:
        page.set("last_confirmed", run.vault.today)
        page.set("reviewer", run.reviewer.label)
        wiki.log("query-filed" if points else "gap-identified", inline(question), wiki.link(page.path))
        run.note(f"filed {'as' if points else 'a stub for the gap:'} {page.path}")
    wiki.flush()


def _fill(wiki: Wiki, page: WikiPage, statements: list[PageStatement]) -> None:
    """A new answer replaces the tool's old one; `rules` replaces only its own."""
    wiki.mark_stub(page, not statements)
    if not statements:
        citations.set_lead(wiki, page, PageStatement(Basis.PASSING, _GAP, is_lead=True))
        return
    again = {statement.hash for statement in statements}
    own = (s for s in page.statements() if not s.is_edited and s.hash not in again)
    old = [s for s in own if s.basis.by_rules or not statements[0].basis.by_rules]
    wiki.take_back(page, old)
    citations.add(wiki, page, [(_SECTION, statement) for statement in statements])
    for statement in old:
        source = wiki.source_of(page, statement)
        if source and not citations.cited_from(wiki, page, source):
            wiki.unlist(page, "sources", source)


def _as_title(question: str) -> str:
    """With a capital, unless its first word has one inside, as "iPhone" has."""
    return question[0].upper() + question[1:] if question.split()[0].islower() else question


def _page_of(wiki: Wiki, question: str) -> str | None:
    key, pages = name_key(redact(question)[0]), wiki.directory.properties
    return next((path for path in pages if name_key(str(pages[path].get("question", ""))) == key), None)
