"""Settings files are changed at one place, and come back as they were."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_kit.setup.agents.documents import SettingsError
from vault_kit.setup.agents.json_document import Json5SettingsDocument, JsonSettingsDocument
from vault_kit.setup.agents.toml_document import TomlSettingsDocument
from vault_kit.setup.agents.yaml_document import YamlSettingsDocument

KEY = ("servers", "vault-kit")
ENTRY = {"command": 'C:\\Ann\'s "x" # 蜂/vk', "args": ["mcp", "no", "1:30"], "env": {"A": "b"}}
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a/*"\\{}[],: \n蜂', max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text('ab"/', max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (JsonSettingsDocument, '{\n\t"big": 1.50e3,\n\t"url": "http://x/*",\n\t"list": [1,2]\n}'),
        (JsonSettingsDocument, '{"servers":{"a":{"command":"a"}},"z":"\\u00e9"}\n'),
        (Json5SettingsDocument, "// top\n{\n  a: 'it\\'s', // why\n  /* servers: {} */\n}\n"),
        (Json5SettingsDocument, '{\n  "a": 1 // no comma\n}\n'),
        (Json5SettingsDocument, "{\n  servers: {\n    // none yet\n  },\n}\n"),
        (Json5SettingsDocument, "{ servers: { a: {}, }, n: +1 }"),
        (
            TomlSettingsDocument,
            '# mine\nmodel = "x"\n\n[servers.a]\ncommand = "a"\n\n# about b\n[b]\nc = 1\n',
        ),
        (TomlSettingsDocument, "model = 'x' # why\n"),
        (TomlSettingsDocument, "[servers.a]\nx = 1\n\n\n"),
        (TomlSettingsDocument, 'servers.a.command = "a"\n'),
        (
            YamlSettingsDocument,
            "# top\nservers:\n    a:\n        args:\n        - x  # why\n\n# next\nb: |\n  text\n",
        ),
        (YamlSettingsDocument, "base: &b {x: 1}\nservers:\n  a:\n    env: *b\nz: 1\n"),
        (YamlSettingsDocument, "servers:\n  a:\n    note: |\n      text\nz: 1\n"),
        (YamlSettingsDocument, "# only a comment\n"),
    ],
)
def test_an_entry_is_added_changed_and_removed_without_a_trace(kind, text):
    document = kind(text)
    document.put(KEY, ENTRY)
    assert kind(document.text).get(KEY) == ENTRY
    document.put((*KEY, "args"), ["other"])
    document.put((*KEY, "env"), {"A": "b", "C": "d"})
    assert kind(document.text).get((*KEY, "args")) == ["other"]
    document.drop(KEY)
    assert document.text == text


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (YamlSettingsDocument, "servers: {}  # keep\nz: 1"),
        (YamlSettingsDocument, "servers:  # keep\nz: 1"),
        (YamlSettingsDocument, "servers: {a: {command: a}}\nz: 1  # keep"),
        (TomlSettingsDocument, 'z = 1  # keep\nservers = { a = { command = "a" } }'),
        (TomlSettingsDocument, 'z = 1\n[servers.vault-kit]\ncommand = "old"\n\n# keep\n[b]\n'),
        (Json5SettingsDocument, "{z: 1, // keep\n servers: null}"),
    ],
)
def test_other_spellings_keep_their_comments(kind, text):
    document = kind(text)
    document.put(KEY, ENTRY)
    assert document.get(KEY) == ENTRY and "keep" in document.text
    document.drop(KEY)
    assert kind(document.text).get(KEY) is None and document.get(("z",)) == 1 and "keep" in document.text


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (JsonSettingsDocument, '{"a": 1,}'),
        (JsonSettingsDocument, "[]"),
        (JsonSettingsDocument, '{"servers": []}'),
        (JsonSettingsDocument, "[" * 100_000),
        (Json5SettingsDocument, "{a: "),
        (TomlSettingsDocument, "a = = 1"),
        (YamlSettingsDocument, "a: [1"),
        (YamlSettingsDocument, "a: !!bool maybe"),
        (YamlSettingsDocument, "base: &b\n  a: 1\nservers: *b\n"),
        (YamlSettingsDocument, "servers: &b\n  a: 1\nother: *b\n"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_edited_safely_is_refused(kind, text):
    with pytest.raises(SettingsError):
        kind(text).put(KEY, ENTRY)


@pytest.mark.parametrize(
    "text",
    [
        "hooks:\n  stop:\n    - command: a  # mine\n      timeout: 1\n\n# next\nz: 1\n",
        "hooks:\n  stop:\n  - {command: a}\n  -\n    command: b - c\n",
        "hooks:\n  other:\n  - command: a\n",
        "z: 1\n",
    ],
)
def test_an_item_of_a_yaml_list_is_added_changed_and_removed_without_a_trace(text):
    document = YamlSettingsDocument(text)
    key = ("hooks", "stop", len(document.get(("hooks", "stop")) or ()))
    document.put(key, {"command": "vk 'a: #b'", "timeout": 10})
    document.put((*key, "command"), "other")
    assert YamlSettingsDocument(document.text).get(key) == {"command": "other", "timeout": 10}
    document.drop(key)
    assert document.text == text


@pytest.mark.parametrize(
    "text", ["hooks: {}", "hooks:\n  stop: []", "hooks:\n  stop: [{a: 1}]", "hooks:\n  stop:"]
)
def test_a_yaml_list_in_any_spelling_is_added_to(text):
    document = YamlSettingsDocument(f"{text}  # keep\nz: 1\n")
    before = document.get(("hooks", "stop")) or []
    document.put(("hooks", "stop", len(before)), {"b": 2})
    assert YamlSettingsDocument(document.text).values == {"hooks": {"stop": [*before, {"b": 2}]}, "z": 1}
    assert "# keep" in document.text


@given(st.dictionaries(st.text("xyz", max_size=2), VALUES, min_size=1), st.sampled_from([None, 0, 2, "\t"]))
def test_any_json_survives(values, indent):
    text = json.dumps(values, indent=indent, ensure_ascii=False)
    document = JsonSettingsDocument(text)
    document.put(("hooks", "Stop", 0), ENTRY)
    document.put(("hooks", "Stop", 1), values)
    assert json.loads(document.text) == {**values, "hooks": {"Stop": [ENTRY, values]}}
    document.drop(("hooks", "Stop", 0))
    document.drop(("hooks", "Stop", 0))
    assert document.text == text
