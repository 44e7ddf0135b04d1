"""The groups that need attention. A large group is not the worst just for being large."""

import numpy as np

from xlmetrics.core.precise import Floats
from xlmetrics.core.review.ranking import ROUNDING
from xlmetrics.report.naming import spoken_names, subject
from xlmetrics.report.sentences.quoting import in_units, rate, weighted
from xlmetrics.report.study import Study
from xlmetrics.text.wording import counted, percent

#: A share stands out only if it is this many times what is expected.
_SLACK = 1.05


def where_the_error_is(study: Study) -> str | None:
    if study.groups is None or len(study.groups.worst) < 2:
        return None
    table = study.groups.of_focus
    errors, sizes = table["Share of error"].values, table["Share of actual"].values
    if not (study.is_volume and sizes.any()):
        rmse = table["RMSE"].values
        group, name = _highest(study, rmse / np.nanmax(rmse))
        is_larger = sizes[group] / table["N"].values[group] > _SLACK / study.figure("N")
        is_known = study.found.has_values and study.data.weights is None
        excuse = ", whose values may just be larger" * bool(is_larger and is_known)
        return (
            f"{subject(study, first=True)} has its largest RMSE in {name} "
            f"({in_units(study, rmse[group])}){excuse}."
        )
    (most, most_name), (worst, worst_name) = (
        _highest(study, errors),
        _highest(study, errors - sizes),
    )

    def shares(group: int) -> str:
        return (
            f"{percent(errors[group])} of the {weighted(study)}error "
            f"on {percent(sizes[group])} of the {weighted(study)}actual values"
        )

    if not (errors > _SLACK * sizes).any():
        return "No group has much more of the error than its size explains."
    wape = table["WAPE"].values[worst]
    text = f"{worst_name} has the most error beyond what its size explains: {shares(worst)}"
    text += "." if np.isnan(wape) else f" (WAPE {rate(wape)})."
    if errors[most] > errors[worst] * (1 + 1e-9):
        text += f" {most_name} has the most in all, {shares(most)}."
    return text


def _highest(study: Study, shares: Floats) -> tuple[int, str]:
    """The first group that has the highest share, and its name, which tells of any tie."""
    assert study.groups is not None
    tied = np.flatnonzero(shares >= np.nanmax(shares) - ROUNDING)
    name = spoken_names(study.group_keys, study.groups.grouping.firsts[tied[:1]])[0]
    return int(tied[0]), name + f" (tied with {counted(len(tied) - 1, 'other')})" * (len(tied) > 1)
