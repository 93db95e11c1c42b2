"""The one pass: its views agree, whatever the input's size, source or batching."""

import gc
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from treebank import write

import lexdim
from lexdim import LexdimError
from lexdim.analysis import passages, streaming, stretches
from lexdim.analysis.columns import COLUMNS, Result
from lexdim.annotate import annotator
from lexdim.base.collector import making_lasting_objects
from lexdim.models.fitted import SHIPPED_MODELS

SENTENCES = [
    "Prices soared in New York.",
    "I hate this junk, and I regret buying it!",
    'She said, "What a lovely old door."',
    "Two hundred people ate 3 cold pies.",
    "The bitter argument poisoned a long friendship.",
    "Yes.",
]
TEXTS = [" ".join(SENTENCES[:2]), "", "Das ist ein sehr schönes Haus.", "\n".join(SENTENCES[2:])]
TABLES = {
    "scores": Result.SCORE,
    "sentences": Result.SENTENCES,
    "tokens": Result.TOKENS,
    "pairs": Result.FIND,
    "metaphors": Result.METAPHORS,
}


def assert_same(first, second):
    for name in TABLES:
        assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)


def test_each_call_is_a_view_of_one_pass(monkeypatch):
    expected = {
        "scores": lexdim.score(TEXTS),
        "tokens": lexdim.score(TEXTS, per_token=True),
        "pairs": lexdim.find(TEXTS),
        "metaphors": lexdim.metaphors(TEXTS),
    }
    analysis = lexdim.analyze(TEXTS)
    monkeypatch.delattr(passages, "annotate_documents")
    for name, table in expected.items():
        assert_frame_equal(getattr(analysis, name), table)


@pytest.mark.parametrize("texts", [TEXTS, [], [""]])
def test_tables_are_as_declared(texts):
    analysis = lexdim.analyze(texts)
    for name, result in TABLES.items():
        assert getattr(analysis, name).schema == {c.name: c.type for c in COLUMNS[result]}


def test_workers_change_nothing_and_make_no_table_unasked(monkeypatch):
    shared = lexdim.analyze(TEXTS, workers=2)
    with monkeypatch.context() as patch:
        patch.setattr(streaming, "_ROWS", {})
        assert len(shared.scores) == len(TEXTS)
        with pytest.raises(KeyError):
            len(shared.pairs)
    assert_same(shared, lexdim.analyze(TEXTS))


def test_a_texts_scores_come_from_its_sentences():
    analysis = lexdim.analyze(" ".join(SENTENCES))
    row, sentences = analysis.scores.row(0, named=True), analysis.sentences
    assert sentences["sentence"].to_list() == SENTENCES
    assert (row["sentences"], row["names"], row["numbers"]) == (6, 1, 2)
    assert row["opinion"] == pytest.approx(
        (sentences["opinion"] * sentences["words"]).sum() / row["words"]
    )


def test_metaphors_are_the_flagged_tokens():
    text = "The deep crisis left a deep hole, and then a deep silence."
    every, tokens = lexdim.metaphors(text, threshold=0), lexdim.score(text, per_token=True)
    assert every["nonliteral"].to_list() == tokens["nonliteral"].drop_nulls().to_list()
    assert every.filter(token="deep")["occurrence"].to_list() == [1, 2, 3]
    assert_frame_equal(lexdim.metaphors(text), every.filter(pl.col("nonliteral") >= 0.3))
    assert lexdim.find(text)["nonliteral"].equals(every.filter(token="deep")["nonliteral"])


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=8))
def test_a_sentence_scores_the_same_in_any_company(chosen):
    scores = pl.exclude("doc", "start", "end")
    alone = pl.concat(lexdim.score(sentence, per_token=True) for sentence in chosen)
    together = lexdim.score("\n\n".join(chosen), per_token=True)
    assert_frame_equal(together.select(scores), alone.select(scores), check_exact=True)


@pytest.mark.parametrize("size", [13_000, 29_001])
def test_a_long_file_in_parts_is_the_text_whole(size, monkeypatch):
    text = "\n".join(SENTENCES * 500)
    path = Path(write("a.txt", text))
    whole, of_list = lexdim.analyze(path), lexdim.analyze(["A red door.", text, "A big dog."])
    monkeypatch.setattr(stretches, "STRETCH_CHARACTERS", size)
    monkeypatch.setattr("lexdim.io.source._PIECE_CHARACTERS", 10_000)
    assert len(list(annotator.in_parts([text], size))) > 2
    assert_same(lexdim.analyze(path), whole)
    assert_same(lexdim.analyze(["A red door.", text, "A big dog."]), of_list)
    assert whole.pairs["line"][-1] == len(SENTENCES) * 500 - 1


def test_a_text_without_sentence_ends_is_cut_and_keeps_its_pairs():
    text = "she opened the red door and " * 70_000
    parts = list(annotator.in_parts([text], 50_000))
    assert "".join(parts) == text and max(map(len, parts)) < 2 * annotator.BATCH_CHARACTERS
    assert lexdim.score(parts)["pairs"].sum() == 70_000


@pytest.mark.parametrize(
    ("call", "name", "options"),
    [
        ("score", "a.csv", {"column": "body"}),
        ("score", "a.csv", {"column": "body", "by": "id"}),
        ("find", "a.csv", {"column": "body"}),
        ("metaphors", "a.txt", {"unit": "line"}),
        ("score", "a.txt", {"unit": "paragraph"}),
        ("words", "a.csv", {"column": "word"}),
        ("pairs", "a.csv", {"column": "phrase"}),
    ],
)
def test_a_path_gives_the_commands_table(command, call, name, options):
    write("a.txt", "\n\n".join(SENTENCES))
    write(
        "a.csv", f"id,word,phrase,body\n007,dog,red car,{SENTENCES[4]}\n8,cat,big dog,A red door."
    )
    flags = [part for option, value in options.items() for part in (f"--{option}", value)]
    assert (
        getattr(lexdim, call)(Path(name), **options).write_csv() == command(call, name, *flags).out
    )


def test_a_string_is_never_a_file():
    write("a.csv", "body\nA red door.")
    assert lexdim.score("a.csv").columns[0] == "words"
    with pytest.raises(LexdimError, match="Path"):
        lexdim.score("a.csv", column="body")
    with pytest.raises(TypeError, match="colum"):
        lexdim.score(Path("a.csv"), colum="body")


def test_read_batches_gives_a_table_for_each_batch():
    lexicon, batches = lexdim.load(), [TEXTS, [], SENTENCES]
    for table, batch in zip(lexicon.read_batches("find", batches), batches, strict=True):
        assert_frame_equal(table, lexicon.find(batch))
    with pytest.raises(LexdimError, match="score, sentences"):
        lexicon.read_batches("scores", batches)


def test_models_can_be_swapped():
    shutil.copytree(SHIPPED_MODELS, "models")
    shutil.copy("models/order.npy", "models/subjectivity.npy")
    swapped = lexdim.load(models="models")
    assert swapped.words("lovely")["subjectivity"][0] != lexdim.words("lovely")["subjectivity"][0]
    assert swapped.info().provenance["data version"] != lexdim.info().provenance["data version"]


@pytest.mark.parametrize(("call", "entry"), [("words", "{}"), ("pairs", "{} door")])
def test_batches_that_are_looked_up_together_keep_their_rows(call, entry, monkeypatch):
    entries = [entry.format(word) for word in "red old big red new old wet dry red".split()]
    monkeypatch.setattr("lexdim.io.entries.BATCH_ROWS", 2)
    monkeypatch.setattr("lexdim.analysis.request._BYTES_AT_ONCE", 1500)
    look_up = getattr(lexdim, call)
    assert_frame_equal(look_up(Path(write("a.txt", "\n".join(entries)))), look_up(entries))


@pytest.mark.parametrize("is_enabled", [True, False])
def test_importing_leaves_the_collector_as_it_was(is_enabled):
    frozen = gc.get_freeze_count()
    (gc.enable if is_enabled else gc.disable)()
    with making_lasting_objects():
        assert not gc.isenabled()
    after = gc.isenabled(), gc.get_freeze_count() > 0
    gc.enable()
    assert after == (is_enabled, frozen > 0)
