"""What else is on the sheet, so that the report can list whatever it did not score."""

import numpy as np

from xlmetrics.detect.column import Column, Content
from xlmetrics.detect.detected import Detected
from xlmetrics.detect.layout import Layout
from xlmetrics.detect.part import Part
from xlmetrics.detect.tables import Table
from xlmetrics.sheet.header_words import names_statistic


def unused_columns(found: Detected, part: Part) -> list[Column]:
    """Of a table that several parts share, the first lists them."""
    table = part.layout.roles.table
    sharing = [p for p in found.parts if p.layout.roles.table.start == table.start]
    used = {column.number for other in sharing for column in (*other.layout.used, *other.empty)}
    others = [c for c in table.columns if c.number not in used and c.filled.size]
    is_note = {c: not c.header and len(c.filled) < 3 and c.holds is Content.TEXT for c in others}
    return [column for column in others if not is_note[column]] if part is sharing[0] else []


def other_tables(found: Detected) -> list[str]:
    """The ranges of the tables that have no part in the report."""
    starts = {part.layout.roles.table.start for part in found.parts}
    places = []
    for table in found.tables:
        numeric = [c for c in table.columns if c.holds is Content.NUMBERS and len(c.filled) > 1]
        if numeric and table.start not in starts and not _lists_results(table, numeric):
            last = max(int(np.flatnonzero(~np.isnan(c.numbers))[-1]) for c in numeric)
            places.append(table.place(numeric, np.array([0, last])))
    return places


def _lists_results(table: Table, numeric: list[Column]) -> bool:
    """Whether it is one column of figures such as RMSE and MAE, each with its name."""
    if len(numeric) > 1:
        return False
    rows = numeric[0].filled[:50].tolist()
    names = [table.page.cell(table.start + row, numeric[0].number - 1) for row in rows]
    return any(isinstance(name, str) and names_statistic(name) for name in names)


def hidden_but_counted(layout: Layout) -> int:
    """How many rows of data a saved workbook does not show."""
    table = layout.roles.table
    if table.runs_across:
        return 0
    hidden = table.page.read_structure().hidden_rows
    numbers = table.line_numbers(layout.rows.data)
    return len(np.intersect1d(numbers, list(hidden))) if hidden else 0
