"""A column of cells as a key, whose labels match as Excel's = has them."""

import numpy as np

from xlmetrics.core.errors import Cure
from xlmetrics.core.keys import Grouping, Key, number_distinct
from xlmetrics.core.precise import Indexes
from xlmetrics.sheet.cells import CellError, FormulaError, Label
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.values import Values

BLANK_KEY = "(blank)"


def key_of(name: str, column: Grid, *, dated: bool = False) -> Key:
    """Each label is spelt as it first appears. An error among the cells spoils the whole."""
    rows = _same_cells(column)
    distinct = column.take_rows(rows.firsts)
    cells = distinct.numbers[:, 0].astype(object)
    others = np.flatnonzero(np.isnan(distinct.numbers[:, 0]))
    labels = list(map(column.labels.__getitem__, distinct.codes[others, 0].tolist()))
    cells[others] = np.fromiter(labels, object, len(labels))
    identities = _identities(distinct, others, labels)
    merged, firsts = number_distinct(identities)
    codes = rows.groups if len(firsts) == len(merged) else merged.take(rows.groups)
    cells, blank = cells.take(firsts), np.flatnonzero(identities.take(firsts) == 0)
    cells[blank] = BLANK_KEY
    return Key(name, codes, cells, int(blank.max(initial=-1)), ignores_case=True, dated=dated)


def _same_cells(column: Grid) -> Grouping:
    numbers, codes = column.numbers[:, 0], column.codes[:, 0]
    if np.isnan(numbers).all():
        return number_distinct(codes)
    by_number = number_distinct(numbers)
    if not codes.any():
        return by_number
    return number_distinct(by_number.groups.astype(np.int64) * len(column.labels) + codes)


def _identities(column: Grid, others: Indexes, labels: list[Label | None]) -> Indexes:
    """For cells that all differ: numbers that are equal where Excel's = is TRUE. A blank's is 0.

    `others` are the rows that hold no number, and `labels` what they hold.
    """
    if CellError in set(map(type, labels)):
        error = Values("keys", column).fault(int(others[list(map(type, labels)).index(CellError)]))
        raise FormulaError(error.code, error.cause, Cure.CORRECT_TEXT)
    folded = [(x.lower() if x.strip() else None) if isinstance(x, str) else x for x in labels]
    codes, same_as = number_distinct(np.fromiter([None, *folded], object))
    identities, numbers = np.empty(len(column.numbers), np.intp), column.numbers[:, 0]
    identities[others] = codes[1:]
    if (rows := np.flatnonzero(~np.isnan(numbers))).size:
        rows = rows[np.argsort(numbers[rows])]
        rising = numbers[rows]
        # Excel compares 15 digits, so 0.1 + 0.2 and 0.3 are one key.
        with np.errstate(over="ignore", under="ignore"):
            close = np.flatnonzero(np.diff(rising) <= 1e-14 * np.abs(rising[:-1]))
        for near in (close, close + 1):
            rising[near] = [float(f"{number:.15g}") for number in rising[near].tolist()]
        identities[rows] = len(same_as) + np.cumsum(np.append(False, rising[1:] != rising[:-1]))
    return identities
