"""The figures of the model in focus, from the same tables as the worksheet functions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.keys import Key
from xlmetrics.core.measure import Unit
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.precise import Mask
from xlmetrics.core.results import ResultTable
from xlmetrics.core.review.lags import Lags, by_lag
from xlmetrics.core.review.quantile_sets import QuantileSet
from xlmetrics.core.review.spreads import Spread, is_relative
from xlmetrics.core.scoring import is_ordered
from xlmetrics.core.tables.quantiles import error_quantiles
from xlmetrics.core.transforms.baselines import Contest, hardest_baselines
from xlmetrics.detect.kind import PLACE, says
from xlmetrics.report.group_figures import GroupFigures
from xlmetrics.report.reading import Extract
from xlmetrics.report.series import Order
from xlmetrics.report.standings import Standings
from xlmetrics.settings import NONE, Settings
from xlmetrics.text.wording import listed, shortened


def studies_of(quantities: Sequence[Extract], settings: Settings) -> list["Study"]:
    """A quantity that has no model of the focus's name goes by its leader."""
    focus = settings.focus
    chosen = _models_named(quantities, focus.strip()) if focus else [None] * len(quantities)
    return [Study(found, settings, model) for found, model in zip(quantities, chosen, strict=True)]


def _models_named(quantities: Sequence[Extract], name: str) -> list[Quantity | None]:
    for fold in (str, str.lower):
        found = [
            next((model for model in each.data.models if fold(model.name) == fold(name)), None)
            for each in quantities
        ]
        if any(found):
            return found
    names = {shortened(model.name): None for each in quantities for model in each.data.models}
    choices = listed(list(names), "or")
    raise UserError(f'"{shortened(name)}" is not one of the models; focus on {choices}.')


class Study(Standings):
    """The standings, and all that the report says of one of the models."""

    # The model in focus, on all the rows that it has.

    @cached_property
    def focus(self) -> int:
        if self.chosen is None:
            return self.ranking[0]
        column = self.found.data.models.index(self.chosen)
        if column not in self._split[0]:
            name = shortened(self.chosen.name)
            raise UserError(f"{name} is a quantile or a bound; focus on a forecast of the value.")
        return self.columns.index(column)

    @property
    def focus_first(self) -> list[int]:
        """The focus, and then the other models from the best down."""
        return sorted(self.ranking, key=lambda model: model != self.focus)

    @cached_property
    def focused(self) -> Forecasts:
        return replace(self.data, models=(self.data.models[self.focus],))

    @cached_property
    def scored(self) -> Mask:
        return self.data.scored(self.data.models[self.focus])

    def figure(self, name: str) -> float:
        """NaN where it is undefined."""
        return float(self.own[name].values[self.focus])

    @cached_property
    def peers(self) -> Forecasts:
        """The models that have exactly its rows, itself first and then from the best down."""
        models = (self.data.models[model] for model in self.focus_first)
        alike = (m for m in models if np.array_equal(self.data.scored(m), self.scored))
        return replace(self.data, models=tuple(alike))

    @cached_property
    def rivals(self) -> Forecasts:
        """Itself, and then from the best down the models that it can be compared with."""
        order = self.focus_first[: None if self.compared else 1]
        return replace(self.data, models=tuple(self.data.models[model] for model in order))

    @cached_property
    def contests(self) -> list[Contest]:
        """Each of the peers against its hardest baseline; none where the past can tell nothing."""
        if self.series.order is Order.MIXED or not self.found.has_values or self.series.is_constant:
            return []
        season = self.series.periods.season if self.series.periods else None
        return hardest_baselines(self.peers, self.criterion, season)

    # The parts that only some data has.

    @cached_property
    def target(self) -> float | None:
        """The accuracy that a planner aims at, as a fraction, from 75%, 75 or 0.75."""
        typed = self.settings.target
        if not typed or typed.strip().lower() == NONE:
            return None
        if found := re.fullmatch(r"\s*([0-9]*[.,]?[0-9]+)\s*(%?)\s*", typed):
            number = float(found[1].replace(",", "."))
            if 0 < number <= 100:
                return number / 100 if found[2] or number > 1 else number
        how = "an accuracy up to 100%, such as 75% or 0.75"
        raise UserError(f'--target must be {how}, not "{shortened(typed)}".')

    @property
    def series_noun(self) -> str:
        """Flows may also go by scenario, or by the member of an ensemble."""
        if self.kind == "hydrology" and says(PLACE, (key.name for key in self.data.keys)):
            return "gauges"
        return "folds" if self.kind == "validation" else "series"

    @property
    def groups_are_series(self) -> bool:
        return bool(self.group_keys) and self.group_keys == self.data.keys

    @cached_property
    def groups(self) -> GroupFigures | None:
        return self._figures_by(self.group_keys) if self.group_keys else None

    @cached_property
    def by_series(self) -> GroupFigures:
        return (self.groups_are_series and self.groups) or self._figures_by(self.data.keys)

    def _figures_by(self, keys: tuple[Key, ...]) -> GroupFigures:
        data, are_series = replace(self.data, keys=keys), keys == self.data.keys
        in_order = are_series and self.series.problem is None
        measures = [each for each in self.measures if in_order or not is_ordered(each)]
        grouping = self.series.grouping if are_series else data.grouping()
        worst = "Share of error" if self.is_for_planner else self.main_measure.name
        return GroupFigures(data, grouping, self.focus, [*measures, *self.kge_parts], worst)

    @cached_property
    def spreads(self) -> list[Spread]:
        """Over the series, for the `rivals`: the measures that must not be shown pooled alone."""
        if not (self._has_spread and self.has_point_forecast):
            return []
        measures = [each for each in self.measures if not is_ordered(each)]
        if self.kind not in ("hydrology", "validation"):
            measures = list(filter(is_relative, measures))
        if self.is_for_planner:  # A share of the whole volume is just what a planner asks for.
            measures = [each for each in measures if each.unit is not Unit.FRACTION]
        return [self._spread(self.rivals, each) for each in measures]

    @property
    def rivals_lack_rows(self) -> bool:
        """Whether `spreads` leave out some of the focus's rows."""
        return any((self.scored & ~self.data.scored(model)).any() for model in self.rivals.models)

    @cached_property
    def own_spreads(self) -> list[Spread]:
        """The same measures, with the focus first and on all its rows."""
        if not self.rivals_lack_rows:
            return self.spreads
        return [self._spread(self.focused, each.measure) for each in self.spreads]

    @cached_property
    def own_main_spread(self) -> Spread:
        if not self.rivals_lack_rows:
            return self.main_spread
        return self._spread(self.focused, self.main_measure)

    @cached_property
    def main_spread(self) -> Spread:
        found = (each for each in self.spreads if each.measure.name == self.main_measure.name)
        return next(found, None) or self._spread(self.rivals, self.main_measure)

    @property
    def period_keys(self) -> list[Key]:
        """The groups within a series, such as calibration and validation."""
        return [key for key in self.group_keys if key not in self.data.keys]

    @cached_property
    def lags(self) -> Lags | None:
        if self.lag is None or not self.has_point_forecast:
            return None
        data = self.found.data
        data = replace(data, models=tuple(data.models[column] for column in self.columns))
        sign = [MEASURES["BIAS"]] * self.in_planners_words
        measures = {m.name: m for m in (*self.measures, self.criterion, *sign) if not is_ordered(m)}
        return by_lag(data, self.lag, list(measures.values()))

    @cached_property
    def quantiles(self) -> list[tuple[QuantileSet, ResultTable]]:
        """ERRORQUANTILES for each set. Of bounds with no level, only the shares mean anything."""
        data = self.series.data
        if data.weights is not None:
            data = data.take(np.flatnonzero(data.weights > 0))
        found = []
        for each in self._split[1]:
            own = replace(data, models=tuple(data.models[member] for member in each.members))
            found.append((each, error_quantiles(own, each.levels or [0.5] * len(each.members))))
        return found
