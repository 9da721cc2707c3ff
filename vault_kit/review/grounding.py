"""Checks a reviewer's answer against its pack. Nothing that fails here is written."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from indexer.errors import VaultError
from indexer.files import digest_of, readable
from indexer.paths import normalise
from vault_kit.changes import Claims, one_line
from vault_kit.review.fairness import unfair
from vault_kit.review.packs import Candidate, D, Decision, Kind, Pack
from vault_kit.review.quotes import Quotable
from vault_kit.review.specifics import unsupported

if TYPE_CHECKING:
    from vault_kit.review.run import Run

MAX_ANSWER_CHARACTERS = 2_000_000
_MOST_NAMED = 20
_OPENING = re.compile(r"\s*+(?=\{|\[\s*\{)")
_FENCED = re.compile(r"(?mi)^ {0,3}```+(?:json)?\s++(?=[{\[])")


class Objection(NamedTuple):
    candidate_id: str
    field: str
    reason: str

    def __str__(self) -> str:
        where = [f"decision {self.candidate_id}" if self.candidate_id else "the answer", self.field]
        return f"{', '.join(filter(None, where))}: {self.reason}"


class Rejected(VaultError):
    def __init__(self, faults: Sequence[Objection], advice: str = "") -> None:
        self.faults = list(faults)
        self.names_fields = all(f.candidate_id and f.field not in ("", "candidate_id") for f in faults)
        lines = [f"  {fault}" for fault in faults[:_MOST_NAMED]]
        lines += [f"  and {len(faults) - _MOST_NAMED} more"] if len(faults) > _MOST_NAMED else []
        lines += [advice] if advice else []
        super().__init__("\n".join(["the answer was rejected, and nothing was written. Correct:", *lines]))


class Grounding:
    """The checks that a kind of pack runs on one decision."""

    def __init__(self, run: Run, pack: Pack, candidate: Candidate, decisions: Mapping[str, Any]) -> None:
        self.run = run
        self.pack = pack
        self.candidate = candidate
        self.decisions = decisions
        self.evidence = Quotable(candidate.text)
        self.faults: list[Objection] = []

    def reject(self, field: str, reason: str) -> None:
        self.faults.append(Objection(self.candidate.id, field, reason))

    def quote(self, field: str, quote: str) -> None:
        if quote not in self.evidence:
            self.reject(field, f'"{one_line(quote, 80)}" is not in the evidence; copy it word for word')

    def prose(self, field: str, text: str, also: str = "") -> None:
        """The reviewer's own words may hold no specifics but those of the evidence, and of `also`."""
        if next(unsupported(text, self.evidence), None):
            known = Quotable("\n\n".join([self.candidate.title, self.candidate.text, also]))
            for what in dict.fromkeys(unsupported(text, known)):
                self.reject(field, f"{what} is not in the evidence")

    def claim(
        self, field: str, text: str, quotes: Sequence[str], also: str = "", held: str = "", under: str = ""
    ) -> None:
        """A claim must be fair to its quotes. `held` is evidence for it that was checked earlier."""
        known = f"{self.candidate.title}\n{also}"
        for reason in unfair(text, quotes, self.evidence, also=known, held=held, under=under):
            self.reject(field, f'in "{one_line(text, 60)}", {reason}' if text else reason)

    def target(self, field: str, path: str) -> None:
        """A note that the decision would change or create."""
        vault = self.run.vault
        if re.search(r"^[/~]|^\w:|\\|(?:^|/)\.|\0", path):
            self.reject(field, f"{path} is not a path in the vault")
            return
        try:
            data = self.run.changeset.read_bytes(path)
        except VaultError as error:
            self.reject(field, str(error))
            return
        if vault.config.zone(path) != "machine" and not Claims(vault.root, vault.config).holds(data):
            self.reject(field, f"{path} is outside the machine zone")
        elif any(n.path == path and n.digest != digest_of(data or b"") for n in self.pack.related):
            again = f"`vk review prepare {self.pack.id}` shows it as it is now"
            self.reject(field, f"{path} changed since the pack was made; {again}")


class Correction(Decision, kw_only=True, forbid_unknown_fields=True):
    """Mends one field of an answer that was rejected."""

    field: str
    old: str = ""  # the words to replace; empty for the whole field
    new: str = ""  # empty, without `old`, removes the field or the list's item


HOW_TO_CORRECT = (
    'Send only what changes, as {"corrections": [{"candidate_id": "…", "field": "as named above", "old": '
    '"your faulty words", "new": "…"}]}. Without `old`, `new` is the whole field; without both, it goes.'
)


def items_of(answer: str | Mapping[str, Any], rejected: Sequence[Any] = ()) -> list[Any]:
    """The decisions in a reply, as JSON: its own, or the `rejected` ones with its corrections.

    The reply may have a code fence or the reviewer's thinking around it.
    """
    data = _json_in(answer) if isinstance(answer, str) else answer
    items = data.get("corrections") or data.get("decisions") if isinstance(data, Mapping) else data
    if not isinstance(items, list):
        raise Rejected([Objection("", "decisions", 'expected an object like {"decisions": [...]}')])
    if rejected and items and all(isinstance(item, Mapping) and "field" in item for item in items):
        return _corrected(deepcopy(list(rejected)), parse(Correction, {"decisions": items}))
    return items


def _corrected(items: list[Any], corrections: Sequence[Correction]) -> list[Any]:
    faults = []
    for fix in corrections:
        steps = [int(step) if step.isdecimal() else step for step in re.findall(r"\w{1,40}", fix.field)]
        try:
            holder = {item["candidate_id"]: item for item in items}[fix.candidate_id]
            for step in steps[:-1]:
                holder = holder[step]
            if not fix.old:
                holder[steps[-1]] = fix.new or None  # so that the other items keep their numbers
            elif (times := holder[steps[-1]].count(fix.old)) == 1:
                holder[steps[-1]] = holder[steps[-1]].replace(fix.old, fix.new)
            else:
                reason = f'"{one_line(fix.old, 60)}" must stand there once, not {times} times'
                faults.append(Objection(fix.candidate_id, fix.field, reason))
        except (LookupError, TypeError, AttributeError):
            faults.append(Objection(fix.candidate_id, fix.field, "the rejected answer has no such text"))
    if faults:
        raise Rejected(faults)
    return items


def parse(decision: type[D], answer: str | Mapping[str, Any]) -> list[D]:
    decisions, faults = [], []
    for number, item in enumerate(items_of(answer), 1):
        try:
            decisions.append(msgspec.convert(_tidied(item), decision))
        except msgspec.ValidationError as error:
            reason, _, field = str(error).partition(" - at `$.")
            reason += "; answer_schema lists the choices" if "enum" in reason else ""
            named = item.get("candidate_id") if isinstance(item, dict) else None
            faults.append(Objection(one_line(str(named or f"#{number}"), 80), field.rstrip("`"), reason))
    if faults:
        raise Rejected(faults)
    return decisions


def check(run: Run, kind: Kind[D], pack: Pack, decisions: Sequence[D]) -> list[tuple[Candidate, D]]:
    """Each candidate with its decision, or Rejected with every fault."""
    faults = _uneven(pack, decisions)
    by_id = {decision.candidate_id: decision for decision in decisions}
    judged = [(candidate, by_id[candidate.id]) for candidate in pack.candidates if candidate.id in by_id]
    for candidate, decision in judged:
        ground = Grounding(run, pack, candidate, by_id)
        kind.check(ground, decision)
        faults += ground.faults
    if faults:
        raise Rejected(faults)
    return judged


def _uneven(pack: Pack, decisions: Sequence[Decision]) -> list[Objection]:
    given = Counter(decision.candidate_id for decision in decisions)
    asked = dict.fromkeys(candidate.id for candidate in pack.candidates)
    reasons = {id: "missing; every candidate needs a decision" for id in asked if id not in given}
    reasons |= {id: f"given {times} times" for id, times in given.items() if times > 1}
    reasons |= {id: "the pack has no such candidate" for id in given if id not in asked}
    return [Objection(one_line(id, 80), "candidate_id", reason) for id, reason in reasons.items()]


def _json_in(reply: str) -> object:
    if len(reply) > MAX_ANSWER_CHARACTERS:
        raise Rejected([Objection("", "", f"longer than {MAX_ANSWER_CHARACTERS:,} characters")])
    if not reply.lstrip().startswith("{") and "</think>" in reply:
        reply = reply.partition("</think>")[2]
    if not reply.strip():
        raise Rejected([Objection("", "", "it is empty")])
    # The words before a fence may hold braces of their own.
    start = _OPENING.match(reply) or _FENCED.search(reply)
    try:
        return json.JSONDecoder(strict=False).raw_decode(
            reply, start.end() if start else max(reply.find("{"), 0)
        )[0]
    except (ValueError, RecursionError) as error:
        raise Rejected([Objection("", "", f"not valid JSON, or cut off ({error})")]) from None


def _tidied(value: Any, depth: int = 0) -> Any:
    """Models write null for a field that they leave out, and JSON can spell half a character."""
    if depth < 10 and isinstance(value, dict):
        return {readable(str(k)): _tidied(item, depth + 1) for k, item in value.items() if item is not None}
    if depth < 10 and isinstance(value, list):
        return [_tidied(item, depth + 1) for item in value if item is not None]
    return normalise(readable(value)) if isinstance(value, str) else value
