"""`add`: route one memory, after comparing it with what is remembered."""

import datetime
import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from indexer.edit import AddToList, RemoveProperty
from indexer.errors import VaultError
from indexer.language import end_of_period, normalised
from indexer.markdown import is_address
from vault_kit.changes import Changeset, blockquote, inline, one_line, redact, text_block
from vault_kit.memory.records import notes, places, topics
from vault_kit.memory.records.model import KINDS, PERMANENT, TYPES, Memory, NewMemory, Outcome
from vault_kit.memory.records.pages import write_pages
from vault_kit.memory.records.projects import project_named, same_project
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.memory.wording.comparison import Match, nearest, rivals_of
from vault_kit.memory.wording.routes import (
    LONGEST_FACT,
    PREFERENCES,
    Route,
    follows_the_person,
    may_be_of_the_person,
    route,
    scoped,
)
from vault_kit.memory.wording.secrets import without_bare_secrets
from vault_kit.settings import is_contributor

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

LONGEST = 20_000  # characters


def add(vault: "Snapshot", changes: Changeset, new: NewMemory) -> Outcome:
    store = Store.of(vault, changes)
    new = scoped(checked(store, new))
    way, match = plan(store, new)
    if is_contributor():
        if match and match.relation in ("same", "counter") and not match.memory.harvested:
            return _skipped(match)
        return notes.queue_note(store, new, way)
    return place(store, new, way, match)


def remember(vault: "Snapshot", changes: Changeset, new: NewMemory) -> Outcome:
    """`add`, as a person asks for it: sources are named in any way, and the generated pages follow."""
    sources = tuple(source if is_address(source) else vault.find(source) for source in new.sources)
    outcome = add(vault, changes, new._replace(sources=sources, project=project_named(new.project)))
    if outcome.action not in ("skipped", "queued"):
        write_pages(Store.of(vault, changes))
    return outcome


def checked(store: Store, new: NewMemory) -> NewMemory:
    """The memory without secrets, or an error that says what is wrong with it."""
    if len(new.text) > LONGEST:
        raise VaultError(f"a memory holds at most {LONGEST:,} characters. Use `vk capture --file` for more.")
    text, secrets = redact(new.text.strip())
    store.changes.redactions += secrets
    if text and not (new.body or without_bare_secrets(text)):
        raise VaultError(
            "there is nothing to remember but a secret, and those are never stored. Say where it is kept, "
            'as in: vk memory add "The deploy key is in the team\'s password manager"'
        )
    if not any(map(str.isalnum, text)):
        raise VaultError(
            'there is nothing to remember. Give some text, as in: vk memory add "CI runs on port 8080"'
        )
    if new.type in KINDS and not new.kind:  # as `vk capture --type` takes it
        new = new._replace(type="", kind=new.type)
    for name, value, choices in (("type", new.type, TYPES), ("kind", new.kind, KINDS)):
        if value and value not in choices:
            raise VaultError(f"a memory's {name} cannot be '{value}'. Use one of: {', '.join(choices)}.")
    if new.lifetime not in ("", "none") and not (
        new.lifetime.isalnum() and end_of_period(store.today, new.lifetime)
    ):
        raise VaultError(f"'{new.lifetime}' is not a lifetime. Use one such as 2w, 6m or 1y, or none.")
    title, topic, tags = (redact(words)[0] for words in (new.title, new.topic, "\n".join(new.tags)))
    new = new._replace(text=text, title=title, topic=topic, tags=tuple(tags.splitlines()))
    return new._replace(project=one_line(new.project, 80))


def plan(store: Store, new: NewMemory, way: Route | None = None) -> tuple[Route, Match | None]:
    """Where the memory would go, and the memory that it bears on."""
    way = way or route(new, store.topics.values())
    # A private memory is compared only with a fact that goes into the same file.
    beside = [
        fact
        for path in sorted(store.private & store.topics.keys())
        if way.form == "fact" and same_project(store.topics[path], way.topic)
        for fact in store.files[path]
        if fact.is_current
    ]
    if new.supersedes:
        private = (m for path in store.private for m in store.files[path] if m.id == new.supersedes)
        if (old := store.find(new.supersedes, new.project) or next(private, None)) is None:
            raise VaultError(
                f"there is no memory '{new.supersedes}'. `vk memory recall` shows each one's id."
            )
        held = next((m for m in store.current() if normalised(m.text) == normalised(new.text)), None)
        if held and (held == old or old.status == "superseded"):
            return way, Match("same", held)
        if old.status == "superseded":
            raise VaultError(
                f"'{new.supersedes}' is already superseded. `vk memory recall` shows what holds now."
            )
        return way, Match("changed", old, "as you asked")
    known = (
        memory
        for memory in (*store.current(), *beside)
        if memory.type != "episodic" or way.type == "episodic"  # an episode does not stand in for a lesson
        if memory.bears_on(new.project or new.origin) and (memory.form != "queued" or is_contributor())
    )
    return way, nearest(one_line(new.text, notes.LONGEST_SUMMARY), known, is_event=way.type == "episodic")


def place(
    store: Store, new: NewMemory, way: Route, match: Match | None, *, is_judged: bool = False
) -> Outcome:
    """`is_judged` says that a real reviewer has seen the related memories."""
    if match and match.relation in ("same", "counter", "close"):
        return _repeat(store, new, match)
    if match and new.date and new.date < match.memory.stated and not new.supersedes:
        old = match.memory
        return Outcome("skipped", old.path, old.text, "a newer memory says otherwise", old.id)
    rivals = []
    if not is_judged and not new.supersedes and (way.type != "episodic" or way.lifetime):
        others = (m for m in store.current() if not match or m.id != match.memory.id)
        rivals = rivals_of(new.text, new.project or new.origin, others) if not new.body else []
        new = new._replace(rivals=tuple(dict.fromkeys(memory.id for memory in rivals)))
    # A shared word alone must not show a project's fact to the others: "Photos live in S3", "I live in Rome".
    is_plain = match or may_be_of_the_person(new.text)
    if not is_judged and is_plain and follows_the_person(new, [*rivals, *([match.memory] if match else [])]):
        new, way = scoped(new, True), way._replace(topic=PREFERENCES)
    if match is None:
        policy = read_quietly(store.changes, store.config.paths.policy) if way.form == "rule" else ""
        if normalised(new.text) in normalised(policy):
            return Outcome("skipped", store.config.paths.policy, new.text, "the policy already says so")
        memory = _create(store, new, way)
        action: Literal["proposed", "added"] = "proposed" if way.form == "rule" else "added"
        return Outcome(action, memory.path, memory.text, way.why, memory.id)
    old = match.memory
    is_theirs = bool(new.stage) and old.form == "note" and store.is_edited(old)
    if match.relation == "conflict" or is_theirs or not store.can_change(old):
        return _conflict(store, new, way, match)
    return _supersede(store, new, way, match)


def overtaken(store: Store, new: NewMemory, *, is_own: bool) -> Memory | None:
    """The superseded memory that this would bring back. Only the person can, by saying it anew."""
    words = normalised(new.text)
    alike = [m for m in store.all() if m.bears_on(new.project) and normalised(m.text) == words]
    if any(memory.is_current for memory in alike):
        return None
    gone = (memory for memory in alike if memory.status == "superseded")
    return next((m for m in gone if not is_own or (new.date and new.date <= m.created)), None)


def replace(store: Store, memory: Memory, old: Memory, *, keeps_lifetime: bool = False) -> bool:
    """Have one stored memory supersede another. False if that is the person's own: then it is a rival."""
    if not store.can_change(old):
        _set_rivals(store, memory, [*memory.rivals, old.id])
        return False
    last = store.last_day(old)
    # An earlier release kept a harvested rule twice, as a note and as a proposal.
    twins = [m for m in store.current() if (m.id, m.project) == (old.id, old.project) and store.can_change(m)]
    for twin in twins if old.id != memory.id and old in twins else [old]:
        if twin.form == "fact":
            topics.supersede(store, twin)
        else:
            notes.supersede(store, twin, notes.short(store, memory), memory.text)
    if not store.can_change(memory):
        return True
    if memory.form == "note" and old.form == "note":
        notes.change(
            store,
            memory,
            {},
            AddToList("supersedes", places.reference(store.config, notes.short(store, old))),
        )
    if not keeps_lifetime:
        _outlast(store, _fresh(store, memory), old, last)
    rivals = (id for id in (*memory.rivals, *old.rivals) if id not in (old.id, memory.id))
    _set_rivals(store, _fresh(store, memory), list(dict.fromkeys(rivals)))
    return True


def reconcile(store: Store, memory: Memory, but: Sequence[str] = ()) -> None:
    """Record that the memory and its older rivals both hold, except for those named."""
    for pair in store.conflicts():
        if pair[0].id == memory.id and pair[1].id not in but:
            for ours, theirs in (pair, pair[::-1]):
                ours = _fresh(store, ours)
                _set_rivals(store, ours, [id for id in ours.rivals if id != theirs.id])


def _fresh(store: Store, memory: Memory) -> Memory:
    return next((m for m in store.files[memory.path] if m.line == memory.line), memory)


def _set_rivals(store: Store, memory: Memory, rivals: list[str]) -> None:
    if rivals == memory.rivals or not store.can_change(memory):
        return
    if memory.form == "fact":
        topics.set_rivals(store, memory, rivals)
    elif rivals:
        notes.change(store, memory, {"conflicts_with": notes.rivals_value(rivals)})
    else:
        text = store.changes.read(memory.path) or ""
        store.changes.rewrite(
            memory.path, re.sub(r"\n> \[!warning\] Conflicts with .*\n(?:>.*\n)*", "", text)
        )
        settled = {"status": "active"} if memory.status == "tentative" else {}
        notes.change(store, memory, settled, RemoveProperty("conflicts_with"))


def _outlast(store: Store, memory: Memory, old: Memory, last: datetime.date | None) -> None:
    """A correction lasts at least as long as what it corrects, whose last day is `last`."""
    ours = store.last_day(memory)
    if memory.is_episode and not old.is_episode:
        notes.change(store, memory, {"lifetime": "none"})
    elif ours and (last is None or last > ours):
        same = end_of_period(memory.updated, old.lifetime)
        lifetime = (
            ""
            if last is None
            else old.lifetime
            if same and same >= last
            else f"{(last - memory.updated).days}d"
        )
        if memory.form == "fact":
            longer = memory._replace(properties={**memory.properties, "lifetime": lifetime})
            topics.restate(store, longer, NewMemory(memory.text, date=memory.updated), reword=False)
        else:
            notes.change(store, memory, {"lifetime": lifetime or "none"})


def _repeat(store: Store, new: NewMemory, match: Match) -> Outcome:
    old = match.memory
    is_lapsing = old.harvested and old.start_stage < (new.stage or PERMANENT)
    is_disputed = any(old in pair for pair in store.conflicts())  # said again, it becomes the newer one
    is_whole = len(new.text) <= notes.LONGEST_SUMMARY and not new.body
    if match.relation == "counter" or (
        match.relation == "same" and is_whole and not (is_lapsing or is_disputed or store.is_expired(old))
    ):
        return _skipped(match)
    says_more = not set(normalised(new.text).split()) <= set(normalised(old.text).split())
    is_late = bool(new.date and new.date < old.stated)
    return merge(store, old, new, reword=match.relation == "close" and says_more and not is_late)


def merge(store: Store, old: Memory, new: NewMemory, *, reword: bool, is_chosen: bool = False) -> Outcome:
    """Add the sources and renew the date. Both wordings stay on record. `is_chosen`: by a reviewer."""
    if not store.can_change(old):
        return Outcome("skipped", old.path, old.text, "one of your own notes already says so", old.id)
    if old.form == "fact":
        is_new_wording = normalised(new.text) != normalised(old.text)
        fact = topics.restate(
            store, old, new, reword=is_new_wording and (reword or not (new.stage or new.date or is_chosen))
        )
        return Outcome("updated", fact.path, fact.text, f"it was close to: {old.text}", fact.id)
    values: dict[str, object] = {"updated": store.today}
    if (
        (stated := max(new.date or store.today, old.stated)) != store.today
        or old.harvested
        or old.get("stated")
    ):
        values["stated"] = stated
    if old.harvested and (new.stage or PERMANENT) > old.start_stage:
        values |= dict.fromkeys(("stage", "start_stage"), f"S{max(new.stage or PERMANENT, old.stage)}")
    history = ""
    if reword and not store.is_edited(old):
        values["summary"] = notes.as_text(one_line(new.text, notes.LONGEST_SUMMARY))
        history = f"now “{inline(new.text)}”; was “{inline(old.text)}”"
    elif inline(new.text) not in one_line(store.changes.read(old.path) or ""):
        history = f"also said: {inline(new.text)}" if normalised(new.text) != normalised(old.text) else ""
    if new.body and new.body not in (text := store.changes.read(old.path) or ""):
        store.changes.rewrite(old.path, notes.with_lines(text, f"Update of {store.today}", [new.body]))
    notes.change(store, old, values, *notes.add_sources(store, old, new.sources), history=history)
    return Outcome("updated", old.path, store.files[old.path][0].text, f"it was close to: {old.text}", old.id)


def _create(store: Store, new: NewMemory, way: Route) -> Memory:
    if way.form == "fact":
        return topics.add_fact(store, new, way.topic, way.lifetime)
    return topics.propose_rule(store, new) if way.form == "rule" else notes.create_note(store, new, way)


def _supersede(store: Store, new: NewMemory, way: Route, match: Match) -> Outcome:
    old, text = match.memory, one_line(new.text)
    waiting = next(
        (m for m in store.current() if m.text == text and m != old and m.bears_on(new.project)), None
    )
    new = new._replace(project=new.project or old.project)
    if old.get("topic") and old.form == "fact" and not (new.topic or new.type or new.kind):
        if len(new.text) <= LONGEST_FACT and way.form != "rule":
            way = Route("fact", way.why, topic=old.get("topic"), lifetime=way.lifetime.replace("none", ""))
    elif old.form == "note" and way.form == "fact" and not new.topic:
        way = Route("note", way.why, old.type, old.kind, old.lesson)
    memory = waiting or _create(store, new, way)
    replace(store, memory, old, keeps_lifetime=bool(new.lifetime and not new.stage))
    reason = f"it replaces “{old.text}” ({match.difference})"
    return Outcome("superseded", memory.path, memory.text, reason, memory.id)


def _conflict(store: Store, new: NewMemory, way: Route, match: Match) -> Outcome:
    """Both stay, and the newer is tentative until someone settles it."""
    old = match.memory
    if old.path in store.private:  # a note about the conflict would quote it
        added = _create(store, new, way)
        reason = f"it conflicts with “{old.text}” in {old.path} ({match.difference}). Both are kept"
        return Outcome("conflict", added.path, added.text, reason, added.id)
    other = notes.short(store, old)
    warning = f"> [!warning] Conflicts with {places.source_link(other)}\n{blockquote(old.text)}"
    flagged = new._replace(
        body=f"{new.body or text_block(new.text)}\n\n{warning}",
        rivals=(old.id, *new.rivals),
        extra={**new.extra, "status": "tentative"},
    )
    memory = notes.create_note(store, flagged, way)
    reason = (
        f"it conflicts with “{old.text}” in {old.path} ({match.difference}). Both are kept; "
        f"if this one holds, add it again with --supersedes {shlex.quote(old.id)}"
    )
    return Outcome("conflict", memory.path, memory.text, reason, memory.id)


def _skipped(match: Match) -> Outcome:
    reason = (
        "it is already remembered"
        if match.relation == "same"
        else f"only a counter moved ({match.difference})"
    )
    return Outcome("skipped", match.memory.path, match.memory.text, reason, match.memory.id)
