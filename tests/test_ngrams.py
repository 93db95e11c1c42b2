"""No text counted twice, and no false zero."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
import treebank as tb
from treebank import naive_counts, naive_features, pair_counts, treebank, write

import lexdim
from lexdim import LexdimError, LexdimWarning

SENTENCES = treebank(200)
TALLY, PAIRS = naive_counts(SENTENCES)
WORDS = ["hot", "happy", "sweet", "cold", "good", "true"]


def write_sets(*names, folder="ngrams"):
    for name in names:
        size = ("nodes", "arcs", "biarcs").index(name.removeprefix("extended-")) + 1
        lines = tb.syntactic_ngrams(SENTENCES, size).splitlines(keepends=True)
        for shard in range(2):
            write(f"{folder}/{name}.0{shard}-of-02.gz", "".join(lines[shard::2]))
    return folder


def assert_features(lexicon, names):
    for row in lexicon.words(WORDS).to_dicts():
        expected = naive_features(TALLY, row["word"])
        # A zero may be the cut-off's work.
        assert {name: row[name] for name in names} == pytest.approx(
            {name: expected[name] or None for name in names}
        )


def test_syntactic_ngrams_give_the_treebanks_counts():
    lexicon = lexdim.build(write_sets("nodes", "arcs", "biarcs"), workers=1)
    assert pair_counts(lexicon) == Counter({pair: 10 * count for pair, count in PAIRS.items()})
    assert_features(
        lexicon,
        ["adverbiability", "comparability", "modifiability", "predicativity", "non_nominality"],
    )
    assert lexicon.words(WORDS)["subj_sum"].null_count() == 0


def test_biarcs_give_left_tendency_but_not_over_a_conjunction():
    lines = [
        "box\tbig/JJ/amod/3 red/JJ/amod/3 box/NN/pobj/0\t30\t1990,30",
        "box\tred/JJ/amod/3 big/JJ/amod/3 box/NN/dobj/0\t10\t1990,10",
        "box\tred/JJ/amod/4 and/CC/cc/1 big/JJ/conj/1 box/NN/dobj/0\t50\t1990,50",
    ]
    lexicon = lexdim.build(write("biarcs.txt", "\n".join(lines)))
    assert lexicon.words(["big", "red"])["left_tendency"].to_list() == [0.75, 0.25]
    assert lexicon.pairs("big box")["count"][0] is None


@pytest.mark.parametrize("version", [2, 3])
def test_books_ngrams_count_only_the_fully_tagged_lines(version):
    for size in (1, 2, 3):
        write(f"books/{size}-00000-of-00001.gz", tb.books_ngrams(SENTENCES, size, version))
    write("books/totalcounts-1", " \t1905,4,1,1\t1995,6,1,1\t")
    lexicon = lexdim.build("books", workers=1)
    assert_features(lexicon, ["adverbiability", "comparability", "modifiability", "non_nominality"])
    row = lexicon.words("hot").row(0, named=True)
    assert row["adjective_count"] == 10 * (TALLY["hot", "base"] + TALLY["hot", "graded"])
    assert row["left_tendency"] is not None
    assert (row["predicativity"], row["subj_sum"]) == (None, None)
    neighbours = sum(
        a.lemma == "hot" and b.lemma == "night" for s in SENTENCES for a, b in pairwise(s)
    )
    assert lexicon.pairs("hot night")["count"][0] == 10 * neighbours
    by_year = lexdim.build("books", years="1900-1949,1950-1999", workers=1)
    assert by_year.group("1900-1949").pairs("hot night")["count"][0] == 4 * neighbours


def test_what_a_set_cannot_supply_is_null_and_info_says_why():
    lexicon = lexdim.build(write_sets("nodes"), output="mine", workers=1)
    row = lexicon.words("hot").row(0, named=True)
    assert row["comparability"] > 0
    assert [
        row[name]
        for name in ("modifiability", "left_tendency", "subj_sum", "expected_concreteness")
    ] == [None] * 4
    assert row["subjectivity"] is not None
    assert lexicon.words("wooden")["comparability"][0] is None
    assert "modifiability is null" in str(lexicon.info())
    assert json.loads(Path("mine/manifest.json").read_text())["cutoffs"]["comparability_hits"] == 10


def test_years_split_syntactic_ngrams():
    lexicon = lexdim.build(write_sets("arcs"), years=10, workers=1)
    assert lexicon.groups == ["1900-1909", "1990-1999"]
    assert pair_counts(lexicon.group("1900-1909")).total() * 10 == pair_counts(lexicon).total() * 4


def test_an_incomplete_set_is_refused_unless_asked_for():
    Path(write_sets("arcs"), "arcs.01-of-02.gz").unlink()
    with pytest.raises(LexdimError, match=r"lacks shards 01.*--allow-incomplete"):
        lexdim.build("ngrams")
    assert "incomplete" in str(lexdim.build("ngrams", allow_incomplete=True).info())


def test_the_same_text_is_never_added_twice():
    with pytest.raises(LexdimError, match="twice"):
        lexdim.build(write_sets("arcs", "extended-arcs"))
    plain, extended = write_sets("arcs", folder="eng"), write_sets("extended-arcs", folder="other")
    with pytest.raises(LexdimError, match="twice"):
        lexdim.build([plain, write_sets("arcs", folder="eng-1M")])
    with pytest.raises(LexdimError, match="same books"):
        lexdim.build([plain, write("1grams.tsv", tb.books_ngrams(SENTENCES, 1, 2))])
    with pytest.raises(LexdimError, match="twice"):
        lexdim.merge(lexdim.build(plain), lexdim.build(extended))
    write(
        "eng/triarcs.00-of-01.gz",
        "a\tb/JJ/amod/4 c/JJ/amod/4 d/JJ/amod/4 e/NN/ROOT/0\t10\t1990,10\n",
    )
    with pytest.warns(LexdimWarning, match="no use for triarcs"):
        assert pair_counts(lexdim.build("eng")) == pair_counts(lexdim.build("other"))


def test_counts_pass_32_bits_and_words_may_hold_slashes_and_quotes():
    big = 3 * 2**32
    lines = [
        f"door\tred/JJ/amod/2 door/NN/{label}/0\t{big}\t2000,{big}" for label in ("dobj", "pobj")
    ]
    lines += [
        '"\t"/``/dep/2 //NN/attr/0\t10\t2000,10',
        "switch\ton/off/JJ/amod/2 switch/NN/ROOT/0\t12\t2000,12",
    ]
    lexdim.build(write("arcs.txt", "\n".join(lines)), output="mine")
    assert pair_counts(lexdim.load("mine")) == {("red", "door"): 2 * big, ("on/off", "switch"): 12}


def test_pairs_come_from_one_corpus_and_features_from_another():
    other = treebank(40, seed=9)
    lexicon = lexdim.build(
        write_sets("nodes", "arcs", "biarcs"),
        pairs_from=write("bnc/a.xml", tb.bnc(other)),
        workers=1,
    )
    assert pair_counts(lexicon) == naive_counts(other)[1]
    assert_features(lexicon, ["comparability", "modifiability"])
    assert lexicon.pairs("wooden spoon")["count"][0] == 0


def test_a_malformed_line_is_named():
    write(
        "arcs.txt",
        "door\tred/JJ/amod/2 door/NN/ROOT/0\t10\t2000,10\n" * 3
        + "door\tred/JJ/amod/7 door/NN/ROOT/0\t10\t2000,10\n",
    )
    with pytest.raises(LexdimError, match=r"arcs.txt, line 4"):
        lexdim.build("arcs.txt")
    write("2grams.tsv", "red_ADJ door_NOUN\t2000,50,1\n" * 3 + "big_ADJ door_NOUN\t2000,many,1\n")
    with pytest.raises(LexdimError, match=r"2grams.tsv, line 4"):
        lexdim.build("2grams.tsv")
