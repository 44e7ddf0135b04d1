"""The time and the memory of each scientific kind of report, as its rows grow.

The ribbon's time is Python's share of Refresh, from the packed cells to the report's file.
"""

import tempfile
from functools import partial
from itertools import product
from numbers import Real
from pathlib import Path

import polars as pl

from tests.benchmarks.calls import packed
from tests.benchmarks.command import XLMETRICS, peak_megabytes, run
from tests.benchmarks.timing import seconds, shown
from tests.report import studies
from xlmetrics.addin.ribbon import report, scratch
from xlmetrics.addin.ribbon.dialog import Dialog
from xlmetrics.addin.ribbon.selection import Selection
from xlmetrics.settings import Settings
from xlmetrics.settings.typed import as_options
from xlmetrics.text.numbers import POINT

#: For each kind, a table of about so many rows.
TABLES = {
    "general": lambda rows: studies.folds(repeats=1, cases=rows).drop(columns=["repeat", "fold"]),
    "hydrology": lambda rows: studies.flows(gauges=20, days=rows // 20),
    "agreement": lambda rows: studies.assays(count=rows),
    "validation": lambda rows: studies.folds(cases=rows // 4),
}
_COLUMNS = {"agreement": {"actual": ("B",), "predicted": ("C",)}}


def options_for(kind):
    return [word for pair in as_options(_settings_for(kind)) for word in pair]


def _settings_for(kind):
    return {"kind": kind, **_COLUMNS.get(kind, {})}


def written(kind, rows, folder):
    pl.from_pandas(TABLES[kind](rows)).write_csv(path := Path(folder, f"{kind} {rows}.csv"))
    return path


def _selected(frame):
    """As the VBA's PackedTable sends it. Dates are text."""
    rows = [
        [float(cell) if isinstance(cell, Real) else cell and str(cell) for cell in row]
        for row in studies.rows_of(frame)
    ]
    return [packed(rows)], "0" * len(rows[0]), "Book.xlsx", "Data", False, bytes(len(rows)), "A1"


def _refresh(selected, kind):
    dialog, tables = Dialog([None], POINT), [Selection.of(selected, POINT)]
    given = partial(Settings, **_settings_for(kind))
    proposal = report.settled(dialog, tables, given, {}, may_add_table=False)
    scratch.discard(POINT, report.file_for(dialog, proposal, tables, [], confirm=False))


def limits(only):
    with tempfile.TemporaryDirectory() as folder:
        for kind, rows in product(TABLES, (1000, 100_000, 1_000_000)):
            if only in (work := f"report -o, {kind}, {rows:,} rows of csv"):
                output = "-o", Path(folder, "report.xlsx"), "--force"
                words = "report", written(kind, rows, folder), *options_for(kind), *output
                (time,) = seconds(partial(run, XLMETRICS, *words))
                print(f"{work}: {shown(time)}, {peak_megabytes(*words):.0f} MB", flush=True)
            if only in (work := f"ribbon, {kind}, {rows:,} rows"):
                (time,) = seconds(partial(_refresh, _selected(TABLES[kind](rows)), kind))
                print(f"{work}: {shown(time)}", flush=True)
