"""Reads OpenDocument spreadsheets."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from xlmetrics.core.errors import UserError
from xlmetrics.files import calamine, limits
from xlmetrics.files.contents import Contents
from xlmetrics.files.package import Package
from xlmetrics.files.sheet import Sheet
from xlmetrics.text.dates import EPOCH_1900, EPOCH_1904

_NULL_DATE = re.compile(rb'<table:null-date[^>]*date-value="([\d-]{10})')
_UNSAVED = re.compile(rb"<table:table-cell(?![^>]*value-type=)[^>]*table:formula=[^>]*/>")
_ROWS_REPEATED = re.compile(rb'number-rows-repeated="(\d+)"')
_CELLS_REPEATED = re.compile(rb'table-cell [^>]*?number-columns-repeated="(\d+)"')
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")


class _Cells(calamine.Cells):
    def rows(self) -> Iterator[list[Any]]:
        return (list(map(_with_duration, row)) for row in super().rows())


def read(package: Package) -> Contents:
    xml = package.read("content.xml")
    # calamine reads every sheet as it opens the file, and fills in the gaps.
    limits.check_span(sum(map(_span, xml.split(b"</table:table>"))))
    if b"table:formula=" in xml and _UNSAVED.search(xml):
        raise UserError(
            "a formula in it has no saved value. Open it in a spreadsheet program, and save it."
        )
    null_date = _NULL_DATE.search(xml)
    epoch = datetime.fromisoformat(null_date[1].decode()) if null_date else EPOCH_1900
    workbook = calamine.load(io.BytesIO(package.content))

    def sheet(name: str) -> Sheet:
        cells = _Cells(workbook, name)
        return Sheet(name, cells.store(epoch), cells.shown_as)

    return Contents(calamine.worksheets(workbook), sheet, date1904=epoch == EPOCH_1904)


def _span(table: bytes) -> int:
    """How many cells lie between A1 and the last row and column that have a value."""
    used = _up_to_last_value(table)
    rows = used.split(b"</table:table-row>")
    height = len(rows) + _repeats(_ROWS_REPEATED, used)
    return height * max(
        row.count(b"table-cell ") + row.count(b"table-cell/") + _repeats(_CELLS_REPEATED, row)
        for row in map(_up_to_last_value, rows)
    )


def _up_to_last_value(xml: bytes) -> bytes:
    last = xml.rfind(b"office:value-type=")
    return xml[: xml.find(b">", last)] if last >= 0 else b""


def _repeats(pattern: re.Pattern[bytes], xml: bytes) -> int:
    return sum(int(count) - 1 for count in pattern.findall(xml))


def _with_duration(value: object) -> object:
    """calamine leaves a duration as text if it is negative, or a day or more."""
    if not (isinstance(value, str) and (duration := _DURATION.fullmatch(value))):
        return value
    hours, minutes, seconds = map(float, duration.groups()[1:])
    return timedelta(hours=hours, minutes=minutes, seconds=seconds) * (-1 if duration[1] else 1)
