"""Finds rows that may not belong in a sum: copies, and values of another kind."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlmetrics.core.keys import group_by
from xlmetrics.detect.lists import groups_in, readable
from xlmetrics.load.column import Column
from xlmetrics.load.listing import Listing
from xlmetrics.load.lookups import differ
from xlmetrics.sheet.header_words import names_kind_of_value


def kind_column(listing: Listing, keys: Sequence[Column]) -> Column | None:
    """One such as Status or Currency, if it differs among rows that have the same keys."""
    kinds = readable(c for c in listing.labels if names_kind_of_value(c.header) and not c.lookup)
    return next((c for c in kinds if groups_in([*keys, c]) > groups_in(keys)), None)


def copied_rows(listing: Listing, keys: Sequence[Column]) -> list[int]:
    """The rows that repeat another in every cell, if most of those that repeat its keys do."""
    count = len(listing.rows)
    groups, firsts = group_by([column.key for column in keys], count)
    rows = np.flatnonzero(firsts[groups] != np.arange(count))
    half = len(rows) / 2
    for column in (*listing.values, *listing.labels):
        if len(rows) > half:
            whole = replace(column, cells=column.cells.stored_as(count, 1))
            rows = rows[~differ(whole, rows, firsts[groups[rows]])]
    found: list[int] = np.unique(listing.rows[rows]).tolist() if len(rows) > half else []
    return found
