"""Where a report's cells come from: saved files, or what is selected in Excel."""

import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import compress

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Mask
from xlmetrics.files.area import Area
from xlmetrics.files.book import Book, Sheet
from xlmetrics.files.structure import Structure
from xlmetrics.load.page import Page, trimmed
from xlmetrics.load.stacking import stacked
from xlmetrics.settings import NONE, Settings
from xlmetrics.settings.stored import HEADER, SHEET_NAME, Stored, read_stored
from xlmetrics.sheet.display import label
from xlmetrics.sheet.grid import Grid, Origin


@dataclass(frozen=True, eq=False)
class Source:
    """A file or a selection."""

    #: Its visible sheets. A csv file and a selection have none to choose from.
    sheet_names: Sequence[str]
    #: The sheet of a name; the first for None.
    page: Callable[[str | None], Page]

    @classmethod
    def of_book(cls, book: Book, title: str = "") -> "Source":
        """The report calls it by its `title`, or else by its file's name."""
        read = cache(partial(_page_in, book, title or book.path.name))
        names = [] if _is_one_table(book) else book.visible_sheet_names
        return cls(names, lambda name: read(book.sheet_name(name)))

    @classmethod
    def of_page(cls, page: Page) -> "Source":
        def only(name: str | None) -> Page:
            if name:
                raise UserError(f"Sheet '{name}' is not part of the selection.")
            return page

        return cls([], only)

    @classmethod
    def of_several(cls, sources: Sequence["Source"]) -> "Source | None":
        """Snapshots or rival models, as one table of predictions."""
        if len(sources) < 2:
            return sources[0] if sources else None
        read = cache(lambda name: stacked([each.page(name) for each in sources]))
        names = [n for n in sources[0].sheet_names if all(n in s.sheet_names for s in sources)]
        return cls(names, read)


@dataclass(frozen=True, eq=False)
class Sources:
    actuals: Source
    #: Another file or selection, which has the predictions.
    forecasts: Source | None = None
    #: Item lists, prices or calendars. The `lookup` setting names more, among the first's sheets.
    lookups: Sequence[Source] = field(default=(), kw_only=True)

    def pages(self, settings: Settings) -> list[Page]:
        """The sheet that has the actual values, and any other that has the predictions."""
        first = self.actuals.page(settings.sheet or None)
        is_turned = settings.direction and (settings.direction == "across") != first.turned
        pages = [first.on_its_side if is_turned else first]
        if self.forecasts or settings.forecast_sheet:
            pages.append((self.forecasts or self.actuals).page(settings.forecast_sheet or None))
            if pages[1] is first:
                raise UserError(f"Both tables would be {first.name}; name the other with --sheet.")
        if more := [name for name in settings.more_forecasts or () if name != NONE]:
            if len(pages) < 2:
                raise UserError("Name the first sheet of predictions too, with --forecast-sheet.")
            every = (pages[1], *map((self.forecasts or self.actuals).page, more))
            if every not in first.made:
                first.made[every] = stacked(every)
            pages[1] = first.made[every]
        return pages

    def lookup_pages(self, settings: Settings) -> list[Page]:
        sheets = (self.actuals.page(name) for name in settings.lookup or () if name != NONE)
        return [*sheets, *(each.page(None) for each in self.lookups)]

    def fingerprint(self, settings: Settings) -> str:
        """It changes with any number on the sheets that are read, or with its place."""
        total = 0
        for page in self.pages(replace(settings, direction=None)):
            for number, grid in page.columns.items():
                total = zlib.crc32(f"{page.top},{number}".encode(), total)
                total = zlib.crc32(np.nan_to_num(grid.numbers).ravel().data, total)
        return f"{total:08x}"


def selected_page(
    lines: Sequence[Grid],
    dates: Sequence[bool],
    *,
    times: Sequence[bool] = (),
    name: str = "",
    date1904: bool = False,
    picked: bool = True,
    visible: Mask | None = None,
) -> Page:
    """For one-column grids that start on one row, in the order picked; or such rows, transposed.

    `dates` says which of the sheet's columns, in that order, are formatted as dates, and `times`
    which as times. `visible` has a flag for each row from the top.
    """
    origins = [line.origin or Origin(1, at + 1) for at, line in enumerate(lines)]
    page = Page(name, {}, date1904=date1904, is_selection=True, picked=picked)
    if lines and lines[0].turned:
        rows = {origin.row: line for origin, line in zip(origins, lines, strict=True)}
        return replace(page, columns=trimmed(rows), top=origins[0].column, turned=True)
    columns = {origin.column: line for origin, line in zip(origins, lines, strict=True)}
    dated = {number for number, flag in zip(columns, dates, strict=True) if flag}
    timed = set(compress(columns, times))
    top = origins[0].row if origins else 1
    hidden = frozenset(() if visible is None else (np.flatnonzero(~visible) + top).tolist())
    return replace(
        page,
        columns=trimmed(columns),
        top=top,
        is_date=lambda _, number: number in dated,
        is_time=lambda _, number: number in timed,
        read_structure=lambda: Structure(hidden_rows=hidden),
    )


def stored_in(report: Book) -> Stored:
    """The settings that an earlier report keeps."""
    if SHEET_NAME not in report.sheet_names:
        raise UserError(
            f"{report.path.name} has no {SHEET_NAME} sheet, so it is no report of ours."
        )
    sheet = report.sheet(SHEET_NAME)
    return stored_on(sheet.range(1, 1, max(1, sheet.used[0]), len(HEADER)))


def stored_on(cells: Grid) -> Stored:
    """From the cells of a Settings sheet, which start in column A."""
    height, width = cells.numbers.shape
    rows = ([cells.cell(row, at) for at in range(width)] for row in range(height))
    return read_stored([c if isinstance(c, str) else label(c) for c in row] for row in rows)


def _is_one_table(book: Book) -> bool:
    return book.sheet_names == [book.path.stem]


def _page_in(book: Book, title: str, name: str) -> Page:
    sheet = book.sheet(name)
    return Page(
        label(title if _is_one_table(book) else f"{title}, {sheet.name}"),
        sheet.columns(),
        is_date=sheet.is_date,
        is_time=sheet.is_time,
        formula=sheet.formula,
        read_structure=lambda: sheet.structure,
        check=partial(_check, sheet),
        date1904=book.date1904,
    )


def _check(sheet: Sheet, area: Area, used: Collection[int], values: Collection[int]) -> list[str]:
    for formula in sheet.unsaved:
        if formula.bottom >= area.top and any(formula.left <= n <= formula.right for n in used):
            sheet.range(*formula)  # It raises the reader's own message.
    sheet.check_numbers(values)
    return sheet.notes([number for number in used if number <= sheet.used[1]])
