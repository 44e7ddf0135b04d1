"""The quantities whose actual values are in one table, and whose predictions are in another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from xlmetrics.detect.actuals import LIKE_SIZE, is_amount
from xlmetrics.detect.candidates import Candidate, candidates_among
from xlmetrics.detect.evidence import Evidence
from xlmetrics.detect.meanings import meaning, subject
from xlmetrics.detect.one_table import NOT_VALUES, given_columns, values_in
from xlmetrics.detect.wide import gather_labels
from xlmetrics.load.column import Column, Content
from xlmetrics.load.listing import title_of
from xlmetrics.load.table import Table
from xlmetrics.settings import Settings
from xlmetrics.sheet.header_words import (
    PREDICTING,
    TRUTHFUL,
    Meaning,
    meaning_of,
    names_price,
    names_target,
    names_units_or_money,
)

#: Of a sheet's tables, so many of the largest are tried against each other.
_MOST_TRIED = 8


def list_values(table: Table, given: Settings) -> list[Column]:
    """Among a list's labels, a number with no telling header is a code; and a price is a weight."""
    values = [column for column in values_in(table, given) if meaning(column) not in NOT_VALUES]
    labels = [c.number for c in table.columns if c.holds in (Content.TEXT, Content.DATES)]
    last = max(labels, default=table.area.left)
    untold = {c for c in values if meaning(c) is Meaning.UNKNOWN}
    likely = [
        c for c in values if c not in untold or (c.number > last and not names_price(c.header))
    ]
    return likely or values


def in_two_tables(ours: Table, theirs: Table, given: Settings) -> list[Candidate]:
    """The second is known to have the predictions, so its headers need not say so."""
    if not (named := given_columns(ours, theirs, given)):
        return []
    actual, models = named
    truths = [actual] if actual else list_values(ours, given)
    others = models or list_values(theirs, given)
    others = models or gather_labels(theirs, others, ours) or others
    evidence = Evidence(dict.fromkeys(truths, ours) | dict.fromkeys(others, theirs))
    if models or any(meaning(column) in PREDICTING for column in others):
        found = candidates_among(evidence, truths, others, actual=actual, models=models)
    else:
        found = _by_name(evidence, truths, others)
    plans = models or [column for column in others if meaning(column) in PREDICTING]
    plans = plans or [column for column in others if names_target(column.header)]
    is_plan = plans and all(evidence.ratio(plans[0], each) <= LIKE_SIZE for each in plans[1:])
    # Lines are smaller than the plan of their month. Their sums are compared later.
    may_be_lines = is_plan and ours.height > theirs.height
    if len(truths) > 1 and may_be_lines and len(found) < 2:
        return _among_amounts(evidence, truths, plans, found)
    if len(truths) > 1 or not truths or meaning(truths[0]) in PREDICTING:
        return found
    if may_be_lines and not any(each.models for each in found):
        found = [_for_lines(truths[0], plans, evidence)]
    unlike = [Candidate(truths[0], [], evidence, maybe=others)] if others else []
    return [replace(each, is_enough=True) for each in found] or unlike


def _for_lines(actual: Column, plans: list[Column], evidence: Evidence) -> Candidate:
    """Forecast value is no sure rival of Forecast quantity, even if they are of one size."""
    named = [column for column in plans if names_units_or_money(column.header)]
    maybe = [column for column in named if subject(column) != subject(plans[0])]
    return Candidate(actual, [c for c in plans if c not in maybe], evidence, maybe=maybe)


def _among_amounts(
    evidence: Evidence, truths: list[Column], plans: list[Column], found: list[Candidate]
) -> list[Candidate]:
    """A line's size does not tell whether the plan is for its quantity or for its value."""
    amounts = list(filter(is_amount, truths))
    named = [column for column in truths if evidence.share_a_name(column, plans[0])]
    stated = [
        column for column in amounts if meaning(column) is Meaning.ACTUAL and not subject(column)
    ]
    likely = [each.actual for first in found for each in (first, *first.rivals)]
    pool = named or stated or [*dict.fromkeys([*likely, *amounts])]
    if not amounts or (pool == likely and found[0].models):
        return found

    def distance(column: Column) -> tuple[float, int]:
        ratio = np.nansum(np.abs(column.numbers)) / np.nansum(np.abs(plans[0].numbers))
        return abs(np.log(ratio)), column.number

    first = found[0] if found and found[0].models else _for_lines(pool[0], plans, evidence)
    maybe = [column for column in first.maybe if column not in truths]
    best, *rivals = (
        Candidate(each, first.models, evidence, maybe=maybe) for each in sorted(pool, key=distance)
    )
    is_sure = best.actual in named or meaning(best.actual) in TRUTHFUL
    return [replace(best, rivals=rivals, is_named=is_sure, is_enough=is_sure)]


def _by_name(evidence: Evidence, truths: list[Column], others: list[Column]) -> list[Candidate]:
    """Namesakes are sure if they leave nothing over in one of the tables."""
    pairs = {
        other: found[0]
        for other in others
        if (found := candidates_among(evidence, truths, [], models=[other]))
    }
    if len(others) == 1:
        return list(pairs.values())
    same = [each for each in pairs.values() if evidence.share_a_name(each.actual, each.models[0])]
    is_whole = len(same) == len(others) or len({each.actual for each in same}) == len(truths)
    grouped: dict[Column, Candidate] = {}
    for each in same if is_whole else pairs.values():
        known = grouped.get(each.actual, replace(each, models=[], is_named=each in same))
        sure, maybe = (each.models, []) if each in same else ([], each.models)
        grouped[each.actual] = replace(known, models=known.models + sure, maybe=known.maybe + maybe)
    return list(grouped.values())


def across_tables(tables: Sequence[Table], given: Settings) -> list[Candidate]:
    """On one sheet. Only a title such as Forecast says that a table has predictions."""
    largest = sorted(tables, key=lambda table: table.height * len(table.columns))[-_MOST_TRIED:]
    found: dict[Table, Candidate] = {}
    for ours, theirs in permutations([table for table in tables if table in largest], 2):
        says_so = [meaning_of(title_of(table)) in PREDICTING for table in (ours, theirs)]
        headers = (meaning(column) for column in list_values(theirs, given))
        if says_so[0] or not (says_so[1] or given.predicted or Meaning.PREDICTED in headers):
            continue
        for each in (e for e in in_two_tables(ours, theirs, given)[:1] if e.is_named and e.models):
            if ours.area.overlap(theirs.area) and each.actual.number == each.models[0].number:
                continue  # Columns that start on different rows have made two tables of one.
            if earlier := found.get(ours):
                evidence = Evidence({**earlier.evidence.homes, **each.evidence.homes})
                each = replace(earlier, models=earlier.models + each.models, evidence=evidence)
            found[ours] = replace(each, is_enough=says_so[1])
    return list(found.values())
