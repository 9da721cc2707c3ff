"""Agreement with results that were recorded from Dataview's own engine."""

import json
import math
import time
from datetime import datetime

import pytest

from graph.queries.dataview import engine
from graph.queries.errors import QueryFailure
from graph.queries.results import json_of
from tests.graph.queries.test_dataview import source_of


@pytest.fixture
def in_utc(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


def plain(value, ordered=True):
    """What the recordings keep of a value."""
    if isinstance(value, list):
        members = [plain(member, ordered) for member in value]
        return members if ordered else sorted(members, key=repr)
    if isinstance(value, dict):
        if isinstance(value.get("task"), str):
            return {"task": value["task"], "line": value["line"]}
        if isinstance(value.get("link"), str) or "seconds" in value:
            return {key: plain(value[key]) for key in ("link", "seconds") if key in value}
        return {key: plain(value[key], ordered) for key in sorted(value)}
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return float(f"{value:.12g}")
    return value


def query_difference(case, source):
    try:
        result = engine.run(case["query"], source.asked_from(case["host"]))
    except QueryFailure as failure:
        return None if case.get("error") else failure.reason
    rows = json_of(result.rows)
    got, wanted = (
        [[plain(cell, case.get("cells_ordered")) for cell in row] for row in table]
        for table in (rows, case.get("rows", []))
    )
    if not case.get("ordered"):
        got, wanted = sorted(got, key=repr), sorted(wanted, key=repr)
    if (result.type, result.columns) != (case.get("type"), case.get("columns")):
        return result.columns, case.get("columns")
    pairs = zip(got, wanted, strict=False)
    return repr(got) != repr(wanted) and (
        len(got),
        len(wanted),
        next(((a, b) for a, b in pairs if a != b), None),
    )


def expression_difference(case, source):
    try:
        got = plain(json_of(engine.evaluate(case["expression"], source.asked_from(""))))
    except QueryFailure as failure:
        return None if case.get("error") else failure.reason
    return (case.get("error") or repr(got) != repr(plain(case["value"]))) and (got, case.get("value"))


def test_the_recordings_agree(shared_data, in_utc, capsys):
    data = shared_data("queries")
    shared_data("vaults/dataview-example")
    queries = json.loads(next(data.rglob("dataview.json")).read_text())
    expressions = json.loads(next(data.rglob("dataview-expressions.json")).read_text())
    source = source_of(next(data.rglob("dataview-example")), datetime.fromisoformat(queries["now"]))
    shares = []
    for name, cases, differs in (
        ("query", queries["cases"], query_difference),
        ("expression", expressions, expression_difference),
    ):
        wrong = [(case[name], found) for case in cases if (found := differs(case, source))]
        for text, found in wrong:
            print(f"{text}\n  -> {str(found)[:700]}\n")
        with capsys.disabled():
            print(f"\nDataview {name} recordings: {len(cases) - len(wrong)} of {len(cases)} agree")
        shares.append(1 - len(wrong) / len(cases))
    assert min(shares) >= 0.97
