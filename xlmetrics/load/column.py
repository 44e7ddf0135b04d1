"""One column of the user's table, and what it holds."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from unicodedata import is_normalized, normalize

import numpy as np

from xlmetrics.core.keys import Key, number_distinct
from xlmetrics.core.precise import Floats, Indexes, Mask
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.key_cells import key_of
from xlmetrics.sheet.values import Kind, Values
from xlmetrics.text.wording import shortened

#: Enough rows to tell what most of a column is like.
_SAMPLE = 200
_STRAY_SPACE = re.compile(r"[^\S ]| [ \0]|\0 ")
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Content(StrEnum):
    NUMBERS = auto()
    DATES = auto()
    TEXT = auto()
    NOTHING = auto()


def sampled(rows: Indexes, most: int = _SAMPLE) -> Indexes:
    """Some of the rows, in order. They keep no fixed stride, which could meet just one month."""
    if len(rows) <= most:
        return rows
    picks = np.sort(np.arange(most) * _GOLDEN_RATIO % 1 * len(rows)).astype(np.intp)
    return rows[picks[np.diff(picks, prepend=-1) > 0]]


def kinds(grid: Grid, rows: Indexes) -> Indexes:
    """The `Kind` of the cell in each of these rows."""
    return Values("", grid.take_rows(rows)).kinds(np.arange(len(rows))).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Column:
    """The cells beneath a header. For a series that runs across, it is a row of the sheet."""

    #: Its number on the page; 0 for one that the loader made.
    number: int
    #: What the sheet calls it: B, or 3 for a row, or C:N.
    letter: str
    #: Empty where there is none.
    header: str
    cells: Grid
    is_date: bool = False
    #: A header further up, which it may share with its neighbours.
    above: str = ""
    #: For values that have a column for each period: those columns.
    parts: tuple["Column", ...] = ()
    #: For a key of two lists: the labels of both, which no cells hold.
    joined_key: Key | None = None
    #: For a column that was looked up: the name of its own sheet.
    lookup: str = ""

    @property
    def name(self) -> str:
        if self.header or self.parts:
            return self.header or self.letter
        return f"{'Row' if self.letter.isdigit() else 'Column'} {self.letter}"

    @property
    def full_header(self) -> str:
        return f"{self.above} {self.header}".strip()

    def __str__(self) -> str:
        place = f"row {self.letter}" if self.letter.isdigit() else shortened(self.letter, 24)
        return f"{shortened(self.name)} ({place})" if self.header and place else self.name

    def take(self, rows: Indexes) -> "Column":
        if len(rows) == len(self.cells.numbers) and (rows == np.arange(len(rows))).all():
            return self  # It keeps what has been worked out.
        key = self.joined_key and self.joined_key.take(rows)
        return replace(self, cells=self.cells.take_rows(rows), joined_key=key)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell is not a number, or a number stored as text."""
        return Values(self.name, self.cells).numbers

    @cached_property
    def key(self) -> Key:
        """Its cells as labels. An error among them raises its `FormulaError`."""
        if self.joined_key:
            return self.joined_key
        key = key_of(self.name, self.cells, dated=self.is_date)
        return _tidied(key) if self.cells.codes.any() else key

    def at(self, rows: Indexes) -> Floats:
        """The numbers in these rows, which may lie beyond its last."""
        inside = rows < len(self.numbers)
        if inside.all():
            return self.numbers.take(rows)
        found = np.full(len(rows), np.nan)
        found[inside] = self.numbers[rows[inside]]
        return found

    @cached_property
    def is_filled(self) -> Mask:
        """For each stored cell, whether it is not empty."""
        return self.cells.filled().ravel()

    @property
    def filled(self) -> Indexes:
        """The rows that are not empty. They are not kept: they take 8 times the flags' memory."""
        return np.flatnonzero(self.is_filled)

    @cached_property
    def holds(self) -> Content:
        """What most of its cells are."""
        counts = np.bincount(kinds(self.cells, sampled(self.filled)), minlength=len(Kind))
        texts, unreadable = counts[Kind.TEXT] + counts[Kind.LOGICAL], counts[Kind.UNREADABLE]
        if counts[Kind.NUMBER] and counts[Kind.NUMBER] + unreadable >= texts:
            return Content.DATES if self.is_date else Content.NUMBERS
        return Content.TEXT if texts or unreadable else Content.NOTHING


def _tidied(key: Key) -> Key:
    """Stray spaces, or an accent stored apart from its letter, do not make another label."""
    labels = [] if key.labels.dtype.kind == "f" else key.labels.tolist()
    text = "\0".join(["", *(x for x in labels if isinstance(x, str)), ""])
    if not _STRAY_SPACE.search(text) and is_normalized("NFC", text):
        return key
    tidy = [" ".join(normalize("NFC", x).lower().split()) if type(x) is str else x for x in labels]
    codes, firsts = number_distinct(np.array(tidy, object))
    blank = -1 if key.blank < 0 else int(codes[key.blank])
    return replace(key, codes=codes[key.codes], labels=key.labels[firsts], blank=blank)
