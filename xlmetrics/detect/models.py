"""Decides which columns are models, which may be, and which are only steps on the way to one."""

from collections.abc import Sequence
from enum import Enum, auto

from xlmetrics.detect.actuals import (
    LIKE_SIZE,
    RIVAL_SIZE,
    UNLIKE_SIZE,
    is_for_later_year,
    own_words,
)
from xlmetrics.detect.evidence import Evidence
from xlmetrics.detect.meanings import may_be_actual, meaning, subject
from xlmetrics.load.column import Column
from xlmetrics.sheet.cells import NA, CellError
from xlmetrics.sheet.header_words import (
    PREDICTING,
    Meaning,
    folded,
    is_bare_abbreviation,
    is_generic,
    names_amount,
    names_component,
    names_reference,
    names_target,
)
from xlmetrics.text.quantile_names import read_quantile

#: A column that no header marks is asked about if its miss is within this factor of a model's.
_RIVAL_MISS = 1.5


class Verdict(Enum):
    MODEL = auto()
    MAYBE = auto()
    #: Something explains it, so it is only listed as not used.
    OTHER = auto()


def is_marked(column: Column, others: Sequence[Column], evidence: Evidence) -> bool:
    """Whether its header, its formula or the author's errors mark it as a prediction."""
    said = meaning(column)
    if said is Meaning.BOUND:  # Beside Actual high, Forecast high is no bound.
        namesakes = (c for c in others if meaning(c) is Meaning.ACTUAL)
        return is_generic(column.header) and any(subject(c) == subject(column) for c in namesakes)
    if said in (*PREDICTING, Meaning.ACTUAL, Meaning.ERROR):
        return said in PREDICTING
    if any(_is_truer(other, column, evidence) for other in evidence.compared_with(column)):
        return True
    return said is not Meaning.WORKING and any(
        evidence.forecasts_from(column, source)
        and (meaning(source) is Meaning.ACTUAL or not evidence.formula(source).reads)
        and evidence.ratio(source, column) <= RIVAL_SIZE
        for source in evidence.sources(column)
    )


def _is_truer(first: Column, second: Column, evidence: Evidence) -> bool:
    """Of two columns that the author compares, whether the first has more marks of real data."""

    def marks(column: Column) -> tuple[int, ...]:
        return (
            meaning(column) is Meaning.ACTUAL,
            meaning(column) not in PREDICTING,
            names_reference(column.header),
            not evidence.formula(column).reads,
            meaning(column) is Meaning.QUANTITY,
            -int(evidence.rows(column)[0]),
            -column.number,
        )

    return marks(first) > marks(second)


def verdicts(
    actual: Column, marked: Sequence[Column], spare: Sequence[Column], evidence: Evidence
) -> dict[Column, Verdict]:
    """From left to right. The `marked` columns go with these actual values, and the `spare` may."""
    said = {model: _of_marked(actual, model, marked, evidence) for model in marked}
    sure = [model for model in marked if said[model] is Verdict.MODEL]
    for column in spare:
        if meaning(column) not in PREDICTING:
            said[column] = _of_unmarked(actual, column, sure, evidence)
        elif sure and evidence.count(actual, column) and not is_for_later_year(column, actual):
            # It is named as a prediction, and fits no column.
            is_explained = _of_marked(actual, column, marked, evidence) is Verdict.OTHER
            said[column] = Verdict.OTHER if is_explained else Verdict.MAYBE
    if not sure and not may_be_actual(actual) and Verdict.OTHER in said.values():
        # With no telling header at all, it takes every other column to follow the first.
        said = {c: each for c, each in said.items() if _starts_with_na(c) or c in marked}
    return dict(sorted(said.items(), key=lambda each: each[0].number))


def _starts_with_na(column: Column) -> bool:
    """As the output of the Analysis ToolPak's smoothing tools does, which has no header."""
    return column.cells.cell(int(column.filled[0]), 0) == CellError(NA)


def _of_marked(
    actual: Column, model: Column, marked: Sequence[Column], evidence: Evidence
) -> Verdict:
    others = [other for other in marked if other is not model]
    is_named = meaning(model) in PREDICTING
    if not is_named and any(evidence.are_copies(model, other) for other in others):
        return Verdict.MAYBE
    if evidence.has_errors(actual, model):
        is_plain = evidence.compared[frozenset((actual, model))]
        return Verdict.MODEL if is_plain else Verdict.MAYBE
    if not evidence.count(actual, model) and not evidence.are_apart(actual, model):
        # The report says that it has no prediction for any actual value.
        return Verdict.MODEL if is_named else Verdict.OTHER
    if read_quantile(model.header) and any(read_quantile(other.header) for other in others):
        return Verdict.MODEL  # A low or a high one is meant to be far off.
    if _is_component(model, evidence):
        has_final = any(is_generic(m.header) or evidence.has_errors(actual, m) for m in others)
        return Verdict.OTHER if has_final else Verdict.MAYBE
    if fed := [other for other in others if model in evidence.sources(other)]:
        # It may be a working, or one member of an ensemble. The author's errors tell.
        is_passed_over = any(evidence.has_errors(actual, other) for other in fed)
        return Verdict.MAYBE if is_named and not is_passed_over else Verdict.OTHER
    if evidence.forecasts_from(model, actual) and evidence.ratio(actual, model) <= RIVAL_SIZE:
        is_untold = not is_named and meaning(actual) is Meaning.UNKNOWN
        return Verdict.MAYBE if is_untold else Verdict.MODEL
    return Verdict.MAYBE if _may_predict_another(actual, model, others, evidence) else Verdict.MODEL


def _is_component(model: Column, evidence: Evidence) -> bool:
    """A trend or an average that goes into a forecast is not its rival."""
    decomposes = any(meaning(c) is Meaning.WORKING for c in evidence.homes[model].columns)
    is_method = meaning(model) is Meaning.METHOD
    return is_method and names_component(model.header, among_workings=decomposes)


def _may_predict_another(
    actual: Column, model: Column, others: Sequence[Column], evidence: Evidence
) -> bool:
    """Whether its place, its name or its size suggests that it predicts something else."""
    ratio, words = evidence.ratio(actual, model), own_words(actual, model)
    if evidence.are_apart(actual, model) and not all(evidence.are_apart(actual, m) for m in others):
        return True
    rivals = [other for other in others if evidence.ratio(actual, other) <= RIVAL_SIZE]
    if names_amount(words) and not all(names_amount(own_words(actual, m)) for m in rivals):
        return True  # Such as Projected stock beside Forecast.
    if "%" in model.header and any("%" not in other.header for other in rivals):
        return True  # It may be a share, or a bound.
    if rivals:
        return ratio > (RIVAL_SIZE if words else LIKE_SIZE)
    return ratio > (LIKE_SIZE if names_amount(words) else UNLIKE_SIZE)


def without_medians(models: Sequence[Column]) -> list[Column]:
    """A median beside its own forecast, with no other quantile, is no rival of that."""
    found = {model: read_quantile(model.header) for model in models}
    headers = {folded(model.header) for model in models}
    headers -= {folded(q.forecast) for q in found.values() if q and q.level != 0.5}
    return [m for m, q in found.items() if not (q and folded(q.forecast) in headers - {""})]


def _of_unmarked(
    actual: Column, column: Column, models: Sequence[Column], evidence: Evidence
) -> Verdict:
    """For a column that nothing marks, such as one headed by a planner's name."""
    if any(evidence.are_copies(other, column) for other in (actual, *models)):
        return Verdict.OTHER
    if actual.header == "y" and {"ds", "cutoff"} <= evidence.homes[column].by_header.keys():
        return Verdict.MODEL  # The cross-validations of Prophet and Nixtla have nothing else.
    is_input = any(column in evidence.sources(model) for model in models)
    if is_input or evidence.ratio(actual, column) > LIKE_SIZE:
        return Verdict.OTHER
    if names_target(column.header) and meaning(actual) is Meaning.ACTUAL and not models:
        return Verdict.MODEL
    if _starts_with_na(column):
        return Verdict.MAYBE
    if actual in evidence.sources(column):
        return Verdict.OTHER  # It is worked out from the very value that it would predict.
    if is_bare_abbreviation(column.header) and not evidence.formula(column).reads:
        return Verdict.MAYBE
    if not models:
        is_related = evidence.tracks(actual, column) or evidence.share_a_name(actual, column)
        return Verdict.MAYBE if is_related else Verdict.OTHER
    worst = max(evidence.miss(actual, model) for model in models)
    is_rival = evidence.tracks(actual, column) or not any(is_generic(m.header) for m in models)
    is_near = evidence.miss(actual, column) <= _RIVAL_MISS * worst
    return Verdict.MAYBE if is_rival and is_near else Verdict.OTHER
