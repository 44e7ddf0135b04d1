"""How to read the first sheet's table of models."""

from xlmetrics.core.measure import Unit
from xlmetrics.report.measures import BIASES
from xlmetrics.report.study import Study
from xlmetrics.text.wording import listed


def legend(study: Study) -> str:
    if not study.has_point_forecast:
        has_loss = any(found.levels for found, _ in study.quantiles[:2])
        return "PINBALL is the pinball loss, in the data's units. It is best at 0." * has_loss
    said = []
    if study.compared and not (study.kind == "hydrology" and study.spreads):
        star = ", and ★ marks the model that leads" * (study.champion is not None)
        said.append(f"The best of each measure is shaded{star}.")
    if study.in_planners_words:
        said.append(
            "WAPE is the absolute error as a share of the actual values, and accuracy is 100% less "
            "WAPE, or 0 at worst. Bias is how far the forecast's total is too high or too low."
        )
    else:
        said += _conventions(study)
    if study.data.weights is not None:
        said.append("Each row counts by its weight.")
    return " ".join(said)


def _conventions(study: Study) -> list[str]:
    measures = study.measures
    signed = [each.name for each in measures if each.name in BIASES]
    in_units = [each.name for each in measures if each.unit is Unit.DATA]
    at_one = [each.name for each in measures if each.best == 1]
    said = []
    if signed:
        said.append(
            f"Error is actual - predicted, so a positive {listed(signed, 'or')} means that the "
            "predictions are too low."
        )
    relative = [name for name in signed if name in ("PBIAS", "MPE")]
    if relative and (study.data.actual.values < 0).any():
        said.append(f"Negative actual values can reverse the sign of {listed(relative)}.")
    if in_units:
        unit = study.found.unit or "the data's units"
        said.append(f"{_are(in_units)} in {unit}.")
    if at_one:
        said.append(
            f"{_are(at_one)} best at 1{', the others at 0' * (len(at_one) < len(measures))}."
        )
    if study.kge_parts:
        said.append("KGE's parts are best at 1 too, and its ratios are simulated over observed.")
    return said


def _are(names: list[str]) -> str:
    return f"{listed(names)} {'are' if names[1:] else 'is'}"
