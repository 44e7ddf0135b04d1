"""A table's ranges, read into what its function takes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.results import ResultTable
from xlmetrics.core.table import READ_AS, Layout, Shape, Table
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.long_table import read_block, read_cells, read_list, read_series
from xlmetrics.sheet.pairs import Pairs
from xlmetrics.sheet.wide_table import read_wide


class Reading(NamedTuple):
    """What the table's function takes, and how it lay on the sheet."""

    table: Table
    data: tuple[Any, ...]
    settings: dict[str, Any]
    #: None for two lists, which have no pairs until they are matched.
    forecasts: Forecasts | None = None
    #: How many rows at the top were titles and headers.
    headers: int = 0
    #: Whether the series ran along a row.
    across: bool = False

    @property
    def pairs(self) -> list[Pairs]:
        """How the cell rules took each model."""
        models = () if self.forecasts is None else self.forecasts.models
        return [model.source for model in models if isinstance(model.source, Pairs)]

    def result(self) -> ResultTable:
        if "predictions" not in self.table.parameters:  # With several, each has its own error.
            for pairs in self.pairs:
                pairs.require_some()
        return self.table.run(*self.data, **self.settings)


def read(table: Table, arguments: Mapping[str, Any]) -> Reading:
    """`arguments` are the ranges, as grids, and the settings, as plain values."""
    settings = {name: arguments[name] for name in table.settings}
    grids = {READ_AS.get(k, k): v for k, v in arguments.items() if isinstance(v, Grid)}
    actual = grids["actual"]
    if table.layout is Layout.TWO_LISTS:
        actuals = read_list(grids, "actual_keys", "actual")
        return Reading(
            table, (actuals, read_list(grids, "prediction_keys", "predictions")), settings
        )
    if table.layout is Layout.WIDE:
        wide, top = read_wide(actual, grids["predicted"], grids.get("history"), arguments["codes"])
        return Reading(table, (wide,), settings, wide.data, top)
    if table.layout is Layout.CELLS:
        data = read_cells(actual, grids["predicted"])
        return Reading(table, (data,), settings, data)
    if table.shape is Shape.CHECK or ("predicted" in grids and 1 not in actual.shape):
        data = read_block(actual, grids["predicted"])
        return Reading(table, (data,), settings, data)
    data, headers = read_series(grids)
    return Reading(table, (data,), settings, data, headers, across=actual.shape[1] > 1)
