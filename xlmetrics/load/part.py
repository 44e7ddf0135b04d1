"""Pairs one quantity's columns by the cell rules, and keeps account of what it leaves out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlmetrics.core.errors import MetricError, UserError
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.precise import Indexes
from xlmetrics.core.review.lags import main_lag
from xlmetrics.core.timeline import timeline
from xlmetrics.load.column import Column
from xlmetrics.load.frame import Frame
from xlmetrics.load.gaps import Gap, cleared, coded_gaps, counted_with, edge_gaps, unpaired_errors
from xlmetrics.load.join import NothingToScore
from xlmetrics.load.lags import lag_named
from xlmetrics.load.listing import Listing
from xlmetrics.load.moved_cells import repeated, spots_of
from xlmetrics.load.references import OPEN, among_cells, on_sheet, places_in
from xlmetrics.load.zeros import missing_as_zero
from xlmetrics.settings import Settings
from xlmetrics.sheet.cells import SHEET_CURES
from xlmetrics.sheet.long_table import forecasts_of
from xlmetrics.sheet.pairs import Pairs
from xlmetrics.sheet.values import Values

#: No measure can be worked out, and no chart drawn, near the largest number that a cell holds.
_LARGEST = 1e300
#: Why something is left out, where the user has given no reason.
AS_CHOSEN = "a value that you chose to leave out"


class BadCells(UserError):
    """Some cells cannot be scored. A host that has a further cure for `reason` adds it."""

    def __init__(self, reason: MetricError, others: int = 0) -> None:
        more = f" {others:,} more {'rows have' if others > 1 else 'row has'} such a fault."
        super().__init__(reason.worded(SHEET_CURES) + more * (others > 0))
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Scored:
    """A column of values, and the gaps that the settings make in it."""

    column: Column
    listing: Listing
    given: Values
    gaps: list[Gap]

    @property
    def values(self) -> Values:
        return cleared(self.given, self.gaps)


@dataclass(frozen=True, eq=False)
class Part:
    """One column of actual values with its models. Most reports have just one."""

    frame: Frame
    #: It has no bad value, and each model has a pair. A row with no partner has a gap.
    with_gaps: Forecasts
    actual: Scored
    #: Those of the data. There are none for a lone column of errors.
    models: list[Scored]
    #: Models that have no prediction for any actual value.
    empty: list[Scored]
    #: Each row's period, counted from 0; its own number where there is no time.
    periods: Indexes
    #: Whether a row with no partner counts against a zero.
    counts_zeros: bool
    #: Whether one side's signs are the reverse of its cells'.
    is_negated: bool

    @cached_property
    def with_zeros(self) -> Forecasts:
        homes = [self.frame.lists.index(model.listing) for model in self.models]
        return missing_as_zero(self.with_gaps, self.frame, homes)

    @property
    def data(self) -> Forecasts:
        """What is scored."""
        return self.with_zeros if self.counts_zeros else self.with_gaps

    def rows_at_lag(self, typed: str | None) -> Indexes | slice:
        """Those of the lag that the report is about."""
        for lag in self.frame.keys("lag_column"):
            return np.flatnonzero(main_lag(self.with_gaps, lag, None, lag_named(lag, typed)))
        return slice(None)


def part_of(frame: Frame, settings: Settings, reasons: Mapping[str, str]) -> Part:
    """A cell that would make RMSE an error stops the report. `reasons` word the items of `skip`."""
    time = frame.keys("time")
    periods = timeline(time).steps if time else np.arange(len(frame.origins[0]))
    actual, *models = (
        _scored(column, frame.lists[home], settings, reasons)
        for column, home in zip(frame.values, frame.homes, strict=True)
    )
    if not models and settings.actual_holds != "errors":
        raise NothingToScore("None of the chosen rows has a prediction.")
    for each in (actual, *models):
        each.gaps.extend(edge_gaps(each.values, periods, is_actual=each is actual))
    if settings.actual_holds == "errors" and models:
        actual = _with_fit_added(actual, models)
    for model in models:
        model.gaps.extend(unpaired_errors(model.values, actual.values))
    zeros = replace(
        actual, given=Values(actual.column.name, repeated([0.0], len(periods))), gaps=[]
    )
    weight = next(iter(frame.labels["weight"].values()), None)
    weights = Values(weight.name, weight.cells) if weight else None
    named = zip(
        distinct_names([m.column for m in models or [zeros]]), models or [zeros], strict=True
    )
    data = forecasts_of(actual.values, [(name, model.values) for name, model in named], weights)
    paired = {}
    for model, quantity in zip(models or [zeros], data.models, strict=True):
        _require_sound(data, quantity)
        if data.scored(quantity).any():
            paired[model] = _accounted(quantity, actual, model, weights)
    if not paired:
        raise _nothing_to_score(actual, (models or [zeros])[0])
    data = replace(data, models=tuple(paired.values()), keys=frame.keys("series"), time=time)
    if settings.negate == "actual":
        data = replace(data, actual=_negated(data.actual))
    elif settings.negate == "predicted":
        data = replace(data, models=tuple(map(_negated, data.models)))
    scorable, empty = ([m for m in models if (m in paired) == has] for has in (True, False))
    counts_zeros = settings.missing == "zero" and bool(frame.on)
    is_negated = settings.negate in ("actual", "predicted")
    data = replace(data, past=None)
    return Part(frame, data, actual, scorable, empty, periods, counts_zeros, is_negated)


def _scored(
    column: Column, listing: Listing, settings: Settings, reasons: Mapping[str, str]
) -> Scored:
    page, given = listing.table.page, Values(column.name, column.cells)
    gaps = coded_gaps(given, settings.na or ())
    for item, typed in on_sheet(settings.skip, of_forecasts=listing.of_forecasts).items():
        if cells := [area for area in places_in(page, typed) if area.left != OPEN]:
            rows = among_cells(page, spots_of(column.cells), cells) & column.cells.filled()[:, 0]
            gaps += [Gap.of(reasons.get(item, AS_CHOSEN), rows, given)] if rows.any() else []
    return Scored(column, listing, given, gaps)


def distinct_names(columns: Sequence[Column]) -> list[str]:
    """Namesakes go by the headers over them, or else by their first cells too."""
    uses = Counter(column.name for column in columns)
    names = [c.name if uses[c.name] == 1 else c.above or c.name for c in columns]
    uses, letters = Counter(names), Counter(column.letter for column in columns)
    return [
        name
        if uses[name] == 1
        else f"{name} ({c.letter if letters[c.letter] == 1 else c.cells.address(0, 0)})"
        for name, c in zip(names, columns, strict=True)
    ]


def _with_fit_added(residuals: Scored, fits: Sequence[Scored]) -> Scored:
    if len(fits) > 1:
        raise UserError("A column of errors belongs to one model, so choose just that.")
    values = residuals.values
    numbers = (values.numbers + fits[0].values.numbers)[:, None]
    codes = np.where(np.isnan(values.numbers)[:, None], values.grid.codes, 0)
    grid = replace(values.grid, numbers=numbers, codes=codes)
    return replace(residuals, given=Values("Actual", grid))


def _negated(quantity: Quantity) -> Quantity:
    return replace(quantity, values=0.0 - quantity.values)  # Unlike a minus sign, it makes no -0.


def _require_sound(data: Forecasts, model: Quantity) -> None:
    if (bad := np.flatnonzero(np.isinf(model.values))).size:
        raise BadCells(model.fault(int(bad[0])), bad.size - 1)
    for each in (data.actual, model):
        if np.fmax.reduce(np.abs(each.values), initial=0) > _LARGEST:
            raise UserError(f"{each.name} has a value beyond 1E+300; rescale it.")


def _accounted(
    quantity: Quantity, actual: Scored, model: Scored, weights: Values | None
) -> Quantity:
    """The model, with the true reason for each row that it leaves out."""
    if not (gaps := [*actual.gaps, *model.gaps]):
        return quantity
    rest = np.flatnonzero(~np.logical_or.reduce([gap.rows for gap in gaps]))
    sides = [
        Values(v.name, v.grid.take_rows(rest)) for v in (actual.given, model.given, weights) if v
    ]
    return counted_with(quantity, Pairs(sides[:2], *sides[2:]).left_out(), gaps)


def _nothing_to_score(actual: Scored, model: Scored) -> NothingToScore:
    both = f"{actual.column} and {model.column}"
    if gap := next(
        (gap for gap in model.gaps if np.isfinite(actual.given.numbers[gap.rows]).any()), None
    ):
        return NothingToScore(
            f"Nothing can be scored yet: where {both} overlap, from {gap.first}, "
            f"there is only {gap.why}."
        )
    return NothingToScore(f"No row has a number in both {both}.")
