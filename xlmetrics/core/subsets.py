"""A measure on many overlapping subsets of the rows, in bounded memory and time."""

from collections.abc import Callable

import numpy as np

from xlmetrics.core.errors import DomainError
from xlmetrics.core.figures import Figures
from xlmetrics.core.measure import Measure
from xlmetrics.core.precise import Floats, Indexes, precisely
from xlmetrics.core.samples.groups import Groups

#: The most rows that all the subsets of one call may add up to: some seconds of work.
MAX_WORK = 400_000_000
#: Decimals are about this many times as slow as floats.
_DECIMAL_COST = 200
_BATCH = 1 << 16


def on_subsets(
    measure: Measure,
    actual: Floats,
    predicted: Floats,
    shape: tuple[int, int],
    rows_of: Callable[[int, int], Indexes],
    too_much: str,
) -> Figures:
    """A figure for each row of a matrix of row numbers, in which -1 is a gap.

    The matrix has the given shape. `rows_of(start, stop)` makes one slice of it at a time.
    """
    count, width = shape
    if count * width > MAX_WORK:
        raise DomainError(too_much)
    columns = np.append(actual, np.nan), np.append(predicted, np.nan)
    step = max(1, _BATCH // width)

    def batch(start: int, exact: bool) -> Figures:
        rows = rows_of(start, min(start + step, count))
        sample = Groups.of_rows(*(column.take(rows) for column in columns))
        return measure.figures_as(sample.fork(exact)).relocated(rows.ravel())

    def compute(exact: bool) -> Figures:
        if exact and count * width * _DECIMAL_COST > MAX_WORK:
            raise DomainError(
                "Values near 1e154 or 1e-154 and beyond need slow arithmetic, and there are too "
                "many rows for it; rescale or round the data."
            )
        return Figures.joined([batch(start, exact) for start in range(0, count, step)])

    return precisely(compute)
