"""What calamine does not tell about an xlsx sheet, found in its XML.

A second full parse would take several times as long as calamine's, so these are searches for
patterns. They rely on the spelling that Excel uses, which `as_excel_writes` ensures.
"""

import re
from array import array
from collections.abc import Iterator, Sequence

from xlmetrics.files.area import Area, column_number
from xlmetrics.sheet.cells import column_letters

#: What follows a cell's address, to its end, if it has anything in it.
_REST = rb"(?P<rest>[^>]*+(?<!/)>.*?</c>)"
_CELL = re.compile(rb'<c r="(?P<column>[A-Z]+)(?P<row>\d+)"' + _REST, re.DOTALL)
FORMULA_TAG = re.compile(rb"<f[\s>/]")
_FORMULA = rb"<f(?:\s[^>]*+)?(?:(?<=/)>|/>|>[^<]*+</f>)\s*+"
_NO_VALUE = re.compile(_FORMULA + rb"(?:</c>|(?P<empty><v\s*/>|<v>\s*</v>))")
_ZERO = re.compile(_FORMULA + rb"<v>0</v>")
_NOT_ZERO = re.compile(_FORMULA + rb"<v>(?!0<)[-\d]")
_ARRAY = re.compile(rb'<f(?=[^>]*\st="array")[^>]*\sref="([^"]+)"')
_REF = rb"""\b[^>]*?\sref=["']([^"']+)"""
_MERGED = re.compile(rb"<mergeCell" + _REF)
HIDDEN = re.compile(rb"""hidden=["'][1t]""")
#: A row may leave its number to its first cell.
_HIDDEN_ROW = re.compile(
    rb"""<row(?=[^>]*\s%b)(?:[^>]*?\sr=["']|[^>]*>\s*<c r="[A-Z]+)(\d+)""" % HIDDEN.pattern
)


def as_excel_writes(xml: bytes) -> bytes:
    """Other programs may prefix the tags, or leave a cell's address out or put it last."""
    if b"<sheetData" in xml and not re.search(rb'<c(?! r=")[\s>/]', xml):
        return xml
    row = column = 0

    def rewrite(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        attributes = dict(re.findall(rb"""([\w:]+)\s*=\s*["']([^"']*)["']""", tag[2]))
        place = attributes.pop(b"r", None)
        if tag[1] == b"row":
            row, column = int(place or row + 1), 0
            attributes = {b"r": b"%d" % row, **attributes}
        if tag[1] == b"c":
            row, column = Area.parse(place.decode())[:2] if place else (row, column + 1)
            attributes = {b"r": _address(row, column), **attributes}
        written = b"".join(b' %s="%s"' % pair for pair in attributes.items())
        return b"<%s%s%s>" % (tag[1], written, tag[3])

    unprefixed = re.sub(rb"<(/?)\w+:", rb"<\1", xml)
    return re.sub(rb"<(row|c|f)(\s[^>]*?|)(/?)>", rewrite, unprefixed)


def as_one_row(xml: bytes) -> tuple[bytes, Sequence[int], Sequence[int]]:
    """A sheet with the cells side by side, and the row and the column that each came from."""
    cells, rows, columns = bytearray(), array("i"), array("i")
    for cell in _CELL.finditer(xml):
        rows.append(int(cell["row"]))
        columns.append(column_number(cell["column"].decode()))
        cells += b"<c" + cell["rest"]
    return sheet_of(bytes(cells)), rows, columns


def sheet_of(cells: bytes) -> bytes:
    """A sheet whose first row is these cells."""
    return b"<worksheet><sheetData><row>%s</row></sheetData></worksheet>" % cells


def cell_at(xml: bytes, row: int, column: int) -> bytes:
    """A cell's element without its address; empty if it has nothing in it."""
    start = xml.find(b'<c r="%s"' % _address(row, column))
    cell = _CELL.match(xml, start) if start >= 0 else None
    return b"<c" + cell["rest"] if cell else b""


def of_same_style(cell: bytes) -> bytes:
    """A cell that is shown as this one is, and is the same for all its like.

    With a date's format, a number below 1 is a time of day.
    """
    found = re.search(rb"(?s)>.*<v>([-+]?[\d.]+(?:[eE][-+]?\d+)?)</v>", cell)
    return cell.replace(found[0], b"><v>%d</v>" % (100 * (float(found[1]) >= 1))) if found else cell


def array_area(cell: bytes) -> Area | None:
    """The cells that this cell's formula fills, if it is an array formula."""
    found = _ARRAY.search(cell)
    return Area.parse(found[1].decode()) if found else None


def unsaved_formulas(xml: bytes, *, calculates_on_load: bool) -> Iterator[Area]:
    """The formulas that were written by a program that cannot calculate them."""
    if not FORMULA_TAG.search(xml):
        return
    formulas = list(_NO_VALUE.finditer(xml))
    # XlsxWriter, and so pandas, gives every formula a 0 and asks Excel to calculate on opening.
    if calculates_on_load and not _NOT_ZERO.search(xml):
        formulas += _ZERO.finditer(xml)
    for formula in formulas:
        start = xml.rfind(b'<c r="', 0, formula.start())
        cell = xml[start : formula.end()]
        is_empty_text = formula.lastgroup == "empty" and b' t="str"' in cell
        if not is_empty_text:
            yield array_area(cell) or _place(xml, start)


def merged_areas(xml: bytes) -> tuple[Area, ...]:
    after_cells = xml[xml.rfind(b"sheetData") :]
    return tuple(Area.parse(area.decode()) for area in _MERGED.findall(after_cells))


def hidden_rows(xml: bytes) -> frozenset[int]:
    return frozenset(map(int, _HIDDEN_ROW.findall(xml) if HIDDEN.search(xml) else ()))


def cell_around(xml: bytes, position: int) -> Area:
    """The cell whose element takes in this position."""
    return _place(xml, xml.rfind(b'<c r="', 0, position))


def _place(xml: bytes, start: int) -> Area:
    start += len(b'<c r="')
    return Area.parse(xml[start : xml.index(b'"', start)].decode())


def _address(row: int, column: int) -> bytes:
    return f"{column_letters(column)}{row}".encode()
