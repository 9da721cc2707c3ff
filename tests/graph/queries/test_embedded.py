import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph.queries.embedded import Query, queries_in
from graph.queries.errors import QueryFailure
from graph.queries.limits import Budget
from graph.queries.runner import answer
from indexer.markdown.parser import parse_note


@given(
    st.sampled_from([("", ""), ("> ", "> "), ("> > ", ">> "), ("- ", "  "), ("1. a\n    ", "    ")]),
    st.sampled_from(["```", "~~~", "```` "]),
)
def test_a_block_is_found_without_its_margin_and_placed_in_the_file(margins, fence):
    first, rest = margins
    text = f"---\na: 1\n---\n{first}{fence}dataview\n{rest}LIST\n{rest}WHERE x\n{rest}{fence}\n"
    (query,) = queries_in(parse_note("a.md", text))
    assert query.text == "LIST\nWHERE x"
    line, column = query.place(query.text.index("x"))
    assert text.split("\n")[line - 1][column - 1] == "x"


@pytest.mark.parametrize(
    "text",
    [
        "````md\n```dataview\nLIST\n```\n````",
        "%%\n```dataview\nLIST\n```\n%%",
        "Text\n\n    ```dataview\n    LIST\n    ```",
        "```database\nLIST\n```",
        "`` `= this.x` `` and `==` and %% `= this.x` %% and [[A.base]]",
    ],
)
def test_what_only_looks_like_a_query(text):
    assert queries_in(parse_note("a.md", text)) == []


def test_a_slow_regex_is_refused(monkeypatch):
    monkeypatch.setattr("graph.queries.limits.REGEX_SECONDS", 0.05)
    with pytest.raises(QueryFailure, match="takes too long"):
        Budget().regex("^(a|aa)+$").search("a" * 80 + "b")


def test_a_csv_file_that_is_no_text_fails_only_its_query(source_of):
    source = source_of({"hives.csv": bytes(range(256)) * 4})
    outcome = answer(Query("dataview", 'TABLE a FROM csv("hives.csv")'), source).outcome
    assert "hives.csv cannot be read as CSV" in outcome.reason
