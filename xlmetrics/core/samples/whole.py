"""One figure from all the rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from math import inf, isfinite
from typing import Any, Self, TypeAlias

import numpy as np

from xlmetrics.core.errors import Cure, MetricError
from xlmetrics.core.precise import Floats, Indexes, Mask, Numbers, is_safe
from xlmetrics.core.samples.base import Columns, Sample, Term
from xlmetrics.core.samples.groups import Groups
from xlmetrics.core.terms import PROPAGATING, absolute_error

#: Rows per step. They stay in the processor's cache, and a longer dot product would wake BLAS's
#: threads, which are slow on a busy machine.
BLOCK = 10_000
_ONES = np.ones(BLOCK)
#: Some rows' columns, and their weights.
Block: TypeAlias = tuple[Sequence[Numbers], Numbers | None]


class NeedsChecking(Exception):
    """An `unchecked` sample has met a gap or an infinity."""


class Whole(Sample):
    """It works through long data in blocks, and raises its first fault at once."""

    _unchecked = False
    _parts: Sequence[Block] = ()

    @classmethod
    def unchecked(cls, columns: Columns, weights: Floats | None) -> Self:
        """A sample that skips the search for gaps, and raises `NeedsChecking` on meeting one.

        Each block is checked while it is in the cache anyway, which saves a pass through memory.
        """
        sample = cls.__new__(cls)
        sample.columns, sample.weights, sample.count = columns, weights, len(columns[0])
        sample._given, sample._sums, sample._unchecked = (columns, weights), {}, True
        if not sample.count or not (weights is None or 0 < weights.min() <= weights.max() < inf):
            raise NeedsChecking
        return sample

    def variance(self, term: Term) -> Numbers:
        found = self._in_one_pass(term) if self.count > BLOCK else None
        return found[0] if found else super().variance(term)

    def moments(self, x: Term, y: Term) -> tuple[Numbers, Numbers, Numbers]:
        return self._in_one_pass(x, y) or super().moments(x, y)

    def trusted(self, statistics: Numbers) -> Numbers:
        if not (self.exact or is_safe(float(statistics))):
            if self._unchecked and not isfinite(statistics):
                raise NeedsChecking
            self.doubt(True)
        self._unchecked = False
        return statistics

    def refuse(self, where: Numbers, kind: type[MetricError], reason: str) -> None:
        if where:
            raise kind(reason)

    def refuse_rows(
        self, bad: Term, kind: type[MetricError], reason: str, cure: Cure | None = None
    ) -> None:
        for index, (columns, _) in enumerate(self._blocks()):
            if np.count_nonzero(found := bad(*columns)):
                row = index * BLOCK + int(found.argmax())
                raise kind(reason, row if self._rows is None else int(self._rows[row]), cure=cure)

    def clip(self, figures: Numbers, low: int, high: int) -> Numbers:
        return min(max(figures, low), high)

    def fork(self, exact: bool) -> Self:
        return self._in_decimals() if exact else self

    def per_row(self, figures: Numbers) -> Numbers:
        return figures

    def _add_up(self, term: Term, *, squared: bool) -> Numbers:
        total: Numbers = 0
        for columns, weights in self._blocks(propagates=term in PROPAGATING):
            values = term(*columns)
            total += _products(values, values, weights) if squared else _total(values, weights)
        return self.trusted(total)

    def _extreme(self, term: Term, *, largest: bool) -> Numbers:
        def of(values: Numbers) -> Numbers:  # It is NaN if any value is.
            return values[values.argmax() if largest else values.argmin()]

        blocks = self._blocks(propagates=largest and term is absolute_error)
        return of(np.array([of(term(*columns)) for columns, _ in blocks]))

    def _in_one_pass(self, *terms: Term) -> Any:
        """The terms' variances, then any covariance. None if one pass would lose two digits."""
        if self.exact:
            return None
        sums, squares, product = self._centred_sums(terms)
        weight, found = self._weight(), []
        for total, of_squares in zip(sums, squares, strict=True):
            drift, spread = (total / weight) ** 2, of_squares / weight
            if not (is_safe(float(of_squares)) and drift < 0.99 * spread):
                return None
            found.append(spread - drift)
        if len(terms) == 2:
            found.append(product / weight - (sums[0] / weight) * (sums[1] / weight))
        return tuple(found)

    def _centred_sums(self, terms: Sequence[Term]) -> tuple[list[Numbers], list[Numbers], Numbers]:
        """About a rough centre: each term's sum, its sum of squares, and two terms' products."""
        centres: list[Numbers] = []
        sums, squares, product = [0] * len(terms), [0] * len(terms), 0
        for columns, weights in self._blocks():
            centred = []
            for index, term in enumerate(terms):
                values = term(*columns)
                if index == len(centres):
                    centres.append(self._rough_centre(values))
                values = values - centres[index] if centres[index] else values
                sums[index] += _total(values, weights)
                squares[index] += _products(values, values, weights)
                centred.append(values)
            if len(centred) == 2:
                product += _products(centred[0], values, weights)
        return sums, squares, product

    def _rough_centre(self, values: Numbers) -> Numbers:
        """Zero for long data that lies near enough to it, which saves a subtraction."""
        if self.count <= BLOCK:
            return values[0]
        start = values[:1000]
        return start.mean() if abs(start.mean()) > 5 * start.std() else 0

    def _blocks(self, *, propagates: bool = False) -> Iterable[Block]:
        """The first pass checks the rows, unless a bad value `propagates` to its result."""
        if not self._parts:
            self._parts = [(self.columns, self.weights)] if self.count <= BLOCK else self._cut()
        return self._checked() if self._unchecked and not propagates else self._parts

    def _cut(self) -> list[Block]:
        weights = repeat(None) if self.weights is None else _in_blocks(self.weights)
        return list(zip(zip(*map(_in_blocks, self.columns), strict=True), weights, strict=False))

    def _checked(self) -> Iterator[Block]:
        for block in self._parts:
            first, *others = block[0]
            for other in others:
                if not isfinite(first.dot(other)):  # A NaN or an infinity carries through to it.
                    raise NeedsChecking
            yield block
        self._unchecked = False

    def _derived(self) -> Self:
        if self._unchecked:  # A derived sample would take a stray NaN for a gap.
            for _ in self._blocks():
                pass
        return super()._derived()

    def _blame(self, bad: Mask, rows: Indexes | None, error: MetricError) -> None:
        if bad.any():
            raise error.at(int(bad.argmax()))

    def _place(self, rows: Indexes | None) -> int:
        self._parts = ()
        return len(self._given[0][0] if rows is None else rows)

    def _fold(self, operation: np.ufunc, values: Numbers, identity: Numbers) -> Numbers:
        return operation.reduce(values, initial=identity)

    def _first(self, term: Term) -> Numbers:
        return term(*[column[:1] for column in self.columns])[0]

    def _neighbours(self, term: Term, rank: int) -> tuple[Numbers, Numbers]:
        values = np.empty_like(self.columns[0])
        for index, (columns, _) in enumerate(self._blocks()):
            values[index * BLOCK : (index + 1) * BLOCK] = term(*columns)
        self.finite(values).partition(rank)
        return values[rank], values[min(rank + 1, self.count - 1) :].min()

    def _weighted_median(self, term: Term) -> Numbers:
        one_group = Groups(np.array([len(self._given[0][0])]), *self._derived()._given)
        return one_group.fork(self.exact).median(term)[0]


def one_group(columns: Columns, weights: Floats | None = None) -> Sample:
    """The quick sample of all the rows or, if that refuses them, one that records why."""
    try:
        return Whole(columns, weights)
    except MetricError:
        return Groups(np.array([len(columns[0])]), columns, weights)


def _in_blocks(values: Numbers) -> list[Numbers]:
    last = (len(values) - 1) // BLOCK * BLOCK
    return [*values[:last].reshape(-1, BLOCK), values[last:]]


def _total(values: Numbers, weights: Numbers | None) -> Numbers:
    if weights is None and values.dtype.kind != "f":
        return np.count_nonzero(values) if values.dtype.kind == "b" else values.sum()
    return values.dot(_ONES[: len(values)] if weights is None else weights)


def _products(x: Numbers, y: Numbers, weights: Numbers | None) -> Numbers:
    return x.dot(y if weights is None else y * weights)
