"""What each step of the forecast added, and whether its overrides up and down helped."""

from dataclasses import replace

import numpy as np

from xlmetrics.core.keys import group_by
from xlmetrics.core.results import ResultColumn, ResultTable, stacked
from xlmetrics.core.review.volumes import Overrides, share_of
from xlmetrics.report.exhibits.comparisons import leading
from xlmetrics.report.exhibits.exhibit import MODELS_IN_SUMMARY, Exhibit, repeated
from xlmetrics.report.naming import item_names
from xlmetrics.report.planning.figures import Planning
from xlmetrics.report.planning.periods import fractions
from xlmetrics.text.wording import counted, shortened

_SIDES = ("up", "down")


def value_added(plan: Planning) -> Exhibit | None:
    if (table := plan.value_added) is None:
        return None
    note = (
        f"On {counted(int(table['N'].values[0]))}. Naive repeats each series' last known value. "
        "A gain is in points of WAPE, and a series gains if it beats Naive."
    )
    steps = [("Step", ["Naive (last value)", *plan.study.names])]
    return Exhibit(
        "Value added by each step", steps, ResultTable(table.columns[2:]), note, for_planner=True
    )


def best_steps(plan: Planning) -> Exhibit | None:
    """`value_added`, for the first sheet."""
    if (steps := value_added(plan)) is None or len(plan.study.names) <= MODELS_IN_SUMMARY:
        return steps
    # The step before each would not be the row above it.
    figures = ResultTable(tuple(c for c in steps.figures.columns if c.name != "Gain over previous"))
    return leading(plan.study, replace(steps, figures=figures), "Value added", above=1)


def _side_figures(side: Overrides) -> ResultTable:
    helped = fractions("Share that helped", share_of(side.helped, side.rows))
    return ResultTable((ResultColumn("Rows", side.rows), helped, fractions("Gain", side.saved)))


def overrides(plan: Planning, most: int) -> Exhibit | None:
    """Those of the last steps."""
    if not (steps := plan.later_steps[-most:]):
        return None
    data, _ = plan.common_steps
    names = [f"{shortened(data.models[s].name, 36)}, {side}" for s in steps for side in _SIDES]
    figures = stacked([_side_figures(side) for s in steps for side in plan.overrides[s]])
    note = (
        "Rows in which a step is above or below the step before. Their gains, in points of WAPE, "
        "add up to its gain over that step."
    )
    return Exhibit("Overrides", [("Step", names)], figures, note)


def steps_by_label(plan: Planning, most: int) -> Exhibit | None:
    """Each step against the one before, in all and for each label of each attribute."""
    study = plan.study
    data, rows = plan.common_steps
    steps = range(1, len(data.models))
    if not (steps and rows.size):
        return None
    by, labels, tables = [], [], []
    for keys in ([], *([key] for key in plan.labels)):
        groups, firsts = group_by([key.take(rows) for key in keys], len(rows))
        sides = plan.overrides_by(groups, len(firsts)) if keys else plan.overrides
        counts = ResultColumn("N", np.bincount(groups))
        found = stacked([_step_figures(counts, *sides[step]) for step in steps])
        tables.append(found.take(np.arange(len(found)).reshape(len(steps), -1).T.ravel()))
        by += [keys[0].name if keys else "All"] * len(found)
        labels += repeated(item_names(study, keys, rows[firsts]) if keys else [""], len(steps))
    names, times = [model.name for model in data.models], len(by) // len(steps)
    titles = {"By": by, "Label": labels, "Step": names[1:] * times, "Against": names[:-1] * times}
    note = f"The first {most:,} of {len(by):,} rows." * (len(by) > most)
    exhibit = Exhibit("", list(titles.items()), stacked(tables), note)
    return exhibit.take(np.arange(min(most, len(by))))


def _step_figures(counts: ResultColumn, up: Overrides, down: Overrides) -> ResultTable:
    sides = (
        replace(column, name=f"{name.capitalize()}: {column.name.lower()}")
        for name, side in zip(_SIDES, (up, down), strict=True)
        for column in _side_figures(side).columns
    )
    return ResultTable((counts, fractions("Gain", up.saved + down.saved), *sides))
