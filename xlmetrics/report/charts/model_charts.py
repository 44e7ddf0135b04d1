"""Charts that set models side by side: in all, in each gauge or fold, and by quantile."""

import numpy as np

from xlmetrics.core.measure import Unit
from xlmetrics.report.blocks import Axis, Chart, ChartKind, Trace, TraceRole, points
from xlmetrics.report.charts.axes import SHARES, scale_for
from xlmetrics.report.charts.row_charts import BARS, bars
from xlmetrics.report.naming import joined_labels, key_names, with_unit
from xlmetrics.report.number_formats import PERCENT
from xlmetrics.report.study import Study
from xlmetrics.text.quantile_names import read_quantile
from xlmetrics.text.wording import shortened

#: There are no more colours that stay apart.
_MOST_MODELS = 4
_MOST_COLUMNS = 100
#: One river far below zero would flatten all the others.
_LOWEST_EFFICIENCY = -1.0


def models_chart(study: Study) -> Chart | None:
    if study.compared is None:
        return None
    measure, best = study.criterion, study.ranking[:BARS]
    is_share = measure.unit is Unit.FRACTION
    title = f"{measure.name if is_share else with_unit(study, measure.name)} of each model"
    title += f", the best {BARS}" * (len(study.names) > BARS) + ": shorter is better"
    values = study.compared[measure.name].values[best]
    return bars(title, [study.names[m] for m in best], values, PERCENT if is_share else None)


def series_chart(study: Study) -> Chart | None:
    """The main measure in each gauge, the worst first, or in each fold; else in all."""
    if not study.spreads:
        return models_chart(study)
    if not len((spread := study.main_spread).groups):
        return None
    measure, models = spread.measure, spread.data.models[:_MOST_MODELS]
    figures, title = spread.figures[:, : len(models)], f"{measure.name} in each of the "
    title += f"{len(figures):,} {study.series_noun}"
    order = np.argsort(figures[:, 0], kind="stable") if measure.best else np.arange(len(figures))
    if len(order) > (most := _MOST_COLUMNS // len(models)):
        order = order[np.linspace(0, len(order) - 1, most).round().astype(np.intp)]
        title = f"{measure.name} in {most:,} of the {len(figures):,} {study.series_noun}"
    title += ", on shared rows" * study.rivals_lack_rows
    figures = figures[order]
    shown = figures
    if measure.best and figures.min() < _LOWEST_EFFICIENCY < np.median(figures):
        shown = np.maximum(figures, _LOWEST_EFFICIENCY)
        title += f"; the axis stops at {_LOWEST_EFFICIENCY:g}"
    names = joined_labels(study.spread_keys, spread.grouping.firsts[spread.groups[order]])
    up = with_unit(study, measure.name) if measure.unit is Unit.DATA else measure.name
    return Chart(
        ChartKind.COLUMN,
        title,
        tuple(Trace(shortened(m.name), points(v)) for m, v in zip(models, figures.T, strict=True)),
        tuple(shortened(name, 20) for name in names),
        Axis(key_names(study.spread_keys)),
        Axis(up, scale_for(shown.ravel(), np.array([0.0, measure.best or 0]))),
        legend=len(models) > 1,
    )


def calibration_chart(study: Study) -> Chart | None:
    """None if no forecast has quantiles whose levels are known."""
    traces = []
    for found, table in study.quantiles:
        if found.levels:
            quantile = read_quantile(study.series.data.models[found.members[0]].name)
            name = shortened(quantile.forecast if quantile else "", 24) or "Forecast"
            x, y = (points(table[each].values) for each in ("Quantile", "Share at or below"))
            traces.append(Trace(name, y, x=x, format=PERCENT, joined=True))
    if not traces:
        return None
    return Chart(
        ChartKind.SCATTER,
        "Calibration of the quantiles",
        (*traces[:_MOST_MODELS], Trace("Ideal", (0, 1), TraceRole.GUIDE, (0, 1), joined=True)),
        x=Axis("Quantile", SHARES),
        y=Axis("Actual values at or below it", SHARES),
        legend=True,
    )
