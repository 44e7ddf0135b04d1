"""Finds models whose headers say that they cannot be set against the actual values as they are."""

from dataclasses import replace

from xlmetrics.detect.candidates import Candidate
from xlmetrics.load.column import Column
from xlmetrics.sheet.header_words import names_next_period, names_running_total
from xlmetrics.text.units import unit_in


def doubting_unlike(found: Candidate) -> Candidate:
    unlike = [model for model in found.models if how_unlike(found, model)]
    models = [model for model in found.models if model not in unlike]
    return replace(found, models=models, maybe=[*unlike, *found.maybe])


def how_unlike(found: Candidate, model: Column) -> str:
    """In words that can follow "because". They are empty if nothing is wrong."""
    ours, theirs = found.actual.full_header, model.full_header
    if (unit := unit_in(ours)) and unit_in(theirs) not in (unit, ""):
        return "their units differ"
    if names_running_total(ours) != names_running_total(theirs):
        return "only one is a running total"
    if names_next_period(theirs) and not names_next_period(ours):
        # One that starts a row later has been moved to the period that it is for.
        first, other = (found.evidence.rows(column)[:1] for column in (found.actual, model))
        if (other <= first).any():
            return "each value may be for the next period"
    return ""
