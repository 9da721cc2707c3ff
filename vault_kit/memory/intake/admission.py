"""Applying the intake's rulings. What the person said goes where `add` would put it, however it came."""

from typing import TYPE_CHECKING

from vault_kit.changes import Ledger, inline, one_line
from vault_kit.memory.captures.state import WorkState, state_memories
from vault_kit.memory.forgetting.outdated import retire
from vault_kit.memory.intake import episodes, threads
from vault_kit.memory.intake.rulings import Item, Judged, Ruling
from vault_kit.memory.records import addition, notes, places
from vault_kit.memory.records.model import (
    KINDS,
    PERMANENT,
    TYPES,
    Memory,
    NewMemory,
    Outcome,
    identity,
    stage_number,
)
from vault_kit.memory.records.store import Store
from vault_kit.memory.wording import vocabulary as said
from vault_kit.memory.wording.evidence import Evidence
from vault_kit.memory.wording.keywords import is_generic
from vault_kit.memory.wording.reasons import reason_in_words
from vault_kit.memory.wording.routes import Route, follows_the_person, has, is_rule, route, scoped

if TYPE_CHECKING:
    from vault_kit.review import Pack, Run

_HARVESTED = 2  # the highest stage at which a reviewer can start what the person did not say


def ledger(store: Store) -> Ledger:
    return Ledger(store.vault.root, store.config, "judged")


def check_id(memory: Memory, rivals: list[Memory]) -> str:
    """The candidate's id for comparing a stored memory with older ones. A new rival asks again."""
    return identity(" ".join(["check", memory.id, memory.project, *sorted(m.id for m in rivals)]))


def admit(run: "Run", pack: "Pack", judged: Judged) -> None:
    store = Store.of(run.vault, run.changeset)
    is_judged = run.reviewer.name != "rules"
    episode = episodes.write_episode(run, store, pack, [pair for pair in judged if pair[0].is_work])
    placed: dict[str, str] = {}  # the memory that each candidate became
    results: dict[str, str] = {}
    for item, ruling in sorted(judged, key=lambda pair: bool(pair[1].merge_with)):
        if item.origin == "memory":
            placed[item.id] = item.data["id"]
        elif ruling.is_dropped:
            reason = one_line(ruling.reason, 40)
            run.count("dropped" if item.is_work else f"discarded as {reason}")
            if item.is_work:
                run.note(f"dropped “{one_line(item.text, 80)}”: {reason_in_words(ruling.reason)}")
            results[item.id] = f"dropped: {inline(ruling.reason)}"
        elif item.is_work and ruling.is_episodic and not ruling.replaced:
            results[item.id] = "promoted: episodic"
        elif filed := threads.file_capture(run, item, ruling):
            results[item.id] = f"promoted: {filed}"
        else:
            source = places.inbox_archive(store.config) if item.origin == "inbox" else item.path
            source = source or (notes.short(store, episode) if episode else "")
            outcome = _keep(run, store, item, ruling, source, placed)
            placed[item.id], results[item.id] = outcome.id, f"promoted: {outcome.action}"
            where = outcome.path.rpartition("/")[0].rpartition("/")[2]
            where = "topics" if outcome.path in store.topics else where
            run.count(f"added to {where}" if outcome.action == "added" else outcome.action)
            if outcome.action in ("conflict", "superseded"):
                run.note(f"“{outcome.text}”: {outcome.reason}")
    # Oldest first, so that each memory hands its lifetime on to the next.
    for item, ruling in sorted(judged, key=lambda pair: pair[0].date or store.today):
        if is_judged and item.id in placed:
            _settle(run, store, item, ruling, placed)
        _record(run, store, item, ruling, placed.get(item.id, ""))
    if any(ruling.replaced for _, ruling in judged):
        _settle_state(run, store, judged)
        retire(run)
    if any(item.origin == "inbox" for item, _ in judged):
        episodes.drain(run, store, results)


def as_memory(store: Store, item: Item, ruling: Ruling, source: str) -> tuple[NewMemory, Route]:
    evidence = item.evidence
    is_own = is_own_words(evidence)
    kind = next((name for name in (evidence.kind, evidence.type) if name in KINDS), "")
    kind = "decision" if is_noted(evidence, "Decision") and not is_rule(item.text) else kind
    is_open = is_noted(evidence, "Action", "Blocker", "Task") and not is_rule(item.text)  # work to resume
    given = ruling.memory_type or (evidence.type if evidence.type in TYPES else "")
    new = NewMemory(
        ruling.summary or item.text,
        title=ruling.title or evidence.title,
        type=given or ("episodic" if is_open else ""),
        kind=kind,
        project=item.project,
        tags=tuple(item.data.get("tags", ())),
        sources=(source,) if source else (),
        agent=evidence.agent,
        lesson=ruling.lesson_type or "",
        date=item.date,
        body=notes.as_body(evidence.body),
        naming=evidence.naming if evidence.naming != "memory_note" else "",
    )
    # The evidence says what sort of thing it is: a summary may have lost its "never" or "we decided".
    corrected = filter(None, (store.find(id, item.project) for id in ruling.replaced))
    is_general = ruling.general if ruling.general is not None else follows_the_person(new, corrected) or None
    new = scoped(new._replace(text=item.text), is_general)
    way = route(new, store.topics.values())
    new = new._replace(text=ruling.summary or item.text, lifetime=ruling.lifetime)
    if way.form == "fact" and ruling.summary:
        way = route(new._replace(lifetime=""), store.topics.values())
    stage = stage_number(ruling.stage)
    if is_own and way.lesson == "user_rule" and not (new.body or ruling.memory_type or new.title):
        way = way._replace(form="rule")
    elif is_own and stage in (0, PERMANENT):
        way = way._replace(lifetime=ruling.lifetime.replace("none", "") or ("" if stage else way.lifetime))
        way = way._replace(form="note") if way.lesson or ruling.keywords else way
    else:
        is_hearsay = evidence.speaker == "assistant" and way.form == "rule"  # not its rules to make
        way = Route("note", way.why) if is_hearsay else way._replace(form="note", lifetime="")
    if not is_own:
        is_proven = way.lesson and not (way.lesson == "success_pattern" and has(said.HEDGE, item.text))
        stage = max(min(evidence.stage, PERMANENT), 2 if is_proven else 1, min(stage, _HARVESTED))
        new = new._replace(lifetime="")
    elif item.origin == "evidence":
        stage = stage or (1 if way.type == "episodic" and not way.lifetime else PERMANENT)
    strong = [word for word in ruling.strong_keywords if not is_generic(word, store.settings)]
    extra = {
        "keywords": [notes.as_text(one_line(word, 60)) for word in ruling.keywords[:20]],
        "strong_keywords": [notes.as_text(word) for word in strong[:20]],
        "quality_score": ruling.quality_score,
        "quote": notes.as_text(one_line(item.text, 300)) if ruling.summary else "",
        "version": 1 if item.is_work else 0,
        "reuse": ruling.reuse,
    }
    return new._replace(stage=stage, extra={key: value for key, value in extra.items() if value}), way


def is_own_words(evidence: Evidence) -> bool:
    """Whether the person said it, or it was noted on purpose: in the state, a journal or the inbox."""
    return evidence.speaker in ("", "user") and not evidence.curated


def is_noted(evidence: Evidence, *sections: str) -> bool:
    """Whether it was a line of one of those sections of the state."""
    return not (evidence.speaker or evidence.curated) and evidence.heading in sections


def _keep(
    run: "Run", store: Store, item: Item, ruling: Ruling, source: str, placed: dict[str, str]
) -> Outcome:
    new, way = as_memory(store, item, ruling, source)
    new = new._replace(extra={**new.extra, "reviewer": run.reviewer.label})
    named = placed.get(ruling.merge_with or "", ruling.merge_with)
    if named and (target := store.find(named, item.project)) and target.is_current:
        return addition.merge(store, target, new, reword=ruling.replace_summary, is_chosen=True)
    way, match = addition.plan(store, new, way)
    if match and match.relation != "same" and ruling.replaced:  # the reviewer has said what gives way
        match = None
    if updated := episodes.update_page(store, item, ruling, new, match):
        return updated
    if old := addition.overtaken(store, new, is_own=is_own_words(item.evidence)):
        return Outcome("skipped", old.path, old.text, "it has been superseded", old.id)
    return addition.place(store, new, way, match, is_judged=run.reviewer.name != "rules")


def _settle(run: "Run", store: Store, item: Item, ruling: Ruling, placed: dict[str, str]) -> None:
    """A reviewer has seen the older memories: those that it named give way, and the others stand."""
    for id in ruling.replaced:
        memory, old = (store.find(name, item.project) for name in (placed[item.id], placed.get(id, id)))
        if memory and old and old.is_current and old.id != memory.id:
            if addition.replace(store, memory, old):
                run.count("superseded")
                run.note(f"“{memory.text}” replaces “{old.text}”")
            else:
                run.note(f"“{memory.text}” is newer than your own {old.path}, which is left as it is")
    if memory := store.find(placed[item.id], item.project):
        if item.origin == "memory":
            run.count("compared with older memories")
            addition.reconcile(store, memory, but=ruling.replaced)
        ledger(store).add(run.changeset, {"candidate": check_id(memory, [])})


def _settle_state(run: "Run", store: Store, judged: Judged) -> None:
    """A line of the state goes when a reviewer names it, or the candidate or the memory that it became."""
    named = {id for _, ruling in judged for id in ruling.replaced}
    said = {(item.text, item.project) for item, _ in judged if item.id in named}
    said |= {(text, m.origin) for m in store.all() if m.id in named for text in (m.text, m.get("quote"))}
    noted = state_memories(run.vault, run.changeset)
    if gone := {line.id for line in noted if line.id in named or (line.text, line.project) in said}:
        run.count("reversed lines taken out of the state", WorkState(run.vault, run.changeset).remove(gone))


def _record(run: "Run", store: Store, item: Item, ruling: Ruling, memory: str) -> None:
    """`said` is a hash of the words, by which a digest's line is known once its memory is superseded."""
    if item.origin == "evidence" or (item.origin == "memory" and run.reviewer.name != "rules"):
        record = {"candidate": item.id, "keep": not ruling.is_dropped}
        record |= {"memory": memory, "said": identity(item.text)} if memory else {}
        # A reviewer's reason may quote the candidate.
        if not (item.path and run.vault.privacy.lost(item.path, f"{ledger(store).folder}/")):
            record["reason"] = one_line(ruling.reason)
        ledger(store).add(run.changeset, record)
