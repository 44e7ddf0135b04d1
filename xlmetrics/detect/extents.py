"""Turns the chosen columns into settings: the range of each list, and the name of each column."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from xlmetrics.detect.candidates import Candidate
from xlmetrics.detect.key_pairs import alike_labels
from xlmetrics.detect.match_keys import disagree
from xlmetrics.detect.meanings import is_label
from xlmetrics.detect.named_columns import named_in
from xlmetrics.detect.names import name_of
from xlmetrics.detect.tables import runs
from xlmetrics.files.area import Area
from xlmetrics.load.column import Column, Content
from xlmetrics.load.frame import LABEL_SETTINGS, names_in
from xlmetrics.load.references import reference_in
from xlmetrics.load.table import Table
from xlmetrics.settings import FORECAST_PREFIX, Settings
from xlmetrics.settings.typed import Value


def settings_for(
    choice: Sequence[Candidate], given: Settings, *, as_answer: bool
) -> dict[str, Value]:
    """An answer has just what the user must add to what is `given`."""
    homes = {c: each.evidence.homes[c] for each in choice for c in (each.actual, *each.models)}
    lists: dict[Column, Table] = {}
    for table in dict.fromkeys(homes.values()):
        own = sorted((c for c in homes if homes[c] is table), key=lambda column: column.number)
        lists |= (
            dict.fromkeys(own, table) if given.table else dict(_lists(table, own, choice, given))
        )
    tables = list(dict.fromkeys(lists.values()))
    first_page = lists[choice[0].actual].page if choice else None

    def name(column: Column) -> str:
        # An answer is read without the ranges of the lists, among all that the sheet has.
        home = homes[column] if as_answer else lists[column]
        return name_of(column, home, tables, is_alone=not as_answer)

    pairs = [(each.actual, model) for each in choice for model in each.models]
    actuals = [actual for actual, _ in pairs] if len(choice) > 1 else [e.actual for e in choice]
    # A header replaces what the user typed, unless that says more than a header can.
    typed = map(reference_in, (*(given.actual or ()), *(given.predicted or ())))
    may_rename = bool(choice) and len(pairs) == len(given.predicted or pairs)
    may_rename &= not any(
        each.is_range or each.sheet or any(table.is_cut_by(each) for table in tables)
        for each in filter(None, typed)
    )
    found: dict[str, Value] = {}
    if not given.actual or (may_rename and (not as_answer or len(choice) > 1)):
        found["actual"] = tuple(map(name, actuals))
    if not given.predicted or (may_rename and not as_answer):
        found["predicted"] = tuple(name(model) for _, model in pairs)
    if not as_answer:
        found["table"] = tuple(
            FORECAST_PREFIX * (t.page is not first_page) + str(t) for t in tables
        )
    return found | {name: value for each in choice for name, value in each.needs.items()}


def _lists(
    table: Table, scored: Sequence[Column], choice: Sequence[Candidate], given: Settings
) -> Iterator[tuple[Column, Table]]:
    """Each column's own list. Lists side by side each have labels of their own."""
    quantity = {c: each.actual for each in choice for c in (each.actual, *each.models)}
    labels = list(filter(is_label, table.columns))
    groups, lefts = [[scored[0]]], [table.area.left]
    for before, after in pairwise(scored):
        outer = [c for c in labels if lefts[-1] <= c.number < groups[-1][0].number]
        inner = [c for c in labels if _last(before) < c.number < after.number]
        pairs = alike_labels(outer, inner)
        is_scored_by_row = any(each.evidence.has_errors(before, after) for each in choice)
        is_other = quantity[before] is not quantity[after]
        if pairs and (is_other or (disagree(pairs, after) and not is_scored_by_row)):
            groups.append([])
            lefts.append(min(theirs.number for _, theirs in pairs))
        groups[-1].append(after)
    rights = [*(left - 1 for left in lefts[1:]), table.area.right]
    actuals = set(quantity.values())
    for group, left, right in zip(groups, lefts, rights, strict=True):
        left, right = _sides(table, group, left, right, given)
        area = Area(table.area.top, left, _bottom(table, group, actuals), right)
        yield from ((column, Table.at(table.page, area)) for column in group)


def _last(column: Column) -> int:
    return column.parts[-1].number if column.parts else column.number


def _sides(
    table: Table, scored: Sequence[Column], left: int, right: int, given: Settings
) -> tuple[int, int]:
    """The columns that touch the scored ones, without the notes that stand apart."""
    if table.page.picked:
        return left, right
    inside = [
        c.number for c in table.columns if left <= c.number <= right and (c.filled.size or c.header)
    ]
    names = [name for setting in (*LABEL_SETTINGS, "on") for name in names_in(given, setting)]
    needed = [c.number for name in names for c in named_in(table, name) if c.number in inside]
    needed += [scored[0].number, max(map(_last, scored))]
    blocks = runs(sorted({*inside, *needed}))
    first, last = (
        next(at for at, b in enumerate(blocks) if n in b) for n in (min(needed), max(needed))
    )
    # The labels may stand apart, to the left.
    first -= first > 0 and blocks[first][0] == scored[0].number
    return blocks[first][0], blocks[last][-1]


def _bottom(table: Table, scored: Sequence[Column], actuals: set[Column]) -> int:
    """The last row with a value. Whatever starts beneath the actual values ends their table."""
    columns = [part for column in scored for part in column.parts or [column]]
    bottom = max(int(column.filled.max(initial=0)) for column in columns)
    for column in (part for each in scored if each in actuals for part in each.parts or [each]):
        whole = table.page.cells(column.number, table.area.top, table.page.bottom)
        if len(column.cells.numbers) < len(whole.numbers):
            bottom = min(bottom, max(len(column.cells.numbers) - 1, 0))
    return table.area.top + bottom


def other_numbers(found: Sequence[Table], scored: Sequence[Table]) -> list[str]:
    """The ranges of the numbers that lie in none of the scored tables."""
    places = []
    for table in found:
        numeric = {
            c.number: c for c in table.columns if c.holds is Content.NUMBERS and len(c.filled) > 1
        }
        areas = [_extent(table, [numeric[n] for n in run]) for run in runs(sorted(numeric))]
        for area in areas:
            if not any(t.page is table.page and t.area.overlap(area) for t in scored):
                places.append(str(table.page.flipped(area)))
    return places


def _extent(table: Table, columns: Sequence[Column]) -> Area:
    rows = np.concatenate([np.flatnonzero(~np.isnan(column.numbers)) for column in columns])
    top, bottom = (table.area.top + int(row) for row in (rows.min(), rows.max()))
    return Area(top, columns[0].number, bottom, columns[-1].number)
