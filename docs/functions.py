"""Writes functions.md, and the functions' signatures for editors: `python docs/functions.py`."""

import inspect
import textwrap
from itertools import groupby
from pathlib import Path

from xlmetrics import api
from xlmetrics.calc.dispatch import DOCUMENTED
from xlmetrics.calc.supported import SINGLE_VALUE_FUNCTIONS
from xlmetrics.core.measure import OMITTED
from xlmetrics.core.measures import MEASURES
from xlmetrics.sheet.catalogue import FUNCTIONS

PAGE = Path(__file__).with_suffix(".md")
STUB = Path(api.__file__).with_suffix(".pyi")
STUB_HEAD = """# Written by docs/functions.py from the declarations, for editors.
# fmt: off
from typing import Any

"""
INTRODUCTION = """# Function reference

<!-- Written by functions.py from the catalogue. -->

Actual comes first, and error = actual - predicted. Percentages are fractions: format the cell as %.
[Cell rules](cells.md) says what blanks, text and errors do, [Tables](tables.md) shows each table,
and [Choosing a measure](choosing.md) says which to use.
"""
EXCELS_OWN = """## Only in tables and Python

In a cell these are Excel's own functions. A table takes them by name, as in `"RMSE,CORREL"`.
"""
IN_CALC = """## Excel's functions in calc

[`calc`](calc.md) can give ranges to these:

{}

These take single values only:

{}
"""


def table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |\n" for line in lines
    )


def page():
    sections = [INTRODUCTION]
    for family, functions in groupby(FUNCTIONS.values(), lambda function: function.family):
        rows = [[f"`{f.syntax}`", f.help] for f in functions]
        sections += [f"## {family}\n", table(["Function", "Gives"], rows)]
    rows = [[f"`{name}`", each.help] for name, each in MEASURES.items() if name not in FUNCTIONS]
    sections += [EXCELS_OWN, table(["Measure", "Gives"], rows)]
    arguments = sorted({(f"`{a.name}`", a.help) for f in FUNCTIONS.values() for a in f.arguments})
    sections += ["## Arguments\n", table(["Argument", "Takes"], arguments)]
    # Users write ANCHORARRAY as A2#.
    in_calc = DOCUMENTED - {"ANCHORARRAY"}, SINGLE_VALUE_FUNCTIONS
    lists = (textwrap.fill(", ".join(sorted(names)), 100) for names in in_calc)
    return "\n".join([*sections, IN_CALC.format(*lists)])


def stub():
    entries = []
    for name in sorted(api.__all__):
        function = getattr(api, name)
        parameters = (
            "".join(
                f"    {'*, ' * (p.kind is p.KEYWORD_ONLY)}{p.replace(annotation='Any')},\n"
                for p in inspect.signature(function).parameters.values()
            )
            .replace(": 'Any'", ": Any")
            .replace(repr(OMITTED), "...")
        )
        summary = function.__doc__.partition("\n\n")[0].rstrip()
        result = "float" if name.upper() in MEASURES else "Any"
        entries.append(f'def {name}(\n{parameters}) -> {result}:\n    """{summary}\n    """\n')
    return STUB_HEAD + "\n".join(entries)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
    STUB.write_text(stub(), "utf-8", newline="\n")
