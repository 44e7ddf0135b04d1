"""Finds the columns of two tables that say the same thing."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.transforms.matching import joined
from xlmetrics.detect.false_keys import KeyPair, partnered
from xlmetrics.detect.lists import readable
from xlmetrics.detect.meanings import counts_rows, holds_periods
from xlmetrics.load.calendars import on_one_calendar
from xlmetrics.load.column import Column, Content
from xlmetrics.sheet.header_words import folded

#: A column with this many labels, and this many times another's, numbers documents and not items.
_MANY, _LOPSIDED = 10_000, 20


def alike_labels(
    ours: Sequence[Column], theirs: Sequence[Column], *, by_periods: bool = True
) -> list[KeyPair]:
    """Columns with the same header, then any with mostly the same labels, then dates."""
    pairs: dict[Column, Column] = {}
    for alike in (_have_one_header, _share_labels, _are_both_dates)[: 2 + by_periods]:
        for column in (each for each in ours if each not in pairs):
            free = (other for other in theirs if other not in pairs.values())
            if partner := next((other for other in free if alike(column, other)), None):
                pairs[column] = partner
    return sorted(pairs.items(), key=lambda pair: ours.index(pair[0]))


def _have_one_header(first: Column, second: Column) -> bool:
    are_indexes = first.number == second.number == 1 and first.holds is second.holds
    return folded(first.header) == folded(second.header) and bool(first.header or are_indexes)


def _share_labels(first: Column, second: Column) -> bool:
    if any(holds_periods(column) or counts_rows(column) for column in (first, second)):
        return False
    with suppress(MetricError):
        counts = [len(column.key.labels) for column in (first, second)]
        if max(counts) > max(_MANY, _LOPSIDED * min(counts)):
            return False
        return count_shared_labels(first, second) > min(counts) / 2
    return False


def count_shared_labels(first: Column, second: Column) -> int:
    """Of those that a match takes for the same."""
    keys = on_one_calendar([column.key.take(np.zeros(0, np.intp)) for column in (first, second)])
    return sum(len(key.labels) for key in keys) - len(joined(*keys).labels)


def _are_both_dates(first: Column, second: Column) -> bool:
    are_alike = first.holds is second.holds is not Content.NUMBERS
    return are_alike and holds_periods(first) and holds_periods(second)


def other_pairings(
    ours: Sequence[Column], theirs: Sequence[Column], pairs: Sequence[KeyPair]
) -> list[dict[KeyPair, KeyPair]]:
    """Changes to the pairs that give as many rows a partner. The best first.

    Stores and items may both be numbered from 1, and one town is both origin and destination.
    """
    loose = [pair for pair in pairs if not _have_one_header(*pair) and _share_labels(*pair)]
    used = {column for pair in pairs for column in pair}
    changes = [{(a, b): (a, d), (c, d): (c, b)} for (a, b), (c, d) in combinations(loose, 2)]
    changes = [each for each in changes if all(_may_match(*pair) for pair in each.values())]
    for a, b in loose:
        rivals = [(c, b) for c in ours if c not in used and _may_match(c, b) and _differ(c, a)]
        rivals += [(a, d) for d in theirs if d not in used and _may_match(a, d) and _differ(d, b)]
        changes += [{(a, b): pair} for pair in rivals]

    def matched(change: dict[KeyPair, KeyPair]) -> int:
        keys = [change.get(pair, pair) for pair in pairs]
        return partnered(keys) + partnered([pair[::-1] for pair in keys])

    return sorted((c for c in changes if matched(c) >= matched({})), key=matched, reverse=True)


def _may_match(first: Column, second: Column) -> bool:
    """A quick look spares long columns of descriptions their reading as codes and dates."""
    if first.holds is second.holds is Content.TEXT and readable([first, second])[1:]:
        ours, theirs = (map(str, column.key.labels.tolist()) for column in (first, second))
        if {text.strip().lower() for text in ours}.isdisjoint(t.strip().lower() for t in theirs):
            return False
    return _share_labels(first, second)


def _differ(first: Column, second: Column) -> bool:
    ours, theirs = np.split(joined(first.key, second.key).codes, 2)
    return not np.array_equal(ours, theirs)
