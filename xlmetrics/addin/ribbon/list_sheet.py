"""A sheet with a list of texts, for Help and for the results of Check setup."""

from collections.abc import Iterable, Mapping, Sequence
from textwrap import wrap
from typing import Any

CELL = {"text_wrap": True, "valign": "top", "bottom": 1, "bottom_color": "#D9D9D9"}
_HEADER = {"bold": True, "font_color": "white", "bg_color": "#1F3A5F"}


def add_list(
    book: Any, name: str, widths: Mapping[str, int], rows: Iterable[Sequence[str]], top: int = 0
) -> Any:
    """`widths` has each column's title. Excel does not fit a row to its text on opening."""
    sheet, cell = book.add_worksheet(name), book.add_format(CELL)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.write_row(top, 0, list(widths), book.add_format(_HEADER))
    for column, width in enumerate(widths.values()):
        sheet.set_column(column, column, width)
    for number, row in enumerate(rows, top + 1):
        lines = map(wrap, row, (width - 2 for width in widths.values()))
        sheet.set_row(number, 15 * max(map(len, lines)) + 4)
        sheet.write_row(number, 0, row, cell)
    return sheet
