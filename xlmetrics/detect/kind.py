"""Proposes the kind of report, which is `general` in doubt, and asks about directions."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from xlmetrics.core.precise import Floats
from xlmetrics.core.review.error_sources import are_amounts
from xlmetrics.detect.lists import groups_in, label_name, lists_in, readable
from xlmetrics.detect.meanings import usual_cells
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.column import Column, Content
from xlmetrics.load.frame import names_in
from xlmetrics.load.listing import Listing
from xlmetrics.load.part import Part
from xlmetrics.settings.typed import changed
from xlmetrics.sheet.header_words import (
    PREDICTING,
    meaning_of,
    names_reference,
    vocabulary,
    words_of,
)

FOLD = vocabulary("folds? kfold resamples?")
REPEAT = vocabulary("repeats? reps? repetitions? seed iteration")
_GAUGE = vocabulary("gauges? gages? catchments? basins? rivers? watersheds? pegel")
#: What a gauge may be called, once the values are known to be flows.
PLACE = re.compile(f"{_GAUGE.pattern}|{vocabulary('stations? sites? outlets? reach').pattern}")
_FLOW = vocabulary(r"q\s(obs|sim) (obs|sim)\sq streamflow runoff cfs cumecs abfluss caudal")
_CUBIC_METRES_A_SECOND = re.compile(r"\bm\^?[3³][ /]s\b")
#: These are also a hospital's, or a bank's.
_MAYBE_FLOW, _SIMULATED = vocabulary("flows? discharge q"), vocabulary("sim simul*")
_PHASE = vocabulary("cal calib* val valid* verif* eval* train* test* warm* spin*")
_METHOD = vocabulary("method")
_TRADE = vocabulary(
    "products? produ[ck]t[oe]? skus? items? articles? artikel materials? parts? stores? shops? "
    "customers? regions? famil* categor* brands? depots? warehouses? departments? accounts? "
    "sales? sold demand* orders? shipments? shipped billed invoiced units qty quantity revenues? "
    "costs? budget* plan planned planner consensus fore?cast* fcst* umsatz absatz ventas ventes "
    "vendas presupuest* progno[sz]* previs* pronos* прогноз* продаж* план*"
)
#: What is forecast too, but cannot be added up.
_NO_AMOUNT = vocabulary(
    "temp temperature* wind humidity pressure rain* precip* stations? sensors? observed obs "
    "prices? rates? percent* index levels? speed"
)
#: Their zero is a convention, so a percentage of them means nothing.
TEMPERATURE = vocabulary("temp temperatur* tmax tmin celsius fahrenheit")
_DIRECTION = vocabulary("direction dir wdir wd bearing heading azimuth aspect")
_TURN = 360
#: A record has a few periods, such as warm-up, calibration and validation.
_MOST_PHASES = 4


def says(words: re.Pattern[str], texts: Iterable[str]) -> bool:
    return any(words.search(" ".join(words_of(text))) for text in texts)


def propose_kind(proposal: Proposal) -> None:
    lists = list(dict.fromkeys(each for _, own in lists_in(proposal) for each in own))
    _ask_about_directions(proposal)
    proposal.fill("kind", *_kind(proposal, lists))
    first = lists[0]
    if proposal.settings.kind == "hydrology":
        _by_gauge_and_period(proposal, first)
    elif folds := _folds(first):
        names = [label_name(proposal, first, column) for column in folds]
        for setting in ("by", "series")[: 1 if proposal.settings.time else 2]:
            _regroup(proposal, setting, names, "Its header names folds or repeats.")


def _by_gauge_and_period(proposal: Proposal, listing: Listing) -> None:
    periods = [label_name(proposal, listing, column) for column in _phases(listing)[:1]]
    places = (c for c in listing.labels if says(PLACE, [c.header]))
    gauges = [label_name(proposal, listing, c) for c in readable(places) if _varies(c)][:1]
    if not proposal.settings.time:  # No date that recurs has shown where a series ends.
        others = [name for name in proposal.settings.series or () if name not in periods]
        _regroup(proposal, "series", others or gauges, "Each gauge.")
    if periods or (gauges and not proposal.settings.by):
        by = [*(proposal.settings.series or ()), *periods]
        _regroup(proposal, "by", by, "Each period." if periods else "Each gauge.")


def _regroup(proposal: Proposal, setting: str, names: Sequence[str], why: str) -> None:
    """In place of what an earlier step proposed."""
    if getattr(proposal.given, setting) is None:
        proposal.settings = changed(proposal.settings, {setting: tuple(dict.fromkeys(names))})
        proposal.evidence[setting] = why


def _kind(proposal: Proposal, lists: Sequence[Listing]) -> tuple[str, str]:
    settings, first = proposal.settings, lists[0]
    values = [column.full_header for each in lists for column in each.values]
    series = [c for name in names_in(settings, "series") if (c := first.named(name))]
    keys = [column.header for column in series]
    if settings.angles == "yes" or settings.actual_holds == "errors":
        return "general", "It suits any errors."
    if settings.target:
        return "planning", "It has a target."
    if _folds(first):
        return "validation", "A column names folds."
    is_flow = says(_FLOW, values) or (says(_MAYBE_FLOW, values) and says(_SIMULATED, values))
    is_gauged = says(_GAUGE, keys) and says(_SIMULATED, values)
    if is_flow or is_gauged or _CUBIC_METRES_A_SECOND.search(values[0]):
        return "hydrology", "The headers speak of flows or gauges."
    if _compares_methods(values, first.values[0]) and not settings.time:
        return "agreement", "Measurements are set against a reference."
    has_series = bool(series) and (bool(settings.time) or groups_in(series) == len(first.rows))
    is_trade = says(_TRADE, values + keys) and not says(_NO_AMOUNT, values + keys)
    sign = -1 if settings.negate == "actual" else 1
    if has_series and is_trade and are_amounts(sign * first.values[0].numbers):
        return "planning", "Several series of amounts, with a planner's headers."
    return "general", "No other kind plainly fits."


def _compares_methods(headers: Sequence[str], actual: Column) -> bool:
    predicts = any(meaning_of(header) in PREDICTING for header in headers[1:])
    varies = np.fmax.reduce(actual.numbers) > np.fmin.reduce(actual.numbers)
    is_reference = names_reference(headers[0]) or says(_METHOD, headers[:1])
    return is_reference and bool(varies) and not predicts


def _folds(listing: Listing) -> list[Column]:
    """The repeats, if there are such, and the folds."""
    repeats, folds = (
        [c for c in readable(c for c in listing.labels if says(words, [c.header])) if _varies(c)]
        for words in (REPEAT, FOLD)
    )
    # Fold change is a measured value, and leaving one out makes no groups.
    folds = [column for column in folds if 2 * groups_in([column]) <= len(listing.rows)]
    return list(dict.fromkeys([*repeats[:1], folds[0]])) if folds else []


def _varies(column: Column) -> bool:
    return len(column.key.labels) > 1


def _phases(listing: Listing) -> list[Column]:
    """Columns whose labels are such as Calibration and Validation."""
    texts = (column for column in listing.labels if column.holds is Content.TEXT)
    named = (c for c in texts if all(says(_PHASE, [str(cell)]) for cell in set(usual_cells(c))))
    return [column for column in readable(named) if 1 < len(column.key.labels) <= _MOST_PHASES]


def is_on_circle(proposal: Proposal, part: Part) -> bool:
    """Beside a quantity that is named as a direction, a speed is none."""

    def is_named(each: Part) -> bool:
        return says(_DIRECTION, (s.column.full_header for s in (each.actual, *each.models)))

    if proposal.settings.angles != "yes":
        return False
    return is_named(part) or not any(map(is_named, proposal.loaded().quantities))


def _ask_about_directions(proposal: Proposal) -> None:
    for _, lists in lists_in(proposal) if proposal.is_open("angles") else ():
        columns = [column for each in lists for column in each.values]
        named = [column for column in columns if says(_DIRECTION, [column.full_header])]
        if named and _may_wrap(np.concatenate([column.numbers for column in columns])):
            proposal.ask(
                f"{named[0]} looks like directions. Are the values degrees on a circle?",
                [
                    Answer("Yes, 350 misses 10 by 20", {"angles": "yes"}),
                    Answer("No, 350 misses 10 by 340", {"angles": "no"}),
                ],
            )
            return


def _may_wrap(values: Floats) -> bool:
    """Codes such as -999 are no angles. Only those half a turn apart are nearer the other way."""
    angles = values[np.abs(values) <= _TURN]
    are_most = 2 * len(angles) > np.count_nonzero(~np.isnan(values))
    return bool(are_most and np.ptp(angles) > _TURN / 2)
