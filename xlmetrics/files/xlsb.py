"""Reads xlsb files: without their styles, for the reason given in `xlsx`."""

import io
import struct
from collections.abc import Iterator
from functools import cache, partial

from xlmetrics.files import calamine, limits
from xlmetrics.files.area import Area
from xlmetrics.files.contents import Contents
from xlmetrics.files.package import Package
from xlmetrics.files.sheet import Sheet
from xlmetrics.files.structure import Structure

# Kinds of record, from Microsoft's [MS-XLSB].
_ROW = 0
_CELLS_WITH_VALUES = range(2, 12)
_DIMENSIONS = 148
_PROPERTIES = 153
_TAB = 156


def read(package: Package, part: str) -> Contents:
    workbook = calamine.load(package.altered(without=["xl/styles.bin"], replacing={}))
    records = list(_records(package.read(part)))
    link_of = dict(_tab(body) for kind, body in records if kind == _TAB)

    @cache
    def styled(name: str) -> calamine.Cells:
        return calamine.Cells(calamine.load(io.BytesIO(package.content)), name)

    def sheet(name: str) -> Sheet:
        _check_span(package.read(package.links(part)[link_of[name]].part))
        return Sheet(
            name,
            calamine.Cells(workbook, name).store(),
            lambda row, column: styled(name).shown_as(row, column),
            read_structure=partial(structure, name),
        )

    def structure(name: str) -> Structure:
        merged = workbook.get_sheet_by_name(name, load_merged_cells=True).merged_cell_ranges
        areas = (Area(*(index + 1 for index in (*first, *last))) for first, last in merged)
        return Structure(merged=tuple(areas))

    date1904 = any(kind == _PROPERTIES and body[0] & 1 for kind, body in records)
    return Contents(calamine.worksheets(workbook), sheet, date1904)


def _check_span(sheet: bytes) -> None:
    """Refuse a far stray cell before calamine has filled the gap up to it."""
    row = width = 0
    for kind, body in _records(sheet):
        if kind == _DIMENSIONS:
            _, bottom, _, right = struct.unpack("<4I", body)
            # They take in empty cells with a format, so only a small figure settles it.
            if (bottom + 1) * (right + 1) <= limits.MAX_SHEET_CELLS:
                return
        elif kind == _ROW:
            row = int.from_bytes(body[:4], "little")
        elif kind in _CELLS_WITH_VALUES:
            width = max(width, int.from_bytes(body[:4], "little") + 1)
            limits.check_span((row + 1) * width)


def _tab(body: bytes) -> tuple[str, str]:
    """A sheet's name, and the id of the link to its part. Each follows a count of its letters."""
    end = 12 + 2 * int.from_bytes(body[8:12], "little")
    length = 2 * int.from_bytes(body[end : end + 4], "little")
    return body[end + 4 :][:length].decode("utf-16-le"), body[12:end].decode("utf-16-le")


def _records(part: bytes) -> Iterator[tuple[int, bytes]]:
    stream = io.BytesIO(part)
    while stream.tell() < len(part):
        kind = _varint(stream)
        yield kind, stream.read(_varint(stream))


def _varint(stream: io.BytesIO) -> int:
    (byte,) = stream.read(1)
    return byte if byte < 0x80 else byte - 0x80 + (_varint(stream) << 7)
