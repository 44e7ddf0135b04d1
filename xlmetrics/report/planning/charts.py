"""Charts of many series, period by period."""

from dataclasses import replace

import numpy as np

from xlmetrics.core.review.levels import Periods
from xlmetrics.report.blocks import Axis, Chart, ChartKind, Scale, Trace, TraceRole, points
from xlmetrics.report.charts.axes import days_of, scale_for
from xlmetrics.report.charts.thinning import MOST_POINTS
from xlmetrics.report.naming import by_weight, joined_labels
from xlmetrics.report.number_formats import PERCENT, Format, Notation
from xlmetrics.report.study import Study
from xlmetrics.text.wording import amount, decimals_for, shortened

#: For the model in focus, and for the best of the others.
_ROLES = (TraceRole.FOCUS, *[TraceRole.RIVAL] * 3)


def period_charts(study: Study, periods: Periods) -> list[Chart]:
    """The accuracy against its target, and the totals."""
    last = slice(-MOST_POINTS, None)
    rows, names = periods.rows[last], [shortened(model.name) for model in study.peers.models]
    labels, days = tuple(joined_labels(study.data.time, rows)), days_of(study, rows)

    def chart(title: str, traces: list[Trace], scale: Scale) -> Chart:
        title += f", the last {MOST_POINTS:,}" * (len(periods.rows) > MOST_POINTS)
        y = Axis(scale=scale)
        return Chart(ChartKind.LINE, title, tuple(traces), labels, y=y, days=days, legend=True)

    actual, predicted = periods.actual[last], periods.predicted[0, last]
    totals = [
        Trace("Actual", points(actual), TraceRole.ACTUAL),
        Trace(names[0], points(predicted), TraceRole.FOCUS),
    ]
    figures = periods.table["ACCURACY"].values.reshape(-1, len(names)).T[: len(_ROLES), last]
    accuracies = [
        Trace(name, points(values), role, format=PERCENT)
        for name, values, role in zip(names, figures, _ROLES, strict=False)
    ]
    if (target := study.target) is not None:
        name = f"Target, {amount(100 * target)}%"
        accuracies.append(Trace(name, (target,) * len(rows), TraceRole.GUIDE, format=PERCENT))
    up = scale_for(np.nan_to_num(np.array([each.y for each in accuracies], float), nan=1))
    form = Format(decimals_for([100 * up.step], 1) or 0, Notation.PERCENT)
    up = replace(up, low=max(0, up.low), high=min(1, up.high), format=form)
    return [
        chart(f"Accuracy by period{by_weight(study)}", accuracies, up),
        chart(f"Totals by period{by_weight(study)}", totals, scale_for(actual, predicted)),
    ]
