"""Series in time order, and the value that each had some periods earlier."""

from typing import NamedTuple

import numpy as np

from xlmetrics.core.precise import Floats, Indexes


class History(NamedTuple):
    """Series after series, each oldest first. NaN is a gap, and keeps its place."""

    values: Floats
    #: How many values each series has.
    sizes: Indexes
    #: Each value's place in time, where periods may be missing. It rises within a series.
    steps: Indexes | None = None

    @classmethod
    def of(cls, values: Floats) -> "History":
        """One series, or a matrix with a series in each row."""
        height, width = np.atleast_2d(values).shape
        return cls(values.ravel(), np.full(height, width))

    def earlier(self, lag: int) -> Floats:
        """For each value, that of its own series `lag` periods before, or NaN."""
        found = lagged(self.values, lag)
        if self.steps is None and len(self.sizes) < 2:
            return found
        steps = np.arange(len(found)) if self.steps is None else self.steps
        # The series lie so far apart that none reaches back into another.
        span = int(steps.max(initial=0)) + 1
        lag = min(lag, span)
        slots = np.repeat(np.arange(len(self.sizes), dtype=np.int64) * (span + lag), self.sizes)
        slots += steps
        # Mostly it is `lag` rows before; only the others need a search.
        is_other = np.ones(len(slots), np.bool_)
        is_other[lag:] = slots[lag:] - slots[:-lag] != lag
        others = np.flatnonzero(is_other)
        found[others] = np.nan
        if lag > 1 and self.steps is not None:
            wanted = slots[others] - lag
            before = slots.searchsorted(wanted)
            values = self.values[before]
            found[others] = np.where((slots[before] == wanted) & ~np.isinf(values), values, np.nan)
        return found


def lagged(values: Floats, lag: int) -> Floats:
    """For each value, the one `lag` rows before, or NaN."""
    earlier = np.full(len(values), np.nan)
    earlier[lag:] = values[:-lag]
    earlier[np.isinf(earlier)] = np.nan  # Its own row is blamed already.
    return earlier
