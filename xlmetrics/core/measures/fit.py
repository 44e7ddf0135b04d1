"""Errors relative to how much the actual values vary."""

import numpy as np

from xlmetrics.core.errors import DomainError, UndefinedError
from xlmetrics.core.measure import PLAIN, WEIGHTED, Unit, measure
from xlmetrics.core.precise import Numbers, log1p
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.terms import (
    CONSTANT,
    absolute_error,
    actual,
    degrees_of_freedom,
    error,
    nonzero_mean,
    predicted,
)

_RRSE = "(rms(error)/rms(deviation(actual)))"
_SD = "(rms(deviation(actual))*SQRT(ROWS(actual)/(ROWS(actual)-1)))"
_CONSTANT_PREDICTIONS = (
    "The predictions are all the same, so they have no correlation with the actual values."
)
_ALL_EQUAL = "Every value, actual and predicted, is the same, so there is no variation to agree on."


@measure(WEIGHTED, Unit.NONE, common=True, best=1, formula=f"1-{_RRSE}^2")
def rsquared(s: Sample) -> Numbers:
    """Coefficient of determination. 1 - SSE/SST: 1 is perfect, 0 is no better than the mean, and
    below 0 is worse. It is not Excel's RSQ, which ignores bias. An error for constant actuals.

    1 - sum((actual - predicted)^2) / sum((actual - mean(actual))^2). As scikit-learn's r2_score.
    """
    return 1 - _relative_squared_error(s)


@measure(
    PLAIN,
    Unit.NONE,
    best=1,
    formula=f"""IF(ROWS(error)>parameters,
        1-{_RRSE}^2*((ROWS(error)-1)/(ROWS(error)-parameters)), #DIV/0!)""",
)
def adjrsquared(s: Sample, parameters: int) -> Numbers:
    """Adjusted R squared. RSQUARED with a penalty for each parameter fitted to these rows, the
    intercept included: the Adjusted R Square of Excel's regression. An error for constant actuals.
    1 is perfect.

    1 - (1 - RSQUARED) * (n - 1) / (n - parameters). As statsmodels' rsquared_adj.
    """
    freedom = degrees_of_freedom(s, parameters)
    return 1 - _relative_squared_error(s) * (s.count - 1) / freedom


@measure(WEIGHTED, Unit.NONE, best=1, formula=f"1-{_RRSE}^2")
def nse(s: Sample) -> Numbers:
    """Nash-Sutcliffe efficiency. The hydrologist's name for RSQUARED: 1 is perfect, 0 is no
    better than the mean. An error for constant actuals.

    1 - sum((actual - predicted)^2) / sum((actual - mean(actual))^2).
    Nash and Sutcliffe (1970), J. Hydrology 10, 282.
    """
    return 1 - _relative_squared_error(s)


@measure(
    PLAIN,
    Unit.NONE,
    best=1,
    formula="""LET(
        shift, IF(ISNUMBER(offset), offset, mean(actual)/100),
        lesser, (shift-larger(0-actual, 0-predicted)),
        IF(SIGN(MIN(lesser))<1, #NUM!, LET(
            misses, log_distance(ABS(error)/lesser, 0*error),
            heights, log_distance((actual-MIN(actual))/(MIN(actual)+shift), 0*error),
            (1-(rms(misses)/rms(deviation(heights)))^2))))""",
)
def lognse(s: Sample, offset: float | None = None) -> Numbers:
    """NSE of logarithms. The NSE of ln(value + offset), which gives low flows their weight. The
    offset is a hundredth of the actuals' mean if omitted, as in hydroeval. Each value + offset
    must be above 0. 1 is perfect.

    NSE(ln(actual + offset), ln(predicted + offset)). As hydroeval's nse with transform="log".
    """
    shift = s.per_row(s.mean(actual) / 100) if offset is None else offset
    least = s.per_row(s.min(actual))
    if np.count_nonzero((least <= -shift) | (s.per_row(s.min(predicted)) <= -shift)):
        reason = "The pair at {at} has a value + offset of 0 or less, which has no logarithm."
        s.refuse_rows(lambda a, p: np.minimum(a, p) <= -shift, DomainError, reason)

    # Logarithms of ratios, which keep their digits where the values are close.
    def miss(a: Numbers, p: Numbers) -> Numbers:
        ratio, lesser = absolute_error(a, p), np.minimum(a, p)
        lesser += shift
        ratio /= lesser
        return log1p(ratio)

    def height(a: Numbers, p: Numbers) -> Numbers:
        ratio = a - least
        ratio /= least + shift
        return log1p(ratio)

    misses, spread = s.mean_square(miss), s.variance(height)
    return 1 - s.divide(misses, spread, CONSTANT)


@measure(
    PLAIN,
    Unit.NONE,
    best=1,
    formula="""LET(
        spread_a, rms(deviation(actual)),
        spread_p, rms(deviation(predicted)),
        correlation, mean(deviation(actual)/spread_a*(deviation(predicted)/spread_p)),
        mean_a, nonzero_mean(actual),
        spread, spread_p/spread_a*IF(version=2012, mean_a/nonzero_mean(predicted), 1),
        1-SQRT((correlation-1)^2+(spread-1)^2+(mean(error)/mean_a)^2))""",
)
def kge(s: Sample, version: int = 2009) -> Numbers:
    """Kling-Gupta efficiency. 1 less the distance from perfect correlation, spread and mean.
    1 is perfect. An error if either series is constant, or if a mean that it divides by is zero.

    1 - sqrt((correlation - 1)^2 + (ratio of spreads - 1)^2 + (ratio of means - 1)^2).
    Gupta, Kling, Yilmaz and Martinez (2009), J. Hydrology 377, 80; Kling, Fuchs and Paulin (2012),
    J. Hydrology 424, 264.
    """
    return kge_and_parts(s, version)[0]


def kge_and_parts(s: Sample, version: int) -> tuple[Numbers, Numbers, Numbers, Numbers]:
    """KGE, the correlation, and the predictions' spread and mean over those of the actuals."""
    correlation, spread = _correlation_and_spread(s)
    mean_a = nonzero_mean(s, actual, "actual")
    if version == 2012:
        spread = spread * mean_a / nonzero_mean(s, predicted, "predicted")
    bias = s.mean(error) / mean_a
    distance = np.sqrt((correlation - 1) ** 2 + (spread - 1) ** 2 + bias**2)
    return 1 - distance, correlation, spread, 1 - bias


@measure(
    PLAIN,
    Unit.FRACTION,
    no_interval="rests on the extreme rows",
    formula=f"""rms(error)/SWITCH(by,
        "range", (MAX(actual)-MIN(actual)),
        "mean", ABS(nonzero_mean(actual)),
        "sd", {_SD},
        "iqr", interquartile_range(actual))""",
)
def nrmse(s: Sample, by: str = "range") -> Numbers:
    """Normalised RMSE. RMSE as a fraction of the actuals' range (the default), absolute mean,
    sample standard deviation or interquartile range. An error if that is zero. 0 is perfect.

    RMSE / by(actual). As HydroErr's nrmse_range, nrmse_mean and nrmse_iqr.
    """
    if by == "range":
        scale = s.max(actual) - s.min(actual)
    elif by == "mean":
        scale = abs(nonzero_mean(s, actual, "actual"))
    elif by == "sd":
        scale = _sample_sd(s)
    else:
        scale = s.interquartile_range(actual)
    return s.divide(np.sqrt(s.mean_square(error)), scale, f"The {by} of the actual values is zero.")


@measure(PLAIN, Unit.NONE, formula=f"rms(error)/{_SD}")
def rsr(s: Sample) -> Numbers:
    """Ratio of RMSE to the standard deviation. That is the actuals' sample standard deviation,
    as in R's hydroGOF. An error for constant actuals. 0 is perfect.

    RMSE / sd(actual), where sd divides by n - 1 as in R's hydroGOF; `rrse` divides by n.
    Moriasi and others (2007), Trans. ASABE 50, 885.
    """
    return s.divide(np.sqrt(s.mean_square(error)), _sample_sd(s), CONSTANT)


@measure(
    PLAIN,
    Unit.NONE,
    best=1,
    formula="""LET(
        centred, deviation(actual),
        (1-(rms(error)/rms(ABS((centred-error))+ABS(centred)))^2))""",
)
def willmott(s: Sample) -> Numbers:
    """Willmott's index of agreement, d. 1 - SSE over the largest SSE that values this far from
    the actuals' mean could have: from 0 to 1. 1 is perfect.

    1 - sum((actual - predicted)^2) / sum((|predicted - m| + |actual - m|)^2), where m is the mean
    of the actual values.
    Willmott (1981), Physical Geography 2, 184.
    """
    sse, deviation = s.sum_of_squares(error), s.deviation(actual)

    def potential_error(a: Numbers, p: Numbers) -> Numbers:
        centred = deviation(a, p)
        total = p - a
        total += centred
        np.abs(total, out=total)
        total += np.abs(centred, out=centred)
        return total

    return 1 - s.divide(sse, s.sum_of_squares(potential_error), _ALL_EQUAL)


@measure(
    PLAIN,
    Unit.NONE,
    best=1,
    formula="""LET(
        scale, rms(ABS(deviation(actual))+ABS(error)),
        shared, 2*mean(deviation(actual)/scale*(deviation(predicted)/scale)),
        shared/(shared+(rms(error)/scale)^2))""",
)
def ccc(s: Sample) -> Numbers:
    """Lin's concordance correlation. How close the pairs lie to the line predicted = actual, from
    -1 to 1. Unlike CORREL, it falls with bias and with the wrong spread. 1 is perfect.

    2 cov / (var(actual) + var(predicted) + mean(actual - predicted)^2), where each moment divides
    by n. The denominator equals 2 cov + MSE.
    Lin (1989), Biometrics 45, 255; as ccc in R's yardstick with bias = TRUE.
    """
    mse, shared = s.mean_square(error), 2 * s.covariance(actual, predicted)
    return s.divide(shared, shared + mse, _ALL_EQUAL)


@measure(WEIGHTED, Unit.NONE, best=1, formula="")
def correl(s: Sample) -> Numbers:
    """Pearson's correlation. As Excel's CORREL: from -1 to 1, and blind to bias and to scale.
    An error if either series is constant. 1 is best.

    cov(actual, predicted) / (sd(actual) sd(predicted)). As rPearson in R's hydroGOF.
    """
    return _correlation_and_spread(s)[0]


@measure(WEIGHTED, Unit.NONE, best=1, no_interval="loses the sign of CORREL", formula="")
def rsq(s: Sample) -> Numbers:
    """Squared correlation. As Excel's RSQ: from 0 to 1 and, unlike RSQUARED, blind to bias and to
    scale. An error if either series is constant. 1 is best.

    CORREL^2. As HydroErr's r_squared.
    """
    return _correlation_and_spread(s)[0] ** 2


@measure(WEIGHTED, Unit.NONE, formula="sum(ABS(error))/sum(ABS(deviation(actual)))")
def rae(s: Sample) -> Numbers:
    """Relative absolute error. MAE over the MAE of always predicting the actuals' mean: below 1
    beats the mean. An error for constant actuals. 0 is perfect.

    sum(|actual - predicted|) / sum(|actual - mean(actual)|). As rae in R's Metrics.
    """
    deviation = s.deviation(actual)
    return s.divide(s.sum(absolute_error), s.sum(lambda a, p: np.abs(deviation(a, p))), CONSTANT)


@measure(WEIGHTED, Unit.NONE, formula=f"{_RRSE}^2")
def rse(s: Sample) -> Numbers:
    """Relative squared error. SSE/SST, or 1 - RSQUARED: below 1 beats the mean. It is not the
    residual standard error. An error for constant actuals. 0 is perfect.

    sum((actual - predicted)^2) / sum((actual - mean(actual))^2). As rse in R's Metrics.
    """
    return _relative_squared_error(s)


@measure(WEIGHTED, Unit.NONE, formula=_RRSE)
def rrse(s: Sample) -> Numbers:
    """Root relative squared error. The square root of SSE/SST: below 1 beats the mean. An error
    for constant actuals. 0 is perfect.

    sqrt(sum((actual - predicted)^2) / sum((actual - mean(actual))^2)). As rrse in R's Metrics.
    """
    return np.sqrt(_relative_squared_error(s))


def _relative_squared_error(s: Sample) -> Numbers:
    return s.divide(s.mean_square(error), s.variance(actual), CONSTANT)


def _sample_sd(s: Sample) -> Numbers:
    s.refuse(s.count == 1, UndefinedError, "One pair has no standard deviation.")
    return np.sqrt(s.variance(actual) * s.count / (s.count - 1))


def _correlation_and_spread(s: Sample) -> tuple[Numbers, Numbers]:
    """Pearson's r, and the predictions' standard deviation over that of the actual values."""
    variance_a, variance_p, covariance = s.moments(actual, predicted)
    spread_a, spread_p = np.sqrt(variance_a), np.sqrt(variance_p)
    spread = s.divide(spread_p, spread_a, CONSTANT)
    s.refuse(spread_p == 0, UndefinedError, _CONSTANT_PREDICTIONS)
    r = covariance / spread_a / spread_p
    return s.clip(r, -1, 1), spread  # Rounding may pass 1.
