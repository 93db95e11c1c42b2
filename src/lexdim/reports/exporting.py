"""A report's tables and figures as files, for a paper."""

from collections.abc import Sequence

import polars as pl

from lexdim.base.errors import LexdimError, check_choice, listing
from lexdim.base.results import Report
from lexdim.io.atomic import new_file, resolved
from lexdim.io.files import Location
from lexdim.io.tables.table import Notes
from lexdim.io.tables.writing import WRITERS

FIGURE_FORMATS = ("svg", "png", "pdf")
_WORDS = ("word", "adjective", "noun", "token", "lemma", "sentence")  # may come from any corpus
_PNG_SCALE = 3  # over 300 dots an inch at the width of a page


def export(
    report: Report,
    folder: Location,
    *,
    formats: Sequence[str] = FIGURE_FORMATS,
    keep: Sequence[Location] = (),
) -> None:
    """Save each table as CSV, and each figure in each format. It never replaces `keep`."""
    import vl_convert

    for ending in formats:
        check_choice("figure format", ending, FIGURE_FORMATS)
    target = resolved(folder)
    if clashes := {target / f"{name}.csv" for name in report.tables} & set(map(resolved, keep)):
        raise LexdimError(
            f"The export would replace the input {listing(clashes)}. Choose another folder."
        )
    target.mkdir(parents=True, exist_ok=True)
    for name, table in report.tables.items():
        words = [column for column in _WORDS if table.schema.get(column) == pl.String]
        with new_file(target / f"{name}.csv") as path:
            WRITERS[".csv"]([table], path, Notes({}, {}, words))
    for name, figure in report.figures.items() if formats else ():
        svg = vl_convert.vegalite_to_svg(figure.to_dict(validate=False), allowed_base_urls=[])
        for ending in formats:
            with new_file(target / f"{name}.{ending}") as path:
                if ending == "png":
                    path.write_bytes(vl_convert.svg_to_png(svg, scale=_PNG_SCALE))
                else:
                    path.write_bytes(
                        vl_convert.svg_to_pdf(svg) if ending == "pdf" else svg.encode()
                    )
