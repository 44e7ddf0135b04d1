"""What a Python caller passes, as the labelled table that a table function takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xlmetrics.api.key_arrays import key_of
from xlmetrics.core import arrays
from xlmetrics.core.arrays import NanPolicy
from xlmetrics.core.errors import OptionError, SizeError
from xlmetrics.core.forecasts import Forecasts, KeyedValues, Quantity, WideForecasts
from xlmetrics.core.keys import Key
from xlmetrics.core.precise import Floats
from xlmetrics.core.table import READ_AS, Layout, Table


def read_data(table: Table, nan_policy: NanPolicy, **given: Any) -> tuple[Any, ...]:
    """The data arguments of a table's function."""
    for name, default in table.parameters.items():
        if default is not None and name in given and given[name] is None:
            raise OptionError(f"{name} is None, and cannot be left out.")
    if table.layout is Layout.WIDE:
        return (_wide(nan_policy, **given),)
    if table.layout is Layout.TWO_LISTS:
        return _two_lists(nan_policy, **given)
    if table.layout is Layout.CELLS:
        return (_cells(nan_policy, **given),)
    return (_long(nan_policy, **{READ_AS.get(name, name): each for name, each in given.items()}),)


def _cells(nan_policy: NanPolicy, actual: Any, predicted: Any) -> Forecasts:
    matrix = arrays.floats("actual", actual)
    if matrix.ndim > 2:
        raise SizeError(f"actual must be a series or a matrix, but has the shape {matrix.shape}.")
    truth, forecast = arrays.accepted({"actual": matrix, "predicted": predicted}, nan_policy)
    width = matrix.shape[1] if matrix.ndim == 2 else 1
    return Forecasts(Quantity("actual", truth), (Quantity("predicted", forecast),), width=width)


def _long(
    nan_policy: NanPolicy,
    actual: Any,
    predictions: Any = None,
    weights: Any = None,
    keys: Any = None,
    time: Any = None,
    sum_by: Any = None,
    **models: Any,
) -> Forecasts:
    named = models or _named(predictions, "model")
    data = models or {f"the prediction {name!r}": column for name, column in named.items()}
    weighting = {} if weights is None else {"weights": weights}
    matrix = arrays.floats("actual", actual)
    series = "predicted" not in models
    truth, *rest = arrays.accepted({"actual": matrix} | data | weighting, nan_policy, series=series)
    rows = len(truth)
    return Forecasts(
        Quantity("actual", truth),
        tuple(map(Quantity, named, rest)),
        rest[-1] if weighting else None,
        keys=_keys("key", keys, rows),
        time=_keys("time", time, rows),
        sum_by=_keys("sum_by", sum_by, rows),
        width=1 if matrix.size in (0, 1, *matrix.shape) else matrix.size // len(matrix),
    )


def _wide(nan_policy: NanPolicy, actual: Any, predicted: Any, history: Any) -> WideForecasts:
    truth = _matrix("actual", actual, nan_policy)
    forecast = _matrix("predicted", predicted, nan_policy)
    if truth.shape != forecast.shape:
        raise SizeError(f"actual has the shape {truth.shape}, but predicted has {forecast.shape}.")
    height, width = truth.shape
    past = None if history is None else _matrix("history", history, nan_policy)
    if past is not None and len(past) != height:
        raise SizeError(f"actual has {height} rows, but history has {len(past)}.")
    models = (Quantity("predicted", forecast.ravel()),)
    return WideForecasts(
        Forecasts(Quantity("actual", truth.ravel()), models, width=width),
        Key("index", np.arange(height), np.arange(height)),
        None if past is None else Quantity("history", past.ravel()),
    )


def _two_lists(
    nan_policy: NanPolicy, actual_keys: Any, actual: Any, prediction_keys: Any, predictions: Any
) -> tuple[KeyedValues, ...]:
    ours, theirs = (
        tuple(map(Quantity, named, arrays.accepted(named, nan_policy, series=True)))
        for named in ({"actual": actual}, _named(predictions, "model"))
    )
    return (
        KeyedValues(_keys("key", actual_keys, len(ours[0].values)), ours),
        KeyedValues(_keys("key", prediction_keys, len(theirs[0].values)), theirs),
    )


def _matrix(name: str, values: Any, nan_policy: NanPolicy) -> Floats:
    matrix = np.atleast_2d(arrays.floats(name, values))
    if matrix.ndim > 2:
        raise SizeError(f"{name} must be a matrix, but has the shape {matrix.shape}.")
    arrays.check_values(name, matrix, nan_policy)
    return matrix


def _keys(stem: str, columns: Any, length: int) -> tuple[Key, ...]:
    if columns is None:
        return ()
    return tuple(_key(name, column, length) for name, column in _named(columns, stem).items())


def _key(name: str, column: Any, length: int) -> Key:
    key = key_of(name, column)
    if len(key.codes) != length:
        raise SizeError(f"There are {length} values, but {name} has the shape {key.codes.shape}.")
    return key


def _named(columns: Any, stem: str) -> dict[str, Any]:
    """The columns of a mapping, a data frame or a matrix, or else the one column, by name."""
    is_list = isinstance(columns, list | tuple)
    if isinstance(columns, Mapping) or hasattr(columns, "columns"):
        names = getattr(columns, "column_names", None) or getattr(columns, "columns", columns)
        named = {name: columns[name] for name in names}
        if len(named) < len(names):
            raise OptionError(f"Two {stem} columns have the same name.")
    elif (np.ndim(columns[:1]) if is_list else len(getattr(columns, "shape", ()))) == 2:
        matrix = np.array(columns, object) if is_list else columns
        if is_list and (mask := arrays.mask_of(columns, 2)) is not None:
            matrix[mask] = None
        named = {f"{stem} {number}": column for number, column in enumerate(matrix.T, 1)}
    else:
        named = {stem: columns}
    if not named:
        raise OptionError(f"Give at least one {stem} column.")
    return named
