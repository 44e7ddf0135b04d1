"""The steps of Check setup, in order. addin/SetupCheck.cls takes each, and sends back its result.

| Action | In the workbook that was opened last | Result |
|---|---|---|
| open | Opens the file `text` as a new workbook | |
| enter | Enters the formula `text`, or clears the cell | The cell, or its spill |
| type | Puts `text` in the cell | |
| read | Calculates the sheet | The cell |
| press | Selects the cells, and presses the button `text`, and says Yes | Its last message |
| charts | | How many charts there are |
| probe | Tries the functions that `text` calls | Those that do not reach the add-in |
| help | | Whether Excel took the arguments' help |
| crash | Has Python end in the middle of a call | |
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_cell_to_rowcol, xl_range

from xlmetrics.addin.ribbon import clashes
from xlmetrics.addin.ribbon.report import HEADING
from xlmetrics.addin.selfcheck.case import FREE_CELL, Case, difference
from xlmetrics.addin.selfcheck.cases import CASES, HEADED, MISSES
from xlmetrics.portable.convert import make_portable
from xlmetrics.settings import DECLARED
from xlmetrics.settings.stored import SHEET_NAME
from xlmetrics.sheet.catalogue import FUNCTIONS
from xlmetrics.sheet.cells import VALUE, CellError
from xlmetrics.text.numbers import Separators

#: Each function that the steps use and some Excels lack, and a formula that gives 1 if it exists.
NEWER_FUNCTIONS = {
    "FILTER": "=SUM(FILTER({1;2},{1;0}))",
    "IFNA": "=IFNA(NA(),1)",
    "LAMBDA": "=LAMBDA(x,x)(1)",
}
#: Too slow to be a case for every host. The last row misses by 70,000.
LONG_ARRAYS = Case(
    "Arrays of more than 65,536 rows pass both ways",
    '=INDEX(ERRORROLLING(ROW(A1:A70000),ROW(A1:A70000)*2,1,"MAE"),70001,2)',
    {},
    70_000,
)
#: The row of a Settings sheet on which its settings start.
_FIRST_SETTING = 3
_NUMBER_AS_TEXT = re.compile(r"[-+\d\s.,%]+")


class Note(str):
    """A judge's remark on how this Excel behaves, where that is no failure."""


@dataclass(frozen=True)
class Step:
    """One thing for Excel to do."""

    #: For the page. A step with no name only prepares others, and is shown only if it fails.
    name: str
    action: str
    text: str = ""
    #: The workbook's first sheet if empty.
    sheet: str = ""
    address: str = "A1"
    #: Says what is wrong with a result, if anything.
    judge: Callable[[Any], str] = lambda _: ""
    #: The newer functions without which the step does not apply.
    needs: frozenset[str] = frozenset()
    #: The newer function that the step only looks for.
    looks_for: str = ""


def prepare(folder: Path, separators: Separators) -> list[Step]:
    """Write the steps' workbooks in the folder, and return the steps."""
    cases, crash_marker = folder / "xlmetrics cases.xlsx", folder / "crash"
    crash_marker.touch()
    with xlsxwriter.Workbook(cases, {"in_memory": True}) as book:
        book.add_worksheet("Setup")
        *rules, long_arrays = [
            _case_step(book, number, _localised(case, separators))
            for number, case in enumerate([*CASES, LONG_ARRAYS], 1)
        ]
    every_call = " ".join(f"{name}(" for name in FUNCTIONS)
    return [
        Step("", "open", str(cases)),
        *(
            Step("", "enter", formula, address=f"A{row}", judge=_gives(1), looks_for=name)
            for row, (name, formula) in enumerate(NEWER_FUNCTIONS.items(), 1)
        ),
        Step("No other add-in hides a function", "probe", every_call, judge=clashes.by_addins),
        Step("Insert Function has the arguments' help", "help", judge=_gives(True)),
        Step("Python is started again after a crash", "crash", str(crash_marker)),
        *rules,
        replace(long_arrays, judge=_long_arrays),
        *_tutorial_steps(),
        *_portable_steps(folder),
    ]


def _gives(expected: object) -> Callable[[Any], str]:
    return partial(difference, expected=expected)


def _long_arrays(result: object) -> str:
    """An Excel that refuses them misleads no one. One that cuts them short does."""
    if result == CellError(VALUE):
        return Note("Here a longer result or computed argument gives an error. Use Report.")
    wrong = difference(result, LONG_ARRAYS.expected)
    return wrong and f"{wrong} Such arrays may be cut short here, so do not trust them. Use Report."


def _case_step(book: Any, number: int, case: Case) -> Step:
    """The address covers the whole result, because an Excel that cannot spill needs its size."""
    sheet = f"Case_{number}"
    formula = case.add_to(book, sheet, f"_{number}")
    rows = case.expected if isinstance(case.expected, list) else [[case.expected]]
    top, left = xl_cell_to_rowcol(FREE_CELL)
    area = xl_range(top, left, top + len(rows) - 1, left + len(rows[0]) - 1)
    needs = frozenset(NEWER_FUNCTIONS.keys() & clashes.called_by(formula))
    return Step(case.name, "enter", formula, sheet, area, _gives(case.expected), needs)


def _localised(case: Case, separators: Separators) -> Case:
    """The case with its numbers stored as text spelt as this user spells them."""
    marks = {ord("."): separators.decimal, ord(","): separators.thousands}

    def spelt(value: object) -> object:
        if isinstance(value, str) and _NUMBER_AS_TEXT.fullmatch(value):
            return value.translate(marks)
        return value

    return replace(case, cells={at: list(map(spelt, cells)) for at, cells in case.cells.items()})


def _tutorial_steps() -> Iterator[Step]:
    """The tutorial's squared errors add up to 78. That of row 5, whose actual value is 47, is 1."""
    yield Step("The Example button opens the tutorial", "press", "example tutorial", judge=str)
    yield Step("Its RMSE is right", "read", address="G7", judge=_gives(sqrt(78 / 10)))
    yield Step("", "enter", "", address="B5")
    yield Step("It follows a cleared cell", "read", address="G7", judge=_gives(sqrt(77 / 9)))
    yield Step(
        "Whether IF turns a blank into 0",
        "enter",
        "=RMSE(IF(A2:A11>0,B2:B11),A2:A11)",
        address="G20",
        judge=lambda result: Note(difference(result, sqrt((77 + 47**2) / 10))),
    )
    yield Step("Explain names the cleared cell", "press", "explain", "", "G7", _names_b5)
    yield Step("Report shows what it will score", "press", "report", "", "A1:B11", _confirms)
    yield Step(
        "The report has charts", "charts", judge=lambda count: "" if count else "It has none."
    )
    row = _FIRST_SETTING + list(DECLARED).index("measures")
    yield Step("", "type", "SAE", SHEET_NAME, f"B{row}")
    yield Step("Refresh finds the cells again, and asks nothing", "press", "refresh", judge=str)
    yield Step(
        "The new report has the edited setting", "read", "", SHEET_NAME, f"G{row}", _gives("SAE")
    )


def _confirms(message: str) -> str:
    return _names_b5(message) if message.startswith(HEADING) else f'It said "{message}"'


def _names_b5(message: str) -> str:
    return "" if "B5" in message else f'It said "{message}"'


def _portable_steps(folder: Path) -> Iterator[Step]:
    source, copy = folder / "source.xlsx", folder / "xlmetrics portable.xlsx"
    case = Case("A portable copy calculates", "=RMSE(A1:A4,B1:B4)", HEADED, MISSES)
    with xlsxwriter.Workbook(source, {"in_memory": True}) as book:
        formula = case.add_to(book, "Sheet1")
        book.worksheets()[0].write_formula("D1", formula)
    make_portable(source, copy, replace=False)
    needs = frozenset({"LAMBDA"})
    yield Step("", "open", str(copy), needs=needs)
    # The add-in would answer RMSE in a plain copy too. Only a portable one has the helper.
    formula += "*xlmetrics.is_series(A1:A4)"
    yield Step(case.name, "enter", formula, "", FREE_CELL, _gives(case.expected), needs)
