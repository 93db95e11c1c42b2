"""Each control's distribution in each condition, before and after matching."""

from typing import Any

import altair as alt
import polars as pl

from lexdim.reports.drawing import WIDTH, panels


def distributions(histograms: pl.DataFrame) -> Any:
    # Matched conditions lie on top of each other, so each has its own dashes as well as colour.
    conditions = histograms["condition"].unique(maintain_order=True).to_list()
    legend = alt.Legend(title=None, orient="top", columns=4, symbolType="stroke", symbolSize=500)
    by_condition: dict[str, Any] = {"scale": alt.Scale(domain=conditions), "legend": legend}
    table = histograms.with_columns(measure=pl.format("{}: {}", "control", "stage"))
    panel = (
        alt.Chart({"values": table.to_dicts()})
        .mark_line(interpolate="step", strokeWidth=2)
        .encode(
            alt.X("value:Q", title=None, scale=alt.Scale(zero=False, nice=False)),
            alt.Y("share:Q", title="Share of items", axis=alt.Axis(format="%", tickCount=4)),
            alt.Color("condition:N", **by_condition),
            alt.StrokeDash("condition:N", **by_condition),
        )
        .properties(width=WIDTH // 2 - 40, height=150)
    )
    return panels(panel, table, 2, x="independent")
