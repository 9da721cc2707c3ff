from tests.support import vk


def test_the_brief_has_escapes_only_as_markdown(make_vault):
    seed = "# Seed\n\n- Search with `grep 'a\\.b'`, for \\$5 \\[or less\\].\n"
    root = make_vault({"vault-kit.toml": 'layout = "default"\n', "memory/SEED.md": seed})
    assert "- Search with `grep 'a\\.b'`, for $5 [or less]." in vk(root, "memory", "brief").stdout
    assert seed.split("\n")[2] in vk(root, "memory", "brief", "--format", "markdown").stdout
