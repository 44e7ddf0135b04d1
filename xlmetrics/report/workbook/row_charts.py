"""Charts of the single rows of the model in focus."""

from typing import Any

import numpy as np

from xlmetrics.core.measure import Unit
from xlmetrics.core.precise import Floats, Indexes
from xlmetrics.core.sorting import largest
from xlmetrics.report.naming import group_names, key_names, model_name, places, row_labels
from xlmetrics.report.series import Order
from xlmetrics.report.study import Study
from xlmetrics.report.workbook.chart_data import LEGEND, ChartData, axis, marker, scale
from xlmetrics.report.workbook.thinning import MOST_POINTS, cloud, histogram, stretches
from xlmetrics.report.workbook.time_axis import TimeAxis, date_axis, label_axis
from xlmetrics.report.workbook.worksheet import BLUE, INK, NAVY, ORANGE, SKY
from xlmetrics.text.wording import amount, decimals_for, shortened

_BARS = 8


class RowCharts:
    """Each method puts its numbers on the sheet and returns its chart."""

    def __init__(self, sheet: ChartData, study: Study) -> None:
        self._sheet, self._study = sheet, study
        self._name = model_name(study)
        positions = study.series.positions
        self._rows = positions[study.scored[positions]]
        self._actual, self._predicted = (values[self._rows] for values in study.focused.pair())
        self._errors = self._actual - self._predicted
        self._dots = cloud(self._actual, self._predicted)

    @property
    def thinned(self) -> bool:
        return len(self._rows) > MOST_POINTS

    def in_order(self) -> Any:
        study, starts = self._study, stretches(len(self._rows))
        # An empty point breaks the line between one series and the next.
        breaks = np.flatnonzero(np.diff(study.series.grouping.groups[self._rows[starts]])) + 1
        if self.thinned or len(breaks) > len(starts) / 4:
            breaks = breaks[:0]
        what = "The errors" if study.found.errors_only else "Actual and predicted"
        title = f"{what}, in {'time ' * (study.series.order is Order.KNOWN)}order"
        title += f" within each {key_names(study.data.keys)}" * bool(study.data.keys)
        if self.thinned:
            title += f": the highest and lowest of every {starts[1]:,} rows"
        chart = self._sheet.chart("line", title)
        categories, across = self._put_labels(self._rows[starts], breaks)
        lines = self._lines()
        for end in (np.fmax, np.fmin)[: 1 + self.thinned]:
            for name, values, colour, shape in lines:
                points = np.insert(end.reduceat(values, starts), breaks, np.nan)
                style = {
                    "categories": categories,
                    "line": {"color": colour, "width": 1.5 if len(starts) <= 200 else 1},
                    "marker": marker(colour, 6, shape) if len(starts) <= 40 else {"type": "none"},
                }
                chart.add_series(self._sheet.put(name, points) | style)
        chart.set_x_axis(across)
        chart.set_y_axis(scale(None, *(values for _, values, _, _ in lines)))
        repeats = list(range(len(lines), 2 * len(lines))) if self.thinned else None
        chart.set_legend(LEGEND | {"delete_series": repeats})
        return chart

    def _lines(self) -> list[tuple[str, Floats, str, str]]:
        """The name, values, colour and marker of each. Outer quantiles frame the forecast."""
        study = self._study
        if study.found.errors_only:
            return [("Error", self._errors, NAVY, "circle")]
        lines = [("Actual", self._actual, NAVY, "circle")]
        if study.has_point_forecast:
            lines.append((self._name, self._predicted, ORANGE, "diamond"))
        if len(study.quantiles) == 1 or not study.has_point_forecast:
            members = study.quantiles[0][0].members
            for member in sorted({members[0], members[-1]}):
                column = study.series.data.models[member]
                if not np.isnan(values := column.values[self._rows]).all():
                    lines.append((shortened(column.name), values, SKY, "none"))
        return lines

    def _put_labels(self, rows: Indexes, breaks: Indexes) -> TimeAxis:
        if not breaks.size and (dated := date_axis(self._sheet, self._study, rows, labels=10)):
            return dated
        names = np.insert(np.array(self._names(rows), object), breaks, "").tolist()
        # Where the series are of one length, each label can stand at the start of one.
        is_even = breaks.size and not np.ptp(np.diff(breaks, prepend=0))
        return label_axis(self._sheet, names, 140, int(breaks[0]) + 1 if is_even else 1)

    def against_actual(self) -> Any:
        chart = self._sheet.chart("scatter", "Predicted against actual, with the 1:1 line")
        self._add_dots(chart, ("Actual", self._actual), (self._name, self._predicted))
        across, up = (scale(n, self._actual, self._predicted) for n in ("Actual", "Predicted"))
        self._sheet.add_diagonal(chart, "1:1 line", across["min"], across["max"])
        chart.set_x_axis(across | {"major_gridlines": {"visible": False}})
        chart.set_y_axis(up)
        return chart

    def residuals(self) -> Any:
        chart = self._sheet.chart("scatter", "Errors: above zero, the prediction was too low")
        self._add_dots(chart, (self._name, self._predicted), ("Error", self._errors))
        zero_line = {"line": {"color": INK, "width": 1}, "major_gridlines": {"visible": False}}
        chart.set_x_axis(scale("Predicted", self._predicted) | zero_line)
        chart.set_y_axis(scale("Actual - predicted", self._errors, np.zeros(1)))
        return chart

    def error_sizes(self) -> Any:
        step, middles, counts = histogram(self._errors)
        names = [
            amount(middle, 6 if decimals_for([middle]) is not None else 2) for middle in middles
        ]
        if self._errors.min() < middles[0] - step / 2:
            names[0] = f"≤{names[0]}"
        if self._errors.max() > middles[-1] + step / 2:
            names[-1] = f"≥{names[-1]}"
        chart = self._sheet.chart("column", "How the errors are spread")
        categories = self._sheet.put("Error", names)["values"]
        bars = {"categories": categories, "fill": {"color": BLUE}, "gap": 8}
        chart.add_series(self._sheet.put("Rows", counts.tolist(), "#,##0") | bars)
        what = "Error" if self._study.found.errors_only else "Actual - predicted"
        chart.set_x_axis(axis(f"{what}, to the nearest {amount(step)}"))
        chart.set_y_axis(scale("Rows", counts.astype(np.float64), np.array([0.0, 4.0])))
        return chart

    def worst(self) -> Any:
        """The worst groups; where there are no groups, the largest misses."""
        study, groups = self._study, self._study.groups
        if groups is None or len(groups.worst) < 2:
            worst = largest(np.abs(self._errors), _BARS)
            names = self._names(self._rows[worst])
            return self._sheet.bars(
                "Largest misses, either way", names, np.abs(self._errors[worst])
            )
        column, worst = groups.of_focus[groups.worst_by], groups.worst[:_BARS]
        title = f"Largest {column.name.replace('Share', 'share')}, by {key_names(study.group_keys)}"
        form = "0.0%" if column.unit is Unit.FRACTION else ""
        return self._sheet.bars(title, group_names(study, worst), column.values[worst], form)

    def _names(self, rows: Indexes) -> list[str]:
        noun, where = places(self._study, rows)
        named = zip(row_labels(self._study, rows), where, strict=True)
        return [shortened(label, 26) or f"{noun.capitalize()} {place}" for label, place in named]

    def _add_dots(self, chart: Any, across: tuple[str, Floats], up: tuple[str, Floats]) -> None:
        few = len(self._dots) <= 60
        dot = marker(BLUE, 7 if few else 4, "circle", 15 if few else 50)
        categories = self._sheet.put(across[0], across[1][self._dots])["values"]
        series = self._sheet.put(up[0], up[1][self._dots])
        chart.add_series(series | {"categories": categories, "marker": dot})
