"""Reads Excel 97-2003 files, with xlrd, which unlike calamine leaves a date its number."""

import io
import re
from functools import cache, partial

import xlrd

from xlmetrics.files.area import Area
from xlmetrics.files.contents import Contents
from xlmetrics.files.sheet import Sheet, Shown
from xlmetrics.files.store import Store, scattered
from xlmetrics.files.structure import Structure
from xlmetrics.sheet.cells import VALUE, Cell, CellError

#: The part of a format that makes it a duration, as in [h]:mm.
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)


def read(content: bytes) -> Contents:
    # xlrd prints its warnings among our results unless it is given a log.
    load = partial(
        xlrd.open_workbook, file_contents=content, logfile=io.StringIO(), ragged_rows=True
    )
    book = load()
    formatted = cache(partial(load, formatting_info=True, on_demand=True))

    def shown_as(name: str, row: int, column: int) -> Shown:
        cell = book.sheet_by_name(name).cell(row - 1, column - 1)
        if cell.ctype != xlrd.XL_CELL_DATE:
            return Shown.NUMBER
        style = formatted().sheet_by_name(name).cell_xf_index(row - 1, column - 1)
        code = formatted().format_map[formatted().xf_list[style].format_key].format_str
        return Shown.TIME if cell.value < 1 or _ELAPSED.search(code or "") else Shown.DATE

    def sheet(name: str) -> Sheet:
        cells = (
            (row, column, _cell(cell))
            for row, line in enumerate(book.sheet_by_name(name).get_rows(), 1)
            for column, cell in enumerate(line, 1)
        )
        return Sheet(
            name,
            Store(scattered(cells)),
            partial(shown_as, name),
            read_structure=lambda: _structure(formatted().sheet_by_name(name)),
        )

    visible = {each.name: not each.visibility for each in book.sheets()}
    return Contents(visible, sheet, date1904=bool(book.datemode))


def _structure(sheet: xlrd.sheet.Sheet) -> Structure:
    merged = (Area(top + 1, left + 1, end, right) for top, end, left, right in sheet.merged_cells)
    hidden = (row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden)
    return Structure(merged=tuple(merged), hidden_rows=frozenset(hidden))


def _cell(cell: xlrd.sheet.Cell) -> Cell:
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER | xlrd.XL_CELL_DATE:
            return float(cell.value)
        case xlrd.XL_CELL_TEXT:
            return str(cell.value)
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_ERROR:
            return CellError(xlrd.error_text_from_code.get(cell.value, VALUE))
    return None
