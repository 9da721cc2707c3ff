import pytest

from indexer.edit.edits import apply_edits
from indexer.edit.links import LinkEditor
from indexer.files.text import readable


def moved(path, text, new):
    return apply_edits(
        text, LinkEditor(path, readable(text)).retarget(lambda link: new if "b" in link.path else None)
    )


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("[[ b #H\\|t]] `[[b]]`", "c d", "[[ c d #H\\|t]] `[[b]]`"),
        ("![[b\\ |9]] [[a" + " " * 50_000 + "b]]", "c", "![[c\\ |9]] [[c]]"),
        ('[t](b.md#H "b")', "c (d.md", '[t](c%20%28d.md#H "b")'),
        ("[![i](b.png)](<b.md>)", "c d", "[![i](c%20d)](<c d>)"),
        (
            "---\nup: '[[b]]'\nrelated: [b, x]\n---\n",
            "it's",
            "---\nup: '[[it''s]]'\nrelated: [it's, x]\n---\n",
        ),
    ],
    ids=["wikilink", "spaces", "markdown", "image in a link", "properties"],
)
def test_only_the_path_changes(before, new, after):
    assert moved("Note.md", before, new) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            r'"text": "a\/z\r\n\ud83d\udc1d [[a\/b|\u0041]]"',
            r'"text": "a\/z\r\n\ud83d\udc1d [[\u00e9\"|\u0041]]"',
        ),
        ('"text": "[[b]] \udce9 \\ud83d [[b]]"', '"text": "[[é\\"]] \udce9 \\ud83d [[é\\"]]"'),
        ('"text": "[[b]]", "text": "[[b]]"', '"text": "[[b]]", "text": "[[é\\"]]"'),
    ],
    ids=["escapes", "a damaged byte", "a repeated key"],
)
def test_a_card_keeps_every_other_byte(before, after):
    canvas = '{"nodes": [{"type": "text", %s}]}'
    assert moved("Map.canvas", canvas % before, 'é"') == canvas % after
