"""Tables that have a column for each period, or a column that says which rows are the forecast."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, islice

import numpy as np

from xlmetrics.core.doubts import is_counter
from xlmetrics.core.keys import Key, codes_in_use
from xlmetrics.core.precise import Mask
from xlmetrics.detect.meanings import meaning
from xlmetrics.load.column import Column, Content
from xlmetrics.load.listing import gathered, title_of
from xlmetrics.load.periods import are_periods, days_of_labels
from xlmetrics.load.quantities import MAX_MODELS
from xlmetrics.load.table import Table
from xlmetrics.sheet.cells import MAX_COLUMNS
from xlmetrics.sheet.display import label
from xlmetrics.sheet.header_words import (
    PREDICTING,
    TELLING,
    TRUTHFUL,
    folded,
    meaning_of,
    names_models,
)


def are_period_headers(headers: Sequence[str]) -> Mask:
    """As `are_periods`. Plain numbers are periods if they count up, or spell dates as 202401."""
    is_number = np.array([bool(re.fullmatch(r"\d{1,8}", header)) for header in headers], np.bool_)
    numbers = np.array(headers)[is_number].astype(float) if is_number.any() else np.zeros(0)
    days = days_of_labels(Key("", np.arange(len(numbers)), numbers))
    if 2 * len(numbers) > len(headers) and (
        is_counter(numbers) or np.array_equal(np.diff(numbers), [1]) or not np.isnan(days).any()
    ):
        return is_number
    return are_periods(headers)


def gather_periods(table: Table, numeric: Sequence[Column]) -> list[Column]:
    """One column for each series that runs across the periods, such as Jan actual, Feb actual."""
    series: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in numeric:
        words = re.split(r"[\s_]+", column.full_header)
        role = " ".join(word for word in words if meaning_of(word) in TELLING)
        period = " ".join(word for word in words if meaning_of(word) not in TELLING)
        series[folded(role)].setdefault(folded(period.strip(" -:()")), column)
    if len(series.keys() - {""}) > 1:
        series.pop("", None)
    names = list(dict.fromkeys(period for own in series.values() for period in own if period))
    periods = _periods_among(names)
    found = {role: own for role, own in series.items() if len(own.keys() & periods) > 1}
    if len(series) > 1 and len(found) == 1 and "" not in found:
        return []  # Actual 2019 and Actual 2020 beside one forecast are no series.
    shared = [name for name in periods if all(name in own for own in found.values())]
    if len(shared) < 2:
        return []
    rows = table.every_row
    return [
        gathered([own[name] for name in shared], rows, title_of(table)) for own in found.values()
    ]


def gather_labels(table: Table, values: Sequence[Column], other: Table) -> list[Column]:
    """As one, the columns of a plan whose headers are labels of the other table, as products."""
    for column in (c for c in other.columns if c.holds is Content.TEXT and len(values) > 1):
        codes = codes_in_use(column.cells.codes[:, 0])[:MAX_COLUMNS].tolist()
        labels = {folded(label(column.cells.labels[code])) for code in codes} - {""}
        own = [c for c in values if folded(c.header) in labels and meaning(c) not in TELLING]
        if len(own) > max(1, len(values) / 2):
            return [gathered(own, table.every_row, "Forecast")]
    return []


def _periods_among(names: list[str]) -> list[str]:
    """Other columns, such as Total, must not outvote the periods."""
    likely = [name for name in names if any(map(str.isdigit, name)) or are_periods([name])[0]]
    return list(compress(likely, are_period_headers(likely)))


def has_several_series(columns: Sequence[Column], actual_label: str) -> bool:
    """Whether several rows are labelled as actual. Just one is a series that runs across."""
    labels = (label(each.cells.cell(row, 0)) for each in columns for row in each.filled.tolist())
    return len(list(islice(filter(actual_label.__eq__, labels), 2))) > 1


def other_names(labels: Sequence[Column], scenarios: Column, actual_label: str) -> Column | None:
    """A column in which a forecast's row has another name than the actual one, and no model's."""
    said = {row: label(scenarios.cells.cell(row, 0)) for row in scenarios.filled.tolist()}
    actual = next(row for row in said if said[row] == actual_label)
    forecasts = [row for row in said if meaning_of(said[row]) in PREDICTING]
    for column in (c for c in labels if c is not scenarios and not names_models(c.header)):
        own = label(column.cells.cell(actual, 0))
        others = {label(column.cells.cell(row, 0)) for row in forecasts} - {own, ""}
        if own and any(meaning_of(name) not in PREDICTING for name in others):
            return column
    return None


def scenario_column(table: Table) -> tuple[Column, str] | None:
    """A column of labels such as Actual and Budget, and the label of the actual values."""
    for column in (each for each in table.columns if each.holds is Content.TEXT):
        counts = np.bincount(column.cells.codes[:, 0])
        if len(codes := np.flatnonzero(counts[1:]) + 1) > MAX_MODELS:
            continue
        names = {code: label(column.cells.labels[code]) for code in codes.tolist()}
        models = [code for code, name in names.items() if meaning_of(name) in PREDICTING]
        for truth in TRUTHFUL if models else ():
            actual = [code for code, name in names.items() if meaning_of(name) is truth]
            is_one = len({folded(names[code]) for code in actual}) == 1
            # Beside Actual and Budget there may be a Variance, but not a list of other things.
            if is_one and 2 * counts[actual + models].sum() >= counts[1:].sum():
                return column, names[actual[0]]
    return None
