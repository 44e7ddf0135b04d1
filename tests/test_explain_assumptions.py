"""Explain says what an interval or a test took for granted. It needs scipy, so not Wine."""

import numpy as np
import pytest
from scipy import stats

from tests.benchmarks.calls import packed
from xlmetrics.addin.ribbon.explain import explain
from xlmetrics.text.numbers import Separators

ACTUAL, FIRST, SECOND = np.random.default_rng(0).normal(100, 10, (3, 40, 1)).tolist()
PRODUCTS = [[f"Tea {row // 8}"] for row in range(40)]


def explained(name, *arguments):
    calls = [(name, [None if each is None else packed(each) for each in arguments])]
    formula = f"={name}()"
    (text,) = explain(Separators(".", ","), calls, 0, 0, None, (formula, formula, None, None))
    return text


@pytest.mark.parametrize(
    ("block", "words"),
    [
        (1.0, "The 40 pairs were taken to be independent."),
        (5.0, "The 40 pairs were taken as 8 independent stretches of 5."),
        (None, "The 40 pairs were taken in the order given"),
    ],
)
def test_an_interval_says_how_it_took_the_pairs(block, words):
    assert words in explained("ERRORCI", ACTUAL, FIRST, None, None, block)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((), "were taken in the order given"),
        ((1.0,), "were taken to be independent."),
        ((3.0,), "independent once they are 3 or more apart."),
        (
            (None, None, PRODUCTS),
            "The 5 series, each with its rows in the order given, were taken as",
        ),
    ],
)
def test_a_comparison_says_how_it_took_the_rows(options, words):
    assert words in explained("DMTEST", ACTUAL, FIRST, SECOND, *options)


def test_a_comparison_gives_the_published_test_beside_ours_in_full():
    text = explained("DMTEST", ACTUAL, FIRST, SECOND, None, None, PRODUCTS)
    losses = (np.subtract(ACTUAL, each)[:, 0] ** 2 for each in (FIRST, SECOND))
    statistic, p_value = stats.ttest_rel(*losses)
    assert "adaptation" in text
    assert text.endswith(f"t = {statistic:.2f} on 39 degrees of freedom, p = {p_value:.3f}.")
