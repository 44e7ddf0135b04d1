"""A confidence interval for a measure.

It is the bias-corrected and accelerated bootstrap (Efron, 1987). Given a block, it draws circular
blocks, and widens its tails by Student's t (Hesterberg, 2015). Otherwise it draws fewer pairs than
there are, as errors that come in runs hold less evidence, and repeats them to fill each resample.
It then allows for rare events, and for cases that are repeated; these steps are this project's.
Either way each bound is the measure of some pairs, and so a value that it can take.
"""

from math import ceil, log2, sqrt
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import DomainError, UndefinedError
from xlmetrics.core.inference import jackknife, rare_events
from xlmetrics.core.inference.distributions import NORMAL, t_critical
from xlmetrics.core.inference.long_run import (
    FEWEST_PERIODS,
    TooLittleData,
    Totals,
    long_run_variance,
)
from xlmetrics.core.inference.repeats import copies_of_each
from xlmetrics.core.measure import Measure
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.samples.whole import Whole
from xlmetrics.core.subsets import MAX_WORK, on_subsets

RESAMPLES = 2000
MAX_PAIRS = MAX_WORK // RESAMPLES
MAX_LEVEL = 0.999
_JACKKNIFE_PARTS = 100
#: With no block, some of the work goes to measuring the runs instead.
_RESAMPLES_OF_RUNS = 1000
#: With fewer, a measure such as RSQUARED runs to absurd values.
_FEWEST_DRAWN = 5
#: So few pairs are drawn that the bounds lie about this many standard deviations out, where there
#: are still draws enough to read them from.
_REACH = NORMAL.inv_cdf(0.975)
#: Runs in the errors widen any measure's interval by at least this share of what they do to BIAS's.
#: Squared errors have runs about half as long, and show them too faintly to be relied on alone.
_SHARE_OF_RUNS = 0.6
#: A sample seldom has the rare large misses that skew a measure, so this share more is allowed.
_HIDDEN_SKEW = 0.7
_SEED = 1979


class Interval(NamedTuple):
    """A measure's value, and the range that its value on all such data probably lies in."""

    n: int
    estimate: float
    lower: float
    upper: float
    #: What the interval took for granted, in one sentence.
    assumed: str


class _Resampling(NamedTuple):
    """The measure on each resample, and what it takes to read an interval from them."""

    draws: Floats
    #: The interval covers what each of these would give.
    accelerations: tuple[float, ...]
    #: How many of the draws' standard deviations the interval extends to either side.
    reach: float
    assumed: str
    #: The measure, had a rare event come more often or been larger. The interval covers these too.
    if_worse: tuple[float, ...] = ()


def confidence_interval(
    actual: Floats, predicted: Floats, measure: Measure, level: float, block: int | None
) -> Interval:
    """Resample the pairs, `block` neighbours at a time or else as their runs call for.

    The same data gives the same interval.
    """
    sample = Whole((actual, predicted))
    estimate = measure.value(sample, measure.options)
    _check_size(sample.count, level, block)
    if block is None:
        found = _allowing_for_runs(measure, *_either_way_up(actual, predicted), level)
    else:
        found = _in_blocks(_scorer(measure, *sample.columns), sample.count, level, block)
    draws = found.draws[~np.isnan(found.draws)]
    if len(draws) < len(found.draws) * (0.5 if block is None else (1 + level) / 2):
        raise UndefinedError(f"{measure.name} is undefined on too many resamples of these pairs.")
    tails = _tails(estimate, draws, found)
    lower, upper = np.quantile(draws, [min(tails), max(tails)], method="nearest").tolist()
    assumed = found.assumed
    if block is None:
        lower, upper = min(lower, estimate), max(upper, estimate)
        if beyond := [value for value in found.if_worse if value < lower or value > upper]:
            lower, upper = min(lower, *beyond), max(upper, *beyond)
            assumed += " The interval was widened for large misses that these rows may not show."
    return Interval(sample.count, estimate, lower, upper, assumed)


def _check_size(n: int, level: float, block: int | None) -> None:
    if level > MAX_LEVEL:
        raise DomainError(f"The level may be at most {MAX_LEVEL}; resampling cannot tell more.")
    # With fewer, even the span from the least to the greatest would miss the centre too often.
    units = max(2, ceil(1 - log2(1 - level)))
    fewest = max(units, FEWEST_PERIODS) if block is None else units * block
    if n < fewest:
        raise TooLittleData(
            f"An interval at this level needs at least {fewest} pairs"
            f"{f' for blocks of {block}' if block and block > 1 else ''}, and there are {n}."
        )
    if n > MAX_PAIRS:
        raise DomainError(_too_many(n))


def _too_many(n: int) -> str:
    return f"An interval can be made from at most {MAX_PAIRS:,} pairs, and there are {n:,}."


def _scorer(measure: Measure, actual: Floats, predicted: Floats) -> jackknife.Scorer:
    n = len(actual)
    return lambda count, rows_of: (
        on_subsets(measure, actual, predicted, (count, n), rows_of, _too_many(n)).values
    )


def _in_blocks(score: jackknife.Scorer, n: int, level: float, block: int) -> _Resampling:
    units = n // block
    parts = min(units, _JACKKNIFE_PARTS)
    rows = np.arange(n)

    def resamples(start: int, stop: int) -> Indexes:
        drawn = _random_rows(n, start, stop, ceil(n / block))
        if block > 1:
            drawn = (drawn[:, :, None] + np.arange(block)).reshape(stop - start, -1)[:, :n] % n
        return drawn

    def all_but_a_part(start: int, stop: int) -> Indexes:
        return np.where(rows * parts // n == np.arange(start, stop)[:, None], -1, rows)

    return _Resampling(
        score(RESAMPLES, resamples),
        (jackknife.skewness(jackknife.influence(score(parts, all_but_a_part))) / 6,),
        sqrt(units / (units - 1)) * t_critical(level, units - 1),
        f"The {n:,} pairs were taken to be independent."
        if block == 1
        else f"The {n:,} pairs were taken as {units:,} independent stretches of {block:,}.",
    )


def _either_way_up(actual: Floats, predicted: Floats) -> tuple[Floats, Floats, Indexes]:
    """The pairs and their positions, in an order that reversing the rows does not change."""
    times = np.flatnonzero(~(np.isnan(actual) | np.isnan(predicted)))
    actual, predicted = actual[times], predicted[times]
    for values in (actual, predicted, np.diff(times)):
        if (differ := values != values[::-1]).any():
            if (values > values[::-1])[differ.argmax()]:
                return actual[::-1], predicted[::-1], times[-1] - times[::-1]
            break
    return actual, predicted, times


def _allowing_for_runs(
    measure: Measure, actual: Floats, predicted: Floats, times: Indexes, level: float
) -> _Resampling:
    n, score = len(actual), _scorer(measure, actual, predicted)
    in_order, shuffled, starts = _influences(score, times)
    errors = jackknife.influence(actual / 2 - predicted / 2)  # Centred, and safe to square.
    copies = copies_of_each(actual)
    # The interval's half-width, in the standard errors that independent pairs would have.
    margin = max(
        t_critical(level, n / copies - 1) * sqrt(copies),
        _margin(in_order, shuffled, starts, level),
        _margin(errors, errors, times, level) * _SHARE_OF_RUNS,
    )
    drawn = _pairs_to_draw(n, (margin / _REACH) ** 2)
    fill = np.arange(n) % drawn
    repeats = np.bincount(fill).astype(np.float64)
    inflation = float(repeats @ repeats) / n
    skew = jackknife.skewness(shuffled)
    skew_of_draws = skew * sqrt(n) * jackknife.skewness(repeats)

    def resamples(start: int, stop: int) -> Indexes:
        return _random_rows(n, start, stop, drawn).take(fill, axis=1)

    recurring = rare_events.recurrences(errors, in_order, jackknife.equal_parts(n), level)
    worse = _scorer(measure, actual, rare_events.with_a_larger_miss(actual, predicted, level))
    why = "errors may come in runs" + f" and each case comes {copies} times" * (copies > 1)
    return _Resampling(
        score(_RESAMPLES_OF_RUNS, resamples),
        (skew_of_draws / 6, (skew_of_draws + _HIDDEN_SKEW * skew) / 6),
        margin / sqrt(inflation),
        f"The {n:,} pairs were taken in the order given and, as {why}, "
        f"counted as {round(n / inflation):,} independent pairs.",
        (
            *score(len(recurring), lambda start, stop: recurring[start:stop]).tolist(),
            *worse(1, lambda start, stop: np.arange(n)[None]).tolist(),
        ),
    )


def _influences(score: jackknife.Scorer, times: Indexes) -> tuple[Floats, Floats, Indexes]:
    """That of each part; on the same scale, that of parts of shuffled rows; each part's time."""
    n = len(times)
    left_out = parts = jackknife.equal_parts(n)
    if len(parts) < n:
        shuffle = np.argsort(np.random.PCG64(_SEED).random_raw(n))
        left_out = np.concatenate([parts, shuffle[parts]])
    influence = jackknife.influence(jackknife.without_each(score, left_out, n))
    in_order, shuffled = influence[: len(parts)], influence[-len(parts) :]
    return in_order - in_order.mean(), shuffled - shuffled.mean(), times[parts[:, 0]]


def _margin(terms: Floats, shuffled: Floats, times: Indexes, level: float) -> float:
    """The margin of error of the terms' total, over its standard error once they are shuffled."""
    if not (independent := float(np.square(shuffled).sum())):
        return 0.0
    variance = long_run_variance(Totals(times, terms, np.ones_like(times)))
    return sqrt(variance.value / independent) * t_critical(level, variance.df)


def _pairs_to_draw(n: int, inflation: float) -> int:
    """How many pairs, repeated in turn to fill `n` rows, have `inflation` times the variance."""
    repeats = max(1, int(inflation))
    exact = n * (2 * repeats + 1 - inflation) / (repeats * (repeats + 1))
    return min(n, max(_FEWEST_DRAWN, ceil(exact)))


def _random_rows(n: int, start: int, stop: int, width: int) -> Indexes:
    """`width` row numbers for each of the resamples from `start` to `stop`."""
    # numpy promises that the raw stream, unlike its samplers, is the same in every version.
    wanted = (stop - start) * width
    bits = np.random.PCG64([_SEED, start]).random_raw(wanted // 2 + 1).view(np.uint32)
    drawn: Indexes = bits[:wanted].astype(np.int64).reshape(-1, width)
    drawn *= n
    drawn >>= 32
    return drawn


def _tails(estimate: float, draws: Floats, found: _Resampling) -> list[float]:
    """The shares of the draws that lie below each bound, for each acceleration."""
    below = (np.count_nonzero(draws < estimate) + np.count_nonzero(draws <= estimate) + 1) / 2
    bias = NORMAL.inv_cdf(below / (len(draws) + 1))
    return [
        NORMAL.cdf(bias + z / max(1 - acceleration * z, 1e-9))
        for acceleration in found.accelerations
        for z in (bias - found.reach, bias + found.reach)
    ]
