"""One figure per row, from the window that ends there, in time that does not grow with it.

The rows are cut into blocks as long as the window, so each window is the tail of one block and
the head of the next. Running totals of tails and heads give every window without a subtraction,
and a huge value leaves no trace once it has left the window (van Herk, 1992).
"""

from typing import Any, NoReturn

import numpy as np

from xlmetrics.core.precise import Floats, Indexes, Numbers
from xlmetrics.core.samples.base import Columns, Sample, Term


class NeedsEachWindow(Exception):
    """The measure asked for something that running totals cannot give, such as a median."""


class Windows(Sample):
    """The first windows are short: they begin at the first row."""

    def __init__(self, window: int, columns: Columns) -> None:
        self._window, self._length = window, len(columns[0])
        super().__init__(columns)

    def covariance(self, x: Term, y: Term) -> Numbers:
        # Each tail and head is centred on a value of its own, then the two are merged
        # (Chan, Golub and LeVeque, 1979).
        zero = self.number(0.0)
        present = self._halves(np.ones(len(self.columns[0]), np.intp), 0)
        xs, ys = self._halves(x(*self.columns), zero), self._halves(y(*self.columns), zero)
        (n1, x1, dx1, y1, dy1, tails), (n2, x2, dx2, y2, dy2, heads) = (
            [self._in_order(part, backwards=side == 0) for part in _moments(*half)]
            for side, half in enumerate(zip(present, xs, ys, strict=True))
        )
        between = ((x1 - x2) + (dx1 - dx2)) * (n1 * n2) * ((y1 - y2) + (dy1 - dy2)) / self.count
        return self.trusted((tails + heads + between) / self.count)

    def _place(self, rows: Indexes | None) -> Numbers:
        lead = self._window - 1
        self._slots = slice(lead, lead + self._length) if rows is None else rows + lead
        present = np.zeros(self._length + self._window, np.intp)
        present[1:][self._slots] = 1
        so_far = np.cumsum(present)
        return so_far[self._window :] - so_far[: self._length]

    def _halves(self, values: Numbers, identity: Numbers) -> tuple[Numbers, Numbers]:
        """The blocks laid out for running totals: tails back to front, and heads."""
        width = self._window
        padded = np.full((-(-self._length // width) + 1) * width, identity)
        padded[self._slots] = values
        heads = padded[width - 1 : -1].reshape(-1, width).copy()
        heads[:, 0] = identity
        return padded[:-width].reshape(-1, width)[:, ::-1], heads

    def _in_order(self, running: Numbers, *, backwards: bool) -> Numbers:
        return (running[:, ::-1] if backwards else running).ravel()[: self._length]

    def _fold(self, operation: np.ufunc, values: Numbers, identity: Numbers) -> Numbers:
        tails, heads = (operation.accumulate(h, axis=1) for h in self._halves(values, identity))
        return operation(tails[:, ::-1], heads).ravel()[: self._length]

    def _without_first(self, previous: Floats) -> Floats:
        if self._window == 1:
            return np.full_like(previous, np.nan)
        self._window -= 1
        return previous

    def _decline(self, *_: Any, **__: Any) -> NoReturn:
        raise NeedsEachWindow

    _first = per_row = _neighbours = _weighted_median = _decline


def _moments(present: Indexes, x: Numbers, y: Numbers) -> tuple[Numbers, ...]:
    """Running count, anchor and mean offset of x and of y, and sum of products of deviations."""
    count = np.cumsum(present, axis=1)
    divisor = np.maximum(count, 1)
    first = present.argmax(axis=1)[:, None]
    x0, y0 = (np.broadcast_to(np.take_along_axis(v, first, 1), v.shape) for v in (x, y))
    dx, dy = (x - x0) * present, (y - y0) * present
    mean_dx, sum_dy = np.cumsum(dx, axis=1) / divisor, np.cumsum(dy, axis=1)
    return count, x0, mean_dx, y0, sum_dy / divisor, np.cumsum(dx * dy, axis=1) - mean_dx * sum_dy
