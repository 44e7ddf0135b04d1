"""Finds columns that two lists share, but that only keep their rows from matching.

Such are row numbers, as in the index that pandas saves, remarks, and a name that has changed.
"""

from collections.abc import Sequence

import numpy as np

from xlmetrics.core.keys import group_by
from xlmetrics.detect.lists import are_unique, groups_in, readable
from xlmetrics.detect.meanings import counts_rows, holds_periods, is_label
from xlmetrics.load.column import Column, Content
from xlmetrics.load.listing import Listing
from xlmetrics.load.lookups import matched_labels

#: A column of the list of actual values, and one of the list of predictions.
KeyPair = tuple[Column, Column]


def names_each_row(listing: Listing, column: Column) -> bool:
    """Whether no two rows of the sheet share a label."""
    rows = len(listing.rows) // max(1, len(listing.values[0].parts))
    return len(column.key.labels) == rows > 1 and bool(column.number)


def is_index(listing: Listing, column: Column) -> bool:
    """Numbers with no header, one for each row."""
    return column.holds is Content.NUMBERS and not column.header and names_each_row(listing, column)


def without_row_numbers(ours: Listing, theirs: Listing, pairs: list[KeyPair]) -> list[KeyPair]:
    """They go if the other keys are enough. An index also goes if it hinders the match."""
    counters = [p for p in pairs if all(map(counts_rows, p)) and not holds_periods(p[0])]
    others = [pair for pair in pairs if pair not in counters]
    if counters and others and are_unique([first.key for first, _ in others]):
        return others
    others = [pair for pair in pairs if not is_index(ours, pair[0])]
    is_hindering = others != pairs and hindering_keys(ours, theirs, pairs, [c for c, _ in others])
    return others if is_hindering else pairs


def hindering_keys(
    ours: Listing, theirs: Listing, pairs: Sequence[KeyPair], needed: Sequence[Column]
) -> list[list[KeyPair]]:
    """Sets of keys that tell no rows apart, and without which more rows match. The worst first."""
    shared = {column for _, column in pairs}
    # A snapshot or a model may tell the predictions apart too.
    own = readable(c for c in theirs.labels if c not in shared and is_label(c) and not c.lookup)

    def without(unwanted: Sequence[KeyPair]) -> list[KeyPair]:
        return [pair for pair in pairs if pair not in unwanted]

    def groups(keys: Sequence[KeyPair]) -> tuple[int, int]:
        """Lines that only their numbers tell apart may be added up, so those do not count."""
        labels = (column for column, _ in keys if not names_each_row(ours, column))
        return groups_in(labels), groups_in([*own, *(column for _, column in keys)])

    every = groups(pairs)
    spare = [p for p in pairs if p[0] not in needed and groups(without([p])) == every]
    found: dict[tuple[KeyPair, ...], int] = {}
    for order in (spare[::-1], spare) if spare else ():  # Of a code and its name, either may go.
        unwanted: list[KeyPair] = []
        for pair in order:
            if (rest := without([*unwanted, pair])) and groups(rest) == every:
                unwanted.append(pair)
        most = partnered(without(unwanted))
        hindering = tuple(p for p in unwanted if partnered([*without(unwanted), p]) < most)
        found[hindering] = most
    return [list(keys) for keys in sorted(found, key=lambda keys: -found[keys]) if keys]


def partnered(pairs: Sequence[KeyPair]) -> int:
    """How many rows of the second list have a partner in the first."""
    keys, count = [matched_labels(*pair) for pair in pairs], len(pairs[0][0].key.codes)
    groups = group_by(keys, len(keys[0].codes)).groups
    return int(np.isin(groups[count:], groups[:count], kind="table").sum())
