"""Inputs that lexdim itself makes: pairs, labels, candidates, lexicons and results."""

from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

import lexdim
from benchmarks.inputs.texts import SEED, kept, paragraphs, write_lines
from training.folders import SHIPPED


@cache
def _attested() -> pl.DataFrame:
    pairs = pl.read_parquet(SHIPPED / "lexicon" / "pairs.parquet").drop_nulls()
    phrases = pairs.select("count", phrase=pl.concat_str("adjective", "noun", separator=" "))
    return phrases.filter(pl.col("phrase").str.contains(r"^[^\s,;]+ [^\s,;]+$"))


def phrases(count: int) -> Path:
    """Each as often as in the default corpus's running text."""

    def write(path: Path) -> None:
        weights = _attested()["count"].to_numpy()
        rows = np.random.default_rng(SEED).choice(len(weights), count, p=weights / weights.sum())
        write_lines(path, _attested()["phrase"].gather(rows))

    return kept(f"phrases-{count}.txt", __file__, write)


def labelled(rows: int) -> Path:
    def write(path: Path) -> None:
        pairs = lexdim.pairs(min_count=20).drop_nulls("nonliteral").sample(rows, seed=SEED)
        label = (pl.col("nonliteral") >= 0.5).cast(pl.Int8)
        pairs.select("adjective", "noun", label=label).write_csv(path)

    return kept(f"labelled-{rows}.csv", __file__, write)


def candidates(rows: int) -> Path:
    def write(path: Path) -> None:
        words = lexdim.words(min_count=20).drop_nulls(["concreteness", "general_zipf"])
        is_concrete = pl.col("concreteness") >= 3
        words.sample(rows, seed=SEED).select("word", concrete=is_concrete).write_csv(path)

    return kept(f"candidates-{rows}.csv", __file__, write)


def lexicon(words: int, half: int) -> Path:
    """Half 0 and half 1 share no paragraph."""
    text = kept(
        f"half-{half}-{words}.txt",
        __file__,
        lambda path: write_lines(path, islice(paragraphs(2 * words), half, None, 2)),
    )
    return kept(
        f"lexicon-{half}-{words}",
        __file__,
        lambda path: lexdim.build(text, unit="line", workers=1).save(path),
    )


def results(name: str, words: int) -> Path:
    """One of the tables of `analyze`."""

    def write(path: Path) -> None:
        getattr(lexdim.analyze(list(paragraphs(words))), name).write_parquet(path)

    return kept(f"{name}-{words}.parquet", __file__, write)
