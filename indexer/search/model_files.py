"""Where the models' files are. Asking needs no extra, and loads no model."""

import json
import os
from typing import NamedTuple

from indexer.store import Derived, caches_folder

DOWNLOADS = "model-files-1"
RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
READER = "deepset/tinyroberta-squad2"
_CONVERTED = "models-1"  # raise it with any change to the conversion


class ModelFiles(NamedTuple):
    weights: str
    tokenizer: str


def has_model(model: str, root: str, derived: Derived) -> bool:
    """Whether the model is a folder, or an earlier search of this vault fetched it."""
    return os.path.isdir(model_folder(model, root)) or downloaded(model, derived) is not None


def model_folder(model: str, root: str) -> str:
    return os.path.join(root, os.path.expanduser(model))


def downloaded(model: str, derived: Derived) -> ModelFiles | None:
    remembered = derived.get_many(DOWNLOADS, [model])
    files = ModelFiles(*json.loads(remembered[model])) if remembered else None
    return files if files and all(map(os.path.exists, files)) else None


def judge_files(model: str) -> ModelFiles:
    """All vaults share the models that judge answers."""
    stem = os.path.join(caches_folder(), _CONVERTED, model.partition("/")[2])
    return ModelFiles(f"{stem}.onnx", f"{stem}.json")


def has_judge() -> bool:
    return all(os.path.isfile(file) for model in (RANKER, READER) for file in judge_files(model))
