"""The human judgements that the models learn from and are tested on."""

import ast
import csv
import zipfile
import zlib
from functools import cache, reduce
from itertools import zip_longest
from pathlib import Path

import numpy as np
import polars as pl

from lexdim.english.morphology import are_quantifiers, lemmas
from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.lexicon.norms import published_ratings
from lexdim.study.labelled import are_nonliteral, read_pairs
from training.folders import SEED, source

TEST_FOLD = 0  # of words and of phrases: it trains no model that it tests, and chooses no setting


def _path(name: str) -> Path:
    return source(f"labelled/{name}")


def fold_of(keys: pl.Series, folds: int = 10) -> np.ndarray:
    """A fold for each key that depends on nothing else, so no change of data moves a word."""
    return np.array([zlib.crc32(f"{SEED} {key}".encode()) % folds for key in keys])


def futrell() -> pl.DataFrame:
    """Each mean `rating`, and its `noise`: the variance that its few raters leave it."""
    trials = pl.read_csv(_path("futrell-subjectivity-trials.csv"))
    spread = trials.group_by("predicate").agg(variance=pl.col("response").var())
    return (
        pl.read_csv(_path("futrell-adjective-subjectivity.csv"))
        .join(spread, "predicate", maintain_order="left")
        .select(word="predicate", rating="response", noise=pl.col("variance") / pl.col("N"))
    )


def brysbaert() -> pl.DataFrame:
    """The single words."""
    rated = published_ratings("Brysbaert").drop_nulls().rename({"Brysbaert": "rating"})
    return rated.filter(~pl.col("word").str.contains(" ")).sort("word")


def glasgow() -> pl.DataFrame:
    norms = pl.read_csv(_path("glasgow-norms.csv"), infer_schema=False, encoding="utf8-lossy")
    ratings = {
        name.lower(): pl.col(f"{name}.M").cast(pl.Float64)
        for name in ("Valence", "Arousal", "Concreteness")
    }
    return norms.select(word=pl.col("Words").str.to_lowercase(), **ratings).filter(
        ~pl.col("word").str.contains(" ")
    )


def muraki() -> pl.DataFrame:
    """The phrases of two words, as `adjective` and `noun` whatever their word classes."""
    rated = (
        published_ratings("Muraki").drop_nulls().unique("word", keep="first", maintain_order=True)
    )
    parts = pl.col("word").str.extract_groups(r"^(?<adjective>[a-z-]+) (?<noun>[a-z-]+)$")
    return rated.select("word", parts.struct.unnest(), rating="Muraki").drop_nulls()


@cache
def rated_phrases() -> pl.DataFrame:
    """A phrase `is_pair` if the corpus mostly has its words as an adjective and a noun."""
    table, evidence = muraki(), default_evidence()
    first, last = (
        lemmas(Words.written(table["adjective"]), "adjective"),
        lemmas(Words.written(table["noun"]), "noun"),
    )
    of_first, of_last = evidence.profile(first), evidence.profile(last)
    is_pair = (2 * of_first["adjective"] > of_first["occurrences"]) & (
        2 * of_last["noun"] > of_last["occurrences"]
    )
    # By lemmas, so that a plural cannot give its singular away.
    fold = fold_of(first.series() + " " + last.series())
    return table.with_columns(is_pair=is_pair & ~are_quantifiers(first), fold=fold)


def _nonliteral(*names: str) -> pl.DataFrame:
    pairs = read_pairs([_path(name) for name in names])
    return pairs.with_columns(label=are_nonliteral(pairs["label"]))


def tsvetkov() -> pl.DataFrame:
    return _nonliteral("tsvetkov-literal.txt", "tsvetkov-metaphorical.txt")


def gutierrez() -> pl.DataFrame:
    return _nonliteral("gutierrez-pairs.csv")


# The shared task's file was re-encoded twice, which left these for its quotes and dashes.
_VUA_MARKS = {"äóÖ": "‘", "äó»": "’", "äóî": "—", "äóñ": "–", "äó_": "…", "\x8c": ""}


def _vua_rows(name: str) -> list[dict[str, str]]:
    with _path(name).open(encoding="latin-1", newline="") as stream:
        return list(csv.DictReader(stream))


def _as_running_text(marked: list[str], tags: list[list[str]]) -> tuple[list[str], pl.DataFrame]:
    sentences, words = [], []
    for doc, (sentence, own_tags) in enumerate(zip(marked, tags, strict=True)):
        text = ""
        for item, tag in zip_longest(sentence.split(), own_tags):
            word = item.replace("M_", "")
            is_attached = word in ",.;:!?)’" or (word.startswith(("'", "n't")) and len(word) > 1)
            text += "" if is_attached or not text or text.endswith(("(", "‘")) else " "
            words.append((doc, len(text), len(text) + len(word), word.lower(), item != word, tag))
            text += word
        sentences.append(text)
    schema = {"doc": int, "start": int, "end": int, "word": str, "label": bool, "tag": str}
    return sentences, pl.DataFrame(words, schema, orient="row")


@cache
def vua(part: str) -> tuple[list[str], pl.DataFrame]:
    """Raw sentences, and their words with a `label` and a `tag`.

    "val" reports the figures. "dev" is an eighth of the published training part, and chooses the
    settings. "train" is every other sentence of the shared task's training texts, without tags.
    """
    if part == "train":
        others = {text for name in ("val", "dev") for text in vua(name)[0]}
        kept = {(row["txt_id"], row["sen_ix"]) for name in ("val", "dev") for row in _tagged(name)}
        marked = [
            reduce(lambda text, mark: text.replace(*mark), _VUA_MARKS.items(), row["sentence_txt"])
            for row in _vua_rows("vuamc_corpus_train.csv")
            if (row["txt_id"], row["sentence_id"]) not in kept
        ]
        # A sentence such as "I know." can stand in both parts.
        texts = _as_running_text(marked, [[]] * len(marked))[0]
        marked = [row for row, text in zip(marked, texts, strict=True) if text not in others]
        return _as_running_text(marked, [[]] * len(marked))
    rows = _tagged(part)
    return _as_running_text(
        [row["labeled_sentence"] for row in rows], [ast.literal_eval(r["pos_seq"]) for r in rows]
    )


def _tagged(part: str) -> list[dict[str, str]]:
    if part == "val":
        return _vua_rows("VUA_seq_formatted_val.csv")
    rows = _vua_rows("VUA_seq_formatted_train.csv")
    folds = fold_of(pl.Series([row["sentence"] for row in rows]), 8)
    return [row for row, fold in zip(rows, folds, strict=True) if fold == 0]


def newssd(part: str) -> pl.DataFrame:
    table = pl.read_csv(_path(f"newssd-{part}.csv"))
    return table.select(text=pl.col("Sentence").str.strip_chars(), label=pl.col("Label") == "SUBJ")


def rnpc() -> pl.DataFrame:
    """Each modifier once for each class that it is listed in."""
    names = {"int": "intersective", "sub": "subsective", "pri": "privative"}
    return pl.concat(
        pl.read_csv(_path(f"rnpc-{short}.csv"))
        .select(word=pl.col("Modifier").str.strip_chars().str.to_lowercase(), label=pl.lit(label))
        .unique(maintain_order=True)
        for short, label in names.items()
    )


def dyer(part: str = "test") -> pl.DataFrame:
    """A third of the pairs of adjectives, in either order, are "dev"; "all" has both parts."""
    lines = pl.read_lines(_path("dyer-triples.txt"))["line"]
    pattern = r"^(?<first>[^,]+)/ADJ,(?<second>[^,]+)/ADJ,(?<noun>[^,]+)/NOUN$"
    triples = lines.str.extract_groups(pattern).struct.unnest().drop_nulls()
    pairs = triples.select(
        pl.min_horizontal("first", "second") + " " + pl.max_horizontal("first", "second")
    )
    is_dev = fold_of(pairs.to_series(), 3) == 0
    return triples if part == "all" else triples.filter(is_dev == (part == "dev"))


def pang_lee() -> pl.DataFrame:
    with zipfile.ZipFile(_path("pang-lee-subjectivity.zip")) as archive:
        return pl.concat(
            pl.DataFrame(
                {
                    "text": archive.read(f"subjectivity/{name}.tok.gt9.5000")
                    .decode("cp1252", "replace")
                    .strip()
                    .split("\n")
                }
            ).with_columns(label=name == "quote")
            for name in ("quote", "plot")
        )


def moh_x() -> pl.DataFrame:
    """`start` is where the labelled verb begins in the `text`."""
    table = pl.read_csv(_path("moh-x.csv"))
    marked = [sentence.split() for sentence in table["sentence"]]
    for words, index in zip(marked, table["verb_idx"], strict=True):
        words[index] = f"M_{words[index]}"
    texts, words = _as_running_text([" ".join(words) for words in marked], [[]] * len(marked))
    return words.filter("label").select(
        "doc", "start", text=pl.Series(texts), label=table["label"] == 1
    )


def babe() -> pl.DataFrame:
    """The sentences that give their writer's opinion, and those that are entirely factual."""
    table = pl.read_csv(_path("babe-sentences.csv"), separator=";", infer_schema=False)
    kind = pl.col("label_opinion")
    is_opinion = kind.str.starts_with("Expresses writer")
    return table.filter(is_opinion | (kind == "Entirely factual")).select("text", label=is_opinion)


def glasgow_senses() -> pl.DataFrame:
    """Entries such as "bank (river)", as `word`, `cue` and a `rating` of concreteness."""
    norms = pl.read_csv(_path("glasgow-norms.csv"), infer_schema=False, encoding="utf8-lossy")
    parts = pl.col("Words").str.to_lowercase().str.extract_groups(r"^(?<word>\w+) \((?<cue>.+)\)")
    rating = pl.col("Concreteness.M").cast(pl.Float64)
    return norms.select(parts.struct.unnest(), rating=rating).drop_nulls()


def specificity() -> pl.DataFrame:
    return pl.read_csv(_path("specificity-ratings.csv")).rename({"y": "rating"})
