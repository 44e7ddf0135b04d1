"""Which of a list's dates counts: that of the order or the bill, of a forecast or its making."""

from collections.abc import Sequence

import numpy as np

from xlmetrics.core.keys import Key
from xlmetrics.core.precise import Floats
from xlmetrics.core.transforms.periods import LENGTHS, Calendar
from xlmetrics.detect.false_keys import KeyPair
from xlmetrics.detect.key_pairs import count_shared_labels
from xlmetrics.detect.lists import label_name, lists_in, period_columns
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.calendars import as_dates, distinct_days, unit_of
from xlmetrics.load.column import Column
from xlmetrics.load.listing import Listing
from xlmetrics.load.periods import days_of_labels
from xlmetrics.sheet.header_words import folded
from xlmetrics.text.wording import listed


def ask_which_date(proposal: Proposal) -> None:
    """The header of the other table's only dates settles it."""
    ours, *others = lists_in(proposal)[0][1]
    if not proposal.is_open("time") or (others and not proposal.is_open("on")):
        return
    columns = sorted(period_columns(ours), key=ours.labels.index)
    theirs = {folded(column.header) for other in others for column in period_columns(other)}
    if len(columns) < 2 or (len(theirs) == 1 and any(folded(c.header) in theirs for c in columns)):
        return
    if len(dates := _dates(columns)) < 2:
        return
    days = np.array(list(map(_days, dates.values())))
    days = days[:, ~np.isnan(days).any(axis=0)]
    if theirs and sum(unit_of(distinct_days(key)) == "day" for key in dates.values()) > 1:
        agree = (days == days[0]).all()  # A day later may be in another month.
    else:
        agree = (np.diff(days[:, np.lexsort(days)]) >= 0).all()  # As a date and its month do.
    if not agree:
        proposal.ask(
            f"There are dates in {listed(list(dates))}. Which says what period a row is in?",
            [Answer(str(c), {"time": (label_name(proposal, ours, c),)}) for c in dates],
        )


def other_dates(theirs: Listing, pairs: Sequence[KeyPair]) -> list[dict[KeyPair, KeyPair]]:
    """If the predictions have several dates that could be matched: the change for each."""
    columns = period_columns(theirs)
    dates = _dates(columns) if len(columns) > 1 else {}
    matched = [pair for pair in pairs if pair[1] in dates]
    if len(matched) != 1:
        return []
    ours, chosen = matched[0]
    is_namesake = folded(ours.header) == folded(chosen.header)
    half = count_shared_labels(ours, chosen) / 2
    rivals = [
        column
        for column, key in dates.items()
        if _periods_ahead(key, dates[chosen]).any()
        and (not is_namesake or count_shared_labels(ours, column) > half)
    ]
    latest_first = sorted([chosen, *rivals], key=lambda c: -np.nanmean(_days(dates[c])))
    return [{(ours, chosen): (ours, column)} for column in latest_first if rivals]


def earlier_dates(theirs: Listing, time: Sequence[Column]) -> list[Column]:
    """Those that mostly lie before a prediction's period, as the day of its making does."""
    columns = [column for column in period_columns(theirs) if column not in time]
    if not (columns and time and (periods := as_dates([column.key for column in time], None))):
        return []
    return [
        c for c, key in _dates(columns).items() if (_periods_ahead(key, periods) > 0).mean() > 0.5
    ]


def _dates(columns: Sequence[Column]) -> dict[Column, Key]:
    return {column: found for column in columns if (found := as_dates([column.key], None))}


def _days(key: Key) -> Floats:
    return days_of_labels(key)[key.codes]


def _periods_ahead(first: Key, second: Key) -> Floats:
    """For each row: 1 if the second is later, -1 if earlier, 0 if one lies within the other."""
    unit = max((unit_of(distinct_days(key)) for key in (first, second)), key=LENGTHS.__getitem__)
    days = np.array([_days(first), _days(second)])
    days = days[:, ~np.isnan(days).any(axis=0)]
    if unit == "week":  # It may start on any day.
        apart = np.trunc((days[1] - days[0]) / 7)
    elif unit == "day" and all((each % 1).any() for each in days):
        apart = days[1] - days[0]
    else:
        apart = Calendar().starts(days[1], unit) - Calendar().starts(days[0], unit)
    return np.asarray(np.sign(apart))
