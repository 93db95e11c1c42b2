"""Digests of the rows that trained the models: `python -m training.digests`.

With them `evaluate` reports such rows apart. Run it last, and again when any labels change.
"""

import numpy as np
import polars as pl

from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.study.seen import DIGESTS, pair_digests, sentence_digests
from training.models import labels, nonliteral
from training.reader.examples import labelled_examples


def main() -> None:
    lists = nonliteral.lists()
    phrases = pl.concat(
        labels.for_training(table).filter(~nonliteral.is_in_noun()).select("adjective", "noun")
        for table in lists.values()
    )
    sentences = [
        example.text
        for example in labelled_examples()
        if not example.is_dev
        and any(label in ("nonliteral", "figurative") for _, _, label, _ in example.spans)
    ]
    digests = {
        "nonliteral": pair_digests(phrases),
        "modification": pair_digests(labels.for_training(lists["drawn"])),
        "readers": sentence_digests(sentences),
    }
    distinct = {model: np.unique(values) for model, values in digests.items()}
    np.savez_compressed(SHIPPED_MODELS / f"{DIGESTS}.npz", **distinct)
    print({model: len(values) for model, values in distinct.items()})


if __name__ == "__main__":
    main()
