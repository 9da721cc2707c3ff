"""One filter of a Tasks block, as a test of a task."""

import datetime
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from graph.queries.engines import NameKind, NameSpan
from graph.queries.errors import QueryFailure
from graph.queries.limits import Budget
from graph.queries.task_lines import DATE_FIELDS
from graph.queries.tasks.fields import PRIORITIES, STATUS_TYPES, TEXTS, TaskRow
from graph.queries.tasks.statements import BY_FUNCTION, Statement
from indexer.language import read_period
from indexer.paths import normalise

if TYPE_CHECKING:
    from graph.queries.tasks.combinations import Combination

Test = Callable[[TaskRow], object]
_BRACKETS = {"(": ")", "[": "]", "{": "}", '"': '"'}
_DATES = "|".join((*DATE_FIELDS, "happens"))


def _has_date(field: str) -> Test:
    return lambda task: task.dates(field) or field in task.line.invalid_dates


def _is_invalid(field: str) -> Test:
    return lambda task: field in task.line.invalid_dates


def _negated(test: Test) -> Test:
    return lambda task: not test(task)


# Each instruction, with its opposite.
_PAIRS: dict[tuple[str, str], Test] = {
    ("done", "not done"): lambda task: task.line.status.is_done,
    ("is recurring", "is not recurring"): lambda task: task.line.recurrence,
    ("is blocked", "is not blocked"): lambda task: task.is_blocked,
    ("is blocking", "is not blocking"): lambda task: task.is_blocking,
    ("has id", "no id"): lambda task: task.line.id,
    ("has depends on", "no depends on"): lambda task: task.line.depends_on,
    ("has tags", "no tags"): lambda task: task.line.tags,
    ("has tag", "no tag"): lambda task: task.line.tags,
    **{(f"has {field} date", f"no {field} date"): _has_date(field) for field in _DATES.split("|")},
}
_FIXED: dict[str, Test] = {
    **{words: test for (words, _), test in _PAIRS.items()},
    **{words: _negated(test) for (_, words), test in _PAIRS.items()},
    **{f"{field} date is invalid": _is_invalid(field) for field in DATE_FIELDS},
    "exclude sub-items": lambda task: not task.is_nested,
}
_TEXT = rf"(?i)({'|'.join(map(re.escape, TEXTS))}) +"
_RELATION = r"(?:on|in) or (?:before|after)|before|after|on|in"
_DATE = rf"(?i)({_DATES.replace('start', 'starts')}) +(?:({_RELATION}) +)?(.+)"


class Filters:
    """Reads filters, and collects the names that they use."""

    def __init__(self, today: datetime.date, budget: Budget) -> None:
        self._today, self._budget = today, budget
        self.names: list[NameSpan] = []

    def read(self, statement: Statement, excluded: bool = False) -> Test:
        text = statement.text
        if test := _FIXED.get(" ".join(text.lower().split())):
            return test
        if match := re.match(BY_FUNCTION, text):
            raise statement.failure(f"`{match[0].lower()}` is JavaScript, and is not run", kind="unsupported")
        if (match := re.match(r"(?:NOT\s*)*+(.)", text)) and match[1] in _BRACKETS:
            from graph.queries.tasks.combinations import parse_combination  # lark is slow to load

            return self._combined(parse_combination(statement, match[1], _BRACKETS[match[1]]), excluded)
        if match := re.fullmatch(_TEXT + r"(do(?:es)? not +)?includes? +(.+)", text):
            field, sought = match[1].lower(), normalise(match[3]).lower()
            is_wanted = not match[2]
            self._name(field, statement.part(*match.span(3)), excluded == is_wanted)
            return lambda task: (
                any(sought in normalise(one).lower() for one in TEXTS[field](task)) == is_wanted
            )
        if match := re.fullmatch(_TEXT + r"regex (matches|does not match) +(.+)", text):
            return self._regex(
                TEXTS[match[1].lower()], match[2].lower() == "matches", statement.part(*match.span(3))
            )
        if match := re.fullmatch(r"(?i)status\.type +is( not)? +(.+)", text):
            kind, is_wanted = match[2].upper(), not match[1]
            if kind not in STATUS_TYPES:
                raise statement.failure(f"a status type is one of {', '.join(STATUS_TYPES)}", match.start(2))
            return lambda task: (task.line.status.type == kind) == is_wanted
        if match := re.fullmatch(r"(?i)priority(?: +is)?(?: +(above|below|not))? +(.+)", text):
            if match[2].lower() not in PRIORITIES:
                raise statement.failure(f"a priority is one of {', '.join(PRIORITIES)}", match.start(2))
            rank = PRIORITIES.index(match[2].lower())
            above, below = PRIORITIES[:rank], PRIORITIES[rank + 1 :]
            sides = {"above": above, "below": below, "not": above + below, "": (PRIORITIES[rank],)}
            wanted = sides[(match[1] or "").lower()]
            return lambda task: task.line.priority in wanted
        if match := re.fullmatch(_DATE, text):
            return self._dated(match[1].lower(), (match[2] or "on").lower(), statement.part(*match.span(3)))
        raise statement.failure(f"'{text[:60]}' is not a Tasks instruction")

    def _combined(self, tree: "Combination", excluded: bool) -> Test:
        if isinstance(tree, Statement):
            return self.read(tree, excluded)
        word, parts = tree
        tests = [self._combined(part, excluded != (word == "negation")) for part in parts]
        if word == "negation":
            return _negated(tests[0])
        if word == "one":
            return lambda task: sum(bool(test(task)) for test in tests) % 2
        combine = all if word == "both" else any
        return lambda task: combine(test(task) for test in tests)

    def _regex(self, texts: Callable[[TaskRow], list[str]], is_wanted: bool, written: Statement) -> Test:
        if not (match := re.fullmatch(r"/(.+)/([dgimsuvy]*)", written.text)):
            raise written.failure("write a regex as /pattern/ or /pattern/i")
        try:
            pattern = self._budget.regex(match[1], match[2], written.offsets[0])
        except QueryFailure as failure:
            raise written.failure(failure.reason) from None
        return lambda task: any(map(pattern.search, texts(task))) == is_wanted

    def _dated(self, word: str, relation: str, written: Statement) -> Test:
        if not (period := read_period(written.text, self._today)):
            is_wrong = re.fullmatch(
                r"[\d -]+", written.text
            )  # in words, the plugin reads more than is read here
            reason = (
                f"'{written.text[:60]}' is not understood as a date; write YYYY-MM-DD, today or next week"
            )
            raise written.failure(reason, kind="syntax" if is_wrong else "unsupported")
        (first, last), field = period, word.replace("starts", "start")

        def holds(day: datetime.date) -> bool:
            if day < first or day > last:
                return relation.endswith("before" if day < first else "after")
            return relation not in ("before", "after")

        has_date = _has_date(field)  # a task with no start date can be started at any time
        return lambda task: any(map(holds, task.dates(field))) or (field == "start" and not has_date(task))

    def _name(self, field: str, written: Statement, excluded: bool) -> None:
        is_note = field == "filename" or (field == "path" and written.text.lower().endswith(".md"))
        kind: NameKind = "note" if is_note else "tag" if field.startswith("tag") else "folder"
        if field in ("tag", "tags", "path", "folder", "root", "filename") and (
            name := written.text.strip("#/")
        ):
            start = written.text.index(name)
            first, last = written.offsets[start], written.offsets[start + len(name) - 1]
            self.names.append(NameSpan(kind, name, first, last + 1, excluded, partial=True))
