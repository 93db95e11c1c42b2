"""The corpus text that the word forms and the annotator learn from."""

import lzma
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexdim.annotate.tokenizer import Spans, is_capital, tokenize
from lexdim.english.folding import fold_column
from training.folders import source_data, work_folder

# The benchmarks run on these, so neither the word forms nor the annotator learn from them.
UNSEEN_FILES = ("encyclopedic-wikipedia-2", "fiction-standard-ebooks")


def training_files() -> list[Path]:
    files = sorted((source_data() / "corpus").glob("*.xz"))
    return [file for file in files if not file.name.startswith(UNSEEN_FILES)]


def tokenized() -> Iterator[Spans]:
    for file in training_files():
        with lzma.open(file, "rt", encoding="utf-8") as stream:
            while lines := stream.readlines(2_000_000):
                yield tokenize("".join(lines), lines=True)


def form_counts() -> pl.DataFrame:
    """Each ASCII form with its `count`, and how often it is `capitalized` inside a sentence."""
    path = work_folder() / "form-counts.parquet"
    if not path.exists():
        sums = pl.col("count", "capitalized").sum()
        parts = []
        for spans in tokenized():
            capitalized = is_capital(spans.symbols[spans.first]) & ~spans.opens_sentence
            columns = {"key": spans.key, "first": spans.first, "length": spans.length}
            part = (
                pl.DataFrame(
                    columns | {"count": np.ones(len(spans), int), "capitalized": capitalized}
                )
                .group_by("key")
                .agg(pl.col("first", "length").first(), sums)
            )
            text = spans.symbols.tobytes().decode("latin-1")
            forms = [
                text[i : i + n]
                for i, n in zip(part["first"].to_list(), part["length"].to_list(), strict=True)
            ]
            part = part.select("count", "capitalized", form=pl.Series(forms))
            parts.append(part.filter(pl.col("form").str.contains("^[!-~]{1,32}$")))
        counts = pl.concat(parts)
        counts.group_by(fold_column(counts["form"])).agg(sums).sort("form").write_parquet(path)
    return pl.read_parquet(path)
