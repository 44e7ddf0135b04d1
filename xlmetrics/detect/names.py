"""Writes a column, rows or cells as a setting takes them."""

import re
from collections.abc import Sequence

import numpy as np

from xlmetrics.core.precise import Indexes
from xlmetrics.detect.tables import find_tables, runs
from xlmetrics.files.area import Area
from xlmetrics.load.column import Column
from xlmetrics.load.moved_cells import Spots
from xlmetrics.load.table import Table
from xlmetrics.settings import FORECAST_PREFIX, NONE
from xlmetrics.sheet.header_words import folded

#: A shell would act on these even between double quotes; and = pairs two keys.
_UNSAFE = re.compile(r'["$`\\!%=]')


def name_of(
    column: Column,
    home: Table,
    tables: Sequence[Table],
    *,
    is_alone: bool = True,
    unsafe: re.Pattern[str] = _UNSAFE,
) -> str:
    """Its header if that means no other column of the tables, and else its place.

    Unless those tables will be read alone, it must stand out among all that the sheet has.
    """
    page = home.page
    rivals = [t for t in (tables if is_alone else find_tables(page)) if t.page is page] or [home]
    if not column.number:
        return column.header
    for name in (column.header, column.full_header) if not column.parts else ():
        count = sum(len(table.by_header.get(folded(name), ())) for table in rivals)
        if count == 1 and folded(name) != NONE and not unsafe.search(name):
            return name
    numbers = [part.number for part in column.parts or [column]]
    is_shared = sum(numbers[0] in table.by_number for table in rivals) > 1
    spans = []
    for run in runs(numbers) if numbers == sorted(numbers) else ([n] for n in numbers):
        start = str(page.flipped(Area(home.area.top, run[0], home.area.top, run[0])))
        spans.append(f"{start if is_shared else page.letter(run[0])}:{page.letter(run[-1])}")
    return ",".join(spans)


def rows_named(table: Table, rows: Indexes, *, of_forecasts: bool, is_beside: bool) -> str:
    """A table's rows, from 0. If another `is_beside` it, they go by their cells."""
    page, (top, left, _, right) = table.page, table.area
    spans = []
    for run in runs(rows + top):
        area = page.flipped(Area(run[0], left, run[-1], right))
        ends = dict.fromkeys(map(page.row_name, (run[0], run[-1])))
        spans.append(str(area) if is_beside else ":".join(ends))
    return FORECAST_PREFIX * of_forecasts + ",".join(spans)


def cells_named(spots: Spots, *, of_forecasts: bool) -> str:
    rows, columns = np.unique(spots[::-1], axis=1)[::-1]
    starts = np.flatnonzero(np.append(True, (np.diff(rows) != 1) | (np.diff(columns) != 0)))
    ends = np.append(starts[1:], len(rows)) - 1
    corners = np.array([rows[starts], columns[starts], rows[ends], columns[ends]]).T.tolist()
    return FORECAST_PREFIX * of_forecasts + ",".join(str(Area(*each)) for each in corners)
