"""How each word is usually read, for explanations: `python -m training.reader.usual`."""

from itertools import chain

import polars as pl

import lexdim
from lexdim.models.fitted import SHIPPED_MODELS
from training.reader.distil import pool_paragraphs

FEWEST_USES = 8
_BATCH = 50_000  # paragraphs


def usual_uses(paragraphs: list[str]) -> pl.DataFrame:
    batches = (paragraphs[start : start + _BATCH] for start in range(0, len(paragraphs), _BATCH))
    keys, scores = ["lemma", "word_class"], pl.col("nonliteral", "opinion")
    sums = pl.concat(
        tokens.filter(pl.col("word_class") != "proper noun")
        .group_by(keys)
        .agg(scores.sum(), pl.len())
        for tokens in lexdim.load().read_batches("tokens", batches)
    )
    totals = sums.group_by(keys).sum().filter(pl.col("len") >= FEWEST_USES).sort(keys)
    return totals.select(*keys, (scores / pl.col("len")).round(2).name.prefix("usual_"))


if __name__ == "__main__":
    table = usual_uses(list(chain.from_iterable(pool_paragraphs().values())))
    table.write_parquet(SHIPPED_MODELS / "usual-uses.parquet", compression_level=19)
