"""A formula scores what it is given. ERRORCHECK lists what looks wrong with that."""

import pytest

from tests.sheet.grids import call

SALES, PLAN = [103, 121, 94, 142, 155, 117], [110, 115, 100, 130, 160, 100]


def doubts(actual, predicted):
    return [row for row in call("ERRORCHECK", actual, predicted) if row[0].startswith("Doubt")]


@pytest.mark.parametrize(
    ("actual", "predicted", "what", "pairs", "first"),
    [
        ([*SALES, -999], [*PLAN, 120], "missing value", 1, "A7"),
        ([*SALES, 0, 0], [*PLAN, 120, 125], "may still be open", 2, "A7"),
        (SALES, [0, 0, *PLAN[2:]], "in place of a prediction", 2, "B1"),
        ([*SALES, *SALES], [*SALES, *PLAN], "copied", 6, "B1"),
        ([*SALES, 732], [*PLAN, 715], "sum of other rows", 1, "A7"),
        ([1, 2, 3, 4, 5, 6], PLAN, "row number", 6, "A1"),
        (["Forecast", *PLAN], ["Actual", *SALES], "swapped", 6, "A1"),
        (["Forecast", *PLAN], ["Units", *SALES], "swapped", 6, "A1"),
        (["Units", *PLAN], ["Actual", *SALES], "swapped", 6, "A1"),
        ([*range(1, 13)], [2, 1] * 6, "row number", 12, "A1"),
        ([*SALES, -999, -999], [*PLAN, None, 120], "missing value", 1, "A8"),
        ([2023, *SALES], [2024, *PLAN], "years", 1, "A1"),
        ([45292, *SALES], [45292, *PLAN], "dates", 1, "A1"),
        ([[2023, 2024], [10, 14], [7, 9]], [[2023, 2024], [11, 12], [8, 5]], "years", 2, "A1"),
        (
            [["SKU", "Jan", "Feb"], [100100, 90, 70], [100107, 10, 12]],
            [["SKU", "Jan", "Feb"], [100100, 95, 50], [100107, 20, 15]],
            "codes",
            2,
            "A2",
        ),
    ],
)
def test_each_doubt_is_counted_and_placed(actual, predicted, what, pairs, first):
    ((name, count, detail),) = doubts(actual, predicted)
    assert (what in name, count, detail) == (True, pairs, f"First at {first}")


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        (["Actual", *SALES], ["Forecast", *PLAN]),
        (["Forecast", *SALES], ["Budget", *PLAN]),
        (["Actual", *SALES], ["Observed", *PLAN]),
        ([1, 2, 3], PLAN[:3]),
        ([1, 2, 3, 4, 5], [6.5, 5.5, 7.5, 6.5, 8.5]),
        ([*range(1, 13)], [step + 0.5 for step in range(1, 13)]),
        ([1, 2, 3, 4, 5], [1.1, 2.2, 2.9, 4.1, 5.3]),
        ([0, 2, 0, 1, 3, 0, 0], [0.5, 0.4, 0.7, 0.6, 0.7, 1.1, 0.9]),
        ([2023, 2010, 1995, 2040], [2024, 2001, 1990, 2055]),
        ([[103, 121], [94, 142], [155, 117]], [[110, 115], [100, 130], [160, 100]]),
    ],
)
def test_ordinary_data_has_none(actual, predicted):
    assert doubts(actual, predicted) == []


def test_years_above_and_codes_beside_are_each_counted_once():
    actual = [[9, 2023, 2024], [100100, 90, 70], [100107, 10, 12], [100300, 31, 45]]
    predicted = [[None, 2023, 2024], [100100, 95, 50], [100107, 20, 15], [100300, 28, 40]]
    assert [row[1:] for row in doubts(actual, predicted)] == [
        [2, "First at B1"],
        [3, "First at A2"],
    ]


def test_a_doubt_changes_no_figure_and_moves_no_row():
    table = call("ERRORCHECK", [10, 20, 30, -999], [10.5, 20.5, 30.5, -998.5], "MAE")
    assert table[1:4] == [["Pairs used", 4, ""], ["Pairs left out", 0, ""], ["MAE", 0.5, ""]]
    assert len(table) == 5
