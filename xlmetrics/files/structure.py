"""What a workbook records about a sheet's layout. Rows and columns are counted from 1."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from xlmetrics.core.errors import UserError
from xlmetrics.files.area import Area

#: An innermost [item]. An apostrophe makes the next character plain.
_ITEM = re.compile(r"\[((?:'.|[^\[\]'])*)\]", re.DOTALL)


class Table(NamedTuple):
    """An Excel table. Its area takes in the header and totals rows."""

    name: str
    sheet: str
    area: Area
    columns: tuple[str, ...]
    header_rows: int
    totals_rows: int

    def part(self, reference: str, own_row: int | None = None) -> Area:
        """Sales, Sales[Actual], Sales[[#All],[Actual]] or Sales[[#This Row],[Jan]:[Dec]]."""
        items = [item for item in _ITEM.findall(reference) if item]
        parts = [item.strip().casefold() for item in items if item.startswith("#")]
        top, left, bottom, right = self.area
        first, last = top + self.header_rows, bottom - self.totals_rows
        spans = {
            "#all": (top, bottom),
            "#headers": (top, first - 1),
            "#data": (first, last),
            "#totals": (last + 1, bottom),
        }
        if own_row:
            spans["#this row"] = own_row, own_row
        if not spans.keys() >= set(parts) or re.search(r"^[^\[]*\[\s*@", reference):
            raise UserError(f"{reference} means the formula's own row, and here it has none.")
        tops, bottoms = zip(*(spans[part] for part in parts or ["#data"]), strict=True)
        if min(tops) > max(bottoms):
            raise UserError(f"Table {self.name} has no such rows as {reference}.")
        columns = [left + self._index(item) for item in items if not item.startswith("#")]
        columns = columns or [left, right]
        return Area(min(tops), min(columns), max(bottoms), max(columns))

    def _index(self, item: str) -> int:
        name = re.sub("'(.)", r"\1", item)
        names = [column.casefold() for column in self.columns]
        for spelling in (name.casefold(), name.strip().casefold()):
            if spelling in names:
                return names.index(spelling)
        listed = ", ".join(f"'{column}'" for column in self.columns)
        raise UserError(f"Table {self.name} has no column '{name}'. Its columns are {listed}.")


class Pivot(NamedTuple):
    """A pivot table. Its area leaves out the filters above it."""

    name: str
    area: Area
    #: The sheet's rows and columns that are grand totals or subtotals, or that head a group.
    total_rows: frozenset[int]
    total_columns: frozenset[int]


@dataclass(frozen=True)
class Structure:
    """xlsx and xlsm tell all of it, xls the merged areas and hidden rows, xlsb the merged areas."""

    tables: tuple[Table, ...] = ()
    pivots: tuple[Pivot, ...] = ()
    merged: tuple[Area, ...] = ()
    hidden_rows: frozenset[int] = frozenset()
    #: By row and column, each cell that is just a SUM or SUBTOTAL of ranges on its own sheet.
    totals: Mapping[tuple[int, int], tuple[Area, ...]] = field(default_factory=dict)
