"""What `vk memory sync` gains from agents and from other devices: its sources, and the phases around it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from indexer.files import digest_of
from indexer.language import parse_date
from indexer.markdown import SplitNote, split_note
from vault_kit.agents import handoff
from vault_kit.agents.archive.scan import Days, first_archived, scan
from vault_kit.agents.archive.transcript import read_turns
from vault_kit.agents.copies import Copier, clean_up
from vault_kit.agents.known import all_agents
from vault_kit.agents.records import string
from vault_kit.changes import Changeset, unescape
from vault_kit.devices import Announce, GitError, Synced, Syncer, fold_in, lane_notes
from vault_kit.memory import (
    Discretion,
    Document,
    Evidence,
    Source,
    Speaker,
    require_known,
    stage_number,
    statements,
)
from vault_kit.review import Phase, Run
from vault_kit.settings import Lane, MemorySettings
from vault_kit.snapshot import Snapshot

CHOSEN = 2  # the stage of what someone wrote down for the next agent
_TALKERS: dict[str, Speaker] = {"user": "user", "assistant": "assistant"}
_NOTE_TAKER: Speaker = "agent"  # so that its lines start at S1 and not as lasting facts
_LONG_TURN = 800  # characters
Reader = Callable[[Changeset, str, SplitNote], Iterable[Evidence]]


def _documents(
    lane: Lane, read: Reader, kinds: tuple[str, ...], vault: Snapshot, changeset: Changeset
) -> Iterator[Document]:
    """A copy's name has its kind after the agent's name, so none need be opened to sort them."""
    pending = set(changeset.changed_paths())

    def opened(path: str) -> Iterable[Evidence]:
        note = split_note(changeset.read(path) or "")
        require_known(path, note.properties)
        return read(changeset, path, note)

    for agent in all_agents():
        prefixes = tuple(f"{agent.name} {kind} " for kind in kinds) or ""
        paths = list(lane_notes(vault.config, changeset, agent.name, lane))
        digests = vault.catalog.digests(paths)
        for path in paths:
            version = digest_of(changeset.read_bytes(path) or b"") if path in pending else digests.get(path)
            if version and path.rpartition("/")[2].startswith(prefixes):
                yield Document(path, version, partial(opened, path))


def _origin(note: SplitNote) -> dict[str, Any]:
    given = note.properties
    date = parse_date(given.get("date") or given.get("copied"))
    return {"date": date, "agent": string(given.get("agent")), "project": string(given.get("project"))}


def _conversations(vault: Snapshot, changeset: Changeset) -> Iterator[Document]:
    read = partial(_conversation, vault.config.get(MemorySettings))
    return _documents("conversations", read, (), vault, changeset)


def _conversation(
    settings: MemorySettings, changeset: Changeset, path: str, note: SplitNote
) -> Iterator[Evidence]:
    """A subagent's work reaches its parent as tool output, which is no memory by itself."""
    if note.properties.get("parent"):
        return
    origin, discretion = _origin(note), Discretion(settings)
    for turn in read_turns(path, changeset.read(path) or ""):
        if not discretion.withholds(turn.speaker, turn.text) and (speaker := _TALKERS.get(turn.speaker)):
            is_long = speaker == "user" and len(turn.text) > _LONG_TURN
            for text in statements(turn.text):
                yield Evidence(text, heading=turn.heading, speaker=speaker, in_long_turn=is_long, **origin)


def _handoff(changeset: Changeset, path: str, note: SplitNote) -> Iterator[Evidence]:
    left = handoff.read(changeset, path)
    if left.summary:
        yield Evidence(left.summary, stage=CHOSEN, curated=True, title=left.title, **_origin(note))


def _kept_whole(changeset: Changeset, path: str, note: SplitNote) -> Iterator[Evidence]:
    """A memory or a plan is one note. The index of memories is not, but may hold facts of its own."""
    given = note.properties
    if string(given.get("origin")).endswith("/MEMORY.md"):
        own = "\n".join(line for line in note.body.split("\n") if not line.startswith("- \\["))
        yield from (Evidence(text, curated=True, **_origin(note)) for text in statements(own))
    elif summary := string(given.get("summary")) or " ".join(statements(note.body)[:2]):
        is_plan = given.get("kind") == "plan"
        yield Evidence(
            summary,
            stage=0 if is_plan else CHOSEN,
            curated=True,
            title=string(given.get("title")),
            body=note.body.strip(),
            type="episodic" if is_plan else "",
            naming="claude_plan" if is_plan else "claude_memory",
            **_origin(note),
        )


def _lines(changeset: Changeset, path: str, note: SplitNote) -> Iterator[Evidence]:
    return (Evidence(text, speaker=_NOTE_TAKER, **_origin(note)) for text in statements(note.body))


def _facts(changeset: Changeset, path: str, note: SplitNote) -> Iterator[Evidence]:
    """They go to the topic of the same name, with the day on which each was stated."""
    topic = PurePosixPath(string(note.properties.get("origin"))).stem
    for text in statements(note.body):
        fact = Evidence(text, **_origin(note))._replace(project=topic)
        stamp = re.search(r"\s*\[(\d{4}-\d\d-\d\d)(?::\w+)?\]$", text)
        yield fact._replace(text=text[: stamp.start()], date=parse_date(stamp[1])) if stamp else fact


def _distilled(changeset: Changeset, path: str, note: SplitNote) -> Iterator[Evidence]:
    stage, body = stage_number(note.properties.get("stage")), note.body.strip()
    text = unescape(body.partition("\n")[0])
    yield Evidence(text, speaker=_NOTE_TAKER, stage=stage, curated=stage > 1, body=body, **_origin(note))


# Those with a stage come first: a journal may hold the same words without one.
SOURCES = (
    Source("distilled memories", partial(_documents, "evidence", _distilled, ("distilled",))),
    Source("handoffs", partial(_documents, "handoffs", _handoff, ())),
    Source("agents' memories", partial(_documents, "evidence", _kept_whole, ("memory",))),
    Source("plans", partial(_documents, "evidence", _kept_whole, ("plan",))),
    Source("compaction state", partial(_documents, "evidence", _lines, ("state",))),
    Source("agents' topics", partial(_documents, "evidence", _facts, ("topic",))),
    Source("agents' journals", partial(_documents, "daily", _lines, ())),
    Source("conversations", _conversations),
)


def with_agents(phases_of: Callable[[Sequence[Source]], list[Phase]]) -> list[Phase]:
    """Memory's sync or dream, with agents' files copied in before it and unused copies removed after it."""
    return [Phase("agents", _copy), *phases_of(SOURCES), Phase("wiki", fold_in), Phase("agents", _clean_up)]


def _copy(run: Run) -> None:
    if not (run.vault.config.paths.sources and run.vault.config.paths.agent_knowledge):
        return
    copier = Copier(run.vault, run.changeset)
    for agent in all_agents():
        run.count(f"files copied from {agent.name}", copier.copy_notes(agent))
    run.count("rule files copied", copier.copy_rules())


def _clean_up(run: Run) -> None:
    run.count("unused copies removed", len(clean_up(run.vault, run.changeset)))


@contextmanager
def with_git(vault: Snapshot, announce: Announce) -> Iterator[Synced]:
    """The unattended run: merge and scan before the work, commit and push after it.

    It scans only the agents and the days that the person has scanned on this device before. Without a
    network the work is done and committed all the same, and the failure is raised at the end.
    """
    syncer, offline = Syncer(vault), None
    try:
        syncer.fetch()
    except GitError as error:
        offline = error
    syncer.merge_and_commit()
    for agent in all_agents():
        if first := first_archived(vault, agent):
            scan(vault, [agent], Days(first))
    yield syncer.synced
    syncer.merge_and_commit()
    syncer.warm_index()
    if offline:
        raise offline
    syncer.push(None, announce)
