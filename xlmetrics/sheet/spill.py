"""A `ResultTable` as the cells that a formula spills, under a header row."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.precise import Indexes
from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.table import Shape, Table
from xlmetrics.sheet.cells import (
    MAX_COLUMNS,
    MAX_ROWS,
    VALUE,
    Cell,
    CellError,
    FormulaError,
    cell_error,
)
from xlmetrics.sheet.table_input import Reading, read

Rows = list[list[Cell]]
_CHECK_HEADER: list[Cell] = ["Check", "Value", "Detail"]


class Line(NamedTuple):
    """The cells of one column of a table."""

    cells: list[Cell]
    #: At least the text and the errors among them, which a host may have to change.
    labels: list[Cell]

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> "Line":
        return cls(list(cells), list(cells))


class Spill(NamedTuple):
    """A table's cells. They are kept by column, since a list for each row is slow to make."""

    lines: list[Line]
    #: Whether it lies on its side, with a line in each row.
    across: bool = False

    @classmethod
    def of(cls, rows: Rows) -> "Spill":
        return cls(list(map(Line.of, zip(*rows, strict=True))))

    def rows(self) -> Rows:
        lines = [line.cells for line in self.lines]
        return lines if self.across else list(map(list, zip(*lines, strict=True)))


def spill(table: Table, **arguments: Any) -> Spill:
    """`arguments` are the ranges, as grids, and the settings, as plain values."""
    reading = read(table, arguments)
    if table.shape is Shape.CHECK:
        return _check(reading)
    result = reading.result()
    if table.shape is Shape.BARE:
        return _bare(result, reading)
    total = result.total() if result.total else result.take(slice(0))
    if len(result) + len(total) >= MAX_ROWS:
        raise FormulaError(VALUE, f"The table would have more than a sheet's {MAX_ROWS:,} rows.")
    is_aligned = table.shape is Shape.ALIGNED
    # Our header stands in for the data's, and titles above that get empty rows.
    titles = [""] * (reading.headers - 1) * is_aligned
    lines = []
    for (name, line), (_, foot) in zip(*(_shown(t, reading) for t in (result, total)), strict=True):
        line.cells[:0] = [*titles, name]
        line.cells.extend(foot.cells)
        line.labels.extend([*titles, name, *foot.labels])
        lines.append(line)
    return Spill(lines, is_aligned and reading.across)


def _bare(result: ResultTable, reading: Reading) -> Spill:
    """In the shape of the ranges, or as one column beside them."""
    grid, (column,) = reading.pairs[0].data[0].grid, result.columns
    line, (used, _), (height, full_width) = _line_of(column), grid.numbers.shape, grid.shape
    width = len(result) // used
    lines = [line.cells[start::width] for start in range(width)]
    # Empty cells at the end keep their place, so that weights line up; but not a whole column's.
    if len(result) == grid.numbers.size and full_width < MAX_COLUMNS:
        lines += [[""] * used] * (full_width - width)
    rest = [""] * (height - used) if height < MAX_ROWS else []
    return Spill([Line(cells + rest, [*line.labels, ""]) for cells in lines])


def _line_of(column: ResultColumn) -> Line:
    """An undefined figure is an Excel error, and a gap is empty text, which is left out."""
    if column.values.dtype == object:
        labels = column.values if column.labels is None else column.labels
        return Line(column.values.tolist(), labels.tolist())
    values = column.values.astype(np.float64, copy=False)
    line = Line(values.tolist(), [])
    if (gaps := np.flatnonzero(np.isnan(values))).size:
        marks: list[tuple[Indexes, Cell]] = [(gaps, "")]
        marks += [(where, cell_error(error)) for where, error in column.errors()]
        for where, label in marks:
            line.labels.append(label)
            for row in where.tolist():
                line.cells[row] = label
    return line


def failed_check(error: CellError, rows: Sequence[list[Cell]] = ()) -> Spill:
    """ERRORCHECK's table for an error, which it shows as text so that the reason can be read."""
    return Spill.of([_CHECK_HEADER, *rows, ["Error", error.code, error.reason]])


def _shown(result: ResultTable, reading: Reading) -> Iterator[tuple[str, Line]]:
    for column in result.columns:
        if column.role is not Role.ROW:
            yield column.name, _line_of(column)
            continue
        assert reading.forecasts is not None
        actual = reading.pairs[0].data[0]
        positions = list(map(reading.forecasts.actual.origin, column.values.tolist()))
        yield "Position", Line.of([float(actual.index(position)) for position in positions])
        yield "Cell", Line.of([actual.address(position) or "" for position in positions])


def _check(reading: Reading) -> Spill:
    from xlmetrics.sheet.range_doubts import range_doubts  # Its words are slow to import.

    (pairs,) = reading.pairs
    left_out = pairs.left_out()
    rows: Rows = [
        ["Pairs used", float(pairs.used), ""],
        ["Pairs left out", float(sum(out.pairs for out in left_out)), ""],
    ]
    for out in left_out:
        rows.append([f"Left out for {out.why}", float(out.pairs), f"First at {out.first}"])
    if pairs.bad_rows.size:
        rows.append(["Pairs in error", float(pairs.bad_rows.size), ""])
    try:
        measure = reading.result().columns[-1]
    except MetricError as error:
        return failed_check(cell_error(error), rows)
    (value,) = _line_of(measure).cells
    if isinstance(value, CellError):
        return failed_check(value, rows)
    doubts: Rows = [
        [f"Doubt: {doubt.what}", float(doubt.pairs), f"First at {doubt.first}"]
        for doubt in range_doubts(pairs)
    ]
    return Spill.of([_CHECK_HEADER, *rows, [measure.name, value, ""], *doubts])
