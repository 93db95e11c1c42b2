"""Tables whose cells have types of their own: workbooks, JSON Lines and Parquet."""

import io
import json
import zipfile
from collections.abc import Iterator
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.io.files import Source
from lexdim.io.tables.layout import SAMPLE_ROWS, Wanted, find_header, unique_names
from lexdim.io.tables.table import (
    BATCH_CHARACTERS,
    BATCH_ROWS,
    Advance,
    OnFault,
    Rows,
    Table,
    default_names,
)

ABOUT_SHEET: Final = "About lexdim"
LARGEST_WORKBOOK: Final = 2_000_000_000  # bytes, unpacked; a workbook cannot be streamed


def read_workbook(source: Source, wanted: Wanted, sheet: str | None, advance: Advance) -> Table:
    import fastexcel

    with source.open_raw() as raw:
        data = source.decompress(raw).read()
    try:
        if zipfile.is_zipfile(stream := io.BytesIO(data)) and (
            sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            > LARGEST_WORKBOOK
        ):
            raise LexdimError(
                f"{source.name} unpacks to over 2 GB, the limit for a workbook. Save it as CSV."
            )
        book = fastexcel.read_excel(data)
        if sheet and sheet not in book.sheet_names:
            raise LexdimError(
                f"{source.name} has no sheet {sheet!r}. It has {listing(book.sheet_names)}."
            )
        names = [sheet] if sheet else [name for name in book.sheet_names if name != ABOUT_SHEET]
        texts = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in names
        }
        samples = {name: text.head(SAMPLE_ROWS).rows() for name, text in texts.items() if len(text)}
        name = _only_sheet(source, samples, wanted)
        first, has_header = find_header(samples[name], wanted)
        start = first + has_header
        text = texts[name][start:]
        typed = (
            text
            if text.is_empty()
            else book.load_sheet(
                name, header_row=None, skip_rows=start, schema_sample_rows=None
            ).to_polars()
        )
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise LexdimError(
            f"{source.name} is not a workbook that opens ({str(error).splitlines()[0]})."
        ) from error

    header = samples[name][first] if has_header else [None] * text.width
    kept = [i for i in range(text.width) if header[i] or text[:, i].is_not_null().any()]
    columns = unique_names([header[i] for i in kept]) if has_header else default_names(len(kept))
    frame = pl.DataFrame(
        {
            column: _as_saved(typed[:, i], text[:, i])
            for column, i in zip(columns, kept, strict=True)
        }
    )
    used = np.flatnonzero(np.any([column.is_not_null().to_numpy() for column in frame], axis=0))

    def batches() -> Iterator[Rows]:
        for rows in np.array_split(used, len(used) // BATCH_ROWS + 1):
            yield Rows(frame[rows], rows + start + 1)
            advance(source.size * len(rows) // max(len(used), 1))

    return Table(source.name, batches(), has_header=has_header)


def _only_sheet(
    source: Source, samples: dict[str, list[tuple[str | None, ...]]], wanted: Wanted
) -> str:
    fitting = [
        name for name, rows in samples.items() if wanted.is_in(rows[find_header(rows, wanted)[0]])
    ]
    names = fitting or list(samples)
    if not names:
        raise LexdimError(f"{source.name} is empty.")
    if len(names) > 1:
        raise LexdimError(
            f"{source.name} has several sheets: {listing(names)}. Choose one with --sheet, or "
            "save it alone."
        )
    return names[0]


def _as_saved(typed: pl.Series, text: pl.Series) -> pl.Series:
    """Whole numbers without a decimal point, dates without a time, and "NA" as the text it is."""
    if typed.null_count() > text.null_count() or typed.dtype in (pl.Null, pl.String):
        return text
    if typed.dtype.is_float() and ((typed == typed.floor()) & (typed.abs() < 2**53)).all():
        return typed.cast(pl.Int64)
    if typed.dtype == pl.Datetime and (typed.dt.truncate("1d") == typed).all():
        return typed.dt.date()
    return typed


def read_parquet(source: Source, advance: Advance) -> Table:
    def batches() -> Iterator[Rows]:
        with source.open_raw() as raw:
            is_local = not (source.archive or source.compression) and source.local_path
            try:
                table = pl.scan_parquet(
                    source.path if is_local else source.decompress(raw).read(), glob=False
                )
                total = table.select(pl.len()).collect().item()
                if not total:
                    yield Rows(table.collect(), np.arange(0))
                done = 0
                for frame in table.collect_batches(chunk_size=BATCH_ROWS):
                    yield Rows(frame, np.arange(len(frame)) + done + 1)
                    advance(source.size * len(frame) // max(total, 1))
                    done += len(frame)
            except pl.exceptions.PolarsError as error:
                raise LexdimError(
                    f"{source.name} is not a Parquet file that opens ({error})."
                ) from error

    return Table(source.name, batches())


def read_json_lines(source: Source, encoding: str, advance: Advance, on_fault: OnFault) -> Table:
    """Read twice: a field may first appear, or first show its type, on the last line."""
    schema = pl.DataFrame()
    skipped: set[int] = set()
    for lines in _numbered_lines(source, encoding, skipped, None):
        try:
            frame = _parse(lines)
        except pl.exceptions.PolarsError:
            for number in [number for number, line in lines.items() if not _is_object(line)]:
                on_fault(number, "this line is not one JSON object")
                skipped.add(number)
                del lines[number]
            frame = _parse_or_fail(source, lines)
        try:
            schema = pl.concat([schema, frame.clear()], how="diagonal_relaxed")
        except pl.exceptions.PolarsError as error:
            raise LexdimError(
                f"{source.name}: a field's type changes from line to line ({error})."
            ) from error
    if not schema.width:
        raise LexdimError(f"{source.name} is empty.")
    batches = (
        Rows(_parse_or_fail(source, lines, schema.schema), np.array(list(lines)))
        for lines in _numbered_lines(source, encoding, skipped, advance)
    )
    return Table(source.name, batches)


def _numbered_lines(
    source: Source, encoding: str, skipped: set[int], advance: Advance | None
) -> Iterator[dict[int, str]]:
    with source.open_text(encoding, advance) as stream:
        done = 0
        while lines := stream.readlines(BATCH_CHARACTERS):
            yield {
                n: line.strip()
                for n, line in enumerate(lines, done + 1)
                if not line.isspace() and n not in skipped
            }
            done += len(lines)


def _parse(lines: dict[int, str], schema: pl.Schema | None = None) -> pl.DataFrame:
    if not lines:
        return pl.DataFrame(schema=schema)
    return pl.read_ndjson(
        "\n".join(lines.values()).encode(), schema=schema, infer_schema_length=None
    )


def _parse_or_fail(
    source: Source, lines: dict[int, str], schema: pl.Schema | None = None
) -> pl.DataFrame:
    try:
        return _parse(lines, schema)
    except pl.exceptions.PolarsError as error:
        raise LexdimError(
            f"{source.name}, from line {min(lines)}: the fields do not make a table ({error})."
        ) from error


def _is_object(line: str) -> bool:
    def refuse(constant: str) -> None:
        raise ValueError(constant)

    try:
        return isinstance(json.loads(line, parse_constant=refuse), dict)
    except (ValueError, RecursionError):
        return False
