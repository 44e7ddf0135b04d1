"""A cell as one line of text, for a sentence, a heading or a chart."""

import re
from datetime import timedelta

from xlmetrics.sheet.cells import Cell, CellError
from xlmetrics.text.dates import EPOCH_1900, EPOCH_1904

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
#: The serial numbers of 1 March 1900, before which Excel's calendar is wrong, and of the year 9995.
_DATES = (61, 2_957_000)


def label(cell: Cell) -> str:
    """A cell as one line of text, without codes that a terminal would obey."""
    if isinstance(cell, str):
        return " ".join((cell if cell.isprintable() else _CONTROLS.sub(" ", cell)).split())
    if isinstance(cell, CellError):
        return cell.code
    if isinstance(cell, bool):
        return str(cell).upper()
    return "" if cell is None else f"{cell + 0.0:.15g}"


def period_label(date: str, unit: str) -> str:
    """2024-01-01 as Jan 2024, as Jan-Mar 2024 or as 2024. Any other label stays as it is."""
    if not (found := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-01", date)):
        return date
    year, month = found[1], int(found[2]) - 1
    if unit == "quarter" and not month % 3:
        return f"{_MONTHS[month]}-{_MONTHS[month + 2]} {year}"
    if unit == "year" and not month:
        return year
    return f"{_MONTHS[month]} {year}" if unit == "month" else date


def date_label(cell: Cell, date1904: bool = False) -> str:
    """A cell of a column of dates, in the one spelling that all countries read alike."""
    if not isinstance(cell, float) or not (0 if date1904 else _DATES[0]) <= cell < _DATES[1]:
        return label(cell)
    moment = (EPOCH_1904 if date1904 else EPOCH_1900) + timedelta(seconds=round(cell * 86_400))
    return moment.isoformat(" ").removesuffix(" 00:00:00").removesuffix(":00")
