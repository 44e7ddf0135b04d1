"""A snapshot from any day of one period has lag 1 for the next, however the periods are written."""

from datetime import date, timedelta

import pytest

from tests.detect.conftest import figures_of

MONTHS = [date(2024 + at // 12, at % 12 + 1, 1) for at in range(8, 30)]
WEEKS = [date(2024, 1, 1) + timedelta(7 * at) for at in range(9)]
FORMS = {
    "202409": (MONTHS[:9], ["Month"], lambda start, last: [f"{start:%Y%m}"]),
    "year and month": (
        MONTHS[:9],
        ["Year", "Month"],
        lambda start, last: [start.year, start.month],
    ),
    "last working day": (
        MONTHS[:9],
        ["Date"],
        lambda start, last: [last - timedelta(max(0, last.weekday() - 4))],
    ),
    "first day of a quarter": (MONTHS[1::3], ["Quarter"], lambda start, last: [start]),
    "last day of a quarter": (MONTHS[1::3], ["Quarter"], lambda start, last: [last]),
    "202401 as a week": (WEEKS, ["Week"], lambda start, last: [f"{start:%G%V}"]),
    "week ending": (WEEKS, ["Week ending"], lambda start, last: [last]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("header", ["Snapshot", "As of"])
@pytest.mark.parametrize("share", [0, 0.4, 0.8], ids="{:.0%} into its period".format)
def test_each_lag_has_its_own_forecasts(read, against, form, header, share):
    starts, headers, written = FORMS[form]
    periods = range(2, len(starts) - 1)

    def cells(at):
        return written(starts[at], starts[at + 1] - timedelta(1))

    def made(at):
        return starts[at] + (starts[at + 1] - starts[at]) * share

    sold = {
        (item, at): size + 7 * at % 5 for item, size in (("Tea", 80), ("Jam", 50)) for at in periods
    }
    sales = [["Item", *headers, "Sales"], *([i, *cells(at), v] for (i, at), v in sold.items())]
    plan = [["Item", header, *headers, "Forecast"]]
    plan += [
        [i, made(at - lag), *cells(at), v + 3 * lag]
        for (i, at), v in sold.items()
        for lag in (1, 2)
    ]
    for lag in (1, 2):
        found = read(sales, *against(plan), "--lag", lag).proposal.loaded().parts[0]
        pairs = list(zip(*found.data.take(found.rows_at_lag(str(lag))).pair(), strict=True))
        assert figures_of(pairs) == (len(sold), 3 * lag)
