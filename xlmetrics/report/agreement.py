"""How a method of measurement agrees with a reference: AGREEMENT's figures, and its bias."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.inference.distributions import t_p_value
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.precise import Floats
from xlmetrics.core.results import ResultTable
from xlmetrics.core.review.ranking import SIGNIFICANT
from xlmetrics.core.scoring import scores
from xlmetrics.core.tables.agreement import FIGURES, agreement


class Estimate(NamedTuple):
    value: float
    lower: float
    upper: float


class Trend(NamedTuple):
    """Of the differences with the size of the measurement."""

    correlation: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Agreement:
    reference: Floats
    measured: Floats

    @cached_property
    def table(self) -> ResultTable | None:
        """None if the pairs are too few."""
        try:
            return agreement(_paired(self.reference, self.measured))
        except MetricError:
            return None

    def __getitem__(self, figure: str) -> Estimate:
        assert self.table is not None
        columns = (self.table[name].values for name in ("Estimate", "Lower", "Upper"))
        return Estimate(*(float(values[FIGURES.index(figure)]) for values in columns))

    @property
    def means(self) -> Floats:
        return self.reference / 2 + self.measured / 2

    @property
    def differences(self) -> Floats:
        return self.measured - self.reference

    @property
    def _rounding(self) -> float:
        """Differences that are equal on paper differ in the values' last digits."""
        return float(np.abs(self.means).max()) / 2**48

    @property
    def within_limits(self) -> int:
        low, high = self["Lower limit"].value, self["Upper limit"].value
        differences, slack = self.differences, self._rounding
        return int(np.count_nonzero((differences >= low - slack) & (differences <= high + slack)))

    @cached_property
    def trend(self) -> Trend | None:
        """Regresses the differences on the means. None if either method never varies."""
        if not (np.ptp(self.reference) and np.ptp(self.measured) and np.ptp(self.means)):
            return None
        if np.ptp(self.differences) <= self._rounding:
            return Trend(0, 1)
        data, freedom = _paired(self.means, self.differences), len(self.means) - 2
        r = float(scores(data, data.grouping(), [MEASURES["CORREL"]])["CORREL"].values[0])
        return Trend(r, t_p_value(r * sqrt(freedom / (1 - r * r)), freedom) if abs(r) < 1 else 0)

    @property
    def bias(self) -> str:
        """Proportional, Constant, Neither is shown, or Not known."""
        if self.table is None or self.trend is None:
            return "Not known"
        if self.trend.p_value < SIGNIFICANT:
            return "Proportional"
        mean = self["Mean difference"]
        return "Constant" if mean.lower > 0 or mean.upper < 0 else "Neither is shown"


def _paired(first: Floats, second: Floats) -> Forecasts:
    return Forecasts(Quantity("", first), (Quantity("", second),))
