"""The Example and Help buttons."""

import io
import re

import xlsxwriter

from xlmetrics.addin.ribbon.clashes import called_by
from xlmetrics.addin.ribbon.list_sheet import add_list
from xlmetrics.addin.ribbon.scratch import scratch_file
from xlmetrics.sheet.catalogue import FUNCTIONS
from xlmetrics.shipped import shipped

#: What Excel shows before a call whose link it has not bound to the add-in that is open.
_LINK = re.compile(r"('([^']|'')*xlmetrics\.xlam'|xlmetrics\.xlam|\[\d+\])!", re.IGNORECASE)


def example(_: object, name: str) -> tuple[str]:
    """A copy of an example workbook."""
    return (scratch_file(f"{name}.xlsx", shipped(f"workbooks/{name}.xlsx").read_bytes()),)


def as_typed(_: object, formula: str) -> tuple[str]:
    """An example's formula as a user would type it; empty if it calls none of our functions."""
    typed = _LINK.sub("", formula)
    return (typed if FUNCTIONS.keys() & called_by(typed) else "",)


def help(*_: object) -> tuple[str]:
    """The function reference as a workbook, which needs no browser and no network."""
    functions = [(f.family, f.syntax, f.help) for f in FUNCTIONS.values()]
    arguments = sorted({(a.name, a.help) for f in FUNCTIONS.values() for a in f.arguments})
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        add_list(book, "Functions", {"Family": 14, "Function": 42, "What it gives": 90}, functions)
        add_list(book, "Arguments", {"Argument": 18, "What it takes": 100}, arguments)
        for sheet in book.worksheets():
            sheet.freeze_panes(1, 0)
    return (scratch_file("xlmetrics help.xlsx", content.getvalue()),)
