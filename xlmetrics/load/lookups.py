"""Gives each row the columns of an item list, prices or a calendar. No row is lost or doubled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import Key, group_by
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.core.transforms.matching import joined
from xlmetrics.files.area import Area
from xlmetrics.load.calendars import on_one_calendar
from xlmetrics.load.column import Column
from xlmetrics.load.listing import Listing
from xlmetrics.load.moved_cells import moved
from xlmetrics.load.page import Page
from xlmetrics.load.stacking import header_row
from xlmetrics.load.table import Table
from xlmetrics.sheet.header_words import folded
from xlmetrics.text.wording import listed


@dataclass(frozen=True, eq=False)
class Lookup:
    """How one lookup was joined to one list."""

    table: Table
    #: Each key, as the list has it and as the lookup does.
    on: Sequence[tuple[Column, Column]]
    #: For each key that the lookup lacks, the list's first row; and how many rows have such a key.
    lacking: Indexes
    rows_lacking: int
    #: For each key in use that the lookup repeats, its first row there, which is the one taken.
    repeated: Indexes
    #: Which of those have a later row that says something else.
    conflicting: Mask


def lookup_table(page: Page) -> Table:
    """Every column has a cell for each row, even if its last ones are empty."""
    if "lookup" not in page.made:
        top = header_row(page) + 1
        table = Table.at(page, Area(top, min(page.columns), page.bottom, max(page.columns)))
        columns = [replace(c, cells=c.cells.stored_as(table.height, 1)) for c in table.columns]
        page.made["lookup"] = replace(table, columns=columns)
    found: Table = page.made["lookup"]
    return found


def with_lookups(listing: Listing, pages: Sequence[Page], on: Sequence[str]) -> Listing:
    """A lookup whose keys the list does not have adds nothing. The list's own headers win."""
    made = listing.table.page.made
    check_keys_differ(listing, pages, on)
    for page in pages:
        if (identity := (listing, page, tuple(on))) not in made:
            table = lookup_table(page)
            pairs = _keys(listing, table, on)
            made[identity] = _looked_up(listing, table, pairs) if pairs else listing
        listing = made[identity]
    return listing


def check_keys_differ(listing: Listing, pages: Sequence[Page], on: Sequence[str]) -> None:
    """`product=id` and `store=id` do not say which of two lookups each is for."""
    meant: dict[str, Column] = {}
    for ours, _, theirs in (name.partition("=") for name in on):
        key, column = folded(theirs or ours), listing.named(ours)
        homes = [page.name for page in pages if key in lookup_table(page).by_header]
        if column and meant.setdefault(key, column) is not column and len(homes) > 1:
            raise UserError(
                f"{listed(homes)} each have a column {theirs or ours}. It is not clear which "
                f"is for {meant[key]} and which for {column}. Rename each as the data has it."
            )


def _keys(listing: Listing, table: Table, on: Sequence[str]) -> list[tuple[Column, Column]]:
    """The list needs each key of the lookup, by any of the names that go with it."""
    found: dict[Column, Column | None] = {}
    for name in on:
        ours, _, theirs = name.partition("=")
        for column in table.by_header.get(folded(theirs or ours), ())[:1]:
            found[column] = found.get(column) or listing.named(ours)
    pairs = [(ours, theirs) for theirs, ours in found.items() if ours]
    return pairs if len(pairs) == len(found) else []


def matched_labels(ours: Column, theirs: Column) -> Key:
    """The rows of both, with one code for labels that a match takes for the same."""
    return joined(*on_one_calendar([ours.key, theirs.key]))


def _looked_up(listing: Listing, table: Table, on: list[tuple[Column, Column]]) -> Listing:
    count = len(listing.rows)
    keys = [matched_labels(*pair) for pair in on]
    groups, firsts = group_by(keys, len(keys[0].codes))
    ours, theirs = groups[:count], groups[count:]
    has_key = np.all([key.codes[count:] != key.blank for key in keys], axis=0)
    keyed = np.flatnonzero(has_key)
    row_of = np.full(len(firsts), -1)
    row_of[theirs[keyed[::-1]]] = keyed[::-1]
    rows = row_of[ours]

    taken = {c.number for _, c in on}
    others = [c for c in table.columns if c.header and c.number not in taken]
    later = keyed[row_of[theirs[keyed]] != keyed]
    later = later[firsts[theirs[later]] < count]
    differs = np.zeros(len(later), np.bool_)
    for column in others:
        differs |= differ(column, later, row_of[theirs[later]])
    repeated = np.unique(row_of[theirs[later]])
    conflicting = np.isin(repeated, row_of[theirs[later[differs]]])
    lacking = firsts[(row_of < 0) & (firsts < count)]
    lookup = Lookup(table, on, lacking, int(np.count_nonzero(rows < 0)), repeated, conflicting)

    own = {folded(column.header) for column in (*listing.table.columns, *listing.labels)}
    name = table.page.name
    # An empty last cell serves the keys that it lacks, so the columns can share their list of rows.
    every, rows = np.append(np.arange(table.height), -1), rows % (table.height + 1)
    added = [
        Column(0, "", c.header, moved(c.cells, every, name).take_rows(rows), c.is_date, lookup=name)
        for c in others
        if folded(c.header) not in own
    ]
    return replace(listing, labels=[*listing.labels, *added], lookups=[*listing.lookups, lookup])


def differ(column: Column, rows: Indexes | slice, others: Indexes) -> Mask:
    """Whether each of these rows has another cell than its row of the `others`."""
    codes, numbers = column.cells.codes[:, 0], column.cells.numbers[:, 0]
    found: Mask = codes[rows] != codes[others]
    if not np.isnan(numbers).all():
        numbers = np.fmin(numbers, np.inf)  # NaN would differ from itself.
        found |= numbers[rows] != numbers[others]
    return found
