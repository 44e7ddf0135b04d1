"""The report's verdict on a trial, as if its errors were those of forecasts on a sheet."""

import numpy as np

from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.keys import Key
from xlmetrics.report.reading import Extract
from xlmetrics.report.study import Study

NAMES = ["first", "second", "third", "fourth", "fifth"]
#: The actual values lie near it. It is above zero, so many series are ranked as a planner's are.
LEVEL = 100.0


def report(trial):
    errors = trial.first, trial.second, *trial.others
    actual = np.full(len(trial.first), LEVEL) + trial.actual
    data = Forecasts(
        Quantity("Actual", actual),
        tuple(Quantity(name, actual - each) for name, each in zip(NAMES, errors, strict=False)),
        keys=_key("Series", trial.series),
        time=_key("Period", trial.period),
    )
    study = Study(Extract(data, may_be_series=not data.keys))
    lead = study.lead
    return NAMES[study.ranking[0]] if lead and lead.is_real else "neither"


def _key(name, codes):
    return () if codes is None else (Key(name, codes, np.arange(codes.max() + 1.0)),)
