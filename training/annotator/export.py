"""Write the trained student in eight bits: `python -m training.annotator.export`."""

import numpy as np
import torch

from lexdim.annotate import features, network
from lexdim.annotate.keys import keys_of, pack
from lexdim.annotate.quantized import ZERO
from lexdim.english.words import Words
from training.annotator.student import ACTIVATION_LIMIT, INPUT_LIMIT, Student, student_file
from training.annotator.word_types import word_types
from training.folders import finished
from training.quantized import Graph

# A scale and a zero point for each kind of value.
INPUT = (INPUT_LIMIT / network.INPUT_STEPS, ZERO)
ACTIVATION = (ACTIVATION_LIMIT / 255, 0)
SCORE = (1 / network.STEPS_PER_NAT, ZERO)


def _steps(values: torch.Tensor) -> np.ndarray:
    return (values.clamp(-INPUT_LIMIT, INPUT_LIMIT) / INPUT[0]).round().numpy().astype(np.int8)


@torch.no_grad()
def main() -> None:
    ids, type_features = word_types()
    student = Student(type_features)
    student.load_state_dict(torch.load(finished(student_file(), "training.annotator.student")))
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
    first.save(network.FOLDER / "tokens.onnx")

    second, source = Graph(len(features.WINDOW) * network.WIDTH), "0"
    for layer in student.second[:-1]:
        source = second.add(source, layer, 1, ACTIVATION, ACTIVATION)
    second.output(second.add(source, student.second[-1], 1, ACTIVATION, SCORE), "scores")
    second.save(network.FOLDER / "adjectives.onnx")


if __name__ == "__main__":
    main()
