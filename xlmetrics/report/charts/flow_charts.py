"""A gauge's hydrograph and its flow-duration curve."""

from math import ceil, floor, log10

import numpy as np

from xlmetrics.core.keys import group_by
from xlmetrics.core.precise import Floats, Mask
from xlmetrics.report.blocks import Axis, Chart, ChartKind, Scale, Trace, TraceRole, points
from xlmetrics.report.charts.axes import SHARES, scale_for
from xlmetrics.report.charts.row_charts import RowCharts
from xlmetrics.report.naming import actual_name, model_name, spoken_names, subject, with_unit
from xlmetrics.report.series import Order
from xlmetrics.report.study import Study

#: Fifty years of days. A longer record is drawn as its highs and lows.
_MOST_DAYS = 20_000
_CURVE_POINTS = 200
#: As many as have colours of their own.
_PERIOD_ROLES = TraceRole.FOCUS, *[TraceRole.RIVAL] * 3
#: Values within this factor would fill only a sliver of a logarithmic axis.
_LEAST_LOG_RANGE = 5


def flow_charts(study: Study) -> list[tuple[Chart, ...]]:
    """Of the only gauge; or of the median and the worst of several."""
    if not study.data.keys:
        every = np.ones(len(study.data), np.bool_)
        beneath = _duration_curve(study, every, ""), RowCharts(study).against_actual()
        return [(_hydrograph(study, every, ""),), beneath]
    figures = study.by_series
    ranked, (groups, firsts) = figures.worst, figures.grouping
    chosen = {int(ranked[len(ranked) // 2]): "middle" if len(ranked) > 2 else "other"}
    gauges, noun = [], "gauge" if study.series_noun == "gauges" else "series"
    for gauge, rank in (chosen | {int(ranked[0]): "worst"}).items():
        (name,) = spoken_names(study.data.keys, firsts[[gauge]])
        gauges.append((groups == gauge, f" at {name}, the {rank} {noun}"))
    curves = tuple(_duration_curve(study, *each) for each in gauges)
    return [*((_hydrograph(study, *each),) for each in gauges), curves]


def _hydrograph(study: Study, kept: Mask, where: str) -> Chart:
    """With its gaps. The simulated flow has a colour for each period, such as calibration."""
    rows = np.flatnonzero(kept & np.isfinite(np.fmax(*study.focused.pair())))
    if study.series.order is not Order.KNOWN:
        rows, where = rows[np.argsort(study.series.rows[rows])], f"{where}, in the sheet's order"
    charts = RowCharts(study, rows)
    lines, has_flow = charts.lines(), np.isfinite(charts.predicted)
    periods, firsts = group_by([key.take(rows) for key in study.period_keys], len(rows))
    if 1 < len(firsts) <= len(_PERIOD_ROLES):
        names = spoken_names(study.period_keys, rows[firsts])
        lines[1:2] = [
            (f"{subject(study, first=True)}, {name}", np.where(own, charts.predicted, np.nan), role)
            for at, (name, role) in enumerate(zip(names, _PERIOD_ROLES, strict=False))
            if (own := has_flow & (periods == at)).any()
        ]
    return charts.line_chart(f"Hydrograph{where}", "Flow", lines, _MOST_DAYS)


def _duration_curve(study: Study, rows: Mask, where: str) -> Chart:
    """Each side is sorted by itself, and the i-th highest of n stands at i / (n + 1)."""
    rows = rows & study.scored
    count = np.count_nonzero(rows)
    # The points crowd at both ends, where the curve bends.
    spacing = (1 - np.cos(np.linspace(0, np.pi, _CURVE_POINTS))) / 2
    ranks = np.unique((spacing * (count - 1)).round().astype(np.intp))
    ranks = np.arange(count) if count <= _CURVE_POINTS else ranks
    flows = [np.sort(values[rows])[::-1][ranks] for values in study.focused.pair()]
    sides = (actual_name(study), TraceRole.ACTUAL), (model_name(study), TraceRole.FOCUS)
    traces = tuple(
        Trace(name, points(values), role, points((ranks + 1) / (count + 1)), joined=True)
        for (name, role), values in zip(sides, flows, strict=True)
    )
    return Chart(
        ChartKind.SCATTER,
        f"Flow-duration curve{where}",
        traces,
        x=Axis("Share of the time that the flow is reached or exceeded", SHARES),
        y=Axis(with_unit(study, "Flow"), _flow_scale(np.concatenate(flows))),
        legend=True,
    )


def _flow_scale(flows: Floats) -> Scale:
    """Logarithmic, unless the river runs dry or hardly varies."""
    low, high = flows.min(), flows.max()
    if low <= 0 or high < _LEAST_LOG_RANGE * low:
        return scale_for(flows)
    return Scale(10.0 ** floor(log10(low)), 10.0 ** ceil(log10(high)), 10, None, log=True)
