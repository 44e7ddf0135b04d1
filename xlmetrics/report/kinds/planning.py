"""A planner's month end: how the latest period went, why, and what to act on."""

import sys
from dataclasses import replace
from functools import cached_property

from xlmetrics.core.results import ResultTable
from xlmetrics.report import Finding
from xlmetrics.report.blocks import LabelColumn, Section, Summary, Table
from xlmetrics.report.charts.model_charts import calibration_chart
from xlmetrics.report.charts.row_charts import RowCharts
from xlmetrics.report.exhibits import by_series, comparisons
from xlmetrics.report.exhibits.exhibit import MODELS_IN_SUMMARY, Exhibit, as_tables
from xlmetrics.report.json_data import Record, records_of, runs_of
from xlmetrics.report.kinds import general
from xlmetrics.report.naming import key_labels, period_name
from xlmetrics.report.planning import items, periods, steps, stories
from xlmetrics.report.planning.charts import period_charts
from xlmetrics.report.planning.figures import Planning
from xlmetrics.report.sentences.legend import legend


class Chapter(general.Chapter):
    """The first sheet is a director's, with a few stories. The usual sentences are on Notes."""

    title = "Forecast accuracy"

    @cached_property
    def plan(self) -> Planning:
        return Planning(self.study)

    @cached_property
    def _headline(self) -> Exhibit:
        return periods.headline(self.plan)

    @cached_property
    def _stories(self) -> list[Finding]:
        return stories.month_end(self.plan)

    def of_focus(self) -> general.Said:
        return super().of_focus() | {"Lasting bias": stories.lasting_bias(self.plan)}

    def tables(self) -> general.Exhibits:
        study, plan, biased = self.study, self.plan, items.lasting_bias(self.plan, 6)
        models = comparisons.best_models(study)
        return [
            steps.best_steps(plan),
            steps.overrides(plan, 3),
            items.largest_misses(plan, 6),
            biased and replace(biased, figures=ResultTable(biased.figures.columns[:4])),
            items.class_grid(plan),
            periods.levels(plan, every_model=False),
            *(replace(each, caption=each.caption or "In all") for each in models),
            by_series.medians(study),
            *self.other_forecasts(),
        ]

    def charts(self) -> general.Charts:
        if self.plan.periods:
            return [[*period_charts(self.study, self.plan.periods), calibration_chart(self.study)]]
        by_row = RowCharts(self.study)
        return [[by_row.against_actual(), by_row.worst(), calibration_chart(self.study)]]

    def charts_heading(self) -> str:
        return ""

    def printed(self) -> general.Exhibits:
        study, plan = self.study, self.plan
        return [
            self._headline,
            periods.movers(plan, 10),
            *comparisons.of_models(study),
            by_series.medians(study),
            *self.all_forecasts(),
            periods.levels(plan, every_model=True),
            periods.periods(plan, 12, every_model=False),
            steps.value_added(plan),
            steps.overrides(plan, 6),
            items.class_grid(plan),
            items.largest_misses(plan, 10),
            items.most_error(study, 10),
            items.lasting_bias(plan, 10),
        ]

    def own_sheets(self, most: int) -> dict[str, Exhibit | None]:
        plan = self.plan
        added = steps.value_added(plan) if len(self.study.names) > MODELS_IN_SUMMARY else None
        return {
            "Exceptions": items.exceptions(plan, most),
            "Items": items.items(plan),
            "Changes": periods.all_changes(plan, most),
            "Steps": steps.steps_by_label(plan, most),
            "ABC-XYZ": items.classes(plan),
            "Levels": replace(periods.levels(plan, every_model=True), note=""),
            "Periods": periods.periods(plan, most, every_model=True),
            "Value added": added and replace(added, note=""),
            "Lasting bias": items.lasting_bias(plan, most),
        }

    @property
    def sentences(self) -> list[Finding]:
        return [*self._stories, *super().sentences]

    @property
    def _warnings(self) -> list[Finding]:
        """Those of the usual sentences that stay on the first sheet."""
        lags = (each for each in self.findings if each.topic == "Lags")
        cautions = (each for each in self.cautions if each.topic != general.THE_TEST)
        return [*lags, *self.remarks, *cautions]

    def _details(self) -> dict[str, Table]:
        further = [each for each in super().sentences if each not in self._warnings]
        topics, texts = zip(*further, self.methods(), strict=True)
        notes = LabelColumn("Topic", topics), LabelColumn("What the figures say", texts)
        return super()._details() | {"Notes": Table("", notes)}

    def _summary(self) -> Summary:
        study, plan = self.study, self.plan
        sections = (
            Section(sentences=tuple(self._stories)),
            Section(tables=as_tables([self._headline, periods.movers(plan, 4)])),
            self.drawn(),
            Section(tables=as_tables(self.tables()), note=legend(study)),
        )
        return Summary(
            self.full_title(period_name(study, plan.latest_row) if study.data.time else ""),
            f"{stories.scope(study)} {stories.why_this_model(study)}Data: {self.reading.source}",
            sections,
            self.small_print(self._warnings, sections),
            across=2,
        )

    def json(self) -> Record:
        plan, time = self.plan, self.study.data.time
        return super().json() | {
            "levels": [
                {
                    "by": None if keys is None else [key.name for key in (*keys, *time)],
                    "models": records_of(table),
                }
                for keys, table in plan.levels
            ],
            "periods": _periods(plan),
            "value_added": records_of(plan.value_added) if plan.value_added else [],
            "lasting_bias": _lasting_bias(plan),
            "headline": _rows(self._headline),
            "changes": _rows(periods.all_changes(plan, sys.maxsize)),
            "steps": _rows(steps.steps_by_label(plan, sys.maxsize)),
            "classes": _rows(items.classes(plan)),
            "exceptions": _rows(items.exceptions(plan, sys.maxsize)),
        }


def _rows(exhibit: Exhibit | None) -> list[Record]:
    """One of the workbook's tables, by its own titles."""
    if not exhibit:
        return []
    return [
        {"labels": {title: texts[row] for title, texts in exhibit.labels}} | record
        for row, record in enumerate(records_of(exhibit.figures))
    ]


def _lasting_bias(plan: Planning) -> list[Record]:
    if not (table := plan.lasting_biases):
        return []
    labels = [key_labels(key, table["Row"].values, months=False) for key in plan.bias_keys]
    return [{"group": group} | own for own, *group in zip(records_of(table), *labels, strict=True)]


def _periods(plan: Planning) -> list[Record]:
    if (found := plan.periods) is None:
        return []
    records = records_of(found.table)
    for record, total in zip(records, found.predicted.T.ravel().tolist(), strict=True):
        record["total"] = total
    labels = [key_labels(key, found.rows, months=False) for key in plan.study.data.time]
    runs = runs_of(records, len(found.predicted))
    return [
        {"period": period, "actual": actual, "models": models}
        for actual, models, *period in zip(found.actual.tolist(), runs, *labels, strict=True)
    ]
