"""Forecast value added: what each step of a process gains over a naive forecast."""

from dataclasses import replace

import numpy as np

from xlmetrics.core.errors import OptionError, UndefinedError
from xlmetrics.core.figures import Fault, Figures
from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.measure import Measure, Unit
from xlmetrics.core.measure_list import choose_one
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.core.scoring import compared, scores
from xlmetrics.core.table import table
from xlmetrics.core.transforms.baselines import naive
from xlmetrics.core.transforms.common_rows import uncommon_rows, with_gaps
from xlmetrics.core.transforms.ordering import in_time

_NO_SERIES = UndefinedError("No series has a figure for both this step and Naive.")


@table("keys, time, actual, predictions, [measure], [season], [weights]")
def value_added(data: Forecasts, measure: str = "WAPE", season: int = 1) -> ResultTable:
    """Forecast value added. A row for Naive, which repeats the series' actual value a season
    earlier, then one for each step: its measure (WAPE if omitted) and what it gains. A positive
    gain is better.
    """
    chosen = choose_one(measure, weights=data.weights is not None)
    if chosen.ordered:
        raise OptionError(f"{chosen.name} compares with a naive forecast itself; use WAPE or MAE.")
    grouping = data.grouping()
    ordering = in_time(data, grouping)
    steps = replace(data, models=(naive(data, ordering, season), *data.models), keys=(), time=())
    dropped = uncommon_rows(steps)
    # Without the rows that nobody is scored on, and series after series, all else is quick.
    counts = np.logical_or.reduce([~dropped, *(np.isinf(model.values) for model in steps.models)])
    rows = np.flatnonzero(counts) if ordering.rows is None else ordering.rows[counts[ordering.rows]]
    common = with_gaps(replace(steps, past=None).take(rows), dropped.take(rows))
    whole = common if rows.size else steps
    overall = compared(whole, whole.grouping(), [chosen])
    series = grouping._replace(groups=grouping.groups.take(rows))
    by_series = scores(common, series, [chosen])[chosen.name].values
    figures, count = overall[chosen.name], len(steps.models)
    return ResultTable(
        (
            replace(overall["Model"], name="Step"),
            overall["N"],
            figures,
            _gain("Gain over Naive", figures, chosen, np.zeros(count, np.intp)),
            _gain("Gain over previous", figures, chosen, np.maximum(np.arange(count) - 1, 0)),
            _share_that_beat_naive(_distance(by_series, chosen).reshape(-1, count)),
        )
    )


def _distance(values: Floats, measure: Measure) -> Floats:
    """From the measure's best value, so that a bias gains by shrinking, whatever its sign."""
    return np.abs(values - (measure.best or 0))


def _gain(name: str, column: ResultColumn, measure: Measure, rivals: Indexes) -> ResultColumn:
    """Each step's gain over its rival. If either has no figure, that one's reason is the gain's."""
    distance = _distance(column.values, measure)
    culprits = np.where(np.isnan(distance), np.arange(len(rivals)), rivals)
    gains = replace(column.figures[culprits], values=distance[rivals] - distance)
    return _without_first(name, gains, measure.unit)


def _share_that_beat_naive(distances: Floats) -> ResultColumn:
    """`distances` has a row per series, and Naive's in its first column. A tie is no win."""
    to_beat = distances[:, 0] * (1 - 1e-12)
    known = np.array(
        [np.count_nonzero(~np.isnan(np.maximum(step, to_beat))) for step in distances.T]
    )
    wins = np.array([np.count_nonzero(step < to_beat) for step in distances.T])
    shares = Figures.of(wins / np.maximum(known, 1), [Fault(known == 0, _NO_SERIES)])
    return _without_first("Share beating Naive", shares, Unit.FRACTION)


def _without_first(name: str, figures: Figures, unit: Unit) -> ResultColumn:
    """Naive is not compared with itself."""
    none = replace(Figures.of(0.0), values=np.array([np.nan]))
    return ResultColumn.of(name, Figures.joined([none, figures[1:]]), unit)
