"""A contributor's sources wait in a folder of its own, until the publisher compiles them into the wiki."""

from collections.abc import Sequence

from indexer.edit import render_properties
from indexer.files import digest_of
from indexer.markdown import split_note
from indexer.paths import name_of
from vault_kit.changes import Ledger, legal_name
from vault_kit.devices.lanes import lane_folder, lane_notes
from vault_kit.memory import OWN_AGENT, SHARED_FORMAT, require_known, source_link
from vault_kit.review import Run
from vault_kit.settings import is_contributor, require_publisher
from vault_kit.snapshot import wiki_targets
from vault_kit.wiki import MEMORY, Ingested, Material, content_hash, ingest, load_tolerantly


def ingest_or_queue(
    run: Run, materials: Sequence[Material], *, emphasis: str = "", recompile: bool = False
) -> list[Ingested]:
    """What a person's request to ingest comes to on this device."""
    if not is_contributor():
        return ingest(run, materials, emphasis=emphasis, recompile=recompile)
    if recompile or any(material.type == MEMORY for material in materials):
        require_publisher(f"wiki ingest --{'recompile' if recompile else 'from-memory'}")
    run.note("This device is a contributor: the publisher's next `vk memory sync` compiles what is queued.")
    return [_queued(run, material, emphasis) for material in materials]


def fold_in(run: Run) -> None:
    """On the publisher, compile what any device has queued since the last time."""
    config, changeset = run.vault.config, run.changeset
    if is_contributor() or not config.paths.wiki:
        return
    ledger = Ledger(run.vault.root, config, "queued-sources")
    done = {record.get("path") for record in ledger.read(changeset)}
    by_emphasis: dict[str, list[Material]] = {}
    for path in lane_notes(config, changeset, OWN_AGENT, "sources"):
        if path not in done and not run.withhold([path], *wiki_targets(config)):
            material, emphasis = _material(run, path)
            by_emphasis.setdefault(emphasis, []).append(material)
            ledger.add(changeset, {"path": path})
    for emphasis, materials in by_emphasis.items():
        ingest(run, materials, emphasis=emphasis)


def _queued(run: Run, material: Material, emphasis: str) -> Ingested:
    note, changeset = split_note(material.text), run.changeset
    folder = lane_folder(run.vault.config, OWN_AGENT, "sources")
    digest = digest_of(material.original) if material.is_image else content_hash(note.body)
    stem = f"{folder}/{legal_name(material.title[:80])} {digest[:8]}"
    is_shown = material.is_image and material.original
    body = f"!{source_link(stem + material.suffix)}\n\n{note.body}" if is_shown else note.body
    refusal = material.path and run.vault.privacy.refusal(material.path, f"{folder}/")
    reason = material.problem or refusal or ("" if body.strip() else "it has no text")
    if reason or changeset.exists(f"{stem}.md"):
        what, reason = material.path or material.origin or material.title, reason or "it is queued already"
        run.skip(what, reason)
        return Ingested(what, None, "skipped", reason)
    properties = {
        "title": material.title,
        "source": material.url,
        "file": material.origin,
        "author": material.author,
        "published": material.published,
        "added": run.vault.today,
        "missing": material.gaps,
        "queued_as": material.type,
        "queued_note": material.path,
        "emphasis": emphasis,
        "format": SHARED_FORMAT,
    }
    if material.original:
        changeset.create(stem + material.suffix, material.original)
        properties["original"] = source_link(stem + material.suffix)
    top = render_properties({key: value for key, value in properties.items() if value})
    changeset.create(f"{stem}.md", top + body.strip("\n") + "\n")
    run.count("queued")
    return Ingested(f"{stem}.md", None, "queued")


def _material(run: Run, path: str) -> tuple[Material, str]:
    """A note that has reached the publisher too is cited itself, in place of its copy."""
    text = run.changeset.read(path) or ""
    require_known(path, properties := split_note(text).properties)
    given = {key: value for key, value in properties.items() if isinstance(value, str)}
    emphasis = given.get("emphasis", "")
    if (note := given.get("queued_note", "")) in run.vault.catalog.digests([note]):
        return load_tolerantly(run.vault, note), emphasis
    kind = given.get("queued_as", "") if given.get("queued_as") in run.vault.config.folders.raw else "note"
    title = given.get("title") or name_of(path)
    material = Material(title, text, path, kind, given.get("source", ""), author=given.get("author", ""))
    return material, emphasis
