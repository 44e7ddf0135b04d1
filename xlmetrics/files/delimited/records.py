"""Finds where each field of a csv file lies, without reading any of them.

The rules are those of Python's `csv` in its strict form, which the tests compare it with.
docs/architecture.md says why no library does this.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Mask
from xlmetrics.files import limits
from xlmetrics.sheet.grid import MAX_CELLS
from xlmetrics.sheet.spans import Bytes, Offsets, Spans

_NEWLINE, _RETURN, _QUOTE, _SPACE = b'\n\r" '
#: About how many bytes are looked at together, so that they stay in the cache.
_BLOCK = 1 << 18


@dataclass(frozen=True, eq=False)
class Records:
    """The rows of UTF-8 text. Rows and columns are counted from 0."""

    content: bytes
    #: -1, then the offset of the delimiter or line end after each field.
    breaks: Offsets
    #: For each row, the index of the break before it; then that of the last break.
    firsts: Offsets

    @classmethod
    def of(cls, content: bytes, delimiter: int) -> Self:
        """Split the text. A quotation mark out of place is an error."""
        breaks, firsts = [np.array([-1], np.int32)], [np.zeros(1, np.int32)]
        fields = rows = 0
        for offsets, ends_row in _breaks(content, delimiter):
            breaks.append(offsets.astype(np.int32))
            firsts.append(np.flatnonzero(ends_row).astype(np.int32) + (fields + 1))
            fields, rows = fields + len(offsets), rows + len(firsts[-1])
            limits.check(rows, MAX_CELLS, "lines")
            limits.check(fields, limits.MAX_SHEET_CELLS, "cells")
        return cls(content, np.concatenate(breaks), np.concatenate(firsts))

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
        return self._spans(starts, np.where(self.widths > index, stops, starts))

    def row(self, index: int) -> Spans:
        """The fields of one row."""
        breaks = self.breaks[self.firsts[index] : self.firsts[index + 1] + 1]
        return self._spans(breaks[:-1] + 1, breaks[1:])

    def _spans(self, starts: Offsets, stops: Offsets) -> Spans:
        lengths = stops - starts
        if self._has_returns:  # The CR of a CR LF is not part of the field before it.
            last = np.frombuffer(self.content, np.uint8).take(stops - 1, mode="clip")
            lengths -= (last == _RETURN) & (lengths > 0)
        return Spans(self.content, starts, lengths)

    @cached_property
    def _has_returns(self) -> bool:
        return b"\r" in self.content

    def filled_rows(self, delimiter: str) -> int:
        """How many rows there are up to the last that has more than empty fields."""
        blank = f'{delimiter}\r\n\t "'.encode()
        stop = len(self.content)
        while stop and not (tail := self.content[max(0, stop - _BLOCK) : stop].rstrip(blank)):
            stop = max(0, stop - _BLOCK)
        last = max(0, stop - _BLOCK) + len(tail) - 1 if stop else -1
        return int(
            self.firsts.searchsorted(self.breaks.searchsorted(np.int32(last)).astype(np.int32))
        )

    def line(self, row: int) -> int:
        """The line of the file on which a row starts, counted from 1."""
        return _line(self.content, int(self.breaks[self.firsts[row]]) + 1)


def unquoted(field: str) -> str:
    """What a field says, without the quotation marks that enclose it or spaces before them."""
    field = field.lstrip(" ")
    if not field.startswith('"'):
        return field
    return field[1:-1].replace('""', '"').replace("\r\n", "\n")


def _breaks(content: bytes, delimiter: int) -> Iterator[tuple[NDArray[np.intp], Mask]]:
    """Block by block: the offsets at which fields end, and which of them end a row too."""
    quotes = _Quotes(content, delimiter)
    start = 0
    while start < len(content):
        stop = content.find(b"\n", start + _BLOCK) + 1 or len(content)
        block = np.frombuffer(content, np.uint8, stop - start, start)
        if block[-1] != _NEWLINE:
            block = np.append(block, np.uint8(_NEWLINE))
        ends_line = block == _NEWLINE
        if content.find(b"\r", start, stop) >= 0:
            ends_line[:-1] |= (block[:-1] == _RETURN) & ~ends_line[1:]
        offsets = np.flatnonzero((block == delimiter) | ends_line)
        if quotes.opened is not None or content.find(b'"', start, stop) >= 0:
            offsets = offsets[quotes.are_outside(offsets, block, start)]
        yield offsets + start, ends_line.take(offsets)
        start = stop
    if quotes.opened is not None:
        raise _out_of_place(content, quotes.opened, "it is not closed")


@dataclass
class _Quotes:
    """Follows the quotation marks through a file's blocks, each of which ends with a line."""

    content: bytes
    delimiter: int
    #: The offset of a mark that the blocks so far leave open.
    opened: int | None = None

    def are_outside(self, offsets: NDArray[np.intp], block: Bytes, start: int) -> Mask:
        """Which of a block's offsets are not within quotation marks."""
        is_quote = block == _QUOTE
        edges = np.flatnonzero(np.diff(is_quote, prepend=False))
        runs, after = edges[::2], edges[1::2]  # Of one mark, or of several in a row.
        odd = ((after - runs) & 1).astype(np.bool_)
        leading = self._is_break(block.take(_before_spaces(block, runs)))
        inside = _inside(odd, leading, already=self.opened is not None)
        was, now = inside[:-1], inside[1:]
        openings = start + runs[~was & leading]
        misplaced = (was | leading) & ~now & ~self._is_break(block.take(after))
        if misplaced.any():
            earlier = openings[openings <= start + runs[misplaced.argmax()]]
            opening = int(earlier[-1]) if earlier.size else self.opened
            raise _out_of_place(self.content, opening or 0, "text follows the one that closes it")
        if openings.size:
            self.opened = int(openings[-1])
        if not inside[-1]:
            self.opened = None
        outside: Mask = np.repeat(~inside, np.diff(runs, prepend=0, append=len(block)))[offsets]
        return outside

    def _is_break(self, characters: Bytes) -> Mask:
        found: Mask = (
            (characters == self.delimiter) | (characters == _NEWLINE) | (characters == _RETURN)
        )
        return found


def _before_spaces(block: Bytes, offsets: NDArray[np.intp]) -> NDArray[np.intp]:
    """The last offset before each that is no space. It may be -1, where the block has a newline."""
    before = offsets - 1
    if (spaced := np.flatnonzero(block.take(before) == _SPACE)).size:
        is_space = block == _SPACE
        last_letters = np.append(-1, np.flatnonzero(is_space[1:] & ~is_space[:-1]))
        before[spaced] = last_letters[last_letters.searchsorted(before[spaced]) - 1]
    return before


def _inside(odd: Mask, leading: Mask, *, already: bool) -> Mask:
    """Whether the text is within quotes at first, and after each run of marks.

    An even run changes nothing. An odd one closes what is open, and opens only at the start of a
    field: the mark in 12" pipe is a letter like any other.
    """
    turns = np.cumsum(np.append(already, odd & leading), dtype=np.int32)
    at_last_close = np.maximum.accumulate(turns * np.append(False, odd & ~leading))
    return ((turns - at_last_close) & 1).astype(np.bool_)


def _out_of_place(content: bytes, offset: int, why: str) -> UserError:
    return UserError(f"line {_line(content, offset)} has a quotation mark out of place ({why}).")


def _line(content: bytes, offset: int) -> int:
    newlines, returns, both = (content.count(end, 0, offset) for end in (b"\n", b"\r", b"\r\n"))
    return newlines + returns - both + 1
