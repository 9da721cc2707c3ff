"""Bases against what the app recorded, and against the bases of a real vault."""

import datetime
import json
import time

import pytest

from graph.queries.bases import engine, values
from graph.queries.bases.document import Written
from graph.queries.bases.evaluator import Evaluator
from graph.queries.errors import QueryFailure


@pytest.fixture
def zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("needs to set the time zone")

    def enter(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield enter
    monkeypatch.undo()
    time.tzset()


def written(value):
    if isinstance(value, list):
        return [written(member) for member in value]
    if isinstance(value, dict):
        label = value["value"].get("display")
        return f"[[{value['value']['path']}{'|' + label['value'] if label else ''}]]"
    return value


def note_text(file):
    """A note that has the recorded properties, tags and links."""
    properties = {key: written(value) for key, value in file.get("properties", {}).items()}
    links, embeds = file.get("links", []), file.get("embeds", [])
    in_properties = json.dumps(properties).count("]]") + json.dumps(properties).count("](")
    in_properties -= json.dumps(properties).count("]]]")
    lines = ["---", json.dumps(properties), "---", *(f"#{tag}" for tag in file.get("tags", []))]
    for sign, group in (("", links[in_properties : len(links) - len(embeds)]), ("!", embeds)):
        for link in group:
            is_usual = link.get("display") in (None, link["path"].replace("#", " > "))
            lines.append(f"{sign}[[{link['path']}{'' if is_usual else '|' + link['display']}]]")
    text = "\n".join(lines).encode() + b"\n"
    return text.ljust(file.get("size", 0))


def as_recorded(value):
    if isinstance(value, list):
        return [as_recorded(member) for member in value]
    if isinstance(value, values.BasesLink):
        return value.target
    return value if isinstance(value, None | bool | float) else values.text(value)


def test_recorded_expressions_and_diagnostics_agree(shared_data, source_of, zone):
    folder = shared_data("queries")
    recorded, diagnostics = (
        json.loads(next(folder.rglob(f"bases-{name}.json")).read_bytes())
        for name in ("expressions", "diagnostics")
    )
    context = recorded["context"]
    zone(context["timezone"])
    files = {file["path"]: note_text(file) if file["ext"] == "md" else b"" for file in context["files"]}
    row = context["file"]["path"]
    source = source_of(files).asked_from(row)
    source.now = datetime.datetime.fromisoformat(context["now"]).astimezone().replace(tzinfo=None)
    formulas = {name: Written(text, text) for name, text in context["formulas"].items()}
    cases = recorded["cases"] + [
        case | {"expected": case["native"]["value"]} for case in diagnostics["cases"]
    ]
    wrong = []
    for case in cases:
        evaluator, expression = Evaluator(source, formulas), Written(case["expression"], case["expression"])
        try:
            evaluator.check(expression)
            found = as_recorded(evaluator.value(expression, row))
        except QueryFailure as failure:  # the app has null for what does not parse
            found = None if failure.kind == "syntax" else {"error": failure.reason}
        expected = case["expected"]
        same = found == expected and isinstance(found, bool) == isinstance(expected, bool)
        if not (0 <= found < 1 if case.get("assertion") == "range01" else same):
            wrong.append((case["expression"], found, expected))
    print(f"{len(cases) - len(wrong)} of {len(cases)} agree", *wrong, sep="\n")
    assert len(wrong) <= 0.01 * len(cases)


def test_every_view_in_kepano_runs(shared_data, source_of):
    source = source_of(next(shared_data("vaults/kepano").rglob("Categories")).parent)
    found = {}
    for path in [path for path in source.files() if path.endswith(".base")]:
        text = source.read(path)
        assert all(text[span.start : span.end] == span.name for span in engine.names(text))
        for view in engine.views(text):
            result = engine.run(text, source.asked_from("References/Kevin Kelly.md"), view)
            assert not any("Error" in str(row) for row in result.rows)
            found[path.rpartition("/")[2], view] = list(result.paths)
    assert len({name for name, _ in found}) >= 30
    assert found["Books.base", "Author"] == ["References/Out of Control.md"]
