"""Quantile forecasts and prediction intervals."""

import numpy as np

from xlmetrics.core.errors import DomainError
from xlmetrics.core.measure import INTERVAL, PLAIN, Unit, measure
from xlmetrics.core.precise import Numbers
from xlmetrics.core.samples.base import Sample

_IN_ORDER = "IF(AND(at_most(lower, upper)), {}, #NUM!)"


@measure(PLAIN, Unit.DATA, formula="mean(larger(quantile*error, (quantile-1)*error))")
def pinball(s: Sample, quantile: float) -> Numbers:
    """Pinball loss of a quantile forecast. Each unit too low costs the quantile, and each unit
    too high costs 1 - quantile; the mean, in the data's units, not doubled. 0 is perfect.

    mean(max(quantile * e, (quantile - 1) * e)), where e = actual - predicted.
    Gneiting and Raftery (2007), J. Am. Stat. Assoc. 102, section 6.1.
    """

    def loss(a: Numbers, p: Numbers) -> Numbers:
        error = a - p
        too_low = quantile * error
        error *= quantile - 1
        return np.maximum(too_low, error, out=error)

    return s.mean(loss)


@measure(
    INTERVAL,
    Unit.FRACTION,
    best=None,
    formula=_IN_ORDER.format("mean(at_most(lower, actual)*at_most(actual, upper))"),
)
def coverage(s: Sample) -> Numbers:
    """Coverage of prediction intervals. The fraction of actuals from lower to upper, bounds
    included. It should be near the intervals' stated level.

    mean(lower <= actual <= upper). As utilsforecast's coverage.
    """
    return _in_order(s).mean(lambda a, lower, upper: (lower <= a) & (a <= upper))


@measure(
    INTERVAL,
    Unit.DATA,
    formula=_IN_ORDER.format(
        "mean((upper-lower)+2/(1-level)*larger(larger((lower-actual), (actual-upper)), 0))"
    ),
)
def winkler(s: Sample, level: float) -> Numbers:
    """Winkler score of prediction intervals. The mean of the width plus 2 / (1 - level) times
    any distance outside, in the data's units. Lower is better.

    mean(upper - lower + 2 / (1 - level) * max(lower - actual, actual - upper, 0)).
    Gneiting and Raftery (2007), J. Am. Stat. Assoc. 102, equation 43.
    """

    def score(a: Numbers, lower: Numbers, upper: Numbers) -> Numbers:
        outside = np.maximum(np.maximum(lower - a, a - upper), 0)
        return upper - lower + 2 / (1 - level) * outside

    return _in_order(s).mean(score)


def _in_order(s: Sample) -> Sample:
    reason = "The lower bound is above the upper bound at {at}."
    s.refuse_rows(lambda a, lower, upper: lower > upper, DomainError, reason)
    return s
