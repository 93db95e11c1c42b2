"""Titles and headers: every row comes back, or is named, or the file is refused with the cause."""

import csv
import json
import warnings
from collections import Counter
from pathlib import Path

import openpyxl
import polars as pl
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from treebank import write

import lexdim
from lexdim import LexdimError, LexdimWarning
from lexdim.io.entries import Input
from lexdim.io.files import find_sources
from lexdim.io.tables.cells import plain, text_of
from lexdim.io.tables.columns import TEXTS, WORDS
from lexdim.study.labelled import read_labelled

CAR, MOOD = "A red car drove by.", "A dark mood hung there."
SURVEY = [
    ["StartDate", "ResponseId", "Q1", "Cond"],
    ["Start Date", "Response ID", "Please describe\nthe beautiful old house you saw.", "Cond"],
    [json.dumps({"ImportId": name}) for name in ("startDate", "_recordId", "QID1_TEXT", "Cond")],
    ["2024-01-01 10:00:00", "R_1", CAR, "a"],
    ["2024-01-01 10:00:00", "R_2", MOOD, "b"],
]
both_kinds = pytest.mark.parametrize("ending", ["csv", "xlsx"])


def save(ending, rows):
    name = f"a.{ending}"
    if ending == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([cell or None for cell in row])
        book.save(name)
    else:
        with Path(name).open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream, delimiter={"tsv": "\t", "tab": ";"}.get(ending, ",")).writerows(rows)
    return name


@both_kinds
@pytest.mark.parametrize(
    "rows",
    [
        [[word, ""] for word in ("apple", "table", "chair")] + [["idea", "1"]] * 5,
        [["apple", ""], ["table", ""], ["item", "A1"], ["lamp", "B2"]],
        [["apple"], ["ice cream"], ["chair"], [], ["item"], ["lamp"]],
        [["apple"], [], ["item"], ["lamp"]],
        [["item", "1"], ["lamp", "2"]],
        [["blick"], ["lamp"]],
    ],
)
def test_no_word_is_taken_for_a_title(command, ending, rows):
    table = command("words", save(ending, rows)).table
    assert table[:, 0].to_list() == [row[0] for row in rows if row]


@both_kinds
@pytest.mark.parametrize("cells", [str.split, lambda pair: [pair]])
def test_a_bare_list_of_pairs_is_in_no_doubt(command, ending, cells):
    pairs = ["abandoned building", "academic gap", "abrupt ending", "acute poverty"]
    outcome = command("pairs", save(ending, [cells(pair) for pair in pairs]))
    assert (len(outcome.table), outcome.err) == (4, "")
    headed = command("pairs", save(ending, [cells(pair) for pair in ["property concept", *pairs]]))
    assert "may be a header" in headed.err


@both_kinds
@pytest.mark.parametrize("first", ["loved the new phone so much", "great phone"])
def test_a_first_row_in_doubt_is_kept_and_named(command, ending, first):
    name = save(ending, [[first], ["worst service i have ever had"]])
    outcome = command("score", name)
    assert outcome.table[0, 0] == first
    assert first in outcome.err
    assert "--header 1 or --header none" in outcome.err
    settled = command("score", name, "--header", "none")
    assert (settled.out, settled.err) == (outcome.out, "")
    assert command("score", name, "--header", "1").table.columns[0] == first
    assert lexdim.score(Path(name), header=1).columns[0] == first


@both_kinds
def test_a_header_with_an_unnamed_column(command, ending):
    outcome = command("score", save(ending, [["text", ""], [CAR, "check"], [MOOD, "ok"]]))
    assert (outcome.table[:, :2].rows(), outcome.err) == ([(CAR, "check"), (MOOD, "ok")], "")


@both_kinds
@pytest.mark.parametrize(
    "title", [[["Reviews"]], [["Hotel reviews"], ["Exported", "2020"], []], [["Text"], []]]
)
@pytest.mark.parametrize("options", [(), ("--column", "text")])
def test_a_title_is_skipped_and_named(command, ending, title, options):
    name = save(ending, [*title, ["id", "stars", "text"], ["1", "5", CAR]])
    outcome = command("score", name, *options)
    assert outcome.table.select("id", "stars", "text").rows() == [("1", "5", CAR)]
    assert all(row[0] in outcome.err for row in title if row)


@both_kinds
@pytest.mark.parametrize("rows", [SURVEY, SURVEY[:2] + SURVEY[3:]])
def test_a_survey_export_has_only_its_respondents(command, ending, rows):
    outcome = command("score", save(ending, rows), "--column", "Q1", "--by", "Cond")
    assert outcome.table.select("Cond", "rows").rows() == [("a", "1"), ("b", "1")]
    assert "skipped row 2 ('Start Date" in outcome.err


@both_kinds
@pytest.mark.parametrize(
    "second",
    [
        ["", "years", ""],
        ["", "-", ""],
        ["number", "years", "free text"],
        ["", "", "Open-Ended Response"],
    ],
)
def test_a_row_of_units_is_no_data(command, ending, second):
    name = save(ending, [["id", "age", "text"], second, ["1", "30", CAR], ["2", "41", MOOD]])
    outcome = command("score", name)
    assert outcome.table["text"].to_list() == [CAR, MOOD]
    assert "skipped row 2" in outcome.err
    assert len(command("score", name, "--header", "1").table) == 3


def test_a_second_row_in_doubt_is_kept_and_named(command):
    name = save("csv", [["Q1", "Q2"], ["What did you see?", "Why?"], [CAR, "no"]])
    outcome = command("score", name, "--column", "Q1")
    assert (len(outcome.table), "--header 1-2" in outcome.err) == (2, True)
    assert command("score", name, "--column", "Q1", "--header", "1-2").table[:, 0].item() == CAR


@pytest.mark.parametrize("saved", [",0\n0,dog\n1,cat\n", '"","x"\n"1","dog"\n"2","cat"\n'])
def test_a_list_as_pandas_and_r_save_it(command, saved):
    outcome = command("words", write("a.csv", saved))
    assert (outcome.table[:, 1].to_list(), outcome.err) == (["dog", "cat"], "")


def test_tables_joined_end_to_end(command):
    outcome = command("score", save("csv", [["id", "text"], ["1", CAR]] * 2))
    assert (len(outcome.table), "line 3" in outcome.err) == (2, True)


@pytest.mark.parametrize("header", ["0", "2-1", "top", "9"])
def test_a_header_that_cannot_be(command, header):
    assert command("score", save("csv", [["text"], [CAR]]), "--header", header).fails_with("header")


@pytest.mark.parametrize(
    "saved",
    [
        "Words,Length,CNC,,\n,,M,SD,N\ndog,3,4.5,1,30\nidea,4,1.25,1,30\n",
        "Item,Concreteness,\n,SD,M\ndog,1,4.5\nidea,1,1.25\n",
        ",Valence,,Concreteness,\nWord,Mean,SD,Mean,SD\ndog,3,1,4.5,1\nidea,3,1,1.25,1\n",
        "word,rating\n,(1-5)\ndog,4.5\nidea,1.25\n",
        "Spring norms\ndog,4.5\nidea,1.25\n",
    ],
)
def test_norms_below_a_title_or_two_rows_of_header(saved):
    with pytest.warns(LexdimWarning, match="row.*--norms-header"):
        norms = lexdim.read_norms(write("a.csv", saved))
    assert norms.table.select("word", "rating").rows() == [("dog", 4.5), ("idea", 1.25)]


def test_a_first_word_that_is_also_a_usual_name(command):
    name = write("a.csv", "value,2.1\ndog,4.5\n")
    outcome = command("words", "value", "--norms", name, "--norms-header", "none")
    assert (outcome.table["concreteness"].item(), outcome.err) == ("2.1", "")
    assert command("words", "value", "--norms", name).out == outcome.out


def test_the_header_option_reaches_added_norms(command):
    added = "age=" + str(write("a.csv", "Spring norms\nword,age\ndog,3.5\n"))
    assert "--norms-header" in command("words", "dog", "--add-norms", added).err
    outcome = command("words", "dog", "--add-norms", added, "--norms-header", "2")
    assert outcome.table["age"].item() == "3.5" and "--norms-header" not in outcome.err
    with pytest.raises(lexdim.LexdimError, match="is for a file"):
        lexdim.load(norms_header=2)


def test_a_workers_notice_reaches_the_caller():
    files = [write(f"{name}.csv", "id,text\n1,A red car.\nid,text\n2,A dog.\n") for name in "ab"]
    with pytest.warns(LexdimWarning, match="skipped the header again") as heard:
        lexdim.build(files, workers=2, group_by="file")
    assert len(heard) == 2


def test_labelled_files_name_what_they_leave_out():
    with pytest.warns(LexdimWarning, match="read as data"):
        assert len(read_labelled(write("a.csv", "black,mood,metaphor\nred,car,literal\n"))) == 2
    write("a.csv", "adjective,noun,label\nred,car,\nblack,mood,1\n")
    with pytest.warns(LexdimWarning, match="left out line 2"):
        assert read_labelled("a.csv", header=1)["noun"].to_list() == ["mood"]


ENTRIES = {
    TEXTS: [CAR, MOOD, "loved it so much", "great", '"Fine," he said', "Why not?", "comment"],
    WORDS: ["apple", "table", "ice cream", "item", "target", "Paris", "blick"],
}
OTHERS = [["", "", "1", "007"], ["1.2e-12", "NA", "3"], ["", "ok", "a, b", "x\ny"], [""]]


@st.composite
def tables(draw):
    wanted = draw(st.sampled_from(list(ENTRIES)))
    pools = draw(
        st.permutations([ENTRIES[wanted], *draw(st.lists(st.sampled_from(OTHERS), max_size=3))])
    )
    row = st.tuples(*map(st.sampled_from, pools)).map(list)
    names = [
        wanted.names[0] if pool is ENTRIES[wanted] else draw(st.sampled_from(["", f"v{at}"]))
        for at, pool in enumerate(pools)
    ]
    title = draw(st.sampled_from([[], [["Spring study"]], [["Spring study"], []]]))
    body = draw(st.lists(st.one_of(row, row, row, st.just([])), min_size=1, max_size=7))
    return wanted, title, draw(st.sampled_from([names, None])), body


def save_with_names(ending, names, body):
    records = [dict(zip(names, row, strict=True)) for row in body]
    frame, name = pl.DataFrame(records, dict.fromkeys(names, pl.String)), f"a.{ending}"
    if ending in ("dta", "sav"):
        getattr(pyreadstat, f"write_{ending}")(frame, name)
    else:
        getattr(frame, {"jsonl": "write_ndjson"}.get(ending, f"write_{ending}"))(name)
    return name


def filled(row):
    return [text for cell in row if (text := text_of(cell))]


@settings(max_examples=60)
@pytest.mark.parametrize(
    "ending", ["csv", "tsv", "tab", "xlsx", "json", "jsonl", "parquet", "dta", "sav"]
)
@given(tables())
def test_each_row_comes_back_or_is_named(ending, table):
    wanted, title, names, body = table
    if ending in ("csv", "tsv", "tab", "xlsx"):
        commas = (
            [""] * (ending == "tab") * (max(map(len, [names or [], *body])) - 1)
        )  # as Excel saves
        rows = [*(row + commas for row in title), *([names] if names else []), *body]
        name = save(ending, rows)
    else:
        rows = [row for row in body if row]
        names = names or [""] * max(map(len, body))
        names = [name or f"v{at}" for at, name in enumerate(names or [""])]
        name = save_with_names(ending, names, rows)
    try:
        with warnings.catch_warnings(record=True, action="always") as notices:
            batches = list(Input(wanted, [], find_sources(name)).batches())
    except LexdimError as error:
        is_plain = names and all(names) and wanted is WORDS and ending in ("csv", "xlsx")
        assert not is_plain
        assert any(cause in str(error) for cause in ("--column", "--header", "empty", "line "))
        return
    said = " ".join(str(notice.message) for notice in notices)
    beside = plain(pl.concat(batch.beside for batch in batches))
    entries = [[entry] for batch in batches for entry in batch.entries]
    back = [filled(row) for row in (beside.rows() if beside.width else entries)]
    missing = Counter(tuple(filled(row)) for row in rows if any(row)) - Counter(map(tuple, back))
    missing -= Counter(tuple(filled(row)) for n, row in enumerate(rows, 1) if f"row {n} " in said)
    for row in missing:  # only a header may go without a word
        assert wanted.is_in(row) or "header again" in said, (rows, said)
        assert set(row) <= set(beside.columns)
    assert sum(map(any, back)) <= sum(map(any, rows))
