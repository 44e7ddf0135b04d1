"""A measure's values for many groups, rows or windows, some of which may be undefined."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from xlmetrics.core.errors import DomainError, MetricError
from xlmetrics.core.precise import Floats, Indexes, Mask, Numbers

TOO_LARGE = "The result is too large to be held as a number."
_NO_FAULT = np.intp(-1).tobytes()


class Fault(NamedTuple):
    """One reason, and the figures that it leaves undefined."""

    where: Mask
    error: MetricError
    #: For each figure, its first row at fault.
    positions: Indexes | None = None


@dataclass(frozen=True, eq=False)
class Figures:
    """`values` is NaN exactly where `faults` names a figure."""

    values: Floats
    #: For each figure, its index in `causes`, or -1.
    faults: Indexes
    positions: Indexes
    #: Each makes the error for a position, so that only the errors that are shown get worded.
    causes: tuple[Callable[[int | None], MetricError], ...]

    @classmethod
    def of(cls, numbers: Numbers, faults: Sequence[Fault] = ()) -> "Figures":
        """Where several faults name a figure, the first is its reason."""
        values = np.array(numbers, dtype=np.float64, ndmin=1, copy=None) + 0.0  # No negative zero.
        if np.count_nonzero(finite := np.isfinite(values)) < len(values):
            faults = [*faults, Fault(~finite, DomainError(TOO_LARGE))]
        if not faults:
            return cls._sound(values)
        chosen, positions = np.full((2, len(values)), -1, np.intp)
        for index, fault in reversed(list(enumerate(faults))):
            chosen[fault.where] = index
            positions[fault.where] = -1 if fault.positions is None else fault.positions[fault.where]
            values[fault.where] = np.nan
        return cls(values, chosen, positions, tuple(fault.error.at for fault in faults))

    @classmethod
    def failed(cls, error: MetricError) -> "Figures":
        """One figure, which is undefined."""
        position = None if error.position is None else np.array([error.position])
        return cls.of(np.nan, [Fault(np.array([True]), error, position)])

    @classmethod
    def _sound(cls, values: Floats) -> "Figures":
        """The usual case, in which the faults take no memory."""
        none: Indexes = np.ndarray(len(values), np.intp, _NO_FAULT, strides=0)
        return cls(values, none, none, ())

    @classmethod
    def joined(cls, parts: Sequence["Figures"]) -> "Figures":
        """The parts, one after another."""
        values = np.concatenate([part.values for part in parts])
        if not any(part.causes for part in parts):
            return cls._sound(values)
        firsts = np.cumsum([0, *(len(part.causes) for part in parts)])
        return cls(
            values,
            np.concatenate(
                [
                    np.where(part.faults < 0, -1, part.faults + first)
                    for part, first in zip(parts, firsts, strict=False)
                ]
            ),
            np.concatenate([part.positions for part in parts]),
            tuple(cause for part in parts for cause in part.causes),
        )

    def __getitem__(self, index: Indexes | slice) -> "Figures":
        if not self.causes:
            return self._sound(self.values[index])
        return Figures(self.values[index], self.faults[index], self.positions[index], self.causes)

    def relocated(self, rows: Indexes) -> "Figures":
        """For figures made from `data[rows]`: positions in `data` itself."""
        positions = self.positions.copy()
        located = positions >= 0
        positions[located] = rows[positions[located]]
        return Figures(self.values, self.faults, positions, self.causes)

    def explained(self, explain: Callable[[MetricError], MetricError]) -> "Figures":
        """The same figures, with each reason passed through `explain`."""
        if not self.causes:
            return self
        causes = tuple(partial(_explained, explain, cause) for cause in self.causes)
        return Figures(self.values, self.faults, self.positions, causes)

    def errors(self) -> Iterator[tuple[Indexes, MetricError]]:
        """Each distinct error, with the figures that it stands for."""
        undefined = np.flatnonzero(self.faults >= 0)
        if not undefined.size:
            return
        keys = (
            self.positions[undefined].astype(np.int64) * len(self.causes) + self.faults[undefined]
        )
        order = np.argsort(keys, kind="stable")
        for same in np.split(undefined[order], np.flatnonzero(np.diff(keys[order])) + 1):
            position = int(self.positions[same[0]])
            yield same, self.causes[self.faults[same[0]]](None if position < 0 else position)


def _explained(
    explain: Callable[[MetricError], MetricError],
    cause: Callable[[int | None], MetricError],
    position: int | None,
) -> MetricError:
    return explain(cause(position))
