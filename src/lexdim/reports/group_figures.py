"""Charts of groups' means, of their trend over years, and of one text's course."""

from typing import Any

import altair as alt
import polars as pl

from lexdim.reports.drawing import BLUE, WIDTH, chart_of, panels

_VALUES = ["group:N", "n:Q", "mean:Q", "low:Q", "high:Q"]


def _free(channel: Any, field: str, **axis: Any) -> Any:
    axis.setdefault("tickCount", 5)
    scale = alt.Scale(zero=False, nice=False, padding=12)
    return channel(f"{field}:Q", title=None, scale=scale, axis=alt.Axis(**axis))


def group_means(table: pl.DataFrame, by: str) -> Any:
    groups = table["group"].unique(maintain_order=True).to_list()
    base = chart_of(table).encode(alt.Y("group:N", scale=alt.Scale(domain=groups), title=by))
    points = base.mark_circle(size=70, color=BLUE, opacity=1)
    panel = base.mark_rule(color=BLUE).encode(_free(alt.X, "low"), x2="high:Q")
    panel += points.encode(_free(alt.X, "mean"), tooltip=_VALUES)
    panel = panel.properties(width=WIDTH // 2 - 60, height=20 * len(groups) + 20)
    return panels(panel, table, 2, x="independent")


def trend(table: pl.DataFrame) -> Any:
    """`year` is the middle of each `period`, and each `series` is a line."""
    series = table["series"].unique(maintain_order=True).to_list()
    periods = dict(table.select("year", "period").rows())
    ticks: dict[str, Any] = {"format": "d", "tickMinStep": 1, "tickCount": 10}
    if len(periods) <= 8:  # digits and dashes alone, so they are safe in an expression
        names = " : ".join(f"datum.value == {year} ? '{name}'" for year, name in periods.items())
        ticks |= {"values": sorted(periods), "labelExpr": f"{names} : ''", "labelFlush": False}
    colour: Any = alt.value(BLUE)
    if len(series) > 1:  # side by side, so that no interval hides another
        order = alt.Scale(domain=series)
        colour = alt.Color("series:N", title=None, scale=order, legend=alt.Legend(orient="top"))
        place = pl.col("series").cast(pl.Enum(series)).to_physical() - (len(series) - 1) / 2
        table = table.with_columns(pl.col("year") + place * (max(periods) - min(periods)) / 80)
    x, y = _free(alt.X, "year", labelOverlap="greedy", **ticks), _free(alt.Y, "mean")
    base = chart_of(table).encode(x, color=colour)
    panel = base.mark_rule().encode(_free(alt.Y, "low"), y2="high:Q")
    panel += base.mark_line(strokeWidth=1).encode(y)
    panel += base.mark_circle(size=45, opacity=1).encode(y, tooltip=_VALUES)
    panel = panel.properties(width=WIDTH - 80, height=130)
    return panels(panel, table, 1, y="independent").resolve_axis(x="independent")


def course(table: pl.DataFrame, unit: str) -> Any:
    """The mean of the units from `first` to `last`, around each `number`."""
    x = alt.X(
        "number:Q",
        title=unit.capitalize(),
        scale=alt.Scale(zero=False, nice=False),
        axis=alt.Axis(tickMinStep=1, tickCount=10, format=",d"),
    )
    base = chart_of(table).encode(x, _free(alt.Y, "mean"))
    tooltip = ["first:Q", "last:Q", "mean:Q", "begins:N"]
    panel = base.mark_line(color=BLUE) + base.mark_circle(size=120, opacity=0).encode(
        tooltip=tooltip
    )
    return panels(panel.properties(width=WIDTH - 80, height=130), table, 1, y="independent")
