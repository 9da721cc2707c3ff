import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.language.words import is_negated, split_words, without_contractions, words_and_marks


def test_words_of_every_script():
    assert split_words("C++, C# and snake_case") == ["C++", "C#", "and", "snake", "case"]
    assert split_words("Cafe\u0301 हिन्दी 图书v2 🙂") == ["Cafe\u0301", "हिन्दी", "图", "书", "v2"]
    assert split_words("去图书馆 now", whole_runs=True) == ["去图书馆", "now"]
    assert split_words("See src/app.py.", joined_by="./") == ["See", "src/app.py"]


@given(st.text(alphabet="aZ9 +#._'-\n—’→"), st.sampled_from(["", ".-’"]))
def test_a_letter_beyond_ascii_changes_no_other_word(text, joined_by):
    assert split_words(f"{text} é", joined_by=joined_by) == [*split_words(text, joined_by=joined_by), "é"]


@pytest.mark.parametrize(
    "text", ["It isn’t on", "dont push", "Neither tabs nor spaces", "禁止推送", "不用 npm"]
)
def test_a_denial(text):
    assert is_negated(text)


@pytest.mark.parametrize("text", ["Notes are kept", "Pass no-cache", "Never push without a review"])
def test_no_denial(text):
    assert not is_negated(text)


def test_what_a_grammar_reads():
    text = without_contractions("Ann's db-01 isn't up; it's off")
    assert words_and_marks(text) == ["Ann", "'s", "db-01", "is", "not", "up", ";", "it", "is", "off"]
