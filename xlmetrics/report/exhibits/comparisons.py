"""The tables of every report: models side by side, in all and by group, and quantiles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlmetrics.core.measure import Measure
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.results import ResultTable
from xlmetrics.core.scoring import is_ordered
from xlmetrics.report.exhibits.exhibit import (
    MODELS_IN_SUMMARY,
    Exhibit,
    best_marks,
    repeated,
    sided,
    with_count,
)
from xlmetrics.report.group_figures import GroupFigures
from xlmetrics.report.naming import group_names, key_labels, key_names, main_lag_name, model_name
from xlmetrics.report.study import Study
from xlmetrics.text.wording import counted, shortened


def of_models(study: Study) -> list[Exhibit]:
    """On the rows that all have and, if those are not all, on each one's own."""
    if not study.has_point_forecast:
        return []
    measures = [*study.measures, *study.kge_parts]

    def exhibit(caption: str, table: ResultTable) -> Exhibit:
        found = Exhibit(caption, [("Model", study.names)], _shown(study, table, measures))
        if table is study.compared:
            marks = best_marks(table, measures, len(study.names))
            found = replace(found, best=marks, starred=study.champion)
        return replace(found, for_planner=study.in_planners_words)

    if study.same_rows:
        about = [f"At {main_lag_name(study)}"] if study.lag else []
        about += [f"All the {study.series_noun} pooled"] * bool(study.spreads)
        about += [f"In {study.found.unit}"] * study.found.is_duration
        return [exhibit(". ".join(about), study.own)]
    own = exhibit("Each model on its own rows, so not to be compared", study.own)
    if study.compared is None:
        return [own]
    rows = counted(int(study.compared["N"].values[0]))
    return [exhibit(f"On the {rows} that all the models have", study.compared), own]


def best_models(study: Study) -> list[Exhibit]:
    """`of_models`, for a first sheet."""
    return [leading(study, exhibit, "Models") for exhibit in of_models(study)]


def leading(study: Study, exhibit: Exhibit, sheet: str, above: int = 0) -> Exhibit:
    """If the models are too many: the focus, the best of the others, and the rows `above` them."""
    if len(study.names) <= MODELS_IN_SUMMARY:
        return exhibit
    kept = study.focus_first[:MODELS_IN_SUMMARY]
    rows = np.append(np.arange(above), np.array(sorted(kept, key=study.ranking.index)) + above)
    note = f"{len(kept)} of the {len(study.names)} models; the {sheet} sheet has them all."
    return replace(exhibit.take(rows), note=f"{exhibit.note} {note}".strip())


def _shown(study: Study, table: ResultTable, measures: Sequence[Measure]) -> ResultTable:
    return with_count(sided(table) if study.in_planners_words else table, measures)


def by_model(
    exhibit: Exhibit, models: Sequence[str], measures: Sequence[Measure], only: int | None
) -> Exhibit:
    """The figures have a row for each label and model: name the models, or keep `only` one."""
    if only is not None or len(models) == 1:
        figures = exhibit.figures.take(slice(only, None, len(models)))
        caption = f"{shortened(models[only or 0])} {exhibit.caption}"
        return replace(exhibit, caption=caption, figures=figures)
    ((title, texts),) = exhibit.labels
    return replace(
        exhibit,
        caption=f"The models {exhibit.caption}",
        labels=[(title, repeated(texts, len(models))), ("Model", [*models] * len(texts))],
        best=best_marks(exhibit.figures, measures, len(models)),
    )


def of_lags(study: Study, most: int, *, every_model: bool) -> Exhibit | None:
    """The first lags: as many as fit in so many rows."""
    if study.lag is None or study.lags is None:
        return None
    rows, table = study.lags
    models, measures = len(study.names), [m for m in study.measures if not is_ordered(m)]
    count = min(len(rows), max(2, most // models) if every_model else most)
    figures = _shown(study, table, measures).take(slice(count * models))
    labels = [(study.lag.name, key_labels(study.lag, rows[:count]))]
    note = f"The first {count:,} of {len(rows):,} lags." * (count < len(rows))
    found = Exhibit("at each lag", labels, figures, note, for_planner=study.in_planners_words)
    return by_model(found, study.names, measures, None if every_model else study.focus)


def of_quantiles(study: Study) -> list[Exhibit]:
    exhibits = []
    for (members, levels), table in study.quantiles:
        names = [study.series.data.models[member].name for member in members]
        shown = table if levels else table.select(["N", "Share at or below"])
        caption = "Quantiles of one forecast" if levels else "Bounds of one forecast"
        exhibits.append(Exhibit(caption, [("Column", names)], shown))
    return exhibits


def worst_groups(study: Study, groups: GroupFigures | None, most: int) -> Exhibit | None:
    """The focus in the groups where it does worst."""
    if groups is None or not study.has_point_forecast:
        return None
    by, worst = key_names(groups.data.keys), groups.worst[:most]
    end = "lowest" if groups.is_by_nse else "largest"
    which = f"{end} {groups.worst_by} first"
    if len(groups.worst) > most:
        which = f"the {most} {end} of {len(groups.worst):,} by {groups.worst_by}"
    return Exhibit(
        f"{model_name(study)} by {by}, {which}",
        [(by, group_names(groups, worst))],
        with_count(groups.of_focus, groups.measures).take(worst),
        groups=worst.tolist() if groups is study.groups else (),
    )


def all_groups(study: Study, most: int) -> Exhibit:
    """ERRORBY's table, the worst groups first, and as many as fit in so many rows."""
    groups, models = study.groups, len(study.names)
    assert groups is not None
    kept = groups.order[: most // models]
    table, fair = groups.of_all(kept, [*groups.measures, MEASURES["BIAS"]])
    firsts = groups.grouping.firsts[kept]
    labels = [(key.name, repeated(key_labels(key, firsts), models)) for key in study.group_keys]
    figures = _shown(study, table, groups.measures)
    if study.is_for_planner:
        shares = np.full((len(kept), models), np.nan)
        shares[:, study.focus] = (column := groups.of_focus["Share of error"]).values[kept]
        figures = ResultTable((*figures.columns, replace(column, values=shares.ravel())))
    note = ""
    if len(kept) < len(groups.order):
        measure = "share of the error" if study.is_for_planner else groups.worst_by
        end = "lowest" if groups.is_by_nse else "largest"
        note = (
            f"The {len(kept):,} groups of {len(groups.order):,} where "
            f"{model_name(study)} has the {end} {measure}. --json gives them all."
        )
    labels.append(("Model", study.names * len(kept)))
    numbers = np.repeat(kept, models).tolist()
    marks = best_marks(table, groups.measures, models, fair)
    found = Exhibit("Groups", labels, figures, note, marks, groups=numbers)
    return replace(found, for_planner=study.in_planners_words)
