"""The comparison with forecasts that take no skill."""

import numpy as np
import pandas as pd
import pytest

from tests.report.conftest import RISING, months, table
from xlmetrics.core.forecasts import Forecasts, Quantity
from xlmetrics.core.transforms.baselines import mean_so_far
from xlmetrics.core.transforms.ordering import Ordering

BASELINE = "Against a baseline"


def two_products():
    """Each product rises by 10 a month, and its forecast is always 4 too high."""
    actual = np.concatenate([RISING, RISING + 5000])
    product = ["Tea"] * 12 + ["Jam"] * 12
    return table(Product=product, Month=months(12) * 2, Actual=actual, Forecast=actual + 4)


@pytest.mark.parametrize("shuffled", [False, True])
def test_the_last_value_is_that_of_the_same_product(report, shuffled):
    header, *rows = two_products()
    if shuffled:
        np.random.default_rng(0).shuffle(rows)
    said = report.says([header, *rows])[BASELINE]
    assert (
        "better than the hardest simple baseline, the last actual value of the same Product" in said
    )
    assert "WAPE 0.2% against 0.4%, on the 22 rows" in said


@pytest.mark.parametrize("missing", [0, 1])
def test_mixed_products_get_no_comparison_with_the_last_value(report, missing):
    rows = [row[:missing] + row[missing + 1 :] for row in two_products()]
    assert BASELINE not in report.says(rows)


def test_without_dates_the_comparison_with_the_last_value_states_its_condition(report):
    said = report.says(table(Actual=RISING, Forecast=RISING + 15))[BASELINE]
    assert said.startswith("If the rows are one series in time order, the forecast does worse")


def test_weeks_that_run_into_a_new_year_are_not_sorted(report):
    rows = table(Week=[49, 50, 51, 52, *range(1, 9)], Actual=RISING, Forecast=RISING + 4)
    assert "RMSE 4 against 10" in report.says(rows)[BASELINE]


def test_a_gap_never_shifts_the_last_value(report):
    rows = table(Month=months(12), Actual=RISING, Forecast=RISING + 4)
    rows[5][1:] = None, None
    assert "RMSE 4 against 10, on the 9 rows" in report.says(rows)[BASELINE]


def rmse(misses):
    return float(np.sqrt((misses**2).mean()))


def test_a_model_that_loses_to_the_mean_so_far_is_told_so_first(report):
    random = np.random.default_rng(1)
    actual = pd.Series(random.normal(100, 10, 48))
    predicted = pd.Series(random.normal(100, 7, 48))
    found = report.json(table(Month=months(48), Actual=actual, Forecast=predicted))
    ours, mean = rmse((actual - predicted)[1:]), rmse(actual - actual.expanding().mean().shift())
    assert mean < ours < rmse(actual.diff())
    assert found["findings"][0]["text"] == (
        "The forecast does worse than the hardest simple baseline, the mean so far: "
        f"RMSE {ours:.4g} against {mean:.4g}, on the 47 rows that both have."
    )


def test_a_season_that_the_dates_show_gives_a_baseline(report):
    actual = np.tile([10, 80, 30, 90, 20, 70, 40, 60, 10, 90, 20, 50], 3) + np.repeat([0, 2, 4], 12)
    said = report.says(table(Month=months(36), Actual=actual, Forecast=actual + 3))[BASELINE]
    assert "worse" in said
    assert "a season (12 periods) earlier: RMSE 3 against 2, on the 24 rows" in said
    assert "season" not in report.says(table(Actual=actual, Forecast=actual + 3))[BASELINE]


@pytest.mark.parametrize(
    "names",
    [[f"2024-0{n}" for n in range(1, 7)], [f"{month:%b-%y}" for month in months(6)]],
)
def test_months_written_as_text_are_put_in_order(report, names):
    rows = table(Month=names, Actual=RISING[:6], Forecast=RISING[:6] + 15)
    said = report.says([rows[at] for at in (0, 1, 4, 2, 5, 3, 6)])[BASELINE]
    assert (
        "worse than the hardest simple baseline, the last actual value: RMSE 15 against 10" in said
    )


def test_every_model_that_loses_is_named(report):
    rows = table(Month=months(12), Actual=RISING, Holt=RISING + 4, ARIMA=RISING + 11)
    said = report.says(rows)[BASELINE]
    assert said.startswith("Holt does better")
    assert said.endswith("ARIMA loses to a baseline.")


def test_a_model_that_is_the_baseline_does_as_well(report):
    rows = table(Month=months(12), Actual=RISING, Forecast=RISING - 10)
    assert "does about as well as" in report.says(rows)[BASELINE]


def test_rows_with_no_prediction_are_history(report):
    rows = table(Month=months(12), Actual=RISING, Forecast=[*[None] * 7, *(RISING[7:] + 4)])
    assert "RMSE 4 against 10, on the 5 rows" in report.says(rows)[BASELINE]


def test_a_loss_after_a_history_may_be_that_of_a_forecast_made_long_before(report):
    rows = table(Month=months(12), Actual=RISING, Forecast=[*[None] * 7, *[70] * 5])
    assert report.says(rows)[BASELINE].endswith("if the forecast was made several periods ahead.")


def test_the_mean_so_far_is_that_of_pandas_even_after_a_far_larger_series():
    values = np.random.default_rng(0).normal(5, 1, 40) * np.repeat([1e15, 1e-3], 20)
    values[[0, 7, 25]] = np.nan
    data = Forecasts(Quantity("Actual", values), ())
    found = mean_so_far(data, Ordering(None, np.array([20, 0, 20]))).values
    expected = [pd.Series(part).expanding().mean().shift() for part in np.split(values, 2)]
    np.testing.assert_allclose(found, np.concatenate(expected), rtol=1e-12)


@pytest.mark.parametrize("history", [0, 4])
def test_a_loss_is_called_a_hard_test_only_where_the_forecast_follows_a_history(report, history):
    forecast = [None] * history + list(RISING[history:] + 30)
    said = report.says(table(Month=months(12), Actual=RISING, Forecast=forecast))[BASELINE]
    assert "does worse than the hardest simple baseline" in said
    assert ("That is a hard test" in said) == bool(history)


def test_a_baseline_is_met_by_value_where_there_are_prices(report):
    prices = np.arange(1, 13)
    rows = table(Month=months(12), Price=prices, Actual=RISING, Forecast=RISING + prices / 2)
    ours = np.average((prices[1:] / 2) ** 2, weights=prices[1:]) ** 0.5
    assert f"RMSE {ours:.4g} against 10," in report.says(rows, "--weight", "Price")[BASELINE]
