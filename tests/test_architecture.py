"""The imports are those in docs/architecture.md, and the steps in docs/adding.md work."""

import ast
import re
import shutil
import sys

import openpyxl
import pytest

from tests.conftest import ROOT
from tests.test_docs import PAGES, blocks, python
from xlmetrics.sheet.catalogue import FUNCTIONS

PACKAGE = ROOT / "xlmetrics"
MEASURE, ITS_REFERENCE, TABLE, ITS_TEST = blocks(PAGES["adding.md"], "python")


def imports_of(folder):
    found = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
    return found


def real_imports():
    folders = {path.parent.name: path.parent for path in PACKAGE.glob("*/__init__.py")}
    inner = {
        name: {each.split(".")[1] for each in imports_of(folder) if each.startswith("xlmetrics.")}
        for name, folder in folders.items()
    }
    return {name: imported & folders.keys() - {name} for name, imported in inner.items()}


def test_each_folder_imports_only_those_above_it_in_the_manual():
    order = re.findall(r"(?m)^\| `(\w+)` \|", PAGES["architecture.md"].read_text("utf-8"))
    imports = real_imports()
    assert set(order) == imports.keys()
    for index, name in enumerate(order):
        assert imports[name] <= set(order[:index]), name


@pytest.mark.parametrize("folder", ["text", "core", "api", "sheet"])
def test_the_inner_folders_need_only_numpy(folder):
    libraries = {name.partition(".")[0] for name in imports_of(PACKAGE / folder)}
    assert libraries - sys.stdlib_module_names - {"numpy"} == {"xlmetrics"}


@pytest.fixture
def checkout(tmp_path):
    for folder in ("addin", "docs", "tests", "workbooks", "xlmetrics"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def append(path, code):
    with path.open("a") as module:
        module.write(f"\n\n{code}")


def add_a_measure(checkout):
    assert "RMQE" not in FUNCTIONS
    append(checkout / "xlmetrics/core/measures/size.py", MEASURE)
    textbook = checkout / "tests/core/textbook.py"
    start = "DEFINITIONS = {\n"
    textbook.write_text(textbook.read_text().replace(start, start + ITS_REFERENCE))
    python(checkout, "-m", "docs.functions")
    python(checkout, "-m", "workbooks")
    assert "RMQE(actual" in (checkout / "docs/functions.md").read_text("utf-8")
    calc = "-m", "xlmetrics", "calc", "workbooks/trees.xlsx"
    assert python(checkout, *calc, "RMQE({3,3},{1,5})") == "2\n"


def add_a_table(checkout):
    assert "ERRORSIGNS" not in FUNCTIONS
    append(checkout / "xlmetrics/core/tables/diagnosis.py", TABLE)
    append(checkout / "tests/core/test_tables.py", ITS_TEST)
    python(checkout, "-m", "docs.functions")
    assert "ERRORSIGNS(actual, predicted)" in (checkout / "docs/functions.md").read_text("utf-8")
    (checkout / "data.csv").write_text("Actual,Forecast\n1,2\n2,3\n3,0\n")
    calc = "-m", "xlmetrics", "calc", "data.csv"
    assert python(checkout, *calc, "ERRORSIGNS(A:A,B:B)") == "High\tLow\n2\t1\n"
    python(checkout, "-m", "xlmetrics", "report", "data.csv", "-o", "report.xlsx")
    sheet = openpyxl.load_workbook(checkout / "report.xlsx")["High and low"]
    assert list(sheet.values) == [("High", "Low"), (2, 1)]


def test_the_steps_for_adding_a_measure_and_a_table_are_all_it_takes(checkout):
    """One run of pytest serves both, because collecting the tests takes most of its time."""
    add_a_measure(checkout)
    add_a_table(checkout)
    printed = python(checkout, "-m", "pytest", "-rp", "-k", "RMQE or ERRORSIGNS or error_signs")
    passed = re.findall(r"(?m)^PASSED (.*)", printed.upper())
    assert sum("RMQE" in name for name in passed) > 50
    assert sum("ERRORSIGNS" in name.replace("_", "") for name in passed) >= 8
