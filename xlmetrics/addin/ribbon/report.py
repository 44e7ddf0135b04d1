"""The Report button, and the steps that Refresh shares with it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from xlmetrics.addin.ribbon.boxes import without_options
from xlmetrics.addin.ribbon.dialog import Dialog
from xlmetrics.addin.ribbon.scratch import scratch_file
from xlmetrics.addin.ribbon.selection import Selection, in_order, sources_of
from xlmetrics.core.errors import UserError
from xlmetrics.detect.proposal import Proposal
from xlmetrics.detect.two_sheets import is_keyed_list
from xlmetrics.load.table import ColumnsNotFound
from xlmetrics.report import Finding
from xlmetrics.report.data_notes import data_notes
from xlmetrics.report.document import Document
from xlmetrics.report.extracting import reading_of
from xlmetrics.report.reading import Reading
from xlmetrics.report.workbook import settings_workbook, workbook_of
from xlmetrics.settings import Settings
from xlmetrics.settings.stored import Record
from xlmetrics.text.numbers import Separators

HEADING = "This is what will be scored"
_CHANGE = "Change the settings"
_HOW = "Select a column of actual values, and one or more columns of predictions."
_OTHER_TABLE = (
    "Actual values and predictions were not both found in this table. If the others are in a "
    "second table, on any sheet, select it or one of its cells. If not, click Cancel."
)
#: A message box has room for a cause and this many of the columns that it lists.
_MOST_LINES = 16
#: It has room for the columns and rows of so many quantities.
_MOST_QUANTITIES = 3
_BEFORE_A_ROLE = re.compile(r"(?<=\.) (?=[A-Z][^.:]*: )")


def report(separators: Separators, packed: Any, replies: Sequence[Any]) -> tuple[str]:
    """The file for Excel to open."""
    dialog, tables = Dialog(replies, separators), [Selection.of(packed, separators)]
    if not tables[0].page.columns:
        raise UserError(f"The selected cells are empty. {_HOW}")
    try:
        proposal = settled(dialog, tables, Settings, {}, may_add_table=True)
    except UserError as problem:
        how = [_HOW] * isinstance(problem, ColumnsNotFound)
        lines = without_options(str(problem)).split("\n")
        cause = lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], "  and more"]
        dialog.require_ok([*cause, *how, "", "Or click OK to open the settings, and choose there."])
        places = [str(table.place) for table in tables]
        return (_settings_file(Record(Settings(), Settings(), selections=places)),)
    return (file_for(dialog, proposal, tables, [], confirm=True),)


def settled(
    dialog: Dialog,
    tables: list[Selection],
    given: Callable[[], Settings],
    named: Mapping[str, Selection],
    *,
    may_add_table: bool,
) -> Proposal:
    """If one list is not enough, another is asked for and put in `tables`, which `given` reads."""
    try:
        proposal = dialog.settled(sources_of(tables, named), given(), _CHANGE)
        if not proposal.questions:
            proposal.loaded()
    except ColumnsNotFound:
        may_be_half = may_add_table and len(tables) == 1 and is_keyed_list(tables[0].page)
        if not (may_be_half and (other := dialog.cells(_OTHER_TABLE))):
            raise
        tables[:] = in_order(tables[0], other)
        return settled(dialog, tables, given, named, may_add_table=False)
    return proposal


def file_for(
    dialog: Dialog,
    proposal: Proposal,
    tables: Sequence[Selection],
    notes: Sequence[Finding],
    *,
    confirm: bool,
) -> str:
    """The report, or its settings if the user wants to change them."""
    places = [str(table.place) for table in tables]
    if proposal.questions:
        return _settings_file(proposal.record(places))
    reading = reading_of(proposal, places)
    if confirm and not _is_confirmed(dialog, proposal, reading):
        return _settings_file(reading.record)
    document = Document(replace(reading, notes=[*notes, *reading.notes]))
    return scratch_file("Accuracy report.xlsx", workbook_of(document))


def _settings_file(record: Record) -> str:
    return scratch_file("Report settings.xlsx", settings_workbook(record))


def _is_confirmed(dialog: Dialog, proposal: Proposal, reading: Reading) -> bool:
    """It shows the report's own notes on how it reads the cells, with a line for each role."""
    lines, quantities = [f"{HEADING}, in {reading.source}."], 0
    for topic, text in data_notes(proposal):
        quantities += topic == "Columns"
        if topic not in ("Columns", "Rows"):
            lines += ["", f"{topic}: {text}"]
        elif quantities <= _MOST_QUANTITIES:
            lines += [""] * (topic == "Columns") + _BEFORE_A_ROLE.split(text)
        elif quantities == _MOST_QUANTITIES + 1 and topic == "Columns":
            lines += ["", "The settings name the other columns."]
    for quantity in reading.quantities[:_MOST_QUANTITIES]:  # Of two tables, rows with no partner.
        lines += [f"{topic}: {text}" for topic, text in quantity.findings]
    return dialog.says_yes([*lines, "", "Is that right?"], "OK, make the report", _CHANGE)
