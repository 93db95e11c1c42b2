"""Write `english/forms.parquet`: `python -m training.english.forms [--same-forms]`.

With `--same-forms` only the conversions change, so every table that goes by the ids still fits.
"""

import re
import sys
from collections.abc import Iterable

import numpy as np
import polars as pl
from wordfreq import get_frequency_dict

from lexdim.english import language, morphology, words
from lexdim.english.folding import fold_column
from lexdim.english.lists import word_list
from training.corpus import form_counts
from training.english.inflection import Dictionary
from training.english.spelling import american

MAPPINGS = ("noun", "verb", "adjective", "adverb", "spelling")
LISTS = ("quantifiers", "degree-modifiers", "headline-words", "abbreviations")
LEAST_COUNT = 5  # in the corpus; four times as many for what is mostly a name or a number
OTHER_LANGUAGES = "cs da de es fi fr hu id it nl pl pt ro sv tr vi"


def _chosen_forms(dictionary: Dictionary) -> set[str]:
    is_name = (pl.col("capitalized") * 2 > pl.col("count")) | pl.col("form").str.contains(r"\d")
    frequent = form_counts().filter(pl.col("count") >= LEAST_COUNT * (1 + 3 * is_name))
    known = set().union(*dictionary.words.values())
    inflected = {
        form
        for form in dictionary.frequency
        if form.isalpha()
        and (
            form in known
            or american(form) != form
            or any(getattr(dictionary, name)(form) in known for name in MAPPINGS[:4])
        )
    }
    irregular = set(dictionary.irregular["noun"]) | set(dictionary.irregular["adjective"])
    plain = inflected | irregular | dictionary.words["adjective"]
    return (
        {form for form in plain if re.fullmatch(r"[a-z]+(-[a-z]+)*", form)}
        | set(frequent["form"])
        | {word for name in LISTS for word in word_list(name)}
    )


def _analyse(forms: set[str], dictionary: Dictionary) -> dict[str, dict[str, str]]:
    """Each form's conversions, adding the forms that these lead to."""
    converters = [*(getattr(dictionary, name) for name in MAPPINGS[:4]), american]
    analyses: dict[str, dict[str, str]] = {}
    while forms:
        for form in forms:
            results = [convert(form) for convert in converters]
            analyses[form] = {
                name: result if re.fullmatch("[a-z-]+", result) else form
                for name, result in zip(MAPPINGS, results, strict=True)
            }
        forms = {result for form in forms for result in analyses[form].values()} - analyses.keys()
    return analyses


def _foreignness(forms: list[str]) -> np.ndarray:
    """Tenths of the log ratio of each form's frequency in each language to that in English."""

    def log_frequencies(language: str, size: str) -> np.ndarray:
        frequencies = get_frequency_dict(language, size)
        table = pl.DataFrame(
            {
                "form": fold_column(pl.Series(list(frequencies))),
                "frequency": list(frequencies.values()),
            }
        )
        summed = dict(table.group_by("form").sum().iter_rows())
        return np.log10([summed.get(form, 0) + 3e-7 for form in forms])

    elsewhere = np.array([log_frequencies(name, "small") for name in OTHER_LANGUAGES.split()])
    ratios = 10 * (elsewhere - log_frequencies("en", "large")).T
    ratios[[not re.search("[a-z]", form) for form in forms]] = 0
    # Steps of five lose nothing that matters, and the file compresses to a third.
    return (5 * np.round(ratios.clip(-20, language.ONE_WORD) / 5)).astype(np.int8, order="C")


def _write(analyses: dict[str, dict[str, str]], listed: Iterable[str]) -> None:
    forms = sorted(listed)
    row = {form: index for index, form in enumerate(forms)}
    steps = {
        name: pl.Series(
            [row.get(analyses[form][name], at) - at for at, form in enumerate(forms)],
            dtype=pl.Int32,
        )
        for name in MAPPINGS
    }
    pl.DataFrame(
        {"form": forms}
        | steps
        | {"quantifier": pl.Series(map(morphology.is_quantifier, forms)).cast(pl.Int8)}
    ).write_parquet(words.FORMS_FILE, compression_level=19, row_group_size=len(forms))
    words.listed_forms.cache_clear()
    words.listed_count.cache_clear()
    words.form_property.cache_clear()


def main(*, same_forms: bool) -> None:
    dictionary = Dictionary()
    forms = set(words.listed_forms().words) if same_forms else _chosen_forms(dictionary)
    analyses = _analyse(forms, dictionary)
    _write(analyses, forms if same_forms else analyses)
    # Compounds that the dictionary left alone go by their parts, as unlisted ones do.
    for name in MAPPINGS:
        compounds = [form for form in analyses if "-" in form and analyses[form][name] == form]
        for form, result in zip(
            compounds, [morphology.guess(form, name) for form in compounds], strict=True
        ):
            analyses[form][name] = result
            analyses.setdefault(result, dict.fromkeys(MAPPINGS, result))
    _write(analyses, forms if same_forms else analyses)
    if not same_forms:
        np.save(language.FILE, _foreignness(sorted(analyses)))


if __name__ == "__main__":
    main(same_forms="--same-forms" in sys.argv)
