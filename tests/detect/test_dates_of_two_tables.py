"""A prediction meets the actual value of its own period, or there is a question."""

from datetime import date

import pytest

from tests.detect.conftest import figures_in, figures_of
from tests.detect.sales_and_plan import ITEMS, PAIRS, PLAN, SALES, expected
from tests.report.conftest import save


def before(month, count=1):
    year, index = divmod(12 * month.year + month.month - 1 - count, 12)
    return date(year, index + 1, 1)


@pytest.mark.parametrize(
    "headers", [["valid_time", "issue_time"], ["Period", "Created"], ["Forecast for", "Month"]]
)
def test_the_day_on_which_a_forecast_was_made_is_not_its_period(read, against, headers):
    plan = [["Item", *headers, "Forecast"], *([i, m, before(m), f] for i, m, f in PLAN[1:])]
    assert read.outcomes(SALES, *against(plan))[0].figures == expected(PAIRS)


def test_a_date_and_its_month_need_no_question(read, against):
    plan = [["Item", "Period", "Date", "Forecast"]]
    plan += [[item, f"{month:%b %Y}", month, value] for item, month, value in PLAN[1:]]
    assert read(SALES, *against(plan)).figures == expected(PAIRS)


@pytest.mark.parametrize("header", ["Snapshot date", "Created on"])
def test_forecasts_that_were_made_on_several_days_are_not_added_up(read, against, header):
    plan = [["Item", "Month", header, "Forecast"]]
    plan += [
        [item, month, before(month, lag).replace(day=25), value + 9 * (lag - 1)]
        for item, month, value in PLAN[1:]
        for lag in (1, 2)
    ]
    found = read(SALES, *against(plan))
    at_lag = found.data.take(found.proposal.loaded().parts[0].rows_at_lag("1"))
    assert figures_of(list(zip(*at_lag.pair(), strict=True))) == expected(PAIRS)["Forecast"]


@pytest.mark.parametrize(
    ("header", "doubt"),
    [
        ("Origin date", "the day on which each forecast was made"),
        ("Snapshot", "Each table has several rows with the same Item"),
        ("Date (UTC)", "different time zones"),
    ],
)
def test_an_only_date_that_may_not_be_the_period_is_asked_about(read, against, header, doubt):
    plan = [["Item", header, "Forecast"], *([i, before(m), f] for i, m, f in PLAN[1:])]
    assert doubt in read.stop(SALES, *against(plan))


def test_hours_from_0_are_not_matched_with_hours_from_1_unasked(read, against):
    hours = [
        (f"2024-03-0{day}", hour, 50 + hour * day % 17) for day in (1, 2) for hour in range(24)
    ]
    load = [["Date", "Hour", "Observed"], *([day, hour + 1, x] for day, hour, x in hours)]
    plan = [["Date", "Hour", "Forecast"], *([day, hour, x + 2] for day, hour, x in hours)]
    assert {"Forecast": (48, 2)} in figures_in(read.outcomes(load, *against(plan)))


def test_jan_meets_january(read, against):
    sales, plan = (
        [header, *([item, f"{month:{form}}", value] for item, month, value in rows)]
        for form, (header, *rows) in (("%b", SALES), ("%B", PLAN))
    )
    assert read(sales, *against(plan)).figures == expected(PAIRS)


def by_year(rows, header, years):
    """The same months in each of the years, with larger values in the later."""
    return [
        ["Item", header, "Month", rows[0][2]],
        *([i, year, m.month, x + 30 * (year - 2024)] for year in years for i, m, x in rows[1:]),
    ]


@pytest.mark.parametrize("header", ["Yr", "Plan year"])
def test_years_are_matched_whatever_their_headers(read, against, header):
    plan = against(by_year(PLAN, header, [2024, 2025]))
    assert read(by_year(SALES, "Year", [2023, 2024]), *plan).figures == expected(PAIRS)
    assert "No actual value has the same keys" in read.stop(by_year(SALES, "Year", [2022]), *plan)


@pytest.mark.parametrize(
    ("headers", "written"),
    [
        (["Fiscal period"], lambda number: [202400 + number]),
        (["Fiscal period"], lambda number: [f"2024-{number:02}"]),
        (["Fiscal year", "Fiscal month"], lambda number: [2024, number]),
    ],
)
def test_a_fiscal_period_is_not_taken_for_a_calendar_month(read, against, headers, written):
    sales = by_year(SALES, "Year", [2024]) if headers[1:] else SALES
    plan = [
        ["Item", *headers, "Forecast"],
        *([i, *written(m.month + 6), f] for i, m, f in PLAN[1:]),
    ]
    assert read(sales, *against(plan), "--year-starts", "Jul").figures == expected(PAIRS)
    assert "With which month does the year" in read.stop(sales, *against(plan))


def test_a_date_key_is_the_time(read, against):
    sales = [["Item", "OrderDateKey", "Sales"]]
    sales += [[item, int(f"{month:%Y%m}15"), sold] for item, month, sold in SALES[1:]]
    assert expected(PAIRS) in figures_in(read.outcomes(sales, *against(PLAN), "--period", "month"))


ORDERS = [["Order", "Order date"], *([f"B-{at}", row[1]] for at, row in enumerate(SALES[1:]))]
DETAILS = [["Order", "Item", "Amount"], *([f"B-{at}", *r[::2]] for at, r in enumerate(SALES[1:]))]


def test_the_dates_of_order_lines_may_be_in_a_lookup(read, against, tmp_path):
    orders = save(tmp_path / "orders.csv", ORDERS)
    found = read.outcomes(DETAILS, *against(PLAN), "--lookup", orders)
    assert found[0].figures == expected(PAIRS)


def test_a_plan_by_month_is_not_added_up_unasked_for_want_of_dates(read, against):
    totals = [["Item", "Sales"], *([i, sum(x for j, _, x in SALES if j == i)] for i in ITEMS)]
    flags = "--actual", "Sales", "--predicted", "Forecast"
    assert "Only one table goes by Month" in read.stop(totals, *against(PLAN), *flags)


def test_a_plan_by_store_is_added_up_although_each_store_has_a_date(read, against):
    plan = [["Item", "Store", "Opened", "Month", "Forecast"]]
    for store, opened, share in (("Bath", "2019-03-01", 0.25), ("York", "2021-07-01", 0.75)):
        plan += [[item, store, opened, month, share * value] for item, month, value in PLAN[1:]]
    assert read(SALES, *against(plan)).figures == expected(PAIRS)


def test_periods_that_are_numbered_alike_stay_matched_in_a_fiscal_year(read, against):
    sales, plan = (
        [["Item", name, header[2]], *([item, 202400 + m.month, x] for item, m, x in rows)]
        for name, (header, *rows) in (("Fiscal period", SALES), ("Period", PLAN))
    )
    assert read(sales, *against(plan), "--year-starts", "Oct").figures == expected(PAIRS)


def test_the_date_of_a_snapshot_of_stock_is_its_period(read):
    rows = [["Item", "Year", "Snapshot date", "Actual", "Forecast"]]
    rows += [[item, 2024, month, *pair] for (item, month), pair in PAIRS.items()]
    found = read(rows)
    assert (found.found.lag, found.figures) == (None, expected(PAIRS))
