"""What a build keeps of documents, against a naive count, in every format that has them."""

from collections import Counter

import polars as pl
import pytest
import treebank as tb
from hypothesis import given, settings
from hypothesis import strategies as st
from treebank import all_tables_of, treebank, write

import lexdim
from lexdim.lexicon import repeats
from lexdim.lexicon.counts import PRODUCTS

DOCUMENTS = [treebank(3 + seed % 4, seed) for seed in range(30)]


def by_document(lexicon):
    return lexicon.evidence.stored.counts().documents.row(
        by_predicate=pl.col("ratio") == "adjectives", named=True
    )


def marked(documents):
    return "".join(f"# newdoc id = {n}\n{tb.conllu(s)}" for n, s in enumerate(documents))


@settings(max_examples=10)
@given(st.lists(st.tuples(st.integers(1, 25), st.integers(0, 999)), min_size=1, max_size=6))
def test_products_equal_a_naive_counters(shapes):
    documents = [treebank(*shape) for shape in shapes]
    counts = lexdim.build(write("a.conllu", marked(documents)), workers=1).evidence.stored.counts()
    words, pairs = Counter(), Counter()
    for tally, in_pairs in map(tb.naive_counts, documents):
        for word in {word for word, _ in tally}:
            n = Counter({event: count for (own, event), count in tally.items() if own == word})
            n["adjective"], n["adverb"] = n["base"] + n["graded"], n["adverbs"]
            for event in ("adjective", "noun"):
                words[word, f"{event}_repeats"] += max(n[event] - 1, 0)
            for (a, b), own in PRODUCTS.items():
                words[word, f"{a}_x_{b}"] += n[a] * n[b] - n[own]
        for pair, count in in_pairs.items():
            pairs[*pair, "repeats"] += count - 1
            pairs[*pair, "count_x_count"] += count * (count - 1)

    def cells(table, *keys):
        long = table.drop("group", "^rat.*$").unpivot(index=keys).filter(pl.col("value") != 0)
        return {row[:-1]: row[-1] for row in long.rows()}

    assert cells(counts.word_repeats, "word") == +words
    assert cells(counts.pair_repeats, "adjective", "noun") == +pairs


MARKED = {
    "a.conllu": marked(DOCUMENTS),
    "a.vrt": "".join(map(tb.vertical, DOCUMENTS)),
    "coca.txt": "".join(map(tb.coca, DOCUMENTS)),
    "bnc.xml": "".join(map(tb.bnc, DOCUMENTS)),
    **{
        name: pl.concat(tb.token_table(s, f"t{n}") for n, s in enumerate(DOCUMENTS)).write_csv(
            separator=mark
        )
        for name, mark in (("a.tsv", "\t"), ("a.csv", ","))
    },
}


@pytest.mark.parametrize("name", MARKED)
def test_marked_documents_count_as_files_do_however_they_are_sharded(name, monkeypatch):
    files = [write(f"files/{n}.conllu", tb.conllu(s)) for n, s in enumerate(DOCUMENTS)]
    expected = all_tables_of(lexdim.build(files, workers=1))
    monkeypatch.setattr("lexdim.corpus.blocks.BLOCK_BYTES", 1900)
    monkeypatch.setattr("lexdim.corpus.build.shards.LARGEST_SHARD", 3000)
    monkeypatch.setattr(repeats, "_HELD_TOKENS", 50)
    assert all_tables_of(lexdim.build(write(name, MARKED[name]), workers=1)) == expected


def test_a_document_of_prose_is_a_file_a_row_or_what_blank_lines_part(monkeypatch):
    texts = [tb.prose(treebank(50, seed), "\n") for seed in range(9)]
    files = [write(f"files/{n}.txt", text) for n, text in enumerate(texts)]
    expected = all_tables_of(lexdim.build(files, unit="line", workers=1))
    pl.DataFrame({"text": texts}).write_parquet("a.parquet")
    write("a.txt", "\n\n".join(texts))
    assert by_document(lexdim.build("a.txt"))["documents"] == 1
    assert by_document(lexdim.build("a.txt", unit="paragraph"))["documents"] == 9
    # Blank lines that come so often part paragraphs, which must not pass for documents.
    write("book.txt", tb.prose(treebank(200), "\n\n"))
    assert by_document(lexdim.build("book.txt", unit="line"))["documents"] == 1

    write("windows.txt.gz", "\n \n".join(texts).replace("\n", "\r\n"))
    monkeypatch.setattr("lexdim.corpus.blocks.BLOCK_BYTES", 6000)
    monkeypatch.setattr("lexdim.corpus.build.shards.LARGEST_SHARD", 6000)
    for name in ("a.parquet", "a.txt", "windows.txt.gz"):
        assert all_tables_of(lexdim.build(name, unit="line", workers=1)) == expected, name


@pytest.mark.parametrize("name", ["a.txt", "a.conllu"])
def test_a_long_file_without_marks_is_cut_the_same_however_it_is_sharded(name, monkeypatch):
    sentences = treebank(600)
    text = tb.conllu(sentences) if "conllu" in name else tb.prose(sentences, "\n\n")
    monkeypatch.setattr("lexdim.corpus.blocks.BLOCK_BYTES", 7000)
    monkeypatch.setattr(repeats, "LONGEST_DOCUMENT", 700)
    monkeypatch.setattr(repeats, "BLOCK_TOKENS", 200)
    whole = lexdim.build(write(name, text), workers=1)
    assert 0 <= by_document(whole)["documents"] - sum(map(len, sentences)) / 200 < 8
    monkeypatch.setattr("lexdim.corpus.build.shards.LARGEST_SHARD", 7000)
    monkeypatch.setattr(repeats, "_HELD_TOKENS", 300)
    for path in (name, write(f"{name}.gz", text)):
        assert all_tables_of(lexdim.build(path, workers=1)) == all_tables_of(whole)
