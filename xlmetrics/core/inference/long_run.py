"""The variance of a total whose terms may come in runs.

It is read from the slowest cosine waves in the terms. Only that basis is from Lazarus, Lewis, Stock
and Watson (2018), who take fewer waves and weigh them equally; the rest is this project's.
Runs make the total vary more than those waves do. So the waves are fitted to first-order
autoregressions, from no runs to a random walk. The variance that each implies counts as far as it
fits, and doubt lowers the degrees of freedom. Terms that recur each season escape the slow waves,
so they are looked for apart.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import DomainError
from xlmetrics.core.inference.distributions import t_critical
from xlmetrics.core.precise import Floats, Indexes

FEWEST_PERIODS = 6
#: It is odd, so that the cuts fall alike from either end.
_MAX_STRETCHES = 63
_MAX_WAVES = 36
#: The time in which a correlation falls to 1/e, as a share of the data's span. First, no runs.
_RUN_LENGTHS = np.array([1e-12, *np.geomspace(1 / 128, 2, 9)])
#: More belief in no runs gives more power and more false findings; tests/simulation measures both.
_PRIOR = np.array([8, *[1] * 9])
#: By how many standard errors stretches may vary more than their rows, and show no shared shock.
_ONLY_NOISE = 1.5
_ODDS_IF_ONLY_NOISE = 2.5
#: With fewer rows to a period, their noise cannot be told from the period's shock.
_FEWEST_FOR_NOISE = 3
#: Quarters, weekdays, months, hours and weeks.
_SEASONS = (4, 7, 12, 24, 52)
#: With fewer, a season can raise the variance by less than the waves' doubt does.
_FEWEST_CYCLES = 3
#: How many standard errors a correlation across a season must reach to count.
_EVIDENT = 1.5


class TooLittleData(DomainError):
    """There are too few rows or periods for a test or an interval to hold its level."""


class Variance(NamedTuple):
    """An estimate of a total's variance, and its degrees of freedom."""

    value: float
    df: float

    @property
    def pieces(self) -> int:
        """How many independent values would tell as much."""
        return round(self.df) + 1


class Totals(NamedTuple):
    """Rows gathered by period or by series: each label, rising, with its sum and its rows."""

    labels: Indexes
    sums: Floats
    counts: Indexes

    @property
    def shares(self) -> Floats:
        """Each label's share of the rows."""
        return self.counts.astype(np.float64) / int(self.counts.sum())

    def spaced(self) -> Floats:
        """The sums, each at its label's distance from the first, with zeros between."""
        sums = np.zeros(self.labels[-1] - self.labels[0] + 1)
        sums[self.labels - self.labels[0]] = self.sums
        return sums


def lagged_product(values: Floats, lag: int = 0) -> float:
    """The sum of each value times the one `lag` places before it."""
    # einsum, because BLAS would start threads.
    return float(np.einsum("i,i", values[lag:], values[: len(values) - lag]))


def widest(*variances: Variance) -> Variance:
    """The one that gives the widest margin of error at the usual level."""
    if len(variances) == 1:
        return variances[0]
    return max(variances, key=lambda one: one.value * t_critical(0.95, one.df) ** 2)


def totals_by(labels: Indexes, values: Floats) -> Totals:
    """Add up the values that have the same label. Labels count from 0."""
    if (labels[1:] > labels[:-1]).all():
        return Totals(labels, values, np.ones(len(labels), np.intp))
    counts = np.bincount(labels)
    found = np.flatnonzero(counts)
    return Totals(found, np.asarray(np.bincount(labels, values), np.float64)[found], counts[found])


def long_run_variance(periods: Totals, horizon: int = 1, noise: float = 0) -> Variance:
    """From each period's deviations from the mean.

    A run is known to last `horizon` periods. Periods of many rows have a known `noise`: the
    variance that the total would have if the rows were independent.
    """
    _require_periods(len(periods.sums), horizon)
    if periods.counts.mean() < _FEWEST_FOR_NOISE:
        noise = 0
    return widest(_from_waves(periods, horizon, noise), *_from_seasons(periods))


def _from_waves(periods: Totals, horizon: int, noise: float) -> Variance:
    stretches = _stretches(periods)
    shares = stretches.shares
    # A stretch with few of the rows says little about the shocks in one with many.
    effective = round(1 / float(shares @ shares))
    if effective < FEWEST_PERIODS:
        raise TooLittleData(
            f"Most of the rows are in fewer than {FEWEST_PERIODS} periods or stretches of time, "
            "which is too few to tell a lasting difference from a passing one."
        )
    count = min(_MAX_WAVES, effective - 1, len(periods.sums) // horizon - 1)
    times = stretches.labels - stretches.labels[0]
    squares = lagged_product(stretches.sums)
    # Noise can hide a shock that lasts; but if it explains all, there is likely no shock to last.
    only_noise = squares <= noise * (1 + _ONLY_NOISE * sqrt(2 / effective))
    odds = _ODDS_IF_ONLY_NOISE if only_noise else 1
    hidden = 0 if only_noise else noise / squares
    model = _model(tuple(shares.tolist()), tuple(times.tolist()), count, hidden)
    amplitudes = model.waves @ stretches.sums
    if not (largest := float(np.abs(amplitudes).max())):
        return Variance(0.0, count)
    found = _fitted(amplitudes / largest, model, odds)
    return Variance(found.value * largest**2, found.df)


def _from_seasons(periods: Totals) -> Iterator[Variance]:
    """For each season across which terms are alike, an autoregression's variance at that lag."""
    count, spaced = len(periods.sums), periods.spaced()
    squares = lagged_product(spaced)
    present = periods._replace(sums=np.ones(count)).spaced()
    for season in _SEASONS:
        if not squares or _FEWEST_CYCLES * season > len(spaced):
            return
        pairs = lagged_product(present, season)
        if pairs < season:
            continue
        correlation = lagged_product(spaced, season) / pairs / (squares / count)
        if correlation * sqrt(pairs) > _EVIDENT:
            cycles = len(spaced) / season
            lags = np.arange(1, cycles)
            # The share of a period's counterparts that are not gaps.
            filled = pairs / (len(spaced) - season) * len(spaced) / count
            with np.errstate(under="ignore"):
                alike = float(((1 - lags / cycles) * min(correlation, 1) ** lags).sum())
            inflation = 1 + 2 * filled * alike
            yield Variance(squares * inflation, max(count / inflation - 1, 1))


def _require_periods(count: int, horizon: int) -> None:
    fewest = max(FEWEST_PERIODS, 2 * horizon)
    if count < fewest:
        raise TooLittleData(
            f"Telling a lasting difference from a passing one takes at least {fewest} periods, "
            f"and the data has {count}."
        )


def _stretches(periods: Totals) -> Totals:
    """Neighbouring periods in near-equal stretches, each labelled by its first plus its last."""
    count = len(periods.sums)
    parts = min(count, _MAX_STRETCHES)
    edges = (2 * count * np.arange(parts + 1) + parts) // (2 * parts)
    starts = edges[:-1]
    return Totals(
        periods.labels[starts] + periods.labels[edges[1:] - 1],
        np.add.reduceat(periods.sums, starts),
        np.add.reduceat(periods.counts, starts),
    )


class _Model(NamedTuple):
    """Cosines over the stretches and, for each run length, how they and the total would vary."""

    waves: Floats
    inverse_covariances: Floats
    log_determinants: Floats
    total_variances: Floats


@lru_cache(maxsize=16)  # It is most of the work on short data, and a sheet has few layouts.
def _model(
    row_shares: tuple[float, ...], places: tuple[int, ...], count: int, noise: float
) -> _Model:
    """`noise` is the share of the waves' variance that is known to have no runs."""
    shares, times = np.array(row_shares), np.array(places)
    # The first wave is flat, and gives the total. The others are made blind to the mean.
    waves = np.cos(np.pi * np.outer(np.arange(count + 1), shares.cumsum() - shares / 2))
    waves[1:] -= (waves[1:] @ shares)[:, None]
    # Distance is in time, so a gap keeps its width. Tiny exponentials would be slow.
    apart = np.abs(times[:, None] - times) / np.ptp(times)
    correlations = np.exp(np.maximum(-apart / _RUN_LENGTHS[:, None, None], -50))
    weighted = waves * np.sqrt(shares)
    covariances = weighted @ correlations @ weighted.T
    if noise:
        sizes = np.einsum("kii->k", covariances[:, 1:, 1:])[:, None, None]
        covariances = (1 - noise) * covariances * sizes[0] / sizes + noise * covariances[0]
    # The ridge is for stretches that a long gap makes all but simultaneous.
    among_waves = covariances[:, 1:, 1:] + 1e-10 * np.eye(count)
    return _Model(
        waves[1:],
        np.linalg.inv(among_waves),
        np.linalg.slogdet(among_waves)[1],
        covariances[:, 0, 0].copy(),
    )


def _fitted(amplitudes: Floats, model: _Model, odds: float) -> Variance:
    """Average over the run lengths, each weighed by how well it explains the amplitudes."""
    count = len(amplitudes)
    scales = model.inverse_covariances @ amplitudes @ amplitudes / count
    log_likelihood = -(model.log_determinants + count * np.log(scales)) / 2
    weights = _PRIOR * np.exp(log_likelihood - log_likelihood.max())
    weights[0] *= odds
    weights /= weights.sum()
    # 1 / variance is a mixture of gamma distributions. The one gamma with its mean and its mean
    # logarithm, by Thom's approximation, makes the statistic Student's t.
    precisions = 1 / (scales * model.total_variances)
    mean = weights @ precisions
    spread = float(np.log(mean) - weights @ np.log(precisions)) + 1 / count + 1 / (3 * count**2)
    return Variance(float(1 / mean), (1 + sqrt(1 + 4 * spread / 3)) / (2 * spread))
