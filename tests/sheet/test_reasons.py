"""A result names its columns, and a reason its place, however the ranges were given."""

import pytest

from tests.sheet.grids import call, grid
from xlmetrics.core.samples.whole import Whole
from xlmetrics.sheet.catalogue import OUR_FAULT, evaluate
from xlmetrics.sheet.cells import DIV0, NA, VALUE, CellError, error_of


@pytest.mark.parametrize(
    ("actual", "predicted", "place"),
    [
        ([1, 2, 3], [1, 2, "x"], "row 3 of predicted"),
        ([[1, 2, 3]], [[1, 2, "x"]], "row 1, column 3 of predicted"),
        ([[1, 2], [3, 4]], [[1, 2], ["x", 4]], "row 2, column 1 of predicted"),
        ([1, 2, 3], [[1, "x", 3]], "row 1, column 2 of predicted"),
        ([[1, 2, 3]], [1, "x", 3], "row 2 of predicted"),
    ],
)
def test_a_cell_of_a_typed_array_is_named_by_its_row_and_column(actual, predicted, place):
    assert f'"x" at {place} is' in evaluate("MAE", [grid(actual), grid(predicted)]).reason


def test_a_position_in_a_block_counts_along_the_rows():
    table = call("ERROROUTLIERS", [[1, 1, 1], [1, 1, 9]], [[1, 1, 1], [1, 1, 1]], 1)
    assert table[1][:2] == [6, "C2"]


def test_ranges_of_different_shapes_are_described():
    reason = call("MAE", [[1, 2, 3]] * 2, [[1, 2]] * 4).reason
    assert "2 rows of 3 cells, but predicted has 4 rows of 2 cells" in reason
    reason = call("ERRORBYROW", [[1, 2]] * 3, [[2, 4]] * 3, "MASE", [[1, 5, 3, 8]] * 5).reason
    assert "actual has 3 rows, but history has 5" in reason


def test_labels_that_disagree_come_with_a_cure():
    error = call("MAE", [["Tea", 1], ["Jam", 2]], [["Jam", 1], ["Tea", 2]])
    assert error.reason.endswith("leave the labels out of the ranges.")


def test_a_setting_that_is_an_error_is_named_with_its_cell():
    assert "at C1" in call("PINBALL", [1, 2], [1, 2], [CellError(NA)]).reason


def test_columns_without_headers_are_numbered_where_there_are_several():
    one, two = ["a", "b"], [["a", "x"], ["b", "y"]]
    assert call("ERRORBY", one, [1, 2], [1, 3], "MAE")[0][0] == "Key"
    assert call("ERRORMATCH", two, [1, 2], two, [[1, 2], [3, 4]])[0] == [
        *("Key 1", "Key 2", "Actual", "Model 1", "Model 2", "Status")
    ]
    table = call("ERRORBYROW", [[1.5, 2], [3, 4]], [[1, 2], [3, 5]], "MAE")
    assert [row[0] for row in table] == ["Row", 1, 2]


def test_a_header_that_is_a_year_is_neither_scored_nor_a_fault():
    table = call("ERRORTABLE", ["Actual", 10, 20], [[2023, 2024], [11, 13], [21, 23]], "MAE")
    assert table[1:] == [["2023", 2, 1], ["2024", 2, 3]]


@pytest.mark.parametrize(
    "periods", [[2023, 2024, 2025], [202411, 202412, 202501], [202352, 202401, 202402]]
)
def test_periods_written_as_numbers_head_the_columns_however_large_the_values(periods):
    actual = [["SKU", *periods], ["Tea", 310_000, 190_000, 250_000]]
    predicted = [["SKU", *periods], ["Tea", 310_003, 190_003, 250_003]]
    assert call("ERRORBYROW", actual, predicted, "MAE")[1:] == [["Tea", 3, 3]]


@pytest.mark.parametrize(
    ("actual", "measure", "counts", "code"),
    [
        ([1, None, CellError(NA)], "MAE", [1, 1, 1, 1], NA),
        ([1, None, 0], "MAPE", [2, 1, 1], DIV0),
        ([1, None, 2], "WHAT", [2, 1, 1], VALUE),
    ],
)
def test_errorcheck_keeps_its_counts_beside_an_error(actual, measure, counts, code):
    _, *rows, last = call("ERRORCHECK", actual, [1, 2, 3], measure)
    assert ([row[1] for row in rows], last[:2]) == (counts, ["Error", code])


@pytest.mark.parametrize(("failure", "words"), [(MemoryError, "memory"), (KeyError, OUR_FAULT)])
def test_a_failure_within_python_is_an_error_with_a_reason(monkeypatch, failure, words):
    def fail(*_, **__):
        raise failure

    monkeypatch.setattr(Whole, "_add_up", fail)
    error = call("RMSE", [1, 2], [2, 4])
    assert (error.code, words in error.reason) == (VALUE, True)


def test_an_error_that_excel_adds_later_is_still_an_error():
    assert error_of(2099) == CellError(VALUE)
