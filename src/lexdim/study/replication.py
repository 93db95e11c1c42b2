"""Hill and Korhonen's study, rerun on a lexicon."""

from dataclasses import replace

import polars as pl

from lexdim.analysis.columns import COLUMNS, Result
from lexdim.analysis.info import provenance
from lexdim.api.functions import load
from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import LexdimError
from lexdim.base.results import Report, Section
from lexdim.io.files import Location
from lexdim.reports import study_figures
from lexdim.study import classifying, paper, profiles
from lexdim.study.claims import claims_section
from lexdim.study.classifying import cross_validate, describe_task, distinct_examples
from lexdim.study.labelled import Labelled, read_mpqa, read_pairs
from lexdim.study.mpqa import validate

_SHOWN = 10
_MOST_GROUPS = 60
_MISSING = {
    "mpqa": "Get the Subjectivity Lexicon from mpqa.cs.pitt.edu, and give its file "
    "subjclueslen1-HLTEMNLP05.tff with --mpqa.",
    "nonliteral": "The paper uses the 100 pairs of Turney et al. (2011), which their authors hold. "
    "Give those, or a stand-in such as the published pairs of Tsvetkov et al. (2014) or Gutiérrez "
    "et al. (2016), with --nonliteral: a table of adjective, noun and label, or a file for "
    "each class.",
    "modification": "The paper uses the colour pairs of Boleda et al. (2012), linked from Gemma "
    "Boleda's resources page. Give a table of adjective, noun and either a label or a column for "
    "each judge with --modification.",
}
_TASKS = {
    "nonliteral": ("Table 3: literal or not", "whether a pair is literal", "Turney's 100 pairs"),
    "modification": (
        "Table 3: modification type",
        "whether a pair is intersective (red car) or subsective (dark humour)",
        "Boleda's 304 unanimous pairs",
    ),
}
_HEADINGS = {
    **{column.name: column.note for column in (*COLUMNS[Result.WORDS], *COLUMNS[Result.PAIRS])},
    **classifying.HEADINGS,
    "word": "The adjective's lemma.",
    "adjective": "The adjective's lemma.",
    "noun": "The noun's lemma.",
    "count": "Its occurrences in the lexicon's corpus.",
    "rank": "Its place, from the highest.",
    "item": "One of the paper's own examples.",
    "paper": "The figure that the paper reports.",
    "lexdim": "The same measure in this lexicon.",
    "percentile": "The percentage of the ranked items that lie below lexdim's figure.",
    "reading": "What MPQA's adjectives are set against.",
    "features": "The one feature that the regression has, or all six combined. The baseline gives "
    "the commonest label.",
    "adjectives": "The adjectives that were classified.",
    "measure": "The profile's sum, its Euclidean norm, or one of its six features.",
    "choice": "Which nouns, or which of their adjectives, were used.",
    "group": "A group of the lexicon, such as a genre.",
    "words": "The size of that group.",
    "nouns": "The nouns that the correlation is over.",
    "r": "Pearson's correlation with the nouns' concreteness. Below 0, abstract nouns have more.",
}


def replicate(
    lexicon: Lexicon | None = None,
    *,
    mpqa: Location | None = None,
    nonliteral: Labelled | None = None,
    modification: Labelled | None = None,
    min_count: int | None = None,
) -> Report:
    """Section 3 of the paper, and its validation and Table 3 for the labelled data that is given.

    Table 1 ranks adjectives seen `min_count` times, by default about twice in a million words.
    """
    lexicon = lexicon or load()
    clues = None if mpqa is None else read_mpqa(mpqa)
    tasks = {"nonliteral": nonliteral, "modification": modification}
    labelled = {
        name: None if task is None else distinct_examples(read_pairs(task))
        for name, task in tasks.items()
    }
    nouns = profiles.noun_profiles(lexicon.evidence)
    if nouns.is_empty():
        raise LexdimError(
            "The study needs pairs and all six features, and this lexicon lacks some. See lexdim "
            "info."
        )
    pairs = _commonest_pairs(lexicon)
    min_count = min_count or int(
        float(f"{min(max(lexicon.evidence.size / 500_000, 2), 10_000):.0e}")
    )
    sections = [
        _extreme_adjectives(lexicon, min_count),
        _extreme_nouns(lexicon, nouns),
        _highest_delta(lexicon, pairs),
        _validation(lexicon, clues),
        _correlation(lexicon, nouns),
        _spaces(pairs),
        *(_table_3(lexicon, name, task) for name, task in labelled.items()),
    ]
    tables = {name: table for section in sections for name, table in section.tables.items()}
    if (deltas := labelled["nonliteral"]) is not None:
        deltas = deltas.with_columns(lexicon.pairs(deltas)["delta"])
    return Report(
        "Concreteness and subjectivity: Hill and Korhonen (2014), rerun",
        [claims_section(tables, deltas), *(replace(s, headings=_HEADINGS) for s in sections)],
        provenance(lexicon.basis),
    )


def _commonest_pairs(lexicon: Lexicon) -> pl.DataFrame:
    counts = pl.Series(lexicon.evidence.pairs.count).top_k(2 * paper.PAIRS)
    pairs = lexicon.pairs(min_count=int(counts.sort()[0]))
    is_rated = lexicon.words(pairs["noun"])["concreteness_source"] != "estimated"
    columns = (
        "adjective",
        "noun",
        "count",
        "concreteness",
        "expected_concreteness",
        "subj_sum",
        "delta",
        "nonliteral",
    )
    return pairs.filter(is_rated).select(columns).drop_nulls(columns[:-1]).head(paper.PAIRS)


def _both_ends(ranked: pl.DataFrame) -> pl.DataFrame:
    ranked = ranked.with_row_index("rank", 1)
    return ranked.filter((pl.col("rank") <= _SHOWN) | (pl.col("rank") > len(ranked) - _SHOWN))


def _beside_paper(published: dict[str, float], ours: pl.Series, ranked: pl.Series) -> pl.DataFrame:
    """`percentile` is the share of the ranked values that lie below ours."""
    below = [
        None if value is None or ranked.is_empty() else 100 * (ranked < value).sum() / len(ranked)
        for value in ours
    ]
    columns = {"item": list(published), "paper": list(published.values()), "lexdim": ours}
    return pl.DataFrame(columns | {"percentile": pl.Series(below, dtype=pl.Float64)})


def _extreme_adjectives(lexicon: Lexicon, min_count: int) -> Section:
    ranked = (
        lexicon.words(min_count=min_count)
        .filter(pl.col("adjective_count") >= min_count)
        .select("word", "subj_sum", "subjectivity", "adjective_count")
        .drop_nulls("subj_sum")
        .sort("subj_sum", "word", descending=[True, False])
    )
    notes = [
        f"The most and least subjective of the {len(ranked):,} adjectives seen {min_count:,} "
        "times or more, by the paper's SUBJ (subj_sum), and then the paper's own examples.",
        "Compare ranks, not values: the paper gives Siberian a SUBJ near 0, though by its formula "
        "non-nominality alone gives about 1.",
    ]
    theirs = _beside_paper(
        paper.SUBJ, lexicon.words(list(paper.SUBJ))["subj_sum"], ranked["subj_sum"]
    )
    return Section(
        "Table 1: adjectives",
        notes,
        {"table_1_adjectives": _both_ends(ranked), "table_1_paper_adjectives": theirs},
    )


def _extreme_nouns(lexicon: Lexicon, nouns: pl.DataFrame) -> Section:
    ranked = nouns.select("noun", "concreteness", "count").sort(
        "concreteness", "count", descending=True, maintain_order=True
    )
    note = (
        f"The most and least concrete of the {len(nouns):,} commonest rated nouns, and then the "
        "paper's own examples, some of whose ratings differ from the norms as released."
    )
    theirs = _beside_paper(
        paper.CONC, lexicon.words(list(paper.CONC))["concreteness"], ranked["concreteness"]
    )
    return Section(
        "Table 1: nouns",
        [note],
        {"table_1_nouns": _both_ends(ranked), "table_1_paper_nouns": theirs},
    )


def _highest_delta(lexicon: Lexicon, pairs: pl.DataFrame) -> Section:
    highest = pairs.sort("delta", descending=True, maintain_order=True).head(2 * _SHOWN)
    note = (
        f"The highest delta among the {len(pairs):,} commonest pairs with a rated noun, each seen "
        f"{pairs['count'].min()!s} times or more, and then the paper's own. Its differences of up "
        "to 4.61 cannot arise on a scale from 1 to 5, so compare ranks."
    )
    theirs = _beside_paper(paper.DELTA, lexicon.pairs(list(paper.DELTA))["delta"], pairs["delta"])
    return Section(
        "Table 2: unexpectedly abstract nouns",
        [note],
        {"table_2": highest.drop("subj_sum"), "table_2_paper": theirs},
    )


def _validation(lexicon: Lexicon, clues: pl.DataFrame | None) -> Section:
    title = "Figure 1, top: the features against MPQA"
    claim = (
        "The paper finds that its six features, taken together, tell the subjective adjectives of "
        f"the MPQA lexicon from others with {paper.MPQA_ACCURACY:.0%} accuracy."
    )
    if clues is None:
        return Section(title, [claim, f"Not tested here. {_MISSING['mpqa']}"])
    table = validate(lexicon, clues)
    note = (
        "Logistic regression in 10 folds, on the MPQA adjectives that the lexicon has. MPQA has "
        "no objective class, and the paper does not say what it set them against. So they are "
        "split into strong and weak, and also set against as many of the commonest adjectives "
        "that MPQA does not list."
    )
    return Section(
        title,
        [claim, note],
        {"mpqa": table},
        {"figure_1_features": study_figures.feature_accuracy(table)},
    )


def _correlation(lexicon: Lexicon, nouns: pl.DataFrame) -> Section:
    evidence = lexicon.evidence
    notes = [
        "The paper finds that the more abstract a noun is, the more subjective are the adjectives "
        f"that modify it: r = {paper.CORRELATION}.",
        f"Pearson's r, with its 95% interval, over the {len(nouns):,} commonest rated nouns. A "
        "noun's profile is the mean feature vector of its adjectives. The paper takes its "
        "magnitude, which may be the sum or the Euclidean norm. The further tables use the sum, "
        "and each group has its own nouns, pairs and features.",
    ]
    tables = {
        "correlation": profiles.by_measure(nouns),
        "correlation_by_choice": profiles.by_choice(evidence),
    }
    if 1 < len(evidence.group_sizes) <= _MOST_GROUPS:
        tables["correlation_by_group"] = profiles.by_group(evidence)
    elif len(evidence.group_sizes) > _MOST_GROUPS:
        notes.append(f"There are over {_MOST_GROUPS} groups, so study one at a time, with --group.")
    figure = {"figure_1_correlation": study_figures.concreteness_against_profile(nouns)}
    return Section(
        "Figure 1, bottom: concreteness against the subjectivity profile",
        notes,
        tables,
        figure,
        {"nouns": nouns},
    )


def _spaces(pairs: pl.DataFrame) -> Section:
    note = (
        f"The {len(pairs):,} commonest pairs with a rated noun. The colour is lexdim's "
        "probability that the phrase is non-literal, and italics mark those that it flags. Above "
        "the diagonal, a noun is more abstract than its adjective's usual ones."
    )
    charts = {
        "figure_2_subjectivity": study_figures.pair_space(pairs, "subj_sum"),
        "figure_2_expected_concreteness": study_figures.pair_space(pairs, "expected_concreteness"),
    }
    return Section(
        "Figure 2: pairs in two semantic spaces", [note], figures=charts, data={"pairs": pairs}
    )


def _table_3(lexicon: Lexicon, name: str, pairs: pl.DataFrame | None) -> Section:
    (title, question, original), theirs = _TASKS[name], paper.TABLE_3[name]
    claim = (
        f"The paper predicts {question}. On {original}, it is right for "
        f"{theirs['concreteness']:.1%} from concreteness, {theirs['subjectivity']:.1%} from "
        f"subjectivity and {theirs['combined']:.1%} from both, where the commonest label gets "
        f"{theirs['baseline']:.1%}."
    )
    if pairs is None:
        return Section(title, [claim, f"Not tested here. {_MISSING[name]}"])
    published = pl.col("model").replace_strict(theirs, default=None)
    table = cross_validate(lexicon, pairs)[0].with_columns(paper=published)
    note = "Any other set of pairs is a stand-in, and its figures are not comparable with those."
    return Section(title, [claim, note, describe_task(pairs)], {f"table_3_{name}": table})
