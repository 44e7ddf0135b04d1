"""What a table function returns. Each host shows it in its own way, and reads it by name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.errors import MetricError
from xlmetrics.core.figures import Figures
from xlmetrics.core.keys import Key
from xlmetrics.core.measure import Unit
from xlmetrics.core.precise import Indexes


class Role(Enum):
    #: Worked out by the table, which also names it.
    RESULT = auto()
    #: One of the user's own columns, under the user's name for it.
    GIVEN = auto()
    #: Rows of the `Forecasts`, which each host points to in its own way.
    ROW = auto()
    #: It repeats what was asked, which the reader of a sheet needs and a program does not.
    CAPTION = auto()


@dataclass(frozen=True, eq=False)
class ResultColumn:
    """Labels, counts or figures. NaN is an undefined figure if it has a fault, else no figure."""

    name: str
    values: NDArray[Any]
    #: None for labels and counts.
    unit: Unit | None = None
    role: Role = Role.RESULT
    faults: Figures | None = None
    #: For labels, the distinct ones if they are known. A host then need not look at every row.
    labels: NDArray[Any] | None = None

    @classmethod
    def of(cls, name: str, figures: Figures, unit: Unit | None) -> "ResultColumn":
        """A column of figures, some of which may be undefined."""
        return cls(name, figures.values, unit, faults=figures)

    @classmethod
    def of_labels(cls, name: str, labels: NDArray[Any], codes: Indexes) -> "ResultColumn":
        """Each row has the label of its code."""
        return cls(name, labels.take(codes), labels=labels)

    @classmethod
    def of_key(cls, key: Key, role: Role = Role.GIVEN) -> "ResultColumn":
        return cls(key.name, key.labels.take(key.codes), role=role, labels=key.labels)

    @property
    def figures(self) -> Figures:
        """Those that it was made `of`."""
        assert self.faults is not None
        return self.faults

    def take(self, rows: Indexes | slice) -> "ResultColumn":
        faults = None if self.faults is None else self.faults[rows]
        return replace(self, values=self.values[rows], faults=faults)

    def errors(self) -> Iterator[tuple[Indexes, MetricError]]:
        """Each distinct reason, with the rows that it leaves undefined."""
        return iter(()) if self.faults is None else self.faults.errors()


@dataclass(frozen=True, eq=False)
class ResultTable:
    """Named columns of one length."""

    columns: tuple[ResultColumn, ...]
    #: Makes the rows that sum the others up. Only the hosts that show them pay for them.
    total: "Callable[[], ResultTable] | None" = None
    #: Sentences that say what was assumed.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def __getitem__(self, name: str) -> ResultColumn:
        """A column by its name. Ours comes before a key of the user's that is called the same."""
        named = [column for column in self.columns if column.name == name]
        if not named:
            raise KeyError(name)
        return max(named, key=lambda column: column.role is not Role.GIVEN)

    def take(self, rows: Indexes | slice) -> "ResultTable":
        """Some of the rows."""
        return replace(self, columns=tuple(column.take(rows) for column in self.columns))

    def take_runs(self, runs: Indexes, length: int) -> "ResultTable":
        """Where each group has so many rows, one for each model: those of some of the groups."""
        return self.take((runs[:, None] * length + np.arange(length)).ravel())

    def select(self, names: Sequence[str]) -> "ResultTable":
        """Some of the columns, by name."""
        return ResultTable(tuple(self[name] for name in names))


def stacked(tables: Sequence[ResultTable]) -> ResultTable:
    """Tables with the same columns, one beneath another."""

    def joined(parts: Sequence[ResultColumn]) -> ResultColumn:
        faults = [part.faults for part in parts if part.faults is not None]
        return replace(
            parts[0],
            values=np.concatenate([part.values for part in parts]),
            faults=Figures.joined(faults) if len(faults) == len(parts) else None,
            labels=None,
        )

    return ResultTable(tuple(map(joined, zip(*(each.columns for each in tables), strict=True))))
