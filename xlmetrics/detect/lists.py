"""The lists that a proposal has arrived at, and which of their columns give the period."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.keys import Key, count_groups
from xlmetrics.core.timeline import timeline
from xlmetrics.detect.meanings import counts_rows, holds_periods, meaning
from xlmetrics.detect.names import name_of
from xlmetrics.detect.proposal import Proposal
from xlmetrics.load.column import Column, Content
from xlmetrics.load.frame import by_model, lists_of
from xlmetrics.load.listing import Listing
from xlmetrics.load.periods import days_of_labels
from xlmetrics.load.quantities import Quantity, quantities_of
from xlmetrics.sheet.header_words import Meaning, names_snapshot, time_unit

#: Ranks of `time_unit`.
_YEAR, _MONTH, _DATE = 0, 2, 4


def lists_in(proposal: Proposal) -> list[tuple[Quantity, list[Listing]]]:
    """Each quantity with its lists, as the loader would make them of the settings so far."""
    settings = proposal.settings
    return [
        (quantity, lists_of(quantity, settings, proposal.sources))
        for quantity in quantities_of(proposal.sources, settings)
    ]


def lists_by_model(proposal: Proposal) -> list[list[Listing]]:
    """For each quantity. A column that names the models may have made several lists of one."""
    return [by_model(lists, proposal.settings) for _, lists in lists_in(proposal)]


def label_name(proposal: Proposal, listing: Listing, column: Column) -> str:
    """A header serves all the lists of one quantity, but not those of another."""
    quantities = quantities_of(proposal.sources, proposal.settings)
    others = [each.actual.table for each in quantities]
    is_one = len(set(others)) == 1
    return name_of(
        column, listing.table, [listing.table] if is_one else [*{*others, listing.table}]
    )


def readable(columns: Iterable[Column]) -> list[Column]:
    """Those that have no error among their cells."""
    found = []
    for column in columns:
        with suppress(MetricError):
            found += [column] * bool(column.key)
    return found


def groups_in(columns: Iterable[Column]) -> int:
    keys = [column.key for column in columns]
    return count_groups(keys) if keys else 1


def are_unique(keys: Sequence[Key]) -> bool:
    return count_groups(keys) == len(keys[0].codes)


def is_mostly_filled(column: Column) -> bool:
    key = column.key
    return 2 * int(np.count_nonzero(key.codes == key.blank)) < len(key.codes)


def period_columns(listing: Listing, *, looked_up: bool = False) -> list[Column]:
    """The nearest first. One that never changes yields to the others, as does a plan's snapshot."""
    first = listing.values[0].number
    own = (c for c in listing.labels if (looked_up or not c.lookup) and meaning(c) is Meaning.TIME)
    periods = [c for c in readable(own) if is_mostly_filled(c) and _has_order(c.key)]
    # Of several lists side by side, each has its dates to its left.
    periods.sort(key=lambda c: (c.number > first, abs(first - c.number)))
    varied = [column for column in periods if len(column.key.labels) > 1]
    meant = [c for c in varied if not (listing.of_forecasts and names_snapshot(c.header))]
    return meant or varied or periods


def time_columns(
    listing: Listing, named: Sequence[str] | None = None, *, looked_up: bool = False
) -> list[Column]:
    """Those `named`, if it has them; else the fewest that give the period, the longest first."""
    chosen = list(filter(None, map(listing.named, named or ())))
    if named and len(chosen) == len(named):
        return chosen
    units = {column: _unit(column) for column in period_columns(listing, looked_up=looked_up)}
    time: list[Column] = []
    for column in sorted(units, key=lambda c: (units[c] != _DATE, not c.is_date, units[c])):
        is_shorter = all(units[column] > units[other] for other in time)
        # In a table of one month, no column changes.
        if not time or (is_shorter and not 1 < groups_in([*time, column]) == groups_in(time)):
            time.append(column)
    # A month needs no quarter, but it needs its year even if none recurs.
    for column in [each for each in time[:-1] if units[each] != _YEAR]:
        if groups_in(set(time) - {column}) == groups_in(time):
            time.remove(column)
    return time


def whole_time(listing: Listing, named: Sequence[str] | None) -> list[Column]:
    """With a year that never changes, without which its months have no dates."""
    time = time_columns(listing, named)
    if not time or _unit(time[0]) == _YEAR or not np.isnan(days_of_labels(time[0].key)).all():
        return time
    years = (c for c in listing.labels if time_unit(c.header) == _YEAR and holds_periods(c))
    return [*readable(c for c in years if not c.lookup)[:1], *time]


def _has_order(key: Key) -> bool:
    try:
        timeline([key])
    except MetricError:
        return False
    return True


def _unit(column: Column) -> int:
    """The rank of its unit. Whatever spells a date in full has a date's, even if headed Month."""
    is_text = column.holds is Content.TEXT
    if column.is_date or (is_text and not np.isnan(days_of_labels(column.key)).all()):
        return _DATE
    unit = time_unit(column.header)
    # Period 1 to 12 within a year.
    return _MONTH if unit is None or (unit == _DATE and not counts_rows(column)) else unit
