import random

import numpy as np
import polars as pl

from lexdim.english.words import Remembered, WordIndex, Words, listed_forms


def test_an_index_answers_alike_before_and_after_it_makes_its_dictionary():
    rng = random.Random(0)
    known = sorted({"".join(rng.choices("abcé猫 -", k=5)) for _ in range(9000)})
    index, rows = WordIndex(pl.Series(known)), {word: row for row, word in enumerate(known)}
    for size in (1, 5, 40, 200, 2000, 40, 1):
        sought = ["".join(rng.choices("abcé猫 -", k=5)) for _ in range(size)]
        assert index.find(sought).tolist() == [rows.get(word, -1) for word in sought]
    assert WordIndex(pl.Series([], dtype=pl.String)).find(known).max() == -1


def test_a_listed_form_is_asked_about_once():
    asked = []

    def length(words):
        asked.extend(words.strings())
        return np.array([len(word) for word in words.strings()])

    remembered = Remembered(length, np.int32)
    assert remembered(Words.of(["cat", "zzqx", "cat"])).tolist() == [3, 4, 3]
    assert remembered(Words.of(["qqzxx", "cat"])).tolist() == [5, 3]
    assert asked == ["cat", "zzqx", "qqzxx"]


def test_no_listed_form_is_a_phrase():
    assert not listed_forms().words.str.contains(" ").any()
