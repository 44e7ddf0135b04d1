"""Several measures for each model in each group: the columns that most tables are made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from xlmetrics.core.errors import Cure, MetricError, UndefinedError
from xlmetrics.core.figures import Fault, Figures
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.history import History
from xlmetrics.core.keys import Grouping, take
from xlmetrics.core.measure import Measure
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.samples.groups import Groups
from xlmetrics.core.samples.whole import one_group
from xlmetrics.core.transforms.common_rows import common_rows
from xlmetrics.core.transforms.ordering import Ordering, by_group, in_time
from xlmetrics.core.transforms.sums import summed

_NO_COMMON_ROW = UndefinedError("No row has a prediction from every model.", cure=Cure.ONE_MODEL)
#: The most values for which the models go together, and about the most rows in any piece.
_SHORT, _PIECE = 1 << 15, 1 << 18


def compared(data: Forecasts, grouping: Grouping, measures: Sequence[Measure]) -> ResultTable:
    """`scores` of the models on their common rows, summed first where the data asks for that."""
    common = common_rows(data, grouping.groups if data.keys else None)
    sums = summed(common)
    table = scores(sums, grouping if sums is common else sums.grouping(), measures)
    if common is data or table["N"].values.all():
        return table
    own = np.column_stack([np.bincount(grouping.groups, data.scored(m)) for m in data.models])
    crowded_out = Fault((own.ravel() > 0) & (table["N"].values == 0), _NO_COMMON_ROW)
    return replace(table, columns=tuple(_blaming(c, crowded_out) for c in table.columns))


def scores(data: Forecasts, grouping: Grouping, measures: Sequence[Measure]) -> ResultTable:
    """Model, N and each measure: a row for each group and model, on the rows that the model has."""
    in_order = any(map(is_ordered, measures))
    ordering = in_time(data, grouping) if in_order else by_group(grouping)
    past = _past(data, ordering) if any(each.needs_history for each in measures) else None
    counts, parts = [], []
    for sample, history, explain in _pieces(data, ordering, past):
        counts.append(sample.count)
        parts.append([each.figures(sample, history).explained(explain) for each in measures])
    names = np.fromiter((model.name for model in data.models), object)
    # From model after model to group after group.
    interleaved = np.arange(len(names) * len(ordering.sizes)).reshape(len(names), -1).T.ravel()
    columns = [
        ResultColumn.of_labels("Model", names, np.arange(len(interleaved)) % len(names)),
        ResultColumn("N", np.hstack(counts)[interleaved]),
    ]
    for measure, own in zip(measures, zip(*parts, strict=True), strict=True):
        figures = Figures.joined(own)[interleaved]
        columns.append(ResultColumn.of(measure.name, figures, measure.unit))
    return ResultTable(tuple(columns))


def is_ordered(measure: Measure) -> bool:
    """Whether the order of a series' rows matters to it."""
    return measure.ordered or measure.needs_history


def _past(data: Forecasts, ordering: Ordering) -> Floats:
    """Each group's actual values before its first scored row. The later ones become gaps."""
    so_far: Indexes = np.cumsum(ordering.arrange(data.scored_by_any()))
    before_group = np.append(0, so_far)[np.cumsum(ordering.sizes) - ordering.sizes]
    is_past = so_far == np.repeat(before_group, ordering.sizes)
    return np.where(is_past, ordering.arrange((data.past or data.actual).values), np.nan)


def _pieces(
    data: Forecasts, ordering: Ordering, past: Floats | None
) -> Iterator[tuple[Sample, History | None, Callable[[MetricError], MetricError]]]:
    """Samples of the first model's groups and then of the next's, each with its history.

    Short data has its models end to end, so that each step is one call to numpy. Long data is cut
    between groups.
    """
    bounds = np.append(0, np.cumsum(ordering.sizes))
    length, groups = int(bounds[-1]), len(ordering.sizes)
    cuts = sorted(set(bounds.searchsorted(range(_PIECE, length, _PIECE)).tolist()) - {groups})
    together = max(1, _SHORT // max(1, length))
    actual = ordering.arrange(data.actual.values)
    weights = None if data.weights is None else ordering.arrange(data.weights)
    for first in range(0, len(data.models), together):
        models = data.models[first : first + together]
        repeated = partial(_repeated, len(models))
        for start, stop in pairwise([0, *cuts, groups]):
            rows = slice(bounds[start], bounds[stop])
            origins = rows if ordering.rows is None else ordering.rows[rows]
            sizes = repeated(ordering.sizes, slice(start, stop))
            steps = repeated(ordering.steps, rows)
            pair = repeated(actual, rows), _end_to_end([take(m.values, origins) for m in models])
            if length > _SHORT and len(sizes) == 1 and steps is None:
                sample = one_group(pair, repeated(weights, rows))
            else:
                sample = Groups(sizes, pair, repeated(weights, rows), steps)
            history = None if past is None else History(repeated(past, rows), sizes, steps)
            yield sample, history, partial(_explain, data, models, origins)


def _repeated(times: int, values: Any, part: slice) -> Any:
    return None if values is None else _end_to_end([values[part]] * times)


def _end_to_end(parts: list[Any]) -> Any:
    return np.ascontiguousarray(parts[0]) if len(parts) == 1 else np.concatenate(parts)


def _explain(
    data: Forecasts, models: Sequence[Quantity], rows: Indexes | slice, error: MetricError
) -> MetricError:
    """An error of a piece's, with its place as the user knows it."""
    if error.position is None:
        return data.explain(error)
    origins = range(len(data))[rows] if isinstance(rows, slice) else rows
    model, row = divmod(error.position, len(origins))
    return data.explain(error.at(int(origins[row])), [models[model]])


def _blaming(column: ResultColumn, fault: Fault) -> ResultColumn:
    """The column with another reason for some of its undefined figures, bad values aside."""
    if column.faults is None or not fault.where.any():
        return column
    old = column.faults
    faults = np.where(fault.where & (old.positions < 0), len(old.causes), old.faults)
    return replace(column, faults=replace(old, faults=faults, causes=(*old.causes, fault.error.at)))
