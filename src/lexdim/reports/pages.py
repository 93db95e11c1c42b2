"""Pages: single files that need no network. Everything put into them is escaped."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Final

import jinja2
import polars as pl

from lexdim.analysis.columns import Column
from lexdim.base.errors import LexdimError
from lexdim.base.results import Report, caption, cell_text
from lexdim.io.atomic import new_file
from lexdim.io.files import Location
from lexdim.io.tables.table import Notes
from lexdim.reports.headings import headings_of
from lexdim.reports.sortable import is_prose, sortable

MOST_ROWS: Final = 300_000  # a browser stalls on more


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("lexdim.reports")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters |= {
        "cell": cell_text,
        "caption": caption,
        "is_prose": is_prose,
        "headings": headings_of,
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": str}
    return environment


def render(template: str, path: Path, **values: Any) -> None:
    _templates().get_template(template).stream(**values).dump(str(path), "utf-8", "replace")


def write_report(report: Report, path: Path) -> None:
    specifications = {
        name: figure.to_dict(validate=False) for name, figure in report.figures.items()
    }
    library = ""
    if specifications:
        import vl_convert

        bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
        library = bundle.replace("</script", "<\\/script")
    render(
        "report.html",
        path,
        title=report.title,
        provenance=report.provenance,
        sections=report.sections,
        figures=specifications,
        library=library,
    )


def save_page(report: Report, file: Location) -> None:
    """Save a report as one HTML file that works offline."""
    with new_file(file) as path:
        write_report(report, path)


def write_table_page(
    batches: Iterable[pl.DataFrame],
    path: Path,
    notes: Notes,
    columns: dict[str, Column] | None = None,
) -> None:
    """`columns` are lexdim's own among the table's, whose main ones are put in view."""
    parts, rows = [], 0
    for frame in batches:
        parts.append(frame)
        if (rows := rows + len(frame)) > MOST_ROWS:
            raise LexdimError(
                f"A page holds {MOST_ROWS:,} rows, and this is more. Write .csv or .parquet "
                "instead."
            )
    table = sortable(pl.concat(parts), columns or {}, notes.definitions)
    render("table.html", path, title="lexdim results", provenance=notes.provenance, table=table)
