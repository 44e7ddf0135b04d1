"""The rows that the report scores, and whether they form series in time."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.keys import Grouping
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.core.review.lags import main_lag, with_history
from xlmetrics.core.review.row_order import standard_order
from xlmetrics.core.timeline import Timeline
from xlmetrics.core.transforms.ordering import by_group, in_time, periods_of
from xlmetrics.report.reading import Extract
from xlmetrics.sheet.display import label


class Order(Enum):
    #: A column of dates or periods shows it.
    KNOWN = auto()
    #: Nothing shows it, and nothing speaks against it.
    POSSIBLE = auto()
    #: The rows are of several series that cannot be told apart, or of none.
    MIXED = auto()


@dataclass(frozen=True, eq=False)
class Series:
    #: Its keys tell one series from another. It has a time only if that can be put in order.
    data: Forecasts
    #: For each of its rows, that row of `Extract.data`.
    rows: Indexes
    order: Order
    periods: Timeline | None = None
    #: Why a time column does not give the order.
    problem: MetricError | None = None

    @cached_property
    def grouping(self) -> Grouping:
        return self.data.grouping()

    @cached_property
    def is_constant(self) -> bool:
        """Whether no series' actual value ever changes. It is then a reference, not a history."""
        known = np.isfinite(self.data.actual.values)
        values, groups = self.data.actual.values[known], self.grouping.groups[known]
        any_of_each = np.zeros(len(self.grouping.firsts))
        any_of_each[groups] = values
        return bool((values == any_of_each[groups]).all())

    def in_order(self, kept: Mask) -> Indexes:
        """These rows series after series, each in time order as far as that is known."""
        rows = by_group(self.grouping).rows
        return np.flatnonzero(kept) if rows is None else rows[kept[rows]]


def series_of(found: Extract, focus: Quantity | None) -> Series:
    """Dated rows are sorted, so that the sheet's order changes nothing.

    Of several lags it has one, at which any model that was chosen as the `focus` has rows.
    """
    keys = tuple(key for key in found.data.keys if np.ptp(key.codes))
    data, rows = replace(found.data, keys=keys), np.arange(len(found.data))
    if lag := found.lag:
        kept = main_lag(data, lag, focus, found.chosen_lag)
        data, rows = with_history(data, kept)
        data = replace(data, horizon=_horizon(found, int(kept.argmax())))
    if not data.time:
        return Series(data, rows, Order.POSSIBLE if found.may_be_series else Order.MIXED)
    try:
        periods = periods_of(data)
    except MetricError as problem:
        return Series(replace(data, time=()), rows, Order.MIXED, problem=problem)
    order = standard_order(data, periods.steps)
    periods = periods._replace(steps=periods.steps[order])
    series = Series(_sorted(data, order), rows[order], Order.KNOWN, periods)
    try:
        in_time(series.data, series.grouping)
    except MetricError as problem:
        return replace(series, order=Order.MIXED, problem=problem)
    return series


def _horizon(found: Extract, row: int) -> int:
    """How many periods back the last actual value lay that was known at this row's lag."""
    assert found.lag
    cell = found.lag.labels[found.lag.codes[row]]
    number = re.fullmatch(r"(?i)(?:(?:lag|[lm]) ?[-+]?)?(\d{1,3})", label(cell))
    return max(1, int(number[1]) + found.lag_from_open_period) if number else 1


def _sorted(data: Forecasts, rows: Indexes) -> Forecasts:
    return data if (np.diff(rows) > 0).all() else data.take(rows)
