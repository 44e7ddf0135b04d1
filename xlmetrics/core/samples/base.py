"""What a measure may ask of its rows. Each kind of sample answers in its own way."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import reduce
from typing import Self, TypeAlias

import numpy as np

from xlmetrics.core.errors import Cure, MetricError, NotFiniteError, UndefinedError
from xlmetrics.core.figures import Fault
from xlmetrics.core.history import History, lagged
from xlmetrics.core.keys import take
from xlmetrics.core.precise import (
    Floats,
    Indexes,
    Mask,
    NeedsDecimals,
    Numbers,
    T,
    decimals,
    is_extreme,
    is_safe,
    precisely,
)

#: A value for each row, from the row's columns: `lambda actual, predicted: actual - predicted`.
Term: TypeAlias = Callable[..., Numbers]
Columns: TypeAlias = tuple[Floats, ...]

NO_PAIRS = "There is no pair of numbers to compare."
NO_ROW = np.iinfo(np.intp).max


class Sample(ABC):
    """Columns of one length, and optional weights that are not negative.

    NaN is a gap: its row is left out, as is a row of zero weight. An infinity stands for a value
    that cannot be used: it makes each figure that covers its row undefined.

    Each statistic has one value per figure: a scalar for the whole, else an array.
    """

    #: The rows that count, as floats or, if `exact`, as decimals.
    columns: tuple[Numbers, ...]
    weights: Numbers | None
    #: How many rows count.
    count: Numbers
    exact = False
    #: The positions of the rows that count; None if all do.
    _rows: Indexes | None = None

    def __init__(self, columns: Columns, weights: Floats | None = None) -> None:
        self.faults: list[Fault] = []
        self._load(columns, weights, NO_PAIRS)

    # Statistics

    def sum(self, term: Term) -> Numbers:
        """The weighted sum."""
        if term not in self._sums:
            self._sums[term] = self._add_up(term, squared=False)
        return self._sums[term]

    def sum_of_squares(self, term: Term) -> Numbers:
        """The weighted sum of the term's squares."""
        if (term, 2) not in self._sums:
            self._sums[term, 2] = self._add_up(term, squared=True)
        return self._sums[term, 2]

    def mean(self, term: Term) -> Numbers:
        """The weighted mean."""
        return self.sum(term) / self._weight()

    def mean_square(self, term: Term) -> Numbers:
        """The weighted mean of the term's squares."""
        return self.sum_of_squares(term) / self._weight()

    def max(self, term: Term) -> Numbers:
        """The largest value."""
        return self._trusted_if_small(self._extreme(term, largest=True))

    def min(self, term: Term) -> Numbers:
        """The smallest value."""
        return self._trusted_if_small(self._extreme(term, largest=False))

    def deviation(self, term: Term) -> Term:
        """The term less its mean: exactly zero for constant data, and accurate at any offset."""
        anchor = self.per_row(self._first(term))
        shift = self.per_row(self.mean(lambda *row: term(*row) - anchor))

        def centred(*row: Numbers) -> Numbers:
            values = term(*row) - anchor
            values -= shift
            return values

        return centred

    def covariance(self, x: Term, y: Term) -> Numbers:
        """The mean product of two terms' deviations."""
        dx = self.deviation(x)
        if y is x:
            return self.mean_square(dx)
        dy = self.deviation(y)
        return self.mean(lambda *row: dx(*row) * dy(*row))

    def variance(self, term: Term) -> Numbers:
        """The mean squared deviation."""
        return self.covariance(term, term)

    def moments(self, x: Term, y: Term) -> tuple[Numbers, Numbers, Numbers]:
        """The variance of `x`, that of `y`, and their covariance."""
        return self.variance(x), self.variance(y), self.covariance(x, y)

    def median(self, term: Term) -> Numbers:
        """The median. A whole-number weight counts as that many rows."""
        if self.weights is not None:
            return self._weighted_median(term)
        below, beyond = self._quartile(term, 2)
        return below + beyond

    def interquartile_range(self, term: Term) -> Numbers:
        """The third quartile less the first, each interpolated between its neighbours."""
        (low, beyond_low), (high, beyond_high) = self._quartile(term, 1), self._quartile(term, 3)
        return self.trusted((high - low) + (beyond_high - beyond_low))

    # Guards

    def trusted(self, statistics: Numbers) -> Numbers:
        """The statistics, one per figure; or `NeedsDecimals` if floats may have spoilt any."""
        if not self.exact and np.count_nonzero(safe := is_safe(statistics)) < safe.size:
            self.doubt(~safe)
        return statistics

    def doubt(self, figures: Numbers) -> None:
        """Raise `NeedsDecimals` if an extreme value may be what is wrong with these figures."""
        if self.exact:
            return
        if is_extreme not in self._sums:  # Once for all the measures.
            every = self.columns if self.weights is None else (*self.columns, self.weights)
            rows = reduce(np.logical_or, map(is_extreme, every))
            self._sums[is_extreme] = rows.any() and self._fold(np.logical_or, rows, False)
        if (figures & self._sums[is_extreme]).any():
            raise NeedsDecimals

    def finite(self, values: Numbers) -> Numbers:
        """A value per row, for a use in which an overflow to +inf would not show in the figure."""
        if not self.exact and not np.maximum.reduce(values, initial=0) < np.inf:
            self.doubt(self._fold(np.logical_or, ~np.isfinite(values), False))
        return values

    def refuse(self, where: Numbers, kind: type[MetricError], reason: str) -> None:
        """Declare figures undefined."""
        if np.count_nonzero(where):
            self.faults.append(Fault(where, kind(reason)))

    def refuse_rows(
        self, bad: Term, kind: type[MetricError], reason: str, cure: Cure | None = None
    ) -> None:
        """Declare undefined each figure that has a bad row, and name its first."""
        self._blame(bad(*self.columns), self._rows, kind(reason, cure=cure))

    def divide(self, top: Numbers, bottom: Numbers, reason: str) -> Numbers:
        """`top / bottom`, undefined for `reason` where the denominator is zero."""
        self.refuse(bottom == 0, UndefinedError, reason)
        return top / bottom

    def clip(self, figures: Numbers, low: int, high: int) -> Numbers:
        """The figures, kept within bounds."""
        return np.clip(figures, self.number(float(low)), self.number(float(high)))

    # Related samples

    def fork(self, exact: bool) -> Self:
        """The same rows for one more measure, whose faults stay its own."""
        sample = self._derived()
        sample.faults = list(self.faults)
        return sample._in_decimals() if exact else sample

    def precisely(self, compute: Callable[[Self], T]) -> T:
        """The result for a fork in floats or, if they fall short, for one in decimals."""
        return precisely(lambda exact: compute(self.fork(exact)))

    def without(self, unwanted: Term, if_empty: str) -> Self:
        """The sample less some rows."""
        (first, *rest), weights = self._given
        columns = (np.where(unwanted(first, *rest), np.nan, first), *rest)
        return self._derived()._load(columns, weights, if_empty)

    def with_previous(self, if_empty: str) -> Self:
        """The sample with one more column: the actual of the row before, gap or not."""
        columns, weights = self._given
        sample = self._derived()
        previous = sample._without_first(lagged(columns[0], 1))
        return sample._load((*columns, previous), weights, if_empty)

    def naive(self, history: History, season: int) -> Self:
        """The history, as predicted by its own value a season earlier. A series per figure."""
        sample = self._derived()
        sample._fit(history)
        columns = (history.values, history.earlier(season))
        if_empty = f"The history has no two numbers that lie {season} apart."
        return sample._load(columns, None, if_empty, "history")

    def number(self, value: float) -> Numbers:
        """A constant that mixes with this sample's numbers."""
        return decimals(value) if self.exact else value

    # What each kind of sample provides

    @abstractmethod
    def _fold(self, operation: np.ufunc, values: Numbers, identity: Numbers) -> Numbers:
        """Combine, for each figure, the values of its rows."""

    @abstractmethod
    def _place(self, rows: Indexes | None) -> Numbers:
        """Take note that values will be for these rows, and count them for each figure."""

    @abstractmethod
    def _first(self, term: Term) -> Numbers:
        """The value in each figure's first row."""

    @abstractmethod
    def per_row(self, figures: Numbers) -> Numbers:
        """Each figure, repeated for its rows, so that a term can use it beside the columns."""

    @abstractmethod
    def _neighbours(self, term: Term, rank: Numbers) -> tuple[Numbers, Numbers]:
        """The value of a given rank in rising order, and the next (or the same, if last)."""

    @abstractmethod
    def _weighted_median(self, term: Term) -> Numbers: ...

    def _without_first(self, previous: Floats) -> Floats:
        """See to it that a figure's first row has no row before it."""
        return previous

    def _fit(self, history: History) -> None:  # noqa: B027
        """Lay the figures over the rows of a history."""

    # Shared workings

    def _derived(self) -> Self:
        """It shares `faults`, so what goes wrong there is reported here."""
        sample = object.__new__(type(self))  # `copy` takes as long as a measure of short data.
        vars(sample).update(vars(self))
        return sample

    def _in_decimals(self) -> Self:
        sample = self._derived()
        sample.exact = True
        return sample._load(*self._given, NO_PAIRS)

    def _load(
        self, columns: Columns, weights: Floats | None, if_empty: str, source: str = "actual"
    ) -> Self:
        self._given = columns, weights
        self._sums: dict[object, Numbers] = {}
        every = columns if weights is None else (*columns, weights)
        usable = np.isfinite(every[0])
        for column in every[1:]:
            usable &= np.isfinite(column)
        if weights is not None:
            usable &= weights > 0
        self._rows = None
        if np.count_nonzero(usable) < len(usable):
            self._place(None)
            infinite = np.logical_or.reduce([np.isinf(column) for column in every])
            self._blame(
                infinite, None, NotFiniteError("The value at {at} is infinite.", None, source)
            )
            self._rows = rows = np.flatnonzero(usable)
            # Below a header, or a history's first season, the rest is often whole: no copy then.
            unbroken = rows.size and rows[-1] - rows[0] + 1 == rows.size
            kept = slice(rows[0], rows[-1] + 1) if unbroken else rows
            every = tuple(take(column, kept) for column in every)
        if self.exact:
            every = tuple(map(decimals, every))
        self.columns, self.weights = every[: len(columns)], None if weights is None else every[-1]
        self.count = self._place(self._rows)
        self.refuse(self.count == 0, UndefinedError, if_empty)
        return self

    def _blame(self, bad: Mask, rows: Indexes | None, error: MetricError) -> None:
        if bad.any():
            positions = np.where(bad, np.arange(len(bad)) if rows is None else rows, NO_ROW)
            first = self._fold(np.minimum, positions, NO_ROW)
            self.faults.append(Fault(first != NO_ROW, error, first))

    def _add_up(self, term: Term, *, squared: bool) -> Numbers:
        values = term(*self.columns) ** 2 if squared else term(*self.columns)
        weighted = values if self.weights is None else values * self.weights
        return self.trusted(self._fold(np.add, weighted, self.number(0.0)))

    def _extreme(self, term: Term, *, largest: bool) -> Numbers:
        operation, identity = (np.maximum, -np.inf) if largest else (np.minimum, np.inf)
        return self._fold(operation, term(*self.columns), self.number(identity))

    def _trusted_if_small(self, values: Numbers) -> Numbers:
        """`trusted`, for single values, which are exact however small they are."""
        self.trusted(abs(values) + 1)
        return values

    def _weight(self) -> Numbers:
        return self.count if self.weights is None else self.sum(_one)

    def _quartile(self, term: Term, which: int) -> tuple[Numbers, Numbers]:
        """A data value, and how far beyond it the quartile lies; apart, so that offsets cancel."""
        rank, quarters = divmod((self.count - 1) * which, 4)
        below, above = self._neighbours(term, rank)
        return below, (above - below) / 4 * quarters


def _one(first: Numbers, *_: Numbers) -> Numbers:
    return np.ones_like(first)
