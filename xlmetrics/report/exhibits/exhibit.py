"""A table in the making: it can still be cut to size, and then gets its formats."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from xlmetrics.core.measure import Measure
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.core.review.ranking import ROUNDING, are_best
from xlmetrics.report.blocks import FigureColumn, LabelColumn, Table, points
from xlmetrics.report.number_formats import Format, Notation, cell_format, text_format

#: The first sheet lists no more models than this.
MODELS_IN_SUMMARY = 6
_PLANNERS_TITLES = {
    "ACCURACY": "Accuracy",
    "PBIAS": "Bias",
    "Share beating Naive": "Series that gain",
    "HITRATE(0.2)": "Within 20%",
}
_PLANNERS_BIAS = "How far the total is too high or too low, as a share of the actual total."


@dataclass(frozen=True, eq=False)
class Exhibit:
    caption: str
    #: Columns of text, by their titles.
    labels: Sequence[tuple[str, Sequence[str]]]
    figures: ResultTable
    note: str = ""
    #: For some of the figures' columns, the rows to mark.
    best: Mapping[str, Mask] = field(default_factory=dict)
    #: The row of the model that is best.
    starred: int | None = None
    #: If the rows are about groups, each one's.
    groups: Sequence[int] = ()
    #: Whether accuracy and bias are in a planner's words, since planners' signs differ.
    #: Its figures must then have been through `sided`.
    for_planner: bool = False
    #: Whether every column has the same measure, and so the same decimals.
    is_one_measure: bool = False

    def __len__(self) -> int:
        return len(self.figures)

    def take(self, rows: Indexes) -> "Exhibit":
        kept = rows.tolist()
        return replace(
            self,
            labels=[(title, [texts[row] for row in kept]) for title, texts in self.labels],
            figures=self.figures.take(rows),
            best={name: marks[rows] for name, marks in self.best.items()},
            starred=kept.index(self.starred) if self.starred in kept else None,
            groups=self.groups and [self.groups[row] for row in kept],
        )

    def as_table(self) -> Table:
        labels = tuple(LabelColumn(title, tuple(texts)) for title, texts in self.labels)
        figures = tuple(map(self._column, self.figures.columns))
        return Table(self.caption, labels, figures, self.note, self.starred, tuple(self.groups))

    def _column(self, column: ResultColumn) -> FigureColumn:
        name, sizes = column.name, self._sizes(column)
        forms = [each(column.unit, sizes) for each in (cell_format, text_format)]
        measure = MEASURES.get(name.partition("(")[0])
        meaning = measure.help if measure else ""
        if self.for_planner and name == "PBIAS":
            forms, meaning = list(map(_worded, forms)), _PLANNERS_BIAS
        return FigureColumn(
            _PLANNERS_TITLES.get(name, name) if self.for_planner else name,
            points(column.values),
            forms[0],
            forms[1],
            {row: error.cause for rows, error in column.errors() for row in rows.tolist()},
            tuple(np.flatnonzero(self.best.get(name, False)).tolist()),
            measure.name if measure else "",
            meaning,
        )

    def _sizes(self, column: ResultColumn) -> list[float]:
        """The figures that set a column's decimals. MAE and BIAS follow RMSE."""
        names = [each.name for each in self.figures.columns]
        follows = column.name in ("MAE", "BIAS") and "RMSE" in names
        values = (self.figures["RMSE"] if follows else column).values
        if self.is_one_measure:
            values = np.concatenate([each.values for each in self.figures.columns])
        return list(np.abs(values[values == values]).tolist())


def _worded(form: Format) -> Format:
    is_percent = form.notation is Notation.PERCENT
    return replace(form, notation=Notation.HIGH_OR_LOW) if is_percent else form


def as_tables(exhibits: Iterable[Exhibit | None]) -> tuple[Table, ...]:
    return tuple(each.as_table() for each in exhibits if each)


def sided(table: ResultTable) -> ResultTable:
    """PBIAS with the sign of BIAS. Its own is the wrong way round where the total is negative."""
    size = np.abs(table["PBIAS"].values)
    values = np.where(size < ROUNDING, 0, np.copysign(size, table["BIAS"].values))
    columns = (replace(c, values=values) if c is table["PBIAS"] else c for c in table.columns)
    return ResultTable(tuple(columns))


def with_count(table: ResultTable, measures: Iterable[Measure]) -> ResultTable:
    return table.select(["N", *(measure.name for measure in measures)])


def best_marks(
    table: ResultTable, measures: Iterable[Measure], models: int, fair: Mask | None = None
) -> dict[str, Mask]:
    """Among each run of models' rows, the best of each measure, unless all are or it is unfair."""
    marks = {}
    for measure in measures:
        values = table[measure.name].values
        if measure.name == "BIAS" and any(each.name == "RMSE" for each in table.columns):
            # Least squares leaves no bias but for rounding, which must pick no winner.
            values = np.where(np.abs(values) < ROUNDING * table["RMSE"].values, 0, values)
        best = are_best(values.reshape(-1, models), measure)
        best &= ~best.all(axis=1, keepdims=True)
        marks[measure.name] = (best if fair is None else best & fair[:, None]).ravel()
    return marks


def repeated(labels: Sequence[str], times: int) -> list[str]:
    return [label for label in labels for _ in range(times)]
