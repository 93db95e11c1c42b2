"""Users' tables in, and the same rows out."""

import json
import os
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from treebank import write

import lexdim
from lexdim import LexdimError
from lexdim.io.tables import delimited, workbooks

ROWS = [
    ("007", "1.50", "A lovely, quiet room with a view."),
    ("008", "", 'They said "no" to a cold\nbreakfast.'),
    ("009", "3", ""),
]
CLEAN = (
    'id,price,body\n007,1.50,"A lovely, quiet room with a view."\n008,,"They said ""no"" to a '
    'cold\nbreakfast."\n009,3,\n'
)


def test_rows_come_back_untouched_with_ours_added(command):
    table = command("score", write("a.csv", CLEAN)).table
    assert table.select("id", "price", "body").fill_null("").rows() == ROWS
    assert table.columns[3:] == lexdim.score("").columns
    assert table["words"].to_list() == ["7", "7", "0"]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(',"', ';"')
        .replace("id,price,", "id;price;")
        .replace("7,", "7;")
        .replace("8,", "8;")
        .replace("9,3,", "9;3;"),
        "\ufeff" + CLEAN,
        "Hotel reviews\n" + CLEAN,
        "Hotel reviews,,\nExported 2020,,\n,,\n" + CLEAN,
        "\n\n" + CLEAN.replace("009", "\n,,\n009") + ",,\n\n",
        "sep=,\n" + CLEAN,
        CLEAN.replace('view."\n', 'view.",,\r\n').removesuffix(",\n"),
    ],
)
@pytest.mark.parametrize("options", [(), ("--column", "BODY")])
def test_files_as_people_save_them(command, saved, options):
    assert (
        command("score", write("a.csv", saved), *options).out
        == command("score", write("b.csv", CLEAN)).out
    )


@given(
    st.lists(st.text(st.sampled_from('ab ,;"\n\té=|0'), max_size=12), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_cell_survives(command, monkeypatch, cells, separator):
    monkeypatch.setattr(delimited, "BATCH_ROWS", 3)
    pl.DataFrame({"id": range(len(cells)), "text": cells}).write_csv("a.csv", separator=separator)
    assert (
        command("score", "a.csv", "--column", "text").table["text"].fill_null("").to_list() == cells
    )


def test_a_tsv_that_quotes_nothing(command):
    table = command(
        "score", write("a.tsv", 'id\ttext\n1\t"Good" is a big word\n2\tA 5" nail is "long\n')
    ).table
    assert table["text"].to_list() == ['"Good" is a big word', 'A 5" nail is "long']


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("title,body\nA fine old hotel,We had a good time\n", ["--column", "title, body"]),
        (
            "id,text\n1,Good food, bad service\n2,A fine old hotel\n3,Not at all good\n",
            ["line 2", "quotes"],
        ),
        ('id,text\n1,"Never closed\n2,A fine old hotel\n', ["line 2", "quote"]),
        ("", ["empty"]),
    ],
)
def test_an_ambiguous_table_names_the_cause(command, content, words):
    assert command("score", write("a.csv", content), "-o", "out.csv").fails_with("a.csv", *words)
    assert os.listdir() == ["a.csv"]


def test_a_list_without_a_header_loses_no_row(command):
    for name in ("a.txt", "a.csv"):
        assert command("words", write(name, "apple\r\npear\r\n")).table["word"].to_list() == [
            "apple",
            "pear",
        ]
    assert command("pairs", write("a.csv", "red,car\nblack,mood\n")).table[
        "adjective"
    ].to_list() == ["red", "black"]
    assert len(command("score", write("a.csv", "We had a good time.\nIt was bad.\n")).table) == 2


def test_a_clash_of_names_loses_nothing(command):
    table = command(
        "score",
        write("a.csv", "words,Concreteness,lexdim_words,x,x,text\n1,2,3,4,5,a big red door\n"),
    ).table
    assert table.row(0)[:6] == ("1", "2", "3", "4", "5", "a big red door")
    assert table["lexdim_lexdim_words"][0] == "4"
    assert float(table["lexdim_concreteness"][0]) > 3


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "jsonl", "tsv"])
def test_each_format_both_ways(command, ending):
    frame = pl.DataFrame(
        {
            "id": ["007", "NA"],
            "stars": [5, 1],
            "text": ["=a lovely old door", "null is a bad value"],
        }
    )
    {
        "xlsx": frame.write_excel,
        "parquet": frame.write_parquet,
        "jsonl": frame.write_ndjson,
        "tsv": lambda name: frame.write_csv(name, separator="\t"),
    }[ending](f"a.{ending}")
    assert command("score", f"a.{ending}", "-o", f"out.{ending}").status == 0
    table = command("score", f"out.{ending}", "--column", "text").table
    assert table.select(frame.columns).rows() == frame.cast(pl.String).rows()
    assert table["concreteness"].cast(float).to_list() == pytest.approx(
        table["lexdim_concreteness"].cast(float).to_list()
    )


def test_a_workbook_with_a_title_dates_and_a_second_sheet(command):
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, "Survey"],
        [],
        [None, "id", "day", "text"],
        [None, 7, date(2020, 1, 2), "A good long day."],
        [],
        [None, 8, None, "null"],
    ):
        book.active.append(row)
    book.create_sheet("Notes").append(["Made by the survey team."])
    book.save("a.xlsx")
    assert command("score", "a.xlsx").table.select("id", "day", "text").rows() == [
        ("7", "2020-01-02", "A good long day."),
        ("8", None, "null"),
    ]
    book["Notes"].delete_rows(1)
    book["Notes"]["A1"], book["Notes"]["A2"] = "text", "A second set."
    book.save("a.xlsx")
    assert command("score", "a.xlsx").fails_with("--sheet", "Notes")
    assert command("score", "a.xlsx", "--sheet", "Notes").table["text"].to_list() == [
        "A second set."
    ]


def test_json_lines_with_late_fields_nesting_and_a_bad_line(command):
    lines = [{"text": "a big red door", "tags": ["x"]}, {"text": "a bad old idea", "late": 1}]
    write("a.jsonl", "\ufeff" + "\n\n".join(map(json.dumps, lines)))
    assert command("score", "a.jsonl").table.select("tags", "late").rows() == [
        ('["x"]', None),
        (None, "1"),
    ]
    assert command("score", write("a.jsonl", '{"text": "a"}\n{"text": \n')).fails_with(
        "a.jsonl, line 2"
    )


def test_text_is_never_a_formula_a_link_or_markup_in_a_workbook(command):
    texts = [
        "=1+1",
        "{=SUM(A1)}",
        "+cmd",
        "https://example.org",
        "<r><t>bold</t></r>",
        "12345678901234567890",
    ]
    pl.DataFrame({"=head": texts, "id": [2**60] * 6}).write_parquet("a.parquet")
    command("score", "a.parquet", "--column", "=head", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx")["Results"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (text, "s") for text in ["=head", *texts]
    ]
    assert sheet["B2"].value == str(2**60)
    assert b"<f>" not in zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml")


def test_a_workbook_is_never_cut_short(command, monkeypatch):
    assert command(
        "score", write("a.csv", "id,text\n1," + "a long text " * 3000), "-o", "out.xlsx"
    ).fails_with("32,767")
    monkeypatch.setattr(workbooks, "MOST_ROWS", 1)
    for verb in ("score", "find"):
        assert command(verb, write("a.csv", CLEAN), "-o", "out.xlsx").fails_with("rows", ".csv")
    assert os.listdir() == ["a.csv"]


def test_results_carry_their_versions(command):
    for ending in ("parquet", "xlsx", "html"):
        command("words", "dog", "-o", f"out.{ending}")
    facts = lexdim.info().provenance
    assert json.loads(pl.read_parquet_metadata("out.parquet")["lexdim"]) == facts
    about = list(openpyxl.load_workbook("out.xlsx")["About lexdim"].values)
    assert dict(about[: len(facts)]) == facts
    codebook = dict(about[len(facts) + 1 :])
    assert list(codebook) == lexdim.words("dog").columns
    assert "1 to 5" in codebook["concreteness"]
    assert facts["data version"] in Path("out.html").read_text(encoding="utf-8")


def test_the_destination_is_checked_first_and_the_input_is_safe(command):
    write("a.csv", CLEAN)
    Path("link.csv").symlink_to("a.csv")
    for output, cause in (
        ("a.csv", "--force"),
        ("link.csv", "--force"),
        ("no/out.csv", "no folder"),
        ("out.docx", ".xlsx"),
    ):
        assert command("score", "a.csv", "--column", "absent", "-o", output).fails_with(cause)
    assert Path("a.csv").read_text() == CLEAN
    assert command("score", "a.csv", "-o", "a.csv", "--force").status == 0
    assert "concreteness" in Path("a.csv").read_text()


def test_group_means_agree_with_scipy(command):
    texts = ["a red door", "a bad idea", "a warm bath", "the old truth", "", "a big dog"]
    pl.DataFrame({"hotel": list("aaabbc"), "text": texts}).write_csv("a.csv")
    a, b, c = command("score", "a.csv", "--by", "Hotel").table.to_dicts()
    values = lexdim.score(texts[:3])["concreteness"].to_numpy()
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    seen = stats.skew(values)
    skew = (seen + 6 * seen**3) / len(values) ** 0.5 * stats.sem(values)
    shift = skew * (2 * stats.norm.ppf(0.975) ** 2 + 1) / 6
    expected = [values.mean(), low + min(shift, 0), high + max(shift, 0)]
    assert [float(a[f"concreteness{end}"]) for end in ("", "_low", "_high")] == pytest.approx(
        expected
    )
    assert (b["rows"], b["concreteness_n"], b["concreteness_low"], c["hotel"]) == (
        "2",
        "1",
        None,
        "c",
    )


@pytest.mark.parametrize(
    "saved",
    [
        "Word;Rating\r\ndog;4,5\r\nidea;1,25\r\n",
        "dog;4,5\nidea;1,25\n",
        "My norms, 2020\n\nid\tWORD\tConc.M\tConc.SD\n1\t Dog \t4.5\t1\n2\tidea\t1.25\t1\n3\t"
        "cat\tNA\t1\n",
        'item,mean\ndog,"4,5"\nidea,"1,25"\n',
    ],
)
def test_norms_as_people_save_them(saved):
    table = lexdim.load(norms=write("norms.csv", saved)).words(["dog", "idea", "cat"])
    assert table["concreteness"].to_list()[:2] == [4.5, 1.25]
    assert table["concreteness_source"].to_list() == ["user", "user", "estimated"]


def test_norms_on_another_scale_are_never_mixed():
    on_seven = lexdim.load(norms=write("a.csv", "door,7\nidea,1\nmood,4\n"), norms_scale=(1, 7))
    on_five = lexdim.load(norms=write("b.csv", "door,5\nidea,1\nmood,3\n"))
    assert on_seven.words(["door", "dog"])["concreteness"].to_list() == [7, None]
    assert on_seven.score("The dog has a red door.").select("concreteness", "coverage").row(0) == (
        7,
        0.25,
    )
    phrases = ["black mood", "red door", "big dog"]
    assert on_seven.pairs(phrases)["nonliteral"].equals(on_five.pairs(phrases)["nonliteral"])
    assert on_seven.pairs(phrases)["phrase_concreteness"].count() == 0


def test_series_go_in_and_results_join_by_position():
    frame = pd.DataFrame(
        {"text": ["a red door", None, "a big old dog"], "words": [1, 2, 3]}, index=[9, 9, 4]
    )
    scores = lexdim.score(frame["text"])
    assert scores.equals(lexdim.score(pl.Series(["a red door", None, "a big old dog"])))
    assert scores.equals(lexdim.score(frame["text"].astype("string")))
    joined = lexdim.attach(frame, scores)
    assert (list(joined.index), list(joined["words"]), list(joined["lexdim_words"])) == (
        [9, 9, 4],
        [1, 2, 3],
        [3, 0, 4],
    )
    assert list(lexdim.attach(frame, lexdim.find(frame["text"])).index) == [9, 4, 4]
    with pytest.raises(LexdimError, match="one column"):
        lexdim.score(frame)
