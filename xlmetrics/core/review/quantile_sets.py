"""Tells the quantiles and bounds of one forecast from forecasts that are rivals."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xlmetrics.core.forecasts import Quantity
from xlmetrics.text.quantile_names import Quantile, read_quantiles

_BOUND = re.compile(r"(?<![^\W_])(?:(?P<lower>lo|low|lower)|hi|high|upper)(?![^\W_])", re.I)
#: Alone, as in AR(p=2), it is a model's parameter.
_PARAMETER = re.compile(r"\b[pq] ?= ?[1-9]", re.I)


class QuantileSet(NamedTuple):
    #: Its columns among the models, from the lowest up.
    members: list[int]
    #: None for bounds whose names give no level.
    levels: list[float] | None


def split_quantiles(models: Sequence[Quantity]) -> tuple[list[int], list[QuantileSet]]:
    """The point forecasts, and the sets. A median is both, unless its forecast has a column."""
    families: defaultdict[tuple[str, bool], list[tuple[float, int]]] = defaultdict(list)
    quantiles = read_quantiles([model.name for model in models])
    for index, (model, quantile) in enumerate(zip(models, quantiles, strict=True)):
        if found := quantile or _bound(model.name):
            families[found.forecast.lower(), bool(quantile)].append((found.level, index))
    names = {model.name.lower() for model in models}
    points, sets = set(range(len(models))), []
    for (forecast, has_levels), family in families.items():
        levels, members = map(list, zip(*sorted(family), strict=True))
        is_plain = set(levels) == {0.5} if has_levels else len(set(levels)) < 2
        is_plain |= len(members) == 1 and bool(_PARAMETER.search(models[members[0]].name))
        if not is_plain and _rise([models[member] for member in members]):
            sets.append(QuantileSet(members, levels if has_levels else None))
            points -= {index for level, index in family if level != 0.5 or forecast in names}
    return sorted(points), sets


def _bound(name: str) -> Quantile | None:
    """A lower bound as the level 0, and an upper one as 1."""
    found = _BOUND.search(name)
    rest = _BOUND.sub(" ", name).strip(" -_.:()[]")
    return Quantile(0 if found["lower"] else 1, rest) if found else None


def _rise(columns: Sequence[Quantity]) -> bool:
    """Quantiles seldom cross. Columns that do are rivals, such as smoothing by 0.2 and by 0.8."""
    return all(
        3 * np.count_nonzero(low.values > high.values)
        <= np.count_nonzero(low.values <= high.values)
        for low, high in pairwise(columns)
    )
