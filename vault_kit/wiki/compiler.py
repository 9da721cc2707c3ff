"""Writes a reviewer's checked decisions into pages, with their citations, links, dates and register rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from indexer.markdown import plain_text
from indexer.messages import counted
from vault_kit.changes import one_line, slug
from vault_kit.review import Candidate, Quotable, comparable
from vault_kit.wiki import citations
from vault_kit.wiki.confidence import has_two_independent, reviewed_sources
from vault_kit.wiki.conflicts import flag, flag_conflicts
from vault_kit.wiki.decisions import Compiled, Patch, read_draft
from vault_kit.wiki.evidence import holds
from vault_kit.wiki.page import KEY_POINTS, MENTIONS, WikiPage, stated_confidence
from vault_kit.wiki.page_style import DATED
from vault_kit.wiki.register import RegisterRow
from vault_kit.wiki.sections import Held, retract, write_section
from vault_kit.wiki.statements import BETWEEN_QUOTES, Basis, PageStatement
from vault_kit.wiki.workspace import Wiki

_MOST_LINKED = 8
_LEFT_FOR_A_REVIEWER = (
    "rules only quotes; `vk wiki ingest --recompile --reviewer agent` (or llm) writes the pages"
)
_COMPUTED = ("confidence", "reviewer", "sources", "related")


def page_for(wiki: Wiki, patch: Patch) -> str | None:
    """The existing page that a patch means. A title that a page has, or nearly, never makes a new one."""
    if patch.path:
        return patch.path if wiki.directory.has_subject(patch.path) else None
    return wiki.directory.subjects.get(one_line(patch.title))


def compile_source(wiki: Wiki, candidate: Candidate, decision: Compiled, held: Mapping[str, Held]) -> None:
    """`held` has the claims of each page as the reviewer saw them."""
    if wiki.evidence(candidate.path).is_blank:  # emptied while its pack waited, so it stays unprocessed
        wiki.run.skip(candidate.path, "it has no text now")
        return
    work = _Compilation(wiki, candidate)
    patches: dict[str, list[Patch]] = {}
    for patch in decision.pages:
        patches.setdefault(page_for(wiki, patch) or "", []).append(patch)
    for path in work.cited_before():
        if path not in patches:
            work.withdraw(wiki.open(path))
    changes = {path: _change(wiki.open(path), of_page) for path, of_page in patches.items()}
    for path, of_page in patches.items():
        work.patch(wiki.open(path), of_page, held.get(path, {}))
    if work.summary_page:
        work.summarise(wiki.open(work.summary_page), decision, changes)
    flag_conflicts(wiki, work.source, candidate.text)
    work.record(list(patches))


def _change(page: WikiPage, patches: Sequence[Patch]) -> str:
    """What the source's page says of a page that it went into."""
    headings = (section.heading.strip("# ") for patch in patches for section in patch.sections)
    return "new page" if page.is_new and not page.statements() else ", ".join(dict.fromkeys(headings))


def _beside_claims(patches: Sequence[Patch]) -> str:
    fields = ("summary", "related", "aliases", "tags", "properties")
    return ", ".join(field for field in fields if any(getattr(patch, field) for patch in patches))


class _Compilation:
    """Applies the decision about one source, or one part of it, to the pages."""

    def __init__(self, wiki: Wiki, candidate: Candidate) -> None:
        self.wiki = wiki
        self.source = candidate.path
        self.data = candidate.data
        self.summary_page = None if "pages" in self.data else wiki.source_pages.get(self.source)
        self._part = Quotable(candidate.text)
        self._by_rules = wiki.run.reviewer.name == "rules"

    def cited_before(self) -> list[str]:
        wiki, row = self.wiki, self.wiki.register.get(self.source)
        listed = (wiki.resolve(name) for name in (row.pages if row else ()))
        linking = (edge.source for edge in wiki.vault.graph.backlinks(self.source))
        return [p for p in dict.fromkeys([*listed, *linking]) if p and wiki.directory.has_subject(p)]

    def withdraw(self, page: WikiPage) -> None:
        """Take what `rules` chose out of a page that the source no longer goes to, unless it is all."""
        if "question" in page.properties:
            return
        had = citations.cited_from(self.wiki, page, self.source)
        has_more = sum(not s.is_lead for s in page.statements()) > sum(not s.is_lead for s in had)
        is_judged = not self._by_rules or "pages" in self.data  # else nobody has looked at this page
        citations.retire(
            self.wiki, page, self.source, lambda old: has_more and is_judged and self._is_redone(old)
        )
        self._drop_lost_extract(page)
        if had and not citations.cited_from(self.wiki, page, self.source):
            self.wiki.unlist(page, "sources", self.source)
            if self.summary_page:
                self.wiki.unlist(page, "related", self.summary_page)
                self.wiki.unlist(self.wiki.open(self.summary_page), "related", page.path)
        grade(self.wiki, page)

    def patch(self, page: WikiPage, patches: list[Patch], held: Held) -> None:
        wiki = self.wiki
        cited = {wiki.source_of(page, statement) for statement in page.statements()}
        claims = [(patch, claim) for patch in patches for claim in patch.claims if self._holds(claim.quote)]
        new = [
            (
                one_line(claim.section).strip("# ") or (KEY_POINTS if patch.supports else MENTIONS),
                citations.claim(
                    wiki, page, self._basis(patch.supports), self.source, claim.quote, claim.text
                ),
            )
            for patch, claim in claims
            if claim.text or not claim.contradicts
        ]
        self._drop_lost(page)
        for patch in patches:
            if patch.summary.strip():
                basis = self._basis(patch.supports)
                citations.set_lead(wiki, page, citations.lead(wiki, page, basis, self.source, patch.summary))
        supports = [
            support
            for section in chain.from_iterable(patch.sections for patch in patches)
            for claim in read_draft(section.text).claims
            for support in claim.supports
        ]
        quotes = [*(claim.quote for _, claim in claims), *(s.quote for s in supports if s.quote)]
        quoted, named = {comparable(plain_text(quote)) for quote in quotes}, {s.held for s in supports}

        def is_restated(old: PageStatement) -> bool:
            return old.id not in named and quoted >= set(map(comparable, old.quoted.split(BETWEEN_QUOTES)))

        self._put(page, new, is_restated)
        for patch in patches:
            retract(wiki, page, (held[id.strip("[^]")] for id in patch.retract))
            for section in patch.sections:
                write_section(wiki, page, self.source, self._basis(patch.supports), section, held)
        for source in filter(None, cited):
            if not citations.cited_from(wiki, page, source):
                wiki.unlist(page, "sources", source)
        for _, claim in claims:
            if claim.contradicts:
                flag(wiki, page, self.source, claim.quote, claim.contradicts)
        if citations.cited_from(wiki, page, self.source):
            wiki.list_under(page, "sources", self.source)
            if page.changed and any(patch.supports for patch in patches):
                self._confirm(page)
        for patch in patches:
            self._describe(page, patch)
        if wiki.style.is_theirs(page) and (offered := _beside_claims(patches)):
            wiki.run.note(f"{page.path} is yours, so it gains only claims, and not the answer's {offered}")
        grade(wiki, page)
        self._sign(page)

    def summarise(self, page: WikiPage, decision: Compiled, touched: Mapping[str, str]) -> None:
        wiki, basis = self.wiki, self._basis(True)
        if decision.summary.strip() and self.data["part"] == 1:
            self._drop_lost(page)
            citations.set_lead(wiki, page, citations.lead(wiki, page, basis, self.source, decision.summary))
        points = [
            (
                wiki.style.points_section(),
                citations.claim(wiki, page, basis, self.source, takeaway.quote, takeaway.text),
            )
            for takeaway in decision.takeaways
            if self._holds(takeaway.quote)
        ]
        self._put(page, points, lambda _: bool(points or decision.sections))  # its reviewer is not shown them
        for section in decision.sections:
            write_section(wiki, page, self.source, basis, section, {})
        self._fill(page, decision.properties)
        linked = touched or dict.fromkeys(self._named() if self._by_rules else [], "")
        self._relate(page, linked, were_updated=bool(touched))
        page.set("reviewer", wiki.run.reviewer.label)  # `rules` leaves it waiting for a better one
        if page.changed:
            page.set("last_confirmed", wiki.vault.today)

    def _named(self) -> list[str]:
        """The pages that the source names most often."""
        subjects = self.wiki.directory.subjects
        named = Counter(mention.value for mention in subjects.within(plain_text(self._part.text)))
        return [path for path, _ in named.most_common(_MOST_LINKED)]

    def _relate(self, page: WikiPage, paths: Mapping[str, str], *, were_updated: bool = False) -> None:
        """Link the pages under `related` or, in a wiki without it, in a list that says why."""
        wiki = self.wiki
        if page.may_set("related"):
            for path in paths:
                wiki.relate(page, wiki.open(path))
        elif not wiki.style.is_theirs(page):
            self._list(page, wiki.style.links_section(page, were_updated=were_updated), paths)

    def _list(self, page: WikiPage, section: str, paths: Mapping[str, str]) -> None:
        items = {f"- {self.wiki.link(path)}": citations.safe(why) for path, why in paths.items()}
        there = {line.partition(" — ")[0] for line in page.text.split("\n")}
        if lines := [item + (why and f" — {why}") for item, why in items.items() if item not in there]:
            page.add_lines(section, lines)

    def _fill(self, page: WikiPage, properties: Sequence[str]) -> None:
        """Set the adopted wiki's own properties, where the page has no value yet."""
        for key, _, value in (one_line(item).partition(": ") for item in properties):
            is_open = key in self.wiki.style.keys(page.type) and not DATED.search(key)
            if is_open and value and key not in (*page.properties, *_COMPUTED):
                page.set(key, [v.strip() for v in value[1:-1].split(",")] if value[0] == "[" else value)

    def record(self, patched: list[str]) -> None:
        """Write the pages, then the source's row and its line in the log."""
        wiki, data = self.wiki, self.data
        earlier = [*self.cited_before(), *patched]
        pages = [
            path
            for path in dict.fromkeys(earlier)
            if citations.cited_from(wiki, wiki.open(path), self.source)
        ]
        pages += [self.summary_page] if self.summary_page else []
        touched = wiki.flush()
        if data["parts"] > 1:
            wiki.records.mark_judged(data["split"], data["part"])
        is_whole = data["parts"] == 1 or len(wiki.records.judged(data["split"])) == data["parts"]
        old = wiki.register.get(self.source) or RegisterRow(self.source, data["type"], wiki.vault.today)
        row = replace(old, source=self.source, pages=tuple(pages))
        if is_whole and (touched or not old.processed or old.hash != data["hash"]):
            row = replace(row, processed=wiki.vault.today, hash=data["hash"])
        wiki.enter(self.source, row)
        wiki.run.count("compiled", is_whole)
        if self.summary_page and (touched or not old.processed):
            part = f", part {data['part']} of {data['parts']}" if data["parts"] > 1 else ""
            detail = f"{counted(len(touched), 'page')} touched"
            if wiki.style.is_adopted:
                detail = f"pages touched: {', '.join(map(wiki.link, touched))}"
            wiki.log("ingest", wiki.link(self.source), detail + part)
            if self._by_rules:
                wiki.run.last("review", lambda run: run.note(_LEFT_FOR_A_REVIEWER))
        elif touched and wiki.changeset.command.startswith("review"):
            wiki.log("update", wiki.link(self.source), f"{counted(len(touched), 'page')} touched")

    def _put(
        self,
        page: WikiPage,
        new: list[tuple[str, PageStatement]],
        is_restated: Callable[[PageStatement], bool],
    ) -> None:
        again = {(statement.hash, statement.basis) for _, statement in new}
        citations.retire(
            self.wiki,
            page,
            self.source,
            lambda old: (old.hash, old.basis) not in again and self._is_redone(old, is_restated(old)),
        )
        citations.add(self.wiki, page, new)

    def _is_redone(self, old: PageStatement, is_restated: bool = False) -> bool:
        """Any judgement of the same text replaces that of `rules`. A reviewer's stays until restated."""
        may_replace = old.basis.by_rules or (is_restated and not self._by_rules)
        return may_replace and old.basis is not Basis.CONFLICT and holds(self._part, old.quoted)

    def _drop_lost(self, page: WikiPage) -> None:
        """Take out what the source no longer says, so that a new lead does not fall with it."""
        citations.retire(self.wiki, page, self.source, lambda _: False)
        self._drop_lost_extract(page)

    def _drop_lost_extract(self, page: WikiPage) -> None:
        """A lead that `rules` took from the source goes when the source no longer says it."""
        old = page.lead()
        if old is None or old.is_edited or not old.basis.by_rules:
            return
        words = old.words.removeprefix(self.wiki.style.lead_label()).removesuffix("…")
        if self.wiki.source_of(page, old) == self.source and not self._holds(words):
            self.wiki.take_back(page, [old])

    def _holds(self, quote: str) -> bool:
        """Whether the source still has the quote. It may have been edited while its pack waited."""
        return quote in self.wiki.evidence(self.source)

    def _basis(self, supports: bool) -> Basis:
        if self._by_rules:
            return Basis.EXTRACT if supports else Basis.PASSING
        return Basis.SUPPORT if supports else Basis.MENTION

    def _confirm(self, page: WikiPage) -> None:
        """Set `last_confirmed`, unless a date from `rules` would give or keep high confidence."""
        is_high = stated_confidence(page.properties) == "high"
        reviewed = reviewed_sources(self.wiki, page)
        if not self._by_rules or not (is_high or has_two_independent(self.wiki, page, reviewed)):
            page.set("last_confirmed", self.wiki.vault.today)

    def _describe(self, page: WikiPage, patch: Patch) -> None:
        wiki = self.wiki
        find, others = wiki.directory.subjects.get, {}
        for item in patch.related:
            title, _, why = (item, "", "") if find(item) else item.partition(" — ")
            if (other := find(title)) and other != page.path:
                others[other] = why
        self._relate(page, others)
        if self.summary_page and (section := wiki.style.sources_section(page)):
            self._list(page, section, {self.summary_page: wiki.title(self.source)})
        self._fill(page, patch.properties)
        for alias in map(one_line, patch.aliases):
            if alias and "[[" not in alias and wiki.directory.subjects.get(alias) is None:
                page.add_to("aliases", alias)
        for tag in patch.tags:
            if any(character.isalpha() for character in tag):
                page.add_to("tags", slug(tag))
        if patch.domain.strip() and not page.properties.get("domain"):
            page.set("domain", slug(patch.domain))

    def _sign(self, page: WikiPage) -> None:
        """Set `reviewer`, unless `rules` would replace a model, or a person's page only gained a mention."""
        statements = page.statements()
        is_compiled = any(s.basis.supports for s in statements) or citations.is_all_ours(page)
        if page.changed and is_compiled and (not self._by_rules or all(s.basis.by_rules for s in statements)):
            page.set("reviewer", self.wiki.run.reviewer.label)


def grade(wiki: Wiki, page: WikiPage) -> None:
    """Mark a page of the tool's as a stub while no source supports it, and unmark it when one does."""
    if page.changed and wiki.directory.has_subject(page.path):
        if any(statement.basis.supports for statement in page.statements()):
            wiki.mark_stub(page, False)
            page.remove(s for s in page.statements() if s.text in (citations.STUB_LEAD, citations.EMPTY_LEAD))
            _promote(page)
        elif citations.is_all_ours(page):
            wiki.mark_stub(page, True)
            words = (
                citations.STUB_LEAD if any(s.citation for s in page.statements()) else citations.EMPTY_LEAD
            )
            citations.set_lead(wiki, page, PageStatement(Basis.PASSING, words, is_lead=True))


def _promote(page: WikiPage) -> None:
    """Until a source defines the subject, the first extract about it opens the page."""
    extracts = [s for s in page.statements() if s.basis is Basis.EXTRACT and not s.is_edited]
    if page.lead() or len(extracts) < 2 or f"\n## {KEY_POINTS}\n" not in page.text:
        return
    first = extracts[0]
    if page.add_lead(PageStatement(Basis.PASSING, first.text[1:-1], "", first.citation, is_lead=True)):
        page.remove(statement for statement in page.statements() if statement.hash == first.hash)
