"""Writes a table into cells."""

from typing import Any

from xlmetrics.report.blocks import FigureColumn, Table
from xlmetrics.report.number_formats import Format, Notation
from xlmetrics.report.workbook.worksheet import (
    BEST,
    BODY,
    HEADER,
    LEFT,
    QUIET,
    RIGHT,
    ROW,
    Page,
    width_for,
)
from xlmetrics.text.wording import UNDEFINED

#: The star is in the number format, so that the cell holds the name and nothing else.
_STAR = {"bold": True, "num_format": '"★ "@'}
_WIDEST_LABEL, _WIDEST_PROSE = 330, 900


def write_list(book: Any, name: str, table: Table) -> None:
    """A sheet with just this table."""
    is_prose = len(table.labels) == 2 and not table.figures
    most = _WIDEST_PROSE if is_prose else _WIDEST_LABEL
    widths = [width_for([each.title, *each.texts], most=most) for each in table.labels]
    page = Page(book, name, widths + [width_for([each.title], 110) for each in table.figures])
    write_table(page, 0, 0, table)
    if is_prose:
        for row, text in enumerate(table.labels[-1].texts, 1):
            page.fit(row, text, widths[-1])
    elif len(table):
        page.grow(0, 2 * ROW)  # Room for the filter's buttons, beneath the titles.
        page.sheet.autofilter(0, 0, len(table), len(page.widths) - 1)
    if table.note:
        page.paragraph(len(table) + 1, 0, table.note, QUIET)
    page.as_list(len(table) + bool(table.note))


def write_table(page: Page, top: int, left: int, table: Table) -> None:
    """The header in row `top`, and the rows beneath it."""
    titles = [each.title for each in table.labels] + [each.title for each in table.figures]
    for index, title in enumerate(titles):
        side = LEFT if index < len(table.labels) else RIGHT
        page.write(
            top,
            left + index,
            title,
            HEADER | side | {"text_wrap": True, "valign": "vcenter" if top else "top"},
        )
        page.fit(top, title, page.widths[left + index] + 8 * (" " not in title) * len(title))
    style = BODY | LEFT | {"text_wrap": True}
    plain, starred = page.format(style), page.format(style | _STAR)
    for at, labels in enumerate(table.labels, left):
        for row, text in enumerate(labels.texts):
            page.write_as(top + 1 + row, at, text, starred if row == table.starred else plain)
    for at, column in enumerate(table.figures, left + len(table.labels)):
        _write_figures(page, top + 1, at, column)


def _write_figures(page: Page, top: int, at: int, column: FigureColumn) -> None:
    # A figure that is too wide for its cell would show as ###.
    style = BODY | RIGHT | {"num_format": format_code(column.format), "shrink": True}
    plain, marked, quiet = (page.format(style | more) for more in ({}, BEST, QUIET))
    page.sheet.write_column(top, at, column.values, plain)
    for row in column.best:
        page.write_as(top + row, at, column.values[row], marked)
    for row in column.reasons:
        page.write_as(top + row, at, UNDEFINED, quiet)


def format_code(form: Format | None) -> str:
    if form is None:
        return "General"
    if form.decimals is None:
        return "0.000E+00"
    digits = f"0.{'0' * form.decimals}".rstrip(".")
    if form.notation is Notation.HIGH_OR_LOW:
        return f'{digits}%" low";{digits}%" high";{digits}%'
    return f"{digits}%" if form.notation is Notation.PERCENT else f"#,##{digits}"
