"""Judges what Excel made of each step."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from xlmetrics.addin.ribbon import clashes
from xlmetrics.addin.selfcheck.steps import Note, Step
from xlmetrics.addin.wire import unpack
from xlmetrics.sheet.grid import Grid
from xlmetrics.text.numbers import Separators

#: From the first word with a folder in it. A path can hold spaces, so its end cannot be told.
_PATH = re.compile(r"\S*(\\|(?<!#N)(?<!#DIV)/).*", re.DOTALL)


class Outcome(StrEnum):
    """In the order in which the page lists them."""

    FAILED = "Failed"
    NOTE = "Note"
    NOT_APPLICABLE = "Not applicable"
    PASSED = "Passed"


class Verdict(NamedTuple):
    """A row of the page."""

    outcome: Outcome
    name: str
    formula: str = ""
    detail: str = ""


def judged(steps: Sequence[Step], results: Sequence[Any]) -> Iterator[Verdict]:
    """A result is VBA's error number, 0 if all went well, and a packed value or message."""
    lacking = set()
    for step, (number, packed) in zip(steps, results, strict=True):
        value = _value(packed)
        wrong = f"Error {number}: {value}" if number else step.judge(value)
        formula = step.text if step.action == "enter" else ""
        if step.looks_for:
            lacking |= {step.looks_for} if wrong else set()
        elif missing := ", ".join(sorted(step.needs & lacking)):
            if step.name:
                detail = f"This Excel has no {missing}."
                yield Verdict(Outcome.NOT_APPLICABLE, step.name, formula, detail)
        elif wrong:
            name = step.name or f"Preparing the next steps ({step.action})"
            outcome = Outcome.NOTE if isinstance(wrong, Note) else Outcome.FAILED
            yield Verdict(outcome, name, formula, _PATH.sub("(a path)", wrong))
        elif step.name:
            yield Verdict(Outcome.PASSED, step.name, formula)


def of_names(names: str | None) -> Iterator[Verdict]:
    """A note for each defined name in the user's workbooks that is also one of our functions."""
    for name in clashes.defined(names):
        yield Verdict(Outcome.NOTE, f"An open workbook defines {name}", "", clashes.by_name(name))


def _value(packed: Any) -> object:
    """A cell, or a list of rows."""
    grid = unpack(packed, Separators(".", ","))
    if not isinstance(grid, Grid):
        return grid
    height, width = grid.shape
    rows = [[grid.cell(row, column) for column in range(width)] for row in range(height)]
    return rows if height * width > 1 else rows[0][0]
