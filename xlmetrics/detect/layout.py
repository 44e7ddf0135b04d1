"""Where a table's values, labels and rows of data are. No cell has been paired yet."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import Key, group_by
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.detect.chosen_rows import within
from xlmetrics.detect.column import Column, Content
from xlmetrics.detect.labels import Labels, find_labels, neighbours
from xlmetrics.detect.named_columns import find_column
from xlmetrics.detect.request import Request
from xlmetrics.detect.roles import Roles
from xlmetrics.detect.rows import Rows, find_rows
from xlmetrics.detect.status import Status, find_status
from xlmetrics.detect.two_lists import Match, lined_up


@dataclass(frozen=True, eq=False)
class Layout:
    roles: Roles
    rows: Rows
    labels: Labels
    #: The keys that the user named, if any.
    by: list[Column]
    weight: Column | None
    matches: list[Match]
    status: Status | None = None

    @property
    def used(self) -> list[Column]:
        labels = self.labels
        matched = [column for found in self.matches for pair in found.on for column in pair]
        weight = [self.weight] if self.weight else []
        status = [self.status.column] if self.status else []
        naming = [*labels.keys, *labels.time, *labels.lag]
        return [*self.roles.scored, *naming, *weight, *matched, *status]

    @property
    def where(self) -> Callable[[int], str]:
        """Names the place of each row of data, as `Table.row_namer` does."""
        name, rows = self.roles.table.row_namer(self.roles.actual), self.rows.data
        return lambda row: name(int(rows[row]))


def layout_of(roles: Roles, request: Request) -> Layout:
    """For any columns of values: a list with predictions alone has the first as its `actual`."""
    roles, matches = lined_up(roles, request)
    by = list(dict.fromkeys(find_column(roles.table, name) for name in request.by))
    weight = find_column(roles.table, request.weight) if request.weight else None
    taken = [weight] if weight else []
    rows = find_rows(roles, request)
    if not rows.data.size:
        raise UserError(f"None of the {'chosen' if request.rows else 'visible'} rows has data.")
    roles = _with_headings(roles, rows)
    labels = find_labels(roles, rows.data, by, taken)
    if (totals := _total_series(roles, rows.data, labels)).any():
        rows = replace(
            rows, data=rows.data[~totals], summaries=np.union1d(rows.summaries, rows.data[totals])
        )
        labels = find_labels(roles, rows.data, by, taken)
    status = find_status(roles, rows.data) if roles.models else None
    if status and status.column not in by:
        labels = labels.without(status.column)
    if request.start is not None or request.through is not None:
        inside = within(
            [*labels.time.values()], request.start, request.through, roles.table.page.date1904
        )
        rows, labels = replace(rows, data=rows.data[inside]), labels.take(np.flatnonzero(inside))
        status = status and replace(status, open=status.open[inside])
    return Layout(roles, rows, labels, by, weight, matches, status)


def _with_headings(roles: Roles, rows: Rows) -> Roles:
    """A compact pivot table has each group's name in the same column as its rows' labels."""
    names = [
        c
        for c in neighbours(roles)
        if c.number < roles.actual.number and c.holds is not Content.NUMBERS
    ]
    if len(rows.headings) < 2 or len(names) != 1:
        return roles
    (column,) = names
    every = np.arange(len(column.cells.numbers))
    source = rows.headings[np.maximum(np.searchsorted(rows.headings, every, side="right") - 1, 0)]
    groups = replace(column, header="Group", cells=column.cells.take_rows(source), is_date=False)
    return replace(roles, table=replace(roles.table, columns=[groups, *roles.table.columns]))


def _total_series(roles: Roles, rows: Indexes, labels: Labels) -> Mask:
    """The rows of a label, such as All regions, that is the sum of the others in every period."""
    every = [*labels.keys.values(), *labels.time.values(), *labels.lag.values()]
    values = np.nan_to_num([column.at(rows) for column in roles.scored]) if len(every) > 1 else None
    for key in labels.keys.values() if values is not None else ():
        if (
            len(key.labels) > 2
            and values is not None
            and (found := _sum_of_others(key, every, values)).any()
        ):
            return found
    return np.zeros(len(rows), np.bool_)


def _sum_of_others(key: Key, every: list[Key], values: np.ndarray) -> Mask:
    sums = np.bincount(key.codes, values[0])
    largest = int(np.abs(sums).argmax())
    own: Mask = key.codes == largest
    if (
        np.count_nonzero(own) > 1
        and np.isclose(2 * sums[largest], sums.sum(), 1e-3, 0)
        and sums[largest]
    ):
        groups = group_by([other for other in every if other is not key], len(own)).groups
        if all(
            np.allclose(np.bincount(groups, v * own), np.bincount(groups, v * ~own), 2e-3, 0)
            for v in values
        ):
            return own
    return np.zeros_like(own)
