"""Text to vectors, with a small sentence model in ONNX form. Needs the `semantic` extra."""

import hashlib
import json
import os
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from indexer.errors import VaultError
from indexer.search.model_files import DOWNLOADS, ModelFiles, downloaded, model_folder
from indexer.store import Derived

Vector = np.ndarray[Any, np.dtype[np.float32]]
MOST_TOKENS = 256
# The quantised weights are a quarter of the size, and half as fast again.
_WEIGHT_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER_FILE = "tokenizer.json"
_WAY_OUT = "Check search.model in vault-kit.toml, or use --mode keyword."


class OnnxModel:
    """A model with its tokenizer. `way_out` ends its errors."""

    def __init__(self, files: ModelFiles, most_tokens: int, way_out: str) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Threads that spin between runs would take a core from whatever else the person is doing.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self.tokenizer = Tokenizer.from_file(files.tokenizer)
            self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has an error type of its own
            raise VaultError(f"cannot load the model at {files.weights}: {error}. {way_out}") from None
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(most_tokens)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._way_out = way_out

    def run(self, tokens: Encoding) -> Any:
        """One text at a time: on a CPU a batch is no faster, and makes results depend on each other."""
        ids, types = (np.array([row], dtype=np.int64) for row in (tokens.ids, tokens.type_ids))
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types}
        try:
            return self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        except Exception as error:
            raise VaultError(f"the model does not take sentences: {error}. {self._way_out}") from None


class Embedder:
    def __init__(self, files: ModelFiles) -> None:
        self._model = OnnxModel(files, MOST_TOKENS, _WAY_OUT)
        # The E5 family was trained to be told which side a text is on.
        self._prefixes = ("query: ", "passage: ") if "e5-" in files.weights.lower() else ("", "")
        self.identity = _fingerprint(files.weights)
        self.size = len(self.query(""))

    def query(self, text: str) -> Vector:
        return self._embed(self._prefixes[0] + text)

    def passage(self, text: str) -> Vector:
        return self._embed(self._prefixes[1] + text)

    def _embed(self, text: str) -> Vector:
        output = self._model.run(self._model.tokenizer.encode(text[: 16 * MOST_TOKENS]))
        return unit(output.mean(axis=0) if output.ndim == 2 else output)


def unit(vector: Any) -> Vector:
    scaled: Vector = (vector / (np.linalg.norm(vector) or 1)).astype(np.float32)
    return scaled


def load_embedder(model: str, root: str, derived: Derived) -> Embedder:
    """`model` is a folder, absolute or relative to `root`, or else a name on Hugging Face."""
    folder = model_folder(model, root)
    if os.path.isdir(folder):
        return _embedder(_files_in(folder))
    if os.path.isabs(os.path.expanduser(model)) or model.startswith(".") or model.count("/") != 1:
        raise VaultError(
            f"the model '{model}' is neither a folder nor a name such as owner/model. {_WAY_OUT}"
        )
    # Remembering where the files are spares every later search the network and a slow import.
    files = downloaded(model, derived)
    if files is None:
        files = _download(model)
        derived.put_many(DOWNLOADS, {model: json.dumps(files).encode()})
    return _embedder(files)


@cache
def _embedder(files: ModelFiles) -> Embedder:
    return Embedder(files)


def _files_in(folder: str) -> ModelFiles:
    weights = next(filter(os.path.isfile, (os.path.join(folder, name) for name in _WEIGHT_FILES)), None)
    tokenizer = os.path.join(folder, _TOKENIZER_FILE)
    if weights is None or not os.path.isfile(tokenizer):
        raise VaultError(
            f"{folder} must hold {_TOKENIZER_FILE} and model.onnx (or onnx/model.onnx). {_WAY_OUT}"
        )
    return ModelFiles(weights, tokenizer)


def _download(model: str) -> ModelFiles:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    def fetch(names: tuple[str, ...]) -> str:
        for name in names:
            if isinstance(path := try_to_load_from_cache(model, name), str):
                return path
        for name in names:
            try:
                return str(hf_hub_download(model, name))
            except LocalEntryNotFoundError:
                raise
            except EntryNotFoundError:
                continue
        raise FileNotFoundError(f"it has no {names[-1]}")

    try:
        return ModelFiles(fetch(_WEIGHT_FILES), fetch((_TOKENIZER_FILE,)))
    except Exception as error:  # the HTTP library's errors pass through as they are
        reason = str(error).strip().partition("\n")[0]
        raise VaultError(f"cannot download the model {model}: {reason} {_WAY_OUT}") from None


def _fingerprint(weights: str) -> str:
    """Tells models apart without reading all of one."""
    size = os.path.getsize(weights)
    digest = hashlib.blake2b(str(size).encode(), digest_size=8)
    with open(weights, "rb") as file:
        for part in range(16):
            file.seek(size * part // 16)
            digest.update(file.read(4096))
    return digest.hexdigest()
