"""The one way in for every table: texts, word lists, labelled pairs and norms."""

from functools import partial
from typing import Final

from lexdim.base.errors import LexdimError
from lexdim.io.source import Source
from lexdim.io.tables.delimited import read_delimited
from lexdim.io.tables.header import Header
from lexdim.io.tables.layout import Wanted
from lexdim.io.tables.parquet import read_parquet
from lexdim.io.tables.records import read_json
from lexdim.io.tables.sheets import read_workbook
from lexdim.io.tables.statistical import read_statistical
from lexdim.io.tables.table import Advance, OnFault, Opening, Table, fail_at

KINDS: Final = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "xlsx"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    ".parquet": "parquet",
    ".dta": "dta",
    **dict.fromkeys((".sav", ".zsav"), "sav"),
}
FORMATS: Final = (*dict.fromkeys(KINDS.values()), "tsv", "json")


def open_table(
    source: Source,
    wanted: Wanted,
    *,
    kind: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header: Header = None,
    advance: Advance = lambda _: None,
    on_fault: OnFault | None = None,
) -> Table:
    """The file's ending gives its kind, and any other ending is read as delimited text."""
    on_fault = on_fault or partial(fail_at, source.name)
    opening = Opening(source, wanted, encoding, sheet, header, advance, on_fault)
    kind = kind or KINDS.get(source.ending, "csv")
    if header is not None and kind not in ("csv", "tsv", "xlsx"):
        raise LexdimError(
            f"{source.name} names its columns, so it takes no {wanted.header_option}."
        )
    match kind:
        case "xlsx":
            return read_workbook(opening)
        case "parquet":
            return read_parquet(opening)
        case "jsonl" | "json":
            return read_json(opening)
        case "dta" | "sav":
            return read_statistical(opening, kind)
        case _:
            return read_delimited(opening, "\t" if kind == "tsv" else None)


def check_sheet(sheet: str | None, sources: list[Source], kind: str | None = None) -> None:
    if sheet and "xlsx" not in (kind or KINDS.get(source.ending) for source in sources):
        raise LexdimError("--sheet chooses a sheet of a workbook, and the input has no workbook.")
