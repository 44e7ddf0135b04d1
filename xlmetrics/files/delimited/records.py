"""Splits a csv file with Python's `csv`, and keeps its fields as bytes, not as a string each."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.files import limits
from xlmetrics.sheet.grid import MAX_CELLS
from xlmetrics.sheet.spans import Offsets, Spans

#: UTF-8 never has these bytes, so no field does.
_FIELD_END, _ROW_END, _KEPT_SPACE = b"\xfd", b"\xfe", b"\xff"
#: How many rows are split together, so that they stay in the cache.
_BATCH = 4096


@dataclass(frozen=True, eq=False)
class Records:
    """The rows of UTF-8 text. Rows and columns are counted from 0."""

    #: The fields without their quotation marks, each followed by `_FIELD_END` or `_ROW_END`.
    content: bytes
    #: -1, then the offset of the end of each field.
    breaks: Offsets
    #: For each row, the index of the break before it; then that of the last break.
    firsts: Offsets

    @classmethod
    def of(cls, text: bytes, delimiter: str) -> Self:
        """Split the text. A quotation mark out of place is an error."""
        content, breaks, firsts = io.BytesIO(), [np.array([-1], np.int32)], [np.zeros(1, np.int32)]
        fields = rows = 0
        for batch in _batches(text, delimiter):
            letters = np.frombuffer(batch, np.uint8)
            ends = np.flatnonzero(letters >= ord(_FIELD_END))
            row_ends = np.flatnonzero(letters.take(ends) == ord(_ROW_END))
            breaks.append(ends.astype(np.int32) + content.tell())
            firsts.append(row_ends.astype(np.int32) + (fields + 1))
            content.write(batch)
            fields, rows = fields + len(ends), rows + len(row_ends)
            limits.check(rows, MAX_CELLS, "lines")
            limits.check(fields, limits.MAX_SHEET_CELLS, "cells")
        return cls(content.getvalue(), np.concatenate(breaks), np.concatenate(firsts))

    @cached_property
    def widths(self) -> Offsets:
        """How many fields each row has."""
        return np.diff(self.firsts)

    def column(self, index: int) -> Spans:
        """A field of every row. It is empty in a row that is too short."""
        before = self.firsts[:-1].astype(np.intp)
        before += index
        starts = self.breaks.take(before, mode="clip") + 1
        stops = self.breaks[1:].take(before, mode="clip")
        return Spans(self.content, starts, np.where(self.widths > index, stops - starts, 0))

    def row(self, index: int) -> Spans:
        """The fields of one row."""
        breaks = self.breaks[self.firsts[index] : self.firsts[index + 1] + 1]
        return Spans(self.content, breaks[:-1] + 1, np.diff(breaks) - 1)

    def filled_rows(self) -> int:
        """How many rows there are up to the last that has more than empty fields."""
        last = len(self.content.rstrip(_FIELD_END + _ROW_END + b"\n\t ")) - 1
        return int(self.breaks.take(self.firsts).searchsorted(last))

    def is_filled(self, column: int) -> bool:
        """Whether a column has more than empty fields. The first rows mostly tell."""
        head = replace(self, firsts=self.firsts[:100])
        return any(rows.column(column).lengths.any() for rows in (head, self))

    def line(self, row: int) -> int:
        """The line of the file on which a row starts, counted from 1."""
        start = int(self.breaks[self.firsts[row]]) + 1
        return self.content.count(_ROW_END, 0, start) + self.content.count(b"\n", 0, start) + 1


def _batches(text: bytes, delimiter: str) -> Iterator[bytes]:
    """Some rows at a time, as `Records.content` has them."""
    skips_spaces = delimiter != " "
    if skips_spaces:  # The space before a dash must stay, for it tells an accounting format's zero.
        text = text.replace(b" - ", _KEPT_SPACE + b"- ")
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    # Latin-1 has a letter for each byte, so UTF-8 passes through unchanged.
    lines = io.TextIOWrapper(io.BytesIO(text), "latin-1")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=skips_spaces, strict=True)
    rows, row_end = map(_FIELD_END.decode("latin-1").join, reader), _ROW_END.decode("latin-1")
    while True:
        first_line = reader.line_num + 1
        batch: list[str] = []
        try:
            batch.extend(islice(rows, _BATCH))
        except csv.Error as error:
            line = first_line + sum(row.count("\n") + 1 for row in batch)
            raise UserError(
                f"line {line} has a quotation mark out of place "
                "(it is not closed, or text follows the one that closes it)."
            ) from error
        if not batch:
            return
        yield row_end.join([*batch, ""]).encode("latin-1").replace(_KEPT_SPACE, b" ")
