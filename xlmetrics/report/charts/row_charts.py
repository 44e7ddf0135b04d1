"""Charts of the single rows of one model."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlmetrics.core.measure import Unit
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.sorting import largest
from xlmetrics.report.blocks import Axis, Chart, ChartKind, Trace, TraceRole, points
from xlmetrics.report.charts.axes import days_of, scale_for
from xlmetrics.report.charts.thinning import MOST_POINTS, cloud, histogram, stretches
from xlmetrics.report.naming import (
    actual_name,
    difference_name,
    group_names,
    key_names,
    places,
    row_labels,
    shared_name,
    spoken_names,
    with_unit,
)
from xlmetrics.report.number_formats import PERCENT, WHOLE, Format, to_digits
from xlmetrics.report.sentences.quoting import in_units
from xlmetrics.report.series import Order
from xlmetrics.report.study import Study
from xlmetrics.text.wording import amount, decimals_for, shortened

BARS = 8
#: An upright axis has room for two names of so many letters.
AXIS_NAME = 18
#: More series than this, end to end, make a line that nobody can read.
_MOST_SERIES_IN_A_LINE = 6
Line = tuple[str, Floats, TraceRole]


def line_in_time(study: Study) -> Chart | None:
    """Of all the series if they are few, or else of the worst."""
    if study.series.order is not Order.KNOWN:
        return None
    groups, firsts = study.series.grouping
    if len(firsts) <= _MOST_SERIES_IN_A_LINE:
        return RowCharts(study).in_order()
    worst = study.series.in_order(study.scored & (groups == study.by_series.worst[0]))
    chart = RowCharts(study, worst).in_order()
    return replace(chart, title=f"{chart.title}, which has the largest {study.criterion.name}")


def charts_of_group(study: Study, group: int) -> tuple[Chart, ...]:
    """There are none if the model in focus has no row there."""
    assert study.groups is not None
    rows = study.series.in_order(study.scored & (study.groups.grouping.groups == group))
    if not rows.size:
        return ()
    charts = RowCharts(study, rows)
    is_ordered = study.series.order is Order.KNOWN
    return charts.in_order() if is_ordered else charts.against_actual(), charts.error_sizes()


class RowCharts:
    """Of some `rows`, in this order. By default they are all that the model in focus has."""

    def __init__(self, study: Study, rows: Indexes | None = None, model: int | None = None) -> None:
        self._study, self._actual_name = study, actual_name(study)
        data, own = study.data, study.data.models[study.focus if model is None else model]
        self.name = shortened(own.name)
        self._rows = study.series.in_order(data.scored(own)) if rows is None else rows
        self.actual, self.predicted = data.actual.values[self._rows], own.values[self._rows]
        self._errors = self.actual - self.predicted
        self._error_name = self._actual_name
        if not study.found.errors_only:
            self._error_name = difference_name(study, self._actual_name, self.name, AXIS_NAME)

    def in_order(self) -> Chart:
        study, keys = self._study, self._study.data.keys
        what = "The errors" if study.found.errors_only else f"{self._actual_name} and {self.name}"
        title = f"{what}, in {'time ' * (study.series.order is Order.KNOWN)}order"
        if np.ptp(study.series.grouping.groups[self._rows]):
            title += f" within each {key_names(keys)}"
        elif keys:
            title += f", for {spoken_names(keys, self._rows[:1])[0]}"
        up = shared_name(study, study.found.name, study.names[study.focus]) or "Value"
        return self.line_chart(title, up, self.lines())

    def line_chart(self, title: str, up: str, lines: list[Line], most: int = MOST_POINTS) -> Chart:
        study, starts = self._study, stretches(len(self._rows), most)
        thinned = len(self._rows) > most
        rows, series = self._rows[starts], study.series.grouping.groups
        # An empty point breaks the line between one series and the next.
        breaks = np.flatnonzero(np.diff(series[rows])) + 1
        if thinned or len(breaks) > len(starts) / 4:
            breaks = breaks[:0]
        days = () if breaks.size else days_of(study, rows)
        if days and study.series.periods:  # It also breaks where periods are missing.
            spans = np.diff(study.series.periods.steps[rows])
            breaks = np.flatnonzero(spans > 2 * np.diff(starts)) + 1
            days = tuple(np.insert(days, breaks, np.take(days, breaks - 1) + 1).tolist())
        if thinned:
            title += f": the highest and lowest of every {starts[1]:,} rows"
        if np.ptp(series[self._rows]):
            names = self._names(rows)
        elif study.data.time:  # The title names the only series, so the axis need not.
            names = spoken_names(study.data.time, rows)
        else:
            names = self._places(rows)
        traces = tuple(
            Trace(name, points(np.insert(end.reduceat(values, starts), breaks, np.nan)), role)
            for end in (np.fmax, np.fmin)[: 1 + thinned]
            for name, values, role in lines
        )
        # Where the series are of one length, each label can stand at the start of one.
        is_even = breaks.size and not days and not np.ptp(np.diff(breaks, prepend=0))
        return Chart(
            ChartKind.LINE,
            title,
            traces,
            tuple(np.insert(np.array(names, object), breaks, "").tolist()),
            y=Axis(with_unit(study, up), scale_for(*(values for _, values, _ in lines))),
            days=days,
            label_step=int(breaks[0]) + 1 if is_even else 1,
            legend=True,
        )

    def lines(self) -> list[Line]:
        """Outer quantiles frame the forecast."""
        study = self._study
        if study.found.errors_only:
            return [("Error", self._errors, TraceRole.ACTUAL)]
        lines = [(self._actual_name, self.actual, TraceRole.ACTUAL)]
        if study.has_point_forecast:
            lines.append((self.name, self.predicted, TraceRole.FOCUS))
        if len(study.quantiles) == 1 or not study.has_point_forecast:
            members = study.quantiles[0][0].members
            for member in sorted({members[0], members[-1]}):
                column = study.series.data.models[member]
                if not np.isnan(values := column.values[self._rows]).all():
                    lines.append((shortened(column.name), values, TraceRole.BOUND))
        return lines

    def against_actual(self) -> Chart:
        scale = scale_for(self.actual, self.predicted)
        ends = scale.low, scale.high
        dots = self.dots(self.name, self.actual, self.predicted)
        return Chart(
            ChartKind.SCATTER,
            "Predicted against actual, with the 1:1 line",
            (dots, Trace("1:1 line", ends, TraceRole.GUIDE, ends, joined=True)),
            self.dot_names,
            Axis(with_unit(self._study, self._actual_name), scale),
            Axis(with_unit(self._study, self.name), scale),
        )

    def residuals(self) -> Chart:
        return Chart(
            ChartKind.SCATTER,
            "Errors: above zero, the prediction was too low",
            (self.dots("Error", self.predicted, self._errors),),
            self.dot_names,
            Axis(with_unit(self._study, self.name), scale_for(self.predicted)),
            Axis(with_unit(self._study, self._error_name), scale_for(self._errors, np.zeros(1))),
            zero_line=True,
        )

    def error_sizes(self) -> Chart:
        step, middles, counts = histogram(self._errors)
        names = [
            amount(middle, 6 if decimals_for([middle]) is not None else 2) for middle in middles
        ]
        if self._errors.min() < middles[0] - step / 2:
            names[0] = f"≤{names[0]}"
        if self._errors.max() > middles[-1] + step / 2:
            names[-1] = f"≥{names[-1]}"
        return Chart(
            ChartKind.COLUMN,
            "How the errors are spread",
            (Trace("Rows", points(counts), format=WHOLE),),
            tuple(names),
            Axis(f"{self._error_name}, to the nearest {in_units(self._study, step)}"),
            Axis("Rows", scale_for(counts.astype(np.float64), np.array([0.0, 4.0]))),
        )

    def worst(self) -> Chart:
        """The worst of all the groups; where there are no groups, the largest misses."""
        study, groups = self._study, self._study.groups
        if groups is None or len(groups.worst) < 2:
            worst = largest(np.abs(self._errors), BARS)
            names = self._names(self._rows[worst])
            title = with_unit(study, "Largest misses, either way")
            return bars(title, names, np.abs(self._errors[worst]))
        column, worst = groups.of_focus[groups.worst_by], groups.worst[:BARS]
        form = PERCENT if column.unit is Unit.FRACTION else None
        what = column.name.replace("Share", "share") if form else with_unit(study, column.name)
        title = f"Largest {what}, by {key_names(study.group_keys)}"
        return bars(title, group_names(groups, worst), column.values[worst], form)

    def _names(self, rows: Indexes) -> list[str]:
        named = zip(row_labels(self._study, rows), self._places(rows), strict=True)
        return [shortened(label, 26) or place for label, place in named]

    def _places(self, rows: Indexes) -> list[str]:
        noun, where = places(self._study, rows)
        return [f"{noun.capitalize()} {place}" for place in where]

    @cached_property
    def _cloud(self) -> Indexes:
        return cloud(self.actual, self.predicted)

    @cached_property
    def dot_names(self) -> tuple[str, ...]:
        return tuple(self._names(self._rows[self._cloud]))

    def dots(self, name: str, x: Floats, y: Floats) -> Trace:
        return Trace(name, points(y[self._cloud]), x=points(x[self._cloud]))


def bars(title: str, names: list[str], sizes: Floats, form: Format | None = None) -> Chart:
    trace = Trace("Size", points(sizes), format=form or to_digits(points(sizes), 3))
    return Chart(ChartKind.BAR, title, (trace,), tuple(shortened(name, 28) for name in names))
