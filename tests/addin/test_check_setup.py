"""Check setup, pressed in the simulated Excel."""

import io
import re
import shutil
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from pyopenvba.interpreter._values import error

from tests.addin.conftest import ON_WINDOWS
from tests.cases import CASES, THREE, Case
from tests.rigs.excel import AUTOMATIC
from xlmetrics import __version__
from xlmetrics.addin.ribbon import refresh, report
from xlmetrics.addin.ribbon.clashes import called_by
from xlmetrics.addin.selfcheck import steps
from xlmetrics.settings import Settings
from xlmetrics.sheet.catalogue import FUNCTIONS
from xlmetrics.sheet.cells import NA, VALUE, CellError


def page_of(excel):
    """Press the button. The page's first cell, all its text, and its checks by their result."""
    assert excel.click("check") == []
    assert not any(path.parent.exists() for path, _ in excel.templates)
    sheet = openpyxl.load_workbook(io.BytesIO(excel.templates[-1][1])).active
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    rows = [[cell or "" for cell in row] for row in sheet.values]
    checks = {"Passed": {}, "Failed": {}, "Not applicable": {}, "Note": {}}
    for result, name, _, detail in rows:
        checks.get(result, {})[name.lower()] = detail
    return rows[0][0], "\n".join(" ".join(row) for row in rows), checks


def test_every_case_and_step_passes(excel):
    title, text, checks = page_of(excel)
    assert checks["Failed"] == checks["Not applicable"] == {}
    assert title == "xlmetrics is working"
    assert {case.name.lower() for case in [*CASES, steps.LONG_ARRAYS]} < set(checks["Passed"])
    assert f"xlmetrics {__version__}" in text
    assert re.search(r"Excel 16\.0, build \d+, 64-bit", text)
    assert len(excel.app.workbooks()) == 1


@pytest.fixture
def few_cases(monkeypatch):
    monkeypatch.setattr(steps, "CASES", CASES[:2])


def test_a_wrong_answer_is_a_failure_with_both_values(imitated, few_cases, monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "MSE", replace(FUNCTIONS["MSE"], run=lambda **_: 0.12000001))
    title, _, checks = page_of(imitated)
    assert title == "1 check failed"
    assert checks["Failed"] == {"mse of six pairs": "Gave 0.12000001, not 0.12."}


def test_a_report_that_does_not_confirm_is_a_failure(imitated, few_cases, monkeypatch):
    monkeypatch.setattr(report, "_is_confirmed", lambda *_: True)
    assert list(page_of(imitated)[2]["Failed"]) == ["report shows what it will score"]


def test_a_refresh_that_ignores_an_edit_is_a_failure(imitated, few_cases, monkeypatch):
    monkeypatch.setattr(refresh, "like", lambda *_: Settings())
    assert list(page_of(imitated)[2]["Failed"]) == ["the new report has the edited setting"]


def test_a_plain_copy_does_not_pass_for_a_portable_one(imitated, few_cases, monkeypatch):
    monkeypatch.setattr(steps, "make_portable", lambda source, copy, **_: shutil.copy(source, copy))
    assert list(page_of(imitated)[2]["Failed"]) == ["a portable copy calculates"]


@pytest.mark.parametrize(
    ("formula", "outcome", "words"),
    [
        ('="a"+1', "Note", "gives an error"),
        ("=INDEX({1;2},3,1)", "Failed", "cut short"),
        ("=4464", "Failed", "cut short"),
    ],
)
def test_a_limit_on_long_arrays_is_a_note_unless_they_are_cut_short(
    imitated, few_cases, monkeypatch, formula, outcome, words
):
    monkeypatch.setattr(steps, "LONG_ARRAYS", Case("long", formula, {}, 70_000))
    title, _, checks = page_of(imitated)
    assert words in checks[outcome]["long"]
    assert (title == "xlmetrics is working") == (outcome == "Note")


def test_an_excel_that_cannot_spill_skips_only_what_it_lacks(imitated):
    imitated.lacks = {"Formula2", "FILTER", "LAMBDA"}
    title, _, checks = page_of(imitated)
    assert checks["Failed"] == {}
    assert title == "xlmetrics is working"
    assert checks["Not applicable"]["filter"] == "This Excel has no FILTER."
    assert checks["Not applicable"]["a portable copy calculates"] == "This Excel has no LAMBDA."
    assert "a window down a column" in checks["Passed"]


@pytest.mark.parametrize("separators", [(",", "."), (",", "\N{NO-BREAK SPACE}"), (".", "'")])
def test_other_separators_fail_no_case(imitated, monkeypatch, separators):
    with_text = [case for case in CASES if re.search(r"'[^']*\d[.,]\d[^']*'", repr(case.cells))]
    monkeypatch.setattr(steps, "CASES", with_text)
    imitated.separators = separators
    _, _, checks = page_of(imitated)
    assert checks["Failed"] == {}
    assert "thousands separators in text" in checks["Passed"]


def test_it_changes_nothing_of_the_users_and_shows_nothing_of_theirs(imitated, book_of, few_cases):
    book = imitated.open(book_of(THREE | {"Payroll!A1": ["Secret"]}, "Takeover.xlsx"))
    for name in ("Payroll!rmse", "Bonus"):
        book.vba_get("Names").vba_get("Add", [name, "=Payroll!$A$1"])
    book.saved = True
    before = imitated.app.sheet(1).rows()
    title, text, checks = page_of(imitated)
    assert title == "xlmetrics is working"
    assert "Name Manager" in checks["Note"]["an open workbook defines rmse"]
    assert not re.search(r"Payroll|Secret|Takeover|Bonus|\\|/\w+/", text)
    assert (book.saved, imitated.app.sheet(1, workbook=book).rows()) == (True, before)
    assert imitated.app.workbooks()[:-1] == [book]
    assert imitated.application.vba_get("Calculation") == AUTOMATIC


def refuse_to_open(excel, monkeypatch, name, failure):
    real = excel.app.open_workbook

    def opening(path):
        if name in Path(path).name:
            raise failure
        return real(path)

    monkeypatch.setattr(excel.app, "open_workbook", opening)


@pytest.mark.parametrize("name", ["cases", "tutorial", "portable"])
@pytest.mark.parametrize("path", ["C:\\Users\\Ann Lee\\a.xlsx", "https://x.example/Ann Lee/a"])
def test_a_workbook_that_will_not_open_is_a_failure_that_names_no_path(
    imitated, book_of, few_cases, monkeypatch, name, path
):
    book = imitated.open(book_of(THREE))
    before = imitated.app.sheet(1).rows()
    refuse_to_open(imitated, monkeypatch, name, error(1004, f"We couldn't find '{path}'."))
    title, text, _ = page_of(imitated)
    assert "failed" in title
    assert "We couldn't find (a path)" in text
    assert not re.search("Ann|Lee", text)
    assert imitated.app.sheet(1, workbook=book).rows() == before


def test_escape_stops_it_and_leaves_nothing_open(imitated, book_of, few_cases, monkeypatch):
    book = imitated.open(book_of(THREE))
    refuse_to_open(imitated, monkeypatch, "portable", error(18, "User interrupt occurred"))
    assert imitated.click("check") == ["Stopped, because you pressed Esc."]
    assert imitated.app.workbooks() == [book]
    assert imitated.application.vba_get("Calculation") == AUTOMATIC
    assert not any(path.parent.exists() for path, _ in imitated.templates)


def test_it_names_a_function_that_another_addin_hides(imitated, few_cases):
    imitated.foreign_functions = {"DMTEST": 0.5}
    (detail,) = page_of(imitated)[2]["Failed"].values()
    assert detail.startswith("Another add-in or a macro has a function DMTEST,")


def test_python_really_crashes_once(imitated, few_cases):
    page_of(imitated)
    assert len(imitated.system.started) == 2


@pytest.mark.skipif(ON_WINDOWS, reason="the validator is set up for Linux")
def test_microsofts_validator_passes_its_workbooks(imitated, tmp_path):
    from tests.test_stored_files import schema_errors

    page_of(imitated)
    ours = {path.name: content for path, content in imitated.templates if "xlmetrics" in path.name}
    assert len(ours) == 3
    for name, content in ours.items():
        (tmp_path / name).write_bytes(content)
        assert schema_errors(tmp_path / name) == []


def test_each_newer_function_in_a_case_can_be_looked_for():
    """Else its case would fail in an older Excel. XlsxWriter knows which functions are newer."""
    sheet = xlsxwriter.Workbook(io.BytesIO()).add_worksheet()
    used = {name for case in CASES for name in called_by(case.formula)} - set(FUNCTIONS)
    newer = {name for name in used if "_xlfn." in sheet._prepare_formula(f"={name}()", True)}
    assert "FILTER" in newer
    assert newer <= set(steps.NEWER_FUNCTIONS)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (1 + 1e-11, 1),
        (1e-300, 0),
        (True, 1),
        (1.0, True),
        ("1", 1),
        (None, ""),
        ("#N/A", CellError(NA)),
        (CellError(VALUE), CellError(NA)),
        (1.0, [[1, 2]]),
        ([[1.0], [2.0]], [[1, 2]]),
        ([[1.0, 3.0]], [[1, 2]]),
    ],
)
def test_a_near_miss_does_not_pass(result, expected):
    with pytest.raises(AssertionError, match="Gave"):
        Case("", "", {}, expected).check(result)
