"""Write the trained student in eight bits: `python -m training.annotator.export`."""

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from lexdim.annotate import features, network
from lexdim.annotate.keys import keys_of, pack
from lexdim.english.words import Words
from training.annotator.student import ACTIVATION_LIMIT, INPUT_LIMIT, Student
from training.annotator.word_types import word_types
from training.folders import work_folder

# A scale and a zero point for each kind of value.
INPUT = (INPUT_LIMIT / network.INPUT_STEPS, network.ZERO)
ACTIVATION = (ACTIVATION_LIMIT / 255, 0)
SCORE = (1 / network.STEPS_PER_NAT, network.ZERO)
# Processors without VNNI add two products in 16 bits, which larger weights would overflow.
LARGEST_WEIGHT = 63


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
        scale = np.maximum(np.abs(weight).max(1), 1e-3) / LARGEST_WEIGHT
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

    def save(self, name: str) -> None:
        graph = helper.make_graph(self.nodes, name, [self.input], self.outputs, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
        onnx.save(model, network.FOLDER / f"{name}.onnx")


def _steps(values: torch.Tensor) -> np.ndarray:
    return (values.clamp(-INPUT_LIMIT, INPUT_LIMIT) / INPUT[0]).round().numpy().astype(np.int8)


@torch.no_grad()
def main() -> None:
    ids, type_features = word_types()
    student = Student(type_features)
    student.load_state_dict(torch.load(work_folder() / "student.pt"))
    network.FOLDER.mkdir(exist_ok=True)

    packed = pack(Words(ids).series())
    embedded = student.embed(torch.arange(len(ids)), torch.from_numpy(features.affixes(*packed)))
    for name, table in {
        "keys": keys_of(*packed),
        "words": _steps(embedded),
        "affixes": _steps(student.affix.weight),
        "shapes": _steps(student.shape.weight),
    }.items():
        np.save(network.FOLDER / f"{name}.npy", table)

    first, source, reads = Graph(network.WIDTH), "0", INPUT
    for layer in student.convolutions:
        source, reads = first.add(source, layer, 3, reads, ACTIVATION), ACTIVATION
    first.output(source, "states")
    first.output(first.add(source, student.word_class, 1, ACTIVATION, SCORE), "scores")
    first.save("tokens")

    second, source = Graph(len(features.WINDOW) * network.WIDTH), "0"
    for layer in student.second[:-1]:
        source = second.add(source, layer, 1, ACTIVATION, ACTIVATION)
    second.output(second.add(source, student.second[-1], 1, ACTIVATION, SCORE), "scores")
    second.save("adjectives")


if __name__ == "__main__":
    main()
