"""Fit `order` to the corpus's own neighbouring adjectives: `python -m training.models.order`.

Dyer's triples train nothing. Settings were chosen on the third of them in its dev part.
"""

import lzma
from functools import cache, partial

import numpy as np
import polars as pl
import torch

from lexdim.annotate.annotator import Annotated, annotate
from lexdim.annotate.tokens import Role, WordClass
from lexdim.english.morphology import are_quantifiers, convert, lemmas
from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.lexicon.norms import default_norms
from lexdim.lexicon.tally import neighbouring_adjectives
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.order import form_features
from training.folders import SHIPPED, sources, work_file
from training.models.encoders import vocabulary
from training.models.subjectivity import vocabulary_rows
from training.models.vectors import centred_vectors, principal_components, save_values

VECTOR_PENALTY, WORD_PENALTY = 20.0, 1.0


def _triples(batch: Annotated) -> pl.DataFrame:
    """Quantifiers and nouns are no adjectives to the counts, but users will order "other" and
    "leather" too. So they are taken wherever they stand beside an attributive adjective."""
    tokens, (adjectives, nouns) = batch.tokens, batch.tokens.pairs()
    # "More" in "more recent work" modifies the adjective.
    is_quantifier = np.append(are_quantifiers(tokens.form) & (tokens.role != Role.MODIFIER), False)
    adjectives, nouns = adjectives[nouns > adjectives], nouns[nouns > adjectives]
    follows_one = is_quantifier[adjectives - 1] & ~batch.opens_sentence[adjectives]
    is_noun = (tokens.word_class[adjectives + 1] == WordClass.NOUN) & (adjectives + 1 < nouns)
    precedes_one = is_quantifier[adjectives + 1] | is_noun
    neighbours = neighbouring_adjectives(tokens)[0]
    first = np.r_[neighbours, adjectives[follows_one] - 1, adjectives[precedes_one]]
    noun = np.r_[tokens.head[neighbours], nouns[follows_one], nouns[precedes_one]]
    second = first + 1 + tokens.form[first + 1].are(",")
    forms = {"first": tokens.form[first], "second": tokens.form[second], "noun": tokens.lemma[noun]}
    return pl.DataFrame(
        {name: convert(words, "spelling").series() for name, words in forms.items()}
    )


@cache
def sequences() -> pl.DataFrame:
    """The forms `first` and `second`, and the `count` of different nouns that they precede."""
    path = work_file("triples.parquet", __file__, SHIPPED / "annotator", *sources("corpus/*"))
    if not path.exists():
        parts = []
        for file in sources("corpus/*"):
            with lzma.open(file, "rt", encoding="utf-8") as stream:
                parts += map(
                    _triples, annotate(iter(partial(stream.read, 4_000_000), ""), lines=True)
                )
        pl.concat(parts).unique().write_parquet(path)
    triples = pl.read_parquet(path).filter(pl.col("first") != pl.col("second"))
    second, noun = Words.of(triples["second"]), Words.of(triples["noun"])
    profile = default_evidence().profile(lemmas(second, "adjective"))
    is_adjective = (profile["adjective"] > profile["noun"]) | are_quantifiers(second)
    # "Italian red wine" says nothing of where colours go, since "red wine" is one word.
    is_compound = is_adjective & (default_norms().phrases.rows([second, noun], noun) >= 0)
    is_modifier = (
        is_adjective
        | vocabulary()["is_adjective"].to_numpy()[vocabulary_rows(second)]
        | (profile["adjective"] >= 3)
    )
    return (
        triples.filter(is_modifier & ~is_compound)
        .group_by("first", "second")
        .len("count")
        .sort("first", "second")
    )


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
    weight = torch.from_numpy(table["count"].to_numpy() ** 0.7).float()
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
    sequences().write_parquet(SHIPPED_MODELS / "sequences.parquet", compression_level=19)
    save_values("order", terms.round(2))
    np.savez(SHIPPED_MODELS / "order.npz", slopes=slopes)


if __name__ == "__main__":
    main()
