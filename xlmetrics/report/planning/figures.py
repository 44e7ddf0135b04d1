"""What a planner needs: the latest period, levels, value added, items and exceptions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.keys import Grouping, Key, group_by
from xlmetrics.core.measure_list import choose
from xlmetrics.core.precise import Floats, Indexes, Mask
from xlmetrics.core.results import ResultTable
from xlmetrics.core.review import volumes as sums
from xlmetrics.core.review.error_sources import FEWEST_PERIODS, lasting_biases
from xlmetrics.core.review.levels import Level, Periods, by_level, by_period
from xlmetrics.core.scoring import compared, scores
from xlmetrics.core.sorting import order_by
from xlmetrics.core.tables.value_added import value_added
from xlmetrics.core.timeline import dates_of, months_since_1970, year_numbers
from xlmetrics.core.transforms.baselines import naive
from xlmetrics.core.transforms.ordering import in_time
from xlmetrics.load.calendars import year_start
from xlmetrics.report.measures import PLANNERS_MEASURES
from xlmetrics.report.series import Order
from xlmetrics.report.study import Study
from xlmetrics.text.fiscal import as_written, fiscal_period

#: BIAS says on which side the total is missed.
_SCORED = (*PLANNERS_MEASURES, *choose("BIAS"))
#: A common tolerance for items by month. `--measures "HITRATE(0.1)"` gives another.
(HIT_RATE,) = choose("HITRATE(0.2)")
RECENT_PERIODS = 3
ABC, XYZ = np.array(list("ABC")), np.array([*"XYZ", "Too short"])


class Change(NamedTuple):
    """From the period before the latest to the latest, for each label of a key."""

    key: Key
    #: A row of the data that has each label.
    rows: Indexes
    before: ResultTable
    after: ResultTable
    #: With that of the mix of volumes, they add up to the fall in WAPE.
    parts: Floats
    mix: float


def _values_in(data: Forecasts, rows: Indexes) -> Forecasts:
    """Without their keys and places, which would take more memory than the values."""
    actual, *models = (Quantity(q.name, q.values[rows]) for q in (data.actual, *data.models))
    return Forecasts(actual, tuple(models), None if data.weights is None else data.weights[rows])


class Planning:
    """Each part is worked out when it is first needed. The models, in order, are the steps."""

    def __init__(self, study: Study) -> None:
        self.study, self.series, self.peers = study, study.series, study.peers
        #: Of the focus, and of the other models that have the same rows.
        self.names = [model.name for model in study.peers.models]
        self.attributes = [key.take(study.series.rows) for key in study.found.attributes]

    def figures(self, rows: Mask, groups: Indexes | None = None, count: int = 1) -> ResultTable:
        """The focus in these rows, by group. The hit rate counts rows, whatever their weights."""
        kept = np.flatnonzero(rows & self.study.scored)
        if groups is not None:  # Sorted here, they need no sorting for each score.
            kept = kept[order_by(groups[kept], count)]
        data = _values_in(self.study.focused, kept)
        grouping = Grouping(kept * 0 if groups is None else groups[kept], np.arange(count))
        hits = scores(replace(data, weights=None), grouping, [HIT_RATE])[HIT_RATE.name]
        return ResultTable((*scores(data, grouping, _SCORED).columns, hits))

    # Periods.

    @cached_property
    def periods(self) -> Periods | None:
        """None unless there are several."""
        if self.series.periods is None:
            return None
        found = by_period(self.peers, self.series.periods.steps, _SCORED)
        return found if len(found.rows) > 1 else None

    @cached_property
    def _steps(self) -> Indexes:
        periods = self.series.periods
        return np.zeros(len(self.peers), np.intp) if periods is None else periods.steps

    @cached_property
    def latest_row(self) -> int:
        """A row of the latest period in which the focus is scored."""
        return int(np.where(self.study.scored, self._steps, -1).argmax())

    def last(self, count: int, *, ago: int = 0) -> Mask:
        """The rows of so many periods, up to the latest or to one that is so many before it."""
        end = self._steps[self.latest_row] - ago
        rows: Mask = (self._steps > end - count) & (self._steps <= end)
        return rows

    def has_same_periods(self, count: int, ago: int) -> bool:
        """Whether the last so many periods lack just those that the span so long before lacks."""
        assert self.periods is not None
        rows = self.periods.rows
        now, then = (self._steps[rows[self.last(count, ago=n)[rows]]] + n for n in (0, ago))
        return np.array_equal(now, then)

    @cached_property
    def gone(self) -> tuple[int, float]:
        """How many series of the period before are not scored in the latest, and their share."""
        if self.periods is None:
            return 0, 0
        groups, firsts = self.series.grouping
        before = self.last(1, ago=self.since(self.periods.rows[-2]) - 1)
        sizes = self.volumes(before, groups, len(firsts)).size
        is_gone = np.bincount(groups, self.last(1) & self.study.scored, len(firsts)) == 0
        return int(np.count_nonzero(sizes[is_gone])), float(
            sizes[is_gone].sum() / (sizes.sum() or 1)
        )

    @cached_property
    def latest(self) -> ResultTable:
        return self.figures(self.last(1))

    def by_period(self, name: str) -> Floats:
        """A figure of the focus in each of `periods`."""
        found = self.periods
        return found.table[name].values[:: len(self.peers.models)] if found else np.array([])

    def since(self, row: int) -> int:
        """How many periods there are from this row's to the latest, with both."""
        return int(self._steps[self.latest_row] - self._steps[row]) + 1

    @property
    def season(self) -> int | None:
        """How many periods make a season. A column of hours beside the dates makes none."""
        if self.series.periods is None:
            return None
        outer, *inner = self.peers.time
        return None if inner and not year_numbers(outer).any() else self.series.periods.season

    @cached_property
    def year_start_row(self) -> int | None:
        """A row of the first scored period of the latest year, if the periods tell the year."""
        if self.periods is None:
            return None
        rows, (outer, *inner) = self.periods.rows, self.peers.time
        labels = outer.at(rows).tolist()
        fiscal = [fiscal_period(x if isinstance(x, str) else as_written(x) or "") for x in labels]
        if inner and year_numbers(outer)[outer.codes[rows]].all():
            years = outer.codes[rows]
        elif (days := dates_of(outer, rows)) is not None:
            # An ISO week is in the year of its Thursday.
            days = days + 3 * all(each and each.unit == "W" for each in fiscal)
            months = months_since_1970(days)
            years = (months - ((year_start(self.study.settings) or 1) - 1)) // 12
        elif all(fiscal):
            years = np.array([each.year for each in fiscal if each])
        else:
            return None
        return int(rows[(years == years[-1]).argmax()])

    @cached_property
    def labels(self) -> list[Key]:
        """What a planner may look at the items by: the chosen groups, attributes, outer keys."""
        own = {key.name for key in (*self.peers.time, *self.peers.keys)}
        own |= {key.name for key in self.study.found.descriptions}
        others = (key for key in (*self.study.group_keys, *self.attributes) if key.name not in own)
        every = (*others, *self.peers.keys[:-1])
        return list({key.name: key for key in every}.values())

    @cached_property
    def changes(self) -> list[Change]:
        """By each of `labels`, or else by series. None if an accuracy is cut off at zero."""
        if self.periods is None or not (self.by_period("WAPE")[-2:] <= 1).all():
            return []
        spans = self.last(1, ago=self.since(self.periods.rows[-2]) - 1), self.last(1)
        return [self._change(key, spans) for key in self.labels or self.peers.keys]

    def _change(self, key: Key, spans: Sequence[Mask]) -> Change:
        groups, firsts = group_by([key], len(self.peers))
        before, after = (self.figures(rows, groups, len(firsts)) for rows in spans)
        both = (self.volumes(rows, groups, len(firsts)) for rows in spans)
        parts, mix = sums.parts_of_change(*both)
        kept = np.flatnonzero(before["N"].values + after["N"].values)
        kept = kept[np.argsort(-np.abs(parts[kept]), kind="stable")]
        return Change(key, firsts[kept], before.take(kept), after.take(kept), parts[kept], mix)

    def volumes(self, rows: Mask, groups: Indexes, count: int) -> sums.Volumes:
        kept = np.flatnonzero(rows)
        return sums.volumes(_values_in(self.study.focused, kept), groups[kept], count)

    # Levels and steps.

    @cached_property
    def levels(self) -> list[Level]:
        return by_level(self.peers, self.attributes, _SCORED)

    @cached_property
    def value_added(self) -> ResultTable | None:
        """None unless the last value and the steps have rows in common."""
        if self.series.order is not Order.KNOWN:
            return None
        table = value_added(self.study.data)
        return None if np.isnan(table["WAPE"].values).any() else table

    @cached_property
    def _all_steps(self) -> Forecasts:
        """From Naive on, if `value_added` has it."""
        data = self.study.data
        if not self.value_added:
            return data
        first = naive(data, in_time(data, self.series.grouping))
        return replace(data, models=(first, *data.models))

    @cached_property
    def common_steps(self) -> tuple[Forecasts, Indexes]:
        """The steps on the rows that all have; and those."""
        data = self._all_steps
        rows = np.flatnonzero(np.logical_and.reduce(list(map(data.scored, data.models))))
        return _values_in(data, rows), rows

    def gain_between(self, before: int, after: int) -> tuple[float, int]:
        """In WAPE, on every row that these two steps have; and how many those are."""
        data = self._all_steps
        data = replace(data, models=(data.models[before], data.models[after]), keys=(), time=())
        table = compared(data, data.grouping(), choose("WAPE"))
        return float(-np.diff(table["WAPE"].values)[0]), int(table["N"].values[0])

    @property
    def later_steps(self) -> range:
        """The places in `common_steps` of the models that follow another, Naive aside."""
        data, rows = self.common_steps
        count = len(data.models)
        return range(count - len(self.study.names) + 1, count if rows.size else 0)

    def overrides_by(self, groups: Indexes, count: int) -> dict[int, list[sums.Overrides]]:
        """Up, then down, for each of `common_steps` but the first, as shares of the actuals."""
        data, _ = self.common_steps
        sizes = np.bincount(groups, np.abs(data.actual.values) * sums.weights_of(data), count)
        return {
            step: [
                side._replace(saved=sums.share_of(side.saved, sizes.astype(float)))
                for side in sums.overrides(data, step, groups, count)
            ]
            for step in range(1, len(data.models))
        }

    @cached_property
    def overrides(self) -> dict[int, list[sums.Overrides]]:
        return self.overrides_by(self.common_steps[1] * 0, 1)

    # Items.

    @cached_property
    def items(self) -> sums.Volumes:
        groups, firsts = self.series.grouping
        return sums.volumes(self.study.focused, groups, len(firsts))

    @cached_property
    def values(self) -> Floats:
        """Each series' actual values by weight, in the scored periods, forecast or not."""
        (groups, firsts), data = self.series.grouping, self.peers
        is_within = self.last(self.since(self.periods.rows[0]) if self.periods else 1)
        values = np.where(is_within, data.actual.values * sums.weights_of(data), 0)
        return np.bincount(groups, np.nan_to_num(values), len(firsts)).astype(np.float64)

    @cached_property
    def classes(self) -> tuple[Indexes, Indexes]:
        """Each series' ABC class, and its XYZ class."""
        (groups, firsts), actual = self.series.grouping, self.peers.actual.values
        is_past = (self._steps <= self._steps[self.latest_row]) & (self.periods is not None)
        so_far = np.where(is_past, actual, np.nan)
        return sums.abc_classes(self.values), sums.xyz_classes(so_far, groups, len(firsts))

    @cached_property
    def by_class(self) -> tuple[Indexes, ResultTable]:
        """Each series' cell, counted along the rows A, B and C; and each cell's figures."""
        abc, xyz = self.classes
        cells, count = abc * len(XYZ) + xyz, len(ABC) * len(XYZ)
        return cells, self.figures(self.study.scored, cells[self.series.grouping.groups], count)

    @cached_property
    def misses(self) -> Floats:
        """Each row's absolute error by weight, with zero for a gap. NaN if it has no weight."""
        actual, forecast = map(np.nan_to_num, self.peers.pair())
        return np.abs(actual - forecast) * sums.weights_of(self.peers)

    @cached_property
    def exceptions(self) -> dict[str, Indexes]:
        """Rows of the latest period, the largest miss first."""
        rows = np.flatnonzero(self.last(1))
        rows = rows[np.argsort(-self.misses[rows], kind="stable")]
        rows = rows[self.misses[rows] != 0]
        actual, forecast = (values[rows] for values in self.peers.pair())
        return {
            "Largest miss": rows[~np.isnan(actual + forecast + self.misses[rows])],
            "Sold with no forecast": rows[(actual > 0) & (np.nan_to_num(forecast) == 0)],
            "Forecast with no sales": rows[(forecast > 0) & (np.nan_to_num(actual) == 0)],
        }

    @property
    def bias_keys(self) -> tuple[Key, ...]:
        """The groups, or the series where the groups are periods or there are none."""
        names = {key.name for key in self.peers.time}
        keys = tuple(key for key in self.study.group_keys if key.name not in names)
        return keys or self.peers.keys

    @cached_property
    def lasting_biases(self) -> ResultTable | None:
        """None if the periods are too few to show any."""
        if self.periods is None or len(self.periods.rows) < FEWEST_PERIODS:
            return None
        return lasting_biases(replace(self.study.focused, keys=self.bias_keys))

    @cached_property
    def biased_volumes(self) -> sums.Volumes:
        """For each row of `lasting_biases`."""
        assert self.lasting_biases is not None
        groups, firsts = group_by(self.bias_keys, len(self.peers))
        biased = groups[self.lasting_biases["Row"].values]
        every = sums.volumes(self.study.focused, groups, len(firsts))
        return sums.Volumes(*(values[biased] for values in every))
