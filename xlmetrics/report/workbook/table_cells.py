"""Writes an exhibit into cells, each column in one number format that suits all of it."""

from collections.abc import Sequence

import numpy as np

from xlmetrics.core.measure import Unit
from xlmetrics.core.precise import Floats
from xlmetrics.core.results import ResultColumn
from xlmetrics.report.exhibits.exhibit import WORDED_BIAS, Exhibit, is_undefined
from xlmetrics.report.workbook.worksheet import BEST, BODY, HEADER, LEFT, QUIET, RIGHT, Page
from xlmetrics.text.wording import UNDEFINED, decimals_for

#: The star is in the number format, so that the cell holds the name and nothing else.
_STAR = {"bold": True, "num_format": '"★ "@'}


def write_table(page: Page, top: int, left: int, exhibit: Exhibit) -> None:
    """The header in row `top`, and the exhibit's rows beneath it."""
    titles = [title for title, _ in exhibit.labels] + [c.name for c in exhibit.figures.columns]
    for index, title in enumerate(titles):
        side = LEFT if index < len(exhibit.labels) else RIGHT
        page.write(top, left + index, title, HEADER | side | {"text_wrap": True})
        page.fit(top, title, page.widths[left + index] + 8 * (" " not in title) * len(title))
    style = BODY | LEFT | {"text_wrap": True}
    plain, starred = page.format(style), page.format(style | _STAR)
    for at, (_, texts) in enumerate(exhibit.labels, left):
        for row, text in enumerate(texts):
            page.write_as(top + 1 + row, at, text, starred if row == exhibit.starred else plain)
    for at, column in enumerate(exhibit.figures.columns, left + len(exhibit.labels)):
        _write_figures(page, top + 1, at, exhibit, column)


def _write_figures(page: Page, top: int, at: int, exhibit: Exhibit, column: ResultColumn) -> None:
    # A figure that is too wide for its cell would show as ###.
    style = BODY | RIGHT | {"num_format": _format(column, exhibit.sizes(column)), "shrink": True}
    plain, marked, quiet = (page.format(style | more) for more in ({}, BEST, QUIET))
    undefined = is_undefined(column)
    best = exhibit.best.get(column.name, np.zeros_like(undefined))
    cells = zip(column.values.tolist(), undefined.tolist(), best.tolist(), strict=True)
    for row, (value, is_missing, is_best) in enumerate(cells, top):
        if is_missing:
            page.write_as(row, at, UNDEFINED, quiet)
        else:
            page.write_as(row, at, value, marked if is_best else plain)


def _format(column: ResultColumn, sizes: Floats) -> str:
    smallest, largest = (float(sizes.min()), float(sizes.max())) if sizes.size else (0, 0)
    if column.unit is None:
        return "#,##0"
    if column.unit is Unit.FRACTION and largest < 1e4:
        form = "0.000%" if 1e-12 < largest < 0.001 else "0.0%"
        return f'{form}" low";{form}" high";{form}' if column.name == WORDED_BIAS else form
    if column.unit is Unit.NONE and largest < 1e4:
        return "0.000"
    if largest >= 1e9:  # It would not fit its column.
        return _with_decimals(None)
    # Small groups keep two digits beside large ones.
    spread = 100 * smallest < largest < 1e5 * smallest
    return number_format(sizes.tolist(), 6 if spread else 4)


def number_format(values: Sequence[float], digits: int = 4) -> str:
    """One that shows the largest to so many digits, and whole numbers as such."""
    decimals = decimals_for(values, digits)
    whole = decimals and all(value % 1 == 0 for value in values if value == value)
    return _with_decimals(0 if whole else decimals)


def _with_decimals(decimals: int | None) -> str:
    return "0.000E+00" if decimals is None else f"#,##0.{'0' * decimals}".rstrip(".")
