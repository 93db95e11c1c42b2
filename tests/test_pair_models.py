"""What the models of a pair, and the blend of subjectivity's ratings, must get right."""

import numpy as np
import polars as pl
import pytest

import lexdim
from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.fitted import open_models
from lexdim.models.nonliteral import THRESHOLD_ALONE
from lexdim.models.subjectivity import subjectivity, subjectivity_source


@pytest.fixture(scope="module")
def attested():
    return lexdim.pairs(min_count=20)


@pytest.mark.parametrize(
    "phrase",
    ["valid law", "inevitable result", "temporary paralysis", "wrong answer", "initial stage"],
)
def test_a_thing_that_is_what_its_noun_says_is_not_privative(phrase):
    assert lexdim.pairs(phrase)["modification"][0] in ("intersective", "subsective")


@pytest.mark.parametrize(
    ("kind", "phrases"),
    [
        ("subsective", ["criminal lawyer", "nuclear physicist", "dental hygienist", "tall boy"]),
        ("intersective", ["wooden chair", "Swedish nurse", "square table", "dead rabbit"]),
        ("privative", ["former senator", "alleged spy", "counterfeit watch", "imaginary dog"]),
    ],
)
def test_plain_cases_of_each_modification(kind, phrases):
    assert lexdim.pairs(phrases)["modification"].to_list() == [kind] * len(phrases)


def test_an_imitation_is_sooner_read_into_a_thing_than_into_an_idea():
    things, ideas = ["tooth", "beard", "moustache", "nail"], ["promise", "claim", "belief", "hope"]
    table = lexdim.pairs([("false", noun) for noun in things + ideas])
    is_privative = table["modification"] == "privative"
    assert is_privative[: len(things)].any()
    assert not is_privative[len(things) :].any()


def test_privatives_are_rare_among_attested_pairs(attested):
    assert 0.002 < (attested["modification"] == "privative").mean() < 0.02


def test_a_pair_has_a_modification_just_where_it_has_a_nonliteral(attested):
    table = pl.concat([attested, lexdim.pairs(["xqzzv door", "red xqzzv"])])
    for name in ("modification", "modification_probability"):
        assert table[name].is_null().equals(table["nonliteral"].is_null())


def test_relational_adjectives_are_seldom_flagged(attested):
    relational = ["economic", "political", "cultural", "fiscal", "cellular", "agricultural"]
    scores = attested.filter(pl.col("adjective").is_in(relational))["nonliteral"]
    assert len(scores) > 200
    assert (scores >= THRESHOLD_ALONE).mean() < 0.03
    assert lexdim.pairs("economic growth")["nonliteral"][0] < THRESHOLD_ALONE


def test_subjectivity_tells_rated_words_from_the_estimated():
    words = Words.of(pl.Series(["accurate", "triangular", "hyper-accurate", "xqzzv"]))
    values = subjectivity(open_models(), default_evidence(), words, is_adjective=True)
    sources = subjectivity_source(open_models(), words, values)
    assert sources.to_list() == ["blended", "estimated", "estimated", None]


def test_every_table_lines_up_with_the_words():
    models = open_models()
    words = pl.read_parquet(models.folder / "words.parquet")
    assert len(models.weights("modification")["kinds"]) == len(words)
    assert len(np.load(models.folder / "subjectivity.npy")) == len(words)
