"""A user's cells keep their values, from every format into every other."""

import gzip
import json
import os
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import polars as pl
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from treebank import write

import lexdim
from lexdim.io import source
from lexdim.io.tables import delimited, records, table
from lexdim.io.tables.writing import WRITERS

CAR, MOOD = "A red car drove by.", "A dark mood hung there."
TYPED = {
    "p": [1.2e-12, "NA", 0.123456789012345],
    "clock": [time(10, 30), time(0, 0, 1), None],
    "flag": [True, 5, False],
    "day": [date(2024, 3, 4), "n/a", 2023],
    "took": [timedelta(hours=36), None, timedelta(minutes=1)],
    "error": ["#DIV/0!", 3, None],
}


def workbook(columns, name="a.xlsx"):
    book = openpyxl.Workbook()
    for row in [list(columns), *zip(*columns.values(), strict=True)]:
        book.active.append(row)
    book.save(name)
    return name


def lines(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").split("\n")[:-1]]


def test_a_workbooks_cells(command):
    name = workbook(TYPED | {"text": [CAR] * 3})
    assert command("score", name).table.select(*TYPED).rows() == [
        ("1.2e-12", "10:30:00", "true", "2024-03-04", "36:00:00", "#DIV/0!"),
        ("NA", "00:00:01", "5", "n/a", None, "3"),
        ("0.123456789012345", None, "false", "2023", "0:01:00", None),
    ]
    command("score", name, "-o", "out.xlsx")
    saved, written = (
        list(openpyxl.load_workbook(n).worksheets[0].values) for n in (name, "out.xlsx")
    )
    assert repr([row[:7] for row in written]) == repr(saved)
    command("find", name, "-o", "out.jsonl")
    assert [row["p"] for row in lines("out.jsonl")] == TYPED["p"]
    assert lexdim.score(Path(name), by="flag")["flag"].to_list() == ["5", "false", "true"]
    assert lexdim.score(Path(name))["p"][0] == "1.2e-12"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.floats(-1e300, 1e300),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


@given(st.lists(JSON, min_size=1, max_size=4))
def test_any_json_value_survives(command, monkeypatch, values):
    monkeypatch.setattr(records, "BATCH_ROWS", 2)
    write("a.jsonl", "\n".join(json.dumps({"word": "dog", "x": value}) for value in values))
    assert command("words", "a.jsonl", "-o", "out.jsonl").status == 0
    assert [row["x"] for row in lines("out.jsonl")] == values


@pytest.mark.parametrize("ending", WRITERS)
def test_mixed_fields_and_odd_names_into_every_format(command, ending):
    rows = [
        {"id": 1234567890123456789, "^a$": "x", "*": False, "g": {}, "n": 0.1 + 0.2, "text": CAR},
        {"id": 1.5, "^a$": "y", "*": 1600000000.0, "g": {"k": []}, "n": 1e-300, "text": MOOD},
    ]
    write("a.jsonl", "\n".join(map(json.dumps, rows)))
    for verb in ("score", "find"):
        assert command(verb, "a.jsonl", "-o", f"out{ending}").status == 0
        assert command("score", f"out{ending}", "--column", "text").table[:, :6].rows() == [
            ("1234567890123456789", "x", "false", "{}", "0.30000000000000004", CAR),
            (
                "1.5",
                "y",
                "1600000000.0" if ending not in ".xlsx" else "1600000000",
                '{"k": []}',
                "1e-300",
                MOOD,
            ),
        ]


@pytest.mark.parametrize("name", ["^a$", "*", ""])
def test_a_name_is_never_a_pattern(command, name):
    write("a.csv", f"{name},text\nx,{CAR}\n")
    assert command("score", "a.csv", "-o", "out.html").status == 0
    assert command("find", "a.csv").table[0, 0] == "x"
    assert not name or command("score", "a.csv", "--by", name).table[0, 0] == "x"
    assert command("score", write("a.csv", f"id,{name}\n1,{CAR}\n")).table["words"][0] == "5"


@pytest.mark.parametrize("ending", [*WRITERS, ".html"])
def test_binary_and_nested_columns_into_every_format(command, ending):
    columns = {
        "raw": [b"\xff\0", None],
        "in": [[b"a"], []],
        "when": [datetime(2020, 1, 2, 3), None],
    }
    pl.DataFrame(columns | {"text": [CAR, MOOD]}).write_parquet("a.parquet")
    assert command("score", "a.parquet", "-o", f"out{ending}").status == 0
    if ending != ".html":
        back = command("score", f"out{ending}", "--column", "text").table
        assert back["raw"].to_list() == [r"b'\xff\x00'", None]


def test_a_column_whose_type_differs_between_files(command):
    write("all/a.jsonl", json.dumps({"id": 2**60 + 1, "text": CAR}))
    write("all/b.jsonl", json.dumps({"id": 1.5, "text": CAR}))
    assert command("score", "all").table["id"].to_list() == [str(2**60 + 1), "1.5"]


RECORDS = [{"id": 1, "text": CAR}, {"id": 2, "text": MOOD}]


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=1),
        json.dumps({"data": RECORDS}, indent=1),
        json.dumps({"id": [1, 2], "text": [CAR, MOOD]}),
        json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": CAR, "1": MOOD}}),
        "\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_as_programs_save_it(command, saved):
    rows = command("score", write("a.json", saved)).table
    assert rows.select("id", "text").rows() == [("1", CAR), ("2", MOOD)]


def test_json_that_is_no_table(command):
    assert command("score", write("a.json", '[{"text": "a"}, 5]')).fails_with("item 2")
    assert command("score", write("a.json", '[{"text": "a"},\n')).fails_with("line 2")
    assert command("words", write("a.json", '["dog", "cat"]')).table["word"][1] == "cat"


def test_keys_that_vary_by_row_make_no_columns(command):
    write(
        "a.jsonl", "\n".join(json.dumps({"word": "dog", "x": {f"k{n}": n}}) for n in range(20_000))
    )
    assert command("words", "a.jsonl").table["x"][-1] == '{"k19999": 19999}'


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_stata_and_spss_keep_their_labels_and_gain_ours(command, ending):
    read, save = (getattr(pyreadstat, f"{verb}_{ending}") for verb in ("read", "write"))
    arms = {1: "control", 2: "treated"}
    missing, unanswered = {
        "dta": ({"missing_user_values": {"age": ["a"]}}, "a"),
        "sav": ({"missing_ranges": {"age": [-99]}}, -99),
    }[ending]
    ages = pl.Series([30, unanswered], dtype=pl.Object if ending == "dta" else pl.Int64)
    frame = pl.DataFrame({"arm": [1, 2], "age": ages, "text": [CAR * 200, MOOD]})
    save(
        frame,
        f"a.{ending}",
        column_labels={"arm": "Arm"},
        variable_value_labels={"arm": arms},
        **missing,
    )
    assert command("score", f"a.{ending}").table["age"].to_list() == ["30", str(unanswered)]
    assert command("score", f"a.{ending}", "-o", f"out.{ending}").status == 0
    back, about = read(f"out.{ending}", output_format="dict")
    assert (back["arm"], back["age"], back["text"]) == ([1, 2], [30, None], [CAR * 200, MOOD])
    assert back["concreteness"] == lexdim.score(frame["text"])["concreteness"].to_list()
    labels = about.column_names_to_labels
    assert (labels["arm"], about.variable_value_labels["arm"]) == ("Arm", arms)
    assert labels["concreteness"].startswith("The mean over content words")
    assert command("score", write(f"b.{ending}", "text")).fails_with("that opens")


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_a_name_that_the_program_forbids_becomes_the_label(command, ending):
    write("a.csv", f"my id,my_id,2nd,with,text\n1,2,3,4,{CAR}\n")
    assert "'my id' is my_id_2" in command("score", "a.csv", "-o", f"out.{ending}").err
    about = getattr(pyreadstat, f"read_{ending}")(f"out.{ending}", output_format="dict")[1]
    assert about.column_names[:4] == ["my_id_2", "my_id", "v2nd", "vwith"]
    assert about.column_labels[0] == "my id"


@pytest.mark.parametrize("place", [0, 450])
@pytest.mark.parametrize(
    ("saved", "text"),
    [
        ('"Great," she said.', '"Great," she said.'),
        (f'"{"a" * 200_000} ""b"""', f'{"a" * 200_000} "b"'),
    ],
    ids=["unquoted", "long"],
)
def test_a_row_is_read_alike_wherever_it_stands(command, place, saved, text):
    rows = [CAR] * 451
    rows[place] = saved
    write("a.tsv", "id\ttext\n" + "".join(f"{n}\t{row}\n" for n, row in enumerate(rows)))
    assert command("score", "a.tsv").table["text"][place] == text


def test_two_stray_quotes_swallow_no_rows(command):
    write("a.tsv", f'id\ttext\n1\t"It was never closed\n2\t{CAR}\n3\tA nail of 5"\n')
    assert len(command("score", "a.tsv").table) == 3


def test_empty_columns_cost_nothing(command):
    commas = "," * 16_000
    rows = command("score", write("a.csv", f"id,text{commas}\n1,{CAR}{commas}\n")).table
    assert rows.columns[:3] == ["id", "text", "words"]
    write("a.csv", "word,,,\n" + "dog,,,\n" * 500 + "cat,,late,\n")
    assert command("words", "a.csv").table[-1, 1] == "late"
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["IV1048576"] = "text", CAR, "stray"
    book.save("a.xlsx")
    assert command("score", "a.xlsx").table[:, :2].rows() == [(CAR, None), (None, "stray")]


def test_an_archive_that_is_cut_short_or_endless(command, monkeypatch):
    packed = gzip.compress(Path(workbook({"text": [CAR]})).read_bytes())
    Path("a.xlsx.gz").write_bytes(packed)
    assert len(command("score", "a.xlsx.gz").table) == 1
    Path("cut.xlsx.gz").write_bytes(packed[:-200])
    assert command("score", "cut.xlsx.gz").fails_with("cut short")
    monkeypatch.setattr(table, "LARGEST_HELD", 1000)
    assert command("score", "a.xlsx.gz", "-o", "out.csv").fails_with("limit")
    monkeypatch.setattr(delimited, "_MOST_DELIMITERS", 100)
    assert command("score", write("a.csv", "text\n" + "," * 200)).fails_with("limit")
    monkeypatch.setattr(source, "LONGEST_LINE", 1000)
    assert command("score", write("a.csv.gz", "text\n" + "a" * 2000)).fails_with("limit")
    assert "out.csv" not in os.listdir()


def test_a_row_is_bounded_however_many_lines_it_spans(command, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 50)
    monkeypatch.setattr(delimited, "_MOST_DELIMITERS", 100)
    monkeypatch.setattr(delimited, "LONGEST_LINE", 1000)
    assert len(command("score", write("a.csv", "id,text\n" + f'1,"{CAR}\n"\n' * 200)).table) == 200
    for cell, count in [('"a\n",', 200), ('"' + "a\n" * 50 + '",', 20)]:
        name = write("a.csv", f"id,text\n1,{CAR}\n" + cell * count)
        assert command("score", name).fails_with("has a row with over")


def test_what_is_cut_from_a_text_begins_no_formula(command):
    write("a.txt", "=1+1 is a grim tale")
    for verb, column in (["find"], "context"), (["score", "--unit", "line"], "text"):
        assert command(*verb, "a.txt").table[column][0] == "'=1+1 is a grim tale"
    write("a.csv", "=note,text\n@x,- A grim tale of -5 men\n")
    command("score", "a.csv", "--unit", "sentence", "-o", "out.tsv")
    back = pl.read_csv("out.tsv", separator="\t")
    assert back.select("=note", "text").row(0) == ("@x", "- A grim tale of -5 men")
    assert not back["sentence"][0].startswith("-")
    assert lexdim.find(Path("a.txt"))["context"][0] == "=1+1 is a grim tale"
