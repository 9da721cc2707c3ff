"""Habits of hand-kept vaults that must give no false finding, and a useful word where one is due."""

import sys

import pytest

from vault_kit.vault import Vault


def findings(root, *rules):
    with Vault(root) as vault:
        return [(finding.path, finding.message) for finding in vault.lint(select=rules)]


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
@pytest.mark.parametrize(("real", "link"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_a_symbolic_link_is_no_copy_and_cannot_drift(make_vault, real, link):
    rules = "Never guess. [[Gone]] " + " ".join(f"word{number}" for number in range(100))
    root = make_vault({"vault-kit.toml": 'layout = "default"', real: rules})
    (root / link).symlink_to(real)
    found = findings(root, "policy-drift", "near-duplicate", "missing-page", "broken-link")
    assert found == [(real, "'Gone' does not exist")]


def test_related_is_read_in_any_case(make_vault):
    root = make_vault(
        {"a.md": '---\nrelated: "[[b]]"\n---\n', "b.md": "---\nRelated: [a, c]\n---\n", "c.md": ""}
    )
    assert findings(root, "one-way-link") == [("b.md", "c.md does not list this note under 'related'")]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("related: [[a]], [[b]]", 'write several links as a list: ["[[a]]", "[[b]]"]'),
        ('related: "[[a]]" "[[b]]"', 'write several links as a list: ["[[a]]", "[[b]]"]'),
        ("by: [[Ann]] and others", "put a value that starts with a link in quotes"),
        ("source: [A talk](https://example.org)", "put a value that starts with a link in quotes"),
        ("source:\n  - [A talk](https://example.org)", "put a value that starts with a link in quotes"),
    ],
)
def test_links_that_break_the_yaml_get_the_way_out(make_vault, line, advice):
    [(_, message)] = findings(make_vault({"a.md": f"---\nx: 1\n{line}\n---\n"}), "invalid-frontmatter")
    assert message.endswith(advice)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("[[C# notes]]", "a link cannot reach C# notes.md, since its name has a '#'; rename it"),
        ("[x](www.example.org)", "'www.example.org' is taken for a note; put https:// in front"),
        ("[x](../src)", "'../src' is a folder, and Obsidian links only to files"),
        ("[[src/]]", "'src/' is a folder, and Obsidian links only to files"),
        (
            "[x](LICENSE)",
            "'LICENSE' has no extension, so Obsidian looks for LICENSE.md, which does not exist",
        ),
        ("[[src]]", "'src' does not exist"),
        ("[[Licence]]", "'Licence' does not exist"),
    ],
)
def test_what_is_there_but_cannot_be_linked_is_not_called_missing(make_vault, link, message):
    root = make_vault({"d/a.md": link, "C# notes.md": "", "LICENSE": "", "src/deep/x.py": ""})
    assert findings(root, "broken-link") == [("d/a.md", message)]
