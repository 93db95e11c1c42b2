"""Write `english/{usage,rare-words}.parquet`: `python -m training.english.usage [FOLDER]`.

The folder has SCOWL's word lists, as in Debian's wamerican{,-huge,-insane} and wbritish-huge.
"""

import re
import sys
from pathlib import Path

import numpy as np
import polars as pl
from wordfreq import get_frequency_dict

from lexdim.english import misspellings
from lexdim.english.folding import fold
from lexdim.english.usage import USAGE_FILE, Trait, has, usage
from lexdim.english.words import Words, listed_forms
from lexdim.lexicon.evidence import default_evidence
from training.corpus import form_counts
from training.english.forms import OTHER_LANGUAGES
from training.english.inflection import Dictionary
from training.folders import source

FOREIGN_FREQUENCY = 5e-6  # a commoner word of another language is no slip of an English one
USED_FREQUENCY = 3e-8
RARER = 1.5  # in Zipf; a listed form is a misspelling only if it is this much rarer than the word


def _entries(folder: str, *names: str) -> set[str]:
    paths = (source(f"scowl/{name}", Path(folder, name)) for name in names)
    return {entry for path in paths for entry in path.read_text("utf-8").split()}


def _table(spellings: set[str], common: set[str], dictionary: Dictionary) -> pl.DataFrame:
    forms, counts = listed_forms().words, form_counts()
    table = forms.to_frame().join(counts, "form", "left", maintain_order="left").fill_null(0)
    count, capitalized = table["count"].to_numpy(), table["capitalized"].to_numpy()
    elsewhere = np.array([dictionary.frequency.get(form, 0) for form in forms])
    frequency = np.maximum((count / counts["count"].sum() + elsewhere) / 2, 2e-9)

    def among(words) -> np.ndarray:
        return forms.is_in(list(words)).to_numpy()

    is_word = among(fold(entry) for entry in spellings if entry.islower())
    is_known_name = among(fold(entry) for entry in common if entry.istitle())
    share = capitalized / np.maximum(count, 1)
    is_name = (share >= 0.5) & ~is_word | (share >= 0.25) & is_known_name
    is_name |= ~is_word & among(fold(entry) for entry in spellings if not entry.islower())

    profile = default_evidence().profile(Words(np.arange(len(forms))))
    adjective_share = profile["adjective"] / np.maximum(profile["occurrences"], 1)
    is_listed = among(dictionary.words["adjective"])
    is_graded = np.array([dictionary.adjective(form) != form for form in forms])
    has_other_class = among(set().union(*(dictionary.words[c] for c in ("noun", "adverb"))))
    has_other_class |= np.array(
        [dictionary.verb(form) in dictionary.words["verb"] for form in forms]
    )
    is_only_adjective = is_listed & ~has_other_class & ~is_name
    traits = (
        Trait.WORD * is_word
        + Trait.NAME * is_name
        + Trait.ADJECTIVE * ((adjective_share >= 0.35) | is_only_adjective | is_graded & is_word)
        + Trait.ONLY_ADJECTIVE * is_only_adjective
    )
    zipf = (10 * np.log10(1e9 * frequency)).round()
    return pl.DataFrame({"zipf": zipf.astype(np.uint8), "traits": traits.astype(np.uint8)})


def _write(table: pl.DataFrame, path) -> None:
    table.write_parquet(path, compression_level=19, row_group_size=len(table))


def _lacks_double(form: str) -> bool:
    """As "excelent" does, which is far likelier a slip than Romanian."""
    doubled = (form[: at + 1] + form[at:] for at in range(len(form)))
    return any(has(word, Trait.WORD) for word in doubled)


def _foreign_words(english: dict[str, float]) -> set[str]:
    return {
        fold(word)
        for language in OTHER_LANGUAGES.split()
        for word, frequency in get_frequency_dict(language, "small").items()
        if frequency > max(FOREIGN_FREQUENCY, 10 * english.get(word, 0))
        and not (len(word) > 7 and english.get(word, 0) > USED_FREQUENCY and _lacks_double(word))
    }


def _is_mere_spelling(form: str, word: str) -> bool:
    """Whether they differ by a double, a swap or a last g or, if long, by vowels or a letter."""
    if re.search(r"([aiu])(?<!\1.)\1(?!\1)", form):  # the mark of a loan: "chaat"
        return False
    vowels = "[aeiou]" if len(form) > 5 else "^"
    outlines = {re.sub(vowels, "", re.sub(r"(.)\1+", r"\1", spelling)) for spelling in (form, word)}
    is_cut = len(form) > 6 and any(word[:at] + word[at + 1 :] == form for at in range(2, len(form)))
    return len(outlines) == 1 or is_cut or sorted(form) == sorted(word) or form + "g" == word


def main(folder: str = "/usr/share/dict") -> None:
    dictionary, common = Dictionary(), _entries(folder, "american-english")
    spellings = _entries(folder, "american-english-huge", "british-english-huge")
    _write(table := _table(spellings, common, dictionary), USAGE_FILE)
    usage.cache_clear()

    real = {*map(fold, spellings), *_foreign_words(dictionary.frequency)}
    real = real.union(*dictionary.words.values())
    real |= {entry.replace("'", "") for entry in common if entry.islower() and "s's" not in entry}
    doubtful = set(map(fold, _entries(folder, "american-english-insane")))  # has some slips too
    shape = re.compile(f"[a-z]{{{misspellings.SHORTEST},}}('[a-rt-z][a-z]*)?")
    forms = listed_forms().words.to_list()
    zipf, traits = dict(zip(forms, table["zipf"], strict=True)), table["traits"].to_numpy().copy()
    for row, form in enumerate(forms):
        is_attested = traits[row] & Trait.NAME or form in real or form in doubtful
        if not is_attested and shape.fullmatch(form):
            word = misspellings.likeliest_word(form, misspellings.SURE_SCORE)
            if word and _is_mere_spelling(form, word) and zipf[word] - zipf[form] >= 10 * RARER:
                stem = re.sub("(ing|ed|s)$", "", form)  # "swatching" is from "swatch"
                if stem not in spellings or word.startswith(stem[:-1]):
                    traits[row] |= Trait.MISSPELT
    _write(table.with_columns(traits=traits), USAGE_FILE)

    def is_mistaken(form: str) -> bool:
        word = misspellings.likeliest_word(form, misspellings.LEAST_SCORE)
        if word is None or form in real:
            return word is not None
        # Slang and jargon are in no dictionary, and are used too much to be slips.
        least = max(USED_FREQUENCY, dictionary.frequency.get(word, 0) / 300)
        is_used = form in doubtful or dictionary.frequency[form] > least
        return is_used and not _is_mere_spelling(form, word)

    unlisted = sorted(real.union(dictionary.frequency, doubtful).difference(forms))
    rare = [form for form in unlisted if shape.fullmatch(form) and is_mistaken(form)]
    _write(pl.DataFrame({"word": rare}), misspellings.RARE_WORDS_FILE)


if __name__ == "__main__":
    main(*sys.argv[1:])
