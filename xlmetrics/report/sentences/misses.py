"""How far off the model in focus is, which way, and in which rows."""

import numpy as np

from xlmetrics.core.keys import group_by
from xlmetrics.core.review.error_sources import sides
from xlmetrics.core.review.ranking import unweighted
from xlmetrics.core.tables.diagnosis import error_outliers
from xlmetrics.report.naming import places, row_labels, subject
from xlmetrics.report.sentences.quoting import in_units, rate, weighted
from xlmetrics.report.study import Study
from xlmetrics.text.wording import counted, listed, percent, shortened

#: With fewer rows than this, one is bound to be a large share.
_FEW = 5
#: A bias is small below this share of the average miss.
_SMALL = 0.2


def exact(study: Study) -> str:
    return (
        f"{subject(study, first=True)} is exact in every {'scored ' * (not study.scored.all())}row."
    )


def size_and_side(study: Study) -> dict[str, str | None]:
    return {"Typical miss": _typical_miss(study), "High or low?": _bias(study)}


def _typical_miss(study: Study) -> str:
    own = "" if study.same_rows else f"On all its {counted(int(study.figure('N')))}, "
    who, mae = own + subject(study, first=not own), in_units(study, study.figure("MAE"))
    average = f"{mae} on average ({weighted(study)}MAE)"
    share = f"{rate(study.figure('WAPE'))} of the {weighted(study)}actual values (WAPE)"
    if study.is_for_planner and _has_percentages(study):
        accuracy = rate(study.figure("ACCURACY"))
        or_units = f", or {average}" * (study.data.weights is None)
        return f"{who} misses by {share}{or_units}, so its accuracy is {accuracy}."
    text = f"{who} misses by {average}{f', or {share}' if _has_percentages(study) else ''}."
    rmse = "RMSE" if study.data.weights is None else "The weighted RMSE"
    size = in_units(study, study.figure("RMSE"))
    return f"{text} {rmse}, which stresses large misses, is {size}."


def _has_percentages(study: Study) -> bool:
    return study.is_volume and not np.isnan(study.figure("PBIAS"))


def _bias(study: Study) -> str | None:
    if study.found.errors_only:
        return None
    size, miss = abs(study.figure("BIAS")), study.figure("MAE")
    high, low = sides(study.focused, group_by((), len(study.data)))
    counts = f"It is too high in {counted(int(high[0]))} and too low in {low[0]:,}."
    average = "On average" if study.data.weights is None else "On a weighted average,"
    if size < 1e-9 * miss:
        return f"{average} the misses of {subject(study)} cancel out. {counts}"
    side = "low" if study.figure("BIAS") > 0 else "high"
    by = []
    if _has_percentages(study):
        by.append(f"{rate(abs(study.figure('PBIAS')))} of the {weighted(study)}actual values")
        average = "On average"
    if not by or study.data.weights is None:  # A mean of units, weighted by price, says little.
        by.insert(0, in_units(study, size, 4 if size > miss / 10 else 2))
    text = f"{average} {subject(study)} is too {side} by {', or '.join(by)}"
    if size < _SMALL * miss:
        text += ", which is small beside its average miss"
    return f"{text}. {counts}"


def largest_misses(study: Study) -> str | None:
    n = int(study.figure("N"))
    if n < _FEW:
        return None
    worst = error_outliers(unweighted(study.focused, 2), max(3, n // 100))
    shares, rows = worst["Share of MSE"].values, worst["Row"].values
    actual, predicted = (values[rows[0]] for values in study.focused.pair())
    known_as = shortened(row_labels(study, rows[:1])[0])
    noun, where = places(study, rows[:3])
    place = f"{noun} {where[0]}" + f" ({known_as})" * bool(known_as)
    which = "largest miss" if study.data.weights is None else "miss that weighs most"
    text = (
        f"The {which}, {in_units(study, abs(actual - predicted))} in {place}, "
        f"makes up {percent(shares[0])} of the {weighted(study)}squared error"
    )
    if shares[0] >= 0.25 and shares[0] >= 2 * shares[1] and study.data.weights is None:
        rest = in_units(study, worst["RMSE without"].values[0])
        return f"{text}. Without it, RMSE would be {rest}."
    if n >= 10 and (top := float(shares[:3].sum())) >= 0.25:
        three = f"{noun.capitalize()}s {listed(where)}"
        if study.found.row_name:
            three = listed([shortened(name) for name in row_labels(study, rows[:3])])
        return f"{text}. {three} together make up {percent(top)}."
    if len(shares) > 3 and (top := float(shares.sum())) >= 0.25:
        return f"{text}. The worst {len(shares):,} rows of {n:,} together make up {percent(top)}."
    return f"{text}, so no single row dominates." if shares[0] < 0.25 else f"{text}."
