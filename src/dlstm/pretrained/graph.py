"""The layers of a BERT or RoBERTa as a graph for ONNX Runtime, with products of 8-bit numbers.

Each piece is scaled by its own largest magnitude, so its states do not depend on the other texts of a batch.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from dlstm.support.arrays import Array

INPUT, FUSED = "states", "com.microsoft"
LARGEST, MIDDLE = 127, 128  # of a signed byte; and what stands for 0 in an unsigned one
USUAL_EPSILON = 1e-12  # what transformers takes for a config that is too old to state one

Weights = Callable[[str], Array]  # by the names that transformers gives them


class Graph:
    """Each method adds nodes, and returns the name of their output. All values are (texts, pieces, width)."""

    def __init__(self, signed_weights: bool | None = None) -> None:
        self._signed_weights = signed_products_are_exact() if signed_weights is None else signed_weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(
        self, operator: str, *inputs: str | Array | np.generic, outputs: int = 1, **attributes: Any
    ) -> Any:
        names = [f"node{len(self._nodes)}.{index}" for index in range(outputs)]
        sources = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, sources, names, **attributes))
        return names[0] if outputs == 1 else names

    def _constant(self, value: Array | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def product(self, states: str, matrix: Array) -> str:
        """`states @ matrix.T`, with one scale for each piece and one for each row of the matrix."""
        scales = np.maximum(np.abs(matrix).max(1), np.float32(1e-12)) / np.float32(LARGEST)
        levels = np.rint(matrix / scales[:, None]).astype(np.int8).T
        if not self._signed_weights:
            levels = (levels.astype(np.int16) + MIDDLE).astype(np.uint8)
        zero = np.int8(0) if self._signed_weights else np.uint8(MIDDLE)
        largest = self.node("ReduceMax", self.node("Abs", states), np.array([-1]))
        largest = self.node("Max", largest, np.float32(1e-6))
        step, middle = np.float32(1 / LARGEST), np.uint8(MIDDLE)
        rounded = self.node("QuantizeLinear", self.node("Div", states, largest), step, middle)
        scaled = self.node("MatMulIntegerToFloat", rounded, levels, step, scales, middle, zero, domain=FUSED)
        return str(self.node("Mul", scaled, largest))

    def session(self, outputs: Sequence[str]) -> Any:
        """It computes on the calling thread, so that several threads can each run a batch."""
        inputs, results = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 3) for name in names]
            for names in ([INPUT], outputs)
        )
        model = helper.make_model(
            helper.make_graph(self._nodes, "layers", inputs, results, self._constants),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)],
            ir_version=9,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3  # errors alone
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


@functools.cache
def signed_products_are_exact() -> bool:
    """They are the faster ones, but x86 processors without VNNI add two of them in 16 bits, which overflows."""
    graph, ones = Graph(signed_weights=True), np.ones((1, 64, 64), np.float32)
    (sums,) = graph.session([graph.product(INPUT, ones[0])]).run(None, {INPUT: ones})
    return bool(np.allclose(sums, 64, rtol=1e-4))


def layers_session(config: Mapping[str, Any], weights: Weights, layers: Sequence[int]) -> Any:
    """From the sums of the pieces' embeddings to the states after each of `layers`, which count from 1."""
    graph, epsilon = Graph(), float(config.get("layer_norm_eps", USUAL_EPSILON))

    def norm(part: str) -> list[Array]:
        return [weights(f"{part}.LayerNorm.{name}") for name in ("weight", "bias")]

    def added(update: str, states: str, part: str) -> str:
        """In plain operators, which are several times as fast as the fused SkipLayerNormalization."""
        product = graph.product(update, weights(f"{part}.dense.weight"))
        total = graph.node("Add", graph.node("Add", product, weights(f"{part}.dense.bias")), states)
        return str(graph.node("LayerNormalization", total, *norm(part), epsilon=epsilon))

    def attended(states: str, part: str) -> str:
        matrix, bias = (
            np.concatenate([weights(f"{part}.{role}.{name}") for role in ("query", "key", "value")])
            for name in ("weight", "bias")
        )
        roles = graph.node("Split", graph.product(states, matrix), outputs=3, axis=-1, num_outputs=3)
        heads = config["num_attention_heads"]
        return str(graph.node("MultiHeadAttention", *roles, bias, num_heads=heads, domain=FUSED))

    states = [graph.node("LayerNormalization", INPUT, *norm("embeddings"), epsilon=epsilon)]
    for layer in (f"encoder.layer.{index}" for index in range(max(layers))):
        mixed = added(
            attended(states[-1], f"{layer}.attention.self"), states[-1], f"{layer}.attention.output"
        )
        wide = graph.product(mixed, weights(f"{layer}.intermediate.dense.weight"))
        wide = graph.node("BiasGelu", wide, weights(f"{layer}.intermediate.dense.bias"), domain=FUSED)
        states.append(added(wide, mixed, f"{layer}.output"))
    return graph.session([states[layer] for layer in layers])
