"""Word vectors from heavy models, for training only: `python -m training.models.encoders`."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl

from lexdim.models.fitted import SHIPPED_MODELS
from training.folders import source, work_file

ENCODERS = {
    "mpnet": ("sentence-transformers/all-mpnet-base-v2", "{}"),
    "e5": ("intfloat/e5-base-v2", "{}"),
}


@cache
def vocabulary() -> pl.DataFrame:
    """The shipped words, in their order, so that every table fitted to them lines up.

    The rated words that are not among them are added for training, with `is_shipped` false.
    """
    rated_file = source("labelled/Concreteness_ratings_Brysbaert_et_al_BRM.txt")
    words_file = SHIPPED_MODELS / "words.parquet"
    path = work_file("vocabulary.parquet", __file__, words_file, rated_file)
    if not path.exists():
        from training.english.inflection import Dictionary

        known, shipped = Dictionary().words, set(pl.read_parquet(words_file)["word"])
        rated = (
            pl.read_csv(
                rated_file,
                separator="\t",
                quote_char=None,
                infer_schema=False,
            )
            .filter(Bigram="0")["Word"]
            .str.to_lowercase()
        )
        words = sorted(shipped | set(rated))
        pl.DataFrame(
            {"word": words, "is_shipped": [word in shipped for word in words]}
            | {f"is_{name}": [word in members for word in words] for name, members in known.items()}
        ).write_parquet(path)
    return pl.read_parquet(path)


def remembered(
    path: Path, compute: Callable[[list[str]], np.ndarray], texts: list[str]
) -> np.ndarray:
    """A vector for each text. The file keeps them with their texts, so each is computed once."""
    rows, vectors = {}, []
    if path.exists():
        stored = np.load(path)
        rows, vectors = (
            {text: row for row, text in enumerate(stored["texts"].tolist())},
            [stored["vectors"]],
        )
    if new := sorted(set(texts) - rows.keys()):
        vectors = [np.concatenate([*vectors, compute(new)])]
        rows |= {text: row for row, text in enumerate(new, len(rows))}
        np.savez(path, texts=np.array(list(rows)), vectors=vectors[0])
    return vectors[0][[rows[text] for text in texts]].astype(np.float32)


def encode(name: str, texts: list[str], cache_name: str) -> np.ndarray:
    """Unit vectors."""
    compute = _static if name == "spacy" else partial(_contextual, name)
    found = remembered(work_file(f"{cache_name}-{name}.npz", __file__), compute, texts)
    return found / (np.linalg.norm(found, axis=1, keepdims=True) + 1e-6)


def _static(texts: list[str]) -> np.ndarray:
    import spacy

    vocab = spacy.load("en_core_web_lg").vocab

    def vector(text: str) -> np.ndarray:
        forms = (text, text.title(), text.replace("-", ""))
        if form := next((form for form in forms if vocab.has_vector(form)), None):
            return vocab.get_vector(form)
        return np.mean([vocab.get_vector(part) for part in re.split("[- ]", text)], axis=0)

    return np.array([vector(text) for text in texts], np.float16)


def _contextual(name: str, texts: list[str]) -> np.ndarray:
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    model_name, frame = ENCODERS[name]
    model = AutoModel.from_pretrained(model_name).eval().bfloat16()
    pieces = AutoTokenizer.from_pretrained(model_name)(
        [frame.format(text) for text in texts]
    ).input_ids
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float16)
    for length in np.unique(lengths):  # texts of one length need no padding
        rows = np.flatnonzero(lengths == length)
        for batch in np.split(rows, range(256, len(rows), 256)):
            with torch.inference_mode():
                states = model(torch.tensor([pieces[row] for row in batch])).last_hidden_state
            vectors[batch] = states.float().mean(1).numpy()
    return vectors


@cache
def word_vectors(name: str) -> np.ndarray:
    """A row for each word of the vocabulary."""
    return encode(name, vocabulary()["word"].to_list(), "words")


if __name__ == "__main__":
    for encoder in ("spacy", *ENCODERS):
        print(encoder, word_vectors(encoder).shape, flush=True)
