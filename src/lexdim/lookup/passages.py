"""A batch of running text with what is known of each token, which every text result draws on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexdim.annotate.annotator import Annotated, annotate_documents
from lexdim.arrays import MISSING, Flags, Floats, Integers
from lexdim.english.language import LANGUAGES, are_english, foreign_evidence
from lexdim.english.morphology import convert
from lexdim.english.words import Words
from lexdim.evidence import Evidence
from lexdim.lookup.compounds import find_compounds
from lexdim.models import nonliteral
from lexdim.models.concreteness import Concreteness, concreteness
from lexdim.models.context import context_features
from lexdim.models.pair_features import PairFeatures, Pairs
from lexdim.models.subjectivity import subjectivity
from lexdim.tokens import WordClass


@dataclass(frozen=True)
class Rated:
    """The units of a text's concreteness: content words, and compounds at their last word."""

    positions: Integers
    first: Integers  # where each unit begins
    concreteness: Concreteness


class Passage:
    def __init__(self, evidence: Evidence, document: Integers, batch: Annotated) -> None:
        self.evidence, self.document, self.batch, self.tokens = (
            evidence,
            document,
            batch,
            batch.tokens,
        )
        self.words = (self.tokens.word_class != WordClass.PUNCTUATION).nonzero()[0]
        self.adjectives = (self.tokens.word_class == WordClass.ADJECTIVE).nonzero()[0]
        self.pair_adjectives, self.pair_nouns = self.tokens.pairs()

    def lemmas(self, positions: Integers) -> Words:
        return convert(self.tokens.lemma[positions], "spelling")

    @cached_property
    def rated(self) -> Rated:
        norms, tokens = self.evidence.norms, self.tokens
        compounds = find_compounds(norms, tokens, self.batch.opens_sentence)
        is_unit = tokens.word_class >= WordClass.NOUN
        is_unit[compounds.first] = is_unit[compounds.last - 1] = False
        positions = is_unit.nonzero()[0]
        found = concreteness(norms, tokens.form[positions], tokens.lemma[positions])
        at, first = positions.searchsorted(compounds.last), positions.copy()
        found.value[at], found.norm_row[at] = norms.ratings[compounds.norm_row], compounds.norm_row
        first[at] = compounds.first
        return Rated(positions, first, found)

    @cached_property
    def subjectivity(self) -> Floats:
        """Of each of `adjectives`."""
        distinct, positions = self.lemmas(self.adjectives).distinct()
        return subjectivity(self.evidence, distinct, is_adjective=True)[positions]

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(self.lemmas(self.pair_adjectives), self.lemmas(self.pair_nouns))

    @cached_property
    def context(self) -> Floats:
        return context_features(self.tokens, self.batch.opens_sentence)

    @cached_property
    def nonliteral(self) -> Floats:
        """Of each pair."""
        if not len(self.pair_nouns):
            return np.empty(0)
        features = PairFeatures.of(self.evidence, self.pairs)
        return nonliteral.in_context(features, self.context)


class Reading:
    """Goes through texts once. `is_english` is settled when the passages have all been taken."""

    def __init__(self, evidence: Evidence, texts: Sequence[str], *, lines: bool) -> None:
        self._evidence, self._texts, self._lines = evidence, texts, lines
        self._foreign = np.zeros((len(texts), LANGUAGES), np.int32)
        self._has_known_word = np.zeros(len(texts), bool)

    def passages(self) -> Iterator[Passage]:
        for document, batch in annotate_documents(self._texts, lines=self._lines):
            passage = Passage(self._evidence, document, batch)
            if len(passage.words):
                owner, forms = document[passage.words], batch.tokens.form[passage.words]
                starts = (np.diff(owner, prepend=MISSING) > 0).nonzero()[0]
                self._foreign[owner[starts]] += foreign_evidence(forms, starts)
                self._has_known_word[owner[starts]] |= np.logical_or.reduceat(
                    ~forms.is_unlisted(), starts
                )
                self._note_rare_words(owner, forms)
            yield passage

    def _note_rare_words(self, owner: Integers, forms: Words) -> None:
        """A text of one rare word is English if that word has a rating or an estimate."""
        if len(doubtful := (~self._has_known_word[owner]).nonzero()[0]):
            ratings = concreteness(self._evidence.norms, forms[doubtful], "noun").value
            self._has_known_word[owner[doubtful[~np.isnan(ratings)]]] = True

    @property
    def is_english(self) -> Flags:
        return are_english(self._foreign) & self._has_known_word
