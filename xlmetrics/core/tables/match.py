"""Two lists as one table."""

import numpy as np

from xlmetrics.core.figures import Figures
from xlmetrics.core.forecasts import KeyedValues, Quantity
from xlmetrics.core.measure import Unit
from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.table import Layout, table
from xlmetrics.core.transforms.matching import match, with_zeros
from xlmetrics.core.transforms.periods import added_up

_STATUS = np.array(["", "No prediction", "No actual", "Matched"], object)


@table(
    "actual_keys, actual, prediction_keys, predictions, [missing], [period]",
    layout=Layout.TWO_LISTS,
)
def error_match(
    actuals: KeyedValues, forecasts: KeyedValues, missing: str = "gap", period: str | None = None
) -> ResultTable:
    """Lines up actual values and predictions from two lists by their keys, such as product and
    month, for the other functions to score. Every row of either list appears, with its status.
    """
    if period:
        actuals, forecasts = added_up(actuals, period), added_up(forecasts, period)
    matched = match(actuals, forecasts)
    data = matched.data
    if missing == "zero":  # Of several keys, the last is the period.
        data = with_zeros(matched, data.keys[1:][-1:])
    status = matched.in_actuals + 2 * matched.in_predictions
    return ResultTable(
        (
            *map(ResultColumn.of_key, data.keys),
            _values("Actual", data.actual, Role.RESULT),
            *(_values(model.name, model, Role.GIVEN) for model in data.models),
            ResultColumn.of_labels("Status", _STATUS, status),
        )
    )


def _values(name: str, column: Quantity, role: Role) -> ResultColumn:
    """A gap stays a gap, and a bad value is an error in its own cell."""
    bad = np.isinf(column.values)
    if not bad.any():
        return ResultColumn(name, column.values, Unit.DATA, role)
    values, rows = np.where(bad, np.nan, column.values), np.arange(len(bad))
    faults = Figures(values, np.where(bad, 0, -1), rows, (lambda row: column.fault(row or 0),))
    return ResultColumn(name, values, Unit.DATA, role, faults)
