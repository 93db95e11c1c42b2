"""What both readers must get right. The large one's tests need the extra `large`."""

import os
import subprocess
import sys
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from treebank import write

import lexdim
from lexdim import LexdimError
from lexdim.models.readers import encoder
from lexdim.models.readers.fast import _mean
from lexdim.study import evaluate

needs_large = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("transformers")) and not os.environ.get("NEEDS_LARGE"),
    reason="needs the extra large",
)


@pytest.fixture(params=["fast", pytest.param("large", marks=needs_large)])
def reader(request):
    return request.param


def values(reader, column, word, *texts):
    tokens = lexdim.score(list(texts), per_token=True, reader=reader)
    return tokens.filter(token=word)[column].to_list()


@pytest.mark.parametrize(
    ("word", "figurative", "literal"),
    [
        ("soared", "Prices soared.", "The eagle soared over the cliffs."),
        ("cold", "Her voice was cold.", "The soup was cold."),
        ("flood", "We had a flood of complaints.", "The flood ruined the carpets."),
    ],
)
def test_a_word_of_any_class_is_judged_in_its_sentence(reader, word, figurative, literal):
    first, second = values(reader, "nonliteral", word, figurative, literal)
    assert first > second + 0.2 and second < 0.3
    assert first >= 0.3
    first, second = values(reader, "sense_concreteness", word, figurative, literal)
    assert first < second


def test_opinion_is_not_a_count_of_adjectives(reader):
    texts = [
        "I hate this junk and I regret buying it.",
        "The annual federal budget includes military and medical spending.",
    ]
    opinion, fact = lexdim.score(texts, reader=reader).to_dicts()
    assert opinion["subjective_density"] > 15 > 2 > fact["subjective_density"]
    assert opinion["opinion"] > 0.7 > 0.2 > fact["opinion"]


def test_only_known_content_words_are_judged(reader):
    tokens = lexdim.score("She gave Anna the zzkrt key.", per_token=True, reader=reader)
    for name in ("nonliteral", "sense_concreteness"):
        assert tokens.drop_nulls(name)["token"].to_list() == ["gave", "key"]
    assert tokens["opinion"].is_between(0, 1).all()


def test_your_norms_do_not_reach_the_reader(reader):
    text, columns = (
        "A flood of complaints hit the desk.",
        ["nonliteral_density", "sense_concreteness"],
    )
    mine = lexdim.load(norms="glasgow").score(text, reader=reader)
    assert mine.select(columns).equals(lexdim.score(text, reader=reader).select(columns))


def test_a_sentence_of_any_length(reader):
    clause = "the price of bread soared and the baker sold a warm loaf and "
    text = clause * 60 + "x" * 5000 + " <s> " + "日本 " * 3 + clause
    analysis = lexdim.analyze(text, reader=reader)
    soared, loaves = (
        analysis.tokens.filter(token=word)["nonliteral"] for word in ("soared", "loaf")
    )
    assert len(soared) == 61 and soared.min() > loaves.max()
    assert 0 <= analysis.scores["opinion"][0] <= 1


def test_every_mark_has_evidence_that_fits_it(reader):
    text = (Path(__file__).parent.parent / "examples" / "story.txt").read_text(encoding="utf-8")
    tokens, report = (
        lexdim.score(text, per_token=True, reader=reader),
        lexdim.explain(text, reader=reader),
    )
    for name, least in (("nonliteral", 0.3), ("opinion", 0.5)):
        marked = tokens.filter(pl.col(name) >= least)["start"].to_list()
        assert report.tables[name]["start"].to_list() == marked != []
    senses = report.tables["nonliteral"]["evidence"].str.extract_groups(r"\((.*?)\).*\((.*?)\)")
    senses = senses.struct.unnest().drop_nulls().cast(pl.Float64)
    assert len(senses) and (senses["1"] < senses["2"]).all()


def test_evaluate_takes_labelled_words_in_context(reader, command):
    write(
        "a.csv",
        "word,sentence,label\nsoar,Prices soared.,1\nsoup,The soup was cold.,0\n"
        "cold,A cold man ate cold soup.,1\ndog,A cat.,0\n",
    )
    printed = " ".join(command("evaluate", "a.csv", "--reader", reader).out.split())
    assert "1 not scored: the word is not in its context" in printed
    assert "more than once" in printed
    assert evaluate("a.csv", reader=reader).tables["accuracy"].select("rows", "unscored").row(
        0
    ) == (2, 2)

    rows = lexdim.metaphors("A cold man ate cold soup.", threshold=0, reader=reader)
    rows.with_columns(label=(pl.col("nonliteral") >= 0.3).cast(pl.Int8)).write_csv("b.csv")
    tables = evaluate("b.csv", reader=reader).tables
    assert tables["accuracy"]["rows"][0] == len(rows) and tables["worst_errors"].is_empty()


def test_the_fast_reader_is_its_plain_arithmetic():
    """Its pooling, which works on a whole batch, against a loop over the runs."""
    rng = np.random.default_rng(0)
    rows, bounds = (
        rng.integers(256, size=(900, 32), dtype=np.uint8),
        np.array([0, 0, 5, 5, 6, 900, 900]),
    )
    runs = [np.vstack([rows[a:b], np.full(32, 128)]) for a, b in pairwise(bounds)]
    assert np.abs(_mean(rows, bounds) - [run.mean(axis=0) for run in runs]).max() <= 0.5


def test_the_default_needs_no_pytorch_and_the_large_reader_says_what_it_needs():
    script = (
        "import sys; sys.modules['torch'] = None; import lexdim; lexdim.score('A red door.');"
        "lexdim.score('A red door.', reader='large')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.strip().endswith('pip install ".[large]"')


def test_options_that_do_not_fit_are_refused(command):
    assert command("score", "a door", "--reader", "huge").fails_with("fast, large")
    assert command("score", "a door", "--encoder", "here").fails_with("--reader large")
    assert command("find", "a door", "--reader", "large", "--workers", 2).fails_with("workers")
    assert command("metaphors", "a door", "--threshold", 30).fails_with("0 to 1")


@needs_large
def test_the_encoder_comes_from_a_folder_and_is_checked(command):
    Path("here").mkdir()
    run = "metaphors", "Prices soared.", "--reader", "large", "--encoder", "here"
    assert command(*run).fails_with("lacks config.json", "hf download")
    for name in encoder.SHA256:
        Path("here", name).symlink_to(encoder.find_encoder(None) / name)
    Path("here/config.json").rename("config.json")
    write("here/config.json", "{}")
    assert command(*run).fails_with("config.json", "trained on")
    Path("config.json").replace("here/config.json")
    assert command(*run).table["token"].to_list() == ["soared"]


@needs_large
def test_a_failed_download_is_announced_and_explained(monkeypatch, capsys):
    def no_network(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", no_network)
    with pytest.raises(LexdimError, match="--encoder DIR"):
        encoder.find_encoder(None)
    assert "downloading" in capsys.readouterr().err
