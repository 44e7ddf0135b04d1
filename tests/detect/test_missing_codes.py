"""Numbers that instruments and formats write in place of a missing value are never just scored."""

import pytest

from tests.detect.conftest import figures_in, figures_of

PAIRS = [[10 + at * 7 % 11 / 2, 11 + at * 5 % 9 / 2] for at in range(20)]


def sheet(*codes):
    return [["Observed", "Simulated"], *PAIRS[:8], *([code, 12.5] for code in codes), *PAIRS[8:]]


@pytest.mark.parametrize("code", [999.9, -32768, 65535, 1e20, -3.4028234663852886e38])
def test_the_first_answer_leaves_out_a_fill_value(read, code):
    assert "far from its other values" in read.stop(sheet(code))
    left_out, scored = figures_in(read.outcomes(sheet(code)))
    assert left_out == {"Simulated": figures_of(PAIRS)}
    assert scored == {"Simulated": figures_of([*PAIRS, [code, 12.5]])}


def test_two_codes_in_one_column_are_both_left_out(read):
    assert read(sheet(-9999, -999)).figures == {"Simulated": figures_of(PAIRS)}


def test_calling_one_value_real_does_not_score_a_sure_code(read):
    _, scored = figures_in(read.outcomes(sheet(-999, 999.9)))
    assert scored == {"Simulated": figures_of([*PAIRS, [999.9, 12.5]])}


@pytest.mark.parametrize(
    "values",
    [[0, 1.2e21, 2.9e21, 1.7e21, 2.2e21, 1.4e21], [3e15, 2e17, 4e16, 6e19, 8e20, 5e22]],
    ids=["close together", "over many powers of ten"],
)
def test_real_values_may_be_as_large_as_a_fill_value(read, values):
    pairs = [[value, 1.1 * value + 1e15] for value in values]
    assert read([["Observed", "Simulated"], *pairs]).figures == {"Simulated": figures_of(pairs)}


def test_a_fill_value_and_a_code_in_one_column_are_both_asked_about(read):
    left_out, *_ = figures_in(read.outcomes(sheet(9999, 1e20, 9.97e36)))
    assert left_out == {"Simulated": figures_of(PAIRS)}


@pytest.mark.parametrize(
    "fills",
    [
        (9.96921e36, 9.969209968386869e36),
        (-3.4028235e38, 9.96921e36, -3.40282e38),
        (1e35, 1e36, 9.96921e36, 1.70141e38),
    ],
)
def test_fill_values_of_like_size_do_not_hide_each_other(read, fills):
    assert "far from its other values" in read.stop(sheet(*fills))
    left_out, *_ = figures_in(read.outcomes(sheet(*fills)))
    assert left_out == {"Simulated": figures_of(PAIRS)}
