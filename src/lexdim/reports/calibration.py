"""The chart of how often a model's probabilities come true."""

from typing import Any

import altair as alt
import polars as pl

from lexdim.reports.drawing import INK, RED, chart_of, styled

_SIDE = 360


def calibration_chart(bands: pl.DataFrame, title: str, predicted: str, observed: str) -> Any:
    """`predicted` and `observed` are the titles of the axes."""
    scale, axis = alt.Scale(domain=[0, 1], padding=12), alt.Axis(format="%", tickCount=5)
    x = alt.X("predicted:Q", title=predicted, scale=scale, axis=axis)
    y = alt.Y("observed:Q", title=observed, scale=scale, axis=axis)
    size = alt.Size("rows:Q", title="Rows", scale=alt.Scale(range=[20, 300]))
    ideal = chart_of(pl.DataFrame({"predicted": [0.0, 1.0], "observed": [0.0, 1.0]}))
    chart = (
        ideal.mark_line(color=RED, strokeDash=[5, 4], strokeWidth=1).encode(x, y)
        + chart_of(bands).mark_rule(color=INK).encode(x, y="low:Q", y2="high:Q")
        + chart_of(bands)
        .mark_circle(color=INK, opacity=1)
        .encode(x, y, size, tooltip=["rows:Q", "predicted:Q", "observed:Q"])
    )
    heading = alt.Title(title, fontWeight="normal")
    return styled(chart.properties(title=heading, width=_SIDE, height=_SIDE))
