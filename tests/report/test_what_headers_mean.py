"""Headers that change what a figure means, and headers that only seem to."""

import numpy as np
import pytest

import xlmetrics
from tests.report.conftest import months, save, table

RANDOM = np.random.default_rng(0)
VALUES = RANDOM.uniform(50, 150, 24).round()


def test_a_model_with_a_parameter_p_is_ranked(report):
    rows = table(Actual=VALUES, ETS=VALUES + 9, **{"AR(p=2)": VALUES - 2})
    assert report.json(rows)["best"] == "AR(p=2)"


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        (["Lower 2.5%", "Upper 97.5%"], [0.025, 0.975]),
        (["lower_5", "upper_95"], [0.05, 0.95]),
        (["Lower 95", "Upper 95"], [0.025, 0.975]),
        (["lo-80", "lo-20", "hi-20", "hi-80"], [0.1, 0.4, 0.6, 0.9]),
    ],
)
def test_a_bound_may_be_named_by_its_percentile(names, levels):
    found = xlmetrics.error_quantiles(VALUES, dict.fromkeys(names, VALUES))
    assert list(found["quantile"]) == pytest.approx(levels)


@pytest.mark.parametrize(
    ("headers", "flags"),
    [
        (["Actual", "Model A", "Model B"], ["--predicted", "D", "--weight", "E"]),
        (["Actual", "Model A", "Model B"], ["--predicted", "D", "--weight", "E:E"]),
        (
            ["Actual ($)", "Model A ($)", "Model B ($)"],
            ["--predicted", "Model B ($)", "--weight", "Price"],
        ),
    ],
)
def test_next_month_finds_the_chosen_columns_wherever_they_are(report, headers, flags):
    price = np.tile([1, 3], 12)
    columns = [months(24), VALUES, VALUES + 1, VALUES + price, price, 4 - price]
    rows = [["Month", *headers, "Price", "Cost"], *map(list, zip(*columns, strict=True))]
    report.workbook(rows, *flags)
    moved = [[row[at] for at in (0, 1, 3, 2, 5, 4)] for row in rows]
    (model,) = report.json(moved, "--like", report.folder / "report.xlsx")["models"]
    assert model["MAE"] == pytest.approx((1 * 1 + 3 * 3) / 4)


def test_only_the_direction_goes_round_the_circle(report):
    direction, pressure = np.linspace(0, 345, 24), 950 + VALUES
    rows = table(
        Observed_direction=direction,
        Forecast_direction=(direction + 20) % 360,
        Observed_pressure=pressure,
        Forecast_pressure=pressure + 200,
    )
    assert "degrees on a circle?" in report.refusal(rows)
    said = report.text(rows, "--angles", "yes")
    assert "misses by 20 degrees" in said
    assert "misses by 200 on average" in said


def test_two_analytes_make_no_proportional_bias(report):
    reference = np.concatenate([VALUES / 25, 130 + VALUES / 10])
    # Within each, every value is read once too high and once too low.
    rows = table(
        Analyte=np.tile(np.repeat(["Potassium", "Sodium"], 24), 2),
        Reference=np.concatenate([reference, reference]),
        Meter=np.concatenate([reference + np.repeat([0, 2], 24) + miss for miss in (-0.01, 0.01)]),
    )
    said = report.says(rows, "--actual", "Reference", "--predicted", "Meter")
    assert "Potassium: neither is shown" in said["Constant or proportional?"]
    assert "Sodium: constant, with limits of 1.98 and 2.02" in said["Constant or proportional?"]


def test_temperatures_are_ranked_by_rmse(report):
    one_large_miss = np.where(np.arange(24) == 0, 12, 0)
    rows = table(
        Station=np.repeat(["Oslo", "Rome"], 12),
        Date=months(12) * 2,
        **{"Observed (°C)": VALUES / 5},
        Forecast_A=VALUES / 5 + 1,
        Forecast_B=VALUES / 5 + one_large_miss,
    )
    assert report.json(rows)["focus"] == "Forecast A"


def test_calendar_months_in_a_fiscal_year_are_not_taken_for_its_periods(report):
    periods = [(2025, month) for month in range(1, 13)]
    periods += [(2026, month) for month in (1, 2, *range(7, 13))]
    rows = [["SKU", "Fiscal year", "Month", "Sales", "Forecast"]]
    rows += [[sku, *period, 100 + at, 110] for sku in "AB" for at, period in enumerate(periods)]
    assert "With which month does the year" in report.refusal(rows)
    assert "in Feb 2026 was" in report.says(rows, "--year-starts", "Jul")["Latest period"]


def test_a_column_headed_just_fiscal_holds_the_years(report):
    rows = [["Fiscal", "Actual", "Forecast"], [2021, 5, 6], [2023, 9, 7], [2022, 7, 8]]
    assert [each["header"] for each in report.json(rows)["columns"]["time"]] == ["Fiscal"]


def test_a_lookup_names_the_column_that_it_is_joined_to(report, tmp_path):
    rows = [["Material", "Actual", "Forecast"], ["Tea", 5, 6], ["Jam", 9, 7], ["Oil", 7, 8]]
    items = save(tmp_path / "items.csv", [["Item", "Price"], ["Tea", 1], ["Jam", 2], ["Oil", 3]])
    assert "joined on Item (the data's Material)" in report.text(rows, "--lookup", items)
