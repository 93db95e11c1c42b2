"""Fit `order` to the corpus's own neighbouring adjectives: `python -m training.models.order`.

Dyer's triples only test it. Settings were chosen on a tenth of the corpus's pairs of adjectives.
"""

import lzma
from functools import cache

import numpy as np
import polars as pl
import torch

from lexdim.annotate.annotator import annotate
from lexdim.counts.tally import neighbouring_adjectives
from lexdim.english.morphology import are_quantifiers, lemmas
from lexdim.english.words import Words
from lexdim.evidence import default_evidence
from lexdim.models.order import form_features
from lexdim.models.word_table import FOLDER
from lexdim.tokens import Role, WordClass
from training.folders import source_data, work_folder
from training.models.encoders import vocabulary
from training.models.subjectivity import vocabulary_rows
from training.models.vectors import centred_vectors, principal_components, save_values

VECTOR_PENALTY, WORD_PENALTY = 20.0, 1.0


def sequences() -> pl.DataFrame:
    """The forms `first` and `second`, and their `count`.

    Quantifiers and ordinals are no adjectives to the counts, but users will order "other" and
    "next" too. So they are taken wherever they stand beside an attributive adjective.
    """
    path = work_folder() / "sequences.parquet"
    if not path.exists():
        parts = []
        for file in sorted((source_data() / "corpus").glob("*.xz")):
            with lzma.open(file, "rt", encoding="utf-8") as stream:
                for batch in annotate(iter(lambda: stream.read(4_000_000), ""), lines=True):
                    tokens, (adjectives, nouns) = batch.tokens, batch.tokens.pairs()
                    is_quantifier = np.append(
                        are_quantifiers(tokens.form) & (tokens.word_class == WordClass.OTHER), False
                    )
                    # "More" in "more recent work" modifies the adjective.
                    is_quantifier[:-1] &= tokens.role != Role.MODIFIER
                    adjectives = adjectives[nouns > adjectives]
                    before = (
                        adjectives[
                            is_quantifier[adjectives - 1] & ~batch.opens_sentence[adjectives]
                        ]
                        - 1
                    )
                    first = np.concatenate(
                        [
                            neighbouring_adjectives(tokens)[0],
                            before,
                            adjectives[is_quantifier[adjectives + 1]],
                        ]
                    )
                    second = first + 1 + tokens.form[first + 1].are(",")
                    parts.append(
                        pl.DataFrame(
                            {
                                "first": tokens.form[first].series(),
                                "second": tokens.form[second].series(),
                            }
                        )
                    )
        pl.concat(parts).group_by("first", "second").len("count").sort(
            "first", "second"
        ).write_parquet(path)
    return pl.read_parquet(path).filter(pl.col("first") != pl.col("second"))


@cache
def _basis() -> np.ndarray:
    return np.hstack(
        [
            principal_components(centred_vectors(name), 100)
            for name in ("spacy", "mpnet", "e5", "pairs")
        ]
    )


def fit(table: pl.DataFrame, leave_out: tuple[str, ...] = ()) -> tuple[np.ndarray, np.ndarray]:
    """A Bradley-Terry model: the slopes of the form's features, and each word's own term."""
    torch.set_num_threads(1)
    forms, position = Words.written(pl.concat([table["first"], table["second"]])).distinct()
    first, second = torch.from_numpy(position).view(2, -1)
    rows = vocabulary_rows(lemmas(forms, "adjective"))
    is_listed = torch.from_numpy(rows >= 0)
    features = torch.from_numpy(form_features(default_evidence(), forms)).float() * (
        "rates" not in leave_out
    )
    basis = torch.from_numpy(_basis()[rows]).float() * ("vectors" not in leave_out)
    weight = torch.from_numpy(
        table["count"].to_numpy() ** 0.5
    ).float()  # set phrases must not dominate
    slopes, direction, own = (
        torch.zeros(size, requires_grad=True)
        for size in (features.shape[1], basis.shape[1], len(vocabulary()))
    )
    optimizer = torch.optim.LBFGS(
        [slopes, direction, own], max_iter=250, history_size=20, line_search_fn="strong_wolfe"
    )

    def cost() -> torch.Tensor:
        optimizer.zero_grad()
        scores = (
            features @ slopes
            + (basis @ direction + own[rows] * ("own" not in leave_out)) * is_listed
        )
        total = (weight * torch.nn.functional.softplus(scores[second] - scores[first])).sum()
        total = (
            total + VECTOR_PENALTY * direction.square().sum() + WORD_PENALTY * own.square().sum()
        )
        total.backward()
        return total

    optimizer.step(cost)
    return slopes.detach().numpy().astype(
        float
    ), _basis() @ direction.detach().numpy() + own.detach().numpy()


def main() -> None:
    slopes, terms = fit(sequences())
    save_values("order", terms.round(2))
    np.savez(FOLDER / "order.npz", slopes=slopes)


if __name__ == "__main__":
    main()
