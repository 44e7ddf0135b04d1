"""Periods are counted as the calendar has them, whatever the order of the rows."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from xlmetrics.api.key_arrays import key_of
from xlmetrics.core.timeline import dates_of, timeline

KEPT = [0, 1, 2, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 16]


def dates(frequency, **more):
    return pd.date_range("2023-10-23", periods=17, freq=frequency, **more)


@pytest.mark.parametrize(
    ("labels", "season"),
    [
        (dates("MS"), 12),
        (dates("ME"), 12),
        (dates("QS"), 4),
        (dates("YS"), None),
        (dates("W"), 52),
        (dates("D", tz="Europe/Paris"), 7),
        (dates("h"), 24),
        (dates("MS").to_period(), 12),
        (dates("MS").strftime("%Y-%m"), 12),
        (dates("MS").strftime("%b-%y"), 12),
        (dates("MS").strftime("%Y%m").astype(int), 12),
        (dates("W").strftime("%Y%m%d").astype(int), 52),
        (pd.Index([day.date() for day in dates("MS")]), 12),
        (pd.Index(np.arange(17) * 5 + 1950), None),
        (pd.Index([f"Week {n}" for n in range(1, 18)]), None),
    ],
)
def test_a_missing_period_keeps_its_place(labels, season):
    order = np.random.default_rng(0).permutation(KEPT)
    found = timeline([key_of("time", pd.Series(labels[order]))])
    assert (found.steps.tolist(), found.season) == (order.tolist(), season)


def test_a_weekend_without_data_is_no_gap():
    found = timeline([key_of("time", pd.Series(dates("B")[KEPT]))])
    assert (found.steps.tolist(), found.season) == (KEPT, 5)


def test_irregular_dates_follow_each_other():
    days = [date(2024, 1, 5), date(2024, 3, 9), None, date(2024, 1, 1), date(2024, 1, 30)]
    assert timeline([key_of("time", days)]).steps.tolist() == [1, 3, -1, 0, 2]


@pytest.mark.parametrize(
    ("labels", "steps"),
    [
        (["Nov", "Dec", "Jan", "Feb"], [0, 1, 2, 3]),
        (["Feb", "Nov", "Jan", "Dec"], [3, 0, 2, 1]),
        (["Jan", "Feb", "Mar", "Apr", "Oct"], [0, 1, 2, 3, 9]),
        ([51, 52, 1, 2], [0, 1, 2, 3]),
    ],
)
def test_a_year_may_begin_in_any_month_or_week(labels, steps):
    assert timeline([key_of("time", labels)]).steps.tolist() == steps


def test_year_and_month_may_be_two_columns():
    years, months = np.divmod(np.array(KEPT) + 6, 12)
    found = timeline([key_of("year", years + 2023), key_of("month", months + 1)])
    assert ((found.steps - found.steps[0]).tolist(), found.season) == (KEPT, 12)


def test_labels_that_have_no_order_are_refused():
    with pytest.raises(ValueError, match='"spring" in time cannot be put in time order'):
        timeline([key_of("time", ["spring", "summer"])])


@pytest.mark.parametrize(
    ("labels", "ranks"),
    [
        (["Jul", "Sep", "Dec", "Jan", "Mar"], [0, 1, 2, 3, 4]),
        (["Dec", "Jan", "Mar", "Apr", "Oct"], [0, 1, 2, 3, 4]),
        ([52, 53, 1, 2], [0, 1, 2, 3]),
        ([1, 2, 3, 11, 12], [0, 1, 2, 3, 4]),
        ([2, 1, 3, 6, 7, 11, 12], [1, 0, 2, 3, 4, 5, 6]),
        ([3, 12, 1, 5, 7, 2, 8, 6, 10, 9, 11], [10, 7, 8, 0, 2, 9, 3, 1, 5, 4, 6]),
    ],
)
def test_months_without_a_year_run_as_the_rows_do_or_from_their_only_gap(labels, ranks):
    found = timeline([key_of("time", labels)]).steps
    assert np.unique(found, return_inverse=True)[1].tolist() == ranks


def test_a_row_that_lacks_its_year_or_its_month_has_no_period():
    found = timeline([key_of("year", [2023, 2024, None, 2024]), key_of("month", [1, None, 2, 2])])
    assert found.steps.tolist() == [0, -1, -1, 3]


@pytest.mark.parametrize(
    ("labels", "days"), [([20240229, 20240301], [45351, 45352]), ([202401, 202403], [45292, 45352])]
)
def test_digits_that_spell_dates_are_excels_serial_numbers(labels, days):
    assert dates_of(key_of("time", labels), np.arange(2)).tolist() == days


def test_a_long_series_keeps_its_missing_period():
    periods = np.delete(np.arange(200), 100)
    assert timeline([key_of("time", periods)]).steps.tolist() == periods.tolist()


def test_dates_of_which_some_are_text_are_one_timeline():
    found = timeline([key_of("time", [45292.0, "2024-03-01", 45323.0, "2024-04-01"])])
    assert found.steps.tolist() == [0, 2, 1, 3]


def test_durations_are_periods_with_no_season():
    found = timeline([key_of("time", pd.Series(pd.to_timedelta([3, 0, 1, 4], unit="D")))])
    assert (found.steps.tolist(), found.season) == ([3, 0, 1, 4], None)


def test_a_year_with_only_some_of_its_months_has_no_season():
    years, months = np.divmod(np.arange(6), 3)
    assert timeline([key_of("year", years + 2023), key_of("month", months + 1)]).season is None


@pytest.mark.parametrize(
    "labels",
    [
        [202401, 202413],
        [202400, 202401],
        [20240101, 20240132],
        [202401, 210101],
        [202401.5, 202402],
    ],
)
def test_numbers_that_only_resemble_dates_are_none(labels):
    assert dates_of(key_of("time", labels), np.arange(2)) is None


def test_numbered_periods_need_one_word_in_any_letter_case():
    assert timeline([key_of("time", ["week 10", "Week 9", "WEEK 8"])]).steps.tolist() == [2, 1, 0]
    with pytest.raises(ValueError, match='"Day 2" in time cannot be put in time order'):
        timeline([key_of("time", ["Week 1", "Day 2"])])
