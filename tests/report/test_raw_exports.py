"""From raw exports to a report: sums, lookups, snapshots and lags. pandas gives the figures."""

import json
import shlex
import shutil
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.conftest import ROOT
from tests.detect.conftest import answers_in
from tests.report.conftest import months, save, table
from tests.report.raw_exports import by_pandas, exports, saved, wape
from tests.test_docs import PAGES, blocks
from xlmetrics.cli import main
from xlmetrics.detect.proposer import propose
from xlmetrics.files.book import open_book
from xlmetrics.load.sources import Source, Sources
from xlmetrics.settings import Settings

SETTLED = ("--partial", "skip", "--missing", "zero")
JUNE = pd.Period("2026-06")


@pytest.fixture
def run(capsys):
    def command(*words):
        status = main(["report", *map(str, words), "--json"])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return command


@pytest.fixture
def pair(run, tmp_path):
    def command(actuals, plan, *words, **lookups):
        for name, rows in lookups.items():
            words += ("--lookup", save(tmp_path / f"{name}.csv", rows))
        paths = save(tmp_path / "sales.csv", actuals), save(tmp_path / "plan.csv", plan)
        return run(paths[0], "--forecast", paths[1], *words)

    return command


def scored(found, name="MAE"):
    assert not isinstance(found, str), found
    return found["models"][0]["N"], pytest.approx(found["models"][0][name])


def misses(*words):
    return (*words, "--measures", "MAE")


def days(first, last, step=1):
    return list(pd.date_range(first, last, freq=f"{step}D").date)


@pytest.mark.parametrize("lag", [1, 3])
@pytest.mark.parametrize("seed", range(2))
def test_raw_exports_give_the_figures_of_pandas(run, tmp_path, seed, lag):
    raw = exports(seed)
    flags = ("--lag", lag, "--weight", "Price", "--by", "Family", *SETTLED)
    found = run(*saved(tmp_path, *raw), *flags)
    rows = by_pandas(*raw, lag, JUNE).dropna(subset="Price")
    assert scored(found, "WAPE") == (len(rows), wape(rows, weight=rows.Price))
    families = {name: wape(own, weight=own.Price) for name, own in rows.groupby("Family")}
    groups = {each["group"][0]: each["models"][0]["WAPE"] for each in found["groups"]}
    assert {name: groups[name] for name in families} == pytest.approx(families)
    (lookup,) = found["lookups"]
    assert (lookup["lacking"], lookup["conflicting"]) == (["M-00001"], ["M-00002"])


def test_lags_are_compared_on_shared_periods_and_naive_knows_no_more_than_they(run, tmp_path):
    raw = exports()
    found = run(*saved(tmp_path, *raw), "--lag", 2, *SETTLED)
    by_lag = {lag: by_pandas(*raw, lag, JUNE) for lag in (1, 2, 3)}
    shared = {str(lag): wape(own[own.Month >= "2025-09"]) for lag, own in by_lag.items()}
    assert {e["lag"]: e["models"][0]["WAPE"] for e in found["lags"]} == pytest.approx(shared)
    # A snapshot of May for July was made before May had ended.
    known = pd.concat(by_lag.values()).drop_duplicates(["Material", "Month"])
    earlier = known.assign(Month=known.Month + 3)[["Material", "Month", "Actual"]]
    rows = by_lag[2].merge(earlier.rename(columns={"Actual": "Naive"}))
    naive = found["value_added"][0]
    assert (naive["N"], naive["WAPE"]) == (len(rows), pytest.approx(wape(rows, "Naive")))


def test_a_partial_month_and_missing_rows_are_asked_about(run, tmp_path):
    said = run(*saved(tmp_path, *exports()))
    assert "billing.csv ends on 2026-07-07" in said
    assert answers_in(said) == [
        [["--partial", "skip"], ["--partial", "score"]],
        [["--missing", "zero"], ["--missing", "gap"]],
    ]


def test_next_month_takes_one_step(run, tmp_path):
    flags = ("--lag", 2, "--weight", "Price", *SETTLED, "-o", tmp_path / "may.xlsx")
    run(*saved(tmp_path / "may", *exports(last_day="2026-06-04")), *flags)
    raw = exports(1)
    words = [*saved(tmp_path / "june", *raw), "--like", tmp_path / "may.xlsx"]
    rows = by_pandas(*raw, 2, JUNE).dropna(subset="Price")
    assert scored(run(*words), "WAPE") == (len(rows), wape(rows, weight=rows.Price))
    assert "give that with --lookup" in run(words[0], *words[3:])


def test_a_stored_lookup_is_a_sheet_and_never_a_file(run, tmp_path):
    words = saved(tmp_path, *exports())
    run(*words, *SETTLED, "-o", tmp_path / "first.xlsx")
    book = openpyxl.load_workbook(tmp_path / "first.xlsx")
    (row,) = (row for row in book["Settings"].iter_rows() if row[5].value == "--lookup")
    row[1].value = words[2]
    book.save(tmp_path / "first.xlsx")
    assert "sheet" in run(words[0], *words[3:], "--like", tmp_path / "first.xlsx").lower()


PLAN = table(Month=months(3), Forecast=[30, 30, 30])
#: One a day, so the months have 31, 29 and 31.
DAILY = table(Date=days("2024-01-01", "2024-03-31"), Actual=[1] * 91)


@pytest.mark.parametrize(
    ("plan", "flags"),
    [
        (PLAN, ()),
        (table(Month=["Jan 2024", "Feb 2024", "Mar 2024"], Forecast=[30] * 3), ()),
        (table(Month=["01/01/2024", "01/02/2024", "01/03/2024"], Forecast=[30] * 3), ()),
        (table(Month=["2024-01-31", "2024-02-29", "2024-03-31"], Forecast=[30] * 3), ()),
        (table(Period=["01.2024", "02.2024", "03.2024"], Forecast=[30] * 3), ()),
        (table(Month=[45292, 45323, 45352], Forecast=[30] * 3), ()),
        (table(Period=[202401, 202402, 202403], Forecast=[30] * 3), ()),
        (table(Year=[2024] * 3, Month=[1, 2, 3], Forecast=[30] * 3), ()),
        (table(Year=[2024] * 3, Month=["Jan", "Feb", "Mar"], Forecast=[30] * 3), ()),
        (table(FY=[2024] * 3, Period=[7, 8, 9], Forecast=[30] * 3), ("--year-starts", "Jul")),
        (table(Period=["FY24-P10", "FY24-P11", "FY24-P12"], Plan=[30] * 3), ("--year-starts", 4)),
    ],
)  # fmt: skip
def test_days_are_added_up_to_months_however_those_are_written(pair, plan, flags):
    found = pair(DAILY, plan, *misses(*flags))
    assert (scored(found), found["settings"]["period"]) == ((3, 1), "month")


def test_fiscal_periods_meet_dates_only_once_the_start_of_the_year_is_known(pair):
    plan = table(Period=["FY24-P07", "FY24-P08", "FY24-P09"], Forecast=[30] * 3)
    assert ["--year-starts", "7"] in answers_in(pair(DAILY, plan))[0]


def test_year_and_month_in_two_columns_meet_one_date(pair):
    sales = table(Year=[2023, 2024, 2024], Month=[12, 1, 2], Sales=[7, 31, 33])
    assert scored(pair(sales, PLAN, *misses())) == (2, 2)


def test_a_fiscal_year_whose_rows_do_not_show_its_start_is_asked_about(run, tmp_path):
    names = [f"{day:%b}" for day in months(27)[6:]]
    values = np.arange(100, 310, 10)
    rows = table(Fiscal_Year=[2025] * 12 + [2026] * 9, Month=names, Actual=values, Plan=values + 2)
    assert run(save(tmp_path / "a.csv", rows))["settings"]["year_starts"] == "7"
    path = save(tmp_path / "b.csv", [rows[0], *sorted(rows[1:])])
    assert answers_in(run(path))[0][0] == ["--year-starts", "7"]
    found = run(path, "--year-starts", 7)
    assert "RMSE 2 against 10, on the 20 rows" in str(found["findings"])


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--period", "quarter"), (1, 1)),
        (("--period", "all"), (1, 1)),
        (("--period", "year", "--year-starts", "3"), (2, 0.5)),
        (("--period", "year", "--through", "2024-02"), (1, 0)),
    ],
)
def test_both_tables_are_added_up_to_a_longer_period(pair, flags, expected):
    assert scored(pair(DAILY, PLAN, *misses(*flags))) == expected


@pytest.mark.parametrize("period", ["year", "all"])
def test_the_year_so_far_is_not_scored_against_the_whole_year_unasked(pair, period):
    plan = table(Month=months(12), Forecast=[30] * 12)
    assert "ends on 2024-03-31" in pair(DAILY, plan, "--period", period)
    assert scored(pair(DAILY, plan, *misses("--period", period, "--partial", "skip"))) == (1, 1)


def test_a_first_month_that_is_partial_is_asked_about_but_not_a_weekend(pair):
    late = [DAILY[0], *DAILY[15:]]
    assert "begins on 2024-01-15" in pair(late, PLAN)
    assert scored(pair(late, PLAN, *misses("--partial", "skip"))) == (2, 1)
    working = [DAILY[0], *([day, 1.5] for day, _ in DAILY[2:] if day.weekday() < 5)]
    assert scored(pair(working, PLAN, *misses())) == (3, 2)


def test_a_last_month_far_below_its_forecast_is_asked_about(pair):
    keys = {"SKU": ["A"] * 5 + ["B"] * 5, "Month": months(5) * 2}
    sales, plan = table(**keys, Actual=[9, 11, 9, 11, 2] * 2), table(**keys, Forecast=[10] * 10)
    assert "may not be complete" in pair(sales, plan)
    assert scored(pair(sales, plan, *misses("--partial", "skip"))) == (8, 1)


def test_weeks_that_are_not_dated_monday_are_asked_about(pair):
    sales = table(Date=days("2024-01-07", "2024-01-27"), Actual=[1] * 7 + [2] * 7 + [3] * 7)
    plan = table(Week=days("2024-01-07", "2024-01-21", 7), Forecast=[8, 15, 22])
    assert answers_in(pair(sales, plan))[0][0] == ["--week-starts", "sun"]
    assert scored(pair(sales, plan, *misses("--week-starts", "sun"))) == (3, 1)
    plan = table(Week=["2024-W02", "2024-W03"], Forecast=[9, 16])
    assert scored(pair(sales, plan, *misses())) == (2, 1)


def test_of_two_dates_on_a_line_it_asks_which_counts(pair):
    rows = [["Order date", "Billing date", "Actual"]]
    rows += [[day - timedelta(9), day, value] for day, value in DAILY[1:]]
    assert answers_in(pair(rows, PLAN))[0] == [["--time", "Order date"], ["--time", "Billing date"]]
    assert scored(pair(rows, PLAN, *misses("--time", "Billing date"))) == (3, 1)


def test_lines_with_a_time_of_day_are_added_up_to_days(pair):
    hours = pd.date_range("2024-01-01", periods=72, freq="h")
    plan = table(Date=days("2024-01-01", "2024-01-03"), Forecast=[25] * 3)
    assert scored(pair(table(Date=hours, Actual=[1] * 72), plan, *misses())) == (3, 1)
    assert "--period none" in pair(table(Date=hours, Actual=[25] * 72), plan)
    coarse = table(Date=hours[::6], Forecast=[6] * 12)
    assert "periods may be longer" in pair(table(Date=hours, Actual=[1] * 72), coarse)


def test_a_ledger_that_has_its_budget_among_its_rows_is_added_up(run, tmp_path):
    rows = [["Scenario", "Date", "Amount"], *(["Actual", *row] for row in DAILY[1:])]
    path = save(tmp_path / "a.csv", [*rows, *(["Budget", *row] for row in PLAN[1:])])
    assert scored(run(path, *misses())) == (3, 1)


def test_a_model_that_lacks_some_days_has_no_sum_for_their_month(run, tmp_path):
    rows = [["Model", *DAILY[0], "Forecast"], *(["ets", *row, 2] for row in DAILY[4:])]
    rows += [["arima", *row, 3] for row in DAILY[1:]]
    found = run(save(tmp_path / "a.csv", rows), *misses("--period", "month", "--model-column", "A"))
    assert [(m["N"], m["MAE"]) for m in found["models"]] == [(2, 30), (3, pytest.approx(182 / 3))]


def test_months_are_not_split_into_weeks(pair):
    assert "cannot be split into weeks" in pair(DAILY, PLAN, "--period", "week")


def test_a_bad_line_is_named_and_a_missing_code_is_not_added(pair):
    rows = [*DAILY[:40], [DAILY[40][0], "#REF!"], *DAILY[41:]]
    assert "B41 of sales.csv" in pair(rows, PLAN, "--period", "month")
    rows[40][1] = "1 pc."
    assert "B41 of sales.csv is not a number" in pair(rows, PLAN)
    rows[40][1] = -999
    assert scored(pair(rows, PLAN, *misses("--na", -999))) == (3, 4 / 3)


def test_one_table_is_added_up_on_the_rows_that_have_both_values(run, tmp_path):
    rows = table(
        Date=days("2024-01-01", "2024-02-29"), Actual=[1] * 50 + [None] * 10, Plan=[2] * 60
    )
    found = run(save(tmp_path / "a.csv", rows), *misses("--period", "month"))
    assert scored(found) == (2, (31 + 19) / 2)


LINES = table(
    Date=[date(2024, month, day) for month in (1, 2) for day in (1, 15, 29)],
    SKU=[*"ABA"] * 2,
    Customer=[*"XYZ"] * 2,
    Actual=[10, 5, 30, 20, 5, 20],
    Price=[1, 2, 3] * 2,
)
BY_ITEM = table(SKU=[*"ABAB"], Month=sorted(months(2) * 2), Forecast=[44, 6, 40, 6])


def test_a_price_on_each_line_is_averaged_by_quantity(pair):
    found = pair(LINES, BY_ITEM, *misses("--weight", "Price"))
    assert scored(found) == (4, (4 * 2.5 + 2 + 0 + 2) / (2.5 + 2 + 2 + 2))


def test_the_same_sheets_are_added_up_anew_when_a_setting_changes_the_sums(tmp_path):
    paths = save(tmp_path / "sales.csv", LINES), save(tmp_path / "plan.csv", BY_ITEM)
    sources = Sources(*(Source.of_book(open_book(path)) for path in paths))
    for changes, sums in [
        ({}, [40, 5, 40, 5]),
        ({"na": ("30",)}, [10, 5, 40, 5]),
        ({"through": "2024-01"}, [40, 5]),
        ({"period": "all"}, [80, 10]),
    ]:
        given = Settings(**{"period": "month", "partial": "score"} | changes)
        assert list(propose(sources, given).loaded().parts[0].data.actual.values) == sums


def test_a_label_that_differs_within_a_sum_cannot_group_it(pair):
    assert "Customer (C) differs among rows" in pair(LINES, BY_ITEM, "--by", "Customer")


def test_a_plan_by_family_meets_sales_by_item_in_the_item_list(pair):
    plan = table(Family=["Tea"] * 2, Month=months(2), Forecast=[46, 48])
    items = table(SKU=[*"AB"], Family=["Tea"] * 2)
    assert scored(pair(LINES, plan, *misses(), items=items)) == (2, 2)


def test_prices_by_item_and_month_are_joined_on_both(pair):
    prices = table(SKU=[*"ABAB"], Month=sorted(months(2) * 2), Cost=[1, 2, 3, 4])
    sales = table(SKU=[*"ABAB"], Month=sorted(months(2) * 2), Actual=[40, 5, 40, 5])
    found = pair(sales, BY_ITEM, *misses("--weight", "Cost"), prices=prices)
    assert scored(found) == (4, (4 + 2 + 0 + 4) / 10)


def test_a_lookup_with_no_shared_key_is_refused(pair):
    assert "shares no key" in pair(LINES, BY_ITEM, other=table(Town=["Ely", "Rye"], Size=[1, 2]))


def test_a_calendar_gives_the_fiscal_periods_and_shows_a_partial_one(pair):
    names = ["FY24-P01"] * 28 + ["FY24-P02"] * 28 + ["FY24-P03"] * 35
    calendar = table(Day=days("2024-01-01", "2024-03-31"), Fiscal_period=names)
    plan = table(Fiscal_period=sorted(set(names)), Forecast=[30, 30, 30])
    assert scored(pair(DAILY, plan, *misses(), calendar=calendar)) == (3, 3)
    assert "ends on 2024-03-26" in pair(DAILY[:-5], plan, calendar=calendar)
    assert scored(pair(DAILY[:-5], plan, *misses("--partial", "skip"), calendar=calendar)) == (2, 2)


def several(folder, **tables):
    return [
        w for n, rows in tables.items() for w in ("--forecast", save(folder / f"{n}.csv", rows))
    ]


def test_files_without_dates_in_their_names_are_rival_models(run, tmp_path):
    plans = several(tmp_path, ours=PLAN, theirs=table(Month=months(3), Plan=[35] * 3))
    found = run(save(tmp_path / "a.csv", DAILY), *plans, *misses())
    assert {m["model"]: m["MAE"] for m in found["models"]} == pytest.approx(
        {"ours": 1, "theirs": 14 / 3}
    )


def test_snapshots_may_have_their_own_months_across(run, tmp_path):
    def wide(first, value):
        return [["SKU", *months(first + 3)[first:]], *([sku, *[value] * 3] for sku in "AB")]

    plans = several(tmp_path, plan_202312=wide(0, 13), plan_202401=wide(1, 11))
    sales = table(SKU=[*"AAABBB"], Month=months(3) * 2, Actual=[10] * 6)
    found = run(save(tmp_path / "a.csv", sales), *plans, *misses("--lag", 2))
    assert scored(found) == (4, 2)


def test_snapshots_must_have_the_same_labels(run, tmp_path):
    plans = several(tmp_path, plan_202312=BY_ITEM, plan_202401=PLAN)
    assert "plan_202401.csv has sku" in run(save(tmp_path / "a.csv", LINES), *plans)


def test_a_bad_cell_is_named_in_its_own_snapshot(run, tmp_path):
    bad = [["Plan of January"], [], *PLAN[:2], [PLAN[2][0], "#REF!"], PLAN[3]]
    plans = several(tmp_path, plan_202312=PLAN, plan_202401=bad)
    assert "row 5 of plan_202401.csv" in run(save(tmp_path / "a.csv", DAILY), *plans)


def test_a_snapshot_late_in_february_is_still_one_month_before_march(run, tmp_path):
    made = [day - timedelta(days) for days in (4, 35) for day in months(4)]
    plan = table(Snapshot=made, Month=months(4) * 2, Forecast=[11] * 4 + [13] * 4)
    paths = [save(tmp_path / "a.csv", table(Month=months(4), Actual=[10, 10, 10, 12]))]
    found = run(*paths, *several(tmp_path, plan=plan), *misses())
    assert [each["lag"] for each in found["lags"]] == ["1", "2"]
    assert "Lag is never 7; it is 1 or 2" in run(*paths, *several(tmp_path, plan=plan), "--lag", 7)


def test_the_manuals_month_end_prints_the_lines_that_it_shows(capsys, monkeypatch, tmp_path):
    shutil.copytree(ROOT / "workbooks", tmp_path / "workbooks")
    monkeypatch.chdir(tmp_path)
    shown = blocks(PAGES["month-end.md"], "shell")
    assert shown
    for command, *lines in map(str.splitlines, shown):
        main(shlex.split(command)[2:])
        printed = "".join(capsys.readouterr())
        assert [line for line in lines if line.removesuffix("...") not in printed] == []


def test_the_example_gives_the_figures_of_pandas(run):
    path = ROOT / "workbooks" / "demand.xlsx"
    billing, plans, items = pd.read_excel(
        path, ["Billing", "Snapshots", "Items"], engine="openpyxl"
    ).values()
    plans = {
        made.to_period("M"): plan.rename(columns={"Statistical": "Forecast"})
        for made, plan in plans.groupby("Snapshot")
    }
    rows = by_pandas(billing, plans, items, 1, JUNE).dropna(subset="Price")
    sheets = ("--sheet", "Billing", "--forecast-sheet", "Snapshots", "--lookup", "Items")
    found = run(path, *sheets, "--weight", "Price", *SETTLED)
    assert scored(found, "WAPE") == (len(rows), wape(rows, weight=rows.Price))
