"""Labels of periods, as people and programs write them."""

from datetime import date, timedelta

import pytest

from xlmetrics.text.months import month_number
from xlmetrics.text.periods import period_in, read_periods

NEW_YEAR_2024 = 45292  # In Excel. It was a Monday.


def number(day):
    return NEW_YEAR_2024 + (day - date(2024, 1, 1)).days


def months(first_year, count, step=1):
    return [date(first_year + n // 12, n % 12 + 1, 1) for n in range(0, count * step, step)]


def run_of_days(first, count, step=1):
    return [first + timedelta(n * step) for n in range(count)]


@pytest.mark.parametrize(
    ("label", "days_into_2024"),
    [
        *((label, 60) for label in ["2024-03", "2024/3", "2024M03", "03/2024", "03.2024"]),
        *((label, 60) for label in ["Mar 2024", "MARCH  2024", "2024-Mar", "Mar '24", "Mrz. 2024"]),
        *((label, 60) for label in ["mars 2024", "marzo de 2024", " Mar2024 ", "2024.03"]),
        *((label, 91) for label in ["2024-Q2", "Q2 2024", "2024Q2", "q2/24", "2Q24"]),
        *((label, 28) for label in ["2024-W05", "2024W5", "KW 5/2024"]),
        *((label, 30) for label in ["31 Jan 2024", "Jan 31 2024", "January 31st, 2024"]),
        *((label, 30) for label in ["31-Jan-24", "31JAN2024", "31. Januar 2024", "2024-01-31"]),
        *((label, 30) for label in ["31/01/2024", "1/31/2024", "31.01.2024", "1/31/24"]),
        *((label, 0.75) for label in ["2024-01-01T18:00:00", "2024-01-01 18:00:00.000Z"]),
        *((label, 0.75) for label in ["2024-01-01T23:30+05:30", "2024-01-01 13:00:00-0500"]),
        *((label, 0.75) for label in ["2024-01-02T03:00:00+09", "1 Jan 2024 6:00 PM"]),
        ("2024-01-01 12:00 AM", 0),
        ("2025-W01", 364),
    ],
)
def test_a_period_is_the_number_of_its_start(label, days_into_2024):
    assert read_periods(["Month", label, "Total"]) == [None, NEW_YEAR_2024 + days_into_2024, None]


@pytest.mark.parametrize(
    "label",
    ["", "2024", "12", "Jan", "Tea 2024", "FY2024", "Q5 2024", "2024-W53", "30 Feb 2024", "1.2.10"],
)
def test_other_text_is_no_period(label):
    assert read_periods([label]) == [None]


@pytest.mark.parametrize("form", ["%b-%y", "%y-%b", "%B %y"])
@pytest.mark.parametrize(
    "starts",
    [
        months(2024, 2),
        months(2022, 30),
        months(2021, 9, step=3),
        months(2005, 240),
        months(1998, 60),
        months(1949, 144),
        months(2028, 48),
    ],
    ids=lambda starts: f"{len(starts)} from {starts[0]}",
)
def test_two_digits_beside_a_run_of_months_are_years(starts, form):
    assert read_periods([f"{day:{form}}" for day in starts]) == list(map(number, starts))


@pytest.mark.parametrize("form", ["%b-%d", "%d-%b"])
@pytest.mark.parametrize(
    "days",
    [
        run_of_days(date(2024, 1, 24), 1),
        run_of_days(date(2024, 1, 24), 2),
        run_of_days(date(2024, 1, 24), 9),
        run_of_days(date(2023, 12, 20), 30),
        run_of_days(date(2023, 1, 1), 365),
        run_of_days(date(2024, 1, 1), 52, step=7),
        [day for day in run_of_days(date(2024, 1, 1), 366) if day.weekday() < 5],
        [day - timedelta(1) for day in months(2024, 12)],
    ],
    ids=lambda days: f"{len(days)} from {days[0]}",
)
def test_days_without_a_year_are_not_taken_for_months(days, form):
    assert set(read_periods([f"{day:{form}}" for day in days])) == {None}


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y"])
def test_the_column_shows_whether_the_day_is_first(form):
    days = run_of_days(date(2024, 1, 5), 40)
    assert read_periods([f"{day:{form}}" for day in days]) == list(map(number, days))


@pytest.mark.parametrize(
    "labels",
    [
        ["01/02/2024", "01/03/2024"],
        ["13/01/2024", "01/13/2024"],
        ["24/01/30", "24/01/31", "24/02/01"],
        ["2024-11", "2024-12", "2024-13"],
        ["2011-12", "2012-13"],
        ["2024.01", "2024.1"],
        ["01-Nov", "01-Dec", "01-Jan"],
    ],
)
def test_an_ambiguous_column_is_not_guessed(labels):
    assert set(read_periods(labels)) == {None}


def test_october_after_a_point_is_not_january():
    assert read_periods(["2024.1", "2024.10"]) == [NEW_YEAR_2024, number(date(2024, 10, 1))]


def test_one_instant_has_one_number_in_every_zone():
    labels = ["2024-03-31 00:20:07", "2024-03-31T02:20:07+02:00", "2024-03-30T17:20:07-07:00"]
    assert len(set(read_periods(labels))) == 1


@pytest.mark.parametrize(
    ("name", "month"),
    [
        *[("Jan", 1), ("Mrz", 3), ("janvier", 1), ("févr.", 2), ("AOUT", 8), ("Sept", 9)],
        *[("dic", 12), ("mei", 5), ("juil", 7), ("Okt", 10), ("paź", 10), ("Mär", 3)],
        *[("jui", None), ("Market", None), ("Ma", None), ("", None)],
    ],
)
def test_month_names(name, month):
    assert month_number(name) == month


def test_the_number_of_a_second_download_is_no_part_of_its_date():
    assert period_in("plan 2024-01 (2)") == NEW_YEAR_2024
    assert period_in("plan 2024 (2)") is None
