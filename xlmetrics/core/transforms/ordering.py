"""Lays the rows out series after series, each in time order."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.errors import Cure, OptionError
from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.history import History
from xlmetrics.core.keys import Grouping, combined
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.sorting import order_by, rising
from xlmetrics.core.timeline import Timeline, timeline


class Ordering(NamedTuple):
    #: The rows in their new order; None if they are in it already.
    rows: Indexes | None
    #: How many rows each group has.
    sizes: Indexes
    #: For each row in the new order, its period, where the data has a time.
    steps: Indexes | None = None

    def arrange(self, values: NDArray[Any]) -> NDArray[Any]:
        """A column in the new order."""
        return values if self.rows is None else values.take(self.rows)

    def restore(self, values: Floats, length: int) -> Floats:
        """A column that is in the new order, back in the data's own."""
        if self.rows is None:
            return values
        restored = np.full(length, np.nan)
        restored[self.rows] = values
        return restored

    def history(self, values: Floats) -> History:
        """A column as series in time."""
        return History(self.arrange(values), self.sizes, self.steps)


def by_group(grouping: Grouping) -> Ordering:
    """Each group's rows together, in the order that they have."""
    groups, count = grouping.groups, len(grouping.firsts)
    if (groups[1:] >= groups[:-1]).all():
        return Ordering(None, np.diff(groups.searchsorted(np.arange(count + 1))))
    return Ordering(order_by(groups, count), np.bincount(groups, minlength=count))


def in_time(data: Forecasts, grouping: Grouping) -> Ordering:
    """Each group's rows in time order: that of `data.time`, or else of the rows."""
    if not data.time:
        return by_group(grouping)
    steps = periods_of(data).steps
    groups, count = grouping.groups, len(grouping.firsts)
    span = int(steps.max(initial=0)) + 1
    slots, bound = combined([(groups, count), (steps, span)])
    timed = np.flatnonzero(steps >= 0) if steps.min(initial=0) < 0 else None
    if timed is None and (slots[1:] > slots[:-1]).all():
        return by_group(grouping)._replace(steps=steps)
    rows, slots = rising(slots if timed is None else slots[timed], bound)
    rows = rows if timed is None else timed[rows]
    if (repeats := np.flatnonzero(slots[1:] == slots[:-1])).size:
        first, second = (data.actual.place(int(row)) for row in rows[repeats[0] :][:2])
        raise OptionError(
            f"The values at {first} and at {second} are for the same series and period.",
            cure=Cure.SEPARATE_SERIES,
        )
    sizes = np.bincount(groups if timed is None else groups[timed], minlength=count)
    return Ordering(rows, sizes, steps.take(rows))


def periods_of(data: Forecasts) -> Timeline:
    """The periods of `data.time`. Only a row that has no actual value may lack one."""
    periods = timeline(data.time)
    if periods.steps.min(initial=0) >= 0:
        return periods
    has_value = ~np.isnan(data.actual.values)
    for model in data.models:
        has_value |= np.isinf(model.values)
    if (untimed := has_value & (periods.steps < 0)).any():
        raise OptionError(f"The value at {data.actual.place(int(untimed.argmax()))} has no time.")
    return periods
