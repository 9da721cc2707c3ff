import pytest

from indexer.files.kinds import is_node, is_searched_note, kind_of


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a/Note.MD", (True, True, True)),
        ("Board.canvas", (True, True, True)),
        ("Note (conflicted copy 2025-01-02).md", (False, True, True)),
        ("paper.pdf", (False, False, False)),
        ("notes.md/README", (False, False, False)),
        ("md", (False, False, False)),
    ],
)
def test_what_a_path_is(path, expected):
    assert (is_searched_note(path), kind_of(path).is_editable, is_node(path)) == expected
