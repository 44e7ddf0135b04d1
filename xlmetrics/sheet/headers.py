"""The header rule: which rows at the top of some ranges name their columns, and are not data.

They are the rows down to the last that has text, above the first that has a value. That first
row is a header too if its numbers are names, as in Actual | 2023 | 2024.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.sheet.cells import VALUE, Cell, FormulaError
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.values import Kind, Values, quoted

_YEARS = 1990, 2050
#: The serial numbers of the dates from 1982 to 2064.
_DATES = 30_000, 60_000


def header_rows(*ranges: Values, wide: bool = False) -> int:
    """For the actual values and then the models; or for `wide` blocks, by their text alone."""
    height = len(ranges[0].grid.numbers)
    start = min(map(_first_row_with_a_number, ranges))
    kinds = np.hstack([_kinds(each, min(start + 1, height)) for each in ranges])
    start = min(start, int(first_numbers((kinds > Kind.TEXT).any(axis=1))))
    texts = np.flatnonzero((kinds[:start] == Kind.TEXT).any(axis=1))
    headers = int(texts[-1]) + 1 if texts.size else 0
    if start < height and not wide and len(ranges) > 1 and Kind.ERROR not in kinds[start]:
        named_above = bool(headers) and bool((kinds[headers - 1] == Kind.TEXT).all())
        if _numbers_are_names(ranges, start, kinds[start], named_above=named_above):
            return start + 1
    return headers


def heading(column: Grid, headers: int, otherwise: str) -> str:
    """The last name in a column's first `headers` rows."""
    for row in reversed(range(headers)):
        cell = column.cell(row, 0)
        if isinstance(cell, float):
            return f"{cell:.15g}"
        if isinstance(cell, str) and cell.strip():
            return cell
    return otherwise


def first_numbers(is_number: ArrayLike) -> Indexes:
    """Along the last axis, where the first number is; the length if there is none."""
    end = np.ones((*np.shape(is_number)[:-1], 1), np.bool_)
    found: Indexes = np.concatenate([is_number, end], axis=-1).argmax(axis=-1)
    return found


def is_word(cell: Cell) -> bool:
    """Whether it is text that could be a name. 12 kg and <0.5 are values gone wrong."""
    return isinstance(cell, str) and not cell.lstrip(" -+<>=~.,")[:1].isdigit()


def _numbers_are_names(
    columns: Sequence[Values], row: int, kinds: Indexes, *, named_above: bool
) -> bool:
    """Such a row has no pair to lose, unless every cell is a year; and then nobody can tell."""
    words = [k == Kind.TEXT and is_word(c.cell(row)) for c, k in zip(columns, kinds, strict=True)]
    if words[0]:
        return not named_above
    numbers = np.array([column.numbers[row] for column in columns])[kinds == Kind.NUMBER]
    are_years = _within(numbers, _YEARS) and np.ptp(numbers) < len(columns)
    if not (are_years or _within(numbers, _DATES)) or _recurs_below(columns, row, numbers):
        return False
    if any(words) or kinds[0] == Kind.BLANK:
        return True
    if are_years and len(numbers) == len(columns):
        raise FormulaError(
            VALUE,
            f"The row of {quoted(columns[0].cell(row))} at {columns[0].place(row)} may be a header "
            "of years; if so, start the ranges below it, and if it is data, move it down a row.",
        )
    return False


def _within(numbers: Floats, bounds: tuple[int, int]) -> bool:
    """Whether there are some, and all are whole numbers between the bounds."""
    low, high = bounds
    return bool(numbers.size and ((low <= numbers) & (numbers <= high) & (numbers % 1 == 0)).all())


def _recurs_below(columns: Sequence[Values], row: int, numbers: Floats) -> bool:
    """Whether such values are usual in these columns, or there is nothing else to go by."""
    below = np.concatenate([column.numbers[row + 1 :] for column in columns])
    below = below[~np.isnan(below)]
    return not below.size or bool(np.mean(np.abs(below / numbers[0] - 1) < 0.02) >= 0.2)


def _first_row_with_a_number(values: Values) -> int:
    height, width = values.grid.numbers.shape
    return int(first_numbers(~np.isnan(values.numbers))) // int(width) if width else height


def _kinds(values: Values, rows: int) -> Indexes:
    width = values.grid.numbers.shape[1]
    return values.kinds(np.arange(rows * width)).reshape(rows, width).astype(np.intp)
