"""Noun concreteness against the subjectivity of the adjectives that modify the noun."""

import numpy as np
import polars as pl

from lexdim.base.arrays import frame
from lexdim.base.intervals import correlation
from lexdim.english.words import Words
from lexdim.lexicon import measures
from lexdim.lexicon.evidence import Evidence
from lexdim.lexicon.rates import FEATURES
from lexdim.study import paper


def noun_profiles(
    evidence: Evidence, *, nouns: int = paper.NOUNS, fewest_tokens: int = 1
) -> pl.DataFrame:
    """The commonest rated nouns, each with its mean of every feature and that vector's two norms.

    Adjectives with fewer than `fewest_tokens` occurrences are left out of the means.
    """
    pairs, manifest = evidence.pairs, evidence.manifest
    all_nouns = Words.of(pairs.nouns.words)
    of_adjective, of_noun = (
        evidence.profile(Words.of(pairs.adjectives.words)),
        evidence.profile(all_nouns),
    )
    is_counted = ~np.isnan(measures.subj_sum(of_adjective, manifest)) & (
        of_adjective["adjective"] >= fewest_tokens
    )
    means = {
        name: measures.mean_over_pairs(
            pairs.noun,
            np.where(is_counted, np.nan_to_num(values), np.nan)[pairs.adjective],
            pairs.count,
            len(all_nouns),
        )
        for name, values in measures.features(of_adjective, manifest).items()
    }
    vectors = np.column_stack(list(means.values()))
    table = frame(
        {
            "noun": pairs.nouns.words,
            "count": of_noun["noun"].astype(np.int64),
            "concreteness": evidence.norms.rate(all_nouns),
            "sum": vectors.sum(axis=1),
            "euclidean": np.linalg.norm(vectors, axis=1),
            **means,
        }
    )
    return table.drop_nulls().sort("count", "noun", descending=[True, False]).head(nouns)


def correlations(profiles: dict[str, tuple[pl.DataFrame, str]], key: str) -> pl.DataFrame:
    """A row for each name, from its table of nouns and the column to set against concreteness."""
    rows = [
        (name, len(table), *correlation(table["concreteness"].to_numpy(), table[column].to_numpy()))
        for name, (table, column) in profiles.items()
    ]
    schema = {key: str, "nouns": int, "r": float, "low": float, "high": float}
    return pl.DataFrame(rows, schema, orient="row").fill_nan(None)


def by_measure(profiles: pl.DataFrame) -> pl.DataFrame:
    names = ("sum", "euclidean", *FEATURES)
    table = correlations({name: (profiles, name) for name in names}, "measure")
    return table.with_columns(
        paper=pl.when(pl.col("measure").is_in(names[:2])).then(paper.CORRELATION)
    )


def by_group(evidence: Evidence) -> pl.DataFrame:
    groups = {
        name: (noun_profiles(evidence.of_group(name)), "sum") for name in evidence.group_sizes
    }
    return correlations(groups, "group").insert_column(
        1, pl.Series("words", evidence.group_sizes.values())
    )


def by_choice(evidence: Evidence) -> pl.DataFrame:
    """How much the correlation owes to the choice of nouns, and to rare adjectives."""
    many = noun_profiles(evidence, nouns=10_000)
    choices = {
        f"the {count:,} commonest nouns": many.head(count)
        for count in (500, 1000, 2000, 5000, 10_000)
    }
    for fewest in (100, 1000):
        choices[f"adjectives seen {fewest:,} times or more"] = noun_profiles(
            evidence, fewest_tokens=fewest
        )
    return correlations({name: (table, "sum") for name, table in choices.items()}, "choice")
