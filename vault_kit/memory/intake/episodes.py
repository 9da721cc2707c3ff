"""What `learn` writes besides memories: a note of what happened, updated pages, the inbox's archive."""

from typing import TYPE_CHECKING

from vault_kit.changes import inline, one_line, text_block
from vault_kit.memory.captures.inbox import read_inbox
from vault_kit.memory.intake.rulings import Item, Judged, Ruling
from vault_kit.memory.records import notes, places
from vault_kit.memory.records.model import Memory, NewMemory, Outcome
from vault_kit.memory.records.store import Store
from vault_kit.memory.wording.comparison import Match
from vault_kit.memory.wording.routes import Route

if TYPE_CHECKING:
    from vault_kit.review import Pack, Run


def pages_about(run: "Run", text: str) -> list[str]:
    from vault_kit.search import passages

    paths = {memory.path for memory in lasting_pages(Store.of(run.vault, run.changeset))}
    found = passages(run.vault, text, limit=2, per_note=1, mode="keyword", within=paths.__contains__)
    return [passage.path for passage in found]


def write_episode(run: "Run", store: Store, pack: "Pack", judged: Judged) -> Memory | None:
    """A review that took several packs still writes one note."""
    told = [(c, v) for c, v in judged if v.is_episodic or (not v.is_dropped and c.origin != "inbox")]
    if not told:
        return None
    sections = {
        heading: [f"- {inline(v.summary or c.text)}" for c, v in told if v.dead_end == is_dead_end]
        for heading, is_dead_end in (("What Happened", False), ("Dead Ends", True))
    }
    if existing := store.find(pack.context["episode"]):
        text = store.changes.read(existing.path) or ""
        for heading, lines in sections.items():
            fresh = [line for line in lines if line not in text.split("\n")]
            if fresh and (empty := f"## {heading}\n\nNone.\n") in text:
                text = text.replace(empty, "\n".join([f"## {heading}", "", *fresh, ""]), 1)
            elif fresh:
                text = notes.with_lines(text, heading, fresh)
        store.changes.rewrite(existing.path, text)
        return existing
    first, ruling = next(((c, v) for c, v in told if not v.dead_end), told[0])
    is_weak = all(v.tentative or v.dead_end for _, v in told) and (
        len(told) == 1 or all(v.tentative for _, v in told)
    )
    is_captured = any(c.origin == "inbox" for c, _ in told)
    extra = {"memory_id": pack.context["episode"], "reviewer": run.reviewer.label}
    new = NewMemory(
        ruling.summary or first.text,
        title=pack.context["title"] or ruling.title,
        project=pack.context["project"],
        sources=(places.inbox_archive(store.config),) if is_captured else (),
        body="\n\n".join(
            f"## {heading}\n\n" + "\n".join(lines or ["None."]) for heading, lines in sections.items()
        ),
        extra=extra | ({"status": "tentative"} if is_weak else {}),
    )
    run.count("episodes")
    return notes.create_note(store, new, Route("note", "", "episodic"))


def update_page(
    store: Store, item: Item, ruling: Ruling, new: NewMemory, match: Match | None
) -> Outcome | None:
    """Change in place the page that the ruling names, or one that already covers a lesson of `learn`."""
    page, why = store.find(ruling.update) if ruling.update else None, ruling.why
    if page is None and item.is_work and match and match.relation in ("close", "changed"):
        is_late = new.date and new.date < match.memory.stated
        page = match.memory if match.memory in lasting_pages(store) and not is_late else None
        why = match.difference or "it was said again, in other words"
    return _update(store, page, new, why) if page and store.can_change(page) else None


def _update(store: Store, page: Memory, new: NewMemory, why: str) -> Outcome:
    """The page says the new thing, and its history keeps the old one."""
    text = store.changes.read(page.path) or ""
    old = f"\n{text_block(page.text)}\n"
    if old in text and not store.is_edited(page):
        store.changes.rewrite(page.path, text.replace(old, f"\n{text_block(new.text)}\n", 1))
    else:
        store.changes.rewrite(
            page.path, notes.with_lines(text, f"Update of {store.today}", [text_block(new.text)])
        )
    before = page.properties.get("version")
    version = (before if isinstance(before, int) else 1) + 1
    summary = notes.as_text(one_line(new.text, notes.LONGEST_SUMMARY))
    values = {**new.extra, "summary": summary, "version": version, "updated": store.today, "stage": "S4"}
    values |= {"start_stage": "S4"} if page.harvested else {}
    values |= {"stated": store.today} if page.harvested or page.get("stated") else {}
    if not store.is_edited(page):
        values["strong_keywords"] = notes.properties_of(store, new, Route("note", ""))["strong_keywords"]
    history = f"version {version}, since {inline(why)}. It said: {inline(page.text)}"
    notes.change(store, page, values, *notes.add_sources(store, page, new.sources), history=history)
    return Outcome("updated", page.path, summary, why, page.id)


def drain(run: "Run", store: Store, results: dict[str, str]) -> None:
    """Lines that were captured during the review stay. The others move to the archive with their outcome."""
    path = store.config.require("inbox")
    text = store.changes.read(path) or ""
    lines, archived = text.split("\n"), list[str]()
    for item in reversed(read_inbox(text)):
        if item.id in results:
            first, *rest = lines[item.line - 1 : item.end]
            archived[:0] = [
                f"- {first.strip().removeprefix('- ')} → {results[item.id]} ({store.today})",
                *rest,
            ]
            del lines[item.line - 1 : item.end]
            run.count("lines drained from the inbox")
    if archived:
        store.changes.append(
            places.inbox_archive(store.config), "\n".join(archived), header="# Inbox archive\n\n"
        )
        store.changes.rewrite(path, "\n".join(lines))


def lasting_pages(store: Store) -> list[Memory]:
    return [memory for memory in store.current() if memory.form == "note" and memory.type != "episodic"]
