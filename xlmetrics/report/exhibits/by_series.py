"""Tables that keep gauges, folds and other series apart, and say how their figures are spread."""

from collections.abc import Sequence
from dataclasses import replace

from xlmetrics.core.measure import Unit
from xlmetrics.core.results import ResultTable, stacked
from xlmetrics.core.review.spreads import Spread
from xlmetrics.report.exhibits.exhibit import MODELS_IN_SUMMARY, Exhibit
from xlmetrics.report.naming import key_names, model_name
from xlmetrics.report.study import Study
from xlmetrics.text.wording import listed, shortened


def statistic(spreads: Sequence[Spread], name: str) -> ResultTable:
    """A row for each model, and a column for each measure."""
    return ResultTable(
        tuple(replace(s.table[name], name=s.measure.name, unit=s.measure.unit) for s in spreads)
    )


def over_series(study: Study, of_each: Sequence[str], of_focus: Sequence[str]) -> Exhibit | None:
    """Some statistics for the best models, and more for the one in focus."""
    if not (spreads := study.spreads):
        return None
    models = [model.name for model in spreads[0].data.models]
    own, shared = study.own_spreads, " on shared rows" * (not study.same_rows)
    rows = [(own, 0, name, "") for name in (*of_each, *of_focus)]
    others = range(0 if study.rivals_lack_rows else 1, min(len(models), MODELS_IN_SUMMARY))
    rows += [(spreads, m, name, shared) for m in others for name in of_each]
    figures = stacked([statistic(each, name).take(slice(m, m + 1)) for each, m, name, _ in rows])
    names = [
        f"{shortened(models[m], 32)}, {name if name == 'SD' else name.lower()}{where}"
        if models[1:]
        else name
        for _, m, name, where in rows
    ]
    count = len(spreads[0].grouping.firsts)
    fewer = [
        f"{listed([s.measure.name for s in spreads if len(s.groups) == kept])} in {kept:,}"
        for kept in sorted({len(s.groups) for s in spreads} - {count})
    ]
    whose = " for every model" * bool(models[1:])
    note = f"Only {study.series_noun} with a figure{whose} count: {'; '.join(fewer)}." * bool(fewer)
    caption = f"Over the {count:,} {study.series_noun}"
    caption += f", by {key_names(study.data.keys)}" * (study.series_noun == "series")
    return Exhibit(caption, [("Statistic", names)], figures, f"{_below_zero(study)} {note}".strip())


def _below_zero(study: Study) -> str:
    """Of the efficiencies. A bias below zero is only a direction."""
    counts = [
        f"{s.measure.name} in {s.below_zero[0]:,} of {len(s.groups):,}"
        for s in study.own_spreads
        if s.measure.best and (s.below_zero[0] or (s.measure.unit is Unit.NONE and len(s.groups)))
    ]
    return f"Below zero for {model_name(study)}: {listed(counts)}." if counts else ""


def medians(study: Study) -> Exhibit | None:
    return over_series(study, ["Median"], ["Lowest", "Highest"])
