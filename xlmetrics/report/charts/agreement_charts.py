"""The Bland-Altman plot, and the Deming line against the 1:1 line."""

from dataclasses import replace

import numpy as np

from xlmetrics.report.agreement import Agreement
from xlmetrics.report.blocks import Axis, Chart, ChartKind, Trace, TraceRole, points
from xlmetrics.report.charts.axes import scale_for
from xlmetrics.report.charts.row_charts import AXIS_NAME, RowCharts
from xlmetrics.report.naming import actual_name, difference_name, with_unit, without_unit
from xlmetrics.report.study import Study
from xlmetrics.text.wording import amount, shortened

_LINES = {
    "Upper limit": TraceRole.GUIDE,
    "Mean difference": TraceRole.FOCUS,
    "Lower limit": TraceRole.GUIDE,
}


def agreement_charts(study: Study, method: int, found: Agreement) -> list[Chart]:
    charts = RowCharts(study, model=method)
    if found.table is None:
        return [charts.against_actual()]
    return [_bland_altman(study, charts, found), _deming(charts, found)]


def _bland_altman(study: Study, charts: RowCharts, found: Agreement) -> Chart:
    names = charts.name, actual_name(study)
    mean_name = " and ".join(shortened(without_unit(study, name), 24) for name in names)
    means, differences = charts.actual / 2 + charts.predicted / 2, charts.predicted - charts.actual
    across, heights = scale_for(means), [found[name].value for name in _LINES]
    lines = (
        Trace(f"{name}: {amount(y, 3)}", (y, y), role, (across.low, across.high), joined=True)
        for (name, role), y in zip(_LINES.items(), heights, strict=True)
    )
    return Chart(
        ChartKind.SCATTER,
        "Bland-Altman plot, with the 95% limits of agreement",
        (charts.dots("Pairs", means, differences), *lines),
        charts.dot_names,
        Axis(with_unit(study, f"Mean of {mean_name}"), across),
        Axis(
            with_unit(study, difference_name(study, *names, AXIS_NAME)),
            scale_for(differences, np.array([0, *heights])),
        ),
        legend=True,
    )


def _deming(charts: RowCharts, found: Agreement) -> Chart:
    chart = charts.against_actual()
    slope, intercept = (found[f"Deming {name}"].value for name in ("slope", "intercept"))
    if np.isnan(slope):
        return chart
    x = np.array([charts.actual.min(), charts.actual.max()])
    name = f"y = {amount(slope)}x {'-' if intercept < 0 else '+'} {amount(abs(intercept), 3)}"
    line = Trace(name, points(intercept + slope * x), TraceRole.FOCUS, points(x), joined=True)
    dots, ideal = chart.traces
    traces = replace(dots, name="Pairs"), line, ideal
    return replace(chart, title="The Deming line against 1:1", traces=traces, legend=True)
