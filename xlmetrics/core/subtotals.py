"""Finds the rows that are sums of their neighbours, in a table of any length.

`values` has a row for each row of the table, and a column for each series.
"""

from collections.abc import Sequence

import numpy as np

from xlmetrics.core.keys import Key, group_by
from xlmetrics.core.precise import Floats, Indexes, Mask

#: A match that chance gives less often than this is no accident.
BEYOND_CHANCE = 1e-3
#: Sums that account for every row of a table are worth a doubt at this chance.
_SUSPECT = 0.05
#: Shown figures are rounded, so their sums are a little off; but not by more than this share.
_MOST_ROUNDING = 2e-3
#: Irrational weights make one number of a row, which is equal only where every series is.
_MIX = 2**0.5


def chances_of_marked(values: Floats, marked: Mask, breaks: Mask) -> Floats:
    """For each `marked` row that sums up unmarked ones, how often chance would do that; else NaN.

    It may be their sum, their mean, or the first of them less the rest, as a profit is. They
    run to it from the table's end, another marked row, or one of the `breaks`.
    """
    values = _finite(values)
    unit = _units(values[~marked])
    beneath = _chances_beneath(values, marked, breaks, unit)
    on_top = _chances_beneath(values[::-1], marked[::-1], breaks[::-1], unit)[::-1]
    chances: Floats = np.fmin(beneath, on_top)
    return chances


def unmarked_sums(values: Floats, *, every: bool = False) -> Mask:
    """The rows whose numbers alone suggest that they are totals.

    Where totals are to be expected, `every` exact sum counts, even one that chance might give.
    """
    values = _finite(values)
    found, rows = np.zeros(len(values), np.bool_), np.flatnonzero(values.any(axis=1))
    if len(rows) >= 3:
        own = values[rows]
        unit = _units(own)
        most = np.inf if every else BEYOND_CHANCE
        beneath, on_top = (_sums_beneath(own[::way], unit, most)[::way] for way in (1, -1))
        found[rows] = beneath | on_top if every else max(beneath, on_top, key=np.count_nonzero)
    return found


def _finite(values: Floats) -> Floats:
    """With 0 for a gap, and for a number so large that sums would overflow."""
    return np.asfortranarray(np.where(np.abs(values) < 1e290, values, 0))


def _running(values: Floats) -> Floats:
    """The sums of the rows before each row, and last of them all."""
    return np.concatenate([np.zeros((1, values.shape[1])), values.cumsum(axis=0)])


def _chances_beneath(values: Floats, marked: Mask, breaks: Mask, unit: Floats) -> Floats:
    rows = np.flatnonzero(marked)
    own, sums = values[rows], _running(np.where(marked[:, None], 0, values))
    counts = np.append(0, np.cumsum(~marked & values.any(axis=1)))
    starts = np.append(0, np.flatnonzero(marked | breaks) + 1)
    last = starts[starts.searchsorted(rows, "right") - 1]
    best = np.full(len(rows), np.nan)

    def compare(made: Floats, count: Indexes, is_enough: Mask) -> None:
        slack = _slack(own, unit, count[:, None])
        gaps = np.abs(made - own)
        agrees = (gaps <= slack) & (own != 0)
        chance = _chance(np.where(agrees, own, 0), unit, gaps)
        # The first series that has a number must agree. The others add to the evidence.
        leads = agrees[np.arange(len(own)), (own != 0).argmax(axis=1)]
        np.fmin(best, np.where(leads & is_enough, chance, np.nan), out=best)

    for start in (last, 0 * last, starts[_nearest(sums[starts], sums[rows] - own)]):
        count = counts[rows] - counts[start]
        total = sums[rows] - sums[start]
        compare(total, count, count > 0)
        compare(total / np.maximum(count, 1)[:, None], 0 * count, count > 2)
    split = _nearest(sums, (sums[rows] + own) / 2)
    compare(2 * sums[split] - sums[rows], counts[rows], counts[split] < counts[rows])
    chances = np.full(len(values), np.nan)
    chances[rows] = best
    return chances


def _nearest(known: Floats, wanted: Floats) -> Indexes:
    """For each wanted row, the known row that is most like it."""
    weights = _MIX ** np.arange(known.shape[1])
    ours, theirs = known @ weights, wanted @ weights
    order = np.argsort(ours, kind="stable")
    above = np.minimum(ours[order].searchsorted(theirs), len(order) - 1)
    higher, lower = order[above], order[np.maximum(above - 1, 0)]
    return np.where(np.abs(ours[higher] - theirs) < np.abs(ours[lower] - theirs), higher, lower)


def _sums_beneath(values: Floats, unit: Floats, most_chance: float) -> Mask:
    """Totals that follow on from each other, and any other that is exact beyond chance."""
    sums, every = _running(values), np.arange(len(values))
    starts = _nearest(sums, sums[:-1] - values)
    gaps = np.abs(sums[:-1] - sums[starts] - values)
    found: Mask = (every - starts > 1) & (gaps <= 1e-9 * np.abs(values)).all(axis=1)
    tries = len(values) * (every - starts)[found]
    found[found] = _chance(values[found], unit, gaps[found]) * tries < most_chance
    if chain := _chain(values, sums, unit):
        chances = _chance(values[chain], unit, np.zeros(1))
        is_whole = chain[-1] == len(values) - 1 > 2
        found[chain] |= np.prod(chances) < (_SUSPECT if is_whole else BEYOND_CHANCE / len(values))
    return found


def _chain(values: Floats, sums: Floats, unit: Floats) -> list[int]:
    """From the top: some rows, their total, perhaps a total of such totals, and so on."""
    totals: list[int] = []
    start, section, whole = 0, 0 * unit, 0 * unit
    while (row := _total_from(values, sums, start, unit)) is not None:
        totals.append(row)
        start, section, whole = row + 1, section + values[row], whole + values[row]
        while len(totals) > 1 and start < len(values):
            gaps = np.abs([section, whole, 2 * values[totals[0]] - whole] - values[start])
            if not (gaps <= _slack(values[start], unit, len(totals))).all(axis=1).any():
                break
            totals.append(start)
            start, section = start + 1, 0 * unit
    return totals


def _total_from(values: Floats, sums: Floats, start: int, unit: Floats) -> int | None:
    """The row that sums two or more from `start`. Of several, the earlier ones are luck."""
    length = 16
    while True:
        window = np.arange(start + 2, min(start + length, len(values)))
        gaps = np.abs(sums[window, 0] - sums[start, 0] - values[window, 0])
        window = window[gaps <= _MOST_ROUNDING * np.abs(values[window, 0])]  # A quick sieve.
        gaps = np.abs(sums[window] - sums[start] - values[window])
        rows = window[(gaps <= _slack(values[window], unit, (window - start)[:, None])).all(axis=1)]
        if start + length >= len(values) or (rows.size and rows[0] - start <= length / 4):
            return int(rows[-1]) if rows.size else None
        length *= 4


def _units(values: Floats) -> Floats:
    """For each series, the step of which all its values are multiples."""
    units = np.zeros(values.shape[1])
    for at, series in enumerate(values.T):
        for decimals in range(5):
            scaled = np.minimum(np.abs(series), 1e12) * 10**decimals
            if (np.abs(scaled - scaled.round()) < 1e-6).all():
                units[at] = np.gcd.reduce(scaled.round().astype(np.int64)) / 10**decimals
                break
    return units


def _slack(value: Floats, unit: Floats, count: Indexes | int) -> Floats:
    size = np.abs(value)
    rounding = np.minimum(unit, 1) * (count + 1) / 2
    most = np.where(count, _MOST_ROUNDING * size, np.inf)  # A mean is rounded just once.
    slack: Floats = np.clip(rounding, 1e-9 * size, most)
    return slack


def _chance(rows: Floats, unit: Floats, gaps: Floats) -> Floats:
    """Roughly how often rows of these sizes come so near a given sum. Equal series count once."""
    size = np.abs(rows)
    step = np.maximum(np.maximum(unit, 2 * gaps), 1e-9 * size)
    odds = np.divide(step, np.maximum(size, step), out=np.ones_like(size), where=size > 0)
    odds[:, 1:][size[:, 1:] == size[:, :1]] = 1
    chances: Floats = odds.prod(axis=1)
    return chances


def margin(values: Floats, key: Key, others: Sequence[Key]) -> Mask:
    """The rows of a label, such as All or World, that are the sum of the key's other labels.

    They must be so for each combination of the `others`, wherever those rows stand.
    """
    values = _finite(values)
    sums = np.bincount(key.codes, values[:, 0])
    is_half = np.isclose(2 * sums, sums.sum(), _MOST_ROUNDING, 0) & (sums != 0)
    if not is_half.any():
        return np.zeros(len(values), np.bool_)
    rows: Mask = key.codes == np.flatnonzero(is_half)[-1]
    # A site's name goes with its number, and so cannot be what the sum is taken within.
    shared = [k for k in others if np.isin(k.codes[rows], k.codes[~rows], kind="table").all()]
    groups = group_by(shared, len(rows)).groups
    gaps, sizes = (
        np.array([np.bincount(groups, series) for series in each.T]).T
        for each in (np.where(rows[:, None], values, -values), np.abs(values))
    )
    chances = _chance(values[rows], _units(values), np.abs(gaps[groups[rows]]))
    is_sum = (np.abs(gaps) <= _MOST_ROUNDING * sizes).all() and chances.prod() < BEYOND_CHANCE
    return rows & bool(is_sum)
