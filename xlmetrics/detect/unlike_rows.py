"""Finds rows that may not belong in a sum: copies, and values of another kind."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlmetrics.core.keys import codes_in_use, group_by
from xlmetrics.detect.lists import groups_in, readable
from xlmetrics.load.column import Column, Content
from xlmetrics.load.listing import Listing
from xlmetrics.load.lookups import differ
from xlmetrics.sheet.display import label
from xlmetrics.sheet.header_words import names_kind_of_value, names_undoing

#: A column with more labels than this holds names, and not the kinds of a line.
_MOST_KINDS = 20


def kind_column(listing: Listing, keys: Sequence[Column]) -> Column | None:
    """One such as Status or Currency, if it differs among rows that have the same keys."""
    kinds = readable(c for c in listing.labels if names_kind_of_value(c.header) and not c.lookup)
    return next((c for c in kinds if groups_in([*keys, c]) > groups_in(keys)), None)


def undoing_column(listing: Listing) -> Column | None:
    """One that marks some lines as returns or the like, although they have the sign of a sale."""
    texts = (c for c in listing.labels if c.holds is Content.TEXT or names_undoing(c.header))
    few = (
        c for c in texts if not c.lookup and len(codes_in_use(c.cells.codes[:, 0])) <= _MOST_KINDS
    )
    for column in readable(few):
        key, signs = column.key, np.sign(np.nan_to_num(listing.values[0].numbers))
        is_marked = np.array([names_undoing(label(each)) for each in key.labels.tolist()])
        marked = is_marked[key.codes]
        is_flag = names_undoing(column.header) and len(key.labels) <= 3  # Yes, no or blank.
        if is_flag and not marked.any():  # It is set on the fewer lines.
            marked = key.codes != np.bincount(key.codes).argmax()
        if signs[marked].sum() * signs[~marked].sum() > 0:
            return column
    return None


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
