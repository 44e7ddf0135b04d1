"""Puts each row into the day, week, month, quarter or year that holds its date."""

from dataclasses import dataclass, replace

import numpy as np

from xlmetrics.core.errors import OptionError
from xlmetrics.core.forecasts import KeyedValues
from xlmetrics.core.keys import Key, group_by
from xlmetrics.core.precise import Floats
from xlmetrics.core.timeline import dates_of, days_of, moments_of
from xlmetrics.core.transforms.sums import added

#: The most days that each has.
LENGTHS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
#: A cell does not say whether its number is a date. One below this, in 1927, is taken for none.
_EARLIEST = 10_000


@dataclass(frozen=True)
class Calendar:
    #: From 1 for January, and from 0 for Monday.
    first_month: int = 1
    first_weekday: int = 0

    def starts(self, days: Floats, period: str) -> Floats:
        """The first day of the period that holds each of these."""
        days = np.floor(days + 1e-8)
        if period not in _MONTHS:
            return days - (days - 2 - self.first_weekday) % LENGTHS[period]  # Day 2 was a Monday.
        months = moments_of(days).astype("M8[M]")
        months -= (months.astype(np.int64) + 1 - self.first_month) % _MONTHS[period]
        return days_of(months.astype("M8[D]"))

    def next_starts(self, days: Floats, period: str) -> Floats:
        return self.starts(self.starts(days, period) + LENGTHS[period], period)


def relabelled(key: Key, labels: np.ndarray) -> Key:
    """With a new label for each of its own, of which several may be one. Its blank stays."""
    given = np.arange(len(labels)) != key.blank
    distinct, codes = np.unique(labels[given], return_inverse=True)
    new = np.full(len(labels), len(distinct))
    new[given] = codes
    every = np.concatenate([distinct.astype(object), key.labels[~given].astype(object)])
    return replace(
        key, codes=new.take(key.codes), labels=every, blank=-1 if given.all() else len(distinct)
    )


def added_up(side: KeyedValues, period: str) -> KeyedValues:
    """One row for the rows that share their keys, once the last key has become the period."""
    *others, time = side.keys
    if period != "all":
        time = relabelled(time, _period_names(time, period))
    elif others:
        time = relabelled(time, np.full(len(time.labels), "All"))
    sums = group_by((*others, time), len(time.codes))
    return KeyedValues(
        tuple(key.take(sums.firsts) for key in (*others, time)),
        tuple(added(each, np.isfinite(each.values), None, sums) for each in side.columns),
    )


def _period_names(time: Key, period: str) -> np.ndarray:
    """As text, which needs no format in a cell: 2026-01-05, 2026-01, 2026-Q1 or 2026."""
    every = np.arange(len(time.labels))
    given, days = every[every != time.blank], np.full(len(every), float(_EARLIEST))
    if given.size:
        days[given] = dates_of(replace(time, codes=every, dated=True), given)
    if not (is_date := (days >= _EARLIEST) & (days < 3e6)).all():
        raise OptionError(
            f'"{time.labels[is_date.argmin()]}" in {time.name} is no date. With a period, the last '
            "key of each list must hold dates, or text such as 2026-01."
        )
    names = np.datetime_as_string(moments_of(Calendar().starts(days, period))).tolist()
    if period == "quarter":
        return np.array([f"{name[:4]}-Q{int(name[5:7]) // 3 + 1}" for name in names])
    return np.array([name[: {"month": 7, "year": 4}.get(period)] for name in names])
