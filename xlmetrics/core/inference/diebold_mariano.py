"""Whether one forecast's lead over another is more than chance.

The statistic is Diebold and Mariano's (1995): the total difference in loss, over its standard
error. With a horizon, for one series, the test is the published one. Otherwise the standard error
is this project's adaptation. docs/significance.md describes it, and how often it is wrong.
"""

from math import sqrt
from sys import float_info
from typing import Literal, NamedTuple

import numpy as np

from xlmetrics.core.errors import DomainError, UndefinedError
from xlmetrics.core.inference.distributions import t_p_value
from xlmetrics.core.inference.long_run import (
    TooLittleData,
    Totals,
    Variance,
    lagged_product,
    long_run_variance,
    totals_by,
    widest,
)
from xlmetrics.core.inference.rare_events import least_standard_error
from xlmetrics.core.inference.repeats import copies_of_each
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.samples.whole import Whole

MAX_HORIZON = 1000


class TTest(NamedTuple):
    """A statistic, with its degrees of freedom and its two-sided p-value."""

    statistic: float
    df: float
    p_value: float

    @classmethod
    def of(cls, total: float, variance: Variance) -> "TTest":
        statistic = total / sqrt(variance.value) if total else 0.0
        return cls(statistic, variance.df, t_p_value(statistic, variance.df))

    def __str__(self) -> str:
        p_value = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        degrees = f"{round(self.df, 1):,.10g} degree{'' if self.df == 1 else 's'} of freedom"
        return f"t = {self.statistic:z.2f} on {degrees}, {p_value}"


class Comparison(NamedTuple):
    """The statistic is positive when the second forecast has the smaller loss."""

    n: int
    test: TTest
    better: Literal["first", "second", "neither"]
    #: What the test took for granted.
    assumed: str
    #: The published test at horizon 1, on the rows; None where `test` is itself a published one.
    published: TTest | None

    @property
    def citation(self) -> str:
        """Which test this is, with the figures that a paper needs."""
        corrected = "with the correction of Harvey, Leybourne and Newbold (1997)"
        if self.published is None:
            return f"This is the Diebold-Mariano test, {corrected}: {self.test}."
        return (
            f"This is xlmetrics' own adaptation of the Diebold-Mariano test: {self.test}. "
            f"The published test at horizon 1, {corrected}, takes every row as independent: "
            f"{self.published}."
        )


def compare(
    actual: Floats,
    first: Floats,
    second: Floats,
    horizon: int | None,
    power: float,
    series: Indexes | None = None,
    period: Indexes | None = None,
) -> Comparison:
    """Test on the rows that all three have. A gap never shifts a lag.

    `series` numbers each row's series, and `period` ranks it in time; both count from 0. Without
    `period`, each series' rows are in time order. Rows of one series and period are added up.
    """
    sample = Whole((actual, first, second))
    n = sample.count
    if n < 2:
        raise UndefinedError("The test needs at least two rows with all three values.")
    lead, errors, rounding = sample.precisely(lambda fork: _loss_differences(fork, power))
    if np.ptp(lead) <= rounding:
        raise UndefinedError("The two losses differ by the same amount in every row.")
    total = float(lead.sum())
    deviations = lead - total / n
    used = ~(np.isnan(actual) | np.isnan(first) | np.isnan(second))
    if series is not None and not np.ptp(series[used]):
        series = None
    if abs(total) <= rounding * sqrt(n):
        total = 0.0
    better: Literal["first", "second", "neither"]
    better = "second" if total > 0 else "first" if total else "neither"
    if series is not None:
        clocks = [each[used] for each in (_likely_periods(series) if period is None else [period])]
        variance, assumed = _of_many_series(deviations, series[used], clocks, period, horizon or 1)
    else:
        clocks = [np.flatnonzero(used) if period is None else period[used]]
        variance, assumed = _of_one_series(totals_by(clocks[0], deviations), period, horizon)
        if horizon is not None:
            return Comparison(n, TTest.of(total, variance), better, assumed, None)
    # A pattern that repeats exactly has no slow waves, but one more row would move its total.
    of_rows = lagged_product(deviations)
    variance = Variance(max(variance.value, of_rows / n), variance.df)
    if (copies := copies_of_each(actual)) > 1 and np.ptp(actual[used]):
        cases = totals_by(np.unique(actual[used], return_inverse=True)[1], deviations)
        if widest(variance, of_cases := _across_series(cases)) is of_cases:
            variance = of_cases
            assumed = (
                f"Each actual value comes {copies} times, or a multiple of that, so the rows were "
                f"taken as repeats of {len(cases.sums):,} independent cases."
            )
    leader_first = errors[::-1] if total > 0 else errors
    least = max(least_standard_error(lead, leader_first, times) for times in clocks)
    if least**2 > variance.value:
        variance = Variance(least**2, variance.df)
        assumed += (
            " The margin was widened, as the lead is reversed in one row or stretch, and that may "
            "happen more often than these rows show."
        )
    published = TTest.of(total, Variance(of_rows * n / (n - 1), n - 1))
    return Comparison(n, TTest.of(total, variance), better, assumed, published)


def _of_one_series(
    periods: Totals, period: Indexes | None, horizon: int | None
) -> tuple[Variance, str]:
    what = f"The {len(periods.sums):,} {'rows' if periods.counts.max() == 1 else 'periods'}"
    if horizon is None:
        variance = long_run_variance(periods)
        order = "in the order given" if period is None else "as one series in time order"
        return variance, (
            f"{what} were taken {order} and, as errors may come in runs, "
            f"counted as {variance.pieces} independent stretches."
        )
    apart = "" if horizon == 1 else f" once they are {horizon} or more apart"
    return _at_horizon(periods, horizon), f"{what} were taken to be independent{apart}."


def _at_horizon(periods: Totals, horizon: int) -> Variance:
    """As in R's forecast::dm.test, with the correction of Harvey, Leybourne and Newbold (1997)."""
    n = len(periods.sums)
    if n < 2:
        raise TooLittleData("The test needs at least two periods.")
    if horizon > (most := min(n - 1, MAX_HORIZON)):
        raise DomainError(f"The horizon must be from 1 to {most} here, not {horizon}.")
    spaced = periods.spaced()
    variance = lagged_product(spaced) + 2 * sum(
        lagged_product(spaced, k) for k in range(1, horizon)
    )
    if variance <= 0:
        raise DomainError(
            "The variance estimate is not positive at this horizon; try a shorter one, or none."
        )
    return Variance(variance * n / (n + 1 - 2 * horizon + horizon * (horizon - 1) / n), n - 1)


def _of_many_series(
    deviations: Floats, series: Indexes, clocks: list[Indexes], period: Indexes | None, horizon: int
) -> tuple[Variance, str]:
    """`clocks` has the rows' periods or, where none are given, each likely version of them."""
    each = totals_by(series, deviations)
    across, count = _across_series(each), len(each.sums)
    if period is None and each.counts.max() == 1:
        return across, f"The {count:,} series, of one row each, were taken to be independent."
    of_rows = lagged_product(deviations)
    over_time = [
        long_run_variance(totals_by(times, deviations), horizon, of_rows) for times in clocks
    ]
    variance = widest(*(_two_way(time, across, of_rows) for time in over_time))
    order = ", each with its rows in the order given," if period is None else ""
    return variance, (
        f"The {count:,} series{order} were taken as a sample of such series, which may share "
        f"shocks and keep biases, and counted as {variance.pieces:,} independent pieces."
    )


def _across_series(series: Totals) -> Variance:
    """The jackknife that leaves out one series.

    The degrees of freedom are borrowed: Bell and McCaffrey derived them for their CR2 variance.
    """
    shares, count = series.shares, len(series.sums)
    leverage = shares**2 / (1 - shares)
    df = 1 / (lagged_product(shares) + float(leverage.sum()) ** 2 - lagged_product(leverage))
    return Variance(lagged_product(series.sums / (1 - shares)) * (count - 1) / count, df)


def _two_way(over_time: Variance, across: Variance, of_rows: float) -> Variance:
    """Shared shocks and lasting biases add up, and each estimate has the rows' own noise in it."""
    # Taking off a standard error more keeps chance in the two from passing for both causes.
    noise = of_rows * (1 + sqrt(2 / max(over_time.df, across.df)))
    # The degrees of freedom are added, which is our choice. The convention takes the smaller.
    both = Variance(over_time.value + across.value - noise, over_time.df + across.df)
    return widest(over_time, across, both)


def _likely_periods(series: Indexes) -> list[Indexes]:
    """Each row's place in its series if all start together and, should it differ, if all end so."""
    lengths = np.bincount(series)
    order = np.argsort(series, kind="stable")
    from_start = np.empty_like(order)
    from_start[order] = np.arange(len(series)) - (lengths.cumsum() - lengths)[series[order]]
    late = lengths.max() - lengths[series]
    return [from_start, from_start + late] if late.any() else [from_start]


def _loss_differences(sample: Whole, power: float) -> tuple[Floats, Floats, float]:
    """The differences, a line of errors for each model, and how much may be the data's rounding.

    The differences are in units of the largest loss where the two differ, and the errors in units
    of the largest error; the statistic has no unit.
    """
    actual, first, second = sample.columns
    errors = np.array([actual - first, actual - second])
    misses = [sample.finite(miss) for miss in np.abs(errors)]
    differ = misses[0] != misses[1]
    lead = np.zeros(sample.count)
    if not differ.any():
        return lead, errors, 0.0
    largest = np.maximum(*misses)[differ].max()
    losses = [np.asarray(miss[differ] / largest, np.float64) ** power for miss in misses]
    lead[differ] = losses[0] - losses[1]
    size = float(np.abs(actual[differ]).max() / largest) + 1
    errors = np.asarray(errors / max(miss.max() for miss in misses), np.float64)
    return lead, errors, 2 * max(power, 1) * size * float_info.epsilon
