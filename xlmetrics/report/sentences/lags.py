"""Which lag a report is about, what was known at that lag, and how the lags compare."""

import numpy as np

from xlmetrics.core.review.lags import in_shared_periods
from xlmetrics.report.naming import lag_names, main_lag_name, subject
from xlmetrics.report.sentences.quoting import told_apart
from xlmetrics.report.study import Study
from xlmetrics.text.wording import counted, shortened


def lags(study: Study) -> str | None:
    if study.lag is None:
        return None
    what = "the report" if study.lags is None else "all but the table of lags"
    text = (
        f"Forecasts that differ in {shortened(study.lag.name)} are never mixed: "
        f"{what} is about {main_lag_name(study)}."
    )
    if study.lags is None:
        return text
    figures = study.lags.table[study.criterion.name].values[study.focus :: len(study.names)]
    if len(known := np.flatnonzero(~np.isnan(figures))) < 2:
        return text
    ends = known[[0, -1]]
    first, last = map(shortened, lag_names(study, study.lags.rows[ends]))
    near, far = told_apart(study.criterion, figures[ends[0]], figures[ends[1]], study.found.unit)
    whose = f"The {study.criterion.name} of {subject(study)}"
    return f"{text} {whose} is {near} at {first} and {far} at {last}."


def lag_cautions(study: Study) -> dict[str, str | None]:
    if study.lag is None:
        return {}
    data, said = study.found.data, dict[str, str | None]()
    shared, count = in_shared_periods(data, study.lag)
    if not count:
        lacking = "No series has them all in one period" if data.keys else "They share no period"
        said["Comparing lags"] = f"{lacking}, so each is scored on its own."
    elif any((data.scored(model) & ~shared).any() for model in data.models):
        periods = counted(count, "period")
        series = " Each has only the series that every lag has." * bool(data.keys)
        said["Comparing lags"] = f"They are compared on the {periods} that they share.{series}"
    if (horizon := study.data.horizon) > 1:
        said["Known at this lag"] = (
            f"The last actual value was that of {horizon} periods before. Naive repeats that one."
        )
    return said
