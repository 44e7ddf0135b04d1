"""Settles with which month a fiscal year starts, where the order or the match depends on it."""

import calendar

import numpy as np

from xlmetrics.core.keys import Key
from xlmetrics.core.timeline import first_month, may_be_fiscal, month_numbers, year_numbers
from xlmetrics.detect.lists import lists_in, whole_time
from xlmetrics.detect.meanings import holds_periods
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.calendars import as_dates, fiscal_months

#: January, July, April and October start most of the world's fiscal years.
_USUAL = (1, 7, 4, 10)


def propose_year_start(proposal: Proposal) -> None:
    if not proposal.is_open("year_starts") or proposal.settings.time == ():
        return
    for _, lists in lists_in(proposal):
        time = [[c.key for c in whole_time(each, proposal.settings.time)] for each in lists]
        for year, month in (own[:2] for own in time if len(own) > 1):
            if (first := first_month(year, month) or 0) > 1:
                proposal.fill(
                    "year_starts", str(first), f"Each {year.name} begins with that month."
                )
                return
            if may_be_fiscal(year, month):
                _ask(proposal, year.name, _without_gaps(year, month) or _USUAL)
                return
        fiscal = fiscal_months([own[0] for own in time if own])
        undated = [own for own in time if own and (own[0] in fiscal or not as_dates(own, None))]
        has_calendar = any(
            holds_periods(c) for e in lists for each in e.lookups for c, _ in each.on
        )
        if 0 < len(undated) < sum(map(bool, time)) and as_dates(undated[0], 1) and not has_calendar:
            _ask(proposal, undated[0][0].name, _USUAL)
            return


def _without_gaps(year: Key, month: Key) -> tuple[int, ...]:
    """The usual starts, and a rare one if the periods need it, with which none is missing."""
    years, months = year_numbers(year)[year.codes], month_numbers(month)[month.codes]
    years, months = np.divmod(np.unique((12 * years + months - 1)[years * months > 0]), 12)
    fitting = [
        first
        for first in dict.fromkeys((*_USUAL, *range(1, 13)))
        if years.size and np.ptp(12 * years + (months + 1 - first) % 12) < len(years)
    ]
    return tuple(fitting[: len(_USUAL)])


def _ask(proposal: Proposal, name: str, months: tuple[int, ...]) -> None:
    proposal.ask(
        f"With which month does the year of {name} start? For another, give --year-starts.",
        [Answer(calendar.month_name[month], {"year_starts": str(month)}) for month in months],
    )
