"""Sums by integer key, and the addition of COUNTS, against a Counter."""

from collections import Counter

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from lexdim.lexicon import adding, key_sums
from lexdim.lexicon.counts import SCHEMAS, Counts

KEYS = st.integers(0, 30) | st.integers(0, 2**63 - 1)
NAMES = st.sampled_from([None, "", "a", "B", "é", "a rather long name"])


@given(st.lists(st.tuples(st.lists(st.tuples(KEYS, st.integers(-3, 3))), st.booleans())))
def test_keys_sum_alike_whether_they_are_placed_or_sorted(monkeypatch, batches):
    monkeypatch.setattr(key_sums, "_MANY_AT_ONCE", 2)
    monkeypatch.setattr(key_sums, "_FEWEST_TO_SUM", 4)
    sums, expected = key_sums.KeySums(), Counter()
    for rows, is_weighted in batches:
        keys, weights = np.array(rows, np.int64).reshape(-1, 2).T
        sums.add(keys, weights if is_weighted else None)
        for key, weight in rows:
            expected[key] += weight if is_weighted else 1
    assert list(zip(*sums.total(), strict=True)) == sorted(x for x in expected.items() if x[1])


@given(st.lists(st.lists(st.tuples(NAMES, NAMES, NAMES, st.integers(1, 2**40))), max_size=4))
def test_counts_add_up_in_order_with_nulls_first(monkeypatch, parts):
    monkeypatch.setattr(adding, "_FEWEST_TO_ADD", 3)
    total, expected = adding.RunningSum(), Counter()
    for rows in parts:
        pairs = pl.DataFrame(rows, SCHEMAS["pairs"], orient="row")
        total.add(adding.NumberedCounts.of(Counts.of(pairs=pairs)))
        for *key, count in rows:
            expected[*key] += count
    in_order = sorted(expected, key=lambda key: [(name is not None, name) for name in key])
    assert total.total().pairs.rows() == [(*key, expected[key]) for key in in_order]


def test_keys_too_large_for_one_number_keep_their_order():
    keys = np.random.default_rng(0).integers(3, size=(3, 100)) << 40
    assert (adding._combined(keys).argsort(kind="stable") == np.lexsort(keys[::-1])).all()


def test_a_narrow_table_keeps_every_value():
    columns = {str(n): np.array([n, 0]) for n in (0, 127, 128, -128, -129, 2**31, 2**62)}
    assert adding.narrow_table(columns).row(0) == tuple(map(int, columns))
