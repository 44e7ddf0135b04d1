"""Every example in the manual runs, and gives what the manual says."""

import doctest
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import textwrap

import pytest

import xlmetrics
from tests.conftest import ROOT
from xlmetrics.calc import calculate
from xlmetrics.cli import main
from xlmetrics.files.book import open_book
from xlmetrics.sheet.cells import CellError

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
each_page = pytest.mark.parametrize("page", PAGES.values(), ids=list(PAGES))


def blocks(page, language):
    found = re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", page.read_text("utf-8"))
    return list(map(textwrap.dedent, found))


def rounded(output):
    """A number's last digits depend on the processor."""
    return re.sub(r"\d+\.\d{10,}", lambda number: f"{float(number[0]):.9g}", output)


def shows(shown, printed):
    """Whether the manual's text is what was printed, where ... stands for a part left out."""
    return doctest.OutputChecker().check_output(rounded(shown), rounded(printed), doctest.ELLIPSIS)


def python(folder, *words):
    done = subprocess.run(
        [sys.executable, *words], cwd=folder, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def each_page_with(language):
    pages = [page for page in ROOT.glob("docs/*.md") if blocks(page, language)]
    return pytest.mark.parametrize("page", sorted(pages), ids=lambda page: page.name)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs one of the manual's commands beside a copy of the workbooks, and gives its output."""
    shutil.copytree(ROOT / "workbooks", tmp_path / "workbooks")
    monkeypatch.chdir(tmp_path)

    def run(command):
        program, *words = shlex.split(command)
        assert program == "xlmetrics"
        status = main(words)
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


@each_page_with("console")
def test_commands_print_what_is_shown(page, run):
    for block in blocks(page, "console"):
        for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
            printed = run(command)
            assert shows(output, printed), printed


@each_page_with("sh")
def test_commands_that_are_shown_without_their_output_work(page, run):
    for command in "".join(blocks(page, "sh")).splitlines():
        if command.startswith("xlmetrics"):
            assert run(command)


def test_python_examples_give_what_is_shown():
    results = (
        doctest.testfile(str(PAGES["python.md"]), module_relative=False),
        doctest.testmod(xlmetrics),
    )
    assert [(failed, attempted > 0) for failed, attempted in results] == [(0, True)] * 2


def test_examples_in_the_functions_help_give_what_is_shown():
    functions = {name: getattr(xlmetrics, name) for name in xlmetrics.__all__}
    text = "\n\n".join(function.__doc__ for function in functions.values())
    examples = doctest.DocTestParser().get_doctest(text, functions, "functions", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "name", ["README.md", "cells.md", "tables.md", "choosing.md", "month-end.md"]
)
def test_formulas_in_the_text_give_results(name):
    book = open_book(ROOT / "workbooks" / "demand.xlsx")
    formulas = re.findall(r"`(=[A-Z]+\(.*?)`", PAGES[name].read_text("utf-8"))
    formulas = [each for each in formulas if each != "=RMSE(A2:A11,B2:B11)"]  # The tutorial's.
    assert formulas
    for formula in formulas:
        assert not isinstance(calculate(book, formula), CellError), formula


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r'(?:\]\(|src=")([^)"#]*)(?:#([^)]*))?[)"]', page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_function_reference_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "functions.py"))["page"]()
    assert PAGES["functions.md"].read_text("utf-8") == page, "run: python docs/functions.py"


def test_editors_are_told_the_signatures():
    script = runpy.run_path(str(ROOT / "docs" / "functions.py"))
    assert script["STUB"].read_text("utf-8") == script["stub"](), "run: python docs/functions.py"
