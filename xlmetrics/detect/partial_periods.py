"""Asks about a first or last period that one table covers only in part."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import number_distinct
from xlmetrics.core.precise import Floats
from xlmetrics.core.transforms.periods import LENGTHS, Calendar
from xlmetrics.detect.lists import lists_by_model
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.calendars import as_dates, calendar_of, distinct_days, unit_of
from xlmetrics.load.listing import Listing
from xlmetrics.load.part import Part
from xlmetrics.load.periods import period_name, within
from xlmetrics.load.sums import dates_in, time_in
from xlmetrics.settings import Settings
from xlmetrics.settings.typed import changed
from xlmetrics.sheet.display import date_label
from xlmetrics.text.wording import percent

#: A year may open with so many days of holiday and weekend, which are not missing. Of a week,
#: they would be too large a part.
_DAYS_OFF = 3
#: With no dates to show it, a last period is in doubt if it reached less than this part of the
#: share of its forecast that each earlier period did; and only after so many of those.
_LOW, _FEWEST_EARLIER = 0.6, 3
_SCORE = Answer("Score", {"partial": "score"})


class _Cut(NamedTuple):
    """What shows that a period is partial, and the setting that leaves it out."""

    sign: str
    setting: str
    value: str


def settle_partial_dates(proposal: Proposal, lists: Sequence[Listing]) -> None:
    """For lists that are added up, whose own dates show where they begin and end."""
    cuts = list(_by_dates(lists, proposal.settings)) if _may_cut(proposal.settings, lists) else []
    if proposal.is_open("partial") and _leave_nothing(cuts, lists, proposal.settings):
        signs = " ".join(cut.sign for cut in cuts)
        proposal.ask(f"{signs} The tables share no whole period. Score the part?", [_SCORE])
    else:
        _settle(proposal, cuts)


def without_partial_dates(settings: Settings, lists: Sequence[Listing]) -> Settings:
    """Unless there are no others."""
    cuts = list(_by_dates(lists, settings)) if _may_cut(settings, lists) else []
    return settings if _leave_nothing(cuts, lists, settings) else _applied(cuts, settings)


def _applied(cuts: Sequence[_Cut], settings: Settings) -> Settings:
    return changed(settings, {cut.setting: cut.value for cut in cuts})


def _leave_nothing(cuts: Sequence[_Cut], lists: Sequence[Listing], settings: Settings) -> bool:
    settings = _applied(cuts, settings)
    try:
        for key in (cuts and dates_in(time_in(lists, settings), settings)) or ():
            within([key], settings.start, settings.through)
    except UserError:
        return True
    return False


def settle_small_last_period(proposal: Proposal) -> None:
    is_settled = "partial" in proposal.evidence or proposal.given.through is not None
    if not is_settled and _may_cut(proposal.settings, lists_by_model(proposal)[0]):
        _settle(proposal, list(_by_size(proposal.loaded().parts[0])))


def _may_cut(settings: Settings, lists: Sequence[Listing]) -> bool:
    return settings.partial != "score" and bool(settings.time) and len(lists) > 1


def _settle(proposal: Proposal, cuts: Sequence[_Cut]) -> None:
    if cuts and proposal.is_open("partial"):
        which = "them" if len(cuts) > 1 else "it"
        proposal.ask(
            " ".join(cut.sign for cut in cuts) + f" Leave {which} out, or score {which}?",
            [Answer("Leave out", {"partial": "skip"}), _SCORE],
        )
    for cut in cuts:
        proposal.settings = changed(proposal.settings, {cut.setting: cut.value})
        proposal.evidence[cut.setting] = cut.sign
        proposal.evidence["partial"] = " ".join(each.sign for each in cuts)


def _by_dates(lists: Sequence[Listing], settings: Settings) -> Iterator[_Cut]:
    time = time_in(lists, settings)
    if time[0] and time[0][-1].lookup:
        yield from _by_calendar(lists[0], time[0][-1].header)
        return
    if not (dates := dates_in(time, settings)):
        return
    if settings.start or settings.through:
        dates = [
            k.take(np.flatnonzero(within([k], settings.start, settings.through))) for k in dates
        ]
    days, calendar, period = (
        list(map(distinct_days, dates)),
        calendar_of(settings),
        str(settings.period),
    )
    units = [unit_of(own, columns[-1].name) for own, columns in zip(days, time, strict=True)]
    # Predictions that have one date are for the period that holds it.
    units[1:] = [
        period if len(own) == 1 and period != "all" else unit
        for own, unit in zip(days[1:], units[1:], strict=True)
    ]
    days_off = _DAYS_OFF * (period != "week")
    spans = (_span(own, unit, calendar, days_off) for own, unit in zip(days, units, strict=True))
    starts, ends = np.array(list(spans)).T
    late, early = int(starts.argmax()), int(ends.argmin())
    edges = np.array([days[late][0], ends[early]])
    grain, bounds = (
        period,
        np.full(2, -np.inf) if period == "all" else calendar.starts(edges, period),
    )
    if bounds[0] == bounds[1]:  # Nothing else would be left, so the tables' own periods are cut.
        grain = max(units, key=LENGTHS.__getitem__)
    if bounds[0] < starts[late] > min(own[0] for own in days):
        sign = f"{lists[late].table.page.name} begins on {date_label(days[late][0])}"
        first = calendar.next_starts(starts - 1, grain)[late]
        yield _Cut(
            f"{sign}, so it has only a part of the first period.", "start", date_label(first)
        )
    if bounds[1] < ends[early] < ends.max():
        sign = f"{lists[early].table.page.name} ends on {date_label(days[early][-1])}"
        last = calendar.starts(ends, grain)[early] - 1
        yield _Cut(
            f"{sign}, so it has only a part of the last period.", "through", date_label(last)
        )


def _span(days: Floats, unit: str, calendar: Calendar, days_off: int = 0) -> tuple[float, float]:
    """The first day that a list covers, and the first that it no longer does."""
    if unit not in ("day", "week") or (unit == "week" and len(days) == 1):
        return calendar.starts(days, unit)[0], calendar.next_starts(days, unit)[-1]
    gaps = np.diff(days) if len(days) > 1 else np.ones(1)
    if np.median(gaps) > 1:  # Nine gaps in ten are no longer than this.
        gap = np.quantile(gaps, 0.9, method="higher")
        return days[0] - gap + 1, days[-1] + gap
    # A weekday that never has a row is not missing.
    around = days[0] - np.arange(1, 8), days[-1] + np.arange(1, 8)
    before, after = (each[np.isin(each % 7, days % 7).argmax()] for each in around)
    return min(before + 1, days[0] - days_off), after


def _by_calendar(listing: Listing, header: str) -> Iterator[_Cut]:
    """The lookup has days of the last period on which the list would have gone on."""
    for lookup in (each for each in listing.lookups if each.table.named(header)):
        ours, theirs = (as_dates([column.key], None) for column in lookup.on[0])
        if not (ours and theirs):
            continue
        periods, days = lookup.table.named(header)[0].key, distinct_days(ours)
        dated = np.flatnonzero(theirs.codes[: len(periods.codes)] != theirs.blank)
        listed, codes = theirs.at(dated).astype(np.float64), periods.codes[dated]
        last = np.isin(codes, codes[listed == days[-1]])
        if last.any() and listed[last].max() >= _span(days, unit_of(days), Calendar())[1]:
            before = np.where(listed < listed[last].min(), listed, -np.inf).argmax()
            sign = f"{listing.table.page.name} ends on {date_label(days[-1])}"
            name = period_name([periods], int(dated[before]))
            yield _Cut(f"{sign}, so it has only a part of the last period.", "through", name)


def _by_size(part: Part) -> Iterator[_Cut]:
    data = part.with_gaps
    rows = np.flatnonzero(data.scored(data.models[0]) & (part.periods >= 0))
    codes, firsts = number_distinct(part.periods[rows])
    if not data.keys or len(firsts) <= _FEWEST_EARLIER:
        return
    order = np.argsort(part.periods[rows[firsts]])
    *earlier, last = np.divide(*(np.bincount(codes, each[rows])[order] for each in data.pair()))
    if 0 < last < _LOW * min(earlier):
        before, name = (period_name(data.time, int(row)) for row in rows[firsts[order[-2:]]])
        sign = (
            f"The actual values of {name} come to {percent(last)} of the forecast, far less than "
            "ever before, so that period may not be complete."
        )
        yield _Cut(sign, "through", before)
