"""The report as data: what a renderer can rely on, for one quantity and for several."""

import json
import re
from dataclasses import asdict, replace

import pytest

from tests.report.conftest import ACTUAL, PREDICTED, RMSE, opened, parts
from tests.report.made_up import column, document, key, quantity
from xlmetrics.core.errors import UserError
from xlmetrics.report.document import Document
from xlmetrics.report.exhibits import details
from xlmetrics.report.kinds.general import Chapter
from xlmetrics.report.reading import LeftOutRows, Reading
from xlmetrics.report.workbook import settings_workbook, workbook_of
from xlmetrics.settings import Settings
from xlmetrics.settings.stored import HEADER, Record, read_stored

REVENUE = quantity(ACTUAL, {"Budget": PREDICTED, "Outlook": [0, 0, 0, 0]}, name="Revenue")
#: Plan misses by 1 in every row, and Guess by 3.
COSTS = quantity([5, 6, 7, 8], {"Plan": [6, 7, 8, 9], "Guess": [2, 3, 4, 5]}, name="Costs")
SKUS = list("aabbcc")
SOLD, PLANNED = [10, 20, 30, 40, 50, 60], {"Plan": [12, 20, 28, 40, 50, 66]}


def test_a_figure_comes_with_its_measure_and_an_undefined_one_with_its_reason():
    found = document(quantity([0, 2, 4], {"Holt": [1, 2, 3]}), measures="MAE,MAPE")
    (table,) = found.summary().sections[0].tables
    count, mae, mape = table.figures
    assert (count.values, count.measure) == ((3,), "")
    assert (mae.measure, mae.format.text(mae.values[0])) == ("MAE", "0.6667")
    assert mae.help.startswith("Mean absolute error.")
    assert mape.values == (None,)
    assert "is zero" in mape.reasons[0]


@pytest.mark.parametrize("found", [REVENUE, quantity([0, 0, *SOLD[2:]], PLANNED, series=SKUS)])
def test_all_of_it_is_strict_json(found):
    (chapter,) = document(found).chapters
    for block in (chapter.summary(), *chapter.brief(), *chapter.details().values()):
        assert json.loads(json.dumps(asdict(block), allow_nan=False))


def test_text_pays_for_no_chart_and_a_workbook_for_no_second_set_of_findings(monkeypatch):
    calls = []
    for name in ("of_focus", "charts", "own_sheets", "json"):
        real = getattr(Chapter, name)
        monkeypatch.setattr(Chapter, name, lambda *a, n=name, f=real: calls.append(n) or f(*a))
    found = document(REVENUE)
    found.chapters[0].brief()
    assert calls == ["of_focus"]
    workbook_of(found)
    assert sorted(calls) == ["charts", "of_focus", "own_sheets"]


def test_a_row_of_a_table_of_groups_leads_to_that_groups_own_chart():
    (chapter,) = document(quantity(SOLD, PLANNED, series=SKUS)).chapters
    table = chapter.details()["Items"]
    line, errors = chapter.charts_of_group(table.groups[table.labels[0].texts.index("b")])
    assert [trace.y for trace in line.traces] == [(30, 40), (28, 40)]
    assert sum(errors.traces[0].y) == 2


def test_series_need_not_be_groups():
    found = document(quantity(SOLD, PLANNED, series=SKUS, groups=()))
    assert found.json()["groups"] == []
    assert "Groups" not in opened(workbook_of(found)).sheetnames
    assert found.summary().subtitle.startswith("3 series by SKU")


def test_attributes_are_levels_unless_they_sum_as_another_level_does():
    family = key("Family", list("xxxxyy"))
    attributes = family, key("Name", list("AABBCC")), key("Code", list("XXXXYY"))
    found = document(quantity(SOLD, PLANNED, series=SKUS, attributes=attributes, groups=(family,)))
    # The misses of a and b cancel in period 1, which leaves 6 of 10, out of 210.
    assert column(found.chapters[0].details()["Levels"], "WAPE") == {
        "Each row": "4.76%",
        "Family": "2.86%",
        "Total": "2.86%",
    }
    assert [each["group"] for each in found.json()["groups"]] == [["x"], ["y"]]


def test_quantities_are_never_rivals():
    found = document(REVENUE, COSTS)
    data = found.json()
    assert [(each["quantity"], each["model"]) for each in data["models"]] == [
        ("Revenue", "Budget"),
        ("Revenue", "Outlook"),
        ("Costs", "Plan"),
        ("Costs", "Guess"),
    ]
    assert [each["RMSE"] for each in data["models"][::2]] == pytest.approx([RMSE, 1])
    assert (data["best"], data["leads_on_every_count"], data["compared"]) == (None, None, [])
    best = [(each["name"], each["best"]) for each in data["quantities"]]
    assert best == [("Revenue", "Budget"), ("Costs", "Plan")]
    assert "Budget" not in str(found.chapters[1].sentences)
    assert "quantities" not in document(REVENUE).json()


def test_the_focus_may_be_a_model_of_any_quantity():
    data = document(REVENUE, COSTS, focus="guess").json()
    assert [each["focus"] for each in data["quantities"]] == ["Budget", "Guess"]
    with pytest.raises(UserError, match="focus on Budget, Outlook, Plan or Guess"):
        document(REVENUE, COSTS, focus="Holt")


def test_the_first_sheet_has_every_quantity_and_each_has_its_own():
    book = opened(workbook_of(document(REVENUE, COSTS)))
    rows = {first: rest for first, *rest in book["Summary"].values}
    assert {"Revenue", "Costs"} < rows.keys()
    assert [rows[model][1] for model in ("Budget", "Guess")] == pytest.approx([RMSE, 3])
    assert book["2 Costs"]["A1"].value == "Accuracy report: Costs"
    assert book["2 Costs - Largest misses"]["B2"].value == 5


def test_any_names_of_quantities_give_valid_sheets():
    names = ["Settings", "a/b[c]:*?\\", "'", "", "x" * 60, "X" * 60, "😀" * 40, "_x0041_!", "=1"]
    content = workbook_of(document(*(replace(COSTS, name=name) for name in names)))
    sheets = opened(content).sheetnames
    assert len({name.lower() for name in sheets}) == 4 + 2 * len(names)
    assert all(len(name.encode("utf-16-le")) <= 62 for name in sheets)
    assert not re.search(r"[][:*?/\\']", "".join(sheets))
    assert not any(re.search("<f[ >]", sheet) for sheet in parts(content, "worksheets"))


GIVEN = Settings(rows="2:10", predicted=("=1+1", "a;b"), decimal=",")


@pytest.mark.parametrize(
    "write",
    [settings_workbook, lambda record: workbook_of(Document(Reading("", [COSTS], record)))],
)
def test_the_settings_sheet_is_all_text_and_reads_back(write):
    sheet = opened(write(Record(GIVEN, GIVEN)))["Settings"]
    assert tuple(cell.value for cell in sheet[2][:7]) == HEADER
    assert {cell.data_type for row in sheet.rows for cell in row if cell.value} == {"s"}
    assert {cell.number_format for cell in sheet["B"][2:]} == {"@"}
    assert read_stored([cell or "" for cell in row] for row in sheet.values).for_same_cells == GIVEN
    offered = {
        sheet[str(rule.sqref)].offset(0, -1).value: [c.value for c in sheet[rule.formula1][0]]
        for rule in sheet.data_validations.dataValidation
    }
    assert offered["Decimal mark"] == [".", ","]


def test_each_row_that_was_left_out_is_listed_until_there_is_no_room(monkeypatch):
    monkeypatch.setattr(details, "MOST_ROWS", 3)
    left_out = [
        LeftOutRows("a.csv", "", "a total", [28], across=True),
        LeftOutRows("b.csv", "=Plan", "a blank cell", range(5, 9)),
    ]
    found = document(replace(COSTS, left_out=left_out))
    assert list(opened(workbook_of(found))["Left out"].values)[1:] == [
        ("a.csv", "Column AB", "Every figure", "A total"),
        ("b.csv", "Row 5", "=Plan", "A blank cell"),
        ("b.csv", "Row 6", "=Plan", "A blank cell"),
        ("The first 3 of 5 that were left out.", None, None, None),
    ]
    assert [topic for topic, _ in found.omissions()] == ["Left out sheet"]


def test_the_left_out_sheet_says_so_if_no_row_was():
    found = document(COSTS)
    assert opened(workbook_of(found))["Left out"]["A2"].value == "No row was left out."
    assert found.omissions() == []


def test_gauges_that_have_different_measures_share_no_table():
    weighted = quantity(ACTUAL, {"Sim": PREDICTED}, name="Upper", weights=[1, 2, 1, 2])
    found = document(weighted, COSTS, kind="hydrology")
    tables = (table for section in found.summary().sections for table in section.tables)
    assert [table.caption for table in tables] == ["Upper", "Costs"]
