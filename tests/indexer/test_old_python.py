import re
import sys

import pytest

from indexer.old_python import mend_possessive_quantifiers


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the mend uses private names of Python 3.11")
@pytest.mark.parametrize(
    ("pattern", "text", "matched"),
    [
        (r"(?:ab?c)*+", "aca", "ac"),
        (r"(?:(?!C).)++", "ABC", "AB"),
        (r"\[\[((?:[^\]]++|\](?!\]))++)\]\]", "[[a]b]] c", "[[a]b]]"),
        (r"(?:x(?:ab?c)?+)*+", "xacxa", "xacx"),
        (r"(?:ab)*+ab", "abab", None),
    ],
)
def test_a_possessive_group_gives_up_its_failed_round_and_nothing_else(pattern, text, matched, monkeypatch):
    monkeypatch.setattr(re._compiler, "_compile", re._compiler._compile)  # so that it is put back
    mend_possessive_quantifiers()
    found = re._compiler.compile(pattern).match(text)
    assert (found and found[0]) == matched
