"""`--by`, `--years` and `summarize`."""

import warnings
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from treebank import write

import lexdim
from lexdim.analysis.clustered import Clusters
from lexdim.analysis.summary import Runs

TEXTS = [
    "A red car passed. It was a lovely day.",
    "The old wall had a dark history. We left.",
    "An empty promise is a bad thing. She ate a big apple.",
    "He wore a heavy coat. The cold wind was awful.",
]
ENDS = ("", "_low", "_high")


def interval(row, name):
    return [row[name + end] for end in ENDS]


def test_independent_rows_get_welchs_interval_and_hedges_g():
    rng = np.random.default_rng(0)
    a, b = rng.normal(0, 1, 40), rng.normal(1, 1.2, 25)
    table = pl.DataFrame({"arm": ["b"] * 25 + ["a"] * 40, "x": [*b, *a]})
    summary = lexdim.summarize(table, "arm")
    assert summary.columns[:6] == ["arm", "rows", "x", "x_low", "x_high", "x_n"]
    first, second = summary.to_dicts()
    welch = stats.ttest_ind(b, a, equal_var=False)
    assert interval(first, "x_difference") == interval(first, "x_effect") == [None] * 3
    assert interval(second, "x_difference") == pytest.approx(
        [b.mean() - a.mean(), *welch.confidence_interval()]
    )
    cohen = (b.mean() - a.mean()) / np.sqrt((39 * a.var(ddof=1) + 24 * b.var(ddof=1)) / 63)
    assert second["x_effect"] == pytest.approx(cohen * (1 - 3 / 251))
    ends = np.array(interval(second, "x_effect")[1:]) * welch.statistic / cohen
    assert stats.nct.cdf(welch.statistic, welch.df, ends) == pytest.approx([0.975, 0.025], abs=1e-3)


def test_texts_in_both_groups_get_the_paired_interval():
    rng = np.random.default_rng(1)
    a = rng.normal(0, 5, 12)
    b = a + rng.normal(1, 1, 12)
    table = pl.DataFrame({"id": [*range(12)] * 2, "wave": [1] * 12 + [2] * 12, "x": [*a, *b]})
    row = lexdim.summarize(table, "wave", cluster="id").row(1, named=True)
    assert interval(row, "x_difference")[1:] == pytest.approx(
        stats.ttest_rel(b, a).confidence_interval()
    )


@pytest.mark.parametrize("doc", ["doc", "lexdim_doc"])
def test_repeating_each_texts_rows_narrows_no_interval(doc):
    once = pl.DataFrame({"g": list("aaabbb"), doc: range(6), "x": [1.0, 2, 4, 3, 7, 8]})
    wanted = pl.col("^x(_difference)?(_low|_high)?$")
    many = lexdim.summarize(pl.concat([once] * 50), "g")
    assert many.select("rows", "texts").row(0) == (150, 3)
    alone = lexdim.summarize(once.drop(doc), "g")
    assert many.select(wanted).row(1) == pytest.approx(alone.select(wanted).row(1))


@given(st.lists(st.integers(1, 9), min_size=2, max_size=7))
def test_the_interval_is_that_of_the_matrix_formulas(sizes):
    text = np.arange(len(sizes)).repeat(sizes)
    n, x = len(text), np.random.default_rng(0).normal(size=len(text))
    residual_maker, columns = np.eye(n) - 1 / n, []
    for own in (text == at for at in range(len(sizes))):
        values, vectors = np.linalg.eigh(residual_maker[own][:, own])
        columns.append(residual_maker[:, own] @ (vectors / np.sqrt(values)) @ vectors.sum(0) / n)
    g = np.column_stack(columns)
    values = np.linalg.eigvalsh(g.T @ (text[:, None] == text) @ g)
    freedom, error = values.sum() ** 2 / (values**2).sum(), np.linalg.norm(g.T @ x)
    half = stats.t.ppf(0.975, freedom) * error
    found = Clusters.of(1, np.zeros(n, int), text).estimates(np.ones(n), x, np.zeros(n))
    seen = ((g.T @ x / error) ** 3).sum() * np.sqrt(freedom + 1)
    assumed = np.clip(seen + 6 * seen**3, -10, 10)
    shift = error * assumed / np.sqrt(freedom + 1) * (2 * stats.norm.ppf(0.975) ** 2 + 1) / 6
    assert found["mean_high"][0] == pytest.approx(x.mean() + half + max(shift, 0))
    assert found["mean_low"][0] == pytest.approx(x.mean() - half + min(shift, 0))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_few_texts_get_an_interval_that_allows_for_a_long_tail(sign):
    groups, size, truth = 2000, 20, sign * np.exp(0.5)
    x = sign * np.random.default_rng(0).lognormal(size=groups * size)
    found = lexdim.summarize(pl.DataFrame({"g": np.arange(groups).repeat(size), "x": x}), "g")
    assert 0.93 < ((found["x_low"] <= truth) & (found["x_high"] >= truth)).mean() < 0.99


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "b", None]), st.integers(0, 4), st.none() | st.integers(0, 9)
        ),
        max_size=30,
    ),
    st.integers(0, 30),
)
def test_parts_add_up_to_the_whole(rows, cut):
    table = pl.DataFrame(rows, {"g": pl.String, "doc": pl.Int64, "x": pl.Int64}, orient="row")
    parts = [Runs.of([part["g"]], part["doc"], [part["x"]]) for part in (table[:cut], table[cut:])]
    with warnings.catch_warnings(action="ignore", category=lexdim.LexdimWarning):
        whole, added = lexdim.summarize(table, "g"), Runs.together(parts).summary(["g"], ["x"])
    assert whole["rows"].sum() == len(rows)
    for ours, theirs in zip(added.table().rows(), whole.rows(), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-6)
        assert all(np.isfinite(value) for value in ours[1:] if value is not None)


def test_only_sums_are_kept_of_a_texts_rows():
    rows = pl.Series(np.arange(10_000))
    assert len(Runs.of([rows % 2], rows // 5000, [rows]).sums) == 4


def test_one_text_has_no_interval_and_a_notice():
    with pytest.warns(lexdim.LexdimWarning, match="two texts.*noun"):
        groups = lexdim.score(TEXTS[0], per_token=True, by="word_class")
    assert groups["concreteness_low"].is_null().all()
    assert groups["concreteness"].count() >= 3


@pytest.mark.parametrize(
    "ordered",
    [
        ["-10", "-2", "0.25", "0.5", "2", "10", "NA", None],
        ["0,125", "0,5", "2", "10,5", "1.000,5", "2 000"],
        ["$900", "$1,000", "$20,000"],
        ["arm 2", "Arm 3", "arm 10", "b"],
        ["9-17", "18-24", "100+"],
        ["2023-12-31", "2024-1-5", "2024-01-20"],
        ["12/31/2023", "2/1/2024 9:00", "10/1/2024", "unknown"],
        ["31/12/2023", "13/01/2024", "1/2/2024"],
        ["31.12.2023", "02.01.2024", "01.02.2024"],
        ["January", "February", "April"],
        ["Dec 2023", "Jan 2024", "Apr 2024"],
        [date(2023, 12, 31), date(2024, 1, 1), None],
        [False, True],
        [2, 10],
        [None],
        pl.Series(["low", "medium", "high"], dtype=pl.Enum(["low", "medium", "high"])),
        pl.Series(["w2", "w10"], dtype=pl.Categorical),
    ],
    ids=lambda labels: str(labels[0]),
)
def test_groups_come_in_their_natural_order(ordered):
    table = pl.DataFrame({"g": ordered}).with_row_index("x").reverse()
    assert lexdim.summarize(table, "g")["x"].to_list() == list(range(len(ordered)))


def test_dates_that_could_be_either_way_round_get_a_notice():
    with pytest.warns(lexdim.LexdimWarning, match="month, day"):
        lexdim.summarize(pl.DataFrame({"g": ["1/2/2024", "2/1/2024"]}), "g")


def test_blanks_and_stray_spaces_make_no_groups_of_their_own():
    table = pl.DataFrame({"g": ["a", "a ", " ", None, "b"], "h": [None, None, 1, 1, 2]})
    assert lexdim.summarize(table, ["g", "h"]).rows() == [("b", 2, 1), ("a", None, 2), (None, 1, 2)]


def speeches():
    names = ["old/a_1789.txt", "old/b-1801.txt", "new/a 1849.txt", "new/b.2001.txt"]
    for name, text in zip(names, TEXTS, strict=True):
        Path("c2020", name).parent.mkdir(parents=True, exist_ok=True)
        write(f"c2020/{name}", text)
    return Path("c2020")


@pytest.mark.filterwarnings("ignore:An interval needs")
@pytest.mark.parametrize("verb", ["score", "find", "metaphors"])
@pytest.mark.parametrize(
    ("by", "years", "groups"),
    [
        ("folder", None, ["new", "old"]),
        ("prefix", None, ["a", "b"]),
        ("year", None, ["1789", "1801", "1849", "2001"]),
        ("year", 50, ["1750-1799", "1800-1849", "2000-2049"]),
        ("file", "1700-1899,1900-2099", ["1700-1899", "1900-2099"]),
    ],
)
def test_files_group_in_the_command_as_in_python(command, verb, by, years, groups):
    table = getattr(lexdim, verb)(speeches(), by=by, years=years)
    assert table[by].to_list() == groups
    assert command(verb, "c2020", "--by", by, *["--years", years] * bool(years)).out == (
        table.write_csv()
    )


def test_files_group_as_in_build():
    for by, years in ("folder", None), ("prefix", None), ("file", 50):
        built = lexdim.build(speeches(), group_by=by, years=years, workers=1, progress=False)
        assert lexdim.score(speeches(), by=by, years=years)[by].to_list() == sorted(built.groups)


def test_a_file_with_no_year_is_named_and_kept(command):
    write(f"{speeches()}/notes.txt", TEXTS[0])
    outcome = command("score", "c2020", "--years", "1700-1899")
    assert outcome.table.select("year", "rows").rows() == [("1700-1899", "3"), (None, "2")]
    assert "notes.txt" in outcome.err
    assert "no period for 2001" in outcome.err


def test_a_tables_own_column_wins_and_else_its_name_serves(command):
    write("w_1999.csv", f"Year,date,text\n2003,5/1/1987,{TEXTS[0]}\n2011,5/1/1989,{TEXTS[1]}\n")
    assert command("score", "w_1999.csv", "--years", "10").table["Year"].to_list() == [
        "2000-2009",
        "2010-2019",
    ]
    both = command("find", "w_1999.csv", "--by", "prefix", "--by", "date", "--years", "10").table
    assert both.select("prefix", "date", "texts").rows() == [("w", "1980-1989", "2")]


def test_lists_of_words_group_by_file(command):
    lists = write("a_1.txt", "dog\ntable\n"), write("b_1.txt", "idea\ntruth\nhope\n")
    table = command("words", *lists, "--by", "prefix").table
    assert table["rows"].to_list() == ["2", "3"]
    assert float(table["concreteness_difference_high"][1]) < 0
    assert lexdim.pairs(["red car", "red door"], by=["adjective"])["rows"].to_list() == [2]


def test_several_groups_of_several_columns_by_sentence():
    arms = {"arm": list("aaaabbbb"), "wave": [10, 10, 2, 2] * 2}
    pl.DataFrame(arms | {"Q1": TEXTS * 2, "Q2": TEXTS[::-1] * 2}).write_csv("s.csv")
    options = {"column": ["Q1", "Q2"]}
    wide = lexdim.score(Path("s.csv"), by=["arm", "wave"], **options)
    assert wide.select("arm", "wave").rows() == [("a", "2"), ("a", "10"), ("b", "2"), ("b", "10")]
    assert wide["Q2_concreteness_difference"][2] == 0
    by, options = ["arm", "column"], options | {"unit": "sentence"}
    long = lexdim.score(Path("s.csv"), by=by, **options)
    assert long.select("rows", "texts").rows() == [(8, 4)] * 4
    assert long.equals(lexdim.summarize(lexdim.score(Path("s.csv"), **options), by))


def test_a_group_without_pairs_is_still_listed(command):
    write("a.csv", "g,doc,text\na,7,A red car.\na,7,A big dog.\nb,7,We left.\n")
    table = command("find", "a.csv", "--by", "g").table
    assert table.select("g", "rows", "texts", "delta_n").rows() == [
        ("a", "2", "2", "2"),
        ("b", "0", "0", "0"),
    ]
    assert "lexdim_doc" not in table.columns
    assert command("find", write("b.csv", "g,text\n"), "--by", "g").table.is_empty()


def test_added_norms_are_grouped_and_defined(command):
    write("v.csv", "word,v\ncar,5\nwall,3\napple,7\ncoat,6\n")
    command("score", speeches(), "--by", "folder", "--add-norms", "v=v.csv", "-o", "out.xlsx")
    import openpyxl

    cells = [c for s in openpyxl.load_workbook("out.xlsx") for row in s.values for c in row]
    assert "The group's mean of v, less the first group's." in cells
    assert command("score", "a car", "--add-norms", "v=v.csv", "-o", "v.csv").fails_with("input")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("score a.csv --by g --by G", ["twice"]),
        ("score a.csv --by party", ["no column 'party'", "folder"]),
        ("score a.csv --by year", ["no year", "a.csv"]),
        ("score a.csv --by g --years 10", ["--years", "none"]),
        ("score a.csv --by g --years soon", ["soon"]),
        ("score a.csv --years 10 --explain", ["--years"]),
        ("words --all --years 10", ["--years"]),
        ("words dog --by folder", ["no column 'folder'"]),
        ("score --by folder", ["no column 'folder'"]),
    ],
)
def test_a_grouping_that_cannot_be_made_is_refused(command, arguments, words):
    write("a.csv", f"g,text\na,{TEXTS[0]}\n")
    assert command(*arguments.split(), stdin=b"A red car.").fails_with(*words)


def test_a_terminal_shows_each_main_scores_differences(command, monkeypatch):
    monkeypatch.setattr("lexdim.cli.lookups.is_read_by_eye", lambda _: True)
    monkeypatch.setenv("COLUMNS", "120")
    lines = command("score", speeches(), "--by", "folder").out.splitlines()
    assert {"concreteness", "opinion"} <= set(lines)
    difference = lexdim.score(speeches(), by="folder")["concreteness_difference"][1]
    assert f"{difference:.2f}" in next(line for line in lines if line.startswith("old"))
