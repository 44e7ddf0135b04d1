"""One order for dated rows, so that no tie and no rounding depends on how a sheet was sorted."""

import numpy as np

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.keys import Key, as_floats, combined
from xlmetrics.core.precise import Indexes
from xlmetrics.core.sorting import order_by, rising


def standard_order(data: Forecasts, steps: Indexes) -> Indexes:
    """The rows by their keys' labels, then by their period in `steps`, and last by value."""
    ranks = [(label_ranks(key).take(key.codes), len(key.labels)) for key in data.keys]
    places, bound = combined([*ranks, (steps + 1, int(steps.max()) + 2)])
    rows, in_order = rising(places, bound)
    if (in_order[1:] == in_order[:-1]).any():
        values = [quantity.values for quantity in (*data.models, data.actual)]
        weights = [] if data.weights is None else [data.weights]
        rows = np.lexsort([*weights, *values])
        rows = rows[order_by(places[rows], bound)]
    return rows


def label_ranks(key: Key) -> Indexes:
    """Each label's place when numbers rise, and text follows in alphabetical order."""
    numbers = as_floats(key.labels)
    if numbers is not None:
        return np.argsort(np.argsort(numbers, kind="stable"))
    labels = [x.lower() if isinstance(x, str) else x for x in key.labels.tolist()]
    kinds: tuple[list[int], list[int]] = [], []
    for code, label in enumerate(labels):
        kinds[isinstance(label, str)].append(code)
    return np.argsort([code for some in kinds for code in sorted(some, key=labels.__getitem__)])
