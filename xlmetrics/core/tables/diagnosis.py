"""Where the error comes from: which rows, and bias, scatter or timing."""

import numpy as np

from xlmetrics.core.errors import UndefinedError
from xlmetrics.core.figures import Fault, Figures
from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.measure import Unit
from xlmetrics.core.measures.fit import kge_and_parts
from xlmetrics.core.precise import Indexes
from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.samples.groups import Groups
from xlmetrics.core.samples.whole import Whole
from xlmetrics.core.sorting import largest
from xlmetrics.core.table import Shape, table
from xlmetrics.core.terms import error

_PERFECT = UndefinedError("Every prediction is exact, so there is no error to share out.")
_ALONE = UndefinedError("No pair is left without this one.")


@table("actual, predicted, [count]", report_sheet="Largest misses")
def error_outliers(data: Forecasts, count: int = 5) -> ResultTable:
    """The rows with the largest errors (actual - predicted), each one's share of the MSE as a
    fraction, and the RMSE without that one row.
    """
    actual, predicted = data.pair()
    sample = Whole((actual, predicted))
    n = sample.count
    worst, errors, shares, without = sample.precisely(lambda s: _worst(s, min(count, n)))
    rows = np.flatnonzero(~(np.isnan(actual) | np.isnan(predicted)))[worst]
    return ResultTable(
        (
            ResultColumn("Row", rows, role=Role.ROW),
            ResultColumn("Actual", actual[rows], Unit.DATA),
            ResultColumn("Predicted", predicted[rows], Unit.DATA),
            ResultColumn.of("Error", errors, Unit.DATA),
            ResultColumn.of("Share of MSE", shares, Unit.FRACTION),
            ResultColumn.of("RMSE without", without, Unit.DATA),
            ResultColumn("N", np.full(len(rows), n)),
        )
    )


def _worst(s: Whole, count: int) -> tuple[Indexes, Figures, Figures, Figures]:
    """The pairs that miss most: their errors, their shares, and the RMSE without each."""
    errors = error(*s.columns)
    worst = largest(np.abs(errors), count)
    squares = np.square(errors)
    total, top = s.trusted(squares.sum()), squares[worst]
    s.trusted(top.min())
    without = total - top
    # Only the worst row can be most of the total, where subtracting it would lose the rest.
    squares[worst[0]] *= 0
    without[0] = s.trusted(squares.sum())
    shares = Figures.of(top / total, [Fault(np.full(count, total == 0), _PERFECT)])
    rest = Figures.of(
        np.sqrt(without / (s.count - 1)), [Fault(np.full(count, s.count == 1), _ALONE)]
    )
    return worst, Figures.of(errors[worst]), shares, rest


@table("actual, predicted", shape=Shape.RECORD)
def mse_parts(data: Forecasts) -> ResultTable:
    """MSE split into squared bias, which a constant shift would remove, and the errors' variance,
    with each part's share as a fraction.
    """
    pairs = Whole(data.pair())
    return Groups(np.array([pairs.count]), pairs.columns).precisely(_mse_parts)


def _mse_parts(s: Groups) -> ResultTable:
    mse, bias, variance = s.mean_square(error), s.mean(error) ** 2, s.variance(error)
    perfect = [Fault(mse == 0, _PERFECT)]
    return ResultTable(
        (
            ResultColumn("N", s.count),
            ResultColumn.of("MSE", Figures.of(mse), Unit.SQUARED),
            ResultColumn.of("Squared bias", Figures.of(bias), Unit.SQUARED),
            ResultColumn.of("Variance", Figures.of(variance), Unit.SQUARED),
            ResultColumn.of("Bias share", Figures.of(bias / mse, perfect), Unit.FRACTION),
            ResultColumn.of("Variance share", Figures.of(variance / mse, perfect), Unit.FRACTION),
        )
    )


@table("actual, predicted, [version]", shape=Shape.RECORD)
def kge_parts(data: Forecasts, version: int = 2009) -> ResultTable:
    """KGE with its parts, as in HydroErr: the correlation, and the ratios of spread and of mean,
    each predicted over actual. A ratio above 1 means that the predictions vary too much, or are too
    high. 1 is perfect for each.
    """
    sample = Whole(data.pair())
    parts = Figures.of(sample.precisely(lambda s: kge_and_parts(s, version)))
    names = enumerate(("KGE", "Correlation", "Spread ratio", "Mean ratio"))
    columns = [ResultColumn.of(name, parts[at : at + 1], Unit.NONE) for at, name in names]
    return ResultTable((ResultColumn("N", np.array([sample.count])), *columns))
