"""The proposer's one entry, `propose`, and its steps in order."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlmetrics.core.errors import MetricError, UserError
from xlmetrics.detect.columns import propose_columns
from xlmetrics.detect.finer_table import propose_period
from xlmetrics.detect.fiscal_years import propose_year_start
from xlmetrics.detect.kind import propose_kind
from xlmetrics.detect.labels import propose_fill_down, propose_labels
from xlmetrics.detect.lookup_keys import propose_lookup_keys
from xlmetrics.detect.match_keys import propose_keys
from xlmetrics.detect.missing_rows import ask_about_missing_rows
from xlmetrics.detect.partial_periods import settle_small_last_period
from xlmetrics.detect.placeholders import propose_gaps
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.detect.rival_dates import ask_which_date
from xlmetrics.detect.selection import ask_about_hidden_rows, ask_about_price
from xlmetrics.detect.signs import ask_about_signs
from xlmetrics.detect.summary_rows import propose_rows
from xlmetrics.detect.two_sheets import propose_sheets
from xlmetrics.load.join import NothingToScore
from xlmetrics.load.part import BadCells
from xlmetrics.load.references import reference_in
from xlmetrics.load.sources import Sources
from xlmetrics.load.table import ColumnsNotFound
from xlmetrics.settings import Settings
from xlmetrics.settings.stored import Stored
from xlmetrics.settings.typed import changed, stated
from xlmetrics.sheet.display import label

_STEPS = (
    ask_about_hidden_rows,
    propose_rows,
    propose_fill_down,
    propose_lookup_keys,
    ask_which_date,
    propose_year_start,
    propose_keys,
    propose_labels,
    propose_period,
    propose_kind,
    propose_gaps,
    ask_about_signs,
    settle_small_last_period,
    ask_about_missing_rows,
    ask_about_price,
)


def propose(sources: Sources, given: Settings) -> Proposal:
    """Some faults of the cells are met only later, by `Proposal.loaded`."""
    proposal = Proposal(sources, given, given)
    if (found := reference_in((given.actual or ("",))[0])) and found.sheet:
        proposal.fill("sheet", found.sheet, "The actual values are there.")
    if sources.forecasts or given.forecast_sheet:
        propose_sheets(proposal)
    elif proposal.is_open("sheet") and len(sources.actuals.sheet_names) > 1:
        return _on_some_sheet(proposal)
    return _completed(proposal)


def like(stored: Stored, sources: Sources, given: Settings) -> Settings:
    """Another report's settings, for these sheets. Those that are `given` override them."""

    def overridden(settings: Settings) -> Settings:
        if not sources.actuals.sheet_names:
            settings = replace(settings, sheet=None)
        if sources.lookups and not set(settings.lookup or ()) <= {*sources.actuals.sheet_names}:
            settings = replace(settings, lookup=None)  # They have come as files this time.
        if not (sources.forecasts or sources.actuals).sheet_names:
            settings = replace(settings, forecast_sheet=None)
        if (given.actual or given.predicted) and len(settings.actual or ()) > 1:
            settings = replace(settings, actual=None, predicted=None)  # They go in pairs.
        return changed(settings, stated(given))

    same = overridden(stored.for_same_cells)
    with suppress(UserError):
        if sources.fingerprint(same) == stored.fingerprint:
            return same
    return overridden(stored.lasting)


def _completed(proposal: Proposal) -> Proposal:
    with np.errstate(all="ignore"):
        try:
            propose_columns(proposal)
            for step in _STEPS:
                step(proposal)
        except MetricError as error:
            raise BadCells(error) from error
        except UserError:
            if not proposal.questions:  # Else another answer may lead on.
                raise
    return proposal


def _on_some_sheet(proposal: Proposal) -> Proposal:
    """The first sheet if it can be scored, else the only other that can."""
    found: list[Proposal] = []
    problems: list[UserError] = []
    for name in proposal.sources.actuals.sheet_names:
        attempt = Proposal(proposal.sources, proposal.given, proposal.given)
        attempt.fill("sheet", name, "The first sheet that can be scored.")
        try:
            _completed(attempt)
            with suppress(BadCells):
                attempt.loaded()
        except (ColumnsNotFound, NothingToScore) as problem:
            problems.append(problem)
        except UserError:
            if not problems:
                raise
        else:
            if not problems:
                return attempt
            found.append(attempt)
    if not found:
        book = proposal.sources.actuals
        raise problems[
            next((at for at, n in enumerate(book.sheet_names) if book.page(n).columns), 0)
        ]
    if len(found) > 1:
        sheets = [str(each.settings.sheet) for each in found]
        found[0].questions.clear()  # They are about a sheet that may not be meant.
        answers = [Answer(label(name), {"sheet": name}) for name in sheets]
        found[0].ask("Several sheets can be scored. Which is meant?", answers)
    return found[0]
