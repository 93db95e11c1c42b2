"""Choose the words that get estimates: `python -m training.models.words`."""

import re

import numpy as np
import polars as pl

from lexdim.english import language
from lexdim.english.morphology import convert
from lexdim.english.words import Words, form_property, listed_forms
from lexdim.models.fitted import SHIPPED_MODELS
from training.corpus import form_counts
from training.english.inflection import Dictionary

_PLAIN_WORD = r"[a-z]{2,}(-[a-z]+)*"


def chosen_words() -> list[str]:
    """Uninflected words, chosen with no regard to what has been rated."""
    in_wordnet = set().union(*Dictionary().words.values())
    is_inflected = np.any(
        [form_property(name)[:-1] != 0 for name in ("noun", "verb", "adjective")], axis=0
    )
    is_participle = pl.col("form").str.contains("(ing|ed)$") & (pl.col("count") >= 10)
    listed = (
        listed_forms()
        .words.to_frame()
        .with_columns(is_inflected=is_inflected, foreignness=np.load(language.FILE).max(axis=1))
        .join(form_counts(), "form", "left")
        .filter(~pl.col("is_inflected") | is_participle, pl.col("foreignness") < 10)
        .filter(pl.col("capitalized").fill_null(0) * 2 <= pl.col("count").fill_null(0))
    )
    plain = [word for word in {*listed["form"], *in_wordnet} if re.fullmatch(_PLAIN_WORD, word)]
    return sorted(set(convert(Words.of(pl.Series(plain)), "spelling").strings()))


if __name__ == "__main__":
    SHIPPED_MODELS.mkdir(exist_ok=True)
    pl.DataFrame({"word": chosen_words()}).write_parquet(
        SHIPPED_MODELS / "words.parquet", compression_level=19
    )
