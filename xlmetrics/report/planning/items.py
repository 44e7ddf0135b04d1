"""A planner's tables about items: exceptions to act on, classes, and the list of them all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlmetrics.core.keys import Key
from xlmetrics.core.measure import Unit
from xlmetrics.core.measure_list import choose
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.results import ResultColumn, ResultTable, stacked
from xlmetrics.core.review.volumes import ABC_LIMITS, XYZ_LIMITS, Volumes, share_of
from xlmetrics.core.scoring import scores
from xlmetrics.report.exhibits.exhibit import Exhibit, sided
from xlmetrics.report.naming import (
    by_weight,
    described,
    group_names,
    item_names,
    key_labels,
    key_names,
    model_name,
    period_name,
)
from xlmetrics.report.planning.figures import ABC, HIT_RATE, XYZ, Planning
from xlmetrics.report.planning.periods import fractions
from xlmetrics.report.sentences.quoting import weighted
from xlmetrics.report.study import Study
from xlmetrics.sheet.cells import MAX_ROWS
from xlmetrics.text.wording import shortened

#: The list of exceptions has so many of the largest misses, about a meeting's worth.
_LARGEST_MISSES = 25
#: The list of items has the accuracy of so many other models.
_RIVALS = 5
#: It has every item that fits on a sheet, between the header and a note.
_MOST_ITEMS = MAX_ROWS - 2
_OF_ITEMS = choose("ACCURACY,PBIAS,BIAS,RMSE")


def _money(study: Study, what: str, values: Floats) -> ResultColumn:
    """By the weight, and named for it, as it need not be a price."""
    weight = shortened(study.found.weight_name, 16) or "weight"
    name = what if study.data.weights is None else f"{what} \N{MULTIPLICATION SIGN} {weight}"
    return ResultColumn(name, values, Unit.DATA)


def _amounts(study: Study, actual: Floats, forecast: Floats, miss: Floats) -> ResultTable:
    units = ResultColumn("Actual", actual, Unit.DATA), ResultColumn("Forecast", forecast, Unit.DATA)
    return ResultTable((*units, _money(study, "Miss", miss)))


def _of_rows(plan: Planning, rows: Indexes) -> ResultTable:
    actual, forecast = (values[rows] for values in plan.study.focused.pair())
    return _amounts(plan.study, actual, forecast, plan.misses[rows])


def _of_biased(plan: Planning) -> ResultTable:
    found = plan.biased_volumes
    return _amounts(plan.study, found.actual, found.forecast, np.abs(found.net_error))


def largest_misses(plan: Planning, most: int) -> Exhibit | None:
    study, keys = plan.study, plan.study.data.keys
    every = plan.exceptions["Largest miss"]
    if not (keys and every.size):
        return None
    rows = every[:most]
    shares = fractions("Share of error", plan.misses[rows] / plan.misses[every].sum())
    counts = [f"{name}: {len(own):,}." for name, own in [*plan.exceptions.items()][1:] if own.size]
    return Exhibit(
        "Largest misses" + f" in {period_name(study, plan.latest_row)}" * bool(study.data.time),
        [(key_names(keys), item_names(study, keys, rows))],
        ResultTable((*_of_rows(plan, rows).columns, shares)),
        " ".join([*counts, "The Exceptions sheet lists them."] * bool(counts)),
        groups=study.series.grouping.groups[rows].tolist() if study.groups_are_series else (),
    )


def lasting_bias(plan: Planning, most: int) -> Exhibit | None:
    study = plan.study
    if not (table := plan.lasting_biases):
        return None
    kept = sided(table.take(slice(most)))
    names = item_names(study, plan.bias_keys, kept["Row"].values)
    *units, miss = _of_biased(plan).take(slice(most)).columns
    amounts = *units, _money(study, "Net miss", miss.values)
    counts = (kept[name] for name in ("Periods", "Too high", "Too low"))
    note = f"The {most:,} of {len(table):,} biased groups with the largest net error."
    return Exhibit(
        f"Where {model_name(study)} is biased period after period",
        [(key_names(plan.bias_keys), names)],
        ResultTable((*amounts, kept["PBIAS"], *counts)),
        note * (len(table) > most),
        for_planner=True,
    )


def exceptions(plan: Planning, most: int) -> Exhibit | None:
    """At most so many of each sort."""
    study, keys = plan.study, plan.study.data.keys
    largest, *others = plan.exceptions
    lists = {largest: plan.exceptions[largest][:_LARGEST_MISSES]}
    lists |= {name: plan.exceptions[name] for name in others}
    tables = [_of_rows(plan, rows[:most]) for rows in lists.values()]
    when = [period_name(study, plan.latest_row)] * sum(map(len, tables))
    if plan.lasting_biases and plan.bias_keys == keys:
        lists["Lasting bias"] = plan.lasting_biases["Row"].values
        tables.append(_of_biased(plan).take(slice(most)))
        when += ["All periods"] * len(tables[-1])
    rows = np.concatenate([each[:most] for each in lists.values()])
    sorts = [name for name, each in lists.items() for _ in each[:most]]
    labels = [("Exception", sorts), ("Period", when), *_item_labels(plan, rows)]
    is_cut = max(map(len, lists.values())) > most
    return Exhibit("", labels, stacked(tables), f"The {most:,} largest of each sort." * is_cut)


def _item_labels(plan: Planning, rows: Indexes) -> list[tuple[str, Sequence[str]]]:
    study = plan.study
    keys: list[Key] = [*described(study, study.data.keys), *plan.attributes]
    return list({key.name: key_labels(key, rows) for key in keys}.items())


def most_error(study: Study, most: int) -> Exhibit | None:
    groups = study.groups
    if groups is None or len(groups.worst) < 2 or study.figure("RMSE") == 0:
        return None
    worst = groups.worst[:most]
    figures = sided(groups.of_focus).select(["Share of error", "Share of actual", "WAPE", "PBIAS"])
    note = f"The {most:,} of {len(groups.worst):,} groups with the most absolute error."
    return Exhibit(
        f"Where {model_name(study)} has most of its error{by_weight(study)}",
        [(key_names(study.group_keys), group_names(groups, worst))],
        figures.take(worst),
        note * (len(groups.worst) > most),
        groups=worst.tolist(),
        for_planner=True,
    )


def _shares(plan: Planning, classes: Indexes, count: int) -> ResultColumn:
    value = np.bincount(classes, np.maximum(plan.values, 0), count).astype(float)
    return fractions("Share of actual", share_of(value, value.sum()))


def class_grid(plan: Planning) -> Exhibit | None:
    abc, xyz = plan.classes
    if len(abc) < len(ABC) or (xyz == len(XYZ) - 1).all():
        return None
    accuracy = plan.by_class[1]["ACCURACY"].values.reshape(len(ABC), -1).T
    cells = map(fractions, ("X, steady", "Y, variable", "Z, erratic"), accuracy)
    items = ResultColumn("Items", np.bincount(abc, minlength=len(ABC)))
    figures = (items, _shares(plan, abc, len(ABC)), *cells)
    a, b = ABC_LIMITS
    note = (
        f"A has the first {a:.0%} of the {weighted(plan.study)}actual values, and B the next "
        f"{b - a:.0%}. X varies by up to {XYZ_LIMITS[0]:.0%} of its mean, and Y by up to "
        f"{XYZ_LIMITS[1]:.0%}."
    )
    return Exhibit("Accuracy by class", [("Class", ABC.tolist())], ResultTable(figures), note)


def classes(plan: Planning) -> Exhibit | None:
    if len(plan.study.series.grouping.firsts) < len(ABC):
        return None
    cells, table = plan.by_class
    figures = (
        ResultColumn("Items", np.bincount(cells, minlength=len(table))),
        _shares(plan, cells, len(table)),
        *sided(table).select(["N", "ACCURACY", "PBIAS", HIT_RATE.name]).columns,
    )
    labels = [("ABC", ABC.repeat(len(XYZ)).tolist()), ("XYZ", XYZ.tolist() * len(ABC))]
    return Exhibit("", labels, ResultTable(figures), for_planner=True).take(np.unique(cells))


def items(plan: Planning) -> Exhibit | None:
    """A row for each series, the most error first."""
    study, (groups, firsts) = plan.study, plan.study.series.grouping
    if not study.data.keys:
        return None
    found, (abc, xyz) = plan.items, plan.classes
    own = scores(study.focused, study.series.grouping, _OF_ITEMS)
    sums = Volumes(*(np.where(own["N"].values > 0, each, np.nan) for each in found))
    actual, forecast, miss = _amounts(study, sums.actual, sums.forecast, sums.error).columns
    value = [_money(study, "Actual", sums.value)] * (study.data.weights is not None)
    columns = [own["N"], actual, forecast, *value, miss]
    columns.append(fractions("Share of error", sums.error / (found.error.sum() or 1)))
    columns += sided(own).select(["ACCURACY", "PBIAS", "RMSE"]).columns
    if plan.periods:
        latest = plan.figures(plan.last(1), groups, len(firsts))["ACCURACY"].values
        columns.append(fractions(f"Accuracy in {period_name(study, plan.latest_row)}", latest))
    for model in study.peers.models[1 : 1 + _RIVALS]:
        rival = scores(replace(study.data, models=(model,)), study.series.grouping, _OF_ITEMS[:1])
        columns.append(replace(rival["ACCURACY"], name=f"Accuracy of {shortened(model.name, 30)}"))
    order = np.argsort(-found.error, kind="stable")[:_MOST_ITEMS]
    note = f"The worst {len(order):,} of {len(firsts):,} items." * (len(order) < len(firsts))
    labels = _item_labels(plan, firsts[order])
    labels += [("ABC", ABC[abc[order]].tolist())]
    labels += [("XYZ", XYZ[xyz[order]].tolist())] * bool(plan.periods)
    numbers = order.tolist() if study.groups_are_series else ()
    figures = ResultTable(tuple(columns)).take(order)
    return Exhibit("", labels, figures, note, groups=numbers, for_planner=True)
