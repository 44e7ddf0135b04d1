"""Which rows and models are scored, by which measures, and which model leads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlmetrics.core.errors import MetricError, UndefinedError, UserError
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.keys import Grouping, Key, group_by
from xlmetrics.core.measure import Measure
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.results import ResultTable, stacked
from xlmetrics.core.review.error_sources import is_volume
from xlmetrics.core.review.quantile_sets import QuantileSet, split_quantiles
from xlmetrics.core.review.ranking import Lead, Wins, are_best, series_won, weakest_lead
from xlmetrics.core.review.repeats import once_each
from xlmetrics.core.review.spreads import Spread
from xlmetrics.core.scoring import compared, is_ordered
from xlmetrics.core.tables.models import error_by, error_table
from xlmetrics.detect.kind import TEMPERATURE, says
from xlmetrics.report.measures import KGE_PARTS, QUOTED, measures_of
from xlmetrics.report.reading import Extract
from xlmetrics.report.series import Series, series_of
from xlmetrics.settings import Settings
from xlmetrics.sheet.cells import SHEET_CURES
from xlmetrics.text.wording import shortened

#: In these kinds, the statistic of the main measure over the series ranks the models.
JUDGED_BY = {"hydrology": "Median", "validation": "Mean"}
#: So few measurements of one subject are replicates, which differ only by noise.
_MOST_REPLICATES = 5


@dataclass(eq=False)
class Standings:
    """Each part is worked out when it is first needed. A model is a position in `data.models`."""

    found: Extract
    settings: Settings = Settings()  # noqa: RUF009
    #: The model that the sentences and charts are about; by default it is the leader.
    chosen: Quantity | None = None

    # What is scored.

    @cached_property
    def series(self) -> Series:
        return series_of(self.found, self.chosen)

    @cached_property
    def _split(self) -> tuple[list[int], list[QuantileSet]]:
        return split_quantiles(self.series.data.models)

    @property
    def has_point_forecast(self) -> bool:
        return bool(self._split[0])

    @property
    def columns(self) -> list[int]:
        """For each model, its place among the columns of predictions."""
        return self._split[0] or self._split[1][0].members[:1]

    @cached_property
    def data(self) -> Forecasts:
        """The series, with the point forecasts alone."""
        data = self.series.data
        return replace(data, models=tuple(data.models[column] for column in self.columns))

    @property
    def names(self) -> list[str]:
        return [model.name for model in self.data.models]

    @property
    def lag(self) -> Key | None:
        """For every row that was found. All but `lags` is about one of its values."""
        return self.found.lag

    @cached_property
    def group_keys(self) -> tuple[Key, ...]:
        own = {key.name: key for key in self.data.keys}
        return tuple(own.get(k.name) or k.take(self.series.rows) for k in self.found.groups)

    # Which kind of report it is.

    @property
    def kind(self) -> str:
        """The other kinds need values, and a forecast of them."""
        fits = self.found.has_values and self.has_point_forecast
        return (self.settings.kind or "general") if fits else "general"

    @cached_property
    def is_volume(self) -> bool:
        name = self.found.name
        is_temperature = ("°" in name or says(TEMPERATURE, [name])) and not self.is_for_planner
        return self.found.has_values and not is_temperature and is_volume(self.data)

    @cached_property
    def _voters(self) -> Grouping | None:
        """The series, if there are several. A row with a name and no time is a series itself."""
        if self.data.keys or self.found.data.time or self.found.may_be_series:
            return self.series.grouping if len(self.series.grouping.firsts) > 1 else None
        return Grouping(*[np.arange(len(self.data))] * 2)

    @property
    def is_for_planner(self) -> bool:
        """Only then are series ever added up."""
        return self.kind == "planning"

    @property
    def in_planners_words(self) -> bool:
        """Measures that were asked for by name keep their names and signs."""
        return self.is_for_planner and not self.settings.measures

    @property
    def criterion(self) -> Measure:
        """What ranks the models. Across series, RMSE would hear little but the largest."""
        by_volume = self._voters and self.is_volume and self.kind in ("general", "planning")
        if by_volume and (self.compared is None or self.best_by("WAPE")):
            return MEASURES["WAPE"]
        return MEASURES["RMSE"]

    @property
    def main_measure(self) -> Measure:
        """What a group or a series is judged by."""
        return MEASURES["NSE"] if self.kind == "hydrology" else self.criterion

    @cached_property
    def measures(self) -> list[Measure]:
        return measures_of(self.found, self.kind, self.settings.measures)

    @property
    def kge_parts(self) -> list[Measure]:
        has_kge = self.kind == "hydrology" and any(each.name == "KGE" for each in self.measures)
        return KGE_PARTS if has_kge else []

    # Series by series.

    @cached_property
    def spread_keys(self) -> tuple[Key, ...]:
        """The series. Folds may instead be groups within one series in time."""
        return (self.kind == "validation" and self.group_keys) or self.data.keys

    @cached_property
    def _spread_grouping(self) -> Grouping:
        are_series = self.spread_keys == self.data.keys
        return self.series.grouping if are_series else group_by(self.spread_keys, len(self.data))

    @property
    def _has_spread(self) -> bool:
        """Whether there are several series, and not just named rows or replicates."""
        subjects = self.found.subjects
        by_subject = subjects and subjects.name in (key.name for key in self.spread_keys)
        fewest = _MOST_REPLICATES + 1 if by_subject else 2
        return 1 < len(self._spread_grouping.firsts) <= len(self.data) / fewest

    def _spread(self, data: Forecasts, measure: Measure) -> Spread:
        return Spread(replace(data, keys=self.spread_keys), self._spread_grouping, measure)

    @cached_property
    def _judged(self) -> Spread | None:
        """The models in each gauge or fold, if those are to count alike, whatever their size."""
        is_judged = self.kind in JUDGED_BY and self._has_spread
        spread = self._spread(self.data, self.main_measure) if is_judged else None
        return spread if spread and len(spread.groups) else None

    # The models side by side.

    def overall(self, models: Sequence[Quantity], measures: Sequence[Measure]) -> ResultTable:
        """ERRORTABLE; or ERRORBY's total, where a measure follows each series in time."""
        data, names = replace(self.data, models=tuple(models)), [each.name for each in measures]
        try:
            if data.keys and any(map(is_ordered, measures)):
                total = error_by(data, names).total
                assert total is not None
                table = total()
            else:
                table = error_table(data, names)
        except MetricError as error:
            raise UserError(error.worded(SHEET_CURES)) from error
        if not self.kge_parts:
            return table
        parts = compared(replace(data, keys=()), group_by((), len(data)), self.kge_parts)
        return ResultTable((*table.columns, *(parts[each.name] for each in self.kge_parts)))

    @cached_property
    def own(self) -> ResultTable:
        """Each model, on all the rows that it has."""
        return stacked([self.overall([m], [*self.measures, *QUOTED]) for m in self.data.models])

    @cached_property
    def _shared_rows(self) -> int:
        """How many rows every model has."""
        return int(np.logical_and.reduce(list(map(self.data.scored, self.data.models))).sum())

    @cached_property
    def same_rows(self) -> bool:
        return bool((self.own["N"].values == self._shared_rows).all())

    @cached_property
    def compared(self) -> ResultTable | None:
        """Each model on the shared rows, where alone they may be ranked; None if they cannot."""
        if len(self.names) < 2 or not self._shared_rows:
            return None
        if self.same_rows:
            return self.own
        return self.overall(self.data.models, [*self.measures, *QUOTED])

    def best_by(self, name: str) -> list[int]:
        """The model with the best figure, or those that tie for it."""
        if self.compared is None:
            return []
        return np.flatnonzero(are_best(self.compared[name].values, MEASURES[name])).tolist()

    @cached_property
    def ranking(self) -> list[int]:
        """The models from the best down; in their own order if they cannot be ranked."""
        if self.compared is None:
            return sorted(range(len(self.names)), key=lambda model: not self.own["N"].values[model])
        figures = self.compared[self.criterion.name].values
        if self._judged:
            statistics = self._judged.table[JUDGED_BY[self.kind]].values
            figures = np.abs(statistics - (self.main_measure.best or 0))
        return sorted(range(len(figures)), key=lambda model: figures[model])

    @cached_property
    def wins(self) -> Wins | None:
        if self.compared is None or self._voters is None:
            return None
        return series_won(self.data, self._voters)

    @cached_property
    def champion(self) -> int | None:
        """The model that may be called best. With many series it must lead on every count."""
        leaders = set(self.best_by("RMSE"))
        if self.kind == "validation" and self.compared and self._judged:
            won = self._judged.winners
            counts = np.bincount(won[won >= 0], minlength=len(self.names))
            leaders |= {self.ranking[0], *np.flatnonzero(counts == counts.max()).tolist()}
        if self.wins:
            most = np.flatnonzero(self.wins.counts == self.wins.counts.max()).tolist()
            leaders |= {*self.best_by("MAE"), *most}
        return leaders.pop() if len(leaders) == 1 else None

    @cached_property
    def lead(self) -> Lead | None:
        """None unless one model leads. It raises the test's own reason for giving no figure."""
        best = self.best_by(self.criterion.name)
        if self.kind == "validation" and best and self.ranking[0] not in best:
            other = shortened(self.names[best[0]])
            raise UndefinedError(f"With the folds pooled, {other} has the lower RMSE.")
        if best != self.ranking[:1]:
            return None
        data, power = self.data, 2 if self.criterion.name == "RMSE" else 1
        if cases := self.found.cases:
            data = once_each(data, cases.key and cases.key.take(self.series.rows), power)
            if np.argmin([np.mean(m.values**power) for m in data.models]) != self.ranking[0]:
                raise UndefinedError("It rests on the cases that are repeated most often.")
        return weakest_lead(data, self.ranking, power)
