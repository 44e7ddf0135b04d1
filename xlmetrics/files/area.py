"""A rectangle on a sheet."""

import re
from typing import NamedTuple, Self

from xlmetrics.sheet.cells import MAX_COLUMNS, MAX_ROWS, column_letters


class Area(NamedTuple):
    """Its first and last row and column, counted from 1."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, text: str, last: tuple[int, int] = (MAX_ROWS, MAX_COLUMNS)) -> Self:
        """Read B2, $B$2:C11, B:C or 2:9. Whole columns and rows end at the `last` cell."""
        rows = list(map(int, re.findall(r"\d+", text)))
        columns = list(map(column_number, re.findall("[A-Z]+", text)))
        if not rows and not columns:
            raise ValueError(f"'{text}' is no address")
        rows, columns = rows or [1, last[0]], columns or [1, last[1]]
        return cls(min(rows), min(columns), max(rows), max(columns))

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top + 1, self.right - self.left + 1

    def overlap(self, other: "Area") -> "Area | None":
        """The cells that lie in both."""
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        return Area(top, left, bottom, right) if top <= bottom and left <= right else None

    def __str__(self) -> str:
        first = f"{column_letters(self.left)}{self.top}"
        last = f"{column_letters(self.right)}{self.bottom}"
        return first if first == last else f"{first}:{last}"


def column_number(letters: str) -> int:
    """Column A is 1, and column AA is 27."""
    return int(ord(letters[-1]) - ord("@") + 26 * column_number(letters[:-1])) if letters else 0
