"""What the add-in's VBA and Python send each other. addin/CellPacker.cls is the other end.

A request is `(marker, stamp, decimal separator, thousands separator, arguments)`.

A packed argument is None if it was omitted, "areas" or "cells" if VBA declined to read it, or
`(top, left, rows, columns, stored rows, kinds, numbers, texts)`. The first four are 0 for a value
that is not a range. Then come the stored cells, column after column: a byte of VarType for each; a
double for each that is neither empty nor text, and a spare byte; and the texts, each ending in NUL.

A formula's reply is `(rows, columns, cell, ...)`, row after row, where an `int` is an error's
number. A reply that is not an array is text that says why this Python cannot serve the add-in.
"""

import zlib
from collections.abc import Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlmetrics import __version__
from xlmetrics.sheet.catalogue import FUNCTIONS, Answer, answer
from xlmetrics.sheet.cells import (
    ERROR_NUMBERS,
    VALUE,
    Cell,
    CellError,
    Label,
    error_of,
)
from xlmetrics.sheet.grid import SEVERAL_AREAS, TOO_MANY_CELLS, Grid, Origin, encode
from xlmetrics.sheet.spans import Spans
from xlmetrics.sheet.spill import Line, Spill
from xlmetrics.text.numbers import Separators

#: Raise this when a request or a reply changes its form.
_FORMAT = 4
_CONTRACT = repr([_FORMAT, *(function.syntax for function in FUNCTIONS.values())])
#: An add-in works with the Python package that has the same stamp.
STAMP = f"{__version__}-{zlib.crc32(_CONTRACT.encode()):08x}"
STALE = [["The add-in does not match the xlmetrics package that is now installed."]]
#: Excel turns a whole array into #VALUE! if a VBA function puts longer text in it.
MAX_TEXT = 255
#: Text of this length fits even if Excel counts each of its characters twice.
_SHORT = MAX_TEXT // 2
#: Only a range of more cells is worth cutting to the sheet's UsedRange, which is slow in a formula.
LONG_RANGE = 100_000
#: From this many letters on, it pays to make a string only of each distinct text.
_LONG_TEXT = 30_000

_EMPTY, _STRING, _ERROR, _BOOLEAN = 0, 8, 10, 11
_DECLINED = {"areas": SEVERAL_AREAS, "cells": TOO_MANY_CELLS}

#: xlwings wants rows, and turns a single row into an array of one dimension.
Reply: TypeAlias = Sequence[Sequence[object]]


def is_request(value: object) -> bool:
    """Whether the value came from our add-in. Nothing in a sheet arrives as bytes."""
    return isinstance(value, tuple) and len(value) > 0 and isinstance(value[0], memoryview | bytes)


def answer_formula(name: str, request: Sequence[Any]) -> Reply:
    """The reply to a worksheet function's call."""
    if request[1] != STAMP:
        return STALE
    _, _, decimal, thousands, arguments = request
    return [pack(answer(name, [unpack(a, Separators(decimal, thousands)) for a in arguments]))]


def unpack(packed: Any, separators: Separators) -> Grid | CellError | None:
    """One argument."""
    if packed is None or isinstance(packed, str):
        return None if packed is None else _DECLINED[packed]
    top, left, rows, columns, stored_rows, kind_bytes, number_bytes, text = packed
    kinds = np.frombuffer(kind_bytes, np.uint8)
    is_text = kinds == _STRING
    numbers = np.full(len(kinds), np.nan)
    numbers[~is_text & (kinds != _EMPTY)] = np.frombuffer(memoryview(number_bytes)[:-1])
    codes = np.zeros(len(kinds), np.int32)
    text_codes, found = _encoded(text or "")  # VBA's empty text may be a NULL, which is None here.
    if len(text_codes) != np.count_nonzero(is_text):
        return CellError(VALUE, "A cell's text holds a NUL character; remove it with CLEAN.")
    codes[is_text] = text_codes
    labels: list[Label | None] = list(found)
    for kind in (_ERROR, _BOOLEAN):
        if (is_kind := kinds == kind).any():
            values, which = np.unique(numbers[is_kind], return_inverse=True)
            codes[is_kind] = len(labels) + which
            labels += [error_of(int(v)) if kind == _ERROR else bool(v) for v in values.tolist()]
            numbers[is_kind] = np.nan
    stored = numbers.reshape(-1, stored_rows).T, codes.reshape(-1, stored_rows).T
    shape = (rows, columns) if top else (stored_rows, len(kinds) // stored_rows)
    return Grid(*stored, tuple(labels), shape, Origin(top, left) if top else None, separators)


def _encoded(text: str) -> tuple[NDArray[np.integer], Sequence[Label | None]]:
    """The code of each text that a NUL ends, and the labels."""
    if len(text) < _LONG_TEXT:
        return encode(text.split("\0")[:-1])
    content = text.encode(errors="surrogatepass")
    stops = np.flatnonzero(np.frombuffer(content, np.uint8) == 0).astype(np.int32)
    starts = np.append(np.int32(0), stops + 1)[:-1]
    codes, texts = Spans(content, starts, stops - starts).distinct()
    return codes + 1, [None, *texts]


def pack(result: Answer) -> list[object]:
    """A formula's reply."""
    if not isinstance(result, Spill):
        return [1, 1, _packed(result)]
    lines = list(map(_packed_line, result.lines))
    count, length = len(lines), len(lines[0])
    if result.across:
        return [count, length, *chain.from_iterable(lines)]
    reply: list[object] = [None] * (2 + length * count)
    reply[:2] = length, count
    for column, cells in enumerate(lines):
        reply[2 + column :: count] = cells
    return reply


def _packed_line(line: Line) -> Sequence[object]:
    texts = [label for label in line.labels if type(label) is str]
    longest = max(map(len, texts), default=0)
    if longest <= _SHORT and {str, float}.issuperset(map(type, line.labels)):
        return line.cells
    return [cell if type(cell) is float else _packed(cell) for cell in line.cells]


def _packed(cell: Cell) -> object:
    if isinstance(cell, CellError):
        return ERROR_NUMBERS.get(cell.code, ERROR_NUMBERS[VALUE])
    if isinstance(cell, str) and len(cell) > _SHORT:
        units = cell.encode("utf-16-le", "surrogatepass")  # As Excel counts.
        if len(units) > 2 * MAX_TEXT:
            return (
                units[: 2 * MAX_TEXT - 2].decode("utf-16-le", "ignore") + "\N{HORIZONTAL ELLIPSIS}"
            )
    return "" if cell is None else cell
