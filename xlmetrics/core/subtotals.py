"""Finds the rows that are sums of their neighbours in every series, whatever they are called."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from xlmetrics.core.precise import Floats, Mask

#: How many rows are searched before a long table is taken to have no subtotals.
_HEAD = 1500
#: In a table with more rows than this, subtotals that nothing marks must start at the top.
_SHORT = 150
#: The most rows that one subtotal sums, in a table longer than that.
_REACH = 400
#: A match that chance gives less often than this, anywhere in the table, is no accident.
_CERTAIN = 1e-3


class Subtotals(NamedTuple):
    certain: Mask
    #: A first or last row that is the sum of the rest, in numbers so small that it may be chance.
    possible: Mask


def find_subtotals(values: Floats, marked: Mask, dated: Mask) -> Subtotals:
    """`values` has a row for each row of the table, and a column for each series.

    `marked` rows look like totals in some other way. `dated` rows have a period of their own.
    """
    certain, possible = np.zeros((2, len(values)), np.bool_)
    if dated.all() and not marked.any():
        return Subtotals(certain, possible)
    values = np.asfortranarray(values)  # Each series in one piece is many times quicker to scan.
    if not (finite := np.isfinite(values)).all():
        values = np.where(finite, values, 0)
    rows = np.flatnonzero((values != 0).any(axis=1))
    if len(rows) < 3 or max(values.max(), -values.min()) > 1e290:
        return Subtotals(certain, possible)
    if len(rows) < len(values):
        values, marked, dated = values[rows], marked[rows], dated[rows]
    unit = _units(values[:_HEAD])
    found = _likelier_way(_Lines(values, marked, dated, unit))
    for end in (-1, 0):
        if found[end] or (dated[end] and not marked[end]):
            continue
        rest = ~found
        rest[end] = False
        count = int(np.count_nonzero(rest))
        slack = _slack(values[end], unit, count)
        if (
            count > 1
            and (
                np.abs(values[end] + values[~rest].sum(axis=0) - values.sum(axis=0)) <= slack
            ).all()
        ):
            found[end] = marked[end] or _chance(values[end], unit, slack) < _CERTAIN
            possible[rows[end]] = not found[end] and count > 2
    certain[rows] = found
    return Subtotals(certain, possible)


@dataclass(frozen=True)
class _Lines:
    """The rows that are not all zeros, in the order in which they are searched."""

    values: Floats
    marked: Mask
    dated: Mask
    unit: Floats
    #: Whether a row may also be one of those above less the others, as a profit is.
    nets: bool = True

    def take(self, rows: slice) -> "_Lines":
        return replace(
            self, values=self.values[rows], marked=self.marked[rows], dated=self.dated[rows]
        )


def _likelier_way(lines: _Lines) -> Mask:
    """Totals stand beneath their rows or over them. One on top also nets to its last row."""
    beneath = _search(lines)
    on_top = _search(replace(lines.take(slice(None, None, -1)), nets=False))[::-1]

    def merit(found: Mask) -> tuple[int, int]:
        return int(np.count_nonzero(found & lines.marked)), int(np.count_nonzero(found))

    if on_top.any() and len(on_top) < _HEAD:
        # Sales are costs plus profit, but it is the profit that is worked out.
        netted = _fold(lines, trusting=True)[0]
        if merit(netted)[0] > merit(on_top)[0]:
            return netted
    return max(on_top, beneath, key=merit)


def _search(lines: _Lines) -> Mask:
    """Totals beneath their rows. If they account for the whole table, each vouches for the rest."""
    head, nothing = lines.take(slice(_HEAD)), np.zeros_like(lines.marked)
    if len(nothing) > _SHORT and not head.marked.any() and not _starts_with_a_group(head):
        return nothing
    for trusting in (True, False):
        found, covered = _fold(head, trusting=trusting)
        if covered and np.count_nonzero(found) > 1 and _beats_chance(head, found):
            break
    if len(nothing) <= _HEAD:
        return found
    return _fold(lines, trusting=trusting)[0] if found.any() else nothing


def _beats_chance(lines: _Lines, found: Mask) -> bool:
    chances = [_chance(value, lines.unit, 0 * value) for value in lines.values[found][:20]]
    return bool(lines.marked[found].all() or np.prod(chances) < _CERTAIN / 10)


def _starts_with_a_group(lines: _Lines) -> bool:
    """A quick look, which spares most long tables the search: is any row the sum of all above?"""
    gaps = np.abs(lines.values.cumsum(axis=0)[1:-1] - lines.values[2:])
    return bool((gaps <= _slack(lines.values[2:], lines.unit, 10)).all(axis=1).any())


def _fold(lines: _Lines, *, trusting: bool) -> tuple[Mask, bool]:
    """Which rows are totals, and whether every other row is in one.

    A total takes the place of the rows that it sums, so totals of totals are found the same way.
    """
    length = len(lines.values)
    found, is_total = np.zeros((2, length), np.bool_)
    candidates = lines.marked | ~lines.dated
    if length > _HEAD and lines.marked[:_HEAD].any():
        candidates = lines.marked
    stack, height, done = np.empty_like(lines.values), 0, 0
    start = 0  # Of the rows since the last total.
    reach = _REACH if length >= _HEAD else length
    for row in np.flatnonzero(candidates).tolist():
        stack[height : height + row - done] = lines.values[done:row]
        is_total[height : height + row - done] = False
        height, done = height + row - done, row + 1
        above = stack[max(0, height - reach) : height][::-1]
        count = height and _summed(lines, row, above, trusting or is_total[height - 1])
        # In a statement of accounts, a total of totals does go on into the next one.
        if count and (start < row or length > _SHORT) and _is_summed_later(lines, start, row):
            count = _summed(lines, row, above, trusting=False)
        start = row + 1 if count else start
        height -= count
        found[row] = is_total[height] = count > 0
        stack[height] = lines.values[row]
        height += 1
    loose = np.flatnonzero(~is_total[:height])
    if length == _HEAD:  # The head of a longer table ends in the middle of a group.
        return found, not loose.size or loose[0] == height - loose.size > 1
    return found, not loose.size and done == length


def _summed(lines: _Lines, row: int, above: Floats, trusting: bool) -> int:
    """How many of the rows above, nearest first, a row sums or nets. 0 if none.

    It must beat chance, unless it looks like a total or is taken on trust.
    """
    value, unit, marked = lines.values[row], lines.unit, lines.marked[row]
    sums = above.cumsum(axis=0)
    slack = _slack(value, unit, len(above))
    for is_net, made in enumerate((sums, 2 * above - sums)[: 1 + lines.nets]):
        gaps = np.abs(made - value)
        for at in np.flatnonzero((gaps <= slack).all(axis=1)).tolist():
            if not at and (is_net or not marked):  # One row repeats another often enough.
                continue
            is_exact = bool((gaps[at] <= 1e-9 * np.abs(value)).all())
            if is_exact and (marked or trusting):
                return int(at) + 1
            own_slack = _slack(value, unit, at + 1) * (not is_exact)
            is_close = is_exact or (gaps[at] <= own_slack).all()
            tries = 0 if marked else len(lines.values) * (at + 1)
            if is_close and _chance(value, unit, own_slack) * tries < _CERTAIN:
                return int(at) + 1
    return 0


def _is_summed_later(lines: _Lines, start: int, row: int) -> bool:
    """Whether the rows from `start` run on past this one to a total, so that its match is luck."""
    run = lines.values[start : start + _REACH]
    gaps = np.abs(run.cumsum(axis=0)[:-1] - run[1:])[row - start :]
    return bool((gaps <= 1e-9 * np.abs(run[row - start + 1 :])).all(axis=1).any())


def _units(values: Floats) -> Floats:
    """For each series, the step of which all its values are multiples."""
    units = np.zeros(values.shape[1])
    for decimals in range(4, -1, -1):
        scaled = np.minimum(np.abs(values), 1e12) * 10**decimals
        whole = (np.abs(scaled - scaled.round()) < 1e-6).all(axis=0)
        units[whole] = np.gcd.reduce(scaled.round().astype(np.int64))[whole] / 10**decimals
    return units


def _slack(value: Floats, unit: Floats, count: int) -> Floats:
    """A csv file holds the figures as they were rounded for show, so sums are slightly off."""
    size = np.abs(value)
    slack: Floats = np.clip(np.minimum(unit, 1) * (count + 1) / 2, 1e-9 * size, 2e-3 * size)
    return slack


def _chance(value: Floats, unit: Floats, slack: Floats) -> float:
    """Roughly how often a row of this size matches a given sum. Equal series count once."""
    _, distinct = np.unique(value, return_index=True)
    distinct = distinct[value[distinct] != 0]
    step = np.maximum(unit, 2 * slack)[distinct]
    return float(np.prod(step / np.maximum(np.abs(value[distinct]), step)))
