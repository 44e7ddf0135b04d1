"""Reading the cells of xlsx, xlsb, xls and ods files."""

import re
from datetime import date, datetime

import openpyxl
import pytest
import xlsxwriter

from tests.files import making
from tests.files.making import cells_of, typed
from xlmetrics.cli import main
from xlmetrics.core.errors import UserError
from xlmetrics.files.book import open_book
from xlmetrics.sheet.cells import DIV0, NA, CellError

EVERY_KIND = [
    [None, None, None, None],
    [None, "Actual", "007", "=1+1"],
    [None, 1.0, True, CellError(NA)],
    [None, 0.1, None, "#N/A"],
]
SERIALS = [0.123456789012345, 59.0, 60.0, 61.0, 45000.1234567891, -1.5, 1e300]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def test_every_kind_of_cell_keeps_its_kind_and_its_place(path):
    assert typed(cells_of(open_book(making.xlsx(path, EVERY_KIND)).sheet())) == typed(EVERY_KIND)


@pytest.mark.parametrize("extension", ["xlsx", "xlsm", "xls", "ods"])
def test_each_format_gives_the_same_cells(path, extension):
    workbook = openpyxl.Workbook()
    workbook.active.sheet_state = "hidden"
    sheet = workbook.active = workbook.create_sheet("Data")
    for row in [[], [None, "Zürich", "007"], [None, "=1+1.5", "=1/0"], [None, 45000.5, -1.5]]:
        sheet.append(row)
    sheet["B4"].number_format, sheet["C4"].number_format = "yyyy-mm-dd hh:mm", "[h]:mm:ss"
    workbook.save(path)
    sheet = open_book(making.saved_by_libreoffice(path, extension)).sheet()
    assert sheet.name == "Data"
    assert cells_of(sheet)[1:] == [
        [None, "Zürich", "007"],
        [None, 2.5, CellError(DIV0)],
        [None, 45000.5, -1.5],
    ]
    assert [sheet.is_date(row, 2) for row in range(1, 6)] == [False, False, False, True, False]


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_each_format_tells_times_from_dates_and_other_numbers(path, extension):
    cells = [(0.25, "h:mm"), (0.25, "[h]:mm:ss"), (0.25, "0.00"), (45000.25, "yyyy-mm-dd hh:mm")]
    cells += [(1.5, "[h]:mm:ss"), ("12", "h:mm")]
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for row, (value, shown_as) in enumerate(cells):
            sheet.write(row, 0, value, workbook.add_format({"num_format": shown_as}))
    sheet = open_book(making.saved_by_libreoffice(path, extension)).sheet()
    assert [row for row in range(1, 8) if sheet.is_time(row, 1)] == [1, 2, 5]
    assert [row for row in range(1, 8) if sheet.is_date(row, 1)] == [4]


def test_a_report_scores_numbers_that_are_stored_as_text(path, capsys):
    making.xlsx(path, [["Actual", "Forecast"], ["10", "13"], ["20", "23"], ["30", "27"]])
    assert main(["report", str(path)]) == 0
    assert "RMSE" in capsys.readouterr().out


@pytest.mark.parametrize("date1904", [False, True])
def test_xlsb_gives_numbers_dates_and_errors(tmp_path, date1904):
    book = open_book(making.xlsb(tmp_path / "book.xlsb", date1904=date1904))
    expected = [[1.5, 45000.123456789, 1.0, True], [CellError(NA), None, None, None]]
    assert typed(cells_of(book.sheet())) == typed(expected)
    assert [book.sheet().is_date(1, column) for column in (1, 2)] == [False, True]
    assert book.date1904 == date1904


@pytest.mark.parametrize("date1904", [False, True])
@pytest.mark.parametrize("shown_as", ["yyyy-mm-dd", "hh:mm", "[h]:mm:ss", "$0.00"])
def test_a_format_never_changes_a_number(path, shown_as, date1904):
    with xlsxwriter.Workbook(path, {"date_1904": date1904}) as workbook:
        style = workbook.add_format({"num_format": shown_as})
        workbook.add_worksheet().write_row(0, 0, SERIALS, style)
    book = open_book(path)
    assert cells_of(book.sheet()) == [SERIALS]
    assert book.date1904 == date1904


def test_dates_are_told_from_other_numbers(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for column, shown_as in enumerate(["d mmm yy", '0 "days"', "[h]:mm"]):
            style = workbook.add_format({"num_format": shown_as})
            sheet.write_column(0, column, ["Header", 45000], style)
    sheet = open_book(path).sheet()
    assert [sheet.is_date(2, column) for column in (1, 2, 3, 4)] == [True, False, False, False]
    assert not sheet.is_date(1, 1)


def test_a_date_stored_as_text_by_a_strict_workbook_is_its_number(path):
    workbook = openpyxl.Workbook(iso_dates=True)
    workbook.active.append([datetime(2023, 3, 15, 12)])
    workbook.save(path)
    assert cells_of(open_book(path).sheet()) == [[45000.5]]


def test_a_day_stored_as_text_by_a_strict_workbook_is_a_date(path):
    workbook = openpyxl.Workbook(iso_dates=True)
    workbook.active.append([date(2023, 3, 15)])
    workbook.save(path)
    assert open_book(path).sheet().is_date(1, 1)


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: xml.replace(b"<c r=", b"<c s='0' r="),
        lambda xml: xml.replace(b"><", b">\n  <"),
    ],
    ids=["prefixed", "no addresses", "address last", "indented"],
)
def test_xml_from_other_programs_reads_the_same(path, respell):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Actual", 1.5])
    workbook.active.append([2.5, "=A2*2"])
    workbook.save(path)
    sheet = open_book(making.rewrite(path, making.SHEET_PART, respell)).sheet()
    assert (sheet.range(1, 2, 1, 2).cell(0, 0), sheet.range(2, 1, 2, 1).cell(0, 0)) == (1.5, 2.5)
    with pytest.raises(UserError, match=r"B2 .* no saved value"):
        sheet.range(1, 1, 2, 2)


def test_a_range_knows_its_addresses_and_stores_only_what_is_used(path):
    grid = open_book(making.xlsx(path, EVERY_KIND)).sheet().range(3, 2, 1_048_576, 2)
    assert (grid.shape, grid.numbers.shape) == ((1_048_574, 1), (2, 1))
    assert grid.address(1, 0) == "B4"


def test_a_sheet_that_is_mostly_gaps_has_the_same_cells(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        making.write_rows(sheet, EVERY_KIND)
        sheet.write("C900000", 45000, workbook.add_format({"num_format": "yyyy-mm-dd"}))
    sheet = open_book(path).sheet()
    grid = sheet.range(1, 1, 9, 9)
    cells = [[grid.cell(row, column) for column in range(4)] for row in range(4)]
    assert (typed(cells), grid.numbers.shape) == (typed(EVERY_KIND), (4, 4))
    assert (sheet.used, sheet.is_date(900_000, 3)) == ((900_000, 4), True)
    assert {n: len(each.numbers) for n, each in sheet.columns().items()} == {2: 4, 3: 900_000, 4: 4}


def test_sheets_are_found_in_any_letter_case_and_listed_when_not(path):
    with xlsxwriter.Workbook(path) as workbook:
        chart = workbook.add_chart({"type": "line"})
        chart.add_series({"values": "=Données!$A$1:$A$2"})
        workbook.add_chartsheet("Chart").set_chart(chart)
        workbook.add_worksheet("Old").hide()
        workbook.add_worksheet("Données")
    book = open_book(path)
    assert [book.sheet(name).name for name in (None, "DONNÉES", "old")] == ["Données"] * 2 + ["Old"]
    assert book.sheet().used == (0, 0)
    with pytest.raises(UserError, match=r"no sheet 'Data'\. Its sheets are 'Old', 'Données'"):
        book.sheet("Data")


def test_the_zero_that_xlsxwriter_puts_in_a_formula_is_not_taken_for_its_value(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("A1", [5, "=A1*2"])
        sheet.write_array_formula("C1:C3", "{=A1:A3}")
    sheet = open_book(path).sheet()
    assert sheet.range(1, 1, 9, 1).cell(0, 0) == 5
    with pytest.raises(UserError, match="formula in B1 on sheet 'Sheet1' has no saved value"):
        sheet.range(1, 1, 9, 2)
    with pytest.raises(UserError, match="formula in C1:C3 "):
        sheet.range(3, 3, 3, 3)


def test_a_formula_whose_saved_value_is_zero_or_empty_text_is_read(path):
    cells = (
        '<c r="A1"><f>1-1</f><v>0</v></c><c r="B1" t="str"><f>""</f><v></v></c>'
        '<c r="C1"><f t="shared" si="0"/><v>2</v></c>'
    )
    ((zero, empty, two),) = cells_of(
        open_book(making.xlsx_of_xml(path, f"<row>{cells}</row>")).sheet()
    )
    assert (zero, empty or "", two) == (0, "", 2)


def test_an_ods_formula_with_no_value_is_not_taken_for_a_blank(path):
    saved = making.saved_by_libreoffice(making.xlsx(path, [[1.0]]), "ods")
    row, formula = b"</table:table-row>", b'<table:table-cell table:formula="of:=1+1"/>'
    making.rewrite(saved, "content.xml", lambda xml: xml.replace(row, formula + row, 1))
    with pytest.raises(UserError, match="no saved value"):
        open_book(saved)
