"""Errors relative to the size of the actual values."""

import numpy as np

from xlmetrics.core.errors import Cure, DomainError, UndefinedError
from xlmetrics.core.measure import PLAIN, WEIGHTED, Unit, measure
from xlmetrics.core.precise import NeedsDecimals, Numbers, log1p
from xlmetrics.core.samples.base import Sample, Term
from xlmetrics.core.terms import (
    absolute_actual,
    absolute_error,
    absolute_relative_error,
    actual,
    degrees_of_freedom,
    error,
    nonzero_mean,
    relative_error,
)

_ZERO = "The actual value at {at} is zero, which has no percentage."
_ALL_ZERO = "Every actual value is zero, so there is no percentage; use MAE."
_PER_FREEDOM = "IF(ROWS(error)>parameters, ROWS(error)/(ROWS(error)-parameters), #DIV/0!)"
#: 1.1 - 1 is a little over 0.1 in floats. A miss within one part in this many is on the limit.
_ROUNDING = 2**50
_WAPE = "sum(ABS(error))/sum(ABS(actual))"


@measure(WEIGHTED, Unit.FRACTION, common=True, formula="mean(ABS(error/actual))")
def mape(s: Sample, skip_zeros: bool = False) -> Numbers:
    """Mean absolute percentage error. The mean of |actual - predicted| / |actual|, as a fraction
    (0.1 is 10%). A zero actual is an error unless skip_zeros is TRUE; WAPE copes with zeros.
    0 is perfect.

    mean(|actual - predicted| / |actual|). Hyndman and Koehler (2006), Int. J. Forecasting 22, 679.
    """
    return _mean_over_actual(s, absolute_relative_error, skip_zeros)


@measure(WEIGHTED, Unit.FRACTION, formula="mean(error/actual)")
def mpe(s: Sample, skip_zeros: bool = False) -> Numbers:
    """Mean percentage error. The mean of (actual - predicted) / actual, as a fraction: positive
    when predictions of positive values are too low. A zero actual is an error unless skip_zeros
    is TRUE. 0 is unbiased.

    mean((actual - predicted) / actual). As MPE in R's forecast, divided by 100.
    """
    return _mean_over_actual(s, relative_error, skip_zeros)


@measure(WEIGHTED, Unit.FRACTION, formula="median(ABS(error/actual))")
def mdape(s: Sample, skip_zeros: bool = False) -> Numbers:
    """Median absolute percentage error. Half of the percentage misses are smaller than this
    fraction (0.1 is 10%). A zero actual is an error unless skip_zeros is TRUE. 0 is best.

    median(|actual - predicted| / |actual|). Often written MdAPE; see `mape`.
    """
    if skip_zeros:
        s = s.without(_is_zero, _ALL_ZERO)
    else:
        s.refuse_rows(_is_zero, UndefinedError, _ZERO, Cure.SKIP_ZEROS)
    return s.median(absolute_relative_error)


@measure(WEIGHTED, Unit.FRACTION, common=True, formula=_WAPE)
def wape(s: Sample) -> Numbers:
    """Weighted absolute percentage error. The sum of |actual - predicted| over the sum of
    |actual|, as a fraction (0.1 is 10%). Zero actuals count, unless all are zero. 0 is perfect.

    sum(|actual - predicted|) / sum(|actual|). As utilsforecast's nd.
    """
    return _wape(s)


@measure(WEIGHTED, Unit.FRACTION, formula=_WAPE)
def wmape(s: Sample) -> Numbers:
    """Weighted MAPE. Another name for WAPE: the sum of |actual - predicted| over the sum of
    |actual|, as a fraction (0.1 is 10%). 0 is perfect.

    sum(|actual - predicted|) / sum(|actual|). See `wape`.
    """
    return _wape(s)


@measure(WEIGHTED, Unit.FRACTION, common=True, best=1, formula=f"larger((1-{_WAPE}), 0)")
def accuracy(s: Sample) -> Numbers:
    """Forecast accuracy. 1 - WAPE, but not below 0, as a fraction (0.9 is 90%). Zero actuals
    count, unless all are zero. 1 is perfect.

    max(0, 1 - sum(|actual - predicted|) / sum(|actual|)). See `wape`.
    """
    return s.clip(1 - _wape(s), 0, 1)


@measure(
    PLAIN,
    Unit.FRACTION,
    best=1,
    formula="""LET(
        limit, tolerance*IF(absolute, 1, ABS(actual)),
        mean(1*at_most(ABS(error), limit+(limit+ABS(actual))/2^50)))""",
)
def hitrate(s: Sample, tolerance: float, absolute: bool = False) -> Numbers:
    """Hit rate. The fraction of pairs in which |actual - predicted| is at most tolerance times
    |actual| or, if absolute is TRUE, at most tolerance. A miss just on the limit is a hit.
    1 is perfect.

    mean(|actual - predicted| <= tolerance * |actual|). A zero actual is hit only by a zero.
    As numpy's isclose(predicted, actual), with rtol or atol.
    """
    slack = (1 + 0 * tolerance) / _ROUNDING  # A decimal, where the tolerance is one.
    widened = tolerance + tolerance * slack
    if widened + slack > 1:  # The limit may overflow, so the misses must be known not to.
        s.max(absolute_error)

    def is_hit(a: Numbers, p: Numbers) -> Numbers:
        limit = np.abs(a)
        limit *= slack if absolute else widened + slack
        if absolute:
            limit += widened
        return absolute_error(a, p) <= limit

    return s.mean(is_hit)


@measure(
    WEIGHTED,
    Unit.FRACTION,
    formula="2*mean(IF(SIGN(error)=0, 0, ABS(error)/(ABS(actual)+ABS(predicted))))",
)
def smape(s: Sample) -> Numbers:
    """Symmetric MAPE. The mean of 2|actual - predicted| / (|actual| + |predicted|), as a fraction
    from 0 to 2. A zero predicted as zero counts as 0. 0 is perfect.

    mean(2 |actual - predicted| / (|actual| + |predicted|)).
    As in the M4 competition, divided by 100.
    """

    def half(a: Numbers, p: Numbers) -> Numbers:
        size = np.abs(a)
        size += np.abs(p)
        if np.maximum.reduce(size, initial=1) == np.inf:  # The quotient would pass for zero.
            raise NeedsDecimals
        if np.minimum.reduce(size, initial=1) == 0:
            size[size == 0] = 1
        return np.divide(absolute_error(a, p), size, out=size)

    return 2 * s.mean(half)


@measure(WEIGHTED, Unit.FRACTION, formula="mean(error)/nonzero_mean(actual)")
def pbias(s: Sample) -> Numbers:
    """Percentage bias. The sum of actual - predicted over the sum of actual, as a fraction:
    positive when predictions of a positive total are too low. An error if the actuals add up to
    zero. 0 is unbiased.

    sum(actual - predicted) / sum(actual). As pbias in R's hydroGOF, divided by -100.
    """
    return s.mean(error) / nonzero_mean(s, actual, "actual")


@measure(
    PLAIN,
    Unit.FRACTION,
    formula=f"SQRT({_PER_FREEDOM})*(rms(error)/ABS(nonzero_mean(actual)))",
)
def cvrmse(s: Sample, parameters: int = 1) -> Numbers:
    """Coefficient of variation of the RMSE. ASHRAE Guideline 14's, as in OpenStudio: the root of
    SSE / (N - parameters), over the actuals' absolute mean, as a fraction. Parameters is 1 if
    omitted. 0 is perfect.

    sqrt(sum((actual - predicted)^2) / (n - parameters)) / |mean(actual)|.
    As OpenStudio's UtilityBill.CVRMSE; with 0 parameters, OpenDSM's cvrmse.
    """
    freedom = degrees_of_freedom(s, parameters)
    return np.sqrt(s.sum_of_squares(error) / freedom) / abs(nonzero_mean(s, actual, "actual"))


@measure(PLAIN, Unit.FRACTION, formula=f"{_PER_FREEDOM}*(mean(error)/nonzero_mean(actual))")
def nmbe(s: Sample, parameters: int = 1) -> Numbers:
    """Normalised mean bias error. ASHRAE Guideline 14's, as in OpenStudio: the sum of actual -
    predicted, over N - parameters (1 if omitted) and the actuals' mean, as a fraction. Positive
    when predictions of a positive total are too low. 0 is unbiased.

    sum(actual - predicted) / ((n - parameters) * mean(actual)).
    As OpenStudio's UtilityBill.NMBE; with 0 parameters, `pbias` and OpenDSM's nmbe.
    """
    freedom = degrees_of_freedom(s, parameters)
    return s.sum(error) / freedom / nonzero_mean(s, actual, "actual")


@measure(WEIGHTED, Unit.NONE, formula="mean(log_distance(actual, predicted)^2)")
def msle(s: Sample) -> Numbers:
    """Mean squared logarithmic error. The MSE of ln(1 + value), so ratios matter more than
    differences. Zero is allowed; every value must be above -1. 0 is perfect.

    mean((ln(1 + actual) - ln(1 + predicted))^2). As scikit-learn's mean_squared_log_error.
    """
    return _mean_squared_log_error(s)


@measure(WEIGHTED, Unit.NONE, formula="rms(log_distance(actual, predicted))")
def rmsle(s: Sample) -> Numbers:
    """Root mean squared logarithmic error. The RMSE of ln(1 + value): 0.1 is a miss of about 10%.
    Zero is allowed; every value must be above -1. 0 is perfect.

    sqrt(mean((ln(1 + actual) - ln(1 + predicted))^2)).
    As scikit-learn's root_mean_squared_log_error.
    """
    return np.sqrt(_mean_squared_log_error(s))


def _wape(s: Sample) -> Numbers:
    return s.divide(s.sum(absolute_error), s.sum(absolute_actual), _ALL_ZERO)


def _is_zero(a: Numbers, p: Numbers) -> Numbers:
    return a == 0


def _mean_over_actual(s: Sample, term: Term, skip_zeros: bool) -> Numbers:
    if skip_zeros:
        return s.without(_is_zero, _ALL_ZERO).mean(term)
    mean = s.mean(term)
    if s.exact or not np.isfinite(mean).all():  # Else no zero was divided by.
        s.refuse_rows(_is_zero, UndefinedError, _ZERO, Cure.SKIP_ZEROS)
    return mean


def _mean_squared_log_error(s: Sample) -> Numbers:
    reason = "The pair at {at} has a value of -1 or less, where ln(1 + value) does not exist."
    s.refuse_rows(lambda a, p: np.minimum(a, p) <= -1, DomainError, reason)
    # |ln(1 + a) - ln(1 + p)|, in a form that keeps its digits when a and p are close.
    return s.mean_square(lambda a, p: log1p(np.abs((a - p) / (1 + np.minimum(a, p)))))
