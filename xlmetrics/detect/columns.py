"""Proposes the actual values and the predictions, and asks which are meant where that is open."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.detect.candidates import Candidate
from xlmetrics.detect.choices import choices_among, doubt_about, worded, worth_scoring
from xlmetrics.detect.extents import other_numbers, settings_for
from xlmetrics.detect.meanings import is_label, meaning
from xlmetrics.detect.named_columns import as_named, ask_about_letters, without_own_sheet
from xlmetrics.detect.one_table import in_one_table, values_in
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.detect.tables import find_tables
from xlmetrics.detect.two_tables import across_tables, in_two_tables, list_values
from xlmetrics.detect.unlike_headers import doubting_unlike
from xlmetrics.detect.wide import has_several_series, other_names
from xlmetrics.files.area import Area
from xlmetrics.load.column import Column, Content
from xlmetrics.load.page import Page
from xlmetrics.load.quantities import check_count, quantities_of, tables_of
from xlmetrics.load.references import reference_in
from xlmetrics.load.table import ColumnsNotFound, Table
from xlmetrics.settings import FORECAST_PREFIX, Settings
from xlmetrics.settings.typed import changed
from xlmetrics.sheet.cells import MAX_COLUMNS
from xlmetrics.sheet.header_words import TELLING, TRUTHFUL, meaning_of

#: A message box has room for about so many answers.
_MOST_ANSWERS = 7
#: Reading across compares each row with each other, which takes minutes on a longer page.
_MOST_ROWS_ACROSS = 500
#: For each page.
_Tables = Sequence[Sequence[Table]]


def propose_columns(proposal: Proposal) -> None:
    given, sources = proposal.given, proposal.sources
    first = reference_in([*(given.actual or ()), *(given.predicted or ()), ""][0])
    as_opened = sources.pages(replace(proposal.settings, direction=None))[0]
    if (first and first.runs_across) or as_opened.turned:
        proposal.fill("direction", "across", "You chose rows.")
    pages = sources.pages(proposal.settings)
    if not pages[0].columns:
        raise ColumnsNotFound("There is no data to report on: every cell is empty.")
    tables = [
        own or find_tables(page) for own, page in zip(tables_of(pages, given), pages, strict=True)
    ]
    ask_about_letters(proposal, tables[0] if len(tables) == 1 else [])
    found = _candidates(tables, without_own_sheet(proposal, pages[0]))
    may_turn = proposal.is_open("direction") and len(pages) == 1 and not given.table
    if may_turn and (across := _across(pages[0], proposal.settings, found)):
        if names := _names_of_series(found):
            proposal.ask(
                f"Only one row has actual values. Does {names} name models, or separate series?",
                [
                    Answer("Series, each with its own rows", {"direction": "down"}),
                    Answer("Models of that one row", {"direction": "across"}),
                ],
            )
        else:
            tables, found = [find_tables(pages[0].on_its_side)], across
            proposal.fill("direction", "across", "The labels of the rows name the series.")
    names_sheet = any("!" in name for name in given.actual or ())
    if not found and not (given.actual and given.predicted and (all(tables) or names_sheet)):
        raise _not_found(pages, tables, given)
    if not (given.actual and given.predicted):
        found = list(map(doubting_unlike, worth_scoring(found)))
    _settle(proposal, found)
    scored = [
        c.table for q in quantities_of(sources, proposal.settings) for c in (q.actual, *q.models)
    ]
    proposal.not_scored = [
        FORECAST_PREFIX * at + place
        for at, own in enumerate(tables)
        for place in other_numbers(own, scored)
    ]


def _candidates(tables: _Tables, given: Settings) -> list[Candidate]:
    actuals = given.actual or ()
    if actuals and (given.predicted or given.actual_holds == "errors"):
        return as_named(tables, given)
    if len(actuals) > 1:
        return [e for name in actuals for e in _candidates(tables, replace(given, actual=(name,)))]
    if len(tables) > 1:
        lists = [[table for table in own if list_values(table, given)] for own in tables]
        longest = [max(own, key=lambda table: table.height) for own in lists if own]
        return in_two_tables(longest[0], longest[1], given) if len(longest) > 1 else []
    found = [each for table in tables[0] for each in in_one_table(table, given)]
    if found and (actuals or given.predicted):  # A letter names a column of every table.
        longest_one = max(found, key=lambda each: each.count)
        found = [each for each in found if each.evidence is longest_one.evidence]
    has_pairs = any(each.models and each.count > 1 for each in found)
    return found if has_pairs else across_tables(tables[0], given) or found


def _across(page: Page, given: Settings, found: Sequence[Candidate]) -> list[Candidate]:
    """The series that run across, if they have more pairs than those that run down."""
    most = max((each.count for each in found if each.models), default=0)
    if found and (label := found[0].needs.get("actual_label")):
        table = found[0].evidence.homes[found[0].actual]
        if has_several_series(table.named(found[0].needs["model_column"]), label):
            return []
        most = 0
    elif any(each.is_named and each.count > 1 and each.models for each in found):
        return []
    # The limit may end in a refusal or a question, but never in another reading.
    is_limited = not (given.actual or any(each.models for each in found))
    most_rows = _MOST_ROWS_ACROSS if is_limited else MAX_COLUMNS
    if most > len(page.columns) or page.bottom - page.top >= most_rows:
        return []
    # Rows of any table resemble each other, so it takes a name to start looking.
    texts = (
        c.cells for table in find_tables(page) for c in table.columns if c.holds is Content.TEXT
    )
    labels = (grid.labels[code] for grid in texts for code in np.unique(grid.codes).tolist())
    is_told = any(isinstance(text, str) and meaning_of(text) in TELLING for text in labels)
    if not is_told and (found or not given.actual):
        return []
    turned = [e for table in find_tables(page.on_its_side) for e in in_one_table(table, given)]
    if not given.actual:
        told = (e for e in turned if any(meaning(c) in TELLING for c in (e.actual, *e.models)))
        turned = [each for each in told if each.is_enough]
    return turned if max((each.count for each in turned), default=0) > max(most, 1) else []


def _names_of_series(found: Sequence[Candidate]) -> Column | None:
    """Beside a column that says which row is actual, one that may name other products."""
    if not found or "actual_label" not in found[0].needs:
        return None
    table, needs = found[0].evidence.homes[found[0].actual], found[0].needs
    labels = [c for c in table.columns if c.number < found[0].actual.number and is_label(c)]
    return other_names(labels, table.named(needs["model_column"])[0], needs["actual_label"])


def _settle(proposal: Proposal, found: list[Candidate]) -> None:
    given = proposal.given
    doubt = None if given.actual and given.predicted else doubt_about(found)
    choices = list(choices_among(found)) if doubt else [found]
    check_count(sum(len(each.models) for each in choices[0]))
    if doubt:
        answers: dict[str, Answer] = {}
        for choice in choices:
            if len(answers) < _MOST_ANSWERS and worded(choice) not in answers:
                changes = settings_for(choice, given, as_answer=True)
                answers[worded(choice)] = Answer(worded(choice), changes)
        proposal.ask(f"{doubt} Which is meant?", list(answers.values()))
    why = "; ".join(dict.fromkeys(each.why for each in choices[0] if each.why))
    chosen = settings_for(choices[0], given, as_answer=False)
    for name, value in chosen.items():
        proposal.fill(name, value, f"{why.capitalize()}." if why and name == "actual" else "")
    # A header finds the column again in next month's file, even if the user gave its letter.
    names = {name: value for name, value in chosen.items() if name in ("actual", "predicted")}
    proposal.settings = changed(proposal.settings, names)


def _not_found(pages: Sequence[Page], tables: _Tables, given: Settings) -> UserError:
    for page, own in zip(pages, tables, strict=True):
        # The cause may be formulas or numbers that were not read.
        page.check(Area(1, 1, 1, 1), range(1, MAX_COLUMNS), page.columns)
        if not own:
            where = f" in {page.name}" * (len(pages) > 1)
            cure = "If each row is in one cell, split it first, as with Excel's Text to Columns."
            return ColumnsNotFound(f"There is no column of numbers{where}. {cure}")
    if (given.on or given.missing) and len(pages) == 1:
        return UserError("--on and --missing are for two tables; name the other with --forecast.")
    largest = [max(own, key=lambda table: table.height) for own in tables]
    names = (*(given.actual or ()), *(given.predicted or ()))
    unknown = [name for name in names if not any(t.named(name) for own in tables for t in own)]
    stated = [c for c in values_in(largest[0], given) if meaning(c) in TRUTHFUL]
    cause = "It is not clear which column has the actual values."
    if unknown:
        cause = f"There is no column '{unknown[0]}'."
    elif stated and not given.predicted:
        cause = f"It is not clear which columns predict {stated[0]}."
    return ColumnsNotFound.among([c for table in largest for c in table.columns], cause)
