"""The one pass: running text with what is known of each token, which every table draws on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.compounds import find_compounds
from lexdim.annotate.annotator import Annotated, annotate_documents
from lexdim.annotate.tokenizer import is_capital
from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import Flags, Floats, Integers, run_starts
from lexdim.base.progress import progress_bar
from lexdim.english.language import LANGUAGES, are_english, foreign_evidence
from lexdim.english.morphology import convert
from lexdim.english.non_answers import are_common, are_telling, is_non_answer
from lexdim.english.words import Words
from lexdim.io.values import string_series
from lexdim.lexicon.norms import default_norms
from lexdim.models.concreteness import Concreteness, concreteness
from lexdim.models.pair_inputs import Pairs
from lexdim.models.readers.judgement import Judgement, sense_concreteness
from lexdim.models.subjectivity import subjectivity_in_text

CONTEXT_TOKENS: Final = 30  # of its sentence, on each side of a word
_LONGEST_CONTEXT = 1000  # characters on each side


@dataclass(frozen=True)
class Rated:
    """The units of a text's concreteness: content words, and compounds at their last word."""

    positions: Integers
    first: Integers  # where each unit begins
    concreteness: Concreteness


@dataclass(frozen=True)
class InContext:
    """Some content words' values. A word that lexdim does not know has none."""

    concreteness: Concreteness  # of each by itself
    nonliteral: Floats
    sense_concreteness: Floats


class Passage:
    """A run of whole sentences. `document` gives each token's position among the `texts`."""

    def __init__(
        self, job: Job, texts: list[str], document: Integers, batch: Annotated, judged: Judgement
    ) -> None:
        self.job, self.basis, self.texts, self.document = job, job.basis, texts, document
        self.batch, self.tokens, self.judged = batch, batch.tokens, judged
        self.words = (self.tokens.word_class != WordClass.PUNCTUATION).nonzero()[0]
        self.content = (self.tokens.word_class >= WordClass.NOUN).nonzero()[0]
        self.adjectives = (self.tokens.word_class == WordClass.ADJECTIVE).nonzero()[0]
        self.pair_adjectives, self.pair_nouns = self.tokens.pairs()

    def lemmas(self, positions: Integers) -> Words:
        return convert(self.tokens.lemma[positions], "spelling")

    @cached_property
    def has_capital(self) -> Flags:
        return is_capital(self.batch.spans.symbols[self.batch.spans.first])

    @cached_property
    def strays(self) -> Integers:
        """Unknown words in lower case that were not taken for content words, as most would be."""
        at, spans = self.tokens.form.unlisted_positions(), self.batch.spans
        is_lower = is_capital(spans.symbols[spans.first[at]] ^ np.uint8(0x20))  # the case bit
        return at[
            is_lower & ~spans.is_hyphenated[at] & (self.tokens.word_class[at] < WordClass.NOUN)
        ]

    def _sought(self, content: Integers) -> tuple[Words, Words]:
        """The forms and lemmas by which content words are looked up in any norms.

        The verb "rose" goes by "rise", since the rating of "rose" is the flower's.
        """
        forms, lemmas = self.tokens.form[content], self.tokens.lemma[content]
        is_inflected = (forms.ids != lemmas.ids) & (
            self.tokens.word_class[content] != WordClass.NOUN
        )
        at = is_inflected.nonzero()[0]
        at = at[self.basis.models.facts.of("is_noun_or_adjective", forms[at]) > 0]
        return forms.replace(at, lemmas[at]), lemmas

    def added(self, positions: Integers) -> dict[str, Floats]:
        """These tokens' values in each added norm. A name has none."""
        if not self.basis.added:
            return {}
        forms = self.tokens.form.replace(self.content, self._sought(self.content)[0])[positions]
        is_name = self.tokens.word_class[positions] == WordClass.PROPER_NOUN
        return {
            norm.name: np.where(
                is_name, np.nan, norm.norms.rate(forms, self.tokens.lemma[positions])
            )
            for norm in self.basis.added
        }

    def in_context(self, content: Integers) -> InContext:
        sought, judged = self._sought(content), self.judged
        standard = own = self.basis.concreteness(*sought)
        if self.basis.evidence.own_norms is not None:  # the readers learnt under the default ones
            standard = concreteness(self.basis.models.table, default_norms(), *sought)
        nonliteral = np.where(np.isnan(standard.value), np.nan, judged.nonliteral[content])
        sense = sense_concreteness(standard.value, judged.sense[content], judged.doubt[content])
        return InContext(own, nonliteral, sense.clip(1, 5).round(2))

    @cached_property
    def of_content(self) -> InContext:
        return self.in_context(self.content)

    @cached_property
    def rated(self) -> Rated:
        norms, tokens = self.basis.evidence.norms, self.tokens
        compounds = find_compounds(norms, tokens, self.batch.opens_sentence)
        is_unit = np.ones(len(tokens), bool)
        is_unit[compounds.first] = is_unit[compounds.last - 1] = False
        units = is_unit[self.content].nonzero()[0]
        positions, alone = self.content[units], self.of_content.concreteness
        found = Concreteness(alone.value[units], alone.norm_row[units])
        at, first = positions.searchsorted(compounds.last), positions.copy()
        found.value[at], found.norm_row[at] = norms.ratings[compounds.norm_row], compounds.norm_row
        first[at] = compounds.first
        return Rated(positions, first, found)

    @cached_property
    def subjectivity(self) -> Floats:
        """Of each of `adjectives`."""
        of_words = subjectivity_in_text(self.basis.models, self.basis.evidence)
        return of_words(self.lemmas(self.adjectives))

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(self.lemmas(self.pair_adjectives), self.lemmas(self.pair_nouns))

    def places(self, positions: Integers) -> dict[str, Any]:
        return {
            "doc": self.document[positions],
            "start": self.batch.start[positions],
            "end": self.batch.end[positions],
        }

    def written(self, positions: Integers) -> pl.Series:
        return string_series(self._cut(*self.places(positions).values()))

    def quoted(self, document: Integers, start: Integers, end: Integers) -> pl.Series:
        """Parts of the texts, each on one line."""
        parts = self._cut(document, start, end)
        return string_series(
            [" ".join(part.split()) if "\n" in part or "\r" in part else part for part in parts]
        )

    def context_tokens(self, positions: Integers) -> tuple[Integers, Integers]:
        """The first and the last token of each word's context."""
        bounds = self.batch.sentence_bounds
        sentence = bounds.searchsorted(positions, side="right")
        first = np.maximum(bounds[sentence - 1], positions - CONTEXT_TOKENS)
        return first, np.minimum(bounds[sentence] - 1, positions + CONTEXT_TOKENS)

    def contexts(self, positions: Integers) -> pl.Series:
        (first, last), start, end = self.context_tokens(positions), self.batch.start, self.batch.end
        return self.quoted(
            self.document[positions],
            np.maximum(start[first], start[positions] - _LONGEST_CONTEXT),
            np.minimum(end[last], end[positions] + _LONGEST_CONTEXT),
        )

    def _cut(self, document: Integers, start: Integers, end: Integers) -> list[str]:
        places = zip(document.tolist(), start.tolist(), end.tolist(), strict=True)
        return [self.texts[doc][first:after] for doc, first, after in places]


class Reading:
    """Some texts, gone through once."""

    def __init__(self, job: Job, texts: list[str]) -> None:
        self.job, self.texts = job, texts
        annotated = list(annotate_documents(texts, lines=job.lines))
        reader = job.basis.models.reader(job.reader)
        tokens = sum(len(document) for document, _ in annotated)
        with progress_bar("Large reader", tokens, show=job.reader == "large") as advance:
            self.passages = [
                Passage(job, texts, document, batch, reader.judge(batch, advance))
                for document, batch in annotated
            ]
        self.is_english = self._are_english()

    def _are_english(self) -> Flags:
        foreign = np.zeros((len(self.texts), LANGUAGES), np.int32)
        has_known_word = np.zeros(len(self.texts), bool)
        for passage in (passage for passage in self.passages if len(passage.words)):
            owner, forms = passage.document[passage.words], passage.tokens.form[passage.words]
            starts = run_starts(owner)
            is_capitalized = passage.has_capital[passage.words]
            is_capitalized &= ~passage.batch.opens_sentence[passage.words]
            foreign[owner[starts]] += foreign_evidence(forms, starts, is_capitalized)
            has_known_word[owner[starts]] |= np.logical_or.reduceat(are_telling(forms), starts)
            # A text of one rare word is English if that word has a rating or an estimate.
            if len(doubtful := (~has_known_word[owner]).nonzero()[0]):
                ratings = self.job.basis.concreteness(forms[doubtful], "noun").value
                is_known = ~np.isnan(ratings) | are_common(forms[doubtful])
                for text in np.unique(owner[doubtful[is_known]]).tolist():
                    has_known_word[text] = not is_non_answer(self.texts[text])
        return are_english(foreign) & has_known_word
