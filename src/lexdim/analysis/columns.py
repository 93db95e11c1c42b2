"""Every column of every table, declared once.

The tables are made to this, and the terminal, the pages' tooltips, a workbook's codebook and
`docs/columns.md` all read it. Definitions are Markdown.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Final

import polars as pl

from lexdim.lexicon.added_norms import AddedNorm


class Result(StrEnum):
    WORDS = "words"
    PAIRS = "pairs"
    SCORE = "score"
    SENTENCES = "sentences"
    TOKENS = "tokens"
    FIND = "find"
    METAPHORS = "metaphors"


@dataclass(frozen=True)
class Column:
    name: str
    type: type[pl.DataType]
    scale: str
    definition: str
    shown: int | None = None  # its place in a short table, which leaves out those without one

    @property
    def note(self) -> str:
        """The definition and the scale, as plain text."""
        plain = self.definition.replace("*", "").replace("`", "")
        return f"{plain}. Scale: {self.scale}." if self.scale else f"{plain}."

    def at(self, shown: int | None) -> "Column":
        return replace(self, shown=shown)


def _text(name: str, definition: str, shown: int | None = None) -> Column:
    return Column(name, pl.String, "", definition, shown)


def _count(name: str, definition: str, shown: int | None = None) -> Column:
    return Column(name, pl.Int64, "", definition, shown)


def _number(name: str, scale: str, definition: str, shown: int | None = None) -> Column:
    return Column(name, pl.Float64, scale, definition, shown)


_SHARE, _RATING, _SUBJ = "0 to 1", "1 to 5", "0 to 6"

# fmt: off
_SOURCE = _text("concreteness_source",
    "Whose the concreteness is: `brysbaert`, `muraki` (phrases), `glasgow`, `user` or `estimated`")
_RATED_AS = _text("rated_as",
    "The entry of the norms that gave the concreteness: *check* for *cheque*. Null for an estimate")
_SUBJECTIVITY = _number("subjectivity", _SHARE,
    "How subjective the adjective is, fitted to human ratings. Null for a word that is no "
    "adjective")
_SUBJ_SUM = _number("subj_sum", _SUBJ, "The paper's SUBJ: the sum of the adjective's six features")
_EXPECTED = _number("expected_concreteness", _RATING,
    "The paper's ExpCONC: the mean rating of the nouns that the adjective modifies, weighted by "
    "occurrences. Estimates are not used")
_PROFILE = _number("subj_profile", _SUBJ,
    "The paper's SUBJpfl: the mean features of the noun's adjectives, weighted by occurrences, and "
    "summed")

_WORDS = (
    _text("word", "The input, as given", 1),
    _number("concreteness", _RATING,
        "The paper's CONC: the mean human rating, else an estimate. With your own norms, on their "
        "scale", 2),
    _SOURCE.at(3),
    _SUBJECTIVITY.at(4),
    _SUBJ_SUM.at(5),
    _number("adverbiability", _SHARE,
        "Tokens of the adjective's *-ly* adverb, over those and its own plain tokens"),
    _number("comparability", _SHARE,
        "The share of its tokens that are inflected comparatives or superlatives (*hotter*, "
        "*worst*)"),
    _number("left_tendency", _SHARE,
        "How often it comes first of two neighbouring adjectives before one noun. A comma may part "
        "them, a conjunction not"),
    _number("modifiability", _SHARE, "The share of its tokens that have a degree modifier"),
    _number("predicativity", _SHARE,
        "The share of its tokens that are predicative (*is sweet*, *found it sweet*)"),
    _number("non_nominality", _SHARE,
        "Its tokens, over those and the same lemma's tokens as a common noun"),
    _EXPECTED.at(8),
    _PROFILE.at(9),
    _count("adjective_count",
        "The lemma's tokens as an adjective in the lexicon's corpus. Null for a string that is no "
        "known word, and for a phrase", 10),
    _count("noun_count", "Its tokens there as a common noun", 11),
    _number("zipf", "about 1 to 8",
        "log10 of the form's occurrences in a billion words of that corpus, in any word class and "
        "either spelling. Null if it never occurs"),
    _text("modality",
        "The dominant sense in the Lancaster norms: `visual`, `auditory`, `haptic`, "
        "`interoceptive`, `gustatory` or `olfactory`", 7),
    _RATED_AS,
    _text("subjectivity_source",
        "`blended` if a mean human rating is weighed into the `subjectivity`, else `estimated`"),
    _number("general_zipf", "about 1 to 8",
        "log10 of the form's occurrences in a billion words of English in general, from "
        "`wordfreq`'s blend of books, subtitles, news and the web. Match stimuli on this", 6),
    _count("letters", "The input's letters, without spaces, hyphens or apostrophes"),
    _count("syllables",
        "From the CMU Pronouncing Dictionary, else estimated from the spelling. A phrase has the "
        "sum of its words'"),
    _text("word_class",
        "The form's commonest: `noun`, `verb`, `adjective`, `adverb`, `proper noun` or `other`"),
)

_PAIRS = (
    _text("adjective", "The input's adjective, as given", 1),
    _text("noun", "The input's noun, as given", 2),
    _count("count", "The pair's occurrences in the lexicon's corpus, not in your text", 8),
    _number("log_dice", "up to 14",
        "14 + log2(2 × `count` / (the adjective's pairs + the noun's pairs)). Null for a count of "
        "0", 12),
    _number("nonliteral", _SHARE,
        "The probability that the adjective is used non-literally in the phrase alone, if both "
        "uses are equally common. **It flags at 0.5**", 5),
    _text("modification",
        "`intersective` (*red car*), `subsective` (*skilful surgeon*, *criminal lawyer*), or "
        "`privative` (*fake gun*, *alleged thief*) if it is not, or may well not be, the noun", 6),
    _number("modification_probability", _SHARE, "The probability of that `modification`"),
    _number("delta", "−4 to 4",
        "The adjective's `expected_concreteness` less the noun's `concreteness`", 7),
    _number("concreteness", _RATING, "The noun's mean human rating, else an estimate", 11),
    _EXPECTED,
    _SUBJECTIVITY.at(10),
    _SUBJ_SUM,
    _PROFILE,
    _number("phrase_concreteness", _RATING,
        "The whole phrase's human rating, else an estimate. `words` on the phrase gives a rating's "
        "source", 9),
)

_SCORE = (
    _count("words",
        "Words and numbers. *Isn't* is two, as *is not* is; a possessive *'s*, an emoji, an "
        "address or an HTML tag is none", 3),
    _number("concreteness", _RATING,
        "The mean over content words. A rated compound of two or three words that ends in a noun "
        "(*ice cream*) counts once", 4),
    _number("rated_concreteness", _RATING, "The same mean, over human ratings only"),
    _number("coverage", _SHARE,
        "The share of the content words that have a human rating. Any unknown word in lower case "
        "counts against it", 8),
    _count("adjectives", "Adjective tokens", 11),
    _count("unknown_adjectives", "Adjective tokens without a `subjectivity`"),
    _number("subjectivity", _SHARE, "The mean over adjectives", 10),
    _number("subjective_density", "0 to 100",
        "The words' `opinion`, summed, for each 100 words", 6),
    _count("pairs", "Adjective-noun pairs", 12),
    _number("nonliteral", _SHARE, "The mean over pairs of their adjectives' `nonliteral`", 13),
    _number("nonliteral_density", "0 to 100",
        "The content words' `nonliteral`, summed, for each 100 words. Null if none of them is "
        "known", 7),
    _number("sense_concreteness", _RATING,
        "The mean over content words of how concrete each is in its sentence", 9),
    _number("opinion", _SHARE,
        "The probability that a sentence gives its writer's own evaluation or opinion, and does "
        "not just report. For a text, the mean over its sentences, weighted by their words", 5),
    _count("sentences", "Sentences that have a word"),
    _count("names", "Names. A run of proper nouns (*New York*) is one"),
    _count("numbers",
        "Numbers, in figures or in words. A run (*two hundred*) is one, and *one* is none"),
)

_PLACE = (
    _count("doc", "The text's position in the input, from 0"),
    _count("start",
        "Where it begins: a Python string index into that text. A file's line endings count as one "
        "character"),
    _count("end", "The index after its end"),
)
_CONTEXT = _text("context", "The sentence, up to 30 tokens on each side of the word", 99)
_NONLITERAL = _number("nonliteral", _SHARE,
    "The probability that the word is used non-literally here, calibrated on running text. **It "
    "flags at 0.3**", 5)
_SENSE = _number("sense_concreteness", _RATING,
    "How concrete the content word is here: *a head of state* against *a head of hair*", 6)
_TOKEN = _text("token", "The word as written", 1)
_LEMMA = _text("lemma", "Its lemma, in lower case and American spelling")
_CLASS = _text("word_class",
    "`noun`, `verb`, `adjective`, `adverb`, `proper noun` or `other`", 2)

_TOKENS = (
    *_PLACE,
    _TOKEN,
    _LEMMA,
    _CLASS,
    _text("role", "`attributive`, `predicative`, or `modifier` of an adjective", 11),
    _number("concreteness", _RATING,
        "A content word's mean human rating, else an estimate. A compound's stands at its last "
        "word", 3),
    _SOURCE,
    _text("compound", "The rated compound that ends at this word", 8),
    _SUBJECTIVITY.at(9),
    _text("noun", "The lemma of the noun that this adjective modifies", 10),
    _NONLITERAL,
    _number("opinion", _SHARE,
        "How likely the word is to carry an opinion here: high for *hate*, *junk* and *sadly*, and "
        "near 0 for *federal*. Pages mark it at 0.5", 7),
    _SENSE,
    _RATED_AS,
)

_METAPHORS = (
    *_PLACE,
    _TOKEN,
    _LEMMA,
    _CLASS,
    _NONLITERAL,
    _SENSE,
    _number("concreteness", _RATING, "The word's own mean human rating, else an estimate", 7),
    _CONTEXT,
    _count("occurrence", "Which of the context's uses of the token this is, from 1"),
)

_FIND = (
    *_PLACE,
    _count("noun_start", "Where the noun begins. `start` and `end` are the adjective's"),
    _count("noun_end", "The index after the noun's end"),
    _CONTEXT,
    _text("adjective", "The adjective's lemma", 1),
    _text("noun", "The noun's lemma", 2),
    *(
        {"nonliteral": _NONLITERAL, "subjectivity": column}.get(column.name, column.at(None))
        for column in _PAIRS[2:]
    ),
)

COLUMNS: Final[dict[Result, tuple[Column, ...]]] = {
    Result.WORDS: _WORDS,
    Result.PAIRS: _PAIRS,
    Result.SCORE: _SCORE,
    Result.SENTENCES: (*_PLACE, _text("sentence", "The sentence, on one line", 1), *_SCORE),
    Result.TOKENS: _TOKENS,
    Result.FIND: _FIND,
    Result.METAPHORS: _METAPHORS,
}

# These are there only where they apply: before the others for a file, and after for `--model`.
OCCASIONAL: Final = (
    _text("file", "The file that it is in"),
    _count("line", "The line of that file, from 1"),
    _text("column", "With several `--column`, the one that it is in"),
    _text("text", "The text that was scored"),
    _text("model_label", "With `--model`, the likeliest of your classes", 3),
    _number("model_probability", _SHARE,
        "That class's probability. `p_CLASS` has each class's", 4),
)


def added_columns(result: Result, norm: AddedNorm) -> tuple[Column, ...]:
    """They come after the declared ones."""
    name, origin = norm.name, norm.origin
    if result in (Result.PAIRS, Result.FIND):
        return tuple(
            _number(f"{side}_{name}", "", f"The {side}'s value in {origin}", 6)
            for side in ("adjective", "noun")
        )
    if result in (Result.SCORE, Result.SENTENCES):
        return (
            _number(name, "", f"The mean over the content words that have a value in {origin}", 4),
            _number(f"{name}_coverage", _SHARE, "The share of the content words that have one"),
        )
    return (_number(name, "", f"The word's value in {origin}", 3),)
# fmt: on


def declared(result: Result, values: dict[str, Any]) -> pl.DataFrame:
    """The result's table, in its declared order and types, and then any further columns."""
    table = [_series(c.name, values[c.name], c.type) for c in COLUMNS[result]]
    names = {column.name for column in table}
    further = [pl.Series(n, v, nan_to_null=True) for n, v in values.items() if n not in names]
    return pl.DataFrame(table + further)


def _series(name: str, values: Any, kind: type[pl.DataType]) -> pl.Series:
    series = pl.Series(name, values, nan_to_null=True)
    return series if series.dtype == kind else series.cast(kind)


def described(
    result: Result, names: dict[str, str], added: Iterable[AddedNorm] = ()
) -> dict[str, Column]:
    """Our columns' declarations, by what `names` says that each is called in some table."""
    further = (column for norm in added for column in added_columns(result, norm))
    known = {column.name: column for column in (*OCCASIONAL, *COLUMNS[result], *further)}
    return {called: known[name] for name, called in names.items() if name in known}


def notes_on(columns: dict[str, Column]) -> dict[str, str]:
    return {name: column.note for name, column in columns.items()}


def short_table(columns: dict[str, Column]) -> list[str]:
    """The columns for a small space, most wanted first."""
    places = {name: column.shown for name, column in columns.items() if column.shown}
    return sorted(places, key=places.__getitem__)
