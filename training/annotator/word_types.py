"""What is known of each word before the student starts. It costs nothing at run time."""

import numpy as np
import polars as pl
import spacy

from lexdim.annotate.features import form_index
from lexdim.english.words import FORMS_FILE, Words, form_property, listed_count, listed_forms
from training.corpus import form_counts, tokenized, training_files
from training.english.inflection import Dictionary
from training.folders import work_file

EMBEDDED = 80_000  # forms with a row of their own; the others go by their affixes
NEIGHBOURS = 64


def word_types() -> tuple[np.ndarray, np.ndarray]:
    """The embedded forms' ids, commonest first, and a row of features for each."""
    path = work_file("word-types.npz", __file__, FORMS_FILE, *training_files())
    if not path.exists():
        table = (
            listed_forms()
            .words.to_frame()
            .join(form_counts(), "form", "left", maintain_order="left")
        )
        count, capitalized = (
            table[name].fill_null(0).to_numpy() for name in ("count", "capitalized")
        )
        # A capital gives a name away, so rows go to other words first.
        ids = np.argsort(-(count - 0.9 * capitalized), kind="stable")[:EMBEDDED]
        forms = Words(ids).strings()
        vocabulary = spacy.load("en_core_web_lg").vocab
        vectors = np.array([vocabulary[form].vector for form in forms])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        known, facts = (
            Dictionary().words,
            [np.log1p(count[ids]) / 10, capitalized[ids] / (count[ids] + 1)],
        )
        for name, words in known.items():
            steps = form_property(name)[ids]
            facts += [[form in words for form in forms], steps != 0]
        features = np.c_[4 * vectors, np.array(facts).T, 2 * _neighbours(ids)]
        np.savez(path, forms=np.array(forms), features=features.astype(np.float16))
    stored = np.load(path)
    ids = Words.of(pl.Series(stored["forms"])).ids
    is_listed = ids < listed_count()
    return ids[is_listed], stored["features"][is_listed].astype(np.float32)


def _neighbours(ids: np.ndarray) -> np.ndarray:
    """How often each of the commonest words stands just before, and just after, each form."""
    rank = np.full(listed_count() + 1, len(ids))
    rank[ids] = np.arange(len(ids))
    counts = np.zeros((2, len(ids) + 1, NEIGHBOURS + 1))
    for spans in tokenized():
        ranks = rank[form_index().find(spans.key)]
        common = np.minimum(ranks, NEIGHBOURS)
        np.add.at(counts[0], (ranks[1:], common[:-1]), 1)
        np.add.at(counts[1], (ranks[:-1], common[1:]), 1)
    return np.hstack(np.sqrt(counts / (counts.sum(2, keepdims=True) + 2)))[:-1]
