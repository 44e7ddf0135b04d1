"""One quantity's values and labels, row for row, whether they come from one list or several."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import Key, codes_in_use, group_by
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.core.timeline import timeline
from xlmetrics.load import join, model_column
from xlmetrics.load.column import Column
from xlmetrics.load.lags import lags_of
from xlmetrics.load.listing import Listing, listing_of
from xlmetrics.load.moved_cells import end_to_end, moved
from xlmetrics.load.periods import within
from xlmetrics.load.presence import were_left_out, with_all_labels
from xlmetrics.load.quantities import Chosen, Quantity
from xlmetrics.load.sources import Sources
from xlmetrics.load.sums import in_periods
from xlmetrics.load.table import Table
from xlmetrics.settings import Settings
from xlmetrics.settings.typed import words_for
from xlmetrics.sheet.grid import Grid

#: The settings that name columns of labels, or of weights.
LABEL_SETTINGS = ("time", "series", "by", "sum_by", "lag_column", "weight", "model_column")


@dataclass(frozen=True, eq=False)
class Frame:
    lists: list[Listing]
    #: The actual values and then the models; and for each, which of the lists it is from.
    values: list[Column]
    homes: list[int]
    #: For each of `LABEL_SETTINGS`, the columns that it names here, by the names it gives.
    labels: dict[str, dict[str, Column]]
    #: For each list, each row's place in it, or -1.
    origins: list[Indexes]
    #: For each list, the keys that it was matched on.
    on: Sequence[Sequence[Column]] = ()
    #: For each list, the rows that it lacks. It does not lack one that it left out.
    lacking: Sequence[Mask] = ()
    #: The page's numbers for the rows of actual values that lie outside the chosen periods.
    outside: Indexes = field(default_factory=lambda: np.zeros(0, np.intp))

    def keys(self, setting: str) -> tuple[Key, ...]:
        return tuple(column.key for column in self.labels[setting].values())

    def take(self, rows: Indexes) -> "Frame":
        return replace(
            self,
            values=[column.take(rows) for column in self.values],
            labels={
                setting: {name: column.take(rows) for name, column in named.items()}
                for setting, named in self.labels.items()
            },
            origins=[each[rows] for each in self.origins],
            lacking=[each[rows] for each in self.lacking],
        )


def names_in(settings: Settings, setting: str) -> list[str]:
    value = getattr(settings, setting)
    return words_for(value) if value else []


def lists_of(quantity: Quantity, settings: Settings, sources: Sources) -> list[Listing]:
    """One for each table, that of the actual values first, with what is looked up for it."""
    first_page = sources.pages(settings)[0]
    by_table: dict[Table, dict[Chosen, None]] = {}
    for chosen in (quantity.actual, *quantity.models):
        by_table.setdefault(chosen.table, {})[chosen] = None
    lists, home = [], quantity.actual.table
    for table, own in by_table.items():
        is_apart = table.page.name != first_page.name or table.page is not home.page
        listing = listing_of([*own], settings, of_forecasts=is_apart, has_actuals=table is home)
        lists.append(with_all_labels(listing, settings, sources))
    return lists


def frame_of(quantity: Quantity, settings: Settings, sources: Sources) -> Frame:
    lists, on_two_sheets = lists_of(quantity, settings, sources), len(sources.pages(settings)) > 1
    are_ranges = any(each.range for each in quantity.models)
    if len(lists) > 1 and not (settings.on or are_ranges):
        _require_one_length(lists)
    lists = by_model(lists, settings)
    left_out = partial(were_left_out, lists=lists, settings=settings, sources=sources)
    lists, settings = in_periods(lists, settings)
    labels = {
        setting: {
            name: found
            for name in names_in(settings, setting)
            if (found := _first_named(lists, name))
        }
        for setting in LABEL_SETTINGS
    }
    if len(lists) == 1:
        frame = _of_one_list(lists[0], labels)
    else:
        on = () if are_ranges else settings.on or ()
        frame = _of_several(lists, labels, on, on_two_sheets, left_out)
    if settings.start or settings.through:
        inside = within(frame.keys("time"), settings.start, settings.through)
        rows = codes_in_use(frame.origins[0][~inside & (frame.origins[0] >= 0)])
        frame = replace(frame.take(np.flatnonzero(inside)), outside=lists[0].lines(rows))
    return frame


def _require_one_length(lists: Sequence[Listing]) -> None:
    if len({each.table.height for each in lists}) > 1:
        raise UserError(
            "The tables differ in length, so their rows cannot be paired in order. "
            "Name the keys to match them on, with --on."
        )


def _first_named(lists: Iterable[Listing], name: str) -> Column | None:
    return next(filter(None, (each.named(name) for each in lists)), None)


def by_model(lists: list[Listing], settings: Settings) -> list[Listing]:
    last = lists[-1]
    if not (column := settings.model_column and last.named(settings.model_column)):
        return lists
    if len(lists) > 1 or settings.actual_label:
        actual_label = settings.actual_label if len(lists) == 1 else None
        return [*lists[:-1], *model_column.split(last, column, actual_label)]
    names = [n for each in ("on", "series", "time", "lag_column") for n in names_in(settings, each)]
    keys = [found.key for name in names if (found := last.named(name)) and found is not column]
    return [model_column.side_by_side(last, column, keys)]


def _with_lags(column: Column, time: Iterable[Column]) -> Column:
    return replace(column, joined_key=lags_of(column.key, [each.key for each in time]))


def _of_one_list(listing: Listing, labels: dict[str, dict[str, Column]]) -> Frame:
    lags = {n: _with_lags(c, labels["time"].values()) for n, c in labels["lag_column"].items()}
    homes, rows = [0] * len(listing.values), np.arange(len(listing.rows))
    return Frame(
        [listing], listing.values, homes, labels | {"lag_column": lags}, [rows], lacking=[rows < 0]
    )


def _of_several(
    lists: list[Listing],
    labels: dict[str, dict[str, Column]],
    on: Sequence[str],
    is_apart: bool,
    left_out: Callable[..., Mask],
) -> Frame:
    columns = join.key_columns(lists, on) if on else []
    time = list(labels["time"].values())
    lag = next((c for c in labels["lag_column"].values() if on and c in lists[1].labels), None)
    lags = []
    for listing, own in zip(lists[1:], columns[1:], strict=True) if lag else ():
        if not (column := listing.named(next(iter(labels["lag_column"])))):
            raise UserError(f"Each list of predictions needs {lag}, or none may have it.")
        theirs = [b for a, b in zip(columns[0], own, strict=True) if a in time or b in time]
        lags.append(_with_lags(column, theirs).key)
    joined = join.on_keys(lists, columns, lags) if on else join.in_order(lists)
    keys = {c: key for own in columns for c, key in zip(own, joined.keys, strict=False)}
    keys |= {lag: joined.keys[-1]} if lag else {}
    homes = {c: at for at, each in enumerate(lists) for c in (*each.values, *each.labels)}
    periods = [keys[column] for column in time if column in keys]
    series = [key for key in joined.keys if key not in periods]

    def placed(column: Column, *, is_label: bool) -> Column:
        rows, page = joined.origins[homes[column]], lists[homes[column]].table.page
        cells = column.cells
        if column.lookup and (rows < 0).any():  # It has a label for an item that was never sold.
            cells, rows = _of_any_list(column, lists, joined.origins)
        if is_label and column not in keys and (rows < 0).any():
            rows = _or_latest_of_its_series(rows, series, periods)
        cells = moved(cells, rows, column.lookup or page.name * is_apart)
        cells = replace(cells, pieces=() if column.lookup else page.pieces)
        return replace(column, cells=cells, joined_key=keys.get(column))

    values = [column for each in lists for column in each.values]
    named = {c: placed(c, is_label=True) for own in labels.values() for c in set(own.values())}
    return Frame(
        lists,
        [placed(column, is_label=False) for column in values],
        [homes[column] for column in values],
        {setting: {n: named[c] for n, c in own.items()} for setting, own in labels.items()},
        joined.origins,
        columns,
        [
            (rows < 0) & ~left_out(joined.keys, at=at) if on and rows.min() < 0 else rows < 0
            for at, rows in enumerate(joined.origins)
        ],
    )


def _of_any_list(
    column: Column, lists: Sequence[Listing], origins: Sequence[Indexes]
) -> tuple[Grid, Indexes]:
    """A looked-up column of every list that has it, and each row's place among those cells."""
    pieces: list[Grid] = []
    rows = np.full(len(origins[0]), -1)
    for listing, own in zip(lists, origins, strict=True):
        if same := listing.named(column.header):
            before = sum(len(piece.numbers) for piece in pieces)
            rows = np.where((rows < 0) & (own >= 0), own + before, rows)
            pieces.append(same.cells)
    return end_to_end(pieces), rows


def _or_latest_of_its_series(rows: Indexes, series: Sequence[Key], time: Sequence[Key]) -> Indexes:
    """A row that a list lacks takes its price or its group from the latest row of its series."""
    groups, firsts = group_by(series, len(rows))
    known = np.flatnonzero(rows >= 0)
    if time:
        known = known[np.argsort(timeline(time).steps[known], kind="stable")]
    latest = np.full(len(firsts), -1)
    latest[groups[known]] = rows[known]
    return np.where(rows < 0, latest[groups], rows)
