# Written by docs/functions.py from the declarations, for editors.
# fmt: off
from typing import Any

def accuracy(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Forecast accuracy. 1 - WAPE, but not below 0, as a fraction (0.9 is 90%). Zero actuals
    count, unless all are zero. 1 is perfect.
    """

def adjrsquared(
    actual: Any,
    predicted: Any,
    parameters: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Adjusted R squared. RSQUARED with a penalty for each parameter fitted to these rows, the
    intercept included: the Adjusted R Square of Excel's regression. An error for constant actuals.
    1 is perfect.
    """

def agreement(
    reference: Any,
    measured: Any,
    level: Any = 0.95,
    *, nan_policy: Any = 'raise',
) -> Any:
    """Bland and Altman's mean difference (measured - reference) and limits of agreement, and
    Deming's line for equal errors in both methods, each with its interval. The level, 0.95 if
    omitted, is that of the limits and of the intervals.
    """

def bias(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean error. The mean of actual - predicted, in the data's units: positive when the
    predictions are too low. 0 is unbiased.
    """

def ccc(
    actual: Any,
    predicted: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Lin's concordance correlation. How close the pairs lie to the line predicted = actual, from
    -1 to 1. Unlike CORREL, it falls with bias and with the wrong spread. 1 is perfect.
    """

def correl(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Pearson's correlation. As Excel's CORREL: from -1 to 1, and blind to bias and to scale.
    An error if either series is constant. 1 is best.
    """

def coverage(
    actual: Any,
    lower: Any,
    upper: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Coverage of prediction intervals. The fraction of actuals from lower to upper, bounds
    included. It should be near the intervals' stated level.
    """

def cvrmse(
    actual: Any,
    predicted: Any,
    parameters: Any = 1,
    *, nan_policy: Any = 'raise',
) -> float:
    """Coefficient of variation of the RMSE. ASHRAE Guideline 14's, as in OpenStudio: the root of
    SSE / (N - parameters), over the actuals' absolute mean, as a fraction. Parameters is 1 if
    omitted. 0 is perfect.
    """

def dm_test(
    actual: Any,
    first: Any,
    second: Any,
    horizon: Any = None,
    power: Any = 2,
    keys: Any = None,
    time: Any = None,
    *, nan_policy: Any = 'raise',
) -> Any:
    """Adapted Diebold-Mariano test of two forecasts; with a horizon and no keys, the published one.
    A positive statistic favours the second; a p-value below 0.05 suggests that the lead is real.
    For several series, give keys and time.
    """

def error_by(
    keys: Any,
    actual: Any,
    predictions: Any,
    measures: Any = 'RMSE,MAE,BIAS,WAPE,RSQUARED',
    weights: Any = None,
    sum_by: Any = None,
    time: Any = None,
    *, nan_policy: Any = 'raise',
) -> Any:
    """A row per group and model, on the rows that all the group's models have. Groups come in
    their order in the data. In a cell, keys match in any letter case, and a total comes last.
    """

def error_by_row(
    actual: Any,
    predicted: Any,
    measures: Any = 'RMSE,MAE,BIAS,WAPE,RSQUARED',
    history: Any = None,
    season: Any = 1,
    *, nan_policy: Any = 'raise',
) -> Any:
    """A row per row of a wide table, such as products by months. Names or codes in the first
    columns label the rows. For MASE and RMSSE give each row's history, which may be ragged.
    """

def error_check(
    actual: Any,
    predicted: Any,
    measure: Any = 'RMSE',
) -> Any:
    """How many pairs were used, how many were left out and why, and the measure's value or the
    reason for its error.
    """

def error_ci(
    actual: Any,
    predicted: Any,
    measure: Any = 'RMSE',
    level: Any = 0.95,
    block: Any = None,
    *, nan_policy: Any = 'raise',
) -> Any:
    """A confidence interval for a measure, at 0.95 unless you give a level. It allows for errors
    that come in runs, and is the same at every recalculation. At most 200,000 pairs.
    """

def error_match(
    actual_keys: Any,
    actual: Any,
    prediction_keys: Any,
    predictions: Any,
    missing: Any = 'gap',
    period: Any = None,
    *, nan_policy: Any = 'raise',
) -> Any:
    """Lines up actual values and predictions from two lists by their keys, such as product and
    month, for the other functions to score. Every row of either list appears, with its status.
    """

def error_outliers(
    actual: Any,
    predicted: Any,
    count: Any = 5,
    *, nan_policy: Any = 'raise',
) -> Any:
    """The rows with the largest errors (actual - predicted), each one's share of the MSE as a
    fraction, and the RMSE without that one row.
    """

def error_quantiles(
    actual: Any,
    predictions: Any,
    quantiles: Any = None,
    *, nan_policy: Any = 'raise',
) -> Any:
    """A row per quantile of a forecast, then their mean: the pinball loss, and the share of
    actuals at or below it, which should be near the quantile. Headers such as P10 or 0.9 give the
    quantiles.
    """

def error_rolling(
    actual: Any,
    predicted: Any,
    window: Any,
    measure: Any = 'RMSE',
    *, nan_policy: Any = 'raise',
) -> Any:
    """A measure over a moving window that ends at each row; #N/A until the window is full. Enter
    it in the data's header row, and its rows line up with the data's.
    """

def error_spread(
    keys: Any,
    actual: Any,
    predictions: Any,
    measures: Any = 'RMSE,MAE,BIAS,WAPE,RSQUARED',
    *, nan_policy: Any = 'raise',
) -> Any:
    """Each measure's mean, sample standard deviation, median, lowest and highest over the groups
    of ERRORBY, such as folds or gauges. Each group counts once, and only if all the models have it.
    """

def error_table(
    actual: Any,
    predictions: Any,
    measures: Any = 'RMSE,MAE,BIAS,WAPE,RSQUARED',
    weights: Any = None,
    sum_by: Any = None,
    *, nan_policy: Any = 'raise',
) -> Any:
    """A row per model, with N and the measures, on the rows that all the models have. Include the
    header row to name the models.
    """

def errors(
    actual: Any,
    predicted: Any,
    kind: Any = 'difference',
    *, nan_policy: Any = 'raise',
) -> Any:
    """Each pair's actual - predicted, with no header and with gaps kept, as in RMSE(ERRORS(...)).
    "percent" divides by the actual; "log" takes logarithms first; "angle" goes the short way, in
    degrees; "distance" takes each row for a point.
    """

def hitrate(
    actual: Any,
    predicted: Any,
    tolerance: Any,
    absolute: Any = False,
    *, nan_policy: Any = 'raise',
) -> float:
    """Hit rate. The fraction of pairs in which |actual - predicted| is at most tolerance times
    |actual| or, if absolute is TRUE, at most tolerance. A miss just on the limit is a hit.
    1 is perfect.
    """

def kge(
    actual: Any,
    predicted: Any,
    version: Any = 2009,
    *, nan_policy: Any = 'raise',
) -> float:
    """Kling-Gupta efficiency. 1 less the distance from perfect correlation, spread and mean.
    1 is perfect. An error if either series is constant, or if a mean that it divides by is zero.
    """

def kge_parts(
    actual: Any,
    predicted: Any,
    version: Any = 2009,
    *, nan_policy: Any = 'raise',
) -> Any:
    """KGE with its parts, as in HydroErr: the correlation, and the ratios of spread and of mean,
    each predicted over actual. A ratio above 1 means that the predictions vary too much, or are too
    high. 1 is perfect for each.
    """

def lognse(
    actual: Any,
    predicted: Any,
    offset: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """NSE of logarithms. The NSE of ln(value + offset), which gives low flows their weight. The
    offset is a hundredth of the actuals' mean if omitted, as in hydroeval. Each value + offset
    must be above 0. 1 is perfect.
    """

def mad(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean absolute deviation. The demand planner's name for MAE: the average miss, in the
    data's units. It is not the median absolute deviation. 0 is perfect.
    """

def mae(
    actual: Any,
    predicted: Any = ...,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean absolute error. The average miss, in the data's units. One range alone is taken for
    the differences. 0 is perfect.
    """

def mape(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    skip_zeros: Any = False,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean absolute percentage error. The mean of |actual - predicted| / |actual|, as a fraction
    (0.1 is 10%). A zero actual is an error unless skip_zeros is TRUE; WAPE copes with zeros.
    0 is perfect.
    """

def mase(
    actual: Any,
    predicted: Any,
    history: Any,
    season: Any = 1,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean absolute scaled error. MAE over the MAE, in the history, of repeating the value one
    season earlier: below 1 beats that. An error if the history never changes. 0 is perfect.
    """

def maxae(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Largest absolute error. The worst miss, in the data's units. Weights only decide which
    rows count. 0 is perfect.
    """

def mdape(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    skip_zeros: Any = False,
    *, nan_policy: Any = 'raise',
) -> float:
    """Median absolute percentage error. Half of the percentage misses are smaller than this
    fraction (0.1 is 10%). A zero actual is an error unless skip_zeros is TRUE. 0 is best.
    """

def medae(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Median absolute error. Half of the misses are smaller than this, so outliers hardly move
    it. In the data's units. 0 is best.
    """

def mpe(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    skip_zeros: Any = False,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean percentage error. The mean of (actual - predicted) / actual, as a fraction: positive
    when predictions of positive values are too low. A zero actual is an error unless skip_zeros
    is TRUE. 0 is unbiased.
    """

def mse(
    actual: Any,
    predicted: Any = ...,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean squared error. The mean of (actual - predicted)^2, in squared units. One range
    alone is taken for the differences. 0 is perfect.
    """

def mse_parts(
    actual: Any,
    predicted: Any,
    *, nan_policy: Any = 'raise',
) -> Any:
    """MSE split into squared bias, which a constant shift would remove, and the errors' variance,
    with each part's share as a fraction.
    """

def msle(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Mean squared logarithmic error. The MSE of ln(1 + value), so ratios matter more than
    differences. Zero is allowed; every value must be above -1. 0 is perfect.
    """

def nmbe(
    actual: Any,
    predicted: Any,
    parameters: Any = 1,
    *, nan_policy: Any = 'raise',
) -> float:
    """Normalised mean bias error. ASHRAE Guideline 14's, as in OpenStudio: the sum of actual -
    predicted, over N - parameters (1 if omitted) and the actuals' mean, as a fraction. Positive
    when predictions of a positive total are too low. 0 is unbiased.
    """

def nrmse(
    actual: Any,
    predicted: Any,
    by: Any = 'range',
    *, nan_policy: Any = 'raise',
) -> float:
    """Normalised RMSE. RMSE as a fraction of the actuals' range (the default), absolute mean,
    sample standard deviation or interquartile range. An error if that is zero. 0 is perfect.
    """

def nse(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Nash-Sutcliffe efficiency. The hydrologist's name for RSQUARED: 1 is perfect, 0 is no
    better than the mean. An error for constant actuals.
    """

def pbias(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Percentage bias. The sum of actual - predicted over the sum of actual, as a fraction:
    positive when predictions of a positive total are too low. An error if the actuals add up to
    zero. 0 is unbiased.
    """

def pinball(
    actual: Any,
    predicted: Any,
    quantile: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Pinball loss of a quantile forecast. Each unit too low costs the quantile, and each unit
    too high costs 1 - quantile; the mean, in the data's units, not doubled. 0 is perfect.
    """

def rae(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Relative absolute error. MAE over the MAE of always predicting the actuals' mean: below 1
    beats the mean. An error for constant actuals. 0 is perfect.
    """

def rmse(
    actual: Any,
    predicted: Any = ...,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Root mean squared error. The typical miss, in the data's units; large misses weigh most.
    One range alone is taken for the differences. 0 is perfect.
    """

def rmsle(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Root mean squared logarithmic error. The RMSE of ln(1 + value): 0.1 is a miss of about 10%.
    Zero is allowed; every value must be above -1. 0 is perfect.
    """

def rmsse(
    actual: Any,
    predicted: Any,
    history: Any,
    season: Any = 1,
    *, nan_policy: Any = 'raise',
) -> float:
    """Root mean squared scaled error. RMSE over the RMSE, in the history, of repeating the value
    one season earlier: below 1 beats that. An error if the history never changes. 0 is perfect.
    """

def rrse(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Root relative squared error. The square root of SSE/SST: below 1 beats the mean. An error
    for constant actuals. 0 is perfect.
    """

def rse(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Relative squared error. SSE/SST, or 1 - RSQUARED: below 1 beats the mean. It is not the
    residual standard error. An error for constant actuals. 0 is perfect.
    """

def rsq(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Squared correlation. As Excel's RSQ: from 0 to 1 and, unlike RSQUARED, blind to bias and to
    scale. An error if either series is constant. 1 is best.
    """

def rsquared(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Coefficient of determination. 1 - SSE/SST: 1 is perfect, 0 is no better than the mean, and
    below 0 is worse. It is not Excel's RSQ, which ignores bias. An error for constant actuals.
    """

def rsr(
    actual: Any,
    predicted: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Ratio of RMSE to the standard deviation. That is the actuals' sample standard deviation,
    as in R's hydroGOF. An error for constant actuals. 0 is perfect.
    """

def sae(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Sum of absolute errors. In the data's units; it grows with the number of rows.
    0 is perfect.
    """

def see(
    actual: Any,
    predicted: Any,
    parameters: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Standard error of the estimate. The root of SSE / (N - parameters), for a model that was
    fitted to these rows: the Standard Error of Excel's regression, which some packages call RMSE.
    0 is perfect.
    """

def smape(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Symmetric MAPE. The mean of 2|actual - predicted| / (|actual| + |predicted|), as a fraction
    from 0 to 2. A zero predicted as zero counts as 0. 0 is perfect.
    """

def sse(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Sum of squared errors. In squared units; it grows with the number of rows. 0 is perfect.
    """

def theilu(
    actual: Any,
    predicted: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Theil's U2. Errors against those of repeating the last actual, both relative to that
    actual: below 1 beats it. Rows must be in time order. An error after a zero actual.
    0 is perfect.
    """

def tracking(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Tracking signal. The sum of actual - predicted over MAE, from -N to N: positive when the
    predictions are too low. Weights multiply the errors, so their unit does not matter.
    0 is unbiased.
    """

def value_added(
    keys: Any,
    time: Any,
    actual: Any,
    predictions: Any,
    measure: Any = 'WAPE',
    season: Any = 1,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> Any:
    """Forecast value added. A row for Naive, which repeats the series' actual value a season
    earlier, then one for each step: its measure (WAPE if omitted) and what it gains. A positive
    gain is better.
    """

def wape(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Weighted absolute percentage error. The sum of |actual - predicted| over the sum of
    |actual|, as a fraction (0.1 is 10%). Zero actuals count, unless all are zero. 0 is perfect.
    """

def willmott(
    actual: Any,
    predicted: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Willmott's index of agreement, d. 1 - SSE over the largest SSE that values this far from
    the actuals' mean could have: from 0 to 1. 1 is perfect.
    """

def winkler(
    actual: Any,
    lower: Any,
    upper: Any,
    level: Any,
    *, nan_policy: Any = 'raise',
) -> float:
    """Winkler score of prediction intervals. The mean of the width plus 2 / (1 - level) times
    any distance outside, in the data's units. Lower is better.
    """

def wmape(
    actual: Any,
    predicted: Any,
    weights: Any = None,
    *, nan_policy: Any = 'raise',
) -> float:
    """Weighted MAPE. Another name for WAPE: the sum of |actual - predicted| over the sum of
    |actual|, as a fraction (0.1 is 10%). 0 is perfect.
    """
