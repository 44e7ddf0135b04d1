"""Asks about values whose signs are opposite, as where a ledger has its sales as credits."""

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Floats
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.settings import NONE
from xlmetrics.text.quantile_names import read_quantile

#: With fewer pairs, opposite signs are no surprise.
_FEWEST_PAIRS = 3
#: A whole column is reversed if this share of it is. The rest may be returns.
_NEARLY_ALL = 0.9
#: Some rows are reversed if their signs make the misses this many times as large.
_TIMES_WORSE = 3


def ask_about_signs(proposal: Proposal) -> None:
    if not proposal.is_open("negate") or proposal.settings.actual_holds == "errors":
        return
    try:
        parts = proposal.loaded().parts
    except UserError:  # A later step asks about the cells, or says what is wrong.
        return
    names, pairs = [], []
    for part in parts:
        data = part.with_gaps
        for scored, model in zip(part.models, data.models, strict=False):
            if (quantile := read_quantile(scored.column.header)) and quantile.level != 0.5:
                continue  # A low one may well be negative.
            rows = data.scored(model) & (data.actual.values != 0) & (model.values != 0)
            names.append(f"{part.actual.column} and {scored.column}")
            pairs.append((data.actual.values[rows], model.values[rows]))
    as_written = Answer("Score them as they are", {"negate": NONE})
    if pairs and all(_are_opposite(*pair) for pair in pairs):
        sides = {"actual": "the actual values", "predicted": "the predictions"}
        answers = [Answer(f"Reverse {what}", {"negate": side}) for side, what in sides.items()]
        if sum(np.sum(actual) for actual, _ in pairs) > 0:
            answers.reverse()
        doubt = f"{names[0]} have opposite signs. Is one stored in reverse, as credits are?"
        proposal.ask(doubt, [*answers, as_written])
        return
    for name, pair in zip(names, pairs, strict=True):
        if _are_opposite(*pair) or _have_reversed_rows(*pair):
            doubt = f"{name} have opposite signs in rows that may be credits."
            proposal.ask(f"{doubt} If so, correct the signs first. Are they right?", [as_written])
            return


def _are_opposite(actual: Floats, predicted: Floats) -> bool:
    is_long = len(actual) >= _FEWEST_PAIRS
    return is_long and bool(np.mean((actual < 0) != (predicted < 0)) >= _NEARLY_ALL)


def _have_reversed_rows(actual: Floats, predicted: Floats) -> bool:
    """A ledger's revenue is negative and its costs positive, but a budget has both positive."""
    if len(actual) < _FEWEST_PAIRS or (actual < 0).any() == (predicted < 0).any():
        return False
    unsigned = np.abs(np.abs(actual) - np.abs(predicted)).sum()  # It is 0 for classes, -1 and 1.
    return bool(0 < _TIMES_WORSE * unsigned < np.abs(actual - predicted).sum())
