"""One table of the gauges, where each has its own pair of columns."""

from collections.abc import Sequence

import numpy as np

from xlmetrics.core.measure import Unit
from xlmetrics.core.results import ResultColumn, ResultTable, stacked
from xlmetrics.core.review.ranking import ROUNDING
from xlmetrics.report.exhibits.exhibit import Exhibit, with_count
from xlmetrics.report.naming import actual_name, model_name
from xlmetrics.report.study import Study
from xlmetrics.text.wording import listed


def gauges_side_by_side(studies: Sequence[Study]) -> Exhibit | None:
    """A row for each gauge's model in focus, and one for their medians."""
    if len(studies) < 2 or any(each.kind != "hydrology" or each.data.keys for each in studies):
        return None
    if len({len(each.measures) for each in studies}) > 1:  # Weights rule some measures out.
        return None
    studies = sorted(studies, key=actual_name)
    first, gauges = studies[0], stacked(list(map(_row, studies)))
    is_one_unit = all(each.found.unit == first.found.unit for each in studies)
    columns, below, fewer = [], [], []
    for column in gauges.columns:
        known = column.values[~np.isnan(column.values)]
        is_alike = column.unit is not None and (is_one_unit or column.unit is not Unit.DATA)
        median = np.median(known) if is_alike and len(known) else np.nan
        columns.append(_with_last(column, median))
        if len(known) and any(each.name == column.name and each.best for each in first.measures):
            below.append(f"{column.name} in {(known < -ROUNDING).sum():,} of {len(known):,}")
        fewer += [column.name] * (len(known) < len(studies))
    notes = [f"Below zero: {listed(below)}."] if below else []
    if fewer:
        notes.append(f"Only gauges with a figure count for {listed(fewer)}.")
    if any(each.names[1:] for each in studies):
        notes.append("Each gauge is shown with its own model in focus.")
    names = [f"{actual_name(each)} / {model_name(each)}" for each in studies]
    return Exhibit(
        f"The {len(studies):,} gauges",
        [("Observed / simulated", [*names, "Median"])],
        ResultTable(tuple(columns)),
        " ".join(notes),
    )


def _row(study: Study) -> ResultTable:
    return with_count(study.own, [*study.measures, *study.kge_parts]).take(np.array([study.focus]))


def _with_last(column: ResultColumn, value: float) -> ResultColumn:
    """Each gauge's own sheet says why a figure is undefined."""
    return ResultColumn(column.name, np.append(column.values, value), column.unit)
