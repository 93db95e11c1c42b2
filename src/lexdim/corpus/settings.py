"""How a corpus is to be read."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from lexdim.annotate.tagsets import tagsets
from lexdim.base.errors import LexdimError, check_choice
from lexdim.io.files import UNITS
from lexdim.io.source import Source
from lexdim.io.streams import codec
from lexdim.io.tables.header import Header, header_rows

_FILE_GROUPINGS = ("folder", "file", "prefix")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?=(?:(?:0[1-9]|1[0-2])[0-3]\d)?(?!\d))")  # also in 20200115


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `build` that can change its counts."""

    format: str | None = None
    unit: str = "file"
    encoding: str = "utf-8"
    column: str | None = None
    sheet: str | None = None
    header: Header = None
    tagset: str | None = None
    fields: str | None = None
    spacy: str | None = None
    group_by: str | None = None
    years: str | None = None
    skip_bad: bool = False
    allow_incomplete: bool = False

    def __post_init__(self) -> None:
        check_choice("unit", self.unit, UNITS)
        codec(self.encoding)
        header_rows(self.header)
        if self.tagset:
            check_choice("tag set", self.tagset, tagsets())
        if self.years:
            self._year_ranges()

    @property
    def group_field(self) -> str | None:
        """The metadata field that names the groups, unless the files' names do."""
        return None if self.group_by in _FILE_GROUPINGS else self.group_by

    def group_of(self, source: Source) -> str | None:
        """The group of whatever in a file has none of its own."""
        return self.group_name(self._value_in_name(source))

    def _value_in_name(self, source: Source) -> str | None:
        if self.group_by == "folder":
            inner = PurePosixPath(source.path).parent.name
            return inner or (source.archive.plain_name.stem if source.archive else None)
        if self.group_by == "prefix":
            return re.split(r"[-_ .]", source.plain_name.name)[0]
        if self.group_by == "year":
            return (year := _YEAR.search(source.plain_name.stem)) and year[0]
        return source.plain_name.stem if self.group_by == "file" else None

    def group_name(self, value: str | None) -> str | None:
        """The group for a value: itself, or with `years` the range that its year falls in."""
        if not value or not self.years:
            return value or None
        if not (match := _YEAR.search(value)):
            return None
        year = int(match[0])
        if self.years.isdigit():
            first = year - year % int(self.years)
            ranges = [(first, first + int(self.years) - 1)]
        else:
            ranges = self._year_ranges()
        names = (f"{a}-{b}" if a < b else str(a) for a, b in ranges if a <= year <= b)
        return next(names, None)

    def _year_ranges(self) -> list[tuple[int, int]]:
        years = (self.years or "").replace(" ", "")
        ranges = sorted((int(a), int(b)) for a, b in re.findall(r"(\d{4})-(\d{4})", years))
        edges = [edge for first, last in ranges for edge in (first, last + 0.5)]
        is_well_formed = re.fullmatch(r"[1-9]\d{0,2}|\d{4}-\d{4}(,\d{4}-\d{4})*", years)
        if not is_well_formed or edges != sorted(edges):
            raise LexdimError(
                f"Cannot read the years {self.years!r}. Give a width, such as 10, or ranges that "
                "do not overlap, such as 1900-1949,1950-1999."
            )
        return ranges
