"""Negative totals, ties, weights and constants, each of which can make a usual sentence false."""

import numpy as np
import pytest

from tests.report.conftest import months
from tests.report.made_up import column, document, key, quantity, said


def test_a_forecast_above_a_negative_total_is_too_high_in_every_table():
    # In each period c returns 1 against a forecast of 2. In the last, b and a return 1 as well.
    actual = [*range(500, 507), -1, *range(300, 307), -1, *[-1] * 8]
    plan = [*actual[:7], 2, *actual[8:15], 2, *[2] * 8]
    found = document(quantity(actual, {"Plan": plan}, series=sorted("abc" * 8)))
    (chapter,) = found.chapters
    tables = {each.caption: each for each in chapter.brief()} | chapter.details()
    for name in ("Where Plan has most of its error", "Items", "Lasting bias"):
        assert column(tables[name], "Bias")["c"] == "300.00% high"
    assert column(tables["Periods"], "Bias")["8"] == "300.00% high"
    assert found.json()["groups"][2]["models"][0]["PBIAS"] == pytest.approx(3)


def test_a_lag_with_a_negative_total_is_too_high_as_well():
    lag = key("Lag", [1, 1, 2, 1, 1, 2])
    found = quantity([90, 80, -1] * 2, {"Plan": [90, 80, 1] * 2}, series=list("aaabbb"), lag=lag)
    assert column(document(found).chapters[0].details()["Lags"], "Bias")["2"] == "200.00% high"
    assert "several" not in said(found)["Lags"]  # No period has two forecasts.


def test_a_total_that_is_exact_on_paper_is_neither_high_nor_low():
    found = quantity([0.1, 0.2, 0.7, 0.1], {"Plan": [0.3, 0, 0.4, 0.4]}, series=list("aabb"))
    assert set(column(document(found).chapters[0].details()["Items"], "Bias").values()) == {"0.00%"}


@pytest.mark.parametrize(("first", "warns"), [(-9, True), (9, False)])
def test_the_legend_warns_where_a_percentage_may_have_the_other_sign(first, warns):
    found = document(quantity([first, 1, 2], {"Plan": [0, 2, 3]}), measures="BIAS,PBIAS")
    assert ("can reverse the sign of PBIAS" in found.summary().sections[0].note) == warns


def test_models_that_tie_for_a_series_both_win_it():
    misses = {"Stat": [9] * 8 + [1, 1], "Planner": [2] * 10, "Consensus": [3] + [2] * 9}
    models = {name: 100 + np.repeat(each, 2) for name, each in misses.items()}
    found = said(quantity([100] * 20, models, series=sorted("abcdefghij" * 2)))["Best model"]
    assert found.startswith("Planner leads on every count.")
    assert found.endswith(
        "closest, alone or tied, in 8 of the 10 series (against 7 for Consensus)."
    )


def test_models_that_tie_by_the_average_miss_are_both_named():
    models = {"Even": [2, 2, 2], "Early": [5, 0, 0], "Late": [0, 0, 5]}
    assert said(quantity([0, 0, 0], models))["Best model"].endswith("Early and Late are best.")


def test_groups_that_tie_for_the_most_error_are_said_to():
    found = quantity([10] * 6, {"Plan": [15, 15, 5, 5, 10, 10]}, series=list("aabbcc"))
    assert said(found)["Groups"].startswith("a (tied with 1 other) has the most error")


@pytest.mark.parametrize(("plan", "excused"), [([0, 0, -50, -60], False), ([-1, -2, 0, 0], True)])
def test_only_a_group_with_larger_values_is_excused_by_them(plan, excused):
    found = quantity([-1, -2, -50, -60], {"Plan": plan}, series=list("aabb"))
    assert ("may just be larger" in said(found)["Groups"]) == excused


def test_reference_values_have_no_baseline():
    measured = {"Measured": [9.7, 9.9, 9.65, 9.85, 9.75, 9.8]}
    assert "Against a baseline" not in said(quantity([9.81] * 6, measured))
    assert "Against a baseline" in said(quantity([9.81] * 5 + [9.82], measured))
    two = quantity([1] * 6 + [5] * 6, {"Measured": [1.1] * 6 + [5.2] * 6}, series=sorted("ab" * 6))
    assert document(two).json()["baseline"] is None


def test_weighted_figures_are_called_so_and_unweighted_ones_beside_them_too():
    # Unweighted, the plan is too low on average.
    found = quantity([-10, -10], {"Plan": [-9, -14]}, weights=[9, 1])
    assert said(found)["High or low?"].startswith("On a weighted average, Plan is too high by 0.5")
    assert "The weighted RMSE, which stresses large misses, is 1.581" in said(found)["Typical miss"]
    misses = document(found).chapters[0].details()["Largest misses"]
    assert column(misses, "Share of MSE (no weights)")["1"] == "94.12%"


def test_a_model_with_gaps_is_exact_only_where_it_is_scored():
    found = quantity([1, 2, 3], {"Plan": [1, 2, np.nan]})
    assert said(found)["Typical miss"] == "Plan is exact in every scored row."


def test_a_figure_that_only_one_model_lacks_names_it():
    found = quantity([0, 2, 3], {"Holt": [1, 2, 4], "Late": [np.nan, 1, 1]})
    assert said(found)["MAPE is n/a"].startswith("For Holt: ")


def test_bounds_have_no_legend_for_a_loss_that_is_not_shown():
    found = document(quantity([1, 2, 3], {"Lower": [0, 1, 2], "Upper": [2, 3, 4]}))
    assert found.summary().sections[0].note == ""


def test_only_a_bias_on_the_sheet_may_have_the_other_sign(report):
    """Each error is 1, and the actual values' squares about their mean add to 20: NSE is 0.8."""
    rows = [["Actual", "Forecast"], [2, 1], [4, 3], [6, 5], [8, 7], [], ["BIAS", -1], ["NSE", -0.8]]
    found = report.json(rows)["own_figures"]
    assert {each["measure"]: each["agrees"] for each in found} == {"BIAS": True, "NSE": False}


def test_the_methods_count_no_total_of_another_table(report):
    rows = [["Actual", "Forecast", None, "Observed", "Model"], [2, 1, None, 5, 6]]
    rows += [[4, 3, None, 7, 9], [6, 9, None, 8, 8], [None, None, None, 20, 23]]
    pairs = "--actual", "A2:A4", "--predicted", "B2:B4", "--actual", "D2:D5", "--predicted", "E2:E5"
    first, second = report.json(rows, *pairs, "--skip", "5")["quantities"]
    assert "No row was left out." in first["methods"]
    assert "Left out of some or all figures: 1 row" in second["methods"]


def test_what_was_known_is_told_for_the_lag_of_the_model_in_focus(report):
    """Only Late has a forecast at lag 3, and only Early and Other have one at lag 1."""
    rows = [["Month", "Lag", "Actual", "Early", "Other", "Late"]]
    for month, actual in zip(months(8), range(10, 90, 10), strict=True):
        rows += [[month, 1, actual, actual + 1, actual - 3, None]]
        rows += [[month, 3, actual, None, None, actual + 2]]
    flags = "--actual", "C", "--predicted", "D", "--predicted", "E", "--predicted", "F"
    assert "Known at this lag" not in report.says(rows, *flags)
    said = report.says(rows, *flags, "--focus", "Late")
    assert "is about Lag 3" in said["Lags"]
    assert "that of 3 periods before" in said["Known at this lag"]


def test_a_heavy_weight_is_not_taken_for_large_values():
    """Both groups have the same actual values, and b only weighs more."""
    weights = [1, 1, 50, 50]
    found = quantity([-5, -6] * 2, {"Plan": [-5, -6, 0, 0]}, series=list("aabb"), weights=weights)
    assert "largest RMSE in b" in said(found)["Groups"]
    assert "may just be larger" not in said(found)["Groups"]


def test_the_methods_count_a_row_once_if_it_is_left_out_for_two_reasons(report):
    rows = [["Actual", "Forecast"], [2, 1], [-999, None], [4, 3], [6, 9], [7, 7]]
    counts = report.json(rows)["methods"].partition("Left out of some or all figures: ")[2]
    assert counts.partition(". ")[0].count("1 row") == 1


def test_the_ends_of_a_narrow_interval_are_told_apart(report):
    """The differences are 100 plus or minus 0.01. With t = 2.3646, the margin is 0.0089."""
    rows = [["Reference", "Meter"], *([x, x + 100 + (-1) ** x / 100] for x in range(501, 509))]
    text = report.text(rows, "--actual", "A", "--predicted", "B", "--kind", "agreement")
    assert "95% interval 99.99 to 100" in text
