"""A measure over a moving window."""

import numpy as np

from xlmetrics.core.errors import DomainError, SizeError
from xlmetrics.core.figures import Fault, Figures
from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.measure_list import choose_one
from xlmetrics.core.precise import Indexes
from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.core.samples.windows import NeedsEachWindow, Windows
from xlmetrics.core.subsets import MAX_WORK, on_subsets
from xlmetrics.core.table import Shape, table


@table("actual, predicted, window, [measure]", shape=Shape.ALIGNED)
def error_rolling(data: Forecasts, window: int, measure: str = "RMSE") -> ResultTable:
    """A measure over a moving window that ends at each row; #N/A until the window is full. Enter
    it in the data's header row, and its rows line up with the data's.
    """
    chosen, length = choose_one(measure), len(data)
    data.require_series()
    if window > length:
        raise DomainError(f"The window must be from 1 to the data's {length} rows, not {window}.")

    def rows_of(start: int, stop: int) -> Indexes:
        return np.arange(start, stop)[:, None] + np.arange(window)

    sample = Windows(window, data.pair())
    try:
        full = chosen.figures(sample)[window - 1 :]
    except NeedsEachWindow:
        too_much = (
            f"{chosen.name} goes through every window in full, so the windows times their length "
            f"may be at most {MAX_WORK:,}; use a shorter window, or RMSE or MAE."
        )
        full = on_subsets(chosen, *data.pair(), (length - window + 1, window), rows_of, too_much)
    waiting = SizeError(f"The window is not yet {window} rows long.")
    short = Figures.of(np.zeros(window - 1), [Fault(np.ones(window - 1, bool), waiting)])
    figures = Figures.joined([short, full]).explained(data.explain)
    return ResultTable(
        (ResultColumn("N", sample.count), ResultColumn.of(chosen.name, figures, chosen.unit))
    )
