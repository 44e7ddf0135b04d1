"""The quantiles of one forecast, each scored by its own loss."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from xlmetrics.core.errors import MetricError, OptionError, SizeError
from xlmetrics.core.figures import Figures
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.measure import Measure, Unit
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.options import checked, from_text
from xlmetrics.core.precise import Numbers
from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.samples.whole import Whole
from xlmetrics.core.table import table
from xlmetrics.core.tables.models import means
from xlmetrics.core.transforms.common_rows import common_rows
from xlmetrics.text.quantile_names import read_quantile


def _share_at_or_below(s: Sample, quantile: float) -> Numbers:
    return s.mean(lambda a, p: a <= p)


_PINBALL = MEASURES["PINBALL"]
_SHARE = replace(
    _PINBALL, name="Share at or below", unit=Unit.FRACTION, arithmetic=_share_at_or_below
)


@table("actual, predictions, [quantiles]")
def error_quantiles(data: Forecasts, quantiles: Iterable[float] | None = None) -> ResultTable:
    """A row per quantile of a forecast, then their mean: the pinball loss, and the share of
    actuals at or below it, which should be near the quantile. Headers such as P10 or 0.9 give the
    quantiles.
    """
    levels, data = _levels(data.models, quantiles), common_rows(data)
    each = (_scored(data, model, level) for model, level in zip(data.models, levels, strict=True))
    counts, losses, shares = zip(*each, strict=True)
    figures = Figures.joined(losses), Figures.joined(shares)

    def mean() -> ResultTable:
        label = ResultColumn("Quantile", np.array(["Mean"], object))
        return _table(label, [min(counts)], *(means([each]) for each in figures))

    quantile = ResultColumn("Quantile", np.array(levels), Unit.NONE)
    return replace(_table(quantile, counts, *figures), total=mean)


def _table(
    label: ResultColumn, counts: Sequence[int], loss: Figures, share: Figures
) -> ResultTable:
    return ResultTable(
        (
            label,
            ResultColumn("N", np.array(counts)),
            ResultColumn.of(_PINBALL.name, loss, _PINBALL.unit),
            ResultColumn.of(_SHARE.name, share, _SHARE.unit),
        )
    )


def _scored(data: Forecasts, model: Quantity, level: float) -> tuple[int, Figures, Figures]:
    """One quantile's count of pairs, its loss and its share."""

    def failed(error: MetricError) -> Figures:
        return Figures.failed(error).explained(partial(data.explain, models=[model]))

    def figure(measure: Measure) -> Figures:
        try:
            return Figures.of(measure.value(sample, {"quantile": level}))
        except MetricError as error:
            return failed(error)

    try:
        sample = Whole((data.actual.values, np.ascontiguousarray(model.values)))
    except MetricError as error:
        pairs = np.isfinite(data.actual.values) & np.isfinite(model.values)
        return int(np.count_nonzero(pairs)), failed(error), failed(error)
    return sample.count, figure(_PINBALL), figure(_SHARE)


def _levels(models: tuple[Quantity, ...], given: Iterable[object] | None) -> list[float]:
    if given is None:
        named = [read_quantile(str(model.name)) for model in models]
        if None in named:
            name = str(models[named.index(None)].name)[:40]
            raise OptionError(
                f'"{name}" names no quantile; head each column like P10 or 0.9, or give quantiles.'
            )
        return [quantile.level for quantile in named if quantile]
    if isinstance(given, str):
        given = map(from_text, given.replace(";" if ";" in given else ",", " ").split())
    listed = given if isinstance(given, Iterable) else [given]
    levels = [checked("quantile", level) for level in listed]
    if len(levels) != len(models):
        raise SizeError(
            f"There are {len(levels)} quantiles, but {len(models)} predictions of them."
        )
    return levels
