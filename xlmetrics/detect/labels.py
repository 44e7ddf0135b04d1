"""Proposes which columns say what a row is: its series, its period, its lag and its model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from xlmetrics.core.keys import Grouping, group_by
from xlmetrics.core.precise import Indexes
from xlmetrics.detect.false_keys import names_each_row
from xlmetrics.detect.lists import (
    groups_in,
    is_mostly_filled,
    label_name,
    lists_in,
    readable,
    time_columns,
)
from xlmetrics.detect.match_keys import key_candidates, keys_beside
from xlmetrics.detect.meanings import is_label, may_be_code, meaning
from xlmetrics.detect.proposal import Proposal
from xlmetrics.detect.rival_dates import earlier_dates
from xlmetrics.load.calendars import on_one_calendar
from xlmetrics.load.column import Column, Content
from xlmetrics.load.frame import names_in
from xlmetrics.load.join import key_columns
from xlmetrics.load.listing import Listing, filled_down
from xlmetrics.load.model_column import cases_of
from xlmetrics.load.periods import days_of_labels
from xlmetrics.load.quantities import MAX_MODELS
from xlmetrics.load.sums import period_of
from xlmetrics.settings import Settings
from xlmetrics.sheet.header_words import (
    PREDICTING,
    Meaning,
    folded,
    meaning_of,
    names_models,
    names_snapshot,
)

_WHY = {
    "time": "It reads as periods.",
    "lag_column": "A period has several forecasts, which it tells apart.",
    "model_column": "Its labels name models, which share their actual values.",
    "series": "The fewest columns that tell the series apart.",
    "by": "Its labels recur.",
    "sum_by": "Each series has one of its labels.",
    "on": "They tell one model's rows apart.",
}
#: Labels form groups if there are at most so many of them for each row.
_RECURRING = 0.75
#: Numbers from this one on may be years.
_FIRST_YEAR = 1900
_Roles = dict[str, list[Column]]


def propose_fill_down(proposal: Proposal) -> None:
    """A label holds until the next if it is merged, or the rows cannot otherwise be told apart."""
    if proposal.is_open("fill_down"):
        homes = {each: lists for _, lists in lists_in(proposal) for each in lists}
        names = [
            label_name(proposal, listing, column)
            for listing, lists in homes.items()
            for column in _written_once(listing, lists, proposal.settings)
        ]
        why = "Its cells are merged, or the rows could not be told apart otherwise."
        proposal.fill("fill_down", tuple(dict.fromkeys(names)), why)


def _written_once(listing: Listing, lists: Sequence[Listing], settings: Settings) -> list[Column]:
    table, first = listing.table, listing.values[0].number
    rows = listing.rows - table.area.top
    models = listing.named(settings.model_column) if settings.model_column else None
    labels = [c for c in key_candidates(listing) if c.number < first or c is models]
    gappy = [c for c in labels if c.number and 0 < len(c.filled) < len(rows)]
    if not gappy:
        return []
    whole = {column: table.by_number[column.number] for column in gappy}
    held = {c: filled_down(w, table.height).take(rows) for c, w in whole.items()}
    areas = map(table.page.flipped, table.page.read_structure().merged)
    merged = {a.left for a in areas if a.bottom > a.top and a.overlap(table.area)}
    time = time_columns(listing, settings.time)
    labels = [
        c for c in readable(labels) if c in gappy or c in time or not names_each_row(listing, c)
    ]

    def told_apart(filling: Sequence[Column]) -> bool:
        used = (held.get(c, c) for c in labels if c in filling or c not in gappy)
        return groups_in(used) == len(rows)

    needed = [column for column in gappy if column in labels and whole[column].filled[0] <= rows[0]]
    # A blank key finds no partner, whether or not the rows can be told apart without it.
    partners = (each for each in lists if each is not listing or settings.actual_label)
    headers = {name for each in partners for name in each.table.by_header}
    shared = (column for column in needed if folded(column.header) in headers)
    keys = [column for column in shared if _heads_runs(whole[column], table.height)]
    if told_apart([]) or not told_apart(needed):
        needed = []
    for column in needed[::-1]:
        if told_apart([other for other in needed if other is not column]):
            needed.remove(column)
    return [c for c in gappy if c in needed or c in keys or c.number in merged]


def _heads_runs(column: Column, height: int) -> bool:
    """Whether most cells are blank, and no label is the same as the one before."""
    if not (0 < 2 * len(column.filled) <= height and readable([column])):
        return False
    return bool(np.diff(column.key.codes[column.filled]).all())


def propose_labels(proposal: Proposal, summed: Sequence[list[Listing]] = ()) -> None:
    names: dict[str, dict[str, None]] = defaultdict(dict)
    seen = set()
    for lists in summed or [own for _, own in lists_in(proposal)]:
        if (tables := tuple(each.table for each in lists)) in seen:
            continue
        seen.add(tables)
        for setting, columns in _roles(lists, proposal.settings).items():
            for column in columns:
                home = next(each for each in lists if column in each.labels)
                names[setting][label_name(proposal, home, column)] = None
    for setting, why in _WHY.items():
        found = tuple(names[setting])
        is_one = setting in ("lag_column", "model_column")
        if found or setting != "on":
            proposal.fill(setting, "".join(found[:1]) if is_one else found, why)


def _roles(lists: Sequence[Listing], settings: Settings) -> _Roles:
    ours, theirs = lists[0], lists[-1]
    given = {
        setting: [
            c
            for name in names_in(settings, setting)
            if (c := ours.named(name) or theirs.named(name))
        ]
        for setting in ("time", "by", "series", "weight", "lag_column", "model_column")
    }
    keys = key_columns(lists, settings.on) if len(lists) > 1 and settings.on else None
    matched = keys[0] if keys else None
    time = given["time"] if settings.time is not None else _time(lists[0], keys)
    # The rows are told apart in the first list, whichever list's name the user gave for the time.
    partners = dict(zip(keys[-1], keys[0], strict=True)) if keys else {}
    time = [c for c in (partners.get(each, each) for each in time) if c in ours.labels]
    taken = {*time, *given["weight"], *given["lag_column"], *given["model_column"]}
    labels = [c for c in (ours.labels if matched is None else matched) if c not in taken]
    roles: _Roles = {"lag_column": given["lag_column"], "model_column": given["model_column"]}
    if settings.model_column is None:
        free = [c for c in theirs.labels if c not in taken and c not in given["by"]]
        roles["model_column"] = _model_column(theirs, free, settings, is_alone=len(lists) == 1)
    labels = [c for c in labels if c not in roles["model_column"]]
    lags = readable(c for c in theirs.labels if meaning(c) is Meaning.LAG and c not in taken)
    known = [*time, *(c for c in roles["model_column"] if c in ours.labels)]
    if settings.lag_column is None and time:
        own = readable(c for c in key_candidates(theirs) if c not in lags and c not in taken)
        recurring = [c for c in own if meaning(c) is not Meaning.TIME and recurs(c)]
        snapshots = [c for c in own if meaning(c) is Meaning.TIME and names_snapshot(c.header)]
        if keys:
            own = [*keys[-1], *roles["model_column"]]
            lags += snapshots
            # Rows that also differ in a customer are not forecasts of one thing.
            if not period_of(settings) and groups_in([*own, *recurring]) == groups_in(own):
                lags += earlier_dates(theirs, [c for c in keys[-1] if partners[c] in time])
        else:
            own = [c for c in (*time, *recurring) if c in theirs.labels]
            lags += [c for c in snapshots if _share_actuals(theirs.values[0], c, 3, own)]
        roles["lag_column"] = [c for c in lags if groups_in([*own, c]) > groups_in(own)][:1]
    known += [column for column in roles["lag_column"] if column in ours.labels]
    labels = [c for c in labels if meaning(c) not in (Meaning.LAG, Meaning.TIME) or not time]
    for column in roles["model_column"] if len(lists) == 1 and not time else ():
        # A case's own name recurs once for each model, and is no group.
        labels = [
            c for c in readable(labels) if groups_in([column, c]) <= _RECURRING * len(ours.rows)
        ]
    if matched is None:  # A looked-up label follows from its key. A line's date will not last.
        labels = [column for column in labels if not column.lookup]
    lasting = known[len(time) :] if period_of(settings) and matched is None else known
    series = _series(ours, labels, lasting, are_keys=matched is not None)
    if settings.time is None and matched is None and _is_measured(time, [*known, *series]):
        time, known = [], known[len(time) :]
        series = _series(ours, labels, known, are_keys=False)
    if not time:
        series = [*series, *(c for c in given["by"] if c not in series and c in ours.labels)]
    roles |= {"time": time, "series": series}
    spare = _recurring(
        ours, [c for c in ours.labels if c not in (*taken, *known, *series)], leading=True
    )
    count = groups_in(series)
    named = [c for c in given["by"] if c in ours.labels and c not in (*spare, *series, *known)]
    coarser = (c for c in (*spare, *named) if len(c.key.labels) < count == groups_in([*series, c]))
    roles |= {"sum_by": list(coarser), "by": series or _fewest(spare, [])}
    if roles["model_column"] and len(lists) == 1 and not settings.actual_label:
        others = keys_beside(ours, roles["model_column"][0], settings)
        roles["on"] = _fewest([column for column in others if column not in known], known)
    return roles


def _time(ours: Listing, keys: list[list[Column]] | None) -> list[Column]:
    """Of two lists, only the periods on which they are matched are known for every row."""
    time, matched = time_columns(ours), keys[0] if keys else None
    if matched and any(column.lookup for column in matched) and not {*time} & {*matched}:
        return time_columns(replace(ours, labels=matched), looked_up=True)
    if keys and not time:  # The other list's dates may show how to read 1/2/24.
        periods = (same for same in zip(*keys, strict=True) if meaning(same[0]) is Meaning.TIME)
        return [s[0] for s in periods if on_one_calendar([c.key for c in s])[0].dated][-1:]
    if matched is None or all(column in matched for column in time):
        return time
    return [column for column in matched if meaning(column) is Meaning.TIME][-1:]


def _is_measured(time: Sequence[Column], keys: Sequence[Column]) -> bool:
    """Numbers such as a lead time recur within a series, and stand in no order."""
    if len(time) != 1 or time[0].holds is not Content.NUMBERS:
        return False
    is_plain = (
        np.isnan(days_of_labels(time[0].key)).all() and np.nanmax(time[0].numbers) < _FIRST_YEAR
    )
    return bool(is_plain) and groups_in(keys) < len(time[0].numbers)


def recurs(column: Column) -> bool:
    count = len(column.key.labels)
    return 1 < count <= _RECURRING * len(column.key.codes) and is_mostly_filled(column)


def _recurring(listing: Listing, columns: Sequence[Column], *, leading: bool) -> list[Column]:
    """The recurring labels before the values, or those after them."""
    first = min(column.number for column in listing.values)
    labels = [c for c in columns if is_label(c) and meaning(c) not in (Meaning.TIME, Meaning.LAG)]
    picked = listing.table.page.picked
    own = [
        c for c in labels if (c.number < first or picked) == leading and not _is_mostly_distinct(c)
    ]
    return list(filter(recurs, readable(own)))


def _is_mostly_distinct(column: Column) -> bool:
    """A quick look, which spares a long column of names or remarks its reading."""
    codes = column.cells.codes[:, 0]
    return bool(np.count_nonzero(np.bincount(codes)) > _RECURRING * len(codes) + 1)


def _series(
    listing: Listing, labels: Sequence[Column], known: Sequence[Column], *, are_keys: bool
) -> list[Column]:
    """With `known` periods, the columns without which one would recur; else the groups."""
    rows = len(listing.rows)
    if are_keys:
        varied = [column for column in labels if len(column.key.labels) > 1]
        return _fewest(varied if known else list(filter(recurs, varied)), known)
    found = _recurring(listing, labels, leading=True)
    if (
        any(meaning(column) is Meaning.TIME for column in known)
        and groups_in([*known, *found]) < rows
    ):
        first = min(column.number for column in listing.values)
        after = _recurring(listing, labels, leading=False)
        codes = [c for c in labels if c.number < first and may_be_code(c)]
        # Numbers that are no keys would tell rows apart too, given enough of them.
        for more in (
            after,
            *([*after, c] for c in readable(codes) if 2 * len(c.key.labels) <= rows),
        ):
            if groups_in([*known, *found, *more]) == rows:
                return _fewest([*found, *more], known)
    return _fewest(found, known)


def _fewest(columns: Sequence[Column], known: Sequence[Column]) -> list[Column]:
    """Those that tell as many rows apart as all do, in the fewest series; the outermost first."""

    def needed(ranked: list[Column], beside: Sequence[Column]) -> list[Column]:
        kept, target = list(ranked), groups_in([*beside, *ranked])
        for column in ranked:
            if groups_in([*beside, *(other for other in kept if other is not column)]) == target:
                kept.remove(column)
        return kept

    def wordiness(column: Column) -> tuple[bool, float]:
        length = np.mean([len(str(text)) for text in column.key.labels[:50].tolist()])
        return meaning(column) is not Meaning.IDENTIFIER, float(length)

    series = needed(sorted(columns, key=lambda c: -len(c.key.labels)), known)
    if len(series) < len(columns):  # Other columns may give the same series. Codes come first.
        count = groups_in(series)
        same = sorted((c for c in columns if groups_in([*series, c]) == count), key=wordiness)
        series = [c for c in same if len(c.key.labels) == count > 1][:1] or needed(same[::-1], [])
    return sorted(series, key=lambda column: (len(column.key.labels), columns.index(column)))


def _model_column(
    listing: Listing, columns: Sequence[Column], settings: Settings, *, is_alone: bool
) -> list[Column]:
    """Labels that name models, each of which has the same actual values. A car's model has not."""
    for column in readable(
        c for c in columns if c.holds is Content.TEXT and not _is_mostly_distinct(c)
    ):
        key = column.key
        if not 1 < len(key.labels) <= MAX_MODELS or meaning(column) is Meaning.TIME:
            continue
        are_methods = np.mean([meaning_of(str(text)) in PREDICTING for text in key.labels]) > 0.5
        if not (are_methods or names_models(column.header)):
            continue
        others = keys_beside(listing, column, settings)
        tells_apart = groups_in(others) < groups_in([*others, column])
        # One or two values may agree by chance, unless the labels themselves name methods.
        shares = partial(_share_actuals, listing.values[0], column, 1 if are_methods else 3)
        if (tells_apart and (not is_alone or shares(others))) or (is_alone and shares([])):
            return [column]
    return []


def _share_actuals(actual: Column, models: Column, fewest: int, others: Sequence[Column]) -> bool:
    """Whether rows with the same keys mostly have one actual value, however many rows are missing.

    With no keys to go by, every actual value must be there for every model.
    """
    rows = len(actual.numbers)
    has_keys = groups_in([*others, models]) == rows
    keys = [each.key for each in others] if has_keys else []
    agreeing = _group_sizes(cases_of(actual, models.key, keys))
    if has_keys:
        rivals = _group_sizes(group_by(keys, rows))
        shared = agreeing >= np.maximum(2, rivals / 2)
        is_enough = shared.sum() >= _RECURRING * np.count_nonzero(rivals > 1)
    else:
        shared = agreeing >= len(models.key.labels)
        is_enough = shared.all()
    return bool(is_enough) and len(np.unique(actual.numbers[shared])) >= fewest


def _group_sizes(grouping: Grouping) -> Indexes:
    """For each row, how many rows its group has."""
    return np.bincount(grouping.groups)[grouping.groups]
