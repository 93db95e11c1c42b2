"""How each word is usually read, for explanations: `python -m training.reader.usual`."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

import lexdim
from lexdim.models.fitted import SHIPPED_MODELS
from training.reader.distil import pool_paragraphs

FEWEST_USES = 8
_BATCH = 50_000  # paragraphs


def _tables(result: str, paragraphs: list[str] | None = None) -> Iterator[pl.DataFrame]:
    texts = paragraphs or list(chain.from_iterable(pool_paragraphs().values()))
    batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
    return lexdim.load().read_batches(result, batches)


def usual_uses(paragraphs: list[str] | None = None) -> pl.DataFrame:
    keys, scores = ["lemma", "word_class"], pl.col("nonliteral", "opinion")
    sums = pl.concat(
        tokens.filter(pl.col("word_class") != "proper noun")
        .group_by(keys)
        .agg(scores.sum(), pl.len())
        for tokens in _tables("tokens", paragraphs)
    )
    totals = sums.group_by(keys).sum().filter(pl.col("len") >= FEWEST_USES).sort(keys)
    return totals.select(*keys, (scores / pl.col("len")).round(2).name.prefix("usual_"))


if __name__ == "__main__":
    usual_uses().write_parquet(SHIPPED_MODELS / "usual-uses.parquet", compression_level=19)
