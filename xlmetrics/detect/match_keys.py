"""Proposes the keys on which two lists are matched: the columns that say the same thing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.transforms.matching import joined
from xlmetrics.detect.false_keys import KeyPair, hindering_keys, names_each_row, without_row_numbers
from xlmetrics.detect.key_pairs import alike_labels, other_pairings
from xlmetrics.detect.lists import label_name, lists_in, readable, time_columns, whole_time
from xlmetrics.detect.meanings import counts_rows, holds_periods, is_label, may_be_code
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.detect.rival_dates import other_dates
from xlmetrics.load.calendars import as_dates, year_start
from xlmetrics.load.column import Column, Content
from xlmetrics.load.listing import Listing
from xlmetrics.load.model_column import split
from xlmetrics.load.periods import days_of_labels
from xlmetrics.settings import Settings
from xlmetrics.sheet.header_words import (
    PREDICTING,
    Meaning,
    are_start_and_end,
    differ_in_zone,
    folded,
    meaning_of,
    names_snapshot,
    words_of,
)
from xlmetrics.text.wording import listed

IN_ORDER = Answer("Pair the rows in order", {"on": ()})


def propose_keys(proposal: Proposal) -> None:
    if not proposal.is_open("on"):
        return
    names: dict[str, None] = {}
    doubt = ""
    # Other choices of keys: for each, the names that it has in place of some. None drops one.
    others: list[dict[str, str | None]] = []
    for ours, theirs, pairs in _meetings(proposal):
        named = {pair: _name(proposal, ours, theirs, pair) for pair in pairs}
        names |= dict.fromkeys(named.values())
        if ours.table is not theirs.table:
            doubt = doubt or _doubt(ours, theirs, pairs)
        time = whole_time(ours, proposal.settings.time)
        pairings = other_pairings(_own_keys(ours), _own_keys(theirs), pairs)
        if ours.table is not theirs.table and not any(map(theirs.named, proposal.given.time or ())):
            pairings += other_dates(theirs, pairs)
        if pairings and not doubt:
            doubt = "The headers do not say which columns of the two tables go together."
            name = partial(_name, proposal, ours, theirs)
            others = [{named[old]: name(new) for old, new in each.items()} for each in pairings]
        if not doubt and (found := hindering_keys(ours, theirs, pairs, time)):
            doubt = f"More rows find a partner without {listed([c for c, _ in found[0]])}."
            others = [dict.fromkeys(map(named.__getitem__, keys)) for keys in found]
    if doubt and names:
        choices = (tuple(filter(None, (new.get(n, n) for n in names))) for new in (*others, {}))
        answers = [Answer(f"Match on {listed(on)}", {"on": on}) for on in dict.fromkeys(choices)]
        question = f"{doubt} Which actual value is each prediction for?"
        proposal.ask(question, answers if others else [*answers, IN_ORDER])
    elif doubt:
        proposal.ask(f"{doubt} Are their rows in the same order?", [IN_ORDER])
    elif names:
        proposal.fill("on", tuple(names), "Both lists have these labels.")


def _meetings(proposal: Proposal) -> Iterator[tuple[Listing, Listing, list[KeyPair]]]:
    """Each list of predictions, after its list of actual values and before their keys."""
    settings = proposal.settings
    for quantity, lists in lists_in(proposal):
        if settings.actual_label and (column := lists[0].named(settings.model_column or "")):
            places = list(map(lists[0].labels.index, keys_beside(lists[0], column, settings)))
            ours, *others = split(lists[0], column, settings.actual_label)
            for theirs in others:
                yield ours, theirs, [(ours.labels[at], theirs.labels[at]) for at in places]
        elif not any(model.range for model in quantity.models):
            for theirs in lists[1:]:
                yield lists[0], theirs, _shared_keys(lists[0], theirs, settings)


def _name(proposal: Proposal, ours: Listing, theirs: Listing, pair: KeyPair) -> str:
    first, second = label_name(proposal, ours, pair[0]), label_name(proposal, theirs, pair[1])
    return first if folded(first) == folded(second) else f"{first}={second}"


def _doubt(ours: Listing, theirs: Listing, pairs: Sequence[KeyPair]) -> str:
    if not pairs:
        return "The two tables have no column of labels in common."
    first, second = pairs[0]
    # A second date in one list may be the day on which the forecast was made.
    is_touching = ours.table.page is theirs.table.page and (
        ours.table.area.right + 1 == theirs.table.area.left
    )
    if is_touching and folded(first.header) != folded(second.header) and holds_periods(first):
        return f"{first} and {second} disagree."
    if len(pairs) == 1 and _are_unlike_indexes(first, second):
        return f"{first} may only number the rows, and differs between the tables."
    for first, second in (pair for pair in pairs if holds_periods(pair[0])):
        if names_snapshot(second.header) and not names_snapshot(first.header):
            return f"{second} may be the day on which each forecast was made, not its period."
        if first.lookup and not time_columns(ours):
            return f"Only {first.lookup} has dates for the actual values."
        if are_start_and_end(first.header, second.header) and _share_a_moment(first, second):
            return f"In {first} and {second}, one date would start a period and end the one before."
        if differ_in_zone(first.header, second.header):
            return f"{first} and {second} may be in different time zones."
    for first, second in (p for p in pairs if p[0].holds is p[1].holds is Content.NUMBERS):
        spans = sorted(
            (np.fmin.reduce(c.numbers), np.fmax.reduce(c.numbers)) for c in (first, second)
        )
        if spans[0][0] == 0 and spans[1] == (1, spans[0][1] + 1):
            return f"Of {first} and {second}, one counts from 0 and the other from 1."
    return ""


def _are_unlike_indexes(first: Column, second: Column) -> bool:
    """pandas saves shuffled rows with their old numbers, but their predictions with new ones."""
    if words_of(first.header) not in ([], ["unnamed"], ["index"]):
        return False
    count = len(first.key.codes)
    is_reordered = count == len(second.key.codes) and counts_rows(first) != counts_rows(second)
    return is_reordered or len(joined(first.key, second.key).labels) > count


def _share_a_moment(first: Column, second: Column) -> bool:
    """A month's last day is taken for its month, but the next month's first day is not.

    Years, and other labels that are no dates, can only be matched as they stand.
    """
    ours, theirs = days_of_labels(first.key), days_of_labels(second.key)
    return bool(np.isin(ours, theirs).any() or np.isnan([*ours, *theirs]).all())


def key_candidates(listing: Listing) -> list[Column]:
    """Text, periods, and whole numbers that are headed as codes or stand before the values."""
    first = min(column.number for column in listing.values)

    def labels_rows(column: Column) -> bool:
        if column.number > first and 2 * len(column.filled) < len(listing.rows):
            return False  # Remarks on some of the rows.
        return is_label(column) or (column.number < first and may_be_code(column))

    return list(filter(labels_rows, listing.labels))


def keys_beside(listing: Listing, models: Column, settings: Settings) -> list[Column]:
    """Where a column names each row's model. A row's own number matches no other model's row."""
    keys = readable(column for column in key_candidates(listing) if column is not models)
    time = time_columns(listing, settings.time)
    return [column for column in keys if column in time or not names_each_row(listing, column)]


def _own_keys(listing: Listing) -> list[Column]:
    return [column for column in key_candidates(listing) if not column.lookup]


def _shared_keys(ours: Listing, theirs: Listing, settings: Settings) -> list[KeyPair]:
    own = _own_keys(ours), _own_keys(theirs)
    pairs = alike_labels(*own, by_periods=False)
    pairs += _through_lookups(ours, own[1], pairs)
    pairs += [p[::-1] for p in _through_lookups(theirs, own[0], [p[::-1] for p in pairs])]
    time = [whole_time(each, settings.time) for each in (ours, theirs)]
    if time[1] and not time[0]:  # An order's lines may have their date in the list of orders.
        time[0] = time_columns(ours, looked_up=True)
    if any(time):  # Dates such as 1/2/24 have no order by themselves, but the other table's tell.
        time = [
            t or [c for c in labels if _may_be_time(c)][:1]
            for t, labels in zip(time, own, strict=True)
        ]
    periods = [pair for pair in pairs if holds_periods(pair[0])]
    lacks_time = not any(c in pair for pair in periods for c in (*time[0], *time[1]))
    # One table may have Year and Month, and the other whole dates under the header Month.
    are_unlike = {len(time[0]), len(time[1])} in ({1, 2}, {1, 3})
    # Or both have Month, and each its own word for the year.
    lacks_part = len(time[0]) == len(time[1]) > 1 and len(periods) < len(time[0])
    if all(time) and (lacks_time or ((are_unlike or lacks_part) and not periods[0][0].lookup)):
        if all(as_dates([c.key for c in each], year_start(settings)) for each in time):
            pairs = [*(p for p in pairs if p not in periods), (_joint(time[0]), _joint(time[1]))]
        elif len(time[0]) == len(time[1]):
            pairs = [*(p for p in pairs if p not in periods), *zip(*time, strict=True)]
    pairs = [pair for pair in pairs if not any(map(_names_its_table, pair))]
    return without_row_numbers(ours, theirs, pairs)


def _may_be_time(column: Column) -> bool:
    return holds_periods(column) and not names_snapshot(column.header)


def _through_lookups(
    listing: Listing, others: Sequence[Column], pairs: Sequence[KeyPair]
) -> list[KeyPair]:
    """A plan by family meets sales by item in the item list, unless it has the items too."""
    matched = {column for pair in pairs for column in pair}
    names = {
        each.table.page.name
        for each in listing.lookups
        if not all(column in matched for column, _ in each.on)
    }
    looked_up = [column for column in key_candidates(listing) if column.lookup in names]
    return alike_labels(looked_up, [c for c in others if c not in matched], by_periods=False)


def _joint(time: Sequence[Column]) -> Column:
    """It stands for the column that the loader makes of a name such as Year+Month."""
    header = "+".join(column.header or column.letter for column in time)
    return replace(time[-1], number=0, header=header, is_date=True) if time[1:] else time[0]


def disagree(pairs: Sequence[KeyPair], values: Column) -> bool:
    """Whether any of the values lies opposite a label other than its own."""
    rows = np.flatnonzero(~np.isnan(values.numbers)) if not values.parts else np.zeros(0, np.intp)
    for pair in pairs if rows.size else ():
        with suppress(MetricError):
            both = joined(*(column.take(rows).key for column in pair))
            ours, theirs = np.split(both.codes, 2)
            if ((ours != theirs) & (theirs != both.blank)).any():
                return True
    return False


def _names_its_table(column: Column) -> bool:
    """Whether it says Actual all down one table, or Plan all down the other."""
    labels = column.key.labels
    return len(labels) == 1 and meaning_of(str(labels[0])) in (Meaning.ACTUAL, *PREDICTING)
