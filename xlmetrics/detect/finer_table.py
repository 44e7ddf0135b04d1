"""Proposes adding rows up where one table is finer than the other, as billing lines are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from xlmetrics.core.transforms.periods import LENGTHS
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
from xlmetrics.detect.meanings import holds_periods, meaning
from xlmetrics.detect.partial_periods import settle_partial_dates, without_partial_dates
from xlmetrics.detect.period_lengths import (
    GIVE_CALENDAR,
    NEAR,
    SAME_DATES,
    are_dated_apart,
    ask_about_gaps,
    ask_about_lone_date,
    ask_about_unread_periods,
    ask_about_weeks,
    may_be_gaps,
    may_be_midnights,
    of_whole_tables,
    propose_start_of_periods,
    size_ratio,
    units_of,
    with_labels_open,
)
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.detect.unlike_rows import copied_rows, kind_column, undoing_column
from xlmetrics.load.calendars import calendar_of, distinct_days
from xlmetrics.load.column import Column
from xlmetrics.load.join import key_columns
from xlmetrics.load.listing import Listing
from xlmetrics.load.loader import load
from xlmetrics.load.sums import dates_in, in_periods, period_of, require_clear_dates, time_in
from xlmetrics.settings import Settings
from xlmetrics.sheet.display import label
from xlmetrics.sheet.header_words import Meaning
from xlmetrics.text.wording import counted, listed

#: With fewer rows than this for each key, a repeat is more likely a slip, and stays an error.
_ROWS_PER_KEY = 1.25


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
    settings = proposal.settings = replace(with_labels_open(proposal), series=series)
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


def _compare(proposal: Proposal, lists: Sequence[Listing]) -> None:
    settings = proposal.settings
    time = time_in(lists, settings)
    dates = dates_in(time, settings) or []
    days = of_whole_tables(list(map(distinct_days, dates)), lists)
    moments = [
        np.unique(np.delete(k.labels, [k.blank] * (k.blank >= 0)).astype(float)) for k in dates
    ]
    units = units_of(days, [own[-1].name for own in time if dates])
    unit = max(units, key=LENGTHS.__getitem__, default="month" if time[0] else "all")
    if (settings.period or unit) == "week" and proposal.is_open("week_starts"):
        ask_about_weeks(proposal, days, units)
    if dates and proposal.is_open("period"):
        ask_about_lone_date(proposal, lists, days, units)
    are_unlike = len(set(units)) > 1 or len({bool((each % 1).any()) for each in moments}) > 1
    are_apart = bool(dates) and are_dated_apart(days[0], days[1], unit)
    if are_unlike or are_apart:
        propose_start_of_periods(proposal, time[units.index(unit)], days[units.index(unit)], unit)
    if not proposal.is_open("period"):
        return
    if are_unlike:
        why = "One table has shorter periods than the other."
        if may_be_gaps(days, units, calendar_of(proposal.settings)):
            _ask(proposal, unit, f"{why} Or it may only lack some.", [SAME_DATES])
        elif any(map(may_be_midnights, moments)):
            why = "One table's times are all late in the day, as midnight is in another time zone."
            _ask(proposal, unit, f"{why} If so, correct its dates first.", [])
        else:
            _add_up(proposal, unit, why, [SAME_DATES])
    elif are_apart:
        proposal.ask(
            f"The tables share no date. May each {unit} be dated by another of its days?",
            [Answer(f"Yes, match by {unit}", {"period": unit})],
        )
    elif any(repeating := [_has_repeats(each, lists, settings) for each in lists]):
        _for_repeats(proposal, lists, repeating, unit)
    elif not dates:
        ask_about_unread_periods(proposal, lists)
    elif proposal.given.on is None:
        ask_about_gaps(proposal, moments)


def _for_repeats(
    proposal: Proposal, lists: Sequence[Listing], repeating: Sequence[bool], unit: str
) -> None:
    if unit == "all":  # Dates that could not be read may be what tells the rows apart.
        for listing in compress(lists, repeating):
            for column in readable(filter(holds_periods, listing.labels)):
                require_clear_dates(column)
    if all(repeating):
        is_open = "on" in proposal.evidence  # Neither the user nor an answer has named keys.
        in_order = [IN_ORDER] * (is_open and len({len(each.rows) for each in lists}) == 1)
        _ask(proposal, unit, _lacking_key(proposal.settings), in_order)
    elif unit == "all" and (dated := [*filter(None, map(time_columns, lists))]):
        why = f"Only one table goes by {listed(dated[0])}, so all its periods would be one."
        _ask(proposal, unit, f"{why} To match dates, give --on.", [])
    else:
        _add_up(proposal, unit, "One table has several rows with the same keys.", [])


def _has_repeats(listing: Listing, lists: Sequence[Listing], settings: Settings) -> bool:
    return len(listing.rows) >= _ROWS_PER_KEY * groups_in(_keys(listing, lists, settings))


def _keys(listing: Listing, lists: Sequence[Listing], settings: Settings) -> list[Column]:
    keys = key_columns(lists, settings.on or ())[lists.index(listing)]
    names = filter(None, (settings.lag_column, settings.model_column))
    return [*keys, *filter(None, map(listing.named, names))]


def _add_up(proposal: Proposal, unit: str, why: str, others: list[Answer]) -> None:
    """Stock levels and temperatures are not added up, and their sums would be far too large."""
    trial = replace(with_labels_open(proposal), period=unit)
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
    ratios = (size_ratio(part, of_sums=SAME_DATES not in others) for part in parts)
    if all(1 / NEAR < ratio < NEAR for ratio in ratios):
        proposal.fill("period", unit, f"{why} Added up, they are of one size.")
    else:
        cure = f" {GIVE_CALENDAR}" * (SAME_DATES in others)
        _ask(proposal, unit, f"{why} But their sums differ in size.{cure}", others)


def _lacking_key(settings: Settings) -> str:
    keys = listed(settings.on or ())
    return f"Each table has several rows with the same {keys}. If a key is missing, give --on."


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
