"""Settles with which month a fiscal year starts, where the order or the match depends on it."""

import calendar

from xlmetrics.core.timeline import first_month, may_be_fiscal
from xlmetrics.detect.lists import lists_in, whole_time
from xlmetrics.detect.meanings import holds_periods
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.calendars import (
    USUAL_STARTS,
    as_dates,
    fiscal_months,
    gapless_starts,
    has_calendar_months,
)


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
            if may_be_fiscal(year, month) or has_calendar_months(year, month):
                _ask(proposal, year.name, gapless_starts(year, month) or USUAL_STARTS)
                return
        fiscal = fiscal_months([own[0] for own in time if own])
        undated = [own for own in time if own and (own[0] in fiscal or not as_dates(own, None))]
        has_calendar = any(
            holds_periods(c) for e in lists for each in e.lookups for c, _ in each.on
        )
        if 0 < len(undated) < sum(map(bool, time)) and as_dates(undated[0], 1) and not has_calendar:
            _ask(proposal, undated[0][0].name, USUAL_STARTS)
            return


def _ask(proposal: Proposal, name: str, months: tuple[int, ...]) -> None:
    proposal.ask(
        f"With which month does the year of {name} start? For another, give --year-starts.",
        [Answer(calendar.month_name[month], {"year_starts": str(month)}) for month in months],
    )
