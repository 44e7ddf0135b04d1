"""Cross-validation: each measure's mean and standard deviation over folds, and who wins each."""

from dataclasses import replace
from functools import cached_property

from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.detect.kind import FOLD, says
from xlmetrics.report.charts.model_charts import series_chart
from xlmetrics.report.charts.row_charts import RowCharts
from xlmetrics.report.exhibits import by_series, comparisons
from xlmetrics.report.exhibits.exhibit import MODELS_IN_SUMMARY, Exhibit, best_marks
from xlmetrics.report.kinds import general
from xlmetrics.report.naming import joined_labels, key_names, subject
from xlmetrics.report.sentences import misses
from xlmetrics.report.sentences.by_series import leader, median, repeats
from xlmetrics.report.sentences.quoting import in_units
from xlmetrics.report.study import Study


class Chapter(general.Chapter):
    title = "Cross-validation"

    def of_models(self) -> general.Said:
        said = super().of_models()
        return said | {"Best model": leader(self.study)} if self.study.spreads else said

    def of_focus(self) -> general.Said:
        return {
            "Repeats": repeats(self.study),
            "Over the folds": self._over_folds(),
            "By series": median(self._within_folds) if self._within_folds else None,
            **misses.size_and_side(self.study),
            "Largest misses": misses.largest_misses(self.study),
        }

    def tables(self) -> general.Exhibits:
        return self._around(comparisons.best_models(self.study))

    def charts(self) -> general.Charts:
        by_row = RowCharts(self.study)
        return [[series_chart(self.study)], [by_row.against_actual(), by_row.residuals()]]

    def printed(self) -> general.Exhibits:
        return [*self._around(comparisons.of_models(self.study)), *self.all_forecasts()]

    def own_sheets(self, most: int) -> dict[str, Exhibit | None]:
        return {"Folds": self._folds(most)}

    def own_methods(self) -> list[str]:
        how = "Means and sample standard deviations are over the folds, each of which counts once."
        return [how * bool(self.study.spreads), repeats(self.study) or ""]

    @cached_property
    def _within_folds(self) -> Study | None:
        """The general study of the same focus, where each fold pools several series."""
        study, keys = self.study, self.study.data.keys
        if study.spread_keys == keys or says(FOLD, (key.name for key in keys)):
            return None
        measures = ",".join(each.name for each in study.measures)
        settings = replace(study.settings, kind="general", measures=measures)
        return Study(study.found, settings, study.found.data.models[study.columns[study.focus]])

    def _around(self, pooled: list[Exhibit]) -> general.Exhibits:
        """The means, the `pooled` models and the first folds, whose shading shows the winner."""
        folds = self._folds(10) if len(self.study.names) <= MODELS_IN_SUMMARY else None
        return [
            by_series.over_series(self.study, ["Mean", "SD"], []),
            *pooled,
            by_series.medians(self._within_folds) if self._within_folds else None,
            folds and replace(folds, labels=folds.labels[:1]),
        ]

    def _folds(self, most: int) -> Exhibit | None:
        """Every model's RMSE, and the winner."""
        study = self.study
        if not study.spreads or len(study.rivals.models) < 2:
            return None
        spread, names = study.main_spread, [model.name for model in study.rivals.models]
        folds = joined_labels(study.spread_keys, spread.grouping.firsts[spread.groups[:most]])
        won = [names[model] if model >= 0 else "A tie" for model in spread.winners[:most].tolist()]
        figures, measure = spread.figures[:most], spread.measure
        table = ResultTable((ResultColumn(measure.name, figures.ravel()),))
        marks = best_marks(table, [measure], len(names))[measure.name].reshape(figures.shape)
        columns = (ResultColumn(t, v, measure.unit) for t, v in zip(names, figures.T, strict=True))
        return Exhibit(
            f"{measure.name} in each fold" + ", on shared rows" * study.rivals_lack_rows,
            [(key_names(study.spread_keys), folds), ("Winner", won)],
            ResultTable(tuple(columns)),
            f"The first {most:,} of {len(spread.groups):,} folds." * (len(spread.groups) > most),
            dict(zip(names, marks.T, strict=True)),
            is_one_measure=True,
        )

    def _over_folds(self) -> str | None:
        study = self.study
        if not study.spreads or len((spread := study.own_main_spread).groups) < 2:
            return None
        mean, sd = (in_units(study, spread.table[s].values[0], 3) for s in ("Mean", "SD"))
        return (
            f"Over {len(spread.groups):,} folds, the {spread.measure.name} of {subject(study)} has "
            f"a mean of {mean} and a standard deviation of {sd}. Folds share their training rows, "
            "so that is no standard error."
        )
