"""`brief`: what an agent should know at the start, most valuable first, within a budget."""

import re
import shlex
from collections.abc import Callable, Collection, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import VaultError
from indexer.markdown import is_address, visible_lines
from indexer.paths import link_key, name_of
from vault_kit.changes import Changeset, inline, one_line, unescape
from vault_kit.memory.captures.inbox import read_inbox
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.captures.state_file import StateLine
from vault_kit.memory.records import places
from vault_kit.memory.records.model import Memory, identity
from vault_kit.memory.records.projects import Scope, is_general, same_project
from vault_kit.memory.records.store import Store, read_quietly
from vault_kit.memory.retrieval import shortlist
from vault_kit.memory.upkeep import reminders
from vault_kit.review import estimate

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

BRIEF_TOKENS = 3000  # tokens
LINES = 100
_LONGEST_TEXT = 200  # characters
_LEFT_OFF = r"- \((.*?)\) \d{4}-\d\d-\d\d "  # a project's line in the seed
_MORE = "More: `vk memory recall QUERY`, or `vk memory brief --full`."


class Brief(NamedTuple):
    text: str
    tokens: int
    shown: int  # memories
    omitted: int  # those that were left out, or have expired since the last dream
    notices: list[str]
    reversed: Sequence[str] = ()  # lines of the state that a later statement has replaced


class _Section:
    """`share` is the part of the budget that it may take before later sections have had theirs."""

    def __init__(self, title: str, lines: Iterator[str] | list[str], share: float) -> None:
        self.title, self.share = title, share
        self.taken: list[str] = []
        self._lines = iter(lines)
        self._next = next(self._lines, None)

    def take(self, tokens: float, lines: float) -> tuple[int, int]:
        """Take lines in order while they fit, and return what they cost."""
        spent = used = 0
        while self._next is not None:
            cost, rows = estimate(self._next) + 1, 1
            if not self.taken:
                cost, rows = cost + estimate(self.title) + 3, 3
            if spent + cost > tokens or used + rows > lines:
                break
            spent, used = spent + cost, used + rows
            self.taken.append(self._next)
            self._next = next(self._lines, None)
        return spent, used

    @property
    def is_cut(self) -> bool:
        return self._next is not None


def brief(
    vault: "Snapshot",
    *,
    budget: int | None = None,
    project: str | Scope = "",
    full: bool = False,
    min_stage: int = 1,
    unindexed: Sequence[str] | None = (),
    lasting: bool = False,
    agenda: Sequence[str] = (),
    withheld: Collection[str] = (),
) -> Brief:
    """`full` lifts the limits, except for a `budget` that is given.

    `unindexed` are files that have changed since the cache saw them; None says that there is no cache.
    `lasting` leaves out what is passing or this device's own: the state, the inbox, skills and notices.
    `agenda` holds today's events, as lines of Markdown.
    `withheld` are files that are too private for where the brief is written.
    """
    if budget is not None and budget < 1:
        raise VaultError(f"the budget cannot be {budget}. Give a number of tokens, such as 2000.")
    vault.config.require("memory")
    files, paths = Changeset(vault.root, ""), vault.config.paths
    tokens = budget or (None if full else BRIEF_TOKENS)
    scope = Scope.of(project)
    listed = None if unindexed is None else _listed(vault, files, scope, min_stage, tokens, unindexed)
    store = listed.store if listed else None
    if store:
        store.private = set(withheld)
    seed, hot, index = (
        "" if path in withheld else read_quietly(files, path)
        for path in (paths.seed, paths.router, paths.wiki_index)
    )
    noted = WorkState(vault).lines() if paths.session_state and not lasting else []
    known = {*(entry.project for entry in noted), *(listed.projects if listed else ())}
    sight = shortlist.Sight(vault, scope, {*known, *(m.project for m in (store.all() if store else ()))})
    noted = [entry for entry in noted if sight.sees(entry.text, entry.project)]
    outdated = _reversed(noted, listed) if listed and noted else []
    entries = [entry for entry in noted if entry not in outdated]
    rivals = shortlist.rivals_in(store) if store else {}
    ranked = _ranked(store, scope, min_stage) if store else []
    ranked = [m for m in ranked if sight.has(m)]
    ranked = _without(entries, ranked, rivals)
    notices = [] if lasting else reminders.notices(vault, store)
    inbox = [] if lasting else read_inbox(read_quietly(files, paths.inbox))
    inbox = [line for line in inbox if sight.sees(" ".join([line.text, *line.tags]))]
    order: list[Memory] = []
    memories = _Section("Memories", _lines(store, ranked, rivals, full, order) if store else [], 0.4)
    captured = dict.fromkeys(f"- {inline(line.text, 160)}" for line in reversed(inbox))
    is_at_home = (
        Path(scope.folder).resolve().is_relative_to(vault.root) if scope.folder else not scope.project
    )
    sections = [
        _Section("Needs attention", [f"- {notice}" for notice in notices], 0.15),
        _Section("Seed", _written(seed, lambda line: scope.sees(_owner(line))), 0.2),
        _Section("In progress", _in_order(entries), 0.3),
        _Section("Today", [] if lasting else list(agenda), 0.12),
        _Section("Router", _written(hot, sight.sees), 0.15),
        memories,
        _Section("Wiki", _wiki(index, store, None if is_at_home or full else scope), 0.1),
        _Section(f"Inbox ({len(inbox)})", list(captured), 0.08),
        _Section("Skill candidates", _skills(store, scope) if store and not lasting else [], 0.05),
    ]
    unlimited = float("inf")
    _fill(sections, tokens or unlimited, unlimited if full or budget else LINES)
    dated = sorted(zip(order, memories.taken, strict=False), key=lambda p: p[0].stated, reverse=True)
    memories.taken = [
        line for _, line in dated
    ]  # chosen by worth, but read so that the latest word is on top
    parts = ["\n".join([f"## {section.title}", *section.taken]) for section in sections if section.taken]
    parts += [_MORE] if parts and any(section.is_cut for section in sections) else []
    text = "\n\n".join(parts)
    omitted = len(ranked) - len(memories.taken) + (listed.store.unread - listed.foreign if listed else 0)
    return Brief(
        text, estimate(text), len(memories.taken), omitted, notices, [line.shown for line in outdated]
    )


def _fill(sections: list[_Section], tokens: float, lines: float) -> None:
    """Each section gets its share, and then what is left goes to those that want more, in order."""
    tokens_left, lines_left = tokens - estimate(_MORE) - 2, lines - 1
    total = sum(section.share for section in sections)
    for by_share in (True, False):
        for section in sections:
            part = section.share / total if by_share and tokens > 600 else 1
            spent, used = section.take(min(tokens * part, tokens_left), min(lines * part, lines_left))
            tokens_left, lines_left = tokens_left - spent, lines_left - used


def _listed(
    vault: "Snapshot",
    files: Changeset,
    scope: Scope,
    min_stage: int,
    tokens: int | None,
    unindexed: Sequence[str],
) -> shortlist.Shortlist:
    if tokens is None:
        listed = shortlist.Shortlist(Store(vault, files), set(), set())
    else:  # no line costs under ten tokens, so a budget bounds how many notes can be shown
        listed = shortlist.shortlisted(vault, files, scope, min_stage, max(tokens // 10, LINES))
    listed.store.read_unindexed(unindexed)
    return listed


def _reversed(entries: list[StateLine], listed: shortlist.Shortlist) -> list[StateLine]:
    """The lines of the state whose memory is superseded, or that a later memory disputes."""
    store = listed.store
    older = [m for m in store.all() if m.status == "superseded"] + [old for _, old in store.conflicts()]
    gone = listed.superseded | {(m.project, id) for m in older for id in _ids(m)}
    held = {(m.project, id) for m in store.current() if m not in older for id in _ids(m)} if gone else set()

    def is_among(entry: StateLine, statements: set[tuple[str, str]]) -> bool:
        text = unescape(entry.text)
        ids = (identity(text), identity(f"{entry.label}: {text}"))
        return any(id in ids and (is_general(p) or same_project(p, entry.project)) for p, id in statements)

    return [entry for entry in entries if gone and is_among(entry, gone) and not is_among(entry, held)]


def _ids(memory: Memory) -> list[str]:
    return [memory.id, *([identity(quote)] if (quote := memory.get("quote")) else [])]


def _ranked(store: Store, scope: Scope, min_stage: int) -> list[Memory]:
    valued, router_path, closeness = [], store.config.paths.router, shortlist.closeness_to(scope)
    for memory in store.all():
        is_held = memory.is_current or store.is_revived(memory)
        if is_held and memory.path != router_path and (near := closeness(memory.project)):
            stage, _, strength, uses = store.standing(memory)
            if stage >= min_stage:
                value = shortlist.value(stage, strength, uses) * shortlist.weight(memory)
                valued.append(((value * near, memory.path, -memory.line), memory))
    return [memory for _, memory in sorted(valued, key=itemgetter(0), reverse=True)]


def _without(entries: list[StateLine], memories: list[Memory], rivals: shortlist.Rivals) -> list[Memory]:
    """What stands in the state need not be said twice, unless its date has to be seen beside another's."""
    said = {unescape(entry.text) for entry in entries}
    return [
        m
        for m in memories
        if (m.path, m.line) in rivals or said.isdisjoint([m.text, m.text.partition(": ")[2]])
    ]


def _lines(
    store: Store, memories: list[Memory], rivals: shortlist.Rivals, full: bool, order: list[Memory]
) -> Iterator[str]:
    """A disputed memory comes after the later ones, so no budget keeps it alone. `order` gains each one."""
    seen, shown = set(), {(memory.path, memory.line) for memory in memories}
    for memory in (one for first in memories for one in shortlist.with_rivals(first, rivals)):
        key = (memory.id, "" if memory.lesson else memory.project)  # a harvested rule is also a proposal
        # Expiry is checked only here: it may take a look at who last edited the note.
        if key in seen or (memory.path, memory.line) not in shown or store.is_expired(memory):
            continue
        seen.add(key)
        order.append(memory)
        yield _line(store, memory, None if full else _LONGEST_TEXT, (memory.path, memory.line) in rivals)


def _line(store: Store, memory: Memory, longest: int | None, is_disputed: bool) -> str:
    """Its own file is named where that holds more, or where nothing else says what it rests on."""
    flags = [memory.lesson or memory.kind, "" if is_general(memory.project) else memory.project]
    flags += [str(memory.stated)]
    flags += ["disputed"] if is_disputed else ["tentative"] if memory.status == "tentative" else []
    label = inline(", ".join(filter(None, flags)).replace("_", " "))
    source = next((f"from {_link(store, name)}" for name in memory.sources), "")
    is_whole = memory.form == "fact" or (memory.title in memory.text and memory.type != "episodic")
    text, own = inline(memory.text, longest), f"in {_link(store, memory.path)}"
    if source and is_whole and longest and len(memory.text) <= longest:
        own = ""
    elif memory.form == "note" and name_of(memory.path).endswith(memory.text.rstrip(".。")):
        text, own = _link(store, memory.path), ""
    about = "; ".join(filter(None, [label, f"{own} {source}".strip()]))
    return f"- {text} ({about})" if about else f"- {text}"


def _link(store: Store, name: str) -> str:
    """By its name alone where that is enough: folders cost tokens."""
    is_unique = not is_address(name) and len(store.vault.catalog.files_named(link_key(name))) == 1
    return places.source_link(name_of(name) if is_unique else name)


def _owner(line: str) -> str:
    found = re.match(_LEFT_OFF, line)
    return unescape(found[1]) if found else ""


def _written(text: str, is_seen: Callable[[str], bool]) -> list[str]:
    """A note's lines without its title, and its headings only where something stands below them."""
    shown, heading = [], list[str]()
    for line in visible_lines(text):
        if line.heading_level > 1:
            heading = [f"**{line.text.lstrip('# ')}**"]
        elif not line.heading_level and is_seen(line.text):
            shown += [*heading, line.text if len(line.text) <= 1000 else one_line(line.text, 1000)]
            heading = []
    return shown


def _in_order(entries: list[StateLine]) -> list[str]:
    order = ("task", "blockers", "actions", "decisions", "context", "")
    return [entry.shown for entry in sorted(entries, key=lambda e: (order.index(e.section), -e.row))]


def _wiki(index: str, store: Store | None, scope: Scope | None) -> list[str]:
    """The index or, with a scope, the pages that name its project. None that only sums up a topic."""
    topics = [f"[[{name_of(path)} (summary)" for path in store.topics] if store else []
    items = (line.text for line in visible_lines(index) if line.kind == "item")
    pages = (item for item in items if re.match(r"[-*+] .*(?:\[\[|\]\()", item))
    listed = [line for line in pages if not any(topic in line for topic in topics)]
    if scope is None:
        return listed
    own = [line for line in listed if scope.is_named_in(line)]
    pointer = f'- Pages in the wiki: {len(listed)}. `vk search "WORDS"` or `vk ask "QUESTION"` finds them.'
    return [pointer, *own] if len(own) < len(listed) else own


def _skills(store: Store, scope: Scope) -> list[str]:
    return [
        f"- {_link(store, memory.path)}: `vk memory learn --promote {shlex.quote(memory.id)}`"
        for memory in reminders.skill_candidates(store)
        if scope.sees(memory.project)
    ]
