"""However many rows a table lacks, a report has the true figures, or it asks."""

from contextlib import suppress
from itertools import product

import numpy as np
import pytest

from tests.detect.conftest import figures_in, figures_of
from tests.report.conftest import save
from xlmetrics.core.errors import UserError

PRODUCTS, MODELS = ["Tea", "Jam", "Oil", "Rice"], ["ARIMA", "Prophet"]


def months(*numbers):
    return [f"2024-{number:02}" for number in numbers]


def sparse_values(random):
    """Actual values by product and month, and forecasts by those and the model."""
    cases = list(product(PRODUCTS[: random.choice([1, 4])], months(*range(1, 13))))
    kept = random.choice([0.3, 0.5, 0.8])
    truth = {case: float(random.integers(100, 300)) for case in cases}
    forecasts = {
        (*case, model): value + float(random.integers(-40, 40))
        for case, value in truth.items()
        for model in MODELS
        if case == cases[0] or random.random() < kept
    }
    actuals = {case: truth[case] for case in cases if case == cases[0] or random.random() < kept}
    return actuals, forecasts


def with_model_column(actuals, forecasts, folder):
    rows = [
        [*key, actuals[key[:2]], value] for key, value in forecasts.items() if key[:2] in actuals
    ]
    return [["Product", "Month", "Model", "Actual", "Forecast"], *rows], []


def with_scenario_column(actuals, forecasts, folder):
    rows = [[*case, "Actual", value] for case, value in actuals.items()]
    rows += [[*key, value] for key, value in forecasts.items()]
    return [["Product", "Month", "Scenario", "Amount"], *rows], []


def in_two_files(actuals, forecasts, folder):
    plan = [["Product", "Month", "Model", "Forecast"], *([*k, v] for k, v in forecasts.items())]
    rows = [["Product", "Month", "Actual"], *([*case, value] for case, value in actuals.items())]
    return rows, ["--forecast", save(folder / "plan.csv", plan)]


@pytest.mark.parametrize("layout", [with_model_column, with_scenario_column, in_two_files])
def test_sparse_tables_give_each_models_own_figures(read, tmp_path, layout):
    unasked = 0
    for seed in range(30):
        actuals, forecasts = sparse_values(np.random.default_rng(seed))
        expected = {
            model: figures_of(
                [
                    (value, forecasts[*case, model])
                    for case, value in actuals.items()
                    if (*case, model) in forecasts
                ]
            )
            for model in MODELS
        }
        rows, flags = layout(actuals, forecasts, tmp_path)
        flags += ["--missing", "gap", "--partial", "score"] * (layout is not with_model_column)
        with suppress(UserError):
            assert read(rows, *flags).figures == expected, seed
            unasked += 1
        assert expected in figures_in(read.outcomes(rows, *flags)), seed
    assert unasked >= 27


def two_lists(folder, actuals, plan):
    plan = save(folder / "plan.csv", [["Month", "Forecast"], *plan.items()])
    return [["Month", "Actual"], *actuals.items()], "--forecast", plan, "--partial", "score"


def test_months_that_lie_far_apart_are_no_quarters(read, tmp_path):
    actuals = dict(zip(months(1, 2, 5, 8, 9), [100, 110, 120, 130, 140], strict=True))
    plan = dict(zip(months(1, 5, 9), [190, 125, 260], strict=True))
    expected = {"Forecast": figures_of([(100, 190), (120, 125), (140, 260)])}
    arguments = two_lists(tmp_path, actuals, plan)
    assert "dates lie further apart" in read.stop(*arguments)
    assert read(*arguments, "--period", "none").figures == expected


def test_it_asks_before_it_adds_up_a_few_months_as_quarters(read, tmp_path):
    actuals = dict(zip(months(1, 2, 5, 7), [100, 10, 120, 130], strict=True))
    plan = dict(zip(months(1, 4, 7), [105, 125, 135], strict=True))
    assert figures_in(read.outcomes(*two_lists(tmp_path, actuals, plan))) == [
        {"Forecast": figures_of([(110, 105), (120, 125), (130, 135)])},
        {"Forecast": figures_of([(100, 105), (130, 135)])},
    ]


def test_products_that_seldom_recur_are_not_added_together_unasked(read):
    rows = [
        ["Product", "Date", "Actual", "Forecast"],
        ["Tea", "2024-02-03", 168, 160],
        ["Jam", "2024-02-05", 308, 327],
        ["Oil", "2024-02-09", 289, 280],
        ["Rice", "2024-01-12", 182, 156],
        ["Rice", "2024-02-20", 126, 154],
    ]
    assert figures_in(read.outcomes(rows, "--period", "month")) == [
        {"Forecast": figures_of([row[2:] for row in rows[1:]])},
        {"Forecast": figures_of([(182, 156), (891, 921)])},
    ]


def one_actual_row(header, *names):
    values = [[93, 88, 122, 87], [58, 87, 140, 55], [78, 119, 115, 139]]
    kinds = ["Actual", "Forecast", "Forecast"]
    rows = ([name, kind, *own] for name, kind, own in zip(names, kinds, values, strict=True))
    return [[header, "Type", *months(1, 2, 3, 4)], *rows]


FIRST = figures_of([(93, 58), (88, 87), (122, 140), (87, 55)])
SECOND = figures_of([(93, 78), (88, 119), (122, 115), (87, 139)])


def test_a_lone_actual_row_is_not_scored_against_another_product_unasked(read):
    found = read.outcomes(one_actual_row("Product", "Tea", "Tea", "Oil"), "--missing", "gap")
    assert found[0].figures == {"Forecast": FIRST}
    assert "name models, or separate series?" in read.stop(one_actual_row("Item", "A1", "B2", "C3"))


def test_a_lone_actual_row_is_scored_against_rows_that_name_models(read):
    found = read(one_actual_row("Source", "History", "ARIMA", "Prophet"))
    assert list(found.figures.values()) == [FIRST, SECOND]


def test_a_forecast_with_no_sales_and_so_no_price_is_not_said_to_count(read, tmp_path):
    sales = [
        ["Product", "Month", "Price", "Actual"],
        ["Tea", "2024-01", 2, 10],
        ["Jam", "2024-01", 3, 20],
    ]
    plan = [["Product", "Month", "Forecast"], ["Tea", "2024-01", 14], ["Oil", "2024-01", 30]]
    flags = "--forecast", save(tmp_path / "plan.csv", plan), "--weight", "Price"
    found = read(sales, *flags, "--missing", "zero")
    assert "A row that has no weight is left out either way." in str(found.reading)
