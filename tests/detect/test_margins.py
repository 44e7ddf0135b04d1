"""A label that sums up the others is never just scored, whatever it is called."""

from datetime import date
from itertools import product
from random import Random

import pytest

from tests.detect.conftest import figures_in, figures_of

LABELS = {
    "Article": ["Tea", "Jam", "Oil"],
    "Plant": [10, 20, 30],
    "Month": [date(2024, m, 1) for m in (1, 2, 3)],
}


def with_margin(headers, summed, word):
    """The rows, sorted as text, and the figures of those that are data."""
    random = Random(0)
    pairs = {}
    for case in product(*(LABELS[header] for header in headers)):
        pairs[case] = (size := random.randint(50, 400)), size + random.randint(-30, 30)
    sums = {}
    for case, pair in pairs.items():
        within = tuple(word if h == summed else x for h, x in zip(headers, case, strict=True))
        sums[within] = [a + b for a, b in zip(sums.get(within, (0, 0)), pair, strict=True)]
    rows = [[*case, *pair] for case, pair in (pairs | sums).items()]
    rows.sort(key=str)
    return [[*headers, "Actual", "Forecast"], *rows], {"Forecast": figures_of(list(pairs.values()))}


@pytest.mark.parametrize("headers", [("Article", "Plant"), ("Plant", "Month"), tuple(LABELS)])
@pytest.mark.parametrize("at", [0, -1])
class TestAMargin:
    @pytest.mark.parametrize("word", ["All", "World", None])
    def test_is_left_out_by_the_first_answer(self, read, headers, at, word):
        rows, figures = with_margin(headers, headers[at], word)
        assert figures_in(read.outcomes(rows))[0] == figures

    def test_that_is_called_total_needs_no_question(self, read, headers, at):
        rows, figures = with_margin(headers, headers[at], "Total")
        assert read(rows).figures == figures


def test_the_keys_may_stand_after_the_values(read):
    rows, figures = with_margin(tuple(LABELS), "Plant", "Total")
    assert figures_in(read.outcomes([[*row[3:], *row[:3]] for row in rows]))[0] == figures


def test_totals_among_numbered_plants_are_not_added_to_them(read, against):
    rows, _ = with_margin(tuple(LABELS), "Plant", "Total")
    totals = [row for row in rows if row[1] == "Total"]
    plan = [["Article", "Month", "Forecast"], *([item, m, f] for item, _, m, _, f in totals)]
    found = read([row[:-1] for row in rows], *against(plan))
    assert found.figures == {"Forecast": figures_of([row[-2:] for row in totals])}
