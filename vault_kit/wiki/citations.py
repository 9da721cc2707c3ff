"""Putting cited statements on a page, and taking back those that no longer hold."""

import re
from collections.abc import Callable, Iterable, Iterator

from indexer.markdown import first_sentence, plain_text
from vault_kit.changes import inline, one_line, redact, unescape
from vault_kit.review import Quotable, comparable, unsupported
from vault_kit.wiki.maths import MATHS, with_maths
from vault_kit.wiki.page import WikiPage
from vault_kit.wiki.statements import BETWEEN_QUOTES, Basis, PageStatement
from vault_kit.wiki.workspace import Wiki

STUB_LEAD = "A stub: the sources below only mention it."
EMPTY_LEAD = "A stub: its sources no longer say what stood here."
# Showing such code without its backticks would turn an example of a link into the link's text.
CODE_WITH_MARKUP = re.compile(r"`[^`]*(?:[\[\]*<>]|==|~~|%%|(?<!\w)_)[^`]*`")
_HARMLESS_CODE = re.compile(r"(?<!\\)\\`(?!\s*=|dice)([^`\\]+)\\`")


def claim(wiki: Wiki, page: WikiPage, basis: Basis, source: str, quote: str, text: str = "") -> PageStatement:
    """A statement in the reviewer's `text`, or else in the quote's own words."""
    quoted, citation = quotation(wiki, source, quote)
    if not text.strip() or comparable(text) == comparable(quote):
        return PageStatement(basis, f"“{linked(wiki, page, unescape(quoted), code=False)}”", "", citation)
    return PageStatement(basis, linked(wiki, page, text), quoted, citation)


def quotation(wiki: Wiki, source: str, quote: str) -> tuple[str, str]:
    """The quote as a page shows it, and a link to where the source has it."""
    evidence = wiki.evidence(source)
    shown = BETWEEN_QUOTES.join(map(plain_text, quote.split(BETWEEN_QUOTES)))
    is_plain = shown in evidence and not CODE_WITH_MARKUP.search(quote) and not MATHS.search(inline(quote))
    quote = one_line(shown if is_plain else quote)
    return safe(quote, code=False), wiki.link(source, evidence.heading_of(quote), wiki.title(source))


def lead(wiki: Wiki, page: WikiPage, basis: Basis, source: str, text: str) -> PageStatement:
    citation = wiki.link(source, "", wiki.title(source)) if source else ""
    words = linked(wiki, page, re.sub(r"^(?:[-*+] +)+", "", text.strip()), code=not basis.by_rules)
    words = wiki.style.lead_label() + as_prose(words)
    return PageStatement(basis, words, "", citation, is_lead=True)


def set_lead(wiki: Wiki, page: WikiPage, new: PageStatement) -> None:
    """Replace the lead if the new one has a stronger basis, is a reviewer's, or is from the same source."""
    old = page.lead()
    if old is None:
        if not (new.citation and wiki.records.was_written(page, new)) and page.add_lead(
            new, wiki.style.lead_section(page), wiki.style.lead_label()
        ):
            wiki.records.mark(page, new, written=True)
    elif not old.is_edited:
        is_own = wiki.source_of(page, old) in (None, wiki.source_of(page, new))
        is_same = (old.hash, old.basis) == (new.hash, new.basis)
        is_rewritten = new.basis is Basis.SUPPORT  # its reviewer has seen the old one
        if new.basis.strength + (is_own or is_rewritten) > old.basis.strength and not is_same:
            page.replace(old, new)
            wiki.records.mark(page, old, written=False)
            wiki.records.mark(page, new, written=True)


def add(wiki: Wiki, page: WikiPage, statements: Iterable[tuple[str, PageStatement]]) -> list[PageStatement]:
    """Add each under its section, unless the page has it or a person took it out. Returns the new ones."""
    present = {_identity(wiki, page, statement) for statement in page.statements() if not statement.is_lead}
    if (opening := page.lead()) and opening.basis.by_rules:
        present.add(_identity(wiki, page, opening))
    hashes = {statement.written_hash for statement in page.statements() if not statement.is_lead}
    said = {statement.quoted for statement in page.statements()}
    sections: dict[str, list[PageStatement]] = {}
    for section, statement in statements:
        identity = _identity(wiki, page, statement)
        was_removed = statement.quoted not in said and wiki.records.was_written(page, statement)
        if identity not in present and statement.hash not in hashes and not was_removed:
            present.add(identity)
            hashes.add(statement.hash)
            sections.setdefault(section, []).append(statement)
            wiki.records.mark(page, statement, written=True)
    for section, new in sections.items():
        page.add_lines(safe(section), [line for statement in new for line in _bullet(page, statement)])
    return [statement for new in sections.values() for statement in new]


def _bullet(page: WikiPage, statement: PageStatement) -> list[str]:
    """A flag shows its quote. Any other claim keeps it in a footnote."""
    is_shown = not statement.quote or statement.basis is Basis.CONFLICT
    return statement.lines() if is_shown else [f"- {statement.text}{page.cite(statement)}"]


def retire(wiki: Wiki, page: WikiPage, source: str, is_outdated: Callable[[PageStatement], bool]) -> None:
    """Take out the tool's statements from `source` that are outdated, or whose quote has left it."""
    evidence = wiki.evidence(source)
    cited = cited_from(wiki, page, source)
    own = [s for s in cited if not s.is_edited and not s.is_lead and s.quoted]
    gone = [s for s in own if (s.quoted not in evidence or is_outdated(s)) and page.is_ours(s)]
    for kept in (s for s in own if s not in gone and s.quoted in evidence):
        heading = evidence.heading_of(kept.quoted)
        if heading != kept.citation.partition("|")[0].rstrip("]").partition("#")[2]:
            page.replace(kept, kept._replace(citation=wiki.link(source, heading, wiki.title(source))))
    lost = [statement for statement in gone if statement.quoted not in evidence]
    gone += [*_left_unsupported(page, lost), *page.flags_on(lost)]
    leads = (s for s in cited if s.is_lead and not (s.is_edited or s.basis.by_rules))
    gone += (lead for lead in leads if lost and _rested_on(lead, lost, cited, evidence.note.text))
    wiki.take_back(page, gone)


def _rested_on(
    lead: PageStatement, lost: list[PageStatement], cited: list[PageStatement], source: str
) -> bool:
    """A lead has no quote. It falls with its source's last claim, or with one that gave it a figure."""
    if not any(s.quoted and s not in lost for s in cited):
        return True
    before = "\n\n".join([source, *(s.quoted for s in lost)])
    return _lacking(lead.words, source) > _lacking(lead.words, before)


def _left_unsupported(page: WikiPage, lost: list[PageStatement]) -> Iterator[PageStatement]:
    """The other footnotes of a claim, if only a quote that is lost gave one of its figures."""
    for old in (statement for statement in lost if statement.label):
        beside = (s for s in page.statements() if (s.line, s.column) == (old.line, old.column))
        others = [s for s in beside if s.label not in {statement.label for statement in lost}]
        left = "\n\n".join(other.quoted for other in others)
        if others and _lacking(old.words, left) > _lacking(old.words, f"{left}\n\n{old.quoted}"):
            yield from others


def _lacking(words: str, quotes: str) -> set[str]:
    return set(unsupported(words, Quotable(quotes), is_prose=True))


def cited_from(wiki: Wiki, page: WikiPage, source: str) -> list[PageStatement]:
    return [s for s in page.statements() if wiki.source_of(page, s) == source]


def is_all_ours(page: WikiPage) -> bool:
    """Whether the body has nothing but headings and statements as the tool wrote them."""
    own = [statement for statement in page.statements() if not statement.is_edited]
    ours = {n for s in own for n in (*range(s.line, s.end + 1), s.footnote_line)}
    blocks = (block for block in page.note().blocks if block.kind not in ("heading", "header"))
    return all(ours.issuperset(range(block.line, block.end + 1)) for block in blocks)


def summary_of(page: WikiPage) -> str:
    opening = page.lead()
    return first_sentence(opening.words) if opening else page.note().summary


def _identity(wiki: Wiki, page: WikiPage, statement: PageStatement) -> tuple[str | None, str, bool]:
    said = comparable(statement.quoted or statement.words)
    return wiki.source_of(page, statement), said, statement.basis is Basis.CONFLICT


def safe(text: str, *, code: bool = True) -> str:
    """Redacted here, before it is hashed: the changeset would otherwise make it look edited.

    With `code`, a code span stays one, unless a plugin might run it.
    """
    text = with_maths(redact(text)[0])
    return _HARMLESS_CODE.sub(lambda span: f"`{span[1]}`", text) if code else text


def as_prose(text: str) -> str:
    """Escaped so that it opens no list and no table."""
    return re.sub(r"^(\d+(?=[.)] )|(?=\||[-*+] ))", r"\1\\", text)


def linked(wiki: Wiki, page: WikiPage, text: str, written: str | None = None, *, code: bool = True) -> str:
    """The text, with a link at the first mention of each page that `written`, or this page, has none to."""
    text = safe(text, code=code)
    pieces, done, linked = [], 0, {page.path}
    if written is None:
        written = "".join(statement.text for statement in page.statements())
    for start, end, path in wiki.directory.subjects.within(text):
        target = wiki.link(path).removesuffix("]]")
        is_there = any(f"{target}{mark}" in written for mark in "]|")
        if (
            path not in linked
            and not is_there
            and not re.search(r"[\\!]$", text[:start])
            and not text.count("`", 0, start) % 2
            and not len(re.findall(r"(?<!\\)\$", text[:start])) % 2
        ):
            link = wiki.link(path, label=text[start:end])
            if link.endswith((f"|{text[start:end]}]]", f"[[{text[start:end]}]]")):
                pieces += [text[done:start], link]
                done = end
                linked.add(path)
    return "".join([*pieces, text[done:]])
