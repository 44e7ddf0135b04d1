"""Documents made straight from columns, with no sheet to read."""

import numpy as np

from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.keys import Key
from xlmetrics.report.document import Document
from xlmetrics.report.printed import as_text
from xlmetrics.report.reading import Extract, Reading
from xlmetrics.settings import Settings
from xlmetrics.settings.stored import Record


def key(name, labels):
    distinct = list(dict.fromkeys(labels))
    cells = np.array([each if isinstance(each, str) else float(each) for each in distinct], object)
    return Key(name, np.array([distinct.index(each) for each in labels]), cells)


def quantity(actual, models, *, name="Sales", series=None, weights=None, **more):
    """`series` names each row's; its rows are then periods 1, 2 and so on."""
    keys = time = ()
    if series:
        keys = (key("SKU", series),)
        time = (key("Period", [series[: row + 1].count(s) for row, s in enumerate(series)]),)
    data = Forecasts(
        Quantity(name, np.array(actual, float)),
        tuple(Quantity(model, np.array(values, float)) for model, values in models.items()),
        None if weights is None else np.array(weights, float),
        keys,
        time,
    )
    return Extract(data, not series, name, **{"groups": keys} | more)


def document(*quantities, **settings):
    is_plan = all(each.data.keys and each.data.actual.values.sum() > 0 for each in quantities)
    settings = {"kind": "planning" if is_plan else "general"} | settings
    record = Record(Settings(**settings), Settings(**settings))
    return Document(Reading("made up", quantities, record))


def said(found, **settings):
    return dict(document(found, **settings).chapters[0].sentences)


def column(table, title):
    """As it is printed, by each row's first label."""
    header, *rows = as_text(table, aligned=False)
    return {row[0]: row[header.index(title)] for row in rows}
