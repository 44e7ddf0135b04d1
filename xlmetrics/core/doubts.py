"""Signs that some values are not what they seem, such as -999 or zeros in months still open."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from xlmetrics.core.precise import Floats, Indexes, Mask

#: The usual codes for a missing value, with either sign.
_NINES = [float("9" * count + end) for count in range(2, 8) for end in ("", ".9", ".99")]
#: Those and rarer ones: codes for other kinds of gap, and the limits of 16 and 32 bits.
_CODES = [*_NINES, 777, 888, 7777, 8888, 32767, 32768, 65535, 2**31 - 1, 2**31]
#: NetCDF and raster files fill their gaps with values from this size up.
_FILL = 1e20
#: Stacked files may each have their own. More distinct sizes than this are real values.
_MOST_FILLS = 10
#: How many times as large as every other value a code is, and a fill value. Real values can be
#: as large as a fill value, and then they often span many powers of ten.
_CODE_TIMES, _FILL_TIMES = 5, 1e6
#: Codes too, but as likely to be real.
_SMALL_CODES = (-1, -9, -9.9, -9.99)
#: A pattern that chance gives less often than this is worth a question, or settles the matter.
_SUSPECT, _CERTAIN = 0.05, 1e-3


class Sign(Enum):
    """Each value describes a row that shows it."""

    MISSING_CODE = "a code for a missing value"
    OPEN_PERIODS = "an actual value of 0 in a period that may still be open"
    NOT_ACTUAL = "a value that is not marked as actual"
    PLACEHOLDERS = "a 0 in place of a prediction"
    COPIED = "the actual value copied as the prediction"
    SUBTOTAL = "the sum of other rows"
    COUNTER = "a row number as the actual value"
    CODES = "codes that label the rows, scored as values"
    PERIODS = "years, dates or periods that head the columns, scored as values"


@dataclass(frozen=True, eq=False)
class Doubt:
    sign: Sign
    rows: Mask
    #: Whether the evidence leaves no room for the values being real.
    settled: bool


def is_counter(values: Floats) -> bool:
    """Whether the numbers are whole, and go up by one."""
    numbers = values[np.isfinite(values)]
    return len(numbers) > 2 and numbers[0] % 1 == 0 and bool((np.diff(numbers) == 1).all())


def missing_code(values: Floats) -> Doubt | None:
    """A value such as -999 that lies far outside the others."""
    for code in (np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)):
        if code in _SMALL_CODES and _stands_apart(code, values):
            return Doubt(Sign.MISSING_CODE, values == code, settled=False)
        if _FILL <= abs(code) < np.inf and _is_fill(abs(code), values):
            return Doubt(Sign.MISSING_CODE, values == code, settled=False)
        if abs(code) not in _CODES:
            continue
        if not (rest := values[(np.abs(values) < _FILL) & ~np.isin(np.abs(values), _CODES)]).size:
            continue
        is_far = abs(code) / _CODE_TIMES > np.abs(rest).max()
        only_negative = code < 0 <= rest.min() and -code in _NINES
        if is_far or only_negative:
            recurs = bool(np.count_nonzero(rows := values == code) > 1)
            return Doubt(Sign.MISSING_CODE, rows, only_negative and (is_far or recurs))
    return None


def _is_fill(size: float, values: Floats) -> bool:
    """Whether it is one of a few huge sizes, which a wide gap parts from all the others."""
    sizes = np.unique(np.abs(values[np.isfinite(values)]))
    # Beside one 0, five such sizes are the data themselves.
    largest = sizes[-min(_MOST_FILLS, len(sizes) // 2 + 1) - 1 :]
    lower, upper = largest[:-1], largest[1:]
    return bool(((upper >= _FILL) & (upper <= size) & (upper / _FILL_TIMES > lower)).any())


def _stands_apart(code: float, values: Floats) -> bool:
    """Whether it is the only negative value, among measurements that are seldom whole."""
    rest = values[np.isfinite(values) & (values != code)]
    if not rest.size or rest.min() < 0:
        return False
    return bool(np.mean(rest % 1 > 0) > 0.5)


def doubts_in_time(actual: Floats, predicted: Floats, periods: Indexes) -> Iterator[Doubt]:
    """What is odd about the first or the last periods. `periods` numbers each row's, from 0."""
    if actual.all() and predicted.all() and not _are_same(actual, predicted, periods).any():
        return
    paired = np.isfinite(actual) & np.isfinite(predicted) & (periods >= 0)
    for find in (_open_periods, _placeholders, _copied) if paired.any() else ():
        if doubt := find(actual, predicted, periods, paired):
            yield doubt


def _are_same(actual: Floats, predicted: Floats, periods: Indexes) -> Mask:
    """Equal; or, in the first period, a copy that was rounded when it was shown or saved."""
    same: Mask = actual == predicted
    first = np.flatnonzero(periods == 0)
    for decimals in range(2, 13):
        shown = actual[first].round(decimals)
        same[first] |= np.abs(shown - predicted[first]) < 1e-13 * np.abs(shown)
    return same


def _opening(flagged: Mask, periods: Indexes, paired: Mask) -> Mask:
    """The pairs of the first periods, for as long as every pair is flagged."""
    first_other = periods.min(where=paired & ~flagged, initial=periods.max() + 1)
    opening: Mask = paired & (periods < first_other)
    return opening


def _chance(flagged: Mask, run: Mask, paired: Mask) -> float:
    """How likely so long a run is, at the rate at which the other pairs are flagged."""
    rest = paired & ~run
    rate = (np.count_nonzero(flagged & rest) + 1) / (np.count_nonzero(rest) + 2)
    return float(rate ** min(int(np.count_nonzero(run)), 1000))


def _is_far_from_zero(values: Floats) -> bool:
    """Whether a real 0 would be out of place among them, as it is not among small counts."""
    if len(values) < 3 or values.min() <= 0 or (values.min() < 5 and not (values % 1).any()):
        return False
    scaled = values / values.max()
    return bool(len(values) >= 12 or scaled.mean() > 2.5 * scaled.std())


def _open_periods(
    actual: Floats, predicted: Floats, periods: Indexes, paired: Mask
) -> Doubt | None:
    run = _opening(actual == 0, -periods, paired)
    if not predicted[run].any() or not (rest := paired & ~run).any():
        return None
    series = np.count_nonzero(periods[run] == periods[run].max())
    chance = _chance(actual == 0, run, paired)
    if series >= 5 and chance < _CERTAIN**2:  # So many series do not all stop at once.
        return Doubt(Sign.OPEN_PERIODS, run, settled=True)
    # A series that has zeros anyway may well end with some.
    is_odd = chance < _CERTAIN if series > 1 else False
    is_odd |= _is_far_from_zero(actual[rest])
    return Doubt(Sign.OPEN_PERIODS, run, settled=False) if is_odd else None


def _placeholders(
    actual: Floats, predicted: Floats, periods: Indexes, paired: Mask
) -> Doubt | None:
    """Zeros before a model's first prediction, or after its last."""
    zero = predicted == 0
    run = _opening(zero, periods, paired) | _opening(zero, -periods, paired)
    if not run.any() or not _is_far_from_zero(predicted[paired & ~run]) or not actual[run].all():
        return None
    return Doubt(Sign.PLACEHOLDERS, run, settled=_is_far_from_zero(actual[paired]))


def _copied(actual: Floats, predicted: Floats, periods: Indexes, paired: Mask) -> Doubt | None:
    """History in the forecast's column, or the value from which a smoothing starts."""
    exact = _are_same(actual, predicted, periods)
    run = _opening(exact, periods, paired)
    if not actual[run].any():
        return None
    later = predicted[(periods > periods[run].max()) & np.isfinite(predicted)]
    if not (paired & ~run).any():
        # A Forecast Sheet repeats the last actual value, so that the lines of its chart join.
        is_varied = np.count_nonzero(run) == 1 or np.ptp(actual[run]) > 0
        return Doubt(Sign.COPIED, run, settled=True) if later.size and is_varied else None
    if np.ptp(periods[run]) < 2:
        is_first = periods[run].min() == periods[np.isfinite(actual) & (periods >= 0)].min()
        is_seed = is_first and (
            _is_smoothed(predicted[run], later)
            or _steps_towards(actual[paired], predicted[paired], periods[paired])
        )
        if not np.ptp(actual[run]):  # The second is then a real forecast, which came true.
            run &= periods == periods[run].min()
        return Doubt(Sign.COPIED, run, settled=True) if is_seed else None
    chance = _chance(exact, run, paired)
    if chance > _SUSPECT or len(np.unique(actual[run])) < 3:  # A rent is rightly forecast.
        return None
    return Doubt(Sign.COPIED, run, settled=chance < _CERTAIN)


def _is_smoothed(starts: Floats, later: Floats) -> bool:
    """Whether later predictions have more decimals than the first, so that it was no lucky hit."""
    decimals = next((d for d in range(6) if np.array_equal(starts.round(d), starts)), None)
    if decimals is None:  # It has many digits, unless it is merely small.
        return any(not np.isclose(x, float(f"{x:.5g}"), 1e-12, 0) for x in starts.tolist())
    # Exponential smoothing gives its starting value again, whatever its constant.
    is_repeated = later[0] == starts[-1] and np.count_nonzero(later == later[0]) == 1
    is_repeated &= decimals > 0 or abs(starts[-1]) >= 50  # Small counts repeat by chance.
    finer = np.abs(later - later.round(decimals + 1)) > 1e-9 * np.abs(later)
    return len(later) > 2 and bool(is_repeated or finer.mean() >= 0.5)


def _steps_towards(actual: Floats, predicted: Floats, periods: Indexes) -> bool:
    """Whether each prediction lies between the last one and its actual value, as in smoothing."""
    order = np.argsort(periods)
    steps, misses = np.diff(predicted[order]), (actual - predicted)[order][:-1]
    is_between = (np.minimum(misses, 0) <= steps) & (steps <= np.maximum(misses, 0))
    return bool(is_between.all() and np.count_nonzero(steps) >= 4)
