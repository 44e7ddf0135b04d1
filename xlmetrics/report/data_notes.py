"""How the sheets were read: what was taken for what, and what was left out and why."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from xlmetrics.core.forecasts import LeftOut
from xlmetrics.detect.meanings import meaning
from xlmetrics.detect.proposal import Proposal
from xlmetrics.detect.summary_rows import SUMMARY
from xlmetrics.load.column import Column, Content
from xlmetrics.load.listing import Listing
from xlmetrics.load.part import Part
from xlmetrics.load.rows import HIDDEN, NOT_CHOSEN
from xlmetrics.load.stacking import MODEL, SNAPSHOT
from xlmetrics.load.sums import OUTSIDE
from xlmetrics.load.table import Table
from xlmetrics.report import Finding
from xlmetrics.report.left_out import lists_of, why_dropped
from xlmetrics.report.row_names import names_subjects
from xlmetrics.sheet.header_words import PREDICTING
from xlmetrics.sheet.pairs import BLANK_CELL
from xlmetrics.text.wording import counted, listed, shortened

#: Of a sheet with more tables than this, the rest are only counted.
_MAX_PARTS = 10
_TITLES = {
    "by": "Groups",
    "time": "Time",
    "lag_column": "Lag",
    "model_column": "Models named by",
    "weight": "Weight",
}


def data_notes(proposal: Proposal) -> list[Finding]:
    """For the reader."""
    loaded, notes = proposal.loaded(), []
    if len(loaded.parts) > 1:
        count = counted(len(loaded.parts), "column")
        notes.append(
            Finding("Tables", f"{count} of actual values. Each model is scored against its own.")
        )
    for part in loaded.parts[:_MAX_PARTS]:
        notes.append(Finding("Columns", " ".join(_columns(proposal, part))))
        notes.append(Finding("Rows", " ".join(_rows(proposal, part))))
    if proposal.overruled:
        notes.append(Finding("Scored as chosen", f"{'; '.join(proposal.overruled)}."))
    if proposal.not_scored:
        notes.append(Finding("Not scored", f"The numbers in {listed(proposal.not_scored)}."))
    if loaded.reading_notes:
        notes.append(Finding("File", " ".join(loaded.reading_notes)))
    return notes


def data_json(proposal: Proposal) -> dict[str, Any]:
    """For `--json`. `columns` and `rows` are those of the first column of actual values."""
    loaded = proposal.loaded()
    first, *rest = (_part_json(proposal, part) for part in loaded.parts)
    return {
        **first,
        "more_tables": rest,
        "not_scored": proposal.not_scored,
        "reading_notes": list(loaded.reading_notes),
    }


def _part_json(proposal: Proposal, part: Part) -> dict[str, Any]:
    listing = part.actual.listing
    labels = {name: list(map(column_json, own.values())) for name, own in part.frame.labels.items()}
    unused = [*(each.column for each in part.empty), *_unused(proposal, part, listing.table)]
    rows = _rows_in_use(part, 0)
    summaries = [d.rows for d in listing.dropped if why_dropped(proposal, d).startswith(SUMMARY)]
    return {
        "columns": {
            "actual": column_json(part.actual.column),
            "actual_is_residual": proposal.settings.actual_holds == "errors",
            "predicted": [column_json(model.column) for model in part.models],
            "by": labels["by"],
            "time": labels["time"],
            "lag": next(iter(labels["lag_column"]), None),
            "weight": next(iter(labels["weight"]), None),
            "unused": list(map(column_json, unused)),
        },
        "rows": {
            "count": len(rows),
            "first": int(rows.min()),
            "last": int(rows.max()),
            "summaries": sorted(row for each in summaries for row in each.tolist()),
            "across": listing.table.page.turned,
        },
    }


def column_json(column: Column) -> dict[str, str]:
    return {"letter": column.letter, "header": column.header}


def _rows_in_use(part: Part, home: int) -> np.ndarray:
    """The page's number for each row of a list that is in the chosen periods."""
    listing, origins = part.frame.lists[home], part.frame.origins[home]
    is_used = np.bincount(origins + 1, minlength=len(listing.rows) + 1)[1:] > 0
    return listing.lines(np.flatnonzero(is_used))


def _unused(proposal: Proposal, part: Part, table: Table) -> list[Column]:
    """Of a table that several quantities share, the first lists them."""
    loaded = proposal.loaded()
    first = next(p for p in loaded.parts if any(each.table is table for each in p.frame.lists))
    used = set().union(
        *(
            own
            for t, own in loaded.used.items()
            if t.page is table.page and t.area.overlap(table.area)
        )
    )
    if table.page.pieces and table.columns[-1].header in (SNAPSHOT, MODEL):
        used.add(table.area.right)  # It names the files, and is in none of them.
    others = [c for c in table.columns if c.number not in used and (c.filled.size or c.header)]
    is_note = {c: not c.header and len(c.filled) < 3 and c.holds is Content.TEXT for c in others}
    return [column for column in others if not is_note[column]] if part is first else []


def _columns(proposal: Proposal, part: Part) -> Iterator[str]:
    frame, tables = part.frame, dict.fromkeys(each.table for each in part.frame.lists)
    is_apart = len({table.page.name for table in tables}) > 1
    models = [model.column for model in part.models]
    actual: object = part.actual.column
    if models and proposal.settings.actual_holds == "errors":
        actual = f"{models[0]} plus {actual}"
    homes = [
        f", in {each.table.page.name}" * is_apart for each in (frame.lists[0], frame.lists[-1])
    ]
    on = [
        " with ".join(dict.fromkeys(c.name for c in same)) for same in zip(*frame.on, strict=True)
    ]
    sides: dict[str | None, Sequence[object]] = {"actual": [actual], "predicted": models}
    uses: dict[str, Sequence[object]] = {
        f"Actual{homes[0]}" if models else "Errors": [actual],
        f"Predicted{homes[1]}": models,
        "Signs reversed": sides.get(proposal.settings.negate, ()),
        "Matched on": on or ["the order of their rows"] * (len(frame.lists) > 1),
        **{title: list(frame.labels[name].values()) for name, title in _TITLES.items()},
        "No prediction for any actual value": [each.column for each in part.empty],
    }
    grouped = {column.name for column in frame.labels["by"].values()}
    others = (c for name in ("series", "sum_by") for c in frame.labels[name].values())
    uses["Other labels"] = [column for column in others if column.name not in grouped]
    for table in tables:
        for column in _unused(proposal, part, table):
            # Text may name the rows, or describe the items. So may a subject's number.
            is_label = column.holds is Content.TEXT and meaning(column) not in PREDICTING
            is_label |= names_subjects(column)
            title = "Other labels" if is_label else "Not used" + f" in {table.page.name}" * is_apart
            uses[title] = [*uses.get(title, ()), column]
    return (f"{use}: {listed(columns)}." for use, columns in uses.items() if columns)


def _rows(proposal: Proposal, part: Part) -> Iterator[str]:
    frame, dropped = part.frame, []
    for listing in lists_of(part):
        page = listing.table.page
        homes = [at for at, each in enumerate(frame.lists) if each.table is listing.table]
        rows = np.concatenate([_rows_in_use(part, home) for home in homes])
        line = "column" if page.turned else "row"
        first, last = page.row_name(rows.min()), page.row_name(rows.max())
        said = f"{counted(len(rows), 'cell' if listing.values[0].parts else line)} of data"
        if listing.table is not frame.lists[-1].table or homes[0]:
            where = (
                page.name
                if frame.lists[0].table.page is not frame.lists[-1].table.page
                else listing.table
            )
            yield f"{said} in {where}."
        elif frame.labels["model_column"]:
            yield f"The data is in {listing.table}."
        else:
            yield f"{said}, from {line} {first} to {line} {last}."
        if listing.summed:
            period, count = proposal.settings.period, sum(len(frame.lists[h].rows) for h in homes)
            by = f" by {period}" * any(key.dated for key in frame.keys("time"))
            yield from [f"Added up{by}, they make {counted(count)}."] * (count < len(rows))
        if hidden := len(np.intersect1d(rows, page.hidden_rows)) if page.hidden_rows else 0:
            yield f"That includes {counted(hidden)} hidden or filtered out."
        dropped += (own := list(_dropped(proposal, listing)))
        yield from own
    gaps = list(_gaps(part))
    yield from gaps
    if len(frame.lists) == 1 and not (dropped or gaps or frame.outside.size):
        yield "None was left out."
    if proposal.settings.partial == "skip" and "partial" in proposal.evidence:
        yield f"{proposal.evidence['partial']} That is left out."
    if frame.outside.size:
        noun = "cell" if frame.values[0].parts else "row"
        yield f"Outside the chosen periods: {counted(len(frame.outside), noun)}."


def _dropped(proposal: Proposal, listing: Listing) -> Iterator[str]:
    """The rows that are no data, such as hidden ones and totals."""
    page = listing.table.page
    by_reason: dict[str, list[int]] = {}
    line = "column" if page.turned else "row"
    for each in listing.dropped:
        why = why_dropped(proposal, each) + f" in {each.column}" * bool(each.column)
        by_reason.setdefault(SUMMARY if why.startswith(SUMMARY) else why, []).extend(
            each.rows.tolist()
        )
    for why, rows in by_reason.items():
        names = [
            "{1} of {0}".format(*page.home_of(row)) if page.pieces else page.row_name(row)
            for row in sorted(rows)[:5]
        ]
        which = f"{'s' * (len(rows) > 1)} {listed([*names, *rows[5:]], most=5)}"
        if why == HIDDEN:
            yield f"Only visible rows are used: {counted(len(rows), 'hidden row')} left out."
        elif why == OUTSIDE:
            yield f"Outside the chosen periods: {counted(len(rows), line)}."
        elif why == NOT_CHOSEN:
            yield f"Not chosen: {counted(len(rows), line)}."
        elif why == SUMMARY and len(rows) > 1:
            yield f"{line.title()}{which} look like totals or other summaries, and are not counted."
        elif why == SUMMARY:
            yield f"{line.title()}{which} looks like {SUMMARY}, and is not counted."
        else:
            yield f"Not counted: {line}{which}, with {why}."


def _gaps(part: Part) -> Iterator[str]:
    """Of matched lists, the rows that found no partner have a sentence of their own."""
    models_by_cause: dict[str, list[str]] = {}
    is_matched = len(part.frame.lists) > 1
    for quantity in part.data.models:
        account = (
            o for o in quantity.source.left_out() if not (is_matched and o.why == BLANK_CELL)
        )
        if causes := list(map(_cause, account)):
            models_by_cause.setdefault(listed(causes), []).append(shortened(quantity.name))
    for cause, names in models_by_cause.items():
        whose = "" if len(names) == len(part.data.models) else f" for {listed(names)}"
        yield f"Left out{whose}: {cause}."
    if is_matched and (data := part.data).weights is not None:
        paired = np.any([~np.isnan(data.actual.values + m.values) for m in data.models], axis=0)
        if count := int(np.count_nonzero(paired & np.isnan(data.weights))):
            yield f"Left out: {counted(count)} with no weight."


def _cause(out: LeftOut) -> str:
    return f"{counted(out.pairs)} with {out.why} ({'first ' * (out.pairs > 1)}at {out.first})"
