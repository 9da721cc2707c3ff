"""`vk ask` with the real models. They are 420 MB, so those tests run only if asked for, as .ci/run does."""

import os
import sys

import pytest

from indexer.search.judge import Judge
from tests.support import vk, vk_in_process, write_files
from tests.vault_kit.wiki.test_ask import BOOK, FILLER
from vault_kit.service.wiki import ask
from vault_kit.snapshot.snapshot import Snapshot

FILES = {
    **FILLER,
    "Out of Season.md": BOOK,
    "Ida Marsh.md": "Ida Marsh is an economist whose field is the pricing of water. She teaches at Leeds.",
    "Imkerei.md": "Die Königin wird im Mai mit einer Farbe markiert, damit wir sie auf der Wabe finden.",
}
PARAPHRASE = "What does Ida Marsh specialise in?"


@pytest.fixture(scope="module")
def caches(tmp_path_factory):
    if not os.environ.get("VAULT_KIT_LARGE_MODELS"):
        pytest.skip("downloads 420 MB; set VAULT_KIT_LARGE_MODELS=1")
    folder = tmp_path_factory.mktemp("judge")
    env = {"HF_HOME": str(folder / "hub"), "VK_CACHE_DIR": str(folder / "cache"), "HOME": str(folder)}
    result = vk(write_files(folder / "vault", FILES), "ask", "--get-models", env=env, expect=None)
    if "cannot download" in result.stderr:
        pytest.skip("needs two models from Hugging Face")
    assert result.returncode == 0, result.stderr
    return folder / "cache"


@pytest.fixture
def with_models(caches, monkeypatch):
    monkeypatch.setenv("VK_CACHE_DIR", str(caches))


@pytest.mark.usefixtures("with_models")
def test_the_models_take_a_paraphrase_and_refuse_a_passage_that_is_only_on_the_subject(make_vault):
    vault = Snapshot(make_vault(FILES))
    assert "pricing of water" in ask(vault, PARAPHRASE).citations[0].text
    assert "author: Ann Reed" in ask(vault, "Who wrote Out of Season?").citations[0].text
    assert not ask(vault, "Where was Ida Marsh born?").found


@pytest.mark.usefixtures("with_models")
def test_words_decide_in_other_languages_and_where_the_models_are_turned_off(make_vault, monkeypatch):
    monkeypatch.delattr(Judge, "fit")
    root = make_vault(FILES)
    assert ask(Snapshot(root), "Wann wird die Königin markiert?").citations[0].path == "Imkerei.md"
    (root / "vault-kit.toml").write_text("[search]\njudge = false\n")
    assert "--get-models" not in vk_in_process(root, "ask", PARAPHRASE, expect=1).stderr


def test_getting_the_models_without_the_extra_says_how_to_install_it(make_vault, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    assert "'semantic' extra" in vk_in_process(make_vault(FILES), "ask", "--get-models", expect=2).stderr
