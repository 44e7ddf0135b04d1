"""How two tables were matched: on what, what found no partner, and what zeros would change."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from xlmetrics.core.keys import group_by
from xlmetrics.core.precise import Mask
from xlmetrics.core.review.lags import main_lag
from xlmetrics.load.part import Part
from xlmetrics.report import Finding
from xlmetrics.report.data_notes import column_json
from xlmetrics.report.json_data import records_of
from xlmetrics.report.reading import Extract
from xlmetrics.report.sentences.quoting import rate
from xlmetrics.report.study import Study
from xlmetrics.settings import Settings
from xlmetrics.sheet.display import date_label, label
from xlmetrics.text.wording import amount, counted, listed, percent, shortened

_OTHERWISE = "Model", "N", "WAPE", "RMSE"
#: Every study has WAPE and RMSE, and this one needs no more.
_FEWEST = Settings(measures="RMSE")
_KINDS = ("actual value", "prediction"), ("prediction", "actual value")


@dataclass(frozen=True)
class _Unmatched:
    """One table's rows that have a value and no partner."""

    #: In periods that both tables have.
    rows: int
    #: The sum of their values' sizes, and its share of this table's in those periods.
    volume: float
    share: float
    first: str | None
    #: In periods that the other table does not have at all, as history or open months are.
    in_other_periods: int


def match_outcome(part: Part, extract: Extract) -> tuple[Finding, dict[str, Any]]:
    """For the reader and for `--json`. Of several lags, it is about the one that the report is."""
    gaps, zeros, lag = part.with_gaps, part.with_zeros, extract.lag
    rows, said = np.ones(len(gaps), np.bool_), []
    if lag:
        rows = main_lag(part.data, lag, None, extract.chosen_lag)
        cell = lag.labels[lag.codes[rows.argmax()]]
        said.append(f"At {lag.name} {date_label(cell) if lag.dated else label(cell)}:")
    unmatched = [_unmatched(part, extract, rows, of_actuals=side) for side in (True, False)]
    said += _partners(unmatched, has_time=bool(gaps.time))
    figures = None
    pairs = zip(gaps.models, zeros.models, strict=True)
    gained = np.any([(gaps.scored(one) != zeros.scored(other))[rows] for one, other in pairs], 0)
    if gained.any():
        otherwise = Study(replace(extract, data=gaps if part.counts_zeros else zeros), _FEWEST)
        figures = records_of((otherwise.compared or otherwise.own).select(_OTHERWISE))
        said.append(_if_otherwise(part, figures, is_volume=otherwise.is_volume))
        if gained.sum() < sum(side.rows for side in unmatched):
            said.append("A partner that is blank or was left out never counts as zero.")
        if zeros.weights is not None and not (zeros.weights[rows] > 0).all():
            said.append("A row that has no weight is left out either way.")
    return Finding("Matching", " ".join(said)), {
        "on": [list(map(column_json, pair)) for pair in zip(*part.frame.on[:2], strict=True)],
        "missing": "zero" if part.counts_zeros else "gap",
        "no_prediction": asdict(unmatched[0]),
        "no_actual": asdict(unmatched[1]),
        "otherwise": figures,
    }


def _unmatched(part: Part, extract: Extract, rows: Mask, *, of_actuals: bool) -> _Unmatched:
    """A partner is a row with the same keys and a number. A row's first model stands for it."""
    data = part.with_gaps
    predicted = data.models[0].values
    for model in data.models[1:]:
        predicted = np.where(np.isnan(predicted), model.values, predicted)
    values, opposite = (data.actual.values, predicted)[:: 1 if of_actuals else -1]
    has_value, has_partner = rows & ~np.isnan(values), rows & ~np.isnan(opposite)
    period = group_by(data.time, len(data)).groups
    is_shared = np.bincount(period, has_partner)[period] > 0
    alone = has_value & ~has_partner
    missed = np.flatnonzero(alone & is_shared)
    volume, whole = (float(np.abs(values[each]).sum()) for each in (missed, has_value & is_shared))
    first = extract.where(int(missed[0])) if missed.size else None
    others = int(np.count_nonzero(alone)) - len(missed)
    return _Unmatched(len(missed), volume, volume / (whole or 1), first, others)


def _partners(sides: list[_Unmatched], *, has_time: bool) -> Iterator[str]:
    if not any(side.rows or side.in_other_periods for side in sides):
        yield "Every row found its partner."
    for side, (noun, lack) in zip(sides, _KINDS, strict=True):
        if side.rows:
            yield (
                f"{counted(side.rows, noun)} found no {lack} "
                f"({'first ' * (side.rows > 1)}in {side.first}): "
                f"a volume of {amount(side.volume)}, which is {percent(side.share)} of the total"
                f"{' in the shared periods' * has_time}."
            )
        if side.in_other_periods:
            are = "is" if side.in_other_periods == 1 else "are"
            yield f"{counted(side.in_other_periods, noun)} {are} for periods that have no {lack}."


def _if_otherwise(part: Part, models: list[dict[str, Any]], *, is_volume: bool) -> str:
    name, written = ("WAPE", partial(rate, decimals=2)) if is_volume else ("RMSE", amount)
    figures = [
        f"{written(each[name])} for {shortened(each['model'])}"
        for each in models
        if each[name] is not None
    ]
    was, other = ("counted against zero", "Left out")
    if not part.counts_zeros:
        was, other = "left out", "Counted against zero"
    would = f" {other}, they would make {name} {listed(figures, most=6)}." if figures else ""
    return f"Rows that lack a partner in a shared period are {was}.{would}"
