"""What reports and the terminal say in words."""

from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from treebank import write

import lexdim
from lexdim.analysis.info import describe
from lexdim.base.results import Report, Section, cell_text, table_text
from lexdim.cli.output import show_table
from lexdim.reports import export
from lexdim.reports.drawing import chart_of
from lexdim.study import evaluate, train
from lexdim.study.claims import verdict

TRAINED_ON = pl.DataFrame(
    [
        (adjective, noun, label)
        for adjective in "deep sweet warm dark bright heavy".split()
        for label, nouns in {"literal": "lake coat", "metaphor": "sorrow hope"}.items()
        for noun in nouns.split()
    ],
    ["adjective", "noun", "label"],
    orient="row",
)


@given(st.floats(1e-12, 0.0099))
def test_a_small_number_keeps_two_digits(value):
    assert float(cell_text(-value)) == pytest.approx(-value, rel=0.05)


def test_rounding_error_is_zero():
    assert cell_text(0.1 + 0.2 - 0.3) == "0.000"


def test_sentences_wrap_in_a_terminal_and_empty_sections_go():
    lines = table_text(pl.DataFrame({"n": [1], "context": ["a long one " * 30]}), 60).split("\n")
    assert max(map(len, lines)) <= 60 and " ".join(lines).count("long") == 30
    assert "Empty" not in str(Report("Title", [Section("Empty", figures={"chart": None})]))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.7, 0.85, "Holds"),
        (0.6, 0.7, "Holds, but weaker"),
        (0.4, 0.9, "Not shown"),
        (0.45, 0.55, "Does not hold"),
    ],
)
def test_a_verdict_follows_from_the_interval(low, high, expected):
    assert verdict(low, high, chance=0.5, published=0.8) == expected


def test_rows_that_trained_a_users_model_are_apart_in_any_form():
    train(TRAINED_ON)[0].save("model")
    rows = pl.DataFrame(
        {"adjective": ["deeper", "cold"], "noun": ["lakes", "lake"], "label": "literal"}
    )
    tables = evaluate(rows, lexicon=lexdim.load(model="model")).tables
    assert tables["predictions"]["trained_on"].to_list() == [True, False]
    assert [tables[f"{part}accuracy"]["rows"][0] for part in ("new_", "trained_", "")] == [1, 1, 2]


def test_rows_that_trained_the_shipped_model_are_apart():
    write("a.csv", "adjective,noun,label\nbitter,disputes,1\nbitter,walrus,0\ndeep,toaster,1\n")
    report = evaluate("a.csv")
    predictions = report.tables["predictions"]
    assert predictions["trained_on"].to_list() == [True, False, False]
    assert predictions["nonliteral"].equals(lexdim.pairs(predictions)["nonliteral"])
    assert report.sections[0].title == "Accuracy on new rows"
    assert report.tables["new_calibration"]["rows"].sum() == 2


def test_errors_come_with_their_sentences():
    rows = lexdim.metaphors("The walrus ate a cold herring.", threshold=0)
    wrong = rows.with_columns(label=(pl.col("nonliteral") < 0.3).cast(pl.Int8))
    errors = evaluate(wrong).tables["worst_errors"]
    assert errors["context"].to_list() == rows["context"].to_list() != []


def test_the_methods_paragraph_follows_the_settings():
    def methods(lexicon, reader=None):
        sections = describe(lexicon.basis, reader).sections
        return next(s.paragraphs[0] for s in sections if s.title == "For a methods section")

    usual = methods(lexdim.load())
    assert all(words in usual for words in (lexdim.__version__, "Brysbaert", "fast reader"))
    train(TRAINED_ON)[0].save("model")
    write("joy.csv", "word,joy\ndog,7\ntax,2\n")
    lexicon = lexdim.load(
        norms="glasgow", group="fiction", model="model", add_norms={"valence": "joy.csv"}
    )
    own = methods(lexicon, "large")
    expected = ("Glasgow", "1 to 7", "'fiction'", "large reader", "24 labelled pairs", "joy.csv")
    assert "gets an estimate" in usual and "gets an estimate" not in own
    assert all(words in own for words in expected) and "Brysbaert" not in own
    assert lexicon.basis.added[0].digest in lexicon.info().provenance["added norm valence"]
    with pytest.raises(lexdim.LexdimError, match="reader"):
        methods(lexicon, "huge")


@pytest.mark.parametrize("width", [80, 100, 140])
def test_a_terminal_centres_the_context(width, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    aside = "and so they went on and on, as they had for some time, "
    text = f"The Best Men {aside * 2}past a cold lake {aside}to the cold\n   stars, {aside}alas."
    words = lexdim.metaphors(text, threshold=0).filter(token="cold")
    for rows, first, expected in (
        (lexdim.find(text), "adjective", ["Best Men", "cold lake", "cold stars"]),
        (words, "token", ["cold lake", "cold stars"]),
    ):
        show_table(rows, [first, "nonliteral", "context"])
        heading, *lines = capsys.readouterr().out.splitlines()
        middle = heading.index("context") + 3
        for line, phrase in zip(lines, expected, strict=True):
            assert line.index(phrase) <= middle <= line.index(phrase) + len(phrase)
            assert len(line) <= width


def test_a_chart_keeps_small_values():
    values = chart_of(pl.DataFrame({"a": [0.00012345, 1949.5, None, 0.0]})).data["values"]
    assert [row["a"] for row in values] == [0.000123, 1949.5, None, 0]


def test_an_exported_word_is_no_formula_and_a_list_is_text():
    table = pl.DataFrame({"noun": ["=1+1"], "label": ["-"], "tags": [[1, 2]]})
    export(Report("", [Section("", tables={"rows": table})]), "out")
    assert pl.read_csv("out/rows.csv").row(0) == ("'=1+1", "-", "[1, 2]")


def test_a_terminal_writes_a_groups_number_as_it_is(command, monkeypatch):
    monkeypatch.setattr("lexdim.cli.lookups.is_read_by_eye", lambda _: True)
    pl.DataFrame({"wave": [2019, 2020], "text": "A red door."}).write_parquet("a.parquet")
    printed = command("score", "a.parquet", "--by", "wave").out
    assert "2019" in printed and "2,019" not in printed


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        ("The sea is calm tonight.\nThe tide is full,\nThe moon lies fair.", 3),
        (f"We went to\nthe sea, and\nthen came home.\n\n{'So it was. ' * 20}", 2),
    ],
    ids=["verse", "wrapped"],
)
def test_the_reading_view_keeps_the_lines_that_were_meant(command, text, paragraphs):
    assert command("metaphors", write("a.txt", text), "-o", "page.html").status == 0
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.partition("<main")[2].count("<p>") == paragraphs


@pytest.mark.parametrize(("first", "is_trend"), [(1001, False), (1901, True)])
def test_participants_numbers_are_no_years(command, first, is_trend):
    write("a.csv", f"n,text\n{first},A red door.\n{first + 1},A cold day.\n")
    assert command("score", "a.csv", "--by", "n", "-o", "page.html").status == 0
    assert ('"field":"year"' in Path("page.html").read_text(encoding="utf-8")) == is_trend


def test_a_table_wider_than_the_terminal_goes_on_below(monkeypatch):
    numbers = {f"documents_of_side_{number}": [1000 + number] for number in range(9)}
    table = pl.DataFrame({"adjective": ["dark"]} | numbers)
    report = Report("Title", [Section("Wide", tables={"wide": table})])
    monkeypatch.setenv("COLUMNS", "60")
    text = str(report)
    assert max(map(len, text.split("\n"))) <= 60 and text.count("dark") == 5
    assert all(f"1,00{number}" in text for number in range(9))
    monkeypatch.setenv("COLUMNS", "300")
    assert str(report).count("dark") == 1
