"""Puts each list's rows into their periods, and adds up those that then share their keys."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.forecasts import Quantity
from xlmetrics.core.keys import Grouping, Key, group_by
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.timeline import moments_of
from xlmetrics.core.transforms.periods import LENGTHS, relabelled
from xlmetrics.core.transforms.sums import added
from xlmetrics.load.calendars import (
    as_dates,
    calendar_of,
    dated_column,
    distinct_days,
    fiscal_months,
    in_calendar_months,
    on_one_calendar,
    unit_of,
    with_days,
    year_start,
)
from xlmetrics.load.column import Column
from xlmetrics.load.gaps import coded_gaps
from xlmetrics.load.join import key_columns
from xlmetrics.load.listing import Listing
from xlmetrics.load.lookups import differ
from xlmetrics.load.moved_cells import moved, spots_of
from xlmetrics.load.periods import as_shown, within
from xlmetrics.load.references import OPEN, among_cells, on_sheet, places_in
from xlmetrics.load.rows import Dropped
from xlmetrics.settings import NONE, Settings
from xlmetrics.sheet.values import Kind, Values
from xlmetrics.text.dates import looks_like_date
from xlmetrics.text.wording import listed

OUTSIDE = "a date outside the chosen periods"
NO_VALUE = "no value to add"
UNPAIRED = "no partner, in a period whose other rows have one"


def period_of(settings: Settings) -> str | None:
    return settings.period if settings.period and settings.period != NONE else None


def with_joint_dates(listing: Listing, settings: Settings) -> Listing:
    """A name such as Year+Month is one column, of the dates that those give."""
    names = [*(settings.time or ()), *(n for name in settings.on or () for n in name.split("="))]
    for name in dict.fromkeys(each for each in names if "+" in each and not listing.named(each)):
        parts = list(filter(None, map(listing.named, name.split("+"))))
        if len(parts) > name.count("+"):
            if not (dates := as_dates([c.key for c in parts], year_start(settings))):
                how = "For a fiscal year, give --year-starts, or a calendar with --lookup."
                raise UserError(f"{listed(parts)} do not give a date. {how}")
            joint = dated_column(replace(parts[-1], number=0, letter="", header=name), dates)
            listing = replace(listing, labels=[*listing.labels, joint])
    return listing


def time_in(lists: Sequence[Listing], settings: Settings) -> list[list[Column]]:
    """For each list, its columns of time. Of several lists, only those that they are matched on."""
    named = [c for name in settings.time or () for each in lists if (c := each.named(name))]
    if len(lists) == 1 or not settings.on:
        return [named if len(lists) == 1 else [] for _ in lists]
    keys = key_columns(lists, settings.on)
    places = dict.fromkeys(own.index(c) for c in named for own in keys if c in own)
    return [[own[at] for at in places] for own in keys]


def dates_in(time: Sequence[Sequence[Column]], settings: Settings) -> list[Key] | None:
    """For each list, the day that each row stands for, if every list has such dates."""
    if not time[0]:
        return None
    keys = [[column.key for column in own] for own in time]
    if start := year_start(settings):
        fiscal = fiscal_months([own[0] for own in keys])
        keys = [[in_calendar_months(k, start) if k in fiscal else k for k in own] for own in keys]
    if len(keys[0]) == 1:
        keys = [[key] for key in on_one_calendar([own[0] for own in keys])]
    dates = list(filter(None, (as_dates(own, year_start(settings)) for own in keys)))
    return dates if len(dates) == len(time) else None


def in_periods(lists: list[Listing], settings: Settings) -> tuple[list[Listing], Settings]:
    """With the settings that are left to apply: a period in several columns has become one."""
    if not period_of(settings):
        return _in_periods(lists, settings)
    # The proposer loads the data again as it fills these settings, which change no sum.
    idle = ["by", "sum_by", "kind", "missing", "partial", *["series"] * (len(lists) > 1)]
    deciding = replace(settings, **dict.fromkeys(idle))
    known = lists[0].table.page.made.setdefault("sums", WeakKeyDictionary())
    known = known.setdefault(lists[0], {})
    if (identity := (deciding, *lists[1:])) not in known:
        known[identity] = _in_periods(lists, deciding)
    sums, left = known[identity]
    for listing, own in zip(lists, sums, strict=True):
        kept = {(column.number, column.header) for column in own.labels}
        if any((c.number, c.header) not in kept for c in _wanted(listing, settings)):
            return _in_periods(lists, settings)  # It keeps that label, or says why it cannot.
    return sums, replace(left, **{name: getattr(settings, name) for name in idle})


def _wanted(listing: Listing, settings: Settings) -> list[Column]:
    return _named(listing, *(settings.by or ()), *(settings.sum_by or ()), *(settings.series or ()))


def _named(listing: Listing, *names: str | None) -> list[Column]:
    return [column for name in names if name and (column := listing.named(name))]


def _in_periods(lists: list[Listing], settings: Settings) -> tuple[list[Listing], Settings]:
    period, time = period_of(settings), time_in(lists, settings)
    if period and len(lists) > 1 and not settings.on:
        raise UserError(
            "Rows that are paired in order cannot be added up; name the keys with --on."
        )
    dates = dates_in(time, settings) if period or year_start(settings) else None
    if period:
        _require_periods(time, dates, period)
    is_one = bool(dates) or period == "all"
    if is_one and (outer := time[0][:-1]):
        on = (name for name in settings.on or () if lists[0].named(name.split("=")[0]) not in outer)
        settings = replace(settings, on=tuple(on), time=(settings.time or ())[-1:])
    found = []
    for at, (listing, own) in enumerate(zip(lists, time, strict=True)):
        new = {c: replace(c, joined_key=key) for c in own if (key := as_shown(c.key)) is not c.key}
        if is_one and own:
            key = _in_period(dates[at] if dates else own[-1].key, period, settings)
            header = " / ".join(c.header for c in own) if own[-1].number else own[-1].header
            new = {
                own[-1]: dated_column(replace(own[-1], header=header), key, (period or "").title())
            }
        found.append(
            replace(listing, labels=[new.get(c, c) for c in listing.labels]) if new else listing
        )
    if not period:
        return found, settings
    keys = key_columns(found, settings.on or ()) if len(found) > 1 else time_in(found, settings)
    for at, listing in enumerate(found):
        inside = np.ones(len(listing.rows), np.bool_)
        if dates and (settings.start or settings.through):
            inside = within([dates[at]], settings.start, settings.through)
        found[at] = _added_up(
            listing, keys[at], np.flatnonzero(inside), settings, is_alone=len(found) == 1
        )
    settings = replace(settings, time=()) if period == "all" else settings
    return found, replace(settings, start=None, through=None) if dates else settings


def _require_periods(
    time: Sequence[Sequence[Column]], dates: list[Key] | None, period: str
) -> None:
    """Periods with names, such as FY26-P01 or Week 3, can only stay as they are."""
    if period == "all":
        return
    if not time[0]:
        raise UserError(
            f"To add up by {period}, each table needs dates. Name them with --time, or add up all "
            "rows with --period all."
        )
    for own in time if not dates else ():
        if not (is_dated := bool(as_dates([column.key for column in own], None))):
            require_clear_dates(own[-1])
        if is_dated or period in ("quarter", "year"):
            raise UserError(
                f"To add up by {period}, every table's periods must be dates. For fiscal periods, "
                "give --year-starts, or a calendar with --lookup."
            )
    for own, days in zip(time, map(distinct_days, dates or ()), strict=False):
        if len(days) > 2 and LENGTHS[unit := unit_of(days)] > LENGTHS[period]:
            raise UserError(f"{own[-1]} goes by {unit}s, which cannot be split into {period}s.")


def require_clear_dates(column: Column) -> None:
    if looks_like_date(str(column.key.labels[0])) and not as_dates([column.key], None):
        raise UserError(
            f"Not every date in {column} is valid and shows whether the day or the month is "
            "first. Write them as 2026-01-31."
        )


def _in_period(key: Key, period: str | None, settings: Settings) -> Key:
    if period == "all":
        return relabelled(replace(key, blank=-1, dated=False), np.full(len(key.labels), "All"))
    if not period:
        return key
    calendar = calendar_of(settings)
    days = np.where(np.arange(len(key.labels)) == key.blank, 0.0, key.labels).astype(np.float64)
    starts = calendar.starts(days, period)
    if period != "year" or calendar.first_month == 1:
        return with_days(key, starts)
    ends = moments_of(starts).astype("M8[Y]") + 1
    return replace(relabelled(key, np.char.add("FY", ends.astype(str))), dated=False)


def _added_up(
    listing: Listing, by: list[Column], rows: Indexes, settings: Settings, *, is_alone: bool
) -> Listing:
    by = by + _named(listing, settings.lag_column, *((settings.series or ()) if is_alone else ()))
    numbers, dropped = _numbers(listing, rows, settings)
    sums = group_by([column.key.take(rows) for column in by], len(rows))
    if is_alone and len(numbers) > 1:
        dropped.append(Dropped(UNPAIRED, listing.rows[rows[_in_pairs(numbers, sums.groups)]]))
    for column, own in zip(listing.values, numbers, strict=True) if not is_alone else ():
        is_gap = np.isnan(own) & np.isnan(column.numbers[rows])
        is_gap &= np.bincount(sums.groups, ~np.isnan(own))[sums.groups] > 0
        dropped.append(Dropped(NO_VALUE, np.unique(listing.rows[rows[is_gap]]), str(column)))
    firsts = rows[sums.firsts]
    values = [_sum(c, each, rows, sums) for c, each in zip(listing.values, numbers, strict=True)]

    kept = [*by, *_named(listing, settings.model_column)]
    labels, wanted = [], _wanted(listing, settings)
    leaders = firsts.take(sums.groups)
    for column in listing.labels:
        whole = replace(column, cells=column.cells.stored_as(len(listing.rows), 1))
        if column in kept or not differ(whole, rows, leaders).any():
            labels.append(column.take(firsts))
        elif column in _named(listing, settings.weight):
            labels.append(_mean_weight(column, numbers[0], rows, sums))
        elif column in wanted:
            if (column.key.codes[rows] != column.key.codes[firsts][sums.groups]).any():
                raise UserError(
                    f"{column} differs among rows that are added up, so it cannot label their "
                    "sum. Only a key, or what follows from one, can."
                )
            labels.append(column.take(firsts))
    return replace(
        listing,
        values=values,
        labels=labels,
        rows=listing.rows[firsts],
        positions=listing.positions[firsts],
        dropped=[*listing.dropped, *(each for each in dropped if each.rows.size)],
        summed=(listing.rows[rows], sums.groups),
    )


def _numbers(
    listing: Listing, inside: Indexes, settings: Settings
) -> tuple[list[Floats], list[Dropped]]:
    """Each column's values inside: NaN where the settings leave one out, inf for a bad cell."""
    page, found = listing.table.page, []
    is_inside = np.zeros(len(listing.rows), np.bool_)
    is_inside[inside] = True
    dropped = [Dropped(OUTSIDE, listing.rows[~is_inside])] * (not listing.values[0].parts)
    for column in listing.values:
        values = Values(column.name, column.cells)
        numbers, gaps = values.numbers.copy(), np.flatnonzero(np.isnan(values.numbers))
        numbers[gaps[values.kinds(gaps) >= Kind.TEXT]] = np.inf
        unwanted = {gap.why: gap.rows for gap in coded_gaps(values, settings.na or ())}
        for item, typed in on_sheet(settings.skip, of_forecasts=listing.of_forecasts).items():
            if cells := [area for area in places_in(page, typed) if area.left != OPEN]:
                unwanted[item] = among_cells(page, spots_of(column.cells), cells)
        for cause, rows in unwanted.items():
            numbers[rows] = np.nan
            name = str(column) * (len(listing.values) > 1)
            dropped.append(Dropped(cause, listing.rows[rows & is_inside], name))
        found.append(numbers[inside])
    return found, dropped


def _in_pairs(numbers: list[Floats], groups: Indexes) -> Indexes:
    """Clears values, so that both sums of a period are of the same rows. It gives those rows.

    Where no row has both values, as in a ledger with rows of budget, each is added up by itself.
    """
    actual, *models = numbers
    has = [~np.isnan(each) for each in numbers]
    paired = has[0] & np.any(has[1:], axis=0)
    unpaired = ~paired & np.any(has, axis=0) & (np.bincount(groups, paired) > 0)[groups]
    actual[unpaired & np.isfinite(actual)] = np.nan
    for model in models:
        lacks_some = np.bincount(groups, paired & np.isnan(model)) > 0
        model[(unpaired | lacks_some[groups]) & np.isfinite(model)] = np.nan
    return np.flatnonzero(unpaired)


def _sum(column: Column, numbers: Floats, rows: Indexes, sums: Grouping) -> Column:
    """A sum has the address of its first value. One that covers a bad cell is that cell."""
    total = added(Quantity("", numbers, rows=rows), np.isfinite(numbers), None, sums)
    assert total.rows is not None
    is_bad = np.isinf(total.values)
    cells = moved(column.cells, total.rows)
    cells.numbers[~is_bad, 0], cells.codes[~is_bad, 0] = total.values[~is_bad], 0
    return replace(column, cells=cells)


def _mean_weight(column: Column, values: Floats, rows: Indexes, sums: Grouping) -> Column:
    """A price that differs from line to line is averaged, by each line's quantity."""
    weights = Values(column.name, column.cells)
    prices = weights.numbers[rows]
    if (bad := rows[(prices < 0) | (weights.kinds(rows) >= Kind.TEXT)]).size:
        raise weights.fault(int(bad[0]))
    sizes = (np.abs(np.nan_to_num(values, posinf=0)) + 1e-300) * ~np.isnan(prices)
    cells = moved(column.cells, rows[sums.firsts])
    with np.errstate(all="ignore"):
        means = np.bincount(sums.groups, sizes * np.nan_to_num(prices)) / np.bincount(
            sums.groups, sizes
        )
    cells.numbers[:, 0], cells.codes[:, 0] = means, 0
    return replace(column, cells=cells)
