"""Two small models that read a passage beside a question. Needs the `semantic` extra.

A cross-encoder tells how well the passage fits; an extractive reader points at the answer, or finds none.
"""

import json
import os
import tempfile
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Encoding

from indexer.errors import VaultError
from indexer.messages import Observer
from indexer.search.analysis import chunks, is_foreign
from indexer.search.embedding import OnnxModel
from indexer.search.model_files import RANKER, READER, ModelFiles, judge_files

_MOST_TOKENS = 320
_LATIN_SHARE = 0.9
_LONGEST_ANSWER = 40  # tokens
_WAY_OUT = "Run `vk ask --get-models` again, or set search.judge = false in vault-kit.toml."


class Reading(NamedTuple):
    margin: float  # the log odds of the likeliest answer against none
    start: int  # the character at which that answer begins


class Judge:
    """Each model is loaded when it is first needed, and kept."""

    def fit(self, question: str, passage: str) -> float:
        """From about -11, for a passage on something else, to about 11."""
        return float(_run(RANKER, question, passage)[1][0, 0])

    def read(self, question: str, passage: str) -> Reading:
        tokens, scores = _run(READER, question, passage)
        own = [at for at, side in enumerate(tokens.sequence_ids) if side == 1]
        starts, ends = scores[own].T
        spans = [start + ends[at : at + _LONGEST_ANSWER].max() for at, start in enumerate(starts)]
        best = int(np.argmax(spans))
        return Reading(float(spans[best] - scores[0].sum()), tokens.offsets[own[best]][0])


def is_english(text: str) -> bool:
    """The models know no other language."""
    letters = list(filter(str.isalpha, text))
    return sum(map(str.isascii, letters)) >= _LATIN_SHARE * len(letters) and not is_foreign(chunks(text))


def _run(name: str, question: str, passage: str) -> tuple[Encoding, Any]:
    model = _loaded(judge_files(name))
    tokens = model.tokenizer.encode(question, passage[: 16 * _MOST_TOKENS])
    return tokens, model.run(tokens)


@cache
def _loaded(files: ModelFiles) -> OnnxModel:
    return OnnxModel(files, _MOST_TOKENS, _WAY_OUT)


def download_judge(observer: Observer) -> None:
    """Fetch both models from Hugging Face, and keep them in their small form alone."""
    from huggingface_hub import hf_hub_download

    from indexer.search.conversion import to_onnx

    for model in (RANKER, READER):
        observer.waiting(f"Downloading {model}")
        files = judge_files(model)
        os.makedirs(folder := os.path.dirname(files.weights), exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            try:
                config, tokenizer, weights = (
                    hf_hub_download(model, name, local_dir=scratch)
                    for name in ("config.json", "tokenizer.json", "model.safetensors")
                )
            except Exception as error:  # the HTTP library's errors pass through as they are
                reason = str(error).strip().partition("\n")[0]
                raise VaultError(f"cannot download the model {model}: {reason}") from None
            converted = Path(scratch, "model.onnx")
            converted.write_bytes(to_onnx(weights, json.loads(Path(config).read_bytes())))
            os.replace(tokenizer, files.tokenizer)
            converted.replace(files.weights)
