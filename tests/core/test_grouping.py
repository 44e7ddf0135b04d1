"""Rows are grouped and sorted as Python's own dictionaries and `sorted` would have them."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlmetrics
from xlmetrics.core.history import History
from xlmetrics.core.keys import Key, count_groups, group_by, number_distinct, number_rows
from xlmetrics.core.sorting import order_by, rising
from xlmetrics.sheet.spans import Spans

SEEDS = st.integers(0, 2**32)


def by_dictionary(values):
    firsts = {}
    for row, value in enumerate(values):
        firsts.setdefault(value, row)
    numbers = {value: number for number, value in enumerate(firsts)}
    return [numbers[value] for value in values], list(firsts.values())


def as_lists(grouping):
    return grouping.groups.tolist(), grouping.firsts.tolist()


@pytest.mark.parametrize(
    "pool",
    [
        np.array([0.0, -0.0, np.nan, -np.nan, 0.3, 0.1 + 0.2, np.inf, 5e-324]),
        np.array([0.0, -0.0, np.nan, 0.5], np.float32),
        np.array([-1, 0, 2**62, 2**62 + 1, -(2**63)]),
        np.array([2**64 - 1, 2**63, 0], np.uint64),
        np.array([-128, 127, 0], np.int8),
        np.array(["2024-01-01", "NaT", "1969-12-31", "2024-01-01T00:00:00.000000001"], "M8[ns]"),
        np.array([True, False]),
    ],
    ids=lambda pool: str(pool.dtype),
)
@pytest.mark.parametrize(("length", "run"), [(50, 1), (3000, 1), (300, 10)])
def test_equal_values_form_one_group_and_so_do_missing_ones(pool, length, run):
    values = np.random.default_rng(0).choice(pool, length).repeat(run)
    expected = by_dictionary([value if value == value else None for value in values.tolist()])
    assert as_lists(number_distinct(values)) == expected


def test_more_labels_than_the_first_hash_table_holds_stay_apart(as_if_long):
    words = np.random.default_rng(0).integers(0, 100, (20_000, 2)).astype(np.uint64) << np.uint64(
        40
    )
    assert as_lists(number_rows(words)) == by_dictionary(list(map(tuple, words.tolist())))


@given(SEEDS, st.lists(st.sampled_from([1, 3, 50, 2**22]), min_size=1, max_size=5))
def test_keys_with_any_number_of_labels_combine(seed, counts):
    chance = np.random.default_rng(seed)
    codes = [chance.choice(chance.integers(0, count, 3), 200) for count in counts]
    keys = [Key("", c, np.broadcast_to(0, n)) for c, n in zip(codes, counts, strict=True)]
    expected = by_dictionary(list(zip(*codes, strict=True)))
    assert as_lists(group_by(keys, 200)) == expected
    assert count_groups(keys) == len(expected[1])


@given(SEEDS, st.sampled_from([40, 100, 2**16, 2**16 + 1, 2**56, 2**62]), st.booleans())
def test_codes_below_any_bound_are_sorted_stably(seed, bound, recur):
    chance = np.random.default_rng(seed)
    codes = np.append(chance.choice(bound - 1, 35, replace=False), bound - 1)
    codes = chance.choice(codes, 36, replace=recur)
    expected = sorted(range(36), key=codes.__getitem__)
    assert order_by(codes, bound).tolist() == expected
    assert [each.tolist() for each in rising(codes, bound)] == [expected, sorted(codes)]


@given(st.lists(st.text("aé\n", max_size=2).flatmap(lambda t: st.sampled_from([t, "x" * 7 + t]))))
def test_pieces_of_text_are_equal_as_their_strings_are(texts):
    lengths = np.array([len(text.encode()) for text in texts], np.int32)
    spans = Spans("".join(texts).encode(), (lengths.cumsum() - lengths).astype(np.int32), lengths)
    codes, distinct = spans.distinct()
    assert (codes.tolist(), distinct) == (by_dictionary(texts)[0], list(dict.fromkeys(texts)))


@given(st.lists(st.sets(st.integers(0, 9)), min_size=1), st.integers(1, 12))
def test_an_earlier_value_comes_from_its_own_series_and_period(periods, lag):
    places = [(series, step) for series, steps in enumerate(periods) for step in sorted(steps)]
    value_at = {place: float(row) for row, place in enumerate(places)}
    steps = np.array([step for _, step in places], np.intp)
    history = History(np.arange(len(places), dtype=float), np.array(list(map(len, periods))), steps)
    expected = [value_at.get((series, step - lag), np.nan) for series, step in places]
    assert np.array_equal(history.earlier(lag), expected, equal_nan=True)


def test_labels_that_polars_gives_one_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(pl.Series, "hash", lambda self: pl.zeros(len(self), pl.UInt64, eager=True))
    table = xlmetrics.error_by(pl.Series(["a", "b", "a", None]), [1, 2, 3, 4], [0] * 4, "MAE")
    assert (table["key"].tolist(), table["mae"].tolist()) == (["a", "b", None], [2, 2, 4])
