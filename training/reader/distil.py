"""Have the large reader label corpus sentences: `python -m training.reader.distil`.

A finished part is never made again. To share the work, give each process its number from 0 and the
number of processes.
"""

import random
import sys
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import torch

from lexdim.annotate.annotator import annotate_documents
from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import ratio
from lexdim.english.words import Words, listed_count
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.readers.large_network import split_into_pieces
from training.corpus import corpus_names, is_kept_from_readers, paragraphs_of, training_files
from training.folders import MODELS, SEED, SHIPPED, whole_or_not, work_file
from training.reader.examples import example_files, labelled_examples, tokens_of

PARTS, PART_WORDS = 40, 100_000
# The shares favour what users bring. A genre that runs out leaves its share to the others.
GENRE_SHARES = {
    "magazine": 22,
    "fiction": 18,
    "encyclopedic": 12,
    "talk": 11,
    "forums": 6,
    "reviews": 6,
    "news": 5,
    "speeches": 5,
    "nonfiction": 5,
    "academic": 3,
    "travel": 3,
    "textbooks": 2,
    "blogs": 1,
    "government": 1,
}
POOL_WORDS = 25_000_000  # to choose from
LONGEST = 60  # tokens
HINTS = 32  # of the teacher's hidden units' principal components, which the student also learns


def pool_paragraphs() -> dict[str, list[str]]:
    rng, found = random.Random(SEED), {}
    for genre, share in GENRE_SHARES.items():
        paragraphs = [
            paragraph
            for name in corpus_names()
            if name.startswith(genre)
            for paragraph in paragraphs_of(name)
            if paragraph and not is_kept_from_readers(name, paragraph)
        ]
        rng.shuffle(paragraphs)
        words = np.cumsum([paragraph.count(" ") + 1 for paragraph in paragraphs])
        found[genre] = paragraphs[: words.searchsorted(POOL_WORDS * share / 100)]
    return found


def _sentences(paragraphs: list[str]) -> tuple[list[str], list[np.ndarray], np.ndarray]:
    """Each sentence, the ids of its content words' lemmas, and its length in tokens."""
    texts, lemmas, lengths = [], [], []
    for document, batch in annotate_documents(paragraphs):
        first, after = batch.sentence_bounds[:-1], batch.sentence_bounds[1:]
        places = zip(document[first], batch.start[first], batch.end[after - 1], strict=True)
        texts += [paragraphs[doc][start:end] for doc, start, end in places]
        ids = batch.tokens.lemma.ids
        content = np.flatnonzero(
            (batch.tokens.word_class >= WordClass.NOUN) & (ids < listed_count())
        )
        lemmas += np.split(ids[content], content.searchsorted(first[1:]))
        lengths.append(after - first)
    return texts, lemmas, np.concatenate(lengths)


def chosen_sentences() -> pl.DataFrame:
    """Sentences, each in a `part`. Those with rarer words are likelier, since they teach more."""
    path = work_file(
        "distilled-sentences.parquet", __file__, *training_files(), SHIPPED / "annotator"
    )
    if not path.exists():
        pools = {genre: _sentences(paragraphs) for genre, paragraphs in pool_paragraphs().items()}
        used = np.concatenate([ids for _, lemmas, _ in pools.values() for ids in lemmas])
        rarity = 1 / np.sqrt(np.bincount(used) + 20)
        rng, tables = np.random.default_rng(SEED), []
        for genre, (texts, lemmas, lengths) in pools.items():
            worth = ratio(np.array([rarity[ids].sum() for ids in lemmas]), lengths + 2) ** 2
            # Sorting by these keys draws without replacement, in proportion to the worth.
            keys = rng.exponential(size=len(texts)) / (worth + 0.05 * worth.mean())
            table = pl.DataFrame({"text": texts, "length": lengths, "key": keys})
            table = table.filter(pl.col("length").is_between(2, LONGEST)).sort("key")
            place = (pl.col("length") - 2).cum_sum() / GENRE_SHARES[genre]
            tables.append(table.unique("text", maintain_order=True).with_columns(place=place))
        table = pl.concat(tables).sort("place", maintain_order=True)
        table = table.select("text", part=(pl.col("length") - 2).cum_sum() // PART_WORDS)
        with whole_or_not(path) as part:
            table.filter(pl.col("part") < PARTS).write_parquet(part)
    return pl.read_parquet(path)


@torch.inference_mode()
def _read(tokens: pl.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each token: its scores, the word head's hidden units, and its sentence's score."""
    reader = MODELS.reader("large")
    spelled = tokens.group_by("doc", maintain_order=True).agg("spelled")["spelled"].to_list()
    pieces, units = split_into_pieces(reader.splitter, spelled), []
    starts, rows, words, sentences = np.cumsum([0, *map(len, spelled)]), [], [], []
    hidden = reader.network.word_head[-2]
    with hidden.register_forward_hook(lambda *call: units.append(call[-1].cpu().numpy())):
        for members in reader.batches(pieces):
            of_words, of_sentences = reader.network([pieces[member] for member in members])
            rows += [np.arange(starts[member], starts[member + 1]) for member in members]
            words.append(of_words.cpu().numpy())
            sentences.append(of_sentences.cpu().numpy().repeat(np.diff(starts)[members]))
    order = np.concatenate(rows).argsort()
    words, units, sentences = (np.concatenate(found)[order] for found in (words, units, sentences))
    words[:, 0] += reader.habits(Words.of(tokens["lemma"]))
    return words, units, sentences


@cache
def _hint_axes() -> tuple[np.ndarray, np.ndarray]:
    tokens = tokens_of(chosen_sentences().filter(part=0)["text"].sample(600, seed=SEED).to_list())
    units = _read(tokens)[1][tokens["word_class"].to_numpy() >= WordClass.NOUN]
    _, spreads, axes = np.linalg.svd(units - units.mean(axis=0), full_matrices=False)
    scales = np.sqrt(spreads[:HINTS] * spreads[:HINTS].mean() / len(units))
    return units.mean(axis=0), axes[:HINTS].T / scales


def part_files() -> list[Path]:
    """The first has the labelled examples' own sentences."""
    inputs = __file__, SHIPPED_MODELS / "large-reader.npz", *training_files(), *example_files()
    return [work_file(f"distilled-{part:02}.parquet", *inputs) for part in range(PARTS + 1)]


def _texts(part: int) -> list[str]:
    if part == 0:
        return [example.text for example in labelled_examples()]
    return chosen_sentences().filter(part=part - 1)["text"].to_list()


def main(number: int = 0, processes: int = 1) -> None:
    for part, path in list(enumerate(part_files()))[number::processes]:
        if path.exists():
            continue
        tokens = tokens_of(_texts(part))
        (words, units, sentences), (mean, axes) = _read(tokens), _hint_axes()
        hints = (16 * (units - mean) @ axes).round().clip(-127, 127).astype(np.int8)
        table = tokens.drop("spelled", "start", "lemma")
        table = table.with_columns(scores=words, hints=hints, sentence_score=sentences)
        with whole_or_not(path) as unfinished:
            table.write_parquet(unfinished)
        print(f"part {part} of {PARTS}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
