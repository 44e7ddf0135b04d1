"""A row of figures for each row of a wide table."""

from dataclasses import replace

import numpy as np

from xlmetrics.core.forecasts import WideForecasts
from xlmetrics.core.history import History
from xlmetrics.core.measure_list import DEFAULT_MEASURES, Names, choose
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.samples.groups import Groups
from xlmetrics.core.table import Layout, Shape, table


@table(
    "actual, predicted, [measures], [history], [season], [codes]",
    layout=Layout.WIDE,
    shape=Shape.ALIGNED,
)
def error_by_row(
    wide: WideForecasts, measures: Names = DEFAULT_MEASURES, season: int = 1
) -> ResultTable:
    """A row per row of a wide table, such as products by months. Names or codes in the first
    columns label the rows. For MASE and RMSSE give each row's history, which may be ragged.
    """
    chosen = choose(measures, history=wide.history is not None)
    data, height = replace(wide.data, past=wide.history), len(wide.names.codes)
    sample = Groups(np.full(height, data.width), data.pair())
    past = None
    if wide.history:
        width = len(wide.history.values) // max(1, height)
        past = History(wide.history.values, np.full(height, width))
    columns = [ResultColumn.of_key(wide.names, Role.CAPTION), ResultColumn("N", sample.count)]
    for measure in chosen:
        if measure.needs_history and measure.name in MEASURES:  # MASE(12) has its own season.
            measure = measure.with_options(season=season)
        figures = measure.figures(sample, past).explained(data.explain)
        columns.append(ResultColumn.of(measure.name, figures, measure.unit))
    return ResultTable(tuple(columns))
