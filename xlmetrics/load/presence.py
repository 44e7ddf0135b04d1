"""Tells a row that a list lacks from one that the settings left out, which is never a zero."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from xlmetrics.core.errors import MetricError, UserError
from xlmetrics.core.keys import Key, group_by
from xlmetrics.core.precise import Mask
from xlmetrics.core.transforms.matching import joined
from xlmetrics.load.calendars import on_one_calendar
from xlmetrics.load.join import key_columns
from xlmetrics.load.lags import lags_of
from xlmetrics.load.listing import Listing
from xlmetrics.load.lookups import matched_labels, with_lookups
from xlmetrics.load.sources import Sources
from xlmetrics.load.sums import in_periods, time_in, with_joint_dates
from xlmetrics.settings import Settings


def with_all_labels(listing: Listing, settings: Settings, sources: Sources) -> Listing:
    """With those that are looked up for it, and those made from several of its own."""
    looked_up = with_lookups(listing, sources.lookup_pages(settings), settings.lookup_on or ())
    return with_joint_dates(looked_up, settings)


def were_left_out(
    keys: Sequence[Key], lists: Sequence[Listing], at: int, settings: Settings, sources: Sources
) -> Mask:
    """For the rows with these keys, whether list `at` would have them if it had left none out."""
    count = len(keys[0].codes)
    if whole := lists[at].whole:
        with suppress(UserError, MetricError):  # They may be left out because they are unreadable.
            whole = _of_its_model(with_all_labels(whole, settings, sources), lists[at], settings)
            trial, settings = in_periods([*lists[:at], whole, *lists[at + 1 :]], settings)
            own = [column.key for column in key_columns(trial, settings.on or ())[at]]
            if at and settings.lag_column and (lag := trial[at].named(settings.lag_column)):
                own.append(lags_of(lag.key, [c.key for c in time_in(trial, settings)[at]]))
            both = [joined(*on_one_calendar(pair)) for pair in zip(keys, own, strict=False)]
            groups = group_by(both, len(both[0].codes)).groups
            return np.isin(groups[:count], groups[count:])
    return np.zeros(count, np.bool_)


def _of_its_model(whole: Listing, listing: Listing, settings: Settings) -> Listing:
    """A model column makes several lists of one table, and each has only its own rows."""
    name = settings.model_column
    if not (name and (ours := listing.named(name)) and (every := whole.named(name))):
        return whole
    own, others = np.split(matched_labels(ours, every).codes, [len(listing.rows)])
    return whole.take(np.flatnonzero(np.isin(others, own)))
