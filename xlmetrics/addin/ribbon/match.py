"""The Match button: the ERRORMATCH formula for two tables, on any sheets."""

from collections.abc import Sequence
from typing import Any

from xlmetrics.addin.ribbon.dialog import Dialog
from xlmetrics.addin.ribbon.selection import Selection, in_order, sheet_prefix, sources_of
from xlmetrics.core.errors import UserError
from xlmetrics.core.transforms.matching import joined
from xlmetrics.files.area import Area
from xlmetrics.load.calendars import on_one_calendar
from xlmetrics.load.column import Column
from xlmetrics.load.frame import Frame
from xlmetrics.load.listing import Listing
from xlmetrics.load.sums import period_of
from xlmetrics.settings import NONE, Settings
from xlmetrics.sheet.key_cells import key_of
from xlmetrics.text.numbers import Separators


def match(separators: Separators, subject: Sequence[Any], replies: Sequence[Any]) -> tuple[str]:
    """The formula. `subject` has each table, then each one's sheet if the formula must name it."""
    given = [Selection.of(packed, separators) for packed in subject[:2]]
    tables = in_order(*given)
    sheets = subject[2:] if tables == given else subject[:1:-1]
    # As the formula takes them.
    everything = Settings(hidden="score", na=(NONE,), weight="", partial="score")
    proposal = Dialog(replies, separators).settled(sources_of(tables, {}), everything, "Stop")
    if proposal.questions:
        raise UserError(
            "To choose the columns yourself, select the four ranges and insert ERRORMATCH."
        )
    frame = proposal.loaded().parts[0].frame
    settings, time = proposal.settings, frame.keys("time")
    _check_formula_can(frame, settings)
    # ERRORMATCH takes the last key for the period.
    order = sorted(
        range(len(frame.on[0])), key=lambda at: frame.on[0][at].key.name in [k.name for k in time]
    )
    options = [settings.missing if settings.missing == "zero" else None, period_of(settings)]
    on = [[keys[at] for at in order] for keys in frame.on] if any(options) else frame.on
    arguments = [
        _reference(listing, sheet, columns)
        for listing, sheet, keys in zip(frame.lists, sheets, on, strict=True)
        for columns in (keys, listing.values)
    ]
    arguments += [f'"{option}"' if option else "" for option in options]
    return (f"=ERRORMATCH({','.join(arguments).rstrip(',')})",)


def _check_formula_can(frame: Frame, settings: Settings) -> None:
    """The report sees through more than ERRORMATCH, which takes each cell as it stands."""
    if frame.labels["lag_column"] or frame.labels["model_column"]:
        raise UserError("There are several forecasts for one period. Report scores them apart.")
    if not frame.on:
        raise UserError(
            "The tables have no column of labels in common, so there is nothing to match on."
        )
    is_joint = any(not column.number for keys in frame.on for column in keys)
    period, time = period_of(settings), settings.time or ()
    are_dates = len(time) == 1 and frame.keys("time")[:1] and frame.keys("time")[0].dated
    can_add = are_dates or (period == "all" and len(frame.on[0]) == 1)
    if is_joint or (period and (settings.year_starts or settings.week_starts or not can_add)):
        raise UserError("ERRORMATCH cannot line these periods up, but Report can.")
    for listing in frame.lists:
        if listing.values[0].parts or any(
            each.rows[0] < _bottom(listing) for each in listing.dropped
        ):
            raise UserError(
                f"ERRORMATCH needs plain lists, and {listing.table.page.name} has totals among its "
                "rows or a column for each period. Report can match it as it is."
            )
    for pair in zip(*frame.on, strict=True):
        if period and pair[0].is_date:
            continue
        cells = (
            key_of(
                column.name,
                each.table.by_number[column.number].cells.take_rows(
                    each.rows - each.table.area.top
                ),
            )
            for each, column in zip(frame.lists, pair, strict=True)
        )
        if len(joined(*cells).labels) > len(joined(*on_one_calendar([c.key for c in pair])).labels):
            raise UserError(
                f"{pair[0].name} is not written in one way throughout, as with a month's first "
                "and last day, a stray space or a label that is not filled down. ERRORMATCH would "
                "miss those rows. Make them alike, or use Report, which matches them as they are."
            )


def _bottom(listing: Listing) -> int:
    return int((listing.summed[0] if listing.summed else listing.rows)[-1])


def _reference(listing: Listing, sheet: str | None, columns: Sequence[Column]) -> str:
    """The columns with their headers: as one range if they lie so, and else joined by CHOOSE."""
    table = listing.table
    top, bottom = max(table.area.top - 1, table.page.top), _bottom(listing)
    numbers = [column.number for column in columns]
    in_one = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    spans = [(numbers[0], numbers[-1])] if in_one else [(number, number) for number in numbers]
    ranges = [f"{sheet_prefix(sheet)}{Area(top, left, bottom, right)}" for left, right in spans]
    positions = ",".join(map(str, range(1, len(ranges) + 1)))
    return ranges[0] if in_one else f"CHOOSE({{{positions}}},{','.join(ranges)})"
