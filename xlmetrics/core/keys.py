"""Key columns, and the groups that they form."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.hashing import first_equal_rows
from xlmetrics.core.precise import Floats, Indexes

T = TypeVar("T")
#: In a browser it is only 2**31 - 1, which two keys of 50,000 labels pass together.
_LARGEST_INDEX = np.iinfo(np.intp).max
#: A dictionary of so many different texts outgrows the cache, and their hashes are quicker.
_MANY_TEXTS = 20_000
_SEARCH_STEP = 1 << 15


@dataclass(frozen=True, eq=False)
class Key:
    """A column of labels, such as products or months. Each distinct label is stored once."""

    name: str
    #: For each row, its index in `labels`.
    codes: Indexes
    labels: NDArray[Any]
    #: The code of the rows that have no label, or -1.
    blank: int = -1
    #: Whether labels that differ only in letter case are one, as in a spreadsheet.
    ignores_case: bool = False
    #: Whether labels that are numbers are known to be dates, counted in days.
    dated: bool = False

    def take(self, rows: Indexes | slice) -> "Key":
        return replace(self, codes=take(self.codes, rows))

    def at(self, rows: Indexes | slice) -> NDArray[Any]:
        """The labels of these rows."""
        return self.labels.take(take(self.codes, rows))


def as_floats(labels: NDArray[Any]) -> Floats | None:
    """The labels, if all are floats, as a sheet's dates are. They then need no loop."""
    is_objects = labels.dtype == object and len(labels) and type(labels[0]) is float
    if labels.dtype == np.float64 or (is_objects and set(map(type, labels.tolist())) == {float}):
        return labels.astype(np.float64, copy=False)
    return None


def take(values: NDArray[Any], rows: Indexes | slice) -> NDArray[Any]:
    """`values[rows]`, by the quicker way."""
    return values[rows] if isinstance(rows, slice) else values.take(rows)


def codes_in_use(codes: NDArray[Any]) -> Indexes:
    """The distinct codes, rising."""
    return np.flatnonzero(np.bincount(codes))


class Grouping(NamedTuple):
    """Groups are numbered from 0, in the order in which they first appear."""

    #: Each row's group.
    groups: Indexes
    #: Each group's first row.
    firsts: Indexes


def group_by(keys: Sequence[Key], length: int) -> Grouping:
    """The groups of rows that agree in every key. With no keys, all the rows are one group."""
    if not keys:
        return Grouping(np.zeros(length, np.intp), np.zeros(1, np.intp))
    return number_distinct(combined([(key.codes, len(key.labels)) for key in keys])[0])


def count_groups(keys: Sequence[Key]) -> int:
    """How many groups one or more keys form."""
    codes, bound = combined([(key.codes, len(key.labels)) for key in keys])
    if bound > 32 * len(codes):
        return len(number_distinct(codes).firsts)
    is_used = np.zeros(bound, np.bool_)
    is_used[codes] = True
    return int(np.count_nonzero(is_used))


def combined(columns: Sequence[tuple[Indexes, int]]) -> tuple[Indexes, int]:
    """Columns of codes, each with a bound, as one that sorts as they do. The first counts most."""
    codes, count = columns[0]
    for inner, span in columns[1:]:
        if count * span > 1 << 62:
            distinct, codes = np.unique(codes, return_inverse=True)
            count = len(distinct)
        codes, count = np.multiply(codes, span, dtype=np.int64), count * span
        codes += inner
    if count > _LARGEST_INDEX:
        distinct, codes = np.unique(codes, return_inverse=True)
        count = len(distinct)
    return codes.astype(np.intp, copy=False), count


def number_distinct(keys: NDArray[Any]) -> Grouping:
    """Group the equal values of one array. None and NaN are one value."""
    if not len(keys):
        return Grouping(np.zeros(0, np.intp), np.zeros(0, np.intp))
    glimpse = keys[:64]
    if len(keys) > 1000 and 2 * np.count_nonzero(glimpse[1:] == glimpse[:-1]) > len(glimpse):
        # Sorted data repeats each key; comparing neighbours is far cheaper than looking them up.
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
        groups, firsts = _grouped(keys.take(starts))
        return Grouping(np.repeat(groups, np.diff(starts, append=len(keys))), starts.take(firsts))
    return _grouped(keys)


def number_rows(words: NDArray[np.uint64]) -> Grouping:
    """Group the equal rows of a matrix."""
    return numbered(first_equal_rows(words))


def numbered(first_rows: Indexes) -> Grouping:
    """The groups, from the first row of each row's group."""
    firsts = np.flatnonzero(first_rows == np.arange(len(first_rows)))
    numbers = np.empty(firsts.max(initial=0) + 1, np.intp)
    numbers[firsts] = np.arange(len(firsts))
    return Grouping(numbers.take(first_rows), firsts)


def _grouped(keys: NDArray[Any]) -> Grouping:
    kind = keys.dtype.kind
    if kind in "biu" and 0 <= keys.min() <= keys.max() <= 4 * len(keys) + 1000:
        return _by_first_appearance(keys.astype(np.intp, copy=False))
    if kind == "O" and _are_many_texts(keys):
        hashes = np.fromiter(map(hash, keys), np.int64, len(keys))
        first_rows = first_equal_rows(hashes.view(np.uint64)[:, None])
        again = np.flatnonzero(first_rows != np.arange(len(keys)))
        if (keys.take(again) == keys.take(first_rows.take(again))).all():
            return numbered(first_rows)
    if kind not in "iufmM" or keys.itemsize > 8 or len(keys) < 100:
        return _by_first_appearance(_codes(keys))
    if kind == "f":
        keys = np.add(keys, 0.0, dtype=np.float64)  # No negative zero,
        keys[np.isnan(keys)] = np.nan  # and one kind of NaN.
    elif kind in "iu":
        keys = keys.astype(np.int64, copy=False)
    return number_rows(keys.view(np.uint64)[:, None])


def _are_many_texts(keys: NDArray[Any]) -> bool:
    if len(keys) < _MANY_TEXTS or not set(map(type, keys)) <= {str, type(None)}:
        return False
    return len(set(keys[:1000])) == len(keys[:1000])


def _codes(keys: NDArray[Any]) -> Indexes:
    """Small numbers that are equal where the objects are."""
    codes, found = factorize(keys if keys.dtype == object else keys.tolist())
    if set(map(type, found)) <= {str, int, type(None)}:
        return codes.astype(np.intp)
    distinct = np.fromiter(found, object, len(found))
    missing = (distinct != distinct) | np.equal(distinct, np.array(None))
    if np.count_nonzero(missing) > 1:
        codes = np.where(missing[codes], missing.argmax(), codes)
    return codes.astype(np.intp)


def factorize(values: Collection[T], *first: T) -> tuple[NDArray[np.int32], tuple[T, ...]]:
    """Each value's index among the distinct values, and those, after any that must be `first`."""
    code_of = numbering(*first)
    return codes_of(values, code_of), tuple(code_of)


def numbering(*first: T) -> defaultdict[T, int]:
    """A dictionary that gives each new value the next number."""
    return defaultdict(count(len(first)).__next__, zip(first, count()))


def codes_of(values: Collection[T], code_of: Mapping[T, int]) -> NDArray[np.int32]:
    """The quickest way through a dictionary and into an array that Python has."""
    found = itemgetter(*values)(code_of) if len(values) > 1 else [code_of[v] for v in values]
    return np.frombuffer(array("I", found), np.int32)


def _by_first_appearance(codes: Indexes) -> Grouping:
    """Mostly every code has appeared long before the end, and the search stops there."""
    first_row = np.full(codes.max() + 1, len(codes))
    least, step = codes.min(), max(_SEARCH_STEP, 4 * len(first_row))
    for start in range(0, len(codes), step):
        some = codes[start : start + step]
        np.minimum.at(first_row, some, np.arange(start, start + len(some)))
        if first_row[least:].max() < len(codes):
            break
    firsts = np.sort(first_row[first_row < len(codes)])
    first_row[codes.take(firsts)] = np.arange(len(firsts))
    return Grouping(first_row.take(codes), firsts)
