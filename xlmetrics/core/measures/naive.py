"""Errors relative to those of repeating an earlier value."""

import numpy as np

from xlmetrics.core.errors import UndefinedError
from xlmetrics.core.history import History
from xlmetrics.core.measure import PLAIN, Unit, measure
from xlmetrics.core.precise import Numbers
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.terms import absolute_error, error

_FLAT = "The history repeats itself exactly, so there is no naive error to scale by."


@measure(PLAIN, Unit.NONE, formula="mean(ABS(error))/mean(ABS(naive(history, season)))")
def mase(s: Sample, history: History, season: int = 1) -> Numbers:
    """Mean absolute scaled error. MAE over the MAE, in the history, of repeating the value one
    season earlier: below 1 beats that. An error if the history never changes. 0 is perfect.

    MAE / mean(|history[t] - history[t - season]|).
    Hyndman and Koehler (2006), Int. J. Forecasting 22, 679.
    """
    return s.divide(s.mean(absolute_error), s.naive(history, season).mean(absolute_error), _FLAT)


@measure(PLAIN, Unit.NONE, formula="rms(error)/rms(naive(history, season))")
def rmsse(s: Sample, history: History, season: int = 1) -> Numbers:
    """Root mean squared scaled error. RMSE over the RMSE, in the history, of repeating the value
    one season earlier: below 1 beats that. An error if the history never changes. 0 is perfect.

    sqrt(MSE / mean((history[t] - history[t - season])^2)). As utilsforecast's rmsse.
    """
    naive = s.naive(history, season)
    return np.sqrt(s.divide(s.mean_square(error), naive.mean_square(error), _FLAT))


@measure(
    PLAIN, Unit.NONE, ordered=True, formula="rms(error/previous)/rms((actual-previous)/previous)"
)
def theilu(s: Sample) -> Numbers:
    """Theil's U2. Errors against those of repeating the last actual, both relative to that
    actual: below 1 beats it. Rows must be in time order. An error after a zero actual.
    0 is perfect.

    sqrt(sum(((actual - predicted) / last)^2) / sum(((actual - last) / last)^2)), where last is the
    actual value before.
    As Theil's U in R's forecast.
    """
    steps = s.with_previous("No pair has an actual value in the row before it.")
    reason = "The actual value before {at} is zero, and Theil's U divides by it."
    steps.refuse_rows(lambda a, p, last: last == 0, UndefinedError, reason)
    model = steps.sum_of_squares(lambda a, p, last: (a - p) / last)
    naive = steps.sum_of_squares(lambda a, p, last: (a - last) / last)
    return np.sqrt(s.divide(model, naive, "The actual values never change from row to row."))
