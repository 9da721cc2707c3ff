"""What the intake pack asks about, and what a reviewer answers."""

import datetime
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, field

from indexer.language import parse_date
from vault_kit.memory.records.model import MemoryType
from vault_kit.memory.records.projects import same_project
from vault_kit.memory.wording.evidence import Evidence
from vault_kit.review import Candidate, Decision, Pack

# `evidence` is a sync's; `memory` is stored already, and has not been compared with older ones.
Origin = Literal["evidence", "memory", "inbox", "summary", "dead end", "braindump"]
Lesson = Literal["success_pattern", "correction", "failure_lesson", "user_rule"]


class Item(NamedTuple):
    """A candidate of the pack, read into types."""

    id: str
    origin: Origin
    path: str
    evidence: Evidence
    data: dict[str, Any]

    @classmethod
    def of(cls, pack: Pack, candidate: Candidate) -> "Item":
        data = candidate.data
        given = {key: value for key, value in data.items() if key in Evidence._fields}
        given |= {"date": parse_date(data.get("date"))}
        given |= {"project": data.get("project") or pack.context.get("project", "")}
        origin: Origin = data.get("from") or ("braindump" if "threads" in pack.context else "evidence")
        return cls(candidate.id, origin, candidate.path, Evidence(candidate.text, **given), data)

    @property
    def text(self) -> str:
        return self.evidence.text

    @property
    def project(self) -> str:
        return self.evidence.project

    @property
    def date(self) -> datetime.date | None:
        return self.evidence.date

    @property
    def is_work(self) -> bool:
        """Whether `learn` brought it."""
        return self.origin in ("inbox", "summary", "dead end")

    def may_bear_on(self, other: "Item") -> bool:
        return not (self.project and other.project) or same_project(self.project, other.project)


class Ruling(Decision):
    keep: bool | None = None
    reason: Annotated[str, Meta(description="Why it is dropped.", max_length=300)] = ""
    summary: Annotated[str, Meta(description="One or two sentences.", max_length=2000)] = ""
    supersedes: Annotated[list[str], Meta(description="Ids of what no longer holds.")] | str = field(
        default_factory=list
    )
    merge_with: Annotated[str, Meta(description="The id of a kept candidate or of a memory.")] | None = None
    replace_summary: bool = False
    general: bool | None = None
    stage: Literal["S1", "S2", "S3", "S4"] | None = None
    lifetime: Annotated[str, Meta(pattern=r"^([1-9]\d{0,2}[dwmy]|none)?$", description="Such as 6m.")] = ""
    title: Annotated[str, Meta(max_length=300)] = ""
    memory_type: MemoryType | None = None
    lesson_type: Lesson | None = None
    keywords: list[str] = field(default_factory=list)
    strong_keywords: Annotated[list[str], Meta(description="Names and code terms in the evidence.")] = field(
        default_factory=list
    )
    quality_score: Annotated[float, Meta(ge=0, le=1)] | None = None
    dead_end: bool = False
    tentative: bool = False
    update: Annotated[str, Meta(description="The path of a memory note to update in place.")] | None = None
    why: Annotated[str, Meta(max_length=300)] = ""
    reuse: Literal["once", "often"] | None = None
    route: Literal["memory", "note", "action", "thread", "drop"] | None = None
    thread: Annotated[str, Meta(max_length=80)] = ""
    due: Annotated[str, Meta(description="YYYY-MM-DD, if the text names a day.")] | None = None
    priority: Annotated[int, Meta(ge=1, le=4, description="1 is the most urgent.")] | None = None

    @property
    def is_dropped(self) -> bool:
        return self.route == "drop" if self.route else self.keep is False and not self.merge_with

    @property
    def is_episodic(self) -> bool:
        return not self.is_dropped and (self.dead_end or self.tentative or self.memory_type == "episodic")

    @property
    def replaced(self) -> list[str]:
        return list(filter(None, [self.supersedes] if isinstance(self.supersedes, str) else self.supersedes))


Judged = list[tuple[Item, Ruling]]


def items_of(pack: Pack) -> list[Item]:
    return [Item.of(pack, candidate) for candidate in pack.candidates]
