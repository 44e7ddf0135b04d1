"""Takes what the report needs from a proposal that has no open question."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

import numpy as np

from xlmetrics.core.keys import count_groups
from xlmetrics.core.review.angles import on_circle
from xlmetrics.core.transforms.periods import Calendar
from xlmetrics.detect.kind import is_on_circle
from xlmetrics.detect.proposal import Proposal
from xlmetrics.load.calendars import as_dates, distinct_days
from xlmetrics.load.column import Column, Content
from xlmetrics.load.lags import lag_named
from xlmetrics.load.listing import Listing
from xlmetrics.load.moved_cells import home_of, spots_of
from xlmetrics.load.part import Part, Scored, distinct_names
from xlmetrics.load.rows import HIDDEN
from xlmetrics.report import Finding, row_names
from xlmetrics.report.data_notes import data_json, data_notes
from xlmetrics.report.left_out import left_out_rows
from xlmetrics.report.lookup_notes import lookup_outcome
from xlmetrics.report.match_notes import match_outcome
from xlmetrics.report.own_figures import comparisons, own_figures
from xlmetrics.report.reading import Extract, Reading
from xlmetrics.settings.typed import as_json
from xlmetrics.sheet.cells import column_letters


def reading_of(proposal: Proposal, selections: Sequence[str] = ()) -> Reading:
    """`selections` say where the ribbon found the cells."""
    assert not proposal.questions
    parts = proposal.loaded().quantities
    names = distinct_names([part.actual.column for part in parts])
    extracts: list[Extract] = []
    joins: dict[str, object] = {}
    for part, name in zip(parts, names, strict=True):
        extract = _extract(proposal, part, name)
        findings, records = lookup_outcome(part)
        if part.frame.on:
            matching, outcome = match_outcome(part, extract)
            findings.insert(0, matching)
            joins.setdefault("matching", outcome)
        joins.setdefault("lookups", records)
        extracts.append(replace(extract, findings=findings))
    compared, source = comparisons(proposal), _source(proposal)
    checked = [Finding("The sheet's own figures", own_figures(compared))] if compared else []
    record = {"settings": as_json(proposal.settings), "source": source, **data_json(proposal)}
    return Reading(
        source,
        extracts,
        proposal.record(selections),
        [*data_notes(proposal), *checked],
        record | {"own_figures": list(map(asdict, compared))} | joins,
    )


def _source(proposal: Proposal) -> str:
    first, *others = (page.name for page in proposal.sources.pages(proposal.settings))
    file = first.rpartition(", ")[0]
    return " and ".join([first, *(name.removeprefix(f"{file}, ") for name in others)])


def _extract(proposal: Proposal, part: Part, name: str) -> Extract:
    settings, frame, listing = proposal.settings, part.frame, part.actual.listing
    is_filtered = any(each.cause == HIDDEN for each in listing.dropped)
    is_list = not part.data.time and _has_names(listing)
    lag = next(iter(frame.keys("lag_column")), None)
    groups = tuple(key for key in frame.keys("by") if not (lag and key.name == lag.name))
    angles, is_plan = is_on_circle(proposal, part), settings.kind == "planning"
    data, attributes = on_circle(part.data) if angles else part.data, frame.keys("sum_by")
    row_name = row_names.row_name(part, may_be_number=not is_plan)
    if is_plan and row_name:  # The rows of one period are the planner's items.
        is_enough = count_groups([row_name]) == len(data)
        attributes += data.keys if is_enough else ()
        data = replace(data, keys=(row_name,) if is_enough else (*data.keys, row_name))
    return Extract(
        data,
        may_be_series=not (is_list or part.data.keys or is_filtered or frame.on),
        name=name,
        groups=groups or (part.data.keys if frame.labels["by"] else ()),
        attributes=attributes,
        lag=lag,
        chosen_lag=lag_named(lag, settings.lag),
        lag_from_open_period=any(map(_is_made_within, frame.labels["lag_column"].values())),
        errors_only=not part.models,
        where=row_namer(part),
        descriptions=row_names.descriptions(part, data.keys) if is_plan else (),
        row_name=row_name,
        cases=row_names.cases(part),
        subjects=row_names.subjects(part) if settings.kind == "agreement" else None,
        left_out=left_out_rows(proposal, part),
        summed_by="" if settings.period in (None, "none") else str(settings.period),
        weight_name="".join(column.name for column in frame.labels["weight"].values()),
        angles=angles,
        is_duration=_shows_times(part.actual),
    )


def _shows_times(series: Scored) -> bool:
    """Judged by its first number that is on the sheet."""
    spots = spots_of(series.column.cells)
    first = (np.isfinite(series.column.numbers) & (spots[0] > 0)).argmax()
    row, column = spots[:, first].tolist()
    return bool(row) and series.listing.table.page.is_time(row, column)


def _has_names(listing: Listing) -> bool:
    """Whether a column of text before the values names the rows, as it does a budget's lines."""
    first = listing.values[0].number
    before = (c for c in listing.labels if c.number < first or listing.table.page.picked)
    return any(c.holds is Content.TEXT and np.ptp(c.cells.codes) for c in before)


def row_namer(part: Part) -> Callable[[int], str]:
    """Where a row is, as in "row 9", "column D" or "cell D9". It keeps no cells in memory."""
    series = [part.actual, *(part.models if part.frame.on else ())]
    spots = [spots_of(each.column.cells) for each in series]
    pages = [each.listing.table.page for each in series]
    suffixes = [f" of {page.name}" * (page.name != pages[0].name) for page in pages]
    pieces = [page.pieces for page in pages]
    is_wide, is_turned = bool(part.actual.column.parts), pages[0].turned

    def where(row: int) -> str:
        at = next((at for at, own in enumerate(spots) if own[0, row]), 0)
        down, across = spots[at][:, row].tolist()
        if pieces[at]:
            return "row {1} of {0}".format(*home_of(down, pieces[at]))
        if is_wide:
            return f"cell {column_letters(across)}{down}{suffixes[at]}"
        return (f"column {column_letters(across)}" if is_turned else f"row {down}") + suffixes[at]

    return where


def _is_made_within(snapshots: Column) -> bool:
    """A cutoff is the last period that was known. So is a month, on its last day."""
    dates = as_dates([replace(snapshots, joined_key=None).key], None)
    if not dates or any(word in snapshots.header.lower() for word in ("cutoff", "origin")):
        return False
    following = distinct_days(dates) + 1
    return not np.array_equal(Calendar().starts(following, "month"), following)
