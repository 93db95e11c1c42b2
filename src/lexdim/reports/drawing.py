"""What all charts share. The pages draw them live, and `export` saves them for print."""

from typing import Any, Final

import altair as alt
import polars as pl

WIDTH: Final = 720
INK, RED, BLUE = "#1b1b1b", "#b2182b", "#2166ac"


def chart_of(table: pl.DataFrame) -> Any:
    """As plain values, because Altair refuses a frame of over 5,000 rows."""
    number = pl.selectors.float()
    short = pl.when(number.abs() < 0.1).then(number.round_sig_figs(3)).otherwise(number.round(3))
    return alt.Chart({"values": table.with_columns(short).to_dicts()})


def styled(chart: Any) -> Any:
    return (
        chart.configure(font="Helvetica, Arial, sans-serif", background="white")
        .configure_axis(
            labelFontSize=12, titleFontSize=13, titleFontWeight="normal", gridColor="#eeeeee"
        )
        .configure_legend(labelFontSize=12, titleFontSize=12, titleFontWeight="normal")
        .configure_header(labelFontSize=13, title=None)
    )


def panels(panel: Any, table: pl.DataFrame, columns: int, **scales: str) -> Any:
    """One for each of the table's `measure`, so that users' names are only ever values."""
    order = table["measure"].unique(maintain_order=True).to_list()
    facet = alt.Facet("measure:N", sort=order, header=alt.Header(labelLimit=WIDTH // columns))
    return styled(panel.facet(facet, columns=columns).resolve_scale(**scales))
