"""The workbook's own names, tables and macros that are named like our functions. They all stay."""

import re
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from xlmetrics.files.ooxml import Workbook
from xlmetrics.twins import named, names_for, released
from xlmetrics.twins.named_lambda import PREFIX


def clashes_of(book: Workbook, functions: Collection[str]) -> dict[str, str]:
    """Each of these functions that the workbook cannot have, with the cause and the cure.

    A function's name must mean ours, and so must those of the helpers that its twin needs.
    """
    own = {name.upper(): clash for name, clash in _own_names(book)} if functions else {}
    return {
        function: f"{own[name.upper()]}, and try again."
        for function in functions
        for name in _needed_by(function)
        if name.upper() in own
    }


def _needed_by(function: str) -> list[str]:
    return [each.name for each in names_for([function])] if named(function) else [function]


def _own_names(book: Workbook) -> Iterator[tuple[str, str]]:
    """Every name that the user has given, with what to say if it clashes."""
    for name, _, formula in book.names():
        ours = named(name)
        if ours and released.is_ours(ours, formula):
            continue
        if PREFIX in (name + formula).lower():
            cause = f"its name {name} was edited, or is from a later version of xlmetrics"
            yield name, f"{cause}. Delete it in Formulas > Name Manager"
        else:
            yield name, _clash("name", name, "Formulas > Name Manager")
    for table in book.tables():
        yield table.name, _clash("table", table.name, "Table Design > Table Name")
    for name in _macro_functions(book):
        yield name, _clash("VBA function", name, "the Visual Basic Editor")


def _clash(kind: str, name: str, place: str) -> str:
    return f"its own {kind} {name} clashes with the function {name.upper()}. Rename it in {place}"


def _macro_functions(book: Workbook) -> list[str]:
    """A call to a function in the workbook's own macros is stored just as a bare one of ours."""
    if not book.package.linked(book.part, "vbaProject"):
        return []
    from pyopenvba import ExcelFile, VBAModuleKind  # Slow to import, and seldom needed.

    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "macros.xlsm")
        copy.write_bytes(book.package.content)
        with ExcelFile(copy) as file:
            modules = file.vba_project().modules
            source = "\n".join(m.source for m in modules if m.kind is VBAModuleKind.standard)
    return re.findall(r"(?im)^[ \t]*(?:Public +)?(?:Static +)?Function +(\w+)", source)
