"""Which figures do not exist, and which groups look alike."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from xlmetrics.report.naming import group_names, model_name
from xlmetrics.report.study import Study
from xlmetrics.sheet.cells import Cell
from xlmetrics.sheet.display import label
from xlmetrics.text.wording import UNDEFINED, listed, shortened


def undefined_figures(study: Study) -> dict[str, str | None]:
    """Why each n/a in the tables of models is one."""
    reasons: dict[str, str | None] = {}
    for table in filter(None, (study.own, study.compared) if study.has_point_forecast else ()):
        for measure in study.measures:
            for rows, error in table[measure.name].errors():
                names = listed([model_name(study, model) for model in rows.tolist()], most=4)
                whose = f"For {names}: " * (len(rows) < len(table))
                reasons.setdefault(f"{measure.name} is {UNDEFINED}", whose + error.cause)
    return reasons


def no_time_order(study: Study) -> str | None:
    problem = study.series.problem
    return None if problem is None else f"{problem.cause} So there is no baseline to compare with."


def split_groups(study: Study) -> str | None:
    """A number stored as text makes a group of its own, as in Excel, but looks the same."""
    if study.groups is None or not any(map(_has_twins, (k.labels for k in study.group_keys))):
        return None
    names = Counter(map(str.lower, group_names(study.groups, np.arange(len(study.groups.order)))))
    alike = [f'"{shortened(name)}"' for name, count in names.items() if count > 1]
    text = "Some labels differ only in being stored as text, and so form separate"
    return f"{text} groups: {listed(alike)}." if alike else None


def _has_twins(labels: Iterable[Cell]) -> bool:
    shown = [label(each).lower() for each in labels]
    return len(set(shown)) < len(shown)


def other_kind(study: Study) -> str | None:
    asked = study.settings.kind or study.kind
    if asked != study.kind:
        needs = (
            "a forecast of the value" if study.found.has_values else "values, not errors or angles"
        )
        return f"The {asked} report needs {needs}, so this is the general one."
    is_unused = study.target is not None and not study.is_for_planner
    return "Only the planning report uses a target." if is_unused else None


def units(study: Study) -> str | None:
    if study.found.angles:
        return (
            "Errors go the short way round the circle. So beside an actual value of 350, "
            "a prediction of 10 is shown as 370, and is too high by 20."
        )
    if not (study.found.is_duration and study.found.unit):
        return None
    return (
        "The sheet shows the values as times, and holds them as days. "
        f"They are given in {study.found.unit}, but --json keeps the days."
    )
