"""Puts a column of dates or periods in order, and counts periods so that missing ones show."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from itertools import takewhile
from math import nan
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.errors import OptionError
from xlmetrics.core.keys import Key, as_floats, codes_in_use
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.text.dates import EPOCH_1900, serial
from xlmetrics.text.fiscal import as_written, fiscal_period, fiscal_year, says_fiscal
from xlmetrics.text.months import month_number
from xlmetrics.text.periods import month_counts, numbered_weeks, read_periods

_MONTH = 365.2425 / 12
#: The periods in a season, by the length of a period in days.
_SEASONS = {1 / 96: 96, 1 / 48: 48, 1 / 24: 24, 1: 7, 7: 52, _MONTH: 12, 3 * _MONTH: 4}
#: A ledger has twelve periods, and up to four more for closing the year.
_MOST_PERIODS = 16
_NUMBERED = re.compile(r"\s*(\D*?)\s*(\d{1,15}(?:\.\d+)?)\s*(\D*?)\s*")


class Timeline(NamedTuple):
    #: Each row's period, counted from 0; -1 where it has none.
    steps: Indexes
    #: How many periods make a day, a week or a year, where dates show it.
    season: int | None


def timeline(time: Sequence[Key]) -> Timeline:
    """The periods of one column, or of several such as year and month, the longest unit first."""
    steps, season = _column_timeline(time[0])
    for key in time[1:]:
        inner = _column_timeline(key, may_wrap=False).steps
        if key is time[1] and (first := _known_first_month(time[0], key)) > 1:
            inner = np.where(inner < 0, -1, (month_numbers(key)[key.codes] - first) % 12)
        span = int(inner.max(initial=0)) + 1
        steps = np.where((steps < 0) | (inner < 0), -1, steps * span + inner)
        season = span if span in _SEASONS.values() else None
    return Timeline(steps, season)


def _known_first_month(year: Key, month: Key) -> int:
    if not (first := first_month(year, month)) and may_be_fiscal(year, month):
        raise OptionError(
            f"The rows do not show with which month {year.name} starts; sort them in time, or use "
            "dates or the periods' numbers."
        )
    return first or 1


def month_numbers(key: Key) -> Indexes:
    """For each label, its month from 1 to 12, by its name or its number; or else 0."""
    found = [month_number(x) if isinstance(x, str) else x for x in key.labels.tolist()]
    return np.array([x if x in range(1, 13) else 0 for x in found], np.intp)


def first_month(year: Key, month: Key) -> int | None:
    """The month with which each year begins, if neighbouring rows show it."""
    if len(month.labels) > 13 or len(year.labels) > 200 or len(year.codes) < 2:
        return None
    years, months = year_numbers(year)[year.codes], month_numbers(month)[month.codes]
    years, months = (each[(years > 0) & (months > 0)] for each in (years, months))
    if not years.size:
        return None
    if not np.ptp(years):
        # July to June may also be a series that starts late, and then one that does not.
        order, counts = np.unique(months, return_index=True, return_counts=True)[1:]
        run = months[np.sort(order)]
        is_one_run = (np.diff(run) % 12 == 1).all() and not np.ptp(counts)
        return int(run[0]) if is_one_run and (run[0] == 1 or 1 in run) else None
    turns, passes_december = set(), False
    for way in (1, -1):  # The newest may come first.
        later, gain = months[::way][1:], np.diff(years[::way])
        is_next = np.diff(months[::way]) % 12 == 1
        turns |= set(np.unique(later[is_next & (gain == 1)]).tolist())
        passes_december |= bool((is_next & (later == 1) & (gain == 0)).any())
    return turns.pop() if len(turns) == 1 and (passes_december or 1 in turns) else None


def may_be_fiscal(year: Key, month: Key) -> bool:
    """Whether the year is called fiscal and the months have names, which do not give its order."""
    names = [x for at, x in enumerate(month.labels[:14].tolist()) if at != month.blank]
    are_named = len(names) > 1 and all(isinstance(x, str) and month_number(x) for x in names)
    return are_named and is_fiscal(year)


def is_fiscal(year: Key) -> bool:
    return says_fiscal(year.name) or says_fiscal(str(year.labels[0]))


def year_numbers(key: Key) -> Indexes:
    """For each label, the year that it names, or else 0."""
    texts = (str(x).removesuffix(".0") for x in key.labels.tolist())
    return np.array([fiscal_year(text) or 0 for text in texts], np.intp)


def moments_of(days: Floats) -> NDArray[np.datetime64]:
    """The whole days that these numbers stand for."""
    return np.asarray(
        np.datetime64(EPOCH_1900, "D") + np.floor(days.clip(-1e7, 1e7)).astype("m8[D]")
    )


def months_since_1970(days: Floats) -> NDArray[np.int64]:
    """The month that holds each day, with January 1970 as 0."""
    return moments_of(days).astype("M8[M]").astype(np.int64)


def written_periods(numbers: Floats) -> list[str] | None:
    """As text, if all are periods that a sheet took for numbers, as it does 01.2026."""
    texts = list(takewhile(bool, map(as_written, map(float, numbers))))
    return list(map(str, texts)) if len(texts) == len(numbers) else None


def days_of(labels: NDArray[Any]) -> Floats:
    """The labels that are dates, or text that reads as dates, in days. Any other is NaN."""
    if labels.dtype.kind == "M":
        days: Floats = (labels - np.datetime64(EPOCH_1900)) / np.timedelta64(1, "D")
        return days
    if as_floats(labels) is not None:
        return np.full(len(labels), nan)
    values = labels.tolist()
    texts = [value for value in values if isinstance(value, str)]
    periods = dict(zip(texts, read_periods(texts), strict=True))
    found = [periods[value] if isinstance(value, str) else _day_of(value) for value in values]
    return np.array(found, np.float64)


def dates_of(key: Key, rows: Indexes) -> Floats | None:
    """The days that these rows' periods stand for; None unless the labels are dates."""
    moments, dated = _moments(key.name, key.at(rows))
    return moments if dated or key.dated else None


def _day_of(value: Any) -> float:
    if hasattr(value, "start_time"):  # A Period of pandas.
        value = value.start_time
    if isinstance(value, np.datetime64):
        value = value.astype("M8[us]").item()
    if not isinstance(value, date) or value != value:
        return nan
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    return serial(value)


def _column_timeline(key: Key, *, may_wrap: bool = True) -> Timeline:
    """Months or weeks `may_wrap` into a new year if no other column tells the year."""
    used = codes_in_use(key.codes)
    used = used[used != key.blank]
    step_of = np.full(len(key.labels), -1, np.intp)
    if not used.size:
        return Timeline(step_of.take(key.codes), None)
    moments, dated = _moments(key.name, key.labels[used])
    if may_wrap and moments.min() == 1 and moments.max() in (12, 52, 53):
        moments = _within_year(moments, moments.max())
    distinct, which = np.unique(moments, return_inverse=True)
    steps, season = _periods(distinct)
    step_of[used] = steps[which]
    return Timeline(step_of.take(key.codes), season if dated or key.dated else None)


def _moments(name: str, labels: NDArray[Any]) -> tuple[Floats, bool]:
    """A number for each label that rises with time, and whether those numbers are days."""
    if labels.dtype.kind == "m":
        return labels / np.timedelta64(1, "D"), False
    numbers = labels.astype(np.float64) if labels.dtype.kind in "iuf" else as_floats(labels)
    written = (str(label).strip().removesuffix(".0") for label in labels)
    if texts := numbered_weeks(name, written) or _as_text(labels, numbers):
        labels, numbers = np.array(texts, object), None
    if numbers is None:
        days = days_of(labels)
        if not np.isnan(days).any():
            return days, True
        values = labels.tolist()
        numbers = np.array([float(value) if isinstance(value, Real) else nan for value in values])
        if not np.isnan(days).all():  # A sheet may have some of its dates as text.
            numbers = np.fmax(numbers, days)
        elif np.isnan(numbers).any():
            numbers = _named_periods([str(value) for value in values])
    if np.isnan(numbers).any():
        odd = str(labels.tolist()[int(np.isnan(numbers).argmax())])[:40]
        raise OptionError(
            f'"{odd}" in {name} cannot be put in time order; use dates, numbers, or text such as '
            "2024-01."
        )
    as_days = _digits_as_days(numbers)
    return (numbers, False) if as_days is None else (as_days, True)


def _as_text(labels: NDArray[Any], numbers: Floats | None) -> list[str] | None:
    """A column may have 09.2025 as text, and 10.2025 as a number."""
    if numbers is not None:
        return written_periods(numbers)
    values = labels.tolist()
    if float not in map(type, values):
        return None
    texts = [as_written(x) if isinstance(x, float) else str(x) for x in values]
    return None if None in texts else list(map(str, texts))


def _fiscal_counts(texts: list[str]) -> Floats | None:
    """A year has as many periods as its last one says, and at least the usual number."""
    periods = list(filter(None, takewhile(bool, map(fiscal_period, texts))))
    if len(periods) < len(texts) or len({each.unit for each in periods}) > 1:
        return None
    years, numbers = np.array([each[:2] for each in periods]).T
    are_weeks = periods[0].unit == "W" or numbers.max() > _MOST_PERIODS
    lengths = np.full(np.ptp(years) + 1, 52 if are_weeks else 4 if periods[0].unit == "Q" else 12)
    np.maximum.at(lengths, years - years.min(), numbers)
    counts = (np.cumsum(lengths) - lengths)[years - years.min()] + numbers
    return np.asarray(counts + 12.0 * years.min())  # Not from 1, as months without a year are.


def _named_periods(texts: list[str]) -> Floats:
    """Fiscal periods, months without a year or that may be days, or a word with a number."""
    if (fiscal := _fiscal_counts(texts)) is not None:
        return fiscal
    if all(map(fiscal_year, texts)):
        return np.array(list(map(fiscal_year, texts)), np.float64)
    if counts := month_counts(texts):
        return np.array(counts, np.float64)
    months = np.array([month_number(text) for text in texts], np.float64)
    if not np.isnan(months).any():
        return months
    parts = [_NUMBERED.fullmatch(text.lower()) for text in texts]
    words = parts[0] and parts[0].group(1, 3)
    return np.array([float(p[2]) if p and p.group(1, 3) == words else nan for p in parts])


def _within_year(numbers: Floats, length: float) -> Floats:
    """Months or weeks in the order of their first rows. A year may begin with any of them."""
    falls = np.count_nonzero(np.diff(numbers) < 0)
    rising = np.unique(numbers)
    after_gaps = rising[np.diff(rising, prepend=rising[-1] - length) > 1]
    if falls == 1 and numbers[-1] < numbers[0]:  # As they run: Nov, Dec, Jan.
        start = numbers[0]
    else:
        start = after_gaps[0] if falls and len(after_gaps) == 1 else 1
    since: Floats = (numbers - start) % length
    return since


def _digits_as_days(numbers: Floats) -> Floats | None:
    """Whole numbers that spell dates, as 20240131 and 202401 do, in days."""
    if not 1900_01 <= numbers.min() <= numbers.max() <= 2100_12_31 or (numbers % 1).any():
        return None
    digits = numbers.astype(np.int64)
    if 1900_01_01 <= numbers.min() <= numbers.max() <= 2100_12_31:
        digits, day = np.divmod(digits, 100)
    else:
        day = np.ones_like(digits)
    year, month = np.divmod(digits, 100)
    if not ((year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day <= 31)).all():
        return None
    firsts = ((year - 1970) * 12 + month - 1).astype("M8[M]")
    return days_of(firsts.astype("M8[D]")) + day - 1


def _periods(moments: Floats) -> tuple[Indexes, int | None]:
    """Rising moments as counts of their period. If they keep to none, each is the next."""
    ranks = np.arange(len(moments))
    if len(moments) < 2 or np.abs(moments).max() > 1e18:
        return ranks, None
    gaps = np.diff(moments)
    usual = usual_gap(gaps)
    months = max(1, round(usual / _MONTH)) * _MONTH
    # Months differ in length by up to three days, and days by an hour when the clocks change.
    for period, slack in ((usual, usual / 20), (months, 3.2)):
        if gaps.max() / 2**31 > period:
            continue
        steps = np.rint(gaps / period)
        is_even = steps.min() == 1 and np.abs(gaps - steps * period).max() <= slack
        if is_even and np.median(steps) < 2 and steps.sum() < 2**31:
            return _without_days_off(np.append(0, np.cumsum(steps)).astype(np.intp), period)
    return ranks, None


def usual_gap(gaps: Floats) -> float:
    """The lower quartile of the gaps between rising moments, which missing ones do not widen."""
    return float(np.sort(gaps)[(len(gaps) - 1) // 4])


def _without_days_off(steps: Indexes, period: float) -> tuple[Indexes, int | None]:
    """Where a day of the week never has data, as a Sunday may not, it is not a missing period."""
    if period == 1 and steps[-1] >= 14:
        weeks, weekday = np.divmod(steps, 7)
        open_days = codes_in_use(weekday)
        nth = open_days.searchsorted(weekday)
        return weeks * len(open_days) + nth, len(open_days)
    return steps, next((n for days, n in _SEASONS.items() if abs(period / days - 1) < 0.03), None)
