"""Finds the values and the keys of two tables: one of actual values, and one of predictions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import Key, as_floats, number_distinct
from xlmetrics.core.parallel import parallel_map
from xlmetrics.detect import unpivot
from xlmetrics.detect.column import Column, Content
from xlmetrics.detect.labels import holds_periods, key_in
from xlmetrics.detect.layout import Layout, layout_of
from xlmetrics.detect.named_columns import columns_not_found, find_column, reference, unique_name
from xlmetrics.detect.page import Page
from xlmetrics.detect.request import Answer, ColumnsNotFound, Question, Request
from xlmetrics.detect.roles import MAX_MODELS, Roles, measured_columns
from xlmetrics.detect.shared_keys import KeyPair, label_columns, named_pairs, shared_pairs
from xlmetrics.detect.tables import Table, find_tables
from xlmetrics.sheet.header_words import PREDICTING, Meaning, folded, names_price

_NOT_VALUES = (Meaning.ERROR, Meaning.BOUND, Meaning.OTHER_PERIOD)


class NamedPage(NamedTuple):
    """Some cells, and what the user calls the file or the sheet that they are in."""

    name: str
    page: Page


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two tables. The first of its columns of values stands as its layout's `actual`."""

    name: str
    layout: Layout

    @property
    def values(self) -> list[Column]:
        return self.layout.roles.scored

    def key(self, column: Column) -> Key:
        """A column's labels, in the rows of data. Stray spaces do not make another label."""
        labels = self.layout.labels
        key = (labels.keys | labels.time).get(column) or key_in(column, self.layout.rows.data)
        if as_floats(key.labels) is not None:
            return key
        tidy = [
            " ".join(x.lower().split()) if isinstance(x, str) else x for x in key.labels.tolist()
        ]
        codes, firsts = number_distinct(np.array(tidy, object))
        if len(firsts) == len(tidy):
            return key
        blank = -1 if key.blank < 0 else int(codes[key.blank])
        return replace(key, codes=codes[key.codes], labels=key.labels[firsts], blank=blank)


@dataclass(frozen=True, eq=False)
class Sides:
    actuals: Side
    forecasts: Side
    #: The columns to match on: the actual values' own, each with the predictions'.
    keys: list[KeyPair]
    time: list[KeyPair]

    @property
    def both(self) -> tuple[Side, Side]:
        return self.actuals, self.forecasts


def is_keyed_list(named: NamedPage) -> bool:
    """Whether it has values, and labels by which they could be matched with another table's."""
    with suppress(ColumnsNotFound):
        table = _main_table(named, "Actual")
        return bool(label_columns(table, _candidates(table)))
    return False


def actuals_first(first: NamedPage, second: NamedPage) -> tuple[NamedPage, NamedPage]:
    """In the order given, unless their headers say that they are the other way round."""

    def leaning(named: NamedPage) -> int:
        meanings = {column.meaning for column in _candidates(_main_table(named, ""))}
        return (Meaning.ACTUAL in meanings) - (not meanings.isdisjoint(PREDICTING))

    return (second, first) if leaning(second) > leaning(first) else (first, second)


def find_sides(actuals: NamedPage, forecasts: NamedPage, request: Request) -> Sides:
    height = min(actuals.page.height, forecasts.page.height)
    ours, theirs = parallel_map(
        _main_table, (actuals, forecasts), ("Actual", "Forecast"), rows=height
    )
    actual = _actual(actuals.name, ours, theirs, request)
    models = _models(forecasts.name, theirs, actual, request)
    labels = label_columns(ours, [actual]), label_columns(theirs, models)
    pairs = named_pairs(ours, theirs, request.on) or shared_pairs(*labels)
    keys = [pair for pair in pairs if not all(map(holds_periods, pair))]
    first, second = parallel_map(
        _side,
        (actuals.name, forecasts.name),
        (Roles(ours, actual, []), Roles(theirs, models[0], models[1:])),
        ([pair.ours for pair in keys], [pair.theirs for pair in keys]),
        (request.rows, None),
        rows=height,
    )
    time = [pair for pair in pairs if pair not in keys]
    their_time = [*second.layout.labels.time]
    if not (time or request.on) and len(their_time) == len(first.layout.labels.time):
        time = list(map(KeyPair, first.layout.labels.time, their_time))
    if not (keys or time):
        raise UserError(
            f"{actuals.name} and {forecasts.name} have no column of labels in common. "
            "Give the columns to match on the same headers, or name them with --on."
        )
    return Sides(first, second, keys, time)


def _side(name: str, roles: Roles, keys: Sequence[Column], rows: str | None) -> Side:
    by = [reference(roles.table, column) for column in keys]
    return Side(name, layout_of(roles, Request(by=by, rows=rows)))


def _main_table(named: NamedPage, kind: str) -> Table:
    """The longest table that has values. One with a column for each period is gathered."""
    page = replace(named.page, picked=False)
    tables = [unpivot.from_periods(table, kind) or table for table in find_tables(page)]
    if not (tables := [table for table in tables if _candidates(table)]):
        raise ColumnsNotFound(f"{named.name} has no column of numbers to score.")
    return max(tables, key=lambda table: table.height)


def _candidates(table: Table) -> list[Column]:
    """The columns that could be values. A number with no telling header among labels is a code."""
    labels = [c.number for c in table.columns if c.holds in (Content.TEXT, Content.DATES)]
    measured = [
        column
        for column in measured_columns(table, table.columns)
        if column.meaning not in _NOT_VALUES and not names_price(column.header)
    ]
    last_label = max(labels, default=table.columns[0].number)
    beyond = [c for c in measured if c.number > last_label or c.meaning is not Meaning.UNKNOWN]
    return beyond or measured


def _actual(name: str, table: Table, other: Table, request: Request) -> Column:
    if request.actual:
        return find_column(table, request.actual)
    found = [column for column in _candidates(table) if column.meaning not in PREDICTING]
    if not found:
        raise columns_not_found(f"{name} seems to hold only predictions.", table)
    headers = {folded(column.header) for column in _candidates(other)}
    found = (
        [column for column in found if column.meaning is Meaning.ACTUAL]
        or [column for column in found if folded(column.header) in headers]
        or found
    )
    if len(found) > 1:
        answers = [Answer(str(c), {"actual": unique_name(table, c)}) for c in found[:8]]
        raise Question(f"Which column of {name} has the actual values?", answers)
    return found[0]


def _models(name: str, table: Table, actual: Column, request: Request) -> list[Column]:
    if request.predicted:
        return list(dict.fromkeys(find_column(table, each) for each in request.predicted))
    found = [column for column in _candidates(table) if column.meaning is not Meaning.ACTUAL]
    if not found:
        raise columns_not_found(f"{name} seems to hold only actual values.", table)
    if named := [column for column in found if column.meaning in PREDICTING]:
        return named[:MAX_MODELS]
    found = [column for column in found if folded(column.header) == folded(actual.header)] or found
    if len(found) > 1:
        names = [unique_name(table, column) for column in found[:MAX_MODELS]]
        answers = [
            Answer(str(c), {"predicted": [n]}) for c, n in zip(found[:7], names, strict=False)
        ]
        answers.append(Answer("All of them", {"predicted": names}))
        raise Question(f"Which column of {name} has the predictions?", answers)
    return found
