"""Makes a table's Python function: arrays in, and arrays or plain values out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from xlmetrics.api.inputs import read_data
from xlmetrics.core.errors import MetricError, OptionError
from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.precise import Floats
from xlmetrics.core.python_function import python_function
from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.table import Shape, Table


def table_function(table: Table) -> Callable[..., Any]:
    parameters = dict(table.parameters)
    parameters.pop("codes", None)  # Only cells mix labels with numbers.
    if table.shape is not Shape.CHECK:
        parameters["nan_policy"] = "raise"
    function = python_function(table.compute, parameters, partial(_run, table))
    function.__module__ = "xlmetrics.api"
    return function


def _run(table: Table, given: dict[str, Any]) -> Any:
    settings = {name: given.pop(name) for name in table.settings}
    if table.shape is Shape.CHECK:
        return _check(table, given, settings)
    data = read_data(table, **given)
    result = table.run(*data, **settings)
    return _bare(result, *data) if table.shape is Shape.BARE else _shaped(table, result)


def _bare(result: ResultTable, data: Forecasts) -> Floats:
    """An undefined figure raises, since NaN would pass for a gap and be left out unnoticed."""
    (column,) = result.columns
    for _, error in column.errors():
        raise error
    is_matrix = data.width > 1 and len(result) == len(data)
    return column.values.reshape(-1, data.width) if is_matrix else column.values


def _shaped(table: Table, result: ResultTable) -> Any:
    shown = [column for column in result.columns if column.role is not Role.CAPTION]
    names = list(map(_name, shown))
    if len(set(names)) < len(names):
        clash = next(name for name in names if names.count(name) > 1)
        raise OptionError(f"A column may not be named {clash!r}, like another of the result's.")
    if table.shape is not Shape.RECORD:
        return {name: column.values for name, column in zip(names, shown, strict=True)}
    values = {name: column.values.item() for name, column in zip(names, shown, strict=True)}
    return table.record(**values)


def _name(column: ResultColumn) -> str:
    if column.role is Role.RESULT:
        return column.name.lower().replace(" ", "_").replace("-", "_")
    return "index" if column.role is Role.ROW else column.name


def _check(table: Table, given: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    """Whatever is wrong with the data is a reason in the result, not an exception."""
    try:
        data = read_data(table, **given, nan_policy="omit")
    except MetricError as error:
        return {"used": 0, "left_out": 0, "value": None, "reason": str(error)}
    used, left_out, measure = table.run(*data, **settings).columns
    reason = next((str(error) for _, error in measure.errors()), None)
    return {
        "used": used.values.item(),
        "left_out": left_out.values.item(),
        "value": None if np.isnan(measure.values[0]) else measure.values.item(),
        "reason": reason,
    }
