"""`retro`: route the braindumps of daily notes, which are only ever read."""

import datetime
import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from indexer.errors import VaultError
from indexer.language import parse_date
from indexer.markdown import Note, page_names, parse_note, plain_text, said_lines
from indexer.paths import name_of
from vault_kit.changes import blanked, legal_name, redact, text_block
from vault_kit.memory.captures.capture import capture
from vault_kit.memory.intake import threads
from vault_kit.memory.intake.braindumps import Piece, marked_blocks, pieces
from vault_kit.memory.packs.intake import KIND
from vault_kit.memory.records import places
from vault_kit.memory.records.model import identity, modified_on
from vault_kit.memory.records.places import SHARED_FORMAT, require_known
from vault_kit.review import Candidate
from vault_kit.settings import MemorySettings, device_id, is_contributor, require_publisher

if TYPE_CHECKING:
    from vault_kit.review import Run

BRAINDUMP_CHARS = 200_000  # characters in one messy text


def retro(run: "Run", since: datetime.date | None = None) -> None:
    """Without `since`, the notes that are dated or were changed after the checkpoint are read."""
    require_publisher("memory retro")
    vault, settings = run.vault, run.vault.config.get(MemorySettings)
    path = f"{threads.ledger(run).folder}/{device_id()}.json"
    checkpoint = _checkpoint(run, path)
    dated = dict(_daily_notes(run, since, checkpoint))
    candidates = [
        candidate
        for note in vault.catalog.notes(dated)
        for block in marked_blocks(_public(note), settings.braindump)
        for candidate in _candidates(note.path, dated[note.path], pieces(block, settings))
    ]
    last = min(max(dated.values(), default=datetime.date.min), datetime.date.today())  # whatever --today says
    if _route(run, candidates) and last > (checkpoint or datetime.date.min):
        run.changeset.rewrite(
            path, json.dumps({"v": SHARED_FORMAT, "last_processed": f"{last}T23:59:59Z"}) + "\n"
        )


def route_text(run: "Run", text: str, name: str, path: str = "") -> None:
    """Route any messy text. Unless it is a note at `path`, it is first kept whole as evidence."""
    if len(text) > BRAINDUMP_CHARS:
        raise VaultError(
            f"{name} holds over {BRAINDUMP_CHARS:,} characters. Use `vk wiki ingest` for a document."
        )
    vault, note = run.vault, parse_note("text.md", redact(text)[0])
    lines = list(enumerate(said_lines(note), 1))[note.body_line - 1 :]
    found = list(pieces(lines, vault.config.get(MemorySettings)))
    if not found:
        raise VaultError(f"there is nothing to capture in {name}.")
    if is_contributor():
        for piece in found:
            capture(vault, run.changeset, piece.text)
        run.count("queued for the publisher", len(found))
        if "\n".join(row for _, row in lines) != note.body():
            run.note(f"the comments and code in {name} are not queued")
        return
    if not path:
        folder, id = places.lane(vault.config, "evidence"), identity(note.text)
        path = next((p for p in run.changeset.files(folder) if id in name_of(p)), "")
        if not path:
            path = f"{folder}/{device_id()}/{vault.today} {legal_name(name)} {id}.md"
            run.changeset.create(path, text_block(redact(text)[0]) + "\n")  # escapes would hide some
    _route(run, list(_candidates(path, parse_date(name_of(path)) or vault.today, found)))


def _public(note: Note) -> Note:
    """A private passage may run over several pieces, so it goes before the text is split."""
    text = blanked(note.text)
    return note if text == note.text else parse_note(note.path, text)


def _route(run: "Run", candidates: list[Candidate]) -> bool:
    done = {record.get("piece") for record in threads.ledger(run).read(run.changeset)}
    fresh = [candidate for candidate in candidates if candidate.id not in done]
    fresh.sort(key=lambda candidate: (candidate.data["date"], candidate.path, candidate.line))
    with run.phase("pieces"):
        if not candidates:
            run.note("No new daily note has a Braindump heading, a [!braindump] callout or a #braindump tag.")
        run.count("routed before", len(candidates) - len(fresh))
        withheld = run.withhold(
            {candidate.path for candidate in fresh}, *threads.braindump_targets(run.vault.config)
        )
        fresh = [candidate for candidate in fresh if candidate.path not in withheld]
        return (
            run.review(KIND, fresh, context={"threads": sorted(threads.thread_notes(run))}) and not withheld
        )


def _candidates(path: str, day: datetime.date, found: Iterable[Piece]) -> Iterator[Candidate]:
    for piece in found:
        data: dict[str, object] = {"from": "braindump", "date": str(day)}
        if "[[" in piece.text:
            data["links"] = page_names(piece.text)
        # A web address would go with the markup around it.
        text = piece.text if "](http" in piece.text or piece.text.startswith("[") else plain_text(piece.text)
        yield Candidate(identity(f"{day} {text}"), "", text, path, piece.line, data=data)


def _daily_notes(
    run: "Run", since: datetime.date | None, checkpoint: datetime.date | None
) -> Iterator[tuple[str, datetime.date]]:
    vault = run.vault
    for path, info in vault.catalog.infos().items():
        is_daily = vault.conventions.is_daily(path) and not vault.conventions.is_template(path)
        if is_daily and vault.config.zone(path) == "human" and not vault.is_hidden(path):
            changed = modified_on(info)
            stated = info.properties.get("date") or info.properties.get("created")
            day = parse_date(name_of(path)) or parse_date(stated) or changed
            is_new = day >= since if since else checkpoint is None or max(day, changed) >= checkpoint
            if is_new and day <= vault.today:
                yield path, day


def _checkpoint(run: "Run", path: str) -> datetime.date | None:
    """One that is unreadable or in the future only costs a longer search: the ledger prevents repeats."""
    try:
        saved = dict(json.loads(run.changeset.read(path) or "{}"))
    except (ValueError, TypeError):
        return None
    require_known(path, saved, "v")
    day = parse_date(saved.get("last_processed"))
    return day if day and day <= run.vault.today else None
