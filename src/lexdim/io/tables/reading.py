"""The one way in for every table: texts, word lists, labelled pairs and norms."""

from typing import Final

from lexdim.base.errors import LexdimError
from lexdim.io.files import Source
from lexdim.io.tables.delimited import read_delimited
from lexdim.io.tables.layout import Wanted
from lexdim.io.tables.table import Advance, OnFault, Table
from lexdim.io.tables.typed import read_json_lines, read_parquet, read_workbook

KINDS: Final = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "xlsx"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".parquet": "parquet",
}


def open_table(
    source: Source,
    wanted: Wanted,
    *,
    kind: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    advance: Advance = lambda _: None,
    on_fault: OnFault | None = None,
) -> Table:
    """The file's ending gives its kind, and any other ending is read as delimited text."""

    def fail(line: int, cause: str) -> None:
        raise LexdimError(f"{source.name}, line {line}: {cause}.")

    match kind or KINDS.get(source.ending):
        case "xlsx":
            return read_workbook(source, wanted, sheet, advance)
        case "parquet":
            return read_parquet(source, advance)
        case "jsonl":
            return read_json_lines(source, encoding, advance, on_fault or fail)
        case _:
            return read_delimited(source, wanted, encoding, advance, on_fault or fail)
