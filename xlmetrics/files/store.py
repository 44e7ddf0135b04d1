"""The cells of one sheet, column by column. Rows and columns are counted from 1."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import codes_of, numbering, take
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.sheet.cells import Cell, Label
from xlmetrics.sheet.grid import Grid

#: How many rows are Python objects at one time.
_BATCH = 1024

Labels = tuple[Label | None, ...]
#: Makes cells of a reader's values, which may be of its own types.
Cleaner = Callable[[Sequence[Any]], Sequence[Cell]]


class Column(NamedTuple):
    """The first three fields are as in a `Grid`, but flat."""

    numbers: Floats
    codes: NDArray[np.int32]
    labels: Labels
    #: Where the sheet is mostly gaps, each cell's row, rising. Otherwise they start in row 1.
    rows: Indexes | None = None

    def take(self, which: Indexes | slice) -> Self:
        return self._replace(numbers=take(self.numbers, which), codes=take(self.codes, which))

    @property
    def bottom(self) -> int:
        """The last row that holds something, or 0."""
        count = Grid(self.numbers[:, None], self.codes[:, None], self.labels, (0, 0)).used()[0]
        return count if self.rows is None or not count else int(self.rows[count - 1])

    def stretch(self, top: int, bottom: int) -> "Column":
        """These rows, up to the last that holds something."""
        if self.rows is None:
            part = self.take(slice(top - 1, bottom))
        else:
            inside = slice(*self.rows.searchsorted([top, bottom + 1]))
            down = self.rows[inside] - top
            height = down.max(initial=-1) + 1
            part = Column(np.full(height, np.nan), np.zeros(height, np.int32), self.labels)
            part.numbers[down], part.codes[down] = self.numbers[inside], self.codes[inside]
        return part.take(slice(part.bottom))._with_own_labels()

    def _with_own_labels(self) -> "Column":
        """Without the labels that no cell has, for the functions interpret all that they get."""
        present = np.zeros(len(self.labels), np.bool_)
        present[0] = present[self.codes] = True
        if present.all():
            return self
        labels = tuple(map(self.labels.__getitem__, np.flatnonzero(present).tolist()))
        return Column(self.numbers, (np.cumsum(present, dtype=np.int32) - 1)[self.codes], labels)


class Note(NamedTuple):
    """What the user should know of how a text file, or one of its columns, was read."""

    sentence: str
    #: Whether the column has numbers that could not be read, and were left as text.
    unsettled: bool = False


class Store:
    """A workbook's cells. It says which are numbers, so unlike in a csv file nothing is assumed."""

    def __init__(self, columns: Mapping[int, Column]) -> None:
        self._columns = columns
        bottoms = {number: column.bottom for number, column in columns.items()}
        #: The numbers of the columns that hold something, rising.
        self.filled = sorted(filter(bottoms.get, bottoms))
        #: The last row that holds something.
        self.bottom = max(bottoms.values(), default=0)

    def cells(self, number: int) -> Column:
        return self._columns[number]

    def quantities(self, number: int) -> Column:
        """With every number as a number, even if it is a key."""
        return self.cells(number)

    def notes(self, numbers: Collection[int] | None) -> list[Note]:
        """What was assumed in reading these columns, or all that have been read."""
        return []

    def has_text(self, text: str) -> bool:
        """Whether a cell that has been read holds it."""
        return any(text in column.labels for column in self._columns.values())


def columns_of(
    rows: Iterator[Sequence[Any]], height: int, numbers: range, clean: Cleaner
) -> dict[int, Column]:
    """From so many rows, which start in row 1, and have a value for each of these columns."""
    shape = len(numbers), height
    values, codes = np.empty(shape), np.empty(shape, np.int32)
    labels = [_new_labels() for _ in numbers]
    for top in range(0, height, _BATCH):
        for at, batch in enumerate(zip(*islice(rows, _BATCH), strict=True)):
            place = at, slice(top, top + _BATCH)
            values[place], codes[place] = _encoded(batch, labels[at], clean)
    return {n: Column(values[at], codes[at], tuple(labels[at])) for at, n in enumerate(numbers)}


def scattered(cells: Iterable[tuple[int, int, Any]], clean: Cleaner = list) -> dict[int, Column]:
    """From each cell's row, column and value. The gaps cost nothing."""
    found: dict[int, dict[int, Any]] = defaultdict(dict)
    for row, number, value in cells:
        found[number][row] = value
    columns = {}
    for number, values in found.items():
        rows = sorted(values)
        column = column_of([values[row] for row in rows], clean)
        columns[number] = column._replace(rows=np.array(rows, np.intp))
    return columns


def column_of(values: Sequence[Any], clean: Cleaner = list) -> Column:
    code_of = _new_labels()
    return Column(*_encoded(values, code_of, clean), tuple(code_of))


def side_by_side(parts: Mapping[int, Column]) -> tuple[Floats, NDArray[np.int32], Labels]:
    """A grid's numbers, codes and labels, from columns by their places, counted from 0."""
    if list(parts) == [0]:  # As a view, which costs no memory.
        return parts[0].numbers[:, None], parts[0].codes[:, None], parts[0].labels
    height = max((part.codes.size for part in parts.values()), default=0)
    shape = height, max(parts, default=-1) + 1
    numbers, codes = np.full(shape, np.nan, order="F"), np.zeros(shape, np.int32, order="F")
    code_of = _new_labels()
    for place, part in parts.items():
        numbers[: part.codes.size, place] = part.numbers
        codes[: part.codes.size, place] = codes_of(part.labels, code_of).take(part.codes)
    return numbers, codes, tuple(code_of)


def _new_labels() -> dict[Label | None, int]:
    return numbering(cast(Label | None, None))


def _encoded(
    values: Sequence[Any], code_of: Mapping[Label | None, int], clean: Cleaner
) -> tuple[Floats, NDArray[np.int32]]:
    """A column's values are mostly of one type, and then need no sorting out."""
    types = set(map(type, values))
    if types <= {str, type(None)}:
        return np.full(len(values), np.nan), codes_of(values, code_of)
    if types == {float}:
        numbers, codes = np.frombuffer(array("d", values)), np.zeros(len(values), np.int32)
        empty = 0
    else:
        cells = clean(values)
        grid, empty = Grid.of([cells]), cells.count(None)
        numbers, codes = grid.numbers[0], codes_of(grid.labels, code_of)[grid.codes[0]]
    if np.count_nonzero(~np.isfinite(numbers) & (codes == 0)) > empty:
        raise UserError("it is damaged: a cell holds NaN or infinity.")
    return numbers, codes
