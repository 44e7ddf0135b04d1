"""The formula that gives a figure of the report in a cell, where plain ranges can."""

from collections.abc import Iterator
from math import isclose

import numpy as np

from xlmetrics.load.part import Part
from xlmetrics.page.job import Json
from xlmetrics.report.blocks import FigureColumn, Table
from xlmetrics.report.ranges import address, span_of
from xlmetrics.sheet.catalogue import FUNCTIONS, answer

#: The same arithmetic, in another order.
_ROUNDING = 1e-9


def explained(table: Table, column: FigureColumn, parts: list[Part]) -> Json:
    """What a column means, and a formula for each of its figures that covers a whole model."""
    names = table.labels[0].texts if len(table.labels) == 1 and not table.groups else ()
    rows = [(n, f) for n, f in zip(names, column.values, strict=False) if f is not None]
    models = [(part, at, m.name) for part in parts for at, m in enumerate(part.data.models)]
    are_models = any(model in names for *_, model in models)
    formulas: dict[str, str] = {}
    for part, at, model in models if rows and column.measure in FUNCTIONS else ():
        figures = [figure for name, figure in rows if name == model or not are_models]
        for formula, result in _formulas(part, at, column.measure) if figures else ():
            if any(isclose(result, figure, rel_tol=_ROUNDING) for figure in figures):
                formulas.setdefault(model if are_models else f"{model}, all rows", formula)
    found = [{"model": model, "formula": formula} for model, formula in formulas.items()]
    return {"title": column.title, "help": column.help, "formulas": found}


def _formulas(part: Part, at: int, measure: str) -> Iterator[tuple[str, float]]:
    """For a model's own rows, and for those that all have. Each is worked out as in a cell."""
    frame, data, listing = part.frame, part.data, part.actual.listing
    columns = {"actual": part.actual.column}
    if part.models:
        columns["predicted"] = part.models[at].column
    for weights in frame.labels["weight"].values():
        columns["weights"] = weights
    parameters, page = [each.name for each in FUNCTIONS[measure].arguments], listing.table.page
    if not columns.keys() <= set(parameters):
        return
    given = [columns.get(name) for name in parameters[: 1 + max(map(parameters.index, columns))]]
    common = np.logical_and.reduce([data.scored(each) for each in data.models])
    spans = (
        span_of(part, rows, list(columns.values()))
        for rows in (data.scored(data.models[at]), common)
    )
    for top, bottom in dict.fromkeys(filter(None, spans)):
        result = answer(measure, [page.cells(c.number, top, bottom) if c else None for c in given])
        areas = (address(part, c, (top, bottom)) if c else "" for c in given)
        if isinstance(result, float):
            yield f"={measure}({','.join(areas)})", result
