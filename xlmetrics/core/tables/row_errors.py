"""The error of each pair, to look at or to give to a measure that takes differences."""

import numpy as np

from xlmetrics.core.errors import (
    DomainError,
    MetricError,
    NotFiniteError,
    OptionError,
    UndefinedError,
)
from xlmetrics.core.figures import Fault, Figures
from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.measure import Unit
from xlmetrics.core.precise import Floats, Mask
from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.core.table import Layout, Shape, table
from xlmetrics.core.terms import angle_difference, error, relative_error

_BAD = NotFiniteError("The value at {at} is infinite.")
_ZERO = UndefinedError("The actual value at {at} is zero, which has no percentage.")
_NO_LOGARITHM = DomainError("The pair at {at} has a value of 0 or less, which has no logarithm.")
#: Each kind's term, and its unit. A distance is made from the differences in a row.
_KINDS = {
    "difference": (error, Unit.DATA),
    "percent": (relative_error, Unit.FRACTION),
    "log": (lambda a, p: np.log(a) - np.log(p), Unit.NONE),
    "angle": (angle_difference, Unit.DATA),
    "distance": (error, Unit.DATA),
}


@table("actual, predicted, [kind]", layout=Layout.CELLS, shape=Shape.BARE)
def errors(data: Forecasts, kind: str = "difference") -> ResultTable:
    """Each pair's actual - predicted, with no header and with gaps kept, as in RMSE(ERRORS(...)).
    "percent" divides by the actual; "log" takes logarithms first; "angle" goes the short way, in
    degrees; "distance" takes each row for a point.

    >>> errors([10, 350], [350, 10], "angle")
    array([ 20., -20.])
    """
    if kind == "distance" and data.width < 2:
        raise OptionError("A distance needs a point in each row, with a column per coordinate.")
    actual, predicted = data.pair()
    term, unit = _KINDS[kind]
    width = data.width if kind == "distance" else 1
    with np.errstate(all="ignore"):
        values = term(actual, predicted)
        if width > 1:
            values = np.hypot.reduce(values.reshape(-1, width), axis=1)
    if np.count_nonzero(np.isfinite(values)) == len(values):
        return ResultTable((ResultColumn("Error", values, unit),))
    figures = _with_reasons(values, actual, predicted, kind, width).explained(data.explain)
    return ResultTable((ResultColumn.of("Error", figures, unit),))


def _with_reasons(
    values: Floats, actual: Floats, predicted: Floats, kind: str, width: int
) -> Figures:
    """Each value is of `width` pairs. One with a gap stays NaN, and has no reason."""
    missing = np.isnan(actual) | np.isnan(predicted)
    reasons: list[tuple[Mask, MetricError]] = [(np.isinf(predicted), _BAD)]
    if kind == "percent":
        reasons.append(((actual == 0) & ~missing, _ZERO))
    if kind == "log":
        reasons.append((np.minimum(actual, predicted) <= 0, _NO_LOGARITHM))
    starts = np.arange(len(values)) * width
    rows = [(bad.reshape(-1, width), why) for bad, why in reasons]
    faults = [Fault(bad.sum(axis=1) > 0, why, starts + bad.argmax(axis=1)) for bad, why in rows]
    gaps = missing.reshape(-1, width).any(axis=1)
    figures = Figures.of(np.where(gaps, 0, values), faults)
    figures.values[gaps] = np.nan
    return figures
