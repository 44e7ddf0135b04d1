"""The report on any predictions. Each other kind overrides the parts in which it differs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from xlmetrics.report import Finding
from xlmetrics.report.blocks import Chart, ChartKind, Section, Summary, Table
from xlmetrics.report.charts.model_charts import calibration_chart, models_chart
from xlmetrics.report.charts.row_charts import RowCharts, charts_of_group, line_in_time
from xlmetrics.report.exhibits import by_series, comparisons, details
from xlmetrics.report.exhibits.exhibit import Exhibit, as_tables
from xlmetrics.report.json_data import Record, figures_of
from xlmetrics.report.naming import model_name
from xlmetrics.report.reading import Reading
from xlmetrics.report.sentences import baseline, best_model, cautions, misses
from xlmetrics.report.sentences.by_series import median, repeats
from xlmetrics.report.sentences.calibration import calibration
from xlmetrics.report.sentences.lags import lag_cautions, lags
from xlmetrics.report.sentences.legend import legend
from xlmetrics.report.sentences.methods import methods
from xlmetrics.report.sentences.problem_groups import where_the_error_is
from xlmetrics.report.study import Study
from xlmetrics.text.wording import shortened

#: Sentences by their topics. Here and below, None is what this data does not have.
Said = dict[str, str | None]
Exhibits = list[Exhibit | None]
#: Rows of charts that stand side by side.
Charts = Iterable[Sequence[Chart | None]]

THE_TEST, _BASELINE = "The test", "Against a baseline"
_THINNED = Finding(
    "Charts",
    "The dots are a selection of the rows, with the extremes among them. "
    "The tables and sentences use all the rows.",
)


class Chapter:
    """All that is said of one quantity."""

    title = "Accuracy report"
    #: The sources of `own_methods`.
    references: Sequence[str] = ()

    def __init__(self, study: Study, reading: Reading) -> None:
        self.study, self.reading, self.name = study, reading, study.found.name
        #: What bears so much on the figures that it is always beside them.
        self.remarks = [*findings_in(lag_cautions(study)), *study.found.findings]
        self.findings = self._findings()
        self.cautions = self._cautions()
        self.summary, self.details = cache(self._summary), cache(self._details)

    # What a kind declares.

    def of_models(self) -> Said:
        study = self.study
        return {
            "Best model": best_model.best_model(study),
            "Is the lead real?": best_model.lead(study),
        }

    def of_focus(self) -> Said:
        """The model in focus is not exact."""
        study = self.study
        return {
            "Repeats": repeats(study),
            **misses.size_and_side(study),
            "By series": median(study),
            _BASELINE: baseline.against_baseline(study),
            "Largest misses": misses.largest_misses(study),
            "Groups": where_the_error_is(study),
        }

    def tables(self) -> Exhibits:
        """For the first sheet."""
        study = self.study
        return [*comparisons.best_models(study), by_series.medians(study), *self.other_forecasts()]

    def other_forecasts(self) -> Exhibits:
        """The first few lags and sets of quantiles."""
        lags = comparisons.of_lags(self.study, 6, every_model=False)
        return [lags, *comparisons.of_quantiles(self.study)[:2]]

    def charts(self) -> Charts:
        study = self.study
        by_row, quantiles = RowCharts(study), calibration_chart(study)
        if not study.has_point_forecast:  # Its quantiles have no other chart of their own.
            return [[by_row.in_order()], [quantiles]]
        rows = [[line_in_time(study)]]
        if not study.found.errors_only:
            rows.append([quantiles or by_row.against_actual(), by_row.residuals()])
        return [*rows, [models_chart(study), by_row.error_sizes(), by_row.worst()]]

    def charts_heading(self) -> str:
        return f"Charts for {model_name(self.study)}" if self.study.names[1:] else "Charts"

    def printed(self) -> Exhibits:
        """The tables for a terminal. None grows with the number of groups or periods."""
        study = self.study
        return [
            *comparisons.of_models(study),
            by_series.medians(study),
            *self.all_forecasts(),
            comparisons.worst_groups(study, study.groups, 10),
        ]

    def all_forecasts(self) -> Exhibits:
        """`other_forecasts`, for a terminal."""
        lags = comparisons.of_lags(self.study, 36, every_model=True)
        return [*comparisons.of_quantiles(self.study), lags]

    def own_sheets(self, most: int) -> dict[str, Exhibit | None]:
        """The long tables that only this kind has, by name, with `most` rows at most."""
        return {}

    def own_methods(self) -> list[str]:
        """For the Methods paragraph: what only this kind does."""
        return []

    # What the renderers draw.

    @property
    def sentences(self) -> list[Finding]:
        """What the figures say, and then what may mislead."""
        return [*self.findings, *self.cautions]

    def methods(self) -> Finding:
        """A paragraph to paste into a paper. The summary or the details have it too."""
        is_tested = THE_TEST in dict(self.cautions)
        text = methods(self.study, self.own_methods(), self.references, is_tested=is_tested)
        return Finding("Methods", text)

    def brief(self) -> tuple[Table, ...]:
        return as_tables(self.printed())

    def charts_of_group(self, group: int) -> tuple[Chart, ...]:
        """By its number in `Table.groups`."""
        return charts_of_group(self.study, group)

    def json(self) -> Record:
        return figures_of(self.study)

    def _findings(self) -> list[Finding]:
        study = self.study
        said = {"Lags": lags(study)}
        if study.has_point_forecast:
            said |= self.of_models()
            is_exact = study.figure("RMSE") == 0
            said |= {"Typical miss": misses.exact(study)} if is_exact else self.of_focus()
        said["Quantiles"] = calibration(study)
        if _BASELINE in said and baseline.loses(study):  # That is told before anything else.
            said = {_BASELINE: None} | said
        return [*findings_in(said), *self.remarks]

    def _cautions(self) -> list[Finding]:
        """What could not be worked out, the details of a test that is quoted, and what misleads."""
        study = self.study
        said = cautions.undefined_figures(study)
        if "Is the lead real?" in dict(self.findings):
            said[THE_TEST] = best_model.the_test(study)
        said["Time order"] = cautions.no_time_order(study)
        said["Groups that look alike"] = cautions.split_groups(study)
        said["Kind of report"] = cautions.other_kind(study)
        said["Units"] = cautions.units(study)
        return findings_in(said)

    def _details(self) -> dict[str, Table]:
        """The long tables, by name. One has a note only if it was cut short."""
        if not self.study.has_point_forecast:
            return {}
        sheets = self.own_sheets(details.MOST_ROWS) | details.usual_sheets(self.study)
        return {name: each.as_table() for name, each in sheets.items() if each}

    def _summary(self) -> Summary:
        sections = (
            Section(tables=as_tables(self.tables()), note=legend(self.study)),
            Section("What the figures say", sentences=tuple(self.findings)),
            self.drawn(),
            Section("For a paper", sentences=(self.methods(),)),
        )
        small_print = self.small_print(self.cautions, sections)
        return Summary(self.full_title(), self.reading.source, sections, small_print)

    def drawn(self) -> Section:
        rows = (tuple(filter(None, row)) for row in self.charts())
        return Section(self.charts_heading(), charts=tuple(filter(None, rows)))

    def full_title(self, *more: str) -> str:
        """With the quantity's name, if there are several."""
        name = shortened(self.name, 40) if self.reading.quantities[1:] else ""
        about = ", ".join(filter(None, [name, *more]))
        return f"{self.title}: {about}" if about else self.title

    def small_print(self, said: list[Finding], sections: Iterable[Section]) -> tuple[Finding, ...]:
        """With several quantities, it is the overview that says how the sheets were read."""
        notes = () if self.reading.quantities[1:] else self.reading.notes
        charts = (chart for section in sections for row in section.charts for chart in row)
        dots = (len(chart.labels) for chart in charts if chart.kind is ChartKind.SCATTER)
        is_thinned = any(0 < count < self.study.figure("N") for count in dots)
        return *notes, *said, *cut_short(self.details()), *[_THINNED] * is_thinned


def findings_in(said: Said) -> list[Finding]:
    return [Finding(topic, text) for topic, text in said.items() if text]


def cut_short(tables: Mapping[str, Table]) -> list[Finding]:
    return [
        Finding(f"{name} sheet", each.note) for name, each in tables.items() if each and each.note
    ]
