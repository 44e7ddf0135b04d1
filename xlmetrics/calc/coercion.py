"""Reads a cell as a number or as TRUE or FALSE, where a function needs one."""

from dataclasses import dataclass
from datetime import date

from xlmetrics.calc.operands import OMITTED, Marker
from xlmetrics.core.errors import UserError
from xlmetrics.files.sheet import Sheet
from xlmetrics.sheet.cells import VALUE, Cell, CellError, FormulaError
from xlmetrics.text.dates import DAY_AND_MONTH, DAYS_TO_1904, serials_of
from xlmetrics.text.numbers import Separators, read_number

_ENGLISH = Separators(".", ",")


@dataclass(frozen=True)
class Locale:
    """How a workbook writes numbers and counts dates."""

    sheet: Sheet
    date1904: bool

    def number(self, cell: Cell | Marker) -> float:
        """The cell as arithmetic takes it. Raises the error that it is, or makes."""
        if isinstance(cell, CellError):
            raise FormulaError(cell.code, cell.reason)
        if not isinstance(cell, str):
            return 0.0 if isinstance(cell, Marker) else float(cell or 0)
        if (number := self.read(cell)) is None:
            raise FormulaError(VALUE, f"A number is needed, not the text '{cell}'.")
        return number

    def read(self, text: str) -> float | None:
        """The number, date or time that text stands for. What Excels differ on is refused."""
        if (number := self._read_number(text)) is not None:
            return number
        if (serial := serials_of([text]).get(text)) is not None and text == text.strip():
            return serial - DAYS_TO_1904 if self.date1904 and serial >= 1 else serial
        if DAY_AND_MONTH.fullmatch(text):
            raise UserError(
                f"'{text}' is text, and its day may be first or second. "
                "Write dates as 2024-01-31, or use DATE."
            )
        if serial is not None or _american_excel_reads(text):
            raise UserError(
                f"Excel may take the text '{text}' for a date or a number, or may not. "
                "Write a date as 2024-01-31, with no spaces around it; compare text with =."
            )
        return None

    def _read_number(self, text: str) -> float | None:
        """A formula is written in English, and the file's cells in the file's own way."""
        english, local = read_number(text, _ENGLISH), read_number(text, self.sheet.separators)
        if english == local:
            return english
        in_file = self.sheet.store.has_text(text)
        if local is None and not in_file:
            return english
        if local is not None and (in_file or (english is None and self.sheet.separators)):
            return local
        raise UserError(
            f"The text '{text}' is ambiguous as a number: it depends on the decimal mark. "
            "Give the file's with --decimal, or write the number without quotes."
        )


def _american_excel_reads(text: str) -> bool:
    from pyopenvba.formula._calc.values import text_to_number  # Slow to import.

    return text_to_number(text, date.today()) is not None


def logical(cell: Cell | Marker) -> bool:
    """The cell as IF takes it. Raises the error that it is, or makes."""
    if isinstance(cell, CellError):
        raise FormulaError(cell.code, cell.reason)
    if not isinstance(cell, str):
        return cell is not OMITTED and bool(cell)
    if cell.upper() not in ("TRUE", "FALSE"):
        raise FormulaError(VALUE, f"TRUE or FALSE is needed, not the text '{cell}'.")
    return cell.upper() == "TRUE"
