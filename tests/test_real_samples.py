"""Real files in each format, against counts worked out here without lexdim's readers."""

import os
import re
from collections import Counter
from pathlib import Path

import pytest
from treebank import pair_counts

import lexdim

FORMATS = Path(os.environ.get("LEXDIM_DATA", "absent")).resolve() / "formats"
pytestmark = pytest.mark.skipif(not FORMATS.is_dir(), reason="needs the data folder in LEXDIM_DATA")


def rows_of(name):
    lines = (FORMATS / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if "\t" in line]


def items_of(name, separator):
    return [
        item.rsplit(separator, 1) for item in (FORMATS / name).read_text(encoding="utf-8").split()
    ]


# Each file's tokens as form and tag, and its tags for an adjective.
SAMPLES = {
    "conllu/gum-news-iodine.conllu": (lambda name: [(r[1], r[3]) for r in rows_of(name)], "ADJ"),
    "vertical/gum-news-iodine.vrt": (lambda name: [(r[0], r[4]) for r in rows_of(name)], "ADJ"),
    "vertical/gum-voyage-athens.vrt": (lambda name: [(r[0], r[4]) for r in rows_of(name)], "ADJ"),
    "vertical/susanne-sketchengine.vert": (
        lambda name: [(r[0], r[2]) for r in rows_of(name)],
        "J[JBA][a-z]?",
    ),
    "tagged/masc-word_TAG.txt": (lambda name: items_of(name, "_"), "JJ"),
    "tagged/brown-word-slash-tag.txt": (lambda name: items_of(name, "/"), "jjs?(-hl)?"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_plain_adjectives_are_counted_as_tagged(name):
    read, plain = SAMPLES[name]
    tokens = read(name)
    # Degree, spelling and hyphens have tests of their own.
    beside_hyphen = {
        tokens[n + side][0].lower()
        for n, (form, _) in enumerate(tokens[:-1])
        if form == "-"
        for side in (-1, 1)
    }
    counts = Counter(
        form.lower() for form, tag in tokens if re.fullmatch(plain, tag) and form.isalpha()
    )
    words = lexdim.build(FORMATS / name).words(list(counts)).filter(comparability=0)
    compared = {
        word: n
        for word, n in words.select("word", "adjective_count").rows()
        if word not in beside_hyphen
    }
    assert len(compared) > 0.75 * len(counts)
    assert compared == {word: counts[word] for word in compared}


def test_a_treebanks_pairs_are_its_amod_arcs():
    name, expected = "conllu/gum-news-iodine.conllu", Counter()
    for block in (FORMATS / name).read_text(encoding="utf-8").split("\n\n"):
        words = {
            row[0]: row for line in block.splitlines() if (row := line.split("\t"))[0].isdigit()
        }
        for word in words.values():
            first = words[word[6]] if word[7] == "conj" else word
            if word[3] == "ADJ" and first[7] == "amod" and words[first[6]][3] == "NOUN":
                expected[word[2].lower(), words[first[6]][2].lower()] += 1
    found = pair_counts(lexdim.build(FORMATS / name))
    expected["mandatory", "iodization"] = expected.pop(("mandatory", "iodisation"))
    assert {adjective for adjective, _ in expected - found} <= {
        "enough",
        "few",
        "many",
        "more",
        "most",
        "next",
        "other",
        "such",
        "same",
        "last",
        "first",
        "less",
    }
    assert all("-" in "".join(pair) for pair in found - expected)


def test_real_ngram_lines():
    unigrams = "google-books-ngrams/v2-1gram-real-lines.tsv"
    total = sum(int(row[2]) for row in rows_of(unigrams) if row[0] == "finches_NOUN")
    assert lexdim.build(FORMATS / unigrams).words("finch")["noun_count"][0] == total
    bigrams = lexdim.build(FORMATS / "google-books-ngrams/v2-2gram-real-counts.tsv")
    assert pair_counts(bigrams) == {("kill", "switch"): 69}
    arcs = lexdim.build(
        FORMATS / "google-syntactic-ngrams/real-lines.tsv", format="arcs", years=100
    )
    assert pair_counts(arcs) == {("theoretical", "foundation"): 11}
    assert pair_counts(arcs.group("1900-1999")).total() == 5
