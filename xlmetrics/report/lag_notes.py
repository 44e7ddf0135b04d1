"""Which lag a report is about, and what was known at that lag."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlmetrics.core.review.lags import in_shared_periods, main_lag
from xlmetrics.core.transforms.periods import Calendar
from xlmetrics.load.calendars import as_dates, distinct_days
from xlmetrics.load.column import Column
from xlmetrics.report import Finding
from xlmetrics.report.reading import Extract
from xlmetrics.report.series import horizon_of
from xlmetrics.text.wording import counted


def lag_findings(extract: Extract) -> Iterator[Finding]:
    data, lag = extract.data, extract.lag
    if lag is None:
        return
    shared, count = in_shared_periods(data, lag)
    if not count:
        yield Finding("Comparing lags", "They share no period, so each is scored on its own.")
    elif any((data.scored(model) & ~shared).any() for model in data.models):
        periods = counted(count, "period")
        yield Finding("Comparing lags", f"They are compared on the {periods} that they share.")
    horizon = horizon_of(extract, int(main_lag(data, lag, None, extract.chosen_lag).argmax()))
    if horizon > 1:
        yield Finding(
            "Known at this lag",
            f"The last actual value was that of {horizon} periods before. Naive repeats that one.",
        )


def is_made_within(snapshots: Column) -> bool:
    """A cutoff is the last period that was known. So is a month, on its last day."""
    dates = as_dates([replace(snapshots, joined_key=None).key], None)
    if not dates or any(word in snapshots.header.lower() for word in ("cutoff", "origin")):
        return False
    following = distinct_days(dates) + 1
    return not np.array_equal(Calendar().starts(following, "month"), following)
