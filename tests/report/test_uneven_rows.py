"""Models, items and periods that lack some rows. No figure may pass for that of other rows."""

from datetime import date, timedelta

import numpy as np

from tests.report.conftest import drawn, months, opened, table


def items(**series):
    """For each item, its rows of month, sales and one or more forecasts."""
    rows = [[name, *row] for name, own in series.items() for row in own]
    models = ["Statistical", "Planner"] if len(rows[0]) > 4 else ["Forecast"]
    return [["SKU", "Month", "Sales", *models], *rows]


def monthly(*pairs):
    return [[month, *pair] for month, pair in zip(months(len(pairs)), pairs, strict=True)]


def test_a_rival_that_starts_late_does_not_hide_the_bad_years_of_the_focus(report):
    flow = np.tile([1.0, 2, 3, 4], 4)
    is_late = np.tile(np.arange(8) >= 4, 2)
    rows = table(
        Gauge=np.repeat(list("ab"), 8),
        Date=months(8) * 2,
        Qobs=flow,
        Qsim_A=np.where(is_late, flow, flow + 2),
        Qsim_B=[value + 1 if late else None for value, late in zip(flow, is_late, strict=True)],
    )
    said = report.says(rows)
    # Four misses of 2, and squared deviations that add up to 10: 1 - 16 / 10.
    assert "median NSE of Qsim A is -0.6" in said["Efficiency"]
    assert "below zero in 2 of them" in said["Efficiency"]
    assert "on the rows that the models share" in said["Best model"]


def test_an_override_in_the_first_month_of_an_item_is_told(report):
    old = monthly(*[(100 + at, 110 + at, 105 + at) for at in range(4)])
    new = [[months(4)[-1], 94, 94, 294]]
    # Of 500 sold, Statistical misses 40 and Planner 220.
    assert "On all 5 rows of these two, it loses 36.0 points" in report.text(items(A=old, B=new))


def test_a_third_model_does_not_make_the_focus_lose_to_naive(report):
    sales = [100, 300, 100, 300, 200, 200]
    rows = monthly(*[(x, x + 5, x + 9 if at == 5 else None) for at, x in enumerate(sales)])
    assert "against just repeating" not in report.text(items(A=rows, B=rows))


def test_an_item_that_has_all_but_stopped_selling_is_not_blamed(report):
    rows = items(A=monthly((1000, 1100), (1000, 1200)), OLD=monthly((500, 550), (2, 0)))
    assert "What moved it: A lowered accuracy" in report.text(rows)


def test_the_first_iso_week_is_in_the_year_to_date(report):
    weeks = ["2025-W51", "2025-W52", "2026-W01", "2026-W02"]
    rows = [[week, 100, 150 if week == "2026-W01" else 100] for week in weeks]
    assert "Year to date, from 2026-W01\t75.00%" in report.text(items(A=rows, B=rows))


def test_lags_are_compared_on_the_same_items(report):
    rows = [["SKU", "Month", "Lag", "Sales", "Forecast"]]
    rows += [["A", month, lag, 100, 100 + 5 * lag] for month in months(3) for lag in (1, 2)]
    rows += [["New", month, 1, 100, 180] for month in months(3)]
    assert "is 5.0% at Lag 1 and 10.0% at Lag 2" in report.says(rows)["Lags"]


def test_a_best_seller_with_no_forecast_is_in_class_a_and_did_not_sell_nothing(report):
    small = monthly(*[(10, 12)] * 3)
    rows = items(A=small, B=small, New=monthly(*[(900, None)] * 3))
    header, *listed = opened(report.workbook(rows))["Items"].iter_rows(values_only=True)
    new = dict(zip(header, next(row for row in listed if row[0] == "New"), strict=True))
    assert new["ABC"] == "A"
    assert new["Actual"] != 0


def test_a_year_is_not_compared_with_other_months_of_the_year_before(report):
    rows = [[month, 100, 150 if month.month == 2 else 100] for month in months(15)]
    del rows[1]
    (year,) = (row for row in report.json(items(A=rows, B=rows))["headline"] if "Year" in str(row))
    assert year["Change"] is None


def test_the_latest_period_says_that_it_lacks_items(report):
    rows = items(A=monthly((100, 110), (100, 110)), B=monthly((300, 100)))
    assert "It lacks 1 series that had 75% of the actual values" in report.text(rows)


def test_several_lines_of_one_item_are_not_called_items(report):
    lines = [*monthly((50, 50), (40, 0)), *monthly((50, 50), (30, 0))]
    said = report.text(items(A=monthly((100, 101), (100, 102)), B=lines), "--series", "SKU")
    assert "2 rows had sales but no forecast" in said


def test_whole_numbers_that_tie_by_chance_are_no_repeats(report):
    random = np.random.default_rng(0)
    truth = random.integers(25, 300, 440)
    rows = table(Fold=np.arange(440) % 10, y_true=truth, y_pred=truth + random.normal(0, 30, 440))
    assert "Repeats" not in report.says(rows)


def test_a_hydrograph_draws_no_flow_where_dates_are_missing(report):
    days = [date(2024, 1, 1) + timedelta(at) for at in (*range(20), *range(200, 220))]
    flow = 5 + np.sin(np.arange(40))
    (observed, _), *_ = drawn(report.workbook(table(Date=days, Qobs=flow, Qsim=flow + 0.1)))
    assert [at for at, value in enumerate(observed[1]) if value is None] == [20]
