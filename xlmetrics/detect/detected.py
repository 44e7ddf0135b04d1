"""What was found on a sheet, as the labelled table that the report scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.keys import Key
from xlmetrics.detect.column import Column
from xlmetrics.detect.layout import Layout
from xlmetrics.detect.part import Part
from xlmetrics.detect.stacking import Stack, stacked
from xlmetrics.detect.tables import Table
from xlmetrics.sheet.header_words import is_generic


@dataclass(frozen=True, eq=False)
class Detected:
    """The data, and how it was found."""

    #: The file and the sheet.
    source: str
    #: Usually one. Several are tables that each have actual values of their own.
    parts: Sequence[Part]
    #: Every table on the sheet, scored or not.
    tables: Sequence[Table] = ()
    #: What was assumed in reading a text file's columns.
    reading_notes: Sequence[str] = ()

    @cached_property
    def _stack(self) -> Stack:
        return stacked(self.parts)

    @property
    def data(self) -> Forecasts:
        """It has no bad value, and each model has a pair."""
        return self._stack.data

    @property
    def layout(self) -> Layout:
        return self.parts[0].layout

    @property
    def models(self) -> list[Column]:
        """The columns of `data.models`."""
        return [model for part in self.parts for model in part.models]

    @property
    def date1904(self) -> bool:
        return self.layout.roles.table.page.date1904

    @property
    def lag(self) -> Key | None:
        """Each row's lag or snapshot, where a series has several forecasts for one period."""
        return next(iter(self.layout.labels.lag.values()), None) if self._is_one_table else None

    @property
    def other_keys(self) -> tuple[Key, ...]:
        """The keys that `--by` left out, which still tell series apart."""
        by, keys = self.layout.by, self.layout.labels.keys
        return tuple(
            key for column, key in keys.items() if by and column not in by and self._is_one_table
        )

    @property
    def errors_only(self) -> bool:
        """Whether the actual values are really errors, and the one model is all zeros."""
        return not self.layout.roles.models

    @property
    def may_be_series(self) -> bool:
        """Whether rows with no time could be one series in order: none is named, or hidden."""
        labels = self.layout.labels
        return self._is_one_table and not (
            labels.are_named or labels.keys or self.layout.rows.hidden.size
        )

    @property
    def _is_one_table(self) -> bool:
        return len(self._stack.row_parts) == 1

    def is_named(self, model: int) -> bool:
        """Whether a model has a name of its own, and not merely a header such as Predicted."""
        header = self.models[model].header
        return bool(header) and not is_generic(header) and not self.errors_only

    @property
    def where(self) -> Callable[[int], str]:
        """Where a row of the data is on the sheet, as in "row 9", "column D" or "cell D9"."""
        actual = self.data.actual
        return self.layout.where if self._is_one_table else lambda row: f"cell {actual.place(row)}"
