"""Matches, sums, histories and value added in cells, where a reason names the user's cell."""

import pytest

from tests.cases import approximately
from tests.sheet.grids import call
from xlmetrics.sheet.cells import DIV0, NA, VALUE, CellError

pytestmark = pytest.mark.usefixtures("either_way")

KEYS = [["SKU", "Month"], [7, 45292], [7, 45323], ["Tea", 45292], [None, None], ["Jam", 45323]]
SOLD = ["Sold", 10, 20, 30, None, 40]
PLAN_KEYS = [["Item", "Period"], ["TEA", "2024-01"], ["007", "2024-02"], ["007", "2024-03"]]
PLAN = [["Stat", "Plan"], [33, 31], [21, "x"], [5, None]]


def test_a_match_lists_every_row_and_leaves_gaps_that_no_measure_counts():
    table = call("ERRORMATCH", KEYS, SOLD, PLAN_KEYS, PLAN)
    assert table == [
        ["SKU", "Month", "Actual", "Stat", "Plan", "Status"],
        [7, 45292, 10, "", "", "No prediction"],
        [7, 45323, 20, 21, CellError(VALUE), "Matched"],
        ["Tea", 45292, 30, 33, 31, "Matched"],
        ["Jam", 45323, 40, "", "", "No prediction"],
        [7, "2024-03", "", 5, "", "No actual"],
    ]
    assert '"x" at G3' in table[2][4].reason
    assert call("MAE", [row[2] for row in table], [row[3] for row in table]) == 2


def test_zeros_fill_only_the_periods_that_both_sides_have():
    table = call("ERRORMATCH", KEYS, SOLD, PLAN_KEYS, [row[0] for row in PLAN], "zero")
    assert [row[2:4] for row in table[1:]] == [[10, 0], [20, 21], [30, 33], [40, 0], ["", 5]]


def test_a_key_that_recurs_names_both_cells():
    error = call("ERRORMATCH", ["a", "b"], [1, 2], ["SKU", "b", "a", "B"], ["Plan", 1, 2, 3])
    assert (error, "at D2 and at D4" in error.reason) == (CellError(VALUE), True)


def test_a_reason_names_the_cell_after_a_sum():
    actual, predicted = ["Sold", 1, 2, 0, 0, 5, 6], ["Plan", 2, 3, 1, 1, 5, CellError(NA)]
    shops, months = ["Shop", *"aabbcc"], ["Month", *[1] * 6]
    table = call("ERRORBY", shops, actual, predicted, "MAPE", None, months)
    assert [row[-1] for row in table[1:]] == approximately(
        [2 / 3, CellError(DIV0), *[CellError(NA)] * 2]
    )
    assert "B4 and the rows summed with it is zero" in table[2][-1].reason
    assert "C7 is #N/A" in table[3][-1].reason


def test_the_advice_in_a_table_is_something_that_a_table_takes():
    assert "skip_zeros" in call("MAPE", [0, 4], [1, 5]).reason
    reason = call("ERRORTABLE", [0, 4], [1, 5], "MAPE")[1][2].reason
    assert ("skip_zeros" in reason, "put (TRUE) after" in reason) == (False, True)
    assert call("ERRORTABLE", [0, 4], [1, 5], "MAPE(TRUE)")[1][2] == 0.25


def test_models_with_no_row_in_common_say_so():
    table = call("ERRORTABLE", [1, 2], [[1, None], [None, 2]], "MAE")
    assert [row[1:] for row in table[1:]] == [[0, CellError(DIV0)]] * 2
    assert "from every model" in table[1][2].reason


def test_the_total_of_a_scaled_measure_is_the_mean_of_the_series():
    keys, actual = list("aaabbbccc"), [1, 2, 5, 10, 30, 50, "4 kg", 5, 6]
    predicted = [None, None, 7, None, None, 40, None, None, 6]
    table = call("ERRORBY", keys[:6], actual[:6], predicted[:6], "MAE,MASE")
    assert [row[2:] for row in table[1:]] == [[1, 2, 2], [1, 10, 0.5], [2, 6, 1.25]]
    *_, (mae, mase), total = (
        row[3:] for row in call("ERRORBY", keys, actual, predicted, "MAE,MASE")
    )
    assert (mae, mase, total[1]) == (0, CellError(VALUE), CellError(VALUE))
    assert '"4 kg" at B7' in mase.reason


def test_value_added_puts_months_written_as_text_in_order():
    months, actual = ["Month", "Feb-24", "Mar-24", "Jan-24"], ["Sold", 20, 30, 10]
    steps = [["Stat", "Plan"], [24, 21], [26, 29], [0, 0]]
    assert call("VALUEADDED", ["SKU", *"aaa"], months, actual, steps, "MAE") == [
        ["Step", "N", "MAE", "Gain over Naive", "Gain over previous", "Share beating Naive"],
        ["Naive", 2, 10, "", "", ""],
        ["Stat", 2, 4, 6, 6, 1],
        ["Plan", 2, 1, 9, 3, 1],
    ]


@pytest.mark.parametrize(
    ("header", "given"), [([0.1, 0.9], None), (["P10", "P90"], None), (["a", "b"], [0.1, 0.9])]
)
def test_quantiles_end_with_their_mean(header, given):
    table = call("ERRORQUANTILES", ["Actual", 10, 20], [header, [8, 9], [16, 25]], given)
    assert table == approximately(
        [
            ["Quantile", "N", "PINBALL", "Share at or below"],
            [0.1, 2, 0.3, 0],
            [0.9, 2, 0.7, 0.5],
            ["Mean", 2, 0.5, 0.25],
        ]
    )


def test_a_sum_that_is_zero_on_paper_is_zero():
    actual, months = [0.1, 0.2, -0.3, 5, -1], ["Jan", "Jan", "Jan", "Feb", "Feb"]
    table = call("ERRORTABLE", actual, [1, 0, 0, 3, 3], "MAE,MAPE", None, months)
    _, n, mae, mape = table[1]
    assert (n, mae, type(mape)) == (2, 1.5, CellError)


def test_a_model_that_a_group_lacks_takes_no_rows_from_the_others():
    predictions = [[11, 12], [22, 24], [33, None], [45, None]]
    table = call("ERRORBY", ["Tea", "Tea", "Jam", "Jam"], [10, 20, 30, 40], predictions, "MAE")
    assert table[3] == ["Jam", "Model 1", 2, 4]


def test_the_total_is_pooled_even_where_the_rows_have_a_time():
    keys, time = ["Tea", "Tea", "Tea", "Jam"], [1, 2, 3, 1]
    table = call("ERRORBY", keys, [10, 20, 30, 40], [11, 21, 31, 49], "MAE", None, None, time)
    assert table[-1][-2:] == [4, 3]


def test_a_step_that_ties_with_naive_does_not_beat_it():
    table = call(
        "VALUEADDED", ["Tea"] * 3, [1, 2, 3], [10, 20, 40], [[9, 9], [10, 19], [20, 39]], "MAE"
    )
    assert [row[-1] for row in table[2:]] == [0, 1]


def test_value_added_refuses_an_actual_value_without_a_time():
    error = call("VALUEADDED", ["Tea"] * 4, [1, 2, None, 3], [10, 20, 30, 40], [11, 21, 31, 41])
    assert "has no time" in error.reason


def test_value_added_needs_no_time_for_a_row_without_an_actual_value():
    table = call(
        "VALUEADDED", ["Tea"] * 4, [None, 1, 2, 3], [None, 10, 20, 40], [5, 11, 21, 43], "MAE"
    )
    assert [row[1:3] for row in table[1:]] == [[2, 15], [2, 2]]


def test_a_bad_cell_in_one_quantile_spoils_the_mean_and_is_named():
    table = call("ERRORQUANTILES", [10, 20], [[8, 12], [15, "x"]], "0.1,0.9")
    assert table[1][2] == pytest.approx(0.35)
    assert '"x" at C2' in table[-1][2].reason


def test_keys_that_are_equal_on_paper_match():
    table = call("ERRORMATCH", [0.1 + 0.2, 1.5], [10, 20], ["1.5", 0.3], [21, 11])
    assert [row[1:] for row in table[1:]] == [[10, 11, "Matched"], [20, 21, "Matched"]]


def test_a_series_with_only_a_history_is_not_in_the_mean_of_the_series():
    keys, actual = ["Tea"] * 3 + ["Jam"] * 2, [10, 14, 20, 5, 7]
    table = call("ERRORBY", keys, actual, [None, None, 22, None, None], "MASE")
    assert table[-1][-2:] == [1, 0.5]


def test_with_one_key_zeros_fill_every_row_that_a_side_lacks():
    table = call("ERRORMATCH", ["Tea", "Jam"], [10, 20], ["Tea", "Oats"], [11, 31], "zero")
    assert [row[:3] for row in table[1:]] == [["Tea", 10, 11], ["Jam", 20, 0], ["Oats", 0, 31]]


def test_the_total_of_sums_is_of_each_groups_own_sums():
    """Tea is 3 too high in January, and Jam 7 too low. Its rows miss by 5, 2, 1 and 8."""
    keys, months = ["Tea", "Tea", "Jam", "Jam"], ["Jan"] * 4
    table = call("ERRORBY", keys, [10, 20, 30, 40], [15, 18, 31, 32], "MAE", None, months)
    assert table[-1][-2:] == [2, 5]


def test_each_models_scaled_total_is_over_the_series_that_all_the_models_have():
    """Each history has one step of 10. The second model lacks Oats."""
    keys, actual = ["Tea"] * 3 + ["Jam"] * 3 + ["Oats"] * 3, [10, 20, 30] * 3
    past = [[None, None]] * 2
    predictions = [*past, [35, 50], *past, [45, 70], *past, [90, None]]
    table = call("ERRORBY", keys, actual, predictions, "MASE")
    assert [row[-1] for row in table[-2:]] == [1, 3]


def test_a_code_that_could_be_either_of_two_matches_neither():
    table = call("ERRORMATCH", ["007", "07"], [10, 20], [7, 8], [11, 21])
    assert "Matched" not in [row[-1] for row in table]


def test_one_quantile_may_be_given_as_a_number():
    assert call("ERRORQUANTILES", [10, 20], [12, 15], 0.75)[1] == [0.75, 2, 2.125, 0.5]


def test_a_small_difference_of_large_values_is_not_summed_to_zero():
    table = call("ERRORTABLE", [1_000_001, -1_000_000], [3, 1], "MAE", None, ["Jan", "Jan"])
    assert table[1][-1] == 3


def test_a_match_drops_only_the_rows_that_are_wholly_empty():
    table = call(
        "ERRORMATCH", ["a", "b", None, "c"], [1, None, None, 4], ["b", None, "c"], [2, 3, 5]
    )
    assert table[1:] == [
        ["a", 1, "", "No prediction"],
        ["b", "", 2, "Matched"],
        ["c", 4, 5, "Matched"],
        ["(blank)", "", 3, "No actual"],
    ]


def test_a_list_with_nothing_but_its_header_matches_no_row():
    table = call("ERRORMATCH", ["SKU", "a"], ["Sold", 1], ["SKU", None], ["Plan", None])
    assert table == [["SKU", "Actual", "Plan", "Status"], ["a", 1, "", "No prediction"]]


def test_a_bad_value_in_the_first_row_of_a_match_is_named():
    table = call("ERRORMATCH", ["a", "b"], [CellError(NA), 2], ["a", "b"], [1, 2])
    assert "B1 is #N/A" in table[1][1].reason


def test_of_three_keys_the_last_alone_is_the_period_for_zeros():
    sold = [["Tea", "N", 1], ["Tea", "S", 1], ["Tea", "N", 2]]
    table = call("ERRORMATCH", sold, [5, 6, 7], [["Tea", "N", 1], ["Jam", "N", 1]], [4, 3], "zero")
    assert [row[3:5] for row in table[1:]] == [[5, 4], [6, 0], [7, ""], [0, 3]]


def test_each_quantile_has_its_own_count_and_its_own_bad_cell():
    quantiles = [["P10", "P90"], [CellError(NA), 2], [1, CellError(DIV0)], [2, "x"], [3, 5]]
    low, high = call("ERRORQUANTILES", ["Sold", 1, 2, 3, 4], quantiles)[1:3]
    assert (low[1], high[1], low[2], high[2]) == (3, 2, CellError(NA), CellError(DIV0))
    assert "B2" in low[2].reason
    assert "C3" in high[2].reason


def test_each_undefined_figure_has_its_own_reason():
    table = call("ERRORBY", list("abcd"), [0, 1, 0, None], [1, "x", 1, 1], "MAPE")
    starts = [
        "The actual value at B1",
        'The text "x" at C2',
        "The actual value at B3",
        "There is no",
    ]
    assert [row[3].reason[: len(s)] for row, s in zip(table[1:5], starts, strict=True)] == starts


def test_text_in_a_history_is_an_error_beneath_a_header_too():
    actual, plan = ["Sold", 5, "12 kg", 6, 8], ["Plan", None, None, None, 7]
    assert "A3" in call("ERRORTABLE", actual, plan, "MASE")[1][2].reason


def test_a_bad_cell_is_named_whichever_model_and_group_it_is_in():
    models = [[1, 1] for _ in range(30)]
    models[17][1], models[28][0] = "x", "y"
    table = call("ERRORBY", [row % 3 for row in range(30)], [2] * 30, models, "MAE")
    reasons = {tuple(row[:2]): row[3].reason for row in table[1:7] if isinstance(row[3], CellError)}
    assert {place: reason.split(" is ")[0] for place, reason in reasons.items()} == {
        (1, "Model 1"): 'The text "y" at C29',
        (2, "Model 2"): 'The text "x" at D18',
    }


def test_times_of_day_as_text_match_the_same_times_as_numbers():
    moments = ["2024-01-01 06:00", "2024-01-01 07:00", "2024-01-01 18:00"]
    table = call("ERRORMATCH", [45292.75, 45292.25], [1, 2], moments, [20, 30, 10])
    assert [row[1:3] for row in table[1:]] == [[1, 10], [2, 20], ["", 30]]


def test_a_sum_is_named_by_its_first_row_that_counts():
    actual, plan = [9, 9, 1, -1, 5], [None, None, 1, 1, 4]
    table = call("ERRORTABLE", actual, plan, "MAPE", None, [1, 1, 1, 1, 2])
    assert "at A3 and the rows summed" in table[1][2].reason
