"""`learn`: the end of a piece of work. The inbox and a summary become an episode and lasting pages."""

import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from indexer.edit import render_properties
from indexer.errors import VaultError
from indexer.markdown import parse_note, said_lines
from vault_kit.changes import inline, one_line, redact, slug
from vault_kit.memory.captures import journal
from vault_kit.memory.captures.inbox import read_inbox
from vault_kit.memory.captures.occasions import Occasions
from vault_kit.memory.captures.state_file import StateFile
from vault_kit.memory.packs.intake import KIND
from vault_kit.memory.records import notes, pages
from vault_kit.memory.records.model import Memory, identity
from vault_kit.memory.records.projects import project_named
from vault_kit.memory.records.store import Store
from vault_kit.memory.upkeep import reminders
from vault_kit.memory.wording.evidence import statements
from vault_kit.review import Candidate
from vault_kit.settings import require_publisher

if TYPE_CHECKING:
    from vault_kit.review import Run

LEFT_OFF = "Where you left off"
LONGEST = 100_000  # characters
_DATED = r"- (?:\(.*?\) )?\d{4}-\d\d-\d\d "


class FinishedWork(NamedTuple):
    """What the person or agent says of the work that has ended."""

    summary: str = ""
    title: str = ""
    dead_ends: Sequence[str] = ()
    next_steps: Sequence[str] = ()
    project: str = ""


def learn(run: "Run", work: FinishedWork, promote: str | None = None) -> None:
    """`promote` names a procedure to write as a skill. Empty, it means all that are proposed."""
    require_publisher("memory learn")
    if promote is None or any(work):
        _review(run, work)
    if promote is not None:
        _promote(run, promote)


def _review(run: "Run", work: FinishedWork) -> None:
    if len(work.summary) > LONGEST:
        raise VaultError(
            f"a summary holds at most {LONGEST:,} characters. Use `vk wiki ingest` for a document."
        )
    work = work._replace(  # before any text is cut or escaped, which would hide a secret
        title=redact(work.title)[0],
        next_steps=[redact(step)[0] for step in work.next_steps],
        project=project_named(work.project),
    )
    store = Store.of(run.vault, run.changeset)
    inbox = store.config.require("inbox")
    occasions = Occasions(run.vault, run.changeset)
    told = [("summary", text) for text in statements(redact(work.summary)[0])]
    told += [("dead end", one_line(redact(text)[0])) for text in work.dead_ends if text.strip()]
    candidates = [
        Candidate(
            item.id,
            "",
            item.text,
            inbox,
            item.line,
            data={
                "from": "inbox",
                "type": item.type,
                "tags": item.tags,
                "date": str(item.date or ""),
                "project": occasions.project_of(item.text, item.date),
            },
        )
        for item in read_inbox(run.changeset.read(inbox) or "")
    ]
    candidates += [
        Candidate(identity(f"{role} {text}"), "", text, data={"from": role}) for role, text in told
    ]
    # The same summary again is the same episode, although the first run has emptied the inbox.
    about = [text for _, text in told] or [candidate.id for candidate in candidates]
    episode = identity(" ".join([str(store.today), work.project, *about]))
    context = {
        "title": work.title,
        "project": one_line(work.project, 80),
        "episode": episode,
    }
    with run.phase("learn"):
        run.review(KIND, candidates, context=context)
    with run.phase("seed"):
        run.count("refreshed", _left_off(store, work, [text for role, text in told if role == "summary"]))
    with run.phase("skills"):
        for memory in reminders.skill_candidates(store):
            run.count("proposed")
            run.note(f"{memory.title}: vk memory learn --promote {shlex.quote(memory.id)}")


def _promote(run: "Run", reference: str) -> None:
    store = Store.of(run.vault, run.changeset)
    chosen = [store.find(reference)] if reference else list(reminders.skill_candidates(store))
    with run.phase("skills"):
        for memory in chosen:
            if not (memory and memory.form == "note" and memory.type == "procedural" and memory.is_current):
                raise VaultError(
                    f"'{reference}' is no current procedural note. `vk memory learn` lists candidates."
                )
            run.note(f"wrote {_write_skill(store, memory)}")
            run.count("promoted")
    run.last("pages", pages.refresh)


def _write_skill(store: Store, memory: Memory) -> str:
    # A skill's name is at most 64 lower-case ASCII letters, digits and hyphens, and is its folder's name.
    name = re.sub("[^a-z0-9]+", "-", slug(memory.title))[:64].strip("-") or f"skill-{identity(memory.title)}"
    path = f"{store.config.require('skills')}/{name}/SKILL.md"
    if store.changes.exists(path):
        raise VaultError(f"{path} already exists, and is never overwritten. Edit it, or remove it first.")
    if refusal := store.vault.privacy.refusal(memory.path, path):
        raise VaultError(f"{memory.path} is not promoted: {refusal}.")
    rows = parse_note(memory.path, store.changes.read(memory.path) or "").body().strip("\n").split("\n")
    if history := notes.section(rows, notes.HISTORY):
        del rows[history[0] - 1 : history[1]]
    body = "\n".join(row for row in rows if not re.match(r"(?:Source|Index): \[\[", row)).strip("\n")
    header = render_properties({"name": name, "description": one_line(memory.text, 1000)})
    store.changes.write_setting(path, redact(f"{header}\n{body}\n")[0])
    notes.change(store, memory, {"skill_ref": path})
    return path


def _left_off(store: Store, work: FinishedWork, summary: list[str]) -> int:
    """Other projects' lines in the section stay, and what a person wrote there goes to the journal."""
    path = store.config.paths.seed
    steps = [inline(step, 400) for step in work.next_steps if step.strip()]
    noted = store.changes.read(journal.todays_path(store.vault)) or ""
    fresh = [("Action", work.project, step) for step in steps]
    journal.write(store.vault, store.changes, [e for e in fresh if journal.line(*e) not in noted.split("\n")])
    held = StateFile(store.changes.read(store.config.paths.session_state)).lines(work.project)
    said = [f"Last: {inline(work.title or summary[0], 200)}"] if work.title or summary else []
    said += [f"Next: {step}" for step in steps]
    said += [f"{e.label}: {e.text}" for e in held if e.section in ("task", "actions", "blockers")]
    if not (path and said):
        return 0
    owner = f"({inline(work.project, 80)}) " if work.project else ""
    lines = [f"- {owner}{store.today} {line}" for line in said[:8]]
    before = store.changes.read(path)
    rows = (before or "# Seed\n").rstrip("\n").split("\n")
    if found := notes.section(rows, LEFT_OFF):
        start, end = found
        shown = said_lines(parse_note(path, "\n".join(rows)))
        unsaid = [n for n in range(start, end) if shown[n] != rows[n]]  # comments and code stay as they are
        among = range(unsaid[0], unsaid[-1] + 1) if unsaid else ()
        kept = [rows[n] for n in among if shown[n] != rows[n] or not rows[n].strip()]
        free = [rows[n] for n in range(start, end) if shown[n] == rows[n]]
        dated = [row for row in free if re.match(_DATED, row)]
        others = [row for row in dated if _owner(row) != owner]
        if not (work.title or summary or steps):  # nothing was said that could replace these
            lines[:0] = [r for r in dated if _owner(r) == owner and re.match(f"{_DATED}(?:Last|Next): ", r)]
        by_hand = [row.strip().removeprefix("- ") for row in free if row.strip() and row not in dated]
        journal.write(store.vault, store.changes, [("Context", "", row) for row in by_hand])
        rows[start:end] = [
            "",
            *lines,
            *others,
            *(["", *kept] if kept else []),
            *([""] if end < len(rows) else []),
        ]
    else:
        rows += ["", f"## {LEFT_OFF}", "", *lines]
    text = "\n".join(rows) + "\n"
    store.changes.rewrite(path, text)
    return int(text != before)


def _owner(row: str) -> str:
    match = re.match(r"- (\(.*?\) )\d{4}-", row)
    return match[1] if match else ""
