"""Forecasts that take no skill, made from each series' own past. None looks ahead."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.history import History
from xlmetrics.core.measure import Measure
from xlmetrics.core.scoring import scores
from xlmetrics.core.transforms.ordering import Ordering, in_time

#: On fewer rows than this, beating a baseline or losing to it is mere luck.
FEWEST_ROWS = 5


class Baseline(Enum):
    LAST_VALUE = auto()
    MEAN_SO_FAR = auto()
    LAST_SEASON = auto()


class Contest(NamedTuple):
    """A model's figure and a baseline's, on the rows that both have."""

    baseline: Baseline
    n: int
    of_model: float
    of_baseline: float

    @property
    def ratio(self) -> float:
        """Above 1, the model loses."""
        if self.of_baseline == 0:
            return np.inf if self.of_model else 1.0
        return self.of_model / self.of_baseline


def naive(data: Forecasts, ordering: Ordering, lag: int = 1) -> Quantity:
    """The same series' actual value `lag` periods earlier. A missing period does not shift it.

    If that was not yet known, it goes back by `lag` again.
    """
    lag *= -(-data.horizon // lag)
    past = data.past or data.actual
    history = ordering.history(past.values)
    values = np.where(np.isinf(history.values), np.inf, history.earlier(lag))
    return replace(past, name="Naive", values=ordering.restore(values, len(data)))


def mean_so_far(data: Forecasts, ordering: Ordering) -> Quantity:
    """The mean of the same series' earlier actual values."""
    past = data.past or data.actual
    values = ordering.arrange(past.values)
    known = np.isfinite(values)
    values = np.where(known, values, 0)
    sizes = ordering.sizes[ordering.sizes > 0]
    starts = np.cumsum(sizes) - sizes
    # One running sum serves all the series. In their own units, a large one would swamp the next.
    unit = np.repeat(np.maximum.reduceat(np.abs(values), starts), sizes)
    with np.errstate(under="ignore", invalid="ignore"):
        totals, counts = (
            np.append(0, np.cumsum(x[:-1])) for x in (values / (unit + (unit == 0)), known)
        )
        totals -= np.repeat(totals[starts], sizes)
        counts -= np.repeat(counts[starts], sizes)
        means = totals / counts * unit
    if data.horizon > 1:
        means = History(means, ordering.sizes, ordering.steps).earlier(data.horizon - 1)
    return replace(past, name="Mean so far", values=ordering.restore(means, len(data)))


def hardest_baselines(data: Forecasts, measure: Measure, season: int | None) -> list[Contest]:
    """For each model, the baseline against which it fares worst; none if the rows are too few.

    Each baseline is met on all the rows that it has, so a model that beats this one beats all.
    The models must have the same rows.
    """
    contests: list[list[Contest]] = []
    fewest = FEWEST_ROWS
    for baseline, forecast in _baselines(data, season):
        both = data.scored(forecast) & data.scored(data.models[0])
        if (n := int(np.count_nonzero(both))) >= fewest:
            whole = Forecasts(data.actual.only(both), (forecast, *data.models), data.weights)
            theirs, *ours = scores(whole, whole.grouping(), [measure])[measure.name].values.tolist()
            if not np.isnan(theirs):
                contests.append([Contest(baseline, n, figure, theirs) for figure in ours])
                fewest = max(fewest, n // 4)  # The last season may cover only the last periods.
    by_model = zip(*contests, strict=True)
    return [max(each, key=lambda contest: round(contest.ratio, 9)) for each in by_model]


def _baselines(data: Forecasts, season: int | None) -> Iterator[tuple[Baseline, Quantity]]:
    ordering = in_time(data, data.grouping())
    yield Baseline.LAST_VALUE, naive(data, ordering)
    yield Baseline.MEAN_SO_FAR, mean_so_far(data, ordering)
    if season and season > 1:
        yield Baseline.LAST_SEASON, naive(data, ordering, season)
