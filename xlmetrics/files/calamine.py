"""Cells as python-calamine reads them, for xlsx, xlsb and ods."""

import io
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice
from typing import Any

import python_calamine as calamine

from xlmetrics.files import limits
from xlmetrics.files.sheet import Shown
from xlmetrics.files.store import Store, columns_of
from xlmetrics.sheet.cells import ERROR_NUMBERS, VALUE, Cell, CellError
from xlmetrics.text.dates import EPOCH_1900, serial

_READY = {float, str, bool, type(None)}


def load(file: io.BytesIO) -> calamine.CalamineWorkbook:
    return calamine.CalamineWorkbook.from_filelike(file)


def worksheets(workbook: calamine.CalamineWorkbook) -> dict[str, bool]:
    """Each worksheet's name, and whether it is visible."""
    return {
        sheet.name: sheet.visible == calamine.SheetVisibleEnum.Visible
        for sheet in workbook.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
    }


class Cells:
    """One sheet, loaded."""

    def __init__(self, workbook: calamine.CalamineWorkbook, name: str) -> None:
        self._sheet = sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        limits.check_span(sheet.height * sheet.width)
        self.left = sheet.start[1] + 1 if sheet.start else 1

    def rows(self) -> Iterator[list[Any]]:
        """The rows from row 1 on, each from the first column that is used."""
        if self._sheet.start is None:
            return iter(())
        return self._sheet.iter_rows(preserve_errors=True, empty_as_none=True)

    def store(self, epoch: datetime = EPOCH_1900) -> Store:
        height = self._sheet.end[0] + 1 if self._sheet.end else 0
        numbers = range(self.left, self.left + self._sheet.width)
        return Store(columns_of(self.rows(), height, numbers, partial(cleaned, epoch=epoch)))

    def shown_as(self, row: int, column: int) -> Shown:
        """A value's type tells, if the workbook was loaded with its styles."""
        value = next(islice(self.rows(), row - 1, None))[column - self.left]
        if isinstance(value, time | timedelta):
            return Shown.TIME
        return Shown.DATE if isinstance(value, date) else Shown.NUMBER


def cleaned(values: Sequence[Any], epoch: datetime) -> Sequence[Cell]:
    """calamine's values as cells."""
    if _READY.issuperset(map(type, values)):
        return values
    return [value if type(value) in _READY else _cell(value, epoch) for value in values]


def _cell(value: int | date | time | timedelta | calamine.CellError, epoch: datetime) -> Cell:
    if isinstance(value, calamine.CellError):
        # LibreOffice has codes of its own, such as Err:502.
        return CellError(value.value if value.value in ERROR_NUMBERS else VALUE)
    return float(value) if isinstance(value, int) else serial(value, epoch)
