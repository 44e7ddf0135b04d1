"""Decides which columns say what a row is: its series, its period, and its forecast's lag."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, combinations, pairwise

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.keys import Key, count_groups
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.timeline import days_of, timeline, usual_gap
from xlmetrics.detect.column import Column, Content, spread
from xlmetrics.detect.page import runs
from xlmetrics.detect.roles import Roles
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.header_words import Meaning, time_unit
from xlmetrics.sheet.key_cells import key_of
from xlmetrics.text.months import month_number
from xlmetrics.text.periods import read_periods

_YEAR, _MONTH, _DATE = 0, 2, 4
#: The most columns of text that are tried in combination.
_MAX_SPARE = 5


@dataclass(frozen=True)
class Labels:
    """Each column with its labels for the rows of data."""

    keys: dict[Column, Key]
    #: The longest unit first.
    time: dict[Column, Key]
    #: It has one column, if a series has several forecasts for one period.
    lag: dict[Column, Key]
    #: Whether each row has a name of its own, as the lines of a budget have.
    are_named: bool

    def take(self, rows: Indexes) -> "Labels":
        keys, time, lag = (
            {column: key.take(rows) for column, key in some.items()}
            for some in (self.keys, self.time, self.lag)
        )
        return Labels(keys, time, lag, self.are_named)

    def without(self, column: Column) -> "Labels":
        """With one key fewer, unless a period would then recur in a series."""
        keys = {other: key for other, key in self.keys.items() if other is not column}
        rest = [*keys.values(), *self.time.values(), *self.lag.values()]
        return self if self.time and not are_unique(rest) else replace(self, keys=keys)


def neighbours(roles: Roles) -> list[Column]:
    """The other columns of the list that the scored ones are in, without the notes beside it."""
    table, scored = roles.table, roles.scored
    others = [c for c in table.columns if c not in scored and c.filled.size]
    if table.page.picked or table.sheet_rows is not None:
        return others
    blocks = runs(sorted(c.number for c in table.columns if c.filled.size or c in scored))
    first = min(c.number for c in scored)
    at = next(index for index, block in enumerate(blocks) if first in block)
    # The labels may stand apart, to the left.
    left = blocks[at - 1][0] if at and blocks[at][0] == first else blocks[at][0]
    own = next(block for block in blocks if roles.actual.number in block)
    right = max(own[-1], *(c.number for c in scored))
    enough = 0.9 * len(roles.actual.filled)
    return [
        c
        for c in others
        if left <= c.number <= right
        and (c.header or len(c.filled) >= enough or c.number == first - 1)
    ]


def holds_periods(column: Column) -> bool:
    """Whether it holds dates, or text such as Jan or 2024-Q1, or its header names a period."""
    if column.meaning in (Meaning.TIME, Meaning.LAG) or column.holds is not Content.TEXT:
        return column.meaning is Meaning.TIME
    cells = (column.cells.cell(row, 0) for row in spread(column.filled, 60).tolist())
    return bool(
        np.mean(are_period_names([cell for cell in cells if isinstance(cell, str)]) or [False])
        > 0.6
    )


def are_period_names(texts: Sequence[str]) -> list[bool]:
    days = read_periods(texts)
    return [
        day is not None or bool(month_number(text)) for text, day in zip(texts, days, strict=True)
    ]


def filled_down(column: Column, rows: Indexes) -> Grid:
    """Its cells in these rows. A label that is written once, or merged, holds until the next."""
    filled = column.filled
    if rows.size and filled.size and filled[0] <= rows[0] and len(filled) <= rows[-1]:
        head = [column.cells.cell(row, 0) for row in filled[:200].tolist()]
        is_outline = all(one != other for one, other in pairwise(head))
        if is_outline and np.isin(rows[:2000], filled).mean() < 0.75:
            rows = filled[np.searchsorted(filled, rows, side="right") - 1]
    return column.cells.take_rows(rows)


def key_in(column: Column, rows: Indexes) -> Key:
    return key_of(column.name, filled_down(column, rows), dated=column.is_date)


def find_labels(
    roles: Roles, rows: Indexes, by: Sequence[Column], taken: Sequence[Column]
) -> Labels:
    """`by` are keys whatever they hold. `taken` are in use for something else."""
    columns = [column for column in neighbours(roles) if column not in (*by, *taken)]
    periods = [column for column in columns if holds_periods(column)]
    lags = [column for column in columns if column.meaning is Meaning.LAG]
    time, unordered = _time(periods, rows, roles.actual)
    naming, spare = _naming(
        roles, [column for column in columns if column not in (*periods, *lags)]
    )
    unique = [column for column in naming if _is_mostly_distinct(column)]
    found = _keys_in([column for column in (*unordered, *naming) if column not in unique], rows)
    are_named = bool(unique) or any(
        len(found[column].labels) > 1 and not column.counts_rows
        for column in naming
        if column in found
    )
    chosen = {column: key_in(column, rows) for column in by}
    keys = {column: key for column, key in found.items() if _forms_groups(key)}
    known, lag = [*chosen.values(), *keys.values()], {}
    if time and not are_unique([*known, *time.values()]):
        lag = _lag(lags, rows, known, time)
        keys |= _telling_apart(spare, rows, [*known, *time.values(), *lag.values()])
    outermost_first = sorted(keys.items(), key=lambda each: len(each[1].labels))
    return Labels(chosen | dict(outermost_first), time, lag, are_named)


def _naming(roles: Roles, columns: list[Column]) -> tuple[list[Column], list[Column]]:
    """The labels before the values; and columns that are keys only if the rows need them."""
    first = min(column.number for column in roles.scored)
    naming, spare = [], []
    for column in columns:
        is_label = column.holds is Content.TEXT or column.meaning is Meaning.IDENTIFIER
        leads = column.number < first or roles.table.page.picked
        if is_label and leads:
            naming.append(column)
        elif is_label or (leads and column.meaning is Meaning.UNKNOWN):
            spare.append(column)
    return naming, spare


def _is_mostly_distinct(column: Column) -> bool:
    """A quick look at a long column of text, which is then no key."""
    codes = column.cells.codes[:, 0]
    return len(codes) > 1000 and bool(np.count_nonzero(np.bincount(codes)) > 0.9 * len(codes))


def _keys_in(columns: list[Column], rows: Indexes) -> dict[Column, Key]:
    """Of those that have no error among their cells."""
    found = {}
    for column in columns:
        with suppress(MetricError):
            found[column] = key_in(column, rows)
    return found


def _forms_groups(key: Key) -> bool:
    """Labels recur, and are filled in all the way down."""
    blanks = int(np.count_nonzero(key.codes == key.blank))
    return 1 < len(key.labels) <= 0.75 * len(key.codes) and 2 * blanks < len(key.codes)


def are_unique(keys: Sequence[Key]) -> bool:
    return count_groups(keys) == len(keys[0].codes)


def is_whole(column: Column, rows: Indexes) -> bool:
    """Whether a sample of these rows has no fractions, as codes have none."""
    return not np.nan_to_num(column.at(spread(rows)) % 1).any()


def _telling_apart(columns: list[Column], rows: Indexes, known: list[Key]) -> dict[Column, Key]:
    """The fewest columns of codes, whatever their headers, with which no period recurs."""
    if 4 * count_groups(known) > 3 * len(rows):
        return {}
    codes = [column for column in columns if is_whole(column, rows)]
    keys = {
        column: key
        for column, key in _keys_in(codes, rows).items()
        if _forms_groups(key) and 2 * len(key.labels) <= len(rows)
    }
    # Numbers that are no keys would tell rows apart too, given enough of them.
    texts = [column for column in keys if column.holds is Content.TEXT][:_MAX_SPARE]
    for some in chain(zip(keys), *(combinations(texts, count) for count in (2, 3))):
        if are_unique([*known, *(keys[column] for column in some)]):
            return {column: keys[column] for column in some}
    return {}


def _time(
    columns: list[Column], rows: Indexes, actual: Column
) -> tuple[dict[Column, Key], list[Column]]:
    """The fewest columns that give the period, and those whose labels have no order."""
    # Of several lists side by side, each has its dates to its left.
    columns = sorted(
        columns, key=lambda c: (c.number > actual.number, abs(actual.number - c.number))
    )
    ordered = {column: key for column, key in _keys_in(columns, rows).items() if _has_order(key)}
    units = {column: _unit(column, key) for column, key in ordered.items()}
    time: dict[Column, Key] = {}
    for column in sorted(ordered, key=lambda c: (units[c] != _DATE, not c.is_date, units[c])):
        keys = [*time.values()]
        is_shorter = all(units[column] > units[other] for other in time)
        if not time or (is_shorter and count_groups([*keys, ordered[column]]) > count_groups(keys)):
            time[column] = ordered[column]
    # A month needs no quarter, but it needs its year even if none recurs.
    for column in [each for each in list(time)[:-1] if units[each] != _YEAR]:
        others = [key for other, key in time.items() if other is not column]
        if count_groups(others) == count_groups([*time.values()]):
            del time[column]
    if counters := [
        c for c, key in time.items() if c.counts_rows and len(key.labels) == len(rows) > 12
    ]:
        time = {counters[0]: time[counters[0]]}
    varied = {column: key for column, key in time.items() if len(key.labels) > 1}
    return varied or time, [column for column in columns if column not in ordered]


def _has_order(key: Key) -> bool:
    try:
        timeline([key])
    except MetricError:
        return False
    return bool(2 * np.count_nonzero(key.codes == key.blank) < len(key.codes))


def _unit(column: Column, key: Key) -> int:
    """The rank of its unit. Whatever spells a date in full has a date's, even if headed Month."""
    first = key.labels[:50]
    if column.is_date or (column.holds is Content.TEXT and not np.isnan(days_of(first)).all()):
        return _DATE
    unit = time_unit(column.header)
    # Period 1 to 12 within a year.
    return _MONTH if unit is None or (unit == _DATE and not column.counts_rows) else unit


def _lag(
    columns: list[Column], rows: Indexes, keys: list[Key], time: dict[Column, Key]
) -> dict[Column, Key]:
    known = [*keys, *time.values()]
    for column in columns:
        with suppress(MetricError):
            key = key_in(column, rows)
            if count_groups([*known, key]) > count_groups(known):
                is_cutoff = (
                    column.is_date
                    or "cutoff" in column.header.lower()
                    or column.holds is Content.TEXT
                )
                return {
                    column: _in_periods(key, known[-1]) if is_cutoff and len(time) == 1 else key
                }
    return {}


def _in_periods(cutoff: Key, time: Key) -> Key:
    """How many periods after its cutoff each row's period is. Other snapshots stay as they are."""
    made, meant = _moments(cutoff), _moments(time)
    distinct = np.unique(meant)
    if np.isnan(made).any() or np.isnan(meant).any() or len(distinct) < 2:
        return cutoff
    period = usual_gap(distinct)
    period = 365.2425 / 12 if 28 <= period <= 31 else period
    lags, codes = np.unique(
        np.ceil((meant[time.codes] - made[cutoff.codes]) / period - 0.15) + 0.0, return_inverse=True
    )
    return replace(
        cutoff, name="Lag", codes=codes, labels=lags.astype(object), blank=-1, dated=False
    )


def _moments(key: Key) -> Floats:
    numbers = np.array(
        [label if isinstance(label, float) else np.nan for label in key.labels.tolist()]
    )
    moments: Floats = np.fmax(numbers, days_of(key.labels))
    return moments
