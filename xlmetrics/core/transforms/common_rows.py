"""Models are compared on the rows that all of them have, so that none wins by skipping one."""

from dataclasses import replace

import numpy as np

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.precise import Indexes, Mask


def common_rows(data: Forecasts, groups: Indexes | None = None) -> Forecasts:
    """The same table, with a gap for every model where any has one.

    A model that has no pair at all in a group takes none of that group's rows from the others.
    Nor does a bad value, which spoils its own model's figures and stays where it is.
    """
    dropped = uncommon_rows(data, groups)
    if dropped.any() and any((dropped & data.scored(model)).any() for model in data.models):
        return with_gaps(data, dropped)
    return data


def uncommon_rows(data: Forecasts, groups: Indexes | None = None) -> Mask:
    """Where `common_rows` puts its gaps."""
    dropped = np.zeros(len(data), np.bool_)
    for model in data.models if len(data.models) > 1 else ():
        gaps = np.isnan(model.values)
        if gaps.any():
            scored = data.scored(model)
            takes_part = scored.any() if groups is None else np.bincount(groups, scored)[groups] > 0
            dropped |= gaps & takes_part
    return dropped


def with_gaps(data: Forecasts, rows: Mask) -> Forecasts:
    """No model has a number in these rows. A bad value stays."""
    if not rows.any():
        return data
    models = (model.only(~rows | np.isinf(model.values)) for model in data.models)
    return replace(data, models=tuple(models))
