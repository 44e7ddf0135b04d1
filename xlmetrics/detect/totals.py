"""Finds the rows that sum up the data, and so must not be scored as part of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlmetrics.core.precise import Floats, Indexes, Mask
from xlmetrics.core.subtotals import find_subtotals
from xlmetrics.detect.column import Column, Content
from xlmetrics.detect.formula_references import MAX_FORMULA_ROWS, references_at
from xlmetrics.detect.labels import are_period_names, holds_periods, neighbours
from xlmetrics.detect.roles import Roles
from xlmetrics.sheet.header_words import (
    folded,
    mentions_balance,
    mentions_total,
    names_carried_balance,
    names_statistic,
)
from xlmetrics.text.months import month_number

#: How many rows at the foot of a table may be summaries.
_FOOT = 30
#: A column with more distinct labels than this has only those at its foot read.
_MAX_LABELS = 5000
#: A statement of accounts has no more lines than this.
_MAX_LINES = 300
#: Statistics too, but only next to another: Max may be a pupil, and SD a state.
_DOUBTFUL = frozenset({"min", "max", "n", "sd", "std", "all"})


class Summaries(NamedTuple):
    certain: Mask
    possible: Mask
    headings: Mask


class _Looks(NamedTuple):
    """What the labels say of each row."""

    says_total: Mask
    says_balance: Mask
    #: Its label is missing, or of another kind than the others: a word among dates.
    is_odd: Mask
    is_word_among_periods: Mask
    dated: Mask


def summary_rows(roles: Roles, present: Mask, visible: Mask) -> Summaries:
    """Totals at any level, and the averages and the like at the foot."""
    height = len(present)
    values = np.array([column.first(height) for column in roles.scored]).T
    first = min(column.number for column in roles.scored)
    labels = [c for c in neighbours(roles) if c.number < first and _is_label(c)]
    has_number: Mask = np.count_nonzero(~np.isnan(values), axis=1) > 0
    foot = np.flatnonzero(has_number)[-_FOOT:]
    looks = _looks(labels, has_number, foot)
    recorded = _recorded(roles, height)
    marked = looks.says_total | looks.says_balance | looks.is_odd | recorded
    certain, possible = find_subtotals(values, marked & has_number, looks.dated | ~has_number)
    if not visible.all():  # SUBTOTAL sums the visible rows.
        certain |= find_subtotals(np.where(visible[:, None], values, np.nan), marked, looks.dated)[
            0
        ]
    # A compact pivot table has them on top.
    headings = certain & (
        np.flatnonzero(has_number)[:1].tolist() == np.flatnonzero(certain)[:1].tolist()
    )
    certain |= recorded | _afterthoughts(present, looks)
    certain[has_number] |= carried_balances(labels, np.flatnonzero(has_number))
    if np.count_nonzero(undated := has_number & ~looks.dated) <= _MAX_LINES:
        certain[_worked_out(roles, labels, values, np.flatnonzero(undated & ~certain))] = True
    certain[_statistics([*labels, *roles.scored], values, foot, certain, looks)] = True
    for row in foot[-1:].tolist():
        possible[row] |= looks.says_total[row] and _dwarfs_the_rest(
            values[: row + 1, 0], certain[:row]
        )
    return Summaries(certain, possible & ~certain, headings & ~looks.says_total)


def carried_balances(labels: Sequence[Column], rows: Indexes) -> Mask:
    """Which rows are opening or closing balances, unless those are what the table is about."""
    found = np.zeros(len(rows), np.bool_)
    for column in labels:
        cells = column.cells.take_rows(rows)
        used = np.flatnonzero(np.bincount(cells.codes[:, 0])).tolist()
        if len(used) <= _MAX_LINES:
            carried = [code for code in used if names_carried_balance(str(cells.labels[code]))]
            found |= np.isin(cells.codes[:, 0], carried)
    return found & (2 * int(np.count_nonzero(found)) <= len(rows))


def _is_label(column: Column) -> bool:
    return column.holds is Content.TEXT or holds_periods(column) or column.counts_rows


def _looks(labels: Sequence[Column], has_number: Mask, foot: Indexes) -> _Looks:
    looks = _Looks(*np.zeros((5, len(has_number)), np.bool_))
    for column in labels:
        grid = column.cells.stored_as(len(has_number), 1)
        codes, filled = grid.codes[:, 0], grid.filled()[:, 0]
        used = np.flatnonzero(np.bincount(codes))
        used = used if len(used) <= _MAX_LABELS else np.unique(codes[foot])
        texts = {code: text for code in used.tolist() if isinstance(text := grid.labels[code], str)}
        for flags, says in (
            (looks.says_total, mentions_total),
            (looks.says_balance, mentions_balance),
        ):
            flags |= np.isin(codes, [code for code, text in texts.items() if says(text)])
        if filled[has_number].mean() >= 0.6 if has_number.any() else False:
            looks.is_odd[~filled] = True
        if holds_periods(column) or column.holds is not Content.TEXT:
            words = np.isin(
                codes, _not_periods(texts, among_numbers=column.holds is not Content.TEXT)
            )
            looks.is_word_among_periods[words] = looks.is_odd[words] = True
            looks.dated[filled & ~words] = True
    return looks


def _not_periods(texts: dict[int, str], *, among_numbers: bool) -> list[int]:
    """The codes of the labels that are not periods like the rest, as Q1 is not among months."""
    names = list(texts.values())
    like = [bool(month_number(text)) for text in names]
    if 2 * sum(like) < len(like):
        like = are_period_names(names)
    if not among_numbers and not any(like):  # Week 1, Week 2; or months in some other language.
        numbered = [any(map(str.isdigit, text)) for text in names]
        like = (
            numbered
            if 2 * sum(numbered) > len(names)
            else [not mentions_total(t) and not names_statistic(t) for t in names]
        )
    return [code for code, is_period in zip(texts, like, strict=True) if not is_period]


def _recorded(roles: Roles, height: int) -> Mask:
    """The rows that the workbook says are totals: of a table or a pivot table, or by formula."""
    page, start = roles.table.page, roles.table.start
    found = np.zeros(height, np.bool_)
    if page.height > MAX_FORMULA_ROWS:
        return found
    structure = page.read_structure()
    rows: set[int] = set()
    own = roles.actual.number
    for pivot in structure.pivots:
        area = pivot.area
        if own in (
            range(area.top, area.bottom + 1) if page.turned else range(area.left, area.right + 1)
        ):
            rows |= pivot.total_columns if page.turned else pivot.total_rows
    for table in () if page.turned else structure.tables:
        if table.totals_rows and table.area.left <= own <= table.area.right:
            rows.add(table.area.bottom)
    for place, areas in structure.totals.items():
        row, number = place[::-1] if page.turned else place
        lines = {(a.top, a.bottom) if page.turned else (a.left, a.right) for a in areas}
        if number == own and lines == {(own, own)}:
            rows.add(row)
    found[[at for row in rows if 0 <= (at := row - page.top - start) < height]] = True
    return found


def _worked_out(roles: Roles, labels: Sequence[Column], values: Floats, rows: Indexes) -> list[int]:
    """Lines such as a profit or a margin, which come from other lines of their own columns."""
    table = roles.table
    usual = np.nanmedian(np.abs(values[~np.isnan(values).all(axis=1)])) if rows.size else 0

    def is_formula(row: int) -> bool:
        found = (references_at(table.page, table.start + row, c.number) for c in roles.scored[:2])
        return all(
            list(each.rows) == [column.number] and len(each.rows[column.number]) > 2
            for column, each in zip(roles.scored, found, strict=False)
        )

    def is_ratio(row: int) -> bool:
        says_so = any("%" in str(column.cells.cell(row, 0)) for column in labels)
        return says_so and bool(np.nanmax(np.abs(values[row])) <= min(100, usual / 20))

    found = [row for row in rows.tolist() if is_ratio(row) or is_formula(row)]
    return found if 2 * len(found) <= len(values) else []


def _afterthoughts(present: Mask, looks: _Looks) -> Mask:
    """The rows beyond an empty one that follows the last row with a proper label."""
    found = np.zeros_like(present)
    proper = np.flatnonzero(present & ~looks.is_odd)
    if proper.size and not (rest := present[proper[-1] :]).all():
        found[proper[-1] + rest.argmin() :] = True
    return found


def _statistics(
    columns: Sequence[Column], values: Floats, foot: Indexes, totals: Mask, looks: _Looks
) -> list[int]:
    """The last rows, as far up as they are summaries or lack a pair."""
    beneath, certain = [], False
    for row in foot[::-1].tolist():
        cells = (column.cells.cell(row, 0) for column in columns if _is_once(column, row))
        texts = [folded(cell) for cell in cells if isinstance(cell, str)]
        is_summary = bool(totals[row])
        if looks.is_word_among_periods[row]:  # In any language; but it may be a mistyped date.
            is_summary |= not any(map(str.isdigit, "".join(texts)))
            is_summary |= _sums_a_run(values[: row + 1][-_MAX_LINES:])
        if not looks.dated[row]:
            is_summary |= any(names_statistic(text) for text in set(texts) - _DOUBTFUL)
            is_summary |= _is_mean(values[: row + 1], totals[:row], looks.is_odd[row])
        certain |= is_summary
        if is_summary or not _DOUBTFUL.isdisjoint(texts):
            beneath.append(row)
        elif np.count_nonzero(~np.isnan(values[row])) > 1:
            break
    return beneath if certain else []


def _is_once(column: Column, row: int) -> bool:
    """A label that recurs is a group, as the river Somme would be."""
    codes = column.cells.codes[:, 0]
    return bool(
        codes[row : row + 1].any() and np.count_nonzero(codes[-_MAX_LABELS:] == codes[row]) <= 1
    )


def _sums_a_run(values: Floats) -> bool:
    """Whether the last row is the sum of some rows in a run, as Q2 is beneath twelve months."""
    sums = np.nancumsum(np.insert(values[:-1], 0, 0, axis=0), axis=0)
    first, last = np.triu_indices(len(sums), 2)
    matches = np.isclose(sums[last] - sums[first], values[-1], 1e-9, 0).all(axis=1)
    return bool(values[-1].all() and matches.any())


def _is_mean(values: Floats, totals: Mask, is_odd: bool) -> bool:
    """Whether the last row is exactly the mean of the others, in every series."""
    series = values.T[~np.isnan(values[-1])]
    last, is_varied = series[:, -1], False
    if len(last) < 2:
        return False
    for each in series:
        above = each[:-1][~totals & ~np.isnan(each[:-1])]
        if len(above) < 3 or not np.isclose(each[-1], above.mean(), 1e-12, 0):
            return False
        is_varied |= above.max() > above.min()
    # A row of round numbers may well be the mean by chance.
    return bool(is_varied and (is_odd or not np.allclose(last, last.round(1), 1e-9, 0)))


def _dwarfs_the_rest(actual: Floats, totals: Mask) -> bool:
    """Whether the last value could be a total that has gone out of date, or takes in other rows."""
    rest = np.nan_to_num(np.abs(actual[:-1][~totals]))
    return len(rest) > 2 and bool(abs(actual[-1]) > max(1.5 * rest.max(), 0.5 * rest.sum()))
