"""Proposes adding rows up where one table is finer than the other, as billing lines are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Floats, Mask
from xlmetrics.core.timeline import moments_of
from xlmetrics.core.transforms.periods import LENGTHS, Calendar
from xlmetrics.detect.labels import propose_labels, recurs
from xlmetrics.detect.lists import (
    groups_in,
    is_mostly_filled,
    label_name,
    lists_by_model,
    readable,
    time_columns,
)
from xlmetrics.detect.match_keys import IN_ORDER, key_candidates
from xlmetrics.detect.meanings import meaning
from xlmetrics.detect.partial_periods import settle_partial_dates, without_partial_dates
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.detect.unlike_rows import copied_rows, kind_column, undoing_column
from xlmetrics.load.calendars import as_dates, calendar_of, distinct_days, named_unit, unit_of
from xlmetrics.load.column import Column
from xlmetrics.load.join import key_columns
from xlmetrics.load.listing import Listing
from xlmetrics.load.loader import load
from xlmetrics.load.part import Part
from xlmetrics.load.sums import dates_in, in_periods, period_of, time_in
from xlmetrics.settings import DECLARED, NONE, Settings
from xlmetrics.sheet.display import label
from xlmetrics.sheet.header_words import Meaning
from xlmetrics.text.wording import counted, listed

#: With fewer rows than this for each key, a repeat is more likely a slip, and stays an error.
_ROWS_PER_KEY = 1.25
#: Sums are surely meant if their total is within this factor of the other table's.
_NEAR = 1.4
#: Periods that are this many times as long as the other list's are of another kind.
_COARSER = 1.9
_CALENDAR = "For other periods, give a calendar with --lookup."
_SAME_DATES = Answer("Match just the rows that have the same date", {"period": NONE})


def propose_period(proposal: Proposal) -> None:
    lists = lists_by_model(proposal)[0]
    if len(lists) > 1 and proposal.settings.on:
        _compare(proposal, lists)
    if not period_of(proposal.settings):
        return
    if len(lists) == 1 and proposal.given.series is None:
        _ask_about_rare_labels(proposal, lists[0])
    settle_partial_dates(proposal, lists)
    # Dates told the lines apart, but their sums need more labels, and have lost some.
    series = proposal.given.series if len(lists) > 1 else proposal.settings.series
    settings = proposal.settings = replace(_with_labels_open(proposal), series=series)
    propose_labels(proposal, [in_periods(own, settings)[0] for own in lists_by_model(proposal)])


def _ask_about_rare_labels(proposal: Proposal, listing: Listing) -> None:
    """A label that seldom recurs may name a product, which is kept apart, or an invoice."""
    names = proposal.settings.series or ()
    series = list(filter(None, map(listing.named, names)))
    first = listing.values[0].number
    leading = (c for c in key_candidates(listing) if c.number < first and not c.lookup)
    for column in readable(c for c in leading if meaning(c) not in (Meaning.TIME, Meaning.LAG)):
        count = len(column.key.labels)
        is_rare = not recurs(column) and 1 < count < len(listing.rows) and is_mostly_filled(column)
        if is_rare and groups_in([*series, column]) > groups_in(series):
            apart = (*names, label_name(proposal, listing, column))
            proposal.ask(
                f"Are rows that differ in {column} to be added up?",
                [
                    Answer("No, keep them apart", {"series": apart}),
                    Answer("Yes, add them up", {"series": names}),
                ],
            )
            return


def _with_labels_open(proposal: Proposal) -> Settings:
    given = proposal.given
    return replace(proposal.settings, series=given.series, by=given.by, sum_by=given.sum_by)


def _compare(proposal: Proposal, lists: Sequence[Listing]) -> None:
    settings = proposal.settings
    time = time_in(lists, settings)
    dates = dates_in(time, settings) or []
    days = _of_whole_tables(list(map(distinct_days, dates)), lists)
    moments = [
        np.unique(np.delete(k.labels, [k.blank] * (k.blank >= 0)).astype(float)) for k in dates
    ]
    units = _units(days, [own[-1].name for own in time if dates])
    unit = max(units, key=LENGTHS.__getitem__, default="month" if time[0] else "all")
    if (settings.period or unit) == "week" and proposal.is_open("week_starts"):
        _ask_about_weeks(proposal, days, units)
    if dates and proposal.is_open("period"):
        _ask_about_lone_date(proposal, lists, days, units)
    are_unlike = len(set(units)) > 1 or len({bool((each % 1).any()) for each in moments}) > 1
    are_apart = bool(dates) and LENGTHS[unit] > 7 and not np.isin(days[0], days[1]).any()
    if are_unlike or are_apart:
        _propose_year_start(proposal, time[units.index(unit)], days[units.index(unit)], unit)
    if not proposal.is_open("period"):
        return
    if are_unlike:
        why = "One table has shorter periods than the other."
        if _may_be_gaps(days, units, calendar_of(proposal.settings)):
            _ask(proposal, unit, f"{why} Or it may only lack some.", [_SAME_DATES])
        elif any(map(_may_be_midnights, moments)):
            why = "One table's times are all late in the day, as midnight is in another time zone."
            _ask(proposal, unit, f"{why} If so, correct its dates first.", [])
        else:
            _add_up(proposal, unit, why, [_SAME_DATES])
    elif are_apart:
        proposal.ask(
            f"The tables share no date. May each {unit} be dated by another of its days?",
            [Answer(f"Yes, match by {unit}", {"period": unit})],
        )
    elif all(repeating := [_has_repeats(each, lists, settings) for each in lists]):
        is_open = "on" in proposal.evidence  # Neither the user nor an answer has named keys.
        in_order = [IN_ORDER] * (is_open and len({len(each.rows) for each in lists}) == 1)
        _ask(proposal, unit, _lacking_key(settings), in_order)
    elif any(repeating) and not time[0] and (dated := [*filter(None, map(time_columns, lists))]):
        why = f"Only one table goes by {listed(dated[0])}, so all its periods would be one."
        _ask(proposal, unit, f"{why} To match dates, give --on.", [])
    elif any(repeating):
        _add_up(proposal, unit, "One table has several rows with the same keys.", [])
    elif proposal.given.on is None:
        _ask_about_gaps(proposal, moments)


def _of_whole_tables(days: list[Floats], lists: Sequence[Listing]) -> list[Floats]:
    """A model that has few of its table's months does not go by quarters."""
    pairs = list(zip(days, lists, strict=False))[1:]
    return days[:1] + [
        np.unique(np.concatenate([own for own, other in pairs if other.table is each.table]))
        for _, each in pairs
    ]


def _may_be_gaps(days: Sequence[Floats], units: Sequence[str], calendar: Calendar) -> bool:
    """Whether the finer table has so few months that the other's quarters may be months too."""
    unit = max(units, key=LENGTHS.__getitem__)
    return any(
        (len(own) == 1 or LENGTHS["month"] <= LENGTHS[own_unit])
        and LENGTHS[own_unit] < LENGTHS[unit]
        and len(own) < 2 * len(np.unique(calendar.starts(own, unit)))
        for own, own_unit in zip(days, units, strict=True)
    )


def _may_be_midnights(moments: Floats) -> bool:
    """A date that was saved in UTC may read 23:00 on the day before, or 22:00 in summer."""
    hours = np.round(moments % 1 * 24, 3)
    return bool(hours.size and hours.min() > 12 and np.ptp(hours) <= 1 and not (hours % 0.5).any())


def _units(days: Sequence[Floats], headers: Sequence[str]) -> list[str]:
    """A lone day that is one of another table's weeks is a week too."""
    units = list(map(unit_of, days, headers))
    weeks = [day for own, unit in zip(days, units, strict=True) if unit == "week" for day in own]
    return [
        "week" if unit == "day" and len(own) == 1 and own[0] in weeks else unit
        for own, unit in zip(days, units, strict=True)
    ]


def _ask_about_lone_date(
    proposal: Proposal, lists: Sequence[Listing], days: Sequence[Floats], units: Sequence[str]
) -> None:
    """A plan for one week may be dated by its Monday, and would then meet just Monday's sales."""
    lone, other = sorted((0, 1), key=lambda at: len(days[at]))
    header = time_in(lists, proposal.settings)[lone][-1].name
    if not len(days[lone]) == 1 < len(days[other]) or named_unit(header):
        return
    guess = max(units, key=LENGTHS.__getitem__)
    try:
        parts = load(proposal.sources, replace(_with_labels_open(proposal), period=guess)).parts
    except UserError:  # A later step asks about the cells, or says what is wrong.
        return
    size = np.median(list(map(_ratio, parts))) ** (-1 if lone else 1)
    if size > _NEAR or (size < 1 / _NEAR and guess != units[other]):
        possible = [unit for unit in LENGTHS if LENGTHS[unit] >= LENGTHS[units[other]]]
        possible.sort(key=lambda unit: abs(np.log(LENGTHS[unit] / LENGTHS[guess] / size)))
        proposal.ask(
            f"{lists[lone].table.page.name} has only one date. How long is its period? {_CALENDAR}",
            [Answer(f"A {unit}", {"period": unit}) for unit in possible],
        )


def _has_repeats(listing: Listing, lists: Sequence[Listing], settings: Settings) -> bool:
    return len(listing.rows) >= _ROWS_PER_KEY * groups_in(_keys(listing, lists, settings))


def _keys(listing: Listing, lists: Sequence[Listing], settings: Settings) -> list[Column]:
    keys = key_columns(lists, settings.on or ())[lists.index(listing)]
    names = filter(None, (settings.lag_column, settings.model_column))
    return [*keys, *filter(None, map(listing.named, names))]


def _add_up(proposal: Proposal, unit: str, why: str, others: list[Answer]) -> None:
    """Stock levels and temperatures are not added up, and their sums would be far too large."""
    trial = replace(_with_labels_open(proposal), period=unit)
    lists = lists_by_model(proposal)[0]
    parts = load(proposal.sources, without_partial_dates(trial, lists)).parts
    are_added = [bool(s.summed and len(s.summed[0]) > len(s.rows)) for s in parts[0].frame.lists]
    doubts = (_unlike_rows(each, lists, proposal.settings) for each in compress(lists, are_added))
    if (
        doubt := _lacking_key(proposal.settings)
        if all(are_added)
        else next(filter(None, doubts), "")
    ):
        _ask(proposal, unit, f"{why} {doubt}", others)
        return
    ratios = (_ratio(part, of_sums=_SAME_DATES not in others) for part in parts)
    if all(1 / _NEAR < ratio < _NEAR for ratio in ratios):
        proposal.fill("period", unit, f"{why} Added up, they are of one size.")
    else:
        _ask(proposal, unit, f"{why} But their sums differ in size. {_CALENDAR}", others)


def _ratio(part: Part, *, of_sums: bool = False) -> float:
    """How many times as large as its predictions the actual values of a usual period are."""
    rows = part.with_gaps.scored(model := part.with_gaps.models[0])
    if of_sums and (added := rows & _are_sums(part)).any():
        rows = added  # A few revised forecasts would hardly move the total.
    periods = part.periods[rows] if part.data.time else np.zeros(rows.sum(), np.intp)
    ours, theirs = (
        np.bincount(periods + 1, np.abs(each.values[rows])) for each in (part.data.actual, model)
    )
    return float(np.nanmedian(ours / theirs))


def _lacking_key(settings: Settings) -> str:
    keys = listed(settings.on or ())
    return f"Each table has several rows with the same {keys}. If a key is missing, give --on."


def _are_sums(part: Part) -> Mask:
    """The rows for which some list has added up several of its own."""
    found = np.zeros(len(part.data), np.bool_)
    for listing, rows in zip(part.frame.lists, part.frame.origins, strict=True):
        if listing.summed:
            found |= (np.bincount(listing.summed[1])[rows] > 1) & (rows >= 0)
    return found


def _unlike_rows(listing: Listing, lists: Sequence[Listing], settings: Settings) -> str:
    keys, page = _keys(listing, lists, settings), listing.table.page
    time = time_in(lists, settings)[lists.index(listing)]
    cure = "Delete any that do not belong, or give --skip."
    if column := kind_column(listing, [each for each in keys if each not in time]):
        labels = listed([label(each) for each in column.key.labels.tolist()], most=4)
        cure += " For rival forecasts, give --model-column." * (listing is not lists[0])
        return f"But the rows of {page.name} differ in {column}: {labels}. {cure}"
    if column := undoing_column(listing):
        lines = f"the lines that {column} marks as returned, credited or cancelled"
        return f"But {lines} have the sign of the others. Correct or delete any that should not."
    if rows := copied_rows(listing, keys):
        where = f"first in row {page.row_name(rows[0])} of {page.name}"
        return f"But it has {counted(len(rows), 'copied row')} ({where}). {cure}"
    return ""


def _ask(proposal: Proposal, unit: str, doubt: str, others: list[Answer]) -> None:
    add = Answer("Add them up" + f" by {unit}" * (unit != "all"), {"period": unit})
    proposal.ask(f"{doubt} Are the rows to be added up?", [add, *others])


def _propose_year_start(
    proposal: Proposal, time: Sequence[Column], days: Floats, unit: str
) -> None:
    """The longer periods may be dated by their first day or by their last."""
    if (proposal.settings.period or unit) != unit:
        return
    # As they are written: among `days`, a month's last day may have become its first.
    if written := as_dates([column.key for column in time], None):
        days = distinct_days(written)
    month = int(moments_of(days[:1] + 1).astype("M8[M]").astype(np.int64)[0]) % 12
    if month % {"quarter": 3, "year": 12}.get(unit, 1):
        proposal.fill("year_starts", str(month + 1), f"A {unit} of the table begins then.")


def _ask_about_weeks(proposal: Proposal, days: Sequence[Floats], units: Sequence[str]) -> None:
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


def _ask_about_gaps(proposal: Proposal, moments: Sequence[Floats]) -> None:
    gaps = [np.diff(own).min() for own in moments if len(own) > 1]
    if len(gaps) > 1 and max(gaps) >= _COARSER * min(gaps):
        proposal.ask(
            "One table's dates lie further apart than the other's, so its periods may be longer. "
            "If so, give a calendar with --lookup. Or is each value for its own date?",
            [_SAME_DATES],
        )
