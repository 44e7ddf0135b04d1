"""Values that are stored with the other sign, as a ledger's credits are, get a question."""

import numpy as np
import pytest

from tests.detect.conftest import figures_of
from tests.detect.sales_and_plan import PAIRS, PLAN, SALES, expected

HEADERS = ["Item", "Month", "Sales", "Forecast"]


@pytest.mark.parametrize("signs", [(-1, 1), (1, -1)])
def test_the_negative_side_is_offered_first(read, signs):
    rows = [HEADERS, *([*case, a * signs[0], f * signs[1]] for case, (a, f) in PAIRS.items())]
    assert "opposite signs" in read.stop(rows)
    first, _, as_written = read.outcomes(rows)
    assert first.pairs() == list(PAIRS.values())
    assert first.proposal.settings.kind == "planning"
    assert f"Signs reversed: {HEADERS[2 + signs.index(-1)]}" in first.notes
    assert as_written.pairs() == [(a * signs[0], f * signs[1]) for a, f in PAIRS.values()]


def test_a_return_among_credited_lines_lowers_its_month(read, against):
    lines = [SALES[0]]
    for item, month, sold in SALES[1:]:
        lines += [[item, month, -sold - 7], [item, month.replace(day=28), 7]]
    found = read.outcomes(lines, *against(PLAN), "--partial", "score")
    assert found[0].figures == expected(PAIRS)


def test_a_ledger_whose_revenue_alone_is_negative_is_asked_about(read):
    rows = [
        ["Account", "Actual", "Budget"],
        ["Fees", -900, 950],
        ["Rent", 200, 210],
        ["Wages", 450, 420],
        ["Travel", 60, 75],
    ]
    assert "correct the signs first" in read.stop(rows)
    [found] = read.outcomes(rows)
    assert found.figures == {"Budget": figures_of([row[1:] for row in rows[1:]])}


def test_a_code_for_a_missing_value_is_the_one_in_the_cell(read):
    rows = [HEADERS, *([*case, -a, f] for case, (a, f) in PAIRS.items())]
    rows[5][2] = -999
    pairs = [pair for at, pair in enumerate(PAIRS.values()) if at != 4]
    assert read(rows, "--negate", "actual", "--na=-999").pairs() == pairs


def test_no_formula_is_offered_that_would_give_another_figure(read):
    rows = [["Actual", "Forecast", "", ""], [-10, 12, "RMSE", 77], [-20, 19], [-35, 31], [-42, 45]]
    assert "=RMSE(A2:A5,B2:B5)" in read(rows, "--negate", "none").notes
    notes = read(rows, "--negate", "actual").notes
    assert "ours for Forecast is 2.7386" in notes  # The root of (4 + 1 + 16 + 9) / 4.
    assert "=RMSE(" not in notes


@pytest.mark.parametrize("seed", range(10))
def test_a_useless_model_of_values_about_zero_gets_no_question(read, seed):
    pairs = np.random.default_rng(seed).normal(size=(30, 2)).round(3).tolist()
    assert read([["Actual", "Predicted"], *pairs]).figures == {"Predicted": figures_of(pairs)}


def test_a_low_quantile_may_be_negative(read):
    rows = [["Actual", "P10", "P50", "P90"], *([a, -f, f, 3 * f] for a, f in PAIRS.values())]
    assert read(rows).figures["P50"] == figures_of(list(PAIRS.values()))


def test_classes_of_minus_one_and_one_get_no_question(read):
    pairs = [[1, 1], [-1, 1], [1, 1], [-1, 1], [1, 1]]
    assert read([["y_true", "y_pred"], *pairs]).figures == {"y_pred": figures_of(pairs)}
