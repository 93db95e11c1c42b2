"""What the fitted columns must get right for anyone to trust them."""

from itertools import permutations

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from treebank import write

import lexdim
from lexdim import LexdimWarning


def column(table, name):
    return table[name].to_list()


def test_subjectivity_ranks_opinions_above_facts():
    opinions = lexdim.words(["gorgeous", "boring", "awful", "mind-blowing", "unputdownable"])[
        "subjectivity"
    ].drop_nulls()
    facts = lexdim.words(["wooden", "Siberian", "annual", "triangular", "interglacial"])[
        "subjectivity"
    ]
    assert 1 >= opinions.max() >= opinions.min() > facts.max() + 0.1 > facts.min() >= 0
    assert column(lexdim.words(["umbrella", "quickly", "many"]), "subjectivity") == [None] * 3


def test_unrated_words_get_marked_estimates():
    table = lexdim.words(["umbrella", "pangolin", "intersubjectivity", "badgerhouse", "ice cream"])
    assert column(table, "concreteness_source") == ["brysbaert", *["estimated"] * 3, "brysbaert"]
    assert table["concreteness"][1] > 4 > 2.5 > table["concreteness"][2]
    assert column(lexdim.words(["thunder", "perfume", "red"]), "modality") == [
        "auditory",
        "olfactory",
        "visual",
    ]


def test_a_phrase_is_not_just_its_noun():
    table = lexdim.pairs(
        ["cold comfort", "cold comforts", "wooden spoon", "purple spoon", "purple justice"]
    )
    assert (
        column(table, "phrase_concreteness")[:2]
        == [lexdim.words("cold comfort")["concreteness"][0]] * 2
    )
    assert table["phrase_concreteness"][3] > 4 > 3 > table["phrase_concreteness"][4]


@pytest.mark.parametrize("text", ["We ate ice cream.", "We ate Ice creams."])
def test_a_rated_compound_counts_once(text):
    eat, ice_cream = lexdim.words(["ate", "ice cream"])["concreteness"]
    assert lexdim.score(text).select("concreteness", "coverage", "words").row(0) == pytest.approx(
        ((eat + ice_cream) / 2, 1, 4)
    )
    assert lexdim.find("We ate a hot dog.").select("adjective", "noun", "start", "noun_end").row(
        0
    ) == ("hot", "dog", 9, 16)


ABSTRACT = ["political party", "legal advice", "economic policy", "historical research"]
PHYSICAL = ["red car", "cold soup"]
NONLITERAL = ["black mood", "bright hope", "deep regret", "bitter argument", "sharp rebuke"]
TALKED_ABOUT = "They talked about the {} all day."


def flags_in(frame, phrases):
    return (
        lexdim.find([frame.format(phrase) for phrase in phrases])["nonliteral"] >= 0.3
    ).to_list()


def test_abstract_is_not_non_literal():
    for frame, phrases, is_flagged in (
        (TALKED_ABOUT, ABSTRACT, False),
        ("She looked at the {}.", PHYSICAL, False),
        (TALKED_ABOUT, NONLITERAL, True),
    ):
        assert (lexdim.pairs(phrases)["nonliteral"] >= 0.5).to_list() == [is_flagged] * len(phrases)
        assert flags_in(frame, phrases) == [is_flagged] * len(phrases)


@pytest.mark.xfail(strict=True, reason="a limit of the fast reader: see docs/accuracy.md")
def test_a_physical_thing_that_is_talked_about_is_literal():
    assert flags_in(TALKED_ABOUT, PHYSICAL) == [False] * len(PHYSICAL)


def test_find_sees_the_sentence():
    texts = [
        "The old dog dug a deep hole in the muddy garden.",
        "The failed policy left a deep hole in the budget.",
    ]
    in_garden, in_budget = lexdim.find(texts).filter(adjective="deep")["nonliteral"]
    assert in_budget > in_garden


def test_modification_depends_on_the_pair():
    table = lexdim.pairs(["red car", "black dress", "dark humour", "skilful surgeon", "fake gun"])
    assert column(table, "modification") == ["intersective"] * 2 + ["subsective"] * 2 + [
        "privative"
    ]
    assert table["modification_probability"].is_between(1 / 3, 1).all()


@pytest.mark.parametrize(
    "natural",
    [["lovely", "old", "wooden"], ["big", "red", "Italian"], ["other", "important", "economic"]],
)
def test_order_whatever_the_order_given(natural):
    assert {tuple(lexdim.order(given)) for given in permutations(natural)} == {tuple(natural)}


def test_order_keeps_and_names_an_unknown_word():
    with pytest.warns(LexdimWarning, match="xqzzv"):
        assert sorted(lexdim.order(["xqzzv", "big", "big"])) == ["big", "big", "xqzzv"]


def test_a_small_corpus_cannot_wreck_the_models():
    mine = lexdim.build(write("a.txt", "The spoon is very wooden. " * 5 + "We saw a lovely idea."))
    words, phrases = ["wooden", "lovely", "gorgeous"], ["wooden spoon", "black mood"]
    assert column(mine.words(words), "predicativity") == [1, 0, None]
    assert column(mine.words(words), "subjectivity") == pytest.approx(
        column(lexdim.words(words), "subjectivity"), abs=0.05
    )
    assert column(mine.pairs(phrases), "nonliteral") == pytest.approx(
        column(lexdim.pairs(phrases), "nonliteral"), abs=0.05
    )


def test_a_pair_scores_the_same_in_any_batch():
    attested = lexdim.pairs(min_count=300)
    some = attested.sample(20, seed=1)
    assert_frame_equal(
        pl.concat(lexdim.pairs(pair) for pair in some.select("adjective", "noun").rows()),
        some,
        check_exact=True,
    )


def test_a_texts_scores_are_the_means_of_its_tokens():
    text = (
        "The lovely old pangolin ate ice cream very quickly. It had a dark secret and a zzkrt "
        "smile."
    )
    row, tokens = lexdim.score(text).row(0, named=True), lexdim.score(text, per_token=True)
    rated = tokens.filter(pl.col("concreteness_source") != "estimated")
    expected = {
        "words": len(tokens),
        "concreteness": tokens["concreteness"].mean(),
        "rated_concreteness": rated["concreteness"].mean(),
        "adjectives": len(tokens.filter(word_class="adjective")),
        "subjectivity": tokens["subjectivity"].mean(),
        "subjective_density": 100 * tokens["opinion"].sum() / len(tokens),
        "nonliteral_density": 100 * tokens["nonliteral"].sum() / len(tokens),
        "sense_concreteness": tokens["sense_concreteness"].mean(),
        "nonliteral": lexdim.find(text)["nonliteral"].mean(),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert lexdim.explain(text).tables["all_concreteness"]["pull"].sum() == pytest.approx(
        0, abs=1e-9
    )
