import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.markdown import first_sentence, parse_note, plain_text, without_struck
from vault_kit.changes.prose import inline


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        (r"It costs \$5, \*not\* \[\[six\]\].", "It costs $5, *not* [[six]]."),
        (r"\<b>kept\</b> \%\% and this \%\%", "<b>kept</b> %% and this %%"),
        (r"\# 1 is `a\*b` in C:\Users, or \\ or \`x\`", r"# 1 is a\*b in C:\Users, or \ or `x`"),
        (r"[[Heron\|the store]] \| more", "the store | more"),
    ],
)
def test_an_escaped_mark_is_shown_and_is_no_markup(markdown, shown):
    assert plain_text(markdown) == shown


def test_a_footnotes_label_goes_with_its_colon():
    assert plain_text("[^1]: Mine.\n> [^my-note]: Two[^2]: a and b.") == "Mine. Two: a and b."


@given(st.text(alphabet="ab " + "".join(sorted(set(string.punctuation) - set("*_~="))), max_size=30))
def test_text_that_was_escaped_comes_back_as_it_was(text):
    text = " ".join(f"a {text} b".split())
    assert plain_text(inline(text)) == text


def test_bold_inside_italics_is_markup_and_a_dunder_name_is_not():
    assert plain_text("*__Horse Fair__* and *__Ape__* call __init__") == "Horse Fair and Ape call __init__"


@pytest.mark.parametrize(
    "sentence", ['The keeper calls it "the quiet hive."', "The frames come from Dr. Apis in York."]
)
def test_the_first_sentence_ends_where_a_reader_would_end_it(sentence):
    assert first_sentence(f"{sentence} More follows.") == sentence


def test_a_raised_or_lowered_figure_does_not_join_the_one_before_it():
    assert plain_text("10<sup>-9</sup> of CO<sub>2</sub> on the 4<sup>th</sup>") == "10⁻⁹ of CO₂ on the 4th"


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        ("It is ~~not ~90~~ 60, <del>or 70</del>.", "It is  60, ."),
        ("```\nx = ~~a+~~b\n<del>c</del>\n```", "```\nx = ~~a+~~b\n<del>c</del>\n```"),
        ("`~~a~~` and ~~ b ~~", "`~~a~~` and ~~ b ~~"),
        ("~~~\na\n~~~\n~~b\nc~~", "~~~\na\n~~~\n~~b\nc~~"),
    ],
)
def test_only_what_is_struck_out_is_left_out(markdown, said):
    assert without_struck(parse_note("a.md", markdown)).text == said


def test_bold_words_lose_both_their_marks_and_a_name_in_code_keeps_its_own():
    assert plain_text("by __Ann Lee__, in __init__") == "by Ann Lee, in __init__"
