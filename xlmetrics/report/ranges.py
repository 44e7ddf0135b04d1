"""Finds plain ranges that hold just the pairs that were scored, for a formula in a cell."""

from collections.abc import Sequence

import numpy as np

from xlmetrics.core.precise import Mask
from xlmetrics.files.area import Area
from xlmetrics.load.column import Column
from xlmetrics.load.part import Part


def span_of(part: Part, scored: Mask, columns: Sequence[Column]) -> tuple[int, int] | None:
    """The first and the last of these rows, if no other row between them has all its numbers."""
    frame, listing = part.frame, part.actual.listing
    is_rearranged = frame.lists[1:] or frame.labels["model_column"] or part.actual.column.parts
    if is_rearranged or listing.summed or part.is_negated:
        return None
    rows = listing.rows[frame.origins[0][scored]]
    if not rows.size or any(column.number not in listing.table.by_number for column in columns):
        return None
    between = np.arange(rows.min(), rows.max() + 1) - listing.table.area.top
    numbers = [listing.table.by_number[column.number].at(between) for column in columns]
    complete = np.count_nonzero(~np.isnan(numbers).any(axis=0))
    return (int(rows.min()), int(rows.max())) if complete == len(rows) else None


def address(part: Part, column: Column, span: tuple[int, int]) -> str:
    page = part.actual.listing.table.page
    return str(page.flipped(Area(span[0], column.number, span[1], column.number)))
