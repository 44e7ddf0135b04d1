"""The quantities that one table has, with their models beside them."""

from collections.abc import Sequence

from xlmetrics.detect.actuals import LIKE_SIZE
from xlmetrics.detect.candidates import Candidate, candidates_among
from xlmetrics.detect.evidence import Evidence
from xlmetrics.detect.meanings import is_label, meaning
from xlmetrics.detect.named_columns import given_column, named_in
from xlmetrics.detect.names import name_of
from xlmetrics.detect.residuals import lone_errors, with_residuals
from xlmetrics.detect.wide import gather_periods, scenario_column
from xlmetrics.load.column import Column, Content
from xlmetrics.load.frame import LABEL_SETTINGS, names_in
from xlmetrics.load.table import Table
from xlmetrics.settings import Settings
from xlmetrics.sheet.header_words import PREDICTING, Meaning, names_price

NOT_VALUES = (Meaning.ERROR, Meaning.BOUND)


def values_in(table: Table, given: Settings) -> list[Column]:
    """The columns of numbers that do not merely label the rows, with periods gathered."""
    names = [name for setting in LABEL_SETTINGS for name in names_in(given, setting)]
    taken = {column for name in names for column in named_in(table, name)}
    numeric = [c for c in table.columns if c.holds is Content.NUMBERS and c not in taken]
    if wide := gather_periods(table, numeric):
        return wide
    values = [column for column in numeric if not is_label(column)]
    if table.page.picked and len(values) < 2:  # Counts and dates may be predicted too.
        dates = [column for column in table.columns if column.holds is Content.DATES]
        return [c for c in numeric if c in values or meaning(c) is Meaning.UNKNOWN] or dates
    return values


def given_columns(
    ours: Table, theirs: Table, given: Settings
) -> tuple[Column | None, list[Column]] | None:
    """The actual values and the models as far as they are named; None if the tables lack one."""
    actual = [given_column(ours, name) for name in (given.actual or ())[:1]]
    models = [given_column(theirs, name) for name in given.predicted or ()]
    if None in (*actual, *models):
        return None
    return next(iter(actual), None), [model for model in models if model]


def in_one_table(table: Table, given: Settings) -> list[Candidate]:
    if not (named := given_columns(table, table, given)):
        return []
    actual, models = named
    fixed = [*filter(None, [actual]), *models]
    numbers = {column.number for column in fixed}
    values = [column for column in values_in(table, given) if column.number not in numbers]
    evidence = Evidence(dict.fromkeys([*fixed, *values], table))
    if not actual and (regression := with_residuals(evidence)):
        return regression
    found = candidates_among(evidence, values, values, actual=actual, models=models)
    if not any(each.models for each in found):
        found = _by_scenario(table, fixed or values, evidence, given) or found
    if table.page.picked and not fixed and not any(each.needs for each in found):
        found = _as_picked(evidence, found)
    return found or lone_errors(evidence)


def _by_scenario(
    table: Table, values: Sequence[Column], evidence: Evidence, given: Settings
) -> list[Candidate]:
    """Where a column says which rows are actual, each column of values is its own model."""
    needs = {"model_column": given.model_column or "", "actual_label": given.actual_label or ""}
    if not all(needs.values()):
        if given.model_column == "" or not (found := scenario_column(table)):
            return []
        needs = {"model_column": name_of(found[0], table, [table]), "actual_label": found[1]}
    values = [c for c in values if meaning(c) not in NOT_VALUES and not names_price(c.header)]
    values = [column for column in values if column.header] or values  # An index has none.
    why, is_alone = "a column says which rows are actual", len(values) == 1
    return [Candidate(c, [c], evidence, why, is_named=is_alone, needs=needs) for c in values]


def _as_picked(evidence: Evidence, found: list[Candidate]) -> list[Candidate]:
    """Columns that the user picked are all meant. Where nothing else tells, the first is actual."""
    usable = [
        c for c in evidence.homes if c not in evidence.errors and meaning(c) is not Meaning.ERROR
    ]
    if len(found) > 1 or len(usable) < 2 or any(each.rivals and each.is_named for each in found):
        return found
    actual = min(usable, key=lambda c: (meaning(c) is not Meaning.ACTUAL, meaning(c) in PREDICTING))
    if found and found[0].is_named and found[0].models:
        actual = found[0].actual
    rest = [column for column in usable if column is not actual]
    known = {*found[0].models, *found[0].maybe} if found else set()
    alike = [
        c for c in rest if evidence.ratio(actual, c) <= LIKE_SIZE and not names_price(c.header)
    ]
    known |= {c for c in alike if meaning(c) in (Meaning.UNKNOWN, Meaning.QUANTITY, *PREDICTING)}
    models = [column for column in rest if column in known] or rest
    return [Candidate(actual, models, evidence, "you selected these columns")]
