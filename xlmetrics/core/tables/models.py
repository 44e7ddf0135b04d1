"""Several models side by side, in all and by group."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from xlmetrics.core.errors import OptionError
from xlmetrics.core.figures import Figures
from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.keys import Grouping
from xlmetrics.core.measure import Measure, Unit
from xlmetrics.core.measure_list import DEFAULT_MEASURES, Names, choose
from xlmetrics.core.precise import Mask, Numbers
from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.samples.groups import Groups
from xlmetrics.core.scoring import compared
from xlmetrics.core.table import table


@table("actual, predictions, [measures], [weights], [sum_by]")
def error_table(data: Forecasts, measures: Names = DEFAULT_MEASURES) -> ResultTable:
    """A row per model, with N and the measures, on the rows that all the models have. Include the
    header row to name the models.

    >>> error_table([1, 2, 3], {"high": [2, 3, 4], "low": [1, 2, 0]}, "mse")
    {'model': array(['high', 'low'], dtype=object), 'n': array([3, 3]), 'mse': array([1., 3.])}
    """
    chosen = _chosen(data, measures)
    whole = replace(data, keys=())
    if any(m.needs_history for m in chosen) and not data.sum_by:
        _require_one_history(whole)
    return compared(whole, whole.grouping(), chosen)


@table("keys, actual, predictions, [measures], [weights], [sum_by], [time]")
def error_by(data: Forecasts, measures: Names = DEFAULT_MEASURES) -> ResultTable:
    """A row per group and model, on the rows that all the group's models have. Groups come in
    their order in the data. In a cell, keys match in any letter case, and a total comes last.

    In Python, keys match as `==` does, None and NaN form one group, and there is no total.
    """
    chosen, grouping = _chosen(data, measures), data.grouping()
    firsts = np.repeat(grouping.firsts, len(data.models))
    keys = [ResultColumn.of_key(key.take(firsts)) for key in data.keys]
    groups = ResultTable((*keys, *compared(data, grouping, chosen).columns))
    listed = _listed(data, grouping)
    if not listed.all():
        groups = groups.take(np.flatnonzero(np.repeat(listed, len(data.models))))
    return replace(groups, total=partial(_total, data, chosen, groups))


def _figure(value: Numbers) -> Numbers:
    return value


def _sample_sd(s: Sample) -> Numbers:
    one = "One group has no standard deviation."
    return np.sqrt(s.divide(s.variance(_figure) * s.count, s.count - 1, one))


_SPREAD: dict[str, Callable[[Sample], Numbers]] = {
    "Mean": lambda s: s.mean(_figure),
    "SD": _sample_sd,
    "Median": lambda s: s.median(_figure),
    "Lowest": lambda s: s.min(_figure),
    "Highest": lambda s: s.max(_figure),
}


@table("keys, actual, predictions, [measures]")
def error_spread(data: Forecasts, measures: Names = DEFAULT_MEASURES) -> ResultTable:
    """Each measure's mean, sample standard deviation, median, lowest and highest over the groups
    of ERRORBY, such as folds or gauges. Each group counts once, and only if all the models have it.

    As pandas' `agg(["mean", "std", "median", "min", "max"])` of the groups' figures.
    """
    chosen, count = _chosen(data, measures), len(data.models)
    groups = error_by(data, measures)
    by_measure = [_shared_figures(groups, measure, count) for measure in chosen]
    lists = [each[model] for model in range(count) for each in by_measure]
    models = np.fromiter((model.name for model in data.models), object)
    return ResultTable(
        (
            ResultColumn("Model", models.repeat(len(chosen))),
            ResultColumn("Measure", np.array([m.name for m in chosen] * count, object)),
            ResultColumn("Groups", np.array([len(figures.values) for figures in lists])),
            *(
                ResultColumn.of(name, _over_groups(lists, statistic), Unit.NONE)
                for name, statistic in _SPREAD.items()
            ),
        )
    )


def _chosen(data: Forecasts, measures: Names) -> list[Measure]:
    return choose(measures, weights=data.weights is not None and not data.sum_by, history=True)


def _require_one_history(data: Forecasts) -> None:
    """Several series, one below another, would all be scaled by the first one's history."""
    scored = np.flatnonzero(data.scored_by_any())
    if scored.size:
        known = np.cumsum(np.isfinite(data.actual.values))
        history, unscored = known[scored[0]] - 1, known[scored[-1]] - len(scored)
        if unscored - history >= max(2, history / 2):
            raise OptionError(
                "Many rows after the history have no prediction, as if several series were "
                "stacked; score them by group, with their keys."
            )


def _listed(data: Forecasts, grouping: Grouping) -> Mask:
    """Which groups are shown: not those that weights exclude, nor one of empty rows."""
    shown = np.logical_or.reduce([key.codes[grouping.firsts] != key.blank for key in data.keys])
    if data.weights is None and shown.all():
        return np.asarray(shown)
    rows = shown[grouping.groups] & (True if data.weights is None else data.weights > 0)
    for model in data.models:
        rows |= data.scored(model) | np.isinf(model.values)
    return np.bincount(grouping.groups, rows, len(shown)) > 0


def _total(data: Forecasts, chosen: Sequence[Measure], groups: ResultTable) -> ResultTable:
    """From all the rows; but a measure of a series in time is the mean of the series' figures."""
    by_series = [m.name for m in chosen if m.needs_history or (m.ordered and data.time)]
    whole = replace(data, keys=(), sum_by=data.sum_by and (*data.keys, *data.sum_by))
    pooled = compared(whole, whole.grouping(), [m for m in chosen if m.name not in by_series])
    count = len(data.models)
    labels = [
        ResultColumn(key.name, np.full(count, "" if index else "Total", object), role=Role.GIVEN)
        for index, key in enumerate(data.keys)
    ]
    figures = [
        ResultColumn.of(m.name, means(_shared_figures(groups, m, count)), m.unit)
        if m.name in by_series
        else pooled[m.name]
        for m in chosen
    ]
    return ResultTable((*labels, pooled["Model"], pooled["N"], *figures))


def means(lists: Sequence[Figures]) -> Figures:
    """The mean of each list. An undefined figure spoils it."""
    return _over_groups(lists, _SPREAD["Mean"])


def _shared_figures(groups: ResultTable, measure: Measure, models: int) -> list[Figures]:
    """Each model's figures for the groups that all of them have."""
    figures, counts = groups[measure.name].figures, groups["N"].values.reshape(-1, models)
    has_rows = counts > 0
    shared = (has_rows | ~has_rows.any(axis=0)).all(axis=1)
    return [figures[np.flatnonzero(shared & has_rows[:, m]) * models + m] for m in range(models)]


def _over_groups(lists: Sequence[Figures], statistic: Callable[[Sample], Numbers]) -> Figures:
    """The statistic of each list. An undefined figure spoils it."""
    sizes = np.array([len(figures.values) for figures in lists])
    sample = Groups(sizes, (np.concatenate([figures.values for figures in lists]),))
    found = sample.precisely(lambda s: Figures.of(statistic(s), s.faults))
    undefined = [figures[np.flatnonzero(figures.faults >= 0)[:1]] for figures in lists]
    return Figures.joined(
        [first if len(first.values) else found[n : n + 1] for n, first in enumerate(undefined)]
    )
