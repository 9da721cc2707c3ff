"""The one pack of memory: what a sync, `learn` or `retro` has found, beside what is remembered already."""

import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from indexer.language import parse_date
from vault_kit.changes import one_line, redact
from vault_kit.memory.captures.state import state_memories
from vault_kit.memory.intake import admission, episodes, rules_reviewer, threads
from vault_kit.memory.intake.rulings import Item, Judged, Ruling, items_of
from vault_kit.memory.records import pages
from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.store import Store
from vault_kit.memory.wording.comparison import related
from vault_kit.memory.wording.keywords import occurs
from vault_kit.review import Candidate, Kind, Pack, tokens_of

if TYPE_CHECKING:
    from vault_kit.review import Grounding, Run

_RELATED = 5  # memories named for each candidate
_INSTRUCTIONS = """\
Decide what becomes memory. `keep` only what will still help an agent on another day: rules, decisions,
lasting facts about the person or a project, and lessons. Drop, with a `reason`, requests, questions, ideas,
progress reports, repeats and anything confidential. Keeping nothing is a good answer.
`context.memories` is what is remembered, newest first; a candidate's `data.related` names the likeliest.
A memory with `state` is a line of the work in progress.
- A candidate changes, reverses or ends a memory, in whatever words: keep it, with that id in `supersedes`.
- A newer memory has overtaken a candidate: drop the candidate.
- A later candidate overtakes an earlier one: keep both, and put the earlier in the later's `supersedes`.
- A memory or a kept candidate says the same: name it in `merge_with`.
Leave `summary` out to store the candidate's own words. If you give one, it stands by itself, in the
evidence's language, and says what holds now without the old value. Set `general` true for what holds of the
person in every project, false for one project's.
`stage` is how long an unused memory lasts: S1 about a week, S2 up to 15 days, S3 up to 30, S4 for good. The
person's own words last for good unless you give a `stage` or a `lifetime`. Other text starts at S2 at most.
By `data.from`:
- memory: it is stored already. Keep it, and say only what it `supersedes`. Answer with its `id`, as for any
  candidate; `data.id` is the same memory's id in `context.memories`, and either names it in `supersedes`.
- inbox, summary, dead end: what is `episodic`, `tentative` or a `dead_end` goes into one note of what
  happened. `update` and `why` change a related note in place. `reuse` "often" proposes a skill.
- braindump: give a `route`: `action` (its `title` is the task), `thread` for a concern of several days
  (reuse a name from `context.threads`), `note` for any other thought, `memory` or `drop`. An inbox line may
  be an `action` or a `note` too."""


class Intake(Kind[Ruling]):
    name = "memory-intake"
    decision = Ruling
    instructions = _INSTRUCTIONS

    def related(self, run: "Run", candidate: Candidate) -> list[str]:
        if candidate.data.get("from") == "braindump":
            return threads.earlier_notes(run, candidate.text)
        return episodes.pages_about(run, candidate.text) if "from" in candidate.data else []

    def briefed(self, run: "Run", pack: Pack) -> Pack:
        """A reversal may share no word with what it reverses, so the project's other memories follow."""
        if not run.vault.config.paths.memory:
            return pack
        store, items = Store.of(run.vault, run.changeset), items_of(pack)
        known = [m for m in store.current() if m.form != "queued" and not m.is_episode]
        said = {m.text for m in known} | {item.text for item in items}
        known += [m for m in state_memories(run.vault, run.changeset) if m.text not in said]
        hidden = run.vault.privacy.withheld({m.path for m in known}) if run.reviewer.is_remote else {}
        known = [m for m in known if m.path not in hidden]
        near = [related(item.text, item.project, known)[:_RELATED] for item in items]
        projects = {item.project for item in items}
        others = sorted((m for m in known if any(map(m.bears_on, projects))), key=_urgency)
        bare = replace(pack, context={**pack.context, "memories": []}, related=[])
        room = (run.reviewer.pack_tokens - tokens_of(bare)) * 3 // 4 - 5 * sum(map(len, near))
        shown: dict[tuple[str, str], dict[str, str]] = {}
        for memory in (*(ms[n] for n in range(_RELATED) for ms in near if n < len(ms)), *reversed(others)):
            if (memory.id, memory.project) not in shown:
                card = _card(memory)
                if (room := room - tokens_of(card)) < 0:
                    break
                shown[memory.id, memory.project] = card
        candidates = [
            replace(c, data={**c.data, "related": [m.id for m in ms if (m.id, m.project) in shown]})
            for c, ms in zip(pack.candidates, near, strict=True)
        ]
        memories = sorted(shown.values(), key=lambda card: card["date"], reverse=True)
        return replace(pack, candidates=candidates, context={**pack.context, "memories": memories})

    def check(self, ground: "Grounding", decision: Ruling) -> None:
        item = Item.of(ground.pack, ground.candidate)
        if decision.keep is None and not (decision.route or decision.merge_with or decision.supersedes):
            ground.reject("route" if item.origin == "braindump" else "keep", "say what becomes of it")
        elif decision.is_dropped:
            if decision.supersedes:
                ground.reject("supersedes", "only what is kept can supersede a memory")
            if not decision.reason.strip():
                ground.reject("reason", "say why it is dropped")
        elif decision.route in ("note", "action", "thread"):
            _check_route(ground, item, decision)
        else:
            _check_memory(ground, item, decision)

    def rules(self, run: "Run", pack: Pack) -> list[Ruling]:
        items = items_of(pack)
        pieces = [item for item in items if item.origin == "braindump"]
        if len(pieces) == len(items):
            return threads.routed(run, pieces)
        return rules_reviewer.by_rules(Store.of(run.vault, run.changeset), items)

    def apply(self, run: "Run", pack: Pack, judged: list[tuple[Candidate, Ruling]]) -> None:
        items: Judged = [(Item.of(pack, candidate), ruling) for candidate, ruling in judged]
        if all(item.origin == "braindump" for item, _ in items):
            items = threads.file_pieces(run, items)
        if items:
            admission.admit(run, pack, items)
            run.last("pages", pages.refresh)


def _urgency(memory: Memory) -> tuple[bool, datetime.date]:
    return bool(memory.get("state")), memory.stated


def _card(memory: Memory) -> dict[str, str]:
    day = "" if memory.stated == datetime.date.min else str(memory.stated)
    card = {"id": memory.id, "date": day, "text": redact(one_line(memory.text, 240))[0]}
    return card | {key: value for key in ("project", "state") if (value := memory.get(key))}


def _check_route(ground: "Grounding", item: Item, decision: Ruling) -> None:
    ground.prose("title", decision.title)
    if item.origin != "braindump" and (item.origin != "inbox" or decision.route == "thread"):
        ground.reject("route", "only a braindump takes this route; use `keep`")
    elif item.origin == "inbox" and not threads.has_place(ground.run.vault, item, decision.route == "action"):
        ground.reject("route", "this vault has no such place for it; use `keep`")
    if decision.route == "thread" and not decision.thread.strip():
        ground.reject("thread", "name the thread")
    if decision.due and parse_date(decision.due) is None:
        ground.reject("due", "write the day as YYYY-MM-DD")


def _check_memory(ground: "Grounding", item: Item, decision: Ruling) -> None:
    store, pack = Store.of(ground.run.vault, ground.run.changeset), ground.pack
    known = [item.project, *(str(value) for value in ground.candidate.data.values())]
    known += [
        c.text
        for c in pack.candidates
        if item.is_work or ground.decisions.get(c.id, decision).merge_with == decision.candidate_id
    ]
    if decision.merge_with:
        theirs = ground.decisions.get(decision.merge_with)
        if theirs and (theirs.is_dropped or theirs.merge_with):
            ground.reject(
                "merge_with", f"candidate {decision.merge_with} must itself be kept, and not merged"
            )
        known.append(_named(ground, store, item, "merge_with", decision.merge_with))
    known += [_named(ground, store, item, "supersedes", id) for id in decision.replaced]
    if decision.update:
        if page := next((m for m in episodes.lasting_pages(store) if m.path == decision.update), None):
            ground.target("update", page.path)
            known.append(store.changes.read(page.path) or "")
        else:
            ground.reject("update", "it must be the path of a current semantic or procedural memory note")
        if decision.is_episodic or not decision.why.strip():
            ground.reject("why", "say why the note changes; what is episodic or tentative changes none")
    for field in ("title", "summary", "why"):
        ground.prose(field, getattr(decision, field), also="\n".join(known))
    for word in decision.strong_keywords:
        if not occurs(word, "\n".join([item.text, *known])):
            ground.reject("strong_keywords", f"'{one_line(word, 60)}' is not in the evidence")


def _named(ground: "Grounding", store: Store, item: Item, field: str, id: str) -> str:
    """The text of the candidate or the memory that a decision names."""
    other = next((Item.of(ground.pack, c) for c in ground.pack.candidates if c.id == id), None)
    noted = state_memories(store.vault, store.changes) if field == "supersedes" else []
    memory = store.find(id, item.project) or next((line for line in noted if line.id == id), None)
    if other:
        text, day, is_near = other.text, other.date, other.may_bear_on(item)
    elif memory and (memory.is_current or field == "supersedes"):
        text, day, is_near = memory.text, memory.stated, memory.bears_on(item.project)
        if field == "merge_with":
            ground.target(field, memory.path)
    else:
        ground.reject(field, f"'{one_line(id, 80)}' is no candidate and no current memory")
        return ""
    # What holds of the person may be said in one project and corrected in another.
    is_near = is_near or any(said.general for key in (id, item.id) if (said := ground.decisions.get(key)))
    if id == item.id:
        ground.reject(field, "it names the candidate itself")
    elif not is_near:
        ground.reject(field, f"{id} belongs to another project")
    elif field == "supersedes" and day and item.date and day > item.date:
        ground.reject(field, f"{id} is of {day}, and so newer than this statement")
    return text


KIND = Intake()
