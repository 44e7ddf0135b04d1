"""What a column's headers say that it is, as far as its cells allow."""

from collections.abc import Callable
from functools import wraps
from itertools import compress
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from xlmetrics.core.doubts import is_counter
from xlmetrics.load.column import Column, Content, sampled
from xlmetrics.load.periods import are_periods
from xlmetrics.sheet.cells import Cell
from xlmetrics.sheet.header_words import (
    TELLING,
    Meaning,
    is_bare_abbreviation,
    meaning_of,
    names_price,
    names_reference,
    subject_of,
    time_unit,
    words_of,
)
from xlmetrics.text.quantile_names import read_quantile

T = TypeVar("T")
_LABELLING = (Meaning.TIME, Meaning.LAG, Meaning.IDENTIFIER)
#: Enough labels to tell periods from names.
_LABELS = 60


def _remembered(work: Callable[[Column], T]) -> Callable[[Column], T]:
    """Works it out once for each column, without keeping the column's cells in memory."""
    known: WeakKeyDictionary[Column, T] = WeakKeyDictionary()

    @wraps(work)
    def recall(column: Column) -> T:
        if column not in known:
            known[column] = work(column)
        return known[column]

    return recall


@_remembered
def meaning(column: Column) -> Meaning:
    said = meaning_of(column.header)
    if said is not Meaning.LAG and holds_periods(column) and not column.parts:
        return Meaning.TIME
    if said is Meaning.ACTUAL and column.header.lower().startswith("obs") and counts_rows(column):
        return Meaning.IDENTIFIER
    if said is Meaning.TIME or (said is Meaning.IDENTIFIER and not _is_whole(column)):
        # Predicted index holds no codes, and Actual week no periods.
        rest = meaning_of(" ".join(words_of(column.header)[:-1]))
        said = rest if rest in TELLING else Meaning.UNKNOWN
    # Down a column, P10 and P90 are more likely to be products.
    if said in (Meaning.UNKNOWN, Meaning.METHOD, Meaning.QUANTITY) and read_quantile(column.header):
        said = said if column.letter.isdigit() else Meaning.PREDICTED
    if is_bare_abbreviation(column.header):  # MA or ES may as well be a place, or a variable.
        said = Meaning.UNKNOWN
    upper = meaning_of(column.above)
    says_little = said in (Meaning.UNKNOWN, Meaning.QUANTITY) and "%" not in column.header
    inherits = says_little and upper in (Meaning.ERROR, *TELLING) and not counts_rows(column)
    return upper if inherits else said


def usual_cells(column: Column) -> list[Cell]:
    return [column.cells.cell(row, 0) for row in sampled(column.filled, _LABELS).tolist()]


@_remembered
def subject(column: Column) -> frozenset[str]:
    """What it is the actual value or the forecast of. One of two headers may say that."""
    return subject_of(column.full_header)


@_remembered
def holds_periods(column: Column) -> bool:
    if column.holds is Content.DATES:
        return True
    if column.holds is Content.TEXT or not column.number:
        cells = usual_cells(column)
        found = set(compress(cells, are_periods(cells, column.header)))
        return len(found) > (time_unit(column.header) is None)  # One product may be called May.
    if time_unit(column.header) is None:
        return False
    if counts_rows(column):
        return True
    distinct = np.unique(column.numbers[~np.isnan(column.numbers)])[:_LABELS]
    # Budget year may head the year's amounts, or the year.
    are_years = time_unit(column.header) == 0 and np.isin(distinct, range(1990, 2100)).all()
    is_named = bool(are_years) or meaning_of(column.header) is Meaning.TIME
    return is_named and bool(are_periods(distinct.tolist(), column.header).any())


@_remembered
def counts_rows(column: Column) -> bool:
    """Whether it goes 1, 2, 3, down to its first gap."""
    numbers = column.cells.numbers[:, 0]
    numbers = numbers[np.isfinite(numbers).argmax() :] if numbers.size else numbers
    if not is_counter(numbers[:3]):
        return False
    return is_counter(numbers[: np.append(np.isnan(numbers), True).argmax()])


@_remembered
def _is_whole(column: Column) -> bool:
    """Whether it has no fractions, as codes have none."""
    return not np.nan_to_num(column.cells.numbers[sampled(column.filled), 0] % 1).any()


def may_be_code(column: Column) -> bool:
    """Whole numbers under a header that says nothing of them, as Plant does not."""
    is_untold = column.holds is Content.NUMBERS and meaning(column) is Meaning.UNKNOWN
    return is_untold and _is_whole(column) and not names_price(column.header)


def may_be_actual(column: Column) -> bool:
    """Whether its header gives any reason to think so."""
    return meaning(column) is not Meaning.UNKNOWN or names_reference(column.header)


def is_label(column: Column) -> bool:
    """Whether it says what each row is, by its cells or by its header."""
    if column.holds is not Content.NUMBERS:
        return column.holds is not Content.NOTHING
    said = meaning(column)
    return said in _LABELLING or (said is Meaning.UNKNOWN and counts_rows(column))
