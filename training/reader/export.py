"""Writing the trained fast reader in eight bits."""

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn

from lexdim.annotate.quantized import ZERO
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.readers.fast import INPUT_STEPS, PROJECTION_STEPS, STEPS_PER_NAT, SUMMARY_WIDTH
from lexdim.models.word_table import VECTOR_STEPS
from training.quantized import Graph, weight_scales
from training.reader.dev import calibrate, calibration, sentence_calibration
from training.reader.student import ACTIVATION_LIMIT, INPUT_LIMIT, Student

FOLDER = SHIPPED_MODELS / "fast-reader"
# A scale and a zero point for each kind of value.
INPUT = (INPUT_LIMIT / INPUT_STEPS, ZERO)
ACTIVATION = (ACTIVATION_LIMIT / 255, 0)
SCORE = (1 / STEPS_PER_NAT, ZERO)


def _steps(values: Tensor) -> np.ndarray:
    return (values.clamp(-INPUT_LIMIT, INPUT_LIMIT) / INPUT[0]).round().numpy().astype(np.int8)


def _mixing_layer(student: Student) -> nn.Linear:
    """One layer over three kinds of bytes side by side, which it reads as if all were INPUT."""
    parts = (
        (student.from_inputs, INPUT),
        (student.from_states, ACTIVATION),
        (student.from_gist, SCORE),
    )
    weight = torch.cat([layer.weight * scale / INPUT[0] for layer, (scale, _) in parts], 1)
    # The bias makes up for the other zero points, so it must know the weights as they are stored.
    step = torch.from_numpy(weight_scales(weight.numpy()))[:, None]
    weight = (weight / step).round() * step
    gaps = torch.cat([torch.full((layer.in_features,), ZERO - zero) for layer, (_, zero) in parts])
    mixing = nn.Linear(*reversed(weight.shape))
    mixing.weight.data, mixing.bias.data = (
        weight,
        student.from_inputs.bias + weight @ (gaps * INPUT[0]),
    )
    return mixing


@torch.no_grad()
def export(student: Student, forms: pl.Series, dev: pl.DataFrame) -> None:
    FOLDER.mkdir(exist_ok=True)
    forms, rows = forms.sort(), torch.from_numpy(forms.arg_sort().to_numpy().astype(np.int64))
    forms.to_frame().write_parquet(FOLDER / "forms.parquet", compression_level=19)
    projection = torch.vstack([student.projection.weight.T / VECTOR_STEPS, student.projection.bias])
    for name, table in {
        "words": _steps(student.embed(rows, rows)),
        "tags": _steps(student.tag.weight),
        "projection": (projection * PROJECTION_STEPS / INPUT[0]).round().numpy().astype(np.int32),
    }.items():
        np.save(FOLDER / f"{name}.npy", table)

    tokens, source, reads = Graph(student.from_inputs.in_features), "0", INPUT
    for layer in student.token_layers:
        source, reads = tokens.add(source, layer, 3, reads, ACTIVATION), ACTIVATION
    tokens.output(source, "states")
    tokens.output(tokens.add(source, student.token_scores, 1, ACTIVATION, SCORE), "scores")
    tokens.save(FOLDER / "tokens.onnx")

    calibrate(student.content_scores, *calibration(dev))
    calibrate(student.sentence_score, *sentence_calibration(dev))
    content = Graph((mixing := _mixing_layer(student)).in_features)
    source = content.add("0", mixing, 1, INPUT, ACTIVATION)
    source = content.add(source, student.content_layer, 3, ACTIVATION, ACTIVATION)
    content.output(content.add(source, student.content_scores, 1, ACTIVATION, SCORE), "scores")
    content.save(FOLDER / "content.onnx")

    student.sentence_layer.weight[:, [SUMMARY_WIDTH, 2 * SUMMARY_WIDTH]] = 0  # as in training
    sentences = Graph(student.sentence_layer.in_features)
    source = sentences.add("0", student.sentence_layer, 1, SCORE, ACTIVATION)
    sentences.output(sentences.add(source, student.sentence_score, 1, ACTIVATION, SCORE), "scores")
    sentences.save(FOLDER / "sentences.onnx")
