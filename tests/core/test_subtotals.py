"""Rows that sum their neighbours are found in tables of any length, and no others are."""

import numpy as np
import pytest

from xlmetrics.core.subtotals import find_subtotals


def found(values, marked=(), dated=()):
    values = np.array(values, float)
    marks = (np.isin(np.arange(len(values)), rows) for rows in (marked, dated))
    return [np.flatnonzero(each).tolist() for each in find_subtotals(values, *marks)]


def with_subtotals(groups, *, on_top=False, grand=False, largest=900, decimals=0, size=None):
    """The rows, rounded after they were summed, and which of them are totals."""
    chance = np.random.default_rng(groups)
    rows, totals = [], []
    for _ in range(groups):
        parts = chance.uniform(largest / 9, largest, (size or chance.integers(3, 9), 2))
        parts = parts if decimals else parts.round()
        totals.append(len(rows) + (0 if on_top else len(parts)))
        rows += [parts.sum(axis=0), *parts] if on_top else [*parts, parts.sum(axis=0)]
    if grand:
        rows.append(np.array(rows)[totals].sum(axis=0))
        totals.append(len(rows) - 1)
    return np.round(rows, decimals), totals


@pytest.mark.parametrize("groups", [3, 40, 400])
@pytest.mark.parametrize("is_marked", [True, False])
@pytest.mark.parametrize(
    "layout", [{}, {"on_top": True}, {"grand": True}, {"decimals": 2}, {"largest": 15}], ids=str
)
def test_subtotals_in_a_table_of_any_length(groups, is_marked, layout):
    values, totals = with_subtotals(groups, **layout)
    assert found(values, totals if is_marked else ()) == [totals, []]


def test_a_group_of_hundreds_of_rows_has_its_subtotal():
    values, totals = with_subtotals(6, size=380)
    assert found(values) == [totals, []]


def test_marked_subtotals_may_begin_far_down_a_long_table():
    (plain, _), (values, totals) = with_subtotals(1, size=200), with_subtotals(30)
    totals = [row + 200 for row in totals]
    assert found([*plain[:-1], *values], totals) == [totals, []]


@pytest.mark.parametrize("length", [12, 200, 3000])
@pytest.mark.parametrize("largest", [30, 1000])
def test_no_row_of_ordinary_counts_is_taken_for_a_total(length, largest):
    for seed in range(20):
        values = np.random.default_rng(seed).integers(0, largest, (length, 2))
        assert found(values)[0] == []


PARTS = [[3, 2], [1, 4], [2, 1]]
LARGE = [[312, 207], [148, 455], [221, 163]]


@pytest.mark.parametrize(
    ("values", "marked", "dated", "expected"),
    [
        ([*LARGE, [681, 825]], [], [], [[3], []]),
        ([[681, 825], *LARGE], [], [], [[0], []]),
        ([*LARGE[:2], [460, 662]], [], [], [[2], []]),
        ([*LARGE, [681, 840]], [3], [], [[], []]),
        ([*LARGE, [681, 825]], [], [0, 1, 2, 3], [[], []]),
        ([*LARGE, [681, 825]], [3], [0, 1, 2, 3], [[3], []]),
        ([*LARGE, [0, 0], [np.nan, np.nan], [681, 825]], [], [], [[5], []]),
        ([*PARTS, [6, 7]], [], [], [[], [3]]),
        ([*PARTS, [6, 7]], [3], [], [[3], []]),
        ([*PARTS[:2], [4, 6]], [], [], [[], []]),
        ([*np.multiply(PARTS, 1000), [6000, 7000]], [], [], [[], [3]]),
        ([*np.divide(LARGE, 1000), [0.681, 0.825]], [], [], [[3], []]),
        ([LARGE[0], LARGE[0], LARGE[1], LARGE[2]], [], [], [[], []]),
        ([[1e300, 1], [-1e300, 2], [5, 3]], [], [], [[], []]),
    ],
)
def test_a_sum_is_a_total_if_it_is_marked_or_is_unlikely_to_be_chance(
    values, marked, dated, expected
):
    assert found(values, marked, dated) == expected


def test_a_profit_is_worked_out_and_the_sales_above_it_are_data():
    sales, costs, profit = [9120, 8875], [[4310, 4122], [1260, 1391]], [3550, 3362]
    assert found([sales, *costs, profit], marked=[3]) == [[3], []]
