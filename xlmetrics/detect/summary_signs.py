"""The signs that a row sums up others: its words, its missing labels, its formula and its sums."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.errors import MetricError
from xlmetrics.core.keys import Key, codes_in_use, group_by
from xlmetrics.core.precise import Floats, Indexes, Mask
from xlmetrics.core.subtotals import BEYOND_CHANCE, chances_of_marked, margin, unmarked_sums
from xlmetrics.detect.meanings import holds_periods, is_label, may_be_code, usual_cells
from xlmetrics.load.column import Column, Content
from xlmetrics.load.periods import are_periods
from xlmetrics.load.rows import present_rows
from xlmetrics.load.table import Table
from xlmetrics.sheet.header_words import RowWord, row_word

#: A small number for each row, such as a `RowWord`.
Flags = NDArray[np.int8]


def _names_totals(column: Column) -> bool:
    """Sites or accounts may be numbered under any header, and have Total among their numbers."""
    texts = (column.cells.labels[code] for code in codes_in_use(column.cells.codes[:, 0]).tolist())
    return any(isinstance(text, str) and row_word(text) >= RowWord.MENTION for text in texts)


class SummarySigns:
    """Each sign is a flag for each row of the table."""

    def __init__(self, table: Table, series: Sequence[Sequence[Column]], shown: Mask) -> None:
        """`series` are the actual values and the models, each as its column or its columns."""
        self.table, self._series, self._shown = table, series, shown
        self._series_values = list(map(self._values_of, series))
        self._scored = [column for columns in series for column in columns]
        self.present = present_rows(table, self._scored)
        first = table.area.right + 1 if table.page.picked else min(c.number for c in self._scored)
        self._others = [column for column in table.columns if column not in self._scored]
        self._leading = [column for column in self._others if column.number < first]
        self.labels = [c for c in self._leading if is_label(c) or _names_totals(c)]

    def _values_of(self, columns: Sequence[Column]) -> Floats:
        every = [column.at(self.table.every_row) for column in columns]
        if len(every) == 1:
            return every[0]
        return np.where(np.isnan(every).all(axis=0), np.nan, np.nansum(every, axis=0))

    @cached_property
    def values(self) -> Floats:
        """A column of actual values, and one of the fullest model's."""
        actual, *models = self._series_values
        models.sort(key=lambda model: np.count_nonzero(np.isnan(model)))
        return np.array([actual, *models[:1]]).T

    @cached_property
    def paired(self) -> Mask:
        """The rows on which a figure depends."""
        actual, *models = (~np.isnan(values) for values in self._series_values)
        found: Mask = actual & (np.logical_or.reduce(models) if models else True)
        return found

    def _flags(
        self, column: Column, test: Callable[[list[str]], Sequence[int]], rows: Mask
    ) -> Flags:
        """What a test makes of each text among some rows; 0 for every other cell."""
        codes = column.cells.stored_as(self.table.height, 1).codes[:, 0]
        used = codes_in_use(codes[rows]).tolist()
        texts = {code: text for code in used if isinstance(text := column.cells.labels[code], str)}
        results = np.zeros(len(column.cells.labels), np.int8)
        results[list(texts)] = test(list(texts.values()))
        return results.take(codes)

    @cached_property
    def words(self) -> Flags:
        """The strongest `RowWord` in each row."""
        found = [
            self._flags(column, lambda texts: list(map(row_word, texts)), self.present)
            for column in (*self.labels, *self._scored)
            if column.cells.codes.any()
        ]
        return np.max(found, axis=0) if found else np.zeros(self.table.height, np.int8)

    def _blank(self, column: Column) -> Mask:
        return ~column.cells.stored_as(self.table.height, 1).filled()[:, 0]

    @cached_property
    def _usual_labels(self) -> list[Column]:
        """Those that most rows have. A label that is written once for its group is not missing."""
        plain = self.present & (self.words < RowWord.MENTION)
        return [c for c in self.labels if 2 * np.sum(self._blank(c) & plain) < np.sum(plain)]

    @cached_property
    def _periods(self) -> list[Column]:
        return list(filter(holds_periods, self._usual_labels))

    @cached_property
    def lacks_period(self) -> Mask:
        """It has none, or something else in its place, as Q1 is among months."""
        found = np.zeros_like(self.present)
        for column in self._periods:

            def are_odd(texts: list[str], column: Column = column) -> list[int]:
                if column.holds is Content.TEXT:
                    return list(
                        ~are_periods([*texts, *usual_cells(column)], column.header)[: len(texts)]
                    )
                return [not (are_periods([text])[0] and "q" not in text.lower()) for text in texts]

            is_text = np.isnan(column.at(self.table.every_row))
            found |= (
                self._blank(column) | (self._flags(column, are_odd, self.present) > 0) & is_text
            )
        return found & self.present

    @cached_property
    def lacks_label(self) -> Mask:
        found: Mask = np.logical_or.reduce(
            [self.lacks_period, *map(self._blank, self._usual_labels)]
        )
        return found & self.present

    @cached_property
    def is_nameless(self) -> Mask:
        """It lacks its period, or has no label at all where the others have."""
        blank = np.logical_and.reduce([self.present, *map(self._blank, self.labels)])
        found: Mask = self.lacks_period | (blank & bool(self._usual_labels))
        return found

    @cached_property
    def is_dated(self) -> Mask:
        """It has its own key and period, among rows like itself."""
        return self.present & ~self.lacks_label & ~self.stands_apart & bool(self._periods)

    @cached_property
    def undated_words(self) -> Flags:
        """A row with its own key and period is data, whatever it is called."""
        return np.where(self.is_dated, np.int8(RowWord.NONE), self.words)

    @cached_property
    def is_empty(self) -> Mask:
        """It has something in place of values, such as dashes, but no number."""
        found: Mask = self.present & np.isnan(self._series_values).all(axis=0)
        return found

    @cached_property
    def stands_apart(self) -> Mask:
        """An empty row is above it, and no value is beneath it."""
        is_filled = np.logical_or.reduce([self.present, *(~self._blank(c) for c in self.labels)])
        found: Mask = (
            self.present & np.append(False, ~is_filled[:-1]) & ~np.append(self.present[1:], False)
        )
        return found

    @cached_property
    def is_recorded(self) -> Mask:
        """The workbook says so: by a SUM or SUBTOTAL of its column, a table or a pivot table."""
        page, own = self.table.page, self._series[0][0].number
        structure = page.read_structure()
        rows: set[int] = set()
        for pivot in structure.pivots:
            if (area := page.flipped(pivot.area)).left <= own <= area.right:
                rows |= pivot.total_columns if page.turned else pivot.total_rows
        for table in () if page.turned else structure.tables:
            if table.totals_rows and table.area.left <= own <= table.area.right:
                rows.add(table.area.bottom)
        for cell, areas in structure.totals.items():
            row, number = page.on_sheet(*cell)
            if number == own and {area[1::2] for area in map(page.flipped, areas)} == {(own, own)}:
                rows.add(row)
        return self.present & np.isin(self.table.every_row + self.table.area.top, list(rows))

    @cached_property
    def is_marked(self) -> Mask:
        """It has a sign other than its numbers. A dated row's words are none."""
        worded = self.undated_words > RowWord.NONE
        return worded | self.lacks_label | self.is_recorded | self.stands_apart

    @cached_property
    def unmarked_sums(self) -> Mask:
        """Rows of which only the numbers say so. Each has a name, as Revenue has in accounts."""
        if (self.is_dated | self.is_marked | ~self.present).all():
            return np.zeros_like(self.present)
        is_plain = (self.undated_words < RowWord.PROFIT) & ~self.is_recorded
        found = np.zeros_like(self.present)
        are_accounts = bool((self.undated_words == RowWord.PROFIT).any())
        for rows in (is_plain, is_plain & self._shown)[: 2 - self._shown.all()]:
            found |= unmarked_sums(np.where(rows[:, None], self.values, np.nan), every=are_accounts)
        return found & ~self.is_dated

    def _orders(self) -> list[Indexes]:
        """As they stand, and by each label that most of the marked rows share with others."""
        orders = [self.table.every_row]
        for column in self._usual_labels:
            with suppress(MetricError):
                codes = column.take(self.table.every_row).key.codes
                if len(np.unique(codes)) < len(codes) / 2:
                    orders.append(np.argsort(codes, kind="stable"))
        return orders

    @cached_property
    def sum_chances(self) -> Floats:
        """For a row that sums up others, how often chance would do that; NaN for the rest."""
        return self._chances(self.is_marked | self.unmarked_sums)

    def _chances(self, marked: Mask) -> Floats:
        best = np.full(self.table.height, np.nan)
        hidden = np.where(self._shown[:, None], self.values, np.nan)  # SUBTOTAL passes over them.
        for order in self._orders() if marked.any() else ():
            for values in (self.values, hidden)[: 2 - self._shown.all()]:
                found = chances_of_marked(values[order], marked[order], ~self.present[order])
                best[order] = np.fmin(best[order], found)
        return best

    @cached_property
    def total_series(self) -> Mask:
        """Dated rows whose series is named as a total, and is the sum of others in every period."""
        named = np.zeros_like(self.present)
        worded = self.is_dated & (self.words >= RowWord.MENTION)
        if worded.any() and len(self._usual_labels) > 1:
            chances = self._chances(worded | self.is_marked)
            keys = self._keys([c for c in self.labels if c not in self._periods], worded)
            names = group_by(keys, int(worded.sum())).groups
            misses = np.bincount(names, np.isnan(chances[worded]) & self.values[worded].any(axis=1))
            odds = np.bincount(names, np.log(np.nan_to_num(chances[worded], nan=1)))
            named[worded] = ((misses == 0) & (odds < 2 * np.log(BEYOND_CHANCE)))[names]
        return named

    @cached_property
    def margins(self) -> Mask:
        """Rows that sum up one key's other labels, whatever they are called."""
        found = np.zeros_like(self.present)
        keyed = self._leading
        if not keyed[1:]:  # The keys may come last. Unlike a column of notes, they have no gaps.
            keyed = [
                c for c in self._others if c in keyed or not self._blank(c)[self.present].any()
            ]
        columns = [c for c in keyed if c in self.labels or is_label(c) or may_be_code(c)]
        if len(columns) < 2:
            return found
        plain = self.present & ~self.is_marked & ~self.total_series  # Other totals may hide them.
        has_others = 0 < plain.sum() < self.present.sum()
        for rows in (self.present, plain) if has_others else (self.present,):
            keys, values = self._keys(columns, rows), self.values[rows]
            for key in keys:
                own = margin(values, key, [other for other in keys if other is not key])
                if own.any() and len(codes_in_use(key.codes[np.abs(values[:, 0]) > 0])) == 2:
                    # Each is the sum of the other, so only a word on all its rows tells.
                    own = ~np.isin(key.codes, key.codes[self.words[rows] < RowWord.MENTION])
                found[rows] |= own
        return found

    def _keys(self, columns: Sequence[Column], rows: Mask) -> list[Key]:
        keys, kept = [], np.flatnonzero(rows)
        for column in columns:
            with suppress(MetricError):
                keys.append(column.take(kept).key)
        return keys
