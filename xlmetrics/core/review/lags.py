"""Several forecasts for one period, made at different times. They are never summed or mixed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.keys import Key, codes_in_use, combined, group_by, number_distinct
from xlmetrics.core.measure import Measure
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.core.results import ResultTable
from xlmetrics.core.review.row_order import label_ranks
from xlmetrics.core.scoring import compared


class Lags(NamedTuple):
    """Those that have a scored row, in the order of their labels."""

    #: A row of the data in each.
    rows: Indexes
    #: A row for each lag and model.
    table: ResultTable


def by_lag(data: Forecasts, lag: Key, measures: Sequence[Measure]) -> Lags:
    """On what all the lags have, if anything. Within a lag, the models share their rows."""
    shared, periods = in_shared_periods(data, lag)
    if periods:
        data = replace(data, models=tuple(model.only(shared) for model in data.models))
    data = replace(data, keys=(lag,), time=())
    grouping, count = data.grouping(), len(data.models)
    table = compared(data, grouping, measures)
    used = np.flatnonzero(table["N"].values.reshape(-1, count).any(axis=1))
    order = used[np.argsort(label_ranks(lag)[lag.codes[grouping.firsts[used]]])]
    return Lags(grouping.firsts[order], table.take_runs(order, count))


def in_shared_periods(data: Forecasts, lag: Key) -> tuple[Mask, int]:
    """The rows whose series and period every lag has; and their periods. Below zero is no lag."""
    cells, firsts = group_by((*data.keys, *data.time), len(data))
    is_ahead = np.array([not (isinstance(x, float) and x < 0) for x in lag.labels.tolist()])
    scored = data.scored_by_any() & is_ahead[lag.codes]
    own, lags = cells[scored], lag.codes[scored]
    pairs = number_distinct(combined([(own, len(firsts)), (lags, len(is_ahead))])[0]).firsts
    is_shared = np.bincount(own[pairs], minlength=len(firsts)) == max(1, len(codes_in_use(lags)))
    rows = firsts[is_shared]
    periods = group_by([key.take(rows) for key in data.time], len(rows)).firsts
    return is_shared[cells] & is_ahead[lag.codes], len(periods) if rows.size else 0


def main_lag(data: Forecasts, lag: Key, needed: Quantity | None, asked: int | None) -> Mask:
    """The rows of the lag `asked` for, or the shortest; of snapshots with names, the fullest.

    It is chosen from those that the `needed` model and the most others have.
    """
    size = len(lag.labels)
    counts = np.array([np.bincount(lag.codes[data.scored(m)], minlength=size) for m in data.models])
    models = np.count_nonzero(counts, axis=0)
    if needed:
        models *= counts[data.models.index(needed)] > 0
    codes = np.flatnonzero(models == models.max())
    codes = codes[np.argsort(label_ranks(lag)[codes])].tolist()
    numbered = [code for code in codes if isinstance(lag.labels[code], float) and not lag.dated]
    if asked is not None:
        if not counts[:, asked].any():
            raise UserError("No forecast at that lag has an actual value yet.")
        chosen = asked
    elif numbered:
        chosen = min(numbered, key=lambda code: abs(lag.labels[code]))
    else:
        chosen = max(reversed(codes), key=lambda code: counts[:, code].sum())
    rows: Mask = lag.codes == chosen
    return rows


def with_history(data: Forecasts, kept: Mask) -> tuple[Forecasts, Indexes]:
    """The kept rows, and the actual value alone of each series and period that they lack."""
    cells = group_by((*data.keys, *data.time), len(data))
    lacking = (np.bincount(cells.groups, kept) == 0)[cells.groups]
    spare = np.flatnonzero(lacking & ~np.isnan(data.actual.values))
    spare = spare[np.unique(cells.groups[spare], return_index=True)[1]]
    rows = np.sort(np.concatenate([np.flatnonzero(kept), spare]))
    return replace(data, models=tuple(m.only(kept) for m in data.models)).take(rows), rows
