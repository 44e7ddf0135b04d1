"""Where tables can be paired, matched or added up in several ways, the right one is offered."""

from datetime import datetime, timedelta

import pytest

from tests.detect.conftest import figures_in
from tests.detect.sales_and_plan import ITEMS, MONTHS, PAIRS, PLAN, SALES, expected, made_up
from tests.report.conftest import save


@pytest.mark.parametrize(
    ("ours", "theirs", "keys"),
    [
        (["store_id", "item_id"], ["sku_id", "site_id"], [range(1, 5), range(1, 5)]),
        (["store_id", "item_id"], ["sku_id", "site_id"], [range(1, 5), range(1, 6)]),
        (["From", "To"], ["Destination", "Origin"], [["Oslo", "Rome", "Bonn"]] * 2),
    ],
)
def test_keys_with_the_same_labels_are_not_paired_by_their_order(read, against, ours, theirs, keys):
    pairs = made_up(*keys)
    sales = [[*ours, "Month", "Sales"], *([*case, pair[0]] for case, pair in pairs.items())]
    plan = [[*theirs, "Month", "Forecast"], *([b, a, m, f] for (a, b, m), (_, f) in pairs.items())]
    assert "which columns of the two tables go together" in read.stop(sales, *against(plan))
    assert read.outcomes(sales, *against(plan))[0].figures == expected(pairs)


def test_few_stores_are_not_taken_for_many_items(read, against):
    pairs = made_up(range(1, 3), range(1, 9))
    sales = [["store_id", "item_id", "Month", "Sales"], *([*c, a] for c, (a, _) in pairs.items())]
    plan = [["site_id", "sku_id", "Month", "Forecast"], *([*c, f] for c, (_, f) in pairs.items())]
    assert read(sales, *against(plan)).figures == expected(pairs)


def test_an_item_is_not_matched_by_its_successor(read, against):
    following = dict(zip(ITEMS, [*ITEMS[1:], ITEMS[0]], strict=True))
    sales = [["Replaced by", "Material", "Month", "Sales"]]
    sales += [[following[row[0]], *row] for row in SALES[1:]]
    assert read.outcomes(sales, *against(PLAN))[0].figures == expected(PAIRS)


def test_prices_are_not_looked_up_by_store(read, tmp_path):
    pairs = made_up([101, 103], items := [101, 103, 104, 107, 109])
    rows = [["store_id", "item_id", "Month", "Actual", "Forecast"]]
    rows += [[*case, *pair] for case, pair in pairs.items()]
    prices = [["sku_id", "Price"], *([item, item - 100] for item in items)]
    flags = "--lookup", save(tmp_path / "prices.csv", prices), "--weight", "Price"
    weights = read.outcomes(rows, *flags)[0].data.weights
    assert weights.tolist() == [item - 100 for _, item, _ in pairs]


def lines(count):
    """Item, date and quantity: each month's sales in so many lines."""
    return [
        [item, month.replace(day=1 + at * 27 // (count - 1)), sold // count + (at < sold % count)]
        for item, month, sold in SALES[1:]
        for at in range(count)
    ]


@pytest.mark.parametrize(
    "headers", [["Quantity", "Amount"], ["Qty", "Sales"], ["Units sold", "Revenue"]]
)
@pytest.mark.parametrize(("count", "price"), [(3, 1.2), (10, 12.5), (28, 12.5)])
def test_the_size_of_a_line_does_not_choose_its_value_over_its_quantity(
    read, against, headers, count, price
):
    billing = [["Item", "Date", *headers], *([*line, line[2] * price] for line in lines(count))]
    found = read.outcomes(billing, *against(PLAN), "--partial", "score")
    assert found[0].figures == expected(PAIRS)


def test_a_forecast_of_quantities_needs_no_question(read, against):
    billing = [["Item", "Date", "Amount", "Billed quantity"]]
    billing += [[item, day, 10 * sold, sold] for item, day, sold in lines(10)]
    plan = [["Item", "Month", "Forecast qty"], *PLAN[1:]]
    found = read(billing, *against(plan), "--partial", "score")
    assert found.figures["Forecast qty"] == expected(PAIRS)["Forecast"]


@pytest.mark.parametrize(
    ("header", "labels"), [("UoM", ["EA", "CS"]), ("Status", ["Shipped", "Cancelled"])]
)
def test_rows_of_two_kinds_are_not_added_up_unasked(read, against, header, labels):
    sales = [[header, *SALES[0]], *([labels[0], *row] for row in SALES[1:])]
    sales += [[labels[1], item, month, sold // 12] for item, month, sold in SALES[1:]]
    assert f"differ in {header} (A): {labels[0]} and {labels[1]}" in read.stop(
        sales, *against(PLAN)
    )
    assert read(sales, *against(PLAN), "--skip", "20:37").figures == expected(PAIRS)


def test_safety_stock_is_not_added_to_the_forecast(read, against):
    plan = [["Key figure", "Item", "Month", "Value"], *(["Forecast", *row] for row in PLAN[1:])]
    plan += [["Safety stock", item, month, 20] for item, month, _ in PLAN[1:]]
    assert "give --model-column" in read.stop(SALES, *against(plan))
    found = read(SALES, *against(plan), "--model-column", "Key figure")
    assert found.figures["Forecast"] == expected(PAIRS)["Forecast"]


def test_a_currency_that_goes_with_the_item_needs_no_question(read, against):
    billing = [["Currency", "Item", "Date", "Sales"]]
    billing += [["EUR" if line[0] == "Tea" else "USD", *line] for line in lines(3)]
    assert read(billing, *against(PLAN), "--partial", "score").figures == expected(PAIRS)


def test_rows_that_were_exported_twice_are_not_added_up_unasked(read, against):
    assert "6 copied rows (first in row 20" in read.stop(SALES + SALES[1:7], *against(PLAN))


def test_a_date_saved_in_utc_does_not_slip_into_the_month_before(read, against):
    plan = [PLAN[0], *([i, f"{m - timedelta(1)}T23:00:00Z", f] for i, m, f in PLAN[1:])]
    assert "another time zone" in read.stop(SALES, *against(plan))


def test_the_last_second_of_a_month_is_in_that_month(read, against):
    ends = {month: (month + timedelta(31)).replace(day=1) - timedelta(1) for month in MONTHS}
    plan = [PLAN[0], *([item, f"{ends[month]} 23:59:59", f] for item, month, f in PLAN[1:])]
    assert figures_in(read.outcomes(SALES, *against(plan))) == [expected(PAIRS)]


@pytest.mark.parametrize("is_one_table", [True, False])
@pytest.mark.parametrize(
    ("meant", "other", "factor"),
    [
        ("Qty", "Sales", 2.5),
        ("Units", "Actual revenue", 8),
        ("Demand", "Actual stock", 1.3),
        ("Actual units", "Actual value", 9),
    ],
)
def test_a_header_alone_does_not_beat_a_column_that_the_forecast_fits(
    read, against, is_one_table, meant, other, factor
):
    rows = [["Item", "Month", meant, other, "Forecast"]]
    rows += [[*case, sold, sold * factor, plan] for case, (sold, plan) in PAIRS.items()]
    given = (rows,) if is_one_table else ([row[:-1] for row in rows], *against(PLAN))
    assert "could predict" in read.stop(*given)
    assert expected(PAIRS) in figures_in(read.outcomes(*given))


def test_a_forecast_in_percent_is_not_scored_unasked(read):
    rows = [["Item", "Month", "Actual", "Forecast", "Forecast %"]]
    rows += [[*case, sold, plan, round(200 * plan / sold)] for case, (sold, plan) in PAIRS.items()]
    assert read.outcomes(rows)[0].figures == expected(PAIRS)


def test_a_revised_forecast_is_not_added_to_the_first(read, against):
    plan = [*PLAN, *([item, month, value + 11] for item, month, value in PLAN[1::3])]
    assert "their sums differ in size" in read.stop(SALES, *against(plan))


def test_ids_from_0_are_not_matched_with_ids_from_1_unasked(read, against):
    truth = [["id", "y"], *([at, sold] for at, (sold, _) in enumerate(PAIRS.values(), 1))]
    guesses = [["id", "Forecast"], *([at, plan] for at, (_, plan) in enumerate(PAIRS.values()))]
    assert expected(PAIRS) in figures_in(read.outcomes(truth, *against(guesses)))


def test_cases_that_only_share_a_group_are_not_added_up_unasked(read, against):
    truth, guesses = ([row[::2] for row in rows] for rows in (SALES, PLAN))
    assert expected(PAIRS) in figures_in(read.outcomes(truth, *against(guesses)))


def test_a_forecast_of_money_is_not_scored_against_quantities_unasked(read, against):
    billing = [["Item", "Date", "Billed quantity", "Amount"], *([*x, 2 * x[2]] for x in lines(28))]
    plan = [["Item", "Month", "Forecast qty", "Forecast revenue"]]
    plan += [[*row, 2 * row[2]] for row in PLAN[1:]]
    found = read.outcomes(billing, *against(plan), "--partial", "score")
    assert found[0].figures == {"Forecast qty": expected(PAIRS)["Forecast"]}


def test_a_plan_with_a_column_for_each_item_has_one_model(read, against):
    plan = [["Month", *ITEMS], *([m, *(PAIRS[item, m][1] for item in ITEMS)] for m in MONTHS)]
    assert read(SALES, *against(plan)).figures == expected(PAIRS)


def test_a_namesake_is_the_actual_value_in_a_longer_history_too(read, against):
    history = [["Item", "Month", "Orders", "Revenue"], *([*row, 40 * row[2]] for row in SALES[1:])]
    history.append(["Tea", "2023-12-01", 90, 3600])
    found = read(history, *against([["Item", "Month", "Orders forecast"], *PLAN[1:]]))
    assert found.figures["Orders forecast"] == expected(PAIRS)["Forecast"]


def test_tables_whose_key_was_not_found_are_not_added_up_unasked(read, against):
    billing = [["Item", "Date", "Sales"], *lines(3)]
    plan = [["Material", "Month", "Forecast"], *([f"M{ITEMS.index(i)}", *r] for i, *r in PLAN[1:])]
    assert "If a key is missing" in read.stop(billing, *against(plan))


@pytest.mark.parametrize("header", ["", "Unnamed: 0", "index"])
def test_a_shuffled_index_is_not_matched_with_a_new_one_unasked(read, against, header):
    pairs = list(PAIRS.values())
    truths = [[header, "y_true"], *([7 * at % len(pairs), a] for at, (a, _) in enumerate(pairs))]
    guesses = [[header, "Forecast"], *([at, f] for at, (_, f) in enumerate(pairs))]
    assert "may only number the rows" in read.stop(truths, *against(guesses))
    assert expected(PAIRS) in figures_in(read.outcomes(truths, *against(guesses)))


def test_some_rows_that_keep_their_old_index_are_matched_on_it(read, against):
    pairs, tested = list(PAIRS.values()), [11, 3, 16, 7, 0]
    truths = [["", "y_true"], *([at, a] for at, (a, _) in enumerate(pairs))]
    guesses = [["", "Forecast"], *([at, pairs[at][1]] for at in tested)]
    assert read(truths, *against(guesses)).figures == expected({at: pairs[at] for at in tested})


def by_steps(rows, header, first, step):
    """The same table, with a week or an hour in place of each month."""
    dated = ([item, first + MONTHS.index(month) * step, x] for item, month, x in rows[1:])
    return [["Item", header, rows[0][2]], *dated]


@pytest.mark.parametrize(
    ("headers", "step"),
    [
        (["Week starting", "Week ending"], timedelta(days=7)),
        (["Interval start", "Interval end"], timedelta(hours=1)),
    ],
)
def test_the_start_of_a_period_is_not_matched_with_the_end_of_the_one_before(
    read, against, headers, step
):
    first = datetime(2024, 1, 1)
    sales = by_steps(SALES, headers[0], first, step)
    plan = by_steps(PLAN, headers[1], first + step, step)
    assert "start a period and end the one before" in read.stop(sales, *against(plan))
    assert expected(PAIRS) in figures_in(read.outcomes(sales, *against(plan)))


def test_the_year_of_a_start_is_not_matched_with_the_year_of_an_end(read, against):
    sales = [["Item", "Start year", "Sales"], *([i, 2017 + m.month, a] for i, m, a in SALES[1:])]
    plan = [["Item", "End year", "Forecast"], *([i, 2018 + m.month, f] for i, m, f in PLAN[1:])]
    assert "start a period and end the one before" in read.stop(sales, *against(plan))
    assert expected(PAIRS) in figures_in(read.outcomes(sales, *against(plan)))


@pytest.mark.parametrize("headers", [["Time (CET)", "Time (EST)"], ["Time", "Time UTC"]])
def test_times_in_two_zones_are_not_matched_unasked(read, against, headers):
    first, hour = datetime(2024, 1, 1), timedelta(hours=1)
    sales = by_steps(SALES, headers[0], first, hour)
    plan = by_steps(PLAN, headers[1], first - hour, hour)
    assert "different time zones" in read.stop(sales, *against(plan))


def test_the_start_of_a_month_meets_its_last_day(read, against):
    ends = {m: (m + timedelta(days=31)).replace(day=1) - timedelta(days=1) for m in MONTHS}
    sales = [["Item", "Month start", "Sales"], *SALES[1:]]
    plan = [["Item", "Month end", "Forecast"], *([item, ends[m], f] for item, m, f in PLAN[1:])]
    assert read(sales, *against(plan)).figures == expected(PAIRS)


@pytest.mark.parametrize(("ours", "theirs"), [(1, 7), (7, 1), (1, 5), (7, 13)])
def test_weeks_that_are_dated_by_their_first_and_by_their_last_day_meet(
    read, against, ours, theirs
):
    week = timedelta(days=7)
    sales = by_steps(SALES, "Week", MONTHS[0].replace(day=ours), week)
    plan = by_steps(PLAN, "Week", MONTHS[0].replace(day=theirs), week)
    assert read.outcomes(sales, *against(plan))[0].figures == expected(PAIRS)


@pytest.mark.parametrize(
    ("header", "usual", "undone"),
    [
        ("Type", "Invoice", "Credit note"),
        ("Movement", "Sale", "Return"),
        ("D/C", "C", "D"),
        ("Returned", "No", "Yes"),
        ("is_cancelled", 0, 1),
        ("Cancelled", "", "x"),
    ],
)
def test_lines_that_undo_a_sale_are_not_added_to_it_unasked(read, against, header, usual, undone):
    def billing(sign):
        undoing = [[item, month, sign * 5, undone] for item, month, _ in SALES[1:]]
        sales = [[item, day, sold + 5 * (day.day == 1), usual] for item, day, sold in lines(3)]
        return [["Item", "Date", "Sales", header], *undoing, *sales]

    flags = *against(PLAN), "--partial", "score"
    assert "returned, credited or cancelled" in read.stop(billing(1), *flags)
    assert read(billing(-1), *flags).figures == expected(PAIRS)


def test_a_way_to_pay_undoes_no_sale(read, against):
    paid = ([*line, "Cash" if at % 4 else "Credit card"] for at, line in enumerate(lines(3)))
    billing = [["Item", "Date", "Sales", "Payment"], *paid]
    assert read(billing, *against(PLAN), "--partial", "score").figures == expected(PAIRS)
