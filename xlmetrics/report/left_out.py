"""Every row that is not scored, with its reason."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlmetrics.core.keys import codes_in_use
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.detect.proposal import Proposal
from xlmetrics.load.listing import Listing
from xlmetrics.load.moved_cells import spots_of
from xlmetrics.load.part import AS_CHOSEN, Part, Scored
from xlmetrics.load.rows import Dropped
from xlmetrics.report.reading import LeftOutRows
from xlmetrics.sheet.pairs import WHY_LEFT_OUT
from xlmetrics.sheet.values import Kind


def lists_of(part: Part) -> list[Listing]:
    """One for each table. A model column makes several lists of one."""
    found = {each.table: each for each in part.frame.lists}
    every = {id(d): (each.table, d) for each in part.frame.lists for d in each.dropped}.values()
    return [
        replace(each, dropped=[d for table, d in every if table is each.table])
        for each in found.values()
    ]


def why_dropped(proposal: Proposal, dropped: Dropped) -> str:
    is_skipped = dropped.cause in (proposal.settings.skip or ())
    return proposal.reasons.get(dropped.cause, AS_CHOSEN if is_skipped else dropped.cause)


def left_out_rows(proposal: Proposal, quantity: Part) -> list[LeftOutRows]:
    """Several parts may repeat one quantity's actual values, each beside its own models."""
    own = {quantity.actual, *quantity.models}
    parts = (part for part in proposal.loaded().parts if own & {part.actual, *part.models})
    return [each for part in parts for each in _of_part(proposal, part) if len(each.rows)]


def _of_part(proposal: Proposal, part: Part) -> Iterator[LeftOutRows]:
    frame, data = part.frame, part.data
    for listing in lists_of(part):
        for dropped in listing.dropped:
            yield from _entries(
                listing, dropped.column, why_dropped(proposal, dropped), dropped.rows
            )
    if not frame.values[0].parts:  # Where each period has a column, no whole row lies outside.
        yield from _entries(frame.lists[0], "", "outside the chosen periods", frame.outside)
    scored = np.logical_or.reduce([data.scored(model) for model in data.models])
    if all(data.scored(model).all() for model in data.models):
        return
    for series in (part.actual, *part.models):
        yield from _of_series(series, part, scored)
    if data.weights is not None:
        weightless = np.flatnonzero(~(data.weights > 0) & (frame.origins[0] >= 0))
        rows = frame.lists[0].lines(frame.origins[0][weightless])
        yield from _entries(frame.lists[0], "", "no weight, or a weight of zero", rows)


def _of_series(series: Scored, part: Part, scored: Mask) -> Iterator[LeftOutRows]:
    listing, frame = series.listing, part.frame
    rows = spots_of(series.column.cells)[int(listing.table.page.turned)].astype(np.intp)
    name, unexplained = str(series.column), rows > 0
    for gap in series.gaps:
        yield from _entries(listing, name, gap.why, rows[gap.rows & unexplained])
        unexplained &= ~gap.rows
    lacking = np.flatnonzero(unexplained & np.isnan(series.given.numbers))
    kinds = np.minimum(series.given.kinds(lacking), Kind.TEXT)
    for kind in np.unique(kinds).tolist():
        yield from _entries(listing, name, WHY_LEFT_OUT[Kind(kind)], rows[lacking[kinds == kind]])
    if len(frame.lists) > 1:
        others = frame.origins[1:] if series is part.actual else frame.origins[:1]
        own = frame.origins[frame.lists.index(listing)]
        # An actual value recurs for each lag, and may lack a partner at just one of them.
        is_used = np.isin(own, own[scored | (np.max(others, axis=0) >= 0)], kind="table")
        lack = "prediction" if series is part.actual else "actual value"
        lines = listing.lines(own[unexplained & ~is_used])
        yield from _entries(listing, name, f"no {lack} with the same keys", lines)


def _entries(listing: Listing, column: str, why: str, rows: Indexes) -> Iterator[LeftOutRows]:
    """One for each sheet that the rows are from."""
    page, rows = listing.table.page, codes_in_use(rows)
    pieces = page.pieces or [(0, page.name, 0)]
    parts = np.split(rows, rows.searchsorted([top for top, _, _ in pieces[1:]]))
    for (_, name, shift), own in zip(pieces, parts, strict=True):
        yield LeftOutRows(name, column, why, (own + shift).tolist(), page.turned)
