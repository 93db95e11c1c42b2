"""The fitted models, as one object. Each part is loaded when it is first used."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.base.resources import DATA
from lexdim.lexicon.evidence import PairTable
from lexdim.models.pair_network import PairNetwork
from lexdim.models.word_table import WordTable

SHIPPED_MODELS: Final = DATA / "models"


class Models:
    """The models in a folder that is laid out as SHIPPED_MODELS is."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.table = folder, WordTable(folder)
        self.weights, self.pair_network = cache(self._weights), cache(self._pair_network)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker loads its own."""
        return open_models, (self.folder,)

    def _weights(self, name: str) -> dict[str, Any]:
        with np.load(self.folder / f"{name}.npz") as arrays:
            return dict(arrays)

    def _pair_network(self, name: str) -> PairNetwork:
        return PairNetwork.of(self.weights(name))

    @cached_property
    def sequences(self) -> PairTable:
        """How often one form came just before another, held as a pair's adjective and noun."""
        table = pl.read_parquet(self.folder / "sequences.parquet", glob=False)
        return PairTable(table.rename({"first": "adjective", "second": "noun"}))


@cache
def open_models(folder: Path = SHIPPED_MODELS) -> Models:
    """Lexicons that use one folder share its models."""
    return Models(folder)
