"""The command's habits."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from treebank import write

import lexdim
from lexdim.cli.app import app

LEXDIM = [sys.executable, "-m", "lexdim"]


@pytest.mark.parametrize("verb", app.commands)
def test_every_help_has_an_example(command, verb):
    assert f"Example: lexdim {verb}" in command(verb, "--help").out


def test_a_pipe_gets_csv_with_every_column(command):
    assert (
        command("words", "flashy", "umbrella").out
        == lexdim.words(["flashy", "umbrella"]).write_csv()
    )
    assert (
        command("pairs", "black mood").out
        == command("pairs", "black", "mood").out
        == lexdim.pairs("black mood").write_csv()
    )
    assert command("find", "a red door").out == lexdim.find("a red door").write_csv()
    assert command("order", "wooden", "lovely", "old").out == "lovely old wooden\n"


def test_standard_input(command):
    assert command("words", stdin=b"dog\n\ncat\n").table["word"].to_list() == ["dog", "cat"]
    assert command("score", stdin=b"a red\ndoor").table["pairs"].to_list() == ["1"]
    assert command("score", "--column", "b", stdin=b"a;b\n1;a red door\n").table["a"].to_list() == [
        "1"
    ]
    assert command("build", "-o", "mine", stdin=b"a red door").status == 0
    assert command("pairs", "--all", "--lexicon", "mine").table["noun"].to_list() == ["door"]


def test_files_folders_and_units(command):
    write("texts/a.txt", "We had\r\na red door.\r\n\r\n\r\nIt was a dark\r\nnight.\r\n")
    write("texts/b.txt.gz", "A big dog.")
    assert command("score", "texts").table.select("file", "pairs").rows() == [
        ("texts/a.txt", "2"),
        ("texts/b.txt.gz", "1"),
    ]
    for unit, lines in (("paragraph", ["1", "5"]), ("line", ["1", "2", "5", "6"])):
        assert command("score", "texts/a.txt", "--unit", unit).table["line"].to_list() == lines
    for unit in ("file", "paragraph"):
        found = command("find", "texts", "--unit", unit).table
        assert found.select("line", "adjective").rows() == [
            ("2", "red"),
            ("5", "dark"),
            ("1", "big"),
        ]


def test_tables_and_text_files_together(command):
    write("all/a.csv", "id,text\n1,a big red door\n")
    write("all/b.txt", "a big dog")
    assert command("score", "all").table.select("id", "file", "words").rows() == [
        ("1", "all/a.csv", "4"),
        (None, "all/b.txt", "3"),
    ]


def test_a_word_is_a_word_even_beside_a_folder_of_that_name(command):
    write("data/a.txt", "dog")
    assert command("words", "data").table["word"].to_list() == ["data"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["score", "reviws.csv"], ["reviws.csv", "No such file"]),
        (["pairs", "a very red car"], ["one adjective and one noun", "find"]),
        (["words", "dog", "--lexicon", "absent"], ["absent"]),
        (["words", "dog", "--group", "poetry"], ["poetry", "fiction"]),
        (["words", "dog", "--norms-scale", "1", "7"], ["--norms"]),
        (["score", "a text", "--unit", "page"], ["paragraph"]),
        (["score", "--colum", "x"], ["--column"]),
        (["score", "-", "--encoding", "klingon"], ["klingon"]),
        (["build", "absent", "-o", "mine"], ["absent"]),
        (["build", "-", "-o", "mine", "--workers", "0"], ["workers"]),
        (["build", "-", "-o", "mine", "--years", "1950-1900"], ["years"]),
        (["merge", "a", "-o", "ab"], ["two"]),
        (["pairs", "red car", "--model", "absent"], ["absent"]),
    ],
)
def test_a_mistake_gets_a_line_and_leaves_nothing(command, arguments, words):
    assert command(*arguments).fails_with(*words)
    assert os.listdir() == []


SURVEY = "arm,Q1,Q2\na,A red car. It was old.,A dark mood\nb,,A big dog\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("score a.txt -o x.csv --output=y.csv", ["--output", "once"]),
        ("build a.csv -o mine --column Q1 --column Q2", ["--column", "once"]),
        ("score a.csv --column Q1 --column q1", ["twice"]),
        ("words a.csv --column Q1 --column Q2", ["one --column"]),
        ("score a.csv --column Q1 --unit line", ["--unit line", "table"]),
        ("find a.txt --unit sentence", ["score"]),
        ("score a.txt --unit sentence --per-token", ["--unit sentence"]),
        ("score a.csv --column Q1 --sheet One", ["--sheet", "no workbook"]),
        ("score a.csv --column Q1 --format text", ["--column"]),
        ("score a.txt --format jsonl --header 1", ["--header"]),
        ("score a.txt --explain --per-token", ["--per-token"]),
        ("words dog --min-count 5", ["--all"]),
        ("words --all --column Q1", ["--all"]),
        ("words dog --encoding cp1252", ["--encoding"]),
        ("words dog --norms-column x", ["--norms"]),
        ("words dog --norms glasgow --norms-scale 1 9", ["Glasgow"]),
        *((f"score {name}", ["No such file"]) for name in ("x.epub", "x.sav", "x.vtt", "x.html")),
        *((f"score {name}", ["No such file"]) for name in (r"texts\*", r"C:\texts", "texts\\")),
    ],
)
def test_an_option_is_honoured_or_refused(command, arguments, words):
    write("a.csv", SURVEY)
    write("a.txt", "A red car.")
    assert command(*arguments.split()).fails_with(*words)


def test_several_columns(command):
    both = [write("a.csv", SURVEY), "--column", "Q1", "--column", "Q2"]
    scores = lexdim.score(Path("a.csv"), column=["Q1", "Q2"])
    assert command("score", *both).out == scores.write_csv()
    for name in ("Q1", "Q2"):
        alone = lexdim.score(Path("a.csv"), column=name)[:, 3:]
        assert scores.select(f"{name}_{score}" for score in alone.columns).rows() == alone.rows()
    assert command("score", *both, "--by", "arm").table["Q2_words"].to_list() == ["3.0", "3.0"]
    assert command("find", *both).table.select("arm", "column", "doc", "noun").rows() == [
        ("a", "Q1", "0", "car"),
        ("a", "Q2", "0", "mood"),
        ("b", "Q2", "1", "dog"),
    ]


def test_a_row_for_each_sentence_or_line(command):
    text, sentences = "A red car. It was old.", ["A red car.", "It was old."]
    for given in [text], [write("a.txt", text)], [write("a.csv", SURVEY), "--column", "Q1"]:
        assert (
            command("score", *given, "--unit", "sentence").table["sentence"].to_list() == sentences
        )
    assert lexdim.score(text, unit="sentence").equals(lexdim.analyze(text).sentences)
    assert command("score", "a car\n\na dog", "--unit", "line").table["text"][1] == "a dog"
    with pytest.raises(lexdim.LexdimError, match="scores"):
        lexdim.load().read_batches("scores", [[text]])
    with pytest.raises(lexdim.LexdimError, match="list of names"):
        lexdim.score(text, by=3)


def test_the_command_ends_with_the_rows_that_had_no_scores(command):
    write("a.csv", "id,text\n1,A red car.\n2,\n3,!\n4,Das ist nicht gut und wir sind hier\n")
    assert command("score", "a.csv", "--by", "id", "-o", "out.csv").err.splitlines()[-1] == (
        "lexdim: 3 of 4 rows had no scores: 2 with no words; "
        "1 with no known word, or not in English."
    )
    assert command("score", "A red car.").err == ""


def test_explanations(command):
    word = command("words", "flashy", "--explain").out
    assert all(part in word for part in ("predicativity", "trials", "Typical nouns", "Brysbaert"))
    assert "the noun's concreteness" in command("pairs", "black mood", "--explain").out
    assert (
        "gorgeous"
        in command("score", "It was a gorgeous wooden table.", "--explain").out.partition(
            "Behind subjectivity"
        )[2]
    )
    assert "no concreteness" in command("words", "xqzzv", "--explain").out
    assert "Hill" in command("info").out


def in_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*LEXDIM, *arguments],
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"COLUMNS": "80", "TERM": "xterm"} | variables,
    )
    os.close(theirs)
    shown = b""
    while True:
        try:
            shown += (more := os.read(ours, 4096))
        except OSError:
            break
        if not more:
            break
    assert process.wait() == 0
    return shown.decode()


def test_a_terminal_gets_a_short_table_that_text_cannot_drive():
    shown = in_terminal("score", "[red]a door[/red] \x1b[2J", TERM="dumb", NO_COLOR="1")
    assert "[red]a door[/red]" in shown
    assert "\x1b" not in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_a_terminal_gets_a_progress_bar():
    write("a.txt", "A red door.")
    assert "Counting" in in_terminal("build", "a.txt", "-o", "mine")
    assert "Reading" in in_terminal("score", "a.txt", "-o", "out.csv")


def test_head_is_no_error():
    write("a.txt", "dog\n" * 100_000)
    with subprocess.Popen(
        [*LEXDIM, "words", "a.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_nothing(stop):
    write("a.txt", "She opened the red door.\n" * 2_000_000)
    process = subprocess.Popen(
        [*LEXDIM, "score", "a.txt", "--unit", "line", "-o", "out.csv"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while process.poll() is None and not any(
        path.stat().st_size for path in Path().glob(".lexdim-*/out.csv")
    ):
        time.sleep(0.01)
    process.send_signal(stop)
    assert (process.stderr.read().strip(), process.wait()) == (b"", 128 + stop)
    assert os.listdir() == ["a.txt"]


def test_shell_completion(command):
    variables = {"_LEXDIM_COMPLETE": "bash_complete", "COMP_WORDS": "lexdim sc", "COMP_CWORD": "1"}
    assert subprocess.run(
        LEXDIM, env=os.environ | variables, capture_output=True, text=True
    ).stdout.split() == ["plain,score"]
    assert "_LEXDIM_COMPLETE" in command("--show-completion", "bash").out
