"""Report's confirming step, the Settings sheet and Refresh, in the simulated Excel."""

import io
import re

import openpyxl
import pytest

from tests.addin.test_ribbon import SALES, opened, select
from tests.addin.test_two_tables import PLAN
from tests.addin.test_two_tables import SALES as SOLD
from tests.rigs.excel import CANCEL, NO, OK, YES
from xlmetrics.addin.ribbon.boxes import ReplyNeeded, without_options
from xlmetrics.addin.ribbon.dialog import Dialog
from xlmetrics.cli import main
from xlmetrics.settings import DECLARED
from xlmetrics.sheet.cells import DIV0, CellError
from xlmetrics.text.numbers import Separators

#: The misses are 3, 4, 0 and 12, in rows 5 to 8.
LOWER = {
    "B4": ["Month", "2024-01", "2024-02", "2024-03", "2024-04"],
    "C4": ["Actual", 10, 20, 30, 40],
    "D4": ["Forecast", 13, 16, 30, 52],
}


def edit(excel, **values):
    """Type in the Settings sheet of the workbook in front."""
    sheet = excel.app.sheet("Settings")
    keys = [row[5] for row in sheet.rows()]
    for name, value in values.items():
        row = keys.index(DECLARED[name].flag if name in DECLARED else name) + 1
        sheet.sheet.vba_get("Range", [f"B{row}"]).vba_set("Value2", value)


def cells_of(excel, book, address, sheet=1):
    return excel.app.sheet(sheet, workbook=book).sheet.vba_get("Range", [address])


def shows(excel, figure):
    return pytest.approx(figure) in opened(excel)[0]


def text_of(excel):
    return " ".join(map(str, opened(excel)[0]))


@pytest.fixture
def changing(excel, book_of):
    """Clicks Report and Change, and returns the workbook of the data."""

    def start(cells=LOWER, selection="C5"):
        book = excel.open(book_of(cells))
        select(excel, selection)
        excel.click("report", NO)
        return book

    return start


def test_report_shows_the_columns_the_rows_and_what_is_left_out(excel, book_of):
    excel.open(book_of(LOWER | {"D4": ["Forecast", 13, None, 30, 52]}))
    select(excel, "B4:D8")
    (shown,) = excel.click("report", CANCEL)
    for line in ("Actual: Actual (C).", "Predicted: Forecast (D).", "Time: Month (B)."):
        assert line in shown.split("\n")
    assert "from row 5 to row 8" in shown
    assert re.search("Left out: 1 row .*D6", shown)
    assert excel.templates == []


def test_the_confirmation_of_many_long_names_fits_and_keeps_its_choices(excel, book_of):
    cells = {"A1": ["Actual", 10, 20, 30, 40]} | {
        f"{letter}1": [f"Forecast {letter * 60}", 11 + n, 19, 33, 41]
        for n, letter in enumerate("BCDEFGHIJKLM")
    }
    excel.open(book_of(cells, f"{'long ' * 20}.xlsx"))
    select(excel, "A1")
    (shown,) = excel.click("report", CANCEL)
    assert len(shown) <= 1000
    assert "4 rows of data" in shown
    assert shown.endswith("Yes: OK, make the report\nNo: Change the settings")


def test_change_opens_just_the_settings_and_refresh_asks_nothing(excel, changing):
    changing()
    assert len(opened(excel)) == 1
    assert "[Book.xlsx]Sheet1!C5" in opened(excel)[0]
    assert (excel.click("refresh"), excel.pickers) == ([], [])
    assert shows(excel, 6.5)
    assert len(excel.app.workbooks()) == 3


@pytest.mark.parametrize(
    ("settings", "mae"),
    [
        ({"skip": "8"}, 7 / 3),
        ({"rows": "7:8"}, 6),
        ({"start": "2024-02"}, 16 / 3),
        ({"through": "2024-02"}, 3.5),
        ({"na": "16"}, 5),
        ({"actual": "C6:C8", "predicted": "D6:D8"}, 16 / 3),
        ({"actual": "Sheet1!C6:C8", "predicted": "sheet1!D6:D8", "time": "none"}, 16 / 3),
        ({"encoding": "cp1250", "skip": "5; 900"}, 16 / 3),
    ],
)
def test_an_edited_setting_changes_the_figures(excel, changing, settings, mae):
    changing()
    edit(excel, **settings)
    assert excel.click("refresh") == []
    assert shows(excel, mae)


def test_measures_focus_and_groups_are_reached(excel, changing):
    changing(SALES, "A1:D5")
    edit(excel, measures="SSE", focus="Forecast", by="Shop")
    assert excel.click("refresh") == []
    assert shows(excel, 169)
    assert any({"South", 144} < set(sheet) for sheet in opened(excel))


def test_the_direction_is_reached(excel, changing):
    changing({"A1": [10, 13], "B1": [20, 16], "C1": [30, 30], "D1": [40, 52]}, "A1:D2")
    edit(excel, direction="across", actual="A1:D1", predicted="A2:D2")
    assert excel.click("refresh") == []
    assert shows(excel, 6.5)


@pytest.mark.parametrize(
    ("cells", "settings", "mae"),
    [
        ({"C4": ["Gap", 3, 4, 0, 12]}, {"actual": "Gap", "actual_holds": "errors"}, 19 / 4),
        (LOWER | {"D4": ["Forecast", 13, CellError(DIV0), 30, 52]}, {"skip": "6"}, 5),
    ],
)
def test_cells_that_cannot_be_scored_lead_to_the_settings(excel, book_of, cells, settings, mae):
    excel.open(book_of(cells))
    select(excel, "C5")
    excel.picked = None
    assert "open the settings" in excel.click("report", OK)[0]
    edit(excel, **settings)
    assert excel.click("refresh") == []
    assert shows(excel, mae)


@pytest.mark.parametrize("selection", ["B4:F8", "D4:E8,A4:C8", "D4:F8,C4:C8"])
def test_empty_columns_in_the_selection_do_no_harm(excel, book_of, selection):
    excel.open(book_of(LOWER))
    select(excel, selection)
    excel.click("report", YES)
    assert shows(excel, 6.5)


def test_the_decimal_mark_is_the_settings(excel, changing):
    changing(LOWER | {"D4": ["Forecast", 13, 16, 30, "1.040"]})
    edit(excel, decimal=",")
    assert excel.click("refresh") == []
    assert shows(excel, 1007 / 4)


def test_a_sheet_means_the_same_cells_on_that_sheet(excel, changing):
    south = {f"South!{at}": cells for at, cells in LOWER.items()}
    changing(LOWER | south | {"South!D4": ["Forecast", 11, 21, 31, 46]})
    edit(excel, sheet="south")
    assert excel.click("refresh") == []
    assert shows(excel, 9 / 4)
    assert "Book.xlsx, South" in text_of(excel)


@pytest.mark.parametrize(("selection", "mae"), [("C5", 21 / 5), ("B:D", 21 / 5), ("B4:D8", 19 / 4)])
def test_an_added_row_counts_unless_a_range_was_picked(excel, book_of, selection, mae):
    book = excel.open(book_of(LOWER))
    select(excel, selection)
    excel.click("report", YES)
    earlier, before = excel.app.workbook, excel.app.sheet(1).rows()
    for address, value in {"B9": "'2024-05", "C9": 50.0, "D9": 52.0}.items():
        cells_of(excel, book, address).vba_set("Value2", value)
    assert excel.click("refresh") == []  # With the Summary sheet in front.
    assert shows(excel, mae)
    assert excel.app.sheet(1, workbook=earlier).rows() == before


def test_rows_that_were_named_hold_until_the_numbers_change_and_then_it_says_so(excel, changing):
    book = changing()
    edit(excel, skip="8")
    excel.click("refresh")
    excel.click("refresh")
    assert shows(excel, 7 / 3)
    assert "Earlier settings" not in text_of(excel)
    cells_of(excel, book, "D8").vba_set("Value2", 42.0)
    excel.click("refresh")
    assert shows(excel, 9 / 4)
    assert "does not use Leave out (8)" in text_of(excel)


@pytest.mark.parametrize(
    "settings",
    [
        {"weight": "F"},
        {"predicted": "Plan"},
        {"actual": "C5:C20", "predicted": "D5:D20"},
        {"predicted": "D:F"},
        {"rows": "5:6,12"},
        {"table": "B5:D9"},
    ],
)
def test_cells_outside_the_selection_get_a_clear_message(excel, changing, settings):
    changing(selection="B4:D8")
    edit(excel, **settings)
    (said,) = excel.click("refresh")
    assert "Refresh reads only B4:D8 of Book.xlsx, Sheet1." in said
    assert len(excel.templates) == 1


def test_two_tables_are_both_found_again_and_missing_rows_are_reached(excel, book_of):
    excel.open(book_of(SOLD | {at: cells[:-1] for at, cells in PLAN.items()}))
    select(excel, "B2")
    excel.picked = "Plan!A2"
    question, confirmation = excel.click("report", NO, YES)
    assert "Does a missing row mean zero" in question
    assert "No: No" not in question
    assert "1 actual value found no prediction" in confirmation
    assert shows(excel, 16 / 90)
    edit(excel, missing="zero")
    assert (excel.click("refresh"), len(excel.pickers)) == ([], 1)
    assert shows(excel, 26 / 100)


def test_a_closed_workbook_is_asked_for_and_then_confirmed(excel, changing, book_of):
    changing().vba_get("Close", [False])
    settings = excel.app.workbook
    other = excel.open(book_of(SALES, "Other.xlsx"))
    excel.app.activate_workbook(settings)
    edit(excel, time="")
    excel.picked = None
    assert (excel.click("refresh"), len(excel.templates)) == ([], 1)
    assert "No open workbook has data at [Book.xlsx]Sheet1!C5" in excel.pickers[0]
    excel.picked = cells_of(excel, other, "A1")
    assert "Predicted: Forecast (B)." in excel.click("refresh", YES)[0]
    assert shows(excel, 6.5)


@pytest.mark.parametrize("in_two_files", [False, True])
def test_a_report_of_the_command_line_asks_for_the_cells(excel, book_of, tmp_path, in_two_files):
    plan = {at.removeprefix("Plan!"): cells for at, cells in PLAN.items()}
    paths = [book_of(SOLD), book_of(plan, "Plan.xlsx")] if in_two_files else [book_of(LOWER)]
    words = [str(paths[0]), *(f"--forecast={path}" for path in paths[1:]), "--measures", "SSE"]
    assert main(["report", *words, "-o", str(tmp_path / "r.xlsx")]) == 0
    excel.picked = [cells_of(excel, excel.open(path), "C4") for path in paths]
    excel.open(tmp_path / "r.xlsx")
    assert len(excel.click("refresh", YES)) == 1
    assert shows(excel, 169)


@pytest.mark.parametrize(
    "place",
    [
        "[{closed}]Sheet1!C5",
        "[Closed.xlsx]Sheet1!C5",
        "[xlmetrics.xlam]Sheet1!A1",
        '[Book.xlsx]Sheet1!INDIRECT("C5")',
        "[Book.xlsx]Sheet1!Data",
        "[Book.xlsx]Sheet1!ZZZ9999999",
        "[Book.xlsx]1!C5",
        "[Book.xlsx]Sheet1!K40",
    ],
)
def test_a_selection_is_only_an_address_in_an_open_workbook(excel, changing, book_of, place):
    changing().vba_get("Names").vba_get("Add", ["Data", "=Sheet1!$B$4:$D$8"])
    edit(excel, selection=place.format(closed=book_of(LOWER, "Closed.xlsx")))
    excel.picked = None
    assert (excel.click("refresh"), len(excel.pickers)) == ([], 1)
    assert len(excel.app.workbooks()) == 2


def test_a_settings_text_stays_text(excel, changing):
    changing()
    edit(excel, na="=1+1")
    assert excel.click("refresh") == []
    book = openpyxl.load_workbook(io.BytesIO(excel.templates[-1][1]))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


@pytest.mark.parametrize(
    ("cells", "words"),
    [(LOWER, "has no Settings sheet"), (LOWER | {"Settings!A1": ["mine"]}, "not the Settings")],
)
def test_refresh_elsewhere_says_where_it_works(excel, book_of, cells, words):
    excel.open(book_of(cells))
    assert words in excel.click("refresh")[0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"missing": "zero"}, '"Missing rows"'), ({"hidden": "no"}, 'The setting "Hidden rows" must')],
)
def test_a_message_names_the_setting_and_no_option(excel, changing, settings, words):
    changing()
    edit(excel, **settings)
    (said,) = excel.click("refresh")
    assert words in said
    assert "--" not in said


def test_every_option_has_a_name_in_excel():
    for setting in DECLARED.values():
        assert without_options(f"Use {setting.flag}.") == f'Use the setting "{setting.title}".'


def test_a_question_with_no_right_answer_opens_the_settings(excel, book_of):
    cells = {"A1": ["Actual x", 10, 20, 30, 40], "B1": ["Actual y", 9, 22, 31, 38]}
    excel.open(book_of(cells | {"C1": ["Forecast", 13, 16, 30, 52]}))
    select(excel, "A1")
    (question,) = excel.click("report", "")
    excel.click("report", re.search(r"(\d+): None of these", question)[1])
    edit(excel, actual="Actual x", predicted="Actual y")
    assert excel.click("refresh") == []
    assert shows(excel, 6 / 4)


def prompt_for(text, answers):
    with pytest.raises(ReplyNeeded) as needed:
        Dialog([None], Separators(".", ",")).choice(text, answers, "Change")
    return needed.value.prompt


def test_one_answer_is_put_as_yes_or_no():
    assert prompt_for("B may predict A. Which is meant?", ["B against A"]) == (
        "B may predict A.\n\nOnly this can be scored:\nB against A\n\nIs it right?\n\n"
        "Yes: Go on\nNo: Change"
    )


def test_long_answers_are_numbered_and_none_is_lost():
    prompt = prompt_for("Which is meant?", ["first " * 200, "second " * 200])
    assert len(prompt) <= 1000
    assert re.findall(r"(?m)^\d: \w+", prompt) == ["1: first", "2: second", "3: None"]


def test_refresh_reads_the_sheets_of_a_lookup_and_of_further_forecasts(excel, book_of):
    rival = {key.replace("Plan", "Rival"): cells for key, cells in PLAN.items()}
    rival["Rival!C1"] = ["Forecast", 41, 31, 21, 11]
    prices = {"Prices!A3": ["Shop", "North", "South"], "Prices!B3": ["Price", 3, 1]}
    excel.open(book_of(SOLD | PLAN | rival | prices))
    select(excel, "B2")
    excel.picked = "Plan!A2"
    excel.click("report", NO)
    edit(excel, lookup="Prices", more_forecasts="Rival", weight="Price")
    assert excel.click("refresh") == []
    assert shows(excel, (3 * 7 + 12) / (3 * 30 + 70))
    assert shows(excel, (3 * 2 + 2) / (3 * 30 + 70))
