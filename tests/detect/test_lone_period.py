"""A table with one date does not show how long its period is, so it never just meets that day."""

from datetime import date, timedelta

import pytest

from tests.detect.conftest import figures_in, figures_of
from tests.report.conftest import save
from xlmetrics.cli import main

SIZES = {"Tea": 40, "Jam": 25, "Oil": 90}
WEEK = [date(2026, 3, 2) + timedelta(days) for days in range(7)]
JUNE = [date(2026, 6, 1) + timedelta(days) for days in range(30)]
QUARTER = [date(2026, month, 1) for month in (4, 5, 6)]


def table(header, name, dates, scale=1):
    rows = (
        [item, day, scale * size + at % 3]
        for at, day in enumerate(dates)
        for item, size in SIZES.items()
    )
    return [["Item", header, name], *rows]


def sum_against(dates, scale):
    """The figures of a plan of this scale, against the sum over the dates."""
    extra = sum(at % 3 for at in range(len(dates)))
    return {"Forecast": figures_of([(len(dates) * s + extra, scale * s) for s in SIZES.values()])}


@pytest.mark.parametrize(
    ("dates", "header", "label"),
    [
        (WEEK, "Week", WEEK[0]),
        (JUNE, "Month", JUNE[14]),
        (QUARTER, "Quarter", QUARTER[0]),
        (QUARTER, "Quarter", "2026-Q2"),
    ],
)
def test_its_header_gives_the_length(read, against, dates, header, label):
    plan = table(header, "Forecast", [label], len(dates))
    found = read(table("Date", "Sales", dates), *against(plan))
    assert found.figures == sum_against(dates, len(dates))


@pytest.mark.parametrize(
    ("dates", "header", "label"),
    [
        (WEEK, "Date", WEEK[0]),
        (WEEK, "Period", "2026-W10"),
        (WEEK, "Week ending", WEEK[-1]),
        (JUNE, "Date", JUNE[14]),
        (QUARTER, "Period", "2026-Q2"),
    ],
)
def test_it_is_asked_where_the_header_leaves_it_open(read, against, dates, header, label):
    sales, plan = table("Date", "Sales", dates), table(header, "Forecast", [label], len(dates))
    assert "?" in read.stop(sales, *against(plan))
    assert sum_against(dates, len(dates)) in figures_in(read.outcomes(sales, *against(plan)))


def test_actual_values_of_one_week_do_not_meet_the_forecast_of_one_day(read, against):
    sales, plan = table("Date", "Sales", WEEK[:1], 7), table("Date", "Forecast", WEEK)
    assert "How long is its period?" in read.stop(sales, *against(plan))
    assert read.outcomes(sales, *against(plan))[0].figures == sum_against(WEEK, 7)


@pytest.mark.parametrize("step", [1, 7])
def test_a_period_of_like_size_just_meets_its_date(read, against, step):
    dates = [WEEK[0] + timedelta(step * at) for at in range(6)]
    found = read(table("Date", "Sales", dates[1:2]), *against(table("Date", "Forecast", dates)))
    assert found.figures == {"Forecast": figures_of([(s, s + 1) for s in SIZES.values()])}


@pytest.mark.parametrize("monday", [WEEK[0], JUNE[0]])
def test_one_week_may_be_dated_monday_and_sunday(read, against, monday):
    sales = table("Week", "Sales", [monday])
    plan = table("Week", "Forecast", [monday + timedelta(6)], 2)
    assert "With which day does a week start?" in read.stop(sales, *against(plan))
    assert figures_in(read.outcomes(sales, *against(plan))) == [sum_against([monday], 2)]


@pytest.mark.parametrize(
    ("dates", "header", "name"),
    [
        (QUARTER, "Quarter", "Apr-Jun 2026"),
        (JUNE, "Month-Year", "Jun 2026"),
        (JUNE[:7], "Week", "2026-06-01"),
    ],
)
def test_a_sentence_names_the_whole_period(tmp_path, capsys, against, dates, header, name):
    sales = save(tmp_path / "sales.csv", table("Date", "Sales", dates))
    plan = against(table(header, "Forecast", dates[:1], len(dates)))
    assert main(["report", str(sales), *map(str, plan)]) == 0
    assert f"The accuracy of the forecast in {name} was" in capsys.readouterr().out


def test_a_part_of_the_only_period_is_named_as_that(read, against):
    sales, plan = table("Date", "Sales", JUNE[:7]), table("Month", "Forecast", JUNE[:1], 30)
    assert "The tables share no whole period" in read.stop(sales, *against(plan))
    assert sum_against(JUNE[:7], 30) in figures_in(read.outcomes(sales, *against(plan)))
