"""Turns what a Python caller passes into float arrays, or says why it cannot."""

from decimal import Decimal
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from xlmetrics.core.errors import Cure, DomainError, NotFiniteError, OptionError, SizeError
from xlmetrics.core.precise import Floats, Mask

NanPolicy: TypeAlias = Literal["raise", "omit"]
_FLOAT = np.dtype(np.float64)


def floats(name: str, values: ArrayLike) -> Floats:
    """The values in their own shape. None, pandas' NA and masked values become NaN."""
    if type(values) is np.ndarray and values.dtype is _FLOAT:
        return values
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        result = _from_objects(array) if array.dtype == object else array.astype(_FLOAT, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise OptionError(f"{name} must hold numbers: {error}.") from error
    mask = mask_of(values, result.ndim)
    return result if mask is None else np.where(mask, np.nan, result)


def is_missing_type(kind: type) -> bool:
    """Whether it is None's, or that of a library's own mark for "no value"."""
    return kind.__name__ in ("NoneType", "NAType", "NaTType", "MaskedConstant")


def mask_of(values: Any, dimensions: int) -> Mask | None:
    """What numpy's masked arrays hide, also where they are the rows of a list."""
    if isinstance(values, list | tuple) and dimensions > 1:
        masks = [mask_of(row, dimensions - 1) for row in values]
        if all(mask is None for mask in masks):
            return None
        nothing = np.zeros(np.shape(values[0]), np.bool_)
        return np.array([nothing if mask is None else mask for mask in masks])
    if not isinstance(values, np.ndarray):
        return None
    mask = getattr(values, "_mask", None)  # Without importing numpy.ma, which is slow.
    return mask if isinstance(mask, np.ndarray) else None


def _from_objects(array: NDArray[np.object_]) -> Floats:
    """numpy itself would read text as a number, and a duration as its count of any unit."""
    for kind in set(map(type, array.flat)):
        if is_missing_type(kind):
            if kind is not type(None):
                is_it = np.fromiter((type(each) is kind for each in array.flat), np.bool_)
                array = np.where(is_it.reshape(array.shape), np.nan, array)
        elif kind is np.timedelta64 or not issubclass(kind, Real | Decimal | np.bool_):
            raise TypeError(f"it has a value of the type {kind.__name__}")
    return array.astype(_FLOAT)


def paired(arguments: dict[str, ArrayLike], *, series: bool = False) -> list[Floats]:
    """Flat arrays of one length. Nothing is broadcast. A `series` may not be a block."""
    columns = []
    shape = None
    for name, values in arguments.items():
        array = floats(name, values)
        if array.ndim != 1:
            array = array.ravel() if array.size in (1, *array.shape) else array
            if series and array.ndim > 1:
                raise OptionError(f"{name} must be one series, but has the shape {array.shape}.")
        if shape is not None and array.shape != shape:
            first = next(iter(arguments))
            raise SizeError(f"{first} has the shape {shape}, but {name} has {array.shape}.")
        shape = array.shape
        columns.append(array if array.ndim == 1 else array.ravel())
    return columns


def check_values(name: str, values: Floats, nan_policy: NanPolicy) -> None:
    """Refuse infinities, negative weights and, unless they are to be omitted, NaNs."""
    if nan_policy not in ("raise", "omit"):
        raise OptionError(f'nan_policy must be "raise" or "omit", not {nan_policy!r}.')
    if np.count_nonzero(np.isfinite(values)) < values.size:
        if np.isinf(values).any():
            raise NotFiniteError(f"{name} is infinite at {{at}}.", int(np.isinf(values).argmax()))
        if nan_policy == "raise":
            first = int(np.isnan(values).argmax())
            raise NotFiniteError(f"{name} is NaN at {{at}}.", first, cure=Cure.OMIT_NAN)
    if name == "weights" and (values < 0).any():
        raise DomainError("The weight at {at} is negative.", int((values < 0).argmax()))


def accepted(
    arguments: dict[str, ArrayLike], nan_policy: NanPolicy, *, series: bool = False
) -> list[Floats]:
    """`paired`, with every value checked."""
    columns = paired(arguments, series=series)
    for name, column in zip(arguments, columns, strict=True):
        check_values(name, column, nan_policy)
    return columns
