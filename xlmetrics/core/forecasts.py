"""The one labelled table that every host makes of its data, and every table function takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import Cure, MetricError, NotFiniteError, OptionError
from xlmetrics.core.keys import Grouping, Key, group_by, take
from xlmetrics.core.precise import Floats, Indexes, Mask


class LeftOut(NamedTuple):
    """The pairs left out for one reason, and where the first is."""

    why: str
    pairs: int
    first: str


class Source:
    """Where some values came from. This one is an array; a range of cells knows more."""

    def place(self, row: int) -> str:
        """The user's name for a row, in words that fit after "at"."""
        return f"index {row}"

    def fault(self, row: int) -> MetricError:
        """Why the value in a row cannot be used."""
        return NotFiniteError(f"The value at {self.place(row)} is infinite.")

    def left_out(self) -> list[LeftOut]:
        """Why rows have no pair, where there is more to say than NaN."""
        return []


@dataclass(frozen=True, eq=False)
class Quantity:
    """A column of numbers. NaN is a gap, and an infinity a value that `fault` explains."""

    name: str
    values: Floats
    source: Source = Source()  # noqa: RUF009
    #: For each value, its row in the source; None if that is its own position.
    rows: Indexes | None = None
    #: How many of the source's rows, such as a header, come before those.
    offset: int = 0

    def take(self, rows: Indexes | slice) -> "Quantity":
        """Some of the values, which remember where they came from. A slice has no step."""
        origins, offset = None, self.offset
        if self.rows is not None:
            origins = take(self.rows, rows)
        elif isinstance(rows, slice):
            offset += rows.indices(len(self.values))[0]
        else:
            origins = rows
        return Quantity(self.name, take(self.values, rows), self.source, origins, offset)

    def only(self, kept: Mask) -> "Quantity":
        """With a gap in every other row."""
        return replace(self, values=np.where(kept, self.values, np.nan))

    def origin(self, row: int) -> int:
        """The source's row for one of ours."""
        return self.offset + (row if self.rows is None else int(self.rows[row]))

    def place(self, row: int) -> str:
        return self.source.place(self.origin(row))

    def fault(self, row: int) -> MetricError:
        return self.source.fault(self.origin(row))


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Actual values and each model's predictions, row for row, with what labels the rows.

    A row that cannot be used is marked, by an infinity, in each model whose figures it spoils.
    """

    actual: Quantity
    models: tuple[Quantity, ...]
    weights: Floats | None = None
    #: They tell one group or series from another.
    keys: tuple[Key, ...] = ()
    #: One column of dates or periods, or several such as year and month, the longest unit first.
    time: tuple[Key, ...] = ()
    #: Within a group, rows that agree in these are added up before they are scored.
    sum_by: tuple[Key, ...] = ()
    #: The actual values for use as a history, where that is stricter about them than a pair is.
    past: Quantity | None = None
    #: How many columns the data had, if it was a block. It is held row after row.
    width: int = 1
    #: How many periods before its own the last actual value lies that a forecast could know.
    horizon: int = 1

    def __len__(self) -> int:
        return len(self.actual.values)

    def take(self, rows: Indexes | slice) -> "Forecasts":
        """Some of the rows."""
        return Forecasts(
            self.actual.take(rows),
            tuple(model.take(rows) for model in self.models),
            None if self.weights is None else self.weights[rows],
            tuple(key.take(rows) for key in self.keys),
            tuple(key.take(rows) for key in self.time),
            tuple(key.take(rows) for key in self.sum_by),
            self.past and self.past.take(rows),
            self.width,
            self.horizon,
        )

    def grouping(self) -> Grouping:
        """The groups that the keys form."""
        return group_by(self.keys, len(self))

    def scored(self, model: Quantity) -> Mask:
        """The rows that count for a model."""
        counts: Mask = np.isfinite(self.actual.values) & np.isfinite(model.values)
        return counts if self.weights is None else counts & (self.weights > 0)

    def scored_by_any(self) -> Mask:
        """The rows that count for one model or more."""
        return reduce(np.logical_or, map(self.scored, self.models))

    def pair(self) -> tuple[Floats, Floats]:
        """The actual values and the first model's, for a table about one model."""
        return self.actual.values, self.models[0].values

    def require_series(self) -> None:
        """Refuse a block, where the order of the rows matters."""
        if self.width > 1:
            raise OptionError("actual must be one series here: one column or one row, not a block.")

    def explain(self, error: MetricError, models: Sequence[Quantity] = ()) -> MetricError:
        """A measure's error as a table gives it, with its place as the user knows it."""
        if error.cure is Cure.SKIP_ZEROS:
            error = type(error)(error.cause, error.position, cure=Cure.SKIP_ZEROS_BY_NAME)
        row = error.position
        if row is None:
            return error
        if isinstance(error, NotFiniteError):
            in_history = error.source == "history"
            suspects = [self.past or self.actual] if in_history else models or self.models
            return next((s for s in suspects if np.isinf(s.values[row])), self.actual).fault(row)
        return error.named(self.actual.place(row))


class WideForecasts(NamedTuple):
    """A series in each row of a block, such as products by months."""

    data: Forecasts
    #: What the user calls each series.
    names: Key
    #: The values before the forecast: a block of any width, with the same rows.
    history: Quantity | None = None


@dataclass(frozen=True)
class KeyedValues:
    """One side of a match: actual values or predictions, with keys of their own."""

    keys: tuple[Key, ...]
    columns: tuple[Quantity, ...]
