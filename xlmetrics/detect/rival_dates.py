"""Asks which of a list's dates counts, as billing lines have an order date and a billing date."""

import numpy as np

from xlmetrics.detect.lists import label_name, lists_in, period_columns
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.calendars import as_dates, distinct_days, unit_of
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
    dates = {column: found for column in columns if (found := as_dates([column.key], None))}
    if len(dates) < 2:
        return
    days = np.array([days_of_labels(key)[key.codes] for key in dates.values()])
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
