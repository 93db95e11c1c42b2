"""Any norms beside lexdim's own columns. They never reach an estimate or a model."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import polars as pl

from lexdim.base.errors import LexdimError, check_choice
from lexdim.io.files import Location
from lexdim.lexicon.norms import MODALITIES, Norms, sensorimotor_norms
from lexdim.lexicon.own_norms import read_ratings

# By name, or as the command takes them: "valence=warriner.csv:V.Mean.Sum", or "lancaster".
NormsToAdd = Mapping[str, Location] | Iterable[str] | str

LANCASTER: Final = "lancaster"


@dataclass(frozen=True)
class AddedNorm:
    name: str
    origin: str  # its file and column
    norms: Norms

    @property
    def digest(self) -> str:
        ratings = self.norms.table.select("word", "rating").write_csv()
        return hashlib.sha256(ratings.encode()).hexdigest()[:12]


def _named(wanted: NormsToAdd) -> Iterator[tuple[str, str]]:
    if isinstance(wanted, Mapping):
        yield from ((name, os.fspath(place)) for name, place in wanted.items())
        return
    for item in [wanted] if isinstance(wanted, str) else wanted:
        name, equals, place = item.partition("=")
        if not equals and item != LANCASTER:
            raise LexdimError(
                f"Name the norm {item!r}, as in --add-norms valence=warriner.csv:V.Mean.Sum."
            )
        yield name, place if equals else item


def _file_and_column(place: str) -> tuple[str, str | None]:
    """A colon may also be a drive's, a URL's, or part of a file's or a column's name."""
    colons = [found.start() for found in re.finditer(r"(?<=..):(?!//)", place)]
    ways = [(place, None), *((place[:at], place[at + 1 :]) for at in colons)]
    return next((way for way in ways if Path(way[0]).expanduser().is_file()), ways[-1])


def files_of(wanted: NormsToAdd) -> list[str]:
    return [_file_and_column(place)[0] for _, place in _named(wanted)]


def read_added(wanted: NormsToAdd, **options: Any) -> tuple[AddedNorm, ...]:
    """`options` are those of `open_table`."""
    added: list[AddedNorm] = []
    for name, place in _named(wanted):
        if not re.fullmatch(r"[^\W\d]\w*", name):
            raise LexdimError(
                f"A norm's name has letters, digits and _, and begins with a letter: not {name!r}."
            )
        file, column = _file_and_column(place)
        if file == LANCASTER and not Path(file).is_file():
            added += _lancaster(name, column)
            continue
        option = f"--add-norms {name}={Path(file).name}:COLUMN"
        norms, column = read_ratings(file, column, option, names=(name,), **options)
        added.append(AddedNorm(name, f"{norms.name}, column {column}", norms))
    return tuple(added)


def _lancaster(name: str, sense: str | None) -> Iterator[AddedNorm]:
    for own in [check_choice("Lancaster norm", sense.lower(), MODALITIES)] if sense else MODALITIES:
        table = sensorimotor_norms()[1].select("word", rating=own, source=pl.lit(LANCASTER))
        yield AddedNorm(
            name if sense else f"{name}_{own}",
            f"the Lancaster Sensorimotor Norms, {own} strength",
            Norms(LANCASTER, table, (0.0, 5.0)),
        )
