"""Where a measure has no value, it says why; and where zeros are skipped, only they are."""

import numpy as np
import pytest

import xlmetrics as x
from xlmetrics.core.errors import DomainError, OptionError

BLOCK = [[1, 2], [3, 5]]


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: x.mdape([1, 0], [1, 1]), "at index 1 is zero.*skip_zeros"),
        (lambda: x.mdape([0, 0], [1, 1], skip_zeros=True), "Every actual value is zero"),
        (lambda: x.mpe([0, 0], [1, 1], skip_zeros=True), "Every actual value is zero"),
        (lambda: x.wape([0, 0], [1, 1]), "Every actual value is zero"),
        (lambda: x.pbias([1, -1], [1, 1]), "The actual values add up to zero"),
        (lambda: x.kge([1, -1], [1, 2]), "The actual values add up to zero"),
        (lambda: x.kge([1, 2], [1, -1], version=2012), "The predicted values add up to zero"),
        (lambda: x.nrmse([1, -1], [1, 2], by="mean"), "The actual values add up to zero"),
        (lambda: x.nrmse([1], [2], by="sd"), "One pair has no standard deviation"),
        (lambda: x.mase([1], [2], [5, 5, 5]), "history"),
        (lambda: x.rmsse([1], [2], [5, 5, 5]), "history"),
        (lambda: x.mase([1], [2], [5, 6], season=2), "no two numbers that lie 2 apart"),
        (lambda: x.mase([1], [2], BLOCK), "history must be one series"),
        (lambda: x.theilu([1], [2]), "in the row before it"),
        (lambda: x.theilu(BLOCK, BLOCK), "actual must be one series"),
        (lambda: x.theilu(BLOCK, BLOCK, nan_policy="omit"), "actual must be one series"),
        (lambda: x.error_table(BLOCK, {"m": [1, 2, 3, 4]}), "actual must be one series"),
        (lambda: x.mse([1e300], [-1e300]), "too large"),
        (lambda: x.mae([1, 2], [1]), r"actual has the shape \(2,\), but predicted has \(1,\)"),
        (lambda: x.mae([1], ["one"]), "predicted must hold numbers"),
    ],
)
def test_the_reason_names_the_cause(attempt, words):
    with pytest.raises(x.MetricError, match=words):
        attempt()


@pytest.mark.parametrize(
    ("season", "kind"),
    [(1.5, DomainError), (0, DomainError), (True, OptionError), ([], OptionError)],
)
def test_a_setting_may_be_out_of_range_or_of_the_wrong_kind(season, kind):
    with pytest.raises(kind, match="season"):
        x.mase([1], [2], [1, 2, 4], season=season)


@pytest.mark.parametrize(("measure", "expected"), [(x.mape, 0.4375), (x.mpe, -0.3125)])
def test_skipping_zeros_keeps_the_other_rows_weights(measure, expected):
    # 25% too low with a weight of 1, and 50% too high with a weight of 3.
    assert measure([4, 0, 2], [3, 9, 3], weights=[1, 5, 3], skip_zeros=True) == expected


def test_a_key_may_be_called_like_a_column_of_the_result():
    table = x.error_by({"N": [7, 7, 9]}, [1, 2, 3], [2, 4, 6], "MAE")
    assert (table["N"].tolist(), table["n"].tolist()) == ([7, 9], [2, 1])
    assert np.array_equal(table["mae"], [1.5, 3])
