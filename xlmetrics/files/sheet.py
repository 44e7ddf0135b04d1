"""One worksheet of a saved file."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.files.area import Area
from xlmetrics.files.limits import MAX_SHEET_CELLS
from xlmetrics.files.store import Column, Store, side_by_side
from xlmetrics.files.structure import Structure
from xlmetrics.sheet.grid import MAX_CELLS, Grid, Origin
from xlmetrics.text.numbers import Separators


class RangeTooLarge(UserError):
    """The used part of a range is more than a `Grid` may hold."""


class Shown(IntEnum):
    """How a cell shows its number."""

    NUMBER = 0
    DATE = 1
    #: A time of day, or a duration such as 25:05:30.
    TIME = 2


@dataclass(frozen=True, eq=False)
class Sheet:
    """The values that were saved. Rows and columns are counted from 1."""

    name: str
    store: Store
    #: For the row and the column of a cell that holds a number.
    shown_as: Callable[[int, int], Shown]
    #: None unless the user says.
    separators: Separators | None = None
    #: The formulas that were saved without a value.
    unsaved: Sequence[Area] = ()
    #: The cells filled by the array formula at a row and column, where the format tells.
    spill: Callable[[int, int], Area | None] = lambda row, column: None
    #: The formula at a row and column, with its equals sign, where the format tells.
    formula: Callable[[int, int], str | None] = lambda row, column: None
    read_structure: Callable[[], Structure] = Structure

    @cached_property
    def structure(self) -> Structure:
        """What the workbook records of the layout. It is read only when asked for."""
        return self.read_structure()

    @cached_property
    def used(self) -> tuple[int, int]:
        """How many rows and columns there are up to the last value or formula."""
        rows = [self.store.bottom, *(area.bottom for area in self.unsaved)]
        columns = [*self.store.filled, *(area.right for area in self.unsaved)]
        return max(rows), max(columns, default=0)

    def is_date(self, row: int, column: int) -> bool:
        return self._has_number(row, column) and self.shown_as(row, column) is Shown.DATE

    def is_time(self, row: int, column: int) -> bool:
        return self._has_number(row, column) and self.shown_as(row, column) is Shown.TIME

    def range(self, top: int, left: int, bottom: int, right: int) -> Grid:
        """A rectangle, edges included. Only its part up to the last value is stored."""
        return self._rectangle(Area(top, left, bottom, right), self.store.cells)

    def quantities(self, area: Area) -> Grid:
        """A rectangle for a reader that, like SUM, passes over text.

        Keys such as 1.1 and 1.10 are numbers here, as in Excel. An ambiguous number is refused.
        """
        self.check_numbers(self._filled_in(area))
        return self._rectangle(area, self.store.quantities)

    def columns(self) -> dict[int, Grid]:
        """Each column that holds something. A formula with no saved value is an empty cell."""
        columns, stored = {}, 0
        for number in self.store.filled:
            area = Area(1, number, self.store.bottom, number)
            column = self.store.cells(number).stretch(1, area.bottom)
            if (stored := stored + len(column.codes)) > MAX_SHEET_CELLS:
                raise UserError(
                    f"The columns of sheet '{self.name}' span more than {MAX_SHEET_CELLS:,} cells, "
                    "which is the limit. Clear any stray cells far below the data."
                )
            if column.codes.size:
                columns[number] = self._grid(area, {0: column})
        return columns

    def notes(self, columns: Collection[int] | None = None) -> list[str]:
        """What was assumed in reading these columns of a text file, or all that have been read."""
        return [note.sentence for note in self.store.notes(columns)]

    def check_numbers(self, columns: Collection[int]) -> None:
        """Refuse columns that are to be scored, if their decimal mark is in doubt."""
        for note in self.store.notes(columns):
            if note.unsettled:
                raise UserError(note.sentence)

    def _filled_in(self, area: Area) -> list[int]:
        filled = self.store.filled
        return filled[bisect_left(filled, area.left) : bisect_right(filled, area.right)]

    def _has_number(self, row: int, column: int) -> bool:
        if row < 1 or not self._filled_in(Area(row, column, row, column)):
            return False
        return bool(np.isfinite(self.store.cells(column).stretch(row, row).numbers).any())

    def _rectangle(self, area: Area, read: Callable[[int], Column]) -> Grid:
        self._check_saved(area)
        parts, height = {}, 0
        for number in self._filled_in(area):
            part = read(number).stretch(area.top, area.bottom)
            if part.codes.size:
                parts[number - area.left], height = part, max(height, part.codes.size)
                self._check_size(area, height * (number - area.left + 1))
        return self._grid(area, parts)

    def _grid(self, area: Area, parts: Mapping[int, Column]) -> Grid:
        origin = Origin(area.top, area.left)
        return Grid(*side_by_side(parts), area.shape, origin, self.separators)

    def _check_size(self, area: Area, cells: int) -> None:
        if cells > MAX_CELLS:
            raise RangeTooLarge(
                f"{area} on sheet '{self.name}' uses more than {MAX_CELLS:,} cells, which is the "
                "limit. Choose fewer columns, or clear any stray cell far from the data."
            )

    def _check_saved(self, area: Area) -> None:
        for formula in self.unsaved:
            if formula.overlap(area):
                raise UserError(
                    f"The formula in {formula} on sheet '{self.name}' has no saved value. "
                    "Open the file in Excel, let it calculate, and save it."
                )
