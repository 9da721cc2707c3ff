from hypothesis import given
from hypothesis import strategies as st

from indexer.markdown.lines import closed_fences, line_parts, visible_lines, without_comments

NOTE = """\
---
tags:
- a
---
## Facts
- shown %% aside %% here
%%
- hidden
%%
- `a %% b` and \\%\\% stay <!-- gone -->
````
```
- code %%
````
- opens %% a comment

- still hidden %%
- last
  goes on
<!-- never closed
- hidden
"""


def test_properties_and_comments_are_left_out_and_code_is_told_apart():
    assert [tuple(line) for line in visible_lines(NOTE)] == [
        (5, "## Facts", "heading"),
        (6, "- shown  here", "item"),
        (10, "- `a %% b` and \\%\\% stay ", "item"),
        *((number, text, "code") for number, text in enumerate(("````", "```", "- code %%", "````"), 11)),
        (15, "- opens ", "item"),
        (18, "- last", "item"),
        (19, "  goes on", "paragraph"),
    ]


@given(st.lists(st.sampled_from(["%%", "<!--", "-->", "`", "```", "\n", "\n", "- a", "---", "# h", " "])))
def test_every_line_keeps_its_place(pieces):
    text = "".join(pieces)
    rows, shown = text.split("\n"), without_comments(text).split("\n")
    assert all(len(kept) <= len(row) for kept, row in zip(shown, rows, strict=True))


@given(st.text("-*1.) >[]x!\t", max_size=20))
def test_the_parts_of_a_line_are_the_line(line):
    assert "".join(line_parts(line)) == line


def test_a_line_is_taken_apart():
    assert line_parts("  > 2) [x] Done") == ("  > ", "2) ", "[x] ", "Done")
    assert [line_parts(line).callout for line in ("> [!tip]- Title", "[!tip]", "> -5")] == ["tip", "", ""]


def test_only_closed_fences_are_found():
    text = "1. Run:\n   ````sh\n   ```\n   ````\n```py\nopen"
    assert [(fence.language, fence.code) for fence in closed_fences(text)] == [("sh", "```\n")]
