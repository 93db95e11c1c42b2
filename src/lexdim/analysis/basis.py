"""Everything that a result depends on."""

from dataclasses import dataclass

from lexdim.english.morphology import Mapping
from lexdim.english.words import Words
from lexdim.lexicon.evidence import Evidence
from lexdim.models.concreteness import Concreteness, concreteness
from lexdim.models.fitted import Models
from lexdim.models.trained import TrainedModel


@dataclass(frozen=True)
class Basis:
    evidence: Evidence
    models: Models
    trained: TrainedModel | None = None  # a user's own, which adds columns for pairs

    def concreteness(self, words: Words, *to_lemma: Mapping | Words) -> Concreteness:
        return concreteness(self.models.table, self.evidence.norms, words, *to_lemma)


@dataclass(frozen=True)
class Job:
    """How texts are to be read."""

    basis: Basis
    lines: bool = False
    workers: int = 1
