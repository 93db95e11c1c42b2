"""The corpus text that the word forms and the annotator learn from."""

import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexdim.annotate.tokenizer import Spans, is_capital, tokenize
from lexdim.english.folding import fold_column
from training.folders import SEED, source, sources, work_file

# The benchmarks run on these, so neither the word forms nor the annotator learn from them.
UNSEEN_FILES = ("encyclopedic-wikipedia-2", "fiction-standard-ebooks")


def training_files() -> list[Path]:
    files = sources("corpus/*")
    return [file for file in files if not file.name.startswith(UNSEEN_FILES)]


def paragraphs_of(name: str) -> list[str]:
    """The lines of a corpus file, by its name without endings."""
    return lzma.decompress(source(f"corpus/{name}.txt.xz").read_bytes()).decode().split("\n")


def corpus_names() -> list[str]:
    return [file.name.partition(".")[0] for file in sources("corpus/*")]


def is_kept_from_readers(name: str, paragraph: str) -> bool:
    """The unseen files, and a tenth of the others' paragraphs, on which the readers are tested."""
    return name in UNSEEN_FILES or zlib.crc32(f"{SEED} {paragraph}".encode()) % 10 == 0


def tokenized() -> Iterator[Spans]:
    for file in training_files():
        with lzma.open(file, "rt", encoding="utf-8") as stream:
            while lines := stream.readlines(2_000_000):
                yield tokenize("".join(lines), lines=True)


def form_counts() -> pl.DataFrame:
    """Each ASCII form with its `count`, and how often it is `capitalized` inside a sentence."""
    path = work_file("form-counts.parquet", __file__, *training_files())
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
