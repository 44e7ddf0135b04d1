"""Actual values in one table and predictions in another. Expected figures come from pandas."""

import gc
import json
import weakref
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.detect.conftest import answers_in
from tests.report.conftest import months, opened, save, summary, table
from xlmetrics.cli import main
from xlmetrics.detect.proposer import propose
from xlmetrics.files.book import open_book
from xlmetrics.load.sources import Source, Sources
from xlmetrics.report.extracting import reading_of
from xlmetrics.settings import Settings

pytestmark = pytest.mark.usefixtures("either_way")

KEYS = ["Product", "Site", "Month"]
AS_THEY_ARE = ("--missing", "gap", "--partial", "score")
SALES = table(Product=["Tea"] * 3 + ["Jam"] * 3, Month=months(3) * 2, Actual=[10, 20, 30] * 2)
#: It misses by 1 in every row, which is a WAPE of 6 / 120.
PLAN = table(Product=["Jam"] * 3 + ["Tea"] * 3, Month=months(3) * 2, Forecast=[11, 21, 29] * 2)


@pytest.fixture
def plan(tmp_path):
    return lambda rows, name="plan.csv": ("--forecast", save(tmp_path / name, rows))


def rows_of(frame):
    return [list(frame), *frame.to_numpy(object).tolist()]


def exports(seed):
    """Shuffled, and each lacks some rows. The sales begin earlier, and the plan ends later."""
    rng = np.random.default_rng(seed)
    index = pd.MultiIndex.from_product([list("ABCDEFG"), ["North", "South"], months(9)], names=KEYS)
    sales, plan = index.to_frame(index=False), index.to_frame(index=False)
    sales["Actual"] = rng.integers(1, 200, len(index))
    sales["Price"] = sales.Product.map(ord) - 60
    plan["Statistical"], plan["Planner"] = rng.uniform(1, 200, (2, len(index))).round(1)
    sales, plan = sales[sales.Month < months(9)[7]], plan[plan.Month > months(9)[1]]
    return sales.sample(frac=0.9, random_state=seed), plan.sample(frac=0.85, random_state=seed + 9)


def wape(frame, model, weight=1):
    return ((frame.Actual - frame[model]).abs() * weight).sum() / (frame.Actual * weight).sum()


def in_shared_months(sales, plan):
    both = sales.merge(plan, "outer", KEYS)
    return both[both.Month.isin(set(sales.Month) & set(plan.Month))]


def figures(found, name="WAPE"):
    return [model[name] for model in found["models"]]


@pytest.mark.parametrize("seed", range(4))
def test_the_figures_and_the_unmatched_rows_are_those_of_a_merge(report, plan, seed):
    sales, forecasts = exports(seed)
    found = report.json(rows_of(sales), *plan(rows_of(forecasts), "plan.xlsx"), *AS_THEY_ARE)
    inner, outer = sales.merge(forecasts, on=KEYS), in_shared_months(sales, forecasts)
    models = ["Statistical", "Planner"]
    assert figures(found, "N") == [len(inner)] * 2
    assert figures(found) == pytest.approx([wape(inner, model) for model in models])
    totals = inner.groupby("Month").sum(numeric_only=True)
    assert figures(found["levels"][-1]) == pytest.approx([wape(totals, model) for model in models])

    matching = found["matching"]
    for name, own, other, whole in (
        ("no_prediction", "Actual", "Statistical", sales),
        ("no_actual", "Statistical", "Actual", forecasts),
    ):
        alone = outer[own][outer[other].isna()]
        assert (matching[name]["rows"], matching[name]["in_other_periods"]) == (
            len(alone),
            len(whole) - outer[own].count(),
        )
        assert matching[name]["volume"] == pytest.approx(alone.sum())
        assert matching[name]["share"] == pytest.approx(alone.sum() / outer[own].sum())
    with_zeros = [wape(outer.fillna(0), model) for model in models]
    assert [each["WAPE"] for each in matching["otherwise"]] == pytest.approx(with_zeros)


def test_zeros_on_request_leave_history_and_open_months_out(report, plan):
    sales, forecasts = exports(7)
    flags = (*plan(rows_of(forecasts)), "--missing", "zero", "--weight", "Price")
    found = report.json(rows_of(sales), *flags)
    outer, inner = in_shared_months(sales, forecasts).fillna(0), sales.merge(forecasts, on=KEYS)
    assert figures(found, "N") == [len(outer)] * 2
    prices = outer.Product.map(ord) - 60
    assert figures(found)[0] == pytest.approx(wape(outer, "Statistical", prices))
    assert found["matching"]["otherwise"][0]["WAPE"] == pytest.approx(
        wape(inner, "Statistical", inner.Price)
    )


def test_the_reader_is_told_what_found_no_partner_and_both_figures(report, plan):
    flags = plan([*PLAN[:-1], ["Oil", months(3)[0], 50], ["Tea", months(4)[3], 40]])
    flags += AS_THEY_ARE
    said = (
        "1 actual value found no prediction (in row 4): a volume of 30, which is 25% of the total "
        "in the shared periods. 1 prediction found no actual value (in row 7 of plan.csv): a "
        "volume of 50, which is 35% of the total in the shared periods. 1 prediction is for "
        "periods that have no actual value. Rows that lack a partner in a shared period are left "
        "out. Counted against zero, they would make WAPE 70.83% for Forecast."
    )
    assert f"Matching: {said}\n" in report.text(SALES, *flags)
    content = report.workbook(SALES, *flags)
    assert said in {cell for row in opened(content)["Summary"].values for cell in row}
    assert summary(content)["Forecast"][0] == 5


def test_where_zeros_would_change_nothing_there_is_one_figure(report, plan):
    assert "Matching: Every row found its partner.\n" in report.text(SALES, *plan(PLAN))
    found = report.json(SALES, *plan([*PLAN, ["Tea", months(4)[3], 40]]))
    assert (figures(found), found["matching"]["otherwise"]) == ([0.05], None)


def changed(rows, column, change, header=None):
    top = [header or name if at == column else name for at, name in enumerate(rows[0])]
    return [top, *([*row[:column], change(row[column]), *row[column + 1 :]] for row in rows[1:])]


def month_end(day):
    return (day + timedelta(32)).replace(day=1) - timedelta(1)


@pytest.mark.parametrize(
    "rows",
    [
        changed(PLAN, 0, str.upper),
        changed(PLAN, 0, lambda name: f" {name} "),
        changed(PLAN, 0, str, "Item"),
        changed(PLAN, 1, month_end),
        changed(PLAN, 1, lambda day: f"{day:%Y-%m}", "Period"),
        changed(PLAN, 1, lambda day: f"{day:%b %Y}"),
        changed(PLAN, 1, lambda day: int(f"{day:%Y%m}")),
        changed(PLAN, 1, lambda day: f"{day:%d/%m/%Y}"),
        changed(PLAN, 1, lambda day: f"{day.month}/1/{day.year}"),
        [*PLAN[:2], ["Jam ", PLAN[2][1], 19], *PLAN[3:]],
        changed(PLAN, 2, int, "Qty"),
        [row[::-1] for row in PLAN],
        [["Sales plan, third draft"], [], *PLAN, ["Total", None, 122]],
        [["Version", *PLAN[0]], *(["Budget", *row] for row in PLAN[1:])],
        [["Product", *months(3)], ["Tea", 11, 21, 29], ["Jam", 11, 21, 29]],
        [["Product", "Jan 2024", "Feb 2024", "Mar 2024", "Total"], ["Tea", 11, 21, 29, 61],
         ["Jam", 11, 21, 29, 61]],
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["plan.csv", "plan.xlsx"])
def test_a_plan_as_another_system_exports_it_gives_the_same_figures(report, plan, rows, name):
    found = report.json(SALES, *plan(rows, name))
    assert (figures(found, "N"), figures(found)) == ([6], [0.05])


def test_row_numbers_and_remarks_are_no_keys(report, plan):
    def decorated(rows, remarked):
        body = [[n, *row, "See me" * (n == remarked)] for n, row in enumerate(rows[1:], 1)]
        return [["ID", *rows[0], "Notes"], *body]

    assert figures(report.json(decorated(SALES, 2), *plan(decorated(PLAN, 3))), "N") == [6]


def test_a_key_that_differs_throughout_stops_the_match_until_others_are_named(report, plan):
    sales, forecasts = (
        [["Site", *rows[0]], *([site, *row] for row in rows[1:])]
        for site, rows in (("North", SALES), ("South", PLAN))
    )
    assert "More rows find a partner without Site (A)" in report.refusal(sales, *plan(forecasts))
    keys = "--on", "Product", "--on", "Month"
    refusal = report.refusal(sales, *plan(forecasts), "--on", "Site", *keys)
    assert "The keys are Site, Product and Month" in refusal
    assert figures(report.json(sales, *plan(forecasts), *keys)) == [0.05]


def test_a_code_matches_whether_it_is_a_number_or_text(report, plan):
    codes = {"Tea": 1001, "Jam": 1002}
    sales = changed(SALES, 0, codes.get, "SKU")
    forecasts = changed(PLAN, 0, lambda name: str(codes[name]), "SKU")
    assert figures(report.json(sales, *plan(forecasts, "plan.xlsx"), name="data.xlsx")) == [0.05]


def test_a_workbook_that_counts_days_from_1904_matches_one_that_does_not(report, tmp_path):
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    for row in PLAN:
        book.active.append(row)
    book.save(tmp_path / "mac.xlsx")
    found = report.json(SALES, "--forecast", tmp_path / "mac.xlsx", name="data.xlsx")
    assert (figures(found), found["periods"][0]["period"]) == ([0.05], ["2024-01-01"])


def test_observed_and_simulated_dates_are_lined_up(report, plan):
    days = [date(2024, 5, 1) + timedelta(n) for n in range(30)]
    observed = table(Date=days[::3], Observed=np.arange(0, 30, 3) + 0.5)
    simulated = table(Time=days[::-1], Simulated=np.arange(30)[::-1] + 2.5)
    found = report.json(observed, *plan(simulated), "--on", "Date=Time", "--measures", "RMSE,NSE")
    assert (figures(found, "N"), figures(found, "RMSE")) == ([10], [2])
    assert figures(found, "NSE") == pytest.approx([1 - 4 / np.var(np.arange(0, 30, 3))])


def test_daily_levels_are_not_added_up_to_a_monthly_plan_unasked(report, plan):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(91)]
    sales = table(Product=["Tea"] * 91 + ["Jam"] * 91, Month=days * 2, Actual=[20] * 182)
    ((add_up, as_they_are),) = answers_in(report.refusal(sales, *plan(PLAN)))
    assert (add_up, as_they_are) == (["--period", "month"], ["--period", "none"])
    assert figures(report.json(sales, *plan(PLAN), *as_they_are), "MAE") == pytest.approx([19 / 3])


def test_lags_are_matched_and_scored_apart(report, plan):
    rows = [["Product", "Month", "Lag", "Forecast"]]
    rows += [[*row[:2], lag, row[2] + 2 * lag] for lag in (3, 1) for row in SALES[1:]]
    found = report.json(SALES, *plan(rows))
    assert {each["lag"]: figures(each) for each in found["lags"]} == {"1": [0.1], "3": [0.3]}
    assert (figures(found, "N"), found["matching"]["no_prediction"]["rows"]) == ([6], 0)


def test_snapshots_are_matched_and_scored_apart(report, plan):
    rows = [["Snapshot", "Product", "Month", "Forecast"]]
    for name, miss in (("Budget", 4), ("Autumn", 2)):
        rows += [[name, *row[:2], row[2] + miss] for row in SALES[1:]]
    found = report.json(SALES, *plan(rows))
    assert {each["lag"]: figures(each) for each in found["lags"]} == {
        "Budget": [0.2],
        "Autumn": [0.1],
    }


@pytest.mark.parametrize("flags", [(), ("--missing", "zero")])
def test_rows_of_an_outlook_that_are_marked_forecast_are_no_actual_values(report, plan, flags):
    sales = [["Status", *SALES[0]]]
    sales += [["Forecast" if row[1].month == 3 else "Actual", *row] for row in SALES[1:]]
    ((leave_out, _),) = answers_in(report.refusal(sales, *plan(PLAN), *flags))
    found = report.json(sales, *plan(PLAN), *flags, *leave_out)
    assert (figures(found, "N"), figures(found)) == ([4], pytest.approx([4 / 60]))


def test_hidden_rows_of_either_table_are_counted_and_the_report_says_so(report, tmp_path):
    path = save(tmp_path / "plan.xlsx", PLAN)
    book = openpyxl.load_workbook(path)
    book.active.row_dimensions[3].hidden = book.active.row_dimensions[5].hidden = True
    book.save(path)
    assert figures(report.json(SALES, "--forecast", path)) == [pytest.approx(6 / 120)]
    said = report.text(SALES, "--forecast", path)
    assert said.count("That includes") == 1
    assert "plan.xlsx, Sheet. That includes 2 rows hidden or filtered out." in said


def test_a_doubt_that_was_overruled_is_still_named(report, plan):
    sales = table(Month=months(8), Actual=[50, 52, 55, 51, 54, 53, 0, 0])
    flags = plan(table(Month=months(8), Forecast=[51, 53, 52, 54, 52, 55, 54, 56]))
    said = report.text(sales, *flags, "--through", "2030-01")
    assert "Scored as chosen: 2 rows with what looks like an actual value of 0" in said


def test_the_files_leave_memory_before_the_scoring_begins(tmp_path):
    paths = save(tmp_path / "sales.csv", SALES), save(tmp_path / "plan.xlsx", PLAN)
    books = list(map(open_book, paths))
    cells = [weakref.ref(book.sheet().store) for book in books]
    reading = reading_of(propose(Sources(*map(Source.of_book, books)), Settings()))
    del books
    gc.collect()
    assert ([each() for each in cells], reading.quantities[0].where(0)) == ([None, None], "row 2")


def behind_a_cover(path, **tables):
    book = openpyxl.Workbook()
    book.active.append(["Read this first"])
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(path)
    return path


def test_a_table_behind_a_cover_sheet_is_found_unless_there_are_several(report, tmp_path):
    path = behind_a_cover(tmp_path / "plan.xlsx", Plan=PLAN)
    found = report.json(SALES, "--forecast", path)
    assert (figures(found), found["source"]) == ([6 / 120], "data.csv and plan.xlsx, Plan")
    behind_a_cover(path, March=PLAN, April=PLAN)
    said = report.refusal(SALES, "--forecast", path)
    assert "sheets March and April; name one with --forecast-sheet" in said


def test_a_key_that_recurs_is_named_with_its_table(report, plan):
    refusal = report.refusal(SALES, *plan([*PLAN, PLAN[2]]))
    assert "row 3 of plan.csv" in refusal
    assert "row 8 of plan.csv" in refusal


def test_a_finer_table_whose_sums_would_be_too_large_is_not_summed_unasked(report, plan):
    sales = [["Site", *SALES[0]], *([site, *row] for site in "NS" for row in SALES[1:])]
    assert "Are the rows to be added up?" in report.refusal(sales, *plan(PLAN))


def test_tables_that_share_no_row_show_how_each_begins(report, plan):
    refusal = report.refusal(SALES, *plan(changed(PLAN, 0, lambda name: f"X-{name}")))
    assert 'They begin with "Tea, 2024-01-01" and "X-Jam, 2024-01-01"' in refusal


def test_a_bad_cell_is_named_in_its_own_table(report, plan):
    rows = [*PLAN[:3], [*PLAN[3][:2], "#REF!"], *PLAN[4:]]
    assert "C4 of plan.xlsx" in report.refusal(SALES, *plan(rows, "plan.xlsx"))


@pytest.mark.parametrize("missing", [(), ("--missing", "zero")])
def test_a_word_in_a_row_of_data_is_a_bad_cell_and_never_a_zero(report, plan, missing):
    def with_word(rows):
        return [*rows[:3], [*rows[3][:2], "pending"], *rows[4:]]

    assert '"pending" at C4 of data' in report.refusal(with_word(SALES), *plan(PLAN), *missing)
    assert '"pending" at C4 of plan' in report.refusal(SALES, *plan(with_word(PLAN)), *missing)


def test_a_repeated_header_or_a_note_in_a_list_is_no_bad_cell(report, plan):
    rows = [*PLAN[:3], PLAN[0], *PLAN[3:], [None, None, "Approved"]]
    assert figures(report.json(SALES, *plan(rows))) == [0.05]


def test_groups_prices_and_periods_may_come_from_either_table(report, plan):
    extra = {"Tea": ["Drink", 3], "Jam": ["Food", 1]}
    rows = [[*PLAN[0], "Family", "Price"]]
    rows += [[*row[:2], row[2] + (row[0] == "Tea"), *extra[row[0]]] for row in PLAN[1:]]
    flags = ("--by", "Family", "--weight", "Price", "--through", "2024-02-01")
    found = report.json(SALES, *plan(rows), *flags)
    assert figures(found) == pytest.approx([(3 * 4 + 2) / (3 * 30 + 30)])
    assert {group["group"][0] for group in found["groups"]} == {"Drink", "Food"}


def test_two_columns_that_could_be_the_actual_values_are_asked_about(report, plan):
    sales = [[*SALES[0][:2], "Shipped", "Ordered"], *([*row, row[2] + 1] for row in SALES[1:])]
    refusal = report.refusal(sales, *plan(PLAN))
    assert "could predict Shipped (C) or Ordered (D)" in refusal
    assert figures(report.json(sales, *plan(PLAN), "--actual", "Shipped")) == [0.05]


def test_the_report_never_replaces_the_plan(report, plan):
    flags = plan(PLAN, "plan.xlsx")
    before = flags[1].read_bytes()
    assert report.refusal(SALES, *flags, "-o", flags[1], "--force")
    assert flags[1].read_bytes() == before


def test_options_for_two_tables_are_not_ignored_with_one(report):
    assert "--forecast" in report.refusal(SALES, "--missing", "zero")


def test_two_sheets_of_one_workbook_give_what_errormatch_does(capsys):
    path = str(Path(__file__).parents[2] / "workbooks" / "demand.xlsx")
    found = []
    for flags in (["--sheet", "Actuals", "--forecast-sheet", "Plan"], ["--sheet", "Matched"]):
        assert main(["report", path, "--json", *flags]) == 0
        found.append(json.loads(capsys.readouterr().out))
    assert figures(found[0]) == pytest.approx(figures(found[1]))
    assert found[0]["source"] == "demand.xlsx, Actuals and Plan"


MONTHS = [date(2026, month, 1) for month in (1, 2, 3)]
#: Each actual value is 100, and each forecast 110. Jam's sale in February is in row 6.
SOLD = table(Product=["Tea"] * 3 + ["Jam"] * 3, Month=MONTHS * 2, Actual=[100] * 6)
PLANNED = table(Product=["Tea"] * 3 + ["Jam"] * 3, Month=MONTHS * 2, Forecast=[110] * 6)


def scored(report, sold, *options):
    (model,) = report.json(sold, *options, "--missing", "zero")["models"]
    return model["N"], pytest.approx(model["RMSE"])


def test_a_missing_row_counts_as_zero_but_a_blank_cell_does_not(report, plan):
    assert scored(report, [*SOLD[:5], SOLD[6]], *plan(PLANNED)) == (6, (12600 / 6) ** 0.5)
    assert scored(report, [*SOLD[:5], [*SOLD[5][:2], None], SOLD[6]], *plan(PLANNED)) == (5, 10)
    blank = [*PLANNED[:5], [*PLANNED[5][:2], None], PLANNED[6]]
    assert scored(report, SOLD, *plan(blank)) == (5, 10)


@pytest.mark.parametrize("period", [(), ("--period", "month")])
@pytest.mark.parametrize("choice", [("--skip", "6"), ("--rows", "2:5,7"), ("--skip", "forecast!6")])
def test_the_partner_of_a_row_that_was_left_out_is_not_scored_against_zero(
    report, plan, choice, period
):
    assert scored(report, SOLD, *plan(PLANNED), *choice, *period) == (5, 10)


def test_beside_a_row_that_was_left_out_a_missing_one_still_counts_as_zero(report, plan):
    found = scored(report, [SOLD[0], *SOLD[2:]], *plan(PLANNED), "--skip", "5")
    assert found == (5, (12500 / 5) ** 0.5)
    text = report.text([SOLD[0], *SOLD[2:]], *plan(PLANNED), "--skip", "5", "--missing", "zero")
    assert "A partner that is blank or was left out never counts as zero." in text


def test_a_blank_row_beneath_the_last_value_is_not_a_zero(report, plan):
    head = ["Product", "Jan 2026", "Feb 2026", "Mar 2026"]
    sold = [["Actual"], head, ["Tea", 100, 100, 100], ["Jam", 100, 100, 100]]
    planned = [["Forecast"], head, ["Tea", 110, 110, 110]]
    assert scored(report, sold, *plan([*planned, ["Jam", None, None, None]])) == (3, 10)
    assert scored(report, sold, *plan(planned)) == (6, (30300 / 6) ** 0.5)


def test_a_blank_value_is_not_a_zero_although_its_price_is_blank_too(report, plan):
    sold = table(
        Product=["Tea"] * 3 + ["Jam"] * 3, Month=MONTHS * 2, Price=[2] * 6, Actual=[100] * 6
    )
    sold[5] = ["Jam", MONTHS[1], None, None]
    assert scored(report, sold, *plan(PLANNED)) == (5, 10)


def test_a_row_of_totals_does_not_make_a_zero_of_a_row_that_was_left_out(report, plan):
    sold = [SOLD[0], *([name, f"{month:%Y%m}", 100] for name, month, _ in SOLD[1:])]
    sold.insert(4, ["Tea", "Total", 300])
    assert scored(report, sold, *plan(PLANNED), "--skip", "7") == (5, 10)


def test_a_row_left_out_at_one_lag_does_not_hide_a_missing_one(report, plan):
    rows = [[name, lag, month, 110] for lag in (1, 2) for name, month, _ in PLANNED[1:]]
    planned = [["Product", "Lag", "Month", "Forecast"], *rows[1:]]
    found = scored(report, SOLD, *plan(planned), "--skip", "forecast!6")
    assert found == (5, (10400 / 5) ** 0.5)


LEDGER = [
    ["Product", "Month", "Scenario", "Amount"],
    *([name, month, "Actual", 100] for name, month, _ in SOLD[1:]),
    *([name, month, "Budget", 110] for name, month, _ in PLANNED[1:]),
]


def test_a_row_left_out_of_a_ledger_does_not_hide_a_missing_one(report):
    assert scored(report, LEDGER[:-1], "--skip", "2") == (5, (10400 / 5) ** 0.5)


def test_actual_values_are_not_taken_for_errors_if_every_prediction_is_left_out(report):
    assert "has a prediction" in report.refusal(LEDGER, "--skip", "8:13")


def test_a_sum_that_lacks_a_cell_says_so_for_each_list_of_a_ledger(report):
    text = report.text(LEDGER, "--period", "month", "--missing", "gap", "--skip", "D3")
    assert "Not counted: row 3," in text


def test_a_label_that_is_written_once_holds_for_lines_of_one_day(report, plan):
    lines = [[None, month, 50] for month in MONTHS for _ in range(2)]
    sold = [SOLD[0], ["Tea", *lines[0][1:]], *lines[1:], ["Jam", *lines[0][1:]], *lines[1:]]
    assert scored(report, sold, *plan(PLANNED), "--period", "month") == (6, 10)


def test_a_repeated_header_labels_no_rows(report, plan):
    once = [[name if month == MONTHS[0] else None, month, 100] for name, month, _ in SOLD[1:]]
    assert scored(report, [SOLD[0], *once[:4], SOLD[0], *once[4:]], *plan(PLANNED)) == (6, 10)


@pytest.mark.parametrize("periods", [MONTHS, ["Jan 2026", "Feb 2026", "Mar 2026"]])
def test_a_repeated_header_of_periods_is_neither_data_nor_a_new_table(report, periods):
    head, kinds = ["Product", "Type", *periods], (("Actual", 100), ("Forecast", 110))
    rows = [[name, kind, *[value] * 3] for name in ("Tea", "Jam") for kind, value in kinds]
    found = report.json([head, *rows[:3], head, rows[3]])
    assert [(m["N"], m["RMSE"]) for m in found["models"]] == [(6, 10)]
    assert len(found["groups"]) == 2


def test_a_repeated_header_does_not_end_a_list_whose_dates_go_on(report, plan):
    sold = [[name, value, month] for name, month, value in SOLD]
    assert scored(report, [*sold[:3], sold[0], *sold[3:]], *plan(PLANNED)) == (6, 10)


def test_another_table_on_either_sheet_is_said_not_to_be_scored(report, plan):
    other = [[], ["Site", "Staff", "Vans"], ["North", 4, 1], ["South", 7, 2]]
    found = report.json([*SOLD[:4], *other], *plan([*PLANNED, *other]), "--missing", "gap")
    assert found["not_scored"] == ["B7:C8", "forecast!B10:C11"]


def test_snapshots_have_lags_where_year_and_month_give_the_period(report, plan):
    made = [date(2025, 11, 10), date(2025, 12, 10), date(2026, 1, 10), date(2026, 2, 10)]
    rows = [
        [name, 2026, month.month, made[month.month + 1 - lag], 100 + 10 * lag]
        for name, month, _ in PLANNED[1:]
        for lag in (1, 2)
    ]
    planned = plan([["Product", "Year", "Month", "Snapshot", "Forecast"], *rows])
    assert scored(report, SOLD, *planned) == (6, 10)
    assert scored(report, SOLD, *planned, "--lag", "2") == (6, 20)


@pytest.mark.parametrize(
    ("options", "count"),
    [
        (["--predicted", "Plan!B2:B6"], 4),
        (["--predicted", "Plan!D1:H1"], 4),
        (["--predicted", "F2:F6"], 4),
        (["--predicted", "Plan!B2:B6", "--skip", "5"], 3),
        (["--predicted", "Plan!B2:B6", "--skip", "forecast!4"], 3),
    ],
)
def test_a_row_that_is_left_out_of_one_range_stays_in_the_other(tmp_path, capsys, options, count):
    book = openpyxl.Workbook()
    sold, planned = book.active, book.create_sheet("Plan")
    sold["A3"], sold["B3"] = "Month", "Actual"
    for at, value in enumerate([100, 130, 90, 120]):
        sold.cell(4 + at, 1, date(2026, 1 + at, 1))
        sold.cell(4 + at, 2, value)
    for at, value in enumerate(["Forecast", 110, 140, 100, 130]):
        for sheet, row, column in (planned, 2 + at, 2), (planned, 1, 4 + at), (sold, 2 + at, 6):
            sheet.cell(row, column, value)
    book.save(path := str(tmp_path / "ranges.xlsx"))
    assert main(["report", path, "--json", "--actual", "B3:B7", *options]) == 0
    (model,) = json.loads(capsys.readouterr().out)["models"]
    assert (model["N"], model["RMSE"]) == (count, pytest.approx(10))


def test_a_matched_row_with_no_weight_is_said_to_be_left_out(report, plan):
    sold = [[*row, price] for row, price in zip(SOLD, ["Price", 2, 2, None, 2, 2, 2], strict=True)]
    text = report.text(sold, *plan(PLANNED), "--weight", "Price")
    assert "Left out: 1 row with no weight." in text


def test_a_sum_names_its_line_that_has_no_value(report, plan):
    sold = [*SOLD, ["Jam", MONTHS[2], "NA"]]
    text = report.text(sold, *plan(PLANNED), "--period", "month")
    assert "Not counted: row 8, with no value to add in Actual (C)." in text


def test_periods_in_columns_leave_out_cells_and_not_rows(report, plan):
    head = ["Product", "Jan 2026", "Feb 2026", "Mar 2026"]
    sold, planned = (
        [[title], head, ["Tea", *[value] * 3], ["Jam", *[value] * 3]]
        for title, value in (("Actual", 100), ("Forecast", 110))
    )
    options = (*plan(planned), "--from", "2026-02")
    assert "Outside the chosen periods: 2 cells." in report.text(sold, *options)
    assert "Left out" not in report.json(sold, *options)["methods"]


def test_a_blank_row_whose_label_is_written_once_is_not_a_zero(report):
    rows = [
        ["Product", "Type", "Jan 2026", "Feb 2026", "Mar 2026"],
        ["Tea", "Actual", 100, 100, 100],
        [None, "Forecast", 110, 110, 110],
        ["Oil", "Actual", 90, 90, 90],
        [None, "Forecast", 100, 100, 100],
        ["Jam", "Actual", 100, 100, 100],
        [None, "Forecast", None, None, None],
    ]
    assert scored(report, rows) == (6, 10)


def test_a_csv_file_s_fiscal_periods_start_with_the_fiscal_year(report, plan):
    days = [date(2025, 7 + n, 1) if n < 6 else date(2026, n - 5, 1) for n in range(12)]
    sold = table(Month=days, Actual=[100 + 10 * n for n in range(12)])
    periods = [f"{n + 1:03}.2026" for n in range(12)]
    planned = table(Period=periods, Forecast=[103 + 10 * n for n in range(12)])
    assert scored(report, sold, *plan(planned), "--year-starts", "Jul") == (12, 3)
