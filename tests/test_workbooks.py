"""What is written as xlsx comes back from two other libraries as it was."""

import zipfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import load_workbook

from lexdim.io.tables import workbooks
from lexdim.io.tables.cells import column_of
from lexdim.io.tables.table import Notes

KEPT = [
    True,
    -7,
    10**14,
    0.1 + 0.2,
    1e-300,
    "007",
    datetime(2024, 3, 4, 1, 2, 3, 500_000),
    time(10, 30),
]


def written(*frames):
    workbooks.write_workbook(frames, Path("a.xlsx"), Notes({"made by": "a & b"}, {"x": "<x>"}))
    return list(openpyxl.load_workbook("a.xlsx", read_only=True)["Results"].values)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        *((value, value) for value in (*KEPT, timedelta(hours=36))),
        (date(2024, 3, 4), datetime(2024, 3, 4)),
        (Decimal("1.25"), 1.25),
        (10**15, str(10**15)),
        (float("nan"), "NaN"),
        (date(1850, 1, 2), "1850-01-02"),
        (datetime(2024, 3, 4, tzinfo=UTC), "2024-03-04 00:00:00+00:00"),
        ([1, 2], "[1, 2]"),
    ],
)
def test_a_column_of_each_type(value, expected):
    rows = written(pl.DataFrame({"x": [None, value], "none": None, "y": "z"}))
    assert repr(rows) == repr([("x", "none", "y"), (None, None, "z"), (expected, None, "z")])


def test_each_cell_of_a_mixed_column_has_its_own_type():
    cells = [date(2024, 3, 4), *KEPT, None, 10**30, float("inf"), datetime(2024, 3, 4, 5)]
    expected = [datetime(2024, 3, 4), *KEPT, None, str(10**30), "Infinity", cells[-1]]
    assert repr([row[0] for row in written(column_of(cells).to_frame("x"))[1:]]) == repr(expected)


PIECES = st.sampled_from(["_x0041_ ", "_", "\r", "\n", "\x01", "&amp;", "]]>", " ", "=A1"])


@given(
    st.lists(
        st.lists(PIECES | st.text("aé猫😀<>", min_size=1), min_size=1).map("".join), min_size=1
    )
)
@example(["<r><t>a</t></r>", ' "a,b" \r\n'])
def test_any_text_is_kept(texts):
    written(pl.DataFrame({texts[0]: texts}))
    rows = load_workbook("a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [cell for (cell,) in rows] == [texts[0], *texts]


def test_batches_follow_one_another():
    frame = pl.DataFrame({"n": range(7), "text": [f" a\r\n<{n}> " for n in range(7)]})
    rows = [("n", "text"), *frame.rows()]
    assert len(written(frame[:0], frame[:5], frame[5:], frame[:0])) == len(rows)
    book = load_workbook("a.xlsx")
    results, about = (book.get_sheet_by_index(n, load_merged_cells=False) for n in (0, 1))
    assert list(map(tuple, results.to_python())) == rows
    assert about.to_python() == [["made by", "a & b"], ["", ""], ["x", "<x>"]]
    assert zipfile.ZipFile("a.xlsx").testzip() is None
    assert written(frame[:0]) == rows[:1]
