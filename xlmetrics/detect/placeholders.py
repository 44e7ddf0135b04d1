"""Proposes leaving out values that stand for "no value": codes, zeros and copies."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlmetrics.core.doubts import Doubt, Sign, doubts_in_time, missing_code
from xlmetrics.core.errors import UserError
from xlmetrics.core.precise import Mask
from xlmetrics.detect.formulas import formula_at
from xlmetrics.detect.lists import lists_in, readable
from xlmetrics.detect.meanings import counts_rows
from xlmetrics.detect.names import cells_named
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.column import Column, Content
from xlmetrics.load.gaps import cleared, coded_gaps
from xlmetrics.load.moved_cells import spots_of
from xlmetrics.load.part import BadCells, Part, Scored
from xlmetrics.load.periods import period_name
from xlmetrics.load.references import among_cells, on_sheet, places_in, reference_in
from xlmetrics.settings import NONE
from xlmetrics.sheet.cells import NA, FormulaError
from xlmetrics.sheet.display import label
from xlmetrics.sheet.header_words import Meaning, bare_meaning, folded, names_status
from xlmetrics.sheet.values import Values
from xlmetrics.text.wording import counted

#: A column with more distinct labels than this holds names, not each row's status.
_MOST_STATUSES = 6


def propose_gaps(proposal: Proposal) -> None:
    if NONE not in (proposal.settings.na or ()):
        _propose_codes(proposal)
    with suppress(UserError):  # The loader says it again when the report is made.
        try:
            proposal.loaded()
        except BadCells as problem:
            if not isinstance(problem.reason, FormulaError) or problem.reason.code != NA:
                raise
            answer = Answer("Leave out such rows", {"na": (NA,)})
            proposal.ask(f"{problem} Or is it just a missing value?", [answer])
        seen = set()
        for part in proposal.loaded().parts:
            for series, doubt in _doubts(part):
                if (identity := (series, doubt.sign)) not in seen:
                    seen.add(identity)
                    _settle(proposal, part, series, doubt)


def _propose_codes(proposal: Proposal) -> None:
    found = list(_codes(proposal))
    settled = dict.fromkeys(code for code, doubt, _ in found if doubt.settled)
    for code in settled:
        proposal.add("na", code, "")
    for code, _, where in found:
        if code not in (proposal.settings.na or ()):
            proposal.ask(
                f"{where}, far from its other values. What is it?",
                [
                    Answer("A missing value: leave it out", {"na": (code,)}),
                    Answer("A real value: score it", {"na": (*settled, NONE)}),
                ],
            )


def _codes(proposal: Proposal) -> Iterator[tuple[str, Doubt, str]]:
    """Each one as a user would type it, with the doubt and with words for where it is."""
    for column in (c for _, lists in lists_in(proposal) for each in lists for c in each.values):
        values = Values(column.name, column.cells)
        numbers = cleared(values, coded_gaps(values, proposal.settings.na or ())).numbers
        while doubt := missing_code(numbers):
            first = int(doubt.rows.argmax())
            code = repr(float(numbers[first])).removesuffix(".0")
            yield code, doubt, f"{column} has {code} at {values.place(first)}"
            numbers = np.where(doubt.rows, np.nan, numbers)


def _doubts(part: Part) -> Iterator[tuple[Scored, Doubt]]:
    truth = part.actual.values.numbers
    is_ordered = bool(part.data.time) or any(map(counts_rows, part.actual.listing.labels))
    is_list = not is_ordered and any(c.holds is Content.TEXT for c in part.actual.listing.labels)
    if (still_open := _not_actual(part)).any():
        yield part.actual, Doubt(Sign.NOT_ACTUAL, still_open, settled=False)
        truth = np.where(still_open, np.nan, truth)
    for model in part.models:
        values = model.values.numbers
        paired = np.isfinite(truth + values)
        doubts = list(doubts_in_time(truth, values, part.periods))
        if all(doubt.sign is not Sign.COPIED for doubt in doubts) and _is_seeded(
            part, model, paired
        ):
            doubts.append(Doubt(Sign.COPIED, np.arange(len(paired)) == paired.argmax(), True))
        for doubt in doubts:
            # Rows in no order, such as the lines of a budget, have no first or last periods.
            is_all = doubt.sign is Sign.COPIED and bool(doubt.rows[paired].all())
            if is_all or not is_list:
                is_sure = doubt.settled and (is_ordered or doubt.sign is Sign.COPIED)
                series = part.actual if doubt.sign is Sign.OPEN_PERIODS else model
                yield series, replace(doubt, settled=is_sure)


def _is_seeded(part: Part, model: Scored, paired: Mask) -> bool:
    """Whether the first prediction's formula just points at the actual value beside it."""
    page, first = model.listing.table.page, np.flatnonzero(paired)[:2]
    if len(first) < 2 or part.actual.values.numbers[first[0]] != model.values.numbers[first[0]]:
        return False
    cells = spots_of(model.column.cells)[:, first].T.tolist()
    seed, second = (formula_at(page, *page.on_sheet(*cell)) for cell in cells)
    # A budget line may be set to its actual value too, but no other line is built on it.
    return seed.is_copy and any(min(offsets) < 0 for offsets in second.reads.values())


def _not_actual(part: Part) -> Mask:
    """The pairs that a column marks as not yet actual, as a rolling outlook's Status does."""
    listing, rows = part.actual.listing, part.frame.origins[0]
    texts = (c for c in listing.labels if c.holds is Content.TEXT)
    few = (c for c in texts if np.count_nonzero(np.bincount(c.cells.codes[:, 0])) <= _MOST_STATUSES)
    for column in readable(few) if not part.frame.labels["model_column"] else ():
        actual, ahead = (_says(column, each) for each in (Meaning.ACTUAL, Meaning.PREDICTED))
        marked = ~actual if actual.any() else ahead
        # One such word alone may be a place, as ACT is, or the name of a row's model.
        has_both = actual.any() and (ahead | _says(column, Meaning.METHOD)).any()
        if (has_both or names_status(column.header)) and marked.any() and not marked.all():
            paired = np.logical_or.reduce([part.data.scored(model) for model in part.data.models])
            found: Mask = marked[rows] & (rows >= 0) & paired
            return found
    return np.zeros(len(rows), np.bool_)


def _says(column: Column, said: Meaning) -> Mask:
    """The rows whose label says just that. TRUE means actual only in a header."""
    texts = map(label, column.key.labels)
    flags: Mask = np.array([bare_meaning(x) is said and folded(x) != "true" for x in texts])
    return flags[column.key.codes]


def _settle(proposal: Proposal, part: Part, series: Scored, doubt: Doubt) -> None:
    given, listing, periods = proposal.given, series.listing, part.periods
    spots = spots_of(series.column.cells)[:, doubt.rows]
    cells = cells_named(spots, of_forecasts=listing.of_forecasts)
    count, first = spots.shape[1], series.given.place(int(doubt.rows.argmax()))
    what = f"what looks like {doubt.sign.value} ({'first ' * (count > 1)}at {first})"
    kept = on_sheet(given.keep, of_forecasts=listing.of_forecasts).values()
    areas = [area for typed in kept for area in places_in(listing.table.page, typed)]
    is_end = doubt.sign is Sign.OPEN_PERIODS
    # The last of the chosen periods need not be the model's last.
    is_cut_short = given.through and periods[doubt.rows].min() > periods.min()
    if (
        given.rows
        or NONE in (given.skip or ())
        or any((found := reference_in(name)) and found.is_range for name in given.actual or ())
        or (given.through if is_end else given.start and doubt.sign is not Sign.NOT_ACTUAL)
        or among_cells(listing.table.page, spots, areas).all()
    ):
        proposal.overruled.append(f"{counted(count)} with {what}")
    elif doubt.settled and not is_cut_short:
        proposal.add("skip", cells, doubt.sign.value)
    else:
        without, with_them = (
            Answer("Leave out", {"skip": (cells,)}),
            Answer("Score", {"keep": (cells,)}),
        )
        earlier = np.flatnonzero((periods < periods[doubt.rows].min()) & (periods >= 0))
        if is_end and part.data.time and earlier.size:
            lasts = (rows[periods[rows].argmax()] for rows in (earlier, np.flatnonzero(doubt.rows)))
            before, last = (period_name(part.data.time, int(row)) for row in lasts)
            without, with_them = (
                Answer("Leave out", {"through": before}),
                Answer("Score", {"through": last}),
            )
        has = "have" if count > 1 else "has"
        proposal.ask(f"{counted(count)} {has} {what}. Leave out, or score?", [without, with_them])
