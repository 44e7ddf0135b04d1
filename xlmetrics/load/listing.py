"""A table's rows of data as a long list, which has one value of each series in a row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.load.column import Column
from xlmetrics.load.moved_cells import end_to_end, repeated
from xlmetrics.load.periods import are_periods
from xlmetrics.load.quantities import Chosen
from xlmetrics.load.rows import Dropped, labelled_rows, present_rows, rows_of_data
from xlmetrics.load.table import Table
from xlmetrics.settings import Settings
from xlmetrics.sheet.header_words import TELLING, folded, meaning_of, time_unit

if TYPE_CHECKING:
    from xlmetrics.load.lookups import Lookup

#: The headers of the columns that the loader makes.
PERIOD, HEADER, GROUP = "Period", "Header", "Group"


@dataclass(frozen=True, eq=False)
class Listing:
    table: Table
    #: Whether it is on the sheet of predictions, of two sheets.
    of_forecasts: bool
    values: list[Column]
    #: Its other columns.
    labels: list[Column]
    #: For each row, the page's number for it; and a number that pairs it with another list's.
    rows: Indexes
    positions: Indexes
    dropped: Sequence[Dropped] = ()
    lookups: Sequence["Lookup"] = ()
    #: If its rows are sums: the page's number for each row that went in, and its row here.
    summed: tuple[Indexes, Indexes] | None = None
    #: Where it is one side of a match: the same with the rows of data that were left out, if any.
    whole: "Listing | None" = None

    def take(self, rows: Indexes) -> "Listing":
        return replace(
            self,
            values=[column.take(rows) for column in self.values],
            labels=[column.take(rows) for column in self.labels],
            rows=self.rows[rows],
            positions=self.positions[rows],
        )

    def lines(self, rows: Indexes) -> Indexes:
        """The page's numbers for some of its rows, or for all that were added up into them."""
        if not self.summed:
            return self.rows[rows]
        return self.summed[0][np.isin(self.summed[1], rows, kind="table")]

    def named(self, name: str) -> Column | None:
        made = [c for c in self.labels if not c.number and folded(c.header) == folded(name)]
        numbers = [column.number for column in self.table.named(name)] if not made else []
        if len(numbers) > 1:
            raise UserError(f"'{name}' names several columns; name each by itself.")
        found = made or [column for column in self.labels if [column.number] == numbers]
        if numbers and not found:
            column = self.table.by_number[numbers[0]]
            raise UserError(f"{column} is chosen for two purposes; each needs its own column.")
        return found[0] if found else None


def listing_of(
    chosen: Sequence[Chosen], settings: Settings, *, of_forecasts: bool, has_actuals: bool
) -> Listing:
    """For values that are all in one table. The chosen `rows` are those of the actual values."""
    table = chosen[0].table
    deciding = Settings(
        rows=settings.rows if has_actuals else None,
        skip=settings.skip or None,
        hidden=settings.hidden,
        fill_down=settings.fill_down or None,
        headings=settings.headings or None,
        actual_label=settings.actual_label or None,
    )
    identity = (*chosen, deciding, of_forecasts, has_actuals)
    if identity not in table.page.made:
        table.page.made[identity] = _listing(chosen, deciding, of_forecasts, has_actuals)
    listing: Listing = table.page.made[identity]
    return listing


def _listing(
    chosen: Sequence[Chosen], settings: Settings, of_forecasts: bool, has_actuals: bool
) -> Listing:
    table = chosen[0].table
    scored = [column for each in chosen for column in each.columns]
    is_one_side = not has_actuals or len(chosen) == 1
    rows, dropped = rows_of_data(table, scored, settings, of_forecasts, is_one_side)
    if not rows.size:
        raise UserError(f"None of the chosen rows of {table.page.name} has data.")
    of_rows = partial(_of_rows, settings, dropped, of_forecasts, has_actuals)
    whole = None
    if (is_one_side or settings.actual_label) and table.area.top + rows.size <= table.page.bottom:
        longer, keyed = _with_blank_rows(chosen, settings)
        keyed[rows] = True
        whole = of_rows(longer, np.flatnonzero(keyed)) if keyed.sum() > rows.size else None
    return replace(of_rows(chosen, rows), dropped=dropped, whole=whole)


def _with_blank_rows(chosen: Sequence[Chosen], settings: Settings) -> tuple[list[Chosen], Mask]:
    """The same columns, and their rows that have keys. Those may go on beneath the last value."""
    own = chosen[0].table
    table = own.rows(own.area.top, max(own.area.bottom, own.page.bottom))
    longer = [
        each._replace(table=table, columns=tuple(table.by_number[c.number] for c in each.columns))
        for each in chosen
    ]
    values = [column for each in longer for column in each.columns]
    filled = replace(table, columns=_labels(table, list(table.columns), settings, ()))
    keyed = labelled_rows(filled, values, only_keys=True)
    keyed[own.height :] = np.cumprod((keyed & ~present_rows(table, values))[own.height :])
    return longer, keyed


def _of_rows(
    settings: Settings,
    dropped: Sequence[Dropped],
    of_forecasts: bool,
    has_actuals: bool,
    chosen: Sequence[Chosen],
    rows: Indexes,
) -> Listing:
    table = chosen[0].table
    taken = {column for each in chosen for column in each.columns}
    labels = _labels(table, [c for c in table.columns if c not in taken], settings, dropped)
    top = (chosen[0].range or table.area).top
    lines = rows + table.area.top
    listing = Listing(table, of_forecasts, [], labels, lines, lines - top)
    if len(chosen[0].columns) == 1:
        values = [column.take(rows) for each in chosen for column in each.columns]
        return replace(listing, values=values, labels=[column.take(rows) for column in labels])
    count = len(chosen[0].columns)
    names = ["Actual" if has_actuals and not at else "Forecast" for at in range(len(chosen))]
    periods = split_headers(chosen[0].columns)[1]
    header = PERIOD if are_periods(periods, PERIOD).any() or periods[0].isdecimal() else HEADER
    period = Column(0, _letters(chosen[0].columns), header, repeated(periods, len(rows)))
    return replace(
        listing,
        values=[
            gathered(each.columns, rows, title_of(table) or name)
            for each, name in zip(chosen, names, strict=True)
        ],
        labels=[*(column.take(np.tile(rows, count)) for column in labels), period],
        rows=np.tile(lines, count),
        positions=np.add.outer(np.arange(count, dtype=np.int64) << 32, lines - top).ravel(),
    )


def _labels(
    table: Table, columns: list[Column], settings: Settings, dropped: Sequence[Dropped]
) -> list[Column]:
    filling = {column for name in settings.fill_down or () for column in table.named(name)}
    labels = [filled_down(c, table.height) if c in filling else c for c in columns]
    skipped = [each.rows for each in dropped if each.cause in (settings.skip or ())]
    for column in table.named(settings.headings) if settings.headings and skipped else ():
        groups = held_from(column, np.sort(np.concatenate(skipped)) - table.area.top, table.height)
        labels.insert(0, replace(groups, number=0, header=GROUP, is_date=False))
    return labels


def filled_down(column: Column, height: int) -> Column:
    """A header that is repeated on a new page labels no rows."""
    is_header = np.array([cell == column.header for cell in column.cells.labels])
    rows = column.filled
    return held_from(column, rows[~is_header[column.cells.codes[rows, 0]]], height)


def held_from(column: Column, rows: Indexes, height: int) -> Column:
    """With the label of each of these rows in the rows down to the next."""
    source = np.zeros(height, np.intp)
    source[rows] = rows
    return column.take(np.maximum.accumulate(source))


def split_headers(columns: Sequence[Column]) -> tuple[str, list[str]]:
    """The words that the headers share, such as Actual, and the rest of each: its period."""
    words = [re.split(r"[\s_]+", column.full_header) for column in columns]
    shared = set.intersection(*map(set, words))
    shared = {
        word for word in shared if not any(map(str.isdigit, word)) and time_unit(word) is None
    }
    periods = [" ".join(word for word in each if word not in shared) for each in words]
    name = " ".join(word for word in words[0] if word in shared)
    return name.strip(" -:"), [
        period.strip(" -:()") or column.letter
        for period, column in zip(periods, columns, strict=True)
    ]


def title_of(table: Table) -> str:
    """Its corner or its title, if that says whether it has actual values or predictions."""
    names = table.columns[0].header, table.title
    return next((name for name in names if meaning_of(name) in TELLING), "")


def gathered(columns: Sequence[Column], rows: Indexes, otherwise: str) -> Column:
    """A column for each period as one, period after period. It is named `otherwise` if need be."""
    cells = end_to_end([column.cells.take_rows(rows) for column in columns])
    name = split_headers(columns)[0] or otherwise
    return Column(columns[0].number, _letters(columns), name, cells, parts=tuple(columns))


def _letters(columns: Sequence[Column]) -> str:
    if columns[-1].number - columns[0].number == len(columns) - 1:
        return f"{columns[0].letter}:{columns[-1].letter}"
    return ",".join(column.letter for column in columns)
