"""Which measures a report shows: its kind's own, or those that the user named."""

from collections.abc import Sequence
from dataclasses import replace

from xlmetrics.core.errors import MetricError, UserError
from xlmetrics.core.measure import Measure
from xlmetrics.core.measure_list import choose
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.measures.fit import kge_and_parts
from xlmetrics.report.reading import Extract
from xlmetrics.text.wording import listed

USUAL_MEASURES = choose("RMSE,MSE,MAE,BIAS,MAPE,WAPE,RSQUARED")
PLANNERS_MEASURES = choose("ACCURACY,PBIAS,WAPE")
#: Each kind's own, if the user names none. The folder `kinds` has the rest of each kind.
_MEASURES_OF = {
    "general": USUAL_MEASURES,
    "planning": [*PLANNERS_MEASURES, MEASURES["RMSE"]],
    "hydrology": choose("NSE,KGE,LOGNSE,PBIAS,RSR,RMSE"),
    "agreement": choose("CCC,RMSE,MAE"),
    "validation": choose("RMSE,MAE,BIAS,RSQUARED"),
}
#: The sentences quote these, whichever are shown.
QUOTED = choose("RMSE,MAE,BIAS,WAPE,PBIAS,ACCURACY")
#: Their sign says which way the predictions miss, and other tools may have it the other way round.
BIASES = ("BIAS", "PBIAS", "MPE", "TRACKING", "NMBE")
#: What errors alone can give. Their sign may be either way round, so there is no bias.
_OF_ERRORS = ("RMSE", "MSE", "MAE", "SSE", "SAE", "MEDAE", "MAXAE", "MAD")


def _kge_part(place: int, name: str) -> Measure:
    kge = MEASURES["KGE"]
    return replace(kge, name=name, arithmetic=lambda s, version: kge_and_parts(s, version)[place])


KGE_PARTS = list(map(_kge_part, (1, 2, 3), ("Correlation", "Spread ratio", "Mean ratio")))


def measures_of(found: Extract, kind: str, named: str | None) -> list[Measure]:
    has_weights = found.data.weights is not None
    if not named:
        own = allowed(found, _MEASURES_OF[kind])
        return [each for each in own if not has_weights or "weights" in each.parameters]
    try:
        chosen = choose(named, weights=has_weights, history=True)
    except MetricError as error:
        raise UserError(str(error)) from error
    if chosen != allowed(found, chosen):
        what = "Directions give" if found.angles else "A column of errors alone gives"
        raise UserError(f"{what} only {listed(_without_values(found))}.")
    return chosen


def allowed(found: Extract, measures: Sequence[Measure]) -> list[Measure]:
    """Those that this data can have."""
    return [each for each in measures if found.has_values or each.name in _without_values(found)]


def _without_values(found: Extract) -> tuple[str, ...]:
    return _OF_ERRORS if found.errors_only else (*_OF_ERRORS, "BIAS")
