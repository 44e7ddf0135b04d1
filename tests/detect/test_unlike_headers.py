"""Headers that state unlike units or spans get a question. Other spellings of one unit do not."""

import pytest

from tests.detect.conftest import figures_in, figures_of
from tests.detect.sales_and_plan import PAIRS, PLAN, SALES

FIGURES = figures_of(list(PAIRS.values()))


def sheet(*headers):
    """Each further model is the first plus one."""
    rows = ([*case, a, *range(f, f + len(headers) - 1)] for case, (a, f) in PAIRS.items())
    return [["Item", "Month", *headers], *rows]


@pytest.mark.parametrize(
    ("actual", "model", "why"),
    [
        ("Actual (kg)", "Forecast (lb)", "units differ"),
        ("Observed (°C)", "Predicted (°F)", "units differ"),
        ("Observed [mm]", "Simulated [cm]", "units differ"),
        ("Actual EUR", "Forecast USD", "units differ"),
        ("Sales (€)", "Forecast ($)", "units differ"),
        ("actual_units", "forecast_cases", "units differ"),
        ("Actual YTD", "Forecast", "running total"),
        ("Actual", "Forecast next month", "next period"),
        ("Actual", "Forecast t+1", "next period"),
    ],
)
def test_unlike_headers_are_asked_about(read, against, actual, model, why):
    assert why in read.stop(sheet(actual, model))
    assert {model: FIGURES} in figures_in(read.outcomes(sheet(actual, model)))
    sales, plan = [[*SALES[0][:2], actual], *SALES[1:]], [[*PLAN[0][:2], model], *PLAN[1:]]
    assert why in read.stop(sales, *against(plan))


@pytest.mark.parametrize(
    ("actual", "model"),
    [
        ("Actual (€)", "Forecast EUR"),
        ("Observed (m³/s)", "Simulated (m^3/s)"),
        ("Actual (h)", "Forecast (hours)"),
        ("Actual pcs", "Forecast units"),
        ("Actual (kg)", "Forecast"),
        ("Actual (A)", "Forecast (F)"),
        ("Actual YTD", "Budget YTD"),
    ],
)
def test_like_headers_get_no_question(read, actual, model):
    assert read(sheet(actual, model)).figures == {model: FIGURES}


def test_the_first_answer_leaves_out_only_the_unlike_model(read):
    rows = sheet("Actual (kg)", "Forecast (kg)", "Budget (lb)")
    assert read.outcomes(rows)[0].figures == {"Forecast (kg)": FIGURES}


def test_a_forecast_for_the_next_period_that_starts_a_row_later_is_in_place(read):
    rows = [["Week", "Actual", "Forecast t+1"], [1, 20, ""], [2, 24, 21], [3, 22, 23], [4, 27, 22]]
    assert read(rows).figures == {"Forecast t+1": figures_of([row[1:] for row in rows[2:]])}
