"""The one test of whether labels are periods, and what is worked out from periods."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlmetrics.core.errors import MetricError, UserError
from xlmetrics.core.keys import Key, as_floats
from xlmetrics.core.precise import Floats, Mask
from xlmetrics.core.timeline import (
    dates_of,
    days_of,
    moments_of,
    timeline,
    written_periods,
)
from xlmetrics.sheet.cells import Cell
from xlmetrics.sheet.display import date_label, label
from xlmetrics.sheet.header_words import folded, names_duration, time_unit
from xlmetrics.text.dates import looks_like_date, serials_of
from xlmetrics.text.fiscal import fiscal_period
from xlmetrics.text.months import month_number
from xlmetrics.text.periods import numbered_weeks, read_periods

_NUMBERED = re.compile(r"(?P<word>\D*?)[ _-]*\d+")
#: Under a header such as Month, Week or Date, numbers in this range are days that lost their
#: format: those of the years 1982 to 2064.
_DATED_UNITS, _SERIALS = (1, 2, 3, 4), (30_000, 60_000)
#: Among so many labels, a sample has enough to show how dates are written.
_MANY_LABELS = 1000


def are_periods(cells: Sequence[Cell], header: str = "") -> Mask:
    """Which labels are periods of the kind that most are. None is, unless most are periods.

    Dates and text such as Jan, 2024-Q1 or Week 3 are. Numbers are if the header names a unit of
    time and they count it; a measured number, such as years of service, never is.
    """
    is_headed = time_unit(header) is not None
    texts = [cell for cell in cells if isinstance(cell, str)]
    days = dict(zip(texts, read_periods(texts), strict=True))
    numbers = np.unique([cell for cell in cells if isinstance(cell, float)])
    are_counted = is_headed and _count_time(numbers, header)

    def kind(cell: Cell) -> str:
        if not isinstance(cell, str):
            return "date" * (isinstance(cell, float) and are_counted)
        if days[cell] is None and fiscal_period(cell) and (is_headed or not cell.isdigit()):
            return "date"
        if "q" in cell.lower() and not month_number(cell) and (days[cell] or len(cell) == 2):
            return "quarter" * any(map(str.isdigit, cell))
        if days[cell] is not None or looks_like_date(cell) or numbered_weeks(header, [cell]):
            return "date"
        if month_number(cell.strip("* ")):
            return "month"
        found = _NUMBERED.fullmatch(cell.strip())
        return "number" * bool(found and (is_headed or time_unit(found["word"]) is not None))

    kinds = np.array(list(map(kind, cells)), str)
    names, counts = np.unique(kinds[kinds != ""], return_counts=True)
    if 2 * counts.sum() <= len(cells):
        return np.zeros(len(cells), np.bool_)
    usual: Mask = kinds == names[counts.argmax()]
    return usual


def _count_time(numbers: Floats, header: str) -> bool:
    if not numbers.size or names_duration(header):
        return False
    steps = np.diff(numbers) / np.diff(numbers).min(initial=np.inf)
    is_even = len(numbers) > 2 and np.abs(steps - steps.round()).max() < 1e-3 and steps.mean() < 2
    return bool(is_even or written_periods(numbers) or not (numbers % 1).any())


def as_shown(key: Key) -> Key:
    """With 01.2026 where a sheet has made the number 1.2026 of it."""
    numbers = as_floats(key.labels) if not key.dated else None
    texts = numbers is not None and written_periods(numbers)
    return replace(key, labels=np.array(texts, object)) if texts else key


def period_name(time: Sequence[Key], row: int) -> str:
    """A row's period, as --from and --through take it."""
    cells = ((key, key.labels[key.codes[row]]) for key in time)
    return " ".join(date_label(cell) if key.dated else label(cell) for key, cell in cells)


def within(time: Sequence[Key], start: str | None, through: str | None) -> Mask:
    """The rows from one period through another, both included."""
    if not time:
        raise UserError("No column of dates or periods was found to go by; choose with --rows.")
    inside = np.ones(len(time[0].codes), np.bool_)
    if start:
        moments, first, _ = _placed(time, start)
        inside &= moments >= first
    if through:
        moments, _, end = _placed(time, through)
        inside &= moments < end
    if not inside.any():
        raise UserError("No row lies within the chosen periods.")
    return inside


def numbers_in(key: Key) -> Floats:
    """For each label; NaN for one that is no number."""
    return np.array([cell if isinstance(cell, float) else np.nan for cell in key.labels.tolist()])


def _placed(time: Sequence[Key], typed: str) -> tuple[Floats, float, float]:
    """Each row's place in time, and where the typed period begins and ends on that scale."""
    key = time[0]
    numbers = numbers_in(key)
    days = np.fmax(days_of(key.labels), numbers if key.dated else np.nan)
    if not np.isnan(days).all() and (span := _span_of(typed)):
        return days[key.codes], *span
    steps = timeline(time).steps
    firsts = np.unique(steps, return_index=True)[1].tolist()
    names = {row: (period_name(time, row), period_name(time[:1], row)) for row in firsts}
    if named := [steps[row] for row in firsts if folded(typed) in map(folded, names[row])]:
        return np.where(steps < 0, np.nan, steps), min(named), max(named) + 1
    with suppress(ValueError):
        if not key.dated and len(time) == 1 and not np.isnan(numbers).all():
            return numbers[key.codes], float(typed), np.nextafter(float(typed), np.inf)
    example = period_name(time, firsts[-1])
    raise UserError(f"'{typed}' is not a period of this table; write it like '{example}'.")


def _span_of(typed: str) -> tuple[float, float] | None:
    """The first day of a year, quarter, month or day, and the first after it."""
    is_year = re.fullmatch(r"\d{4}", typed := typed.strip())
    (first,) = read_periods([f"{typed}-01" if is_year else typed])
    if first is None:
        return None
    if ":" in typed:
        return first - 1e-7, first + 1e-7
    if typed in serials_of([typed]) or len(re.findall(r"\d+|[^\W\d_]{3,}", typed)) > 2:
        return first, first + 1
    if re.search(r"(?i)w\D*\d", typed):
        return first, first + 7
    months = 12 if is_year else 3 if "q" in typed.lower() else 1
    month = moments_of(np.array([first]))[0].astype("M8[M]")
    return first, float(days_of(np.array([month + months]).astype("M8[D]"))[0])


def days_of_labels(key: Key) -> Floats:
    """The day that each label stands for; all NaN unless every one but the blank is a date."""
    every = np.arange(len(key.labels))
    days, given = np.full(len(every), np.nan), every[every != key.blank]
    if len(given) > _MANY_LABELS:  # A sample spares thousands of product codes their reading.
        sample = key.labels[given[:: len(given) // 50]].tolist()
        if all(isinstance(each, str) for each in sample) and not are_periods(sample).any():
            return days
    numbers = numbers_in(key)[given] if time_unit(key.name) in _DATED_UNITS else np.zeros(1)
    if ((numbers > _SERIALS[0]) & (numbers < _SERIALS[1])).all():
        key = replace(key, dated=True)
    with suppress(MetricError):
        if given.size and (found := dates_of(replace(key, codes=every), given)) is not None:
            days[given] = found
    return days
