"""The public object."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

import polars as pl

from lexdim.analysis.basis import Basis, Job
from lexdim.analysis.columns import Result
from lexdim.analysis.grouping import Grouping, Years
from lexdim.analysis.joining import Found, joined, whole
from lexdim.analysis.pairs import attested_pairs
from lexdim.analysis.request import WANTED, answer, by_unit, found_in, looked_up
from lexdim.analysis.summary import By
from lexdim.analysis.words import counted_words
from lexdim.base.errors import LexdimError, check_choice
from lexdim.base.version import VERSION
from lexdim.io.entries import Batch, FileOptions, Input, files_in
from lexdim.io.files import Location
from lexdim.io.source import Source
from lexdim.io.tables.columns import TEXTS
from lexdim.io.values import Strings, as_entries, as_texts
from lexdim.lexicon import store
from lexdim.lexicon.evidence import Evidence
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.models.order import natural_order
from lexdim.models.trained import TrainedModel

if TYPE_CHECKING:
    from lexdim.analysis.analysis import Analysis
    from lexdim.base.results import Report

Inputs = Strings | PathLike[str]


class JobOptions(TypedDict, total=False):
    lines: bool  # whether every line break ends a sentence, as a blank line does
    workers: int
    reader: str  # "fast", or "large"


class TextOptions(JobOptions, FileOptions, total=False):
    pass


class Lexicon:
    """Counts from a corpus, with the norms and models that turn them into scores.

    Get one from `lexdim.load`, `lexdim.build` or `lexdim.merge`. `docs/columns.md` defines every
    column. Whatever is unknown is null. A `Path`, or a list of them, is read as the command reads
    it. `by` and `years` give groups' means, as `docs/groups.md` describes.
    """

    def __init__(self, basis: Basis) -> None:
        self.basis = basis

    @property
    def evidence(self) -> Evidence:
        return self.basis.evidence

    @property
    def model(self) -> TrainedModel | None:
        return self.basis.trained

    def __repr__(self) -> str:
        group = f", group {self.evidence.group!r}" if self.evidence.group else ""
        return f"<Lexicon of {self.evidence.size:,} words{group}>"

    def __deepcopy__(self, memo: object) -> "Lexicon":
        return self  # it never changes, and scikit-learn copies its estimators' parameters

    def words(
        self,
        words: Inputs | None = None,
        *,
        min_count: int = 1,
        by: By = None,
        years: Years = None,
        **options: Unpack[FileOptions],
    ) -> pl.DataFrame:
        """A row for each word, in order.

        With no argument, a row for every word seen `min_count` times or more as an adjective or
        noun.
        """
        return self._look_up(Result.WORDS, words, min_count, by, years, options)

    def pairs(
        self,
        pairs: Inputs | None = None,
        *,
        min_count: int = 1,
        by: By = None,
        years: Years = None,
        **options: Unpack[FileOptions],
    ) -> pl.DataFrame:
        """A row for each "black mood" or ("red", "car"), in order.

        With no argument, a row for every pair seen `min_count` times or more, commonest first.
        """
        return self._look_up(Result.PAIRS, pairs, min_count, by, years, options)

    def analyze(self, texts: Inputs, **options: Unpack[TextOptions]) -> "Analysis":
        """Read the texts once, for any of their tables."""
        from lexdim.analysis.analysis import Analysis

        # As for `score`, so that unit="sentence" is no error: every analysis has its `sentences`.
        _, job, batches, _ = self._texts(Result.SCORE, texts, options)
        return Analysis(job, batches)

    def score(
        self,
        texts: Inputs,
        *,
        per_token: bool = False,
        by: By = None,
        years: Years = None,
        **options: Unpack[TextOptions],
    ) -> pl.DataFrame:
        """A row for each text, in order, or with `per_token` for each word of each text.

        With `unit="sentence"`, a row for each sentence.
        """
        asked = Result.TOKENS if per_token else Result.SCORE
        result, job, batches, sources = self._texts(asked, texts, options)
        return whole(answer(job, result, batches, Grouping.of(by, years, sources)))

    def find(
        self,
        texts: Inputs,
        *,
        word: Strings | None = None,
        by: By = None,
        years: Years = None,
        **options: Unpack[TextOptions],
    ) -> pl.DataFrame:
        """A row for each adjective-noun pair in the texts, with `nonliteral` judged in context.

        `word` keeps the pairs that have a word, or that are a pair such as "fellow citizen". It can
        be a list.
        """
        from lexdim.analysis.find import seeking

        result, job, batches, sources = self._texts(Result.FIND, texts, options)
        return whole(answer(seeking(job, word), result, batches, Grouping.of(by, years, sources)))

    def metaphors(
        self,
        texts: Inputs,
        *,
        threshold: float = THRESHOLD_IN_CONTEXT,
        by: By = None,
        years: Years = None,
        **options: Unpack[TextOptions],
    ) -> pl.DataFrame:
        """A row for each content word whose `nonliteral` reaches the threshold, in context."""
        result, job, batches, sources = self._texts(Result.METAPHORS, texts, options)
        job = replace(job, threshold=threshold)
        return whole(answer(job, result, batches, Grouping.of(by, years, sources)))

    def order(self, adjectives: Strings) -> list[str]:
        """The adjectives in their natural order before a noun."""
        entries = as_entries(adjectives, "adjectives").drop_nulls()
        return natural_order(self.basis.models, self.evidence, entries)

    def explain(
        self, item: str | tuple[str, str], *, kind: str | None = None, reader: str = "fast"
    ) -> "Report":
        """The evidence behind the scores of a "word", a "pair" or a "text".

        Without `kind`, one word is a word, two are a pair, and anything else is a text.
        """
        from lexdim.analysis.explain import explain

        return explain(Job(self.basis, reader=reader), item, kind)

    def info(self, *, reader: str | None = None) -> "Report":
        """What was counted and how, the versions of code and data, and what to cite."""
        from lexdim.analysis.info import describe

        return describe(self.basis, reader)

    @property
    def groups(self) -> list[str]:
        return list(self.evidence.group_sizes)

    def group(self, name: str) -> "Lexicon":
        """The part of this lexicon that was counted in one group, such as a genre or a decade."""
        return Lexicon(replace(self.basis, evidence=self.evidence.of_group(str(name))))

    def save(self, folder: Location, *, compression_level: int = 3) -> None:
        """Save the counts, whole or not at all. Only an empty folder or a lexicon is replaced."""
        stored = self.evidence.stored
        under_default_norms = self.evidence if self.evidence.own_norms is None else Evidence(stored)
        profiles = under_default_norms.profile_table.collect()
        current = replace(stored, manifest=replace(stored.manifest, profiles_by=VERSION))
        store.save(folder, current, profiles, compression_level=compression_level)

    def read_batches(
        self, result: str, batches: Iterable[Strings], **options: Unpack[JobOptions]
    ) -> Iterator[pl.DataFrame]:
        """One table for each batch of texts in turn, for more text than fits in memory.

        `result` is "score", "sentences", "tokens", "find" or "metaphors".
        """
        of_texts = [name for name in Result if WANTED[name] is TEXTS]
        chosen, job = Result(check_choice("result", result, of_texts)), Job(self.basis, **options)

        def tables() -> Iterator[pl.DataFrame]:
            parts = []
            for found in found_in(job, chosen, (Batch(as_texts(texts)) for texts in batches)):
                parts.append(found.table)
                if found.ends_batch:
                    yield pl.concat(parts)
                    parts = []

        return tables()

    def _look_up(
        self,
        result: Result,
        inputs: Any,
        min_count: int,
        by: By,
        years: Years,
        options: FileOptions,
    ) -> pl.DataFrame:
        if inputs is not None and min_count != 1:
            raise LexdimError("min_count is for listing the whole lexicon, so it takes no input.")
        grouping = Grouping.of(by, years, sources := files_in(inputs, options))
        if sources:
            batches = Input.of_files(WANTED[result], sources, **options).batches()
            return whole(answer(Job(self.basis), result, batches, grouping))
        if inputs is None:
            listed = counted_words if result is Result.WORDS else attested_pairs
            table = listed(self.basis, min_count)
        else:
            table = looked_up(self.basis, result, inputs)
        return grouping.summed_up(joined([Found(Batch([]), table)])).table if grouping else table

    def _texts(
        self, result: Result, texts: Any, options: TextOptions
    ) -> tuple[Result, Job, Iterable[Batch], list[Source]]:
        """The table that the options ask for, how to read the texts, the texts, and their files."""
        for_job = {name: v for name, v in options.items() if name in JobOptions.__annotations__}
        for_files = cast(FileOptions, {n: v for n, v in options.items() if n not in for_job})
        job = Job(self.basis, **cast(JobOptions, for_job))
        result, unit = by_unit(result, for_files.pop("unit", "file"))
        if unit != "file":
            for_files["unit"] = unit
        if not (sources := files_in(texts, for_files)):
            return result, job, [Batch(as_texts(texts))], []
        given = Input.of_files(TEXTS, sources, **for_files)
        job = replace(job, lines=job.lines or given.unit == "line")
        return result, job, given.batches(), sources
