"""Finds columns that two lists share, but that only keep their rows from matching.

Such are row numbers, as in the index that pandas saves, remarks, and a name that has changed.
"""

from collections.abc import Sequence

from xlmetrics.core.keys import count_groups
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


def without_row_numbers(pairs: list[KeyPair]) -> list[KeyPair]:
    """They go if the other keys are enough. With no header, also if more rows then match."""
    counters = [p for p in pairs if all(map(counts_rows, p)) and not holds_periods(p[0])]
    others = [pair for pair in pairs if pair not in counters]
    if counters and others and are_unique([first.key for first, _ in others]):
        return others
    named = [p for p in pairs if any(c.header or c.holds is not Content.NUMBERS for c in p)]
    return named if 0 < len(named) < len(pairs) and _matches(named) > _matches(pairs) else pairs


def hindering_keys(
    theirs: Listing, pairs: Sequence[KeyPair], time: Sequence[Column]
) -> list[list[KeyPair]]:
    """Sets of keys that tell no rows apart, and without which more rows match. The worst first."""
    shared = {column for _, column in pairs}
    # A snapshot or a model may tell the predictions apart too.
    own = readable(c for c in theirs.labels if c not in shared and is_label(c) and not c.lookup)

    def without(unwanted: Sequence[KeyPair]) -> list[KeyPair]:
        return [pair for pair in pairs if pair not in unwanted]

    def groups(keys: Sequence[KeyPair]) -> tuple[int, int]:
        return groups_in(c for c, _ in keys), groups_in([*own, *(c for _, c in keys)])

    every = groups(pairs)
    spare = [pair for pair in pairs if pair[0] not in time and groups(without([pair])) == every]
    found: dict[tuple[KeyPair, ...], int] = {}
    for order in (spare[::-1], spare) if spare else ():  # Of a code and its name, either may go.
        unwanted: list[KeyPair] = []
        for pair in order:
            if (rest := without([*unwanted, pair])) and groups(rest) == every:
                unwanted.append(pair)
        most = _matches(without(unwanted))
        hindering = tuple(p for p in unwanted if _matches([*without(unwanted), p]) < most)
        found[hindering] = most
    return [list(keys) for keys in sorted(found, key=lambda keys: -found[keys]) if keys]


def _matches(pairs: Sequence[KeyPair]) -> int:
    """How many combinations of keys both lists have."""
    apart = sum(groups_in(pair[side] for pair in pairs) for side in (0, 1))
    return apart - count_groups([matched_labels(*pair) for pair in pairs])
