"""What `--json` prints: every figure at full precision, for every group."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from xlmetrics.core.measure import Measure
from xlmetrics.core.results import ResultTable, Role, stacked
from xlmetrics.report.measures import USUAL_MEASURES, allowed
from xlmetrics.report.naming import key_labels
from xlmetrics.report.sentences.best_model import tested_lead
from xlmetrics.report.study import Study

Record = dict[str, Any]


def figures_of(study: Study) -> Record:
    columns, lowest = study.series.data.models, study.best_by("RMSE")
    measures = _with_usual(study, study.measures)
    own = records_of(stacked([study.overall([column], measures) for column in columns]))
    compared = study.compared and records_of(study.overall(study.data.models, measures))
    return {
        "models": [
            record
            | {
                "quantity": study.found.name,
                "left_out": [out._asdict() for out in column.source.left_out()],
            }
            for record, column in zip(own, columns, strict=True)
        ],
        "same_rows": study.same_rows,
        "compared": compared or [],
        "best": study.names[lowest[0]] if len(lowest) == 1 else None,
        "leads_on_every_count": None if study.champion is None else study.names[study.champion],
        "lead": _lead(study),
        "focus": study.names[study.focus] if study.has_point_forecast else None,
        "baseline": _baseline(study),
        "groups": _groups(study),
        **_lags(study),
        "quantiles": _quantiles(study),
        "kind": study.kind,
        "over_series": _over_series(study),
    }


def _with_usual(study: Study, shown: Sequence[Measure]) -> list[Measure]:
    """A program finds the usual measures whichever are shown."""
    return list(
        {each.name: each for each in (*allowed(study.found, USUAL_MEASURES), *shown)}.values()
    )


def records_of(table: ResultTable) -> list[Record]:
    """An undefined figure is None, with its reason in `undefined`."""
    columns = [each for each in table.columns if each.role is Role.RESULT]
    names = ["model" if each.name in ("Model", "Step") else each.name for each in columns]
    values = [np.where(c.values != c.values, np.array(None), c.values).tolist() for c in columns]
    records: list[Record] = [
        dict(zip(names, row, strict=True), undefined={}) for row in zip(*values, strict=True)
    ]
    for column in columns:
        for rows, error in column.errors():
            for row in rows.tolist():
                records[row]["undefined"][column.name] = error.cause
    return records


def runs_of(records: list[Record], length: int) -> list[list[Record]]:
    return [records[start : start + length] for start in range(0, len(records), length)]


def _lead(study: Study) -> Record | None:
    if (found := tested_lead(study)) is None:
        return None
    test = found.comparison
    return {
        "model": study.names[study.ranking[0]],
        "rival": study.names[found.rival],
        "measure": study.criterion.name,
        "N": test.n,
        "adapted": test.test._asdict(),
        "published": test.published and test.published._asdict(),
    }


def _baseline(study: Study) -> Record | None:
    if not (study.has_point_forecast and study.contests):
        return None
    contest = study.contests[0]
    return {
        "kind": contest.baseline.name.lower(),
        "measure": study.criterion.name,
        "N": contest.n,
        "of_model": contest.of_model,
        "of_baseline": contest.of_baseline,
    }


def _groups(study: Study) -> list[Record]:
    """In the order of the sheet, each with every column of predictions."""
    if study.groups is None:
        return []
    columns, grouping = study.series.data.models, study.groups.grouping
    first_on_sheet = np.full(len(grouping.firsts), len(study.found.data))
    np.minimum.at(first_on_sheet, grouping.groups, study.series.rows)
    order = np.argsort(first_on_sheet)
    groups = replace(study.groups, data=replace(study.groups.data, models=columns))
    table, _ = groups.of_all(order, _with_usual(study, groups.measures))
    labels = [key_labels(k, grouping.firsts[order], months=False) for k in study.group_keys]
    shares = study.groups.of_focus["Share of error"].values[order].tolist()
    records = runs_of(records_of(table), len(columns))
    return [
        {"group": group, "models": models, "share_of_error": share}
        for models, share, *group in zip(records, shares, *labels, strict=True)
    ]


def _lags(study: Study) -> Record:
    if study.lag is None:
        return {"lag": None, "lags": []}
    rows = study.series.rows[[study.scored.argmax()]]
    (main,) = key_labels(study.lag, rows, months=False)
    if study.lags is None:
        return {"lag": main, "lags": []}
    labels = key_labels(study.lag, study.lags.rows, months=False)
    runs = zip(labels, runs_of(records_of(study.lags.table), len(study.names)), strict=True)
    return {"lag": main, "lags": [{"lag": label, "models": models} for label, models in runs]}


def _quantiles(study: Study) -> list[list[Record]]:
    columns = study.series.data.models
    return [
        [
            {"model": columns[member].name} | record
            for member, record in zip(members, records_of(table), strict=True)
        ]
        for (members, levels), table in study.quantiles
        if levels
    ]


def _over_series(study: Study) -> list[Record]:
    return [
        record | {"Below zero": count}
        for spread in study.spreads
        for record, count in zip(records_of(spread.table), spread.below_zero.tolist(), strict=True)
    ]
