"""How long each table's periods are, and the questions where its dates leave that open."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Floats, Mask
from xlmetrics.core.timeline import months_since_1970
from xlmetrics.core.transforms.periods import LENGTHS, Calendar
from xlmetrics.detect.meanings import holds_periods
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.calendars import as_dates, distinct_days, named_unit, unit_of
from xlmetrics.load.column import Column
from xlmetrics.load.join import key_columns
from xlmetrics.load.listing import Listing
from xlmetrics.load.loader import load
from xlmetrics.load.part import Part
from xlmetrics.load.sums import time_in
from xlmetrics.settings import DECLARED, NONE, Settings

#: Sums are surely meant if their total is within this factor of the other table's.
NEAR = 1.4
#: Periods that are this many times as long as the other list's are of another kind.
_COARSER = 1.9
GIVE_CALENDAR = "For other periods, give a calendar with --lookup."
SAME_DATES = Answer("Match just the rows that have the same date", {"period": NONE})


def of_whole_tables(days: list[Floats], lists: Sequence[Listing]) -> list[Floats]:
    """A model that has few of its table's months does not go by quarters."""
    pairs = list(zip(days, lists, strict=False))[1:]
    return days[:1] + [
        np.unique(np.concatenate([own for own, other in pairs if other.table is each.table]))
        for _, each in pairs
    ]


def units_of(days: Sequence[Floats], headers: Sequence[str]) -> list[str]:
    """A lone day that is one of another table's weeks is a week too."""
    units = list(map(unit_of, days, headers))
    weeks = [day for own, unit in zip(days, units, strict=True) if unit == "week" for day in own]
    return [
        "week" if unit == "day" and len(own) == 1 and own[0] in weeks else unit
        for own, unit in zip(days, units, strict=True)
    ]


def are_dated_apart(ours: Floats, theirs: Floats, unit: str) -> bool:
    """Whether they share no date, but have some that may be of one month, quarter or year."""
    is_long = LENGTHS[unit] > LENGTHS["week"]
    return is_long and bool(0 < np.abs(ours[:, None] - theirs).min() < 0.9 * LENGTHS[unit])


def may_be_gaps(days: Sequence[Floats], units: Sequence[str], calendar: Calendar) -> bool:
    """Whether the finer table has so few months that the other's quarters may be months too."""
    unit = max(units, key=LENGTHS.__getitem__)
    return any(
        (len(own) == 1 or LENGTHS["month"] <= LENGTHS[own_unit])
        and LENGTHS[own_unit] < LENGTHS[unit]
        and len(own) < 2 * len(np.unique(calendar.starts(own, unit)))
        for own, own_unit in zip(days, units, strict=True)
    )


def may_be_midnights(moments: Floats) -> bool:
    """A date that was saved in UTC may read 23:00 on the day before, or 22:00 in summer."""
    hours = np.round(moments % 1 * 24, 3)
    return bool(hours.size and hours.min() > 12 and np.ptp(hours) <= 1 and not (hours % 0.5).any())


def propose_start_of_periods(
    proposal: Proposal, time: Sequence[Column], days: Floats, unit: str
) -> None:
    """The longer periods may be dated by their first day or by their last."""
    if (proposal.settings.period or unit) != unit:
        return
    # As they are written: among `days`, a month's last day may have become its first.
    if written := as_dates([column.key for column in time], None):
        days = distinct_days(written)
    month = int(months_since_1970(days[:1] + 1)[0]) % 12
    if month % {"quarter": 3, "year": 12}.get(unit, 1):
        proposal.fill("year_starts", str(month + 1), f"A {unit} of the table begins then.")


def ask_about_weeks(proposal: Proposal, days: Sequence[Floats], units: Sequence[str]) -> None:
    """A table may date a week by its Monday, its Sunday or its Friday."""
    names = DECLARED["week_starts"].choices
    dated = [int(own[0] - 2) % 7 for own, unit in zip(days, units, strict=True) if unit == "week"]
    if 0 < len(dated) < len(days) and (weekday := dated[0]):
        proposal.ask(
            f"The weeks are dated {names[weekday].title()}. Is that their first day or their last?",
            [
                Answer("Their first", {"week_starts": names[weekday]}),
                Answer("Their last", {"week_starts": names[(weekday + 1) % 7]}),
            ],
        )
    elif len(dated) == len(days) and len(weekdays := sorted(set(dated))) == 2:
        if weekdays[1] - weekdays[0] < 4:  # The start is the day that the other is long after.
            weekdays.reverse()
        first, second = both = [names[each] for each in weekdays]
        proposal.ask(
            f"The weeks are dated {first.title()} in one table and {second.title()} in the other. "
            "With which day does a week start?",
            [Answer(name.title(), {"period": "week", "week_starts": name}) for name in both],
        )


def ask_about_lone_date(
    proposal: Proposal, lists: Sequence[Listing], days: Sequence[Floats], units: Sequence[str]
) -> None:
    """A plan for one week may be dated by its Monday, and would then meet just Monday's sales."""
    lone, other = sorted((0, 1), key=lambda at: len(days[at]))
    header = time_in(lists, proposal.settings)[lone][-1].name
    if not len(days[lone]) == 1 < len(days[other]) or named_unit(header):
        return
    guess = max(units, key=LENGTHS.__getitem__)
    try:
        parts = load(proposal.sources, replace(with_labels_open(proposal), period=guess)).parts
    except UserError:  # A later step asks about the cells, or says what is wrong.
        return
    size = np.median(list(map(size_ratio, parts))) ** (-1 if lone else 1)
    if size > NEAR or (size < 1 / NEAR and guess != units[other]):
        possible = [unit for unit in LENGTHS if LENGTHS[unit] >= LENGTHS[units[other]]]
        possible.sort(key=lambda unit: abs(np.log(LENGTHS[unit] / LENGTHS[guess] / size)))
        name = lists[lone].table.page.name
        proposal.ask(
            f"{name} has only one date. How long is its period? {GIVE_CALENDAR}",
            [Answer(f"A {unit}", {"period": unit}) for unit in possible],
        )


def ask_about_unread_periods(proposal: Proposal, lists: Sequence[Listing]) -> None:
    """Without dates, shorter periods still show: many have no partner, and the rest are small."""
    if not any(map(holds_periods, key_columns(lists, proposal.settings.on or ())[0])):
        return
    try:
        part = proposal.loaded().parts[0]
    except UserError:
        return
    ratio = size_ratio(part)
    finer = int(ratio > 1)
    rows, others = (part.frame.origins[at] >= 0 for at in (finer, 1 - finer))
    if max(ratio, 1 / ratio) > NEAR and rows.sum() > _COARSER * (rows & others).sum():
        proposal.ask(
            f"Many rows of {lists[finer].table.page.name} have no partner, and the others are "
            "small beside theirs, so its periods may be shorter. If so, write the dates of both "
            "tables as 2026-01-31. Or is each value for its own period?",
            [SAME_DATES],
        )


def ask_about_gaps(proposal: Proposal, moments: Sequence[Floats]) -> None:
    gaps = [np.diff(own).min() for own in moments if len(own) > 1]
    if len(gaps) > 1 and max(gaps) >= _COARSER * min(gaps):
        proposal.ask(
            "One table's dates lie further apart than the other's, so its periods may be longer. "
            "If so, give a calendar with --lookup. Or is each value for its own date?",
            [SAME_DATES],
        )


def with_labels_open(proposal: Proposal) -> Settings:
    given = proposal.given
    return replace(proposal.settings, series=given.series, by=given.by, sum_by=given.sum_by)


def size_ratio(part: Part, *, of_sums: bool = False) -> np.floating:
    """How many times as large as its predictions the actual values of a usual period are."""
    rows = part.with_gaps.scored(model := part.with_gaps.models[0])
    if of_sums and (added := rows & _are_sums(part)).any():
        rows = added  # A few revised forecasts would hardly move the total.
    periods = part.periods[rows] if part.data.time else np.zeros(rows.sum(), np.intp)
    ours, theirs = (
        np.bincount(periods + 1, np.abs(each.values[rows])) for each in (part.data.actual, model)
    )
    return np.nanmedian(ours / theirs)


def _are_sums(part: Part) -> Mask:
    """The rows for which some list has added up several of its own."""
    found = np.zeros(len(part.data), np.bool_)
    for listing, rows in zip(part.frame.lists, part.frame.origins, strict=True):
        if listing.summed:
            found |= (np.bincount(listing.summed[1])[rows] > 1) & (rows >= 0)
    return found
