"""Writing memory notes: the layout's folder, name and properties for each, and visible changes."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from indexer.edit import AddToList, Edit, SetProperty
from indexer.language import STOP_WORDS
from indexer.markdown import first_sentence
from indexer.paths import name_of, without_md
from vault_kit.changes import fenced, inline, legal_name, one_line, slug, text_block, unescape
from vault_kit.memory.records import places
from vault_kit.memory.records.model import PERMANENT, Memory, MemoryKind, NewMemory, Outcome, identity
from vault_kit.memory.records.places import SHARED_FORMAT, index_line
from vault_kit.memory.records.store import Store
from vault_kit.memory.wording.keywords import strong_keywords
from vault_kit.memory.wording.routes import Route
from vault_kit.settings import Config, NameFormat, device_id

LONGEST_SUMMARY = 500
HISTORY = "History"
# What the caller chose, as opposed to what was inferred; the publisher routes by these alone.
QUEUED_CHOICES = ("title", "type", "kind", "topic", "project", "origin", "agent", "lifetime", "supersedes")
_LONGEST_TITLE = 70
_CLAUSE_END = r"[,;] |[，；]| (?:because|since|but|so that|which|unless|[—–-]) | \("


def create_note(store: Store, new: NewMemory, route: Route) -> Memory:
    title = title_of(new)
    naming = cast("NameFormat", new.naming or ("episode" if route.type == "episodic" else "memory_note"))
    path = _new_path(store, home(store.config, route.type, route.kind), naming, title, new)
    properties = properties_of(store, new, route)
    complete(store.config, path, properties, new.date or store.today)
    links = [f"Source: {places.source_link(source)}" for source in new.sources]
    links += filter(None, [index_line(store.changes, store.config, naming)])
    parts = [heading_for(title, new.body or new.text), new.body or text_block(new.text), "\n".join(links)]
    store.changes.create(path, "\n\n".join(filter(None, parts)) + "\n", properties, output=True)
    store.changes.claim(path)
    store.reload(path, created=True)
    return store.files[path][0]


def properties_of(store: Store, new: NewMemory, route: Route) -> dict[str, object]:
    summary = as_text(one_line(new.text, LONGEST_SUMMARY))
    optional = {
        "kind": route.kind,
        "lesson_type": route.lesson,
        "project": new.project,
        "from_project": new.origin,
        "agent": new.agent,
        "lifetime": new.lifetime or route.lifetime,
    }
    keywords = strong_keywords(f"{new.title}. {summary}", store.settings, new.project)
    return {
        "title": as_text(title_of(new)),
        "memory_type": route.type,
        "summary": summary,
        "tags": tags_of(new, route),
        "status": "active",
        "stage": f"S{new.stage or PERMANENT}",
        **({"harvested": True} if new.stage else {}),
        "created": new.date or store.today,
        "updated": store.today,
        **({"stated": new.date} if new.date and new.date != store.today and not new.stage else {}),
        **({"conflicts_with": rivals_value(new.rivals)} if new.rivals else {}),
        "sources": [places.reference(store.config, source) for source in new.sources],
        **{key: as_text(value) for key, value in optional.items() if value},
        "strong_keywords": keywords,
        "memory_id": identity(new.text),
        **new.extra,
    }


def rivals_value(ids: Sequence[str]) -> str | list[str]:
    return ids[0] if len(ids) == 1 else list(ids)


def home(config: Config, memory_type: str, kind: MemoryKind = "") -> str:
    folders = config.folders.memories
    named = (folders.get(name) for name in (kind, memory_type, "semantic"))
    return next(filter(None, named), "") or config.require("memory")


def title_of(new: NewMemory) -> str:
    return one_line(new.title, 120) or title_from(new.text)


def title_from(text: str) -> str:
    """Its first sentence or, if that is long, as many whole clauses or words as fit."""
    sentence = first_sentence(one_line(text[:1000]), 1000).rstrip(".。")
    if len(sentence) <= _LONGEST_TITLE:
        return sentence
    clauses = [found.start() for found in re.finditer(_CLAUSE_END, sentence[: _LONGEST_TITLE + 10])]
    if ends := [end for end in clauses if _LONGEST_TITLE // 3 <= end <= _LONGEST_TITLE]:
        return sentence[: ends[-1]]
    words = first_sentence(sentence, _LONGEST_TITLE).rstrip("…").split()
    while len(words) > 4 and words[-1].lower() in STOP_WORDS:
        words.pop()
    return " ".join(words).rstrip(",;:")


def heading_for(title: str, text: str) -> str:
    """None where the text opens with those words: Obsidian already shows the name above it."""
    return "" if one_line(text[:1000]).startswith(title) else f"# {inline(title)}"


def tags_of(new: NewMemory, route: Route) -> list[str]:
    named = [*new.tags, *([] if new.tags else [route.kind or route.type]), new.project]
    return list(dict.fromkeys(tag for name in named if (tag := as_tag(name))))


def as_tag(name: str) -> str:
    """A tag that Obsidian accepts, in kebab case; nothing if the name has no letter."""
    if not re.search(r"[^\W\d_]", name):
        return ""
    return "/".join(slug(part) for part in name.split("/") if part.strip())


def as_text(value: str) -> str:
    """A property that is nothing but a link would be one."""
    return f"“{value}”" if re.fullmatch(r"!?\[.*[\])]", value) else value


def complete(config: Config, path: str, properties: dict[str, object], day: datetime.date) -> None:
    """Add what the layout's schemas require of a note at this path."""
    for schema in config.schemas.values():
        if schema.covers(path, properties):
            starting = schema.starting_values(str(properties["title"]), day)
            if "type" in starting:
                starting["type"] = config.type_in(path, schema.values.get("type", ())) or starting["type"]
            properties.update({key: value for key, value in starting.items() if key not in properties})


def change(
    store: Store, memory: Memory, values: Mapping[str, object], *edits: Edit, history: str = ""
) -> None:
    """Set properties and, with `history`, say in the note what changed."""
    store.changes.edit(memory.path, *(SetProperty(key, value) for key, value in values.items()), *edits)
    if history:
        text = store.changes.read(memory.path) or ""
        store.changes.rewrite(memory.path, with_lines(text, HISTORY, [f"- {store.today}: {history}"]))
    store.reload(memory.path)


def add_sources(store: Store, memory: Memory, sources: Iterable[str]) -> list[Edit]:
    known = {without_md(source) for source in memory.sources}
    fresh = [source for source in sources if without_md(source) not in known and source != memory.path]
    return [AddToList("sources", places.reference(store.config, source)) for source in fresh]


def supersede(store: Store, old: Memory, by: str, text: str) -> None:
    values = {
        "status": "superseded",
        "superseded_by": places.reference(store.config, by),
        "updated": store.today,
    }
    change(store, old, values, history=f"superseded by {places.source_link(by)}: {inline(text, 200)}")


def short(store: Store, memory: Memory) -> str:
    """What to link a memory by. A bare name, where it is unique, still holds once the note is archived."""
    name = memory.path.rpartition("/")[2]
    others = [path for path in store.vault.catalog.files_named(name_of(name).lower()) if path != memory.path]
    return memory.path if any(map(store.changes.exists, others)) else name


def with_lines(text: str, heading: str, lines: Iterable[str]) -> str:
    """The text with lines added at the end of a second-level section, which is made if need be."""
    rows = text.rstrip("\n").split("\n")
    start, end = section(rows, heading) or (0, 0)
    if not end:
        return "\n".join([*rows, "", f"## {heading}", "", *lines]) + "\n"
    while end > start and not rows[end - 1].strip():
        end -= 1
    return "\n".join([*rows[:end], *([""] if end == start else []), *lines, *rows[end:]]) + "\n"


def section(rows: list[str], heading: str) -> tuple[int, int] | None:
    """The slice of rows below a heading, up to the next of its level or above."""
    from indexer.markdown import parse_note

    headings = parse_note("note.md", "\n".join(rows)).headings
    for number, found in enumerate(headings):
        if found.text.strip(" :").casefold() == heading.casefold():
            following = (h.line - 1 for h in headings[number + 1 :] if h.level <= found.level)
            return found.line, next(following, len(rows))
    return None


def _new_path(store: Store, folder: str, naming: NameFormat, title: str, new: NewMemory) -> str:
    formats, changes = store.config.formats, store.changes
    number = 0
    if formats.is_numbered(naming):
        number = formats.next_number(naming, map(name_of, changes.files()))
    name = formats.name(naming, date=new.date or store.today, name=legal_name(title), number=number)
    return changes.new_path(folder, name)


def as_body(markdown: str) -> str:
    """A copy of another tool's note: its headings and code stay, and the rest is escaped, once."""
    if not markdown.strip():
        return ""
    from indexer.markdown import code_blocks, parse_note

    note = parse_note("note.md", markdown)
    rows = [text_block(unescape(row)) for row in note.lines()]
    for heading in note.headings:
        rows[heading.line - 1] = f"{'#' * max(heading.level, 2)} {inline(unescape(heading.text))}"
    for code in reversed(list(code_blocks(note))):  # with no language, or Obsidian's plugins might run it
        rows[code.block.line - 1 : code.block.end] = [fenced(code.text)]
    return "\n".join(rows[note.body_line - 1 :]).strip("\n")


def queue_note(store: Store, new: NewMemory, route: Route) -> Outcome:
    """What `add` comes to on a contributor."""
    properties = properties_of(store, new, route)
    properties["queued"] = {
        **{key: getattr(new, key) for key in QUEUED_CHOICES if getattr(new, key)},
        **({"tags": list(new.tags)} if new.tags else {}),
    }
    properties["format"] = SHARED_FORMAT
    device, id = device_id(), str(properties["memory_id"])
    folder = f"{places.lane(store.config, 'memories')}/{device}"
    # The number keeps a day's memories in order, since a later one may supersede an earlier.
    number = sum(str(store.today) in path for path in store.changes.files(folder)) + 1
    path = store.changes.new_path(folder, f"{device} {store.today} {number:03} {id}")
    store.changes.create(path, text_block(new.text) + "\n", properties)
    store.reload(path)
    return Outcome("queued", path, one_line(new.text), "the publisher's next sync files it", id)
