"""Which values are left out as no data, which are asked about, and which are scored in silence."""

import numpy as np
import pytest

from xlmetrics.core.doubts import Sign, doubts_in_time, is_counter, missing_code

LEFT_OUT, ASKED, SCORED = "left out", "asked", "scored"
NAN = np.nan


def verdict(doubt):
    if doubt is None:
        return SCORED, []
    return LEFT_OUT if doubt.settled else ASKED, np.flatnonzero(doubt.rows).tolist()


def in_time(sign, actual, predicted, series=1):
    """The rows are series after series, each in time order."""
    actual, predicted = (np.ravel(each).astype(float) for each in (actual, predicted))
    periods = np.tile(np.arange(len(actual) // series), series)
    found = [each for each in doubts_in_time(actual, predicted, periods) if each.sign is sign]
    return verdict(found[0] if found else None)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([5, -999, 0, NAN], (LEFT_OUT, [1])),
        ([300, -99, 250, -99], (LEFT_OUT, [1, 3])),
        ([300, -99, 250], (ASKED, [1])),
        ([-5, -999, 7, -999], (ASKED, [1, 3])),
        ([-5, 10, 999], (ASKED, [2])),
        ([10, 190, 999], (ASKED, [2])),
        ([10, 210, 999], (SCORED, [])),
        ([-40, -99, 30], (SCORED, [])),
        ([-999, -999], (SCORED, [])),
        ([10, 19, 999.9], (ASKED, [2])),
        ([300, -32768, 250], (ASKED, [1])),
        ([300, -888, 250], (SCORED, [])),
        ([300, 9.96921e36, 250], (ASKED, [1])),
        ([3e30, 9e33, 2e25], (SCORED, [])),
        ([3e24, 9.96921e36, 2e24], (ASKED, [1])),
        ([5, -999, -888, 7], (LEFT_OUT, [1])),
        ([-1, 2.5, -1, 0, 3.1, -1], (ASKED, [0, 2, 5])),
        ([-1, 2.5, 0.4, 3.1, 4.4], (ASKED, [0])),
        ([-1, 3, -1, 1, 3.5, -1], (SCORED, [])),
        ([-1, 2.5, -1, -0.4, 3.1, -1], (SCORED, [])),
        ([-2, 2.5, -2, 0.4, 3.1, -2], (SCORED, [])),
        ([-1, -1, -1], (SCORED, [])),
    ],
)
def test_a_code_for_a_missing_value(values, expected):
    assert verdict(missing_code(np.array(values, float))) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [([4, 5, 6], True), ([4, 5], False), ([4.5, 5.5, 6.5], False), ([4, 5, 7], False)],
)
def test_a_row_number(values, expected):
    assert is_counter(np.array(values, float)) == expected


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ([50, 52, 55, 0], (ASKED, [3])),
        ([0.5, 0.52, 0.55, 0], (ASKED, [3])),
        ([5, 6, 5, 0], (ASKED, [3])),
        ([*[6, 90] * 6, 0], (ASKED, [12])),
        ([6, 90, 7, 80, 0], (SCORED, [])),
        ([50, 52, 0], (SCORED, [])),
        ([3, 3, 3, 3, 0], (SCORED, [])),
        ([50.5, 0, 55, 51, 52, 53, 50, 52, 55, 51, 52, 53, 0], (SCORED, [])),
        ([*[1, 2] * 20, 0, 0, 0], (SCORED, [])),
    ],
)
def test_zeros_at_the_end_of_one_series(actual, expected):
    assert in_time(Sign.OPEN_PERIODS, actual, np.full(len(actual), 4.25)) == expected


@pytest.mark.parametrize(
    ("series", "other_zeros", "expected"),
    [(5, 0, LEFT_OUT), (4, 0, ASKED), (2, 0, ASKED), (5, 4, ASKED), (5, 12, SCORED)],
)
def test_a_last_period_in_which_every_series_is_zero(series, other_zeros, expected):
    actual = np.tile([*[2, 3] * 12, 0], (series, 1))
    actual[:, :other_zeros] = 0
    said, rows = in_time(Sign.OPEN_PERIODS, actual, actual * 0 + 2.5, series)
    last = list(range(24, 25 * series, 25))
    assert (said, rows) == (expected, [] if expected == SCORED else last)


@pytest.mark.parametrize(
    ("actual", "predicted", "expected"),
    [
        ([50, 52, 55, 51, 54], [0, 0, 51, 53, 52], (LEFT_OUT, [0, 1])),
        ([50, 52, 55, 51, 54], [51, 53, 52, 0, 0], (LEFT_OUT, [3, 4])),
        ([2, 52, 155, 51, 54], [0, 0, 51, 53, 52], (ASKED, [0, 1])),
        ([0, 52, 55, 51, 54], [0, 0, 51, 53, 52], (SCORED, [])),
        ([50, 52, 55, 51, 54], [51, 53, 0, 52, 52], (SCORED, [])),
        ([1, 2, 1, 3, 1], [0, 0, 1, 2, 2], (SCORED, [])),
    ],
)
def test_zeros_in_place_of_predictions(actual, predicted, expected):
    assert in_time(Sign.PLACEHOLDERS, actual, predicted) == expected


@pytest.mark.parametrize(
    ("actual", "predicted", "expected"),
    [
        # A smoothing starts from the first value, which shows in one of four ways.
        ([10, 14, 9, 12], [10, 11.234, 13.567, 12.891], (LEFT_OUT, [0])),
        ([60, 70, 40, 90], [60, 60, 30, 95], (LEFT_OUT, [0])),
        ([6.5, 7, 4, 9], [6.5, 6.5, 3, 9.5], (LEFT_OUT, [0])),
        ([1 / 3, 7, 4, 9], [0.33, 8, 3, 8], (SCORED, [])),
        ([1 / 3, 7, 4, 9], [1 / 3, 8, 3, 8], (LEFT_OUT, [0])),
        ([10, 20, 4, 30, 2, 9], [10, 10, 15, 9, 20, 11], (LEFT_OUT, [0])),
        ([60, 60, 40, 90, 70], [60, 60, 61.234, 55.678, 70.123], (LEFT_OUT, [0])),
        # A first forecast that came true.
        ([10, 14, 9, 12], [10, 11, 13, 11], (SCORED, [])),
        ([10, 14, 9, 12], [10, 11.2, 13.5, 12.8], (SCORED, [])),
        ([6, 7, 4, 9], [6, 6, 3, 8], (SCORED, [])),
        ([60, 70, 40, 90], [60, 60, 60, 95], (SCORED, [])),
        ([10, 14, 9], [10, 11.234, 13.567], (SCORED, [])),
        ([10, 20, 4, 30, 2, 9], [10, 10, 15, 16, 20, 11], (SCORED, [])),
        ([8, 10, 14, 9, 12], [NAN, 10, 11.234, 13.567, 12.891], (SCORED, [])),
        # History in the forecast's column.
        ([5, 7, 6, 9, 8, 4, 3, 5], [5, 7, 6, 9, 9, 5, 4, 6], (LEFT_OUT, [0, 1, 2, 3])),
        ([5, 7, 6, 9, 8], [5, 7, 6, 8, 9], (ASKED, [0, 1, 2])),
        ([5, 7, 6, 9, 8, 4, 3], [5, 7, 6, 8, 8, 4, 3], (SCORED, [])),
        ([5, 5, 7, 7, 8, 4, 3, 5], [5, 5, 7, 7, 9, 5, 4, 6], (SCORED, [])),
        ([5, 5.5, NAN, NAN], [5, 5.5, 8, 9], (LEFT_OUT, [0, 1])),
        ([5, 5, NAN, NAN], [5, 5, 5, 5], (SCORED, [])),
        ([5, 7, 6], [5, 7, 6], (SCORED, [])),
    ],
)
def test_predictions_that_only_repeat_the_actual_values(actual, predicted, expected):
    assert in_time(Sign.COPIED, actual, predicted) == expected
