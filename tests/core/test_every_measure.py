"""What every measure must do."""

import gc
import inspect
import weakref
from math import isinf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlmetrics
from tests.core.textbook import fits_a_table, ours, sales, textbook, those
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.samples import whole

every = those(lambda measure: True)
weighted = those(lambda measure: "weights" in measure.parameters)


def close(value, rel=1e-12):
    return pytest.approx(value, rel=rel, abs=0)


@every
@pytest.mark.parametrize("n", [2, 7, 40])
def test_it_matches_its_definition(name, n):
    assert ours(name, *sales(n, n)) == close(textbook(name, *sales(n, n)))


@every
@pytest.mark.parametrize("offset", [0, 1e9])
def test_long_data_in_blocks_and_a_large_offset_cost_no_accuracy(name, offset, monkeypatch):
    monkeypatch.setattr(whole, "BLOCK", 16)
    chance = np.random.default_rng(1)
    actual = offset + 5 + chance.normal(size=100)
    predicted = actual + chance.normal(0.2, 0.5, size=100)
    assert ours(name, actual, predicted) == close(textbook(name, actual, predicted))


@pytest.mark.parametrize("drift", [0, 1e3, 1e9])
def test_rsquared_is_accurate_when_long_data_starts_far_from_its_mean(drift):
    actual = np.random.default_rng(2).normal(size=200_000)
    actual[1000:] += drift
    assert xlmetrics.rse(actual, actual + 1) == close(
        np.mean((actual + 1 - actual) ** 2) / actual.var(), 1e-11
    )


@every
@pytest.mark.parametrize("size", [1e-300, 1e-200, 1e-160, 1e160, 1e200, 5e305])
def test_huge_and_tiny_values_give_the_true_result_or_an_error(name, size):
    actual, predicted = (values * size for values in sales(3, 9))
    expected = textbook(name, actual, predicted)
    if isinf(expected):
        with pytest.raises(ValueError, match="too large"):
            ours(name, actual, predicted)
    else:
        assert ours(name, actual, predicted) == pytest.approx(expected, rel=1e-12, abs=1e-320)


@every
@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.floats(1e-300, 1e300)] * 2), min_size=2, max_size=5))
def test_any_mixture_of_sizes_gives_the_true_result_or_an_error(name, pairs):
    actual, predicted = zip(*pairs, strict=True)
    try:
        expected = textbook(name, actual, predicted)
    except ZeroDivisionError:
        expected = np.inf
    if isinf(expected):
        with pytest.raises(ValueError, match=r"too large|same|zero|never"):
            ours(name, actual, predicted)
        return
    # Sums with both signs, and 1 - x, are as accurate as their terms are large.
    slack = {"BIAS": "MAE", "MPE": "MAPE", "PBIAS": "WAPE", "NMBE": "CVRMSE"}.get(name)
    size = textbook(slack, actual, predicted) if slack else MEASURES[name].best or 0
    size += len(pairs) * (name == "TRACKING")
    assert ours(name, actual, predicted) == pytest.approx(
        expected, rel=1e-12, abs=1e-14 * size + 1e-320
    )


@pytest.mark.parametrize("name", ["RSQUARED", "RAE", "KGE", "NRMSE", "RSR", "CORREL", "RSQ"])
@pytest.mark.parametrize("value", [0.1, 1e9 + 0.1, 1e-300, 1e300])
@pytest.mark.parametrize("n", [3, 30_000])
def test_constant_actuals_are_detected_exactly(name, value, n):
    with pytest.raises(ValueError, match=r"all the same|range of the actual values is zero"):
        ours(name, np.full(n, value), np.linspace(1, 2, n) * value)


@those(lambda measure: "predicted" in measure.parameters)
def test_a_perfect_prediction_gives_the_best_value(name):
    actual, _ = sales(4)
    assert ours(name, actual, actual) == pytest.approx(MEASURES[name].best, abs=1e-15)


def test_perfect_intervals_cover_everything_at_no_cost():
    actual, _ = sales(4)
    assert xlmetrics.coverage(actual, actual, actual) == 1
    assert xlmetrics.winkler(actual, actual, actual, 0.9) == 0


@weighted
@settings(max_examples=20)
@given(
    st.lists(st.integers(0, 4), min_size=6, max_size=6), st.sampled_from([1, 0.1, 1e-200, 1e200])
)
def test_a_whole_number_weight_equals_a_repeated_row(name, counts, unit):
    counts = np.array([1, 2, *counts])
    actual, predicted = sales(5, 8)
    expected = textbook(name, actual.repeat(counts), predicted.repeat(counts))
    # A total grows with the weights. A tracking signal counts each row once, whatever its weight.
    scale = {"SSE": unit, "SAE": unit, "TRACKING": np.mean(counts > 0) / counts.mean()}.get(name, 1)
    assert ours(name, actual, predicted, weights=counts * unit) == close(expected * scale, 1e-11)


@those(lambda measure: not measure.ordered)
def test_a_left_out_pair_equals_a_deleted_row(name):
    actual, predicted = sales(6)
    expected = textbook(name, actual[2:-1], predicted[2:-1])
    actual[0] = predicted[1] = actual[-1] = predicted[-1] = np.nan
    assert ours(name, actual, predicted, nan_policy="omit") == close(expected)


@every
@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("index", [0, 39])
def test_nan_and_infinity_raise_wherever_they_are(name, bad, side, index, monkeypatch):
    monkeypatch.setattr(whole, "BLOCK", 16)
    pair = sales(7)
    pair[side][index] = bad
    with pytest.raises(ValueError, match=f"at index {index}"):
        ours(name, *pair)


@every
def test_it_refuses_what_cannot_be_paired_and_changes_nothing(name):
    actual, predicted = sales(8)
    for other in (predicted[1:], predicted[0], predicted.reshape(2, -1)):
        with pytest.raises(ValueError, match=r"shape"):
            ours(name, actual, other)
    with pytest.raises(ValueError, match="no pair"):
        ours(name, [], [])
    ours(name, actual, predicted)
    assert np.array_equal((actual, predicted), sales(8))


@every
def test_its_python_function_has_a_signature_and_help(name):
    function = getattr(xlmetrics, name.lower())
    assert list(inspect.signature(function).parameters) == [
        *MEASURES[name].parameters,
        "nan_policy",
    ]
    assert function.__doc__.startswith(MEASURES[name].title)


@pytest.mark.parametrize("name", ["RMSE", "MSE", "MAE"])
def test_one_series_is_the_differences_but_missing_predictions_are_an_error(name):
    actual, predicted = sales(9)
    function, weights = getattr(xlmetrics, name.lower()), np.arange(40)
    assert function(predicted - actual) == close(textbook(name, actual, predicted))
    assert function(predicted - actual, weights=weights) == close(
        textbook(name, actual.repeat(weights), predicted.repeat(weights))
    )
    assert function([np.nan, -1], nan_policy="omit") == 1
    for arguments in [(actual, None), (actual, []), (np.c_[actual, predicted],)]:
        with pytest.raises(ValueError, match="shape"):
            function(*arguments)


def test_see_in_a_table_takes_its_parameters_from_each_groups_own_count():
    keys, actual = list("aaaabb"), np.array([3, 4, 0, 0, 1, 1])
    table = xlmetrics.error_by(keys, actual, 0 * actual, "SEE(2)")
    assert table["see(2)"] == pytest.approx([12.5**0.5, np.nan], nan_ok=True)
    windows = xlmetrics.error_rolling(actual, 0 * actual, 3, "SEE(2)")
    assert windows["see(2)"][2:] == pytest.approx([5, 4, 1, 2**0.5])
    with pytest.raises(ValueError, match="SEE needs its parameters in brackets"):
        xlmetrics.error_table(actual, 0 * actual, "SEE")


@pytest.mark.parametrize("name", ["WILLMOTT", "CCC"])
def test_agreement_with_constant_actuals_is_zero_unless_every_value_is_the_same(name):
    assert ours(name, [0.1] * 3, [0.1, 0.2, 0.4]) == 0
    with pytest.raises(ValueError, match="the same"):
        ours(name, [0.1] * 3, [0.1] * 3)


@every
def test_it_keeps_no_array_alive_once_it_has_returned(name):
    """Without the garbage collector, which the add-in's server seldom runs."""
    actual, predicted = sales(8)
    alive = weakref.ref(actual)
    gc.disable()
    try:
        ours(name, actual, predicted)
        if fits_a_table(MEASURES[name]) or name == "HITRATE":
            xlmetrics.error_table(actual, predicted, name.replace("HITRATE", "HITRATE(0.1)"))
        del actual
        assert alive() is None
    finally:
        gc.enable()
