"""Where thoughts go that are no memories: a linked note, an action, or an entry in a thread."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from indexer.language import parse_date, split_words
from indexer.markdown import line_parts
from indexer.paths import is_markdown, name_of
from vault_kit.changes import Ledger, inline, one_line, slug, text_block
from vault_kit.memory.captures import actions
from vault_kit.memory.intake.braindumps import subject
from vault_kit.memory.intake.rulings import Item, Judged, Ruling
from vault_kit.memory.records import notes, places
from vault_kit.memory.records.store import Store
from vault_kit.memory.wording.routes import is_rule
from vault_kit.settings import Config, MemorySettings
from vault_kit.snapshot import folder_targets, memory_targets

if TYPE_CHECKING:
    from vault_kit.review import Run
    from vault_kit.snapshot import Snapshot

Record = dict[str, Any]
_STATUS = {
    "note": "linked",
    "action": "actioned",
    "thread": "threaded",
    "drop": "dropped",
    "memory": "remembered",
}


def ledger(run: "Run") -> Ledger:
    run.vault.config.require("captures")
    return Ledger(run.vault.root, run.vault.config, "retro")


def thread_notes(run: "Run") -> dict[str, str]:
    """Each thread's slug, with its note."""
    folder = run.vault.config.require("threads")
    notes = list(filter(is_markdown, run.changeset.files(folder)))
    withheld = run.vault.privacy.withheld(notes, f"{folder}/")
    paths = (path for path in notes if path not in withheld)
    return {slug(str(run.changeset.properties(path).get("thread") or name_of(path))): path for path in paths}


def braindump_targets(config: Config) -> list[str]:
    """Where a braindump's words may go. The ledger keeps each piece's main ones."""
    paths = config.paths
    lists = [paths.actions] if paths.actions else []
    return [*folder_targets(paths.captures, paths.threads, paths.state), *lists, *memory_targets(config)]


def earlier_notes(run: "Run", text: str) -> list[str]:
    terms = _terms(run, text)
    earlier = [r["routed_to"] for r in ledger(run).read(run.changeset) if _is_same_concern(terms, r)]
    paths = [path for path in dict.fromkeys(reversed(earlier)) if run.changeset.exists(path)]
    withheld = run.vault.privacy.withheld(paths, *braindump_targets(run.vault.config))
    return [path for path in paths if path not in withheld][:2]


def routed(run: "Run", pieces: list[Item]) -> list[Ruling]:
    """The `rules` reviewer's rulings on a braindump."""
    known = ledger(run).read(run.changeset)
    rulings: dict[str, Ruling] = {}
    for item in pieces:
        ruling = rulings[item.id] = _by_itself(run, item)
        if ruling.route != "note":
            continue
        terms, day = _terms(run, item.text), item.data["date"]
        same = [record for record in known if _is_same_concern(terms, record)]
        name = next((record["thread_slug"] for record in reversed(same) if record.get("thread_slug")), "")
        if not name and (other := next((r for r in same if r.get("source_date") != day), None)):
            name = one_line(" ".join(dict.fromkeys(w for t, w in terms.items() if t in other["terms"])), 60)
        for record in same if name else ():
            if record.get("piece") in rulings and not record["thread_slug"]:
                record["thread_slug"] = name
                rulings[record["piece"]] = Ruling(candidate_id=record["piece"], route="thread", thread=name)
        if name:
            rulings[item.id] = Ruling(candidate_id=item.id, route="thread", thread=name)
        known.append({"piece": item.id, "terms": list(terms), "source_date": day, "thread_slug": name})
    return list(rulings.values())


def file_pieces(run: "Run", judged: Judged) -> Judged:
    """File a braindump's pieces, and return those that are to become memories."""
    book, remembered = ledger(run), []
    known, open_threads = book.read(run.changeset), thread_notes(run)
    numbers, written = Counter(record.get("source_date") for record in known), set()
    withheld = run.withhold({item.path for item, _ in judged}, *braindump_targets(run.vault.config))
    for item, ruling in (pair for pair in judged if pair[0].path not in withheld):
        day, route = item.data["date"], ruling.route or ("drop" if ruling.is_dropped else "memory")
        numbers[day] += 1
        record = {
            "capture_id": f"{day}-{numbers[day]:02}",
            "source_date": day,
            "raw_status": _STATUS[route],
            "thread_slug": slug(ruling.thread) if route == "thread" else None,
            "routed_to": None,
            "piece": item.id,
            "source": item.path,
        }
        if route == "memory":
            remembered.append((item, ruling))
        elif route == "action":
            record["routed_to"] = _add_action(run, item, ruling)
        elif route == "drop":
            record["reason"] = ruling.reason
        else:
            is_note = route == "note"
            path = (
                _add_note(run, item, ruling)
                if is_note
                else _add_entry(run, item, ruling, open_threads, known)
            )
            record |= {"routed_to": path, "terms": list(_terms(run, item.text))[:30]}
        if record["routed_to"] and record["routed_to"] not in written:
            written.add(record["routed_to"])
            run.note(record["routed_to"])
        book.add(run.changeset, record)
        known.append(record)
        run.count(_STATUS[route])
    return remembered


def has_place(vault: "Snapshot", item: Item, is_action: bool) -> bool:
    """Whether a line of the inbox can become an action or a note without losing its privacy."""
    paths = vault.config.paths
    place = paths.actions if is_action else paths.captures and f"{paths.captures}/"
    return bool(place) and not vault.privacy.lost(item.path, place)


def is_task(store: Store, item: Item) -> bool:
    stated = item.evidence.type
    is_todo = stated in ("todo", "task", "action") or (
        not stated and actions.is_action(item.text) and not is_rule(item.text)
    )
    return item.origin == "inbox" and is_todo and has_place(store.vault, item, True)


def file_capture(run: "Run", item: Item, ruling: Ruling) -> str:
    """Make an action or a note of an inbox line that is one, and say which."""
    cited = item._replace(path=places.inbox_archive(run.vault.config))
    is_open = not (ruling.route or ruling.memory_type or ruling.update or ruling.replaced)
    if ruling.route == "note":
        run.note(_add_note(run, cited, ruling))
        run.count("ideas")
        return "note"
    if ruling.route == "action" or (is_open and is_task(Store.of(run.vault, run.changeset), item)):
        due = ruling.due or str(actions.due_in(item.text, item.date or run.vault.today) or "")
        priority = ruling.priority or actions.priority_in(item.text)
        title = ruling.summary or ruling.title
        _add_action(run, cited, Ruling(candidate_id=item.id, title=title, due=due, priority=priority))
        run.count("actions")
        return "action"
    return ""


def _by_itself(run: "Run", item: Item) -> Ruling:
    if line_parts(item.text).status in ("x", "X", "-"):
        return Ruling(candidate_id=item.id, route="drop", reason="already done")
    if not actions.is_action(item.text):
        return Ruling(candidate_id=item.id, route="note")
    due, priority = actions.due_in(item.text, item.date or run.vault.today), actions.priority_in(item.text)
    return Ruling(candidate_id=item.id, route="action", due=str(due) if due else None, priority=priority)


def _terms(run: "Run", text: str) -> dict[str, str]:
    return subject(text, run.vault.config.get(MemorySettings))


def _is_same_concern(terms: dict[str, str], record: Record) -> bool:
    theirs = record.get("terms") or ()
    shared, fewer = len(terms.keys() & theirs), min(len(terms), len(theirs))
    return shared > 0 and shared >= max(min(2, fewer), fewer / 4)


def _add_action(run: "Run", item: Item, ruling: Ruling) -> str:
    text, due = ruling.title or actions.imperative(item.text), parse_date(ruling.due)
    actions.add_action(run.vault, run.changeset, item.id, text, item.path, due, ruling.priority)
    return run.vault.config.paths.actions


def _add_note(run: "Run", item: Item, ruling: Ruling) -> str:
    config = run.vault.config
    title = one_line(ruling.title, 120) or notes.title_from(item.text)
    path = run.changeset.new_path(config.require("captures"), title)
    properties: dict[str, object] = {
        "title": notes.as_text(title),
        "type": "capture",
        "captured": item.date or run.vault.today,
        "sources": [places.reference(config, item.path)],
        "reviewer": run.reviewer.label,
    }
    notes.complete(config, path, properties, run.vault.today)
    links = [
        f"Source: {places.source_link(item.path)}",
        *(f"Related: {link}" for link in _related(run, item)),
    ]
    parts = [notes.heading_for(title, item.text), text_block(item.text), "\n".join(links)]
    run.changeset.create(path, "\n\n".join(filter(None, parts)) + "\n", properties)
    return path


def _add_entry(run: "Run", item: Item, ruling: Ruling, paths: dict[str, str], known: list[Record]) -> str:
    name, lines = slug(ruling.thread), []
    if name not in paths:
        title = one_line(ruling.thread)
        title = title[0].upper() + title[1:]
        paths[name] = run.changeset.new_path(run.vault.config.require("threads"), f"{title} (thread)")
        properties = {
            "title": notes.as_text(title),
            "type": "thread",
            "thread": name,
            "reviewer": run.reviewer.label,
        }
        run.changeset.create(paths[name], f"# {inline(title)}\n\n", properties)
        terms = _terms(run, item.text)
        earlier = [r for r in known if r.get("raw_status") == "linked" and _is_same_concern(terms, r)]
        lines = [
            f"- {r['source_date']}: {places.source_link(r['routed_to'])}"
            for r in earlier
            if run.changeset.exists(r["routed_to"])
        ]
    links = ", ".join([places.source_link(item.path), *_related(run, item)])
    run.changeset.append(
        paths[name], "\n".join([*lines, f"- {item.data['date']}: {inline(item.text)} ({links})"])
    )
    return paths[name]


def _related(run: "Run", item: Item) -> list[str]:
    """The notes that the piece links to, or that it calls by name."""
    vault = run.vault
    linked = [vault.graph.resolve(name, item.path) for name in item.data.get("links", ())]
    tokens = split_words(item.text, joined_by="'-_", whole_runs=True)[:200]
    phrases = [" ".join(tokens[i : i + n]) for n in (3, 2, 1) for i in range(len(tokens) - n + 1)]
    named = [path for phrase in phrases if _terms(run, phrase) for path in vault.catalog.named(phrase)[:1]]
    named = [path for path in named if not vault.privacy.lost(path, *braindump_targets(vault.config))]
    paths = [path for path in dict.fromkeys([*linked, *named]) if path and path != item.path]
    return [
        vault.wikilink(path)
        for path in paths
        if not vault.is_hidden(path) and not vault.config.is_fixture(path)
    ][:5]
