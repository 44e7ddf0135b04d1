"""What a measure is from one gauge, fold or other series to the next."""

import numpy as np

from xlmetrics.core.keys import codes_in_use
from xlmetrics.core.measure import Unit
from xlmetrics.core.review.ranking import ROUNDING, are_best
from xlmetrics.core.review.spreads import Spread
from xlmetrics.report.naming import spoken_names, subject
from xlmetrics.report.sentences.quoting import figure, told_apart
from xlmetrics.report.standings import JUDGED_BY
from xlmetrics.report.study import Study
from xlmetrics.text.wording import counted, listed, shortened


def median(study: Study) -> str | None:
    """Of the first measure that is scaled by the actual values' variance."""
    fits = (s for s in study.own_spreads if s.measure.unit is Unit.NONE and len(s.groups))
    if (spread := next(fits, None)) is None:
        return None
    measure, own = spread.measure, spread.figures[:, 0]
    worst = int(np.abs(own - (measure.best or 0)).argmax())
    (name,) = spoken_names(study.spread_keys, spread.grouping.firsts[spread.groups[[worst]]])
    text = (
        f"Over {len(own):,} {study.series_noun}, the median {measure.name} of {subject(study)} is "
        f"{figure(measure, spread.table['Median'].values[0])}"
    )
    if measure.best:
        below = spread.below_zero[0]
        text += f", and it is below zero in {f'{below:,}' if below else 'none'} of them"
    text += f". It is nowhere worse than in {name} ({figure(measure, own[worst])})."
    pooled = study.figure(measure.name)
    if measure.best and pooled > own.max() + ROUNDING:
        text += (
            f" The pooled {measure.name}, {figure(measure, pooled)}, is better than any of them, "
            "so it flatters the model."
        )
    return text


def leader(study: Study) -> str | None:
    """Over the gauges or folds, of which there are several."""
    spread, statistic = study.main_spread, JUDGED_BY[study.kind]
    if len(study.rivals.models) < 2 or not len(spread.groups):
        return None
    measure, values = spread.measure, spread.table[statistic].values
    names = [shortened(model.name) for model in spread.data.models]
    first, second = np.argsort(np.abs(values - (measure.best or 0)), kind="stable")[:2].tolist()
    ours, theirs = told_apart(measure, values[first], values[second], study.found.unit)
    what = f"the best {statistic.lower()} {measure.name}"
    if len(tied := np.flatnonzero(are_best(values, measure))) > 1:
        text = f"{listed([names[model] for model in tied], most=4)} tie for {what}, {ours}."
    else:
        text = f"{names[first]} has {what}, {ours} against {theirs} for {names[second]}."
    shared = " This is on the rows that the models share." * (not study.same_rows)
    return f"{text} {_wins(study, spread, names)}{shared}"


def _wins(study: Study, spread: Spread, names: list[str]) -> str:
    ties, *counts = np.bincount(spread.winners + 1, minlength=len(names) + 1).tolist()
    order = sorted(range(len(names)), key=lambda model: -counts[model])
    said = [f"{names[model]} wins {counts[model]:,}" for model in order if counts[model]]
    said = said[:4] + [f"{ties:,} {'is a tie' if ties == 1 else 'are ties'}"] * bool(ties)
    count, noun = len(spread.groups), study.series_noun
    if count == 1:
        return f"Only one of the {noun} has a figure for every model."
    return f"Of {count:,} {noun}, {listed(said)}."


def repeats(study: Study) -> str | None:
    if (cases := study.found.cases) is None or cases.key is None:
        return None
    count = len(codes_in_use(cases.key.codes[study.series.rows[study.scored]]))
    same = shortened(cases.key.name) or "actual value"
    return (
        f"Rows with the same {same} are taken for repeats of one case. The "
        f"{counted(int(study.figure('N')))} are then {counted(count, 'case')}, and a test of the "
        "lead counts each once."
    )
