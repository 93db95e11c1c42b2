"""The fast counts against a naive counter, and what must not change them."""

import bz2
import lzma
import math
import re
import zipfile
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from treebank import (
    all_tables_of,
    conllu,
    naive_counts,
    naive_features,
    pair_counts,
    prose,
    tables_of,
    treebank,
    write,
)

import lexdim
from lexdim.annotate import annotator
from lexdim.corpus import blocks
from lexdim.io.files import one_source


@settings(max_examples=20)
@given(st.integers(0, 10_000), st.integers(1, 60))
def test_counts_equal_a_naive_counters(seed, size):
    sentences = treebank(size, seed)
    tally, pairs = naive_counts(sentences)
    lexicon = lexdim.build(write("a.conllu", conllu(sentences)), workers=1)
    assert pair_counts(lexicon) == pairs
    for row in lexicon.words(sorted({word for word, _ in tally})).to_dicts():
        word, expected = row["word"], naive_features(tally, row["word"])
        assert {name: row[name] for name in expected} == pytest.approx(expected)
        assert row["adjective_count"] == tally[word, "base"] + tally[word, "graded"]
        assert row["noun_count"] == tally[word, "noun"]
        known = [value for value in expected.values() if value is not None]
        assert row["subj_sum"] == (pytest.approx(sum(known)) if known else None)


def test_the_means_over_pairs_follow_the_paper():
    sentences = treebank()
    pairs = naive_counts(sentences)[1]
    lexicon = lexdim.build(write("a.conllu", conllu(sentences)))
    words = {row["word"]: row for row in lexicon.words().to_dicts()}
    hot = {
        noun: n
        for (adjective, noun), n in pairs.items()
        if adjective == "hot" and words[noun]["concreteness_source"] == "brysbaert"
    }
    night = {adjective: n for (adjective, noun), n in pairs.items() if noun == "night"}
    expected = sum(words[noun]["concreteness"] * n for noun, n in hot.items()) / sum(hot.values())
    profile = sum(words[adjective]["subj_sum"] * n for adjective, n in night.items()) / sum(
        night.values()
    )
    row = lexicon.pairs("hot night").row(0, named=True)
    assert row["expected_concreteness"] == pytest.approx(expected)
    assert row["subj_profile"] == pytest.approx(profile)
    assert row["delta"] == pytest.approx(expected - words["night"]["concreteness"])
    with_hot = sum(n for (adjective, _), n in pairs.items() if adjective == "hot")
    assert row["log_dice"] == pytest.approx(
        14 + math.log2(2 * row["count"] / (with_hot + sum(night.values())))
    )
    forms = Counter(word.form for words in sentences for word in words if word.form not in ",.")
    assert words["idea"]["zipf"] == pytest.approx(math.log10(1e9 * forms["idea"] / forms.total()))


@settings(max_examples=8)
@given(
    st.integers(0, 1000),
    st.integers(150, 3000),
    st.integers(400, 3000),
    st.sampled_from([" ", "\n", "\n\n", "\r\n\r\n"]),
)
def test_batches_and_shards_change_nothing(monkeypatch, seed, batch, block, separator):
    text = separator.join(
        f"{prose([words])} Mr. Brown sold 1,000.5 old-fashioned umbrellas."
        for words in treebank(60, seed)
    )
    whole = tables_of(lexdim.build(write("a.txt", text), workers=1))
    with monkeypatch.context() as patch:
        patch.setattr(
            "lexdim.corpus.formats.prose.annotate",
            partial(annotator.annotate, batch_characters=batch),
        )
        patch.setattr(annotator, "LOOKAHEAD", 100)
        patch.setattr(blocks, "BLOCK_BYTES", block)
        patch.setattr(blocks, "_READ_BYTES", 97)
        patch.setattr("lexdim.corpus.build.shards.LARGEST_SHARD", 2 * block)
        patch.setattr("lexdim.lexicon.key_sums._FEWEST_TO_SUM", 10)
        patch.setattr("lexdim.lexicon.key_sums._MANY_AT_ONCE", 30)
        patch.setattr("lexdim.lexicon.adding._FEWEST_TO_ADD", 10)
        assert tables_of(lexdim.build("a.txt", workers=1)) == whole


@given(
    st.text("ab. A\n", max_size=1500),
    st.integers(5, 400),
    st.integers(1, 300),
    st.integers(1, 4),
    st.integers(1, 4),
    st.sampled_from([None, re.compile(rb"\n(?=A)")]),
)
def test_pieces_hold_each_byte_once_in_the_same_spans(
    monkeypatch, text, block, read, parts, span, mark
):
    source = one_source(write("a.txt", text))
    boundary = re.compile(rb"\n(?=A)|\n\n(?!A)|b\. (?=Aa)")

    def blocks_of(*shares):
        spans = []
        for share in shares:
            piece, log = blocks.Piece(source, *share, block, span), blocks.ReadingLog(False)
            for found in blocks.read_blocks(piece, boundary, "utf-8", log, id, mark):
                spans += [[(found.offset, found.opens), b""]] * bool(found.opens)
                spans[-1][1] += found.data
        return sorted(spans)

    whole = blocks_of((0, None, 1))
    assert b"".join(data for _, data in whole) == text.encode()
    monkeypatch.setattr(blocks, "_READ_BYTES", read)
    assert blocks_of(*((n, None, parts) for n in range(parts))) == whole
    assert blocks_of((0, parts, 1), (parts, None, 1)) == whole


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.conllu", "a.conllu.gz"])
def test_workers_change_nothing_even_on_one_file(name, tiny_blocks):
    sentences = treebank(400)
    write(name, conllu(sentences) if "conllu" in name else prose(sentences, "\n\n"))
    one, two = (all_tables_of(lexdim.build(name, workers=workers)) for workers in (1, 2))
    assert one == two


def test_files_folders_archives_globs_and_urls_agree():
    import fsspec

    first, second = (prose(treebank(20, seed)).encode() for seed in (1, 2))
    expected = all_tables_of(
        lexdim.build([write("plain/a.txt", first), write("plain/b [1].txt", second)])
    )
    write("packed/a.txt.bz2", bz2.compress(first))
    write("packed/deeper/b.txt.xz", lzma.compress(second))
    write("packed/.DS_Store", b"\0\0\1")
    write("packed/README.md", "A long description.")
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("corpus/a.txt", first)
        archive.writestr("corpus/b.txt", second)
        archive.writestr("__MACOSX/corpus/._a.txt", b"\0\5")
    fsspec.filesystem("memory").pipe({"/corpus/a.txt": first, "/corpus/b.txt": second})
    for paths in (
        "plain",
        "packed",
        "all.zip",
        "plain/*.txt",
        "memory://corpus",
        ["plain", "plain/a.txt"],
    ):
        assert all_tables_of(lexdim.build(paths, workers=1)) == expected, paths


@pytest.mark.parametrize("form", [prose, conllu])
def test_groups_that_share_a_shard_count_as_they_do_alone(monkeypatch, form):
    monkeypatch.setattr("lexdim.lexicon.repeats.LONGEST_DOCUMENT", 300)
    monkeypatch.setattr("lexdim.lexicon.repeats.BLOCK_TOKENS", 50)
    files = [write(f"{seed % 3}-{seed}.txt", form(treebank(20, seed))) for seed in range(5)]
    *alone, together = (lexdim.build(f, group_by="prefix", workers=1) for f in (*files, files))
    assert all_tables_of(together) == all_tables_of(lexdim.merge(*alone))


def test_an_adjective_too_long_to_be_a_word_makes_no_pair():
    long = "-".join(["old"] * 20) + "-fashioned"
    assert pair_counts(lexdim.build(write("a.txt", f"We saw an {long} door. A red car."))) == {
        ("red", "car"): 1
    }
    assert lexdim.find(f"We saw an {long} door. A red car.")["noun"].to_list() == ["car"]


def test_a_rare_word_is_respelled_by_its_parts():
    rows = "colour-zorb_NN color-zorb_NN zorbisation_NN zorbization_NN"
    counts = lexdim.build(write("a.txt", rows)).words(["color-zorb", "zorbization"])["noun_count"]
    assert counts.to_list() == [2, 2]


def test_pairs_do_not_cross_files_or_lines():
    write("c/a.txt", "It was a big red")
    write("c/b.txt", "door")
    assert ("red", "door") not in pair_counts(lexdim.build("c"))
    write("d.txt", "We opened the red\ndoor again.")
    assert pair_counts(lexdim.build("d.txt")) == {("red", "door"): 1}
    assert ("red", "door") not in pair_counts(lexdim.build("d.txt", unit="line"))
