"""The cells of a sheet that is mostly filled, as the arrays that a `Grid` is cut from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import nan
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from xlmetrics.files.area import Area
from xlmetrics.files.store import BATCH, Block, Encoder, Note, RangeTooLarge
from xlmetrics.sheet.cells import Label
from xlmetrics.sheet.grid import MAX_CELLS, Grid

#: However wide the sheet, a column's cells are taken at least so many at a time.
_FEWEST_ROWS = 256


@dataclass(frozen=True, eq=False)
class DenseStore:
    """The `Cells` from A1 on. Rows and columns are counted from 1."""

    by_column: ClassVar[bool] = False

    cells: Grid

    @classmethod
    def of(
        cls, rows: Iterator[Sequence[Any]], end: tuple[int, int], left: int, encoder: Encoder
    ) -> Self:
        """Gather rows of one length, which start in column `left` and reach to the `end`."""
        numbers, codes = np.full(end, np.nan, order="F"), np.zeros(end, np.int32, order="F")
        step = max(_FEWEST_ROWS, BATCH // max(1, end[1]))
        for top in range(0, end[0], step):
            # A column's cells are mostly of one type, and then need no sorting out.
            for column, values in enumerate(zip(*islice(rows, step), strict=True), left - 1):
                place = slice(top, top + len(values)), column
                numbers[place], codes[place] = encoder.encode(values)
        return cls(Grid(numbers, codes, encoder.labels, end))

    @cached_property
    def columns(self) -> NDArray[np.int32]:
        """The numbers of the columns that hold something."""
        return np.flatnonzero(self.cells.filled().any(axis=0)).astype(np.int32) + 1

    @property
    def labels(self) -> tuple[Label | None, ...]:
        return self.cells.labels

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The last row and column that hold something."""
        return self.cells.used()

    def block(self, area: Area) -> Block:
        """A rectangle, up to its last value."""
        place = slice(area.top - 1, area.bottom), slice(area.left - 1, area.right)
        part = Grid(self.cells.numbers[place], self.cells.codes[place], self.labels, area.shape)
        rows, columns = part.used()
        if rows * columns > MAX_CELLS:
            raise RangeTooLarge
        used = slice(rows), slice(columns)
        return Block(part.numbers[used], part.codes[used], self.labels).with_own_labels()

    # A workbook says which cells are numbers, so nothing is assumed.
    quantities = block

    def notes(self, columns: Collection[int] | None) -> list[Note]:
        return []

    def number_at(self, row: int, column: int) -> float:
        """NaN for a cell that holds anything else."""
        cell = self.cells.cell(row - 1, column - 1)
        return cell if isinstance(cell, float) else nan
