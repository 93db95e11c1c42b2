"""What `compare` finds, what it must not find, and how it says so."""

import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from treebank import conllu, naive_counts, syntactic_ngrams, treebank, write

import lexdim
from lexdim import LexdimError
from lexdim.study import compare, estimates
from lexdim.study.sides import Side


def marked(documents):
    return "".join(f"# newdoc\n{text}" for text in documents)


def lexicon_of(name, documents):
    return lexdim.build(write(f"{name}.conllu", marked(documents)), workers=1)


def background(first, count=40):
    return [conllu(treebank(30, seed)) for seed in range(first, first + count)]


def sentence(*rows):
    lines = (f"{n} {word} _ {tag} _ _ {link} _ _\n" for n, (word, tag, link) in enumerate(rows, 1))
    return "".join(lines).replace(" ", "\t") + "\n"


def very(word):
    return sentence(("is", "AUX", "3 cop"), ("very", "ADV", "3 advmod"), (word, "ADJ", "0 root"))


def pair(adjective, noun):
    return sentence((adjective, "ADJ", "2 amod"), (noun, "NOUN", "0 root"))


def noun(word):
    return sentence(("the", "DET", "2 det"), (word, "NOUN", "0 root"))


def plus(documents, addition):
    return [text + addition for text in documents]


def clear_rows(report):
    shown = (table for section in report.sections[1:] for table in section.tables.values())
    return [" ".join(row) for t in shown for row in t.select("^(adjective|noun)$").rows()]


def test_variances_are_those_of_the_documents_residuals():
    documents = [treebank(40, seed) for seed in range(12)]
    side = Side.of(lexicon_of("a", map(conllu, documents)).evidence)
    tallies, pairs = zip(*map(naive_counts, documents), strict=True)

    def residuals(hits, trials):
        return (hits - hits.sum() / trials.sum() * trials) / trials.sum()

    events = "base graded modified predicative noun adverbs".split()
    base, graded, modified, predicative, nouns, adverbs = np.array(
        [[tally["hot", event] for tally in tallies] for event in events]
    )
    every = base + graded
    total = residuals(adverbs, base + adverbs) + residuals(every, every + nouns)
    total += residuals(graded + modified + predicative, every)
    hot = pl.Series(["hot"])
    (found,), (features,) = estimates.feature_sums([side], hot)
    assert np.isnan(features["left_tendency"])
    assert found.variance == pytest.approx((total**2).sum())

    names = sorted({noun for counts in pairs for _, noun in counts})
    rated = lexdim.words(names).filter(concreteness_source="brysbaert")
    counts = np.array([[own["hot", word] for word in rated["word"]] for own in pairs])
    in_pairs = residuals(counts @ rated["concreteness"].to_numpy(), counts.sum(axis=1))
    assert estimates.noun_concreteness(side, hot).variance >= 0.97 * (in_pairs**2).sum()
    everything = np.array(
        [
            [sum(n for (_, w), n in own.items() if w == word) for word in rated["word"]]
            for own in pairs
        ]
    )
    overall = residuals(everything @ rated["concreteness"].to_numpy(), everything.sum(axis=1))
    assert estimates.overall(side, "pair_concreteness").variance == pytest.approx(
        (overall**2).sum(), rel=0.05
    )


def test_documents_that_each_have_their_own_habits_show_no_change():
    rng, words = random.Random(0), ["wooden", "happy", "bitter", "modest"]

    def habits():
        topic = pair(rng.choice(words), rng.choice(["stone", "hope", "knife", "theory"]))
        return very(rng.choice(words)) * rng.choice([0, 0, 40]) + topic * rng.choice([0, 0, 60])

    documents = [text + habits() for text in background(0, 60)]
    for size in (12, 20, 30):
        rng.shuffle(documents)
        report = compare(lexicon_of("a", documents[:size]), lexicon_of("b", documents[size:]))
        assert clear_rows(report) == []
        assert " ".join(str(report).split()).count("none clearly differs") == 3


def test_planted_changes_are_found_with_their_documents_and_one_documents_habit_is_not():
    first = [*background(0), pair("purple", "cow") * 300 + very("modest") * 300]
    planted = very("wooden") * 4 + noun("bitter") * 6 + pair("simple", "stone") * 9
    second = [*plus(background(100, 36), planted), *background(200, 4)]
    report = compare(lexicon_of("a", first), lexicon_of("b", second), names=("old", "new"))
    tables = report.tables
    assert [section.title for section in report.sections][:2] == ["Overall", "Sum of features"]
    assert tables["higher_sum_in_new"]["adjective"].to_list() == ["wooden"]
    assert ("bitter", "non_nominality") in tables["higher_sum_in_old"]["adjective", "moved"].rows()
    assert tables["more_concrete_nouns_in_new"]["adjective"].to_list() == ["simple"]
    assert tables["typical_of_new"].row(0)[:6] == ("simple", "stone", 0, 36 * 9, 0, 36)
    assert not {"purple cow", "modest"} & set(clear_rows(report))
    assert all({"old", "new"} <= {c.rpartition("_")[2] for c in t.columns} for t in tables.values())
    assert all(
        "new minus old" in figure.to_json(validate=False) for figure in report.figures.values()
    )
    assert all(
        column in section.headings
        for section in report.sections
        for table in section.tables.values()
        for column in table.columns
    )
    assert "lexdim find CORPUS --word WORD" in str(report) and "Over time" not in str(report)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (noun("fellow-citizens"), pair("fellow", "citizens")),
        (noun("goodwill"), pair("good", "will")),
        (pair("close", "co-operation"), pair("close", "cooperation")),
        (pair("non-linear", "model"), pair("nonlinear", "model")),
        (pair("well-known", "fact"), pair("known", "fact")),
    ],
    ids=["fellow-citizens", "goodwill", "co-operation", "non-linear", "well-known"],
)
def test_a_change_of_spelling_is_no_finding(before, after):
    first, second = plus(background(0), before * 2), plus(background(0), after * 2)
    assert clear_rows(compare(lexicon_of("a", first), lexicon_of("b", second))) == []
    assert clear_rows(compare(lexicon_of("a", background(0)), lexicon_of("b", second)))


def test_a_respelled_row_is_named_also_without_intervals():
    first, second = (
        plus(background(0, 3), new * 9) for new in (noun("goodwill"), pair("good", "will"))
    )
    section = compare(lexicon_of("a", first), lexicon_of("b", second)).sections[3]
    assert "other way: good will." in section.paragraphs[-1]


def test_a_hyphenated_pair_counts_with_the_open_one():
    first = plus(background(0), noun("fellow-citizens") * 2)
    second = [*plus(background(0, 20), pair("fellow", "citizens")), *background(20, 20)]
    row = compare(lexicon_of("a", first), lexicon_of("b", second)).tables["all_pairs"]
    assert row.filter(adjective="fellow").row(0)[2:6] == (80, 20, 40, 20)


def test_without_documents_there_are_differences_no_intervals_and_the_reason():
    ample, old = lexicon_of("a", background(0)), Path(__file__).parent / "saved/lexicon-1-speeches"
    ngrams = [
        write(f"{name}.tsv", syntactic_ngrams(treebank(), n))
        for n, name in ((1, "nodes"), (2, "arcs"))
    ]
    for other, reason in (
        (lexdim.load(old), "format 1"),
        (lexdim.merge(lexdim.load(old), lexicon_of("b", background(50))), "format 1"),
        (lexdim.build(ngrams, workers=1), "n-grams"),
        (lexicon_of("c", background(50, 3)), "Too little data: b has 3 documents"),
    ):
        report = compare(ample, other, min_count=1)
        assert all(reason in " ".join(section.paragraphs) for section in report.sections[:4])
        assert len(report.tables["overall"]) and len(report.tables["typical_of_b"])
        assert not any("low" in table.columns for table in report.tables.values())
        assert "clearly" not in str(report).lower()
        assert ("annotators differ" in str(report)) == (reason == "format 1")


def test_other_norms_need_no_rebuild():
    sides = lexicon_of("a", background(0)), lexicon_of("b", background(50))
    rated = sides[0].words().filter(concreteness_source="brysbaert")
    rated.select("word", rating=pl.col("concreteness") * 100).write_csv("norms.csv")
    for name, side in zip("ab", sides, strict=True):
        side.save(name)
    scaled = compare(
        *(lexdim.load(name, norms="norms.csv", norms_scale=(100, 500)) for name in "ab")
    )
    rated.select("word", rating=pl.col("concreteness").round()).write_csv("rough.csv")
    with pytest.raises(LexdimError, match="different norms"):
        compare(sides[0], lexdim.load("b", norms="rough.csv"))
    for name, rows in (("overall", 2), ("all_concreteness", 99)):
        ours, theirs = (r.tables[name].head(rows)["high"].sort() for r in (compare(*sides), scaled))
        assert theirs.to_list() == pytest.approx((100 * ours).to_list())


def test_year_groups_give_a_line(command):
    for step, year in enumerate((1900, 1950, 2000)):
        write(
            f"corpus/{year}.conllu", marked(plus(background(year, 25), very("wooden") * 4 * step))
        )
    command(
        "build", "corpus", "--group-by", "file", "--years", "50", "-o", "mine", "--workers", "1"
    )
    assert command("compare", "mine", "-o", "report.html", "--export", "out").status == 0
    line = pl.read_csv("out/over_time.csv").filter(adjective="wooden", measure="sum of features")
    assert line["years"].to_list() == ["1900-1949", "1950-1999", "2000-2049"]
    assert (line["low"][1:] > line["high"][0]).all() and (np.diff(line["value"]) > 0).all()
    starts = [Path(f"out/over_time.{end}").read_bytes()[:4] for end in ("svg", "png", "pdf")]
    assert starts == [b"<svg", b"\x89PNG", b"%PDF"]
    assert "higher in 2000-2049" in Path("out/feature_sum_changes.svg").read_text(encoding="utf-8")
    assert "wooden" in pl.read_csv("out/higher_sum_in_2000-2049.csv")["adjective"]
    printed = command(
        "compare", "mine:1900-1949", "mine:2000-2049", "--word", "wooden", "--word", "puce"
    ).out
    assert all(
        word in printed.partition("Over time")[2] for word in ("1950-1999", "wooden", "puce")
    )
    mine = lexdim.load("mine")
    followed = compare(mine.group("1900-1949"), mine, over_time=mine, words="wooden")
    assert set(followed.tables["over_time"]["adjective"]) == {"wooden"}
    with pytest.raises(LexdimError, match="--years"):
        compare(lexdim.load("mine"), lexdim.load("mine"), words=["wooden"])
