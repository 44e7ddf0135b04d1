"""The formulas in an xlsx sheet's cells, found by searching its XML as `sheetxml` does.

Where a formula was filled down or across, Excel stores its text in the first cell only. The rest
share it, by the number `si`.
"""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from xlmetrics.core.errors import UserError
from xlmetrics.files import sheetxml
from xlmetrics.files.area import Area, column_number
from xlmetrics.files.structure import Table
from xlmetrics.sheet.cells import MAX_COLUMNS, MAX_ROWS, column_letters

_FORMULA = re.compile(rb"<f(?P<attributes>\s[^>]*+|/|)>(?P<text>[^<]*+)")
_TOTAL = re.compile(rb"<f(?P<attributes>\s[^>]*+|)>(?P<text>[+ ]*+SU(?:M|BTOTAL)\([^<]*+)", re.I)
_SHARED = re.compile(rb'\ssi="(\d+)"')

_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d+"
_ADDRESS = rf"{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}"
#: Text, a sheet's name and a table's column may each look like an address.
_ADDRESS_OR_LOOKALIKE = re.compile(
    rf""""[^"]*"|'[^']*'|\[(?:'.|[^\]])*\]|(?<![\w.$])(?P<address>{_ADDRESS})(?![\w.(!\[])"""
)
_COORDINATE = re.compile(r"(\$?)([A-Z]+|\d+)")
_CALL = re.compile(r"[+ ]*(?:SUM\(|SUBTOTAL\(\s*\d+\s*,)(.*)\)\s*", re.IGNORECASE | re.DOTALL)
_ARGUMENT = re.compile(
    rf"""\s*(?:(?:(?:'(?P<quoted>(?:[^']|'')*)'|(?P<plain>[\w.]+))!)?(?P<address>{_ADDRESS})
    |(?P<table>[\w.]*)(?P<items>\[(?:'.|[^\[\]]|\[(?:'.|[^\[\]])*+\])*+\]))\s*(?:[,+]|$)""",
    re.VERBOSE,
)


def formula_at(xml: bytes, row: int, column: int) -> str | None:
    """A cell's formula as Excel shows it, in English."""
    found = _FORMULA.search(sheetxml.cell_at(xml, row, column))
    if not found:
        return None
    text = _text(found)
    if not text and (group := _SHARED.search(found["attributes"])):
        first = re.search(rb'<f[^>]*\ssi="%s"[^>]*+(?<!/)>(?P<text>[^<]++)' % group[1], xml)
        if first:
            origin = sheetxml.cell_around(xml, first.start())
            text = _moved(_text(first), row - origin.top, column - origin.left)
    return "=" + re.sub(r'("[^"]*")|_xl(?:fn|ws|pm|udf)\.', r"\1", text) if text else None


def totals(
    xml: bytes, sheet: str, tables: Sequence[Table]
) -> dict[tuple[int, int], tuple[Area, ...]]:
    """The cells that only total ranges of their own sheet, and those ranges."""
    return {
        (cell.top, cell.left): ranges
        for cell, formula in _total_formulas(xml)
        if (ranges := _totalled(formula, cell, sheet, tables))
    }


def _total_formulas(xml: bytes) -> Iterator[tuple[Area, str]]:
    """Each cell whose formula begins with SUM or SUBTOTAL, and that formula."""
    end = xml.rfind(b"</sheetData>")
    shared: dict[bytes, tuple[Area, str]] = {}
    for found in _TOTAL.finditer(xml, 0, end):
        first = sheetxml.cell_around(xml, found.start()), _text(found)
        if group := _SHARED.search(found["attributes"]):
            shared[group[1]] = first
        yield first
    for group in _SHARED.finditer(xml, 0, end) if shared else ():
        if group[1] in shared:
            origin, formula = shared[group[1]]
            cell = sheetxml.cell_around(xml, group.start())
            yield cell, _moved(formula, cell.top - origin.top, cell.left - origin.left)


def _totalled(formula: str, cell: Area, sheet: str, tables: Sequence[Table]) -> tuple[Area, ...]:
    """Nothing, unless every argument is a range on this sheet."""
    call = _CALL.fullmatch(formula)
    ranges, done = [], 0
    while call and done < len(call[1]):
        argument = _ARGUMENT.match(call[1], done)
        if not argument:
            return ()
        home = (argument["quoted"] or "").replace("''", "'") or argument["plain"] or sheet
        address = argument["address"]
        area = Area.parse(address) if address else _part(argument, cell, tables)
        if not area or home.casefold() != sheet.casefold():
            return ()
        ranges.append(area)
        done = argument.end()
    return tuple(ranges)


def _part(reference: re.Match[str], cell: Area, tables: Sequence[Table]) -> Area | None:
    """Within a table, its name may be left out."""
    name = reference["table"]
    for table in tables:
        if table.name == name or (not name and table.area.overlap(cell)):
            with suppress(UserError):
                return table.part(reference["items"], cell.top)
    return None


def _moved(formula: str, down: int, across: int) -> str:
    """The formula as it is when filled so many cells down and across."""

    def move(coordinate: re.Match[str]) -> str:
        fixed, place = coordinate.groups()
        if fixed:
            return coordinate[0]
        if place.isdigit():
            return str((int(place) + down - 1) % MAX_ROWS + 1)
        return column_letters((column_number(place) + across - 1) % MAX_COLUMNS + 1)

    return _ADDRESS_OR_LOOKALIKE.sub(
        lambda found: _COORDINATE.sub(move, found[0]) if found["address"] else found[0], formula
    )


def _text(found: re.Match[bytes]) -> str:
    return html.unescape(found["text"].decode().strip())
