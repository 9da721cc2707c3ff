"""The pack that turns a source into patches of pages."""

from itertools import chain, zip_longest
from typing import Any

from msgspec.structs import replace

from indexer.language import name_key
from indexer.paths import name_of
from vault_kit.changes import one_line, redact
from vault_kit.review import Candidate, Grounding, Kind, Pack, Run, abridged, cut
from vault_kit.search import search
from vault_kit.wiki.compiler import compile_source, page_for
from vault_kit.wiki.decisions import Compiled, Patch, Takeaway
from vault_kit.wiki.directory import SOURCE_PAGE
from vault_kit.wiki.extracts import extracts_of
from vault_kit.wiki.page_style import DATED
from vault_kit.wiki.sections import check_sections, claims_of, shown_to_reviewer
from vault_kit.wiki.workspace import Wiki, wiki_of

_RELATED = 5
_FOUND, _FOUND_SHOWN = 8, 2  # pages that search finds: so many are named, and so many shown
_SEARCHED = 1500  # characters of a source that stand for it in a search
_FEW_PAGES = 60
_NAMED_TOKENS = 250  # for the titles of the pages that exist
_LEAST_RELATED = 500  # tokens of pages beside the shortest source
_OVERHEAD = 0.33  # of the sources' size, what the rest of a pack aims to stay within
_KNOWN = ("description", "author", "published", "url")  # of a source, besides its text
_OWN_TYPES = (SOURCE_PAGE, "contradiction", "synthesis")  # which other commands make

INSTRUCTIONS = """
Write each candidate, a source or a part of one, into the wiki. Follow `guide` and context.emphasis.
- `summary`, `sections`: the source's own page. Who says what, how far to trust it, and 3 to 5 main points.
- `pages`: subjects that someone would look up; reuse the titles in context.pages. Make a new one only if you
can write two sections. Its `summary` defines it; on an old page, give one only to improve it. `supports` is
false for a passing mention. `related` is a list of "Title — how it relates".
- Write as an encyclopedia does, by topic and not by source: why it matters, how much, how it differs from
other pages' subjects. Prose to explain, a table to compare, a list for parallel items, $TeX$ for maths. Name
who holds an opinion, and date what will age. Say nothing of the wiki. Links are added.
- In `text`, follow each claim or row with the words that show all of it: `It keeps a month. {{for 30 days}}`.
A lead-in that ends with a colon needs none. A figure's quote may open with `verified:`, `self-reported:`,
`contextual:`, `direct:` or `indirect:`; if that matters, say it in the text too.
- Text is added to the section. To reword, merge or move a page's claim, write it anew with its marker: `New
words.[^3]` or, if this source agrees, `[^3]{{quote}}`. `retract` lists claims to drop. Where this source
disagrees, write `{{against 3: quote}}`, or `{{against "the page's words": quote}}`, and pick no winner.
"""
_FOR_A_CLUSTER = "a candidate with data.pages goes only to those titles, and has no page of its own"
_FOR_PROPERTIES = 'use these headings where they fit, and give a new page `properties` as "key: value"'


class IngestKind(Kind[Compiled]):
    name = "wiki-ingest"
    decision = Compiled
    instructions = INSTRUCTIONS
    is_shared = True
    is_correctable = True

    def briefed(self, run: Run, pack: Pack) -> Pack:
        """With the pages and the types that there are, and each source's author, date and address."""
        wiki = wiki_of(run)
        candidates = [replace(c, data=c.data | _origin(wiki, c.path)) for c in pack.candidates]
        pages = list(filter(wiki.directory.has_subject, wiki.directory.properties))
        private = run.vault.privacy.withheld(pages) if run.reviewer.is_remote else {}
        mentions = (m.value for c in candidates for m in wiki.directory.subjects.within(c.text))
        found = chain.from_iterable(zip_longest(*(_found(run, c) for c in candidates)))
        # Past a few dozen, the pages that have nothing to do with these sources are only counted.
        paths = dict.fromkeys(filter(None, chain(mentions, found, pages if len(pages) <= _FEW_PAGES else ())))
        titles = [wiki.directory.title(path) for path in paths if path not in private]
        named = cut("\n".join(titles), _NAMED_TOKENS).splitlines()
        more = [f"and {rest} more"] if (rest := len(pages) - len(private) - len(named)) > 0 else []
        context: dict[str, Any] = {"pages": "; ".join(named + more), "types": _types(wiki, pack.guide)}
        if wiki.style.is_adopted:
            context["types_note"] = _FOR_PROPERTIES
        if any("pages" in candidate.data for candidate in candidates):
            context["note"] = _FOR_A_CLUSTER
        return replace(pack, candidates=candidates, context=pack.context | context)

    def show(self, run: Run, path: str) -> str:
        return shown_to_reviewer(wiki_of(run).open(path))

    def related_tokens(self, evidence: int, frame: int) -> int:
        return max(int(evidence * _OVERHEAD) - frame, _LEAST_RELATED)

    def guide(self, run: Run, tokens: int) -> str:
        path = run.vault.config.paths.wiki_schema
        text = (run.changeset.read(path) if path else None) or ""
        return abridged(path, redact(text)[0], tokens, f"{INSTRUCTIONS} {_types(wiki_of(run))}")

    def related(self, run: Run, candidate: Candidate) -> list[str]:
        """The pages that it names, most often first, and then those that search finds."""
        directory = wiki_of(run).directory
        if "pages" in candidate.data:
            return [path for title in candidate.data["pages"] if (path := directory.subjects.get(title))]
        named = [mention.value for mention in directory.subjects.within(candidate.text)]
        own = directory.subjects.get(candidate.title)
        most_named = sorted(dict.fromkeys(named), key=lambda path: -named.count(path))
        paths = chain([own] if own else [], most_named, _found(run, candidate)[:_FOUND_SHOWN])
        return list(dict.fromkeys(paths))[:_RELATED]

    def check(self, ground: Grounding, decision: Compiled) -> None:
        known = _known(ground.candidate)
        _check_summary(ground, "summary", decision.summary, known)
        check_sections(ground, "sections", decision.sections, {}, known)
        ground.prose("properties", "\n".join(decision.properties), also=known)
        for number, takeaway in enumerate(decision.takeaways):
            _check_bullet(ground, f"takeaways[{number}]", takeaway, known)
        for number, patch in enumerate(decision.pages):
            _check_patch(ground, f"pages[{number}]", patch)

    def rules(self, run: Run, pack: Pack) -> list[Compiled]:
        analyzer, emphasis = run.vault.text_index.analyzer, str(pack.context.get("emphasis", ""))
        tracked = run.vault.observer.track(pack.candidates, len(pack.candidates), "Judging")
        return [extracts_of(candidate, analyzer, emphasis) for candidate in tracked]

    def apply(self, run: Run, pack: Pack, judged: list[tuple[Candidate, Compiled]]) -> None:
        wiki = wiki_of(run)
        if run.reviewer.name == "rules":  # it cannot choose what belongs here; the next sync offers it again
            for source in sorted({c.path for c, _ in judged if c.data.get("offered")}):
                run.skip(source, "rules takes from memory only what `vk wiki ingest --from-memory` asks")
            judged = [pair for pair in judged if not pair[0].data.get("offered")]
        held = {}
        # Every page comes first, so that a claim can link to one that a later source brings.
        for patch in (patch for _, decision in judged for patch in decision.pages):
            if (path := page_for(wiki, patch)) is not None:
                held[path] = claims_of(wiki.open(path))
            else:
                is_known = patch.type in wiki.config.folders.pages and patch.type not in _OWN_TYPES
                wiki.create(patch.type if is_known else "entity", patch.title)
        for candidate, decision in run.vault.observer.track(judged, len(judged), "Compiling"):
            compile_source(wiki, candidate, decision, held)


def _found(run: Run, candidate: Candidate) -> list[str]:
    query, within = f"{candidate.title}\n{candidate.text[:_SEARCHED]}", wiki_of(run).directory.has_subject
    found = search(run.vault, query, limit=_FOUND, mode="keyword", plain=True, within=within)
    return [hit.path for hit in found.results]


def _types(wiki: Wiki, guide: str = "") -> str | dict[str, str]:
    """The types of page and, in an adopted wiki, the headings and the properties of each."""
    types, style = [t for t in wiki.config.folders.pages if t not in _OWN_TYPES], wiki.style
    if not style.is_adopted:
        return ", ".join(types)
    described = {}
    for type in filter(style.is_learned, [SOURCE_PAGE, *types]):
        keys = [k for k in style.keys(type) if k not in ("title", "name", "type") and not DATED.search(k)]
        described[type] = "; ".join(style.sections(type)) + (f" ({', '.join(keys)})" if keys else "")
        told = [f"type: {style.written_type(type)}\n", *style.sections(type)[:3], *keys]
        described[type] = "see guide" if all(words in guide for words in told) else described[type]
    return described


def _origin(wiki: Wiki, source: str) -> dict[str, str]:
    properties = wiki.evidence(source).note.properties
    stated = {key: properties.get(key) for key in ("author", "published")}
    stated["url"] = properties.get("url") or properties.get("source")
    lists = {key: value if isinstance(value, list) else [value] for key, value in stated.items() if value}
    return {key: one_line(redact(", ".join(map(str, items)))[0], 300) for key, items in lists.items()}


def _known(candidate: Candidate) -> str:
    return "\n".join(str(candidate.data.get(key, "")) for key in _KNOWN)


def _check_summary(ground: Grounding, field: str, summary: str, known: str) -> None:
    if "{{" in summary and summary not in ground.evidence:
        ground.reject(field, "takes no quote; it is cited as a whole")
    elif ground.run.reviewer.name != "rules":
        ground.claim(field, summary, [], known)


def _check_bullet(ground: Grounding, field: str, claim: Takeaway, known: str) -> None:
    if claim.quote not in ground.evidence or ground.run.reviewer.name == "rules":
        ground.quote(f"{field}.quote", claim.quote)
    else:
        ground.claim(f"{field}.{'text' if claim.text else 'quote'}", claim.text, [claim.quote], known)


def _check_patch(ground: Grounding, field: str, patch: Patch) -> None:
    wiki = wiki_of(ground.run)
    path = page_for(wiki, patch)
    if patch.path or path:
        before = len(ground.faults)
        ground.target(f"{field}.{'path' if patch.path else 'title'}", patch.path or path or "")
        if path is None and len(ground.faults) == before:
            ground.reject(f"{field}.path", f"{patch.path} is not a page that can be patched; leave it empty")
    known = wiki.directory.title(path) if path else ""
    allowed = ground.candidate.data.get("pages")
    if allowed is None:
        ground.prose(f"{field}.title", patch.title, also=f"{known}\n{name_of(path or '')}")
    else:
        is_listed = name_key(patch.title) in map(name_key, allowed)
        if not is_listed or path != wiki.directory.subjects.get(patch.title):
            ground.reject(f"{field}.title", f"this note may only go to: {', '.join(allowed)}")
    if not any(character.isalnum() for character in patch.title):
        ground.reject(f"{field}.title", "is empty")
    is_written = patch.claims or patch.retract or any(section.text.strip() for section in patch.sections)
    if not is_written and not (patch.summary and ground.run.reviewer.name == "rules"):
        ground.reject(f"{field}.sections", "is empty; a page is only touched by a claim with its quote")
    held = claims_of(wiki.open(path)) if path else {}
    described = f"{patch.title}\n{known}\n{_known(ground.candidate)}"
    on_page = shown_to_reviewer(wiki.open(path)) if path and patch.summary else ""
    _check_summary(ground, f"{field}.summary", patch.summary, f"{described}\n{on_page}")
    page = wiki.evidence(path) if path else None
    check_sections(ground, f"{field}.sections", patch.sections, held, described, page)
    for number, id in enumerate(patch.retract):
        if id.strip("[^]") not in held:
            ground.reject(
                f"{field}.retract[{number}]", f"{id} marks no claim on this page that may be changed"
            )
    lists = {
        "aliases": patch.aliases,
        "tags": patch.tags,
        "domain": [patch.domain],
        "properties": patch.properties,
    }
    for key, values in lists.items():
        ground.prose(f"{field}.{key}", "\n".join(values).strip(), also=described)
    for number, item in enumerate(patch.related):
        title, _, why = item.partition(" — ")
        ground.prose(f"{field}.related[{number}]", why, also=f"{described}\n{title}")
    for number, claim in enumerate(patch.claims):
        _check_bullet(ground, f"{field}.claims[{number}]", claim, described)
        ground.prose(f"{field}.claims[{number}].section", claim.section, also=patch.title)
        if claim.contradicts and claim.contradicts not in (page or ()):
            ground.reject(f"{field}.claims[{number}].contradicts", "those words are not on the page")


KIND = IngestKind()
