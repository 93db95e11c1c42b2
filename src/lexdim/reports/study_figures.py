"""The paper's figures, as `study` draws them."""

from typing import Any

import altair as alt
import numpy as np
import polars as pl

from lexdim.models.nonliteral import THRESHOLD_ALONE
from lexdim.reports.drawing import BLUE, INK, RED, WIDTH, chart_of, styled

_AXES = {
    "concreteness": "Concreteness of the noun (CONC)",
    "subj_profile": "Subjectivity profile (sum of the six features)",
    "subj_sum": "Subjectivity of the adjective (SUBJ)",
    "expected_concreteness": "Expected concreteness of the adjective (ExpCONC)",
}
_LABEL_GRID = (5, 13)


def _axis(channel: Any, values: pl.Series) -> Any:
    ends = values.sort().gather([0, -1]).to_list()
    scale = alt.Scale(domain=ends, zero=False, nice=False, padding=14)
    return channel(f"{values.name}:Q", title=_AXES[values.name], scale=scale)


def _searchable(table: pl.DataFrame, label: str, x: Any, y: Any, colour: Any, size: int) -> Any:
    """Points to hover over and zoom into, and a search box that rings and names its matches."""
    query = alt.param(
        name="search",
        value="",
        bind=alt.binding(input="search", name="Search ", placeholder="a word"),
    )
    tooltip = [f"{name}:{'N' if table[name].dtype == pl.String else 'Q'}" for name in table.columns]
    base = chart_of(table).encode(x, y)
    points = base.mark_circle(size=size, opacity=1, fillOpacity=0.55, clip=True, aria=False).encode(
        color=colour, tooltip=tooltip
    )
    found = base.transform_filter(
        f"length(trim(search)) > 1 && indexof(' ' + datum.{label}, ' ' + lower(trim(search))) >= 0"
    )
    rings = found.mark_point(size=50, color=INK, opacity=1, clip=True).encode(tooltip=tooltip)
    names = found.transform_window(place="row_number()").transform_filter("datum.place <= 30")
    inwards = alt.expr(f"datum.concreteness < {table['concreteness'].mean()!s} ? 'left' : 'right'")
    names = names.mark_text(
        align=inwards, dy=-10, fontSize=12, fontWeight="bold", clip=True
    ).encode(text=f"{label}:N")
    return (
        points.add_params(query, alt.selection_interval(name="zoom", bind="scales")) + rings + names
    )


def feature_accuracy(table: pl.DataFrame) -> Any:
    base = chart_of(table.drop("paper")).encode(y=alt.Y("features:N", sort=None, title=None))
    x = alt.X(
        "accuracy:Q",
        title="Accuracy, with its 95% interval",
        scale=alt.Scale(zero=False),
        axis=alt.Axis(format="%", tickCount=6),
    )
    points = base.mark_circle(size=70, color=INK, opacity=1).encode(
        x, tooltip=["features:N", "accuracy:Q"]
    )
    intervals = base.mark_rule(color=INK).encode(x="low:Q", x2="high:Q")
    panel = (points + intervals).properties(width=WIDTH // 2 - 40, height=220)
    return styled(panel.facet(column=alt.Column("reading:N", sort=None)))


def concreteness_against_profile(nouns: pl.DataFrame) -> Any:
    table = nouns.select("noun", "count", "concreteness", subj_profile="sum")
    x, y = _axis(alt.X, table["concreteness"]), _axis(alt.Y, table["subj_profile"])
    chart = _searchable(table, "noun", x, y, alt.value(BLUE), 22)
    if table["concreteness"].n_unique() > 1:
        line = np.polynomial.Polynomial.fit(table["concreteness"], table["subj_profile"], 1)
        ends = pl.DataFrame({"concreteness": line.domain, "subj_profile": line(line.domain)})
        chart += chart_of(ends).mark_line(color=RED, clip=True).encode(x, y)
    return styled(chart.properties(width=WIDTH, height=420))


def pair_space(pairs: pl.DataFrame, measure: str) -> Any:
    phrase = pl.concat_str("adjective", "noun", separator=" ").alias("pair")
    table = pairs.select(phrase, "count", "concreteness", measure, "nonliteral")
    x, y = _axis(alt.X, table["concreteness"]), _axis(alt.Y, table[measure])
    scale = alt.Scale(domain=[0, 1], range=["#a6c8e4", "#f0a860", "#8e0f20"], interpolate="lab")
    colour = alt.Color("nonliteral:Q", title="Non-literal", scale=scale)
    chart = _searchable(table, "pair", x, y, colour, 14)
    if measure == "expected_concreteness":
        ends = table[measure].sort().gather([0, -1])
        diagonal = chart_of(pl.DataFrame({"concreteness": ends, measure: ends}))
        chart += diagonal.mark_line(
            color="#555555", strokeDash=[5, 4], strokeWidth=1, clip=True
        ).encode(x, y)
    is_flagged = pl.col("nonliteral").fill_null(0) >= THRESHOLD_ALONE
    labelled = _spread_out(table, measure)
    for style, rows in (
        ("italic", labelled.filter(is_flagged)),
        ("normal", labelled.filter(~is_flagged)),
    ):
        marks = chart_of(rows).encode(x, y).transform_filter("length(trim(search)) < 2")
        text: dict[str, Any] = {"dy": -9, "fontSize": 12, "fontStyle": style, "clip": True}
        chart += marks.mark_text(stroke="white", strokeWidth=3, strokeJoin="round", **text).encode(
            text="pair:N"
        )
        chart += marks.mark_text(color=INK, **text).encode(text="pair:N")
        chart += marks.mark_circle(color=INK, size=16, opacity=1, clip=True)
    return styled(chart.properties(width=WIDTH, height=520))


def _spread_out(table: pl.DataFrame, measure: str) -> pl.DataFrame:
    """The commonest pair near the middle of each cell of a grid, so that no labels collide."""
    x, y = (
        (pl.col(name) - pl.col(name).min())
        / (pl.col(name).max() - pl.col(name).min() + 1e-9)
        * cells
        for name, cells in zip(("concreteness", measure), _LABEL_GRID, strict=True)
    )
    placed = table.with_columns(x=x, y=y).filter(
        (pl.col("x") % 1).is_between(0.3, 0.7), (pl.col("y") % 1).is_between(0.15, 0.75)
    )
    # Among the very commonest pairs few are flagged, and those are what the figure is about.
    is_clear = (pl.col("nonliteral") > 0.95) & (pl.col(measure) > pl.col(measure).median())
    firsts = placed.sort(is_clear.fill_null(False), descending=True, maintain_order=True).filter(
        pl.struct(pl.col("x", "y").floor()).is_first_distinct(), pl.col("pair").str.len_chars() < 21
    )
    return firsts.drop("x", "y")
