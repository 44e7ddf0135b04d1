"""Which rows are scored, why the others are not, and what a click on a row does to the settings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.files.area import Area
from xlmetrics.load.page import Page
from xlmetrics.load.part import AS_CHOSEN
from xlmetrics.load.references import OPEN, among_rows, on_sheet, places_in
from xlmetrics.load.rows import whole_rows
from xlmetrics.page.session import Session, Sheet
from xlmetrics.settings import FORECAST_PREFIX
from xlmetrics.settings.typed import Changes

_IN_QUESTION = "in question"


class LeftOut(NamedTuple):
    why: str
    #: The page's numbers for the rows, rising.
    rows: Indexes
    #: The column that they are left out of, as `str(Column)` has it; "" for all.
    column: str = ""


def left_out_on(session: Session, sheet: Sheet) -> list[LeftOut]:
    """Without a report, only the rows that the settings name are known."""
    if session.reading:
        # Several files of predictions are shown as one, each beneath the last.
        shifts = {name: shift for _, name, shift in sheet.page.pieces or [(0, sheet.page.name, 0)]}
        return [
            LeftOut(each.why, np.array(each.rows) - shifts[each.source], each.column)
            for each in session.reading.left_out
            if each.source in shifts
        ]
    if not sheet.has_values:
        return []
    reasons = session.proposal.reasons if session.proposal else {}
    named = {item: reasons.get(item, AS_CHOSEN) for item in session.settings.skip or ()}
    named |= dict.fromkeys(session.in_question.get("skip") or (), _IN_QUESTION)
    rows = np.arange(sheet.page.top, sheet.page.bottom + 1)
    found = [LeftOut(why, rows[_among(rows, sheet, [item])]) for item, why in named.items()]
    return [each for each in found if each.rows.size]


def scored_among(session: Session, sheet: Sheet, rows: Indexes) -> Mask:
    """Without a report: those that nothing leaves out so far."""
    if not session.loaded:
        asked = session.in_question.get("skip") or ()
        return ~_among(rows, sheet, [*(session.settings.skip or ()), *asked])
    found = np.zeros(sheet.page.bottom + 2, np.bool_)
    for part in session.loaded.parts:
        scored = np.logical_or.reduce([part.data.scored(model) for model in part.data.models])
        for listing, origins in zip(part.frame.lists, part.frame.origins, strict=True):
            if listing.table.page is sheet.page:
                found[listing.lines(origins[scored & (origins >= 0)])] = True
    return found[np.minimum(rows, len(found) - 1)]


def skipped_among(session: Session, sheet: Sheet, rows: Indexes) -> Mask:
    """Those that a click can bring back. Others have no value, or another setting excludes them."""
    return _among(rows, sheet, session.proposal.settings.skip if session.proposal else None)


def with_row_left_out(session: Session, sheet: Sheet, row: int) -> Changes:
    given = session.given
    skip = (*(given.skip or ()), _name(sheet, row))
    return {"skip": skip, "keep": _cut(given.keep, sheet, row)}


def with_row_not_skipped(session: Session, sheet: Sheet, row: int) -> Changes:
    return {"skip": _cut(session.given.skip, sheet, row)}


def with_row_kept(session: Session, sheet: Sheet, row: int) -> Changes:
    """A total is kept by itself. Cells that look like placeholders are judged, and kept, as one."""
    keep = []
    for item in (session.proposal.settings.skip if session.proposal else None) or ():
        if areas := [area for area in _areas(sheet, [item]) if area.top <= row <= area.bottom]:
            is_whole = any(whole_rows(table, areas) for table in sheet.tables)
            keep.append(_name(sheet, row) if is_whole else item)
    return {"keep": (*(session.given.keep or ()), *keep)} if keep else {}


def _name(sheet: Sheet, row: int) -> str:
    return FORECAST_PREFIX * sheet.of_forecasts + _typed(sheet.page, Area(row, OPEN, row, OPEN))


def _typed(page: Page, area: Area) -> str:
    if area.left != OPEN:
        return str(page.flipped(area))
    ends = [page.row_name(row) for row in (area.top, area.bottom)]
    return ":".join(ends if page.turned else dict.fromkeys(ends))


def _areas(sheet: Sheet, items: Sequence[str] | None) -> Iterator[Area]:
    for typed in on_sheet(items, of_forecasts=sheet.of_forecasts).values():
        with suppress(UserError):  # The report says what is wrong with it.
            yield from places_in(sheet.page, typed)


def _among(rows: Indexes, sheet: Sheet, items: Sequence[str] | None) -> Mask:
    return among_rows(rows, _areas(sheet, items))


def _cut(items: Sequence[str] | None, sheet: Sheet, row: int) -> tuple[str, ...] | None:
    """The items, less one row."""
    kept = []
    for item in items or ():
        areas = list(_areas(sheet, [item]))
        if not any(area.top <= row <= area.bottom for area in areas):
            kept.append(item)
            continue
        above = (area._replace(bottom=min(area.bottom, row - 1)) for area in areas)
        below = (area._replace(top=max(area.top, row + 1)) for area in areas)
        if rest := [_typed(sheet.page, a) for a in sorted((*above, *below)) if a.top <= a.bottom]:
            kept.append(FORECAST_PREFIX * sheet.of_forecasts + ",".join(rest))
    return tuple(kept) or None
