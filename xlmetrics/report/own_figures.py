"""Checks the figures that the sheet's author has worked out against the report's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import isfinite

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.keys import group_by
from xlmetrics.core.measure import Measure, Unit
from xlmetrics.core.measure_list import choose_one
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.core.scoring import scores
from xlmetrics.detect.proposal import Proposal
from xlmetrics.load.listing import Listing
from xlmetrics.load.part import Part
from xlmetrics.report.measures import BIASES
from xlmetrics.report.ranges import address, span_of
from xlmetrics.report.stated_figures import StatedFigure, stated_figures
from xlmetrics.text.wording import amount, counted, listed, shortened

_MOST_DISAGREEMENTS = 4


@dataclass(frozen=True)
class Comparison:
    """A figure on the sheet, beside ours for the model that is nearest to it."""

    measure: str
    cell: str
    stated: float
    agrees: bool
    model: str
    #: As a fraction, if it is a percentage.
    ours: float
    rows: int
    #: What gives ours in a cell, if plain ranges can.
    formula: str | None


def comparisons(proposal: Proposal) -> list[Comparison]:
    loaded = proposal.loaded()
    page = loaded.parts[0].actual.listing.table.page
    lists = [each for part in loaded.parts for each in part.frame.lists if each.table.page is page]
    spans = {each.table: (each.rows.min(), _last_pair(each)) for each in lists}

    def is_data(column: int, rows: Indexes) -> Mask:
        found = np.zeros(len(rows), np.bool_)
        for table, (top, bottom) in spans.items():
            in_use = loaded.used[table]
            if column in in_use or table.area.left <= column < min(in_use):
                found |= (top <= rows) & (rows <= bottom)
        return found

    by_name: dict[str, list[StatedFigure]] = {}
    for figure in stated_figures(page, is_data):
        by_name.setdefault(figure.measure, []).append(figure)
    return [c for name, figures in by_name.items() for c in _compared(loaded.parts, name, figures)]


def _last_pair(listing: Listing) -> int:
    has_numbers = np.isfinite([column.numbers for column in listing.values[:2]]).all(axis=0)
    return int(listing.rows.max(where=has_numbers, initial=0))


def own_figures(compared: Sequence[Comparison]) -> str:
    """It gives both figures where they differ, and does not guess why."""
    said = []
    same: dict[str, list[str]] = {}
    for each in compared:
        if each.agrees:
            same.setdefault(each.measure, []).append(each.cell)
    if same:
        named = "; ".join(f"{name} in {listed(cells, most=4)}" for name, cells in same.items())
        said.append(f"The same as ours: {named}.")
    differing = [each for each in compared if not each.agrees]
    said += map(_disagreement, differing[:_MOST_DISAGREEMENTS])
    if rest := [each.cell for each in differing[_MOST_DISAGREEMENTS:]]:
        said.append(f"Ours also differ from {listed(rest)}.")
    return " ".join(said)


def _disagreement(each: Comparison) -> str:
    is_share = choose_one(each.measure).unit is Unit.FRACTION
    ours = f"{amount(100 * each.ours, 5)}%" if is_share else amount(each.ours, 5)
    text = (
        f"The sheet's {each.measure} in {each.cell} is {amount(each.stated, 5)}, "
        f"but ours for {shortened(each.model)} is {ours}, on {counted(each.rows)}"
    )
    return f"{text}: {each.formula}." if each.formula else f"{text}."


def _compared(
    parts: Sequence[Part], name: str, figures: list[StatedFigure]
) -> Iterator[Comparison]:
    try:
        measure = choose_one(name)
    except MetricError:  # It needs more than two columns.
        return
    ours = [
        (part, at, *figure)
        for part in parts
        for at, figure in enumerate(_ours(part, measure))
        if isfinite(figure[0])
    ]
    for figure in figures if ours and (measure.unit is Unit.DATA or parts[0].models) else ():
        gaps = [_gap(figure.value, value, measure) for _, _, value, _ in ours]
        part, at, value, rows = ours[int(np.argmin(gaps))]
        agrees = min(gaps) <= _rounding(figure.value)
        formula = _formula(part, at, name)
        yield Comparison(
            name,
            figure.address,
            figure.value,
            agrees,
            part.data.models[at].name,
            value,
            rows,
            formula,
        )


def _ours(part: Part, measure: Measure) -> Iterator[tuple[float, int]]:
    """Each model's figure on its own rows, without weights, and how many rows those are."""
    for model in part.data.models:
        data = replace(part.data, models=(model,), weights=None)
        table = scores(data, group_by((), len(data)), [measure])
        yield float(table[measure.name].values[0]), int(table["N"].values[0])


def _gap(stated: float, ours: float, measure: Measure) -> float:
    """A percentage may be written either way, and a bias with either sign."""
    scales = (1, 100) if measure.unit is Unit.FRACTION else (1,)
    signs = (1, -1) if measure.name in BIASES else (1,)
    return min(abs(stated - sign * scale * ours) for scale in scales for sign in signs)


def _rounding(stated: float) -> float:
    """Half of its last digit, as it may have been typed in or exported as shown."""
    exponent = Decimal(f"{stated:.12g}").as_tuple().exponent
    assert isinstance(exponent, int)
    return max(min(0.5 * 10.0 ** min(exponent, 0), 0.02 * abs(stated)), 1e-6 * abs(stated), 1e-9)


def _formula(part: Part, at: int, name: str) -> str | None:
    """Only where two plain ranges hold just the scored pairs."""
    columns = [each.column for each in (part.actual, *part.models[at : at + 1])]
    if not (span := span_of(part, part.data.scored(part.data.models[at]), columns)):
        return None
    actual, *predicted = (address(part, column, span) for column in columns)
    if predicted and not np.array_equal(
        part.actual.given.numbers, part.actual.column.numbers, True
    ):
        actual = f"{predicted[0]}+{actual}"  # It holds residuals.
    return f"={name}({','.join([actual, *predicted])})"
