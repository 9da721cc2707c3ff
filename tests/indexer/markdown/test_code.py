import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from indexer.markdown import code_blocks, parse_note


def codes(text):
    return [(code.language, code.text) for code in code_blocks(parse_note("a.md", text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```sh\nls\n```\n", ("sh", "ls")),
        ("~~~ dataview more\nLIST\n~~~~\n", ("dataview", "LIST")),
        ("````md\n```sh\nls\n```\n~~~\n````\n", ("md", "```sh\nls\n```\n~~~")),
        ("> [!note]\n> ```tasks\n> not done\n>   > x\n> ```\n", ("tasks", "not done\n  > x")),
        ("- a\n\n  ```c\n  if x:\n    y\n  ```\n", ("c", "if x:\n  y")),
        ("- ```c\n  x\n  ```\n", ("c", "x")),
        ("```\nnever closed", ("", "never closed")),
        ("text\n\n    ```tasks\n\n      > done\n    ```\n", ("", "```tasks\n\n  > done\n```")),
    ],
)
def test_a_block_gives_its_language_and_only_its_code(text, expected):
    assert codes(text) == [expected]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(["", "> ", "> > "]),
    st.sampled_from(["````", "~~~~"]),
    st.lists(st.sampled_from(["a", "  b", "```", "~~~", "> c", "- d", "# e", "```sh"]), min_size=1),
)
def test_fenced_code_is_what_markdown_it_finds(margin, fence, lines):
    text = "".join(f"{margin}{line}\n" for line in [f"{fence}x", *lines, fence])
    fences = [token for token in MarkdownIt().parse(text) if token.type == "fence"]
    assert codes(text) == [(token.info, token.content.removesuffix("\n")) for token in fences]
