"""Finds the figures that the sheet's author has worked out, such as a cell labelled RMSE."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlmetrics.core.keys import codes_in_use
from xlmetrics.load.page import Page
from xlmetrics.sheet.cells import column_letters
from xlmetrics.sheet.header_words import MEASURE_NAMES, words_of

_SPELT_OUT = {
    r"root mean squared? (error|deviation)": "RMSE",
    r"mean squared? error": "MSE",
    r"mean abs(olute)? (error|deviation)": "MAE",
    r"mean abs(olute)? percent(age)? error": "MAPE",
    r"sum( of)? squared? errors?": "SSE",
}
_FILLER = {"value", "overall", "final", "nilai", "in", "percent"}
_ARITHMETIC = re.compile(r"[\d^]")
_QUICK = re.compile(rf"mean|sum|{'|'.join(MEASURE_NAMES)}", re.IGNORECASE)


class StatedFigure(NamedTuple):
    measure: str
    value: float
    address: str


def stated_figures(
    page: Page, is_data: Callable[[int, np.ndarray], np.ndarray]
) -> list[StatedFigure]:
    """From the top down. `is_data` says which of some rows of a column are among the scored."""
    found = []
    for number, grid in page.columns.items():
        rows = np.flatnonzero(~is_data(number, np.arange(len(grid.codes)) + page.top))
        codes = grid.codes[rows, 0]
        labels = {code: grid.labels[code] for code in codes_in_use(codes).tolist()}
        names = {c: name for c, x in labels.items() if isinstance(x, str) and (name := _measure(x))}
        for row in rows[np.isin(codes, list(names))].tolist():
            at = _labelled(page, row + page.top, number)
            if at and not is_data(at[1], np.array([at[0]]))[0]:
                found.append((page.on_sheet(*at), names[grid.codes[row, 0]], page.cell(*at)))
    return [
        StatedFigure(name, value, f"{column_letters(column)}{row}")
        for (row, column), name, value in sorted(found)
        if isinstance(value, float)
    ]


def _measure(text: str) -> str | None:
    """The measure that a label names, if it says nothing else. 100%-MAPE is another figure."""
    if _ARITHMETIC.search(text) or not _QUICK.search(text):
        return None
    words = [word for word in words_of(text) if word not in _FILLER or "mean" in text.lower()]
    names = ["MAE" if word == "mad" else word.upper() for word in words if word in MEASURE_NAMES]
    rest = " ".join(word for word in words if word not in MEASURE_NAMES)
    if rest:
        names.append(
            next((name for form, name in _SPELT_OUT.items() if re.fullmatch(form, rest)), "")
        )
    return names[0] if len(set(names)) == 1 else None


def _labelled(page: Page, row: int, number: int) -> tuple[int, int] | None:
    """The one number that a label plainly names: next to it on its right, or else beneath it."""

    def is_number(down: int, across: int) -> bool:
        return isinstance(page.cell(row + down, number + across), float)

    def is_text(down: int, across: int) -> bool:
        return isinstance(page.cell(row + down, number + across), str)

    step = 2 if page.cell(row, number + 1) in ("=", ":") else 1
    if is_number(0, step) and not is_number(1, 0):
        # A number with an unlabelled one beneath it belongs to a column of data.
        return None if is_number(1, step) and not is_text(1, 0) else (row, number + step)
    is_alone = is_number(1, 0) and not is_number(2, 0) and not is_number(0, step)
    return (row + 1, number) if is_alone and not is_text(1, -1) else None
