"""Runs the report as a user would, on files and selections made from rows of cells."""

import csv
import io
import json
import re
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pytest

from xlmetrics.cli import main
from xlmetrics.core.errors import UserError
from xlmetrics.detect.proposer import propose
from xlmetrics.load.sources import Source, Sources, selected_page
from xlmetrics.report.document import Document
from xlmetrics.report.extracting import reading_of
from xlmetrics.report.workbook import workbook_of
from xlmetrics.settings import Settings
from xlmetrics.sheet.grid import Grid, Origin

ACTUAL = [100, 120, 150, 200]
PREDICTED = [110, 115, 180, 230]
RISING = np.arange(10, 130, 10)
#: What R's Metrics package gives for them.
RMSE = 21.9374109684803


def table(**columns):
    """A header row and the rows beneath it. A _ in a name stands for a space."""
    headers = [name.replace("_", " ") for name in columns]
    return [headers, *map(list, zip(*columns.values(), strict=True))]


def months(count):
    return [date(2024 + month // 12, month % 12 + 1, 1) for month in range(count)]


def save(path, rows):
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(list(row))
    book.save(path)
    return path


class Command:
    """`xlmetrics report` on some rows."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def run(self, rows, *flags, name="data.csv"):
        status = main(["report", str(save(self.folder / name, rows)), *map(str, flags)])
        return status, *self._capsys.readouterr()

    def text(self, rows, *flags, **options):
        status, out, err = self.run(rows, *flags, **options)
        assert (status, err) == (0, "")
        return out

    def json(self, rows, *flags, **options):
        return json.loads(self.text(rows, "--json", *flags, **options))

    def says(self, rows, *flags):
        return {each["topic"]: each["text"] for each in self.json(rows, *flags)["findings"]}

    def refusal(self, rows, *flags, **options):
        status, out, err = self.run(rows, *flags, **options)
        assert (status, out) == (1, "")
        return err

    def workbook(self, rows, *flags):
        self.text(rows, "-o", self.folder / "report.xlsx", *flags)
        return (self.folder / "report.xlsx").read_bytes()


@pytest.fixture
def report(tmp_path, capsys):
    return Command(tmp_path, capsys)


def selected(rows, *, at=None, dates=(), visible=None, date1904=False):
    """The report on whole columns. `at` gives each one's place on the sheet."""
    columns = [
        Grid.of(
            [[float(cell) if type(cell) is int else cell] for cell in cells],
            shape=(1_048_576, 1),
            origin=Origin(1, at[index] if at else index + 1),
        )
        for index, cells in enumerate(zip(*rows, strict=True))
    ]
    flags = [index in dates for index in range(len(columns))]
    page = selected_page(
        columns, flags, name="Book1.xlsx, Sheet1", date1904=date1904, visible=visible
    )
    proposal = propose(Sources(Source.of_page(page)), Settings(hidden="skip", weight=""))
    if proposal.questions:
        raise UserError(proposal.questions[0].text)
    return workbook_of(Document(reading_of(proposal)))


def opened(content):
    return openpyxl.load_workbook(io.BytesIO(content), rich_text=False)


def summary(content):
    """The first sheet's rows, by what is in their first cell."""
    rows = opened(content)["Summary"].iter_rows(values_only=True)
    return {first: rest for first, *rest in rows if first}


def parts(content, folder):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if re.match(rf"xl/{folder}/\w+\.xml", name)]
        return [archive.read(name).decode() for name in names]


def drawn(content):
    """The numbers that each chart's series hold, as (categories or x, values)."""

    def cells(reference):
        found = book["Chart data"][reference.partition("!")[2].replace("$", "")]
        return [row[0].value for row in found]

    book = opened(content)
    pattern = r"<c:(?:cat|xVal)>.*?<c:f>(.*?)</c:f>.*?<c:(?:val|yVal)>.*?<c:f>(.*?)</c:f>"
    return [
        [(cells(across), cells(up)) for across, up in re.findall(pattern, chart)]
        for chart in parts(content, "charts")
    ]
