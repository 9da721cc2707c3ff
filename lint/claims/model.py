"""Claims, and the conflicts and disputes between them."""

from hashlib import sha256
from typing import Literal, NamedTuple

from indexer.language import Value

Form = Literal["property", "field", "row", "sentence"]
Tense = Literal["present", "past", "event"]  # an event, such as a birth, stays true
Words = frozenset[str]


class Attribute(NamedTuple):
    """What is said to have the value, as concepts, by how much each one matters."""

    core: Words  # the nouns
    strict: Words  # those of them that both sides must mention: "for children", "Ann's daughter"
    verbs: Words  # and whatever else may be paraphrased
    details: Words  # "in the chapel", as "in chapel": they count only when both sides give one
    label: str  # for people

    @property
    def said(self) -> Words:
        return self.core | self.verbs

    def detailed(self, kind: str = "") -> Words:
        """The concepts of the details, or of those of one kind."""
        return frozenset(detail.partition(" ")[2] for detail in self.details if detail.startswith(kind))


class Claim(NamedTuple):
    """One reading of a statement: a subject, an attribute and a value."""

    path: str
    line: int
    quote: str
    form: Form
    section: int  # the line of the heading above it
    subject: str  # the path of the note that it is about
    naming: Words  # the concepts of the subject's names
    attribute: Attribute
    topic: Words  # the concepts of the headings above it
    value: Value
    negated: bool
    tense: Tense
    scope: Words  # "platform:ios", "year:2024": stated in the clause or by a heading
    setting: Words  # the same, only suggested by the note's path, tags and properties
    entry: str  # the date or the note, if it is part of a journal

    @property
    def stated(self) -> str:
        return f"not {self.value.text}" if self.negated and self.value.kind != "truth" else self.value.text


class Side(NamedTuple):
    path: str
    line: int
    quote: str
    value: str = ""
    date: str = ""  # the ISO day on which it was written, if the note says


class Conflict(NamedTuple):
    difference: str  # what is disputed
    first: Side
    second: Side  # on the page of the note that both are about


class Dispute(NamedTuple):
    """One disputed fact, with every statement of it."""

    id: str
    difference: str
    sides: tuple[Side, ...]
    sure: bool = True
    score: float = 1.0

    @property
    def newer(self) -> Side | None:
        """The latest statement, unless another value is as recent."""
        latest = max(self.sides, key=lambda side: side.date)
        rivals = [s for s in self.sides if s is not latest and (s.value != latest.value or not s.value)]
        return latest if all(side.date and side.date < latest.date for side in rivals) else None


def pair_id(first: str, second: str) -> str:
    """Names two quotes wherever they stand, so that it survives a move and changes with either's words."""
    return sha256("\n".join(sorted((first, second))).encode("utf-8", "replace")).hexdigest()[:10]
