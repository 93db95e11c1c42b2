"""The study, training, testing and comparing, against SciPy and scikit-learn used directly."""

import random

import pandas as pd
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from treebank import write

import lexdim
from lexdim import LexdimError
from lexdim.base.intervals import wilson
from lexdim.study import PairFeatures, evaluate, replicate, train
from lexdim.study.labelled import read_mpqa, read_pairs

ADJECTIVES = "deep sweet warm dark bright heavy sharp cold soft bitter rough empty".split()
NOUNS = {
    "literal": "lake cake knife coat stone room".split(),
    "metaphor": "sorrow idea hope regret wit".split(),
}
LABELLED = pl.DataFrame(
    [
        (adjective, noun, label)
        for adjective in ADJECTIVES
        for label, nouns in NOUNS.items()
        for noun in nouns
    ],
    ["adjective", "noun", "label"],
    orient="row",
)


def noisy(share, seed=0):
    labels, rng = LABELLED["label"].to_list(), random.Random(seed)
    return LABELLED.with_columns(
        label=pl.Series([rng.choice(list(NOUNS)) if rng.random() < share else x for x in labels])
    )


def mpqa_file():
    common = lexdim.words(min_count=2000).filter(
        pl.col("adjective_count") > 2000, pl.col("subjectivity") > 0.5
    )
    lines = (
        f"type={'strong' if value > 0.68 else 'weak'}subj len=1 word1={word} pos1=adj stemmed1=n "
        "m priorpolarity=both"
        for word, value in common.select("word", "subjectivity").rows()
    )
    return write("clues.tff", "\n".join([*lines, "type=weaksubj len=1 word1=dog pos1=noun"]))


@pytest.fixture(scope="module")
def study():
    return replicate(nonliteral=noisy(0.3))


def test_the_correlation_is_scipys(study):
    nouns, row = study.tables["nouns"], study.tables["correlation"].row(0, named=True)
    expected = stats.pearsonr(nouns["concreteness"], lexdim.words(nouns["noun"])["subj_profile"])
    # `words` reads a few of the corpus's nouns as forms of others, which moves r a little.
    assert [row["r"], row["low"], row["high"]] == pytest.approx(
        [expected.statistic, *expected.confidence_interval()], abs=1e-4
    )
    assert (row["nouns"], row["paper"], len(study.tables["pairs"])) == (2000, -0.421, 20_000)
    assert "fiction" in study.tables["correlation_by_group"]["group"]


def test_table_3_is_scikit_learns(study):
    pairs, row = (
        noisy(0.3),
        study.tables["table_3_nonliteral"].filter(model="combined").row(0, named=True),
    )
    features = (
        lexdim.pairs(pairs)
        .select("concreteness", "expected_concreteness", "subj_sum", "subj_profile")
        .to_numpy()
    )
    model, labels = make_pipeline(StandardScaler(), LogisticRegression()), pairs["label"].to_numpy()
    at_random = cross_val_predict(
        model, features, labels, cv=StratifiedKFold(10, shuffle=True, random_state=0)
    )
    by_adjective = cross_val_predict(
        model, features, labels, cv=GroupKFold(10), groups=pairs["adjective"].to_numpy()
    )
    interval = stats.binomtest(int((at_random == labels).sum()), len(labels)).proportion_ci(
        method="wilson"
    )
    expected = [(at_random == labels).mean(), *interval, (by_adjective == labels).mean(), 0.85]
    assert [
        row[name] for name in ("accuracy", "low", "high", "by_adjective", "paper")
    ] == pytest.approx(expected)


def test_a_section_without_its_file_says_how_to_get_it(study):
    assert all(
        words in " ".join(str(study).split()) for words in ("--mpqa", "--modification", "Boleda")
    )


@pytest.mark.parametrize(("hits", "trials"), [(0, 5), (3, 7), (40, 40)])
def test_wilson_intervals_are_scipys(hits, trials):
    assert list(wilson(hits, trials)) == pytest.approx(
        list(stats.binomtest(hits, trials).proportion_ci(method="wilson"))
    )


def test_mpqa_under_both_readings():
    from lexdim.study.mpqa import validate

    clues = read_mpqa(mpqa_file())
    table = validate(lexdim.load(), clues)
    assert "dog" not in clues["word"]
    assert table["reading"].n_unique() == 2
    baseline, *_, combined = table.filter(reading="listed against unlisted")["accuracy"]
    assert baseline == 0.5 < 0.65 < combined


def test_shuffled_labels_give_chance():
    tables = [
        train(LABELLED.with_columns(pl.col("label").shuffle(seed)))[1].tables["accuracy"]
        for seed in range(3)
    ]
    assert pl.concat(tables)["accuracy"].mean() == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (LABELLED.head(11), "too few"),
        (LABELLED.filter(label="literal"), "one class"),
        (LABELLED.with_columns(LABELLED["label"].clone().scatter(0, "litral")), "litral"),
    ],
)
def test_unusable_labels_get_a_clear_error(pairs, cause):
    with pytest.raises(LexdimError, match=cause):
        train(pairs)


def test_labelled_pairs_as_they_are_published():
    expected = [("deep", "lake", "literal"), ("deep", "sorrow", "metaphorical")]
    by_class = [
        write("training_adj_noun_nonmet_en.txt", "deep lake\n"),
        write("training_adj_noun_met_en.txt", "deep  sorrow \r\n"),
    ]
    judges = (
        "Adjective;Noun;Ana;Bo\ndeep;lake;Literal;literal\ndeep;blue;literal;metaphorical\n"
        "deep;sorrow;metaphorical;metaphorical\n"
    )
    no_header = "deep\tlake\tliteral\ndeep\tsorrow\tmetaphorical\n"
    for source in (by_class, write("judges.csv", judges), write("plain.txt", no_header)):
        assert read_pairs(source).rows() == expected
    assert read_pairs(
        write("g.csv", "adjective,noun,metaphorical?,count\nbright_j,dog_n,y,20\n")
    ).rows() == [("bright", "dog", "y")]


def test_a_trained_model_is_scikit_learns_and_serves_pairs_and_find(command):
    pairs = noisy(0.2).with_columns(
        label=pl.when(noun="cake").then(pl.lit("food")).otherwise("label")
    )
    pairs.write_csv("labelled.csv")
    printed = command("train", "labelled.csv", "-o", "model").out
    assert all(words in printed for words in ("baseline", "combined", "The worst errors"))
    pipeline = make_pipeline(
        PairFeatures(), SimpleImputer(), StandardScaler(), LogisticRegression(C=0.1, max_iter=1000)
    )
    expected = pipeline.fit(pairs, pairs["label"]).predict_proba(["sweet cake", "hollow joy"])
    table = command("pairs", "sweet cake", "hollow joy", "xqzzv joy", "--model", "model").table
    assert table.select("p_food", "p_literal", "p_metaphor").cast(float).to_numpy()[
        :2
    ] == pytest.approx(expected)
    assert table["model_label"].to_list() == ["food", "metaphor", None]
    assert (
        command("find", "We ate a sweet cake.", "--model", "model").table["model_label"][0]
        == "food"
    )
    assert "flatter" in command("evaluate", "labelled.csv", "--model", "model").out
    assert command("train", "labelled.csv", "-o", "labelled.csv").fails_with("not a lexdim model")


def test_evaluate_is_scikit_learns():
    pairs = noisy(0.3)
    truth, chance = pairs["label"] == "metaphor", lexdim.pairs(pairs)["nonliteral"]
    report = evaluate(pairs)
    row = (
        report.tables["classes"]
        .filter(pl.col("class") == "nonliteral")
        .select("precision", "recall", "f1")
        .row(0)
    )
    assert row == pytest.approx(
        metrics.precision_recall_fscore_support(truth, chance >= 0.5, average="binary")[:3]
    )
    assert f"{metrics.brier_score_loss(truth, chance):.3f}" in str(report)


def test_evaluate_takes_labelled_rows_from_find(command):
    found = lexdim.find("She felt a deep sorrow by the deep lake. It was a red door.")
    found.with_columns(label=pl.Series([1, 0, None])).write_csv("found.csv")
    predictions = evaluate("found.csv").tables["predictions"]
    assert predictions["nonliteral"].to_list() == pytest.approx(found["nonliteral"][:2].to_list())
    assert "in context" in command("evaluate", "found.csv").out


def test_the_command_finds_a_word_by_its_index(command):
    rows = "cold,A cold man ate cold soup .,1,1\ncold,A cold man ate cold soup .,4,0\n"
    write("a.csv", f"word,sentence,word index,label\n{rows}")
    assert "Of 2 rows" in command("evaluate", "a.csv").out


def test_each_unscored_pair_has_its_reason():
    contexts = ["A red car.", None, "A red car hit a red car."]
    rows = pd.DataFrame({"adjective": "red", "noun": "car", "label": 0, "context": contexts})
    notes = " ".join(evaluate(rows).sections[0].paragraphs)
    assert "1 not scored: the pair is not in" in notes and "more than once" in notes
    alone = pl.DataFrame({"adjective": ["red", "xqzzv"], "noun": "car", "label": 0})
    assert "1 not scored: the model does not know" in str(evaluate(alone))


def test_a_sample_that_has_no_labels_yet_is_named(command):
    write("a.csv", "token,occurrence,context,label\ncold,1,A cold man.,\n")
    assert command("evaluate", "a.csv").fails_with("a.csv has no row with a label")
    assert command("study", "--label", "gold").fails_with("--nonliteral")
