"""Writing a chain of convolutions as an ONNX graph in eight bits."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import nn

# Processors without VNNI add two products in 16 bits, which larger weights would overflow.
LARGEST_WEIGHT = 63


def weight_scales(weight: np.ndarray) -> np.ndarray:
    """The size of one step in each row."""
    return np.maximum(np.abs(weight).max(1), 1e-3) / LARGEST_WEIGHT


class Graph:
    """A chain of quantized convolutions over rows of bytes."""

    def __init__(self, width: int) -> None:
        self.input = helper.make_tensor_value_info("rows", TensorProto.UINT8, [1, 1, "n", width])
        self.nodes = [helper.make_node("Transpose", ["rows"], ["0"], perm=[0, 3, 1, 2])]
        self.constants, self.outputs = [], []

    def _constant(self, value, dtype) -> str:
        self.constants.append(
            numpy_helper.from_array(np.array(value, dtype), f"c{len(self.constants)}")
        )
        return self.constants[-1].name

    def _range(self, kind: tuple[float, int]) -> list[str]:
        return [self._constant(kind[0], np.float32), self._constant(kind[1], np.uint8)]

    def add(self, source: str, layer: nn.Linear, size: int, reads, writes) -> str:
        weight, bias = layer.weight.detach().numpy(), layer.bias.detach().numpy()
        spare = -len(bias) % 16  # the fast kernels want multiples of 16 channels
        weight, bias = np.pad(weight, ((0, spare), (0, 0))), np.pad(bias, (0, spare))
        scale = weight_scales(weight)
        kernel = (
            (weight / scale[:, None]).round().reshape(len(bias), 1, size, -1).transpose(0, 3, 1, 2)
        )
        inputs = [
            source,
            *self._range(reads),
            self._constant(kernel, np.int8),
            self._constant(scale, np.float32),
            self._constant(np.zeros(len(bias)), np.int8),
            *self._range(writes),
            self._constant((bias / scale / reads[0]).round(), np.int32),
        ]
        name = str(len(self.nodes))
        self.nodes.append(helper.make_node("QLinearConv", inputs, [name], pads=[0, size // 2] * 2))
        return name

    def output(self, source: str, name: str) -> None:
        self.nodes.append(helper.make_node("Transpose", [source], [name], perm=[0, 2, 3, 1]))
        self.outputs.append(
            helper.make_tensor_value_info(name, TensorProto.UINT8, [1, 1, "n", None])
        )

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self.nodes, path.stem, [self.input], self.outputs, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
        onnx.save(model, path)
