"""The charts of `compare`."""

from typing import Any

import altair as alt
import polars as pl

from lexdim.reports.drawing import INK, RED, WIDTH, chart_of, styled


def changes(table: pl.DataFrame, measure: str, sides: tuple[str, str]) -> Any:
    base = chart_of(table).encode(y=alt.Y("adjective:N", sort=None, title=None))
    has_intervals = "low" in table.columns
    ending = ", with its 95% interval" if has_intervals else ""
    x = alt.X("change:Q", title=f"← higher in {sides[0]}   |   higher in {sides[1]} →")
    values = [
        alt.Tooltip(f"value_{end}:Q", title=name) for end, name in zip("ab", sides, strict=True)
    ]
    chart = base.mark_circle(size=55, color=INK, opacity=1).encode(
        x, tooltip=["adjective:N", *values, "change:Q"]
    )
    if has_intervals:
        chart += base.mark_rule(color=INK).encode(x="low:Q", x2="high:Q")
    chart += chart_of(pl.DataFrame({"change": [0.0]})).mark_rule(color=RED).encode(x)
    title = alt.Title(f"{measure}: {sides[1]} minus {sides[0]}{ending}", fontWeight="normal")
    return styled(chart.properties(title=title, width=WIDTH - 120, height=17 * len(table) + 10))


def over_time(table: pl.DataFrame) -> Any:
    base = chart_of(table).encode(
        x=alt.X("years:O", title=None, axis=alt.Axis(labelAngle=-40, labelOverlap=True))
    )
    y = alt.Y("value:Q", title=None, scale=alt.Scale(zero=False))
    colour = alt.Color("adjective:N", title=None)
    bands = base.mark_area(opacity=0.12).encode(y="low:Q", y2="high:Q", color=colour)
    points = base.mark_point(filled=True, size=55, opacity=1).encode(
        y,
        colour,
        alt.Shape("adjective:N", title=None),
        tooltip=["adjective:N", "years:N", "value:Q", "low:Q", "high:Q"],
    )
    panel = (base.mark_line().encode(y, colour) + bands + points).properties(
        width=WIDTH - 80, height=240
    )
    return styled(panel.facet(row=alt.Row("measure:N", sort=None)).resolve_scale(y="independent"))
