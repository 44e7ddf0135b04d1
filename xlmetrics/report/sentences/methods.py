"""The Methods paragraph, ready to paste into a paper."""

import re
from collections import Counter
from collections.abc import Sequence

from xlmetrics import __version__
from xlmetrics.core.measure import Measure
from xlmetrics.core.review.spreads import base_name
from xlmetrics.report.naming import actual_name, key_names, main_lag_name, model_name
from xlmetrics.report.study import Study
from xlmetrics.text.wording import counted, listed, shortened

#: In a measure's docstring, as in: Nash and Sutcliffe (1970), J. Hydrology 10, 282.
_REFERENCE = re.compile(r"[A-Z][\w ,]+ \(\d{4}\)(?:, [^;]+? \d+, \d+)?")
#: What the one option that may be omitted, that of LOGNSE, then is.
_OFFSET = "mean(actual) / 100"
#: What KGE's formula means by the spread, in the version of each year.
_SPREADS = {2009: "standard deviation", 2012: "coefficient of variation"}
_ITS_SOURCE = "Diebold and Mariano (1995), J. Business & Economic Statistics 13, 253"
_THE_TEST = (
    "The best model's lead was tested with xlmetrics' own adaptation of the Diebold-Mariano test, "
    "which allows for errors that depend on each other."
)


def methods(study: Study, further: Sequence[str], cited: Sequence[str], *, is_tested: bool) -> str:
    """`further` tells of what else this report does, and `cited` has the sources of that."""
    if is_tested:
        further, cited = [*further, _THE_TEST], [*cited, _ITS_SOURCE]
    names = [shortened(model.name) for model in study.series.data.models]
    said = [
        f"{listed(names, most=6)} {'were' if names[1:] else 'was'} compared with "
        f"{actual_name(study)} in xlmetrics {__version__}."
    ]
    if study.found.errors_only:
        said = [f"The errors in {actual_name(study)} were scored in xlmetrics {__version__}."]
    if period := study.found.summed_by:
        over = "over all the periods" if period == "all" else f"by {period}"
        said.append(f"The values of each series were first added up {over}.")
    whose = f" for {model_name(study)}" * (not study.same_rows)
    said.append(f"The scores{whose} rest on {counted(int(study.figure('N')))}.")
    said.append(_left(study))
    if study.lag:
        said.append(f"They are for {main_lag_name(study)}.")
    if study.compared and not study.same_rows:
        rows = counted(int(study.compared["N"].values[0]))
        said.append(f"Models were ranked on the {rows} that all of them have.")
    if study.data.weights is not None:
        said.append(f"Rows were weighted by {shortened(study.found.weight_name) or 'weight'}.")
    if study.found.angles:
        said.append("Each error was taken the short way round the circle, in degrees.")
    if study.found.is_duration:
        said.append(f"Durations are in {study.found.unit}.")
    measures = study.measures if study.has_point_forecast else []
    if measures and not study.found.errors_only:
        said.append(f'In the formulas, "actual" is {actual_name(study)}.')
    said += map(_definition, measures)
    if study.spreads:
        apart = listed([each.measure.name for each in study.spreads])
        said.append(f"Each {key_names(study.spread_keys)} was scored by itself for {apart}.")
    sources = dict.fromkeys([*cited, *(found for each in measures for found in _references(each))])
    references = f"References: {'; '.join(sources)}." * bool(sources)
    return " ".join(filter(None, [*said, *further, references]))


def _source(measure: Measure) -> str:
    """Its docstring's second paragraph, which has the formula and then its source."""
    _, second, *_ = *(measure.arithmetic.__doc__ or "").split("\n\n"), ""
    return " ".join(second.split())


def _references(measure: Measure) -> list[str]:
    """Of a measure that has versions, only that of the version in use."""
    year = str(measure.options.get("version", ""))
    return [found for found in _REFERENCE.findall(_source(measure)) if year in found]


def _definition(measure: Measure) -> str:
    formula = re.split(r"[.;](?: |$)", _source(measure))[0]
    if base_name(measure) == "KGE":
        spread = _SPREADS[int(measure.options["version"] or 0)]
        formula += f", where ratios are predicted over actual, and the spread is the {spread}"
    options = [
        f"{name} {_OFFSET if value is None else value}"
        for name, value in measure.options.items()
        if value is not False and name != "version"
    ]
    given = f", with {listed(options)}" if options else ""
    return f"{measure.title} ({measure.name}) is {formula}{given}."


def _left(study: Study) -> str:
    """A row counts under its first reason."""
    counts: Counter[str] = Counter()
    seen: dict[str, set[int]] = {}
    for each in study.found.left_out:
        new = set(each.rows) - seen.setdefault(each.source, set())
        seen[each.source] |= new
        counts[each.why] += len(new)
    if not counts:
        is_cut = study.settings.start or study.settings.through
        return f"No row{' of the chosen periods' * bool(is_cut)} was left out."
    reasons = [f"{counted(count)} ({why})" for why, count in counts.most_common() if count]
    return f"Left out of some or all figures: {listed(reasons, most=5)}."
