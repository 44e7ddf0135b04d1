"""What the fields of one column of a csv file mean."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.keys import number_distinct
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.files.delimited.shapes import Shape
from xlmetrics.files.sheet import Shown
from xlmetrics.files.store import Column, column_of
from xlmetrics.sheet.cells import WORDS, Cell
from xlmetrics.sheet.spans import Spans
from xlmetrics.text.dates import is_time_alone, serials_of, split_moment
from xlmetrics.text.exported import is_accounting_zero
from xlmetrics.text.fiscal import as_written
from xlmetrics.text.numbers import Separators, read_number

#: How programs keep Excel from reading a key as a number.
_GUARDED = re.compile(r'="([^"]*)"')
#: The shape of SAP's fiscal period 001.2026. As a number, it would pass for January, 01.2026.
_FISCAL_SHAPE = "011.1111"

#: Gives the numbers of those texts that are dates.
DateReader = Callable[[Sequence[str]], Mapping[str, float]]


class Reading(NamedTuple):
    """A column's cells."""

    #: With every number as a number, as Excel would hold them.
    quantities: Column
    #: The same, unless that would spoil a key.
    cells: Column
    #: How each number was written, as a `Shown`.
    shown: NDArray[np.int8]
    #: The first field with a dash that was read as zero.
    first_dash: int | None = None

    def take(self, which: Indexes) -> "Reading":
        quantities = self.quantities.take(which)
        cells = quantities if self.cells is self.quantities else self.cells.take(which)
        return Reading(quantities, cells, self.shown.take(which))


def read_fields(
    fields: Spans,
    shapes: Sequence[tuple[Shape, Separators | None]],
    dates_of: DateReader,
    *,
    dashes: bool,
    given: Separators | None,
) -> Reading:
    """Read each shape with the separators beside it, and all other fields as text.

    No two of the fields are alike.
    """
    numbers = np.full(len(fields), np.nan)
    powers = np.zeros(len(fields), np.int16)
    shown = np.zeros(len(fields), np.int8)
    for shape, separators in shapes:
        if separators:
            numbers[shape.rows], powers[shape.rows] = shape.values(separators)
    keys = np.flatnonzero(np.isfinite(numbers))
    forms = {shape.text.strip() for shape, separators in shapes if separators}
    keeps_spelling = _would_merge(numbers[keys], powers[keys]) or (
        forms == {_FISCAL_SHAPE} and all(map(as_written, numbers[keys].tolist()))
    )
    if moments := [shape for shape, _ in shapes if not shape.marks]:
        rows, serials = _moments(fields, moments, dates_of)
        numbers[rows], shown[rows] = serials, Shown.DATE

    rest = np.flatnonzero(~np.isfinite(numbers))
    texts = fields[rest].texts()
    dates = dates_of(texts)
    cells = [dates[text] if text in dates else _cell(text) for text in texts]
    if dates:
        shown[rest] = [_shown(text) if text in dates else Shown.NUMBER for text in texts]
    zeros = _zeros(texts) if dashes else []
    for index in zeros:
        cells[index] = 0.0
    quantities = _filled(Column(numbers, np.zeros(len(fields), np.int32), (None,)), rest, cells)
    spelt_out = _spelt_out(quantities, fields, keys, given) if keeps_spelling else quantities
    return Reading(quantities, spelt_out, shown, int(rest[zeros[0]]) if zeros else None)


def _shown(date: str) -> Shown:
    return Shown.TIME if is_time_alone(date) else Shown.DATE


def _cell(text: str) -> Cell:
    bare = text.strip()
    if not bare or bare.upper() in WORDS:
        return WORDS.get(bare.upper())
    if bare[0] == "=" and (guarded := _GUARDED.fullmatch(bare)):
        return guarded[1] or None
    return text


def _zeros(texts: Sequence[str]) -> list[int]:
    """Which are an accounting format's dash."""
    return [index for index, text in enumerate(texts) if "-" in text and is_accounting_zero(text)]


def _filled(column: Column, rows: Indexes, cells: Sequence[Cell]) -> Column:
    """A copy with the cells in these rows."""
    known = len(column.labels)
    new = column_of([*column.labels, *cells])
    numbers, codes = column.numbers.copy(), column.codes.copy()
    numbers[rows], codes[rows] = new.numbers[known:], new.codes[known:]
    return Column(numbers, codes, new.labels)


def _moments(
    fields: Spans, shapes: Sequence[Shape], dates_of: DateReader
) -> tuple[Indexes, Floats]:
    """Dates with times. Every row may have its own, but there are few days and few times of day."""
    rows = np.concatenate([shape.rows for shape in shapes])
    bounds = np.array(list(map(_parts, shapes)), np.int32)
    bounds = bounds.repeat([len(shape.rows) for shape in shapes], axis=0)
    serials = np.zeros(len(rows))
    for (start, stop), read in zip(bounds.transpose(1, 2, 0), (dates_of, serials_of), strict=True):
        codes, texts = Spans(fields.content, fields.starts[rows] + start, stop - start).distinct()
        numbers = read(texts)
        serials += np.array([numbers.get(text, np.nan) for text in texts])[codes]
    return rows, serials


def _parts(shape: Shape) -> list[tuple[int, int]]:
    """The bytes at which the date and the time start and stop in the fields."""
    return [
        (len(shape.text[: part.start].encode()), len(shape.text[: part.stop].encode()))
        for part in split_moment(shape.text) or ()
    ]


def _would_merge(numbers: Floats, powers: NDArray[np.int16]) -> bool:
    """Whether a number is spelt in two ways, as 1.1 and 1.10.

    12 and 12.0 are one spelling, for a program writes either, for a key as for a quantity.
    """
    powers = powers * ((powers > 0) | (numbers != np.floor(numbers)))
    groups, firsts = number_distinct(numbers)
    return bool((powers != powers[firsts][groups]).any())


def _spelt_out(column: Column, fields: Spans, rows: Indexes, given: Separators | None) -> Column:
    """With the numbers in these rows as text, wherever the cell rules would read it back."""
    pairs = zip(fields[rows].texts(), column.numbers[rows].tolist(), strict=True)
    cells = [text if read_number(text, given) == number else number for text, number in pairs]
    return _filled(column, rows, cells)
