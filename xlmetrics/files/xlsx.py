"""Reads xlsx and xlsm files.

calamine turns a number that is shown as a date into a `datetime`, rounded to the millisecond and
with no 29 February 1900. Given the file without its styles, it returns the number itself.
"""

from datetime import datetime
from functools import cache, partial

from xlmetrics.files import calamine, cellformulas, limits, sheetxml
from xlmetrics.files.contents import Contents
from xlmetrics.files.ooxml import Workbook
from xlmetrics.files.package import Package
from xlmetrics.files.sheet import Sheet, Shown
from xlmetrics.files.sheet_survey import survey
from xlmetrics.files.store import Store, scattered
from xlmetrics.files.structure import Structure
from xlmetrics.text.dates import EPOCH_1900, EPOCH_1904


def read(package: Package, part: str) -> Contents:
    book = Workbook(package, part)
    return Contents(book.visible, partial(_sheet, book), book.date1904, book.names, book.tables)


def _sheet(book: Workbook, name: str) -> Sheet:
    part, rewritten = book.sheets[name].part, None
    found = survey(book.package.blocks(part))
    if not found.is_as_excel_writes:
        rewritten = sheetxml.as_excel_writes(book.package.read(part))
        found = survey([rewritten])
    limits.check(found.cells, limits.MAX_SHEET_CELLS, "cells on one sheet")
    xml, whole = found.excerpt, cache(lambda: rewritten or book.package.read(part))
    unsaved = list(sheetxml.unsaved_formulas(xml, calculates_on_load=book.calculates_on_load))
    cell_at = partial(sheetxml.cell_at, xml)
    epoch = EPOCH_1904 if book.date1904 else EPOCH_1900

    @cache
    def shown_alone(cell: bytes) -> Shown:
        """Asks calamine, with the styles and a sheet of this one cell."""
        alone = _cells(book, name, sheetxml.sheet_of(cell), without="sharedStrings")
        return alone.shown_as(1, 1)

    def shown_as(row: int, column: int) -> Shown:
        cell = cell_at(row, column) or sheetxml.cell_at(whole(), row, column)
        return shown_alone(sheetxml.of_same_style(cell))

    if found.is_sparse:
        store = _sparse_store(book, name, whole(), epoch)
    else:
        store = _cells(book, name, rewritten).store(epoch)
    return Sheet(
        name,
        store,
        shown_as,
        unsaved=unsaved,
        spill=lambda row, column: sheetxml.array_area(cell_at(row, column)),
        formula=partial(cellformulas.formula_at, xml),
        read_structure=partial(_structure, book, name, xml),
    )


def _structure(book: Workbook, name: str, xml: bytes) -> Structure:
    tables = tuple(book.tables_on(name))
    return Structure(
        tables=tables,
        pivots=tuple(book.pivots_on(name)),
        merged=sheetxml.merged_areas(xml),
        hidden_rows=sheetxml.hidden_rows(xml),
        totals=cellformulas.totals(xml, name, tables),
    )


def _sparse_store(book: Workbook, name: str, xml: bytes, epoch: datetime) -> Store:
    """calamine would fill the gaps, so it gets the cells side by side."""
    packed, rows, numbers = sheetxml.as_one_row(xml)
    cells = _cells(book, name, packed)
    values = [None] * (cells.left - 1) + next(cells.rows(), [])
    # calamine leaves out the empty cells at the end.
    placed = zip(rows, numbers, values, strict=False)
    return Store(scattered(placed, partial(calamine.cleaned, epoch=epoch)))


def _cells(book: Workbook, name: str, xml: bytes | None, without: str = "styles") -> calamine.Cells:
    """The sheet as stored, or with other XML in its place. One kind of part is left unread."""
    unread = book.package.linked(book.part, without)
    replacing = {} if xml is None else {book.sheets[name].part: xml}
    workbook = calamine.load(book.package.altered(without=unread, replacing=replacing))
    return calamine.Cells(workbook, name)
