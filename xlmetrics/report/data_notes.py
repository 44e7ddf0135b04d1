"""How the sheet was read: what was taken for what, and what was left out and why."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from xlmetrics.core.forecasts import LeftOut
from xlmetrics.detect.column import Column
from xlmetrics.detect.detected import Detected
from xlmetrics.detect.layout import Layout
from xlmetrics.detect.part import Part
from xlmetrics.detect.unscored import hidden_but_counted, other_tables, unused_columns
from xlmetrics.report import Finding
from xlmetrics.report.own_figures import comparisons, own_figures
from xlmetrics.text.wording import counted, listed, shortened

#: Of a sheet with more tables than this, the rest are only counted.
_MAX_PARTS = 10


def data_notes(found: Detected) -> list[Finding]:
    """For the reader."""
    notes = []
    if len(found.parts) > 1:
        notes.append(
            Finding(
                "Tables",
                f"The sheet has {len(found.parts)} columns of actual values. "
                "Each model is scored against its own.",
            )
        )
    for part in found.parts[:_MAX_PARTS]:
        notes += [Finding("Columns", _columns_used(found, part)), Finding("Rows", _rows_used(part))]
    if others := other_tables(found):
        notes.append(Finding("Not scored", f"The numbers in {listed(others)}."))
    if found.reading_notes:
        notes.append(Finding("File", " ".join(found.reading_notes)))
    if checked := own_figures(found):
        notes.append(Finding("The sheet's own figures", checked))
    return notes


def data_json(found: Detected) -> dict[str, Any]:
    """For `--json`. `columns` and `rows` are those of the first table."""
    first, *rest = (_part_json(found, part) for part in found.parts)
    return {
        "source": found.source,
        **first,
        "more_tables": rest,
        "not_scored": other_tables(found),
        "own_figures": list(map(asdict, comparisons(found))),
        "reading_notes": list(found.reading_notes),
    }


def _part_json(found: Detected, part: Part) -> dict[str, Any]:
    layout = part.layout
    return {
        "columns": {
            "actual": column_json(layout.roles.actual),
            "actual_is_residual": layout.roles.from_residuals or found.errors_only,
            "predicted": [] if found.errors_only else list(map(column_json, part.models)),
            **labels_json(layout),
            "unused": list(map(column_json, [*part.empty, *unused_columns(found, part)])),
        },
        "rows": rows_json(layout) | {"across": layout.roles.table.runs_across},
    }


def labels_json(layout: Layout) -> dict[str, Any]:
    return {
        "by": list(map(column_json, layout.by or layout.labels.keys)),
        "time": list(map(column_json, layout.labels.time)),
        "lag": next(map(column_json, layout.labels.lag), None),
        "weight": layout.weight and column_json(layout.weight),
    }


def rows_json(layout: Layout) -> dict[str, Any]:
    table = layout.roles.table
    numbers = table.line_numbers(layout.rows.data)
    return {
        "count": len(numbers),
        "first": int(numbers.min()),
        "last": int(numbers.max()),
        "summaries": table.line_numbers(layout.rows.summaries).tolist(),
    }


def column_json(column: Column) -> dict[str, str]:
    return {"letter": column.letter, "header": column.header}


def _columns_used(found: Detected, part: Part) -> str:
    layout = part.layout
    roles, labels = layout.roles, layout.labels
    actual = f"{roles.models[0]} plus {roles.actual}" if roles.from_residuals else roles.actual
    uses: dict[str, list[Any]] = {
        "Errors" if found.errors_only else "Actual": [actual],
        "Predicted": [] if found.errors_only else part.models,
        "Groups": layout.by or [*labels.keys],
        "Time": [*labels.time],
        "Lag": [*labels.lag],
        "Weight": [layout.weight] if layout.weight else [],
        "No prediction for any actual value": part.empty,
        "Not used": unused_columns(found, part),
    }
    said = [f"{use}: {listed(columns)}." for use, columns in uses.items() if columns]
    for match in layout.matches:
        on = listed([f"{theirs} with {ours}" for ours, theirs in match.on])
        alone = f"; {counted(match.unmatched, 'prediction')} found no partner" * (
            match.unmatched > 0
        )
        said.append(f"{match.model} is lined up by matching {on}{alone}.")
    return " ".join(said)


def _rows_used(part: Part) -> str:
    layout = part.layout
    table, rows = layout.roles.table, layout.rows
    first, last = layout.where(0), layout.where(-1)
    noun = "column" if table.runs_across else "row" if table.sheet_rows is None else "cell"
    left_out = [*not_counted(layout), *_left_out(part)]
    said = [
        f"{counted(len(rows.data), noun)} of data, from {first} to {last}.",
        *hidden_included(layout),
        *(left_out or ["None was left out."]),
        *scored_as_chosen(part),
    ]
    return " ".join(dict.fromkeys(said))


def hidden_included(layout: Layout) -> Iterator[str]:
    if hidden := hidden_but_counted(layout):
        yield f"That includes {counted(hidden)} hidden or filtered out."


def scored_as_chosen(part: Part) -> Iterator[str]:
    """The doubts that the user overruled."""
    for gap in part.kept:
        doubtful = LeftOut(gap.why, int(np.count_nonzero(gap.rows)), gap.first)
        yield f"Scored as chosen: {cause_of(doubtful, 'what looks like ')}."


def not_counted(layout: Layout) -> Iterator[str]:
    """The rows that are no data: hidden ones, and totals."""
    table, rows = layout.roles.table, layout.rows
    if rows.hidden.size:
        yield f"Only visible rows are used: {counted(len(rows.hidden), 'hidden row')} left out."
    if table.totals:
        yield f"Not counted, as totals of the others: {listed(table.totals, most=5)}."
    if rows.summaries.size:
        noun = "Column" if table.runs_across else "Row"
        numbers = table.line_numbers(rows.summaries) - table.page.top
        which = listed([table.page.row_name(row) for row in numbers.tolist()], most=5)
        if len(numbers) > 1:
            yield f"{noun}s {which} look like totals or other summaries, and are not counted."
        else:
            yield f"{noun} {which} looks like a total or other summary, and is not counted."


def _left_out(part: Part) -> Iterator[str]:
    models_by_cause: dict[str, list[str]] = {}
    for quantity in part.data.models:
        if causes := list(map(cause_of, quantity.source.left_out())):
            models_by_cause.setdefault(listed(causes), []).append(shortened(quantity.name))
    for cause, names in models_by_cause.items():
        whose = "" if len(names) == len(part.data.models) else f" for {listed(names)}"
        yield f"Left out{whose}: {cause}."


def cause_of(out: LeftOut, hedge: str = "") -> str:
    return (
        f"{counted(out.pairs)} with {hedge}{out.why} ({'first ' * (out.pairs > 1)}at {out.first})"
    )
