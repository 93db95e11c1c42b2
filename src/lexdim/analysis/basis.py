"""Everything that a result depends on."""

from dataclasses import dataclass
from itertools import chain

from lexdim.analysis.columns import COLUMNS, OCCASIONAL, Result, added_columns
from lexdim.base.errors import LexdimError, check_choice
from lexdim.english.morphology import Mapping
from lexdim.english.words import Words
from lexdim.lexicon.added_norms import AddedNorm
from lexdim.lexicon.evidence import Evidence
from lexdim.models.concreteness import Concreteness, concreteness
from lexdim.models.fitted import Models
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.models.readers.judgement import READERS
from lexdim.models.trained import TrainedModel


@dataclass(frozen=True)
class Basis:
    evidence: Evidence
    models: Models
    trained: TrainedModel | None = None  # a user's own, which adds columns for pairs
    added: tuple[AddedNorm, ...] = ()

    def __post_init__(self) -> None:
        taken = {column.name for column in chain(OCCASIONAL, *COLUMNS.values())}
        for norm in self.added:
            if (names := {c.name.lower() for r in Result for c in added_columns(r, norm)}) & taken:
                raise LexdimError(
                    f"There is a column {min(names & taken)} already. Rename {norm.name}."
                )
            taken |= names

    def concreteness(self, words: Words, *to_lemma: Mapping | Words) -> Concreteness:
        return concreteness(self.models.table, self.evidence.norms, words, *to_lemma)


@dataclass(frozen=True)
class Job:
    """How texts are to be read."""

    basis: Basis
    lines: bool = False
    workers: int = 1
    reader: str = "fast"
    threshold: float = THRESHOLD_IN_CONTEXT  # of `nonliteral`, for a row of `metaphors`

    def __post_init__(self) -> None:
        check_choice("reader", self.reader, READERS)
        if self.reader == "large" and self.workers != 1:
            raise LexdimError("The large reader uses every core, or a GPU, and takes no workers.")
        if not 0 <= self.threshold <= 1:
            raise LexdimError(f"The threshold is a probability from 0 to 1, not {self.threshold}.")
