"""The figures of groups, of years and of one text, in a real browser."""

from pathlib import Path

import polars as pl
import pytest
from test_groups import TEXTS, speeches
from test_pages import MARKUP, pytestmark, visit  # noqa: F401
from treebank import write

import lexdim
from lexdim.analysis.columns import Result, described
from lexdim.reports.group_pages import course_report


def test_each_page_draws_its_figure(command, visit):  # noqa: F811
    pl.DataFrame({MARKUP: [MARKUP, MARKUP, "b", None], "text": TEXTS}).write_csv("a.csv")
    for arguments, words in (
        (["find", "a.csv", "--column", "text", "--by", MARKUP], [MARKUP, "clustered by text"]),
        (["score", speeches(), "--by", "year", "--by", "prefix", "--years", "100"], ["1700-1799"]),
        (["score", write("a.txt", " ".join(TEXTS)), "--unit", "sentence"], ["We left."]),
    ):
        assert command(*arguments, "-o", "page.html").status == 0
        page = visit("page.html")
        canvas = page.wait_for_selector("figure[data-drawn] canvas", timeout=120_000)
        assert len(canvas.evaluate("canvas => canvas.toDataURL()")) > 20_000
        assert all(word in page.locator("body").inner_text() for word in words)


@pytest.mark.parametrize(
    ("arguments", "has_course"),
    [
        ("a.txt --unit paragraph", True),
        ("a.txt b.txt --unit paragraph", False),
        ("a.csv --unit sentence", False),
    ],
)
def test_only_one_text_has_a_course(command, arguments, has_course):
    for name in "a.txt", "b.txt", "a.csv":
        write(name, "\n\n".join(TEXTS * 2))
    assert command("score", *arguments.split(), "-o", "page.html").status == 0
    assert ('<figure id="course"' in Path("page.html").read_text(encoding="utf-8")) == has_course


def test_a_course_is_a_moving_mean_weighted_by_words():
    rows = lexdim.score(" ".join(TEXTS), unit="sentence")
    columns = described(Result.SENTENCES, {name: name for name in rows.columns})
    point = course_report(rows, columns, "sentence", {}).figures["course"].data["values"][2]
    near = rows[1:4]
    assert (point["measure"], point["first"], point["last"]) == ("concreteness", 2, 4)
    assert point["mean"] == pytest.approx(
        near["concreteness"].dot(near["words"]) / near["words"].sum(), abs=1e-3
    )
