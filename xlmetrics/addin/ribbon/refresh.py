"""The Refresh button: a new report from a Settings sheet, which may be a stranger's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from xlmetrics.addin.ribbon.boxes import Control, ReplyNeeded
from xlmetrics.addin.ribbon.dialog import Dialog
from xlmetrics.addin.ribbon.report import file_for, settled
from xlmetrics.addin.ribbon.selection import Place, Selection, area_of, sources_of
from xlmetrics.addin.wire import unpack
from xlmetrics.core.errors import UserError
from xlmetrics.detect.proposer import like
from xlmetrics.files.area import Area
from xlmetrics.load.references import OPEN, reference_in
from xlmetrics.load.sources import stored_on
from xlmetrics.load.table import ColumnsNotFound
from xlmetrics.report import Finding
from xlmetrics.settings import DECLARED, NONE, Setting, Settings, Takes
from xlmetrics.settings.stored import Stored
from xlmetrics.settings.typed import as_line, stated, words_for
from xlmetrics.sheet.grid import Grid
from xlmetrics.text.numbers import Separators
from xlmetrics.text.wording import listed, shortened

_WIDEN = 'To read other cells, change or clear "Selection" at the foot of the Settings sheet.'
_WHOLE_SHEET = "A:ZZ"


def refresh(separators: Separators, packed: Any, replies: Sequence[Any]) -> tuple[str]:
    """The file for Excel to open. `packed` has the cells of the Settings sheet."""
    cells = unpack(packed, separators)
    if not isinstance(cells, Grid):
        raise UserError(cells.reason if cells else "The Settings sheet is empty.")
    stored = stored_on(cells)
    dialog = Dialog(replies, _with_decimal_mark(separators, stored.lasting.decimal))
    tables, were_found = _tables(dialog, stored)
    named = _named_sheets(dialog, stored.lasting, tables)

    def given() -> Settings:
        # Excel has read the file already, so its encoding is no longer ours to choose.
        settings = replace(like(stored, sources_of(tables, named), Settings()), encoding=None)
        _require_inside(settings, tables)
        return settings

    try:
        proposal = settled(dialog, tables, given, named, may_add_table=not were_found)
    except ColumnsNotFound as unclear:
        # First, because a long list of columns is cut short.
        raise UserError(f"{_only_these(tables)} {_WIDEN}\n\n{unclear}") from unclear
    notes = _not_kept(stored, proposal.given)
    return (file_for(dialog, proposal, tables, notes, confirm=not were_found),)


def _with_decimal_mark(excels: Separators, mark: str | None) -> Separators:
    if not mark or mark == excels.decimal:
        return excels
    return Separators(mark, "." if mark == "," else ",")


def _tables(dialog: Dialog, stored: Stored) -> tuple[list[Selection], bool]:
    """With whether all were found unasked. A sheet that is named means the same cells there."""
    sheets = [stored.lasting.sheet, *filter(None, [stored.lasting.forecast_sheet])]
    wanted = list(zip_longest(stored.selections[:2], sheets))
    contents = (
        ["the table to score"] if len(wanted) == 1 else ["the actual values", "the predictions"]
    )
    tables, were_found = [], True
    for (recorded, sheet), content in zip(wanted, contents, strict=True):
        place = Place.parse(recorded or "")
        place = place._replace(sheet=sheet) if place and sheet else place
        table = dialog.cells_at(place) if place else None
        were_found &= table is not None
        lack = f"No open workbook has data at {shortened(str(place), 90)}. " * bool(place)
        prompt = f"{lack}Select {content}, with any labels, or one cell of it."
        tables.append(table or _picked(dialog, prompt))
    return tables, were_found


def _named_sheets(
    dialog: Dialog, settings: Settings, tables: Sequence[Selection]
) -> dict[str, Selection]:
    """Lookups and further forecasts: beside the table that they go with, or else picked."""
    found = {}
    for names, near in ((settings.lookup, tables[0]), (settings.more_forecasts, tables[-1])):
        for name in (each for each in names or () if each != NONE):
            table = dialog.cells_at(Place(near.book, name, _WHOLE_SHEET))
            lack = f"{shortened(near.book)} has no data on a sheet {shortened(name)}."
            found[name] = table or _picked(dialog, f"{lack} Select that table, or one cell of it.")
    return found


def _picked(dialog: Dialog, prompt: str) -> Selection:
    if table := dialog.cells(prompt):
        return table
    raise ReplyNeeded(Control.STOP)


def _require_inside(settings: Settings, tables: Sequence[Selection]) -> None:
    """Else just a part of a range would be scored, and nothing would say so."""
    bounds = [_bounds(table) for table in tables]
    for name, value in stated(settings).items():
        for word in words_for(value) if value else ():
            areas = _areas_in(DECLARED[name], word)
            is_outside = not all(any(_has(each, area) for each in bounds) for area in areas)
            if is_outside and not any(word in a.labels for t in tables for a in t.areas):
                raise UserError(
                    f'The setting "{DECLARED[name].title}" has {shortened(word)}, which goes '
                    f"beyond the selection. {_only_these(tables)} {_WIDEN}"
                )


def _areas_in(setting: Setting, word: str) -> Iterator[Area]:
    """The cells that it asks to have read. Those that are only left out may lie anywhere."""
    if setting.takes is Takes.ROWS and not setting.additive:
        spans = word.rpartition("!")[2].replace("-", ":").split(",")
        word = ",".join(span if ":" in span else f"{span}:{span}" for span in spans)
    elif setting.takes not in (Takes.COLUMN, Takes.RANGE):
        return
    if found := reference_in(word):
        yield from found.areas


def _bounds(table: Selection) -> Area:
    tops, lefts, bottoms, rights = zip(*map(area_of, table.areas), strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def _has(bounds: Area, area: Area) -> bool:
    rows = (bounds.top <= n <= bounds.bottom for n in (area.top, area.bottom) if n != OPEN)
    columns = (bounds.left <= n <= bounds.right for n in (area.left, area.right) if n != OPEN)
    return all(rows) and all(columns)


def _only_these(tables: Sequence[Selection]) -> str:
    places = [f"{table.address} of {shortened(table.page.name)}" for table in tables]
    return f"Refresh reads only {listed(places)}."


def _not_kept(stored: Stored, given: Settings) -> list[Finding]:
    """Rows are judged anew once the numbers change, which the user must not have to guess."""
    dropped = [
        f"{DECLARED[name].title} ({shortened(as_line(value))})"
        for name, value in stated(stored.for_same_cells).items()
        if DECLARED[name].by_place and getattr(stored.lasting, name) != value
        if getattr(given, name) != value
    ]
    said = "The cells differ from the earlier report's, so this one does not use"
    return [Finding("Earlier settings", f"{said} {listed(dropped)}.")] if dropped else []
