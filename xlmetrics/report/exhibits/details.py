"""The long tables, each of which has a sheet behind the first."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from xlmetrics.core.results import ResultColumn, ResultTable, Role
from xlmetrics.core.tables import TABLES
from xlmetrics.report.blocks import LabelColumn, Table
from xlmetrics.report.exhibits import comparisons
from xlmetrics.report.exhibits.exhibit import MODELS_IN_SUMMARY, Exhibit
from xlmetrics.report.naming import actual_name, key_labels, model_name, naming_keys, places
from xlmetrics.report.reading import LeftOutRows
from xlmetrics.report.study import Study
from xlmetrics.sheet.cells import column_letters

#: Nobody reads more rows than this, and writing them would take most of the report's time.
MOST_ROWS = 10_000
#: The settings with which the report calls a table that has them.
_SETTINGS = {"count": 20}
_OF_ALL_ROWS = ("Share of MSE", "RMSE without")


def usual_sheets(study: Study) -> dict[str, Exhibit | None]:
    """Those of every kind of report, by name."""
    sheets: dict[str, Exhibit | None] = {}
    if len(study.names) > MODELS_IN_SUMMARY:
        names = ["Models", "Models on their own rows"][study.compared is None :]
        sheets |= zip(names, comparisons.of_models(study), strict=False)
    sheets["Lags"] = comparisons.of_lags(study, MOST_ROWS, every_model=True)
    # The list of items has a planner's series.
    if study.groups and not (study.in_planners_words and study.groups_are_series):
        sheets["Groups"] = comparisons.all_groups(study, MOST_ROWS)
    data = replace(study.focused, models=(study.focused.models[0].only(study.scored),))
    for table in TABLES.values():
        if table.report_sheet:
            settings = {name: _SETTINGS[name] for name in table.settings & _SETTINGS.keys()}
            sheets[table.report_sheet] = _labelled(study, table.run(data, **settings))
    return sheets


def _labelled(study: Study, result: ResultTable) -> Exhibit:
    """A row of the data is named by its place on the sheet, its keys and its time."""
    labels, figures = [], []
    for column in result.columns:
        if column.role is Role.ROW and len(result):
            noun, where = places(study, column.values)
            labels.append((noun.capitalize(), where))
            each = np.arange(len(result))
            keys = naming_keys(study, column.values)
            labels += [(key.name, key_labels(key, each)) for key in keys]
        elif column.values.dtype == object:
            labels.append((column.name, list(map(str, column.values))))
        elif not (study.found.errors_only and column.name in ("Actual", "Predicted")):
            # These tables take no weights, while the first sheet's figures do.
            is_unlike = study.data.weights is not None and column.name in _OF_ALL_ROWS
            column = replace(column, name=column.name + " (no weights)" * is_unlike)
            figures.append(_in_own_words(study, column))
    return Exhibit("", labels, ResultTable(tuple(figures)))


def _in_own_words(study: Study, column: ResultColumn) -> ResultColumn:
    """The sheet's own names, and in a method comparison the sign that its other figures have."""
    if study.is_for_planner:
        return column
    if study.kind == "agreement" and column.name == "Error":
        return ResultColumn("Difference", 0 - column.values, column.unit)
    names = {"Actual": actual_name(study), "Predicted": model_name(study)}
    return replace(column, name=names.get(column.name, column.name))


def left_out_table(left_out: Sequence[LeftOutRows]) -> Table:
    rows = (
        (
            each.source,
            f"Column {column_letters(row)}" if each.across else f"Row {row}",
            each.column or "Every figure",
            each.why[:1].upper() + each.why[1:],
        )
        for each in left_out
        for row in each.rows
    )
    kept, count = list(islice(rows, MOST_ROWS)), sum(len(each.rows) for each in left_out)
    note = f"The first {len(kept):,} of {count:,} that were left out." * (len(kept) < count)
    titles = "Source", "Where", "Left out of", "Reason"
    labels = (LabelColumn(title, tuple(row[at] for row in kept)) for at, title in enumerate(titles))
    return Table("", tuple(labels), note=note if kept else "No row was left out.")
