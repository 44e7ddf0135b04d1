"""Finds where the tables on a page are. The header rule then says where their data starts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlmetrics.core.precise import Indexes
from xlmetrics.detect.column import Column, Content, kinds, spread
from xlmetrics.detect.headings import column_at
from xlmetrics.detect.page import Page, rows_of, runs
from xlmetrics.sheet.cells import FormulaError, column_letters
from xlmetrics.sheet.display import label
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.header_words import PREDICTING, Meaning, folded, meaning_of
from xlmetrics.sheet.headers import header_rows, is_word
from xlmetrics.sheet.number_labels import are_periods
from xlmetrics.sheet.values import Kind, Values

#: In a long column of text, only so many rows are searched for the start of a table.
_HEAD = 2000
_MAX_TABLES = 60
#: How many rows the header rule is shown.
_GLIMPSE = 60


@dataclass(frozen=True, eq=False)
class Table:
    """Columns whose data starts on one row. Each stores the cells down to its own end."""

    page: Page
    columns: list[Column]
    #: The page's row on which the cells start.
    start: int
    title: str = ""
    #: For a table that was gathered from a wide one: the page's row, from 1, of each actual value.
    sheet_rows: Indexes | None = None
    #: The totals that were passed over in gathering it, as in "row 9" or "column N".
    totals: Sequence[str] = ()

    @property
    def runs_across(self) -> bool:
        return self.page.turned

    @cached_property
    def is_long_format(self) -> bool:
        """Whether it has the ds and y of Prophet and Nixtla."""
        return {"ds", "y"} <= {column.header for column in self.columns}

    def between(self, first: Column, second: Column) -> list[Column]:
        left, right = sorted((first.number, second.number))
        return [c for c in self.columns if left < c.number < right and c.filled.size]

    def has_spacer_between(self, first: Column, second: Column) -> bool:
        return len(self.between(first, second)) < abs(first.number - second.number) - 1

    def has_labels_between(self, first: Column, second: Column) -> bool:
        """Whether another list starts between them, with periods or names of its own."""
        long = min(len(first.filled), len(second.filled)) / 2
        labels = [c for c in self.between(first, second) if len(c.filled) >= long]
        return any(c.meaning is Meaning.TIME or c.holds is Content.TEXT for c in labels)

    def line_numbers(self, rows: Indexes) -> Indexes:
        """The sheet's numbers for these rows, which are its columns if the series runs across."""
        return (
            rows + self.start + self.page.top if self.sheet_rows is None else self.sheet_rows[rows]
        )

    def where(self, row: int, actual: Column) -> str:
        """Where a row is on the sheet, as in "row 9", "column D" or "cell D9"."""
        return self.row_namer(actual)(row)

    def row_namer(self, actual: Column) -> Callable[[int], str]:
        """`where`, in a form that lets a long list's cells go out of memory."""
        first = self.start + self.page.top
        if self.sheet_rows is not None:
            return lambda row: f"cell {actual.cells.address(row, 0)}"
        if self.runs_across:
            return lambda row: f"column {column_letters(first + row)}"
        return lambda row: f"row {first + row}"

    @cached_property
    def height(self) -> int:
        return max(len(column.cells.numbers) for column in self.columns)

    def place(self, columns: Sequence[Column], rows: Indexes) -> str:
        """The range that holds these rows of these columns."""
        numbers = [column.number for column in columns]
        corners = (int(rows[0]), min(numbers)), (int(rows[-1]), max(numbers))
        return ":".join(self.page.address(self.start + row, number) for row, number in corners)


@dataclass(frozen=True)
class _Marks:
    """The rows of one column that hold numbers, and those that hold words."""

    numbers: Indexes
    words: Indexes

    @classmethod
    def of(cls, grid: Grid) -> "_Marks":
        filled = np.flatnonzero(grid.filled())
        if len(filled) > _HEAD and np.mean(kinds(grid, spread(filled)) == Kind.NUMBER) < 0.1:
            grid = rows_of(grid, 0, _HEAD)
        values = Values("", grid)
        others = np.flatnonzero(np.isnan(values.numbers) & (grid.codes[:, 0] != 0))
        words = others[np.isin(values.kinds(others), (Kind.TEXT, Kind.UNREADABLE))]
        return cls(np.flatnonzero(~np.isnan(values.numbers)), words)

    def heads(self) -> Indexes:
        """The words that have numbers beneath them before the next word."""
        before = np.searchsorted(self.numbers, self.words)
        return self.words[np.diff(before, append=len(self.numbers)) > 0]


def find_tables(page: Page) -> list[Table]:
    """From the top down. Tables side by side are one if their headers are on one row."""
    marks = {number: _Marks.of(grid) for number, grid in page.columns.items()}
    tables: list[Table] = []
    taken: dict[int, list[range]] = defaultdict(list)
    for row, numbers in _starts(marks):
        numbers = [n for n in numbers if not any(row in rows for rows in taken[n])]
        if numbers and len(tables) < _MAX_TABLES:
            tables.append(table := _table_at(page, marks, row, numbers))
            for column in table.columns:
                if column.number in numbers or (column.header and column.holds is not Content.TEXT):
                    end = table.start + len(column.cells.numbers)
                    taken[column.number].append(range(row - 2, end))
    return sorted(tables, key=lambda table: table.start)


def _starts(marks: dict[int, _Marks]) -> list[tuple[int, list[int]]]:
    """The rows on which a table may start, each with the columns that say so."""
    headed, bare = defaultdict(list), defaultdict(list)
    for number, column in marks.items():
        heads = column.heads()[:_MAX_TABLES].tolist()
        for row in heads:
            headed[row].append(number)
        if column.numbers.size and not (heads and heads[0] < column.numbers[0]):
            bare[int(column.numbers[0])].append(number)
    starts = {**bare, **headed}
    # A lone word above numbers may be a title, so rows with several come first.
    return sorted(starts.items(), key=lambda start: (len(start[1]) == 1, start[0]))


def _table_at(page: Page, marks: dict[int, _Marks], row: int, leaders: list[int]) -> Table:
    members = [n for n in page.columns if n in leaders or _belongs(page, row, n, leaders)]
    start = row + _header_height(page, row, members, leaders)
    ends = {n: _end(page, marks, row, start, n, members) for n in members}
    last = max(ends[number] for number in leaders)
    columns = []
    for number in members:
        cells = rows_of(page.columns[number], start, min(last, ends[number]))
        columns.append(column_at(page, number, cells, range(row, start), start))
    kept = [
        c for c in columns if c.number in leaders or c.filled.size or (c.header and start > row)
    ]
    return Table(page, kept, start, _title(page, row, members))


def _belongs(page: Page, row: int, number: int, leaders: list[int]) -> bool:
    """Whether a column starts here too, and is not part of a table that began further up."""
    cell, upper = page.cell(row, number), page.cell(row - 1, number)
    if isinstance(cell, str):
        return True
    between = range(min(number, *leaders), max(number, *leaders) + 1)
    is_attached = page.picked or all(other in page.columns for other in between)
    if cell is None and isinstance(upper, str):
        return True
    return is_attached and not isinstance(upper, float) and (cell is None or upper is None)


def _header_height(page: Page, row: int, members: list[int], leaders: list[int]) -> int:
    def glimpse(number: int) -> Values:
        return Values("", rows_of(page.columns[number], row, row + _GLIMPSE).stored_as(_GLIMPSE, 1))

    numbered = [n for n in members if isinstance(page.cell(row, n), float)]
    is_headed = any(isinstance(page.cell(row, number), str) for number in leaders)
    if not is_headed and _are_periods(page, row, numbered, list(map(glimpse, numbered))):
        return 1
    shown = [n for n in members if n in leaders or n in numbered]
    try:
        found = header_rows(*map(glimpse, shown))
    except FormulaError:  # A row of years, which is a header unless it has a label like the others.
        found = int(np.isfinite(glimpse(leaders[0]).numbers).argmax())
        found += all(page.cell(row + found, n) is None for n in members if n not in shown)
    return max(found, int(is_headed))


def _are_periods(page: Page, row: int, numbers: list[int], glimpses: list[Values]) -> bool:
    """Whether a row of numbers heads its columns, as dates or 1, 2, 3 do."""
    if len(numbers) < 3:
        return False
    block = np.array([values.numbers for values in glimpses])
    both = np.array([block, block])
    return page.is_date(*page.on_sheet(row, numbers[-2])) != page.is_date(
        *page.on_sheet(row + 1, numbers[-2])
    ) or bool(are_periods(both[:, :, 0], both[:, :, 1:]))


def _end(
    page: Page, marks: dict[int, _Marks], row: int, start: int, number: int, members: list[int]
) -> int:
    """Where something else starts in a column of numbers: a heading, or another table."""
    own = marks[number]
    numbers = own.numbers[np.searchsorted(own.numbers, start) :]
    words = own.words[own.words >= start]
    if numbers.size and (not words.size or numbers[0] < words[0] or len(numbers) > len(words)):
        for at in words[words > numbers[0]][:_HEAD].tolist():
            if _starts_anew(page, row, start, at, number, members):
                return int(at)
    return len(page.columns[number].numbers)


def _starts_anew(
    page: Page, row: int, start: int, at: int, number: int, members: list[int]
) -> bool:
    word = folded(label(page.cell(at, number)))
    if word == folded(label(page.cell(row, number))):
        return not _continues(
            page, row, start, at, next(r for r in runs(sorted(members)) if number in r)
        )
    beside = [n for n in (number - 1, number + 1) if isinstance(page.cell(start, n), float | None)]
    texts = {
        folded(cell) for n in beside if is_word(cell := page.cell(at, n)) and isinstance(cell, str)
    }
    if word in texts or not is_word(word):  # Such as "closed" all along a row, or "12 kg".
        return False
    after_gap = all(page.cell(at - 1, n) is None for n in (number - 1, number, number + 1))
    return after_gap or (bool(texts) and not isinstance(page.cell(at, number - 1), float))


def _continues(page: Page, row: int, start: int, at: int, block: list[int]) -> bool:
    """Whether a repeated header is only a new page or section, and the labels do not start over."""
    headers = ([label(page.cell(r, n)) for n in block[1:]] for r in (row, at))
    same = all(ours == theirs or not theirs for ours, theirs in zip(*headers, strict=True))
    labels = block[:1] + [n for n in block[1:2] if _is_label(page, start, n)]
    first, again = ([page.cell(r, n) for n in labels] for r in (start, at + start - row))
    is_retitled = meaning_of(_title(page, at, block)) in (Meaning.ACTUAL, *PREDICTING)
    return same and not is_retitled and (first[0] is None or first != again)


def _is_label(page: Page, row: int, number: int) -> bool:
    return isinstance(page.cell(row, number), str) or page.is_date(*page.on_sheet(row, number))


def _title(page: Page, row: int, members: list[int]) -> str:
    """The nearest text that stands alone above a table."""
    return next(_titles(page, row, members), "")


def _titles(page: Page, row: int, members: list[int]) -> Iterator[str]:
    for at in range(row - 1, row - 4, -1):
        cells = [cell for number in members if (cell := page.cell(at, number)) is not None]
        if len(cells) == 1 and isinstance(cells[0], str):
            yield label(cells[0])
