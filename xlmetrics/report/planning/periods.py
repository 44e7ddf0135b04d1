"""A planner's tables about time and levels. With `every_model`, the focus is not alone in one."""

from itertools import chain

import numpy as np

from xlmetrics.core.keys import count_groups
from xlmetrics.core.measure import Unit
from xlmetrics.core.precise import Floats
from xlmetrics.core.results import ResultColumn, ResultTable, stacked
from xlmetrics.core.review.levels import in_hierarchy
from xlmetrics.report.exhibits.comparisons import by_model
from xlmetrics.report.exhibits.exhibit import Exhibit, sided, with_count
from xlmetrics.report.measures import PLANNERS_MEASURES
from xlmetrics.report.naming import (
    by_weight,
    item_names,
    joined_labels,
    key_names,
    model_name,
    period_name,
)
from xlmetrics.report.planning.figures import HIT_RATE, RECENT_PERIODS, Change, Planning
from xlmetrics.text.wording import shortened

#: By how many make a year. Four may also be the working days of a week.
_PERIOD_NOUNS = {12: "months", 52: "weeks"}


def fractions(name: str, values: Floats) -> ResultColumn:
    return ResultColumn(name, values, Unit.FRACTION)


def headline(plan: Planning) -> Exhibit:
    """The latest period, the last three and the year to date, each against as many before."""
    study = plan.study
    year = plan.season if plan.season in _PERIOD_NOUNS else None
    # Each span's length, and how long before it the span ends that it is compared with.
    spans: dict[str, tuple[int, int | None]] = {period_name(study, plan.latest_row): (1, None)}
    whole = 1
    if plan.periods:
        whole = plan.since(plan.periods.rows[0])
        spans = dict.fromkeys(spans, (1, plan.since(plan.periods.rows[-2]) - 1))
    if whole >= RECENT_PERIODS:
        noun = _PERIOD_NOUNS.get(year or 0, "periods")
        spans[f"Last {RECENT_PERIODS} {noun}"] = RECENT_PERIODS, RECENT_PERIODS
    if (row := plan.year_start_row) is not None:
        spans[f"Year to date, from {period_name(study, row)}"] = plan.since(row), year
    if plan.periods and whole > max(count for count, _ in spans.values()):
        spans[f"All {len(plan.periods.rows):,} periods"] = whole, None
    table = sided(stacked([plan.figures(plan.last(count)) for count, _ in spans.values()]))
    earlier = [
        plan.figures(plan.last(count, ago=ago))["ACCURACY"].values[0]
        if ago and plan.has_same_periods(count, ago)
        else np.nan
        for count, ago in spans.values()
    ]
    accuracy, columns, notes = table["ACCURACY"], [], []
    if study.target is not None:
        columns.append(fractions("Against target", accuracy.values - study.target))
    if not np.isnan(earlier).all():
        columns.append(fractions("Change", accuracy.values - earlier))
        notes.append("Change is since the span before, and for the year since a year ago.")
    figures = ResultTable((accuracy, *columns, table["PBIAS"], table[HIT_RATE.name]))
    notes.append("Gaps and changes are in points. " * bool(columns) + "Within 20% counts rows.")
    caption = f"Accuracy of {model_name(study)}{by_weight(study)}"
    return Exhibit(caption, [("Period", list(spans))], figures, " ".join(notes), for_planner=True)


def movers(plan: Planning, most: int) -> Exhibit | None:
    if not plan.changes:
        return None
    change = plan.changes[0]
    names, figures = _changed(plan, change, most)
    note = (
        "The parts, in points, add up to the change in accuracy. The mix is volume that moves "
        "between groups that are more or less accurate."
    )
    caption = f"What moved accuracy, by {key_names([change.key])}"
    return Exhibit(caption, [(change.key.name, names)], figures, note)


def all_changes(plan: Planning, most: int) -> Exhibit | None:
    if not (changes := plan.changes):
        return None
    names, tables = zip(*(_changed(plan, each, most) for each in changes), strict=True)
    by = [each.key.name for each, own in zip(changes, names, strict=True) for _ in own]
    return Exhibit("", [("By", by), ("Label", [*chain(*names)])], stacked(tables))


def _changed(plan: Planning, change: Change, most: int) -> tuple[list[str], ResultTable]:
    """The largest parts, the rest as one, and the mix; with the accuracy before and after."""
    assert plan.periods is not None
    kept = len(change.parts) if len(change.parts) <= most else most - 1
    rest = {f"The other {len(change.parts) - kept:,}": change.parts[kept:].sum()}
    rest = (rest if kept < len(change.parts) else {}) | {"(Mix of volumes)": change.mix}
    titles = [period_name(plan.study, row) for row in plan.periods.rows[-2:]]
    ends = (
        np.append(each["ACCURACY"].values[:kept], [np.nan] * len(rest))
        for each in (change.before, change.after)
    )
    parts = fractions("Part of change", np.append(change.parts[:kept], [*rest.values()]))
    names = [*item_names(plan.study, [change.key], change.rows[:kept]), *rest]
    return names, ResultTable((*map(fractions, titles, ends), parts))


def levels(plan: Planning, *, every_model: bool) -> Exhibit:
    study = plan.study
    found = in_hierarchy(plan.levels, study.series.grouping.firsts)
    table = stacked([level.table for level in found])
    firsts, names = study.series.grouping.firsts, []
    for level in found:
        keys = [key.take(firsts) for key in level.keys or ()]
        # A product says which family it is in.
        if len(keys) > 1 and count_groups(keys[-1:]) == count_groups(keys):
            keys = keys[-1:]
        names.append("Each row" if level.keys is None else key_names(keys) or "Total")
    time = f" within each {shortened(study.data.time[-1].name, 20)}" if study.data.time else ""
    note = f"Rows are summed{time} and then scored, so misses offset each other."
    figures = with_count(sided(table), PLANNERS_MEASURES)
    exhibit = Exhibit("at each level", [("Level", names)], figures, note, for_planner=True)
    return by_model(exhibit, plan.names, PLANNERS_MEASURES, None if every_model else 0)


def periods(plan: Planning, most: int, *, every_model: bool) -> Exhibit | None:
    """The latest periods: as many as fit in so many rows."""
    study = plan.study
    if (found := plan.periods) is None:
        return None
    models = len(found.predicted)
    count = min(len(found.rows), most // models if every_model else most)
    table = found.table.take(slice(-count * models, None))
    totals = (
        ResultColumn("Actual", np.repeat(found.actual[-count:], models), Unit.DATA),
        ResultColumn("Forecast", found.predicted[:, -count:].T.ravel(), Unit.DATA),
    )
    figures = ResultTable((*totals, *with_count(sided(table), PLANNERS_MEASURES).columns))
    labels = key_names(study.data.time), joined_labels(study.data.time, found.rows[-count:])
    note = f"The last {count:,} of {len(found.rows):,} periods." * (count < len(found.rows))
    caption = f"period by period{by_weight(study)}"
    exhibit = Exhibit(caption, [labels], figures, note, for_planner=True)
    return by_model(exhibit, plan.names, PLANNERS_MEASURES, None if every_model else 0)
