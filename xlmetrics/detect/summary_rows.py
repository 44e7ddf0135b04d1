"""Proposes leaving out the rows that sum up the data. It is sure where two signs agree."""

import numpy as np

from xlmetrics.core.precise import Mask
from xlmetrics.core.subtotals import BEYOND_CHANCE
from xlmetrics.detect.names import name_of, rows_named
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.detect.summary_signs import SummarySigns
from xlmetrics.load.column import Column
from xlmetrics.load.quantities import quantities_of
from xlmetrics.load.references import among_rows, on_sheet, places_in
from xlmetrics.load.rows import whole_rows
from xlmetrics.load.table import Table
from xlmetrics.settings import NONE
from xlmetrics.sheet.header_words import RowWord
from xlmetrics.text.wording import listed

SUMMARY = "a total or other summary"
_NO_PAIR = "no pair of values, and no label like the others"
#: About so many sums are tried for a row, and each is a chance for luck.
_TRIES = 10
#: A row that only mentions a total is in doubt if it is so many times the largest of the others,
#: and half their sum.
_DWARFS = 1.5
#: So few rows beneath the last total are more likely to be further figures than more data.
_AFTERTHOUGHTS = 5


def propose_rows(proposal: Proposal) -> None:
    settings = proposal.settings
    first_page = proposal.sources.pages(settings)[0]
    series: dict[Table, dict[tuple[Column, ...], None]] = {}
    quantities = quantities_of(proposal.sources, settings)
    every = [each for quantity in quantities for each in (quantity.actual, *quantity.models)]
    for chosen in every:
        if not chosen.range or chosen.table in [quantity.actual.table for quantity in quantities]:
            series.setdefault(chosen.table, {})[chosen.columns] = None
    for table, columns in series.items():
        has_actuals = any(quantity.actual.table is table for quantity in quantities)
        beside = (c.table for c in every if c.table is not table and c.table.page is table.page)
        _propose_for(
            proposal,
            table,
            list(columns),
            of_forecasts=table.page.name != first_page.name
            or (table.page is not first_page and not has_actuals),
            is_beside=any(
                t.area.top <= table.area.bottom and t.area.bottom >= table.area.top for t in beside
            ),
            rows=settings.rows if has_actuals else None,
        )


def _propose_for(
    proposal: Proposal,
    table: Table,
    series: list[tuple[Column, ...]],
    *,
    of_forecasts: bool,
    is_beside: bool,
    rows: str | None,
) -> None:
    page, settings, numbers = table.page, proposal.settings, table.every_row + table.area.top

    def among(items: tuple[str, ...] | None) -> Mask:
        typed = on_sheet(items, of_forecasts=of_forecasts).values()
        return among_rows(
            numbers, whole_rows(table, [a for t in typed for a in places_in(page, t)])
        )

    def named(flags: Mask) -> str:
        return rows_named(
            table, np.flatnonzero(flags), of_forecasts=of_forecasts, is_beside=is_beside
        )

    def worded(flags: Mask) -> str:
        names = [page.row_name(row) for row in numbers[flags].tolist()]
        which = (
            f"{'column' if page.turned else 'row'}{'s' * (len(names) > 1)} {listed(names, most=5)}"
        )
        return which + f" of {page.name}" * of_forecasts

    shown = ~np.isin(numbers, page.hidden_rows if settings.hidden == "skip" else [])
    signs = SummarySigns(table, series, shown)
    doubtful, reasons = _judged(signs)
    sure = np.logical_or.reduce(list(reasons.values()))
    in_question = shown & ~among(settings.skip)
    in_question &= among_rows(numbers, places_in(page, rows)) if rows else True
    kept = among(settings.keep) | bool(rows) | (NONE in (settings.skip or ()))
    if (overruled := (sure | doubtful) & signs.paired & in_question & kept).any():
        proposal.overruled.append(f"{worded(overruled)}, which may be {SUMMARY}")
    in_question &= ~kept
    for why, flags in reasons.items():
        if (flags & in_question).any():
            proposal.add("skip", named(flags & in_question), why)
    if (asked := doubtful & in_question).any():
        several = np.count_nonzero(asked) > 1
        proposal.ask(
            f"{'Are' if several else 'Is'} {worded(asked)} "
            f"{'totals or other summaries' if several else SUMMARY} of the other rows?",
            [
                Answer("Yes: leave out", {"skip": (named(asked),)}),
                Answer("No: score as data", {"keep": (named(asked),)}),
            ],
        )
    heads = (sure | doubtful) & signs.paired & ~kept & (signs.words == RowWord.NONE)
    if len(signs.labels) == 1 and np.count_nonzero(heads) > 1 and heads[signs.present.argmax()]:
        why = "Its totals stand over their rows, as in a compact pivot table."
        proposal.fill("headings", name_of(signs.labels[0], table, [table]), why)


def _judged(signs: SummarySigns) -> tuple[Mask, dict[str, Mask]]:
    """The rows that are in doubt; and those that are surely no data, by their reason."""
    found = _signs_found(signs)
    flags = np.array(list(found.values()))
    sure = flags.sum(axis=0, dtype=np.uint8) > 1
    codes = np.bitwise_or.reduce([each.view(np.uint8) << at for at, each in enumerate(flags)])
    reasons = {}
    for code in np.unique(codes[sure]).tolist():
        said = [why for at, why in enumerate(found) if code >> at & 1]
        reasons[f"{SUMMARY}: {listed(said)}"] = sure & (codes == code)
    is_proper = signs.paired & ~sure & ~signs.is_nameless & (signs.words < RowWord.STATISTIC)
    rows = signs.table.every_row
    at_foot = signs.present & (rows > rows.max(where=is_proper, initial=-1)) & is_proper.any()
    # No figure depends on a row that has no pair, so one sign is enough, for it and all below.
    is_past = np.maximum.accumulate(at_foot & (sure | signs.stands_apart)) & ~signs.is_dated
    is_odd = signs.is_nameless | (signs.words >= RowWord.MENTION) & ~signs.is_dated
    reasons[_NO_PAIR] = (
        ~sure & ~signs.paired & (at_foot & is_past | is_odd & (at_foot | signs.is_empty))
    )
    return _doubtful(signs, sure, at_foot) & signs.paired & ~sure, reasons


def _signs_found(signs: SummarySigns) -> dict[str, Mask]:
    """A sign that ordinary rows show too, such as the word Net, counts only beside a strong one."""
    words, chances = signs.undated_words, signs.sum_chances
    is_plain = (words >= RowWord.STATISTIC) | signs.is_recorded
    # Where every row of a kind is a sum, each is less likely to be luck.
    kind = ((words >= RowWord.MENTION) | signs.is_nameless) & signs.paired
    sums = (chances < BEYOND_CHANCE / _TRIES) | (chances < 1 / _TRIES) & is_plain
    sums |= (chances < BEYOND_CHANCE) & signs.is_nameless
    sums |= kind & (np.prod(chances[kind]) < BEYOND_CHANCE / _TRIES)
    named_series = signs.total_series | signs.margins & (signs.words >= RowWord.MENTION)
    return {
        "its label says so": (words >= RowWord.MENTION)
        | (words >= RowWord.BALANCE) & sums
        | named_series,
        "it lacks a label or a period": signs.is_nameless | signs.lacks_label & (sums | is_plain),
        "it stands apart": signs.stands_apart & ~signs.is_nameless & (sums | is_plain),
        "the workbook records it as a total": signs.is_recorded,
        "it sums up other rows": sums | named_series,
    }


def _doubtful(signs: SummarySigns, sure: Mask, at_foot: Mask) -> Mask:
    """The rows that show one sign, which is too much to pass over."""
    words, rows = signs.undated_words, signs.table.every_row
    matches = signs.sum_chances < 1 / _TRIES**2
    sizes = np.nan_to_num(np.abs(signs.values[:, 0]))
    others = sizes[~signs.is_marked | (words == RowWord.BALANCE)]
    is_largest = (sizes > others.max(initial=0)) & others.any()
    dwarfs = is_largest & (sizes > max(_DWARFS * others.max(initial=0), others.sum() / 2))
    mentions = words >= RowWord.MENTION
    totals = sure | (words == RowWord.PROFIT)
    after_totals = signs.paired & ~signs.is_dated & (rows > rows.max(where=totals, initial=-1))
    has_totals_beneath = totals.any() and not totals[signs.paired.argmax()]

    def is_rare(word: RowWord) -> bool:
        return bool(2 * np.sum(words == word) <= np.sum(signs.present))

    doubts: Mask = np.logical_or.reduce(
        [
            signs.unmarked_sums | signs.margins,
            signs.is_recorded & ~signs.is_dated,
            signs.is_nameless & (at_foot | (signs.sum_chances <= 1)),
            words == RowWord.STATISTIC,
            (words == RowWord.TOTAL) & (is_largest | at_foot & (signs.sum_chances <= 1)),
            mentions & (matches | signs.lacks_label | dwarfs | (sure & mentions).any()),
            *((words == each) & is_rare(each) for each in (RowWord.NO_AMOUNT, RowWord.PROFIT)),
            after_totals & (has_totals_beneath and np.sum(after_totals) <= _AFTERTHOUGHTS),
        ]
    )
    return doubts
