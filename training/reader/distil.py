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
from lexdim.english.words import Words, listed_count
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.readers.large_network import split_into_pieces
from training.corpus import corpus_names, is_kept_from_readers, paragraphs_of, training_files
from training.folders import MODELS, SEED, SHIPPED, whole_or_not, work_file
from training.reader.examples import HERE, example_files, labelled_examples, tokens_of
from training.reader.expressions import expressions_in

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
SHOWN, LONGEST_SHOWN = 4, 35  # sentences for each idiom or term, and their tokens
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


def _sentences(paragraphs: list[str]) -> pl.DataFrame:
    """Each sentence, its content words' lemmas as ids, its expressions and its length in tokens."""
    parts = []
    for document, batch in annotate_documents(paragraphs):
        first, after = batch.sentence_bounds[:-1], batch.sentence_bounds[1:]
        places = zip(document[first], batch.start[first], batch.end[after - 1], strict=True)
        ids = batch.tokens.lemma.ids
        content = np.flatnonzero(
            (batch.tokens.word_class >= WordClass.NOUN) & (ids < listed_count())
        )
        lemmas = np.split(ids[content], content.searchsorted(first[1:]))
        columns = {
            "text": [paragraphs[doc][start:end] for doc, start, end in places],
            "lemmas": pl.Series([own.tolist() for own in lemmas], dtype=pl.List(pl.Int32)),
            "expressions": pl.Series(expressions_in(batch), dtype=pl.List(pl.Int32)),
            "length": after - first,
        }
        parts.append(pl.DataFrame(columns))
    return pl.concat(parts)


def _drawn(pool: pl.DataFrame) -> pl.DataFrame:
    """The sentences, in the order in which they are taken."""
    uses = pool.select("lemmas").with_row_index().explode("lemmas").drop_nulls()
    rarity = uses.select(1 / (pl.len().over("lemmas") + 20).sqrt()).to_series()
    worth = (np.bincount(uses["index"], rarity, len(pool)) / (pool["length"].to_numpy() + 2)) ** 2
    pool, worth = pool.with_columns(worth=worth), pl.col("worth")
    # Sorting by these keys draws without replacement, in proportion to the worth.
    chance = np.random.default_rng(SEED).exponential(size=len(pool))
    pool = pool.with_columns(key=pl.lit(chance) / (worth + 0.05 * worth.mean().over("genre")))
    pool = pool.filter(pl.col("length").is_between(2, LONGEST)).sort("key", maintain_order=True)
    pool = pool.unique("text", maintain_order=True).with_row_index()
    short = pool.filter(pl.col("length") <= LONGEST_SHOWN).select("index", "expressions")
    shown = short.explode("expressions").drop_nulls().group_by("expressions").head(SHOWN)["index"]
    pool = pool.sort(~pl.col("index").is_in(shown.implode()), maintain_order=True)
    share = pl.col("genre").replace_strict(GENRE_SHARES)
    return pool.sort((pl.col("length") - 2).cum_sum().over("genre") / share, maintain_order=True)


def _choice_inputs() -> list[Path]:
    return [Path(__file__), HERE / "expressions.py", *training_files()]


def chosen_sentences() -> pl.DataFrame:
    """Sentences, each in a `part`. Idioms come first, and rarer words are likelier."""
    path = work_file("distilled-sentences.parquet", *_choice_inputs(), SHIPPED / "annotator")
    if not path.exists():
        pool = pl.concat(
            _sentences(paragraphs).with_columns(genre=pl.lit(genre))
            for genre, paragraphs in pool_paragraphs().items()
        )
        table = _drawn(pool).select("text", part=(pl.col("length") - 2).cum_sum() // PART_WORDS)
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
    inputs = *_choice_inputs(), SHIPPED_MODELS / "large-reader.npz", *example_files()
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
