"""Repeated cross-validation scores each case several times, which is no new evidence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import UndefinedError
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.inference.repeats import copies_of_each
from xlmetrics.core.keys import Key, count_groups, number_distinct
from xlmetrics.core.review.ranking import unweighted
from xlmetrics.core.transforms.common_rows import common_rows

#: Actual values can stand for cases if this share of them differ, which allows for a few ties.
_DISTINCT = 0.9


class Cases(NamedTuple):
    #: Each row's case. It has no name if the actual values stand for it; None if nothing can.
    key: Key | None


def repeated_cases(data: Forecasts, names: Sequence[Key], *, has_repeats: bool) -> Cases | None:
    """None if no case recurs. `data.keys` are the folds, and one of `names` may name the cases."""
    values, rows = Key("", *number_distinct(data.actual.values)), len(data)
    for key in names:
        if (count := count_groups([key])) == count_groups([key, values]):
            return Cases(key) if count < rows else None
    distinct, times = len(values.labels), copies_of_each(data.actual.values)
    differ_in_folds = count_groups([*data.keys, values]) >= _DISTINCT * rows
    if differ_in_folds and distinct < rows and (has_repeats or _recur_alike(values)):
        return Cases(values)
    if times > 1 and distinct * times >= _DISTINCT * rows:
        return Cases(values)
    return Cases(None) if has_repeats and distinct < rows else None


def _recur_alike(values: Key) -> bool:
    """Whether nearly all counts are multiples of the usual one. Whole numbers tie by chance."""
    counts = np.bincount(values.codes)
    usual = np.bincount(counts).argmax()
    return bool(usual > 1 and np.mean(counts % usual == 0) >= _DISTINCT)


def once_each(data: Forecasts, cases: Key | None, power: int) -> Forecasts:
    """A row for each case, whose |error| ** power is the mean of its repeats'."""
    if cases is None:
        raise UndefinedError(
            "Cases are scored in several repeats, and no column says which rows are one case."
        )
    data = unweighted(common_rows(data), power)
    rows = np.flatnonzero(np.logical_and.reduce(list(map(data.scored, data.models))))
    groups, firsts = number_distinct(cases.codes[rows])

    def of_cases(model: Quantity) -> Quantity:
        losses = np.abs(data.actual.values - model.values)[rows] ** power
        means = np.bincount(groups, losses) / np.bincount(groups)
        return replace(model.take(rows[firsts]), values=means ** (1 / power))

    zeros = replace(data.actual.take(rows[firsts]), values=np.zeros(len(firsts)))
    return Forecasts(zeros, tuple(map(of_cases, data.models)))
