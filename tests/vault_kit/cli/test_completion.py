import pytest

from tests.support import vk


@pytest.mark.parametrize(
    ("shell", "words", "offered"),
    [
        ("bash", "vk sea", "plain,search"),
        ("bash", "vk graph ra", "plain,rank"),
        ("bash", "vk links que", "plain,Queen\\ rearing"),
        ("zsh", "vk show x/", "plain\nx/Queen rearing.md\n_"),
        ("zsh", "vk search tag:he", "plain\ntag:health/mites\n_"),
        ("bash", "vk search tag : he", "plain,health/mites"),
    ],
)
def test_commands_notes_and_tags_are_completed(make_vault, shell, words, offered):
    root = make_vault({"x/Queen rearing.md": "#health/mites"})
    vk(root, "index")
    asked = {"_VK_COMPLETE": f"{shell}_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert vk(None, env=asked | {"VK_VAULT": str(root)}).stdout.strip() == offered
