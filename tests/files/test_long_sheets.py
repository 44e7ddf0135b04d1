"""Whatever lies deep in a long xlsx sheet is found, though little of its XML is kept."""

from datetime import date

import pytest
import xlsxwriter

from tests.files.making import SHEET_PART, cells_of, rewrite, typed, write_rows
from xlmetrics.core.errors import UserError
from xlmetrics.files.area import Area
from xlmetrics.files.book import open_book
from xlmetrics.files.sheet_survey import survey
from xlmetrics.sheet.cells import NA, CellError

pytestmark = pytest.mark.usefixtures("as_if_long")

ROWS = [[f"SKU {row % 7}", float(row), row / 4] for row in range(60)]


def saved(folder, change):
    with xlsxwriter.Workbook(path := folder / "long.xlsx") as book:
        write_rows(sheet := book.add_worksheet(), ROWS)
        change(book, sheet)
    return path


def test_formulas_hidden_rows_merged_cells_and_dates(tmp_path):
    def change(book, sheet):
        sheet.write_formula("B20", "=SUM(B2:B19)", None, 171)
        sheet.set_row(29, options={"hidden": True})
        sheet.write_datetime("C40", date(2024, 1, 1), book.add_format({"num_format": "d mmm"}))
        sheet.merge_range("E50:F50", "Note")

    sheet = open_book(saved(tmp_path, change)).sheet()
    assert (sheet.formula(20, 2), sheet.formula(45, 2)) == ("=SUM(B2:B19)", None)
    assert sheet.structure.totals == {(20, 2): (Area.parse("B2:B19"),)}
    assert (sheet.structure.hidden_rows, sheet.structure.merged) == ({30}, (Area.parse("E50:F50"),))
    assert [sheet.is_date(row, 3) for row in (39, 40, 41)] == [False, True, False]


def test_a_formula_with_no_saved_value(tmp_path):
    path = saved(tmp_path, lambda _, sheet: sheet.write_formula("B33", "=1+1"))
    with pytest.raises(UserError, match=r"B33 .* no saved value"):
        open_book(path).sheet().range(1, 2, 60, 2)


def test_a_formula_with_no_saved_value_and_no_address(tmp_path):
    path = saved(tmp_path, lambda _, sheet: sheet.write_formula("B33", "=1+1"))
    rewrite(path, SHEET_PART, lambda xml: xml.replace(b'<c r="B33"', b"<c"))
    with pytest.raises(UserError, match=r"B33 .* no saved value"):
        open_book(path).sheet().range(1, 2, 60, 2)


def test_a_cell_of_another_kind_than_its_column(tmp_path):
    odd = [[True, "text", CellError(NA)], [1.0, True, None], [None, None, None]]
    expected = [*ROWS, *odd, *ROWS]
    path = saved(tmp_path, lambda _, sheet: write_rows(sheet, expected))
    assert typed(cells_of(open_book(path).sheet())) == typed(expected)


@pytest.mark.parametrize(("address", "right"), [("D30", 4), ("AB30", 28), ("XFD30", 16_384)])
def test_the_cells_are_counted_and_the_farthest_column_is_seen(address, right):
    rows = [f'<row><c r="A{row}"><v>1</v></c><c r="B{row}" s="1"/></row>' for row in range(1, 61)]
    rows[29] = f'<row><c r="{address}"><v>1</v></c></row>'
    xml = (
        f"<worksheet><cols><col/></cols><sheetData>{''.join(rows)}</sheetData></worksheet>".encode()
    )
    found = survey(xml[start : start + 70] for start in range(0, len(xml), 70))
    assert (found.cells, found.bottom, found.right) == (60, 60, right)
    assert (found.is_as_excel_writes, found.is_sparse) == (True, right > 10_000)
    assert len(found.excerpt) < len(xml) / 10
