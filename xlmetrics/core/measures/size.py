"""How large the errors are, in the data's own units."""

import numpy as np

from xlmetrics.core.measure import OR_DIFFERENCES, PLAIN, WEIGHTED, Unit, measure
from xlmetrics.core.precise import Numbers
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.terms import absolute_error, degrees_of_freedom, error


@measure(OR_DIFFERENCES, Unit.DATA, common=True, formula="rms(error)")
def rmse(s: Sample) -> Numbers:
    """Root mean squared error. The typical miss, in the data's units; large misses weigh most.
    One range alone is taken for the differences. 0 is perfect.

    sqrt(mean((actual - predicted)^2)). Hyndman and Koehler (2006), Int. J. Forecasting 22, 679.

    >>> round(rmse([1.5, 1.0, 2.0, 7.4, 5.8, 6.6], [1.0, 1.1, 2.5, 7.3, 6.0, 6.2]), 7)
    0.3464102
    """
    return np.sqrt(s.mean_square(error))


@measure(OR_DIFFERENCES, Unit.SQUARED, common=True, formula="mean(error^2)")
def mse(s: Sample) -> Numbers:
    """Mean squared error. The mean of (actual - predicted)^2, in squared units. One range
    alone is taken for the differences. 0 is perfect.

    mean((actual - predicted)^2). Hyndman and Koehler (2006), Int. J. Forecasting 22, 679.
    """
    return s.mean_square(error)


@measure(
    PLAIN,
    Unit.DATA,
    formula="""IF(ROWS(error)>parameters,
        rms(error)*SQRT(ROWS(error)/(ROWS(error)-parameters)), #DIV/0!)""",
)
def see(s: Sample, parameters: int) -> Numbers:
    """Standard error of the estimate. The root of SSE / (N - parameters), for a model that was
    fitted to these rows: the Standard Error of Excel's regression, which some packages call RMSE.
    0 is perfect.

    sqrt(sum((actual - predicted)^2) / (n - parameters)).
    As Excel's LINEST and STEYX, and R's sigma.
    """
    freedom = degrees_of_freedom(s, parameters)
    return np.sqrt(s.sum_of_squares(error) / freedom)


@measure(WEIGHTED, Unit.SQUARED, formula="sum_of_squares(error)")
def sse(s: Sample) -> Numbers:
    """Sum of squared errors. In squared units; it grows with the number of rows. 0 is perfect.

    sum((actual - predicted)^2). As sse in R's Metrics.
    """
    return s.sum_of_squares(error)


@measure(OR_DIFFERENCES, Unit.DATA, common=True, formula="mean(ABS(error))")
def mae(s: Sample) -> Numbers:
    """Mean absolute error. The average miss, in the data's units. One range alone is taken for
    the differences. 0 is perfect.

    mean(|actual - predicted|). Hyndman and Koehler (2006), Int. J. Forecasting 22, 679.
    """
    return s.mean(absolute_error)


@measure(WEIGHTED, Unit.DATA, formula="mean(ABS(error))")
def mad(s: Sample) -> Numbers:
    """Mean absolute deviation. The demand planner's name for MAE: the average miss, in the
    data's units. It is not the median absolute deviation. 0 is perfect.

    mean(|actual - predicted|). See `mae`.
    """
    return s.mean(absolute_error)


@measure(WEIGHTED, Unit.DATA, formula="sum(ABS(error))")
def sae(s: Sample) -> Numbers:
    """Sum of absolute errors. In the data's units; it grows with the number of rows.
    0 is perfect.

    sum(|actual - predicted|). As utilsforecast's pis.
    """
    return s.sum(absolute_error)


@measure(WEIGHTED, Unit.DATA, formula="median(ABS(error))")
def medae(s: Sample) -> Numbers:
    """Median absolute error. Half of the misses are smaller than this, so outliers hardly move
    it. In the data's units. 0 is best.

    median(|actual - predicted|). As scikit-learn's median_absolute_error.
    """
    return s.median(absolute_error)


@measure(WEIGHTED, Unit.DATA, no_interval="rests on one row", formula="MAX(ABS(error))")
def maxae(s: Sample) -> Numbers:
    """Largest absolute error. The worst miss, in the data's units. Weights only decide which
    rows count. 0 is perfect.

    max(|actual - predicted|). As scikit-learn's max_error.
    """
    return s.max(absolute_error)


@measure(WEIGHTED, Unit.DATA, common=True, formula="mean(error)")
def bias(s: Sample) -> Numbers:
    """Mean error. The mean of actual - predicted, in the data's units: positive when the
    predictions are too low. 0 is unbiased.

    mean(actual - predicted). As ME in R's forecast.
    """
    return s.mean(error)


@measure(
    WEIGHTED,
    Unit.NONE,
    no_interval="is stuck at N while the errors share a sign",
    formula="IF(SIGN(MAX(ABS(error)))=0, 0, ROWS(error)*(sum(error)/sum(ABS(error))))",
)
def tracking(s: Sample) -> Numbers:
    """Tracking signal. The sum of actual - predicted over MAE, from -N to N: positive when the
    predictions are too low. Weights multiply the errors, so their unit does not matter.
    0 is unbiased.

    n * sum(actual - predicted) / sum(|actual - predicted|).
    Brown's tracking signal, with a plain mean of the absolute errors where he smoothed them.
    """
    size = s.sum(absolute_error)
    return s.count * (s.sum(error) / (size + (size == 0)))  # No error at all is no bias.
