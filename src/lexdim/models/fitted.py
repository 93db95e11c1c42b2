"""The fitted models, as one object. Each part is loaded when it is first used."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.base.errors import import_extra
from lexdim.base.resources import DATA
from lexdim.lexicon.evidence import PairTable
from lexdim.models.form_facts import FormFacts
from lexdim.models.pair_network import PairNetwork
from lexdim.models.readers.judgement import Reader
from lexdim.models.word_table import WordTable

SHIPPED_MODELS: Final = DATA / "models"


class Models:
    """The models in a folder that is laid out as SHIPPED_MODELS is.

    `encoder` is a folder with the large reader's encoder, which otherwise comes from the hub.
    """

    def __init__(self, folder: Path, encoder: Path | None) -> None:
        self.folder, self.encoder, self.table = folder, encoder, WordTable(folder)
        self.facts = FormFacts(folder / "form-facts.parquet")
        self.reader = cache(self._reader)
        self.weights, self.pair_network = cache(self._weights), cache(self._pair_network)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker loads its own."""
        return open_models, (self.folder, self.encoder)

    def _weights(self, name: str) -> dict[str, Any]:
        with np.load(self.folder / f"{name}.npz") as arrays:
            return dict(arrays)

    def _pair_network(self, name: str) -> PairNetwork:
        return PairNetwork.of(self.weights(name))

    def _reader(self, name: str) -> Reader:
        if name == "fast":
            from lexdim.models.readers.fast import FastReader

            return FastReader(self.folder / "fast-reader", self.table)
        for module in ("torch", "transformers"):
            import_extra(module, "large")
        from lexdim.models.readers.large import LargeReader

        return LargeReader(self.folder / "large-reader.npz", self.encoder)

    @cached_property
    def usual_uses(self) -> pl.DataFrame:
        """For each `lemma` and `word_class`, its `usual_nonliteral` and `usual_opinion`."""
        return pl.read_parquet(self.folder / "usual-uses.parquet", glob=False)

    @cached_property
    def sequences(self) -> PairTable:
        """How often one form came just before another, held as a pair's adjective and noun."""
        table = pl.read_parquet(self.folder / "sequences.parquet", glob=False)
        return PairTable(table.rename({"first": "adjective", "second": "noun"}))


@cache
def open_models(folder: Path = SHIPPED_MODELS, encoder: Path | None = None) -> Models:
    """Lexicons that use one folder share its models."""
    return Models(folder, encoder)
