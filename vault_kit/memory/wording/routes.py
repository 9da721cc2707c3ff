"""Where a statement belongs: a topic, a note or a proposal for the policy."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple

from indexer.messages import counted
from vault_kit.memory.records.model import KINDS, Memory, MemoryKind, MemoryType, NewMemory, kind_named
from vault_kit.memory.records.projects import SHARED_TOPICS
from vault_kit.memory.wording import vocabulary as said
from vault_kit.memory.wording.keywords import occurs, words

INFRA, TOOLS, PREFERENCES, GENERAL = SHARED_TOPICS
LONGEST_FACT = 240  # characters; anything longer deserves a note
_PERIODS = {"d": "day", "w": "week", "m": "month", "y": "year"}
# A signal's type, kind and lesson.
_NOTES: dict[str, tuple[MemoryType, MemoryKind, str]] = {
    "correction": ("semantic", "learning", "correction"),
    "decision": ("semantic", "decision", ""),
    "user_rule": ("procedural", "convention", "user_rule"),
    "todo": ("episodic", "", ""),
    "recovery": ("semantic", "learning", "failure_lesson"),
    "failure": ("episodic", "failed_approach", "failure_lesson"),
}


class Route(NamedTuple):
    form: Literal["fact", "note", "rule"]
    why: str
    type: str = "semantic"
    kind: MemoryKind = ""
    lesson: str = ""
    topic: str = ""
    lifetime: str = ""


def has(pattern: str, text: str) -> bool:
    return re.search(pattern, text.replace("’", "'"), re.IGNORECASE) is not None


def signal_of(text: str) -> str:
    """Whether the text is a correction, decision, rule, to-do, recovery, failure or change."""
    return next((name for name, pattern in said.SIGNALS if has(pattern, text)), "")


def is_rule(text: str) -> bool:
    signal = signal_of(text)
    return signal == "user_rule" or (signal not in ("correction", "decision") and has(said.INSTRUCTION, text))


def is_personal(text: str) -> bool:
    return has(said.PREFERENCE, text) or has(said.PERSONAL, text)


def _is_of_the_person(text: str) -> bool:
    """“My shell is zsh” is, and “my server” or “my fix in api.py” is a project's."""
    if has(r"^(?!.*\b(?:i|me|my|user)\b)(?:\S+ )+prefer", text):  # someone else's preference
        return False
    return is_personal(text) or (has(said.OF_SELF, text) and not has(rf"{said.INFRA}|\w[./_]\w", text))


def may_be_of_the_person(text: str) -> bool:
    """Whether it speaks of the person, or gives an order or a change without speaking for a team."""
    is_unowned = (is_rule(text) or has(said.REVISING, text)) and not has(r"\b(?:we|our)\b", text)
    return is_unowned or is_personal(text) or has(r"\b(?:i|me|my|user)\b|我(?!们)", text)


def follows_the_person(new: NewMemory, corrected: Iterable[Memory]) -> bool:
    """Whether it corrects only what holds of the person everywhere, and so must hold everywhere too."""
    is_personal_one = {not old.project and _is_of_the_person(old.text) for old in corrected} == {True}
    return bool(new.project) and is_personal_one and not (new.topic or occurs(new.project, new.text))


def scoped(new: NewMemory, is_general: bool | None = None) -> NewMemory:
    """What is true of the person holds in every project, unless it names the one in which it was said."""
    if new.project in SHARED_TOPICS:
        return new._replace(project="", topic=new.topic or new.project)
    if is_general is None:
        is_general = _is_of_the_person(new.text) and not (new.topic or occurs(new.project, new.text))
    return new._replace(project="", origin=new.project) if is_general and new.project else new


def route(new: NewMemory, projects: Iterable[str] = ()) -> Route:
    """What the caller chose stands. `projects` are the topics that a text may name."""
    guess = _guess(" ".join(new.text.split()), new.project, projects)
    if new.topic or (new.lifetime and not (new.type or new.kind)):
        topic = new.topic or guess.topic or new.project or GENERAL
        return _fact(topic, (new.lifetime or _lifetime(new.text, topic)).replace("none", ""))
    lesson = new.lesson or guess.lesson
    if new.kind or new.type:
        memory_type = new.type or KINDS.get(new.kind, "semantic")
        kind = kind_named(new.kind) or (guess.kind if guess.type == memory_type else "")
        stays = "none" if memory_type == "episodic" and not new.type else ""
        return Route("note", "its type was given", memory_type, kind, lesson, lifetime=stays)
    is_more = new.title or new.tags or len(new.text) > LONGEST_FACT or new.text.strip().count("\n") > 1
    if (guess.form == "fact" and is_more) or (guess.form != "note" and new.body):
        return Route("note", "it is more than one line of a topic", guess.type, guess.kind, lesson)
    return guess._replace(lesson=lesson)


def _guess(text: str, project: str, projects: Iterable[str]) -> Route:
    signal = signal_of(text)
    if is_rule(text):
        return Route("rule", "it tells agents how to behave", *_NOTES["user_rule"])
    if signal in ("correction", "decision"):
        return Route("note", f"it is a {signal}", *_NOTES[signal])
    if has(said.HOW_TO, text):
        return Route("note", "it says how to do something", "procedural", "", "success_pattern")
    if has(said.PATTERN, text):
        return Route("note", "it is a pattern", "procedural", "pattern", "success_pattern")
    if has(said.LEARNING, text):
        return Route("note", "it is a learning", "semantic", "learning", _NOTES.get(signal, ("", "", ""))[2])
    if has(said.GOTCHA, text):
        return Route("note", "it is a gotcha", "semantic", "gotcha", "failure_lesson")
    # An episode is archived after a week, so a guess that something is one must not start that clock.
    stays = "" if has(said.DAY, text) and has(said.DEED, text) and signal != "change" else "none"
    if signal in _NOTES and not has(r"\bdeadline (?:for .{1,60} )?is\b|截止(?:日期|时间)是", text):
        way = Route("note", f"it is a {signal}", *_NOTES[signal])
        return way._replace(lifetime=stays) if way.type == "episodic" else way
    is_event = any(has(pattern, text) for pattern in (said.DAY, said.DEED, said.DATED))
    if is_event and not has(r"\b(?:is|are) (?:deployed|released|shipped|merged)\b", text):
        return Route("note", "it is an event", "episodic", lifetime=stays)
    named = project or next(
        (p for p in projects if p not in SHARED_TOPICS and occurs(p.replace("-", " "), text)), ""
    )
    introduced = re.match(r"(?:The )?[Pp]roject ([A-Z][\w-]+) (?:is|has|[a-z]+s) ", text)
    named = named if project or not is_personal(text) else ""
    topic = _subject(text, named or (introduced[1] if introduced else ""))
    return _fact(topic, _lifetime(text, topic))


def _fact(topic: str, lifetime: str) -> Route:
    return Route("fact", f"it is a fact, and lasts {_in_words(lifetime)}", topic=topic, lifetime=lifetime)


def _in_words(lifetime: str) -> str:
    """A reader takes "6m" for minutes."""
    if short := re.fullmatch(r"(\d+)([dwmy])", lifetime):
        return counted(int(short[1]), _PERIODS[short[2]])
    return lifetime or "for good"


def _subject(text: str, project: str) -> str:
    if is_personal(text) and not project:
        return PREFERENCES
    if has(said.CREDENTIAL, text) and not project:
        return TOOLS
    if project:
        return project
    if has(said.INFRA, text):
        return INFRA
    names_a_tool = any(word.lower() in said.TOOLS for word in words(text))
    return TOOLS if names_a_tool or has(said.VERSION, text) else GENERAL


def _lifetime(text: str, topic: str) -> str:
    """Only what is said to be passing, or is plainly a version, a port or an address, has one."""
    if is_rule(text) or signal_of(text) == "decision":
        return ""
    if has(said.PASSING, text):
        return "1m"
    tokens = words(text)
    is_version = any(a.lower() in said.TOOLS and b[0].isdigit() for a, b in pairwise(tokens))
    if is_personal(text) or not (is_version or has(said.VOLATILE, text)):
        return ""
    return "6m" if topic in SHARED_TOPICS or is_version or has(said.VERSION, text) else "3m"
