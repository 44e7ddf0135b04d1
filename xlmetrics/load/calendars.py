"""Puts periods into one form, as dates, in which a month's end is the month."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import Key, codes_in_use, group_by
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.timeline import (
    days_of,
    first_month,
    is_fiscal,
    moments_of,
    month_numbers,
    months_since_1970,
    year_numbers,
)
from xlmetrics.core.transforms.periods import Calendar, relabelled
from xlmetrics.load.column import Column
from xlmetrics.load.periods import days_of_labels
from xlmetrics.settings import DECLARED, Settings
from xlmetrics.sheet.display import label
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.header_words import time_unit, words_of
from xlmetrics.text.dates import serial
from xlmetrics.text.fiscal import as_written, fiscal_period, says_fiscal
from xlmetrics.text.months import month_number
from xlmetrics.text.periods import read_periods
from xlmetrics.text.wording import shortened

#: What a column counts within its year, by its rank of `time_unit`: quarters, months or weeks.
_COUNTS = {1: "Q", 2: "M", 3: "W"}
_NAMED_UNITS = {0: "year", 1: "quarter", 2: "month", 3: "week"}
#: Beside the first of these, dates have the day first, and beside the second the month.
_EXAMPLES = ("31/01/2000", "31/01/99", "Jan-99"), ("01/31/2000", "01/31/99")
_is_open_date = re.compile(r"\d\d?([-/])\d\d?\1\d\d.*|[^\W\d]{3,}\W+\d\d").fullmatch
#: January, July, April and October start most of the world's fiscal years.
USUAL_STARTS = (1, 7, 4, 10)


def year_start(settings: Settings) -> int | None:
    """The month with which the year starts, from 1, if the settings say."""
    if not (typed := (settings.year_starts or "").strip()):
        return None
    month = month_number(typed) or (typed.isdecimal() and len(typed) < 3 and int(typed))
    if not 1 <= month <= 12:
        raise UserError(
            f'--year-starts must be a month, such as 7 or Jul, not "{shortened(typed)}".'
        )
    return month


def calendar_of(settings: Settings) -> Calendar:
    weekdays = DECLARED["week_starts"].choices
    return Calendar(year_start(settings) or 1, weekdays.index(settings.week_starts or "mon"))


def as_dates(time: Sequence[Key], start: int | None) -> Key | None:
    """The first day of each row's period. Fiscal periods have one only if the year's `start` is
    known.
    """
    last = time[-1]
    if not np.isnan(days := days_of_labels(last)).all():
        return with_days(last, days)
    if len(time) == 1:
        days = _of_one_column(last, start)
    else:
        groups, firsts = group_by(time, len(last.codes))
        blanks = np.any([key.codes[firsts] == key.blank for key in time], axis=0)
        days = _of_year_and_part(time, firsts, start)
        if np.isnan(days[~blanks]).any():
            return None
        codes = np.where(blanks[groups], len(firsts), groups)
        labels = np.full(len(firsts) + 1, "(blank)", object)
        last = Key(last.name, codes, labels, len(firsts))
        days = np.append(np.where(blanks, np.nanmin(days, initial=np.inf), days), np.nan)
    is_unknown = np.isnan(days) & (np.arange(len(days)) != last.blank)
    return None if is_unknown.any() or np.isnan(days).all() else with_days(last, days)


def fiscal_months(keys: Sequence[Key]) -> list[Key]:
    """Under Fiscal period, 2025-01 or 202501 need not be January; nor then under plain Period."""
    is_numbered = re.compile(r"\d{6}|\d{4}\W\d\d?|\d\d?\W\d{4}").fullmatch
    numbered = [
        key
        for key in keys
        if (says_fiscal(key.name) or "period" in key.name.lower()) and not key.dated
        if all(is_numbered(label(x)) for at, x in enumerate(key.labels) if at != key.blank)
        if not np.isnan(days_of_labels(key)).all()
    ]
    return numbered if any(says_fiscal(key.name) for key in numbered) else []


def in_calendar_months(key: Key, start: int) -> Key:
    """For one of `fiscal_months`."""
    days = days_of_labels(key)
    months = moments_of(np.nan_to_num(days)).astype("M8[M]") - (1 - start) % 12
    return with_days(key, np.where(np.isnan(days), np.nan, days_of(months.astype("M8[D]"))))


def gapless_starts(year: Key, month: Key) -> tuple[int, ...]:
    """The usual starts, and a rare one if the periods need it, with which none is missing."""
    years, months = year_numbers(year)[year.codes], month_numbers(month)[month.codes]
    years, months = np.divmod(np.unique((12 * years + months - 1)[years * months > 0]), 12)
    fitting = [
        first
        for first in dict.fromkeys((*USUAL_STARTS, *range(1, 13)))
        if years.size and np.ptp(12 * years + (months + 1 - first) % 12) < len(years)
    ]
    return tuple(fitting[: len(USUAL_STARTS)])


def has_calendar_months(year: Key, month: Key) -> bool:
    """Whether a fiscal year's months leave a gap if 1 is its first, and none if 1 is January."""
    is_possible = is_fiscal(year) and time_unit(month.name) == 2
    return is_possible and 1 not in (gapless_starts(year, month) or (1,))


def _of_one_column(key: Key, start: int | None) -> Floats:
    texts = [
        as_written(x) or label(x) if isinstance(x, float) else str(x) for x in key.labels.tolist()
    ]
    are_years = all(re.fullmatch(r"(199|20\d)\d", text) for text in texts)
    if are_years or time_unit(key.name) == 0 or says_fiscal(key.name):
        years = year_numbers(key).tolist()
        if any(years):
            start = start if is_fiscal(key) else 1
            return np.array([_first_day(year, 1, "P", start) for year in years])
    periods = map(fiscal_period, texts)
    return np.array([_first_day(*each, start) if each else np.nan for each in periods])


def _of_year_and_part(time: Sequence[Key], rows: Indexes, start: int | None) -> Floats:
    """For these rows, of a year and then its quarter, month or week; or its month and day."""
    year, part, *rest = time
    runs_from = first_month(year, part) or 1
    start = start if is_fiscal(year) or runs_from > 1 else 1
    named = month_numbers(part)
    are_months = runs_from > 1 or any(month_number(str(x)) for x in part.labels.tolist())
    are_months = are_months or has_calendar_months(year, part)
    unit = _COUNTS.get(time_unit(part.name) or 0, "P")
    if len(rest) > 1 or (rest and not (are_months or unit == "M")):
        return np.full(len(rows), np.nan)
    days = []
    for named_year, code in zip(
        year_numbers(year)[year.codes[rows]].tolist(), part.codes[rows], strict=True
    ):
        text = label(part.labels[code])
        if are_months:
            number = (int(named[code]) - (start or 1)) % 12 + 1
            days.append(_first_day(named_year, number * bool(named[code]), "P", start))
        elif found := fiscal_period(f"2000 {unit * text.isdecimal()}{text}"):
            days.append(_first_day(named_year, found.number, found.unit, start))
        else:
            days.append(np.nan)
    within = (
        [x - 1 if x in range(1, 32) else np.nan for x in rest[0].at(rows).tolist()] if rest else 0
    )
    return np.asarray(np.add(days, within), np.float64)


def _first_day(year: int, number: int, unit: str, start: int | None) -> float:
    """A fiscal year is named for its end. Its weeks, and a thirteenth period, need a calendar."""
    months = (number - 1) * (3 if unit == "Q" else 1)
    if not (year and start and number):
        return np.nan
    if unit == "W":
        is_iso = start == 1 and number <= date(year, 12, 28).isocalendar().week
        return serial(date.fromisocalendar(year, number, 1)) if is_iso else np.nan
    later, month = divmod(start - 1 + months, 12)
    return serial(date(year - (start > 1) + later, month + 1, 1)) if months < 12 else np.nan


def dated_column(like: Column, key: Key, name: str = "") -> Column:
    """A column with its name and place, whose cells are a key's dates."""
    cells = [None if at == key.blank else x for at, x in enumerate(key.labels.tolist())]
    grid = Grid.of([[cell] for cell in cells]).take_rows(key.codes)
    return replace(
        like, cells=grid, is_date=key.dated, joined_key=replace(key, name=name or like.name)
    )


def distinct_days(key: Key) -> Floats:
    """Of a key whose labels are dates: the whole days that its rows have, rising."""
    used = codes_in_use(key.codes)
    return np.unique(np.floor(key.labels[used[used != key.blank]].astype(np.float64)))


def named_unit(header: str) -> str | None:
    """The shortest period that a header such as Week or Month-Year names. Date names none."""
    ranks = [rank for word in words_of(header) if (rank := time_unit(word)) is not None]
    return _NAMED_UNITS.get(max(ranks, default=-1))


def unit_of(days: Floats, header: str = "") -> str:
    """The period that each of these rising days stands for. A lone one goes by its header."""
    if len(days) == 1 and (named := named_unit(header)):
        return named
    gaps, starts = np.diff(days), _month_starts(days)
    are_ends = np.array_equal(_month_starts(days + 1), days + 1)
    if are_ends or (not np.ptp(days - starts) and (gaps.size or days[0] == starts[0])):
        months = np.gcd.reduce(np.diff(months_since_1970(days)))
        return "month" if not months or months % 3 else "quarter" if months % 12 else "year"
    return "week" if gaps.size and gaps.min() == 7 and not (gaps % 7).any() else "day"


def on_one_calendar(keys: Sequence[Key]) -> list[Key]:
    """Keys that are not all dates stay as they are."""
    days = list(map(days_of_labels, keys))
    if np.isnan(known := np.concatenate(days)).all():
        return list(keys)
    days = [_settled(key, own, known) for key, own in zip(keys, days, strict=True)]
    if any(np.isnan(own).all() for own in days):
        return list(keys)
    distinct = [np.unique(own[~np.isnan(own)]) for own in days]
    are_long = all(
        unit_of(own, key.name) != "month" for own, key in zip(distinct, keys, strict=True)
    )
    if all(map(_are_months, distinct)) and not (are_long and _are_months(np.concatenate(distinct))):
        days = list(map(_month_starts, days))
    return list(map(with_days, keys, days))


def _settled(key: Key, days: Floats, others: Floats) -> Floats:
    """Dates such as 01/02/24 or Jan-24 are read in the way that fits the others."""
    texts = list(map(str, key.labels.tolist()))
    if not np.isnan(days).all() or not any(map(_is_open_date, texts[:2])):
        return days
    readings = [np.array(read_periods([*texts, *each])[: len(texts)], float) for each in _EXAMPLES]
    readings = [each for each in readings if np.isnan(each).sum() == (key.blank >= 0)]
    if len(readings) < 2:
        meeting = (r for r in readings if np.isin(_month_starts(r), _month_starts(others)).any())
        return next(meeting, days)
    first, second = readings
    if np.array_equal(first, second, equal_nan=True):
        return first
    if len(texts) > 1 and np.nanmax(others) - np.nanmin(others) > 27:
        for each in readings:  # Of 1/2 and 1/3, months span the others' dates.
            if np.array_equal(each, _month_starts(each), equal_nan=True):
                return each
    lead = np.count_nonzero(np.isin(first, others)) - np.count_nonzero(np.isin(second, others))
    return first if lead > 0 else second if lead < 0 else days


def _month_starts(days: Floats) -> Floats:
    return np.where(np.isnan(days), np.nan, Calendar().starts(np.nan_to_num(days), "month"))


def _are_months(days: Floats) -> bool:
    """Whether each is the first day of a month, or each the last."""
    return any(np.array_equal(_month_starts(days + shift), days + shift) for shift in (0, 1))


def with_days(key: Key, days: Floats) -> Key:
    """With a day for each of its labels."""
    return replace(relabelled(key, days.round(8)), dated=True)
