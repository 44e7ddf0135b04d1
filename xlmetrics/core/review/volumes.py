"""A planner's sums: volumes by group, what moved accuracy, overrides, and ABC-XYZ classes."""

from typing import NamedTuple

import numpy as np

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.precise import Floats, Indexes, Mask
from xlmetrics.core.review.ranking import ROUNDING

#: Class A has the first 80% of the value and B the next 15%, as most textbooks have it.
ABC_LIMITS = (0.8, 0.95)
#: The usual limits of X and Y, for the standard deviation of demand over its mean.
XYZ_LIMITS = (0.5, 1.0)
#: Fewer periods say nothing of how steady demand is.
FEWEST_FOR_XYZ = 3
_MANYFOLD = 5


class Volumes(NamedTuple):
    """Each group's sums, over the rows in which the first model is scored."""

    #: In the data's units.
    actual: Floats
    forecast: Floats
    #: By weight: the actual values, their sizes, the sizes of the errors, and actual - forecast.
    value: Floats
    size: Floats
    error: Floats
    net_error: Floats


class Overrides(NamedTuple):
    """For each group, the rows in which a step is on one side of the step before it."""

    rows: Floats
    #: Those in which it is nearer to the actual value.
    helped: Floats
    #: The absolute error that it saves there, by weight.
    saved: Floats


def weights_of(data: Forecasts) -> Floats:
    return np.ones(len(data)) if data.weights is None else data.weights


def volumes(data: Forecasts, groups: Indexes, count: int) -> Volumes:
    rows = np.flatnonzero(data.scored(data.models[0]))
    actual, forecast = (values[rows] for values in data.pair())
    weights, groups = weights_of(data)[rows], groups[rows]
    value, error = weights * actual, weights * (actual - forecast)
    terms = actual, forecast, value, np.abs(value), np.abs(error), error
    return Volumes(*(np.bincount(groups, term, count).astype(np.float64) for term in terms))


def share_of(parts: Floats, wholes: Floats | float) -> Floats:
    """NaN where the whole is zero."""
    return parts / np.where(wholes == 0, np.nan, wholes)


def parts_of_change(before: Volumes, after: Volumes) -> tuple[Floats, float]:
    """The fall in WAPE, split into a part for each group and one for the mix of their volumes.

    A group's part is the fall in its own WAPE, times its mean share of the actual values. One whose
    WAPE is over 100%, or whose share changes manyfold, may have next to no volume in a period,
    which would make that absurd. Its part is the fall in its error beyond what the earlier WAPE
    of all would give it.
    """
    shares = [each.size / each.size.sum() for each in (before, after)]
    errors = [each.error / each.size.sum() for each in (before, after)]
    earlier, later = map(share_of, errors, shares)
    own = (earlier - later) * (shares[0] + shares[1]) / 2
    against_all = errors[0] - errors[1] + errors[0].sum() * (shares[1] - shares[0])
    is_steady = np.maximum(*shares) <= _MANYFOLD * np.minimum(*shares)
    parts = np.where((earlier <= 1) & (later <= 1) & is_steady, own, against_all)
    parts = np.append(parts, errors[0].sum() - errors[1].sum() - parts.sum())
    parts[np.abs(parts) < ROUNDING] = 0
    return parts[:-1], float(parts[-1])


def overrides(data: Forecasts, step: int, groups: Indexes, count: int) -> list[Overrides]:
    """Those up, and those down. Every model must be scored in every row."""
    actual, before, after = (q.values for q in (data.actual, *data.models[step - 1 : step + 1]))
    slack = ROUNDING * np.maximum(np.abs(before), np.abs(after))
    saved = np.abs(actual - before) - np.abs(actual - after)
    saved[np.abs(saved) <= slack] = 0

    def of(side: Mask) -> Overrides:
        rows = np.flatnonzero(side)
        own, gain = groups.take(rows), saved.take(rows)
        terms = None, gain > 0, gain if data.weights is None else gain * data.weights.take(rows)
        return Overrides(*(np.bincount(own, term, count).astype(np.float64) for term in terms))

    return [of(after - before > slack), of(before - after > slack)]


def abc_classes(values: Floats) -> Indexes:
    """0, 1 or 2, by the share of the value that larger items have. Equal items are of one class."""
    values = np.maximum(values, 0)
    falling = np.sort(values)[::-1]
    larger = np.append(0, np.cumsum(falling))[np.searchsorted(-falling, -values)]
    limits = np.multiply(ABC_LIMITS, values.sum())
    classes: Indexes = np.searchsorted(limits, larger * (1 + ROUNDING), "right")
    return classes


def xyz_classes(actual: Floats, groups: Indexes, count: int) -> Indexes:
    """0, 1 or 2, by each group's sample standard deviation over its mean; 3 if it is too short."""
    known = np.isfinite(actual)
    actual, groups = actual[known], groups[known]
    n = np.bincount(groups, minlength=count)
    with np.errstate(all="ignore"):
        means = np.bincount(groups, actual, count) / n
        variation = np.sqrt(np.bincount(groups, (actual / means[groups] - 1) ** 2, count) / (n - 1))
    classes = np.searchsorted(XYZ_LIMITS, np.where(means > 0, variation * (1 - ROUNDING), np.inf))
    return np.where(n < FEWEST_FOR_XYZ, len(XYZ_LIMITS) + 1, classes)
