import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import UnreadableError
from indexer.paths import glob_matcher
from indexer.text import decode, readable

TEXT = "# Café\n\na “full” frame\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
    ],
)
def test_files_as_people_save_them_read_the_same(data):
    assert readable(decode(data).text) == TEXT


def test_one_damaged_byte_does_not_turn_utf8_into_mojibake():
    assert readable(decode("蜂蜜 é ".encode() + b"\xff").text) == "蜂蜜 é \ufffd"


@given(st.binary(max_size=40) | st.builds(str.encode, st.text(), st.sampled_from(["utf-8", "utf-16"])))
def test_whatever_decodes_encodes_to_the_same_bytes(data):
    try:
        decoded = decode(data)
    except UnreadableError:
        assert b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    else:
        assert decoded.encode(decoded.text) == data


def test_binary_data_is_refused():
    with pytest.raises(UnreadableError, match="binary"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0")


@pytest.mark.parametrize(
    ("glob", "path", "covered"),
    [
        ("Archive", "archive/a.md", True),
        ("Archive/", "Archive2/a.md", False),
        ("*.md", "x/a.md", False),
        ("**/*.md", "a.md", True),
        ("**/drafts", "x/drafts/y/a.md", True),
        ("a [1].md", "a [1].md", True),
        ("x\\y", "x/y/a.md", True),
    ],
)
def test_globs(glob, path, covered):
    assert glob_matcher([glob])(path) is covered
