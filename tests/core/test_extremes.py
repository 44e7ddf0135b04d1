"""Steps beyond a float that leave no trace in the result. Each expected value is by hand."""

import numpy as np
import pytest

import xlmetrics
from tests.core.textbook import fits_a_table, ours, sales, textbook, those

HUGE = 1e308


def close_to(expected):
    return pytest.approx(expected, rel=1e-12, abs=0)


@those(fits_a_table)
@pytest.mark.parametrize("scale", [1e-200, 1e-100, 1e100, 1e200])
def test_a_group_or_window_of_extreme_values_beside_ordinary_ones(name, scale):
    actual, predicted = sales(1, 12)
    actual[6:] *= scale
    predicted[6:] *= scale
    expected = float(textbook(name, actual[6:], predicted[6:]))
    groups = xlmetrics.error_by(np.arange(12) // 6, actual, predicted, name)[name.lower()]
    windows = xlmetrics.error_rolling(actual, predicted, 6, name)[name.lower()]
    if np.isinf(expected):
        assert np.isnan([groups[1], windows[-1]]).all()
    else:
        assert [groups[1], windows[-1], ours(name, actual[6:], predicted[6:])] == close_to(
            [expected] * 3
        )


@pytest.mark.parametrize(
    ("name", "actual", "predicted", "expected"),
    [
        ("SMAPE", [1.5 * HUGE, 1], [0.5 * HUGE, 3], 1),
        ("MDAPE", [HUGE, 1, 1], [-HUGE, 4, 1], 2),
        ("MEDAE", [HUGE, 0], [-HUGE, 0], HUGE),
        ("NRMSE", [HUGE, -HUGE, 0, 0], [HUGE, -HUGE, 0, 4e10], 1e10 / HUGE),
        ("RRSE", [1e100, -1e100, 0], [1e100, -1e100, 2**0.5 * 1e-100], 1e-200),
    ],
)
@pytest.mark.parametrize("repeats", [1, 11_000])
def test_a_step_that_would_pass_unseen(name, actual, predicted, expected, repeats):
    actual, predicted = np.tile(actual, repeats), np.tile(predicted, repeats)
    table = xlmetrics.error_by(np.zeros(len(actual)), actual, predicted, name)
    assert [ours(name, actual, predicted), *table[name.lower()]] == close_to([expected] * 2)


def test_a_miss_and_its_limit_that_are_both_beyond_a_float_are_still_compared():
    actual, predicted = [1.5 * HUGE, 1.5 * HUGE], [-1.5 * HUGE, -0.5 * HUGE]
    table = xlmetrics.error_table(actual, predicted, "HITRATE(1.5)")
    assert [xlmetrics.hitrate(actual, predicted, 1.5), *table["hitrate(1.5)"]] == [0.5, 0.5]


@pytest.mark.parametrize("weight", [1e-320, HUGE])
def test_the_weights_unit_does_not_matter(weight):
    assert xlmetrics.rmse([3e-9, 0], [0, 4e-9], [weight, weight]) == close_to(12.5**0.5 * 1e-9)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_largest_misses_and_the_parts_of_mse(scale):
    actual, predicted = np.array([3, 0, 0]) * scale, np.array([0, 4, 0]) * scale
    largest = xlmetrics.error_outliers(actual, predicted, 2)
    assert largest["share_of_mse"] == close_to([16 / 25, 9 / 25])
    assert largest["rmse_without"] == close_to([4.5**0.5 * scale, 8**0.5 * scale])
    assert xlmetrics.mse_parts(actual, predicted)["bias_share"] == close_to(1 / 75)
