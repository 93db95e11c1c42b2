"""The public object."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from lexdim.counts import store
from lexdim.errors import check_choice
from lexdim.evidence import Evidence
from lexdim.files import Location
from lexdim.inputs import Strings, as_entries, as_pairs, as_texts
from lexdim.lookup.pairs import attested_pairs, pairs_table
from lexdim.lookup.words import counted_words, words_table
from lexdim.models.order import natural_order
from lexdim.models.trained import TrainedModel
from lexdim.version import VERSION
from lexdim.workers import map_in_order, worker_count

if TYPE_CHECKING:
    from lexdim.results import Report

_CHARACTERS_PER_TASK = 4_000_000


class Lexicon:
    """Counts from a corpus, with the norms and models that turn them into scores.

    Get one from `lexdim.load`, `lexdim.build` or `lexdim.merge`. `docs/columns.md` defines every
    column. Whatever is unknown is null.
    """

    def __init__(self, evidence: Evidence, model: TrainedModel | None = None) -> None:
        self.evidence, self.model = evidence, model

    def __repr__(self) -> str:
        group = f", group {self.evidence.group!r}" if self.evidence.group else ""
        return f"<Lexicon of {self.evidence.size:,} words{group}>"

    def __deepcopy__(self, memo: object) -> "Lexicon":
        return self  # it never changes, and scikit-learn copies its estimators' parameters

    def words(self, words: Strings | None = None, *, min_count: int = 1) -> pl.DataFrame:
        """A row for each word, in order.

        With no argument, a row for every word seen `min_count` times or more as an adjective or
        noun.
        """
        if words is None:
            return counted_words(self.evidence, min_count)
        return words_table(self.evidence, as_entries(words, "words"))

    def pairs(self, pairs: Strings | None = None, *, min_count: int = 1) -> pl.DataFrame:
        """A row for each "black mood" or ("red", "car"), in order.

        With no argument, a row for every pair seen `min_count` times or more, commonest first.
        """
        if pairs is None:
            return attested_pairs(self.evidence, self.model, min_count)
        return pairs_table(self.evidence, self.model, *as_pairs(pairs))

    def score(
        self, texts: Strings, *, per_token: bool = False, lines: bool = False, workers: int = 1
    ) -> pl.DataFrame:
        """A row for each text, in order, or with `per_token` for each word of each text.

        A blank line ends a sentence, and with `lines` so does every line break.
        """
        return self._read("tokens" if per_token else "score", texts, lines, workers)

    def find(self, texts: Strings, *, lines: bool = False, workers: int = 1) -> pl.DataFrame:
        """A row for each adjective-noun pair in the texts, with `nonliteral` judged in context."""
        return self._read("find", texts, lines, workers)

    def order(self, adjectives: Strings) -> list[str]:
        """The adjectives in their natural order before a noun."""
        return natural_order(self.evidence, as_entries(adjectives, "adjectives").drop_nulls())

    def explain(self, item: str | tuple[str, str], *, kind: str | None = None) -> "Report":
        """The evidence behind the scores of a "word", a "pair" or a "text".

        Without `kind`, one word is a word, two are a pair, and anything else is a text.
        """
        from lexdim.lookup.explain import EXPLAINERS, kind_of

        return EXPLAINERS[check_choice("kind", kind or kind_of(item), EXPLAINERS)](
            self.evidence, item
        )

    def info(self) -> "Report":
        """What was counted and how, the versions of code and data, and what to cite."""
        from lexdim.lookup.info import describe

        return describe(self.evidence, self.model)

    @property
    def groups(self) -> list[str]:
        return list(self.evidence.group_sizes)

    def group(self, name: str) -> "Lexicon":
        """The part of this lexicon that was counted in one group, such as a genre or a decade."""
        return Lexicon(self.evidence.of_group(str(name)), self.model)

    def save(self, folder: Location, *, compression_level: int = 3) -> None:
        """Save the counts, whole or not at all. Only an empty folder or a lexicon is replaced."""
        stored = self.evidence.stored
        under_default_norms = self.evidence if self.evidence.own_norms is None else Evidence(stored)
        profiles = under_default_norms.profile_table.collect()
        current = replace(stored, manifest=replace(stored.manifest, profiles_by=VERSION))
        store.save(folder, current, profiles, compression_level=compression_level)

    def read_batches(
        self, result: str, batches: Iterable[list[str]], *, lines: bool = False, workers: int = 1
    ) -> Iterator[pl.DataFrame]:
        """The "score", "find" or "tokens" table of each batch in turn, for more text than fits in
        memory.
        """
        return map_in_order(
            partial(_read_batch, self, result, lines), batches, worker_count(workers)
        )

    def _read(self, result: str, texts: Strings, lines: bool, workers: int) -> pl.DataFrame:
        batches = _split(as_texts(texts), worker_count(workers))
        if len(batches) == 1:
            return _read_batch(self, result, lines, batches[0])
        tables, done = [], 0
        for batch, table in zip(
            batches, self.read_batches(result, batches, lines=lines, workers=workers), strict=True
        ):
            tables.append(table if result == "score" else table.with_columns(pl.col("doc") + done))
            done += len(batch)
        return pl.concat(tables)


def _split(texts: list[str], workers: int) -> list[list[str]]:
    if workers == 1:
        return [texts]
    most = min(_CHARACTERS_PER_TASK, sum(map(len, texts)) // workers)
    batches: list[list[str]] = [[]]
    size = 0
    for text in texts:
        if size > most:
            batches.append([])
            size = 0
        batches[-1].append(text)
        size += len(text)
    return batches


def _read_batch(lexicon: Lexicon, result: str, lines: bool, texts: list[str]) -> pl.DataFrame:
    # Imported here, since looking up a word or a pair needs no annotator.
    from lexdim.lookup import find, score, token_rows

    if result == "find":
        return find.find_table(lexicon.evidence, lexicon.model, texts, lines=lines)
    table = score.score_table if result == "score" else token_rows.token_table
    return table(lexicon.evidence, texts, lines=lines)
