"""What a memory is: a note or a one-line fact, with a type, sources and a lifetime."""

import datetime
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

from indexer.files import digest_of
from indexer.language import normalised, parse_date, split_words
from indexer.markdown import NoteInfo, page_names
from indexer.paths import link_key, name_of
from vault_kit.memory.records.projects import same_project

MemoryType = Literal["episodic", "semantic", "procedural"]
TYPES: tuple[str, ...] = get_args(MemoryType)
# "" is no kind in particular.
MemoryKind = Literal[
    "", "decision", "learning", "gotcha", "external_ref", "pattern", "convention", "failed_approach"
]
# "other" is any word of a person's own, such as "accepted". Such a memory still holds.
MemoryStatus = Literal["active", "tentative", "superseded", "archived", "other"]
_KINDS_NAMED: dict[str, MemoryKind] = {kind: kind for kind in get_args(MemoryKind)}
_STATUSES_NAMED: dict[str, MemoryStatus] = {status: status for status in get_args(MemoryStatus)}
_STATUSES_NAMED["draft"] = "tentative"
# Each kind of note, with the type that it has unless another is given.
KINDS: dict[str, MemoryType] = {
    "decision": "semantic",
    "learning": "semantic",
    "gotcha": "semantic",
    "external_ref": "semantic",
    "pattern": "procedural",
    "convention": "procedural",
    "failed_approach": "episodic",
}
PERMANENT = 4  # the stage that lasts for good
Form = Literal["note", "fact", "queued"]
_STAGES = {"S1": 1, "S2": 2, "S3": 3, "S4": 4, "s1": 1, "s2": 2, "s3": 3, "s4": 4}


class Memory(NamedTuple):
    id: str
    form: Form
    path: str
    line: int
    title: str
    text: str  # one line, not escaped
    type: str
    status: MemoryStatus
    created: datetime.date
    updated: datetime.date  # when it was last stated: its lifetime runs from here, or from its last use
    properties: Mapping[str, Any]  # a note's own; a fact's line is read into the same keys

    @property
    def is_current(self) -> bool:
        return self.status not in ("superseded", "archived")

    @property
    def status_word(self) -> str:
        """The status to show, which may be a person's own word."""
        return self.get("status").lower() if self.status == "other" else self.status

    @property
    def harvested(self) -> bool:
        return self.properties.get("harvested") is True

    @property
    def stage(self) -> int:
        """The stage as stored. What has none was written on purpose."""
        return stage_number(self.properties.get("stage")) or PERMANENT

    @property
    def start_stage(self) -> int:
        return stage_number(self.properties.get("start_stage")) or self.stage

    @property
    def kind(self) -> MemoryKind:
        return kind_named(self.get("kind") or self.get("type"))

    @property
    def lesson(self) -> str:
        return self.get("lesson_type")

    @property
    def project(self) -> str:
        """The project that it holds for; "" for one of the person's general memories."""
        return self.get("project")

    @property
    def origin(self) -> str:
        """The project in which it was said, even if it holds everywhere."""
        return self.project or self.get("from_project")

    @property
    def stated(self) -> datetime.date:
        """The day on which it was last said, which may be long before a sync wrote it down."""
        return day_in(self.properties.get("stated")) or (self.created if self.harvested else self.updated)

    @property
    def lifetime(self) -> str:
        """Such as "6m" or "none"; "" leaves it to the stage."""
        return self.get("lifetime")

    @property
    def rivals(self) -> list[str]:
        """The ids of memories that it may disagree with. Nobody has judged between them yet."""
        return self.listed("conflicts_with")

    @property
    def is_episode(self) -> bool:
        """Whether it only tells what happened. What was merely guessed to be an event has no lifetime."""
        return self.type == "episodic" and self.lifetime != "none"

    @property
    def is_binding(self) -> bool:
        """Whether it is a rule, a decision or a correction."""
        return self.kind == "decision" or self.lesson in ("user_rule", "correction")

    @property
    def agent(self) -> str:
        return self.get("agent") or self.get("source_agent")

    @property
    def sources(self) -> list[str]:
        return page_names([self.properties.get("sources"), self.properties.get("source")])

    @property
    def tags(self) -> list[str]:
        return [tag.removeprefix("#") for tag in self.listed("tags")]

    @property
    def is_told_by_name(self) -> bool:
        """Whether its note's name says all that its text does, so that a link need not be followed by it."""
        name, text = (split_words(words) for words in (name_of(self.path), self.text))
        return self.form == "note" and bool(text) and name[-len(text) :] == text

    def bears_on(self, project: str) -> bool:
        """Whether it can repeat or correct what is said of a project. Two projects have two truths."""
        return not (project and self.project) or same_project(self.project, project)

    def get(self, key: str) -> str:
        value = self.properties.get(key)
        return value if isinstance(value, str) else ""

    def listed(self, key: str) -> list[str]:
        value = self.properties.get(key)
        items = value if isinstance(value, list) else value.split(",") if isinstance(value, str) else []
        return [text for item in items if item is not None and (text := str(item).strip())]


class NewMemory(NamedTuple):
    """Something to remember. Whatever is left empty is inferred from the text.

    Its `type` and `kind` are as a person gave them, until `addition.checked` refuses unknown ones.
    """

    text: str
    title: str = ""
    type: str = ""
    kind: str = ""
    topic: str = ""
    project: str = ""
    origin: str = ""  # the project in which a general memory was said
    tags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # vault paths and web addresses
    agent: str = ""
    lifetime: str = ""  # "6m", or "none"
    lesson: str = ""
    supersedes: str = ""  # the id of a memory that this replaces
    stage: int = 0  # where a harvested memory starts; 0 for one that is added on purpose
    date: datetime.date | None = None  # when it was said
    body: str = ""  # finished Markdown
    rivals: tuple[str, ...] = ()  # the ids of memories that it may disagree with
    naming: str = ""  # a name format of the layout
    extra: Mapping[str, object] = {}  # more properties


class Outcome(NamedTuple):
    action: Literal["added", "skipped", "updated", "superseded", "conflict", "proposed", "queued"]
    path: str
    text: str
    reason: str = ""
    id: str = ""


def identity(text: str) -> str:
    """The id of a statement: the same on every device, so that hits on a queued memory carry over."""
    return digest_of(normalised(text).encode("utf-8", "replace"))[:10]


def kind_named(word: str) -> MemoryKind:
    return _KINDS_NAMED.get(word, "")


def stage_number(value: object) -> int:
    return _STAGES.get(value, 0) if isinstance(value, str) else 0


def memory_of(info: NoteInfo, folder_type: str = "semantic", form: Form = "note") -> Memory:
    """Read a note as it is: every property may be missing, or be spelled as another tool spells it."""
    given = info.properties
    created = day_in(given.get("created") or given.get("date")) or day_in(info.path.rpartition("/")[2])
    updated = day_in(given.get("updated") or given.get("last_updated"))
    created = created or updated or modified_on(info)
    summary, status, memory_type = given.get("summary"), given.get("status"), given.get("memory_type")
    known = _STATUSES_NAMED.get(status.lower(), "other") if isinstance(status, str) else "active"
    return Memory(
        str(given.get("memory_id") or link_key(info.path)),
        form,
        info.path,
        1,
        info.title,
        (" ".join(summary.split()) if isinstance(summary, str) else "") or info.summary or info.title,
        memory_type.lower() if memory_type and isinstance(memory_type, str) else folder_type,
        "superseded" if given.get("superseded_by") else known,
        created,
        updated or created,
        given,
    )


def modified_on(info: NoteInfo) -> datetime.date:
    return datetime.date.fromtimestamp(max(info.modified, 0))


def day_in(value: object) -> datetime.date | None:
    if not value:
        return None
    return _parsed(value) if isinstance(value, str) else parse_date(value)


_parsed = lru_cache(maxsize=4096)(parse_date)
