import random

import numpy as np
import polars as pl

from lexdim.base.workers import map_in_order
from lexdim.english.words import Remembered, WordIndex, Words, listed_count, listed_forms


def test_an_index_answers_alike_before_and_after_it_makes_its_tables():
    rng = random.Random(0)
    known = sorted({"".join(rng.choices("abcé猫 -", k=5)) for _ in range(9000)} | {"cab"})
    index, rows = WordIndex(pl.Series(known)), {word: row for row, word in enumerate(known)}
    for size in (1, 5, 40, 200, 2000, listed_count() // 4, 40, 1):
        sought = ["".join(rng.choices("abcé猫 -", k=5)) for _ in range(size)]
        assert index.find(sought).tolist() == [rows.get(word, -1) for word in sought]
        assert [index.row(word) for word in sought] == index.find(sought).tolist()
        assert index.at(np.arange(len(known))[:size]) == known[:size]
        mixed = [*sought, *listed_forms().words.sample(size, seed=size)]
        assert index.rows(Words.of(mixed)).tolist() == [rows.get(word, -1) for word in mixed]
    assert WordIndex(pl.Series([], dtype=pl.String)).find(known).max() == -1


def test_an_index_that_has_made_its_tables_works_in_another_process():
    known = [f"word {number:02}" for number in range(50)]
    index = WordIndex(pl.Series(known))
    assert index.find(known).tolist() == list(range(50))
    assert next(map_in_order(index.find, [known], workers=2)).tolist() == list(range(50))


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
