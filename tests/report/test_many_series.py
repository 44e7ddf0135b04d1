"""The planner's report, against pandas."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from tests.report.conftest import drawn, months, opened, parts, summary, table
from tests.report.studies import rows_of
from xlmetrics.report.exhibits import details
from xlmetrics.report.planning import items

BY = "--by", "Product", "--by", "Site"
MODELS = ["Statistical", "Planner"]


@pytest.fixture(scope="module")
def sales():
    """Three products at two sites, shuffled, with a last month that is still open."""
    random = np.random.default_rng(5)
    keys = {"Product": ["Tea", "Jam", "Oats"], "Site": ["North", "South"], "Month": months(13)}
    frame = pd.MultiIndex.from_product(keys.values(), names=keys).to_frame(index=False)
    level = np.repeat([900, 400, 300, 200, 50, 20], 13)
    for name, spread in (("Actual", 0.2), ("Statistical", 0.05), ("Planner", 0.3)):
        frame[name] = (level * random.lognormal(0, spread, len(frame))).round()
    frame.loc[frame.Month == months(13)[-1], "Actual"] = np.nan
    return frame.sample(frac=1, random_state=0)


def wape(frame, model):
    return (frame.Actual - frame[model]).abs().sum() / frame.Actual.sum()


def test_each_level_is_summed_before_it_is_scored(report, sales):
    levels = report.json(rows_of(sales), *BY)["levels"]
    assert [level["by"] for level in levels] == [
        None,
        ["Product", "Month"],
        ["Site", "Month"],
        ["Month"],
    ]
    closed = sales.dropna()
    for level in levels:
        sums = closed.groupby(level["by"])[["Actual", *MODELS]].sum() if level["by"] else closed
        for found in level["models"]:
            bias = 1 - closed[found["model"]].sum() / closed.Actual.sum()
            expected = len(sums), 1 - wape(sums, found["model"]), bias
            assert (found["N"], found["ACCURACY"], found["PBIAS"]) == pytest.approx(expected)


def test_a_key_within_another_makes_no_level_twice(report, sales):
    nested = sales.assign(Kind=np.where(sales.Product == "Tea", "Drink", "Food"))
    levels = report.json(rows_of(nested), "--by", "Kind", *BY)["levels"]
    assert [level["models"][0]["N"] for level in levels] == [72, 36, 24, 24, 12]


def test_periods_come_in_order_and_an_open_month_is_no_zero(report, sales):
    found = report.json(rows_of(sales), *BY)
    expected = sales.dropna().groupby("Month")
    assert [each["period"] for each in found["periods"]] == [[str(day)] for day in months(12)]
    for period, (_, rows) in zip(found["periods"], expected, strict=True):
        focus = period["models"][0]
        assert (period["actual"], focus["total"]) == (rows.Actual.sum(), rows.Statistical.sum())
        assert focus["WAPE"] == pytest.approx(wape(rows, "Statistical"))


def test_value_added_is_over_naive_and_over_the_step_before(report, sales):
    ordered = sales.sort_values("Month")
    rows = ordered.assign(Naive=ordered.groupby(["Product", "Site"]).Actual.shift()).dropna()
    naive, first, second = (wape(rows, model) for model in ("Naive", *MODELS))
    planner = report.json(rows_of(sales), *BY)["value_added"][2]
    gains = planner["Gain over Naive"], planner["Gain over previous"]
    assert gains == pytest.approx((naive - second, first - second))


def test_the_series_with_most_error_come_first(report, sales):
    closed = sales.dropna()
    errors = (closed.Actual - closed.Planner).abs().groupby([closed.Product, closed.Site]).sum()
    shares = (errors / errors.sum()).nlargest(5)
    sheet = opened(report.workbook(rows_of(sales), *BY, "--focus", "Planner"))["Items"]
    header, *rows = sheet.values
    listed = pd.DataFrame(rows, columns=header).set_index(["Product", "Site"])["Share of error"]
    assert listed[:5].index.tolist() == shares.index.tolist()
    assert listed[:5].tolist() == pytest.approx(shares.tolist())


def test_lasting_bias_is_told_from_chance_and_from_rare_demand(report):
    forecasts = {
        "High": [12] * 11 + [9],
        "Low": [7] * 12,
        "Mixed": [14] * 8 + [9] * 4,
        "Rare": [11] * 11 + [0],
    }
    rows = table(
        Product=np.repeat(list(forecasts), 12),
        Month=months(12) * 4,
        Actual=[10] * 48,
        Forecast=np.concatenate(list(forecasts.values())),
    )
    found = report.json(rows)["lasting_bias"]
    assert [(each["group"], each["Too high"], each["Too low"]) for each in found] == [
        (["Low"], 0, 12),
        (["High"], 11, 1),
    ]
    assert report.says(rows)["Lasting bias"] == (
        "Period after period, the forecast is too high in High; and too low in Low."
    )


@pytest.mark.parametrize("periods", [6, 10, 12, 24])
def test_chance_gives_few_series_a_lasting_bias(report, periods):
    count = 1500
    rows = table(
        Product=np.repeat([f"P{n}" for n in range(count)], periods),
        Month=months(periods) * count,
        Actual=np.random.default_rng(0).normal(100, 10, count * periods),
        Forecast=[100] * (count * periods),
    )
    assert len(report.json(rows)["lasting_bias"]) < 0.045 * count


def test_the_first_sheet_has_a_planners_measures_and_bias_in_words(report, sales):
    sheet = opened(report.workbook(rows_of(sales), *BY))["Summary"]
    (header,) = (cell for row in sheet.rows for cell in row if cell.value == "Model")
    titles = [header.offset(0, column).value for column in range(6)]
    assert titles == ["Model", "N", "Accuracy", "Bias", "WAPE", "RMSE"]
    assert header.offset(1, 3).number_format.startswith('0.0%" low"_W;0.0%" high"')
    assert not {"MSE", "RSQUARED", "n/a"} & {cell for row in sheet.values for cell in row}


def test_printed_bias_says_which_way(report):
    rows = table(Product=["Tea", "Jam"] * 2, Month=np.repeat(months(2), 2), Actual=[100] * 4)
    rows = [[*row, value] for row, value in zip(rows, ["Forecast", *[110] * 4], strict=True)]
    assert "Forecast\t4\t90.00%\t10.00% high\t10.00%\t10.000\n" in report.text(rows)


@pytest.mark.parametrize("spelt", [date.isoformat, lambda day: f"{day:%b-%y}"])
def test_totals_are_drawn_on_a_real_date_axis(report, sales, spelt):
    content = report.workbook(rows_of(sales.assign(Month=sales.Month.map(spelt))), *BY)
    (dates, actual), _ = drawn(content)[1]
    assert dates == [datetime(2024, month, 1) for month in range(1, 13)]
    assert actual == sales.dropna().groupby("Month").Actual.sum().tolist()
    assert all("<c:dateAx>" in chart for chart in parts(content, "charts"))


def test_a_workbook_that_cannot_hold_every_group_says_which_it_kept(report, sales, monkeypatch):
    monkeypatch.setattr(details, "MOST_ROWS", 8)
    flags = *BY, "--measures", "WAPE"
    said = "The 4 groups of 6 where Statistical has the largest share of the error."
    target = report.folder / "report.xlsx"
    assert f"Groups sheet: {said}" in report.text(rows_of(sales), *flags, "-o", target)
    assert summary(target.read_bytes())["Groups sheet"][0].startswith(said)
    assert opened(target.read_bytes())["Groups"].max_row == 1 + 8 + 1
    assert len(report.json(rows_of(sales), *BY)["groups"]) == 6


def test_a_list_of_items_that_no_sheet_can_hold_says_so(report, sales, monkeypatch):
    monkeypatch.setattr(items, "_MOST_ITEMS", 4)
    content = report.workbook(rows_of(sales), *BY)
    assert summary(content)["Items sheet"][0] == "The worst 4 of 6 items."
    assert opened(content)["Items"].max_row == 1 + 4 + 1


def test_of_many_models_the_first_sheet_has_the_best_and_the_focus(report):
    models = {f"Forecast {n}": [100 + n] * 4 for n in range(20, 0, -1)}
    rows = table(
        Product=["Tea", "Jam"] * 2, Month=np.repeat(months(2), 2), Actual=[100] * 4, **models
    )
    content = report.workbook(rows, "--focus", "Forecast 15")
    shown = [name for name in summary(content) if name in models]
    assert shown == [f"Forecast {n}" for n in (1, 2, 3, 4, 5, 15)]
    assert opened(content)["Models"].max_row == 21


def test_a_measure_that_needs_history_is_the_mean_of_the_series(report):
    rows = table(
        Product=["Tea"] * 4 + ["Jam"] * 4,
        Month=months(4) * 2,
        Actual=[10, 12, 14, 16, 100, 110, 120, 130],
        Forecast=[None, None, None, 17, None, None, None, 145],
    )
    assert report.json(rows, "--measures", "MASE")["models"][0]["MASE"] == (1 / 2 + 15 / 10) / 2


@pytest.mark.parametrize("form", ["{0:%d/%m/%Y}", "{0.month}/1/{0.year}"])
@pytest.mark.parametrize("count", [10, 20])
def test_months_as_excel_saves_them_in_csv_are_periods(report, form, count):
    """Within one year they could be January's days, so they keep their own spelling."""
    days = months(count)
    actual = 100 + 10 * np.arange(count)
    rows = table(
        Product=["Tea"] * count + ["Jam"] * count,
        Month=[form.format(day) for day in days] * 2,
        Actual=[*actual, *actual],
        Forecast=[*actual + 5, *actual - 5],
    )
    found = report.json([rows[0], *rows[:0:-1]])
    assert [period["actual"] for period in found["periods"]] == list(2 * actual)
    assert found["periods"][1]["period"] == [form.format(days[1])]
    assert found["value_added"][0]["WAPE"] == pytest.approx(10 / actual[1:].mean())


def test_keys_to_the_right_of_the_values_still_make_the_series(report):
    rows = [["Forecast", "Actual", "Month", "Site", "Product"]]
    for size, (site, product) in enumerate(zip("NNSS", ["Tea", "Jam"] * 2, strict=True), 7):
        rows += [[size**2 + 1, size**2, month, site, product] for month in months(4)]
    found = report.json(rows)
    assert (len(found["groups"]), [each["actual"] for each in found["periods"]]) == (4, [294] * 4)
