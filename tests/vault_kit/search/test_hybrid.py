"""Hybrid search with the real model, which is downloaded once. Without a network, those tests skip."""

import json
import sys

import pytest

from indexer.errors import VaultError
from indexer.extras import MissingExtraError
from tests.support import vk, write_files
from vault_kit import Vault
from vault_kit.search.queries import passages
from vault_kit.service.wiki import ask
from vault_kit.snapshot.snapshot import Snapshot

FILES = {
    "Garage.md": "# Costs\nThe rent is due monthly.\n\n"
    "# Repairs\nThe automobile would not start: its battery was flat.\n",
    "Workshop.md": "#todo Mechanics replace tyres, brakes and exhausts on vans.",
    "Soup.md": "Simmer leeks and potatoes in stock.",
    "Choir.md": "We rehearse the requiem on Thursdays.",
    "Empty.md": "",
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The default model's folder, fetched by the program itself."""
    folder = tmp_path_factory.mktemp("model")
    env = {"HF_HOME": str(folder / "hub"), "VK_CACHE_DIR": str(folder / "cache"), "HOME": str(folder)}
    root = write_files(folder / "vault", FILES)
    result = vk(root, "search", "car trouble", "--mode", "hybrid", "--json", env=env, expect=None)
    if "cannot download" in result.stderr:
        pytest.skip("needs Xenova/all-MiniLM-L6-v2 from Hugging Face")
    assert json.loads(result.stdout)["results"][0]["path"] == "Garage.md"
    return next(folder.glob("hub/**/tokenizer.json")).parent


@pytest.fixture
def vault(make_vault, model):
    settings = f'[search]\nmode = "hybrid"\nmodel = {json.dumps(str(model))}'
    return Vault(make_vault({**FILES, "vault-kit.toml": settings}))


@pytest.fixture
def embedded(monkeypatch):
    """The passages that the model is asked for."""
    from indexer.search.embedding import Embedder

    texts, embed = [], Embedder.passage
    monkeypatch.setattr(Embedder, "passage", lambda self, text: texts.append(text) or embed(self, text))
    return texts


def test_meaning_finds_the_section_that_shares_no_word(vault):
    assert vault.search("car trouble", mode="keyword").total == 0
    found = vault.search("car trouble", explain=True)
    assert (found.results[0].path, found.results[0].heading) == ("Garage.md", "Repairs")
    assert list(found.results[0].explanation.parts) == ["meaning"]
    assert found.total == len(found.results)
    assert "Soup.md" not in [hit.path for hit in found.results]
    assert passages(vault.snapshot, "car trouble")[0].heading == "Repairs"
    assert vault.similar("Workshop").results[0].path == "Garage.md"


def test_a_link_from_a_good_result_counts(vault):
    (vault.root / "Breakdown.md").write_text("Car trouble again, so off to the [[Workshop]].")
    hits = vault.search("car trouble brakes", explain=True).results
    assert [hit.path for hit in hits if "links" in hit.explanation.parts] == ["Workshop.md"]


def test_filters_and_names_still_hold(vault):
    assert [hit.path for hit in vault.search("fixing a vehicle tag:todo").results] == ["Workshop.md"]
    assert "Garage.md" not in [hit.path for hit in vault.search("car trouble -rent").results]
    assert vault.search("car trouble", require_all=True).total == 0
    assert vault.search("car trouble", within=lambda path: False).total == 0
    assert vault.search("empty").results[0].path == "Empty.md"


def test_an_edit_embeds_only_its_section(vault, embedded):
    vault.search("car")
    embedded.clear()
    (vault.root / "Garage.md").write_text(FILES["Garage.md"].replace("flat", "dead"))
    assert Vault(vault.root).search("car trouble").results[0].heading == "Repairs"
    assert [text[-9:] for text in embedded] == ["was dead."]


def test_an_interrupted_run_resumes(vault, embedded):
    def interrupted(items, total, label):
        yield from items[:3]
        raise KeyboardInterrupt

    vault.refresh()
    vault.snapshot.observer.track = interrupted
    with pytest.raises(KeyboardInterrupt):
        vault.search("car", refresh=False)
    assert embedded
    assert Vault(vault.root).search("car trouble").results[0].path == "Garage.md"
    assert len(embedded) == len(set(embedded)) == 6


def test_an_empty_vault(make_vault, model):
    root = make_vault({"vault-kit.toml": f"[search]\nmodel = {json.dumps(str(model))}"})
    assert Vault(root).search("car", mode="hybrid").total == 0


@pytest.mark.parametrize(
    ("name", "problem"), [("./none", "neither a folder"), ("m", "must hold"), ("bad", "cannot load")]
)
def test_a_bad_model_is_named(make_vault, name, problem):
    files = {"m/x.txt": "", "bad/model.onnx": "x", "bad/tokenizer.json": "x", "a.md": "car"}
    vault = Vault(make_vault({**files, "vault-kit.toml": f'[search]\nmodel = "{name}"'}))
    with pytest.raises(VaultError, match=problem):
        vault.search("car", mode="hybrid")
    assert vault.search("car").total == 1


def test_a_missing_extra_says_how_to_install_it(make_vault, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(MissingExtraError, match="semantic"):
        Vault(make_vault(FILES)).search("car", mode="hybrid")


@pytest.mark.parametrize(("setting", "is_hybrid"), [("", True), ('mode = "keyword"', False)])
def test_ask_searches_by_meaning_where_the_model_is_there(make_vault, model, embedded, setting, is_hybrid):
    settings = f"[search]\nmodel = {json.dumps(str(model))}\n{setting}"
    vault = Snapshot(make_vault({**FILES, "vault-kit.toml": settings}))
    assert ask(vault, "When is the rent due?").citations[0].path == "Garage.md"
    assert bool(embedded) == is_hybrid
    assert not ask(vault, "Who won the election?").found
