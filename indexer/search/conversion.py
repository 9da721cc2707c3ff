"""A BERT or RoBERTa model, as it is published in safetensors, rewritten as ONNX with 8-bit weights.

The models that judge answers have no small ONNX form from their makers, and the usual exporters need torch.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_RUNTIME = "com.microsoft"  # onnxruntime's own operators
_LEVELS = 63  # of a weight; with 127, the sums of processors without VNNI overflow


def to_onnx(weights_file: str, config: dict[str, Any]) -> bytes:
    """It takes one text's `input_ids` and `token_type_ids`.

    A reader gives each token's scores as an answer's start and end; any other model scores its classes.
    """
    graph = _Graph(weights_file, config)
    hidden = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{layer}")
    if "qa_outputs.weight" in graph.weights:
        return graph.serialised(graph.exact(hidden, "qa_outputs"))
    first = graph.node("Gather", hidden, graph.constant(np.array([0])), axis=1)
    return graph.serialised(graph.exact(graph.node("Tanh", graph.exact(first, "pooler.dense")), "classifier"))


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights_file: str, config: dict[str, Any]) -> None:
        prefix = f"{config['model_type']}."
        self.weights = {name.removeprefix(prefix): value for name, value in load_file(weights_file).items()}
        self._config = config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(value, name := f"constant{len(self._constants)}"))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [name := f"n{len(self._nodes)}"], **attributes))
        return name

    def embeddings(self) -> str:
        words, places, types = (
            self.weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        if self._config["model_type"] == "roberta":  # it counts places from after its padding token
            places = places[self._config["pad_token_id"] + 1 :]
        word = self.node("Gather", self.constant(words.astype(np.float16)), "input_ids")
        length = self.node("Shape", "input_ids", start=1)
        place = self.node("Slice", self.constant(places), self.constant(np.array([0])), length)
        placed = self.node("Add", self.node("Cast", word, to=TensorProto.FLOAT), place)
        return self._normed(placed, self.node("Gather", self.constant(types), "token_type_ids"), "embeddings")

    def layer(self, hidden: str, name: str) -> str:
        parts = (self._dense(hidden, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        heads = self._config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        output = f"{name}.attention.output"
        hidden = self._normed(hidden, self._dense(attended, f"{output}.dense"), output)
        wide = self.node("Gelu", self._dense(hidden, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._normed(hidden, self._dense(wide, f"{name}.output.dense"), f"{name}.output")

    def exact(self, source: str, name: str) -> str:
        product = self.node("MatMul", source, self.constant(self.weights[f"{name}.weight"].T))
        return self.node("Add", product, self.constant(self.weights[f"{name}.bias"]))

    def serialised(self, output: str) -> bytes:
        describe = helper.make_tensor_value_info
        inputs = [
            describe(name, TensorProto.INT64, [1, "tokens"]) for name in ("input_ids", "token_type_ids")
        ]
        outputs = [describe(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "model", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())

    def _dense(self, source: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"].T
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-9) / _LEVELS
        rounded, bias = np.round(weight / scale).astype(np.int8), self.weights[f"{name}.bias"]
        given = self.constant(rounded), self.constant(scale), "", self.constant(bias)
        return self.node("DynamicQuantizeMatMul", source, *given, domain=_RUNTIME)

    def _normed(self, one: str, other: str, name: str) -> str:
        given = (self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", self.node("Add", one, other), *given, epsilon=epsilon)
