"""The cells that the user has selected, and where they are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from xlmetrics.addin.wire import unpack
from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Mask
from xlmetrics.detect.two_sheets import actuals_first
from xlmetrics.files.area import Area
from xlmetrics.load.page import Page
from xlmetrics.load.sources import Source, Sources, selected_page
from xlmetrics.sheet.cells import MAX_COLUMNS, MAX_ROWS, column_letters
from xlmetrics.sheet.display import label
from xlmetrics.sheet.grid import Grid, Origin
from xlmetrics.text.numbers import Separators

_DATE, _TIME = "1", "2"
_CELL, _COLUMN, _ROW = r"[A-Z]{1,3}[1-9][0-9]{0,6}", "[A-Z]{1,3}", "[1-9][0-9]{0,6}"
_AREA = f"(?:{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})"
#: Excel's Range also takes defined names and some formulas, so nothing but addresses may pass.
_PLACE = re.compile(rf"\[(.+)\]([^][\n]+)!({_AREA}(?:,{_AREA})*)")


class Place(NamedTuple):
    """Where cells were, as a Settings sheet keeps it: [Sales.xlsx]Sheet1!A1:C40."""

    #: Its name among the open workbooks. It has no folder, and is never opened.
    book: str
    sheet: str
    #: One cell stands for the table around it.
    address: str

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """The text may be a stranger's."""
        home, mark, address = text.strip().rpartition("!")
        found = _PLACE.fullmatch(home + mark + re.sub("[$ ]", "", address).upper())
        return cls(*found.groups()) if found else None

    def __str__(self) -> str:
        return f"[{self.book}]{self.sheet}!{self.address}"


@dataclass(frozen=True, eq=False)
class Selection:
    """Areas, in the order in which they were picked."""

    areas: list[Grid]
    #: For each stored column, how its numbers are shown: `_DATE`, `_TIME` or neither.
    formats: str
    #: The rest is sent only for a report: the workbook and the sheet, and a flag for each row.
    book: str = ""
    sheet: str = ""
    date1904: bool = False
    visible: Mask | None = None
    #: The address of the one cell that was selected, if this is the table around it.
    around: str = ""

    @classmethod
    def of(cls, packed: Sequence[Any], separators: Separators) -> Self:
        """Unpack what the add-in's PackedSelection or PackedTable sends."""
        areas, formats = [], ""
        for area, flags in zip(packed[0], packed[1].split(), strict=True):
            grid = unpack(area, separators)
            if not isinstance(grid, Grid):
                raise UserError(grid.reason if grid else "Select some cells first.")
            areas.append(grid)
            # A grid does not store the empty columns at its right.
            formats += flags[: grid.numbers.shape[1]]
        if len(packed) == 2:
            return cls(areas, formats)
        book, sheet, date1904, hidden, around = packed[2:]
        visible = np.frombuffer(hidden, np.uint8) == 0
        return cls(areas, formats, book, sheet, date1904, visible, around or "")

    @property
    def address(self) -> str:
        return ",".join(address_of(area_of(area)) for area in self.areas)

    @property
    def place(self) -> Place:
        """Where Refresh is to look."""
        return Place(self.book, self.sheet, self.around or self.address)

    @cached_property
    def page(self) -> Page:
        """Its cells, to be searched."""
        return selected_page(
            self.lines(),
            [each == _DATE for each in self.formats],
            times=[each == _TIME for each in self.formats],
            name=label(f"{self.book}, {self.sheet}" if self.book else ""),
            date1904=self.date1904,
            picked=not self.around,
            visible=self.visible,
        )

    def lines(self) -> list[Grid]:
        """The stored columns, which must cover the same rows; or rows picked apart, transposed."""
        areas = self.areas
        if not _start_together(areas):
            areas = [area.transposed() for area in areas]
            if not _start_together(areas):
                raise UserError("The selected columns must start and end on the same rows.")
        lines = [area.column(i) for area in areas for i in range(area.numbers.shape[1])]
        if len({line.origin for line in lines}) < len(lines):
            raise UserError("A column is selected twice. Select the columns again.")
        return lines


def sources_of(tables: Sequence[Selection], named: Mapping[str, Selection]) -> Sources:
    """A setting may name the sheet that a selection is on, or one of those `named`."""

    def page(own: Selection, sheet: str | None) -> Page:
        if sheet and sheet in named:
            return named[sheet].page
        on_it = (t.page for t in (own, *tables) if t.sheet.casefold() == (sheet or "").casefold())
        return next(on_it, None) or Source.of_page(own.page).page(sheet)

    return Sources(*(Source([], partial(page, table)) for table in tables))


def in_order(first: Selection, second: Selection) -> list[Selection]:
    """The table of actual values, and then that of the predictions."""
    is_swapped = actuals_first(first.page, second.page)[0] is second.page
    return [second, first] if is_swapped else [first, second]


def area_of(grid: Grid) -> Area:
    top, left = grid.origin or Origin(1, 1)
    return Area(top, left, top + grid.shape[0] - 1, left + grid.shape[1] - 1)


def address_of(area: Area) -> str:
    """Whole columns and rows are written as a user would write them."""
    if area.shape[0] == MAX_ROWS:
        return f"{column_letters(area.left)}:{column_letters(area.right)}"
    return f"{area.top}:{area.bottom}" if area.shape[1] == MAX_COLUMNS else str(area)


def sheet_prefix(sheet: str | None) -> str:
    """What goes before a range in a formula on another sheet; nothing if no sheet is given."""
    return "'" + sheet.replace("'", "''") + "'!" if sheet else ""


def _start_together(areas: Sequence[Grid]) -> bool:
    return len({(area.origin and area.origin[area.turned], area.shape[0]) for area in areas}) == 1
