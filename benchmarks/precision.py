"""Print how far the large reader is from itself in plain float32, on a file's first lines."""

import sys
from pathlib import Path
from unittest import mock

import polars as pl
import torch

import lexdim
from lexdim.models.readers import large


def _outputs(sentences: list[str]) -> dict[str, pl.Series]:
    lexicon = lexdim.load()
    lexicon.basis.models.reader.cache_clear()
    analysis = lexicon.analyze(sentences, reader="large")
    tokens = analysis.tokens
    chances = [tokens["nonliteral"], tokens["opinion"], analysis.sentences["opinion"]]
    return {
        "probabilities": pl.concat([column.alias("") for column in chances]),
        "`sense_concreteness`": tokens["sense_concreteness"],
    }


def main() -> None:
    sentences = Path(sys.argv[1]).read_text("utf-8").split("\n")[: int(sys.argv[2])]
    ours = _outputs(sentences)
    in_float32 = torch.device("cpu"), torch.float32
    with mock.patch.object(large, "_device_and_type", return_value=in_float32):
        plain = _outputs(sentences)
    gaps = {name: (ours[name] - plain[name]).abs() for name in ours}
    findings = (
        f"{name} by {g.max():.3f} at most, {g.mean():.4f} on average" for name, g in gaps.items()
    )
    print(f"off float32: {'; '.join(findings)}")


if __name__ == "__main__":
    main()
