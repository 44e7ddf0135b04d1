"""Many series added up before they are scored: level by level, and period by period."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.keys import Key, count_groups, group_by
from xlmetrics.core.measure import Measure
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.results import ResultTable
from xlmetrics.core.scoring import compared, scores
from xlmetrics.core.transforms.sums import summed


class Level(NamedTuple):
    #: What still tells the sums of one period apart; None for the rows as they are.
    keys: tuple[Key, ...] | None
    #: A row for each model.
    table: ResultTable

    @property
    def n(self) -> int:
        return int(self.table["N"].values[0])


class Periods(NamedTuple):
    """The periods that have a scored row, oldest first."""

    #: A row of the data in each.
    rows: Indexes
    actual: Floats
    #: A row of totals for each model.
    predicted: Floats
    #: A row for each period and model, from the rows as they are.
    table: ResultTable


def by_level(
    data: Forecasts, attributes: Sequence[Key], measures: Sequence[Measure]
) -> list[Level]:
    """From the single row up to the total for each period. The keys come outermost first."""
    whole = replace(data, keys=(), time=())
    everything = whole.grouping()
    levels = [Level(None, compared(whole, everything, measures))]
    nested = [data.keys[:depth] for depth in range(len(data.keys), 0, -1)]
    seen: list[Indexes] = []
    for keys in (*nested, *((k,) for k in data.keys[1:]), (), *((k,) for k in attributes)):
        sums = group_by((*keys, *data.time), len(data))
        # A description makes the same sums as its code.
        if len(sums.firsts) < len(data) and not any(np.array_equal(sums.groups, s) for s in seen):
            seen.append(sums.groups)
            sum_by = (Key("", sums.groups, sums.firsts),)
            level = Level(keys, compared(replace(whole, sum_by=sum_by), everything, measures))
            if not any(_adds_nothing(level, finer) for finer in levels):
                levels.append(level)
    return sorted(levels, key=lambda level: -level.n)


def in_hierarchy(levels: Sequence[Level], series: Indexes) -> list[Level]:
    """First each level that sums the one before, then those that cut across, and last the total.

    `series` has a row of each.
    """
    chain = list(levels[:1])
    for level in levels[1:]:
        finer, keys = ([k.take(series) for k in each.keys or ()] for each in (chain[-1], level))
        if keys and (not finer or count_groups([*finer, *keys]) == count_groups(finer)):
            chain.append(level)
    rest = [level for level in levels if not any(level is each for each in chain)]
    return chain + sorted(rest, key=lambda level: not level.keys)


def _adds_nothing(level: Level, finer: Level) -> bool:
    return level.n == finer.n and (finer.keys is None or set(level.keys or ()) <= set(finer.keys))


def by_period(data: Forecasts, steps: Indexes, measures: Sequence[Measure]) -> Periods:
    """`steps` has each row's period. The models must have the same rows."""
    period = Key("", steps + 1, np.arange(steps.max() + 2))
    data = replace(data, keys=(period,))
    grouping, count = data.grouping(), len(data.models)
    totals = summed(replace(data, keys=(), sum_by=(period,)))
    scored = np.flatnonzero(totals.scored(totals.models[0]))
    order = scored[np.argsort(steps[grouping.firsts[scored]])]
    return Periods(
        grouping.firsts[order],
        totals.actual.values[order],
        np.array([model.values[order] for model in totals.models]),
        scores(data, grouping, measures).take_runs(order, count),
    )
