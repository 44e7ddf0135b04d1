"""What is on a sheet of a saved file, or on two."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.parallel import parallel_map
from xlmetrics.detect.detected import Detected
from xlmetrics.detect.layout import Layout
from xlmetrics.detect.page import Page, trimmed
from xlmetrics.detect.part import BadCells
from xlmetrics.detect.ranges import reference_in
from xlmetrics.detect.request import Answer, ColumnsNotFound, NothingToScore, Question, Request
from xlmetrics.detect.search import find_parts
from xlmetrics.detect.sides import NamedPage, find_sides, is_keyed_list
from xlmetrics.detect.two_tables import TwoTables, two_tables
from xlmetrics.files.book import Book, Sheet, likely_rows
from xlmetrics.files.limits import MAX_SHEET_CELLS
from xlmetrics.sheet.display import label
from xlmetrics.sheet.grid import MAX_CELLS, Grid
from xlmetrics.text.wording import listed


def detect_sheet(book: Book, request: Request = Request()) -> Detected:  # noqa: B008
    """With no sheet named: the first if it can be scored, else the only other that can."""
    page_of = cache(partial(page_in, book))
    named = [found.sheet for name in request.names if (found := reference_in(name)) and found.sheet]
    if request.sheet is not None or len(book.sheet_names) == 1 or named:
        whole = len(named) == len(request.names) and request.sheet is None
        return _detect(
            book, book.sheet_name(named[0] if named and whole else request.sheet), request, page_of
        )
    first = book.sheet_name()
    try:
        return _detect(book, first, request, page_of)
    except (ColumnsNotFound, NothingToScore):
        others = [name for name in book.visible_sheet_names if name != first]
        if not (
            scorable := [name for name in others if _is_scorable(book, name, request, page_of)]
        ):
            raise
    if len(scorable) > 1:
        answers = [Answer(label(name), {"sheet": name}) for name in scorable]
        raise Question("Several sheets can be scored. Which is meant?", answers)
    return _detect(book, scorable[0], request, page_of)


def _is_scorable(book: Book, name: str, request: Request, page_of: Callable[[str], Page]) -> bool:
    try:
        _detect(book, name, request, page_of)
    except UserError as problem:
        return isinstance(problem, Question | BadCells)
    return True


def _detect(book: Book, name: str, request: Request, page_of: Callable[[str], Page]) -> Detected:
    sheet, page = book.sheet(name), page_of(name)
    with _unless_unreadable(sheet, page):
        parts, tables = find_parts(page, request, lambda other: page_of(book.sheet_name(other)))
    notes = _reading_notes(sheet, page, [part.layout for part in parts])
    return Detected(_source(book, sheet), parts, tables, notes)


def detect_two_sheets(
    actuals: Book, forecasts: Book, forecast_sheet: str | None, request: Request
) -> TwoTables:
    """The actual values are on a sheet of one workbook, and the predictions on another sheet."""
    books, asked = (actuals, forecasts), (request.sheet, forecast_sheet)
    # A reader serves one thread at a time.
    length = 0 if actuals is forecasts else min(likely_rows(book.path) for book in books)
    options = "--sheet", "--forecast-sheet"
    sheets, pages = zip(*parallel_map(_list_in, books, asked, options, rows=length), strict=True)
    if sheets[0] is sheets[1]:
        raise UserError(
            f"Both tables would be sheet '{sheets[0].name}'; name the other with --sheet."
        )
    names = list(map(_source, books, sheets))
    source = " and ".join(names)
    if actuals is forecasts:
        source = f"{names[0]} and {label(sheets[1].name)}"
        names = [f"sheet {label(sheet.name)}" for sheet in sheets]
    first, second = map(NamedPage, names, pages)
    with _unless_unreadable(sheets[0], first.page), _unless_unreadable(sheets[1], second.page):
        sides = find_sides(first, second, request)
    notes = [
        f"{side.name}: {note}"
        for sheet, named, side in zip(sheets, (first, second), sides.both, strict=True)
        for note in _reading_notes(sheet, named.page, [side.layout])
    ]
    return replace(two_tables(sides, request), source=source, reading_notes=notes)


def _list_in(book: Book, name: str | None, option: str) -> tuple[Sheet, Page]:
    """With no sheet named: the first if it has a list, else the only other that has one."""
    sheet = book.sheet(name)
    page = page_in(book, sheet.name)
    others = [other for other in book.visible_sheet_names if other != sheet.name]
    if name is not None or not others or sheet.unsaved or is_keyed_list(NamedPage("", page)):
        return sheet, page
    pages = (NamedPage(other, page_in(book, other)) for other in others)
    lists = list(filter(is_keyed_list, pages))
    if len(lists) > 1:
        names = listed([label(each.name) for each in lists])
        raise UserError(f"{book.path.name} has tables on sheets {names}; name one with {option}.")
    return (book.sheet(lists[0].name), lists[0].page) if lists else (sheet, page)


def _source(book: Book, sheet: Sheet) -> str:
    only_sheet = book.sheet_names == [book.path.stem]
    return label(book.path.name if only_sheet else f"{book.path.name}, {sheet.name}")


@contextmanager
def _unless_unreadable(sheet: Sheet, page: Page) -> Iterator[None]:
    """Where no columns are found, the cause may be formulas or numbers that were not read."""
    try:
        yield
    except (ColumnsNotFound, NothingToScore):
        for area in sheet.unsaved:
            sheet.range(*area)  # It raises the reader's own message.
        sheet.check_numbers(list(page.columns))
        raise


def _reading_notes(sheet: Sheet, page: Page, layouts: Sequence[Layout]) -> list[str]:
    """What was assumed of the columns in use. One that could not be read stops the report."""
    scored, used = set(), set()
    for layout in layouts:
        table = layout.roles.table
        if table.runs_across or table.sheet_rows is not None:
            numbers = set(page.columns)
            scored |= numbers
        else:
            numbers = {column.number for column in layout.used} & set(page.columns)
            scored |= {column.number for column in layout.roles.scored} & numbers
        used |= numbers
        for area in sheet.unsaved:
            if area.bottom > table.start and any(area.left <= n <= area.right for n in numbers):
                sheet.range(*area)
    sheet.check_numbers(scored)
    return sheet.notes(used)


def page_in(book: Book, name: str) -> Page:
    """One sheet's cells, with what the workbook records about them."""
    sheet = book.sheet(name)
    columns = _columns(replace(sheet, unsaved=()))
    return Page(columns, 1, sheet.is_date, sheet.formula, lambda: sheet.structure, book.date1904)


def _columns(sheet: Sheet) -> dict[int, Grid]:
    """The columns that have anything in them, read with as little copying as may be."""
    bottom = sheet.used[0]
    numbers = np.flatnonzero(np.bincount(sheet.store.columns))
    width = 1 if sheet.store.by_column else max(1, MAX_CELLS // max(1, bottom))
    breaks = np.flatnonzero((np.diff(numbers) > 1) | (np.diff(numbers // width) > 0)) + 1
    runs = [run.tolist() for run in np.split(numbers, breaks) if run.size]
    stored = 0

    def read(run: list[int]) -> dict[int, Grid]:
        nonlocal stored
        block = sheet.range(1, run[0], bottom, run[-1])
        stored += block.numbers.size
        if stored > MAX_SHEET_CELLS:
            raise UserError(
                f"The columns of sheet '{sheet.name}' span more than {MAX_SHEET_CELLS:,} cells, "
                "which is the limit. Clear any stray cells far below the data."
            )
        return {number: block.column(at) for at, number in enumerate(run)}

    parts = parallel_map(read, runs, rows=bottom)
    return trimmed({number: column for part in parts for number, column in part.items()})
