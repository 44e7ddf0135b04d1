"""A range of cells, in the one form that every host hands to the worksheet functions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.keys import factorize
from xlmetrics.core.precise import Indexes
from xlmetrics.sheet.cells import (
    MAX_ROWS,
    VALUE,
    Cell,
    CellError,
    FormulaError,
    Label,
    column_letters,
)
from xlmetrics.text.numbers import Separators

#: The most cells that one argument may use: sixteen full columns.
MAX_CELLS = 16 * MAX_ROWS

SEVERAL_AREAS = CellError(
    VALUE, "A range of several areas cannot be paired; give one block of cells."
)
TOO_MANY_CELLS = CellError(
    VALUE, f"A range uses more than {MAX_CELLS:,} cells; select only the columns with the data."
)


class Origin(NamedTuple):
    """Where a range's first cell lies, counted from 1."""

    row: int
    column: int


@dataclass(frozen=True, eq=False)
class Grid:
    """A rectangle of cells.

    Only the top left part need be stored: the rest of `shape` is empty, so a whole column costs
    its used rows. Each distinct label is stored once, so text is interpreted once.
    """

    #: The stored cells' numbers; NaN where a cell holds anything else.
    numbers: NDArray[np.float64]
    #: For each stored cell, its index in `labels`: 0 for a number or an empty cell.
    codes: NDArray[np.int32]
    #: None, then the labels.
    labels: tuple[Label | None, ...]
    shape: tuple[int, int]
    #: None for an array that was typed or computed.
    origin: Origin | None = None
    #: None where the host does not know them.
    separators: Separators | None = None
    #: Whether rows and columns have been swapped since the range was read.
    turned: bool = False
    #: Where only some of the range's rows, or columns, were taken: which of them each now is.
    picked: tuple[Indexes | None, Indexes | None] = (None, None)

    @classmethod
    def of(
        cls,
        rows: Sequence[Sequence[Cell]],
        *,
        shape: tuple[int, int] | None = None,
        origin: Origin | None = None,
        separators: Separators | None = None,
    ) -> Self:
        """Build a grid from rows of one length. Every number must be a finite `float`."""
        stored = (len(rows), len(rows[0]) if rows else 0)
        flat = list(chain.from_iterable(rows))
        is_number = np.frombuffer(bytes(map(isinstance, flat, repeat(float))), np.bool_)
        cells = np.fromiter(flat, object, len(flat))
        numbers = np.full(len(flat), np.nan)
        numbers[is_number] = cells[is_number]
        codes = np.zeros(len(flat), np.int32)
        codes[~is_number], labels = encode(cells[~is_number].tolist())
        return cls(
            numbers.reshape(stored),
            codes.reshape(stored),
            labels,
            shape or stored,
            origin,
            separators,
        )

    def cell(self, row: int, column: int) -> Cell:
        """The value at a position, counted from 0."""
        if row >= self.numbers.shape[0] or column >= self.numbers.shape[1]:
            return None
        number = float(self.numbers[row, column])
        return self.labels[self.codes[row, column]] if np.isnan(number) else number

    def offset(self, row: int, column: int) -> tuple[int, int]:
        """How far down and across a position is in the range as it was given."""
        rows, columns = self.picked
        row = row if rows is None else int(rows[row])
        column = column if columns is None else int(columns[column])
        return (column, row) if self.turned else (row, column)

    def address(self, row: int, column: int) -> str | None:
        """The A1 address of a position, where the grid came from a sheet."""
        if self.origin is None:
            return None
        down, across = self.offset(row, column)
        return f"{column_letters(self.origin.column + across)}{self.origin.row + down}"

    def transposed(self) -> Self:
        """The same cells with rows and columns swapped."""
        return replace(
            self,
            numbers=self.numbers.T,
            codes=self.codes.T,
            shape=(self.shape[1], self.shape[0]),
            turned=not self.turned,
            picked=(self.picked[1], self.picked[0]),
        )

    def take_rows(self, rows: Indexes) -> Self:
        """These rows, in this order. They keep their addresses, and may share its memory."""
        height, width = self.numbers.shape
        whole = self.stored_as(max(height, int(rows.max(initial=-1)) + 1), width)
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all():
            run = slice(rows[0], rows[-1] + 1)
            numbers, codes = whole.numbers[run], whole.codes[run]
        else:
            numbers, codes = whole.numbers.take(rows, axis=0), whole.codes.take(rows, axis=0)
        earlier, columns = self.picked
        return replace(
            self,
            numbers=numbers,
            codes=codes,
            shape=(len(rows), self.shape[1]),
            picked=(rows if earlier is None else earlier[rows], columns),
        )

    def take_columns(self, columns: Indexes) -> Self:
        """`take_rows`, for columns."""
        return self.transposed().take_rows(columns).transposed()

    def column(self, index: int) -> Self:
        """One of the columns."""
        origin, (rows, columns) = self.origin, self.picked
        given = index if columns is None else int(columns[index])
        if origin is not None:
            down, across = (given, 0) if self.turned else (0, given)
            origin = Origin(origin.row + down, origin.column + across)
        return replace(
            self,
            numbers=self.numbers[:, index : index + 1],
            codes=self.codes[:, index : index + 1],
            shape=(self.shape[0], 1),
            origin=origin,
            picked=(rows, None),
        )

    def filled(self) -> NDArray[np.bool_]:
        """Which of the stored cells are not empty."""
        found: NDArray[np.bool_] = ~np.isnan(self.numbers) | (self.codes != 0)
        return found

    def used(self) -> tuple[int, int]:
        """How many rows and columns there are up to the last cell that is not empty."""
        if not self.numbers.size:
            return 0, 0
        if self.codes[-1, -1] or not np.isnan(self.numbers[-1, -1]):
            return self.numbers.shape[0], self.numbers.shape[1]
        filled = self.filled()
        rows, columns = (np.flatnonzero(filled.any(axis=axis)) for axis in (1, 0))
        return (int(rows[-1]) + 1, int(columns[-1]) + 1) if rows.size else (0, 0)

    def stored_as(self, rows: int, columns: int) -> Self:
        """The same grid with exactly this much stored: cut, or padded with empty cells."""
        if self.numbers.shape == (rows, columns):
            return self
        if rows * columns > MAX_CELLS:
            raise FormulaError(TOO_MANY_CELLS.code, TOO_MANY_CELLS.reason)
        numbers, codes = self.numbers[:rows, :columns], self.codes[:rows, :columns]
        if numbers.shape != (rows, columns):
            padding = ((0, rows - numbers.shape[0]), (0, columns - numbers.shape[1]))
            numbers, codes = (
                np.pad(numbers, padding, constant_values=np.nan),
                np.pad(codes, padding),
            )
        return replace(self, numbers=numbers, codes=codes)


def encode(cells: Sequence[Label | None]) -> tuple[NDArray[np.int32], tuple[Label | None, ...]]:
    """Give each distinct label a code. An empty cell's is 0."""
    return factorize(cells, None)
