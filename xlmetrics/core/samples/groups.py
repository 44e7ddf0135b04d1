"""One figure per run of consecutive rows: groups, the rows of a wide table, resamples."""

from typing import Self

import numpy as np

from xlmetrics.core.history import History
from xlmetrics.core.precise import Floats, Indexes, Numbers
from xlmetrics.core.samples.base import Columns, Sample, Term
from xlmetrics.core.sorting import order_by

# Once it has freed a block this large, glibc keeps the memory of one term for the next, instead of
# handing it back to the system each time. That was half of a table's time, and most of ERRORCI's.
np.empty(32_000_000, np.uint8)


class Groups(Sample):
    """The first `sizes[0]` rows are one group, the next `sizes[1]` another, and so on.

    `steps` has each row's place in time, where periods may be missing between the rows.
    """

    def __init__(
        self,
        sizes: Indexes,
        columns: Columns,
        weights: Floats | None = None,
        steps: Indexes | None = None,
    ) -> None:
        self._steps = steps
        self._bounds = np.concatenate([[0], np.cumsum(sizes)])
        super().__init__(columns, weights)

    @classmethod
    def of_rows(cls, *matrices: Floats) -> Self:
        """Each row of the matrices as a group."""
        height, width = matrices[0].shape
        return cls(np.full(height, width), tuple(matrix.ravel() for matrix in matrices))

    def _place(self, rows: Indexes | None) -> Indexes:
        bounds = self._bounds if rows is None else np.searchsorted(rows, self._bounds)
        self._starts, self._sizes = bounds[:-1], bounds[1:] - bounds[:-1]
        self._filled = self._sizes > 0
        self._filled_starts = self._starts[self._filled]
        self._ordered: dict[Term, Numbers] = {}
        return self._sizes

    def _fold(self, operation: np.ufunc, values: Numbers, identity: Numbers) -> Numbers:
        return self._for_each_group(operation.reduceat(values, self._filled_starts), identity)

    def _for_each_group(self, for_filled: Numbers, for_empty: Numbers) -> Numbers:
        if len(for_filled) == len(self._sizes) and not self.exact:
            return for_filled
        figures = np.full(len(self._sizes), for_empty)
        figures[self._filled] = for_filled
        return figures

    def _pick(self, values: Numbers, offsets: Numbers) -> Numbers:
        return self._for_each_group(
            values[(self._starts + offsets)[self._filled]], self.number(0.0)
        )

    def _first(self, term: Term) -> Numbers:
        return self._pick(term(*self.columns), 0)

    def per_row(self, figures: Numbers) -> Numbers:
        return np.repeat(figures, self._sizes)

    def _neighbours(self, term: Term, rank: Indexes) -> tuple[Numbers, Numbers]:
        if term not in self._ordered:
            values = self.finite(term(*self.columns))
            if len(values) and np.ptp(self._sizes) == 0:  # Sorting a matrix is ten times as fast.
                self._ordered[term] = np.sort(values.reshape(len(self._sizes), -1)).ravel()
            else:
                self._ordered[term] = values[self._rising(values)]
        ordered = self._ordered[term]
        return self._pick(ordered, rank), self._pick(ordered, np.minimum(rank + 1, self._sizes - 1))

    def _rising(self, values: Numbers) -> Indexes:
        order = np.argsort(values)
        groups = self.per_row(np.arange(len(self._sizes)))
        return order[order_by(groups[order], len(self._sizes))]

    def _weighted_median(self, term: Term) -> Numbers:
        values = self.finite(term(*self.columns))
        order = self._rising(values)
        shares = np.asarray(self.weights / self.per_row(self._weight()), np.float64)[order]
        # Each group's shares add up to 1. Taking that off again keeps one running sum small, and
        # so accurate, through any number of groups.
        steps = shares.copy()
        steps[self._filled_starts[1:]] -= 1
        running = np.cumsum(steps)
        running -= self.per_row(self._pick(running - shares, 0).astype(np.float64))
        # Weights such as 0.1 that reach one half on paper must reach it here too.
        slack = self.per_row((self._sizes + 4) * np.finfo(np.float64).eps)
        lower = self._fold(np.add, running < 0.5 - slack, 0)
        upper = self._fold(np.add, running <= 0.5 + slack, 0)
        ordered = values[order]
        return (self._pick(ordered, lower) + self._pick(ordered, upper)) / 2

    def _without_first(self, previous: Floats) -> Floats:
        previous[self._bounds[self._bounds < len(previous)]] = np.nan
        if self._steps is not None:
            previous[1:][np.diff(self._steps) != 1] = np.nan
        return previous

    def _fit(self, history: History) -> None:
        self._bounds = np.concatenate([[0], np.cumsum(history.sizes)])
