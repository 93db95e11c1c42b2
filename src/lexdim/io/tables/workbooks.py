"""Writing xlsx, in which text stays text and nothing is cut short."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Final
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.tables.cells import as_text
from lexdim.io.tables.sheet_xml import NUMBER_FORMATS, column_letters, row_of_texts, write_rows
from lexdim.io.tables.sheets import ABOUT_SHEET
from lexdim.io.tables.table import MOST_COLUMNS, Notes

MOST_ROWS: Final = 1_048_575  # below the header
LONGEST_CELL: Final = 32_767
_ROWS_AT_ONCE = 20_000

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_RESULTS, _ABOUT = "xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml"
_PARTS = {_RESULTS: "worksheet", _ABOUT: "worksheet", "xl/styles.xml": "styles"}
_FROZEN_HEADER = (
    '<sheetViews><sheetView tabSelected="1" workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)
_SHEET_CLOSES = "</sheetData></worksheet>"


def check_fits(frame: pl.DataFrame, rows_before: int) -> None:
    advice = "Write .csv or .parquet instead."
    if rows_before + len(frame) > MOST_ROWS or frame.width > MOST_COLUMNS:
        raise LexdimError(
            f"A workbook holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this is more. "
            f"{advice}"
        )
    for column in (c for c in frame if not (c.dtype.is_numeric() or c.dtype.is_temporal())):
        texts = as_text(column).alias("cells")
        # Excel counts an emoji as two characters.
        for row in (texts.str.len_bytes() > LONGEST_CELL).arg_true():
            if len(texts[row].encode("utf-16-le")) > 2 * LONGEST_CELL:
                raise LexdimError(
                    f"Row {rows_before + row + 1:,} of {column.name!r} is over the "
                    f"{LONGEST_CELL:,} characters that a workbook's cell holds. {advice}"
                )


def write_workbook(batches: Iterable[pl.DataFrame], path: Path, notes: Notes) -> None:
    from isal import isal_zlib

    # The rows wait beside it, since the sheet and the archive both begin with their size.
    with path.with_suffix(".rows").open("w+b", buffering=0) as rows:
        done = 0
        for frame in batches:
            check_fits(frame, done)
            for part in frame.iter_slices(_ROWS_AT_ONCE):
                write_rows(part, done + 2, rows)
                done += len(part)
        widths = [min(max(len(name) + 2, 12), 40) for name in frame.columns]
        top = _sheet_opens(done + 1, widths, _FROZEN_HEADER)
        top += row_of_texts(1, frame.columns, bold=frame.width)
        member = ZipInfo(_RESULTS)
        member.compress_type, member.file_size = ZIP_DEFLATED, len(top) + rows.tell()
        rows.seek(0)
        with ZipFile(path, "w") as book:
            for name, xml in _small_parts(notes).items():
                book.writestr(ZipInfo(name), _encoded(xml), ZIP_DEFLATED)
            with book.open(member, "w") as sheet:
                # Four times as fast as zlib, which is all that zipfile offers.
                sheet._compressor = isal_zlib.compressobj(1, wbits=-15)  # type: ignore[attr-defined]
                sheet.write(_encoded(top))
                shutil.copyfileobj(rows, sheet)
                sheet.write(_SHEET_CLOSES.encode())


def _encoded(xml: str) -> bytes:
    return (_DECLARATION + xml).encode(errors="replace")


def _sheet_opens(height: int, widths: list[int], view: str = "") -> str:
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
        for number, width in enumerate(widths, 1)
    )
    return (
        f'<worksheet {_MAIN}><dimension ref="A1:{column_letters(len(widths) - 1)}{height}"/>'
        f"{view}<cols>{columns}</cols><sheetData>"
    )


def _small_parts(notes: Notes) -> dict[str, str]:
    """All of the archive but the sheet of results."""
    lines = [*notes.provenance.items(), (), *notes.definitions.items()]
    about = "".join(row_of_texts(number, line, bold=1) for number, line in enumerate(lines, 1))
    types = "".join(
        f'<Override PartName="/{name}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in {"xl/workbook.xml": "sheet.main", **_PARTS}.items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relations(
            {name.removeprefix("xl/"): kind for name, kind in _PARTS.items()}
        ),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        "<bookViews><workbookView/></bookViews>"
        '<sheets><sheet name="Results" sheetId="1" r:id="rId1"/>'
        f'<sheet name="{ABOUT_SHEET}" sheetId="2" r:id="rId2"/></sheets></workbook>',
        "xl/styles.xml": _styles(),
        _ABOUT: _sheet_opens(len(lines), [26, 80]) + about + _SHEET_CLOSES,
    }


def _relations(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _styles() -> str:
    def counted(tag: str, members: Iterable[str]) -> str:
        return f'<{tag} count="{len(listed := list(members))}">{"".join(listed)}</{tag}>'

    formats = dict(enumerate(NUMBER_FORMATS.values(), 164))  # lower numbers are Excel's own
    font = '<font>{}<sz val="11"/><name val="Calibri"/></font>'
    fill = '<fill><patternFill patternType="{}"/></fill>'
    style = '<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0"{}/>'
    applied = ' xfId="0" applyNumberFormat="1" applyFont="1"'
    looks = [(0, 0), (0, 1), *((number, 0) for number in formats)]
    lists = {
        "numFmts": (f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in formats.items()),
        "fonts": map(font.format, ("", "<b/>")),
        "fills": map(fill.format, ("none", "gray125")),  # Excel expects both
        "borders": ["<border><left/><right/><top/><bottom/><diagonal/></border>"],
        "cellStyleXfs": [style.format(0, 0, "")],
        "cellXfs": (style.format(*look, applied) for look in looks),
        "cellStyles": ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
    }
    return f"<styleSheet {_MAIN}>{''.join(map(counted, lists, lists.values()))}</styleSheet>"
