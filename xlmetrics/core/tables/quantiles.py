"""The quantiles of one forecast, each scored by its own loss."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from xlmetrics.core.errors import OptionError, SizeError
from xlmetrics.core.figures import Figures
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.measure import Unit
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.options import checked, from_text
from xlmetrics.core.precise import Indexes, Numbers
from xlmetrics.core.results import ResultColumn, ResultTable
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.samples.whole import one_group
from xlmetrics.core.table import table
from xlmetrics.core.tables.models import means
from xlmetrics.core.transforms.common_rows import common_rows
from xlmetrics.text.quantile_names import read_quantiles


def _share_at_or_below(s: Sample, quantile: float) -> Numbers:
    return s.mean(lambda a, p: a <= p)


_PINBALL = MEASURES["PINBALL"]
_SHARE = replace(
    _PINBALL, name="Share at or below", unit=Unit.FRACTION, arithmetic=_share_at_or_below
)
_MEASURES = _PINBALL, _SHARE


@table("actual, predictions, [quantiles]")
def error_quantiles(data: Forecasts, quantiles: Iterable[float] | None = None) -> ResultTable:
    """A row per quantile of a forecast, then their mean: the pinball loss, and the share of
    actuals at or below it, which should be near the quantile. Headers such as P10 or 0.9 give the
    quantiles.
    """
    levels, data = _levels(data.models, quantiles), common_rows(data)
    each = (_scored(data, model, level) for model, level in zip(data.models, levels, strict=True))
    counts, *parts = zip(*each, strict=True)
    figures = [
        ResultColumn.of(measure.name, Figures.joined(own), measure.unit)
        for measure, own in zip(_MEASURES, parts, strict=True)
    ]
    quantile, n = ResultColumn("Quantile", np.array(levels), Unit.NONE), np.hstack(counts)
    return ResultTable((quantile, ResultColumn("N", n), *figures), total=partial(_mean, n, figures))


def _scored(data: Forecasts, model: Quantity, level: float) -> tuple[Numbers, ...]:
    """One quantile's count of pairs, its loss and its share."""
    sample = one_group((data.actual.values, np.ascontiguousarray(model.values)))
    found = (measure.with_options(quantile=level).figures(sample) for measure in _MEASURES)
    return sample.count, *(each.explained(partial(data.explain, models=[model])) for each in found)


def _mean(counts: Indexes, columns: list[ResultColumn]) -> ResultTable:
    label = ResultColumn("Quantile", np.array(["Mean"], object))
    figures = (ResultColumn.of(each.name, means([each.figures]), each.unit) for each in columns)
    return ResultTable((label, ResultColumn("N", counts.min()[None]), *figures))


def _levels(models: tuple[Quantity, ...], given: Iterable[object] | None) -> list[float]:
    if given is None:
        named = read_quantiles([str(model.name) for model in models])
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
