"""Tables of any two lengths of period, dated by any of their days, are never matched wrongly."""

from datetime import date, timedelta
from itertools import pairwise
from random import Random

import pytest

from tests.detect.conftest import figures_in, figures_of
from tests.report.conftest import save

ITEMS = ["Tea", "Jam", "Oil"]


def starts(months, count, first=1):
    """The first days of so many periods of so many months, and that of the next."""
    return [
        date(2024 + at // 12, at % 12 + 1, 1)
        for at in range(first - 1, first + months * count, months)
    ]


def every(days, count):
    return [date(2024, 3, 4) + timedelta(days * at) for at in range(count + 1)]


def by_first_day(start, end):
    return start


def by_last_day(start, end):
    return end - timedelta(1)


def by_the_15th(start, end):
    return start + timedelta(14)


def written(form):
    return lambda start, end: f"{start:{form}}"


def made_up(short, long, dating=(by_first_day, by_first_day)):
    """The sales, the plan and their figures, for two lists of the days on which periods start."""
    random = Random(0)
    sold = {(item, day): random.randint(80, 120) for item in ITEMS for day in short}
    sales = [[i, dating[0](*span), sold[i, span[0]]] for i in ITEMS for span in pairwise(short)]
    plan, pairs = [], []
    for item in ITEMS:
        for start, end in pairwise(long):
            total = sum(sold[item, day] for day in short if start <= day < end)
            pairs.append((total, total + random.randint(-20, 20)))
            plan.append([item, dating[1](start, end), pairs[-1][1]])
    tables = [["Item", "Date", "Sales"], *sales], [["Item", "Date", "Forecast"], *plan]
    return *tables, {"Forecast": figures_of(pairs)}


@pytest.mark.parametrize("first", [1, 2, 7], ids="from month {}".format)
@pytest.mark.parametrize("ours", [by_first_day, by_last_day])
@pytest.mark.parametrize("theirs", [by_first_day, by_last_day])
@pytest.mark.parametrize(("short", "long"), [(1, 3), (1, 12), (3, 12)])
def test_longer_periods_may_be_dated_by_either_end(read, against, short, long, ours, theirs, first):
    periods = starts(short, 3 * long // short, first), starts(long, 3, first)
    sales, plan, figures = made_up(*periods, (ours, theirs))
    assert read(sales, *against(plan)).figures == figures


def test_a_period_that_is_given_keeps_the_start_of_the_tables_quarters(read, against):
    sales, plan, figures = made_up(starts(1, 9, 2), starts(3, 3, 2))
    assert read(sales, *against(plan), "--period", "quarter").figures == figures


@pytest.mark.parametrize(
    ("months", "theirs"), [(1, by_the_15th), (3, by_last_day), (12, by_last_day)]
)
def test_like_periods_that_share_no_date_are_matched_once_that_is_confirmed(
    read, against, months, theirs
):
    sales, plan, figures = made_up(starts(months, 4), starts(months, 4), (by_first_day, theirs))
    assert "share no date" in read.stop(sales, *against(plan))
    assert figures_in(read.outcomes(sales, *against(plan))) == [figures]


@pytest.mark.parametrize(
    ("short", "long"),
    [(starts(3, 8), starts(6, 4)), (every(1, 28), every(14, 2)), (every(1, 56), every(28, 2))],
    ids=["half years", "two fortnights", "two periods of four weeks"],
)
def test_periods_that_need_a_calendar_do_not_just_meet_their_first_date(read, against, short, long):
    sales, plan, _ = made_up(short, long)
    assert "give a calendar with --lookup" in read.stop(sales, *against(plan))


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%y", "%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize("side", [0, 1])
def test_one_tables_dates_show_how_to_read_the_others(read, against, form, side):
    dating = [by_first_day, by_first_day]
    dating[side] = written(form)
    sales, plan, figures = made_up(starts(1, 9, 10), starts(3, 3, 10), dating)
    assert read(sales, *against(plan)).figures == figures


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%Y"])
def test_dates_that_neither_table_settles_are_named(read, against, form):
    sales, plan, _ = made_up(starts(1, 9), starts(3, 3), [written(form)] * 2)
    assert "tables as 2026-01-31" in read.stop(sales, *against(plan))
    plan[0][1] = "Period"
    assert "2026-01-31" in read.stop(sales, *against(plan))


@pytest.mark.parametrize("form", ["%G%V", "%G-%V", "%V.%G"])
@pytest.mark.parametrize("first", [date(2024, 1, 1), date(2024, 12, 9)])
def test_a_number_under_week_is_no_month(read, against, form, first):
    days = [first + timedelta(at) for at in range(43)]
    sales, plan, figures = made_up(days, days[::7], (by_first_day, written(form)))
    plan[0][1] = "Week"
    assert read(sales, *against(plan)).figures == figures


def test_a_lone_month_as_excel_saves_it_meets_its_month(read, against):
    sales, plan, figures = made_up(
        starts(1, 1, 10), starts(1, 1, 10), (written("%b-%y"), by_first_day)
    )
    assert read(sales, *against(plan)).figures == figures


def test_a_lone_year_and_month_are_no_year(read, against):
    sales, plan, figures = made_up(starts(1, 1, 4), starts(1, 1, 4))
    sales = [["Item", "Year", "Month", "Sales"], *([i, 2024, 4, v] for i, _, v in sales[1:])]
    plan += [[item, date(2024, 5, 1), 100] for item in ITEMS]
    assert read(sales, *against(plan)).figures == figures


@pytest.mark.parametrize("missing", [1, 3])
def test_a_first_week_that_lacks_days_is_asked_about(read, against, missing):
    sales, plan, _ = made_up(every(1, 28), every(7, 4))
    late = [sales[0], *(row for row in sales[1:] if row[1] >= every(1, 28)[missing])]
    assert "only a part of the first period" in read.stop(late, *against(plan))


def test_a_weekday_that_never_has_sales_is_not_missing(read, against):
    days = [day for day in every(1, 29) if day.weekday()]
    sales, plan, figures = made_up(days, every(7, 4))
    assert read(sales, *against(plan)).figures == figures


def test_a_price_that_is_valid_from_a_date_is_not_just_passed_over(read, against, tmp_path):
    sales, plan, _ = made_up(starts(1, 4), starts(1, 4))
    prices = [["Item", "Valid from", "Price"], *([item, date(2024, 1, 1), 2] for item in ITEMS)]
    lookup = save(tmp_path / "prices.csv", [*prices, ["Tea", date(2024, 3, 1), 3]])
    asked = read.stop(sales, *against(plan), "--lookup", lookup, "--weight", "Price")
    assert "with another Valid from" in asked


def test_a_budget_may_have_a_column_for_each_year(read, against):
    sales, plan, figures = made_up(starts(1, 36), starts(12, 3))
    budget = [["Item", 2024, 2025, 2026], *([i, *(r[2] for r in plan if r[0] == i)] for i in ITEMS)]
    assert figures_in(read.outcomes(sales, *against(budget))) == [figures]
