"""Ingesting a source: it is filed under raw/, entered in the register, given a page and judged."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from indexer.edit import (
    EditError,
    RemoveProperty,
    apply_edits,
    render_properties,
    with_properties,
)
from indexer.files import digest_of
from indexer.markdown import (
    GENERATED_PROPERTY,
    Note,
    first_sentence,
    is_address,
    parse_note,
    split_note,
    without_struck,
)
from indexer.paths import folder_of, is_inside, is_markdown, name_of
from vault_kit.changes import legal_name, one_line, redact
from vault_kit.review import Candidate, Run, Skipped, parts
from vault_kit.snapshot import Snapshot, wiki_targets
from vault_kit.wiki import citations
from vault_kit.wiki.directory import SOURCE_PAGE
from vault_kit.wiki.evidence import description_of, is_paged, sentences_of
from vault_kit.wiki.loader import load_tolerantly
from vault_kit.wiki.material import MEMORY, Material, content_hash
from vault_kit.wiki.packs.image import image_of, request_descriptions, undescribed_image
from vault_kit.wiki.packs.ingest import KIND
from vault_kit.wiki.page import WikiPage
from vault_kit.wiki.register import RegisterRow, has_processed_marker, hash_matches, source_hash
from vault_kit.wiki.statements import Basis
from vault_kit.wiki.workspace import Wiki, is_linkable, wiki_of

ORIGINAL = "original"  # in the register, the type of a file whose text stands beside it


def file_raw(wiki: Wiki, material: Material) -> str:
    """Write the text, and any original beside it. A file that was dropped into raw/ stays where it is."""
    config, today = wiki.config, wiki.vault.today
    dropped = material.path
    folder = folder_of(dropped) if dropped else config.folders.raw.get(material.type) or config.require("raw")
    name = f"{legal_name(material.title)} ({today})"
    suffixes = [".md", material.suffix] if material.original else [".md"]
    stem = wiki.free_path(folder, [name], suffixes)
    original = dropped or (stem + material.suffix if material.original else "")
    if original:
        if not dropped:
            wiki.changeset.create(original, material.original)
            wiki.notice([original])
        register_original(wiki, original)
    attribution = {
        "title": material.title,
        "source": material.url,
        "file": material.origin,
        "author": material.author,
        "published": material.published,
        "added": today,
        "original": wiki.link(original) if original and is_linkable(original) else "",
        "missing": material.gaps,
    }
    text = f"!{wiki.link(original)}\n\n{material.text}" if material.is_image else material.text
    wiki.changeset.create(f"{stem}.md", _attributed(text, attribution))
    wiki.notice([f"{stem}.md"])
    wiki.run.count("filed")
    return f"{stem}.md"


def register_original(wiki: Wiki, path: str) -> None:
    today = wiki.vault.today
    wiki.enter(path, RegisterRow(path, ORIGINAL, today, today, hash=file_hash(wiki, path)))


def file_hash(wiki: Wiki, path: str, type: str = "") -> str:
    """For the register. Memory notes get no hash: lines that the wiki never reads change daily."""
    return "" if type == MEMORY else source_hash(wiki.changeset.read_bytes(path) or b"")


def source_page(wiki: Wiki, path: str, material: Material) -> WikiPage:
    """The source's page, which is there from the start so that it can be found while a review waits."""
    if path in wiki.source_pages:
        return wiki.open(wiki.source_pages[path])
    page = wiki.create(SOURCE_PAGE, material.title)
    wiki.source_pages[path] = page.path
    wiki.list_under(page, "sources", path)
    is_digest = material.type == MEMORY and wiki.resolve(material.origin)
    stated = (wiki.evidence(path).note.properties.get(key) for key in ("url", "source"))
    url = material.url or next(
        (value for value in stated if isinstance(value, str) and is_address(value)), ""
    )
    details = {"url": url, "author": material.author, "published": material.published}
    details["origin"] = wiki.link(is_digest) if is_digest else ""
    for key, value in details.items():
        page.set(key, value or None)
    opening = "" if material.type == MEMORY else _opening(wiki.evidence(path).note)
    citations.set_lead(wiki, page, citations.lead(wiki, page, Basis.PASSING, path, opening or name_of(path)))
    return page


def _opening(note: Note) -> str:
    """A PDF's first whole sentence may be far inside, while its first words say what it is.

    Any other summary is made anew, since the note's own may hold words that are struck out.
    """
    first = next(sentences_of(note), None) if is_paged(note) else None
    return first_sentence(first.text) if first else parse_note(note.path, note.text).summary


def _attributed(text: str, attribution: dict[str, Any]) -> str:
    """The source's own properties stay, and win."""
    own = split_note(text).properties
    missing = {key: value for key, value in attribution.items() if value and key not in own}
    try:
        if GENERATED_PROPERTY in own:  # it would hide the source from search
            text = apply_edits(text, [RemoveProperty(GENERATED_PROPERTY)])
        return with_properties(text, missing).rstrip("\n") + "\n"
    except EditError:
        return f"{render_properties(missing)}\n{text}"


class Ingested(NamedTuple):
    source: str  # its vault path; its title if it was never filed
    page: str | None
    status: Literal["compiled", "pending review", "queued", "skipped"]
    reason: str = ""
    pages: tuple[str, ...] = ()  # the other pages that cite it


def ingest(
    run: Run,
    materials: Sequence[Material],
    *,
    emphasis: str = "",
    recompile: bool = False,
    quiet: bool = False,
) -> list[Ingested]:
    """File the materials and have them compiled.

    With `recompile`, those seen before are judged again. With `quiet`, the report leaves those out.
    """
    intake = _Intake(wiki_of(run), recompile, quiet)
    wiki = intake.wiki
    results = [intake.take(m) for m in run.vault.observer.track(materials, len(materials), "Reading")]
    wiki.flush()
    context = {"emphasis": emphasis} if emphasis.strip() else {}
    run.review(KIND, intake.candidates, skipped=intake.skipped, context=context, whole_files=True)
    waiting = request_descriptions(wiki, intake.images) | run.waiting_paths()
    if filed := sorted(waiting & intake.arrived):
        wiki.log("ingest", ", ".join(map(wiki.link, filed)), "filed, and waiting for review")
    return [result if result.reason else _concluded(wiki, result, waiting) for result in results]


def _concluded(wiki: Wiki, result: Ingested, waiting: set[str]) -> Ingested:
    if result.source in waiting:
        return result._replace(status="pending review")
    citing = map(wiki.resolve, wiki.register[result.source].pages)
    return result._replace(pages=tuple(path for path in citing if path and path != result.page))


def preview_source(vault: Snapshot, material: Material) -> tuple[list[str], list[str]]:
    """A source's takeaways and the pages that it would touch, by `rules`, in a run that is thrown away."""
    run = Run(vault, "wiki ingest", "rules")
    (result,) = ingest(run, [material])
    if result.reason or result.page is None:
        return [], []
    wiki = wiki_of(run)
    statements = wiki.open(result.page).statements()
    points = [s.words for s in statements if not s.is_lead or len(statements) < 4]
    pages = filter(vault.config.is_wiki_page, run.changeset.changed_paths())
    return points, [name_of(path) + (" (new)" if wiki.open(path).is_new else "") for path in pages]


def compiled_by_rules(run: Run) -> list[Material]:
    """The sources that only `rules` has compiled, and no agent or model."""
    wiki = wiki_of(run)
    pages = ((source, wiki.directory.properties[page]) for source, page in wiki.source_pages.items())
    paths = [source for source, properties in pages if properties.get("reviewer") == "rules"]
    return [
        load_tolerantly(run.vault, p) for p in paths if p in wiki.register and wiki.register[p].type != MEMORY
    ]


def candidates_of(wiki: Wiki, path: str, material: Material, **data: Any) -> list[Candidate]:
    """A source's text in parts that fit the reviewer. Parts that were judged before a break are left out."""
    note = parse_note(path, material.text)
    body = redact(without_struck(note).body())[0]
    pieces = parts(body, wiki.run.reviewer.part_tokens)
    split = digest_of(f"{len(pieces)} {body}".encode())[:10]
    done = wiki.records.judged(split) if len(pieces) > 1 else set()
    data |= {"type": material.type, "hash": file_hash(wiki, path, material.type), "parts": len(pieces)}
    data |= {"split": split} if len(pieces) > 1 else {}
    data |= {"offered": True} if material.is_offered else {}
    if description := redact(description_of(note))[0]:
        data["description"] = one_line(description, 500)
    id = digest_of(path.encode())[:6]
    return [
        Candidate(f"{id}-{n}", material.title, text, path, note.body_line + line - 1, {**data, "part": n})
        for n, (line, text) in enumerate(pieces, 1)
        if n not in done or len(done) == len(pieces)
    ]


def is_changed(wiki: Wiki, path: str, row: RegisterRow) -> bool:
    """Whether a file differs from the one that was compiled. The catalog's digest spares most the reading."""
    if path in wiki.infos and wiki.infos[path].digest.startswith(row.hash):
        return False
    return not hash_matches(row.hash, wiki.changeset.read_bytes(path) or b"")


class _Intake:
    def __init__(self, wiki: Wiki, recompile: bool, quiet: bool) -> None:
        self.wiki = wiki
        self.candidates: list[Candidate] = []
        self.skipped: list[Skipped] = []
        self.arrived: set[str] = set()
        self.images: dict[str, str] = {}  # by the note that waits for its description
        self._recompile = recompile
        self._quiet = quiet
        self._taken: set[str] = set()
        # Sources by their content. Those of an adopted wiki are known only by the hash of their file.
        self._known = {row.hash: path for path, row in wiki.register.items() if row.hash}
        for source, page in wiki.source_pages.items():
            self._known[str(wiki.directory.properties[page].get("source_hash"))] = source

    def take(self, material: Material) -> Ingested:
        wiki = self.wiki
        if refusal := material.path and self._refusal(material.path):
            if not self._quiet:
                return self._skip(material.path, refusal, is_named=False)
            wiki.run.withhold([material.path], *wiki_targets(wiki.config))
            return Ingested(material.path, None, "skipped", refusal)
        if material.is_image:
            return self._take_image(material)
        content = content_hash(redact(parse_note("source.md", material.text).body())[0])
        if reason := self._unfit(material, content):
            return self._skip(material.path or material.origin or material.title, reason)
        in_place = is_markdown(material.path) and is_linkable(material.path)
        twin = self._known.get(content) or self._known.get(source_hash(material.text.encode()))
        path = material.path if in_place and (material.path in wiki.register or not twin) else twin
        if material.path and material.path != path and path and self._is_raw(material.path):
            register_original(wiki, material.path)  # or every sync would come upon it again
        if path is None:
            path = file_raw(wiki, material)
            if refusal := self._refusal(path):
                return self._skip(path, f"it is filed, but {refusal}")
        elif refusal := self._refusal(path):
            return self._skip(path, refusal)
        elif reason := self._done_before(path, material, content):
            return Ingested(path, None, "skipped", reason) if self._quiet else self._skip(path, reason)
        self._known[content] = path
        self._taken.add(path)
        return self._queue(path, material, content)

    def _take_image(self, material: Material) -> Ingested:
        """An image is known by its bytes, and stands in the wiki as the note that shows it."""
        wiki = self.wiki
        if material.path and not is_linkable(material.path):
            return self._skip(material.path, "no link can spell its name. Rename it")
        digest = source_hash(material.original) if material.original else file_hash(wiki, material.path)
        twin = self._known.get(digest)
        notes = (path for path in wiki.register if is_markdown(path) and image_of(wiki, path) == twin)
        path = (twin and next(notes, "")) or file_raw(wiki, material)
        if twin and self._is_raw(material.path):  # it is a copy, dropped there
            register_original(wiki, material.path)
        self._known[digest] = image_of(wiki, path)
        return self.take(Material(material.title, wiki.changeset.read(path) or "", path, material.type))

    def _queue(self, path: str, material: Material, content: str) -> Ingested:
        wiki = self.wiki
        if image := undescribed_image(wiki, path):
            if path not in wiki.register:
                self.arrived.add(path)
                wiki.enter(
                    path, RegisterRow(path, material.type, wiki.vault.today, hash=file_hash(wiki, path))
                )
            self.images[path] = image
            return Ingested(path, None, "pending review")
        if material.type != MEMORY:
            material = material._replace(text=wiki.changeset.read(path) or "")
        page = source_page(wiki, path, material)
        row = wiki.register.get(path)
        if row is None:
            self.arrived.add(path)
            row = RegisterRow(
                path, material.type, wiki.vault.today, hash=file_hash(wiki, path, material.type)
            )
        if page.is_new or page.properties.get("source_hash") != content:
            pages = (*row.pages, page.path) if page.is_new else row.pages
            row = replace(row, source=path, processed=False, pages=pages)
        page.set("source_hash", content)
        wiki.enter(path, row)
        self.candidates += candidates_of(wiki, path, material)
        return Ingested(path, page.path, "compiled")

    def _unfit(self, material: Material, content: str) -> str:
        if material.problem:
            return material.problem
        if content == content_hash(""):
            return "it has no text"
        if not material.url and not self._recompile and has_processed_marker(material.text):
            return "it is marked as processed"
        if material.path and self.wiki.config.is_machine_page(material.path):
            return "it is a page of the wiki"
        return ""

    def _done_before(self, path: str, material: Material, content: str) -> str:
        """Why a source that the wiki has needs no judging now; "" if it does."""
        wiki, row = self.wiki, self.wiki.register.get(path)
        if path in self._taken:
            return "the same content came earlier in this run"
        if row is None or not row.processed:
            return ""
        summary = wiki.directory.properties.get(wiki.source_pages.get(path, ""), {})
        is_in_place = path == material.path
        if is_in_place:
            is_edited = material.type != MEMORY and is_changed(wiki, path, row)
            if summary.get("source_hash", content) != content or (is_edited and "source_hash" not in summary):
                return ""
            if is_edited:  # only its properties or its spacing
                wiki.enter(path, replace(row, source=path, hash=file_hash(wiki, path)))
        if not self._recompile:
            return "unchanged since it was compiled" if is_in_place else "the wiki has this content already"
        is_better = summary.get("reviewer", "rules") != "rules" and wiki.run.reviewer.name == "rules"
        return "a better reviewer than rules has compiled it" if is_better else ""

    def _refusal(self, path: str) -> str:
        return self.wiki.vault.privacy.refusal(path, *wiki_targets(self.wiki.config))

    def _skip(self, what: str, reason: str, is_named: bool = True) -> Ingested:
        """`is_named` says that the reviewer may be told of it."""
        self.wiki.run.skip(what, reason)
        self.skipped += [Skipped(what, reason)] if is_named else []
        return Ingested(what, self.wiki.source_pages.get(what), "skipped", reason)

    def _is_raw(self, path: str) -> bool:
        raw = self.wiki.config.paths.raw
        return bool(raw) and is_inside(path, raw)
