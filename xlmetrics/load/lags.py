"""How many periods ahead each forecast was made."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import Key, group_by
from xlmetrics.core.precise import Floats
from xlmetrics.core.timeline import days_of, months_since_1970, usual_gap
from xlmetrics.load.calendars import as_dates, on_one_calendar
from xlmetrics.load.periods import numbers_in
from xlmetrics.sheet.display import date_label, label
from xlmetrics.sheet.header_words import folded, names_end
from xlmetrics.text.wording import listed, shortened

_MONTH = 365.25 / 12
#: Periods may differ in length, so a lag may overrun a whole number of them by this much.
_SLACK = 0.15


def lag_named(lag: Key | None, typed: str | None) -> int | None:
    """The code of the lag or the snapshot that the user has chosen."""
    if not typed:
        return None
    if not lag:
        raise UserError("No period has several forecasts, so there is no lag to choose with --lag.")
    names = [date_label(cell) if lag.dated else label(cell) for cell in lag.labels.tolist()]
    for code, name in enumerate(names):
        if folded(name).removeprefix("lag ") == folded(typed).removeprefix("lag "):
            return code
    raise UserError(f"{lag.name} is never {shortened(typed)}; it is {listed(names, 'or', 14)}.")


def lags_of(lag: Key, time: Sequence[Key]) -> Key:
    """How many periods after its cutoff each row's period is. Other lags stay as they are."""
    if not time:
        return lag
    made = _as_written_in(time[-1], lag)
    periods = as_dates(time, None) or on_one_calendar([time[0], made])[0]
    if periods.dated:
        made = as_dates([made], None) or on_one_calendar([made, periods])[0]
    if not (are_dates := made.dated and periods.dated):
        if len(time) > 1 or "cutoff" not in lag.name.lower():
            return lag
        made, periods = lag, time[0]  # A cutoff's periods may be plain numbers.
    pairs, firsts = group_by([made, periods], len(lag.codes))
    known, meant = (numbers_in(key)[key.codes[firsts]] for key in (made, periods))
    if np.isnan(known + meant).any() or len(distinct := np.unique(meant)) < 2:
        return lag
    gap = usual_gap(np.diff(distinct))
    if are_dates and (months := round(gap / _MONTH)) and abs(gap - months * _MONTH) < 3:
        ahead = _in_months(known, meant, months)
    else:
        starts = meant - 6 * (gap == 7 and names_end(time[-1].name))
        ahead = np.ceil((starts - known) / gap - _SLACK)
    lags, codes = np.unique(ahead + 0.0, return_inverse=True)
    return Key("Lag", codes[pairs], lags.astype(object), ignores_case=lag.ignores_case)


def _as_written_in(time: Key, lag: Key) -> Key:
    """Beside a period such as Week 202406, the snapshot 202405 is a week too, and not May."""
    needs_header = not time.dated and np.isnan(days_of(time.labels)).any()
    return replace(lag, name=time.name) if needs_header else lag


def _in_months(made: Floats, meant: Floats, length: int) -> Floats:
    """Any day of one month or quarter is a lag of 1 for the next, however that is dated."""
    are_ends = (months_since_1970(meant + 1) > months_since_1970(meant)).all()
    starts = months_since_1970(meant) + (1 - length) * are_ends
    return np.asarray(np.ceil((starts - months_since_1970(made)) / length))
