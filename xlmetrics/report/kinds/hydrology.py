"""Simulated river flow: each gauge's efficiencies, in each period such as calibration."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlmetrics.core.keys import group_by
from xlmetrics.core.results import ResultColumn, ResultTable, stacked
from xlmetrics.core.review.ranking import ROUNDING
from xlmetrics.core.review.spreads import Spread
from xlmetrics.core.scoring import is_ordered
from xlmetrics.report.charts.flow_charts import flow_charts
from xlmetrics.report.charts.model_charts import series_chart
from xlmetrics.report.exhibits import by_series, comparisons
from xlmetrics.report.exhibits.exhibit import Exhibit
from xlmetrics.report.kinds import general
from xlmetrics.report.naming import joined_labels, key_names, model_name, spoken_names, subject
from xlmetrics.report.sentences import misses
from xlmetrics.report.sentences.by_series import leader, median
from xlmetrics.report.sentences.quoting import figure, rate
from xlmetrics.text.wording import listed

#: A record has a few periods, such as warm-up, calibration and validation.
_MOST_PERIODS = 6
_RATIOS = "Mean ratio", "Spread ratio"


class Chapter(general.Chapter):
    title = "Streamflow validation"

    def of_models(self) -> general.Said:
        return {"Best model": leader(self.study)} if self.study.spreads else super().of_models()

    def of_focus(self) -> general.Said:
        study = self.study
        said = {"Efficiency": median(study) or self._efficiency(), "Periods": self._in_periods()}
        if study.spreads:  # Over several rivers, the rest would be about the largest.
            return said
        return said | misses.size_and_side(study) | {"Largest misses": misses.largest_misses(study)}

    def tables(self) -> general.Exhibits:
        return [*self._gauges(), *self.other_forecasts()]

    def charts(self) -> general.Charts:
        return [[series_chart(self.study)], *flow_charts(self.study)]

    def printed(self) -> general.Exhibits:
        return [*self._gauges(), *self.all_forecasts()]

    def own_sheets(self, most: int) -> dict[str, Exhibit | None]:
        """The focus over each gauge's whole record, where the groups are not those."""
        study = self.study
        if study.groups_are_series or not study.data.keys:
            return {}
        table = comparisons.worst_groups(study, study.by_series, most)
        caption = f"{model_name(study)} by {key_names(study.data.keys)}, whole record"
        count = len(study.by_series.worst)
        note = f"The worst {most:,} of {count:,}." * (count > most)
        return {"Gauges": table and replace(table, caption=caption, note=note)}

    def own_methods(self) -> list[str]:
        groups = f"Each {key_names(self.study.group_keys)} was also scored by itself."
        return [
            groups * bool(self.study.period_keys),
            "For the flow-duration curves, observed and simulated flows were sorted separately, "
            "and the i-th highest of n was plotted at i / (n + 1).",
        ]

    @cached_property
    def _periods(self) -> dict[int, list[Spread]]:
        """The focus over the gauges, by a row of each period. None if those are many."""
        study, found = self.study, {}
        periods, firsts = group_by(study.period_keys, len(study.data))
        for period, row in enumerate(firsts.tolist() if 1 < len(firsts) <= _MOST_PERIODS else ()):
            data = study.focused.take(np.flatnonzero(periods == period))
            grouping = data.grouping()
            found[row] = [Spread(data, grouping, m) for m in study.measures if not is_ordered(m)]
        return found

    def _gauges(self) -> general.Exhibits:
        """Several gauges are never pooled."""
        study = self.study
        worst = comparisons.worst_groups(study, study.groups, 20)
        if study.spreads:
            return [by_series.medians(study), self._medians_by_period(), worst]
        return [*comparisons.best_models(study), worst]

    def _medians_by_period(self) -> Exhibit | None:
        if not self._periods:
            return None
        keys, rows = self.study.period_keys, np.array(list(self._periods))
        tables = [by_series.statistic(spreads, "Median") for spreads in self._periods.values()]
        counts = np.array([spreads[0].below_zero[0] for spreads in self._periods.values()])
        below = ResultColumn(f"{self.study.spreads[0].measure.name} < 0", counts)
        return Exhibit(
            f"Medians of {model_name(self.study)} in each period",
            [(key_names(keys), joined_labels(keys, rows))],
            ResultTable((*stacked(tables).columns, below)),
        )

    def _efficiency(self) -> str | None:
        """For one gauge."""
        study, names = self.study, [measure.name for measure in self.study.measures]
        said = [
            f"{name} is {study.figure(name):z.3f}"
            for name in ("NSE", "KGE", "LOGNSE")
            if name in names and not np.isnan(study.figure(name))
        ]
        if study.data.keys or not said:
            return None
        text = f"For {model_name(study)}, {listed(said)}."
        if "NSE" in names and study.figure("NSE") < -ROUNDING:
            text += " The mean of the observed values would do better."
        if study.kge_parts and all(study.figure(ratio) > 0 for ratio in _RATIOS):
            mean, spread = (rate(study.figure(ratio)) for ratio in _RATIOS)
            text += f" The simulated mean is {mean} of the observed one, "
            text += f"and the standard deviation {spread}."
        return text

    def _in_periods(self) -> str | None:
        """The first measure in each."""
        firsts = {row: own[0] for row, own in self._periods.items() if own and len(own[0].groups)}
        if len(firsts) < 2:
            return None
        names = spoken_names(self.study.period_keys, np.array(list(firsts)))
        said = [
            f"{figure(each.measure, each.table['Median'].values[0])} in {name}"
            for name, each in zip(names, firsts.values(), strict=True)
        ]
        what = "median " * bool(self.study.data.keys) + next(iter(firsts.values())).measure.name
        return f"The {what} of {subject(self.study)} is {listed(said)}."
