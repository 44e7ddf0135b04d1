"""Where one model's error lies: on which side, in which groups, and in which it lasts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.keys import Grouping, count_groups
from xlmetrics.core.measure import Unit
from xlmetrics.core.measure_list import choose
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.review.ranking import unweighted
from xlmetrics.core.scoring import scores
from xlmetrics.core.transforms.sums import summed

#: The fewest periods in which a bias can be seen to last.
FEWEST_PERIODS = 6


class Sides(NamedTuple):
    """For each group, the rows in which the prediction is too high, and too low."""

    high: Indexes
    low: Indexes


def is_volume(data: Forecasts) -> bool:
    return are_amounts(data.actual.values[data.scored_by_any()])


def are_amounts(values: Floats) -> bool:
    """Whether a percentage of them makes sense: they are not negative, a few returns aside."""
    return bool(-values[values < 0].sum() < values[values > 0].sum() / 20)


def sides(data: Forecasts, grouping: Grouping) -> Sides:
    actual, predicted = data.pair()
    scored, count = data.scored(data.models[0]), len(grouping.firsts)
    # Sums that are equal on paper may differ in their last digits.
    missed = scored & (np.abs(actual - predicted) > np.abs(actual) * 1e-14)
    return Sides(
        high=np.bincount(grouping.groups.compress(missed & (predicted > actual)), minlength=count),
        low=np.bincount(grouping.groups.compress(missed & (predicted < actual)), minlength=count),
    )


def error_shares(data: Forecasts, grouping: Grouping) -> ResultTable:
    """Each group's share of the absolute error, and of the actual values. Weights multiply both."""
    actual, predicted = data.pair()
    rows = np.flatnonzero(data.scored(data.models[0]))

    def shares(name: str, values: Floats) -> ResultColumn:
        sizes = np.abs(values[rows]) * (1 if data.weights is None else data.weights[rows])
        totals = np.bincount(grouping.groups[rows], sizes, len(grouping.firsts))
        return ResultColumn(name, totals / (totals.sum() or 1), Unit.FRACTION)

    return ResultTable(
        (shares("Share of error", actual - predicted), shares("Share of actual", actual))
    )


def lasting_biases(data: Forecasts) -> ResultTable:
    """The groups whose total is missed the same way period after period, largest net error first.

    That is on one side in three periods of four, and more often than 97% of fair coins would be,
    with a net error of at least half the absolute error.
    """
    repeats = count_groups((*data.keys, *data.time)) < len(data)
    by_period = summed(replace(data, sum_by=data.time)) if repeats else unweighted(data, 1)
    grouping = by_period.grouping()
    table = scores(by_period, grouping, choose("BIAS,MAE,PBIAS"))
    n, bias = table["N"].values, table["BIAS"].values
    high, low = sides(by_period, grouping)
    same_way = np.where(bias < 0, high, low)
    lasts = (4 * same_way >= 3 * n) & (2 * same_way - n >= 2.4 * np.sqrt(n))
    found = np.flatnonzero(lasts & (2 * np.abs(bias) >= table["MAE"].values))
    columns = (
        ResultColumn("Row", (data.grouping() if repeats else grouping).firsts, role=Role.ROW),
        ResultColumn("Periods", n),
        ResultColumn("Too high", high),
        ResultColumn("Too low", low),
        table["PBIAS"],
        table["BIAS"],
    )
    return ResultTable(columns).take(found[np.argsort(-np.abs(bias * n)[found], kind="stable")])
