"""A Python caller's column of labels as a `Key`.

A data frame's library numbers its own labels, which is far quicker than making Python strings.
"""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.arrays import is_missing_type, mask_of
from xlmetrics.core.errors import OptionError, SizeError
from xlmetrics.core.keys import Key, number_distinct
from xlmetrics.core.precise import Indexes, Mask

#: Each row's code, the labels, and the blank label's code or -1.
Numbered: TypeAlias = tuple[Indexes, NDArray[Any], int]


def key_of(name: str, column: Any) -> Key:
    """Labels match as `==` has them. None, NaN, NA and masked values are all the blank label."""
    library = type(column).__module__.partition(".")[0]
    reader = {"pandas": _from_pandas, "polars": _from_polars, "pyarrow": _from_arrow}.get(library)
    try:
        return Key(name, *(reader(column) if reader else _from_array(name, column)))
    except TypeError as error:
        raise OptionError(f"{name} has a value that cannot be a label: {error}.") from error


def _from_array(name: str, column: Any) -> Numbered:
    # Left to numpy, 1 and "1" would become one label.
    is_list = isinstance(column, list | tuple)
    keys = np.fromiter(column, object, len(column)) if is_list else np.asarray(column)
    if keys.ndim != 1:
        raise SizeError(f"{name} must be one column, but has the shape {keys.shape}.")
    if (mask := mask_of(column, 1)) is not None and mask.any():
        keys = np.where(mask, np.array(None), keys.astype(object))
    try:
        codes, firsts = number_distinct(keys)
    except TypeError:  # The missing values of pandas and numpy.ma cannot be compared.
        keys = _with_none(keys)
        codes, firsts = number_distinct(keys)
    labels = keys[firsts]
    blank = labels != labels
    if labels.dtype == object:
        blank |= np.equal(labels, np.array(None))
    return codes, labels, _position(blank)


def _position(blank: Mask) -> int:
    return int(blank.argmax()) if blank.any() else -1


def _with_none(keys: NDArray[Any]) -> NDArray[Any]:
    return np.fromiter((None if is_missing_type(type(key)) else key for key in keys), object)


def _from_pandas(column: Any) -> Numbered:
    codes, distinct = column.factorize(use_na_sentinel=False)
    blank = _position(distinct.isna())
    if blank < 0 or distinct.dtype.kind in "fmM":
        return codes, np.asarray(distinct), blank
    # NaN would turn whole numbers into floats, and merge the large ones.
    labels = np.asarray(distinct.astype(object)).copy()
    labels[distinct.isna()] = None
    return codes, labels, blank


def _from_polars(column: Any) -> Numbered:
    polars, dtype = sys.modules["polars"], column.dtype
    if dtype in (polars.String, polars.Categorical, polars.Enum):
        codes, firsts = number_distinct(column.hash().to_numpy())
        labels = column[firsts]
        if not labels[codes].equals(column):  # Two labels have one hash.
            return _from_array(column.name, column.to_list())
        blank = _position(labels.is_null().to_numpy()) if labels.null_count() else -1
        return codes, labels.to_numpy(), blank
    whole = column.null_count() and column.dtype.is_integer()
    return _from_array(column.name, column.to_list() if whole else column.to_numpy())


def _from_arrow(column: Any) -> Numbered:
    whole = column.combine_chunks() if hasattr(column, "combine_chunks") else column
    encoded = whole if hasattr(whole, "indices") else whole.dictionary_encode()
    indexes = encoded.indices.cast("int64").fill_null(len(encoded.dictionary)).to_numpy()
    codes, firsts = number_distinct(indexes)
    merged, labels, blank = _from_array("", whole.take(firsts).to_pylist())  # NaN and null are one.
    return merged[codes], labels, blank
