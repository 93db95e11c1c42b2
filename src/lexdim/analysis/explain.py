"""The evidence behind the scores of a word, a pair or a text."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from lexdim.analysis.analysis import Analysis
from lexdim.analysis.basis import Basis, Job
from lexdim.analysis.pairs import pairs_table, written_pairs
from lexdim.analysis.reasons import marked_words
from lexdim.analysis.words import ANY_CLASS, sources, words_table
from lexdim.base.arrays import frame
from lexdim.base.errors import LexdimError, check_choice
from lexdim.base.intervals import wilson
from lexdim.base.results import Report, Section
from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.io.entries import Batch
from lexdim.io.values import as_entries, as_pairs, as_texts
from lexdim.lexicon.rates import FEATURES
from lexdim.models import nonliteral
from lexdim.models.pair_inputs import PairInputs

_SHOWN = 10
_SENTENCE_SHOWN = 200  # characters
_RATERS = {
    "brysbaert": "the mean human rating of Brysbaert, Warriner and Kuperman (2014)",
    "muraki": "the mean human rating of Muraki et al. (2023)",
    "glasgow": "the mean human rating of the Glasgow norms (Scott et al. 2019)",
    "user": "the rating in your norms",
}


def _kind_of(item: object) -> str:
    if not isinstance(item, str):
        return "pair" if isinstance(item, tuple) else "text"
    is_bare = item.strip()[-1:].isalnum() and item[:1].isalnum()
    return {1: "word", 2: "pair"}.get(len(item.split()) * is_bare, "text")


def _one(items: Any) -> None:
    if len(items) != 1:
        raise LexdimError(f"explain takes one word, pair or text, not {len(items)}.")


def _upright(row: pl.DataFrame) -> pl.DataFrame:
    """The numbers of a table's one row."""
    numbers = row.select(pl.selectors.float())
    return pl.DataFrame(
        {"column": numbers.columns, "value": pl.Series(numbers.row(0), dtype=pl.Float64)}
    )


def _rating_note(word: str, value: float | None, source: str | None, entry: str | None) -> str:
    if value is None:
        return f"'{word}' has no concreteness: nobody rated it, and there is no estimate."
    how = "estimated from word vectors and related words"
    if source in _RATERS:
        how = f"{_RATERS[source]} for '{entry}'"
    return f"The concreteness of '{word}', {round(value, 4):g}, is {how}."


def _note_on_word(basis: Basis, row: pl.DataFrame, form: Words) -> str:
    word, value, *origin = row["word", "concreteness", "concreteness_source", "rated_as"].row(0)
    if value is None and not np.isnan(basis.concreteness(form, *ANY_CLASS).value[0]):
        return (
            f"'{word}' is taken for a name, so it has no concreteness. For the word, write "
            f"'{word.lower()}'."
        )
    return _rating_note(word, value, *origin)


def _note_on_noun(basis: Basis, row: pl.DataFrame, form: Words) -> str:
    origin = sources(basis.evidence, basis.concreteness(form, "noun"))
    return _rating_note(row["noun"][0], row["concreteness"][0], *(c[0] for c in origin.values()))


def _features(basis: Basis, adjective: Words, values: pl.DataFrame) -> pl.DataFrame:
    profile = basis.evidence.profile(adjective)
    hits, trials = (
        np.concatenate([profile[f"{name}_{side}"] for name in FEATURES])
        for side in ("hits", "trials")
    )
    value = values.select(FEATURES).to_numpy()[0]
    low, high = (np.where(np.isnan(value), np.nan, end) for end in wilson(hits, trials))
    counts = {"hits": hits.astype(np.int64), "trials": trials.astype(np.int64)}
    return frame({"feature": FEATURES, **counts, "value": value, "low": low, "high": high})


def _partners(basis: Basis, side: str, word: Words) -> pl.DataFrame:
    """The word's commonest pairs, which weigh most in its means."""
    other = "noun" if side == "adjective" else "adjective"
    pairs = basis.evidence.stored.pairs.filter(pl.col(side) == word.strings()[0])
    counted = pairs.group_by(other).agg(pl.col("count").sum()).collect()
    commonest = counted.with_columns(share=pl.col("count") / pl.col("count").sum())
    commonest = commonest.sort("count", other, descending=[True, False]).head(_SHOWN)
    shown = (
        ["concreteness", "concreteness_source"] if other == "noun" else ["subj_sum", "subjectivity"]
    )
    return commonest.hstack(words_table(basis, commonest[other]).select(shown))


def explain_word(basis: Basis, word: Any) -> Report:
    _one(entries := as_entries(word, "words").fill_null(""))
    row, form = words_table(basis, entries), Words.written(entries)
    adjective, noun = lemmas(form, "adjective"), lemmas(form, "noun")
    notes = [_note_on_word(basis, row, form)]
    if row["subjectivity"][0] is not None:
        notes.append(
            "Its subjectivity is fitted to human ratings, from the features below and word vectors."
        )
    if row["modality"][0]:
        notes.append(
            f"Its modality, {row['modality'][0]}, is from the Lancaster Sensorimotor Norms."
        )
    sections = [Section("Scores", notes, {"scores": _upright(row.drop(FEATURES))})]
    if row.select(pl.any_horizontal(pl.col(FEATURES).is_not_null())).item():
        note = (
            "Each feature is its hits over its trials in the corpus, with a 95% Wilson interval. "
            "subj_sum is their sum."
        )
        sections.append(Section("Features", [note], {"features": _features(basis, adjective, row)}))
    for side, lemma, title, name in (
        ("adjective", adjective, "Typical nouns, behind expected_concreteness", "nouns"),
        ("noun", noun, "Typical adjectives, behind subj_profile", "adjectives"),
    ):
        if len(partners := _partners(basis, side, lemma)):
            sections.append(Section(title, tables={name: partners}))
    return Report(f"The word '{entries[0]}'", sections)


def explain_pair(basis: Basis, pair: Any) -> Report:
    written, positions = as_pairs(pair)
    _one(positions)
    row = pairs_table(basis, written, positions)
    pairs, _, noun = written_pairs(written)
    notes = [_note_on_noun(basis, row, noun)]
    if row["count"][0] is not None:
        notes.append(f"The corpus has the pair {row['count'][0]:,} times.")
    if row["modification"][0]:
        notes.append(f"Its modification is {row['modification'][0]}.")
    sections = [Section("Scores", notes, {"scores": _upright(row)})]
    if row["nonliteral"][0] is None:
        sections.append(
            Section("Why nonliteral is null", ["The model does not know one of the words."])
        )
    else:
        note = (
            "Each row is the probability if that evidence alone were average, and how far the "
            "real evidence moves the log odds from there: up towards non-literal, down towards "
            "literal."
        )
        effects = nonliteral.effects(
            basis.models, PairInputs.of(basis.models.table, basis.evidence, pairs)
        )
        sections.append(Section("What moved nonliteral", [note], {"effects": effects}))
    if len(partners := _partners(basis, "adjective", pairs.adjectives)):
        sections.append(Section("The adjective's typical nouns", tables={"nouns": partners}))
    return Report(f"The pair '{written['adjective'][0]} {written['noun'][0]}'", sections)


def explain_text(job: Job, text: Any) -> Report:
    _one(texts := as_texts(text))
    analysis = Analysis(job, [Batch(texts)])
    row, tokens = analysis.scores, analysis.tokens
    summary = "The text has {words:,} words, {adjectives:,} adjectives and {pairs:,} pairs."
    if row["adjectives"][0] is None:
        summary = (
            "The text has no scores: it is not English, has no known word, or is a non-answer such "
            "as N/A."
        )
    sections = [
        Section("Scores", [summary.format(**row.row(0, named=True))], {"scores": _upright(row)})
    ]
    marked = marked_words(job.basis, tokens)
    for name, title in (("nonliteral", "Non-literal words"), ("opinion", "Opinion words")):
        words = marked.select("start", "token", name, evidence=f"why_{name}").drop_nulls()
        if len(words):
            sections.append(Section(title, tables={name: words}))
    if len(sentences := analysis.sentences.select("opinion", "sentence").drop_nulls()) > 1:
        strongest = sentences.sort("opinion", descending=True, maintain_order=True).head(_SHOWN)
        strongest = strongest.with_columns(pl.col("sentence").str.head(_SENTENCE_SHOWN))
        note = "The text's opinion is the mean of its sentences'. These have the highest."
        sections.append(Section("Behind opinion", [note], {"sentences": strongest}))
    sections += _behind_means(tokens)
    return Report(
        f"The text '{' '.join(texts[0][:60].split())}{'…' * (len(texts[0]) > 60)}'", sections
    )


def _behind_means(tokens: pl.DataFrame) -> Iterator[Section]:
    tokens = tokens.with_columns(word=pl.coalesce("compound", "lemma"))
    note = "pull is how far these tokens move the text's mean. The strongest each way are shown."
    for score, keys in (
        ("concreteness", ["word", "concreteness_source"]),
        ("subjectivity", ["lemma"]),
    ):
        value = pl.col(score)
        shown = behind = (
            tokens.drop_nulls(score)
            .with_columns(pull=(value - value.mean()) / pl.len())
            .group_by(keys, maintain_order=True)
            .agg(pl.len().alias("count"), value.mean(), pl.col("pull").sum())
            .sort("pull", descending=True, maintain_order=True)
        )
        if len(behind) > 2 * _SHOWN:
            shown = pl.concat([behind.head(_SHOWN), behind.tail(_SHOWN)])
        if len(behind):
            yield Section(f"Behind {score}", [note], {score: shown}, data={f"all_{score}": behind})


def explain(job: Job, item: Any, kind: str | None) -> Report:
    kind = check_choice("kind", kind or _kind_of(item), ("word", "pair", "text"))
    if kind == "text":
        return explain_text(job, item)
    if job.reader != "fast":
        raise LexdimError(f'A reader is for texts, and this is a {kind}. Give kind="text".')
    return (explain_word if kind == "word" else explain_pair)(job.basis, item)
